"""The ways to turn an item's logits into its category probabilities, with their derivatives.

Every model in the book has logits ``z_k = slope_k * theta + intercept_k`` and one of these links.
The same formulas draw one item's curves, fit many items at once and make the M-step.

Arrays put the step or category first and ability last: (steps, items, abilities) when fitting.
"""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Self

import numpy as np

from imvlib._checks import Flags, Floats, Ints

# exp() of this is far from overflow, and a probability of exp(-300) is 0 to any purpose.
LARGEST_LOGIT = 300.0
SMALLEST_PROBABILITY = 1e-300
NARROWEST = 1e-100  # stands in for the gap between two equal thresholds
# σ(1.7 z) is close to the normal curve, in which slopes follow from correlations.
NORMAL_TO_LOGISTIC = 1.7


def logit(p: float) -> float:
    """The log of the odds, which for a probability of 0 is merely very low."""
    return float(np.log(p / (1 - p))) if p else -LARGEST_LOGIT


def logistic(z: float) -> float:
    """σ(z), the inverse of `logit`."""
    return float(1 / (1 + np.exp(-z))) if z > -LARGEST_LOGIT else 0.0


def log_of(probabilities: Floats) -> Floats:
    """Their logarithms, finite even for an impossible response."""
    return np.log(np.maximum(probabilities, SMALLEST_PROBABILITY))


def indicators(x: Ints, n_categories: int) -> Flags:
    """For each category, which responses are in it: shape (K, *x.shape)."""
    return np.equal.outer(np.arange(n_categories, dtype=x.dtype), x)


def terms_of(theta: Floats) -> Floats:
    """What slopes and intercepts multiply: a row for each trait of ``theta``, and a row of ones."""
    return np.concatenate([np.atleast_2d(theta), np.ones((1, theta.shape[-1]))])


def powers_of(terms: Floats) -> Floats:
    """Every product of two terms: shape (abilities, terms²)."""
    return (terms[:, None] * terms).reshape(len(terms) ** 2, -1).T.copy()


def running_sum(values: Floats) -> Floats:
    """``np.cumsum`` down the first axis, which is several times slower when that axis is short."""
    sums = values.copy()
    for k in range(1, len(sums)):
        sums[k] += sums[k - 1]
    return sums


def at_least(values: Floats) -> Floats:
    """For k = 1 … K − 1, the sum of ``values`` over categories k and above."""
    return running_sum(values[:0:-1])[::-1]


class Link(ABC):
    """Category probabilities for these logits. ``intercepts`` are the logits where θ is 0."""

    extra_logits = 0  # beyond one for each step

    def __init__(self, logits: Floats, intercepts: Floats) -> None:
        self.logits, self.intercepts = logits, intercepts

    @classmethod
    def at(cls, coefficients: Floats, terms: Floats) -> Self:
        """The curves for logits' slopes and intercept (…, terms), at `terms_of` some abilities."""
        logits = coefficients.reshape(-1, len(terms)) @ terms
        return cls(logits.reshape(*coefficients.shape[:-1], terms.shape[1]), coefficients[..., -1:])

    @cached_property
    @abstractmethod
    def probabilities(self) -> Floats:
        """P(X = k) for each category."""

    @cached_property
    def chances(self) -> tuple[Floats, Floats]:
        """σ(z) and 1 − σ(z) for each logit, both to full precision."""
        no = np.negative(self.logits)
        np.exp(no.clip(-LARGEST_LOGIT, LARGEST_LOGIT, out=no), out=no)
        yes = no + 1
        np.reciprocal(yes, out=yes)
        no *= yes
        return yes, no

    @cached_property
    def log_probabilities(self) -> Floats:
        return log_of(self.probabilities)

    @abstractmethod
    def information(self, slopes: Floats) -> Floats:
        """Fisher information about θ, where each logit rises at the given slope."""

    @abstractmethod
    def derivatives(self, counts: Floats, powers: Floats) -> tuple[Floats, Floats]:
        """The gradient, and minus the Hessian, of Σ counts · log P with respect to the logits.

        Both are summed over abilities against the columns of ``powers`` (θ², θ, 1), which is all
        the chain rule needs. Their shapes are (steps, items, powers) and (steps, steps, items, …).
        """

    @staticmethod
    def longest_step(intercepts: Floats, change: Floats) -> Floats:
        """For each item, how much of a ``change`` to its intercepts is safe to make, at most 1."""
        return np.ones(intercepts.shape[1])

    @classmethod
    def first_guess(cls, shares: Floats, correlations: Floats) -> tuple[Floats, Floats]:
        """Rough slopes and intercepts, from category shares and correlations with θ."""
        # Cutting a continuous response into categories weakens its correlation with θ.
        loading = (correlations * (1 + 0.06 / _centred(shares)[1] ** 2)).clip(-0.92, 0.92)
        stretch, above = 1 / np.sqrt(1 - loading**2), at_least(shares)
        return NORMAL_TO_LOGISTIC * loading * stretch, np.log(above / (1 - above)) * stretch


def _centred(shares: Floats) -> tuple[Floats, Floats]:
    """Each category's score less the item's mean, and the item's SD, kept well above 0."""
    scores = np.arange(len(shares))
    centred = scores[:, None] - scores @ shares
    return centred, np.sqrt((centred**2 * shares).sum(axis=0)).clip(min=0.45)


def _binomial_derivatives(
    passed: Floats, tried: Floats, yes: Floats, no: Floats, powers: Floats
) -> tuple[Floats, Floats]:
    """`Link.derivatives` for a separate logistic regression at each step."""
    expected = tried * yes
    gradient = (passed - expected) @ powers
    expected *= no
    steps = np.arange(len(yes))
    curvature = np.zeros((len(yes), *gradient.shape))
    curvature[steps, steps] = expected @ powers
    return gradient, curvature


class Cumulative(Link):
    """P(X ≥ k) = σ(z_k), with one slope for all of an item's logits.

    The difference σ(z_k) − σ(z_k+1) loses every digit when both are near 1, so it is computed as
    the equal product σ(z_k) · σ(−z_k+1) · (1 − exp(−gap)), where gap = z_k − z_k+1.
    """

    @cached_property
    def width(self) -> Floats:
        """1 − exp(−gap) for each middle category."""
        return np.abs(np.expm1(self.intercepts[1:] - self.intercepts[:-1]))

    @cached_property
    def probabilities(self) -> Floats:
        yes, no = self.chances
        between = yes[:-1] * no[1:]
        between *= self.width
        return np.concatenate([no[:1], between, yes[-1:]])

    def information(self, slopes: Floats) -> Floats:
        yes, no = self.chances
        p, boundaries = self.probabilities, slopes * yes * no
        rise = np.zeros_like(p)
        rise[1:] += boundaries
        rise[:-1] -= boundaries
        return np.divide(rise**2, p, out=np.zeros_like(p), where=p > 0).sum(axis=0)

    def derivatives(self, counts: Floats, powers: Floats) -> tuple[Floats, Floats]:
        # The first two factors of the product are a logistic regression of k against k - 1.
        gradient, curvature = _binomial_derivatives(
            counts[1:], counts[1:] + counts[:-1], *self.chances, powers
        )
        # The third pushes apart the two thresholds around each middle category.
        width = np.maximum(self.width, NARROWEST)
        push = (counts[1:-1] @ powers) * (1 / width - 1)
        stiffness = push / width
        gradient[:-1] += push
        gradient[1:] -= push
        for k, spring in enumerate(stiffness):
            curvature[k, k] += spring
            curvature[k + 1, k + 1] += spring
            curvature[k, k + 1] = curvature[k + 1, k] = -spring
        return gradient, curvature

    @staticmethod
    def longest_step(intercepts: Floats, change: Floats) -> Floats:
        # Thresholds must stay in order, so one step may close at most nine tenths of a gap.
        closed = (change[1:] - change[:-1]) / (intercepts[:-1] - intercepts[1:] + NARROWEST)
        return 0.9 / closed.max(axis=0, initial=0.9)


class Crossing(Cumulative):
    """With a slope for each logit the boundaries cross, and each then follows the lowest so far."""

    def __init__(self, logits: Floats, intercepts: Floats) -> None:
        self.raw, in_order = logits, np.minimum.accumulate(logits)
        super().__init__(in_order, in_order)

    def information(self, slopes: Floats) -> Floats:
        followed = np.maximum.accumulate((self.raw == self.logits) * np.indices(self.raw.shape)[0])
        return super().information(np.take_along_axis(slopes, followed, axis=0))


class Adjacent(Link):
    """log(P(X = k) / P(X = k − 1)) = z_k. With a slope per step this is the nominal model."""

    @cached_property
    def probabilities(self) -> Floats:
        exponents = running_sum(np.concatenate([np.zeros_like(self.logits[:1]), self.logits]))
        exponents -= exponents.max(axis=0)
        odds = np.exp(np.maximum(exponents, -LARGEST_LOGIT, out=exponents), out=exponents)
        return odds / odds.sum(axis=0)

    def information(self, slopes: Floats) -> Floats:
        steps = np.broadcast_to(slopes, self.probabilities[1:].shape)
        scores = running_sum(np.concatenate([np.zeros_like(steps[:1]), steps]))
        scores -= (scores * self.probabilities).sum(axis=0)
        return (scores**2 * self.probabilities).sum(axis=0)

    def derivatives(self, counts: Floats, powers: Floats) -> tuple[Floats, Floats]:
        reached = at_least(self.probabilities)
        expected = reached * counts.sum(axis=0)
        expected_sums = expected @ powers
        gradient = at_least(counts @ powers) - expected_sums
        # The covariance of the events X ≥ k and X ≥ l is P(X ≥ max(k, l)) − P(X ≥ k) P(X ≥ l).
        steps = np.arange(len(reached))
        curvature = expected_sums[np.maximum.outer(steps, steps)]
        for k in steps:
            curvature[k] -= (expected[k] * reached) @ powers
        return gradient, curvature

    @classmethod
    def first_guess(cls, shares: Floats, correlations: Floats) -> tuple[Floats, Floats]:
        # Exact if θ were normal within each category, with one variance.
        (centred, sd), r = _centred(shares), correlations.clip(-0.9, 0.9)
        slope, means = r / (sd * (1 - r**2)), r * centred / sd
        return slope, np.log(shares[1:] / shares[:-1]) - slope * (means[1:] + means[:-1]) / 2


class Continuation(Link):
    """P(X ≥ k given X ≥ k − 1) = σ(z_k)."""

    @cached_property
    def probabilities(self) -> Floats:
        yes, no = self.chances
        probabilities = np.concatenate([no, np.ones_like(no[:1])])
        reached = np.ones(())
        for k, passes in enumerate(yes, start=1):
            reached = reached * passes
            probabilities[k] *= reached
        return probabilities

    def information(self, slopes: Floats) -> Floats:
        return (slopes**2 * self.probabilities[:-1] * self.chances[0]).sum(axis=0)

    def derivatives(self, counts: Floats, powers: Floats) -> tuple[Floats, Floats]:
        passed = at_least(counts)
        return _binomial_derivatives(passed, passed + counts[:-1], *self.chances, powers)


class Guessing(Link):
    """P(X = 1) = c + (1 − c) σ(z_0), where the floor c = σ(z_1) is a logit with no slope."""

    extra_logits = 1

    @cached_property
    def probabilities(self) -> Floats:
        (knows, floor), (does_not, no_luck) = self.chances
        return np.array([does_not * no_luck, knows + does_not * floor])

    def information(self, slopes: Floats) -> Floats:
        wrong, right = self.probabilities
        return (slopes[0] * self.chances[0][0]) ** 2 * wrong / right

    def derivatives(self, counts: Floats, powers: Floats) -> tuple[Floats, Floats]:
        # P(X = 1) rises with either logit at the rate P(X = 0) σ(z). The likelihood is not
        # concave, so the curvature is the expected one, with which a step always starts uphill.
        wrong, right = self.probabilities
        odds, yes = wrong / right, self.chances[0]
        gradient = (yes * (counts[1] * odds - counts[0])) @ powers
        return gradient, (yes[:, None] * (yes * (odds * counts.sum(axis=0)))) @ powers

    @classmethod
    def first_guess(cls, shares: Floats, correlations: Floats) -> tuple[Floats, Floats]:
        # With a floor, a curve must be steeper and further right to give the same responses.
        slope, (intercept,) = super().first_guess(shares, correlations)
        floor = np.full_like(slope, logit(0.2))
        return np.array([1.3 * slope, 0 * slope]), np.array([intercept - 0.6, floor])


def draw_responses(probabilities: Floats, uniforms: Floats) -> Ints:
    """The responses that random numbers between 0 and 1 give, with these probabilities."""
    return (uniforms < at_least(probabilities)).sum(axis=0, dtype=np.int8)
