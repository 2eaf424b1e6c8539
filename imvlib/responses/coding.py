"""Columns to codes: each item's categories and each cell's place among them; groups; counts."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from imvlib._checks import MOST_CATEGORIES, MOST_GROUPS
from imvlib.responses.cells import OFF_THE_SCALE, Key, fold, is_number, key_of, text_of, usual_order
from imvlib.responses.columns import ENOUGH_ROWS, MOST_VALUES_READ, Column, Sheet, labels_in
from imvlib.responses.messages import Message, ResponseError, check_size, listed, named, quoted

RARE = 0.1  # of all responses
MOST_SHARED_OPTIONS = 10


def scales_of(items: Sequence[Column], sheet: Sheet) -> list[list[str]]:
    """Each item's labels: those declared, its Categorical's, its options, or the shared numbers."""
    scales = {column: list(column.categories) for column in items if column.categories}
    scales |= _own_orders([c for c in items if c not in scales and c.order])
    if choices := [c for c in items if c not in scales and c.right is not None]:
        options = labels_in(choices)
        if len(options) > MOST_SHARED_OPTIONS:  # written out, so that each item has its own
            scales |= {column: sorted(labels_in([column]).values()) for column in choices}
        elif all(isinstance(option, str) for option in options):
            scales |= dict.fromkeys(choices, sorted(options.values()))
        else:
            scales |= dict.fromkeys(choices, _numbered_scale(choices, sheet))
    if rest := [column for column in items if column not in scales]:
        shared = _numbered_scale(rest, sheet)
        for column in rest:
            own = [text for text in column.value_labels if key_of(text) in map(key_of, shared)]
            is_whole = len(own) > 1 and column.answers.keys() <= set(map(key_of, own))
            scales[column] = own if is_whole else shared
    return [scales[column] for column in items]


def check_scale(labels: Sequence[str], missing: Sequence[str]) -> None:
    """Refuse a list of categories that is no scale."""
    keys = [key_of(label) for label in labels]
    if len(keys) > MOST_CATEGORIES:
        raise ResponseError("{categories} lists {}; the limit is {}.", len(keys), MOST_CATEGORIES)
    if len(keys) < 2 or len(set(keys)) < len(keys) or "" in keys:
        raise ResponseError(
            "{categories} must list two or more different labels, lowest first, not {}.",
            named(labels) or "none",
        )
    if both := [label for label in missing if key_of(label) in keys]:
        raise ResponseError("Both {categories} and {missing} list {}. Remove one.", named(both))


def _own_orders(columns: list[Column]) -> dict[Column, list[str]]:
    """The categories of ordered Categoricals: the longest list, if it includes all the others."""
    orders = {
        column: [text for text in column.order if key_of(text) not in map(key_of, column.missing)]
        for column in columns
    }
    longest = max(orders.values(), key=len, default=[])
    if not all(set(order) <= set(longest) for order in orders.values()):
        return orders
    if any([label for label in longest if label in order] != order for order in orders.values()):
        raise ResponseError(
            "The columns order their categories differently. Give the order in {categories}, "
            "or choose columns that share a scale in {items}."
        )
    return dict.fromkeys(columns, longest)


def _numbered_scale(items: list[Column], sheet: Sheet) -> list[str]:
    """The labels of a scale that needs no guessing: evenly spaced numbers."""
    counts, labels = _pooled(items), labels_in(items)
    numbers, total = [key for key in labels if isinstance(key, float)], counts.total()
    if not total:
        raise ResponseError("Every response is missing. Check {items} and {missing}.")
    if 2 * sum(counts[number] for number in numbers) < total:
        usual = usual_order(labels.values())
        raise ResponseError(
            "The responses are labels, whose order cannot be guessed: {}.{} List them from lowest "
            "to highest (multiple-choice options in any order) in {categories}, and any that mean "
            "no answer in {missing}.",
            named(usual or labels.values(), MOST_CATEGORIES),
            " That is their usual order." * bool(usual),
        )
    steps = [high - low for low, high in pairwise(numbers)]
    # The margin admits rounded thirds: 0, 0.33, 0.67, 1.
    even = not steps or max(steps) <= 1.04 * min(steps)
    fractions = [number for number in numbers if not number.is_integer()]
    negatives = [number for number in numbers if number < 0]
    if words := [k for k in labels if isinstance(k, str) or OFF_THE_SCALE.search(labels[k])]:
        raise _refusal(items, words, "which is no point on a numbered scale")
    if 0 < sum(counts[number] for number in fractions) < (RARE if even else 1 / 3) * total:
        raise _refusal(items, fractions, "a fraction among whole numbers, as if it were imputed")
    if len(numbers) > MOST_CATEGORIES:
        raise ResponseError(
            "The responses take {:,} or more values, such as {:g}, and the limit is {} "
            "categories. Name the ordered items in {items}, or group the values.",
            *(len(numbers), numbers[-1], MOST_CATEGORIES),
        )
    if not even:
        gap = steps.index(max(steps))
        stray = numbers[gap + (2 * sum(counts[number] for number in numbers[: gap + 1]) >= total)]
        raise ResponseError(
            "The codes are not evenly spaced: {}. For instance, item {} has {} in row {}. List "
            "codes that mean no answer in {missing}, or the whole scale in {categories}, or "
            "leave out a column that is no item with {items}{or_counts}.",
            *(_with_counts(items, numbers), *_locate(items, [stray])),
        )
    # Codes from 0 with -1 for missing are evenly spaced too, so -1 needs more evidence.
    if -1 in numbers and 0 in numbers and not numbers[0] <= min(-2, -numbers[-1]):
        plausible = _has_blanks(items) or (sheet.origin == "file" and numbers[-1] == 1)
        if sum(counts[number] for number in negatives) < RARE * total or not plausible:
            raise _refusal(items, negatives, "which could be part of the scale or mean no answer")
        sheet.notes.append(
            Message("-1 was read as a category. If it means no answer, use {missing}.")
        )
    return list(labels.values())


def encode(items: Sequence[Column], scales: list[list[str]], sheet: Sheet) -> np.ndarray:
    """The persons × items matrix of places in each item's scale, with -1 for no answer."""
    codes = np.empty((len(items), len(items[0].index)), dtype=np.int8)
    for row, column, labels in zip(codes, items, scales, strict=True):
        keys = [key_of(label) for label in labels]
        if len(column.values) > MOST_VALUES_READ or len(keys) > MOST_CATEGORIES:
            raise ResponseError(
                "Item {} has {:,} different values. Round them, or leave it out with {items}.",
                *(quoted(column.name), len(column.values)),
            )
        if column.answers.keys() - keys:
            alike = [other for other, scale in zip(items, scales, strict=True) if scale == labels]
            strays = [key for key in labels_in(alike) if key not in keys]
            raise _refusal(alike, strays, f"which is not among the categories {named(labels, 50)}")
        row[:] = column.codes(keys)
    with_none = [column for column in items if "None" in column.categories and not column.order]
    is_frame = sheet.origin == "frame" and codes.shape[1] >= ENOUGH_ROWS
    if is_frame and with_none and "none" not in _pooled(with_none) and _has_blanks(with_none):
        raise ResponseError(
            "No response is 'None', which pandas reads as missing. Pass the file itself, or read "
            "it with keep_default_na=False. If nobody chose it, remove it from {categories}."
        )
    return codes.T


def _refusal(items: Sequence[Column], strays: Sequence[Key], reason: str) -> ResponseError:
    return ResponseError(
        "Item {} has {} in row {}, {}. Such responses: {}. List those that mean no answer in "
        "{missing}, or the whole scale in {categories}, or choose other columns in {items}.",
        *(*_locate(items, strays), reason, _with_counts(items, strays)),
    )


def _pooled(items: Sequence[Column]) -> Counter[Key]:
    counts: Counter[Key] = Counter()
    for column in items:
        counts.update(column.answers)
    return counts


def _has_blanks(items: Sequence[Column]) -> bool:
    return any(sum(column.answers.values()) < len(column.index) for column in items)


def _shown(text: str) -> str:
    return text if is_number(text) else quoted(text)


def _locate(items: Sequence[Column], strays: Sequence[Key]) -> tuple[str, str, int]:
    """The item, text and row of one of the stray responses."""
    odd = set(strays)
    column, key = next((column, key) for column in items for key in column.answers if key in odd)
    cell = int(column.codes([key]).argmax())
    return quoted(column.name), _shown(column.texts[column.index[cell]]), int(column.rows[cell])


def _with_counts(items: Sequence[Column], keys: Sequence[Key]) -> str:
    counts, labels = _pooled(items), labels_in(items)
    times = {key: "once" if counts[key] == 1 else f"{counts[key]:,} times" for key in keys}
    return listed((f"{_shown(labels[key])} ({times[key]})" for key in keys), 20)


def group_labels(column: Column, notes: list[Message]) -> list[str]:
    """Each row's group, in one spelling, or "" where it has none."""
    spellings: dict[str, str] = {}
    labels = []
    for text, key in zip(column.texts, column.keys, strict=True):
        label = text_of(key) if is_number(text) else text  # the classes 7-A and 7-B stay apart
        labels.append(spellings.setdefault(fold(label), label) if key in column.answers else "")
    if not 0 < len(spellings) <= MOST_GROUPS or len(column.values) > len(labels):
        raise ResponseError(
            "{} holds {} labels, so it cannot be the {group} column, which may have up to {}.",
            *(quoted(column.name), "too many" if spellings else "no", MOST_GROUPS),
        )
    groups = np.array(labels, object)[column.index].tolist()
    if "" in groups:
        notes.append(Message("Rows with no {}: {:,}.", quoted(column.name), groups.count("")))
    return groups


def rows_counted(column: Column, items: int) -> np.ndarray:
    """The number of each row of a table of patterns, once for each person that it stands for."""
    counts = [key_of(text) for text in column.cells()]
    for count, row in zip(counts, column.rows, strict=True):
        if isinstance(count, str) or count < 0 or not count.is_integer():
            raise ResponseError(
                "{counts} needs whole numbers of people, but {} has {!r} in row {}.",
                *(quoted(column.name), count, row),
            )
    check_size(sum(map(float, counts)), items)
    return np.repeat(np.arange(len(counts)), np.array(counts, int))
