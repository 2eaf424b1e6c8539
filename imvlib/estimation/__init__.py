"""Estimation: a whole scale with the abilities unknown, or one item with them known.

To follow a fit, start at ``scale_fit``. The ``model`` and the responses give a ``layout`` of
parameters, and a first guess at them. ``em`` holds the E-step and the M-step, and ``climb``
repeats the pair. With abilities known, ``item_fit`` needs the M-step alone.
"""

from imvlib.estimation.climb import ConvergenceWarning
from imvlib.estimation.item_fit import ItemFit, fit_item
from imvlib.estimation.model import Model
from imvlib.estimation.scale_fit import ScaleFit, fit_scale

__all__ = ["ConvergenceWarning", "ItemFit", "Model", "ScaleFit", "fit_item", "fit_scale"]
