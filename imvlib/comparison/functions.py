"""Predictions that need no fit of ours: the prevalence baseline, and a user's own function."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from imvlib._checks import Floats, Ints, Progress, numbers
from imvlib.imv.measures import ROUNDING, ROW_SUM_TOLERANCE
from imvlib.responses import Responses


def without(codes: Ints, held: NDArray[np.bool_]) -> Ints:
    """A copy of the codes in which the held-out cells are missing."""
    return codes | -held.view(np.int8)  # any code | -1 is -1


def prevalence(x: Ints, folds: Ints) -> Floats:
    """One item's category shares outside each response's fold: K × people."""
    shape = (int(x.max()) + 1, int(folds.max()) + 1)
    cells = np.ravel_multi_index((x[x >= 0], folds[x >= 0]), shape)
    held = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
    training = held.sum(axis=1, keepdims=True) - held
    training += training.sum(axis=0) == 0  # with no training responses, equal shares
    return (training / training.sum(axis=0)).astype(np.float32).take(folds, axis=1)


def function_predictions(
    data: Responses,
    predict: Callable[[Responses], ArrayLike],
    folds: Ints,
    progress: Progress | None,
) -> NDArray[np.float32]:
    """Call ``predict`` without each fold, and keep that fold's chances: items × people × K."""
    shape = (*folds.shape, data.counts.shape[1])
    exists = np.array([np.arange(shape[2]) < len(labels) for labels in data.item_categories])
    predictions = np.zeros((shape[1], shape[0], shape[2]), dtype=np.float32)
    count, name = int(folds.max()) + 1, getattr(predict, "__name__", "The function")
    for fold in range(count):
        if progress:
            progress(fold / count, f"fold {fold + 1} of {count}")
        # The notes made while reading can quote responses, so they are withheld too.
        training = replace(data, codes=without(data.codes, folds == fold), reading_notes=[])
        returned = predict(training)
        if not isinstance(returned, np.ndarray):
            returned = np.array(returned, dtype=object)  # which lists of unequal length survive
        if returned.shape != shape:
            raise ValueError(
                f"{name} returned shape {returned.shape}; a function in models must return "
                f"probabilities as people × items × the longest item's categories, {shape}."
            )
        person, item = np.nonzero(folds == fold)
        chances = np.where(exists[item], numbers(returned[person, item], f"{name}'s result", 2), 0)
        valid = (chances >= -ROUNDING).all(axis=1)
        valid &= abs(chances.sum(axis=1) - 1) <= ROW_SUM_TOLERANCE
        if not valid.all():
            i, j = person[valid.argmin()], item[valid.argmin()]
            raise ValueError(
                f"{name} returned {returned[i, j][exists[j]].tolist()} for row {i} "
                f"of {data.items[j]!r}. Give probabilities that sum to 1 over the item's "
                "categories, also where the training response is missing: those are scored."
            )
        predictions[item, person] = chances.clip(0)
    return predictions
