"""The collapse study: what the IMVs of a three-category item do as its middle category closes."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np
from numpy.typing import ArrayLike

from imvlib._checks import (
    Flags,
    Floats,
    Ints,
    Seed,
    finite,
    one_of,
    random_generator,
    refuse_where,
    whole_number,
)
from imvlib.charts.chart import Chart, Charted
from imvlib.estimation import Model
from imvlib.estimation.item_fit import KnownAbilities
from imvlib.imv.binary import mean_loglik, shortfall, solve_coin, vigorish
from imvlib.imv.splits import KINDS, WEIGHTINGS, polytomous
from imvlib.imv.tally import Bets, Samples, Tally
from imvlib.items.links import Cumulative, draw_responses
from imvlib.scales import normal_grid
from imvlib.tables import Table

__all__ = ["Collapse", "collapse", "population_collapse"]

SERIES = {
    "thresholded": ("Thresholded IMV", "black"),
    "binary_low": ("Binary IMV, X > 0", "red"),
    "binary_high": ("Binary IMV, X > 1", "blue"),
    "pairwise": ("Pairwise IMV", "green"),
}
# Steps are taken in batches of about this many responses, which stay in the processor's cache.
BATCH_RESPONSES = 50_000


@dataclass(frozen=True, eq=False, repr=False)
class Collapse(Charted):
    """The IMVs against prevalence, with one value for each second threshold.

    Attributes
    ----------
    b0, b1
        The first threshold, and the second thresholds.
    thresholded, pairwise
        ω_t and ω_c of the three-category item.
    binary_low, binary_high
        The binary IMVs of X > 0 and of X > 1.
    below_chance
        Where a model did worse than a fair coin on some part, making an IMV an upper bound.
    converged
        Where all three fits had a maximum. Elsewhere a category was empty or θ separated it.
    weighting
        How ω_t and ω_c weigh their parts, as in `imv_thresholded`.
    """

    b0: float
    b1: Floats
    thresholded: Floats
    pairwise: Floats
    binary_low: Floats
    binary_high: Floats
    below_chance: Flags
    converged: Flags
    weighting: str = "shares"

    def table(self) -> Table:
        """A row for each second threshold."""
        columns = ["b1", *SERIES]
        rows = np.column_stack([getattr(self, name) for name in columns]).tolist()
        return Table(columns, rows, f"IMVs against prevalence at b0 = {self.b0:g}", self._notes())

    def summary(self) -> Table:
        """The first threshold, the range of the second, each IMV's mean and the count."""
        means = [[f"Mean: {SERIES[name][0]}", getattr(self, name).mean()] for name in SERIES]
        ends = [["Lowest b₁", self.b1.min()], ["Highest b₁", self.b1.max()]]
        rows = [["First threshold b₀", self.b0], *ends, *means, ["Values of b₁", len(self.b1)]]
        return Table(["Quantity", "Value"], rows, notes=self._notes())

    def trend(self, series: str) -> Floats:
        """A smooth curve through one series, at each ``b1``.

        It is a local regression: a parabola fitted to the nearest three quarters of the points,
        weighted by the tricube of their distance (Cleveland, 1979).
        """
        one_of(series, "series", SERIES)
        offsets = self.b1 - self.b1[:, None]
        reach = np.quantile(np.abs(offsets), 0.75, axis=1, keepdims=True) + 1e-12
        weights = (1 - np.abs(offsets / reach).clip(max=1) ** 3) ** 3
        powers = np.stack([np.ones_like(offsets), offsets, offsets**2], axis=1)
        weighted = powers * weights[:, None]
        fits = np.linalg.pinv(weighted @ powers.mT) @ (weighted @ getattr(self, series))[..., None]
        return fits[:, 0, 0]

    def chart(self, series: str | Sequence[str] = tuple(SERIES)) -> Chart:
        """Each series as points with its `trend`, and a dashed line at ``b0``."""
        chart = Chart(x="Second threshold b₁", y="IMV against prevalence")
        for name in [series] if isinstance(series, str) else series:
            label, color = one_of(name, "series", SERIES)
            chart.points(self.b1, getattr(self, name), label, color)
            chart.lines(self.b1, self.trend(name), label, color)
        return chart.rule(x=self.b0, label="b₀")

    def _notes(self) -> list[str]:
        no_maximum = "a fit had no maximum, since a category was empty or θ separated it"
        bound = "a model did worse than a fair coin on some part, so an IMV is an upper bound"
        notes = [f"The thresholded and pairwise IMVs use {WEIGHTINGS[self.weighting]}."]
        for where, what in [(~self.converged, no_maximum), (self.below_chance, bound)]:
            if where.any():
                notes.append(f"At {where.sum()} of {len(where)} values of b₁, {what}.")
        return notes


def collapse(
    b0: float = 0,
    mu: float = 0,
    n: int = 1000,
    steps: int = 50,
    rng: Seed = 123,
    *,
    weighting: str = "shares",
) -> Collapse:
    """Simulate, fit and score a three-category item as its second threshold nears its first.

    ``n`` abilities are drawn once from N(``mu``, 1), and ``steps`` second thresholds uniformly
    from ``b0 + 0.1`` to ``b0 + 2``. At each, a GRM with slope 1 gives everyone two responses.
    With the abilities known, the first is used to fit a GRM, and a 2PL to each of X > 0 and X > 1.
    The second scores those fits against the prevalence of the first. ``weighting`` is as in
    `imv_thresholded`, but by default the published study's.

    >>> study = collapse(b0=0, mu=0, n=1000, steps=50, rng=123)
    >>> bool(study.thresholded[:10].mean() > study.thresholded[-10:].mean())
    True
    """
    b0, mu = float(finite(b0, "b0", 0)), float(finite(mu, "mu", 0))
    n, steps = whole_number(n, "n", 10, 1_000_000), whole_number(steps, "steps", 1, 1000)
    generator = random_generator(rng)
    theta = generator.normal(mu, 1, n)
    b1 = np.sort(generator.uniform(b0 + 0.1, b0 + 2, steps))
    results = []
    for batch in np.array_split(b1, min(ceil(steps * n / BATCH_RESPONSES), steps)):
        # Drawn step by step, so that the size of a batch changes no result.
        uniforms = generator.random((len(batch), 2, n))
        results.append(_sweep(_true_probabilities(b0, batch, theta), theta, uniforms, weighting))
    columns = map(np.concatenate, zip(*results, strict=True))
    return Collapse(b0, b1, *columns, weighting=weighting)  # type: ignore[misc, arg-type]


def population_collapse(
    b0: float = 0, mu: float = 0, b1: ArrayLike | None = None, *, weighting: str = "shares"
) -> Collapse:
    """The IMVs of the true probabilities over the true prevalence, for θ ~ N(``mu``, 1).

    The item is a GRM with slope 1 and thresholds ``b0`` and each ``b1``, which by default runs
    from ``b0`` itself, where the middle category is empty, to ``b0 + 2``. ``weighting`` is as in
    `imv_thresholded`, but by default the published study's.

    >>> limit = population_collapse(b0=0, mu=0, b1=[0])
    >>> limit.thresholded.round(3), limit.binary_low.round(3), limit.pairwise.round(3)
    (array([0.426]), array([0.426]), array([0.284]))
    """
    b0, mu = float(finite(b0, "b0", 0)), float(finite(mu, "mu", 0))
    b1 = b0 + np.linspace(0, 2, 41) if b1 is None else finite(b1, "b1", 0, 1).flatten()
    refuse_where(b1 < b0, b1, "b1", f"it cannot be below b0, which is {b0:g}")
    theta, density = normal_grid(49, mu)
    truth = _true_probabilities(b0, b1, theta)

    # One row for each category at each ability, weighted by how often it occurs.
    weights = np.concatenate(truth * density, axis=1)
    x = np.broadcast_to(np.arange(3).repeat(len(theta)), weights.shape)
    models = [truth @ density, np.tile(truth, 3)]
    thresholded, pairwise = _tallies(weighting, x, models, weights.ravel())
    below_chance, converged = np.zeros(len(b1), dtype=bool), np.ones(len(b1), dtype=bool)
    low, high = vigorish(*thresholded.coins)
    values = thresholded.values(), pairwise.values(), low, high
    return Collapse(b0, b1, *values, below_chance, converged, weighting)


def _sweep(truth: Floats, theta: Floats, uniforms: Floats, weighting: str) -> list[np.ndarray]:
    """The arrays of `Collapse` for a batch of steps, given two uniform draws for each person."""
    training, test = (draw_responses(truth, uniforms[:, turn]) for turn in (0, 1))
    *models, converged = _fitted(training, 3, theta)
    thresholded, pairwise = _tallies(weighting, test, models)

    training, test = (np.concatenate([x > 0, x > 1]).view(np.int8) for x in (training, test))
    prevalence, two_pl, each_converged = _fitted(training, 2, theta)
    logliks = [mean_loglik(test, p) for p in (prevalence[1, :, None], two_pl[1])]
    low, high = vigorish(*map(solve_coin, logliks)).reshape(2, -1)

    shortfalls = [thresholded.shortfalls[1], pairwise.shortfalls[1]]
    below_chance = np.any([*shortfalls, *shortfall(logliks[1]).reshape(2, -1)], axis=0)
    converged &= each_converged.reshape(2, -1).all(axis=0)
    return [thresholded.values(), pairwise.values(), low, high, below_chance, converged]


def _true_probabilities(b0: float, b1: Floats, theta: Floats) -> Floats:
    """The GRM with slope 1 for each second threshold: shape (3, thresholds, abilities)."""
    intercepts = -np.stack([np.full_like(b1, b0), b1])[..., None]
    return Cumulative(theta + intercepts, intercepts).probabilities


def _fitted(x: Ints, n_categories: int, theta: Floats) -> tuple[Floats, Floats, Flags]:
    """For each row of ``x``: its shares, a fitted GRM's probabilities, and whether it converged.

    With two categories the GRM is the 2PL.
    """
    counts = np.array([(x == k).sum(axis=1, dtype=np.int32) for k in range(n_categories)])
    known = KnownAbilities.of(Model("grm"), x, n_categories, theta)
    parameters, converged = known.fit()
    return counts / len(theta), known.curves(parameters).probabilities, converged


def _tallies(
    weighting: str, x: Ints, models: list[Floats], weights: Floats | None = None
) -> list[Tally]:
    """ω_t and ω_c at each step, for responses (steps, n) and each model's chances (3, steps, …)."""
    steps = Samples(np.arange(len(x) + 1) * x.shape[1])
    chances = [p.reshape(3, -1) for p in models]
    measures = [polytomous(kind, weighting, ["0", "1", "2"]) for kind in KINDS]
    return [Bets(measure, x.ravel(), chances, weights).tally(steps) for measure in measures]
