"""Item fit and person fit: S-X², which needs no estimated abilities, and residuals, which do."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from imvlib._checks import Floats, Ints
from imvlib.diagnostics.common import Subgroup, chi_square_tail, left_out, subgroups
from imvlib.estimation import ScaleFit
from imvlib.estimation.layout import Sample
from imvlib.items.links import log_of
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
    tests = np.sum([_pearson(_tables(group)) for group in groups], axis=0)
    # The parameters have adapted to the complete rows only as far as those were all the data.
    n = sum(len(group.complete.T) for group in groups)
    spent = np.round(own_parameters(fit) * n / fit.data.counts.sum(axis=1).clip(1))
    df = np.maximum(tests[1] - spent, 0).astype(int)
    statistic = np.where(df > 0, tests[0], np.nan)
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
    blocks = (np.sum(_squares(x, p), axis=2) for group in groups for x, p in _at_scores(group))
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


def _tables(group: Subgroup) -> Floats:
    """The observed and the expected counts: shape (2, items, sum scores, K)."""
    codes, (_, weights, curves) = group.complete, group.grid
    each = zip(_rest_scores(curves, weights[None]), curves.swapaxes(0, 1), strict=True)
    by_rest = np.array([rest @ own.T for rest, own in each])
    n_items, n_rests, n_categories = by_rest.shape
    joint = np.zeros((n_items, n_rests + n_categories - 1, n_categories))
    for k in range(n_categories):
        joint[:, k : k + n_rests, k] = by_rest[..., k]
    cells = codes.sum(axis=0) * n_categories
    counts = [np.bincount(cells + x, minlength=joint[0].size) for x in codes]
    observed = np.reshape(counts, joint.shape)
    expected = joint * observed.sum(2, keepdims=True) / joint.sum(2, keepdims=True).clip(1e-300)
    # A score that settles the response says nothing about the item.
    tables = np.array([observed, expected]) * (np.count_nonzero(joint, axis=2) > 1)[..., None]
    # Sum scores too low or too high to allow every response join the nearest that does.
    top = (np.arange(n_categories) * by_rest.any(axis=1)).max(axis=1, keepdims=True)
    top_rest = (np.arange(n_rests) * by_rest.any(axis=2)).max(axis=1, keepdims=True)
    return _merged(tables, np.arange(joint.shape[1]).clip(top, top_rest))


def _rest_scores(curves: Floats, others: Floats) -> Iterator[Floats]:
    """For each item, the distribution of the sum of the rest. Halving shares most of the work."""
    if curves.shape[1] == 1:
        yield others
        return
    first, second = curves[:, : curves.shape[1] // 2], curves[:, curves.shape[1] // 2 :]
    yield from _rest_scores(first, score_distribution(second, others))
    yield from _rest_scores(second, score_distribution(first, others))


def _pearson(tables: Floats) -> tuple[Floats, Ints]:
    """Each item's X² once sparse cells are merged, and how many of its cells are free to vary."""
    # A sum score is of use once it expects enough responses outside its commonest category.
    tables = _merged(tables, _runs(tables[1].sum(axis=2) - tables[1].max(axis=2)))
    rows = tables.reshape(2, -1, tables.shape[-1], 1)
    observed, expected = _merged(rows, _runs(rows[1, ..., 0])).reshape(tables.shape)
    terms = (observed - expected) ** 2 / np.maximum(expected, 1e-300)
    free = np.maximum(np.count_nonzero(expected, axis=2) - 1, 0)
    return terms.sum(axis=(1, 2)), free.sum(axis=1)


def _runs(expected: Floats) -> Ints:
    """Along each line, number the runs of cells that expect enough. The last takes what is left."""
    total, is_full = np.zeros(len(expected)), np.empty(expected.T.shape, dtype=bool)
    for cells, full in zip(expected.T, is_full, strict=True):
        total += cells
        total[np.greater_equal(total, LEAST_EXPECTED, out=full)] = 0
    return np.minimum(is_full.cumsum(axis=0) - is_full, np.maximum(is_full.sum(axis=0) - 1, 0)).T


def _merged(tables: Floats, into: Ints) -> Floats:
    """Tables (2, lines, cells, any), with each cell of a line added to the one it goes into."""
    places = np.arange(tables[0].size).reshape(tables.shape[1:])
    places += (into - np.arange(into.shape[1]))[..., None] * tables.shape[-1]
    merged = [np.bincount(places.ravel(), each.ravel(), each.size) for each in tables]
    return np.reshape(merged, tables.shape)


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
        terms = ([*_surprise(x, p), *_squares(x, p)] for x, p in _at_scores(group))
        blocks = [[each.sum(axis=0) for each in block] for block in terms]
        surprise, spread, *squares = np.hstack(blocks)
        lz = surprise / np.sqrt(np.where(spread > 0, spread, np.nan))
        statistics[:, group.rows] = lz, *_mean_squares(np.array(squares))
    return PersonStatistics(fit.data.people, *statistics)


def _at_scores(group: Subgroup) -> Iterator[tuple[Ints, Floats]]:
    """Some people at a time: their responses, and the chances (K, items, people) at their EAPs."""
    theta = group.grid.means(group.codes, group.grid.theta)
    for people, curves in Curves.in_blocks(group.items, theta):
        yield group.codes[:, people], curves.probabilities()


def _surprise(x: Ints, p: Floats) -> tuple[Floats, Floats]:
    """How far each response's log-probability is from its mean, and its variance. 0 if missing."""
    logs, answered = log_of(p), x >= 0
    found = logs.take(x.astype(np.intp) * x.size + np.arange(x.size).reshape(x.shape))
    mean, square = np.einsum("kjn,kjn->jn", p, logs), np.einsum("kjn,kjn,kjn->jn", p, logs, logs)
    return (found - mean) * answered, (square - mean**2) * answered


def _squares(x: Ints, p: Floats) -> tuple[Floats, ...]:
    """Each response's squared residual, its variance, their ratio, and 1. All are 0 if missing."""
    powers = np.arange(len(p)) ** [[1.0], [2.0]]
    mean, square = (powers @ p.reshape(len(p), -1)).reshape(2, *x.shape)
    answered, variance = 1.0 * (x >= 0), np.maximum(square - mean**2, 1e-12)
    squares = (x - mean) ** 2 * answered
    return squares, variance * answered, squares / variance, answered


def _mean_squares(sums: Floats) -> tuple[Floats, Floats]:
    """Infit and outfit, from sums of `_squares`."""
    squares, variance, ratios, n = np.where(sums[-1] > 0, sums, np.nan)
    return squares / variance, ratios / n
