"""An IMV, with its parts and its interval."""

from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple, Self

import numpy as np

from imvlib._checks import Floats, Seed, finite
from imvlib.charts.chart import Chart, Charted
from imvlib.imv.binary import vigorish
from imvlib.imv.tally import Bets, Samples, Tally
from imvlib.tables import Table

SIDES = ("baseline", "enhanced")
RESAMPLES = 1000


class Interval(NamedTuple):
    """The two ends of an interval. It leaves out the noise of refitting the models."""

    low: float
    high: float

    def __repr__(self) -> str:
        return f"Interval(low={self.low:.4f}, high={self.high:.4f})"

    @classmethod
    def of(cls, values: Floats, level: float) -> Self:
        """The middle ``level`` of the ``values`` in `Samples.bootstrap`, less the first."""
        if not 0 < finite(level, "level", 0) < 1:
            raise ValueError(f"level is {level!r}; give a share between 0 and 1, such as 0.95.")
        return cls(*np.quantile(values[1:], [(1 - level) / 2, (1 + level) / 2]).tolist())


class Part(NamedTuple):
    """One yes-or-no question within an IMV: its size, its weight, the two coins and their IMV."""

    label: str
    n: float
    weight: float
    baseline_coin: float
    enhanced_coin: float
    value: float


@dataclass(frozen=True, eq=False, repr=False)
class IMV(Charted):
    """How much better the enhanced model predicts one outcome than the baseline does.

    Attributes
    ----------
    value
        The IMV, which ``float(result)`` also gives.
    below_chance
        Which of "baseline" and "enhanced" did worse than a fair coin on some part, and so took
        the coin 0.5. Where the enhanced model did, ``value`` is an upper bound.
    parts
        The binary IMVs whose weighted mean this is. Their weights sum to 1.
    bets
        The responses and predictions that were scored, which `interval` resamples.
    """

    value: float
    below_chance: tuple[str, ...]
    parts: list[Part]
    bets: Bets

    def __float__(self) -> float:
        return self.value

    @property
    def baseline_coin(self) -> float:
        """The baseline's coin, for an IMV with one part."""
        return self._only_part().baseline_coin

    @property
    def enhanced_coin(self) -> float:
        """The enhanced model's coin, for an IMV with one part."""
        return self._only_part().enhanced_coin

    def interval(self, level: float = 0.95, resamples: int = RESAMPLES, rng: Seed = 0) -> Interval:
        """A percentile bootstrap interval over the rows, each with its case weight.

        The predictions are held fixed, so it leaves out the noise of refitting the models.
        """
        values = self.bets.tally(Samples.bootstrap(len(self.bets.x), resamples, rng)).values()
        return Interval.of(values * np.nan if np.isnan(self.value) else values, level)

    def table(self) -> Table:
        """The parts, under the value."""
        columns = ["Part", "IMV", "Weight", "n", "Baseline coin", "Enhanced coin"]
        rows = [
            [label, value, weight, n if n % 1 else int(n), *coins]
            for label, n, weight, *coins, value in self.parts
        ]
        title, notes = title_and_notes(self.bets.measure.name, self.value, self.below_chance)
        return Table(columns, rows, title, notes, digits=4)

    def chart(self) -> Chart:
        """The parts as bars, and their weighted mean as a line."""
        labels, *_, values = zip(*self.parts, strict=True)
        chart = Chart(x="Part", y="Binary IMV").bars(labels, values)
        return chart.rule(y=self.value, label=self.bets.measure.name)

    def _only_part(self) -> Part:
        first, *others = self.parts
        if others:
            raise AttributeError("This IMV has a pair of coins for each of its parts: see .parts.")
        return first


def imv_of(bets: Bets, tally: Tally) -> IMV:
    """The result for the bets of a baseline and an enhanced model, given their tally."""
    numbers = np.hstack([tally.sizes, tally.weights, *tally.coins, vigorish(*tally.coins)])
    rows = zip(bets.measure.splits, numbers.tolist(), strict=True)
    parts = [Part(split.label, *row) for split, row in rows]
    return IMV(tally.values().item(), tuple(compress(SIDES, tally.shortfalls)), parts, bets)


def title_and_notes(name: str, value: float, below: tuple[str, ...]) -> tuple[str, list[str]]:
    """The value in words, marked where it is only a bound, and why any coin was set to 0.5."""
    who = {
        "baseline": "The baseline",
        "enhanced": "The value is an upper bound: the enhanced model",
    }
    why = "did worse than a fair coin on at least one part, where its coin is taken as 0.5."
    title = f"{name} {'≤' if 'enhanced' in below else '='} {value:z.4f}"
    if np.isnan(value):
        title = f"{name} is undefined: predictions were far worse than a fair coin's"
    return title, [f"{who[side]} {why}" for side in below]
