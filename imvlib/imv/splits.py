"""Each polytomous IMV is a list of yes-or-no questions, its splits, and a rule to weigh them.

A rule gives each split's weight, up to a common factor. It takes the `Measure.sides`, and each
category's count and share f as arrays of K × samples.
"""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from imvlib._checks import Floats, one_of

WEIGHTINGS = {"continuity": "continuity weights", "shares": "share weights"}


class Split(NamedTuple):
    """Is X among the ``high`` categories, given that it is among those or the ``low`` ones?"""

    label: str
    low: Sequence[int]
    high: Sequence[int]


def cuts(labels: Sequence[str]) -> list[Split]:
    """Is X ≤ k? One split for each category but the highest."""
    return [
        Split(f"X ≤ {label}", range(k + 1), range(k + 1, len(labels)))
        for k, label in enumerate(labels[:-1])
    ]


def cuts_by_continuity(sides: Floats, counts: Floats, f: Floats) -> Floats:
    """F_k (1 − F_k)(f_k + f_k+1): the cut's variance, times the shares of its two neighbours."""
    below, above = sides @ f
    return below * above * (f[:-1] + f[1:])


def cuts_by_shares(sides: Floats, counts: Floats, f: Floats) -> Floats:
    """f_k: the share of the category below the cut."""
    return f[:-1]


def pairs(labels: Sequence[str]) -> list[Split]:
    """Is X = j, given that it is i or j? One split for each pair of categories."""
    both = combinations(range(len(labels)), 2)
    return [Split(f"{labels[i]} or {labels[j]}", [i], [j]) for i, j in both]


def pairs_by_continuity(sides: Floats, counts: Floats, f: Floats) -> Floats:
    """f_i f_j: the product of the two shares."""
    return (sides @ f).prod(axis=0)


def pairs_by_shares(sides: Floats, counts: Floats, f: Floats) -> Floats:
    """Each category divides its share among its pairs, in proportion to their sizes n_ij."""
    members = sides.sum(axis=0)
    sizes = members @ counts
    return sizes * (members @ (f / (members.T @ sizes)))


class Measure(NamedTuple):
    """One kind of IMV, for one item. A lone split gets all the weight under any rule."""

    name: str
    splits: list[Split]
    weigh: Callable[[Floats, Floats, Floats], Floats] = pairs_by_continuity

    def sides(self, n_categories: int) -> Floats:
        """2 × splits × K: 1 for the categories on each split's low side, then on its high side."""
        sides = np.zeros((2, len(self.splits), n_categories))
        for s, (_, low, high) in enumerate(self.splits):
            sides[0, s].put(low, 1)
            sides[1, s].put(high, 1)
        return sides


BINARY = Measure("Binary IMV", [Split("X = 1", [0], [1])])
KINDS = {
    "thresholded": (cuts, {"continuity": cuts_by_continuity, "shares": cuts_by_shares}),
    "pairwise": (pairs, {"continuity": pairs_by_continuity, "shares": pairs_by_shares}),
}


def polytomous(kind: str, weighting: str, labels: Sequence[str]) -> Measure:
    """ω_t or ω_c, for an item with these categories."""
    splits, rules = one_of(kind, "kind", KINDS)
    weigh = one_of(weighting, "weighting", rules)
    return Measure(f"{kind.capitalize()} IMV ({WEIGHTINGS[weighting]})", splits(labels), weigh)


def dichotomized(labels: Sequence[str], low: Sequence[str], high: Sequence[str]) -> Measure:
    """The one split between the categories with these labels."""
    sides = [[k for k, label in enumerate(labels) if label in side] for side in (low, high)]
    label = " against ".join(", ".join(labels[k] for k in side) for side in sides)
    return Measure("Dichotomized IMV", [Split(label, *sides)])


def named_sides(labels: Sequence[str], low: Any, high: Any) -> tuple[list[str], list[str]]:
    """The labels that a caller's ``low`` and ``high`` name. By default, low is all the others."""

    def named(side: Any, name: str) -> list[str]:
        given = [f"{k:g}" if isinstance(k, float) else str(k) for k in np.ravel(side).tolist()]
        if not set(given) <= set(labels):
            raise ValueError(f"{name} is {side!r}; the categories are {list(labels)}.")
        return given

    upper = named(high, "high")
    lower = [k for k in labels if k not in upper] if low is None else named(low, "low")
    if not upper or not lower or set(upper) & set(lower):
        raise ValueError(
            f"high is {high!r} and low is {low!r}; each side needs a category of its own, "
            "and none may be on both."
        )
    return lower, upper
