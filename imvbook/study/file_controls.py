"""The controls that find a table in a file. Both of the chapter's forms start with them.

Each names the file, so that another file, sample or sheet starts it afresh.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from imvbook.study.source import Source, sample_source
from imvbook.study.words import LABELS, ON_THE_PAGE, on_the_page
from imvlib import explore
from imvlib.explore import Choice, File, Text, Toggle, Upload
from imvlib.explore.controls import Control
from imvlib.explore.definition import Recipe
from imvlib.responses import sheet_names, software, split_labels
from imvlib.responses.messages import named

AUTOMATIC: dict[str, Any] = {"Automatic": None}
SEPARATORS = {"Comma": ",", "Semicolon": ";", "Tab": "\t", "Bar": "|", "Space": " "}
MORE = {
    "encoding": Text(placeholder="Automatic, or cp1251, say"),
    "separator": Choice(AUTOMATIC | SEPARATORS),
    "header": Choice(AUTOMATIC | {"Names": True, "Responses": False}),
    "long": Text(placeholder="person, item, response"),
}


@dataclass
class Note(explore.Note):
    """A note that sums up the controls before it, and hands that on to those after it."""

    summary: Any = field(default=None, repr=False)

    def argument(self, setting: Any) -> Any:
        return self.summary


def picker(label: str) -> File:
    """A picker for a file of responses."""
    hint = "CSV or .xlsx. On the website it never leaves your browser."
    return File(accept=".csv,.tsv,.txt,.xlsx,.sav,.dta", label=label, hint=hint)


@lru_cache(2)
def _sheet(file: Upload | None) -> Control | None:
    with on_the_page({}, "file"):
        sheets = sheet_names(file.data) if file else []
    return Choice(sheets, label=LABELS["sheet"], resets=True) if len(sheets) > 1 else None


def _option(name: str) -> Recipe:
    control = MORE[name]
    control.label, control.resets = LABELS[name], True
    return lambda file, sample, sheet, more: control if more else None


def _source(
    file: Upload | None,
    sample: str | None,
    sheet: str | None,
    encoding: str | None,
    separator: str | None,
    header: bool | None,
    long: str | None,
) -> Note:
    given = {"sheet": sheet, "encoding": (encoding or "").strip() or None, "separator": separator}
    every = given | {"header": header, "long": tuple(split_labels(long or "")) or None}
    options = tuple((name, value) for name, value in every.items() if value is not None)
    source = Source(file.name, file.data, options) if file else sample_source(str(sample), options)
    with on_the_page({name: name for name in MORE}, "file"):
        return Note(long_advice(source) or [], source)


def long_advice(source: Source) -> str:
    """What to do about a table that seems to be long, under names that give no hint of it."""
    if not (roles := source.seen.long):
        return ""
    rest = [name for name in source.seen.columns if name not in roles]
    return (
        "This looks like a long table, with a row for each response. If so, name its person, item "
        f"and response columns in {ON_THE_PAGE['long']}, such as {named([*roles, rest[-1]])}."
    )


def seeming_counts(columns: Iterable[str]) -> list[str]:
    """The columns that are named as if they counted people."""
    return [name for name in columns if software.matches(software.COUNT, name)]


def frequency(source: Source, more: bool) -> Control | None:
    """The column that counts people in a table of patterns, if there may be one."""
    columns = source.seen.columns
    if not more and not seeming_counts(columns):
        return None
    hint = "For a table of patterns: the column that says how many people each row stands for."
    options = {"(none)": None} | {name: name for name in columns}
    return Choice(options, label=LABELS["counts"], hint=hint)


FINDING_THE_TABLE: dict[str, Recipe] = {
    "sheet": _sheet,
    "more": Toggle(label="More options"),
    **{name: _option(name) for name in MORE},
    "source": _source,
}
