"""The description of a chart: a few kinds of mark on one pair of axes."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from imvlib.charts.drawing import COLORS, DASHES, SYMBOLS, Drawing, Floats, Mark
from imvlib.tables import Tabular

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Style = str | int
Labels = str | Iterable[Any] | None
Styles = Style | Iterable[Style] | None


class Chart(Drawing):
    """Marks on one pair of axes. Each method adds marks and returns the chart.

    Series differ in colour and in dash or symbol unless told otherwise, and series with the same
    label share a colour and a legend entry. NaN leaves a gap. Labels are plain text.

    Parameters
    ----------
    x, y, title
        The axis labels and the title.
    xlim, ylim
        The axis limits, by default fitted to the data.
    xticks, yticks
        Tick positions, or a mapping from position to label.
    integer_x, log_x
        Put ticks on whole numbers only; use a logarithmic x axis.

    Notes
    -----
    ``color`` is a position in the palette or one of blue, red, green, pink, orange, sky, purple,
    olive, brown, teal, crimson, grey and black. ``dash`` is a position or one of solid, dashed,
    dotted, dashdot, long, dashdotdot and short. Either may be a list, one for each series.

    Examples
    --------
    >>> chart = Chart(x="Ability θ", y="Probability").lines([-1, 0, 1], [0.2, 0.5, 0.8], "Agree")
    >>> [(mark.kind, mark.label, mark.color) for mark in chart.rule(y=0.5).marks]
    [('line', 'Agree', 'blue'), ('rule', '', 'grey')]
    """

    def lines(
        self,
        x: ArrayLike,
        y: ArrayLike,
        labels: Labels = None,
        color: Styles = None,
        dash: Styles = None,
    ) -> Chart:
        """One curve for ``y`` of shape (n,), or m curves for shape (n, m)."""
        x = _coordinates(x)
        for values, label, hue, pattern in _each(_series(y, len(x)), labels, color, dash):
            pattern = self._count("line") if pattern is None else pattern
            self._add("line", label, hue, x=x, y=values, dash=_pick(DASHES, pattern, "dash"))
        return self

    def points(
        self, x: ArrayLike, y: ArrayLike, labels: Labels = None, color: Styles = None
    ) -> Chart:
        """One set of points for ``y`` of shape (n,), or m sets for shape (n, m)."""
        x = _coordinates(x)
        for values, label, hue in _each(_series(y, len(x)), labels, color):
            symbol = _pick(SYMBOLS, self._count("points"), "symbol")
            self._add("points", label, hue, x=x, y=values, symbol=symbol)
        return self

    def areas(
        self, x: ArrayLike, y: ArrayLike, labels: Labels = None, color: Styles = None
    ) -> Chart:
        """The columns of ``y`` as shading, stacked upward from zero."""
        x = _coordinates(x)
        floor = np.zeros(len(x))
        for values, label, hue in _each(_series(y, len(x)), labels, color):
            self._add("area", label, hue, x=x, y=floor + values, low=floor, high=floor + values)
            floor = floor + np.nan_to_num(values)
        return self

    def band(
        self,
        x: ArrayLike,
        low: ArrayLike,
        high: ArrayLike,
        label: str | None = None,
        color: Style | None = None,
    ) -> Chart:
        """Light shading from ``low`` to ``high``. With no label, it matches the latest line."""
        x = _coordinates(x)
        (low,), (high,) = _series(low, len(x)), _series(high, len(x))
        if color is None and not label:
            color = next((mark.color for mark in self.marks[::-1] if mark.kind == "line"), 0)
        return self._add("band", label, color, x=x, y=high, low=low, high=high)

    def bars(
        self, names: Iterable[Any], heights: ArrayLike, labels: Labels = None, color: Styles = None
    ) -> Chart:
        """A bar for each name, or a group of m bars for ``heights`` of shape (n, m).

        Evenly rising numbers stand at their own values; any other names stand at 0, 1, 2 …
        Points and lines can be laid over the bars at those positions.
        """
        names = list(names)
        gaps = np.diff(names) if np.asarray(names).dtype.kind in "iuf" else np.empty(0)
        if len(gaps) and gaps[0] > 0 and np.allclose(gaps, gaps[0]):
            centres, gap = _coordinates(names), gaps[0]
            self.integer_x = self.integer_x or bool(np.all(centres % 1 == 0))
        else:
            centres, gap = np.arange(len(names), dtype=float), 1.0
            self.xticks = dict(enumerate(map(str, names)))
        groups = _series(heights, len(names))
        width = 0.8 * gap / len(groups)
        for i, (values, label, hue) in enumerate(_each(groups, labels, color)):
            left = centres - 0.4 * gap + i * width
            self._add("bars", label, hue, x=centres, y=values, low=left, high=left + width)
        return self

    def intervals(
        self,
        names: Iterable[Any],
        values: ArrayLike,
        low: ArrayLike,
        high: ArrayLike,
        label: str | None = None,
        color: Style | None = None,
    ) -> Chart:
        """A dot and whisker on a row for each name. Further calls share the rows, side by side."""
        names = [str(name) for name in names]
        self.rows = list(dict.fromkeys([*self.rows, *names]))
        (x,), (low,), (high,) = (_series(part, len(names)) for part in (values, low, high))
        y = _coordinates([-self.rows.index(name) for name in names])
        symbol = _pick(SYMBOLS, self._count("intervals"), "symbol")
        self._add("intervals", label, color, x=x, y=y, low=low, high=high, symbol=symbol)

        sets = [i for i, mark in enumerate(self.marks) if mark.kind == "intervals"]
        for place, i in enumerate(sets):
            shift = 0.8 * ((len(sets) - 1) / 2 - place) / (len(sets) + 1)
            self.marks[i] = replace(self.marks[i], y=np.round(self.marks[i].y) + shift)
        self.yticks = {-i: name for i, name in enumerate(self.rows)}
        self.ylim = (0.5 - max(len(self.rows), 1), 0.5)
        return self

    def rule(
        self,
        x: ArrayLike | None = None,
        y: ArrayLike | None = None,
        label: str | None = None,
        color: Style = "grey",
        dash: Style | None = None,
    ) -> Chart:
        """Thin reference lines, upright at each ``x`` and level at each ``y``."""
        if dash is None:
            dash = 1 + sum(mark.kind == "rule" and mark.label != "" for mark in self.marks)
        x, y = (_coordinates([] if at is None else at) for at in (x, y))
        pattern = _pick(DASHES, dash, "dash")
        return self._add("rule", label, color, x=x[~np.isnan(x)], y=y[~np.isnan(y)], dash=pattern)

    def handles(
        self,
        control: str,
        x: ArrayLike,
        y: ArrayLike = np.nan,
        labels: Labels = "",
        color: Styles = "black",
    ) -> Chart:
        """A grip at each ``x``, at height ``y`` or on the axis, for an explorer's ``control``.

        On the site, dragging a grip sideways moves its slider as far. In ``labels``, ``{}``
        counts from 1.
        """
        x = _coordinates(x)
        (y,) = _series(y, len(x))
        for i, text, hue in _each(list(range(len(x))), labels, color):
            text = str(text).replace("{}", str(i + 1))
            self._add("handle", None, hue, x=x[[i]], y=y[[i]], text=text, moves=(control, i))
        return self

    def plot(self, ax: Axes | None = None) -> Axes:
        """Paint the chart with matplotlib, on ``ax`` or on a new figure, and return the axes."""
        from imvlib.charts.painter import paint, paint_panels

        return paint(self, ax) if ax else paint_panels([self], columns=1).axes[0]

    def _ipython_display_(self) -> None:
        from imvlib.charts.painter import display_html, panels_html

        display_html(panels_html([self]))

    def _count(self, kind: str) -> int:
        return sum(mark.kind == kind for mark in self.marks)

    def _add(self, kind: str, label: Any, color: Style | None, **shape: Any) -> Chart:
        label = "" if label is None else str(label)
        if color is None:
            namesakes = [mark.color for mark in self.marks if label and mark.label == label]
            taken = {mark.color for mark in self.marks if mark.label or mark.kind != "band"}
            unused = [name for name in COLORS if name not in taken]
            color = (namesakes or unused or [_pick(COLORS, self._count(kind), "color")])[0]
        self.marks.append(Mark(kind, label, _pick(COLORS, color, "color"), **shape))
        return self


class Charted(Tabular):
    """A result that also has a chart."""

    def chart(self) -> Chart:
        """What `plot` draws."""
        raise NotImplementedError

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw `chart` with matplotlib."""
        return self.chart().plot(ax)


def _coordinates(values: ArrayLike) -> Floats:
    """A copy as floats, in which anything that is not finite becomes a gap."""
    array = np.atleast_1d(np.asarray(values, dtype=float))
    return np.where(np.isfinite(array), array, np.nan)


def _series(values: ArrayLike, length: int) -> list[Floats]:
    """The columns of an (n,) or (n, m) array. One number is repeated n times."""
    array = _coordinates(values if np.ndim(values) else np.full(length, values))
    if array.ndim > 2 or len(array) != length:
        raise ValueError(
            f"The values have shape {array.shape}, but there are {length} positions. "
            f"Give shape ({length},), or ({length}, m) for m series."
        )
    return [array] if array.ndim == 1 else list(array.T)


def _pick(names: Collection[str], style: Style, what: str) -> str:
    """The name of a colour, dash or symbol that was given by name or by position."""
    if isinstance(style, int | np.integer):
        return list(names)[int(style) % len(names)]
    if not isinstance(style, str) or style not in names:
        raise ValueError(f"Unknown {what} {style!r}. Give a position or one of {', '.join(names)}.")
    return style


def _each(columns: list[Any], *options: Any) -> Iterable[tuple[Any, ...]]:
    """Pair each series with its own label or style, repeating any that was given once."""
    spread = []
    for option in options:
        once = isinstance(option, str) or not isinstance(option, Iterable)
        spread.append([option] * len(columns) if once else list(option))
        if len(spread[-1]) != len(columns):
            raise ValueError(
                f"There are {len(columns)} series but {len(spread[-1])} labels or styles: "
                f"{spread[-1]!r}. Give one for each series."
            )
    return zip(columns, *spread, strict=True)
