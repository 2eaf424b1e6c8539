"""The people: normal groups, a grid of their abilities, and each person's posterior on it.

A population is an array with a row for each group: its mean on each trait, the log of each SD, and
the inverse tanh of the correlation. Any values of these make a valid distribution.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from imvlib._checks import Flags, Floats, Ints, Seed, finite, random_generator, whole_number
from imvlib.items import Item
from imvlib.items.links import powers_of, terms_of

EVERYONE = "all"  # the label of the only group
REACH = 6.0  # in standard deviations
# Summing a bell curve at evenly spaced points errs by about 2 exp(-2π² / r²), where r is the
# spacing in its standard deviations. That is 6e-6 for the narrowest posterior, less for the rest.
SPACING_IN_SDS = 1.25
WIDEST_SPACING = 0.5
MOST_POINTS = {1: 5001, 2: 101}  # along each trait, by the number of traits
BLOCK_CELLS = 200_000  # people are taken in blocks of about this size, which stay in the cache
MOST_BUNDLED_CELLS = 10_000_000


def normal_grid(points: int = 61, mean: float = 0, sd: float = 1) -> tuple[Floats, Floats]:
    """Evenly spaced abilities within six SDs of the mean, and normal weights that sum to 1.

    >>> theta, weights = normal_grid(sd=2)
    >>> float((theta**2 @ weights).round(6))
    4.0
    """
    z = np.linspace(-REACH, REACH, whole_number(points, "points", 2, 1_000_000))
    density = np.exp(-(z**2) / 2)
    return finite(mean, "mean", 0) + finite(sd, "sd", 0) * z, density / density.sum()


@dataclass(frozen=True, eq=False)
class Group:
    """One group of people, whose abilities are normal.

    Attributes
    ----------
    mean, sd
        A number each, or with two traits, a pair.
    correlation
        Between the two traits, if there are two.
    items
        The scale's items by name, with this group's own version of any that were freed.
    """

    mean: Any = 0.0
    sd: Any = 1.0
    correlation: float = 0.0
    items: Any = None

    def __post_init__(self) -> None:
        mean, sd = finite(self.mean, "mean", 0, 1), finite(self.sd, "sd", 0, 1)
        correlation = finite(self.correlation, "correlation", 0)
        if (
            mean.shape != sd.shape
            or mean.shape not in [(), (2,)]
            or (sd <= 0).any()
            or abs(correlation) >= 1
        ):
            raise ValueError(
                f"mean is {self.mean}, sd {self.sd} and correlation {self.correlation}; give a "
                "mean and a positive sd for each trait, and a correlation between -1 and 1."
            )

    def __repr__(self) -> str:
        shown = (f"{name}={value:z.3f}" for name, value in self.moments(["0", "1"]).items())
        return f"Group({', '.join(shown)})"

    def moments(self, traits: Sequence[str]) -> dict[str, float]:
        """The means, SDs and any correlation by name, for traits with these names."""
        if not np.ndim(self.mean):
            return {"mean": self.mean, "SD": self.sd}
        names = [f"{moment} of {trait}" for moment in ("mean", "SD") for trait in traits]
        return dict(
            zip([*names, "correlation"], [*self.mean, *self.sd, self.correlation], strict=True)
        )

    @classmethod
    def from_row(cls, row: Floats, items: dict[str, Item] | None = None) -> Group:
        """The group for one row of a population."""
        means, log_sds = row[:-1].reshape(2, -1).squeeze()
        return cls(means + 0.0, np.exp(log_sds), float(np.tanh(row[-1])) + 0.0, items)

    @property
    def row(self) -> Floats:
        """The group as a row of a population."""
        return np.hstack([self.mean, np.log(self.sd), np.arctanh(self.correlation)])

    def draw(self, n: int, rng: Seed = None) -> Floats:
        """Random abilities for ``n`` people: shape (n,), or with two traits, (n, 2)."""
        z = random_generator(rng).normal(size=(n, np.size(self.mean)))
        return (self.mean + z @ self.root).reshape(n, *np.shape(self.mean))

    @property
    def root(self) -> Floats:
        """The matrix that gives rows of independent standard normals this group's covariance."""
        n, r = np.size(self.mean), self.correlation
        return np.array([[1, r], [0, np.sqrt(1 - r**2)]])[:n, :n] * self.sd


def rows_by_group(labels: Sequence[str]) -> dict[str, Ints]:
    """Each label, in sorted order, with the rows that have it."""
    places = {label: g for g, label in enumerate(sorted(set(labels)))}
    group = np.fromiter(map(places.__getitem__, labels), np.min_scalar_type(len(places)))
    rows = np.split(group.argsort(kind="stable"), np.bincount(group).cumsum()[:-1])
    return dict(zip(places, rows, strict=True))


@dataclass(frozen=True, eq=False)
class Grid:
    """Abilities ``theta`` (traits, nodes) that stay put while a fit moves the groups over them."""

    theta: Floats
    spacing: Floats
    made_for: Floats  # the population that it covers

    @classmethod
    def over(cls, population: Floats, spacing: Floats) -> Grid:
        """A lattice with about this ``spacing``, less the nodes that no group reaches."""
        means, sds, _ = _moments(population)
        lows = (means - REACH * sds).min(axis=0)[:, 0]
        highs = (means + REACH * sds).max(axis=0)[:, 0]
        spacing = np.maximum(spacing, (highs - lows) / (MOST_POINTS[len(lows)] - 1))
        counts = 1 + np.ceil((highs - lows) / spacing - 1e-9).astype(int)
        places = np.indices(counts.tolist()).reshape(len(counts), -1)
        theta = lows[:, None] + places * ((highs - lows) / (counts - 1))[:, None]
        return cls(theta[:, _is_reached(population, theta)], spacing, population)

    @classmethod
    def rough(cls, population: Floats) -> Grid:
        """A grid that is good enough to find where the items' information peaks."""
        sds = _moments(population)[1].min(axis=0)[:, 0]
        return cls.over(population, sds * len(sds) / 2)

    @classmethod
    def fine_enough(cls, population: Floats, precision: Floats, margin: float = 1) -> Grid:
        """The grid that resolves the narrowest posterior, given the items' `greatest_precision`.

        A long scale pins θ down more tightly than a short one, so it needs a finer grid.
        """
        _, sds, r = _moments(population)
        prior = (1 / (sds**2 * (1 - r**2))).max(axis=0)[:, 0]
        spacing = np.minimum(SPACING_IN_SDS / np.sqrt(prior + precision), WIDEST_SPACING)
        return cls.over(population, spacing / margin)

    def serves_for(self, needed: Grid) -> bool:
        """Whether this grid is nearly as fine as the one ``needed``, and reaches as far."""
        beyond = ~_is_reached(self.made_for, needed.theta)
        lost = np.exp(needed.log_weights(needed.made_for)) @ beyond
        return bool((self.spacing < 1.08 * needed.spacing).all() and lost.max() < 1e-6)

    @cached_property
    def terms(self) -> Floats:
        return terms_of(self.theta)

    @cached_property
    def powers(self) -> Floats:
        return powers_of(self.terms)

    @cached_property
    def spread(self) -> Floats:
        """Weights for something that is to be spread over the usual abilities."""
        return np.exp(self.log_weights(np.zeros_like(self.made_for[:1]))[0])

    def log_weights(self, population: Floats) -> Floats:
        """The log of each group's share at each node: shape (groups, nodes)."""
        z, pull = _standardized(population, self.theta)
        log_density = -(z * pull).sum(axis=1) / 2
        return log_density - np.logaddexp.reduce(log_density, axis=1, keepdims=True)

    def derivatives(self, population: Floats, people: Floats) -> tuple[Floats, Floats]:
        """Each group's gradient and curvature of Σ people · `log_weights`, in its row."""
        z, pull = _standardized(population, self.theta)
        _, sds, r = _moments(population)
        by_correlation = pull.prod(axis=1, keepdims=True) * (1 - r**2)
        scores = np.concatenate([pull / sds, pull * z, by_correlation], axis=1)
        weights = np.exp(self.log_weights(population))[:, None]
        scores -= (scores * weights).sum(axis=2, keepdims=True)
        variance = (scores * weights) @ scores.swapaxes(1, 2)
        return np.vecdot(scores, people[:, None]), people.sum(axis=1)[:, None, None] * variance


def _moments(population: Floats) -> tuple[Floats, Floats, Floats]:
    """The means, SDs and correlations, shaped to meet abilities (groups, traits, nodes)."""
    n, columns = population.shape[1] // 2, population[..., None]
    return columns[:, :n], np.exp(columns[:, n:-1]), np.tanh(columns[:, -1:])


def _standardized(population: Floats, theta: Floats) -> tuple[Floats, Floats]:
    """θ in each group's standard units, z, and R⁻¹z for its correlation matrix R."""
    means, sds, r = _moments(population)
    z = (theta - means) / sds
    return z, (z - r * z[:, ::-1]) / (1 - r**2)


def _is_reached(population: Floats, theta: Floats) -> Flags:
    z, pull = _standardized(population, theta)
    return (z * pull).sum(axis=1).min(axis=0) < REACH**2 + 1e-6


def greatest_precision(information: Floats, slopes: Floats, most_answered: int) -> Floats:
    """The most that anyone's answers tell of each trait, from information (traits, items, nodes).

    One steep curve needs a fine grid too, even where its peak of information falls between nodes.
    """
    if most_answered < information.shape[1]:
        information = np.sort(information, axis=1)[:, -most_answered:]
    steepest = np.abs(slopes).reshape(-1, len(information)).max(axis=0)
    return np.maximum(information.sum(axis=1).max(axis=1), steepest**2 - 1)


def by_item(codes: np.ndarray, rows: Ints | slice) -> np.ndarray:
    """A copy of these rows of responses (people, items), as (items, people)."""
    return (codes[rows] if isinstance(rows, slice) else codes.take(rows, axis=0)).T.copy()


def distinct(codes: Ints) -> tuple[Ints, Ints]:
    """The patterns among responses (items, people), and each person's. Long ones seldom repeat."""
    base, people = int(codes.max(initial=0)) + 2, np.arange(codes.shape[1])
    if base ** len(codes) > 20 * len(people):
        return codes, people
    # A pattern is the digits of one number, in a base with room for the code -1.
    numbers = np.zeros_like(people)
    for x in codes + 1:
        numbers = numbers * base + x
    someone = np.full(base ** len(codes), -1)  # who gave each pattern
    someone[numbers] = people
    (given,) = (someone >= 0).nonzero()
    examples, someone[given] = someone[given], np.arange(len(given))
    return codes.take(examples, axis=1), someone[numbers]


class Block(NamedTuple):
    """The posteriors of some people."""

    people: slice
    joint: Floats  # (people, nodes): each posterior, times its total
    total: Floats
    loglik: Floats


def posteriors(log_curves: Floats, log_weights: Floats, codes: Ints) -> Iterator[Block]:
    """Bayes's rule, for log P (K, items, nodes), a log prior and responses (items, people)."""
    tables, rows = _bundled(log_curves, codes)
    tables[0] += log_weights
    size = max(BLOCK_CELLS // len(log_weights), 128)
    for start in range(0, codes.shape[1], size):
        people = slice(start, start + size)
        joint = tables[0].take(rows[0, people], axis=0)
        for table, row in zip(tables[1:], rows[1:, people], strict=True):
            joint += table.take(row, axis=0)
        peak = np.zeros(len(joint))
        if joint[:, len(log_weights) // 2].min() < -500:
            # A long scale's probabilities would all round to 0.
            peak = joint.max(axis=1)
            joint -= peak[:, None]
        total = np.exp(joint, out=joint) @ np.ones(len(log_weights))
        yield Block(people, joint, total, peak + np.log(total))


def _bundled(log_curves: Floats, codes: Ints) -> tuple[Floats, Ints]:
    """Only for speed: a few items at a time as one, whose categories are all their patterns.

    That gives log P (bundles, patterns, nodes), and each person's pattern (bundles, people).
    A missing response is one more category, with probability 1.
    """
    (n_categories, n_items, n_nodes), n_people = log_curves.shape, codes.shape[1]
    most_patterns = min(n_people / 4, MOST_BUNDLED_CELLS / (n_items * n_nodes))
    size = max(int(np.log(max(most_patterns, 1)) / np.log(n_categories + 1)), 1)
    n_bundles = -(-n_items // size)
    size = -(-n_items // n_bundles)
    logs = np.zeros((size * n_bundles, n_categories + 1, n_nodes))
    states = np.zeros((size * n_bundles, n_people), dtype=np.int32)
    logs[:n_items, 1:], states[:n_items] = log_curves.swapaxes(0, 1), codes + 1
    tables, rows = logs[:n_bundles], states[:n_bundles]
    for start in range(n_bundles, len(logs), n_bundles):
        more = slice(start, start + n_bundles)
        tables = (tables[:, :, None] + logs[more, None]).reshape(n_bundles, -1, n_nodes)
        rows = rows * (n_categories + 1) + states[more]
    return tables, rows
