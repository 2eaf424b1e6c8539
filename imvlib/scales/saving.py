"""A scale outside Python: as JSON, which holds nobody's responses, or as a table from R's mirt."""

import json
import reprlib
from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

from imvlib._checks import finite, one_of
from imvlib.items.models import KINDS, PCM, Item, Keying, Loading, TwoPL
from imvlib.scales.population import Group
from imvlib.tables import Table

FORMAT, VERSION = "imvlib scale", 1
ITEMTYPES = {kind.mirt_itemtype: kind for kind in KINDS.values()}


def to_json(items: Mapping[str, Item], groups: Mapping[str, Group], traits: Sequence[str]) -> str:
    """The text of the file. A group lists only the items that it has its own version of."""

    def stored(item: Item) -> dict[str, Any]:
        values = {each.name: getattr(item, each.name) for each in fields(item)}
        values |= {name: values[name] and values[name]._asdict() for name in ("keying", "loading")}
        return {"model": type(item).__name__, **values}

    people = {
        label: vars(group)
        | {"items": {name: stored(own) for name, own in group.items.items() if own != items[name]}}
        for label, group in groups.items()
    }
    content = {"format": FORMAT, "version": VERSION, "traits": traits, "groups": people}
    content["items"] = {name: stored(item) for name, item in items.items()}
    return json.dumps(content, indent=1, default=lambda array: array.tolist()) + "\n"


def from_json(text: str | bytes) -> dict[str, Any]:
    """The arguments of the `Scale` in a file. Damage raises KeyError, TypeError or ValueError."""
    content = json.loads(text)
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise ValueError("it was not written by Scale.save")
    if content["version"] > VERSION:
        raise ValueError(
            f"it is in version {content['version']} of the format, and this imvlib reads up to "
            f"version {VERSION}. Install a newer imvlib"
        )
    groups = {
        label: Group(_number(each["mean"]), _number(each["sd"]), each["correlation"], _items(each))
        for label, each in content["groups"].items()
    }
    return {"items": _items(content), "groups": groups, "traits": content["traits"]}


def _items(holder: dict[str, Any]) -> dict[str, Item]:
    items: dict[str, Item] = {}
    for name, stored in holder["items"].items():
        kind = one_of(stored.pop("model"), "an item's model", KINDS)
        keying, loading = stored.pop("keying"), stored.pop("loading")
        if keying["reversed"] not in (True, False) or (loading and loading["trait"] not in (0, 1)):
            raise ValueError(f"{name!r} has the keying {keying} and the loading {loading}")
        answers, missing = (tuple(map(str, keying[each])) for each in ("answers", "missing"))
        keying = Keying(answers, keying["reversed"], keying["right"], missing)
        if loading:
            a2 = loading["a2"] if loading["a2"] is None else _number(loading["a2"])
            loading = Loading(loading["trait"], a2, tuple(loading["scores"]))
        items[name] = kind(**stored, keying=keying, loading=loading)
    return items


def _number(value: Any) -> Any:
    array = finite(value, "a parameter", 0, 1)
    return array if array.ndim else float(array)


def items_from_mirt(
    coefficients: Any, itemtype: str, categories: Any, variance: float | None
) -> tuple[dict[str, Item], list[str]]:
    """The items by name, for θ in standard deviations, and those marked as reversed."""
    kind = one_of(itemtype, "itemtype", ITEMTYPES | {"Rasch": PCM})
    if itemtype == "Rasch" and variance is None:
        raise ValueError(
            "A Rasch fit estimates the variance of θ. Give it as variance=, from "
            "coef(fit, simplify = TRUE)$cov."
        )
    if variance is not None and finite(variance, "variance", 0) <= 0:
        raise ValueError(f"variance is {variance!r}; it must be positive.")

    rows = _rows(coefficients)
    if isinstance(categories, Mapping) and set(categories) != set(rows):
        raise ValueError(f"categories names {list(categories)}; it must name each of {list(rows)}.")

    items: dict[str, Item] = {}
    for name, row in rows.items():
        if variance and "a1" in row:
            row["a1"] = finite(row["a1"], "a1", 0) * variance**0.5
        item = (TwoPL if itemtype == "Rasch" and "d0" not in row else kind).from_mirt(row)
        labels = categories[name] if isinstance(categories, Mapping) else categories
        if len(labels) not in (0, item.n_categories):
            raise ValueError(
                f"{name!r} has {item.n_categories} categories, but categories gives it "
                f"{list(labels)}. Where items differ, give a dict of each item's labels."
            )
        items[name] = replace(item, categories=labels)
    return items, [name for name, row in rows.items() if row.get("Reversed") == 1]


def _rows(coefficients: Any) -> dict[str, dict[str, Any]]:
    named: Any
    if isinstance(coefficients, Table):
        cells = (zip(coefficients.columns, row, strict=True) for row in coefficients.rows)
        named = enumerate({key: value for key, value in row if value is not None} for row in cells)
    elif hasattr(coefficients, "iterrows"):
        named = coefficients.iterrows()
    elif isinstance(coefficients, Mapping) and all(
        hasattr(r, "get") for r in coefficients.values()
    ):
        named = coefficients.items()
    else:
        raise ValueError(
            f"coefficients is {reprlib.repr(coefficients)}; give a DataFrame with a row for each "
            "item, or a dict such as {'Sleep': {'a1': 1.2, 'd1': 0.5}}."
        )
    return {str(row.get("Item", name)): dict(row) for name, row in named}
