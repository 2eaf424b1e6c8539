"""What an explorer's function returns, sorted into blocks that a host can show."""

import base64
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

from imvlib.charts import Chart


@dataclass(frozen=True)
class Download:
    """A file that the reader can save.

    ``data`` may be a list of text and charts, such as an HTML report: each chart becomes SVG.

    >>> Download("report.html", ["<h1>Results</h1>", Chart().lines([0, 1], [0, 1])]).name
    'report.html'
    """

    name: str
    data: str | bytes | Sequence[str | Chart]
    label: str = ""

    def link(self, data: str | bytes) -> str:
        """HTML that saves ``data`` under this file's name."""
        # Without a byte-order mark, Excel reads the accents in a CSV file wrongly.
        encoding = "utf-8-sig" if self.name.lower().endswith(".csv") else "utf-8"
        data = data.encode(encoding) if isinstance(data, str) else data
        address = f"data:application/octet-stream;base64,{base64.b64encode(data).decode()}"
        return (
            f'<p><a class="explorer-download" download="{escape(self.name)}" href="{address}">'
            f"{escape(self.label or f'Download {self.name}')}</a></p>"
        )

    def _repr_html_(self) -> str:
        if isinstance(self.data, str | bytes):
            return self.link(self.data)
        from imvlib.charts.painter import chart_svg

        return self.link("".join(p if isinstance(p, str) else chart_svg(p) for p in self.data))


# HTML in which all text is already escaped, or what a host must paint: charts, or a file with some.
Block = str | list[Chart] | Download


def blocks_of(result: Any) -> list[Block]:
    """Group consecutive charts into panels, and turn everything else into HTML."""
    blocks: list[Block] = []
    for part in result if isinstance(result, list | tuple) else [result]:
        if isinstance(part, Chart):
            if blocks and isinstance(blocks[-1], list):
                blocks[-1].append(part)
            else:
                blocks.append([part])
        elif isinstance(part, Download) and not isinstance(part.data, str | bytes):
            blocks.append(part)
        elif hasattr(part, "_repr_html_"):
            blocks.append(part._repr_html_())
        elif isinstance(part, str):
            blocks.append(f'<p class="explorer-text">{escape(part)}</p>')
        elif part is not None:
            raise TypeError(
                f"An explorer cannot show a {type(part).__name__}. "
                "Return a Chart, Table, result, str or Download, or a list of these."
            )
    return blocks


def blocks_html(blocks: list[Block], panels_html: Callable[..., str], alt: str = "") -> str:
    """Blocks as HTML, with their charts painted by ``panels_html``. The first carries ``alt``."""
    page = ""
    for block in blocks:
        if isinstance(block, list):
            page, alt = page + panels_html(block, alt), ""
        else:
            page += block if isinstance(block, str) else block._repr_html_()
    return page


def message_of(error: Exception) -> str:
    """A ValueError is written for the reader. Anything else is a fault, and says so."""
    if isinstance(error, ValueError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this. Try fewer people, items or models."
    return f"This explorer failed at these settings ({type(error).__name__}: {error})."
