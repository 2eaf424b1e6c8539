"""A scale: items, and the population that their metric refers to."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from imvlib._checks import EMPTY, Floats, Ints, Seed, finite, one_of, random_generator
from imvlib.charts import Chart, plot_panels
from imvlib.items.models import PLOTTED_ABILITIES, Item, Keying, keying_of, places_on_offer
from imvlib.responses import ResponseError, Responses
from imvlib.responses.messages import named
from imvlib.scales import answers, saving, scoring
from imvlib.scales.population import EVERYONE, Group, distinct, rows_by_group
from imvlib.scales.scores import Abilities, Reliability, SumScores
from imvlib.scales.scoring import Curves, Tabulated
from imvlib.tables import Table, Tabular

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_PANELS = 60
PEOPLE_SIMULATED = 20_000  # for a reliability without responses, good to about 0.002


@dataclass(frozen=True, eq=False, repr=False)
class Scale(Tabular):
    """Items that measure an ability, or two. By default, θ ~ N(0, 1).

    Where a method takes a ``trait``, that is the name of one of two, and by default the first.

    Parameters
    ----------
    items
        The items by name, or a list of them, which are named "Item 1" and so on.
    categories, reversed
        For items with no `Keying`: the answers they all offer, and which to turn round.
    groups
        Each `Group` by label. Curves and tables are the first one's; `group` gives another's.
    traits
        The names of the two traits, for items with a `Loading`.

    Examples
    --------
    >>> from imvlib import GRM, PCM
    >>> scale = Scale([GRM(a=2, b=[-1, 1]), PCM(a=1, d=[0, 1])])
    >>> scale.abilities([[0, 0], [2, 2]]).mean.round(1)
    array([-1.2,  1.4])
    """

    items: dict[str, Item]
    _: KW_ONLY
    categories: list[str] = EMPTY
    reversed: list[str] = EMPTY
    groups: dict[str, Group] = EMPTY
    traits: Sequence[str] = ("θ",)

    def __post_init__(self) -> None:
        items, labels = _with_keying(self.items, self.categories or [], self.reversed or [])
        two = [item.loading is not None for item in items.values()]
        if any(two) != all(two):
            raise ValueError("Some items have a loading on two traits, so all of them need one.")
        traits = ("θ", "η") if any(two) and len(self.traits) != 2 else tuple(self.traits)
        standard = Group(np.zeros(2), np.ones(2)) if any(two) else Group()
        groups = _with_items(self.groups or {EVERYONE: standard}, items)
        if {len(traits), *(np.size(group.mean) for group in groups.values())} != {1 + any(two)}:
            raise ValueError(
                f"The items have {1 + any(two)} trait(s), unlike {traits} or {groups}."
            )
        turned = [name for name, item in items.items() if keying_of(item).reversed]
        vars(self).update(
            items=items, categories=labels, reversed=turned, groups=groups, traits=traits
        )

    @property
    def correlation(self) -> float | None:
        """The correlation of the two traits, or None for one trait."""
        return self._first_group.correlation if len(self.traits) > 1 else None

    def select(self, items: Sequence[str]) -> Scale:
        """A short form: these items, with their keying, on the same metric."""
        names = [items] if isinstance(items, str) else items
        chosen = {name: one_of(name, "items", self.items) for name in names}
        return Scale(chosen, groups=self.groups, traits=self.traits)

    def group(self, label: str) -> Scale:
        """The scale for one group: its own items, and its own mean and SD as the prior."""
        group = one_of(label, "label", self.groups)
        return Scale(group.items, groups={label: group}, traits=self.traits)

    def grid(self) -> tuple[Floats, Floats]:
        """Abilities close enough together for this scale's integrals, and their weights."""
        theta, weights, _ = Tabulated.of(self._first_group)
        return theta.T.squeeze(), weights.copy()

    def probabilities(self, theta: ArrayLike) -> Floats:
        """Items × abilities × the categories on offer, with 0 for any that an item lacks."""
        blocks = [each.probabilities() for each in self._curves(theta, self.items)]
        return np.concatenate(blocks, axis=2).transpose(1, 2, 0)

    def information(self, theta: ArrayLike, trait: str | None = None) -> Floats:
        """The test information: the sum of the items' information at each ability."""
        blocks = self._curves(theta, self.items, trait)
        return np.hstack([each.information()[self._index_of(trait)].sum(axis=0) for each in blocks])

    def standard_error(self, theta: ArrayLike, trait: str | None = None) -> Floats:
        """The standard error of measurement at each ability: 1 / √information."""
        return 1 / np.sqrt(np.maximum(self.information(theta, trait), 1e-300))

    def expected_score(self, theta: ArrayLike, trait: str | None = None) -> Floats:
        """The mean sum score at each ability, counted as in `sum_scores`."""
        items = self._items_on(trait)
        lowest, step, _ = scoring.points_of(items.values())
        counts = [each.probabilities().sum(axis=1) for each in self._curves(theta, items, trait)]
        return lowest + step * np.arange(len(counts[0])) @ np.hstack(counts)

    def simulate(self, theta: ArrayLike, rng: Seed = None, group: Any = None) -> Responses:
        """One random response to every item for each ability, or with two traits, each pair.

        ``group`` is a label for each person, or one for all. With several groups it decides whose
        version of a freed item they answer, and is by default the first.
        """
        theta, generator = np.atleast_1d(finite(theta, "theta", 0, 1, 2)), random_generator(rng)
        if theta.shape[1:] != np.shape(self._first_group.mean):
            raise ValueError(f"theta has shape {theta.shape}, for the trait(s) {self.traits}.")
        if group is None and len(self.groups) > 1:
            group = next(iter(self.groups))
        if np.ndim(group) and len(group) != len(theta):
            raise ValueError(f"group has {len(group)} labels for {len(theta)} abilities.")
        labels = None if group is None else np.broadcast_to(group, len(theta)).astype(str).tolist()
        codes = np.empty((len(theta), len(self.items)), dtype=np.int8)
        for members, rows in self._by_group(labels):
            for j, item in enumerate(members.items.values()):
                own = item.simulate(theta[rows], generator)
                codes[rows, j] = np.take(places_on_offer(item), own)
        return answers.keyed_like(self.items, codes, labels)

    def codes(self, data: Any) -> Ints:
        """People × items: each response's place among the categories on offer, or -1."""
        return answers.item_codes(answers.as_answered(data, self.items), self.items)[0].T

    def abilities(self, data: Any, method: str = "eap", *, group: str | None = None) -> Abilities:
        """A score and its uncertainty for each row of ``data``.

        Parameters
        ----------
        data
            Anything `read_responses` takes, as answered and in the scale's own labels (1 to 6,
            say). Each item's keying is applied here. An answer that nobody gave in the
            calibration counts as the nearest that somebody did, with a note.
        method
            "eap" is the posterior mean. "wle" is Warm's weighted likelihood estimate, which has no
            prior: the θ at which likelihood × √information is greatest, as in R's mirt.
        group
            For a scale with several groups, the column of a file that holds their labels.
        """
        score = one_of(method, "method", {"eap": scoring.eap, "wle": scoring.wle})
        data = answers.as_answered(data, self.items, group)
        results, notes = np.empty((2, len(self.traits), len(data.codes))), []
        n_answered = np.empty(len(data.codes), dtype=int)
        for members, rows in self._by_group(data.group):
            codes, unseen = answers.item_codes(data, members.items, rows)
            patterns, of_person = distinct(codes)
            results[..., rows] = np.take(score(members, patterns), of_person, axis=2)
            n_answered[rows] = (codes >= 0).sum(axis=0, dtype=np.int32)
            notes += unseen
        mean, sd = results.swapaxes(1, 2) if len(self.traits) > 1 else results[:, 0]
        return Abilities(mean, sd, data.people, n_answered, method, self.traits, notes)

    def predict(self, data: Any) -> Floats:
        """People × items × the categories on offer: each item's chances, given a person's answers.

        The curves are averaged over each person's posterior. For a response that is missing from
        ``data`` this is a true prediction, which is what `compare` asks of a function.
        """
        data = answers.as_answered(data, self.items)
        on_offer = max(len(keying_of(item).scored) for item in self.items.values())
        chances = np.empty((*data.codes.shape, on_offer))
        for members, rows in self._by_group(data.group):
            grid, codes = Tabulated.of(members), answers.item_codes(data, members.items, rows)[0]
            means = grid.means(codes, grid.curves.reshape(-1, len(grid.weights)))
            chances[rows] = means.reshape(on_offer, *codes.shape).T
        return chances

    def sum_scores(self, trait: str | None = None) -> SumScores:
        """The EAP score for each sum of the items' scores, in the data's own scoring.

        >>> from imvlib import datasets, fit_scale
        >>> table = fit_scale(datasets.load("science")).sum_scores()
        >>> table.score[[0, -1]], table.t[[0, -1]].round()
        (array([ 4, 16]), array([23., 69.]))
        """
        items, (theta, weights, curves) = self._items_on(trait), Tabulated.of(self._first_group)
        if len(items) < len(self.items):
            curves = curves[:, [name in items for name in self.items]]
        values = theta[self._index_of(trait)]
        moments = scoring.score_distribution(curves) @ (values ** [[0], [1], [2]] * weights).T
        (possible,) = moments[:, 0].nonzero()
        share, total, squares = moments[possible].T
        mean = total / share
        sd = np.sqrt(np.maximum(squares / share - mean**2, 0))
        lowest, step, how = scoring.points_of(items.values())
        notes = [how]
        if turned := [name for name in self.reversed if name in items]:
            notes.append(f"First reverse {named(turned)}.")
        if len(self.traits) > 1:
            notes.append(f"For the trait {trait or self.traits[0]}, from {named(items)}.")
        if len(self.groups) > 1:
            notes.append(f"For the group {next(iter(self.groups))}.")
        return SumScores(lowest + step * possible, mean, sd, share, notes)

    def reliability(self, data: Any = None, trait: str | None = None) -> Reliability:
        """The share of the trait's variance that EAP scores recover, and with ``data``, alpha.

        Without ``data`` it is found for simulated people who answer every item.
        """
        if data is None:
            generator = random_generator(0)
            people = self.simulate(self._first_group.draw(PEOPLE_SIMULATED, generator), generator)
        else:
            people = answers.as_answered(data, self.items)
        scores = self.abilities(people)
        mean, sd = (
            each.reshape(len(each), -1)[scores.n_answered > 0, self._index_of(trait)]
            for each in (scores.mean, scores.sd)
        )
        value = float(mean.var() / (mean.var() + np.mean(sd**2)))
        if data is None:
            return Reliability(value, None, [f"From {PEOPLE_SIMULATED:,} simulated people."])
        points = self.select(list(self._items_on(trait))).codes(people)
        complete = points[(points >= 0).all(axis=1)]
        note = f"From {len(mean):,} people, of whom {len(complete):,} have a sum score for alpha."
        return Reliability(value, scoring.coefficient_alpha(complete), [note])

    def save(self, path: str | PathLike[str] | None = None) -> str | None:
        """Write the scale as JSON for `load_scale`, or with no ``path``, return that text.

        The file holds the items, their keying and the groups, and nobody's responses.
        """
        text = saving.to_json(self.items, self.groups, self.traits)
        if path is None:
            return text
        Path(path).write_text(text, encoding="utf-8")
        return None

    def to_mirt(self) -> Table:
        """The parameters in the slope–intercept form of R's mirt, a row for each item.

        "pcm" and "rsm" fits come out as gpcm items with one slope: mirt's Rasch and rsm item
        types fix that slope at 1 and report its square as the variance of θ. If any item is
        reversed, a last column marks it with a 1, and its parameters are for the reversed scores.
        """
        if len(self.traits) > 1 or len(self.groups) > 1 or self._first_group.row.any():
            raise ValueError("to_mirt is for one trait, distributed N(0, 1). Use save instead.")
        rows = {name: item.to_mirt() for name, item in self.items.items()}
        for name in rows if self.reversed else ():
            rows[name]["Reversed"] = int(name in self.reversed)
        return _by_item(rows)

    @staticmethod
    def from_mirt(
        coefficients: Any, itemtype: str, categories: Any = (), variance: float | None = None
    ) -> Scale:
        """The scale for mirt's ``coef(fit, simplify = TRUE)$items``.

        Parameters
        ----------
        coefficients
            A DataFrame indexed by item, a dict of each item's coefficients, or `to_mirt`'s table.
            An item with a 1 under "Reversed" has its answers turned round before it is scored.
        itemtype
            "graded", "gpcm", "Rasch", "sequential", "nominal", "2PL" or "3PL".
        categories
            The responses' labels, lowest first, or a dict of each item's. By default they count
            from 0.
        variance
            The variance of θ in the fit, which "Rasch" needs. Here θ is in standard deviations.
        """
        items, turned = saving.items_from_mirt(coefficients, itemtype, categories, variance)
        return Scale(items, reversed=turned)

    @property
    def versions(self) -> dict[str, Item]:
        """The items by name, with a freed item once for each group, as "N5 (male)"."""
        versions: dict[str, Item] = {}
        for name, item in self.items.items():
            own = {f"{name} ({label})": group.items[name] for label, group in self.groups.items()}
            versions |= {name: item} if set(own.values()) == {item} else own
        return versions

    def table(self) -> Table:
        """The parameters, a row for each item, and notes on the groups and traits."""
        values: dict[str, dict[str, Any]] = {
            name: ({"Trait": self.traits[item.loading.trait]} if item.loading else {})
            | dict(zip(item.parameter_names, item.parameters.tolist(), strict=True))
            for name, item in self.versions.items()
        }
        notes = [
            f"Group {label}: "
            + ", ".join(f"{name} {x:z.3f}" for name, x in group.moments(self.traits).items())
            + "."
            for label, group in self.groups.items()
            if len(self.groups) > 1 or group.row.any()
        ]
        if any("a2" in row for row in values.values()):
            notes.append(f"a2 is the slope on the other trait of {named(self.traits)}.")
        formulas = dict.fromkeys(item.formula for item in self.items.values())
        return replace(_by_item(values), title="; ".join(formulas), notes=notes)

    def charts(self, kind: str = "categories") -> list[Chart]:
        """`Item.chart` for each item, or the whole scale's curve for each trait.

        Those are "test_information", "standard_error" and "test_score". Of two traits, the one
        that a chart does not show is held at 0.
        """
        whole = {
            "test_information": (Scale.information, "Test information"),
            "standard_error": (Scale.standard_error, "Standard error"),
            "test_score": (Scale.expected_score, "Expected sum score"),
        }
        one_of(kind, "kind", dict.fromkeys([*Item.CHARTS, *whole]))
        if kind not in whole:
            return [
                item.chart(kind, name + " (reversed)" * keying_of(item).reversed)
                for name, item in self.versions.items()
            ]
        curve, axis = whole[kind]
        labels = list(self.groups) if len(self.versions) > len(self.items) else None
        scales = [self.group(label) for label in labels] if labels else [self]
        return [
            Chart(x="Ability θ", y=axis, title=trait if len(self.traits) > 1 else "").lines(
                PLOTTED_ABILITIES,
                np.column_stack([curve(scale, PLOTTED_ABILITIES, trait) for scale in scales]),
                labels,
            )
            for trait in self.traits
        ]

    def plot(self, kind: str = "categories") -> Figure:
        """Draw `charts` with matplotlib, as the panels of one figure."""
        if kind in Item.CHARTS and len(self.items) > MOST_PANELS:
            raise ValueError(
                f"{len(self.items):,} items are too many for one figure, which holds "
                f"{MOST_PANELS}. Plot single items, as in scale.items[name].plot()."
            )
        return plot_panels(self.charts(kind))

    @property
    def _first_group(self) -> Group:
        return next(iter(self.groups.values()))

    def _index_of(self, trait: str | None) -> int:
        places = {name: index for index, name in enumerate(self.traits)}
        return 0 if trait is None else one_of(trait, "trait", places)

    def _items_on(self, trait: str | None) -> dict[str, Item]:
        index = self._index_of(trait)
        if len(self.traits) == 1:
            return self.items
        items = {n: item for n, item in self.items.items() if item.coefficients[:, index].any()}
        if not items:
            raise ValueError(f"No item of this scale measures {self.traits[index]}.")
        return items

    def _curves(
        self, theta: ArrayLike, items: dict[str, Item], trait: str | None = None
    ) -> Iterator[Curves]:
        """These items at values of every trait. Given values of one, the other is 0."""
        theta = np.atleast_1d(finite(theta, "theta", *range(len(self.traits) + 1)))
        if theta.ndim == 1:
            theta = np.outer(theta, np.arange(len(self.traits)) == self._index_of(trait))
        if theta.shape[1] != len(self.traits):
            raise ValueError(f"theta has shape {theta.shape}; give a column for each trait.")
        return (curves for _, curves in Curves.in_blocks(items.values(), theta.T))

    def _by_group(self, labels: list[str] | None) -> Iterator[tuple[Group, Any]]:
        """Each group that has people, with their rows."""
        if len(self.groups) == 1:
            yield self._first_group, slice(None)
            return
        if labels is None or set(labels) - set(self.groups):
            strangers = sorted(set(labels or [""]) - set(self.groups))
            raise ResponseError(
                "This scale has the groups {}, and some people have {}. Give everyone a label with "
                "{group}, or score them all as one group, with scale.group(label).",
                *(named(self.groups), named(strangers) if any(strangers) else "no label"),
            )
        yield from ((self.groups[label], rows) for label, rows in rows_by_group(labels).items())


def load_scale(source: Any) -> Scale:
    """The scale that `Scale.save` wrote, from a path, an open file or its bytes.

    >>> from imvlib import GRM
    >>> load_scale(Scale([GRM(a=2, b=[-1, 1])]).save().encode()).items
    {'Item 1': GRM(a=2.0, b=[-1.0, 1.0])}
    """
    if isinstance(source, str | PathLike):
        name, text = str(source), Path(source).read_bytes()
    else:
        name = getattr(source, "name", "The file")
        text = source if isinstance(source, bytes) else source.read()
    try:
        return Scale(**saving.from_json(text))
    except (AttributeError, KeyError, RecursionError, TypeError, ValueError) as error:
        reason = f"it lacks {error}" if isinstance(error, KeyError) else str(error).rstrip(".")
        raise ValueError(f"{name} cannot be loaded as a scale: {reason}.") from error


def _by_item(values: dict[str, dict[str, Any]]) -> Table:
    """A row for each item, and a column for each parameter that any of them has."""
    columns = _merged_in_order([list(row) for row in values.values()])
    rows = [[name, *map(row.get, columns)] for name, row in values.items()]
    return Table(["Item", *columns], rows)


def _with_keying(
    given: Any, categories: Sequence[Any], turned: Sequence[str]
) -> tuple[dict[str, Item], list[str]]:
    """The items by name, each with a keying, and all their labels in order."""
    if isinstance(given, Sequence):
        given = {f"Item {j}": item for j, item in enumerate(given, start=1)}
    members = given.values() if isinstance(given, Mapping) else ()
    if not members or not all(isinstance(item, Item) for item in members):
        raise ValueError(f"items is {given!r}; give a list or dict of items such as GRM.")
    own = [list(keying_of(item).scored) for item in members]
    labels = list(map(str, categories)) or _merged_in_order(own)
    if absent := {label for item in members for label in item.categories}.difference(labels):
        raise ValueError(
            f"categories is {labels}, but the items also have {sorted(absent)}. List them "
            "all, or give each item its labels with its own categories=."
        )
    items = dict(given)
    for name, item in given.items():
        if item.keying is None:
            is_shared = categories or labels in own
            keying = Keying(tuple(labels if is_shared else item.categories))
            items[name] = replace(item, keying=keying)
    for name in turned:
        keying = keying_of(one_of(name, "reversed", items))
        if not keying.reversed:
            items[name] = replace(items[name], keying=keying._replace(reversed=True))
    return items, labels


def _with_items(groups: dict[str, Group], items: dict[str, Item]) -> dict[str, Group]:
    """Each group with the scale's items, but for those on which the groups differ."""
    versions = {label: dict(items) for label in groups}
    for name, item in items.items():
        own = {label: (group.items or {}).get(name) for label, group in groups.items()}
        for label, version in own.items() if len(set(own.values())) > 1 else ():
            if version and version is not item:
                versions[label][name] = replace(version, keying=item.keying)
    return {label: replace(group, items=versions[label]) for label, group in groups.items()}


def _merged_in_order(lists: list[list[str]]) -> list[str]:
    """The longest list, with each name that it lacks put in ahead of the name that follows it."""
    merged: list[str] = []
    for names in sorted(dict.fromkeys(map(tuple, lists)), key=len, reverse=True):
        place = len(merged)
        for name in reversed(names):
            if name not in merged:
                merged.insert(place, name)
            place = merged.index(name)
    return merged
