"""What the checks share: each group's responses and curves, correlations and χ² tests."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from imvlib._checks import Floats, Ints
from imvlib.estimation import ScaleFit
from imvlib.items import Item
from imvlib.scales.answers import item_codes
from imvlib.scales.population import rows_by_group
from imvlib.scales.scoring import Tabulated

PEOPLE_AT_ONCE = 2000  # whose sums of squared codes are exact in single precision
FEWEST_PEOPLE = 10  # for a correlation
# Where complete and incomplete rows differ on an item by both of these, answers made the split.
UNFAIR_SDS, UNFAIR_SES = 0.75, 6


@dataclass(frozen=True)
class Subgroup:
    """One of a fit's groups, or everyone. Codes and curves run over the categories on offer."""

    items: list[Item]
    rows: Any
    codes: Ints  # (items, people)
    grid: Tabulated

    @cached_property
    def complete(self) -> Ints:
        """The people who answered every item, or none if answers decided who those are."""
        is_complete = self.codes.min(axis=0) >= 0
        kept, rest = self.codes.compress(is_complete, 1), self.codes.compress(~is_complete, 1)
        if not kept.size or not rest.size:
            return kept
        n = (rest >= 0).sum(axis=1)
        gap = np.abs(rest.clip(0).sum(axis=1) - n * kept.mean(axis=1)) / n.clip(1)
        sd = np.std(self.codes, axis=1, where=self.codes >= 0)
        allowed = np.maximum(UNFAIR_SDS, UNFAIR_SES * np.sqrt(1 / len(kept.T) + 1 / n.clip(1)))
        return kept[:, :0] if (gap > sd * allowed).any() else kept

    def mean_scores(self, power: int = 1) -> Floats:
        """Each item's expected score, or a power of it, at each ability: (items, nodes)."""
        return np.einsum("k,kjn", np.arange(len(self.grid.curves)) ** power, self.grid.curves)

    def implied_sums(self, n: Floats | int) -> Floats:
        """What the model expects of `pair_sums`, if ``n`` people answer each pair."""
        weights, means = self.grid.weights, self.mean_scores()
        squares = self.mean_scores(2) @ weights
        # Given θ the items are independent, so a product's mean is the product of the means.
        products = (means * weights) @ means.T
        np.fill_diagonal(products, squares)
        moments = np.broadcast_arrays(1, (means @ weights)[:, None], squares[:, None], products)
        return n * np.array(moments)


def subgroups(fit: ScaleFit) -> list[Subgroup]:
    """The fit's groups, in order."""
    if not isinstance(fit, ScaleFit):
        raise ValueError(f"fit is a {type(fit).__name__}; give the result of fit_scale.")
    rows = rows_by_group(fit.data.group or []).values() if len(fit.groups) > 1 else [slice(None)]
    return [
        Subgroup([*g.items.values()], own, item_codes(fit.data, g.items, own)[0], Tabulated.of(g))
        for g, own in zip(fit.groups.values(), rows, strict=True)
    ]


def left_out(fit: ScaleFit, used: int, statistic: str) -> list[str]:
    """A note on the rows that a statistic could not use, if there were any."""
    count = len(fit.data.codes) - used
    note = f"{statistic} needs a fair sample of complete rows, and leaves out {count:,}."
    return [note] if count else []


def pair_sums(codes: Ints) -> Floats:
    """For each pair of items, among those who answered both: their count, Σx, Σx² and Σxy."""
    sums = np.zeros((4, len(codes), len(codes)))
    for start in range(0, codes.shape[1], PEOPLE_AT_ONCE):
        block = codes[:, start : start + PEOPLE_AT_ONCE]
        answered, x = (block >= 0).astype(np.float32), np.maximum(block, 0).astype(np.float32)
        with_whom = answered[:1] if block.min() >= 0 else answered  # one row serves if all agree
        sums[:3] += [answered @ with_whom.T, x @ with_whom.T, (x * x) @ with_whom.T]
        sums[3] += x @ x.T
    return sums


def correlations(sums: Floats) -> Floats:
    """From `pair_sums`. A pair has NaN where too few answered it, or all gave one response."""
    n, total, squares, products = sums
    spread = n * squares - total**2
    known = (n >= FEWEST_PEOPLE) & (spread * spread.T > 0)
    return (n * products - total * total.T) / np.sqrt(np.where(known, spread * spread.T, np.nan))


def chi_square_tail(statistic: float, df: int) -> float:
    """The chance that a χ² variable exceeds ``statistic``. NaN with no degree of freedom.

    >>> round(chi_square_tail(11.07, 5), 3)
    0.05
    """
    if df < 1 or math.isnan(statistic):
        return math.nan
    if statistic <= 0:
        return 1.0
    # Integrating by parts takes 2 from df and leaves one term, until df is 0 or 1.
    half = statistic / 2
    powers = [df / 2 - step for step in range(1, df // 2 + 1)]
    terms = sum(math.exp(k * math.log(half) - half - math.lgamma(k + 1)) for k in powers)
    return min(terms + df % 2 * math.erfc(math.sqrt(half)), 1.0)


def benjamini_hochberg(p: Floats) -> Floats:
    """For each test, the lowest false discovery rate at which it is flagged. NaN stays NaN."""
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    scaled = p[order] * len(order) / np.arange(1, len(order) + 1)
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.minimum.accumulate(scaled[::-1])[::-1]
    return adjusted
