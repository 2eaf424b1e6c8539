"""Which fold holds out each response."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from imvlib._checks import Ints, Seed, numbers, random_generator, refuse_where, whole_number
from imvlib.responses import Responses

MOST_FOLDS = 100


class Folds(NamedTuple):
    """Responses in a standard order, so that the caller's changes no digit of a result."""

    data: Responses
    people: Ints  # the row that each came from
    dealt: Ints  # (people, items): each response's fold from 0, or -1 where it is missing
    names: list[int]  # of the folds

    @classmethod
    def of(cls, data: Responses, folds: ArrayLike, rng: Seed) -> Self:
        """For so many folds at random, or for the caller's own."""
        given, names = (None, []) if np.ndim(folds) == 0 else _given_folds(data.codes, folds)
        people, items = _standard_order(data, given)
        data = data.select([data.items[j] for j in items], people)
        dealt = _deal(data.codes, folds, rng) if given is None else given[people][:, items]
        return cls(data, people, dealt, names or list(range(dealt.max() + 1)))

    def in_order_of(self, data: Responses) -> Ints:
        """``dealt``, for the rows and columns as the caller has them."""
        assigned = np.full_like(data.codes, -1)
        assigned[self.people] = self.dealt[:, [*map(self.data.items.index, data.items)]]
        return assigned


def _standard_order(data: Responses, folds: Ints | None) -> tuple[Ints, list[int]]:
    """The people who answered anything, and the items, each sorted by their responses."""
    # An item is known by its counts, then by its respondents' totals, and only then by its name.
    scores = data.codes + 1
    products = np.einsum("ij,i->j", scores, scores.sum(axis=1, dtype=np.int64))
    marks = list(zip([n[n > 0].tolist() for n in data.counts], products, data.items, strict=True))
    items = sorted(range(len(marks)), key=marks.__getitem__)
    keys = [labels for labels in (data.people, data.group) if labels is not None]
    tables = [table.T[items] for table in (folds, data.codes) if table is not None]
    # The last key comes first, so identifiers only settle ties between interchangeable people.
    people = np.lexsort([*keys, *np.vstack(tables)])
    return people[data.codes.max(axis=1)[people] >= 0], items


def _deal(codes: Ints, folds: object, rng: Seed) -> Ints:
    """Each cell's fold at random, counted from 0 (-1 where missing)."""
    count = whole_number(folds, "folds", 2, MOST_FOLDS)
    assigned = np.full(codes.shape, -1, dtype=np.int8)
    generator, dealt = random_generator(rng), 0
    # Each item's responses are dealt evenly, carrying on from where the last item stopped.
    for column, answered in zip(assigned.T, codes.T >= 0, strict=True):
        n = int(np.count_nonzero(answered))
        column[answered] = (generator.permutation(n) + dealt) % count
        dealt += n
    return assigned


def _given_folds(codes: Ints, folds: ArrayLike) -> tuple[Ints, list[int]]:
    """The caller's folds, in the form that `_deal` gives, and their own numbers."""
    given, observed = numbers(folds, "folds", 2), codes >= 0
    if given.shape != codes.shape:
        raise ValueError(
            f"folds has shape {given.shape}; it needs that of the data, {codes.shape}."
        )
    whole = np.isfinite(given) & (given == given.round())
    refuse_where(observed & ~whole, given, "folds", "folds are whole numbers")
    names = np.unique(given[observed])
    if not 2 <= len(names) <= MOST_FOLDS:
        raise ValueError(f"folds names {len(names):,} distinct folds; use 2 to {MOST_FOLDS}.")
    assigned = np.full(codes.shape, -1, dtype=np.int8)
    assigned[observed] = np.searchsorted(names, given[observed])
    return assigned, names.astype(int).tolist()


def notes_on_folds(assigned: Ints) -> list[str]:
    """A warning about folds that leave the models nothing to predict from."""
    cases = {
        1: "Each person's responses are all in one fold, so no prediction knows their ability.",
        0: "Each item's responses are all in one fold, so no item was fitted before it was scored.",
    }
    return [
        f"{note} Hold out single responses, as folds=5 does."
        for axis, note in cases.items()
        if ((assigned < 0) | (assigned == assigned.max(axis=axis, keepdims=True))).all()
    ]
