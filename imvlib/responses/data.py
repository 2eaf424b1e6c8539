"""Responses that have been read and checked, and how each item goes with the rest."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from imvlib._checks import EMPTY, read_only
from imvlib.responses.cells import key_of, positions_of, text_of
from imvlib.responses.messages import Message, ResponseError, listed, named, quoted, refusing
from imvlib.tables import Table, Tabular

if TYPE_CHECKING:
    import pandas

BY_ITEM = ["wording", "missing", "key", "options"]  # the fields that are dicts
NEAR_ZERO = 0.1
CLEARLY = 2.5  # standard errors
FEWEST_FOR_A_CORRELATION = 20
CELLS_AT_ONCE = 60_000
MOST_ITEMS_COMPARED = 300  # each is compared with every other, so the work grows with its square


@dataclass(frozen=True, repr=False, eq=False)
class Responses(Tabular):
    """People's responses to items, as the places of their categories.

    `read_responses` makes these, with checks; the constructor takes codes that are ready.

    Attributes
    ----------
    items : list of str
        The items' names.
    codes : ndarray
        Persons × items, read-only: each response's place in its item's categories, or -1 if
        missing.
    categories : list of str
        The scale's labels as the source has them, lowest first. Where the items differ, it is
        the longest scale's labels, and then the others as first met.
    item_categories : list of list of str
        Each item's own labels, lowest first. By default, ``categories`` for every item.
    people, group : list of str or None
        Each row's identifier and its group ("" if unknown), where the source has them.
    missing : dict
        The codes that were declared to mean no answer, for each item that has any.
    key, options : dict
        For multiple-choice items scored right or wrong: the right option, and all of them.
    left_out, reversed : list of str
        The columns that are not items, and the items whose codes were turned round.
    credit, meanings, wording
        For the bundled data: the source, what each category means and what each item asks.

    Examples
    --------
    >>> Responses(["Sleep", "Mood"], [[0, 1], [1, -1], [1, 1]], ["no", "yes"])
    3 people, 2 items, 2 categories
    Item   no  yes  Missing
    Sleep   1    2        0
    Mood    0    2        1
    """

    items: list[str]
    codes: np.ndarray
    categories: list[str]
    people: list[str] | None = None
    left_out: list[str] = EMPTY
    reversed: list[str] = EMPTY
    credit: str = ""
    meanings: list[str] = EMPTY
    wording: dict[str, str] = EMPTY
    reading_notes: list[Message] = EMPTY
    item_categories: list[list[str]] = EMPTY
    group: list[str] | None = None
    missing: dict[str, list[str]] = EMPTY
    key: dict[str, str] = EMPTY
    options: dict[str, list[str]] = EMPTY

    def __post_init__(self) -> None:
        fields = vars(self)  # the one way to fill in a frozen dataclass
        for name in ["left_out", "reversed", "meanings", "reading_notes"]:
            fields[name] = list(fields[name] or [])
        for name in BY_ITEM:
            fields[name] = dict(fields[name] or {})
        scales = self.item_categories or [self.categories] * len(self.items)
        fields["item_categories"] = [list(labels) for labels in scales]
        fields["categories"] = list(dict.fromkeys(chain(*sorted(scales, key=len, reverse=True))))
        fields["codes"] = codes = read_only(np.array(self.codes, dtype=np.int8, order="C"))
        if codes.ndim != 2 or not codes.shape[1] == len(self.items) == len(scales):
            raise ResponseError(
                "Codes of shape {} need a column, and a list of categories, for each of {} items.",
                *(codes.shape, len(self.items)),
            )
        if self.group is not None and len(self.group) != len(codes):
            raise ResponseError("{} people have {} group labels.", len(codes), len(self.group))
        sizes = self._sizes()
        if codes.size and (codes.min() < -1 or (codes >= sizes).any()):
            raise ResponseError(
                "The codes run from {} to {}; an item with {} categories counts from 0 to {}, and "
                "-1 is missing. Use read_responses for responses as they were recorded.",
                *(codes.min(), codes.max(), sizes.min(), sizes.min() - 1),
            )

    def _sizes(self) -> np.ndarray:
        return np.array([len(labels) for labels in self.item_categories], dtype=np.int8)

    @cached_property
    def counts(self) -> np.ndarray:
        """How many people gave each response, as items × the longest item's categories."""
        slots = self._sizes().max() + 1
        counts = [np.bincount(column + 1, minlength=slots)[1:] for column in self.codes.T]
        return read_only(np.array(counts))

    @cached_property
    def _item_rest(self) -> tuple[np.ndarray, np.ndarray]:
        return item_rest(self.codes, self._sizes() - 1)

    @property
    def item_rest(self) -> np.ndarray:
        """Each item's correlation with the mean of the person's other answered items.

        Items that run against the majority are turned round inside that mean, so they alone
        come out negative. It is NaN for an item that does not vary, and in an adaptive test,
        where everyone is steered towards the same mean.
        """
        return read_only(self._item_rest[0])

    @property
    def opposed_items(self) -> list[str]:
        """The items whose item–rest correlation is negative beyond sampling noise."""
        r, n = self._item_rest
        opposed = (r < -np.tanh(CLEARLY / np.sqrt(np.maximum(n - 3, 1)))) & (n > 5)  # Fisher's z
        return [self.items[j] for j in np.flatnonzero(opposed)]

    @property
    def notes(self) -> list[Message]:
        """What was decided while reading, and any item that may be keyed the other way."""
        return self.coding_notes + self.keying_notes

    @property
    def coding_notes(self) -> list[Message]:
        """What was decided while reading, and which items were turned round."""
        turned = [Message("Reversed: {}.", named(self.reversed))] if self.reversed else []
        return self.reading_notes + turned

    @property
    def keying_notes(self) -> list[Message]:
        """Advice on any items that may be keyed the other way, if all measure one trait."""
        r, n = self._item_rest
        weak = np.flatnonzero((r < NEAR_ZERO) & (n >= FEWEST_FOR_A_CORRELATION))
        if not len(weak):
            return []
        found = listed(f"{quoted(self.items[j])} ({r[j]:z.2f})" for j in weak)
        advice = "Look at {key}" if self.key else "List reverse-keyed items in {reverse}"
        template = f"Negative or near-zero item–rest correlation: {{}}. {advice}, and check "
        return [Message(template + "that all the items measure one thing.", found)]

    def select(self, items: Any = None, people: Any = None) -> Responses:
        """Some items, by name, and some people, by position, slice or mask, on the same scale.

        >>> data = Responses(["Sleep", "Mood"], [[0, 1], [1, -1], [1, 1]], ["no", "yes"])
        >>> data.select(["Mood"], people=[0, 1]).codes.tolist()
        [[1], [-1]]
        """
        chosen = positions_of(self.items if items is None else items, self.items, "items")
        codes, names = self.codes[:, chosen], [self.items[j] for j in chosen]
        ids, group = self.people, self.group
        if people is not None:
            with refusing("Choose among the {} people by position, slice or mask: {}.", len(codes)):
                rows = np.arange(len(codes))[people].reshape(-1)
            codes, ids = codes[rows], ids and [ids[i] for i in rows]
            group = group and [group[i] for i in rows]
        if not codes.size:
            raise ResponseError("The selection has {} people and {} items.", *codes.shape)
        kept: dict[str, Any] = {
            field: {name: vars(self)[field][name] for name in names if name in vars(self)[field]}
            for field in BY_ITEM
        }
        return replace(
            self,
            items=names,
            codes=codes,
            item_categories=[self.item_categories[j] for j in chosen],
            people=ids,
            group=group,
            reversed=[name for name in self.reversed if name in names],
            **kept,
        )

    def reverse(self, items: Any) -> Responses:
        """The same responses, with the scale of the named items turned round.

        All of an item's categories turn, used or not: on a scale of 1 to 5, 1 and 2 become 5 and 4.

        >>> Responses(["Calm"], [[0], [2], [-1]], ["1", "2", "3"]).reverse(["Calm"]).codes.tolist()
        [[2], [0], [-1]]
        """
        if items is None:
            return self
        turned, codes = positions_of(items, self.items, "reverse"), self.codes.copy()
        answers = codes[:, turned]
        codes[:, turned] = np.where(answers < 0, -1, self._sizes()[turned] - 1 - answers)
        now_reversed = set(self.reversed) ^ {self.items[j] for j in turned}
        return replace(self, codes=codes, reversed=[i for i in self.items if i in now_reversed])

    def score(self, key: Mapping[str, Any] | None) -> Responses:
        """The same responses, with the items in ``key`` scored 1 for its option and 0 otherwise.

        >>> Responses(["Q1"], [[0], [2], [-1]], ["A", "B", "C"]).score({"Q1": "C"}).codes.tolist()
        [[0], [1], [-1]]
        """
        if not key:
            return self
        if not isinstance(key, Mapping):
            raise ResponseError("{key} must be a dict that gives each item's right option.")
        codes, scales = self.codes.copy(), list(self.item_categories)
        right, options = dict(self.key), dict(self.options)
        for j, option in zip(positions_of(key, self.items, "key"), key.values(), strict=True):
            name, keys = self.items[j], [key_of(label) for label in scales[j]]
            if name in right or name in self.reversed:
                raise ResponseError("{key} names {}, which is scored or reversed.", quoted(name))
            if key_of(text_of(option)) not in keys:
                raise ResponseError(
                    "{key} gives {} for item {}, whose options are {}. Correct it or, if nobody "
                    "chose it, list the options in {categories}.",
                    *(quoted(text_of(option)), quoted(name), named(scales[j])),
                )
            code = keys.index(key_of(text_of(option)))
            codes[:, j] = np.where(codes[:, j] < 0, -1, codes[:, j] == code)
            right[name], options[name], scales[j] = scales[j][code], scales[j], ["0", "1"]
        return replace(
            self, codes=codes, item_categories=scales, key=right, options=options, meanings=[]
        )

    def to_array(self) -> np.ndarray:
        """The codes, from 0, as floats with NaN for a missing response."""
        return np.where(self.codes < 0, np.nan, self.codes)

    def to_frame(self) -> pandas.DataFrame:
        """The responses as ordered Categorical columns, which `read_responses` reads back.

        For arithmetic use `to_array`; for the counts, ``table().to_frame()``.
        """
        import pandas

        columns = [
            pandas.Categorical.from_codes(codes, labels, ordered=True)
            for codes, labels in zip(self.codes.T, self.item_categories, strict=True)
        ]
        return pandas.DataFrame(dict(zip(self.items, columns, strict=True)), index=self.people)

    def table(self) -> Table:
        """The count of each response to each item."""
        people, items = self.codes.shape
        sizes = self._sizes().tolist()
        rows = [
            [name, *counts[:size], *[""] * (len(counts) - size), people - sum(counts)]
            for name, counts, size in zip(self.items, self.counts.tolist(), sizes, strict=True)
        ]
        header = ["Item", *self.categories, "Missing"]
        if any(labels != self.categories[: len(labels)] for labels in self.item_categories):
            header = ["Item", *map(str, range(max(sizes))), "Missing", "Categories, from 0"]
            for row, labels in zip(rows, self.item_categories, strict=True):
                row.append("; ".join(labels))
        span = str(max(sizes)) if len(set(sizes)) == 1 else f"{min(sizes)} to {max(sizes)}"
        title = (
            f"{people:,} {'person' if people == 1 else 'people'}, "
            f"{items:,} item{'s' * (items != 1)}, {span} categories"
        )
        legend = ", ".join(map(" = ".join, zip(self.categories, self.meanings, strict=False)))
        return Table(header, rows, title, list(filter(None, [legend, *self.notes, self.credit])))


def item_rest(codes: np.ndarray, tops: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each item's correlation with the mean of the other answered items, and its sample size.

    Several reversed items would cancel the others in that mean, and leave every correlation
    near zero. So the minority is turned round inside the mean, though never in the item itself.
    """
    sample = sample_of(codes, 1_000_000)
    if is_adaptive(sample):
        return np.full(len(tops), np.nan), np.zeros(len(tops))
    turned = _minority(standardised(sample, sample >= 0))[:, None]
    sums = np.zeros((6, codes.shape[1]))
    step = max(1, CELLS_AT_ONCE // max(1, codes.shape[1]))
    for start in range(0, len(codes), step):
        block = np.ascontiguousarray(codes[start : start + step].T)
        others = (block >= 0).sum(axis=0) - 1
        used = (block >= 0) & (others > 0)
        x = (block * used).astype(float)
        aligned = np.where(turned, tops[:, None] * used - x, x) if turned.any() else x
        rest = aligned.sum(axis=0) - aligned
        rest *= used
        rest *= 1 / np.maximum(others, 1)
        products = [np.vecdot(a, b) for a, b in [(x, x), (rest, rest), (x, rest)]]
        sums += [used.sum(axis=1), x.sum(axis=1), rest.sum(axis=1), *products]
    n, x, rest, xx, rest_rest, x_rest = sums
    spread_x, spread_rest = n * xx - x**2, n * rest_rest - rest**2
    varies = (spread_x > 0) & (spread_rest > 1e-10 * n * rest_rest)
    spread = np.sqrt(np.where(varies, spread_x * spread_rest, np.nan))
    return np.clip((n * x_rest - x * rest) / spread, -1, 1), n


def _minority(z: np.ndarray) -> np.ndarray:
    """The items on the smaller side of the first principal component. Ties favour the first."""
    is_wide = len(z) > z.shape[1]  # then the people's matrix is the smaller one
    gram = z.T @ z if is_wide else z @ z.T
    if not z.size or (not is_wide and gram.min() >= 0):
        return np.zeros(len(z), dtype=bool)
    component = np.linalg.eigh(gram).eigenvectors[:, -1]
    signs = np.sign(np.round(z @ component if is_wide else component, 5))
    return signs * (signs.sum() or signs[np.argmax(signs != 0)]) < 0


def is_adaptive(sample: np.ndarray) -> bool:
    """Whether the answer to an item tends to decide which other items a person is given."""
    sample = sample[:MOST_ITEMS_COMPARED]
    given = sample >= 0
    if np.count_nonzero(given) >= 0.9 * given.size:
        return False
    n = np.maximum(given.sum(axis=1, keepdims=True), 1)
    # The correlation of answering item j higher with being given item k, among those given j.
    share = given.astype(np.float32) @ given.T / n
    spread = np.sqrt(share * (1 - share))
    r = standardised(sample, given) @ given.T / n / np.maximum(spread, 1e-6)
    explained = (r**2 - 1 / n) * (spread > 0)  # beyond what chance explains
    # Leaving items out for lack of ability or of time would only ever go one way.
    both_ways = np.minimum(np.vecdot(explained, r > 0), np.vecdot(explained, r < 0))
    # Simulated adaptive tests give 0.4 or more; booklets, dropout and omissions give about 0.
    return bool(both_ways @ n.ravel() / n.sum() > 0.2)


def sample_of(codes: np.ndarray, cells: int = 20_000) -> np.ndarray:
    """Items × evenly spread people: enough for any pattern that is large enough to matter."""
    step = min(codes.size // cells, len(codes) // 500)  # at least 500 people
    return np.ascontiguousarray(codes[:: max(1, step)].T)


def standardised(sample: np.ndarray, used: np.ndarray) -> np.ndarray:
    """Each item's codes with mean 0 and SD 1 where they are used, and 0 elsewhere."""
    z, used = sample.astype(np.float32), used.astype(np.float32, copy=False)
    n = np.maximum(used.sum(axis=1), 1)
    z -= (np.vecdot(z, used) / n)[:, None]
    z *= used
    z *= 1 / np.sqrt(np.maximum(np.vecdot(z, z) / n, 1e-6))[:, None]
    return z
