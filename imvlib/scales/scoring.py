"""The arithmetic of scoring: many items' curves at once, and EAP, WLE and sum scores from them.

Categories here are those on offer. One that an item lacks has probability 0.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache
from itertools import pairwise
from math import ceil, sqrt
from typing import NamedTuple, Self

import numpy as np
from numpy.lib.stride_tricks import as_strided

from imvlib._checks import Floats, Ints
from imvlib.items.links import SMALLEST_PROBABILITY, log_of, terms_of
from imvlib.items.models import Item, keying_of
from imvlib.responses.cells import key_of
from imvlib.scales.population import (
    MOST_POINTS,
    REACH,
    Group,
    greatest_precision,
    normal_grid,
    posteriors,
)

# A posterior's mean and SD need a finer grid than its area does: a point in each of its SDs.
# These are enough for most scales, by the number of traits.
USUAL_POINTS = {1: (49,), 2: (25, 25)}
# Warm's estimate is sought at the abilities sinh(u): close together near 0, and out to ±27.
WLE_NODES = np.linspace(-4, 4, 321)
CURVES_AT_ONCE = 16_000  # items × abilities, which stay in the cache


class Curves:
    """Items at abilities ``theta`` (traits, nodes). Those of one kind are computed together."""

    def __init__(self, items: Collection[Item], theta: Floats) -> None:
        alike = defaultdict(list)
        for j, item in enumerate(items):
            alike[item.link, item.categories, keying_of(item).scored].append((j, item.coefficients))
        self.batches = []
        for (link, categories, offered), members in alike.items():
            numbers, each = zip(*members, strict=True)
            coefficients, places = np.array(each).swapaxes(0, 1), [*map(offered.index, categories)]
            curves = link.at(coefficients, terms_of(theta))
            self.batches.append((list(numbers), places, coefficients[..., :-1], curves))
        on_offer = max(len(offered) for *_, offered in alike)
        self.shape = on_offer, len(items), theta.shape[1]
        self.n_traits = len(theta)

    @classmethod
    def in_blocks(cls, items: Collection[Item], theta: Floats) -> Iterator[tuple[slice, Self]]:
        """For any number of abilities: some of them at a time, and the curves there."""
        size = max(CURVES_AT_ONCE // len(items), 128)
        for start in range(0, max(theta.shape[1], 1), size):
            yield slice(start, start + size), cls(items, theta[:, start : start + size])

    def probabilities(self) -> Floats:
        """Shape (K, items, nodes)."""
        if (first := self.batches[0][-1].probabilities).shape == self.shape:
            return first
        probabilities = np.zeros(self.shape)
        for numbers, places, _, curves in self.batches:
            probabilities[np.ix_(places, numbers)] = curves.probabilities
        return probabilities

    def information(self) -> Floats:
        """About each trait: shape (traits, items, nodes)."""
        information = np.empty((self.n_traits, *self.shape[1:]))
        for numbers, _, slopes, curves in self.batches:
            for trait, own in enumerate(information):
                own[numbers] = curves.information(slopes[..., trait, None])
        return information


class Tabulated(NamedTuple):
    """A group's items, at abilities close enough together to resolve its posteriors."""

    theta: Floats  # (traits, nodes)
    weights: Floats
    curves: Floats  # (K, items, nodes)

    @classmethod
    def of(cls, group: Group, most_answered: int | None = None) -> Self:
        """For people who answer every item, or at most so many."""
        items, root = group.items.values(), group.root
        slopes = np.concatenate([item.coefficients for item in items])[:, :-1]
        points: tuple[int, ...] = USUAL_POINTS[len(root)]
        for _ in range(2):
            z, weights = _standard_grid(points)
            theta = (z @ root + group.mean).T
            curves = Curves(items, theta)
            precision = greatest_precision(
                curves.information(), slopes, most_answered or len(items)
            )
            needed = [ceil(2 * REACH * sqrt(1 + each)) + 1 for each in root**2 @ precision]
            if all(have >= need for have, need in zip(points, needed, strict=True)):
                break
            points = tuple(min(max(need, 25), MOST_POINTS[len(root)]) for need in needed)
        return cls(theta, weights, curves.probabilities())

    def means(self, codes: Ints, values: Floats) -> Floats:
        """For responses (items, people), the posterior means of ``values``: (rows, people)."""
        means = np.empty((len(values), codes.shape[1]))
        for block in posteriors(log_of(self.curves), np.log(self.weights), codes):
            means[:, block.people] = values @ block.joint.T / block.total
        return means


@cache
def _standard_grid(points: tuple[int, ...]) -> tuple[Floats, Floats]:
    """`normal_grid` for one trait or two independent ones: nodes (nodes, traits) and weights."""
    axes, shares = zip(*map(normal_grid, points), strict=True)
    z, weights = np.stack(np.meshgrid(*axes), axis=-1), np.prod(np.meshgrid(*shares), axis=0)
    reached = (z**2).sum(axis=-1) < REACH**2 + 1e-6
    return z[reached], weights[reached] / weights[reached].sum()


def loglik_of(group: Group, codes: Ints) -> float:
    """The marginal log-likelihood of responses (items, people)."""
    _, weights, curves = Tabulated.of(group)
    return sum(
        float(each.loglik.sum()) for each in posteriors(log_of(curves), np.log(weights), codes)
    )


def eap(group: Group, codes: Ints) -> tuple[Floats, Floats]:
    """The posterior mean and SD for responses (items, people): each (traits, people)."""
    grid = Tabulated.of(group, int((codes >= 0).sum(axis=0, dtype=np.int32).max()))
    moments = grid.means(codes, np.concatenate([grid.theta, grid.theta**2]))
    mean, square = moments.reshape(2, len(grid.theta), -1)
    return mean, np.sqrt(np.maximum(square - mean**2, 0))


def wle(group: Group, codes: Ints) -> tuple[Floats, Floats]:
    """Where likelihood × √information peaks, and 1 / √information there: each (traits, people)."""
    items, n_traits = group.items.values(), np.size(group.mean)
    if any(item.loading and item.loading.a2 is not None for item in items):
        raise ValueError('method="wle" does not apply where an item has two traits; use "eap".')
    curves = Curves(items, np.tile(np.sinh(WLE_NODES), (n_traits, 1)))
    traits = np.array([item.loading.trait if item.loading else 0 for item in items])
    log_curves, results = log_of(curves.probabilities()), np.empty((2, n_traits, codes.shape[1]))
    for trait, information in enumerate(curves.information()):
        own = np.where(traits[:, None] == trait, codes, -1)
        for block in posteriors(log_curves, 0 * WLE_NODES, own):
            answered = own[:, block.people].T >= 0
            found = _weighted_peak(block.joint, answered @ information + SMALLEST_PROBABILITY)
            results[:, trait, block.people] = np.where(answered.any(axis=1), found, np.nan)
    return results[0], results[1]


def _weighted_peak(likelihood: Floats, information: Floats) -> tuple[Floats, Floats]:
    """The top of the parabola through each person's highest node and its two neighbours."""
    height = likelihood * np.sqrt(information)
    best = height.argmax(axis=1).clip(1, len(WLE_NODES) - 2)
    around = np.arange(len(best)), best + np.array([[-1], [0], [1]])
    (low, mid, high), (less, usual, more) = log_of(height[around]), np.log(information[around])
    move = ((high - low) / np.maximum(2 * (2 * mid - low - high), 1e-300)).clip(-1, 1)
    at_top = usual + move * (more - less) / 2 + move**2 * (more + less - 2 * usual) / 2
    return np.sinh(WLE_NODES[best] + move * (WLE_NODES[1] - WLE_NODES[0])), np.exp(-at_top / 2)


def score_distribution(curves: Floats, start: Floats | None = None) -> Floats:
    """The chance of each sum of codes at each ability, (sums, nodes), from (K, items, nodes).

    This is the recursion of Lord and Wingersky: add one item at a time, to nothing or to the
    distribution ``start`` that some other items have.
    """
    top, n_items, n_nodes = len(curves) - 1, *curves.shape[1:]
    n_sums = 1 if start is None else len(start)
    padded = np.zeros((top + n_sums + n_items * top, n_nodes))
    chances = padded[top:]
    chances[:n_sums] = 1 if start is None else start
    # A view in which [k, s] is the chance of the sum s - k, which a response of k turns into s.
    before = as_strided(chances, (top + 1, *chances.shape), (-chances.strides[0], *chances.strides))
    for item in curves.swapaxes(0, 1):
        n_sums += top
        chances[:n_sums] = np.einsum("ksq,kq->sq", before[:, :n_sums], item)
    return chances


def points_of(items: Collection[Item]) -> tuple[float, float, str]:
    """The lowest sum, what each higher category adds, and a note saying so.

    Evenly rising numbers are added up as they stand. Any other categories count from 0.
    """
    scales = [keying_of(item).scored for item in items]
    keys = {scale: [*map(key_of, scale)] for scale in scales}
    if not any(isinstance(key, str) for own in keys.values() for key in own):
        steps = [float(high) - float(low) for own in keys.values() for low, high in pairwise(own)]
        if 0 < max(steps) < 1.00001 * min(steps):
            lowest = sum(float(keys[scale][0]) for scale in scales)
            kind = float if lowest % 1 or steps[0] % 1 else int
            return kind(lowest), kind(steps[0]), "Add up the item scores as they are coded."
    return 0, 1, "Count each item's categories from 0, lowest first, and add them up."


def coefficient_alpha(complete: Ints) -> float | None:
    """Alpha for people × items with nothing missing, or None where it has no value."""
    people, items = complete.shape
    if people < 2 or items < 2 or not (variance := complete.sum(axis=1).var()):
        return None
    return float(items / (items - 1) * (1 - complete.var(axis=0).sum() / variance))
