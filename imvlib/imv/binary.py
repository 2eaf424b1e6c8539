"""The four steps of the binary IMV: clip, mean log-likelihood, coin, ratio."""

import numpy as np
from numpy.typing import ArrayLike

from imvlib._checks import Floats, Ints, finite, refuse_where

CLIP = 1e-4
CHANCE = float(np.log(0.5))
# A mean of many logarithms is off by about this much, which a fair coin would magnify to 1e-7.
ROUNDING = 1e-13
NEWTON_STEPS = 4


def clipped_log(chances: Floats) -> Floats:
    """The logarithm, in place, after the clipping that keeps one miss from being infinite."""
    return np.log(chances.clip(CLIP, 1 - CLIP, out=chances), out=chances)


def mean_loglik(y: Ints, p: Floats, weights: Floats | None = None) -> Floats:
    """The mean log of the chance given to what happened: ``p`` for a 1, and 1 − ``p`` for a 0."""
    chances = p - (y == 0)  # p − 1 is 1 − p but for its sign, and this is quicker than choosing
    logs = clipped_log(np.abs(chances, out=chances))
    return logs.sum(axis=-1) / y.shape[-1] if weights is None else logs @ weights / weights.sum()


def coin(loglik: ArrayLike) -> Floats:
    """The weight w ≥ 0.5 of the coin with w log w + (1 − w) log(1 − w) = ``loglik``.

    ``loglik`` is a mean log-likelihood per binary response, or an array of them. No coin is
    less predictable than a fair one, so anything below log 0.5 gives 0.5.

    >>> coin([-0.8, -0.5, -0.1]).round(4)
    array([0.5   , 0.8003, 0.9795])
    """
    loglik = finite(loglik, "loglik", 0, 1, 2)
    refuse_where(loglik > 0, loglik, "loglik", "a log-likelihood is at most 0")
    return solve_coin(loglik)


def solve_coin(loglik: Floats) -> Floats:
    """`coin`, unchecked, by Newton's method."""
    target = np.minimum(np.maximum(loglik, CHANCE + ROUNDING), -ROUNDING)
    # Entropy in bits is close to (4w(1 - w)) ** (1 / log 4), which gives a start. The unknown is
    # the losing side, 1 - w, which keeps its digits when w is near 1.
    product = (target / CHANCE) ** (-2 * CHANCE)
    lose = product / (2 + 2 * np.sqrt(1 - product))
    for _ in range(NEWTON_STEPS):
        log_win = np.log1p(-lose)
        log_odds = np.log(lose) - log_win
        lose = lose - (lose * log_odds + log_win - target) / log_odds
    return 0.5 + (0.5 - lose) * (loglik > CHANCE + ROUNDING)


def vigorish(baseline_coin: Floats, enhanced_coin: Floats) -> Floats:
    """The IMV: the expected profit on a stake of 1, at odds set by the baseline's coin."""
    return (enhanced_coin - baseline_coin) / baseline_coin


def shortfall(loglik: Floats) -> Floats:
    """How much worse than a fair coin, in nats a response: 0 for anything at least as good."""
    return np.maximum(CHANCE - ROUNDING - loglik, 0)
