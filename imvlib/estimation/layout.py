"""The one map from a flat vector of parameters to every item's logits and every group's moments.

Each tie, anchor and fixed value is made here. An item that was freed has a column for each group.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from imvlib._checks import Flags, Floats, Ints
from imvlib.estimation.model import Model, can_draw, fixed_items, items_by_trait
from imvlib.items import Item, Keying, Loading, Nominal
from imvlib.items.links import Cumulative, Link
from imvlib.responses import ResponseError, Responses
from imvlib.scales.answers import places_in
from imvlib.scales.population import EVERYONE, Group, rows_by_group

# A curve this steep rises from 5% to 95% within 0.3 SD. Slopes that get here are running away,
# as are a correlation of 0.99, and a group's mean or its SD beyond the two limits after that.
STEEPEST_SLOPE, HIGHEST_CORRELATION, FARTHEST_MEAN, WIDEST_SD = 20.0, 0.99, 10.0, 10.0
# An item with fewer categories than others has its extra logits held this far down, and the
# extra categories then have probability 0 under every link.
ABSENT = -1e4
# Where no maximum exists, this much of a response is imagined in a category, spread over all
# abilities. That makes the estimates finite and changes the fit by next to nothing.
PSEUDO_COUNT = 1e-3
USUAL_CORRELATION, WEAK_CORRELATION = 0.5, 0.1  # of an item with ability


@dataclass(frozen=True, eq=False)
class Layout:
    """The vector holds a row of parameters for each item, and then a row for each group.

    An item's row is its intercepts, and then its slopes on each trait. For a GRM of three
    categories it is (c₁, c₂, a), which ``matrix`` turns into the logits' (a, c₁) and (a, c₂).
    """

    model: Model
    matrix: Floats  # (items or 1, logits · terms, row): from an item's row to its coefficients
    term: Ints  # (row,): which trait each parameter is a slope on; the last term is the intercept
    tied: Flags  # (items, row): shared with the other items that are tied in that place
    places: Ints  # (items, row): where in the vector each stands, the same place for those tied
    held: Flags  # (items, row): known, and not estimated
    free: Flags  # (vector,): estimated
    limits: Floats  # (vector,): the greatest size that each may reach

    @classmethod
    def of(
        cls,
        model: Model,
        n_categories: Ints,
        loads: Flags,
        *,
        fixed: Flags | None = None,
        ends: Floats | None = None,
        n_groups: int = 1,
    ) -> Layout:
        """For items that have these numbers of categories and ``loads`` (items, traits).

        ``ends`` (items, K) is 1 for an end category, for a response style.
        """
        kind, (n_items, n_traits) = model.kind, loads.shape
        n_steps, extra = int(n_categories.max()) - 1, kind.item.link.extra_logits
        intercepts = np.eye(n_steps + extra)
        slopes = intercepts[:, :n_steps].copy()
        if kind.slope_per != "step":
            slopes = slopes.sum(axis=1, keepdims=True)
        if kind.shared_steps:
            intercepts[:, 0] = 1  # the item's location, which the shared steps are added to
        term = np.repeat(
            [n_traits, *range(n_traits)], [len(intercepts), *[slopes.shape[1]] * n_traits]
        )
        effects = np.hstack([intercepts, *[slopes] * n_traits])[None]  # (1, logits, row)
        if ends is not None:
            effects = effects.repeat(n_items, axis=0)
            effects[..., -1] = np.diff(ends)
        matrix = effects[:, :, None] * (term == np.arange(n_traits + 1)[:, None])

        is_real = np.arange(n_steps + extra) < (n_categories - 1 + extra)[:, None]
        exists = (is_real[..., None] & (effects != 0)).any(axis=1)
        exists &= np.column_stack([loads, np.ones(n_items, dtype=bool)])[:, term]
        one_slope = [kind.slope_per == "scale"] * n_traits
        if model.style:
            one_slope[1] = False
        elif model.traits:
            one_slope = [one_slope[0] or len(own) == 2 for own in model.traits.values()]
        shared = np.array([*one_slope, kind.shared_steps])[term]
        shared[0] = False
        tied = exists & shared
        places = np.arange(exists.size).reshape(exists.shape)
        places = np.where(tied, places[tied.argmax(axis=0), np.arange(len(term))], places)
        free = np.zeros(exists.size, dtype=bool)
        free[places[exists]] = True
        if fixed is not None:
            free[places[fixed]] = False

        # Unless fixed items set the metric, the first group does: its means are 0 and its SDs 1.
        groups = np.ones((n_groups, 2 * n_traits + 1), dtype=bool)
        groups[0, :-1] = model.fixed is not None
        groups[:, -1] = n_traits == 2 and not model.style and not loads.all(axis=0).any()
        farthest = [FARTHEST_MEAN, np.log(WIDEST_SD), np.arctanh(HIGHEST_CORRELATION)]
        sizes = [
            np.tile(np.where(term < n_traits, STEEPEST_SLOPE, np.inf), n_items),
            np.tile(np.repeat(farthest, [n_traits, n_traits, 1]), n_groups),
        ]
        matrix, free = matrix.reshape(len(matrix), -1, len(term)), np.append(free, groups)
        held = ~exists if fixed is None else ~exists | fixed[:, None]
        limits = np.where(free, np.concatenate(sizes), np.inf)
        return cls(model, matrix, term, tied, places, held, free, limits)

    @property
    def n_traits(self) -> int:
        return int(self.term[0])

    def coefficients(self, parameters: Floats) -> Floats:
        """Each logit's slopes and intercept: shape (logits, items, terms)."""
        flat = self.matrix @ parameters[self.places][..., None]
        return flat.reshape(len(flat), -1, self.n_traits + 1).swapaxes(0, 1)

    def population(self, vector: np.ndarray) -> np.ndarray:
        """The groups' rows, as a view."""
        return vector[self.places.size :].reshape(-1, 2 * self.n_traits + 1)

    def curves(self, parameters: Floats, terms: Floats) -> Link:
        """Every item's category probabilities at some abilities."""
        return self.model.kind.item.link.at(self.coefficients(parameters), terms)

    def nearest(self, coefficients: Floats, population: Floats | None = None) -> Floats:
        """The parameters whose `coefficients` come closest to these."""
        by_item = coefficients.swapaxes(0, 1).reshape(len(self.places), 1, -1)
        rows = np.vecdot(self._inverse, by_item)
        # Tied parameters take their mean, or the value of those among them that are known.
        say = np.where(self.held, 1e12, 1.0)
        parameters = self.total(rows * say) / np.maximum(self.total(say), 1)
        if population is not None:
            self.population(parameters)[:] = population
        return parameters

    def total(self, by_item: Floats) -> Floats:
        """A vector of the items' rows, in which tied parameters get their sum."""
        return np.bincount(self.places.ravel(), by_item.ravel(), len(self.free)).astype(float)

    def longest_step(self, parameters: Floats, step: Floats) -> float:
        """How much of ``step`` keeps the probabilities valid, at most 1."""
        intercepts, change = (self.coefficients(each)[..., -1] for each in (parameters, step))
        return float(self.model.kind.item.link.longest_step(intercepts, change).min())

    @cached_property
    def shifts(self) -> list[Floats]:
        """For each trait, the matrix that gives the change in an item's row as θ gains 1."""
        by_term = self.matrix.reshape(len(self.matrix), -1, self.n_traits + 1, len(self.term))
        of_intercepts = self._inverse[..., self.n_traits :: self.n_traits + 1]
        return [of_intercepts @ by_term[:, :, trait] for trait in range(self.n_traits)]

    @cached_property
    def _inverse(self) -> Floats:
        return np.linalg.pinv(self.matrix)


class Column(NamedTuple):
    """An item, or one group's version of a freed item."""

    name: str
    item: int
    group: int | None
    places: Ints  # its own category for each of the item's in the data, or -1
    categories: list[str]
    fixed: Item | None = None


@dataclass(frozen=True)
class Sample:
    """Responses as a model sees them. A category that nobody chose takes no place in a column."""

    data: Responses
    rows: dict[str, Any]  # each group's, by label
    columns: list[Column]
    column_of: Ints  # (groups, items)
    cells: Ints  # (groups, K, items): where each response is among (K · columns), or -1
    loads: Flags  # (columns, traits)
    layout: Layout

    @classmethod
    def of(cls, data: Responses, model: Model, pooled: bool = False) -> Sample:
        """With ``pooled``, a freed item keeps the categories that any group chose."""
        rows: Any = rows_by_group(data.group or []) if model.groups else {EVERYONE: slice(None)}
        columns, known = [], fixed_items(model)
        for j, name in enumerate(data.items):
            if name in model.free:
                for g, (label, own) in enumerate(rows.items()):
                    counts = data.counts[j]
                    if not pooled:
                        counts = np.bincount(data.codes[own, j] + 1, minlength=len(counts) + 1)[1:]
                    columns.append(_column(f"{name} ({label})", data, model, j, g, counts))
            elif item := known.get(name):
                places = places_in(item, data, j)[0]
                columns.append(Column(name, j, None, places, list(item.categories), item))
            else:
                columns.append(_column(name, data, model, j, None, data.counts[j]))

        column_of = np.empty((len(rows), len(data.items)), dtype=np.intp)
        cells = np.full((len(data.counts.T), len(columns)), -1)
        for c, column in enumerate(columns):
            column_of[slice(None) if column.group is None else column.group, column.item] = c
            cells[: len(column.places), c] = column.places
        cells = np.maximum(cells * len(columns) + np.arange(len(columns)), -1)

        lists = items_by_trait(data, model) * (2 if model.style else 1)
        loads = np.array([[data.items[each.item] in own for own in lists] for each in columns])
        sizes = np.array([len(each.categories) for each in columns])
        ends: Floats | None = None
        if model.style:
            ends = np.vstack([_ends(each, int(sizes.max())) for each in columns])
        fixed = np.array([each.fixed is not None for each in columns])
        layout = Layout.of(model, sizes, loads, fixed=fixed, ends=ends, n_groups=len(rows))
        return cls(
            data, rows, columns, column_of, cells[:, column_of].swapaxes(0, 1), loads, layout
        )

    @cached_property
    def sizes(self) -> Ints:
        """Each column's number of categories."""
        return np.array([len(column.categories) for column in self.columns])

    @cached_property
    def main_trait(self) -> int:
        """For an item on both traits, the one that is its θ: the one with more items."""
        return int(self.loads.sum(axis=0).argmax())

    def starts(self, counts: Floats) -> list[Floats]:
        """Where to set out from, given the ``counts`` (K, columns) and the item–rest correlations.

        Those mislead where items were chosen adaptively, or their categories have no order. Then
        there is also a start that ignores them.
        """
        data, model, link = self.data, self.layout.model, self.layout.model.kind.item.link
        r, answered = data.item_rest.copy(), data.counts.sum() / len(data.codes)
        if model.traits and not self.loads.all(axis=0).any():
            for own in model.traits.values():
                r[[data.items.index(name) for name in own]] = data.select(own).item_rest
        # Noise in a short rest score makes it correlate less with an item than ability does.
        r = np.nan_to_num(r[[each.item for each in self.columns]]) * (1 + 0.6 / answered)
        r[r == 0] = WEAK_CORRELATION / 4  # at a slope of 0, the likelihood is level
        shares = (counts + PSEUDO_COUNT) / (counts + PSEUDO_COUNT).sum(axis=0)
        guesses = [link.first_guess(shares, r)]
        if r.min() < WEAK_CORRELATION and answered < 0.9 * len(data.items):
            guesses.append(link.first_guess(shares, np.full_like(r, USUAL_CORRELATION)))
        if r.min() < WEAK_CORRELATION and model.kind.item is Nominal:
            commonest = 1.0 * (counts == counts.max(axis=0))  # and so likely to be the right option
            guesses.append((np.diff(commonest, axis=0), link.first_guess(shares, 0 * r)[1]))
        return [self._vector(*guess) for guess in guesses]

    def _vector(self, slopes: Floats, intercepts: Floats) -> Floats:
        """The parameters for a guess at every column's logits."""
        layout, logit = self.layout, np.arange(1, len(intercepts) + 1)[:, None]
        exists = logit < self.sizes + layout.model.kind.item.link.extra_logits
        by_trait = np.broadcast_to(slopes, intercepts.shape)[..., None] * self.loads
        by_trait[:, self.loads.sum(axis=1) == 2, self.main_trait - 1] /= 2
        start = layout.nearest(np.dstack([by_trait, np.where(exists, intercepts, ABSENT * logit)]))
        if layout.model.style:
            start[layout.places[:, -1]] = ~layout.held[:, -1]
        return self.parameters_of({}, start) if layout.model.fixed else start

    def parameters_of(self, groups: Mapping[str, Group], rest: Floats | None = None) -> Floats:
        """The vector for a scale's groups and any fixed items. What they lack is from ``rest``."""
        layout, first = self.layout, next(iter(groups.values()), Group(items={}))
        rest = np.zeros(len(layout.free)) if rest is None else rest
        coefficients, population = layout.coefficients(rest).copy(), layout.population(rest).copy()
        versions = [groups.get(label, first).items for label in self.rows]
        for c, column in enumerate(self.columns):
            item = column.fixed or versions[column.group or 0].get(self.data.items[column.item])
            if item is None or list(item.categories) != column.categories:
                continue
            own = item.coefficients
            if not column.fixed and item.link is Cumulative and len(set(own[:, -1])) < len(own):
                continue  # no search can part two equal thresholds
            if can_draw(layout.model, item) and own.shape[1] == coefficients.shape[2]:
                coefficients[: len(own), c] = own
                coefficients[len(own) :, c, :-1] = own[-1, :-1] * (
                    [1, 0] if layout.model.style else 1
                )
                coefficients[len(own) :, c, -1] = ABSENT * np.arange(len(own), len(coefficients))
        for row, label in zip(population, self.rows, strict=True):
            if label in groups and np.size(first.mean) == layout.n_traits:
                row[:] = groups[label].row
        return layout.nearest(coefficients, population * layout.population(layout.free))

    def item(self, parameters: Floats, c: int) -> Item:
        """The item in column ``c``, with its keying."""
        column, layout = self.columns[c], self.layout
        if column.fixed:
            return column.fixed
        kind, row = layout.model.kind.item, parameters[layout.places[c]]
        by_term = (layout.matrix[c % len(layout.matrix)] @ row).reshape(-1, layout.n_traits + 1).T
        by_term = by_term[:, : len(column.categories) - 1 + kind.link.extra_logits]
        trait, loading = self.main_trait, None
        if layout.n_traits == 2:
            trait = trait if self.loads[c, trait] else 1 - trait
            other = layout.term == 1 - trait
            a2 = None if layout.held[c, other].all() else float(row[other][0])
            scores = _ends(column, len(column.categories)) if layout.model.style else []
            loading = Loading(trait, a2, tuple(scores))
        keying, labels = Keying.of(self.data, column.item), column.categories
        return kind.from_logits(
            by_term[trait], by_term[-1], categories=labels, keying=keying, loading=loading
        )

    def groups(self, parameters: Floats) -> dict[str, Group]:
        """Each group, with its items."""
        items = [self.item(parameters, c) for c in range(len(self.columns))]
        each = zip(self.rows, self.layout.population(parameters), self.column_of, strict=True)
        return {
            label: Group.from_row(row, {self.data.items[j]: items[c] for j, c in enumerate(own)})
            for label, row, own in each
        }


def _column(
    name: str, data: Responses, model: Model, j: int, g: int | None, counts: Ints
) -> Column:
    """The column for the categories of item ``j`` that have ``counts``."""
    offered, own, places = data.item_categories[j], [], []
    for label, count in zip(offered, counts.tolist(), strict=False):
        own += [label] if count or model.kind.shared_steps else []
        places.append(len(own) - 1 if label in own else -1)
    if len(own) < 2:
        raise ResponseError("No two answers differ on {!r}, so it cannot be freed.", name)
    return Column(name, j, g, np.array(places), own)


def _ends(column: Column, length: int) -> list[float]:
    """1 for each of a column's categories that is an end of the answers on offer, and else 0."""
    ends = np.isin(np.arange(len(column.categories)), column.places[[0, -1]]).astype(float)
    return np.pad(ends, (0, length - len(ends)), mode="edge").tolist()
