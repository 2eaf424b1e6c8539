"""Cells to a wide table.

A file's table lies below its title, under its header and above its footer. A long table, with a
row for each response, is then given a column for each item.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from imvlib.responses import software
from imvlib.responses.cells import NO_ANSWER, Key, fold, is_number, key_of, positions_of, text_of
from imvlib.responses.columns import Column, Sheet, factorize, tell_apart
from imvlib.responses.files import Grid
from imvlib.responses.messages import Message, ResponseError, check_size, listed, named, quoted
from imvlib.responses.software import PERSON, matches

ROWS_SEARCHED = 200
ENOUGH_ROWS = 10  # to trust that a value absent from them is no response
SUMMARY = re.compile(r"(grand )?(totals?|sum|means?|average|median|sd|std\.?|count|min|max):?")
DIGITS = re.compile(r"\d+")
UNIT = re.compile(r"-|\(.*\)|\[.*\]")


def sheet_from_grid(grid: Grid, header: bool | None, notes: list[Message]) -> Sheet:
    """The table's columns, with a note on every row that was passed over."""
    start = _title_rows(grid)
    grid = _without(grid, slice(start), "above the table", notes)
    names, body = [""] * grid.cells.shape[1], grid
    metadata: set[int] = set()
    has_header = _has_header(grid) if header is None else header
    if has_header:
        names, metadata, body = _split_header(grid, notes)
    elif start and header is None:
        raise ResponseError(
            "No row of item names was found, so it is unclear whether the responses start in "
            "row {} or above it. Add the names, or say that there are none in {header}. If "
            "the rows differ in length, name the character between their cells in {separator}.",
            grid.rows[0],
        )
    else:
        notes.append(Message("The first row was read as responses. If not, say so in {header}."))
    body = _without(body, slice(_footer_start(body), None), "below the table", notes)
    if not len(body):
        raise ResponseError("The file has no responses below its header, {}.", named(names))
    names = _fit_names(names, int(grid.lengths[0]), body, notes)

    columns: list[Column] = []
    for j, name in enumerate(names):
        if name or body.cells[:, j].any() or (not has_header and 0 < j < len(names) - 1):
            used, index = factorize(body.cells[:, j])
            values = body.texts[used.astype(np.intp)]
            shown = name or (f"Column {j + 1}" if has_header else f"Item {len(columns) + 1}")
            columns.append(Column(shown, values, index, body.rows, not name))
            columns[-1].is_metadata = j in metadata
    return Sheet(columns, "file", notes)


def _without(grid: Grid, rows: slice | np.ndarray, why: str, notes: list[Message]) -> Grid:
    """The other rows, with a note on these."""
    if not len(skipped := grid[rows]):
        return grid
    first = quoted(" ".join(filter(None, skipped.row(0))))
    numbers = ("row " if len(skipped) == 1 else "rows ") + listed(map(str, skipped.rows), 5)
    notes.append(Message("Skipped {} {}: {}.", numbers, why, first))
    return grid[np.delete(np.arange(len(grid)), rows)]


def _title_rows(grid: Grid) -> int:
    """A title fills at most half the columns, with something that the table does not hold.

    So may a program's first header, where it leaves the items' names to the second.
    """
    top = grid.cells[:ROWS_SEARCHED]
    filled = np.count_nonzero(top, axis=1)
    width = np.median(filled[len(top) // 2 :])
    for i in range(len(top)):
        texts = list(filter(None, grid.row(i)))
        if not texts or texts[0].startswith("# "):
            continue
        if _like_data(grid, i) == len(texts) or any(p.names for p in _programs(grid[i:])):
            return i
        above_header = (
            i + 2 < len(top) and filled[i] < filled[i + 1] and _is_second_header(grid[i:])
        )
        if 2 * filled[i] > max(width, min(filled.max(), 4)) and not above_header:
            return i
    return 0


def _like_data(grid: Grid, i: int) -> int:
    """How many cells of a row turn up below it, or differ only in digits from the next row's."""
    row, below = grid.cells[i], grid.cells[i + 1 : i + ROWS_SEARCHED]
    if not len(below):
        return 0
    # Names may be repeated in a second header, or wherever two files were pasted together.
    others = np.where((below == row).all(axis=1)[:, None], 0, below)
    others[0, others[0] == row] = 0
    recurs = np.isin(row, others).tolist()
    is_alone = np.count_nonzero(row) == 1
    return sum(
        again
        or (text != under and DIGITS.sub("0", text) == DIGITS.sub("0", under) and not is_alone)
        for text, under, again in zip(grid.row(i), grid.row(i + 1), recurs, strict=True)
        if text
    )


def _has_header(grid: Grid) -> bool:
    first, below = grid.row(0), grid[1:ROWS_SEARCHED]
    if matches(software.IDENTIFIER, first[0]):
        return True
    filled = [text for text in first if text.casefold() not in NO_ANSWER]
    numbers = [key_of(text) for text in filled if is_number(text)]
    seen = _keys_in(below)
    runs = [list(range(start, start + len(numbers))) for start in (0, 1)]
    if len(numbers) > 2 and numbers in runs:
        if not first[0] or (len(below) >= ENOUGH_ROWS and numbers[-1] not in seen):
            return True
        raise ResponseError(
            "The first row, {}, could be item names or a person's responses. Give the items "
            "names with letters in them, or say whether there is a header in {header}.",
            listed(filled),
        )
    if len(below) >= ENOUGH_ROWS and seen.isdisjoint(numbers) and len(numbers) > 1:
        return True
    responses = max(len(numbers), _like_data(grid, 0) - sum(map(bool, first)) + len(filled))
    return responses < 2 and 2 * responses < len(filled)


def _programs(grid: Grid) -> list[software.Program]:
    return software.programs_behind([grid.row(i) for i in range(min(3, len(grid)))])


def _split_header(grid: Grid, notes: list[Message]) -> tuple[list[str], set[int], Grid]:
    """The names, the columns that the survey software marks as its own, and the people's rows."""
    names, programs, metadata = grid.row(0), _programs(grid), set()
    body = grid[max(len(program.signs) for program in programs) :]
    if len(body) == len(grid) - 1 > 1 and _is_second_header(grid):
        body = _without(body, slice(1), "as a second header", notes)
    if not any(map(is_number, names)):
        repeats = (body.cells == grid.cells[0]).all(axis=1)
        body = _without(body, repeats, "as the header repeated", notes)
    for program in programs:
        for j, heading in enumerate(grid.row(len(program.signs) - 1)):
            if matches(program.columns, heading):
                metadata.add(j)
            if matches(program.names, heading):
                names[j] = heading
            for _, cell, why in (rule for rule in program.rows if matches(rule[0], heading)):
                marks = [i for i in np.unique(body.cells[:, j]) if matches(cell, body.texts[i])]
                body = _without(body, np.isin(body.cells[:, j], marks), why, notes)
    return names, metadata, body


def _is_second_header(grid: Grid) -> bool:
    """Whether the second row holds distinct wordings, or units, that occur nowhere below it."""
    texts = [text for name, text in zip(grid.row(0), grid.row(1), strict=True) if name]
    keys = set(map(key_of, texts))
    if not any(texts) or not all(isinstance(key, str) for key in keys):
        return False
    below = _keys_in(grid[2:ROWS_SEARCHED])
    if all(map(UNIT.fullmatch, filter(None, texts))):
        return (keys - {""}).isdisjoint(below)
    is_telling = len(grid) > ENOUGH_ROWS or any(isinstance(key, float) for key in below)
    return is_telling and len(keys) >= max(2, len(texts)) and keys.isdisjoint(below | NO_ANSWER)


def _keys_in(grid: Grid) -> set[Key]:
    return {key_of(text_of(text)) for text in grid.texts[np.unique(grid.cells)]}


def _footer_start(body: Grid) -> int:
    """A footer is a row of totals or means, or words where a row should be."""
    end = len(body)
    while end > max(1, len(body) - ROWS_SEARCHED):
        texts = list(filter(None, body.row(end - 1))) or [""]
        j = int(np.argmax(body.cells[end - 1] > 0))
        above = body.cells[: end - 1, j]
        if not isinstance(key_of(texts[0]), str) or body.cells[end - 1, j] in above:
            break
        # A lone word or name may be a person who answered nothing, unless it is set apart.
        apart = body.rows[end - 1] > body.rows[max(0, end - 6)] + min(5, end - 1)
        short = body.separator and body.lengths[end - 1] < body.lengths[0]
        remark = len(texts) == 1 and (apart or short or texts[0].count(" ") > 1)
        caption = len(texts) <= 2 and re.search(":( |$)", texts[0])
        if not ((j == 0 and (remark or caption)) or SUMMARY.fullmatch(texts[0].casefold())):
            break
        end -= 1
    return end


def _fit_names(names: list[str], length: int, body: Grid, notes: list[Message]) -> list[str]:
    """Line the names up with the rows, which may be longer or shorter than the header."""
    beyond = body.cells[:, length:].any(axis=1)
    if body.separator and beyond.any():
        are_ids = len(np.unique(body.cells[:, 0])) == len(body) > 1
        if are_ids and (body.lengths == length + 1).all() and not matches(PERSON, names[0]):
            return ["", *names[:-1]]  # R's write.table gives the row names no header
        i = int(beyond.argmax())
        raise ResponseError(
            "Row {} has {} cells where the first row has {}: {}. Remove the extra cell, or put "
            "quotation marks round text that contains the separator.",
            *(body.rows[i], body.lengths[i], length, named(body.row(i)[: body.lengths[i]])),
        )
    needed = max((j + 1 for j, name in enumerate(names) if name), default=length)
    short = body.rows[body.lengths < needed]
    if len(short) and body.separator == " ":
        raise ResponseError(
            "Row {} has too few cells, and spaces cannot show which one is missing. Write NA "
            "for it, or name another character in {separator}.",
            short[0],
        )
    if len(short) and body.separator:
        template = "Rows that end early were read as missing their last responses: {}."
        notes.append(Message(template, listed(map(str, short))))
    return names


def widen(sheet: Sheet, long: Sequence[str] | None) -> Sheet:
    """People and items in order of first appearance. A wide sheet is returned as it is."""
    roles = _long_roles(sheet, long)
    if not roles:
        return sheet
    person, item, response = roles
    others = [column for column in sheet.columns if column not in roles]
    people, row = _in_order_seen(person, same=str)  # generated identifiers do differ by case
    items, place = _in_order_seen(item, same=lambda name: fold(name).rstrip("."))
    check_size(len(people), len(items))

    source = np.full((len(items), len(people)), -1, dtype=np.int32)
    source[place, row] = np.arange(len(row))
    repeated = np.flatnonzero(source[place, row] != np.arange(len(row)))
    if len(repeated):
        i = int(repeated[0])
        simplest_first = sorted(others, key=lambda column: len(column.values))
        apart = [
            c for c in simplest_first if len(c.values) < len(row) and tell_apart(*roles[:2], c)
        ]
        advice = "Keep one row for each pair."
        if apart:
            advice = f"The column {quoted(apart[0].name)} explains them: keep one of its values."
        raise ResponseError(
            "{:,} rows repeat a person–item pair, such as {} and {} in rows {} and {}. {} "
            "Responses are never averaged.",
            *(len(repeated), quoted(people[row[i]]), quoted(items[place[i]])),
            *(person.rows[i], person.rows[int(source[place[i], row[i]])], advice),
        )

    # A pair that has no row is at -1 in `source`, and so takes the blank added at the end.
    values = np.array([*response.values, ""], dtype=object)
    cells = np.concatenate([response.index, [len(values) - 1]], dtype=np.int32)
    rows, columns = np.asarray(response.rows, dtype=np.int32), []
    for name, taken in zip(items, source, strict=True):
        used, index = factorize(cells[taken])
        column = replace(response, name=name, values=values[used.astype(int)], index=index)
        column.rows, column.is_item, column.is_unnamed = rows[taken], True, False
        columns.append(column)
    last = source.max(axis=0)  # each person's last row
    background = [
        replace(column, index=column.index[last], rows=rows[last])
        for column in others
        if np.array_equal(column.index[last][row], column.index)
    ]
    left_out = [column.name for column in others]
    return Sheet(columns, sheet.origin, sheet.notes, people, left_out, background)


def _long_roles(sheet: Sheet, long: Sequence[str] | None) -> list[Column]:
    """The person, item and response columns, if the caller or the names say which they are."""
    if long is not None:
        if len(places := positions_of(long, sheet.names, "long")) != 3:
            raise ResponseError("{long} must name the person, item and response columns.")
        return [sheet.columns[j] for j in places]
    items = [c for c in sheet.columns if matches(software.ITEM, c.name)]
    responses = items and [c for c in sheet.columns if matches(software.RESPONSE, c.name)]
    if not responses:
        return []
    people = [c for c in sheet.columns if matches(PERSON, c.name) and c not in items]
    roles = [
        [column for column in found if matches(usual, column.name)] or found
        for found, usual in [(people, "id"), (items, "item"), (responses, "resp")]
    ]
    if any(len(found) != 1 for found in roles):
        raise ResponseError(
            "This looks like a long table, with the columns {}. Call the person, item and "
            "response columns id, item and resp, or name them in {long}.",
            named(sheet.names),
        )
    return [found[0] for found in roles]


def _in_order_seen(column: Column, same: Callable[[str], str]) -> tuple[list[str], np.ndarray]:
    """The distinct texts as first spelt, and each cell's place among them."""
    _, first = np.unique(column.index, return_index=True)
    places: dict[str, tuple[int, str]] = {}
    place_of = np.zeros(len(column.values), dtype=np.int32)
    for cell in np.sort(first).tolist():
        value = column.index[cell]
        text = text_of(column.values[value])
        if text in ("", "NA"):
            raise ResponseError(
                "Row {} has no {}. Fill it in, or remove the row.",
                *(column.rows[cell], quoted(column.name)),
            )
        place_of[value] = places.setdefault(same(text), (len(places), text))[0]
    return [text for _, text in places.values()], place_of[column.index]
