"""Next month: a saved scale and a new file give scores on the old metric."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from io import BytesIO
from typing import Any

from imvbook.study.file_controls import FINDING_THE_TABLE, Note, frequency, picker
from imvbook.study.report import scale_in
from imvbook.study.scoring import scores_of
from imvbook.study.source import Source, sample_source
from imvbook.study.words import LABELS, on_the_page, worded
from imvlib import Scale, fit_scale, load_scale, read_responses
from imvlib.explore import Choice, ControlError, Download, File, MultiChoice, Text, Upload
from imvlib.explore.controls import Control
from imvlib.explore.definition import Recipe
from imvlib.items.models import keying_of
from imvlib.responses import split_labels
from imvlib.responses.cells import key_of
from imvlib.responses.messages import listed, named

CALIBRATION, NEW_FILES = "clean.csv", ["r_export.csv", "long.csv", "missing_99.csv"]
MOST_CODES, PEOPLE_SHOWN = 60, 5


@lru_cache(1)
def _scale(saved: Upload | None) -> Note:
    if saved is None:
        scale: Scale = fit_scale(sample_source(CALIBRATION).content, progress=False)
        return Note(f"Until you choose one, this is a GRM fitted to {CALIBRATION}.", scale)
    content = BytesIO(scale_in(saved.data))
    content.name = saved.name
    scale = load_scale(content)
    turned = f" It reverses {listed(scale.reversed)} for you." * bool(scale.reversed)
    return Note(f"A scale of {listed(scale.items, 5)}.{turned}", scale)


def _sample(saved: Upload | None, file: Upload | None) -> Control | None:
    """The samples have only the sample scale's items, so they are not offered for another."""
    if file:
        return None
    return Note([], NEW_FILES[0]) if saved else Choice(NEW_FILES, label="Or a sample", resets=True)


def _items(saved: Upload | None, scale: Scale, source: Source) -> Control | None:
    if (saved and source.sample) or set(scale.items) <= set(source.seen.columns):
        return None
    return MultiChoice(list(scale.items), list(scale.items), label=LABELS["items"])


def _strange_answers(scale: Scale, source: Source) -> list[str]:
    """The answers in the file that their items neither offer nor count as missing."""
    strange: list[str] = []
    for name in (name for name in scale.items if name in source.seen.columns):
        keying = keying_of(scale.items[name])
        known = set(map(key_of, [*keying.answers, *keying.missing]))
        strange += [answer for answer in source.seen.values[name] if key_of(answer) not in known]
    return list(dict.fromkeys(strange))[:MOST_CODES]


def _missing(scale: Scale, source: Source) -> Control | None:
    hint = "The scale does not know these answers. Tick any that mean no answer."
    codes = _strange_answers(scale, source)
    return MultiChoice(codes, label=LABELS["missing"], hint=hint) if codes else None


def _order(scale: Scale, source: Source) -> Control | None:
    hint = "If one is a real answer that nobody gave before, list the whole scale, lowest first."
    return Text(label=LABELS["categories"], hint=hint) if _strange_answers(scale, source) else None


def _group(scale: Scale, source: Source) -> Control | None:
    """A scale saved from Python may have groups, each with its own prior."""
    if len(scale.groups) == 1:
        return None
    hint = f"The scale has the groups {named(scale.groups)}."
    others = [name for name in source.seen.values if name not in scale.items]
    return Choice({"(none)": None} | {n: n for n in others}, label=LABELS["group"], hint=hint)


CONTROLS: dict[str, Recipe] = {
    "saved": File(accept=".json,.html", label="Saved scale", hint="scale.json, or the report."),
    "scale": _scale,
    "file": picker("New responses"),
    "sample": _sample,
    **FINDING_THE_TABLE,
    "frequency": frequency,
    "items": _items,
    "missing": _missing,
    "order": _order,
    "group": _group,
}


def scores(
    saved: Upload | None,
    scale: Scale,
    source: Source,
    frequency: str | None,
    items: tuple[str, ...] | None,
    missing: tuple[str, ...] | None,
    order: str | None,
    group: str | None,
) -> list[Any]:
    """The first few people's scores, and a file of them all. Nothing is fitted again."""
    if saved and source.sample:
        return ["Now choose the new responses, as they were answered."]
    if not saved and not source.sample:
        raise ControlError("saved", "Choose the saved scale to score this file with.")
    if items is not None:
        if absent := [name for name in items or scale.items if name not in source.seen.columns]:
            raise ControlError(
                "items",
                f"The file has no column for {named(absent)}. Give its columns the scale's names, "
                "or untick those items to score people from the rest.",
            )
        scale = scale.select(items)

    categories, codes, key = {}, {}, {}
    for name, item in scale.items.items():
        keying = keying_of(item)
        categories[name] = _widened(list(keying.answers), split_labels(order or ""))
        offered = set(map(key_of, categories[name]))
        codes[name] = [c for c in [*keying.missing, *(missing or ())] if key_of(c) not in offered]
        if keying.right is not None:
            key[name] = keying.right
    controls = {"missing": "missing", "counts": "frequency", "group": "group"}
    with on_the_page(controls, "file"):
        options: dict[str, Any] = {"group": group, "counts": frequency, "key": key}
        options |= dict(source.options)
        data = read_responses(source.content, list(scale.items), categories, codes, **options)
        table = scores_of(scale, data)
    title = f"{source.name}: {len(table.rows):,} scored"
    if len(table.rows) > PEOPLE_SHOWN:
        title += f". The first {PEOPLE_SHOWN}"
    notes = list(map(worded, [*table.notes, *data.reading_notes]))
    first = replace(table, rows=table.rows[:PEOPLE_SHOWN], title=title, notes=notes)
    return [first, Download("scores.csv", table.to_csv())]


def _widened(answers: list[str], typed: list[str]) -> list[str]:
    """The typed scale, if it holds an item's answers in their order, and otherwise those."""
    own = list(map(key_of, answers))
    return typed if [key for key in map(key_of, typed) if key in own] == own else answers
