"""Charts and other outputs in the form that the page's painter reads."""

from __future__ import annotations

from typing import Any

import numpy as np

from imvlib.charts import Chart
from imvlib.charts.drawing import (
    COLORS,
    DASHES,
    OPACITY,
    PEN_WIDTHS,
    Floats,
    Mark,
    Swatch,
    frame_of,
)
from imvlib.explore.outputs import Block, Download


def blocks_as_data(blocks: list[Block]) -> list[Any]:
    """HTML stays a string, panels become a list, and a file with charts ``{html, parts}``."""
    return list(map(_block, blocks))


def _block(block: Block) -> Any:
    if isinstance(block, Download):
        return {"html": block.link(""), "parts": list(map(_part, block.data))}
    return block if isinstance(block, str) else list(map(_chart, block))


def _part(part: Any) -> Any:
    return _chart(part) if isinstance(part, Chart) else part


def _chart(chart: Chart) -> dict[str, Any]:
    frame = frame_of(chart)
    legend = [
        {"label": label, "swatches": list(map(_style, swatches))}
        for label, swatches in frame.legend
    ]
    axes = {"x": frame.x._asdict(), "y": frame.y._asdict()}
    return frame._asdict() | axes | {"legend": legend, "marks": list(map(_mark, chart.marks))}


def _mark(mark: Mark) -> dict[str, Any]:
    numbers = {name: _listed(getattr(mark, name)) for name in ("x", "y", "low", "high")}
    grip = {"text": mark.text, "moves": mark.moves} if mark.moves else {}
    return {"label": mark.label, "radius": mark.radius} | _style(mark) | numbers | grip


def _style(look: Mark | Swatch) -> dict[str, Any]:
    width = PEN_WIDTHS.get(look.kind, 0)
    return {
        "kind": look.kind,
        "color": "currentColor" if look.color == "black" else COLORS[look.color],
        "dash": [width * length for length in DASHES[look.dash]],
        "symbol": look.symbol,
        "width": width,
        "opacity": OPACITY.get(look.kind, 1),
    }


def _listed(values: Floats) -> list[float | None]:
    """JSON has no NaN, so a gap is null."""
    listed = values.tolist()
    for place in np.flatnonzero(np.isnan(values)):
        listed[place] = None
    return listed
