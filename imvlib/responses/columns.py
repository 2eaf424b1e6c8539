"""The form that every source is brought to: columns of distinct values, and an index into them.

A million responses hold only a handful of distinct values, so each is interpreted once.
Arrays, frames and labelled data are columns already; `layout` finds those of a file.
"""

import io
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import pairwise
from typing import Any, Literal

import numpy as np

from imvlib.responses.cells import NO_ANSWER, Key, as_texts, is_number, key_of, text_of
from imvlib.responses.messages import Message, ResponseError, check_size, quoted, refusing

# A column with more distinct values than this is no item, and its first ones show what it is.
MOST_VALUES_READ = 500
ENOUGH_ROWS = 12  # to tell anything from what a column holds, or does not


@dataclass(eq=False)
class Column:
    """Cell ``i`` holds ``values[index[i]]``, and is in row ``rows[i]`` of the source."""

    name: str
    values: Sequence | np.ndarray
    index: np.ndarray
    rows: Sequence[int] | np.ndarray
    is_unnamed: bool = False
    is_item: bool = False  # the source or the caller says so
    is_metadata: bool = False  # the survey software's own
    order: Sequence[str] = ()  # the categories of an ordered pandas Categorical
    value_labels: Sequence[str] = ()  # an SPSS or Stata file's, such as "1 = Never"
    categories: Sequence[str] = ()  # as declared, like `missing`, before `answers` is asked for
    missing: Sequence[str] = ()
    right: str | None = None  # the key of a multiple-choice item

    def __post_init__(self) -> None:
        self.texts = [text_of(value) for value in self.values[:MOST_VALUES_READ]]
        self.keys = [key_of(text) for text in self.texts]
        self.counts = np.bincount(self.index, minlength=len(self.keys))[:MOST_VALUES_READ].tolist()

    @cached_property
    def answers(self) -> dict[Key, int]:
        """How often each response occurs. A declared category is one even if it is called "NA"."""
        absent = (NO_ANSWER - set(map(key_of, self.categories))).union(map(key_of, self.missing))
        answers: dict[Key, int] = {}
        for key, count in zip(self.keys, self.counts, strict=True):
            if count and key not in absent:
                answers[key] = answers.get(key, 0) + count
        return answers

    @cached_property
    def numbers(self) -> list[float]:
        return sorted(key for key in self.answers if isinstance(key, float))

    def share(self, keys: Iterable[Key]) -> float:
        """The proportion of the answers that are among ``keys``."""
        return sum(self.answers.get(key, 0) for key in keys) / max(1, sum(self.answers.values()))

    def codes(self, scale: Iterable[Key]) -> np.ndarray:
        """Each cell's place in ``scale``, or -1."""
        places = {key: place for place, key in enumerate(scale) if key in self.answers}
        codes = np.array([places.get(key, -1) for key in self.keys], np.int8)
        return codes.take(self.index, mode="clip")

    def cells(self) -> list[str]:
        """The text of every cell."""
        return np.array([text_of(value) for value in self.values], object)[self.index].tolist()


@dataclass
class Sheet:
    """Columns of equal length, and what was learned on the way to them."""

    columns: list[Column]
    origin: Literal["file", "frame", "array"]
    notes: list[Message] = field(default_factory=list)
    people: list[str] | None = None
    left_out: Sequence[str] = ()  # a long table's other columns
    background: Sequence[Column] = ()  # those of them that hold one value for each person

    def __post_init__(self) -> None:
        taken, seen = set(self.names), Counter[str]()
        for column, name in zip(self.columns, self.names, strict=True):
            seen[name] += 1
            if seen[name] > 1:
                while f"{name} ({seen[name]})" in taken:
                    seen[name] += 1
                column.name = f"{name} ({seen[name]})"
                self.notes.append(Message("A repeated column name became '{}'.", column.name))

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]


def labels_in(columns: Iterable[Column]) -> dict[Key, str]:
    """Each response's commonest spelling: numbers in order, then words as first met."""
    spellings: dict[Key, Counter[str]] = defaultdict(Counter)
    for column in columns:
        for key, text, count in zip(column.keys, column.texts, column.counts, strict=True):
            if key in column.answers:
                spellings[key][text] += count
    labels = {}
    for key in sorted(spellings, key=lambda key: key if isinstance(key, float) else np.inf):
        words = [text for text, _ in spellings[key].most_common() if not is_number(text)]
        agreed = len({word.casefold() for word in words}) == 1
        labels[key] = words[0] if isinstance(key, str) or agreed else text_of(key)
    return labels


def tell_apart(*columns: Column) -> bool:
    """Whether no two rows agree in all these columns."""
    combined = np.zeros(len(columns[0].index), np.int64)
    for column in columns:
        combined = combined * len(column.values) + column.index
    return len(np.unique(combined)) == len(combined)


def factorize(numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct numbers, and each cell's place among them. Small integers need no sorting."""
    numbers = np.ascontiguousarray(numbers)
    low, high = float(np.fmin.reduce(numbers)), float(np.fmax.reduce(numbers))
    if low > -1000 and high < 10_000 and low.is_integer() and high.is_integer():
        # fmin replaces NaN, which so gets the slot after the highest number.
        filled = np.fmin(numbers, high + 1) if numbers.dtype.kind == "f" else numbers
        slots = filled.astype(np.intp)
        if numbers.dtype.kind != "f" or (numbers.itemsize > 2 and (slots == filled).all()):
            slots -= int(low)
            used = np.bincount(slots) > 0
            values = used.nonzero()[0] + low
            values[values > high] = np.nan
            places = (used.cumsum() - 1).astype(np.min_scalar_type(len(values)))
            return values, places.take(slots)
    values, index = np.unique(numbers, return_inverse=True)
    return values, index.astype(np.min_scalar_type(len(values)))


def sheet_from_memory(source: Any, header: bool | None) -> Sheet:
    """One column for each of the source's. Rows are numbered from 1 and none is dropped."""
    if hasattr(source, "iloc") and source.ndim == 2:
        return _from_frame(source)
    if isinstance(source, np.ndarray) and source.dtype.names:
        source = {name: source[name] for name in source.dtype.names}
    if isinstance(source, Mapping):
        return _from_dict(source)
    table = _as_table(source)
    names = [""] * table.shape[1]
    if len(table) and (_starts_with_names(table) if header is None else header):
        names, table = table[0], table[1:]
    check_size(*table.shape)
    return Sheet([column_of(name, j, table[:, j]) for j, name in enumerate(names)], "array")


def _as_table(source: Any) -> np.ndarray:
    if isinstance(source, list | tuple) and source and hasattr(source[0], "__len__"):
        check_size(len(source), len(source[0]))
        for i, cells in enumerate(source, start=1):
            if not hasattr(cells, "__len__") or len(cells) != len(source[0]):
                advice = "Mark each missing response with None or NaN."
                raise ResponseError("The length of row {} differs from row 1's. {}", i, advice)
        table = np.array(
            [row.tolist() if np.ma.isMaskedArray(row) else row for row in source], object
        )
    else:
        table = source if np.ma.isMaskedArray(source) else np.asarray(source)
    if table.ndim != 2:
        raise ResponseError(
            "Responses must be a file or a table with a row for each person and a column for "
            "each item, not {} of shape {}. One person's responses are written [[1, 2, 3]].",
            *(type(source).__name__, table.shape),
        )
    return table


def _starts_with_names(table: np.ndarray) -> bool:
    """Words above numbers are names."""
    if len(table) < 2 or not all(isinstance(cell, str) for cell in table[0]):
        return False
    first, second = ([text_of(cell) for cell in row] for row in table[:2])
    is_words = not any(is_number(text) or text.casefold() in NO_ANSWER for text in first)
    return is_words and any(map(is_number, second))


def _from_dict(source: Mapping) -> Sheet:
    series = [(name, column) for name, column in source.items() if hasattr(column, "iloc")]
    for (first, ours), (second, theirs) in pairwise(series):
        if not ours.index.equals(theirs.index):
            raise ResponseError(
                "The columns {} and {} have different pandas indexes. Match their rows by label "
                "with pandas.DataFrame(columns), or by position with .to_numpy().",
                *(quoted(str(first)), quoted(str(second))),
            )
    arrays = [c if isinstance(c, np.ndarray) else np.array(c, object) for c in source.values()]
    shapes = sorted({array.shape for array in arrays})
    if len(shapes) != 1 or len(shapes[0]) != 1:
        raise ResponseError("The columns must be lists of one length, not of shapes {}.", shapes)
    check_size(len(arrays[0]), len(arrays))
    return Sheet([column_of(name, j, arrays[j]) for j, name in enumerate(source)], "array")


def _from_frame(frame: Any) -> Sheet:
    check_size(*frame.shape)
    columns = [column_of(name, j, series) for j, (name, series) in enumerate(frame.items())]
    for column in columns if all(column.order for column in columns) else []:
        column.is_item = True
    labels = frame.index
    numbered = type(labels).__name__ == "RangeIndex" and (labels.start, labels.step) == (0, 1)
    return Sheet(columns, "frame", people=None if numbered else list(map(str, labels.tolist())))


def column_of(name: Any, position: int, cells: Any) -> Column:
    """A column from an array or a Series. None is no answer, whereas the text "None" is a label."""
    values: Any
    if np.ma.isMaskedArray(cells):
        cells = np.ma.filled(cells.astype(float if cells.dtype.kind in "iuf" else object), np.nan)
    if isinstance(cells.dtype, np.dtype) and cells.dtype.kind in "iuf":
        values, index = factorize(cells)
        values = values.tolist()
    elif cells.dtype == bool:
        values, index = ["False", "True"], np.asarray(cells, np.uint8)
    elif hasattr(cells, "iloc"):
        index, values = cells.factorize()  # pandas marks every kind of NA as -1
        values, index = ["", *values], (index + 1).astype(np.min_scalar_type(len(values)))
    else:
        places: dict[str, int] = {}
        texts = ("" if cell is None else str(cell) for cell in cells.tolist())
        index = np.array([places.setdefault(text, len(places)) for text in texts])
        values = list(places)
    name, rows = text_of(name), range(1, len(index) + 1)
    order = as_texts(cells.dtype.categories) if getattr(cells.dtype, "ordered", False) else []
    return Column(name or f"Item {position + 1}", values, index, rows, not name, order=order)


def sheet_from_labelled(content: Any, program: str, encoding: str | None) -> Sheet:
    """An SPSS or Stata file's columns, with their value labels and declared missing values."""
    advice = "Save it from {0} as CSV or, outside a browser, install the package pyreadstat."
    with refusing("This is a data file of {0}. " + advice, program):
        import pyreadstat
    read: Any = pyreadstat.read_sav if program == "SPSS" else pyreadstat.read_dta
    read = partial(read, encoding=encoding, output_format="dict")
    with refusing("This {} file cannot be read: {}.", program):
        _, about = read(io.BytesIO(content), metadataonly=True)
        check_size(about.number_rows or 1, about.number_columns)
        columns, about = read(io.BytesIO(content), user_missing=True)
    sheet = _from_dict(columns)
    for j, (name, column) in enumerate(zip(columns, sheet.columns, strict=True)):
        labels = about.variable_value_labels.get(name, {})
        numbers = sorted(code for code in labels if not isinstance(code, str) and code % 1 == 0)
        texts = {code: text_of(f"{code:.0f} = {labels[code]}").rstrip(" =") for code in numbers}
        ranges = [(span["lo"], span["hi"]) for span in about.missing_ranges.get(name, [])]
        ranges += [(code, code) for code in about.missing_user_values.get(name, [])]
        missing = [
            text_of(code)
            for code in dict.fromkeys([*column.keys, *column.texts, *numbers])
            if any(
                isinstance(lo, str) == isinstance(code, str) and lo <= code <= hi
                for lo, hi in ranges
            )
        ]
        values = [
            texts.get(key_of(text_of(v)), text_of(v).removesuffix(".0")) for v in column.values
        ]
        sheet.columns[j] = replace(
            column, values=values, value_labels=[*texts.values()], missing=missing
        )
    return replace(sheet, origin="file")
