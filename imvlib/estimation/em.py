"""The EM algorithm, for every model.

The E-step shares each person's responses out over the grid, by their posterior. The M-step fits
the items and the groups to those expected counts, as if the abilities were known.
"""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from imvlib._checks import Flags, Floats, Ints
from imvlib.estimation.climb import Point, Secant, Summit, climb
from imvlib.estimation.layout import (
    HIGHEST_CORRELATION,
    PSEUDO_COUNT,
    STEEPEST_SLOPE,
    Layout,
    Sample,
)
from imvlib.items import Nominal
from imvlib.items.links import Guessing, Link, indicators
from imvlib.responses.messages import named, quoted
from imvlib.scales.population import Grid, by_item, distinct, greatest_precision, posteriors

# Keeps a Newton step defined along a direction in which the likelihood is flat.
RIDGE = 1e-10
NEGLIGIBLE = 1e-30  # keeps counts clear of the tiniest numbers, on which some processors crawl
MOST_GRIDS = 6


class Patterns(NamedTuple):
    """One group's responses (items, patterns), and how many people gave each pattern."""

    codes: Ints
    people: Floats


def e_step(patterns: Patterns, log_curves: Floats, log_weights: Floats) -> tuple[Floats, ...]:
    """For one group: the marginal log-likelihood, and at each node the expected counts.

    Those are of the responses (K, items, nodes), and of the people.
    """
    loglik, responses, people = np.zeros(()), np.zeros(log_curves.shape), 0 * log_weights
    for block in posteriors(log_curves, log_weights, patterns.codes):
        n = patterns.people[block.people]
        chose = indicators(patterns.codes[:, block.people], len(log_curves)).reshape(-1, len(n))
        loglik += n @ block.loglik
        # Each pattern's people, shared out over the nodes by its posterior.
        shared = np.empty(block.joint.shape, dtype=n.dtype)
        np.multiply(block.joint, (n / block.total)[:, None], out=shared)
        shared += NEGLIGIBLE
        responses += add_chosen(chose, shared).reshape(responses.shape)
        people += np.ones_like(n) @ shared
    return loglik, responses, people


def by_cell(curves: Floats) -> Floats:
    """Curves (K, columns, nodes) as rows for `Sample.cells`, whose -1 picks a last row of 0s."""
    rows = curves.reshape(-1, curves.shape[-1])
    return np.concatenate([rows, np.zeros_like(rows[:1])])


def add_chosen(chose: Flags, rows: Floats) -> Floats:
    """For each line of ``chose``, the sum of the rows that it picks."""
    if sys.platform == "emscripten":  # the browser has no quick matrix product, so it skips the 0s
        return np.array([np.einsum("ij->j", rows.compress(each, axis=0)) for each in chose])
    return chose.astype(rows.dtype) @ rows


def m_step(
    layout: Layout, parameters: Floats, curves: Link, counts: Floats, powers: Floats
) -> tuple[float, Floats, Floats]:
    """Set up the M-step, a Newton step on Σ counts · log P, for `newton_step` to take.

    It needs the log of any prior, the gradient, and each item's curvature (minus its Hessian).
    """
    first, second = curves.derivatives(counts, powers)
    # The chain rule: a logit changes with its slope by θ, and with its intercept by 1.
    n_logits, n_items, n_terms = *first.shape[:2], layout.n_traits + 1
    first = first[..., -n_terms:].swapaxes(0, 1).reshape(n_items, 1, -1)
    second = second.reshape(n_logits, n_logits, n_items, n_terms, n_terms).transpose(2, 0, 3, 1, 4)
    second = second.reshape(n_items, n_logits * n_terms, -1)
    gradient = (first @ layout.matrix)[:, 0]
    curvature = layout.matrix.swapaxes(1, 2) @ second @ layout.matrix
    log_prior = 0.0
    if isinstance(curves, Guessing):
        mean, sd = layout.model.prior
        z = (parameters[layout.places[:, 1]] - mean) / sd * ~layout.held[:, 1]
        log_prior = -float(z @ z) / 2
        gradient[:, 1] -= z / sd
        curvature[:, 1, 1] += 1 / sd**2
    return log_prior, layout.total(gradient), curvature


def newton_step(layout: Layout, curvature: Floats, gradient: Floats, movable: Flags) -> Floats:
    """Solve curvature · step = gradient, item by item but for what the items share."""
    step, moves = np.zeros_like(gradient), movable[layout.places]
    own, tied = moves & ~layout.tied, moves & layout.tied
    by_item = gradient[: own.size].reshape(*own.shape, 1)
    if not tied.any():
        step[: own.size] = solve_for(own, curvature, by_item).ravel()
        return step
    # Eliminate each item's own parameters, solve for the shared ones, then substitute back.
    system = np.concatenate([curvature * tied[:, None], by_item], axis=2)
    eliminated = solve_for(own, curvature, system)
    rest = ((system - curvature @ eliminated) * tied[..., None]).sum(axis=0)
    shared = solve_for(np.any(tied, axis=0), rest[:, :-1], rest[:, -1:])[:, 0]
    step[: own.size] = (eliminated[..., -1] - eliminated[..., :-1] @ shared + tied * shared).ravel()
    return step


def solve_for(unknown: Flags, matrix: Floats, columns: Floats) -> Floats:
    """Solve matrix · x = columns for the ``unknown`` rows of x. The others are 0."""
    identity = np.eye(unknown.shape[-1])
    reduced = np.where(unknown[..., None] & unknown[..., None, :], matrix, identity)
    return np.linalg.solve(reduced + RIDGE * identity, columns * unknown[..., None])


@dataclass(frozen=True)
class EM:
    """A sample's model, and the responses that it is fitted to: the sample's, or fewer."""

    sample: Sample
    patterns: list[Patterns]  # for each group
    counts: Floats  # (K, columns)
    empty: Flags  # (K, columns): the categories that get a pseudo-count
    most_answered: int

    @classmethod
    def of(cls, sample: Sample, codes: Ints, precision: type = np.float64) -> EM:
        """For these responses (people, items). Expected counts are added up in this precision."""
        found = (distinct(by_item(codes, rows)) for rows in sample.rows.values())
        patterns = [Patterns(own, np.bincount(which).astype(precision)) for own, which in found]
        counts = np.zeros(sample.sizes.max() * len(sample.columns) + 1)
        for (own, people), cells in zip(patterns, sample.cells, strict=True):
            np.add.at(counts, cells, np.einsum("kjn,n->kj", indicators(own, len(cells)), people))
        counts = counts[:-1].reshape(-1, len(sample.columns))
        empty = (counts == 0) & (np.arange(len(counts))[:, None] < sample.sizes)
        if sample.layout.model.kind.shared_steps:
            # Shared steps need each category only somewhere, and each item off its ends.
            at_an_end = empty[1:].all(axis=0) | empty[:-1].all(axis=0)
            empty &= empty.all(axis=1, keepdims=True) | at_an_end
        most_answered = max(int((own >= 0).sum(axis=0).max()) for own, _ in patterns)
        return cls(sample, patterns, counts, empty & ~sample.layout.held.all(axis=1), most_answered)

    @property
    def layout(self) -> Layout:
        return self.sample.layout

    def cycle(self, grid: Grid, parameters: Floats) -> Point:
        """One E-step, and the M-step that would follow it."""
        layout, population = self.layout, self.layout.population(parameters)
        curves, log_weights = layout.curves(parameters, grid.terms), grid.log_weights(population)
        # Each group looks up its own version of each item, and adds its counts to that version's.
        log_curves = by_cell(curves.log_probabilities)
        loglik, counts, people = 0.0, np.zeros_like(log_curves), np.empty_like(log_weights)
        for g, (patterns, cells) in enumerate(zip(self.patterns, self.sample.cells, strict=True)):
            own, responses, people[g] = e_step(patterns, log_curves[cells], log_weights[g])
            loglik += float(own)
            counts[cells] += responses
        counts = counts[:-1].reshape(curves.probabilities.shape)
        objective = loglik
        if self.empty.any():
            imagined = PSEUDO_COUNT * self.empty[..., None] * grid.spread
            objective += float(np.vdot(imagined, curves.log_probabilities))
            counts += imagined
        # Fisher's identity: the marginal gradient is that of the expected counts' log-likelihood.
        log_prior, gradient, curvature = m_step(layout, parameters, curves, counts, grid.powers)
        if groups_move := layout.population(layout.free).any():
            layout.population(gradient)[:], of_groups = grid.derivatives(population, people)

        def step(gradient: Floats, movable: Flags) -> Floats:
            step = newton_step(layout, curvature, gradient, movable)
            if groups_move:
                movers, slopes = layout.population(movable), layout.population(gradient)[..., None]
                layout.population(step)[:] = solve_for(movers, of_groups, slopes)[..., 0]
            return step + self._rescaling(parameters, gradient, people[0].sum())

        return Point(parameters, loglik, objective + log_prior, gradient * layout.free, step)

    def best(self, starts: Iterable[Floats] = (), **how: Any) -> Calibration:
        """The highest `fit` from these starting points, or by default from its own."""
        fits = [self.fit(start, **how) for start in starts or self.sample.starts(self.counts)]
        return max(fits, key=lambda fit: round(fit.summit.loglik, 2))

    def fit(
        self,
        start: Floats,
        secants: Sequence[Secant] = (),
        grid: Grid | None = None,
        refine: bool = True,
        **how: Any,
    ) -> Calibration:
        """`climb` to the maximum, and again on a better grid as long as the estimates need one."""
        grid = grid or self.grid_for(start)
        for n_before in range(MOST_GRIDS):
            cycle = partial(self.cycle, grid)
            summit = climb(cycle, start, self.layout, secants=secants, **how)
            needed = self.grid_for(summit.parameters, grid)
            if not refine or grid.serves_for(needed) or (n_before and not summit.settled):
                return Calibration(self, summit, grid)
            # A grid too coarse for a steep item can itself drive the slope off, so try it afresh.
            ran_away = summit.runaway[self.layout.places].any(axis=1)
            again = self.layout.places[ran_away & (n_before == 0)]
            start, first = summit.parameters.copy(), start
            start[again] = first[again]
            grid, secants = needed, () if again.size else summit.secants
        return Calibration(self, summit._replace(settled=False), grid)

    def grid_for(self, parameters: Floats, last: Grid | None = None) -> Grid:
        """A grid that resolves the posteriors. A first one leaves room for the slopes to grow."""
        population = self.layout.population(parameters).copy()
        slopes = self.layout.coefficients(parameters)[..., :-1]
        curves = self.layout.curves(parameters, (last or Grid.rough(population)).terms)
        information = np.array([curves.information(each.T[..., None]) for each in slopes.T])
        precision = greatest_precision(information, slopes, self.most_answered)
        margin = 1.15 if last is None and len(precision) == 1 else 1  # too dear in two dimensions
        return Grid.fine_enough(population, precision, margin)

    def _rescaling(self, parameters: Floats, gradient: Floats, n: float) -> Floats:
        """A shift and a stretch of each trait, which speed the M-step up and can be skipped.

        On a long scale, EM is slowest to move all the items together until the first group has
        mean 0 and variance 1. The curvature along those two directions is known: n and 2n.
        """
        layout, step = self.layout, np.zeros_like(parameters)
        rows = parameters[layout.places]
        for trait in range(layout.n_traits if layout.model.fixed is None else 0):
            shift, stretch = np.zeros((2, len(parameters)))
            shift[layout.places] = (layout.shifts[trait] @ rows[..., None])[..., 0]
            stretch[layout.places] = rows * (layout.term == trait)
            layout.population(shift)[:, trait] = -1
            layout.population(stretch)[:, trait] = -layout.population(parameters)[:, trait]
            layout.population(stretch)[:, layout.n_traits + trait] = -1
            step += (shift * (shift @ gradient) + stretch * (stretch @ gradient) / 2) / max(n, 1)
        return step


@dataclass(frozen=True)
class Calibration:
    """The end of the search for a maximum."""

    em: EM
    summit: Summit
    grid: Grid

    def upright(self) -> Floats:
        """The estimates, with each trait pointing the way that most of its items rise."""
        layout, parameters = self.em.layout, self.summit.parameters.copy()
        for trait in range(layout.n_traits if layout.model.fixed is None else 0):
            places = layout.places[:, layout.term == trait]
            slopes = parameters[places] * ~layout.held[:, layout.term == trait]
            rises = slopes.sum(axis=1)
            if layout.model.kind.item is Nominal:
                a = np.column_stack([0 * rises, slopes.cumsum(axis=1)])
                if np.mean(np.abs(rises) > 0.9 * np.ptp(a, axis=1), where=rises != 0) < 0.5:
                    # The options have no order, so let the commonest be the ones that rise.
                    rises = a[np.arange(len(a)), self.em.counts.argmax(axis=0)] - a.mean(axis=1)
            if np.sign(rises).sum() < 0:
                parameters[np.unique(places)] *= -1
                layout.population(parameters)[:, [trait, -1]] *= -1
        return parameters

    @cached_property
    def problems(self) -> list[str]:
        """Why this is not a maximum: nothing, if it is."""
        sample, summit = self.em.sample, self.summit
        problems = [
            f"nobody chose {named(compress(column.categories, unchosen))} on "
            f"{quoted(column.name)}, where the probability is held just above 0"
            for column, unchosen in zip(sample.columns, self.em.empty.T, strict=True)
            if unchosen.any()
        ]
        if len(steep := np.flatnonzero(summit.runaway[sample.layout.places].any(axis=1))):
            problems.append(
                f"a slope of {named(sample.columns[c].name for c in steep)} ran away and was "
                f"stopped at ±{STEEPEST_SLOPE:g}, as happens when a category is rare, an item "
                "nearly repeats another, or ability splits its responses cleanly"
            )
        of_groups = sample.layout.population(summit.runaway)
        if of_groups[:, -1].any():
            problems.append(
                f"the traits' correlation ran to ±1 and was stopped at {HIGHEST_CORRELATION}, so "
                "they act as one trait"
            )
        problems += [
            f"the mean or SD of the group {quoted(label)} ran away, as happens when a group is "
            "tiny or gives only extreme answers"
            for label, row in zip(sample.rows, of_groups, strict=True)
            if row[:-1].any()
        ]
        return problems + ["the search did not settle"] * (not summit.settled)
