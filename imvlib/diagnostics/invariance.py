"""Differential item functioning: does an item work alike for people of equal ability?"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np

from imvlib._checks import Progress, Seed, long_run, one_of
from imvlib.charts.chart import Chart, Charted
from imvlib.comparison.folds import Folds
from imvlib.comparison.held_out import as_guides, model_predictions
from imvlib.comparison.result import HeldOutItem
from imvlib.diagnostics.common import benjamini_hochberg, chi_square_tail, subgroups
from imvlib.diagnostics.items import own_parameters
from imvlib.estimation import ConvergenceWarning, Model, ScaleFit, fit_scale
from imvlib.estimation.layout import Sample
from imvlib.estimation.model import items_by_trait
from imvlib.imv.splits import polytomous
from imvlib.imv.tally import Bets
from imvlib.responses import as_responses
from imvlib.responses.messages import named, quoted
from imvlib.scales.scoring import Curves, Tabulated
from imvlib.tables import Table

FALSE_DISCOVERY_RATE = 0.05
FEWEST_ANCHORS = 2  # so that each can be tested against another

Free = frozenset[str]  # the items of which each group has its own version


@dataclass(frozen=True, repr=False)
class DIF(Charted):
    """The result of `dif`. Each statistic is a dict, by item, with NaN for an item not tested.

    Attributes
    ----------
    statistic, df, p
        The likelihood-ratio test of freeing the item.
    adjusted
        p after the Benjamini–Hochberg adjustment.
    effect
        The focal group's mean score on the item, less what the reference group's item would give
        the same people. Of several focal groups, it is the one where this is largest in size.
    imv
        The cross-validated IMV of freeing the item, on that item's responses.
    anchors
        The items that tie the groups to one metric.
    fit
        The fit in which the anchors are shared and the other items are free.
    """

    statistic: dict[str, float]
    df: dict[str, int]
    p: dict[str, float]
    adjusted: dict[str, float]
    effect: dict[str, float]
    imv: dict[str, float]
    anchors: list[str]
    fit: ScaleFit
    notes: list[str]

    @property
    def flagged(self) -> list[str]:
        """The items whose adjusted p is below 0.05."""
        return [name for name, p in self.adjusted.items() if p < FALSE_DISCOVERY_RATE]

    def table(self) -> Table:
        """A row for each item."""
        columns = (self.statistic, self.df, self.p, self.adjusted, self.effect, self.imv)
        marks = dict.fromkeys(self.flagged, "yes")
        rows = [[name, *(each[name] for each in columns), marks.get(name)] for name in self.p]
        header = ["Item", "χ²", "df", "p", "Adjusted p", "Effect", "IMV", "Flagged"]
        return Table(header, rows, "Differential item functioning", self.notes)

    def chart(self, title: str = "") -> Chart:
        """Each item's effect, as a bar."""
        chart = Chart(x="Item", y="Effect on the focal group's score", title=title)
        return chart.bars(self.effect, list(self.effect.values())).rule(y=0)


def dif(
    data: Any,
    model: str | Model = "grm",
    anchors: Sequence[str] | None = None,
    *,
    folds: int = 5,
    rng: Seed = 0,
    progress: Progress | bool = True,
) -> DIF:
    """Test every item for differences between groups that their abilities do not explain.

    Each test sets a fit with the item free beside one with it shared. In both, the other anchors
    are shared and the remaining items are free.

    Parameters
    ----------
    data
        `Responses` with groups. The first label in sorted order is the reference group, and
        people with no label are left out.
    model
        Anything that `fit_scale` takes, but with no free or fixed items.
    anchors
        The items taken to work alike. One that does not would make the others look unfair, so by
        default they are chosen from the data: all to begin with, less the worst of those that
        fail their test, again and again until none fails or only two are left.
    folds, rng, progress
        As in `compare`, which gives the IMV: ω_t, or for "nominal", ω_c.

    Examples
    --------
    >>> from imvlib import datasets
    >>> result = dif(datasets.load("bfi", items=["N1", "N2", "N3", "N4", "N5"], group="gender"))
    >>> "N5" in result.flagged, round(result.effect["N5"], 1)
    (True, -0.6)
    """
    model = replace(Model.of(model), groups=True)
    if model.free or model.fixed:
        raise ValueError("dif frees items itself, so give a model with no free= or fixed=.")
    data = as_responses(data)
    if unlabelled := (data.group or []).count(""):
        data = data.select(people=np.not_equal(data.group, ""))
    quietly = warnings.catch_warnings(action="ignore", category=ConvergenceWarning)
    with long_run(progress) as report, quietly:
        search = Search(fit_scale(data, model, progress=False), report)
        free = search.suspects() if anchors is None else search.all_but(anchors)
        fit = search.fit(free)
        tested = [name for name in search.items if search.can_free(free | {name})]
        statistic = {name: search.statistic(name, free) for name in tested}
        effect = {name: _effect(search.fit(free | {name}), name) for name in tested}
        imv = _imv(search, tested, free, Folds.of(data, folds, rng))

    shared = [name for name in fit.items if name not in free]
    notes = [
        f"Anchors{', chosen from the data' * (anchors is None)}: {', '.join(shared)}.",
        f"Effects are in categories, against the group {quoted(next(iter(fit.groups)))}. The IMV "
        f"is {'ω_c' if model.family == 'nominal' else 'ω_t'}, with continuity weights.",
        *dict.fromkeys(note for each in search.fits.values() for note in each.notes),
    ]
    if unlabelled:
        notes.append(f"People left out for want of a group label: {unlabelled:,}.")
    if untested := [name for name in fit.items if name not in tested]:
        notes.append(f"Not tested, as the only anchor or unvaried in a group: {named(untested)}.")
    statistic, effect, imv = (
        {name: each.get(name, np.nan) for name in fit.items} for each in (statistic, effect, imv)
    )
    p, adjusted = search.p_values(statistic)
    if doubtful := [name for name in shared if adjusted[name] < FALSE_DISCOVERY_RATE]:
        notes.append(f"Among the anchors, {named(doubtful)} failed, which may distort every test.")
    return DIF(statistic, search.df, p, adjusted, effect, imv, shared, fit, notes)


class Search:
    """Fits that differ in which items are free. Each is made once."""

    def __init__(self, shared: ScaleFit, report: Progress) -> None:
        self.data, self.model, self.items = shared.data, shared.specification, shared.data.items
        self.fits, self.report = {Free(): shared}, report
        extra = own_parameters(shared) * (len(shared.groups) - 1)
        self.df = dict(zip(self.items, extra.tolist(), strict=True))
        # An item can be freed only if every group gave it two different answers.
        each = [group.codes for group in subgroups(shared)]
        varies = np.all(
            [((x >= 0) & (x < x.max(axis=1)[:, None])).any(axis=1) for x in each], axis=0
        )
        self.varied = Free(compress(self.items, varies))

    def freeing(self, free: Free) -> Model:
        """The model with these items free."""
        return replace(self.model, free=sorted(free))

    def fit(self, free: Free) -> ScaleFit:
        """That model's fit, which starts from the most similar one so far."""
        if free not in self.fits:
            count = len(self.fits)
            self.report(count / (count + len(self.items)) / 2, f"Testing items, fit {count}")
            nearest = self.fits[min(self.fits, key=lambda other: len(other ^ free))]
            model = self.freeing(free)
            self.fits[free] = fit_scale(self.data, model, start=nearest, progress=False)
        return self.fits[free]

    def can_free(self, free: Free, anchors: int = 1) -> bool:
        """Whether these items can be freed, and leave each trait so many anchors."""
        traits = [Free(own) for own in items_by_trait(self.data, self.model)]
        # An item on two traits cannot say which of them the groups differ on.
        telling = [own - traits[i - 1] or own for i, own in enumerate(traits)]
        left = self.varied - free
        return free <= self.varied and all(len(own & left) >= anchors for own in telling)

    def statistic(self, name: str, free: Free) -> float:
        """Twice the log of the likelihood ratio for freeing one item, beside these."""
        return max(2 * (self.fit(free | {name}).loglik - self.fit(free - {name}).loglik), 0)

    def p_values(self, statistic: dict[str, float]) -> tuple[dict[str, float], dict[str, float]]:
        """Each item's p, as it is and adjusted."""
        p = {name: chi_square_tail(value, self.df[name]) for name, value in statistic.items()}
        return p, dict(zip(p, benjamini_hochberg(np.array([*p.values()])).tolist(), strict=True))

    def all_but(self, anchors: Sequence[str]) -> Free:
        """The items that are free beside these anchors."""
        names = [anchors] if isinstance(anchors, str) else anchors
        known = {name: name for name in self.items}
        return self.varied - {one_of(name, "anchors", known) for name in names}

    def suspects(self) -> Free:
        """The items that are not fit to be anchors."""
        free, statistic = Free(), dict[str, float]()
        while names := [
            n for n in self.items if n not in free and self.can_free(free | {n}, FEWEST_ANCHORS)
        ]:
            statistic |= {name: self.statistic(name, free) for name in names}
            adjusted = self.p_values(statistic)[1]
            failed = [name for name in names if adjusted[name] < FALSE_DISCOVERY_RATE]
            if not failed:
                break
            # The milder failures may be echoes of the worst, so they get another test. A long
            # scale gives up a few at a time, or it would need too many rounds.
            failed.sort(key=lambda name: (self.df[name] - statistic[name]) / self.df[name] ** 0.5)
            for name in failed[: 1 + len(names) // 12]:
                if self.can_free(free | {name}, FEWEST_ANCHORS):
                    free |= {name}
        return free


def _imv(search: Search, names: list[str], free: Free, folds: Folds) -> dict[str, float]:
    """For each of these items, the IMV on it of freeing it, as `compare` would find it."""
    kind = "pairwise" if search.model.family == "nominal" else "thresholded"
    values: dict[str, float] = {}

    def predicted(free: Free, items: list[int], guides: Any = ()) -> Any:
        sample = Sample.of(folds.data, search.freeing(free), pooled=True)
        done = (1 + len(values) / max(len(names), 1)) / 2
        return model_predictions(
            sample, folds, items, lambda *_: search.report(done, "Cross-validating"), guides
        )

    places = [folds.data.items.index(name) for name in names]
    anchored, fits = predicted(free, places)
    guides = as_guides(fits)
    for name, j, usual in zip(names, places, anchored, strict=True):
        item, (turned,) = HeldOutItem.of(folds.data, j), predicted(free ^ {name}, [j], guides)[0]
        models = [
            each[item.chosen] for each in ([turned, usual] if name in free else [usual, turned])
        ]
        bets = Bets(polytomous(kind, "continuity", item.labels), item.x, models)
        values[name] = bets.tally().values().item()
    return values


def _effect(fit: ScaleFit, name: str) -> float:
    """The largest gap, over a focal group, between its expected score and the reference's."""
    effects = []
    for group in list(fit.groups.values())[1:]:
        theta, weights, _ = Tabulated.of(group)
        shares = Curves([group.items[name], fit.items[name]], theta).probabilities() @ weights
        focal, reference = np.arange(len(shares)) @ shares
        effects.append(float(focal - reference))
    return max(effects, key=abs)
