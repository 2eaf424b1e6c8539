"""Charts as the site's pictures, which suit a phone and the dark theme."""

from collections.abc import Sequence
from html import escape
from typing import Any

from IPython.display import HTML

from imvlib.charts import Chart, painter
from imvlib.charts import show as show_in_a_notebook
from imvlib.charts.drawing import frame_of


def show(figure: Any = None, *, caption: str = "", alt: str = "") -> None:
    """Stand in for `imvlib.charts.show`."""
    charts = [figure] if isinstance(figure, Chart) else figure
    if isinstance(charts, list | tuple):
        figure = HTML(panels_html(charts, alt))
    show_in_a_notebook(figure, caption=caption, alt=alt)


def panels_html(charts: Sequence[Chart], alt: str) -> str:
    """One picture for each chart: in pairs, or stacked on a phone."""
    return painter.panels_html(charts, alt, _panel_html)


def _panel_html(chart: Chart, width: int, alt: str) -> str:
    def address(width: int) -> str:
        return f"data:image/png;base64,{painter.small_png(painter.chart_picture(chart, width))}"

    height = frame_of(chart).height
    narrow = (
        f'<source media="screen and (max-width: 600px)" srcset="{address(painter.HALF_WIDTH)}">'
        if width > painter.HALF_WIDTH
        else ""
    )
    return (
        f'<picture class="imv-panel" style="--height:{height}px">{narrow}'
        f'<img class="dark-light imv-ink" width="{width}" height="{height}" '
        f'decoding="sync" alt="{escape(alt)}" src="{address(width)}"></picture>'
    )
