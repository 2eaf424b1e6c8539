"""Is one trait enough? The items' correlations, beside those that the fit implies."""

from dataclasses import dataclass, replace

import numpy as np

from imvlib._checks import Floats, Ints, Seed, random_generator, whole_number
from imvlib.charts.chart import Chart, Charted
from imvlib.diagnostics.common import FEWEST_PEOPLE, Subgroup, correlations, pair_sums, subgroups
from imvlib.estimation import ScaleFit, fit_scale
from imvlib.responses.messages import quoted
from imvlib.tables import Table, Tabular

MOST_DRAWN = 10
FEWEST_ITEMS = 4  # one factor reproduces the correlations of three
FACTOR_STEPS = 50


@dataclass(frozen=True, eq=False, repr=False)
class ResidualCorrelations(Tabular):
    """The result of `residual_correlations`. Each array is items × items.

    Attributes
    ----------
    items
        The items' names.
    observed, expected
        The correlations of the item scores, and those that the fitted model implies. An observed
        one is NaN where fewer than ten people answered both items, or their answers do not vary.
    n
        How many people answered both.
    """

    items: list[str]
    observed: Floats
    expected: Floats
    n: Floats

    @property
    def residual(self) -> Floats:
        """Observed minus expected."""
        return self.observed - self.expected

    @property
    def pairs(self) -> dict[tuple[str, str], float]:
        """Each pair's residual, from the largest in size to the smallest."""
        residual = self.residual
        return {(self.items[i], self.items[j]): float(residual[i, j]) for i, j in self._ranked()}

    @property
    def root_mean_square(self) -> float:
        """The typical size of a residual, often reported as the SRMSR."""
        return float(np.sqrt(np.mean(np.square(list(self.pairs.values()) or np.nan))))

    def table(self, largest: int | None = 10) -> Table:
        """The pairs with the largest residuals in size, or for None, all the pairs."""
        matrices, ranked = (self.residual, self.observed, self.expected), self._ranked()
        rows = [
            [self.items[i], self.items[j], *(float(m[i, j]) for m in matrices), int(self.n[i, j])]
            for i, j in ranked[:largest]
        ]
        note = f"Root mean square of all {len(ranked):,} residuals: {self.root_mean_square:.3f}."
        columns = ["Item", "Other item", "Residual", "Observed", "Expected", "People"]
        return Table(columns, rows, "Residual correlations, largest first", [note], digits=2)

    def _ranked(self) -> list[list[int]]:
        size = np.abs(self.residual)
        pairs = np.argwhere(np.triu(~np.isnan(size), k=1))
        return pairs[np.argsort(-size[tuple(pairs.T)], kind="stable")].tolist()


def residual_correlations(fit: ScaleFit) -> ResidualCorrelations:
    """Each pair's observed correlation, less the one that the fitted model implies.

    No abilities are estimated, so the residuals centre on zero when the model is right. (Those of
    Yen's Q3, taken about each person's estimated ability, centre below zero.) A dependent pair
    can also hide by raising its own slopes, which leaves positive residuals among the other items.
    The implied correlations are those of the whole population, so where ability decides who sees
    an item, as in an adaptive test, they are no fair yardstick.

    Examples
    --------
    >>> from imvlib import datasets, fit_scale
    >>> result = residual_correlations(fit_scale(datasets.load("science")))
    >>> round(result.pairs["Comfort", "Benefit"], 2), round(result.root_mean_square, 2)
    (0.13, 0.07)
    """
    groups = subgroups(fit)
    sums = np.array([pair_sums(group.codes) for group in groups])
    # Groups count as often as they answered a pair. One that few answered still gets a value.
    counts = FEWEST_PEOPLE * (sums[:, 0] + (sums[:, 0].sum(axis=0) == 0))
    expected = correlations(np.sum([*map(Subgroup.implied_sums, groups, counts)], axis=0))
    observed = correlations(sums.sum(axis=0))
    return ResidualCorrelations(list(fit.items), observed, expected, sums[:, 0].sum(axis=0))


@dataclass(frozen=True, eq=False, repr=False)
class Eigenvalues(Charted):
    """The result of `eigenvalues`. Each array runs from the largest eigenvalue down.

    Attributes
    ----------
    observed
        The first eigenvalue of the items' correlations, then those of what is left of the
        correlations once one factor is removed.
    expected, low, high
        Their mean and central 95% range in samples drawn from a fit with one trait.
    raw
        The eigenvalues of the correlations themselves.
    """

    observed: Floats
    expected: Floats
    low: Floats
    high: Floats
    raw: Floats

    def table(self) -> Table:
        """A row for each eigenvalue."""
        numbers = np.column_stack([self.raw, self.observed, self.expected, self.low, self.high])
        rows = [[rank, *row] for rank, row in enumerate(numbers.tolist(), start=1)]
        note = (
            "From rank 2, observed is what is left once one factor is removed. Low and high bound "
            "95% of samples drawn from a fit with one trait. A second eigenvalue above its range "
            "suggests more than one dimension."
        )
        if len(rows) < FEWEST_ITEMS:
            note = f"A second dimension cannot show on fewer than {FEWEST_ITEMS} items."
        columns = ["Rank", "Raw", "Observed", "Expected", "Low", "High"]
        return Table(columns, rows, "Eigenvalues of the items' correlations", [note], digits=2)

    def chart(self, title: str = "") -> Chart:
        """The ten largest eigenvalues, over the range that the model expects."""
        top = slice(MOST_DRAWN)
        ranks = np.arange(1, len(self.observed) + 1)[top]
        chart = Chart(x="Rank", y="Eigenvalue", title=title, integer_x=True)
        chart.lines(ranks, self.expected[top], "Expected from one trait")
        chart.band(ranks, self.low[top], self.high[top])
        return chart.points(ranks, self.observed[top], "Observed")


def eigenvalues(fit: ScaleFit, samples: int = 100, rng: Seed = 0) -> Eigenvalues:
    """Compare the eigenvalues of the items' correlations with those that the fit would produce.

    Ordered categories and sampling noise both raise the second eigenvalue, so no fixed cut-off
    suits every scale. The yardstick here is simulated from the fit, which has one dimension by
    construction, with the same number of people and the same responses missing. A model with one
    slope for all items is first refitted as a GPCM, or unequal slopes would pass for a second
    dimension. The correlations are Pearson's.

    A fit absorbs part of a second dimension in its slopes, and on a short scale that hides it
    from the plain second eigenvalue. So one factor is first removed from every correlation
    matrix, observed or simulated, and the later eigenvalues are those of what is left.

    Parameters
    ----------
    fit
        The result of `fit_scale`.
    samples
        How many data sets to simulate.
    rng
        A seed or a NumPy Generator.

    Examples
    --------
    >>> from imvlib import datasets, fit_scale
    >>> result = eigenvalues(fit_scale(datasets.load("verbal_aggression")), samples=20)
    >>> bool(result.observed[1] > result.high[1])
    True
    """
    groups, generator = subgroups(fit), random_generator(rng)
    samples = whole_number(samples, "samples", 2, 10_000)
    if len(fit.traits) > 1:
        raise ValueError(
            "eigenvalues asks whether one trait is enough, so it does not apply to a fit with two. "
            "Use residual_correlations or overall_fit."
        )
    codes = np.hstack([group.codes for group in groups])
    unknown = np.isnan(correlations(pair_sums(codes)))
    np.fill_diagonal(unknown, False)
    if unknown.any():
        first, second = (quoted(fit.data.items[j]) for j in np.argwhere(unknown)[0])
        raise ValueError(
            f"Too few people gave varied responses to both {first} and {second} for a "
            "correlation, and eigenvalues need one for every pair. Fit items that were answered "
            "together, or use residual_correlations, which skips such pairs."
        )
    if fit.specification.kind.slope_per == "scale" and len(fit.items) > 2:
        own_slopes = replace(fit.specification, family="gpcm")
        groups = subgroups(fit_scale(fit.data, own_slopes, progress=False))
    simulated = [
        _correlation_matrix(np.hstack([_simulate(group, generator) for group in groups]))
        for _ in range(samples)
    ]
    matrices = np.array([_correlation_matrix(codes), *simulated])
    raw, left = (np.linalg.eigvalsh(m)[:, ::-1] for m in (matrices, _less_one_factor(matrices)))
    values = np.hstack([raw[:, :1], left[:, :-1]])
    low, high = np.quantile(values[1:], [0.025, 0.975], axis=0)
    return Eigenvalues(values[0], values[1:].mean(axis=0), low, high, raw[0])


def _simulate(group: Subgroup, generator: np.random.Generator) -> Ints:
    """New people from the group, with the same responses missing."""
    _, weights, curves = group.grid
    nodes = generator.choice(len(weights), group.codes.shape[1], p=weights)
    chance, codes = generator.random(group.codes.T.shape).T, np.zeros_like(group.codes)
    for at_most in curves.cumsum(axis=0)[:-1]:
        codes += chance > at_most.take(nodes, axis=1)
    return np.where(group.codes < 0, -1, codes)


def _correlation_matrix(codes: Ints) -> Floats:
    # A rare response can be absent from a simulated sample; that item then correlates with none.
    matrix = np.nan_to_num(correlations(pair_sums(codes)))
    np.fill_diagonal(matrix, 1)
    return matrix


def _less_one_factor(matrices: Floats) -> Floats:
    """Each correlation less the product of two loadings, which are fitted by least squares."""
    if matrices.shape[1] < FEWEST_ITEMS:
        return np.zeros_like(matrices)
    between = 1 - np.eye(matrices.shape[1])
    pairs, loadings = matrices * between, np.linalg.eigh(matrices)[1][..., -1:]
    for _ in range(FACTOR_STEPS):
        # Each item's best loading given the others'. All move at once, so each goes half way.
        best = pairs @ loadings / np.maximum(between @ loadings**2, 1e-12)
        loadings = (loadings + best.clip(-1, 1)) / 2
    return pairs - loadings * loadings.swapaxes(1, 2) * between
