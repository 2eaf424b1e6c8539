"""The shape of an item's curves: observed against expected shares, in groups of like ability."""

from dataclasses import dataclass

import numpy as np

from imvlib._checks import Floats, Ints, one_of, whole_number
from imvlib.charts.chart import Chart, Charted
from imvlib.diagnostics.common import Subgroup, subgroups
from imvlib.estimation import ScaleFit
from imvlib.items.models import keying_of
from imvlib.tables import Table


@dataclass(frozen=True, eq=False, repr=False)
class ObservedExpected(Charted):
    """The result of `observed_expected`, with a row for each group from the lowest up.

    Attributes
    ----------
    item, categories
        The item's name, and the labels of its categories.
    ability, n
        Each group's mean EAP score from the other items, and its size.
    observed, expected
        Groups × categories: the share who gave each response, and the share that the model expects.
    """

    item: str
    categories: list[str]
    ability: Floats
    n: Ints
    observed: Floats
    expected: Floats

    @property
    def standardized(self) -> Floats:
        """Observed minus expected, in binomial standard errors.

        These are rough guides. The curves were fitted to the same responses, so under a true model
        fewer than one in twenty lies beyond ±2, and with few groups far fewer. But where less than
        one response is expected, two or three are enough to give a large value.
        """
        variance = self.expected * (1 - self.expected) / self.n[:, None]
        return (self.observed - self.expected) / np.sqrt(np.maximum(variance, 1e-300))

    def table(self) -> Table:
        """A row for each group and category."""
        shares = np.stack([self.observed, self.expected, self.standardized], axis=-1).tolist()
        rows = [
            [g + 1, float(self.ability[g]), int(self.n[g]), label, *shares[g][k]]
            for g in range(len(self.n))
            for k, label in enumerate(self.categories)
        ]
        columns = ["Group", "Ability", "People", "Category", "Observed", "Expected", "Gap in SEs"]
        return Table(columns, rows, f"{self.item}, by ability from the other items", digits=2)

    def chart(self, title: str = "") -> Chart:
        """The expected shares as lines, and the observed shares as points."""
        chart = Chart(x="Ability from the other items", y="Share", title=title or self.item)
        chart.lines(self.ability, self.expected, self.categories)
        return chart.points(self.ability, self.observed, self.categories)


def observed_expected(fit: ScaleFit, item: str, groups: int = 8) -> ObservedExpected:
    """Compare an item's responses with the fit's predictions, in groups of rising ability.

    People are grouped by their EAP score from the *other* items, and each person's prediction
    averages the item's curves over that same posterior. If the model is right, the two agree but
    for noise. Grouping on a score that includes the item, or reading the curves off at an
    estimated ability, would show a misfit even then. Of two traits, the score is on the item's own.

    Parameters
    ----------
    fit
        The result of `fit_scale`.
    item
        The item's name.
    groups
        How many groups of about equal size. Equal scores stay together, so there may be fewer.

    Examples
    --------
    >>> from imvlib import datasets, fit_scale
    >>> fit = fit_scale(datasets.load("verbal_aggression"))
    >>> observed_expected(fit, "S1DoCurse", groups=4).observed.shape
    (4, 3)
    """
    populations = subgroups(fit)
    j = one_of(item, "item", {name: j for j, name in enumerate(fit.items)})
    groups = whole_number(groups, "groups", 1, 100)
    x, ability, *predicted = np.hstack([_from_other_items(each, j) for each in populations])

    _, place, ties = np.unique(ability.round(9), return_inverse=True, return_counts=True)
    middle_ranks = (ties.cumsum() - ties / 2) / len(x)
    _, group = np.unique((middle_ranks * groups).astype(int)[place], return_inverse=True)
    n = np.bincount(group)

    own = [k for k, chances in enumerate(predicted) if chances.any()]
    labels = [keying_of(fit.items[item]).scored[k] for k in own]
    observed = np.column_stack([np.bincount(group, x == k) / n for k in own])
    expected = np.column_stack([np.bincount(group, predicted[k]) / n for k in own])
    return ObservedExpected(item, labels, np.bincount(group, ability) / n, n, observed, expected)


def _from_other_items(group: Subgroup, j: int) -> Floats:
    """For each who answered item ``j``: that response, then from the rest, an EAP and chances."""
    others, loading = group.codes.compress(group.codes[j] >= 0, 1), group.items[j].loading
    x, others[j] = others[j].copy(), -1
    values = np.vstack([group.grid.theta[loading.trait if loading else 0], group.grid.curves[:, j]])
    return np.vstack([x, group.grid.means(others, values)])
