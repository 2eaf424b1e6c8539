"""Which model predicts best, and by how much."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

from imvbook.study.reading import Reading, cautions, responses_of, title_of
from imvbook.study.section import Figure, Section
from imvbook.study.words import MODEL_NAMES, in_full
from imvlib import Comparison, ResponseError, ScaleFit, Table, compare, fit_scale
from imvlib.comparison.folds import notes_on_folds
from imvlib.comparison.result import INTERVAL_NOTE
from imvlib.explore import Chart, ControlError, Download
from imvlib.explore.definition import Progress

COLUMNS = ["Level", "Item", "Model", "Baseline", "Kind", "IMV", "Low", "High", "Note"]
UPPER_BOUND = (
    "* An upper bound. At some cut or pair of some item, the model predicted worse than a fair "
    "coin, and was scored as one."
)


@lru_cache(len(MODEL_NAMES))
def fit_of(reading: Reading, model: str) -> ScaleFit:
    """The model, fitted to all the responses."""
    return fit_scale(responses_of(reading), model, progress=False)


@lru_cache(1)
def comparison_section(
    reading: Reading, models: tuple[str, ...], seed: int, progress: Progress
) -> Section:
    """Cross-validated IMVs, then AIC and BIC. A model that cannot be fitted is left out."""
    if not models:
        raise ControlError("models", "Tick at least one model in “Models”.")
    data, section, fits = responses_of(reading), Section("Comparison of models"), {}
    for done, model in enumerate(models):
        progress(0.1 * done / len(models), f"Fitting {MODEL_NAMES[model]} to all the responses")
        try:
            fits[MODEL_NAMES[model]] = fit_of(reading, model)
        except ResponseError as error:
            if model == models[-1] and not fits:
                raise
            section.lacks(f"{MODEL_NAMES[model]} fit", error)

    named = {name: fit.model for name, fit in fits.items()}
    comparison = compare(
        data, named, rng=seed, progress=lambda share, words: progress(0.1 + 0.6 * share, words)
    )
    kinds = _kinds(reading)
    rows = _rows(comparison, kinds, progress)
    overall = [row[2:] for row in rows if row[0] == "Scale"]
    notes = [
        f"{title_of(reading)}. A positive IMV favours the model over its baseline. Low and high "
        f"bound a 95% interval. {INTERVAL_NOTE}",
        *[UPPER_BOUND] * any(row[-1] for row in overall),
        *comparison.problems,
        *notes_on_folds(comparison.folds),
        *cautions(reading),
    ]
    if "Binary" in kinds and len({"2pl", "grm", "gpcm", "sequential", "nominal"} & {*models}) > 1:
        notes.append("With two categories, all models with an item's own slope are the 2PL.")
    for kind in kinds:
        # A star, since a last column of notes would lie off a phone's screen.
        own = [[r[0] + "*" * bool(r[-1]), r[1], *r[3:6]] for r in overall if r[2] == kind]
        title = f"{kind} IMV" + ", with continuity weights" * (kind != "Binary")
        table = Table(["Model", "Over", "IMV", "Low", "High"], own, title, digits=4)
        section.add(table, notes=notes if kind == list(kinds)[-1] else [])
    section.results.append(Figure(_charts(overall), "The IMVs, with their 95% intervals."))
    section.add(_criteria(fits))
    section.files = [Download("results.csv", Table(COLUMNS, rows).to_csv())]
    section.methods = _methods(fits, kinds, seed)
    section.code = [
        f"models = {named!r}",
        f"comparison = imvlib.compare(data, models, folds=5, rng={seed})",
        "print(comparison)",
        "comparison.plot().savefig(out / 'comparison.svg')",
        "for model in models.values():",
        "    each = imvlib.fit_scale(data, model)",
        "    print(f'{model}: AIC {each.aic:.1f}, BIC {each.bic:.1f}, log L {each.loglik:.1f}')",
    ]
    return section


def _kinds(reading: Reading) -> dict[str, str]:
    """The IMVs that mean something for these responses, under their names on the page."""
    if (responses_of(reading).counts > 0).sum(axis=1).max() == 2:
        return {"Binary": "thresholded"}
    ordered = {} if reading.is_unordered else {"Thresholded": "thresholded"}
    return ordered | {"Pairwise": "pairwise"}


def _rows(comparison: Comparison, kinds: dict[str, str], progress: Progress) -> list[list[Any]]:
    """Each model over prevalence and over the first: for the scale, and then for each item."""
    first, *others = comparison.models
    pairs = [("prevalence", model) for model in comparison.models] + [(first, m) for m in others]
    rows = []
    for done, (baseline, model) in enumerate(pairs):
        progress(0.7 + 0.3 * done / len(pairs), "Resampling people for the intervals")
        for name, kind in kinds.items():
            result = comparison.imv(baseline, model, kind)
            parts: list[tuple[str | None, Any]] = [*result.items.items(), (None, result)]
            for (item, part), row in zip(parts, result.table().rows, strict=True):
                bound = "Upper bound" if "enhanced" in part.below_chance else ""
                level = "Scale" if item is None else "Item"
                rows.append([level, item, model, baseline, name, *row[1:4], bound])
    return sorted(rows, key=lambda row: row[0] == "Item")


def _charts(overall: list[list[Any]]) -> list[Chart]:
    charts = {row[1]: Chart(x="IMV", title=f"Over {row[1]}").rule(x=0) for row in overall}
    for baseline, kind in dict.fromkeys((row[1], row[2]) for row in overall):
        rows = [row for row in overall if row[1:3] == [baseline, kind]]
        models, _, _, values, low, high, _ = zip(*rows, strict=True)
        charts[baseline].intervals(models, values, low, high, f"{kind} IMV")
    return list(charts.values())


def _criteria(fits: dict[str, ScaleFit]) -> Table:
    rows = [[name, f.aic, f.bic, f.n_parameters, f.loglik] for name, f in fits.items()]
    notes = [f"{name}. {note}" for name, fit in fits.items() for note in own_notes(fit)]
    columns = ["Model", "AIC", "BIC", "Parameters", "Log-likelihood"]
    return Table(columns, rows, "Fitted to all the responses", notes, digits=1)


def own_notes(fit: ScaleFit) -> list[str]:
    """A fit's notes, without those on its data."""
    return [note for note in fit.notes if note not in fit.data.notes]


def _methods(fits: dict[str, ScaleFit], kinds: dict[str, str], seed: int) -> list[str]:
    *others, last = (f"the {in_full(fit.model)} ({name})" for name, fit in fits.items())
    models = f"{', '.join(others)} and {last}" if others else last
    measure = "the InterModel Vigorish (IMV; Domingue et al., 2025)"
    if "Binary" not in kinds:
        forms = " and ".join(kinds).lower() + (" forms" if len(kinds) > 1 else " form")
        measure += f" in its {forms} (Kanopka, 2023) with continuity weights"
    return [
        f"We fitted {models} by marginal maximum likelihood (Bock & Aitkin, 1981), with one "
        "standard normal trait, using every response that was given.",
        *["The logit of the 3PL's floor had the prior N(−1.4, 1)."] * ("3PL" in fits),
        f"Prediction was judged by five-fold cross-validation over responses (seed {seed}).",
        "Each held-out response was predicted from the person's posterior, given the rest.",
        f"Predictions were pooled over folds, scored by {measure}, and averaged over items.",
        "The prevalence baseline predicts each item's category shares.",
        "Intervals are percentile bootstraps over people, with the predictions held fixed.",
    ]
