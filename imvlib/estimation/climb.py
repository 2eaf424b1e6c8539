"""The one optimiser: it repeats a cycle of EM, and corrects each step from those before.

Plain EM (Bock and Aitkin, 1981) steps as if the expected counts were real data, so it overrates
the curvature and creeps. Here its step is the first guess of L-BFGS (Nocedal, 1980), which learns
the true curvature from how the gradient changed over earlier steps.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from imvlib._checks import Flags, Floats, Progress
from imvlib.estimation.layout import Layout

MOST_STEPS = 300
MEMORY = 20
LARGEST_MOVE = 4.0
# The climb ends when the next step is small and promises little. Where the likelihood is nearly
# flat the steps stay long, and it is the gain that must vanish.
SMALL_STEP, SMALL_GAIN, NO_GAIN = 0.005, 2e-5, 1e-8

Secant = tuple[Floats, Floats, float]  # a step, the fall in the gradient, and their product


class ConvergenceWarning(RuntimeWarning):
    """A fit found no maximum of the likelihood. Its estimates are finite, but not to be trusted."""


class Point(NamedTuple):
    """What one cycle finds out about some parameters."""

    parameters: Floats
    loglik: float
    objective: float  # the log-likelihood with any prior and pseudo-counts; NaN if not computed
    gradient: Floats
    step: Callable[[Floats, Flags], Floats]  # the M-step for a gradient, moving only some


class Summit(NamedTuple):
    """Where a climb ended, and what it learned on the way."""

    parameters: Floats
    loglik: float
    settled: bool
    runaway: Flags  # the parameters that were stopped at their limits
    secants: list[Secant]


def climb(
    cycle: Callable[[Floats], Point],
    start: Floats,
    layout: Layout,
    *,
    secants: Sequence[Secant] = (),
    tolerance: float = 1e-9,
    is_newton: bool = False,
    progress: Progress | None = None,
) -> Summit:
    """Climb from ``start``. A step that ``is_newton``'s, with the true curvature, needs no help.

    In a large sample, a gain is also small if it is under ``tolerance`` of the log-likelihood.
    """
    _keep_freed_memory()
    point, memory = cycle(start), list(secants)
    runaway, settled = np.zeros(len(start), dtype=bool), False
    for n_steps in range(1, MOST_STEPS + 1):
        parameters, gradient = point.parameters, point.gradient
        at_limit = (np.abs(parameters) >= layout.limits) & (parameters * gradient > 0)
        if (at_limit != runaway).any():
            runaway, memory = at_limit, []
        step = _corrected_step(point, layout.free & ~runaway, memory)
        gain, length = float(gradient @ step) / 2, float(np.abs(step).max())
        if progress:
            done = np.log(1e3 / np.clip(gain, SMALL_GAIN, 1e3)) / np.log(1e3 / SMALL_GAIN)
            progress(float(done), f"Fitting {layout.model.name}, step {n_steps}")
        safe = layout.longest_step(parameters, step)
        small = np.inf if is_newton else max(SMALL_GAIN, tolerance * abs(point.loglik))
        if settled := gain < NO_GAIN or (length < SMALL_STEP and gain < small):
            if length < SMALL_STEP:  # its forecast gain is trusted, which saves an E-step
                point = point._replace(
                    parameters=parameters + safe * step, loglik=point.loglik + gain
                )
            break

        reached = _line_search(cycle, point, step * min(safe, LARGEST_MOVE / length), layout)
        if reached is None and not memory:
            break
        if reached is None:
            memory = []
            continue
        moved, fall = reached.parameters - parameters, gradient - reached.gradient
        if not is_newton and (product := float(moved @ fall)) > 0:
            memory = [*memory[-MEMORY:], (moved, fall, product)]
        point = reached
    return Summit(point.parameters, point.loglik, settled, runaway, memory)


def _corrected_step(point: Point, movable: Flags, secants: list[Secant]) -> Floats:
    """The two-loop recursion of L-BFGS, around the M-step."""
    gradient, amounts = point.gradient, []
    for moved, fall, product in reversed(secants):
        amounts.append(moved @ gradient / product)
        gradient = gradient - amounts[-1] * fall
    step = point.step(gradient * movable, movable)
    for (moved, fall, product), amount in zip(secants, reversed(amounts), strict=True):
        step += (amount - fall @ step / product) * moved
    return step * movable


def _line_search(
    cycle: Callable[[Floats], Point], point: Point, step: Floats, layout: Layout
) -> Point | None:
    """The first of ever shorter steps that does not go downhill, if there is one."""
    for _ in range(12):
        reached = cycle((point.parameters + step).clip(-layout.limits, layout.limits))
        rise = reached.objective - point.objective
        if np.isnan(rise):  # then the slopes at the step's two ends tell, with room to spare
            rise = float((point.gradient / 2 + reached.gradient) @ step)
        if rise >= -1e-11 * np.fmax(abs(point.objective), 0):
            return reached
        step = step / 3
    return None


@cache
def _keep_freed_memory() -> None:
    """Only for speed: once it has freed one block this large, Linux's allocator reuses memory.

    Until then it asks the system afresh for each cycle's arrays, which can double a fit's time.
    """
    np.empty(16_000_000, dtype=np.uint8)
