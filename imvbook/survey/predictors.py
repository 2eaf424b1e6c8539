"""The survey's functions for `compare`. Each makes its choices from the training responses alone.

They take five items of six categories, and return people × items × categories.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from imvlib import Model, Responses, diagnostics, fit_scale
from imvlib.scales.scoring import score_distribution

FEW_PEOPLE = 200


def from_two_other_items(training: Responses) -> np.ndarray:
    """Predict each item from the two after it, as if the scale had three items."""
    fit, n_items = fit_scale(training), len(training.items)
    columns = []
    for j in range(n_items):
        is_seen = np.isin((np.arange(n_items) - j) % n_items, [1, 2])
        columns.append(fit.predict(replace(training, codes=np.where(is_seen, training.codes, -1))))
    return np.stack([chances[:, j] for j, chances in enumerate(columns)], axis=1)


def from_halved_answers(training: Responses) -> np.ndarray:
    """Predict from whether each other answer is above the cut that best halves the people."""
    fit = fit_scale(training)
    theta, weights = fit.grid()
    curves, posterior = fit.probabilities(theta), np.tile(weights, (len(training.codes), 1))
    for x, counts, item in zip(training.codes.T, training.counts, curves, strict=True):
        cut = np.abs(counts.cumsum() / counts.sum() - 0.5).argmin()
        low = item[:, : cut + 1].sum(axis=1)
        posterior[x >= 0] *= np.where(x[x >= 0, None] <= cut, low, 1 - low)
    return _averaged(curves, posterior)


def from_the_sum_score(training: Responses) -> np.ndarray:
    """Predict from which items a person answered, and the sum of those answers."""
    fit = fit_scale(training)
    theta, weights = fit.grid()
    curves, posterior = fit.probabilities(theta), np.tile(weights, (len(training.codes), 1))
    answered, sums = training.codes >= 0, training.codes.clip(0).sum(axis=1)
    for items in np.unique(answered[answered.any(axis=1)], axis=0):
        people = (answered == items).all(axis=1)
        posterior[people] *= score_distribution(curves[items].transpose(2, 0, 1))[sums[people]]
    return _averaged(curves, posterior)


def fitted_to_few(training: Responses) -> np.ndarray:
    """Fit the items to some people, drawn again until every category has been chosen."""
    generator = np.random.default_rng(0)
    while True:
        few = training.select(people=generator.choice(len(training.codes), FEW_PEOPLE, False))
        if few.counts.all():
            return fit_scale(few).predict(training)


def at_the_posterior_mean(training: Responses) -> np.ndarray:
    """Read the curves off at each person's EAP score."""
    fit = fit_scale(training)
    return fit.probabilities(fit.abilities().mean).swapaxes(0, 1)


def with_one_item_freed(training: Responses) -> np.ndarray:
    """Free the one item that raises the likelihood most."""
    fits = [fit_scale(training, Model("grm", free=[item])) for item in training.items]
    return max(fits, key=lambda fit: fit.loglik).predict(training)


def with_a_dependent_pair(training: Responses) -> np.ndarray:
    """Give a specific trait to the pair with the highest residual correlation."""
    residuals = diagnostics.residual_correlations(fit_scale(training)).pairs
    traits = {"scale": training.items, "pair": max(residuals, key=residuals.__getitem__)}
    return fit_scale(training, Model("grm", traits=traits), progress=False).predict(training)


def with_a_second_scale(others: Sequence[Responses], training: Responses) -> np.ndarray:
    """Add, as a correlated trait, the other scale whose scores follow this one's most closely."""

    def rough_scores(data: Responses) -> np.ndarray:
        x = data.to_array()
        return np.nansum(x - np.nanmean(x, axis=0), axis=1)

    closeness = np.corrcoef([*map(rough_scores, [training, *others])])[0, 1:]
    other = others[int(np.abs(closeness).argmax())]
    codes = np.hstack([training.codes, other.codes])
    both = Responses([*training.items, *other.items], codes, training.categories)
    model = Model("grm", traits={"own": training.items, "other": other.items})
    return fit_scale(both, model, progress=False).predict(both)[:, : len(training.items)]


def _averaged(curves: np.ndarray, posterior: np.ndarray) -> np.ndarray:
    return np.tensordot(posterior / posterior.sum(axis=1, keepdims=True), curves, (1, 1))
