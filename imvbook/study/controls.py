"""The study's controls, step by step. Links hold their names and their options' labels.

Past the first step no recipe refuses anything: a step's own results do, in `steps`. So a fault in
one step never hides the controls of another.
"""

from __future__ import annotations

from contextlib import suppress

from imvbook.study.checking import VIEWS
from imvbook.study.file_controls import FINDING_THE_TABLE, Note, frequency, picker
from imvbook.study.groups import SMALLEST_GROUP, large_groups
from imvbook.study.reading import Reading
from imvbook.study.source import SAMPLES, Source
from imvbook.study.words import LABELS, MODEL_NAMES
from imvlib import datasets
from imvlib.datasets import CATALOGUE
from imvlib.explore import Choice, Integer, MultiChoice, Run, Steps, Text
from imvlib.explore.controls import Control
from imvlib.explore.definition import Recipe
from imvlib.responses import usual_order
from imvlib.responses.messages import listed, named

Names = tuple[str, ...]
SHARED, MIXED, OPTIONS = KINDS = ["One scale for all items", "Mixed scales", "Multiple choice"]
NEUROTICISM = ["N1", "N2", "N3", "N4", "N5"]
MOST_CODES, PANELS = 60, 6
STEPS = {
    "Read": ["file", "sample", *FINDING_THE_TABLE, "items"],
    "Check": [
        *("frequency", "kind", "missing", "own_missing"),
        *("order", "usual", "own_orders", "key", "reverse"),
    ],
    "Compare": ["reading", "models", "seed", "compare"],
    "Fit": ["reading", "drawn", "check", "view", "page"],
    "Groups": ["reading", "drawn", "group", "groups", "test"],
    "Score": ["reading", "drawn", "score", "report"],
}


def _items(source: Source, frequency: str | None) -> Control:
    seen = source.seen
    reasons = listed((f"{name} ({reason})" for name, reason in seen.reasons.items()), 8)
    is_bfi = source.sample == "bfi" and "N1" in seen.columns
    hint = reasons and f"Probably not items: {reasons}."
    columns = [name for name in seen.columns if name != frequency]
    ticked = [name for name in (NEUROTICISM if is_bfi else seen.items) if name != frequency]
    return MultiChoice(columns, ticked, label=LABELS["items"], hint=hint)


def _kind(source: Source) -> Control:
    is_test = source.sample == "sat12"
    return Choice(KINDS, OPTIONS if is_test else SHARED, label="Kind of answers")


def _missing(source: Source, items: Names) -> Control | None:
    codes = source.answers_to(items)
    if len(codes) > MOST_CODES:
        codes = codes[: MOST_CODES // 2] + codes[-MOST_CODES // 2 :]
    known = map(str, CATALOGUE[source.data_set]["missing"] if source.data_set else [])
    hint = "Tick any that mean no answer. Empty cells and NA count as missing already."
    ticked = [code for code in known if code in codes]
    return MultiChoice(codes, ticked, label=LABELS["missing"], hint=hint) if codes else None


def _own_missing(kind: str) -> Control | None:
    hint = "For a code that is a real answer to other items."
    text = Text(placeholder="health: 9; stairs: 4", label="Items’ own missing codes", hint=hint)
    return text if kind == MIXED else None


def _order(kind: str) -> Control | None:
    hint = (
        "Lowest first, with commas between. Evenly spaced numbers need none. Put quotation marks "
        'round a label with a comma: "Yes, often".'
    )
    text = Text(placeholder="Never, Sometimes, Often", label=LABELS["categories"], hint=hint)
    return None if kind == OPTIONS else text


def _usual(source: Source, items: Names, missing: Names, order: str | None) -> Control | None:
    """An order to tick, so that nobody need type five long labels on a phone."""
    labels = usual_order(a for a in source.answers_to(items) if a not in (missing or ()))
    is_wanted = labels and order is not None and not order.strip()
    return MultiChoice([", ".join(labels)], label="Or use this order") if is_wanted else None


def _own_orders(source: Source, items: Names, kind: str) -> Control | None:
    if kind != MIXED:
        return None
    found = "; ".join(f"{item}: {named(source.answers_to([item]))}" for item in items[:12])
    return Text(
        placeholder="stairs, walking: 1, 2, 3; work: No, Yes",
        label="Items’ own categories",
        hint=f"Lowest first. Other items take the order above. Found: {found}",
    )


def _key(source: Source, items: Names, kind: str) -> Control | None:
    known = datasets.SAT12_KEY if source.sample == "sat12" else {}
    key = Text(
        ", ".join(known[item] for item in items if item in known),
        placeholder="B, D, A, C",
        label=LABELS["key"],
        hint="Each item’s right option, in the order of the items. Leave it empty to keep the "
        "options as they are, for the nominal model.",
    )
    return key if kind == OPTIONS else None


def _reverse(items: Names, kind: str) -> Control | None:
    return MultiChoice(items, label=LABELS["reverse"]) if items and kind != OPTIONS else None


def _reading(
    source: Source,
    items: Names,
    frequency: str | None,
    missing: Names | None,
    own_missing: str | None,
    order: str | None,
    usual: Names | None,
    own_orders: str | None,
    key: str | None,
    reverse: Names | None,
) -> Note:
    order, missing, reverse = usual[0] if usual else order, missing or (), reverse or ()
    reading = Reading(
        source, items, frequency, missing, order, own_missing, own_orders, key, reverse
    )
    return Note(f"{source.name}: {listed(items, 5)}", reading)


def _models(reading: Reading) -> MultiChoice:
    if reading.is_unordered:
        models, ticked = ["nominal"], ["nominal"]
    elif reading.key:
        models = ticked = ["2pl", "1pl", "3pl"]
    elif reading.is_binary:
        models, ticked = list(MODEL_NAMES), ["2pl", "1pl"]
    else:
        models, ticked = [m for m in MODEL_NAMES if not m.endswith("pl")], ["grm", "gpcm"]
    hint = "Each is set against prevalence, and against the first that is ticked."
    return MultiChoice({MODEL_NAMES[m]: m for m in models}, ticked, label="Models", hint=hint)


def _drawn(reading: Reading, models: Names) -> Control:
    return Choice(_models(reading).options, models[0] if models else None, label="Model")


def _page(items: Names) -> Control | None:
    starts = range(0, len(items), PANELS)
    pages = {f"Items {i + 1} to {min(i + PANELS, len(items))}": i for i in starts}
    return Choice(pages, label="Items to draw") if len(pages) > 1 else None


def _group(reading: Reading) -> Control:
    source = reading.source
    columns = list(CATALOGUE[source.data_set]["groups"]) if source.data_set else source.seen.groups
    options = {name: name for name in columns if name not in (*reading.items, reading.frequency)}
    first = next(iter(options), None) if source.data_set else None
    return Choice({"(none)": None} | options, first, label=LABELS["group"], resets=True)


def _groups(reading: Reading, group: str | None) -> Control | None:
    with suppress(ValueError):
        if labels := large_groups(reading, group) if group else []:
            hint = f"The first is the reference. Groups of under {SMALLEST_GROUP} are left out."
            return MultiChoice(labels, labels, label="Groups to compare", hint=hint)
    return None


CONTROLS: dict[str, Recipe] = {
    "step": Steps(STEPS, label="Step"),
    "file": picker("Your file"),
    "sample": lambda file: None if file else Choice(SAMPLES, label="Or a sample", resets=True),
    **FINDING_THE_TABLE,
    "frequency": frequency,
    "items": _items,
    "kind": _kind,
    "missing": _missing,
    "own_missing": _own_missing,
    "order": _order,
    "usual": _usual,
    "own_orders": _own_orders,
    "key": _key,
    "reverse": _reverse,
    "reading": _reading,
    "models": _models,
    "seed": Integer(0, 9999, value=0, label="Seed for the folds"),
    "compare": lambda models, seed: Run("Compare the models"),
    "drawn": _drawn,
    "check": lambda drawn: Run("Check the fit"),
    "view": Choice(VIEWS, label="Show"),
    "page": _page,
    "group": _group,
    "groups": _groups,
    "test": lambda drawn, group, groups, seed: Run("Test the items") if group else None,
    "score": lambda drawn: Run("Score the people"),
    "report": lambda drawn, groups, seed: Run("Write the report"),
}
