"""Fit items to responses from people whose abilities are known: the M-step with no E-step."""

from __future__ import annotations

import warnings
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from imvlib._checks import (
    MOST_CATEGORIES,
    Flags,
    Floats,
    Ints,
    category_codes,
    finite,
    require_same_order,
    whole_number,
)
from imvlib.estimation.climb import ConvergenceWarning, Point, climb
from imvlib.estimation.em import m_step, newton_step
from imvlib.estimation.layout import PSEUDO_COUNT, Layout
from imvlib.estimation.model import Model
from imvlib.estimation.standard_errors import covariance_of, delta_method
from imvlib.items import Item, ThreePL, TwoPL
from imvlib.items.links import Guessing, Link, indicators, powers_of, terms_of
from imvlib.tables import Table, Tabular

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Responses that are not separated among the first few people are not separated at all.
FIRST_FEW = 100


@dataclass(frozen=True, eq=False, repr=False)
class ItemFit(Tabular):
    """The result of `fit_item`.

    Attributes
    ----------
    item
        The fitted item.
    loglik
        The log-likelihood of the responses under it.
    converged
        Whether it is the maximum of the likelihood. If not, ``notes`` says why.
    n_parameters
        How many parameters were estimated.
    specification, x, theta
        The `Model`, and the responses and abilities it was fitted to.
    """

    item: Item
    loglik: float
    converged: bool
    notes: list[str]
    n_parameters: int
    specification: Model
    x: Ints
    theta: Floats

    def standard_errors(self) -> Floats:
        """One for each of ``item.parameters``: 0 for a fixed one, NaN with no maximum."""
        if not self.converged:
            return np.full(len(self.item.parameters), np.nan)
        known = KnownAbilities.of(
            self.specification, self.x[None], self.item.n_categories, self.theta
        )
        parameters, layout = known.fit()[0], known.layout
        covariance = covariance_of(known.cycle, parameters, layout.free, None)
        return delta_method(
            lambda values: known.item(values).parameters, parameters, covariance, layout.places[0]
        )

    def table(self) -> Table:
        """The estimates and their standard errors."""
        rows = zip(
            self.item.parameter_names, self.item.parameters, self.standard_errors(), strict=True
        )
        status = "converged" if self.converged else "no maximum found"
        return Table(
            ["Parameter", "Estimate", "SE"],
            list(rows),
            f"{self.specification.kind.title}: {self.item.formula}",
            [f"Log-likelihood {self.loglik:.2f}; {status}.", *self.notes],
        )

    def plot(self, kind: str = "categories", ax: Axes | None = None) -> Axes:
        """Draw the fitted item's curves with matplotlib."""
        return self.item.plot(kind, ax)


def fit_item(
    x: ArrayLike, theta: ArrayLike, model: str | Model = "grm", *, n_categories: int | None = None
) -> ItemFit:
    """Fit one item by maximum likelihood, taking the abilities as known.

    Where no maximum exists, because a category is empty or θ separates the responses perfectly,
    the estimates are still finite, ``converged`` is False, and a warning and ``notes`` say why.

    Parameters
    ----------
    x
        The responses, coded 0 … K − 1.
    theta
        Each respondent's ability.
    model
        "grm", "gpcm", "sequential", "nominal", "2pl" or "3pl"; or "pcm" or "1pl", whose slope is 1.
        A `Model` can give the 3PL another prior.
    n_categories
        K, where the sample may lack a category. By default, the highest response plus 1.

    Examples
    --------
    >>> from imvlib import GRM
    >>> theta = np.linspace(-3, 3, 20_000)
    >>> fit = fit_item(GRM(a=1.5, b=[-1, 1]).simulate(theta, rng=0), theta, "grm")
    >>> fit.converged, fit.item.parameters.round(1)
    (True, array([ 1.5, -1. ,  1. ]))
    """
    model = Model.of(model)
    if model.kind.shared_steps or model.groups or model.fixed or len(model.trait_names) > 1:
        raise ValueError(f"model is {model.name!r}, which needs a whole scale: use fit_scale.")
    is_binary = model.kind.item in (TwoPL, ThreePL)
    if n_categories is not None:
        most = 2 if is_binary else MOST_CATEGORIES
        n_categories = whole_number(n_categories, "n_categories", 2, most)
    declared = n_categories or (2 if is_binary else None)
    codes = category_codes(x, "x", declared or MOST_CATEGORIES)
    if declared is None and codes.min() > 0:
        raise ValueError(
            f"x runs from {codes.min()} to {codes.max()}, but responses count from 0. If they are "
            "coded from 1, subtract 1; if nobody chose category 0, give n_categories=."
        )
    require_same_order({"x": x, "theta": theta})
    abilities = finite(theta, "theta", 1)
    if len(abilities) != len(codes):
        raise ValueError(f"x has {len(codes)} responses but theta has {len(abilities)} abilities.")
    if model.kind.slope_per != "scale" and not np.ptp(abilities):
        raise ValueError(f"Every theta is {abilities[0]:g}; a slope needs abilities that differ.")

    known = KnownAbilities.of(
        model, codes[None], declared or max(int(codes.max()) + 1, 2), abilities
    )
    parameters, (converged,) = known.fit()
    notes = [
        f"No maximum: nobody chose category {k}, so its probability is held just above 0."
        for k in np.flatnonzero(known.empty)
    ]
    if known.separated[0]:
        notes.append("No maximum: θ separates the responses perfectly, so a slope runs away.")
    if not converged:
        notes = notes or ["No maximum: the slope ran away, or the search did not settle."]
        warnings.warn(f"{model.name}: {' '.join(notes)}", ConvergenceWarning, stacklevel=2)
    chances = known.curves(parameters).log_probabilities[codes, 0, np.arange(len(codes))]
    item, count = known.item(parameters), int(known.layout.free.sum())
    return ItemFit(
        item, float(chances.sum()), bool(converged), notes, count, model, codes, abilities.copy()
    )


@dataclass(frozen=True)
class KnownAbilities:
    """Responses at known abilities, which are put in standard units to scale the arithmetic."""

    layout: Layout
    counts: Floats  # (K, items, people): 1 for the response given, and any pseudo-counts
    terms: Floats
    powers: Floats
    centre: float
    spread: float
    empty: Flags  # (K, items): nobody chose the category
    separated: Flags  # (items,): θ sorts the responses without error

    @classmethod
    def of(cls, model: Model, x: Ints, n_categories: int, theta: Floats) -> KnownAbilities:
        """For each row of responses ``x`` (items, people). Under "pcm" and "1pl" the slope is 1."""
        chose = indicators(x, n_categories)
        centre, spread = float(theta.mean()), float(theta.std()) or 1.0
        terms = terms_of((theta - centre) / spread)
        layout = Layout.of(model, np.full(len(x), n_categories), np.ones((len(x), 1), dtype=bool))
        free, has_slope = layout.free.copy(), model.kind.slope_per != "scale"
        free[layout.places[:, -1]] = has_slope
        # Only a floor lets a slope run away without separation, so only then does it need a limit.
        limits = layout.limits if model.kind.item.link is Guessing else np.inf + layout.limits

        empty, few = ~np.any(chose, axis=-1), chose[..., :FIRST_FEW]
        separated = _separated(model, few, theta[:FIRST_FEW]) | ~few.any(axis=-1).all(axis=0)
        if separated.any():
            separated[separated] = _separated(model, chose[:, separated], theta) & has_slope
        counts = chose.astype(float)
        counts[:, empty.any(axis=0) | separated] += PSEUDO_COUNT / len(theta)
        layout = replace(layout, free=free, limits=limits)
        return cls(layout, counts, terms, powers_of(terms), centre, spread, empty, separated)

    def cycle(self, parameters: Floats) -> Point:
        """The M-step from these parameters. A concave likelihood is climbed without its height."""
        layout, curves = self.layout, self.curves(parameters)
        log_prior, gradient, curvature = m_step(
            layout, parameters, curves, self.counts, self.powers
        )
        is_concave = not isinstance(curves, Guessing)
        loglik = np.nan if is_concave else float(np.vdot(self.counts, curves.log_probabilities))
        step = partial(newton_step, layout, curvature)
        return Point(parameters, loglik, loglik + log_prior, gradient * layout.free, step)

    def curves(self, parameters: Floats) -> Link:
        """Every item's probabilities for every person."""
        return self.layout.curves(parameters, self.terms)

    def fit(self) -> tuple[Floats, Flags]:
        """The parameters, and for each item whether they are a maximum."""
        layout, model, n = self.layout, self.layout.model, self.counts.shape[-1]
        theta_sums, totals = np.moveaxis(self.counts @ self.terms.T, -1, 0)
        scores = np.arange(len(totals))
        variance = scores**2 @ totals / n - (scores @ totals / n) ** 2
        correlations = scores @ theta_sums / n / np.sqrt(np.abs(variance) + 1e-9)
        shares = (totals + PSEUDO_COUNT) / (totals + PSEUDO_COUNT).sum(axis=0)
        slopes, intercepts = model.kind.item.link.first_guess(shares, correlations)
        if model.kind.slope_per == "scale":
            slopes[:] = self.spread
        start = layout.nearest(np.dstack(np.broadcast_arrays(slopes, intercepts)))
        summit = climb(self.cycle, start, layout, is_newton=model.kind.item.link is not Guessing)
        failed = summit.runaway[layout.places].any(axis=1) | self.empty.any(axis=0) | self.separated
        return summit.parameters, summit.settled & ~failed

    def item(self, parameters: Floats) -> Item:
        """The first item, for θ as it was given."""
        slopes, intercepts = self.layout.coefficients(parameters)[:, 0].T
        slopes = slopes / self.spread
        return self.layout.model.kind.item.from_logits(slopes, intercepts - slopes * self.centre)


def _separated(model: Model, chose: Flags, theta: Floats) -> Flags:
    """Whether steeper curves would always fit better, for each item."""
    order = theta.argsort()
    in_order, sorted_theta, used = chose[..., order], theta[order], chose.any(axis=-1)
    lowest = np.where(used, sorted_theta[in_order.argmax(axis=-1)], np.inf)
    highest = np.where(used, sorted_theta[::-1][in_order[..., ::-1].argmax(axis=-1)], -np.inf)
    if model.kind.slope_per == "step":
        # One clean cut between any two groups of categories is enough for the nominal model.
        rank = lowest.argsort(axis=0)
        lowest, highest = (np.take_along_axis(ends, rank, axis=0) for ends in (lowest, highest))
        clean = np.maximum.accumulate(highest)[:-1] <= lowest[1:]
        return np.any(clean & np.isfinite(lowest[1:]), axis=0)
    rising = (np.maximum.accumulate(highest)[:-1] <= lowest[1:]).all(axis=0)
    falling = (np.minimum.accumulate(lowest)[:-1] >= highest[1:]).all(axis=0)
    return (rising | falling) & (used.sum(axis=0) > 1)
