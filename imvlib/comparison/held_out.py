"""Predict each fold's responses without them: by prevalence, a model or a user's function."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from imvlib._checks import Flags, Floats, Ints, Progress, numbers
from imvlib.comparison.folds import Folds
from imvlib.estimation.em import EM, Calibration, by_cell
from imvlib.estimation.layout import Sample
from imvlib.imv.measures import ROUNDING, ROW_SUM_TOLERANCE
from imvlib.responses import Responses
from imvlib.scales.population import Group, by_item, posteriors

# A fold's estimates serve only to predict, for which they need fewer digits than a report does.
TOLERANCE = 1e-7
# Only for speed: beyond this many responses, expected counts are added up in single precision.
MANY_RESPONSES = 100_000


def without(codes: Ints, held: Flags) -> Ints:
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


def model_predictions(
    sample: Sample,
    folds: Folds,
    items: Sequence[int],
    progress: Progress,
    guides: Sequence[dict[str, Group]] = (),
    plug_in: bool = False,
) -> tuple[Floats, list[Calibration]]:
    """The chances on these items (items, K, people), and the fit without each fold.

    ``guides`` are those fits for a similar model, which give this one a head start.
    """
    layout, fits, last = sample.layout, [], None
    guide: Floats = np.zeros(len(layout.free))
    last_guide = guide
    precision = np.float32 if folds.dealt.size > MANY_RESPONSES else np.float64
    out = np.zeros((len(items), sample.cells.shape[1], len(folds.people)), dtype=np.float32)
    for fold in range(count := len(folds.names)):
        progress(fold / count, f"fold {fold + 1} of {count}")
        held = folds.dealt == fold
        em = EM.of(sample, without(sample.data.codes, held), precision)
        guide = sample.parameters_of(guides[fold]) if guides else guide
        # What the responses say nothing of would stay as the last fold left it, which is a leak.
        is_sparse = em.empty.any() or any(each.codes.max() < 0 for each in em.patterns)
        if last is None or is_sparse:
            fit = em.best([guide] if guides and not is_sparse else [], tolerance=TOLERANCE)
        else:
            # Set out from the last fold's estimates, moved as far as the guide's have moved.
            summit, move = last.summit, guide - last_guide
            start = summit.parameters + move * layout.longest_step(summit.parameters, move)
            fit = em.fit(start, summit.secants, last.grid, tolerance=TOLERANCE)
        _predict(dict(zip(items, out, strict=True)), held, fit, plug_in)
        fits.append(fit)
        if not fit.problems:
            last, last_guide = fit, guide
    return out, fits


def as_guides(fits: list[Calibration]) -> list[dict[str, Group]]:
    """These folds' fits as guides for another model, unless one of them had no maximum."""
    if any(fit.problems for fit in fits):
        return []
    return [fit.em.sample.groups(fit.summit.parameters) for fit in fits]


def _predict(out: dict[int, Floats], held: Flags, fit: Calibration, plug_in: bool) -> None:
    """For the items numbered in ``out``, fill in the held-out responses' chances (K, people)."""
    sample, layout, parameters = fit.em.sample, fit.em.layout, fit.summit.parameters
    terms = fit.grid.terms
    curves, coefficients = layout.curves(parameters, terms), layout.coefficients(parameters)
    log_weights = fit.grid.log_weights(layout.population(parameters))
    chances, log_chances = by_cell(curves.probabilities), by_cell(curves.log_probabilities)
    is_wanted = np.any([held[:, j] for j in out], axis=0)
    for g, (rows, cells) in enumerate(zip(sample.rows.values(), sample.cells, strict=True)):
        people = np.arange(len(held))[rows].compress(is_wanted[rows])
        sharing = (cells == cells[:, None]).sum(axis=0)  # a fixed item merges a new category
        hidden = by_item(held, people)
        training = without(by_item(sample.data.codes, people), hidden)
        for block in posteriors(log_chances[cells], log_weights[g], training):
            for j, predicted in out.items():
                (at,) = hidden[j, block.people].nonzero()
                joint, total = block.joint.take(at, axis=0).T, block.total[at]
                if plug_in:
                    means, c = terms @ joint / total, sample.column_of[g, j]
                    own = curves.at(coefficients[:, c], means).probabilities
                    own = own[cells[:, j] // len(sample.columns)] * (cells[:, [j]] >= 0)
                else:
                    own = chances[cells[:, j]] @ joint / total
                predicted[:, people[block.people][at]] = own / sharing[:, [j]]


def function_predictions(
    predict: Callable[[Responses], ArrayLike], data: Responses, folds: Folds, progress: Progress
) -> Floats:
    """The chances (items, K, people) that ``predict`` gives without each fold.

    It gets ``data`` in the caller's order: it may count on that, and the standard order, being
    sorted by the responses, would hint at those that are held out.
    """
    assigned = folds.in_order_of(data)
    out = np.zeros((*assigned.shape, data.counts.shape[1]), dtype=np.float32)
    for fold in range(count := len(folds.names)):
        progress(fold / count, f"fold {fold + 1} of {count}")
        out[assigned == fold] = _call(predict, data, assigned == fold)
    items = [data.items.index(name) for name in folds.data.items]
    return out[folds.people[:, None], items].transpose(1, 2, 0)


def _call(predict: Callable[[Responses], ArrayLike], data: Responses, held: Flags) -> Floats:
    """Call ``predict`` without the held-out responses, and keep their chances: (responses, K)."""
    name, shape = getattr(predict, "__name__", "The function"), (*held.shape, data.counts.shape[1])
    # The notes made while reading can quote responses, so they are withheld too.
    returned = predict(replace(data, codes=without(data.codes, held), reading_notes=[]))
    if not isinstance(returned, np.ndarray):
        returned = np.array(returned, dtype=object)  # which lists of unequal length survive
    if returned.shape != shape:
        raise ValueError(
            f"{name} returned shape {returned.shape}; a function in models must return "
            f"probabilities as people × items × the longest item's categories, {shape}."
        )
    exists = np.array([np.arange(shape[2]) < len(labels) for labels in data.item_categories])
    person, item = held.nonzero()
    chances = np.where(exists[item], numbers(returned[person, item], f"{name}'s result", 2), 0)
    valid = (chances >= -ROUNDING).all(axis=1) & (abs(chances.sum(axis=1) - 1) <= ROW_SUM_TOLERANCE)
    if not valid.all():
        i, j = person[valid.argmin()], item[valid.argmin()]
        raise ValueError(
            f"{name} returned {returned[i, j][exists[j]].tolist()} for row {i} "
            f"of {data.items[j]!r}. Give probabilities that sum to 1 over the item's "
            "categories, also where the training response is missing: those are scored."
        )
    return chances.clip(0)
