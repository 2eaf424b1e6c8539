"""Item fit and person fit: S-X², which needs no estimated abilities, and residuals, which do."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from imvlib._checks import Floats, Ints
from imvlib.diagnostics.common import Subgroup, chi_square_tail, left_out, subgroups
from imvlib.estimation import ScaleFit
from imvlib.estimation.layout import Sample
from imvlib.items.links import indicators, log_of
from imvlib.scales.scoring import Curves, score_distribution
from imvlib.tables import Table, Tabular

LEAST_EXPECTED = 1


@dataclass(frozen=True, repr=False)
class ItemStatistics(Tabular):
    """The result of `item_fit`. Each statistic is a dict, by item.

    Attributes
    ----------
    statistic, df, p
        S-X² and its test. They are NaN, with df 0, where too few cells are left for one.
    infit, outfit
        Squared residuals over their variances: the ratio of the sums, and the mean of the ratios.
    notes
        How cells were merged, and who was left out.
    """

    statistic: dict[str, float]
    df: dict[str, int]
    p: dict[str, float]
    infit: dict[str, float]
    outfit: dict[str, float]
    notes: list[str]

    def table(self) -> Table:
        """A row for each item."""
        columns = (self.statistic, self.df, self.p, self.infit, self.outfit)
        rows = [[name, *(column[name] for column in columns)] for name in self.p]
        return Table(["Item", "S-X²", "df", "p", "Infit", "Outfit"], rows, "Item fit", self.notes)


def item_fit(fit: ScaleFit) -> ItemStatistics:
    """Test each item by S-X², and describe it by its infit and outfit.

    S-X² sets an item's responses beside those expected among people with the same sum score, in
    each group. It uses the rows with no response missing. Infit and outfit use every response.

    Examples
    --------
    >>> from imvlib import datasets, fit_scale
    >>> result = item_fit(fit_scale(datasets.load("lsat7"), "2pl"))
    >>> round(result.statistic["Item.2"], 1), result.df["Item.2"]
    (14.5, 2)
    """
    groups = subgroups(fit)
    tests = np.sum([[_pearson(*pair) for pair in _tables(group)] for group in groups], axis=0)
    # The parameters have adapted to the complete rows only as far as those were all the data.
    n = sum(len(group.complete.T) for group in groups)
    spent = np.round(own_parameters(fit) * n / fit.data.counts.sum(axis=1).clip(1))
    df = np.maximum(tests[:, 1] - spent, 0).astype(int)
    statistic = np.where(df > 0, tests[:, 0], np.nan)
    p = np.array([*map(chi_square_tail, statistic, df)])
    notes = [
        "S-X² merges the sum scores at each end that rule a response out, and then neighbouring "
        f"scores and categories until every cell expects {LEAST_EXPECTED} response or more.",
        *left_out(fit, n, "S-X²"),
        "Infit and outfit are taken at the EAP scores, so on a short scale they fall below 1 even "
        "when the model is right.",
    ]
    if not df.all():
        notes.append("Where df is 0, there are too few items or usable rows for S-X².")
    blocks = (_squares(x, p).sum(axis=2) for group in groups for x, p in _at_scores(group))
    infit, outfit = _mean_squares(np.sum([*blocks], axis=0))

    def by_item(values: Floats | Ints) -> dict[str, Any]:
        return dict(zip(fit.items, values.tolist(), strict=True))

    return ItemStatistics(
        by_item(statistic), by_item(df), by_item(p), by_item(infit), by_item(outfit), notes
    )


def own_parameters(fit: ScaleFit) -> Ints:
    """How many parameters were estimated for each item alone, in all its versions."""
    sample = Sample.of(fit.data, fit.specification)
    counts = (sample.layout.free[sample.layout.places] & ~sample.layout.tied).sum(axis=1)
    return np.bincount([column.item for column in sample.columns], counts).astype(int)


def _tables(group: Subgroup) -> Iterator[tuple[Floats, Floats]]:
    """For each item, the observed and the expected counts, as sum scores × categories."""
    codes, (_, weights, curves) = group.complete, group.grid
    totals, n_categories = codes.sum(axis=0), len(curves)
    rests = _rest_scores(curves, weights[None])
    for x, own, rest in zip(codes, curves.swapaxes(0, 1), rests, strict=True):
        by_rest = rest @ own.T
        joint = np.zeros((len(by_rest) + n_categories - 1, n_categories))
        for k in range(n_categories):
            joint[k : k + len(by_rest), k] = by_rest[:, k]
        observed = np.bincount(totals * n_categories + x, minlength=joint.size).reshape(joint.shape)
        # A score that nobody has, or that settles the response, says nothing about the item.
        telling = observed.any(axis=1) & (np.count_nonzero(joint, axis=1) > 1)
        expected = joint[telling] * (observed[telling].sum(1) / joint[telling].sum(1))[:, None]
        # Sum scores too low or too high to allow every response join the nearest that does.
        ends = np.flatnonzero(own.any(axis=1))[-1], np.flatnonzero(by_rest.any(axis=1))[-1]
        _, starts = np.unique(np.flatnonzero(telling).clip(*ends), return_index=True)
        yield np.add.reduceat(observed[telling], starts), np.add.reduceat(expected, starts)


def _rest_scores(curves: Floats, others: Floats) -> Iterator[Floats]:
    """For each item, the distribution of the sum of the rest. Halving shares most of the work."""
    if curves.shape[1] == 1:
        yield others
        return
    first, second = curves[:, : curves.shape[1] // 2], curves[:, curves.shape[1] // 2 :]
    yield from _rest_scores(first, score_distribution(second, others))
    yield from _rest_scores(second, score_distribution(first, others))


def _pearson(observed: Floats, expected: Floats) -> tuple[float, int]:
    """Pearson's X² once sparse cells are merged, and how many of the cells are free to vary."""
    # A sum score is of use once it expects enough responses outside its commonest category.
    rows = [start for start, _ in _runs((expected.sum(axis=1) - expected.max(axis=1)).tolist())]
    statistic, cells = 0.0, -len(rows)
    for seen, due in np.add.reduceat(np.stack([observed, expected], axis=1), rows).tolist():
        for start, end in _runs(due):
            o, e = sum(seen[start:end]), sum(due[start:end])
            statistic, cells = statistic + (o - e) ** 2 / e, cells + 1
    return statistic, cells


def _runs(expected: list[float]) -> list[tuple[int, int]]:
    """The bounds of runs of neighbouring cells that each expect enough. The last takes the rest."""
    starts, total = [0], 0.0
    for place, count in enumerate(expected, start=1):
        total += count
        if total >= LEAST_EXPECTED:
            starts.append(place)
            total = 0.0
    return list(pairwise([*(starts[:-1] or starts[: len(expected)]), len(expected)]))


@dataclass(frozen=True, eq=False, repr=False)
class PersonStatistics(Tabular):
    """The result of `person_fit`, in the data's order. It is NaN for anyone who answered nothing.

    Attributes
    ----------
    people
        The rows' identifiers, where the source had them.
    lz
        The log-likelihood of their responses, standardized. Low values are surprising.
    infit, outfit
        Mean squared residuals, as in `ItemStatistics`. High values are surprising.
    """

    people: list[str] | None
    lz: Floats
    infit: Floats
    outfit: Floats

    def table(self) -> Table:
        """A row for each person."""
        numbers = np.column_stack([self.lz, self.infit, self.outfit]).tolist()
        rows = [[self.people[i] if self.people else i, *row] for i, row in enumerate(numbers)]
        note = (
            f"{np.sum(self.lz < -2):,} of {np.isfinite(self.lz).sum():,} people have lz below −2. "
            "Under a true model about 2% or fewer do."
        )
        columns = ["Person" if self.people else "Row", "lz", "Infit", "Outfit"]
        return Table(columns, rows, "Person fit", [note], digits=2)


def person_fit(fit: ScaleFit) -> PersonStatistics:
    """Each person's standardized log-likelihood, infit and outfit.

    They are taken at the EAP score, which has already adapted to the person's responses. So they
    are cautious, and on a short scale they rank people better than they test them.

    Examples
    --------
    >>> from imvlib import datasets, fit_scale
    >>> person_fit(fit_scale(datasets.load("science"), "gpcm")).lz[:3].round(1)
    array([-1.3,  1.2,  0.8])
    """
    groups, statistics = subgroups(fit), np.empty((3, len(fit.data.codes)))
    for group in groups:
        blocks = [
            np.concatenate([_from_mean(log_of(p), x, p), _squares(x, p)]).sum(axis=1)
            for x, p in _at_scores(group)
        ]
        surprise, spread, *squares = np.hstack(blocks)
        lz = surprise / np.sqrt(np.where(spread > 0, spread, np.nan))
        statistics[:, group.rows] = lz, *_mean_squares(np.array(squares))
    return PersonStatistics(fit.data.people, *statistics)


def _at_scores(group: Subgroup) -> Iterator[tuple[Ints, Floats]]:
    """Some people at a time: their responses, and the chances (K, items, people) at their EAPs."""
    theta = group.grid.means(group.codes, group.grid.theta)
    for people, curves in Curves.in_blocks(group.items, theta):
        yield group.codes[:, people], curves.probabilities()


def _from_mean(values: Floats, x: Ints, p: Floats) -> tuple[Floats, Floats]:
    """How far each response's value is from the expected one, and the variance of that."""
    deviations = values - np.einsum("kjn,kjn->jn", p, values)
    variance = np.einsum("kjn,kjn,kjn->jn", p, deviations, deviations)
    found = np.einsum("kjn,kjn->jn", indicators(x, len(p)), deviations)
    return found, np.maximum(variance, 1e-100) * (x >= 0)


def _squares(x: Ints, p: Floats) -> Floats:
    """Each response's squared residual, its variance, their ratio, and 1; or if missing, 0s."""
    residual, variance = _from_mean(np.arange(len(p), dtype=float)[:, None, None], x, p)
    return np.array([residual**2, variance, residual**2 / np.maximum(variance, 1e-100), x >= 0])


def _mean_squares(sums: Floats) -> tuple[Floats, Floats]:
    """Infit and outfit, from sums of `_squares`."""
    squares, variance, ratios, n = np.where(sums[-1] > 0, sums, np.nan)
    return squares / variance, ratios / n
