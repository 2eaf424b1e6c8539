"""An item's logits as the named coefficients of R's mirt, and back."""

from collections.abc import Mapping

import numpy as np

from imvlib._checks import Floats, finite
from imvlib.items.links import logistic, logit


def to_mirt(itemtype: str, slopes: Floats, intercepts: Floats) -> dict[str, float]:
    """The coefficients that mirt gives an item of this type."""

    def numbered(prefix: str, values: Floats, start: int) -> dict[str, float]:
        return {f"{prefix}{k}": value for k, value in enumerate(values.tolist(), start)}

    if itemtype in ("2PL", "3PL"):
        floor = {"g": logistic(intercepts[1])} if itemtype == "3PL" else {}
        return {"a1": float(slopes[0]), "d": float(intercepts[0])} | floor
    if itemtype in ("gpcm", "nominal"):
        # mirt writes a category's slope as a1 * ak, with the first and last ak at 0 and K - 1.
        a1 = float(slopes.mean() if np.ptp(slopes) else slopes[0]) or 1e-9
        ak, d = (np.append(0, steps).cumsum() for steps in (slopes / a1, intercepts))
        return {"a1": a1} | numbered("ak", ak, start=0) | numbered("d", d, start=0)
    if np.ptp(slopes):
        raise ValueError(f"a is {slopes.tolist()}; mirt's graded items have one slope.")
    return {"a1": float(slopes[0])} | numbered("d", intercepts, start=1)


def from_mirt(itemtype: str, coefficients: Mapping[str, float]) -> tuple[Floats, Floats]:
    """The slopes and intercepts of the logits, for an item of this type."""

    def value(name: str) -> float:
        if name not in coefficients:
            raise ValueError(
                f"The mirt coefficients {list(dict(coefficients))} lack {name!r}; check the item "
                "type, and take them from coef(fit, simplify = TRUE)$items without IRTpars."
            )
        return float(finite(coefficients[name], name, 0))

    def numbered(prefix: str, start: int) -> Floats:
        values = [value(f"{prefix}{start}")]  # mirt pads those of shorter items with NA
        while not np.isnan(more := coefficients.get(f"{prefix}{start + len(values)}", np.nan)):
            values.append(more)
        return np.array(values)

    if "a2" in coefficients:
        raise ValueError(f"a2 is {coefficients['a2']}; only fits with one dimension can be read.")
    if itemtype in ("2PL", "3PL"):
        for name, usual in ({"g": 0, "u": 1} if itemtype == "2PL" else {"u": 1}).items():
            if coefficients.get(name, usual) != usual:
                raise ValueError(f"{name} is {coefficients[name]}; in a {itemtype} it is {usual}.")
        floor = [logit(value("g"))] if itemtype == "3PL" else []
        return np.array([value("a1")]), np.array([value("d"), *floor])
    if itemtype in ("gpcm", "nominal"):
        scores, intercepts = np.diff(numbered("ak", 0)), np.diff(numbered("d", 0))
        slopes = value("a1") * scores
        if itemtype == "gpcm" and not np.allclose(slopes, slopes[0]):
            raise ValueError(
                f"These coefficients give the steps unequal slopes, {slopes.round(3).tolist()}; "
                "read them as a nominal item."
            )
        return slopes, intercepts
    intercepts = numbered("d", 1)
    return np.array([value("a1")]), intercepts
