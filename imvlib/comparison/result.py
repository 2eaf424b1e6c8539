"""The results of a cross-validated comparison, and of one bet within it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, groupby
from statistics import fmean
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from imvlib._checks import Floats, Ints, Seed, long_run, one_of
from imvlib.charts import Chart, plot_panels
from imvlib.charts.chart import Charted
from imvlib.imv.result import IMV, RESAMPLES, SIDES, Interval, imv_of, title_and_notes
from imvlib.imv.splits import KINDS, WEIGHTINGS, Measure, dichotomized, named_sides, polytomous
from imvlib.imv.tally import TINY, Bets, Samples
from imvlib.responses import ResponseError, Responses
from imvlib.tables import Table, Tabular

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PREVALENCE = "prevalence"
INTERVAL_NOTE = (
    "It is an interval for the gain of these models as fitted to this many people: not for the "
    "gain with unlimited data, and not a test of which model is true. It holds the predictions "
    "fixed, so it leaves out the noise of refitting."
)


class HeldOutItem(NamedTuple):
    """One item's responses and out-of-fold predictions, over the categories that were chosen."""

    chosen: Ints  # their places among all the item's categories
    labels: list[str]
    x: Ints
    chances: dict[str, Floats]  # each model's, K × people

    @classmethod
    def of(cls, data: Responses, j: int) -> HeldOutItem:
        """Item ``j``, as yet without predictions."""
        chosen = np.flatnonzero(data.counts[j])
        if len(chosen) < 2:
            raise ResponseError("No two answers differ on {!r}. Leave it out.", data.items[j])
        places = np.append((data.counts[j] > 0).cumsum() - 1, -1)  # the code -1 picks the last, -1
        labels = [data.item_categories[j][k] for k in chosen]
        return cls(chosen, labels, places.astype(np.int8)[data.codes[:, j]], {})

    def bets(self, measure: Measure, models: list[str]) -> Bets:
        return Bets(measure, self.x, [self.chances[model] for model in models])


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Tabular):
    """The result of `compare`. It prints each model against prevalence and against the first.

    Attributes
    ----------
    models
        The models' names. "prevalence" is always available too.
    data
        The responses.
    folds
        Persons × items: the fold, from 0, that held out each response, or -1 where it is missing.
    weighting, predict, progress
        As they were given to `compare`.
    problems, notes
        Which folds' fits had no maximum, and why; then those with any notes on the folds and data.
    order, held_out
        The rows of the people who were scored and, in that order, each item's responses and
        predictions. `predictions` gives the latter in the data's own order.
    """

    models: list[str]
    data: Responses
    folds: Ints
    weighting: str
    predict: str
    problems: list[str]
    notes: list[str]
    order: Ints
    held_out: dict[str, HeldOutItem]
    progress: bool

    @property
    def converged(self) -> bool:
        """Whether every fold's fit of every model had a maximum. If not, ``notes`` says why."""
        return not self.problems

    def imv(
        self,
        baseline: str,
        enhanced: str,
        kind: str = "thresholded",
        *,
        weighting: str | None = None,
        items: Sequence[str] | None = None,
    ) -> ScaleIMV:
        """The IMV of ``enhanced`` over ``baseline``: "thresholded" (ω_t) or "pairwise" (ω_c).

        ``weighting`` replaces the one given to `compare`. Name ``items`` to score only those.
        """
        weighting = self.weighting if weighting is None else weighting
        names = self.data.items if items is None else self.data.select(items).items
        measures = {name: polytomous(kind, weighting, self.held_out[name].labels) for name in names}
        return self._score(baseline, enhanced, measures)

    def imv_dichotomized(
        self,
        baseline: str,
        enhanced: str,
        *,
        high: Sequence[object],
        low: Sequence[object] | None = None,
    ) -> ScaleIMV:
        """The binary IMV for telling the ``high`` categories from the ``low`` ones.

        Both name categories in the data's own labels, such as ``high=[4, 5, 6]``; ``low`` is by
        default all the others. An item on which one side was never chosen is left out.
        """
        sides = named_sides(self.data.categories, low, high)
        measures = {
            name: dichotomized(item.labels, *sides)
            for name, item in self.held_out.items()
            if all(set(side) & set(item.labels) for side in sides)
        }
        if not measures:
            raise ValueError(f"No item has responses on both sides: high is {high}, low is {low}.")
        return self._score(baseline, enhanced, measures)

    def predictions(self, model: str, item: str) -> Floats:
        """One item's out-of-fold probabilities: persons × the item's categories.

        A row is NaN where the person did not answer the item.
        """
        held, j = one_of(item, "item", self.held_out), self.data.items.index(item)
        chances = np.maximum(one_of(model, "model", held.chances), TINY)
        predictions = np.zeros((len(self.folds), len(self.data.item_categories[j])))
        predictions[np.ix_(self.order, held.chosen)] = (chances / chances.sum(axis=0)).T
        predictions[self.folds[:, j] < 0] = np.nan
        return predictions

    def table(self) -> Table:
        """ω_t and ω_c with 95% intervals, for each model over prevalence and over the first."""
        rows = self._rows()
        title = (
            f"Cross-validated IMV ({WEIGHTINGS[self.weighting]}): {len(self.folds):,} people, "
            f"{len(self.data.items):,} items, {self.folds.max() + 1} folds, "
            f"predicted from {'EAP scores' if self.predict == 'eap' else 'posteriors'}"
        )
        notes = [
            "A positive IMV favours the enhanced model. Low and high bound a 95% interval. "
            + INTERVAL_NOTE
        ]
        if any(row[-1] for row in rows):
            notes.append(
                "Below chance names a model that did worse than a fair coin on some part, where "
                "its coin is taken as 0.5. If it is the enhanced one, the IMV is an upper bound."
            )
        columns = ["Kind", "Baseline", "Enhanced", "IMV", "Low", "High", "Below chance"]
        return Table(columns, rows, title, [*notes, *self.notes], digits=4)

    def charts(self) -> list[Chart]:
        """The table as dots and whiskers: a chart for each baseline, since their scales differ."""
        charts: dict[str, Chart] = {}
        for (kind, baseline), rows in groupby(self._rows(), key=lambda row: row[:2]):
            _, _, models, values, lows, highs, _ = zip(*rows, strict=True)
            empty = Chart(x=f"IMV ({WEIGHTINGS[self.weighting]})", title=f"Over {baseline}")
            chart = charts.setdefault(baseline, empty.rule(x=0))
            chart.intervals(models, values, lows, highs, label=f"{kind.capitalize()} IMV")
        return list(charts.values())

    def plot(self) -> Figure:
        """Draw `charts` with matplotlib, as the panels of one figure."""
        return plot_panels(self.charts())

    def _score(self, baseline: str, enhanced: str, measures: dict[str, Measure]) -> ScaleIMV:
        for side, model in [("baseline", baseline), ("enhanced", enhanced)]:
            one_of(model, side, dict.fromkeys([PREVALENCE, *self.models]))
        results = {}
        for name, measure in measures.items():
            bets = self.held_out[name].bets(measure, [baseline, enhanced])
            results[name] = imv_of(bets, bets.tally())
        return ScaleIMV(baseline, enhanced, results)

    def _rows(self) -> list[list[Any]]:
        """The table's rows. Each model is tallied once, for all the rows that it is in."""
        names = [PREVALENCE, *self.models]
        pairs = [(i, j) for i in (0, 1) for j in range(i + 1, len(names))]
        samples, rows = Samples.bootstrap(len(self.order), RESAMPLES, rng=0), []
        with long_run(self.progress) as report:
            for turn, kind in enumerate(KINDS):
                values, below = [], np.zeros(len(names), dtype=bool)
                for done, item in enumerate(self.held_out.values()):
                    report((turn + done / len(self.held_out)) / len(KINDS), "Scoring")
                    measure = polytomous(kind, self.weighting, item.labels)
                    tally = item.bets(measure, names).tally(samples)
                    values.append(np.array([tally.values(*pair) for pair in pairs]))
                    below |= tally.shortfalls[:, 0] > 0
                for (i, j), means in zip(pairs, _mean_over_items(values), strict=True):
                    worse = ", ".join(compress([names[i], names[j]], below[[i, j]]))
                    ends = Interval.of(means, 0.95)
                    rows.append([kind, names[i], names[j], means[0].item(), *ends, worse])
        return rows


@dataclass(frozen=True, eq=False, repr=False)
class ScaleIMV(Charted):
    """How much better one model predicts a scale's held-out responses than another does.

    Attributes
    ----------
    baseline, enhanced
        The two models' names.
    items
        Each item's `IMV`, with its parts, by name.
    """

    baseline: str
    enhanced: str
    items: dict[str, IMV]

    @property
    def value(self) -> float:
        """The plain mean over items, which ``float(result)`` also gives."""
        return fmean(self.by_item.values())

    @property
    def by_item(self) -> dict[str, float]:
        """Each item's value."""
        return {name: result.value for name, result in self.items.items()}

    @property
    def below_chance(self) -> tuple[str, ...]:
        """Which of "baseline" and "enhanced" did worse than a fair coin on some item's part."""
        results = self.items.values()
        return tuple(side for side in SIDES if any(side in each.below_chance for each in results))

    def __float__(self) -> float:
        return self.value

    def interval(self, level: float = 0.95, resamples: int = RESAMPLES, rng: Seed = 0) -> Interval:
        """A percentile bootstrap interval over people.

        It is for the gain of these models as fitted to this many people, and is no test of which
        model is true. The predictions are held fixed, so it leaves out the noise of refitting.
        """
        return Interval.of(self._resampled(resamples, rng)[-1], level)

    def table(self, level: float = 0.95, resamples: int = RESAMPLES, rng: Seed = 0) -> Table:
        """Each item's value and `interval`, then their mean's."""
        values = [*self.by_item.items(), ("Mean", self.value)]
        each = zip(values, self._resampled(resamples, rng), strict=True)
        rows = [[*value, *Interval.of(resampled, level)] for value, resampled in each]
        name = f"{self._kind} of {self.enhanced} over {self.baseline}"
        title, notes = title_and_notes(name, self.value, self.below_chance)
        notes.insert(0, f"Low and high bound a {100 * level:g}% interval. {INTERVAL_NOTE}")
        return Table(["Item", "IMV", "Low", "High"], rows, title, notes, digits=4)

    def chart(self) -> Chart:
        """Each item's value and 95% interval, then their mean's."""
        chart = Chart(x=self._kind, title=f"{self.enhanced} over {self.baseline}")
        names, values, lows, highs = zip(*self.table().rows, strict=True)
        return chart.intervals(names, values, lows, highs).rule(x=0)

    @property
    def _kind(self) -> str:
        return next(iter(self.items.values())).bets.measure.name

    def _resampled(self, resamples: int, rng: Seed) -> list[Floats]:
        """Each item's value in each sample, then their mean. One resample serves every item."""
        bets = [result.bets for result in self.items.values()]
        samples = Samples.bootstrap(len(bets[0].x), resamples, rng)
        values = [each.tally(samples).values() for each in bets]
        return [*values, _mean_over_items(values)]


def _mean_over_items(values: list[Floats]) -> Floats:
    """The mean, added up in order of size so that the items' order changes no digit."""
    return np.sort(values, axis=0).mean(axis=0)
