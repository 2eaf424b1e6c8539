"""Paint charts with matplotlib: on axes, as pictures, and in a notebook's output."""

import base64
import io
import math
import textwrap
import threading
from collections.abc import Callable, Sequence
from functools import lru_cache
from html import escape
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator
from PIL import Image

from imvlib.charts import drawing
from imvlib.charts.drawing import Drawing, Frame, Mark, Swatch, frame_of

STYLE_SHEET = Path(__file__).with_name("book.mplstyle")
PAGE_WIDTH, HALF_WIDTH, REPORT_WIDTH = 720, 360, 640
PIXELS_PER_INCH = 96
POINTS_PER_PIXEL = 72 / PIXELS_PER_INCH
SHARPNESS = 2  # pixels of a picture to one of the page, so that it stays crisp
FONT_SIZE = 9
LETTER_WIDTH = 0.58 * FONT_SIZE

# Frames are shared, and an explorer's long work paints from a thread of its own.
_painting = threading.Lock()


class ShownOnceFigure(Figure):
    """A notebook would show a plain figure twice: as the cell's value, and as an open figure."""

    def _ipython_display_(self) -> None:
        panels = [(ax.get_title("left"), ax.get_ylabel(), ax.get_xlabel()) for ax in self.axes]
        display_figure(self, "", "; ".join(", ".join(filter(None, words)) for words in panels))


def paint(chart: Drawing, ax: Axes) -> Axes:
    """Paint a chart, keeping in view whatever the axes already hold."""
    frame, earlier = frame_of(chart), ax.has_data()
    x, y = (*ax.get_xlim(), *frame.x.limits), (*ax.get_ylim(), *frame.y.limits)
    _paint_marks(chart.marks, frame, ax)
    _paint_frame(frame, ax)
    if earlier:
        ax.set(xlim=chart.xlim or (min(x), max(x)), ylim=chart.ylim or (min(y), max(y)))
    return ax


def paint_panels(charts: Sequence[Drawing], columns: int) -> Figure:
    """Paint charts on a new pyplot figure, as wide as the book's page."""
    if not charts:
        raise ValueError("There are no charts to plot. Give at least one.")
    heights = [frame_of(chart).height for chart in charts]
    rows = [max(heights[start : start + columns]) for start in range(0, len(charts), columns)]
    size = _inches(PAGE_WIDTH, sum(rows))
    figure = plt.figure(figsize=size, layout="constrained", FigureClass=ShownOnceFigure)
    for place, chart in enumerate(charts, 1):
        paint(chart, figure.add_subplot(len(rows), min(columns, len(charts)), place))
    return figure


def chart_svg(chart: Drawing) -> str:
    """A chart as an SVG element that needs nothing else."""
    figure = Figure(_inches(REPORT_WIDTH, frame_of(chart).height), layout="constrained")
    out = io.StringIO()
    with _painting:
        paint(chart, figure.add_subplot())
        figure.savefig(out, format="svg")
    return '<svg style="max-width:100%;height:auto"' + out.getvalue().partition("<svg")[2]


def chart_picture(chart: Drawing, width: int) -> Image.Image:
    """A chart as a picture. Text is the slow part, so a frame is painted once and reused."""
    frame = frame_of(chart)
    with _painting:
        canvas, ax, background = _empty_frame(frame, width, *plt.rcParams["font.family"])
        canvas.restore_region(background)
        for artist in sorted(_paint_marks(chart.marks, frame, ax), key=Artist.get_zorder):
            ax.draw_artist(artist)
            artist.remove()
        return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")


def small_png(picture: Image.Image) -> str:
    """A base64 PNG in 256 colours: a third of the size, and made in half the time."""
    reduced = picture.quantize(256, Image.Quantize.FASTOCTREE)
    # Averaging leaves the paper slightly grey, which would show as a box on the page.
    reduced.putpalette([255 if level > 250 else level for level in reduced.getpalette() or []])
    out = io.BytesIO()
    reduced.save(out, "png")
    return base64.b64encode(out.getvalue()).decode()


def panel_html(chart: Drawing, width: int, alt: str) -> str:
    """A chart as an image element."""
    picture = chart_picture(chart, width)
    return _image_html(picture, small_png(picture), alt)


def panels_html(
    charts: Sequence[Drawing], alt: str = "", panel: Callable[..., str] = panel_html
) -> str:
    """Charts in pairs, with an odd one out at full width. The first carries ``alt``."""
    panels = ""
    for place, chart in enumerate(charts):
        width = PAGE_WIDTH if place == len(charts) - 1 and place % 2 == 0 else HALF_WIDTH
        panels += panel(chart, width, alt or chart.title or f"{chart.y} against {chart.x}")
        alt = ""
    return f'<div class="imv-panels">{panels}</div>'


def display_figure(figure: Figure, caption: str, alt: str) -> None:
    """Display a figure and close it, so that the notebook does not show it again."""
    out = io.BytesIO()
    figure.savefig(out, format="png", dpi=SHARPNESS * PIXELS_PER_INCH, bbox_inches="tight")
    plt.close(figure)
    picture = Image.open(out).convert("RGB")
    png = small_png(picture)
    display_html(_image_html(picture, png, alt), caption, {"image/png": png})


def display_html(body: str, caption: str = "", fallback: dict[str, str] | None = None) -> None:
    """Display HTML as a figure. The fallback serves where HTML cannot, as in export to LaTeX."""
    from IPython.display import display

    words = f"<figcaption>{escape(caption)}</figcaption>" if caption else ""
    page = f'<figure class="imv-figure tex2jax_ignore mathjax_ignore">{body}{words}</figure>'
    display({"text/plain": caption, "text/html": page, **(fallback or {})}, raw=True)


def _image_html(picture: Image.Image, png: str, alt: str) -> str:
    size = f'width="{picture.width // SHARPNESS}" height="{picture.height // SHARPNESS}"'
    source = f"data:image/png;base64,{png}"
    return f'<img {size} decoding="sync" alt="{escape(alt)}" src="{source}">'


def _inches(width: int, height: int) -> tuple[float, float]:
    return width / PIXELS_PER_INCH, height / PIXELS_PER_INCH


@lru_cache(maxsize=24)
def _empty_frame(frame: Frame, width: int, *fonts: str) -> tuple[FigureCanvasAgg, Axes, Any]:
    with plt.style.context(["default", {"font.family": fonts}]):
        figure = Figure(_inches(width, frame.height), dpi=SHARPNESS * PIXELS_PER_INCH)
        canvas = FigureCanvasAgg(figure)
        ax = figure.add_subplot()
        _paint_frame(frame, ax)
        figure.tight_layout(pad=0.4)
        figure.set_layout_engine(None)
        canvas.draw()
    return canvas, ax, canvas.copy_from_bbox(figure.bbox)


def _paint_marks(marks: Sequence[Mark], frame: Frame, ax: Axes) -> list[Artist]:
    """Paint the data, and return what was added to the axes."""
    artists: list[Artist] = []
    for mark in marks:
        style = _style(mark, mark.radius)
        if mark.kind in ("line", "intervals"):
            artists += ax.plot(mark.x, mark.y, **style)
        elif mark.kind in ("points", "handle"):
            y = np.nan_to_num(mark.y, nan=frame.y.limits[0]) if mark.moves else mark.y
            # A point on the edge of the frame is drawn whole, and one beyond it not at all.
            inside = frame.x.holds(mark.x) & frame.y.holds(y)
            artists += ax.plot(mark.x[inside], y[inside], clip_on=False, in_layout=False, **style)
            if mark.text and inside.all():
                above = {"xytext": (0, 8), "textcoords": "offset points", "ha": "center"}
                words: dict[str, Any] = {"size": FONT_SIZE, "parse_math": False, **above}
                artists.append(ax.annotate(mark.text, (mark.x[0], y[0]), **words))
        elif mark.kind in ("band", "area"):
            artists.append(ax.fill_between(mark.x, mark.low, mark.high, **style))
        elif mark.kind == "bars":
            sides = np.column_stack([mark.low, mark.high, mark.high * np.nan]).ravel()
            artists.append(ax.fill_between(sides, 0, np.repeat(mark.y, 3), **style))
        else:
            artists += [ax.axvline(at, **style) for at in mark.x]
            artists += [ax.axhline(at, **style) for at in mark.y]
        if mark.kind == "intervals":
            width = POINTS_PER_PIXEL * drawing.PEN_WIDTHS["intervals"]
            artists.append(ax.hlines(mark.y, mark.low, mark.high, style["color"], linewidth=width))
    return artists


@plt.style.context(STYLE_SHEET)
def _paint_frame(frame: Frame, ax: Axes) -> None:
    """Paint the axes, with the title and legend above them."""
    cell = ax.get_subplotspec()
    share = len(cell.colspan) / cell.get_gridspec().ncols if cell else ax.get_position().width
    left_margin = 30 + LETTER_WIDTH * max(map(len, frame.y.names), default=4)
    width = max(72 * ax.figure.figure.get_figwidth() * share - left_margin, 60)
    letters = int(width / LETTER_WIDTH)

    if frame.x.log:
        ax.set_xscale("log")
    ax.minorticks_off()
    ax.set(xlim=frame.x.limits, ylim=frame.y.limits, axisbelow=True)
    for axis, spec, room in ((ax.xaxis, frame.x, letters), (ax.yaxis, frame.y, 38)):
        axis.set_label_text(textwrap.fill(spec.label, room), parse_math=False, size=FONT_SIZE + 0.5)
        if spec.ticks:
            axis.set_ticks(spec.ticks, spec.names, parse_math=False)
        elif not spec.log:
            axis.set_major_locator(MaxNLocator(min(max(room // 6, 2), 8), steps=[1, 2, 5, 10]))
    if frame.x.names:
        _fit_names(frame.x.names, letters // len(frame.x.names), ax)
    # Axes that were made before the style sheet applied do not follow it by themselves.
    ax.tick_params(labelsize=FONT_SIZE, length=3, color=plt.rcParams["axes.edgecolor"])
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(plt.rcParams["axes.edgecolor"])
    ax.grid(True, color=plt.rcParams["grid.color"], linewidth=plt.rcParams["grid.linewidth"])

    pad = 6 + 1.65 * FONT_SIZE * (_paint_legend(frame, letters, ax) if frame.legend else 0)
    ax.set_title(textwrap.fill(frame.title, int(letters * 0.8)), pad=pad, parse_math=False)


def _fit_names(names: Sequence[str], room: int, ax: Axes) -> None:
    """Wrap the names under the x axis, or slant them where even one word is too wide."""
    if max(len(word) for name in names for word in name.split(" ")) <= room:
        ax.set_xticklabels([textwrap.fill(name, max(room, 1)) for name in names], parse_math=False)
    else:
        ax.set_xticklabels(names, rotation=40, ha="right", rotation_mode="anchor", parse_math=False)


def _paint_legend(frame: Frame, letters: int, ax: Axes) -> int:
    """Paint the legend in as few rows as fit, and return their number."""
    lengths = [len(label) + 6 for label, _ in frame.legend]
    columns = len(lengths)
    while columns > 1 and sum(max(lengths[i::columns]) for i in range(columns)) > letters + 2:
        columns -= 1
    # matplotlib fills a legend column by column, but it is read row by row.
    entries = [entry for i in range(columns) for entry in frame.legend[i::columns]]
    keys = [tuple(map(_key, swatches)) for _, swatches in entries]
    blanks = [" "] * len(keys)
    legend = ax.legend(keys, blanks, loc="lower left", bbox_to_anchor=(0, 1), ncols=columns)
    # Set afterwards, because matplotlib drops labels that start with an underscore.
    for text, (label, _) in zip(legend.get_texts(), entries, strict=True):
        text.set(text=label, parse_math=False)
    return math.ceil(len(entries) / columns)


def _key(swatch: Swatch) -> Artist:
    style = _style(swatch, radius=4.0)
    return Patch(**style) if swatch.kind in drawing.OPACITY else Line2D([], [], **style)


def _style(look: Mark | Swatch, radius: float) -> dict[str, Any]:
    color = drawing.COLORS[look.color]
    if look.kind in drawing.OPACITY:
        edge = 0 if look.kind == "band" else 0.6
        fill = (color, drawing.OPACITY[look.kind])
        return {"facecolor": fill, "edgecolor": "white", "linewidth": edge, "zorder": 1}
    if look.kind == "handle":
        ring = {"markerfacecolor": "white", "markeredgewidth": 1.9, "markersize": 10}
        return {"color": color, "marker": "o", "zorder": 4, **ring}
    if look.kind in ("points", "intervals"):
        marker = {
            "marker": drawing.SYMBOLS[look.symbol],
            "markersize": 2 * POINTS_PER_PIXEL * radius,
        }
        return {"color": color, "linestyle": "", "markeredgewidth": 0, "zorder": 3, **marker}
    width, layer = (
        POINTS_PER_PIXEL * drawing.PEN_WIDTHS[look.kind],
        2 if look.kind == "line" else 1.5,
    )
    dashes = (0, drawing.DASHES[look.dash])
    return {"color": color, "linestyle": dashes, "linewidth": width, "zorder": layer}
