"""From people's answers to the categories of a scale's items, through each item's keying."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from imvlib._checks import Ints
from imvlib.items.models import Item, Keying, Nominal, keying_of, places_on_offer
from imvlib.responses import ResponseError, Responses, read_responses
from imvlib.responses.cells import key_of
from imvlib.responses.messages import named, quoted
from imvlib.scales.population import by_item


def as_answered(data: Any, items: Mapping[str, Item], group: str | None = None) -> Responses:
    """The responses to these items. Bare arrays and lists of rows go by position."""
    names = list(items)
    if isinstance(data, Responses):
        return data if data.items == names else data.select(names)
    if isinstance(data, np.ndarray | list | tuple):
        is_array = isinstance(data, np.ndarray)
        data = np.atleast_2d(data) if is_array else data if np.ndim(data[:1]) > 1 else [data]
        if len(data) and len(data[0]) != len(names):
            raise ResponseError(
                "Each row has {} responses; give {}, for {}.",
                *(len(data[0]), len(names), named(names)),
            )
    keyings = {name: keying_of(item) for name, item in items.items()}
    return read_responses(
        data,
        items=names,
        categories={name: keying.answers for name, keying in keyings.items()},
        missing={name: keying.missing for name, keying in keyings.items() if keying.missing},
        group=group,
    )


def item_codes(
    data: Responses, items: Mapping[str, Item], rows: Any = slice(None)
) -> tuple[Ints, list[str]]:
    """Items × people: each response's category among those on offer. Then notes on new answers."""
    codes, notes = by_item(data.codes, rows), []
    for j, (x, item) in enumerate(zip(codes, items.values(), strict=True)):
        if item.keying == Keying.of(data, j) and item.n_categories == len(data.item_categories[j]):
            continue
        places, unseen = places_in(item, data, j)
        for k, note in unseen.items():
            if count := np.count_nonzero(x == k):
                notes.append(f"{note} ({count:,} here).")
        on_offer = np.append(places_on_offer(item), -1)[places]  # -1 picks the last, which is -1
        x[:] = np.append(on_offer, -1)[x]
    return codes, notes


def places_in(item: Item, data: Responses, j: int) -> tuple[Ints, dict[int, str]]:
    """The item's category for each of those that ``data`` has on item ``j``, and any notes.

    An answer that nobody gave in the calibration takes the nearest category, or where the
    categories have no order, counts as missing.
    """
    name, ours, theirs = quoted(data.items[j]), keying_of(item), Keying.of(data, j)
    given = data.item_categories[j][:: -1 if theirs.reversed else 1]
    labels = ours.scored
    answers = dict(zip(labels, labels[:: -1 if ours.reversed else 1], strict=True))
    place = {key_of(answers[label]): k for k, label in enumerate(item.categories)}
    offered, keys = set(map(key_of, labels)), list(map(key_of, given))
    if ours.right is not None and theirs.right is not None and ours.right != theirs.right:
        raise ResponseError(
            "{} was scored with the key {}, but the scale's key is {}.",
            *(name, quoted(theirs.right), quoted(ours.right)),
        )
    if ours.right is not None and theirs.right is None and set(keys) != offered:
        place = {key_of(option): int(option == ours.right) for option in ours.answers}
        offered = set(place)

    places, notes = np.array([place.get(key, -1) for key in keys]), {}
    known = np.flatnonzero(places >= 0)
    for k in np.flatnonzero(places < 0):
        if not data.counts[j, k]:
            continue
        # Codes that only overlap the item's, such as 0–4 for 1–5, are another scale.
        if keys[k] not in offered and not offered <= set(keys):
            raise ResponseError(
                "{} has the response {}, but the scale's item offers {}.",
                *(name, quoted(given[k]), named(ours.answers)),
            )
        used = "missing"
        if len(known) and not isinstance(item, Nominal):
            nearest = min(known, key=lambda m: (abs(m - k), abs(2 * m + 1 - len(given))))
            places[k], used = places[nearest], f"{quoted(given[nearest])}, the nearest"
        notes[int(k)] = f"{quoted(given[k])} on {name} is new to the scale, and counts as {used}"
    return places, notes


def keyed_like(items: Mapping[str, Item], codes: Ints, group: list[str] | None) -> Responses:
    """Responses with these categories (people, items), keyed as the items are."""
    keyings = {name: keying_of(item) for name, item in items.items()}
    scales = [list(keying.scored) for keying in keyings.values()]
    key = {name: keying.right for name, keying in keyings.items() if keying.right is not None}
    return Responses(
        list(items),
        codes,
        scales[0],
        item_categories=scales,
        reversed=[name for name, keying in keyings.items() if keying.reversed],
        key=key,
        options={name: list(keyings[name].answers) for name in key},
        group=group,
    )
