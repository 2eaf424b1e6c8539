"""Compare models by how well they predict responses they were not fitted to."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from imvlib._checks import Progress, Seed, long_run, one_of, require_same_order
from imvlib.comparison.folds import Folds, notes_on_folds
from imvlib.comparison.held_out import (
    as_guides,
    function_predictions,
    model_predictions,
    prevalence,
)
from imvlib.comparison.result import PREVALENCE, Comparison, HeldOutItem
from imvlib.estimation import Model
from imvlib.estimation.scale_fit import notes_for, sample_for
from imvlib.imv.splits import WEIGHTINGS
from imvlib.responses import as_responses


def compare(
    data: Any,
    models: Sequence[Any] | Mapping[str, Any] = ("grm", "gpcm"),
    folds: int | ArrayLike = 5,
    rng: Seed = 0,
    predict: str = "posterior",
    *,
    weighting: str = "continuity",
    progress: Progress | bool = True,
) -> Comparison:
    """Cross-validate models of one scale, to compare them by the IMV.

    Folds hold out responses, not people. Each model is fitted without a fold, and predicts each
    response in it from that person's other responses. The "prevalence" baseline predicts the
    item's category shares outside the fold. Predictions are pooled over folds, each item is
    scored once, and the items are averaged. No result depends on the order of the rows, or of
    named columns.

    Parameters
    ----------
    data
        `Responses`, or anything `read_responses` takes: a path, a DataFrame or an array.
    models
        A list of models, or a dict of them under names of your own. Each is anything that
        `fit_scale` takes, or a function. A function is given the `Responses` with one fold
        missing, and returns probabilities as people × items × categories.
    folds
        How many folds to deal at random, or each response's fold as a persons × items array.
    rng
        A seed or a NumPy Generator for dealing the folds.
    predict
        "posterior" averages the category probabilities over the person's posterior. "eap" takes
        them at its mean, which is overconfident on short scales.
    weighting
        "continuity" or "shares", as in `imv_thresholded`.
    progress
        True shows progress once the work has run for two seconds, and False never does.
        A function is called with the fraction done and a message.

    Examples
    --------
    >>> from imvlib import datasets
    >>> neuroticism = datasets.load("bfi", items=["N1", "N2", "N3", "N4", "N5"])
    >>> result = compare(neuroticism, ["grm", "gpcm"])
    >>> round(result.imv("prevalence", "grm").value, 1)
    0.2
    >>> result.imv("grm", "gpcm", kind="pairwise").interval().high < 0
    True
    """
    named = _by_name(models)
    plug_in = one_of(predict, "predict", {"posterior": False, "eap": True})
    one_of(weighting, "weighting", WEIGHTINGS)
    require_same_order({"data": data, "folds": folds})

    with long_run(progress) as report:
        data = as_responses(data)
        split = Folds.of(data, folds, rng)
        fitted = {name: Model.of(m, "models") for name, m in named.items() if not callable(m)}
        samples = {name: sample_for(split.data, m, pooled=True) for name, m in fitted.items()}
        items = [HeldOutItem.of(split.data, j) for j in range(len(data.items))]
        # Models that differ only in their groups have much the same estimates: the first guides.
        kin = {name: repr(replace(m, groups=False, free=())) for name, m in fitted.items()}
        problems, guides = [], dict[str, Any]()
        for done, (name, model) in enumerate(named.items()):
            share = partial(_report_share, report, name, done, len(named))
            if name in fitted:
                predictions, fits = model_predictions(
                    samples[name],
                    split,
                    range(len(items)),
                    share,
                    guides.get(kin[name], ()),
                    plug_in,
                )
                if kin[name] not in guides and list(kin.values()).count(kin[name]) > 1:
                    guides[kin[name]] = as_guides(fits)
                problems += [
                    f"{name} had no maximum without fold {fold}: {'; '.join(fit.problems)}."
                    for fold, fit in zip(split.names, fits, strict=True)
                    if fit.problems
                ]
                del fits
            else:
                predictions = function_predictions(model, data, split, share)
            for item, chances in zip(items, predictions, strict=True):
                item.chances[name] = chances[item.chosen]
            del predictions, chances  # a large array, and the next model's is to come
        for item, column in zip(items, split.dealt.T, strict=True):
            item.chances[PREVALENCE] = prevalence(item.x, column)
        if callable(progress):
            progress(1.0, "Done")

    assigned = split.in_order_of(data)
    on_data = notes_for(data, list(fitted.values())) if fitted else data.notes
    return Comparison(
        models=list(named),
        data=data,
        folds=assigned,
        weighting=weighting,
        predict=predict,
        problems=problems,
        notes=[*problems, *notes_on_folds(assigned), *on_data],
        order=split.people,
        held_out={name: items[split.data.items.index(name)] for name in data.items},
        progress=progress is True,
    )


def _by_name(models: Any) -> dict[str, Any]:
    """The models to fit, under the names that the result will use."""
    if isinstance(models, Mapping):
        pairs = list(models.items())
    else:
        listed = [models] if isinstance(models, str) or not np.iterable(models) else models
        pairs = [(getattr(m, "name", getattr(m, "__name__", str(m))), m) for m in listed]
    named: dict[str, Any] = {PREVALENCE: PREVALENCE}
    for name, model in pairs:
        if not isinstance(name, str) or repr(named.setdefault(name, model)) != repr(model):
            raise ValueError(
                f"{name!r} cannot name a model here. Give models as a dict, with a different "
                f"text for each name and none of them {PREVALENCE!r}, which is the baseline."
            )
    del named[PREVALENCE]
    if not named:
        raise ValueError(f"models is {models!r}; name at least one, such as 'grm'.")
    return named


def _report_share(
    report: Progress, name: str, done: int, count: int, part: float, step: str
) -> None:
    """Progress through one of ``count`` models, reported as progress through them all."""
    report((done + part) / count, f"Fitting {name}, {step}")
