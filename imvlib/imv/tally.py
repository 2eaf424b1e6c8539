"""The binary IMV's steps, taken for every split of an item and for many samples at once."""

from math import ceil
from typing import NamedTuple, Self

import numpy as np

from imvlib._checks import Floats, Ints, Seed, random_generator, whole_number
from imvlib.imv.binary import CHANCE, clipped_log, shortfall, solve_coin, vigorish
from imvlib.imv.splits import Measure

TINY = np.float64(1e-200)  # the least chance, so that 0 against 0 is an even bet
# Beyond this many, people are dealt at random into this many units, and the units resampled.
# Sums over independent people are independent too, so the spread is the same, and the cost of
# resampling stops growing.
MOST_UNITS = 1000


class Samples(NamedTuple):
    """Responses are added up within units, and a sample is one unit or a draw of several."""

    bounds: Ints  # where each unit's responses start, and the last one's end
    order: Ints | None = None  # the responses unit by unit, unless they are so already
    times_drawn: Floats | None = None  # (samples, units)

    @classmethod
    def bootstrap(cls, n: int, resamples: int, rng: Seed) -> Self:
        """The ``n`` people as they are, and then each resample of them."""
        resamples = whole_number(resamples, "resamples", 2, 20_000)
        generator, units = random_generator(rng), ceil(n / ceil(n / MOST_UNITS))
        unit = (np.arange(n) % units).astype(np.int16)  # short numbers sort quickly
        order = generator.permutation(n)[unit.argsort(kind="stable")] if units < n else None
        draws = [np.arange(units), *generator.integers(units, size=(resamples, units))]
        times_drawn = np.array([np.bincount(row, minlength=units) for row in draws], float)
        return cls(np.append(0, np.bincount(unit).cumsum()), order, times_drawn)


class Tally(NamedTuple):
    """How some models did on each split."""

    sizes: Floats  # (splits, samples): how many responses are on either side
    weights: Floats  # (splits, samples), summing to 1 over the splits
    coins: Floats  # (models, splits, samples)
    shortfalls: Floats  # (models, samples): nats below a fair coin, averaged over the splits

    def values(self, baseline: int = 0, enhanced: int = 1) -> Floats:
        """Each sample's IMV of one model over another: the weighted mean of the splits' IMVs."""
        return (self.weights * vigorish(self.coins[baseline], self.coins[enhanced])).sum(axis=0)


class Bets(NamedTuple):
    """What an IMV scores: the responses, and the chances that each model gave them."""

    measure: Measure
    x: Ints  # (n,), with -1 for no response
    models: list[Floats]  # K × n, K × units or K × 1; or just the row for the chance of a 1
    weights: Floats | None = None
    shares: Floats | None = None

    def tally(self, samples: Samples | None = None) -> Tally:
        """How the models did on all the responses, or in each of some samples."""
        samples = samples or Samples(np.array([0, len(self.x)]))
        models = [np.vstack([1 - p, p]) if len(p) == 1 else p for p in self.models]
        sides = self.measure.sides(len(models[0]))
        counts, sums = self._totals(models, sides, samples)
        if samples.times_drawn is not None:
            counts, sums = (np.tensordot(a, samples.times_drawn, (-1, 1)) for a in (counts, sums))

        sizes = sides.sum(axis=0) @ counts
        logliks = np.divide(sums, sizes, out=np.full(sums.shape, CHANCE), where=sizes > 0)
        counts += counts.sum(axis=0) == 0  # a resample can miss an item altogether
        shares = counts if self.shares is None else self.shares[:, None]
        weights = self.measure.weigh(sides, counts, shares)
        # Where no split has any weight, as when all responses are in the top category, all count.
        weights = weights + (weights.sum(axis=0) == 0)
        weights /= weights.sum(axis=0)
        shortfalls = (weights * shortfall(logliks)).sum(axis=1)
        return Tally(sizes, weights, solve_coin(logliks), shortfalls)

    def _totals(
        self, models: list[Floats], sides: Floats, samples: Samples
    ) -> tuple[Floats, Floats]:
        """Each unit's counts (K × units) and log-likelihoods (models × splits × units)."""
        (bounds, order, _), members = samples, sides.sum(axis=0)
        x = self.x if order is None else self.x[order]
        counts = np.zeros((len(models[0]), len(bounds) - 1))
        sums = np.zeros((len(models), len(members), len(bounds) - 1))
        # All the responses in one category answer the same splits, and in the same way.
        for k in range(len(counts)):
            at, (side, asked) = (x == k).nonzero()[0], sides[..., k].nonzero()
            right, either = sides[side, asked], members[asked]
            rows, ends = at if order is None else order[at], at.searchsorted(bounds)
            weights = None if self.weights is None else self.weights[rows]
            counts[k] = ends[1:] - ends[:-1] if weights is None else _add_up(weights, ends)
            for p, total in zip(models, sums, strict=True):
                if p.shape[1] == len(x):
                    p = np.maximum(p.take(rows, axis=1), TINY)
                    logs = clipped_log((right @ p) / (either @ p))
                    total[asked] += _add_up(logs if weights is None else logs * weights, ends)
        # A model that says the same of a whole unit is scored from the counts.
        for p, total in zip(models, sums, strict=True):
            if p.shape[1] != len(x):
                chances = sides @ np.maximum(p, TINY)
                total += (clipped_log(chances / chances.sum(axis=0)) * (sides @ counts)).sum(axis=0)
        return counts, sums


def _add_up(terms: Floats, ends: Ints) -> Floats:
    """The sum of each run of ``terms``, along the last axis, between neighbouring ``ends``."""
    if len(ends) == 2:
        return terms.sum(axis=-1, keepdims=True)
    sums, filled = np.zeros((*terms.shape[:-1], len(ends) - 1)), ends[1:] > ends[:-1]
    sums[..., filled] = np.add.reduceat(terms, ends[:-1][filled], axis=-1)
    return sums
