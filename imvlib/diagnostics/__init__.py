"""Checks of a fitted scale's assumptions. Each sets the responses beside what the fit implies.

`overall_fit` tests the whole model, `item_fit` each item and `person_fit` each person, and `dif`
tests whether the items work alike in every group. Three more describe the size of a misfit:
`eigenvalues` asks whether one dimension is enough, `residual_correlations` whether any two items
share more than the trait, and `observed_expected` whether an item's curves have the right shape.
Wherever a check needs an item's score, its categories count 0, 1, 2 and so on, even if nominal.
"""

from imvlib.diagnostics.curves import ObservedExpected, observed_expected
from imvlib.diagnostics.dimensions import (
    Eigenvalues,
    ResidualCorrelations,
    eigenvalues,
    residual_correlations,
)
from imvlib.diagnostics.invariance import DIF, dif
from imvlib.diagnostics.items import ItemStatistics, PersonStatistics, item_fit, person_fit
from imvlib.diagnostics.overall import OverallFit, overall_fit

__all__ = [
    "DIF",
    "Eigenvalues",
    "ItemStatistics",
    "ObservedExpected",
    "OverallFit",
    "PersonStatistics",
    "ResidualCorrelations",
    "dif",
    "eigenvalues",
    "item_fit",
    "observed_expected",
    "overall_fit",
    "person_fit",
    "residual_correlations",
]
