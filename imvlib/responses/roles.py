"""What each column is: an item, an identifier, a group, a count or none of these.

What cannot be an item is left out and listed. What might be one, but is unlike the rest, is
refused: leaving it out or keeping it would both be guesses.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, permutations
from statistics import median_low
from typing import Any

import numpy as np

from imvlib._checks import MOST_CATEGORIES
from imvlib.responses import software
from imvlib.responses.cells import Key, key_of, positions_of
from imvlib.responses.columns import ENOUGH_ROWS, Column, Sheet, tell_apart
from imvlib.responses.messages import Message, ResponseError, listed, named, quoted
from imvlib.responses.software import matches

DATE_OR_TIME = re.compile(r"\d{1,4}[-/.]\w{1,3}[-/.]\d{1,4}|\d:\d\d")
LONGEST_USUAL_SCALE = 11  # 0 to 10
MOST_COLUMNS = 12  # of a table that could be long without saying so


def choose_items(
    sheet: Sheet, items: Any, exclude: Any, taken: dict[Column, str]
) -> tuple[list[Column], list[Column]]:
    """The items and the other columns. Those ``taken`` are the group or the counts."""

    def columns_in(names: Any, argument: str) -> list[Column]:
        return [sheet.columns[j] for j in positions_of(names, sheet.names, argument)]

    if items is None:
        reasons = (
            non_items(sheet) | dict.fromkeys(columns_in(exclude, "exclude"), "excluded") | taken
        )
        chosen = [column for column in sheet.columns if column not in reasons]
    elif exclude is None:
        reasons, chosen = taken, columns_in(items, "items")
    else:
        raise ResponseError("Give {items} or {exclude}, not both.")
    for column in taken.keys() & chosen:
        template = "{} cannot be an item as well as the {}."
        raise ResponseError(template, quoted(column.name), taken[column])
    kept = set(chosen)
    others = [column for column in sheet.columns if column not in kept]
    left_out = [quoted(name) for name in sheet.left_out]
    left_out += [quoted(c.name) + (f" ({reasons[c]})" if c in reasons else "") for c in others]
    if not chosen:
        template = "No column was taken as an item. Name the items in {items}, from {}."
        raise ResponseError(template, listed(left_out))
    if left_out:
        sheet.notes.append(Message("Left out: {}.", listed(left_out)))
    is_counted = "counts" in taken.values()
    if not is_counted and not (items is not None and all(c.is_item for c in chosen)):
        _check_no_counts(sheet, chosen, are_named=items is not None)
    if items is None:
        _check_choice(sheet, chosen, [] if is_counted else seeming_roles(sheet))
    return chosen, others


def _check_choice(sheet: Sheet, chosen: list[Column], pair: list[Column]) -> None:
    """Refuse to choose the items where that would be a guess."""
    doubts = doubtful(unkeyed := [column for column in chosen if column.right is None])
    if len(unkeyed) < len(chosen):
        doubts = {column: "has no key" for column in unkeyed if not column.is_item} | doubts
    if pair and len(set(chosen) - set(pair)) == 1:
        doubts.setdefault(pair[1], "holds each of its values once for a person")
    refuse_doubtful(doubts, pair)
    # Two-category items may sit among longer ones, but so may a yes-or-no background variable.
    short = [c.name for c in chosen if len(c.answers) == 2 and not (c.is_unnamed or c.is_item)]
    if short and median_low(len(column.answers) for column in chosen) >= 4:
        template = "Only two categories occur in {}. Leave out any that is no item with {items}."
        sheet.notes.append(Message(template, named(short)))


def refuse_doubtful(reasons: dict[Column, str], pair: Sequence[Column] = ()) -> None:
    """Refuse any doubtful columns. ``pair`` is the people and items, if the table may be long."""
    template = "Not every column looks like an item: {}. Name the items in {items}{or_exclude}."
    if pair:
        template += (
            " If this is a long table, with the people in {} and the items in {}, name those two "
            "columns and that of the responses in {long}."
        )
    if found := listed(f"{quoted(column.name)} {reason}" for column, reason in reasons.items()):
        raise ResponseError(template, found, *(quoted(column.name) for column in pair))


def non_items(sheet: Sheet) -> dict[Column, str]:
    """The columns that cannot be items, each with the reason."""
    shared = _shared(sheet.columns)
    own = "|".join(program.columns for program in software.programs_behind([sheet.names]))
    reasons = {}
    for column in sheet.columns:
        if column.is_item:
            continue
        if column.is_metadata or matches(own, column.name):
            reasons[column] = "survey metadata"
        elif _is_identifier(column, sheet):
            is_meant = matches(software.PERSON, column.name) or column is sheet.columns[0]
            reasons[column] = "identifier" if is_meant else "different in every row"
        elif not column.answers and not column.is_unnamed and not column.order:
            reasons[column] = "empty"
        elif reason := _kind_of_text(column, shared):
            reasons[column] = reason
    return reasons


def _shared(columns: Sequence[Column]) -> set[Key]:
    spread = Counter(chain.from_iterable(column.answers for column in columns))
    return {key for key, count in spread.items() if count > 1}


def _is_identifier(column: Column, sheet: Sheet) -> bool:
    """Whether a column identifies the rows, by its name or by having no value twice."""
    if matches(software.IDENTIFIER, column.name):
        return bool(column.answers)
    rows, numbers = len(column.index), column.numbers
    if len(column.values) < rows or len(column.answers) < len(column.texts):
        return False
    is_first = column is sheet.columns[0]
    nameless = column.is_unnamed and not sheet.columns[-1].is_unnamed
    if matches(software.PERSON, column.name) or (is_first and nameless):
        return rows > 3 or len(column.name) > 1  # a lone "x" may well be an item
    if not numbers:
        return is_first and rows >= ENOUGH_ROWS and not DATE_OR_TIME.search(column.texts[0])
    counts_up = numbers[-1] - numbers[0] == rows - 1 and is_first and rows >= ENOUGH_ROWS
    return all(map(float.is_integer, numbers)) and (counts_up or rows > MOST_CATEGORIES)


def _kind_of_text(column: Column, shared: set[Key]) -> str | None:
    """Why a column of words is no item: labels would recur, in it and in other columns."""
    words = [key for key in column.answers if isinstance(key, str)]
    declared = map(key_of, column.categories or column.order)
    if not words or column.share(words) <= 0.5 or column.share(declared) > 0.5:
        return None
    if all(DATE_OR_TIME.search(word) for word in words):
        return "dates or times"
    if len(words) > MOST_CATEGORIES:
        return "free text"
    if column.share(shared.intersection(words)) > 0.5:
        return None
    if 2 * len(words) > sum(column.answers.values()) or matches(software.COMMENT, column.name):
        return "free text"
    return "the same text throughout" if len(column.answers) == 1 else None


def doubtful(columns: Sequence[Column]) -> dict[Column, str]:
    """The columns whose values or names are unlike those of the other items, with the reasons."""
    used = [column for column in columns if column.answers]
    declared = [column for column in used if column.categories]
    reasons = _unlike_the_rest([c for c in used if not c.categories and not c.order])
    foreign = [c for c in declared if not c.share(map(key_of, c.categories))]
    if 0 < len(foreign) < len(declared) and len(foreign[0].index) >= ENOUGH_ROWS:
        reasons |= dict.fromkeys(foreign, "holds none of the categories")
    has_names = not all(column.is_unnamed for column in columns)
    for column in used:
        if not column.is_item and matches(software.BACKGROUND, column.name):
            reasons.setdefault(column, "is named like a background variable or a total")
        elif not column.is_item and column.is_unnamed and has_names:
            reasons.setdefault(column, "has no name")
    return {column: reasons[column] for column in used if column in reasons}


def _unlike_the_rest(columns: list[Column]) -> dict[Column, str]:
    numeric = [column for column in columns if column.share(column.numbers) >= 0.5]
    if 2 * len(numeric) < len(columns):
        shared = _shared(columns)
        alone = [column for column in columns if shared.isdisjoint(column.answers)]
        reasons = dict.fromkeys(alone if len(alone) < len(columns) else [], "shares no label")
        return reasons | dict.fromkeys(numeric, "holds numbers among columns of words")
    reasons = dict.fromkeys(set(columns) - set(numeric), "holds words among columns of numbers")
    if not numeric or len(numeric[0].index) < ENOUGH_ROWS:
        return reasons
    top = median_low(column.numbers[-1] for column in numeric)
    size = median_low(len(column.numbers) for column in numeric)
    fractions = [c.share(n for n in c.numbers if not n.is_integer()) for c in numeric]
    mostly_whole, scores = 2 * fractions.count(0) > len(numeric), None
    for j, column in enumerate(numeric):
        found = column.numbers
        beyond = sum(number > top for number in found)
        if found[0] > top + 1 or (beyond > size and len(found) > LONGEST_USUAL_SCALE):
            reasons[column] = f"holds values such as {found[0]:g} and {found[-1]:g}"
        elif mostly_whole and fractions[j] > 1 / 3:
            reasons[column] = "is full of fractions, like a mean"
        elif beyond and len(found) > 2:
            scores = np.array([*map(_first_scores, numeric)]) if scores is None else scores
            sums = [side.cumsum(axis=0)[1:] for side in (scores[:j][::-1], scores[j + 1 :])]
            if np.ptp(scores[j]) > 1 and (np.concatenate(sums) == scores[j]).all(axis=1).any():
                reasons[column] = "is the sum of other columns"
    return reasons


def _first_scores(column: Column) -> np.ndarray:
    scores = np.array([key if key in column.numbers else 0.0 for key in column.keys])
    return scores.take(column.index[:60], mode="clip")


def people_in(sheet: Sheet, others: Sequence[Column]) -> list[str] | None:
    """The column that best tells the rows apart: one named as an identifier, if it nearly does."""
    ids = [column for column in others if _is_identifier(column, sheet)]
    if not ids:
        return sheet.people
    rows = len(ids[0].index)
    meant = [c for c in ids if matches(software.PERSON, c.name) and 2 * len(c.values) >= rows]
    best = max(meant or ids, key=lambda column: len(column.values))
    if len(best.values) < rows:
        template = "{} repeats values; each row was read as its own person."
        sheet.notes.append(Message(template, quoted(best.name)))
    return best.cells()


def _check_no_counts(sheet: Sheet, items: list[Column], are_named: bool) -> None:
    """Refuse a table of patterns, in which each row would be taken for one person."""
    for column in (c for c in sheet.columns if matches(software.COUNT, c.name) and c.numbers):
        others = [item for item in items if item is not column and item.numbers]
        if column.is_item or not others or (are_named and column in items):
            continue
        # Among this many people, some would give the same answers.
        crowded = len(column.index) ** 2 > 4 * math.prod(len(item.values) for item in others)
        exceeds = column in items and column.numbers[-1] > max(c.numbers[-1] for c in others)
        if exceeds or (crowded and tell_apart(*others)):
            raise ResponseError(
                "{} seems to count the people who gave each row's responses. If so, name it in "
                "{counts}. If it is an item, name the items in {items}.",
                quoted(column.name),
            )


def seeming_roles(sheet: Sheet) -> list[Column]:
    """The person and item columns of a table that behaves like a long one, whatever its names.

    Each of the two repeats its values, but no pair of them occurs twice.
    """
    rows, last = len(sheet.columns[0].index), sheet.columns[-1]
    if last.is_item or last.is_unnamed or not 3 <= len(sheet.columns) <= MOST_COLUMNS:
        return []
    for person, item in permutations(sheet.columns, 2):
        people, items = len(person.values), len(item.values)
        many = people >= ENOUGH_ROWS or matches(software.PERSON, person.name)
        repeat = 2 * max(people, items) <= rows <= people * items <= 10 * rows
        if many and repeat and tell_apart(person, item):
            return [person, item]
    return []
