"""Standard errors: from the observed information, then by the delta method."""

from collections.abc import Callable

import numpy as np

from imvlib._checks import Flags, Floats, Ints, Progress
from imvlib.estimation.climb import Point

NUDGE = 1e-5
MOST_PARAMETERS = 5000


def covariance_of(
    cycle: Callable[[Floats], Point],
    parameters: Floats,
    estimated: Flags,
    progress: Progress | None,
) -> Floats:
    """The inverse information, from differences of the exact gradient. NaN if there is none."""
    free = np.flatnonzero(estimated)
    if len(free) > MOST_PARAMETERS:
        raise ValueError(
            f"This fit has {len(free):,} parameters; "
            f"standard errors are for up to {MOST_PARAMETERS:,}."
        )
    centre, falls = cycle(parameters).gradient, np.empty((len(free), len(free)))
    for done, place in enumerate(free):
        if progress:
            progress(done / len(free), "Finding standard errors")
        nudged = parameters + NUDGE * (np.arange(len(parameters)) == place)
        falls[done] = (centre - cycle(nudged).gradient)[free]
    information = (falls + falls.T) / (2 * NUDGE)
    is_curved = (np.linalg.eigvalsh(information) > 0).all()
    covariance = np.zeros((len(parameters), len(parameters)))
    covariance[np.ix_(free, free)] = np.linalg.inv(information) if is_curved else np.nan
    return covariance


def delta_method(
    reported: Callable[[Floats], Floats], parameters: Floats, covariance: Floats, places: Ints
) -> Floats:
    """The standard errors of what is ``reported``, which rests on the parameters at ``places``."""
    own = covariance[np.ix_(places, places)]
    if np.isnan(own).any():
        return np.nan * reported(parameters)
    # Each nudge is in proportion to that parameter's standard error, so θ's units do not matter.
    sizes = NUDGE * np.sqrt(own.diagonal().clip(min=1e-100))
    nudges = sizes[:, None] * (places[:, None] == np.arange(len(parameters)))
    changes = [reported(parameters + h) - reported(parameters - h) for h in nudges]
    jacobian = np.array(changes) / (2 * sizes[:, None])
    return np.sqrt(np.einsum("ip,ij,jp->p", jacobian, own, jacobian))
