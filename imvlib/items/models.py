"""The kinds of item. Each is its parameters, the logits that they make, and a link."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations, pairwise
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from imvlib._checks import (
    MOST_CATEGORIES,
    Floats,
    Seed,
    finite,
    one_of,
    random_generator,
    read_only,
)
from imvlib.charts import Chart
from imvlib.items import links, mirt
from imvlib.responses import Responses
from imvlib.tables import Table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

PLOTTED_ABILITIES = np.linspace(-4, 4, 161)
# A location is -intercept / slope, so a slope of exactly 0 is moved this far to keep it finite.
SMALLEST_SLOPE = 1e-9


class Keying(NamedTuple):
    """How the answers in a file become an item's categories.

    Attributes
    ----------
    answers
        Every answer that the item offers, lowest first, or its options.
    reversed
        Whether they are turned round, so that the last answer counts as the first.
    right
        For a multiple-choice item, the option that is scored 1.
    missing
        The codes that mean no answer.
    """

    answers: tuple[str, ...]
    reversed: bool = False
    right: str | None = None
    missing: tuple[str, ...] = ()

    @classmethod
    def of(cls, data: Responses, j: int) -> Keying:
        """How item ``j`` of these responses was read."""
        name = data.items[j]
        answers = tuple(data.options.get(name, data.item_categories[j]))
        return cls(
            answers, name in data.reversed, data.key.get(name), (*data.missing.get(name, ()),)
        )

    @property
    def scored(self) -> tuple[str, ...]:
        """The categories on offer, which are the answers, or with a right one, "0" and "1"."""
        return self.answers if self.right is None else ("0", "1")


class Loading(NamedTuple):
    """How an item depends on two traits.

    Attributes
    ----------
    trait
        The trait, 0 or 1, that is the θ of the item's formula.
    a2
        Its slope on the other trait η, if it has one: each logit gains a2 · η.
    scores
        For a response style, e_k for each category, whose exponent gains a2 · e_k · η instead.
    """

    trait: int = 0
    a2: float | None = None
    scores: tuple[float, ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class Item:
    """An item with K ordered categories, 0 … K − 1.

    Each method takes one ability or a list of n, and returns one row per ability.
    ``categories`` names the categories in tables and figures. A fitted item has a `Keying`.
    With a `Loading` it also takes pairs of abilities; given one, it holds the other at 0.
    """

    categories: Sequence[str] = field(default=(), kw_only=True)
    keying: Keying | None = field(default=None, kw_only=True)
    loading: Loading | None = field(default=None, kw_only=True)

    CHARTS: ClassVar = ("categories", "cumulative", "expected_score", "information")
    dimensions: ClassVar[dict[str, tuple[int, ...]]]  # that each parameter may have: 0 is a number
    link: ClassVar[type[links.Link]]
    formula: ClassVar[str]
    mirt_itemtype: ClassVar[str]

    def __post_init__(self) -> None:
        kept = vars(self)  # the one way to fill in a frozen dataclass
        for name, dimensions in self.dimensions.items():
            value = read_only(finite(kept[name], name, *dimensions).copy())
            kept[name] = value if value.ndim else float(value)
        self._check()
        count = self.n_categories
        if not 2 <= count <= MOST_CATEGORIES:
            raise ValueError(
                f"{name} has {value.size} values, which makes K = {count}; "
                f"an item has from 2 to {MOST_CATEGORIES} categories."
            )
        given = () if self.categories is None else tuple(self.categories)
        kept["categories"] = labels = tuple(map(str, given or range(count)))
        if not len(labels) == len(set(labels)) == count:
            raise ValueError(
                f"categories is {list(labels)}; give {count} labels for this item, all different."
            )
        if self.keying and not set(labels) <= set(self.keying.scored):
            raise ValueError(f"categories is {list(labels)}, unlike those of {self.keying}.")

    @property
    def n_categories(self) -> int:
        """The number of categories, K."""
        return len(self.coefficients) + 1 - self.link.extra_logits

    @property
    def logits(self) -> tuple[Floats, Floats]:
        """The slopes and intercepts of the K − 1 logits, ``slope * theta + intercept``."""
        slopes, locations = self._arguments().values()
        intercepts = -slopes * np.atleast_1d(locations)
        return np.full(len(intercepts), slopes), intercepts

    @cached_property
    def coefficients(self) -> Floats:
        """A row for each logit, with its slope on each trait, and then its intercept."""
        columns: list[Any] = list(self.logits)
        if self.loading:
            trait, a2, scores = self.loading
            steps = np.arange(len(columns[0]))[::-1] >= self.link.extra_logits
            columns.insert(1 - trait, (a2 or 0) * (np.diff(scores) if scores else steps))
        return read_only(np.array(columns).T)

    @property
    def parameters(self) -> Floats:
        """Every parameter in one array, in the order of `parameter_names`."""
        return np.hstack([*self._parameters().values()])

    @property
    def parameter_names(self) -> list[str]:
        """The parameters' names. A threshold is named by the categories it separates."""
        cuts = [f"{low}|{high}" for low, high in pairwise(self.categories)]
        names = []
        for name, value in self._parameters().items():
            labels = cuts if np.size(value) == len(cuts) else self.categories
            names += [f"{name} {label}" for label in labels] if np.ndim(value) else [name]
        return names

    def probabilities(self, theta: ArrayLike) -> Floats:
        """P(X = k) for each category: shape (n, K)."""
        return self._curves(theta).probabilities.T

    def cumulative(self, theta: ArrayLike) -> Floats:
        """P(X ≥ k) for k = 1 … K − 1: shape (n, K − 1)."""
        return np.minimum(links.at_least(self._curves(theta).probabilities), 1).T

    def expected_score(self, theta: ArrayLike) -> Floats:
        """The mean response, counting the categories 0 … K − 1: shape (n,)."""
        return self.probabilities(theta) @ np.arange(self.n_categories, dtype=float)

    def information(self, theta: ArrayLike) -> Floats:
        """The Fisher information in one response about θ: shape (n,)."""
        return self._curves(theta).information(self.logits[0][:, None])

    def simulate(self, theta: ArrayLike, rng: Seed = None) -> NDArray[np.int64]:
        """One random response per ability. ``rng`` is a seed or a NumPy Generator."""
        probabilities = self._curves(theta).probabilities
        uniforms = random_generator(rng).random(len(probabilities[0]))
        return links.draw_responses(probabilities, uniforms).astype(np.int64)

    def chart(self, kind: str = "categories", title: str = "") -> Chart:
        """A chart of the "categories", "cumulative", "expected_score" or "information" curves."""
        boundaries = [f"X ≥ {label}" for label in self.categories[1:]]
        curves, axis, labels = one_of(
            kind,
            "kind",
            {
                "categories": (self.probabilities, "Probability", list(self.categories)),
                "cumulative": (self.cumulative, "Probability", boundaries),
                "expected_score": (self.expected_score, "Expected score", None),
                "information": (self.information, "Information", None),
            },
        )
        chart = Chart(x="Ability θ", y=axis, title=title, ylim=(0, 1) if labels else None)
        return chart.lines(PLOTTED_ABILITIES, curves(PLOTTED_ABILITIES), labels=labels)

    def plot(self, kind: str = "categories", ax: Axes | None = None) -> Axes:
        """Draw `chart` with matplotlib."""
        return self.chart(kind).plot(ax)

    def to_mirt(self) -> dict[str, float]:
        """The parameters in the slope–intercept form of R's mirt, under mirt's names."""
        return mirt.to_mirt(self.mirt_itemtype, *self.logits)

    @classmethod
    def from_mirt(cls, coefficients: Mapping[str, float]) -> Self:
        """The item for one row of mirt's ``coef(fit, simplify = TRUE)$items``."""
        return cls.from_logits(*mirt.from_mirt(cls.mirt_itemtype, coefficients))

    @classmethod
    def from_logits(
        cls, slopes: Floats, intercepts: Floats, categories: Sequence[str] = (), **more: Any
    ) -> Self:
        """The item with these `logits` and ``categories``, and any ``keying`` and ``loading``."""
        return cls(*cls.arguments_from_logits(slopes, intercepts), categories=categories, **more)

    @staticmethod
    def arguments_from_logits(slopes: Floats, intercepts: Floats) -> Any:
        slope = slopes[0] if abs(slopes[0]) > SMALLEST_SLOPE else SMALLEST_SLOPE
        return slope, -intercepts / slope

    def _check(self) -> None:
        """Refuse parameters that are each valid, but make no item together."""

    def _curves(self, theta: ArrayLike, link: type[links.Link] | None = None) -> links.Link:
        link = link or self.link
        abilities = finite(theta, "theta", *([0, 1, 2] if self.loading else [0, 1]))
        if abilities.ndim < 2:
            return link.at(np.array(self.logits).T, links.terms_of(np.atleast_1d(abilities)))
        if abilities.shape[1] != 2:
            raise ValueError(f"theta has shape {abilities.shape}; give a column for each trait.")
        return link.at(self.coefficients, links.terms_of(abilities.T))

    def _arguments(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.dimensions}

    def _parameters(self) -> dict[str, Any]:
        a2 = self.loading and self.loading.a2
        return self._arguments() | ({} if a2 is None else {"a2": a2})

    def __repr__(self) -> str:
        values = self._parameters().items()
        shown = (f"{name}={(np.round(value, 3) + 0.0).tolist()}" for name, value in values)
        return f"{type(self).__name__}({', '.join(shown)})"

    def _repr_html_(self) -> str:
        title = f"{type(self).__name__}: {self.formula}"
        return Table(self.parameter_names, [list(self.parameters)], title)._repr_html_()


@dataclass(frozen=True, eq=False, repr=False)
class GRM(Item):
    """A graded response item: P(X ≥ k) = σ(a(θ − b_k)).

    Parameters
    ----------
    a
        The slope, or one positive slope per threshold (the heterogeneous model).
    b
        The K − 1 thresholds, lowest first. Two equal ones leave a category with probability 0.
        Under a negative slope, as fitted to a reverse-keyed item, they run highest first.

    Examples
    --------
    >>> GRM(a=2, b=[-1, 1]).probabilities([0]).round(3)
    array([[0.119, 0.762, 0.119]])
    """

    a: Any
    b: Any

    dimensions: ClassVar = {"a": (0, 1), "b": (1,)}
    link = links.Cumulative
    formula = "P(X ≥ k) = σ(a(θ − bₖ))"
    mirt_itemtype = "graded"

    def boundaries(self, theta: ArrayLike) -> Floats:
        """The raw curves σ(a_k(θ − b_k)): shape (n, K − 1).

        With a slope per threshold they cross. `cumulative` is their running minimum, so that
        no category has a negative probability; elsewhere the two agree.
        """
        return self._curves(theta, links.Cumulative).chances[0].T

    def crossings(self) -> list[tuple[int, int, float]]:
        """Every ``(k, l, theta)`` at which the boundaries of X ≥ k and X ≥ l cross.

        >>> GRM(a=[2, 1], b=[0, 1]).crossings()
        [(1, 2, -1.0)]
        """
        slopes, intercepts = (values.tolist() for values in self.logits)
        return [
            (k + 1, m + 1, (intercepts[m] - intercepts[k]) / (slopes[k] - slopes[m]))
            for k, m in combinations(range(len(slopes)), 2)
            if slopes[k] != slopes[m]
        ]

    def _check(self) -> None:
        if not isinstance(self.a, float):
            if len(self.a) != len(self.b) or (self.a <= 0).any():
                raise ValueError(
                    f"a is {self.a.tolist()}; give one slope, or {len(self.b)} positive slopes, "
                    "one per threshold."
                )
            vars(self)["link"] = links.Crossing
        falling = isinstance(self.a, float) and self.a < 0
        if (b := self.b.tolist()) != sorted(b, reverse=falling):
            order = f"highest to lowest, as a is {self.a}" if falling else "lowest to highest"
            raise ValueError(f"b is {b}; GRM thresholds must run from {order}.")


@dataclass(frozen=True, eq=False, repr=False)
class PCM(Item):
    """A partial credit item: P(X = k) ∝ exp(a(kθ − d_1 − … − d_k)).

    Parameters
    ----------
    a
        The slope. Items that share one follow the PCM; with their own, the generalized PCM.
    d
        The K − 1 steps, in any order. Categories k − 1 and k are equally likely at θ = d_k.

    Examples
    --------
    >>> PCM(a=1, d=[0.5, -0.5]).probabilities([0]).round(3)
    array([[0.384, 0.233, 0.384]])
    """

    a: float
    d: Any

    dimensions: ClassVar = {"a": (0,), "d": (1,)}
    link = links.Adjacent
    formula = "P(X = k) ∝ exp(a(kθ − d₁ − … − dₖ))"
    mirt_itemtype = "gpcm"


@dataclass(frozen=True, eq=False, repr=False)
class Sequential(Item):
    """An item taken step by step until one fails: P(X ≥ k given X ≥ k − 1) = σ(a(θ − b_k)).

    ``a`` is the slope and ``b`` the K − 1 step difficulties, in any order.

    >>> Sequential(a=1, b=[0, 0]).probabilities([0])
    array([[0.5 , 0.25, 0.25]])
    """

    a: float
    b: Any

    dimensions: ClassVar = {"a": (0,), "b": (1,)}
    link = links.Continuation
    formula = "P(X ≥ k given X ≥ k − 1) = σ(a(θ − bₖ))"
    mirt_itemtype = "sequential"


@dataclass(frozen=True, eq=False, repr=False)
class Nominal(Item):
    """An item whose categories need no order: P(X = k) ∝ exp(a_k θ + c_k).

    ``a`` and ``c`` hold K values each. Only their differences matter, so a fit sets
    a_0 = c_0 = 0.

    >>> Nominal(a=[0, 1, 2], c=[0, 1, 0]).probabilities([0]).round(3)
    array([[0.212, 0.576, 0.212]])
    """

    a: Any
    c: Any

    dimensions: ClassVar = {"a": (1,), "c": (1,)}
    link = links.Adjacent
    formula = "P(X = k) ∝ exp(aₖθ + cₖ)"
    mirt_itemtype = "nominal"

    @property
    def logits(self) -> tuple[Floats, Floats]:
        return np.diff(self.a), np.diff(self.c)

    @staticmethod
    def arguments_from_logits(slopes: Floats, intercepts: Floats) -> Any:
        return np.append(0.0, slopes.cumsum()), np.append(0.0, intercepts.cumsum())

    def _check(self) -> None:
        if len(self.a) != len(self.c):
            raise ValueError(
                f"a is {self.a.tolist()} and c is {self.c.tolist()}; "
                "give one of each for every category."
            )


@dataclass(frozen=True, eq=False, repr=False)
class TwoPL(Item):
    """A two-category item with slope ``a`` and difficulty ``b``: P(X = 1) = σ(a(θ − b)).

    >>> TwoPL(a=1.5, b=0).probabilities([0, 1]).round(3)
    array([[0.5  , 0.5  ],
           [0.182, 0.818]])
    """

    a: float
    b: float

    dimensions: ClassVar = {"a": (0,), "b": (0,)}
    link = links.Cumulative
    formula = "P(X = 1) = σ(a(θ − b))"
    mirt_itemtype = "2PL"

    @staticmethod
    def arguments_from_logits(slopes: Floats, intercepts: Floats) -> Any:
        return Item.arguments_from_logits(slopes, intercepts[0])


@dataclass(frozen=True, eq=False, repr=False)
class ThreePL(Item):
    """A two-category item that can be guessed: P(X = 1) = c + (1 − c) σ(a(θ − b)).

    The floor ``c`` is the chance of a right answer for someone who knows nothing.

    >>> ThreePL(a=1.5, b=0, c=0.2).probabilities([-10, 0])[:, 1].round(3)
    array([0.2, 0.6])
    """

    a: float
    b: float
    c: float

    dimensions: ClassVar = {"a": (0,), "b": (0,), "c": (0,)}
    link = links.Guessing
    formula = "P(X = 1) = c + (1 − c) σ(a(θ − b))"
    mirt_itemtype = "3PL"

    def _check(self) -> None:
        if not 0 <= self.c < 1:
            raise ValueError(f"c is {self.c}; the floor is a probability, from 0 to below 1.")

    @property
    def logits(self) -> tuple[Floats, Floats]:
        return np.array([self.a, 0]), np.array([-self.a * self.b, links.logit(self.c)])

    @staticmethod
    def arguments_from_logits(slopes: Floats, intercepts: Floats) -> Any:
        return *TwoPL.arguments_from_logits(slopes, intercepts), links.logistic(intercepts[1])


KINDS = {kind.__name__: kind for kind in (GRM, PCM, Sequential, Nominal, TwoPL, ThreePL)}


def keying_of(item: Item) -> Keying:
    """An item's keying. Without one, its answers are its categories."""
    return item.keying or Keying(tuple(item.categories))


def places_on_offer(item: Item) -> tuple[int, ...]:
    """Where the item's categories stand among those on offer, some of which nobody chose."""
    return tuple(map(keying_of(item).scored.index, item.categories))
