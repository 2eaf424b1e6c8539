"""Fit a model to a whole scale, with the abilities unknown."""

from __future__ import annotations

import warnings
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress
from typing import Any

import numpy as np

from imvlib._checks import Floats, Progress, long_run, whole_number
from imvlib.estimation.climb import ConvergenceWarning
from imvlib.estimation.em import EM
from imvlib.estimation.layout import Sample
from imvlib.estimation.model import Model, fixed_items, require_fittable
from imvlib.estimation.standard_errors import covariance_of, delta_method
from imvlib.items import Nominal
from imvlib.responses import ResponseError, Responses, as_responses
from imvlib.responses.messages import named
from imvlib.scales import Abilities, Group, Reliability, Scale
from imvlib.scales.answers import item_codes, places_in
from imvlib.scales.population import MOST_POINTS, REACH, Grid
from imvlib.scales.scoring import eap, loglik_of
from imvlib.tables import Table

CLEARLY_FALLING = -2.5  # in standard errors


def fit_scale(
    data: Any,
    model: str | Model = "grm",
    *,
    grid_points: int | None = None,
    start: Scale | None = None,
    progress: Progress | bool = True,
) -> ScaleFit:
    """Fit a model to a scale by marginal maximum likelihood, with θ ~ N(0, 1).

    Missing responses are ignored. A category that nobody chose on an item is left out of that
    item, except under "rsm". Higher θ means higher responses on most items, or for options with no
    order, the commonest option. Where no maximum exists the estimates are still finite,
    ``converged`` is False, and a `ConvergenceWarning` and ``notes`` say why.

    Parameters
    ----------
    data
        `Responses`, or anything `read_responses` takes: a path, a DataFrame or an array.
    model
        A `Model`, or the name of its family, such as "grm", "gpcm", "pcm" or "2pl".
    grid_points
        How many evenly spaced abilities from −6 to 6 make the integral, for each trait. By
        default, as many as the scale's information and slopes call for.
    start
        A similar fit, whose estimates the search sets out from.
    progress
        True shows progress once a fit has run for two seconds, and False never does.
        A function is called with the fraction done and a message.

    Examples
    --------
    >>> from imvlib import datasets
    >>> fit = fit_scale(datasets.load("science"), "grm")
    >>> round(fit.loglik, 1), fit.converged
    (-1608.9, True)
    >>> fit.items["Work"].parameters.round(1)
    array([ 1.2, -2.4, -0.7,  1.8])
    """
    model, grid = Model.of(model), None
    if start is not None and not isinstance(start, Scale):
        raise ValueError(f"start is {start!r}; give a Scale, such as an earlier fit.")
    if grid_points is not None:
        n_traits = len(model.trait_names)
        count = whole_number(grid_points, "grid_points", 5, MOST_POINTS[n_traits])
        spacing = np.full(n_traits, 2 * REACH / (count - 1))
        grid = Grid.over(np.zeros((1, 2 * n_traits + 1)), spacing)
    with long_run(progress) as report:
        data = as_responses(data)
        em = EM.of(sample := sample_for(data, model), data.codes)
        starts = [sample.parameters_of(start.groups, sample.starts(em.counts)[0])] if start else []
        found = em.best(starts, grid=grid, refine=not grid, progress=report)

    problems = [f"No maximum: {problem}." for problem in found.problems]
    if problems:
        warnings.warn(f"{model.name}: {' '.join(problems)}", ConvergenceWarning, stacklevel=2)
    groups = sample.groups(found.upright())
    items, notes = next(iter(groups.values())).items, problems + notes_for(data, [model])
    loglik = found.summit.loglik
    if problems and not grid:  # a search that runs off can outrun its grid
        each = zip(groups.values(), sample.rows.values(), strict=True)
        loglik = sum(
            loglik_of(group, item_codes(data, group.items, rows)[0]) for group, rows in each
        )
    # An item with no item–rest correlation, as in an adaptive test, is judged by its slope.
    unjudged = compress(items, np.isnan(data.item_rest))
    if falling := [name for name in unjudged if (items[name].logits[0] <= 0).all()]:
        notes.append(f"The slope of {named(falling)} is negative. Check the keying.")
    return ScaleFit(
        items,
        groups=groups,
        traits=model.trait_names,
        specification=model,
        data=data,
        loglik=loglik,
        n_parameters=int(sample.layout.free.sum()),
        n_people=int(sum(people @ (codes.max(axis=0) >= 0) for codes, people in em.patterns)),
        converged=not problems,
        notes=notes,
    )


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ScaleFit(Scale):
    """The result of `fit_scale`: a `Scale`, and how well it fits.

    Attributes
    ----------
    items, groups
        The fitted items by name, and each `Group` by label.
    specification, data
        The `Model`, and the responses it was fitted to.
    loglik, n_parameters
        The marginal log-likelihood, without any prior, and how many parameters were estimated.
    n_people
        How many people gave at least one response.
    converged, notes
        Whether this is the maximum of the likelihood; why, if not; and any notes on the data.
    """

    specification: Model
    data: Responses
    loglik: float
    n_parameters: int
    n_people: int
    converged: bool
    notes: list[str]

    @property
    def model(self) -> str:
        """The model's name."""
        return self.specification.name

    @property
    def aic(self) -> float:
        """Akaike's criterion, −2 log L + 2p. Lower is better."""
        return -2 * self.loglik + 2 * self.n_parameters

    @property
    def bic(self) -> float:
        """Schwarz's criterion, −2 log L + p log n, where n counts people. Lower is better."""
        return -2 * self.loglik + self.n_parameters * float(np.log(self.n_people))

    def abilities(
        self, data: Any = None, method: str = "eap", *, group: str | None = None
    ) -> Abilities:
        """`Scale.abilities`, by default for the people who were fitted."""
        return super().abilities(self.data if data is None else data, method, group=group)

    def reliability(self, data: Any = None, trait: str | None = None) -> Reliability:
        """`Scale.reliability`, by default for the people who were fitted."""
        return super().reliability(self.data if data is None else data, trait)

    def standard_errors(self, progress: Progress | bool = True) -> dict[str, Floats]:
        """For each of the item `versions`, one for each of its ``parameters``.

        A group that has estimates is listed as "Group" and its label, with those of its means,
        its SDs and any correlation. They come from the observed information of the marginal
        likelihood, with any prior. They are 0 for a fixed parameter. An item or group that has no
        maximum gets NaN, and the others' then take its values as known.
        """
        sample = Sample.of(self.data, self.specification)
        layout, parameters = sample.layout, sample.parameters_of(self.groups)
        em = EM.of(sample, self.data.codes)
        lost = np.abs(parameters) > layout.limits - 1e-6
        lost[layout.places[lost[layout.places].any(axis=1) | em.empty.any(axis=0)]] = True
        with long_run(progress) as report:
            cycle = partial(em.cycle, em.grid_for(parameters))
            covariance = covariance_of(cycle, parameters, layout.free & ~lost, report)
        if self.converged and np.isnan(covariance).any():
            raise ValueError(
                "The likelihood is flat in some direction, so these responses do not determine "
                "every parameter and there are no standard errors. Try a simpler model."
            )
        covariance[lost, lost] = np.nan

        def of_item(c: int, values: Floats) -> Floats:
            return sample.item(values, c).parameters

        def of_group(g: int, values: Floats) -> Floats:
            group = Group.from_row(layout.population(values)[g])
            return np.array([*group.moments(self.traits).values()])

        reports = {
            column.name: (partial(of_item, c), layout.places[c])
            for c, column in enumerate(sample.columns)
        }
        for g, label in enumerate(self.groups):
            places = layout.population(np.arange(len(parameters)))[g]
            if layout.free[places].any():
                reports[f"Group {label}"] = partial(of_group, g), places
        return {
            name: delta_method(reported, parameters, covariance, places)
            for name, (reported, places) in reports.items()
        }

    def table(self, standard_errors: bool = False) -> Table:
        """The parameters: a row for each item, or with standard errors, for each parameter."""
        table = super().table()
        title = f"{self.specification.kind.title}: {table.title}"
        if standard_errors:
            estimates = {
                name: dict(zip(item.parameter_names, item.parameters, strict=True))
                for name, item in self.versions.items()
            } | {
                f"Group {label}": group.moments(self.traits) for label, group in self.groups.items()
            }
            rows = [
                [name, *estimate, error]
                for name, errors in self.standard_errors().items()
                for estimate, error in zip(estimates[name].items(), errors, strict=True)
            ]
            table = Table(["Item", "Parameter", "Estimate", "SE"], rows)
        summary = (
            f"{self.n_people:,} people, {self.n_parameters:,} parameters. Log-likelihood "
            f"{self.loglik:.2f}, AIC {self.aic:.1f}, BIC {self.bic:.1f}. "
            + ("Converged." if self.converged else "Not converged.")
        )
        return replace(table, title=title, notes=[*table.notes, summary, *self.notes])


def notes_for(data: Responses, models: list[Model]) -> list[str]:
    """The notes on the data. Keying is judged within each trait, for they may well be opposed."""
    ordered = [model for model in models if model.kind.item is not Nominal]
    parts = [part for model in ordered for part in _by_trait(data, model)]
    keying = [note for part in parts for note in part.keying_notes]
    merged = [
        f"{note}, so the fixed items' log-likelihood cannot be set beside a free fit's."
        for fixed in map(fixed_items, models)
        for j, name in enumerate(data.items)
        if name in fixed
        for note in places_in(fixed[name], data, j)[1].values()
    ]
    return list(dict.fromkeys([*data.coding_notes, *keying, *merged]))


def sample_for(data: Responses, model: Model, pooled: bool = False) -> Sample:
    """`Sample.of` responses that identify the model, and that it would not misrepresent."""
    require_fittable(data, model)
    if model.kind.slope_per == "scale":
        fixed = fixed_items(model)
        parts = [part for part in _by_trait(data, model) if not (part.item_rest > 0).all()]
        if falling := [name for part in parts for name in _falling(part) if name not in fixed]:
            raise ResponseError(
                "{} gives all items one slope, but answers to {} fall as the others rise, so the "
                "fit would measure the keying. List reverse-keyed items in {reverse}.",
                *(model.family, named(falling)),
            )
    return Sample.of(data, model, pooled)


def _by_trait(data: Responses, model: Model) -> list[Responses]:
    return [data.select(own) for own in model.traits.values()] if model.traits else [data]


def _falling(data: Responses) -> list[str]:
    """The items whose responses clearly fall with the EAP score from the other items."""
    sample = Sample.of(data, Model("gpcm"))
    (group,) = sample.groups(EM.of(sample, data.codes).best().upright()).values()
    falling = []
    for j in (j for j, item in enumerate(group.items.values()) if item.a < 0):
        others = data.codes.T[:, data.codes[:, j] >= 0]
        x, others[j] = others[j].copy(), -1
        theta = eap(group, others)[0][0]
        if np.ptp(theta) and np.corrcoef(x, theta)[0, 1] * np.sqrt(len(x) - 1) < CLEARLY_FALLING:
            falling.append(data.items[j])
    return falling
