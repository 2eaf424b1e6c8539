"""What to fit, and which responses it can be fitted to."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import compress
from typing import Any, Literal, NamedTuple

import numpy as np

from imvlib._checks import MOST_GROUPS, finite, one_of
from imvlib.items import GRM, PCM, Item, Nominal, Sequential, ThreePL, TwoPL
from imvlib.responses import ResponseError, Responses
from imvlib.responses.messages import named
from imvlib.scales import Scale
from imvlib.scales.population import by_item, rows_by_group

# With this many people in each of just two categories, the item is not on a longer scale.
CLEARLY_TWO_CATEGORIES = 20


class Family(NamedTuple):
    """An item class, how many slopes it has, and whether its items share their step pattern."""

    title: str
    item: type[Item]
    slope_per: Literal["step", "item", "scale"] = "item"
    shared_steps: bool = False


FAMILIES = {
    "grm": Family("Graded response model", GRM),
    "gpcm": Family("Generalized partial credit model", PCM),
    "pcm": Family("Partial credit model", PCM, slope_per="scale"),
    "rsm": Family("Rating scale model", PCM, slope_per="scale", shared_steps=True),
    "sequential": Family("Sequential model", Sequential),
    "nominal": Family("Nominal response model", Nominal, slope_per="step"),
    "3pl": Family("Three-parameter logistic model", ThreePL),
    "2pl": Family("Two-parameter logistic model", TwoPL),
    "1pl": Family("One-parameter logistic model", TwoPL, slope_per="scale"),
}


@dataclass(frozen=True, eq=False)
class Model:
    """A model for `fit_scale` or `compare`. A name alone, such as "grm", means ``Model("grm")``.

    Parameters
    ----------
    family
        "grm", "gpcm", "sequential", "nominal", "2pl" or "3pl", with each item's own slope;
        or "pcm", "rsm" or "1pl", with one slope for the scale.
    groups
        Whether each of the responses' groups has its own mean and SD. The first label in sorted
        order is the reference, N(0, 1).
    free
        The items that each group has its own version of. The others are the anchors.
    fixed
        A `Scale`. Those of its items that are in the responses keep their parameters and set the
        metric, so every group's mean and SD are estimated.
    traits
        The items of each of two traits, by name. The traits are correlated, unless one lists
        every item: then the other is specific to its cluster. A trait with two items has one slope.
    style
        "extreme" adds a second, uncorrelated trait to a partial credit model: a liking for the two
        end categories.
    prior
        The mean and SD of the normal prior on the logit of the 3PL's floor.

    Examples
    --------
    >>> from imvlib import datasets, fit_scale
    >>> data = datasets.load("bfi", items=["N1", "N2", "N3", "N4", "N5"], group="gender")
    >>> fit = fit_scale(data, Model("grm", groups=True, free=["N5"]))
    >>> round(float(fit.groups["male"].mean), 1)
    -0.2
    """

    family: str = "grm"
    _: KW_ONLY
    groups: bool = False
    free: Sequence[str] = ()
    fixed: Scale | None = None
    traits: Mapping[str, Sequence[str]] | None = None
    style: str | None = None
    prior: tuple[float, float] = (-1.4, 1.0)

    def __post_init__(self) -> None:
        kind = one_of(self.family, "family", FAMILIES).item
        free = _names(self.free)
        vars(self).update(free=free, groups=bool(self.groups or free))
        if finite(self.prior, "prior", 1).shape != (2,) or self.prior[1] <= 0:
            raise ValueError(f"prior is {self.prior!r}; give a mean and a positive SD.")
        if self.style is not None:
            one_of(self.style, "style", {"extreme": None})
            if kind is not PCM:
                raise ValueError(f"style needs gpcm, pcm or rsm; the model is {self.family}.")
        if self.traits is not None:
            if not isinstance(self.traits, Mapping):
                raise ValueError(f"traits is {self.traits!r}; give a dict of each trait's items.")
            if len(self.traits) != 2 or self.style:
                count = len(self.traits) + bool(self.style)
                raise ValueError(
                    f"traits needs exactly two, and a style counts as one; this model has {count}. "
                    "For one trait leave traits= out. More than two cannot be fitted."
                )
            vars(self)["traits"] = {str(name): _names(own) for name, own in self.traits.items()}
        if self.fixed is not None:
            if not isinstance(self.fixed, Scale):
                raise ValueError(f"fixed is a {type(self.fixed).__name__}; give a Scale.")
            if len(self.fixed.traits) > 1 or len(self.trait_names) > 1:
                raise ValueError("fixed is for one trait, in both the scale and the model.")

    @classmethod
    def of(cls, model: Any, argument: str = "model") -> Model:
        """The model itself, or the one that a name stands for."""
        if isinstance(model, Model):
            return model
        one_of(model, argument, FAMILIES)
        return cls(model)

    @property
    def kind(self) -> Family:
        """The family's item class and ties."""
        return FAMILIES[self.family]

    @property
    def trait_names(self) -> tuple[str, ...]:
        """One name, or two."""
        return tuple(self.traits or (["θ", "style"] if self.style else ["θ"]))

    @property
    def name(self) -> str:
        """A short description, such as "grm + groups"."""
        extras = {
            "groups": self.groups,
            f"free {', '.join(self.free)}": self.free,
            "fixed items": self.fixed,
            f"traits {', '.join(self.trait_names)}": self.traits,
            "extreme style": self.style,
            f"prior {self.prior}": tuple(self.prior) != Model.prior,
        }
        return " + ".join([self.family, *(name for name, used in extras.items() if used)])


def _names(items: Any) -> tuple[str, ...]:
    return tuple(dict.fromkeys([items] if isinstance(items, str) else map(str, items)))


def can_draw(model: Model, item: Item) -> bool:
    """Whether the model's link gives the item its probabilities. For one logit, any link does."""
    link = model.kind.item.link
    return item.link is link or (len(item.coefficients) == 1 and not link.extra_logits)


def items_by_trait(data: Responses, model: Model) -> list[Sequence[str]]:
    """The names of each trait's items."""
    return list(model.traits.values()) if model.traits else [data.items]


def fixed_items(model: Model) -> dict[str, Item]:
    """The items that keep their parameters: the fixed scale's, but for any that are freed."""
    items = model.fixed.items if model.fixed else {}
    return {name: item for name, item in items.items() if name not in model.free}


def require_fittable(data: Responses, model: Model) -> None:
    """Refuse responses that cannot identify this model."""

    def refuse(names: Iterable[str], template: str) -> None:
        if names := list(names):
            raise ResponseError(template, named(names), model.family)

    listed = [name for own in (model.traits or {}).values() for name in own]
    refuse(
        (name for name in dict.fromkeys([*model.free, *listed]) if name not in data.items),
        "The model names {0}, which the responses lack.",
    )
    fixed = _require_fixed(data, model)
    chosen, is_fitted = (data.counts > 0).sum(axis=1), ~np.isin(data.items, fixed)
    refuse(
        compress(data.items, (chosen < 2) & is_fitted),
        "No two answers differ on {0}, so {1} cannot be fitted. Name only the others in {items}.",
    )
    fewest = 1 if fixed else 2 if model.kind.slope_per == "scale" else 3
    if len(data.items) < fewest:
        raise ResponseError(
            "{} needs at least {} items to be identified, and there {} only {}.",
            *(model.family, fewest, "is" if len(data.items) == 1 else "are", named(data.items)),
        )
    if np.isnan(data.item_rest).any():
        answered = data.codes >= 0
        refuse(
            compress(data.items, ~answered[answered.sum(axis=1) > 1].any(axis=0) & is_fitted),
            "Nobody answered {0} along with another item, so {1} cannot place it on the scale.",
        )
    if model.kind.item in (TwoPL, ThreePL):
        refuse(
            compress(data.items, (chosen > 2) & is_fitted),
            "{1} is for items with two categories, and there are more on {0}. Choose a model for "
            "ordered categories, such as grm or gpcm, or score multiple choices with {key}.",
        )
    if model.kind.shared_steps and (longest := data.counts.shape[1]) > 2:
        two = (chosen == 2) & ((data.counts >= CLEARLY_TWO_CATEGORIES).sum(axis=1) == 2)
        shorter = [len(labels) < longest for labels in data.item_categories]
        for odd, count in [(two, "only two"), (shorter, "fewer")]:
            refuse(
                compress(data.items, odd),
                f"{{1}} needs every item on one scale, but there are {count} categories on {{0}}. "
                "Choose pcm, which lets items differ.",
            )
    if model.traits:
        refuse((name for name in data.items if name not in listed), "No trait lists {0}.")
        _require_two_traits(data, model)
    if model.groups:
        _require_groups(data, model)


def _require_fixed(data: Responses, model: Model) -> list[str]:
    """The responses' `fixed_items`, if the model can give them their curves."""
    if model.fixed is None:
        return []
    fixed = fixed_items(model)
    names = [name for name in data.items if name in fixed]
    if not names:
        raise ResponseError(
            "None of the fixed items, {}, sets the metric.", named(model.fixed.items)
        )
    items, kind = [fixed[name] for name in names], model.kind
    slopes, intercepts = zip(*(item.logits for item in items), strict=True)
    tied = {"step": [], "item": [item.logits[0][: item.n_categories - 1] for item in items]}
    equal = tied.get(kind.slope_per, [np.concatenate(slopes)])
    if kind.shared_steps:
        same_length = all(len(each) == data.counts.shape[1] - 1 for each in intercepts)
        equal += list(np.diff(intercepts).T) if same_length else [np.arange(2.0)]
    if not all(can_draw(model, item) for item in items) or any(np.ptp(x) > 1e-6 for x in equal):
        raise ResponseError(
            "The fixed items do not all follow {}. Name the model that they were fitted by, or one "
            "that includes it.",
            model.family,
        )
    return names


def _require_two_traits(data: Responses, model: Model) -> None:
    first, second = lists = items_by_trait(data, model)
    for trait, own in zip(model.trait_names, lists, strict=True):
        if len(own) < 2:
            raise ResponseError(
                "The trait {!r} needs two items or more; it has {}.", trait, len(own)
            )
    if set(first) == set(second):
        raise ResponseError("Both traits list every item, so nothing tells them apart.")
    if len(data.items) < 4:
        raise ResponseError("Two traits need at least four items; there are {}.", len(data.items))
    if model.kind.item is Nominal and set(first) & set(second):
        raise ResponseError("Under nominal, each item belongs to one trait.")


def _require_groups(data: Responses, model: Model) -> None:
    if data.group is None:
        raise ResponseError(
            "The model has groups, but the responses do not. Read them with {group}."
        )
    labels = rows_by_group(data.group)
    if "" in labels:
        raise ResponseError(
            "{:,} of {:,} people have no group label. Give them one, or leave them out with "
            "data.select(people=[bool(label) for label in data.group]).",
            *(len(labels[""]), len(data.group)),
        )
    if not (1 if model.fixed else 2) <= len(labels) <= MOST_GROUPS:
        raise ResponseError(
            "There must be from 2 to {} groups; the labels are {}.", MOST_GROUPS, named(labels)
        )
    answered = np.array([by_item(data.codes, rows).max(axis=1) >= 0 for rows in labels.values()])
    for own in items_by_trait(data, model):
        anchors = np.isin(data.items, [name for name in own if name not in model.free])
        if not anchors.any():
            raise ResponseError(
                "Every item of {} is freed, so nothing ties the groups to one metric. Keep at "
                "least one as an anchor.",
                named(own),
            )
        # Groups are tied to the first, or to the fixed items, by a chain of anchors in common.
        linked = np.isin(data.items, list(model.fixed.items)) if model.fixed else answered[0]
        for _ in labels:
            reached = (answered & anchors & linked).any(axis=1)
            linked = linked | answered[reached].any(axis=0)
        if not reached.all():
            raise ResponseError(
                "The group {} shares no anchor with the others, so it is not on their metric.",
                named(compress(labels, ~reached)),
            )
