"""The binary, thresholded, pairwise and dichotomized IMV of two sets of predictions."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress

import numpy as np
from numpy.typing import ArrayLike

from imvlib._checks import (
    MOST_CATEGORIES,
    Floats,
    Ints,
    case_weights,
    category_codes,
    numbers,
    refuse_where,
    require_same_order,
)
from imvlib.imv.binary import mean_loglik, shortfall, solve_coin, vigorish
from imvlib.imv.result import IMV, SIDES, Part, imv_of
from imvlib.imv.splits import BINARY, Measure, dichotomized, named_sides, polytomous
from imvlib.imv.tally import Bets

# Predictions this far below a fair coin, in nats a response and in all, are a mistake, not noise.
GROSS_SHORTFALL = 0.5
GROSS_SHORTFALL_IN_ALL = 20
# Room for probabilities that were stored in single precision or printed to six decimals.
ROW_SUM_TOLERANCE = 1e-4
ROUNDING = 1e-12


def imv_binary(
    y: ArrayLike, baseline: ArrayLike, enhanced: ArrayLike, *, weights: ArrayLike | None = None
) -> IMV:
    """The InterModel Vigorish of ``enhanced`` over ``baseline`` for outcomes of 0 and 1.

    Each model's mean log-likelihood becomes the weight w of an equally predictable coin, and
    the IMV is (w_enhanced − w_baseline) / w_baseline. Probabilities are first clipped to
    [0.0001, 0.9999]. A model that does worse than a fair coin takes w = 0.5 and is named in
    ``below_chance``; one that does far worse makes the value NaN, with a warning.

    Parameters
    ----------
    y
        The n outcomes.
    baseline, enhanced
        Each model's probability of a 1: n values, or one for all.
    weights
        A case weight for each outcome.

    Examples
    --------
    >>> y = [1] * 14 + [0] * 6 + [1] * 19 + [0]
    >>> round(imv_binary(y, 0.55, [0.5] * 20 + [0.9] * 20).value, 6)
    0.237229
    """
    require_same_order({"y": y, "baseline": baseline, "enhanced": enhanced, "weights": weights})
    models = [
        _probabilities(baseline, "baseline", 0, 1).reshape(1, -1).copy(),
        _probabilities(enhanced, "enhanced", 0, 1).reshape(1, -1).copy(),
    ]
    y, weights = _matching_responses(y, "y", 2, models, weights)

    logliks = [mean_loglik(y, p[0], weights) for p in models]
    baseline_coin, enhanced_coin = map(solve_coin, logliks)
    value = float(vigorish(baseline_coin, enhanced_coin))

    n = float(len(y) if weights is None else weights.sum())
    part = Part(BINARY.splits[0].label, n, 1.0, float(baseline_coin), float(enhanced_coin), value)
    shortfalls = [shortfall(loglik) for loglik in logliks]
    result = IMV(value, (*compress(SIDES, shortfalls),), [part], Bets(BINARY, y, models, weights))
    return _unless_hopeless(result, shortfalls, stacklevel=3)


def imv_thresholded(
    x: ArrayLike,
    baseline: ArrayLike,
    enhanced: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    shares: ArrayLike | None = None,
    weighting: str = "continuity",
) -> IMV:
    """ω_t: a weighted mean of the binary IMVs of the events X ≤ k.

    K is the number of prediction columns.

    Parameters
    ----------
    x
        The n responses, coded 0 … K − 1.
    baseline, enhanced
        Each model's category probabilities: shape (n, K), or one row of K for all.
    weights
        A case weight for each response.
    shares
        The K category shares that weight the parts. By default, those of ``x``.
    weighting
        With f the shares and F their running sum, "continuity" gives the cut above category k
        the weight F_k (1 − F_k)(f_k + f_k+1), as the development version of the R package imv
        does. Neither reversing the codes nor an empty category changes the result. "shares"
        gives it f_k, as the published collapse study does, and either can.

    Examples
    --------
    >>> x = [0, 0, 1, 2]
    >>> model = [[0.7, 0.2, 0.1], [0.5, 0.3, 0.2], [0.2, 0.5, 0.3], [0.1, 0.3, 0.6]]
    >>> round(imv_thresholded(x, [0.5, 0.25, 0.25], model).value, 3)
    0.593
    """
    measure = partial(polytomous, "thresholded", weighting)
    return _score(measure, x, baseline, enhanced, weights, shares)


def imv_pairwise(
    x: ArrayLike,
    baseline: ArrayLike,
    enhanced: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    shares: ArrayLike | None = None,
    weighting: str = "continuity",
) -> IMV:
    """ω_c: a weighted mean of the binary IMVs for telling each pair of categories apart.

    ω_ij scores p_i / (p_i + p_j) on the n_ij responses that are i or j. The arguments are those
    of `imv_thresholded`. Under "continuity" the pair's weight is f_i f_j. Under "shares",
    ω_i = Σ_j n_ij ω_ij / Σ_j n_ij has the weight f_i, so that pairs with a category that nobody
    chose keep their weight and dilute the value.

    Examples
    --------
    >>> x = [0, 0, 1, 2]
    >>> model = [[0.7, 0.2, 0.1], [0.5, 0.3, 0.2], [0.2, 0.5, 0.3], [0.1, 0.3, 0.6]]
    >>> [part.label for part in imv_pairwise(x, [0.5, 0.25, 0.25], model).parts]
    ['0 or 1', '0 or 2', '1 or 2']
    """
    measure = partial(polytomous, "pairwise", weighting)
    return _score(measure, x, baseline, enhanced, weights, shares)


def imv_dichotomized(
    x: ArrayLike,
    baseline: ArrayLike,
    enhanced: ArrayLike,
    *,
    high: Sequence[int],
    low: Sequence[int] | None = None,
    weights: ArrayLike | None = None,
) -> IMV:
    """The binary IMV for telling the ``high`` categories from the ``low`` ones.

    ``low`` is by default every other category. Responses on neither side are left out, and the
    probabilities are conditioned on that. The other arguments are those of `imv_thresholded`.

    Examples
    --------
    >>> x = [0, 0, 1, 2]
    >>> model = [[0.7, 0.2, 0.1], [0.5, 0.3, 0.2], [0.2, 0.5, 0.3], [0.1, 0.3, 0.6]]
    >>> imv_dichotomized(x, [0.5, 0.25, 0.25], model, low=[1], high=[2]).parts[0].n
    2.0
    """

    def measure(labels: list[str]) -> Measure:
        return dichotomized(labels, *named_sides(labels, low, high))

    result = _score(measure, x, baseline, enhanced, weights, None)
    if not result.parts[0].n:
        raise ValueError(f"No response in x is on either side of {result.parts[0].label}.")
    return result


def _score(
    measure_of: Callable[[list[str]], Measure],
    x: ArrayLike,
    baseline: ArrayLike,
    enhanced: ArrayLike,
    weights: ArrayLike | None,
    shares: ArrayLike | None,
) -> IMV:
    require_same_order({"x": x, "baseline": baseline, "enhanced": enhanced, "weights": weights})
    models = list(map(_category_probabilities, [baseline, enhanced], SIDES))
    k, other = map(len, models)
    if k != other:
        raise ValueError(f"baseline has {k} categories and enhanced {other}; they must agree.")
    x, weights = _matching_responses(x, "x", k, models, weights)
    shares = None if shares is None else case_weights(shares, "shares", k, "category")
    bets = Bets(measure_of([str(code) for code in range(k)]), x, models, weights, shares)
    tally = bets.tally()
    return _unless_hopeless(imv_of(bets, tally), list(tally.shortfalls[:, 0]), stacklevel=4)


def _unless_hopeless(result: IMV, shortfalls: list[Floats], stacklevel: int) -> IMV:
    """``result``, or NaN with a warning if a model is far worse than a fair coin."""
    for side, nats in zip(SIDES, shortfalls, strict=True):
        if nats > GROSS_SHORTFALL and nats * len(result.bets.x) > GROSS_SHORTFALL_IN_ALL:
            warnings.warn(
                f"The IMV is undefined: {side} predicts {nats:.2f} nats a response worse than "
                "a fair coin. Are its probabilities for the other outcome, or its rows or columns "
                "in another order than the responses?",
                RuntimeWarning,
                stacklevel=stacklevel,
            )
            result = replace(result, value=float("nan"))
    return result


def _probabilities(values: ArrayLike, name: str, *dimensions: int) -> Floats:
    """``values`` as numbers from 0 to 1."""
    p = numbers(values, name, *dimensions)
    if p.size and not (p.min() >= -ROUNDING and p.max() <= 1 + ROUNDING):
        outside = ~((p >= -ROUNDING) & (p <= 1 + ROUNDING))
        refuse_where(outside, p, name, "a probability lies between 0 and 1")
    return p


def _category_probabilities(values: ArrayLike, name: str) -> Floats:
    """Rows of K probabilities, or one row, as an array of K × rows."""
    rows = np.atleast_2d(_probabilities(values, name, 1, 2))
    if not 2 <= rows.shape[1] <= MOST_CATEGORIES:
        raise ValueError(
            f"{name} has shape {np.shape(values)}; give one row per response and one column per "
            f"category (2 to {MOST_CATEGORIES}). For the chance of a 1 alone, use imv_binary."
        )
    columns = rows.T.copy()
    sums = columns.sum(axis=0)
    wrong = np.abs(sums - 1) > ROW_SUM_TOLERANCE
    refuse_where(wrong, sums, f"The sum of {name}", "each row of probabilities must sum to 1")
    return columns


def _matching_responses(
    x: ArrayLike, name: str, n_categories: int, models: list[Floats], weights: ArrayLike | None
) -> tuple[Ints, Floats | None]:
    """The responses and their case weights, if both models have predictions for them."""
    codes = category_codes(x, name, n_categories)
    for p, side in zip(models, SIDES, strict=True):
        if p.shape[1] not in (1, len(codes)):
            raise ValueError(
                f"{side} has {p.shape[1]} predictions for {len(codes)} responses; "
                "give one for each response, or one for all."
            )
    if weights is None:
        return codes, None
    return codes, case_weights(weights, "weights", len(codes), "response")
