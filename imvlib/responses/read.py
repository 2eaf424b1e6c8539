"""The steps of reading, run in order, and a first look that stops halfway."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from imvlib._checks import MOST_CATEGORIES
from imvlib.responses import behaviour, coding, columns, files, roles
from imvlib.responses.cells import as_labels, as_texts, key_of, positions_of
from imvlib.responses.columns import Column, Sheet, column_of, labels_in
from imvlib.responses.data import Responses
from imvlib.responses.layout import sheet_from_grid, widen
from imvlib.responses.messages import Message, ResponseError, named, quoted
from imvlib.tables import Table, Tabular

MOST_GROUPS_OFFERED = 12


def read_responses(
    source: Any,
    items: Sequence[str] | None = None,
    categories: Sequence[Any] | Mapping[str, Sequence[Any]] | None = None,
    missing: Any = None,
    reverse: Sequence[str] | None = None,
    *,
    group: Any = None,
    counts: Any = None,
    key: Mapping[str, Any] | None = None,
    exclude: Sequence[str] | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    sheet: str | int | None = None,
    header: bool | None = None,
    long: Sequence[str] | None = None,
) -> Responses:
    """Read ordered responses, refusing whatever would need a guess.

    Parameters
    ----------
    source : path, bytes, open file, DataFrame, array, dict of columns or list of rows
        CSV, TSV, xlsx or, with pyreadstat, SPSS or Stata. Wide, with a row for each person, or
        long, with the columns ``id``, ``item`` and ``resp``.
        At most 100 million cells and 50 categories.
    items : list of str, optional
        The items, in the order wanted. By default, every column apart from identifiers,
        timestamps, free text and the survey software's metadata. For an array or a list of rows
        without a header, it may give every column its name.
    categories : list or dict, optional
        The whole scale, lowest first, or a dict of such lists by item. Needed for words, and for
        numbers that are unevenly spaced or out of order.
    missing : list or dict, optional
        Codes that mean no answer, besides empty cells, ``NA``, ``N/A``, ``.`` and the like,
        or a dict of such lists by column.
    reverse : list of str, optional
        Reverse-keyed items, whose codes are turned round.
    group : str or list, optional
        The column that holds each person's group, or the labels themselves.
    counts : str or list, optional
        For a table of patterns, the column that says how many people each row stands for.
    key : dict, optional
        The right option of each multiple-choice item, which is then scored 0 or 1.
    exclude : list of str, optional
        Columns that are not items, where that is a shorter list than ``items``.
    encoding, separator : str, optional
        For a text file whose own are not recognised.
    sheet : str or int, optional
        For a workbook with several tables: a name, or a position from 0.
    header : bool, optional
        Whether the first row holds names, where that is unclear.
    long : list of str, optional
        The person, item and response columns of a long table that has other names for them.

    Raises
    ------
    ResponseError
        A ValueError that names the cause and the argument that settles it.

    Examples
    --------
    >>> data = read_responses(b"id,Sleep,Mood\\nann,1,2\\nbo,3,99\\ncy,2,1", missing=[99])
    >>> data.items, data.categories, data.people
    (['Sleep', 'Mood'], ['1', '2', '3'], ['ann', 'bo', 'cy'])
    >>> data.codes.tolist()
    [[0, 1], [2, -1], [1, 0]]
    """
    table = _sheet_of(source, encoding, separator, sheet, header, long)
    if items is not None and table.origin == "array":
        _name_by_position(table, as_texts(items))
    grouping = _column_for(table, group, "group")
    counting = _column_for(table, counts, "counts")
    taken = {c: role for c, role in [(grouping, "group"), (counting, "counts")] if c}
    _declare(table, categories, missing, key, taken)
    if header is None and table.origin == "file":
        _check_names_are_no_labels(table)
    chosen, others = roles.choose_items(table, items, exclude, taken)

    scales = coding.scales_of(chosen, table)
    data = Responses(
        items=[column.name for column in chosen],
        codes=coding.encode(chosen, scales, table),
        categories=scales[0],
        item_categories=scales,
        people=roles.people_in(table, [column for column in others if column not in taken]),
        group=coding.group_labels(grouping, table.notes) if grouping else None,
        missing={column.name: list(column.missing) for column in chosen if column.missing},
        left_out=[*table.left_out, *(column.name for column in others)],
        reading_notes=table.notes,
    )
    if counting:
        data = data.select(people=coding.rows_counted(counting, len(chosen)))
    data = data.score({c.name: c.right for c in chosen if c.right is not None})
    _check_behaviour(data, chosen, are_named=items is not None)
    return data.reverse(reverse)


def as_responses(data: Any) -> Responses:
    """``data`` itself if it has been read already, and otherwise ``read_responses(data)``.

    >>> as_responses([[0, 1], [2, None]]).items
    ['Item 1', 'Item 2']
    """
    return data if isinstance(data, Responses) else read_responses(data)


def _sheet_of(
    source: Any,
    encoding: str | None,
    separator: str | None,
    sheet: str | int | None,
    header: bool | None,
    long: Sequence[str] | None,
) -> Sheet:
    """The source as a wide table. The arguments are those of `read_responses`."""
    if isinstance(source, Responses):
        raise ResponseError("These responses are read already. Use their select method.")
    content, notes = files.content_of(source), list[Message]()
    if content is None:
        return widen(columns.sheet_from_memory(source, header), long)
    if (kind := files.kind_of(content)) in ("SPSS", "Stata"):
        return widen(columns.sheet_from_labelled(content, str(kind), encoding), long)
    grid = files.grid_of(content, encoding, separator, sheet, notes)
    return widen(sheet_from_grid(grid, header, notes), long)


def _name_by_position(table: Sheet, names: list[str]) -> None:
    if all(column.is_unnamed for column in table.columns) and set(names) - set(table.names):
        if len(names) != len(table.columns):
            raise ResponseError(
                "The table has {} columns without names, but there are {} items: {}.",
                *(len(table.columns), len(names), named(names)),
            )
        for column, name in zip(table.columns, names, strict=True):
            column.name = name


def _column_for(table: Sheet, given: Any, argument: str) -> Column | None:
    """The column that ``group`` or ``counts`` names, or else one made of the values given."""
    if given is None:
        return None
    every, rows = [*table.columns, *table.background], len(table.columns[0].index)
    names = [column.name for column in every]
    if not np.ndim(given):
        if given in table.left_out and given not in names:
            raise ResponseError("{} differs between the rows of one person.", quoted(given))
        return every[positions_of(given, names, argument)[0]]
    if np.shape(given) != (rows,):
        template = " must name a column, or give one value for each of the {} rows, not {}."
        raise ResponseError("{" + argument + "}" + template, rows, len(given))
    return column_of(argument, 0, given if np.ma.isMaskedArray(given) else np.array(given, object))


def _declare(table: Sheet, categories: Any, missing: Any, key: Any, taken: Mapping) -> None:
    """Tell each column what was declared for it. One list is for all columns but those taken."""
    every = [*table.columns, *table.background]

    def by_column(given: Any, argument: str) -> dict[Column, list[str]]:
        if not isinstance(given, Mapping):
            labels = as_labels(given)
            return {c: labels for c in every if given is not None and c not in taken}
        places = positions_of(given, [column.name for column in every], argument)
        return dict(zip((every[j] for j in places), map(as_labels, given.values()), strict=True))

    lists = categories.values() if isinstance(categories, Mapping) else [categories]
    if any(isinstance(labels, set | frozenset) for labels in lists):
        raise ResponseError("{categories} must be a list, lowest first: a set has no order.")
    if key is not None and not isinstance(key, Mapping):
        raise ResponseError("{key} must be a dict that gives each item's right option.")
    for column, codes in by_column(missing, "missing").items():
        column.missing = list(dict.fromkeys([*column.missing, *codes]))
    for column, labels in by_column(categories, "categories").items():
        coding.check_scale(labels, column.missing)
        column.categories = labels
        column.is_item |= isinstance(categories, Mapping)
    for column, right in by_column(key, "key").items():
        column.right, column.is_item = " or ".join(right), True  # scoring refuses all but one


def _check_names_are_no_labels(table: Sheet) -> None:
    """Refuse a header that seems to be the first person's responses."""
    words = [c for c in table.columns if isinstance(key_of(c.name), str) and not c.is_item]
    if found := [c.name for c in words if key_of(c.name) in map(key_of, c.categories)]:
        raise ResponseError(
            "The first row holds {}, like the responses. Add a row of item names, or say whether "
            "there is one in {header}.",
            named(found),
        )


def _check_behaviour(data: Responses, items: list[Column], are_named: bool) -> None:
    """Refuse a stranger or a misplaced code, unless the caller has vouched for it."""
    unsure = [not (are_named or column.is_item or column.is_unnamed) for column in items]
    if any(unsure):
        strangers = np.flatnonzero(behaviour.unrelated(data.codes) & unsure)
        roles.refuse_doubtful({items[j]: behaviour.UNRELATED for j in strangers})
    inferred = np.array([not (column.categories or column.order) for column in items])
    if inferred.any() and (found := behaviour.misplaced_code(data.codes, inferred)):
        end, code, places = found
        label = data.item_categories[places[0]][code]
        raise ResponseError(
            "The code {} does not behave like the {} category of {}: on the other items, those "
            "who gave it are less extreme than those who gave the next code. If it means no "
            "answer, such as “don't know”, list it in {missing}. Otherwise one of those two codes "
            "is out of place: list the whole scale in its true order in {categories}.",
            *(label, end, named(data.items[j] for j in places)),
        )


@dataclass(frozen=True, repr=False)
class Preview(Tabular):
    """What a source holds, before any choice is made.

    Attributes
    ----------
    columns : list of str
        Everything that ``items`` could name.
    items : list of str
        The columns that look like the items.
    labels : list of str
        The responses in those: numbers in order, then words, whose order means nothing.
    values : dict
        The responses in each column, up to 500.
    reasons : dict
        Why each of the other columns does not look like an item.
    groups : list of str
        The columns that ``group`` could name, with 2 to 12 labels. Likely items come last.
    long : list of str
        The person and item columns, if the table seems to be long under other names.
    """

    columns: list[str]
    items: list[str]
    labels: list[str]
    values: dict[str, list[str]]
    reasons: dict[str, str]
    groups: list[str]
    long: list[str]

    def table(self) -> Table:
        """Each column, what it seems to be and its first values."""
        rows = [[c, self.reasons.get(c, "item"), named(self.values[c], 6)] for c in self.columns]
        return Table(["Column", "Looks like", "Values"], rows)


def preview(
    source: Any,
    *,
    encoding: str | None = None,
    separator: str | None = None,
    sheet: str | int | None = None,
    header: bool | None = None,
    long: Sequence[str] | None = None,
) -> Preview:
    """List a source's columns and labels. It refuses only a source with no readable table.

    >>> seen = preview(b"id,Sleep,Mood\\n1,Mild,None\\n2,None,Mild")
    >>> seen.items, seen.labels, seen.reasons
    (['Sleep', 'Mood'], ['Mild', 'None'], {'id': 'identifier'})
    """
    table = _sheet_of(source, encoding, separator, sheet, header, long)
    reasons = roles.non_items(table)
    reasons |= roles.doubtful([column for column in table.columns if column not in reasons])
    numeric = [c for c in table.columns if c not in reasons and not (c.is_item or c.is_unnamed)]
    if numeric:
        codes = np.array([column.codes(column.numbers[:MOST_CATEGORIES]) for column in numeric]).T
        strangers = np.flatnonzero(behaviour.unrelated(codes))
        reasons |= {numeric[j]: behaviour.UNRELATED for j in strangers}
    likely = [column for column in table.columns if column not in reasons]
    every = [*table.background, *reasons, *likely]
    return Preview(
        columns=table.names,
        items=[column.name for column in likely],
        labels=list(labels_in(likely).values()),
        values={c.name: list(labels_in([c]).values()) for c in [*table.columns, *table.background]},
        reasons={column.name: reason for column, reason in reasons.items()},
        groups=[c.name for c in every if 2 <= len(c.answers) <= MOST_GROUPS_OFFERED],
        long=[column.name for column in roles.seeming_roles(table)],
    )
