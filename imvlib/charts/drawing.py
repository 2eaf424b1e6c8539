"""What both painters read: marks with their styles settled, and the frame that fits them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# The first five are hues of Okabe and Ito's colour-blind-safe set, moved to a middle lightness
# so that they show on white and on black. Their sky blue comes after purple, or the two ends of a
# six-point scale would both be blue. The site paints "black" in its theme's ink.
COLORS = {
    "blue": "#1673b8",
    "red": "#d9541a",
    "green": "#009e73",
    "pink": "#c9699f",
    "orange": "#cf8f00",
    "purple": "#7d5fd1",
    "sky": "#45a7de",
    "olive": "#7f8a1c",
    "brown": "#9c6644",
    "teal": "#16818c",
    "crimson": "#cc335c",
    "grey": "#858b93",
    "black": "#22262b",
}

# Lengths of ink and gap, in line widths.
DASHES: dict[str, tuple[float, ...]] = {
    "solid": (),
    "dashed": (4, 2),
    "dotted": (1, 1.5),
    "dashdot": (5, 1.5, 1, 1.5),
    "long": (8, 2),
    "dashdotdot": (4, 1.5, 1, 1.5, 1, 1.5),
    "short": (2, 2),
}

# Observable Plot's name for each symbol, and matplotlib's.
SYMBOLS = {"circle": "o", "square": "s", "triangle": "^", "diamond": "d", "cross": "P", "star": "*"}

# By kind of mark. Widths are in pixels.
PEN_WIDTHS = {"line": 2.2, "intervals": 2.0, "rule": 1.2}
OPACITY = {"band": 0.2, "area": 0.7, "bars": 0.85}

LONGEST_TICK = 28
LONGEST_LABEL = 48
LONGEST_TITLE = 110

Floats = NDArray[np.float64]
Ticks = Sequence[float] | Mapping[float, str] | None


@dataclass(frozen=True, eq=False)
class Mark:
    """A series with its style settled.

    ``kind`` is line, points, band, area, bars, intervals, rule or handle. ``low`` and ``high`` are
    the edges of a band or area, the sides of bars, or the ends of whiskers. A handle has ``text``
    beside it, and ``moves`` a control's slider, given by name and place.
    """

    kind: str
    label: str
    color: str
    x: Floats
    y: Floats
    low: Floats = field(default_factory=lambda: np.empty(0))
    high: Floats = field(default_factory=lambda: np.empty(0))
    dash: str = "solid"
    symbol: str = "circle"
    text: str = ""
    moves: tuple[str, int] | None = None

    @property
    def radius(self) -> float:
        """The size of a symbol in pixels. A crowd of points needs smaller ones."""
        return 4.0 if len(self.x) <= 30 else 2.8 if len(self.x) <= 300 else 1.6

    def reach(self, axis: str) -> Floats:
        """Every coordinate that this mark takes up along the "x" or "y" axis."""
        edges_along = "x" if self.kind in ("bars", "intervals") else "y"
        edges = [self.low, self.high] if axis == edges_along else []
        foot = [[0.0]] if self.kind == "bars" and axis == "y" else []
        return np.concatenate([getattr(self, axis), *edges, *foot])


@dataclass(eq=False)
class Drawing:
    """The contents of a `Chart`, which is all that a painter reads."""

    x: str = ""
    y: str = ""
    title: str = ""
    xlim: tuple[float, float] | None = None
    ylim: tuple[float, float] | None = None
    xticks: Ticks = None
    yticks: Ticks = None
    integer_x: bool = False
    log_x: bool = False
    marks: list[Mark] = field(default_factory=list, init=False, repr=False)
    rows: list[str] = field(default_factory=list, init=False, repr=False)


class Axis(NamedTuple):
    """With no ticks, the painter chooses its own."""

    label: str
    limits: tuple[float, float]
    ticks: tuple[float, ...]
    names: tuple[str, ...]
    log: bool

    def holds(self, values: Floats) -> NDArray[np.bool_]:
        """Which of the values lie within the limits."""
        return (min(self.limits) <= values) & (values <= max(self.limits))


class Swatch(NamedTuple):
    """How a mark looks, for its key in the legend."""

    kind: str
    color: str
    dash: str
    symbol: str


class Frame(NamedTuple):
    """``height`` is in pixels, and includes the title and legend."""

    title: str
    x: Axis
    y: Axis
    legend: tuple[tuple[str, tuple[Swatch, ...]], ...]
    height: int


def frame_of(chart: Drawing) -> Frame:
    """The frame that fits a chart's marks."""
    entries: dict[str, dict[Swatch, None]] = {}
    for mark in chart.marks:
        if mark.label:
            swatch = Swatch(mark.kind, mark.color, mark.dash, mark.symbol)
            entries.setdefault(mark.label, {})[swatch] = None
    legend = tuple((_short(label, LONGEST_LABEL), tuple(keys)) for label, keys in entries.items())

    xlim = chart.xlim or _limits(chart, "x")
    xticks = chart.xticks
    if xticks is None and chart.log_x:
        xticks = _log_ticks(*sorted(xlim))
    elif xticks is None and chart.integer_x:
        xticks = _integer_ticks(*sorted(xlim))

    sets = sum(mark.kind == "intervals" for mark in chart.marks)
    plot_height = 110 + len(chart.rows) * (16 + 9 * sets) if sets else 320
    # Room for the legend comes in large steps, so that one more series seldom moves the page.
    legend_height = 40 * (sum(len(label) + 7 for label, _ in legend) // 130)
    return Frame(
        _short(chart.title, LONGEST_TITLE),
        _axis(chart.x, xlim, xticks, chart.log_x),
        _axis(chart.y, chart.ylim or _limits(chart, "y"), chart.yticks, False),
        legend,
        min(max(plot_height, 220) + legend_height, 4000),
    )


def _axis(label: str, limits: tuple[float, float], ticks: Ticks, log: bool) -> Axis:
    if not isinstance(ticks, Mapping):
        ticks = {at: f"{at:,.10g}".replace("-", "−") for at in ([] if ticks is None else ticks)}
    shown = [at for at in ticks if min(limits) <= at <= max(limits)]
    names = tuple(_short(ticks[at], LONGEST_TICK) for at in shown)
    ends = (float(limits[0]), float(limits[1]))
    return Axis(_short(label, LONGEST_TITLE), ends, tuple(map(float, shown)), names, log)


def _limits(chart: Drawing, axis: str) -> tuple[float, float]:
    # An axis that followed a handle would run away from the finger that drags it.
    reaches = [mark.reach(axis) for mark in chart.marks if mark.kind != "handle"]
    values = np.concatenate([np.empty(0), *reaches])
    kinds = {mark.kind for mark in chart.marks}
    margin = 0.03 if kinds & {"points", "bars", "intervals"} else 0.0
    if axis == "x" and chart.log_x:
        low, high = _span(np.log10(values[values > 0]), margin)
        return 10**low, 10**high
    if axis == "x":
        return _span(values, margin)
    low, high = _span(values, 0.0 if "area" in kinds else 0.03)
    low = low if (values < 0).any() else max(low, 0.0)
    if "area" in kinds:
        return low, high
    # Rounding outward keeps the axis still while a slider moves the data a little.
    step = _round_step((high - low) / 16)
    return math.floor(low / step) * step, math.ceil(high / step) * step


def _span(values: Floats, margin: float) -> tuple[float, float]:
    values = values[~np.isnan(values)]
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    if math.isclose(low, high, abs_tol=1e-12):
        room = abs(low) / 10 if abs(low) > 1e-12 else 0.5
    else:
        room = margin * (high - low)
    return low - room, high + room


def _round_step(least: float) -> float:
    """The smallest of … 0.5, 1, 2, 5, 10 … that is at least ``least``."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor >= least)


def _integer_ticks(low: float, high: float) -> range:
    step = round(_round_step(max((high - low) / (12 if high < 100 else 6), 1)))
    return range(math.ceil(low / step) * step, math.floor(high) + 1, step)


def _log_ticks(low: float, high: float) -> list[float]:
    first, last = math.floor(math.log10(low)), math.ceil(math.log10(high))
    factors = (1, 2, 5) if high / low <= 200 else (1,)
    powers = range(first, last + 1, 1 + (last - first) // 7)
    return [factor * 10.0**power for power in powers for factor in factors]


def _short(text: object, longest: int) -> str:
    """One line of at most ``longest`` characters. Names often differ only at the end."""
    line = " ".join(str(text).split())
    tail = longest // 3
    return line if len(line) <= longest else f"{line[: longest - tail - 1]}…{line[-tail:]}"
