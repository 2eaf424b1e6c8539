"""Taking arguments. Each error names the argument, quotes the value and says what to do."""

from __future__ import annotations

import os
import reprlib
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import combinations
from numbers import Real
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Flags = NDArray[np.bool_]
# In quotes, so that numpy.random is not loaded until something is drawn.
Seed: TypeAlias = "int | np.random.Generator | None"
Progress = Callable[[float, str], object]
Option = TypeVar("Option")

EMPTY: Any = None  # the default of a field that gets a new empty list or dict
MOST_CATEGORIES = 50
MOST_GROUPS = 100
# Sums and products of weights between these can neither overflow nor vanish.
SMALLEST_WEIGHT, LARGEST_WEIGHT = 1e-50, 1e50
QUIET_SECONDS = float(os.environ.get("IMVLIB_QUIET_SECONDS", "2"))
SECONDS_BETWEEN_UPDATES = 0.25


def refuse_where(bad: NDArray[np.bool_], values: NDArray[Any], name: str, rule: str) -> None:
    """Raise for the first of ``values`` that is ``bad``, quoting it and its position."""
    if bad.any():
        at = np.unravel_index(bad.argmax(), bad.shape)
        position = f"[{', '.join(map(str, at))}]" if at else ""
        raise ValueError(f"{name}{position} is {values[at]:.10g}; {rule}.")


def numbers(values: ArrayLike, name: str, *dimensions: int) -> Floats:
    """``values`` as floats, with one of the given numbers of dimensions. Masked cells are NaN."""
    try:
        array = np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{name} must hold numbers only, in rows of equal length; got {reprlib.repr(values)}."
        ) from error
    if array.ndim not in dimensions:
        kinds = ["one number", "a flat list of numbers", "a table of numbers"]
        wanted = " or ".join(kinds[n] for n in dimensions)
        raise ValueError(f"{name} must be {wanted}; got shape {array.shape}.")
    return np.where(values.mask, np.nan, array) if hasattr(values, "filled") else array  # type: ignore[union-attr]


def finite(values: ArrayLike, name: str, *dimensions: int) -> Floats:
    """Like `numbers`, refusing NaN and infinity."""
    array = numbers(values, name, *dimensions)
    refuse_where(~np.isfinite(array), array, name, "every value must be a finite number")
    return array


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    """The same array, which can no longer be changed."""
    array.flags.writeable = False
    return array


def whole_number(value: Any, name: str, least: int, most: int) -> int:
    """``value`` as an int from ``least`` to ``most``."""
    if not isinstance(value, Real) or not least <= float(value) <= most or float(value) % 1:
        raise ValueError(f"{name} must be a whole number from {least} to {most:,}; got {value!r}.")
    return int(float(value))


def one_of(value: Any, name: str, options: Mapping[str, Option]) -> Option:
    """The option that ``value`` names."""
    if not isinstance(value, str) or value not in options:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, options))}; got {value!r}.")
    return options[value]


def category_codes(values: ArrayLike, name: str, n_categories: int) -> NDArray[np.int8]:
    """``values`` as responses to one item, each in 0 … ``n_categories`` − 1."""
    whole = isinstance(values, np.ndarray) and values.dtype.kind in "iub" and values.ndim == 1
    x = values if whole and type(values) is np.ndarray else numbers(values, name, 1)
    if not len(x):
        raise ValueError(f"{name} is empty; give at least one response.")
    low, high = x.min(), x.max()
    if np.isnan(low):
        refuse_where(np.isnan(x), x, name, "leave out the rows with a missing response")
    if low < 0 or high >= n_categories:
        rule = f"with {n_categories} categories, responses run from 0 to {n_categories - 1}"
        if low >= 1 and high == n_categories:
            rule += ". These look coded from 1: subtract 1"
        refuse_where((x < 0) | (x >= n_categories), x, name, rule)
    codes = x.astype(np.int8)
    if not whole:
        refuse_where(codes != x, x, name, "responses must be whole numbers")
    return codes


def case_weights(values: ArrayLike, name: str, length: int, each: str) -> Floats:
    """``length`` non-negative numbers that are not all 0. Extreme ones are rescaled."""
    weights = finite(values, name, 1)
    if len(weights) != length:
        raise ValueError(f"{name} has {len(weights)} values; give {length}, one for each {each}.")
    refuse_where(weights < 0, weights, name, "it cannot be negative")
    largest = weights.max()
    if not largest:
        raise ValueError(f"{name} are all 0; at least one must be positive.")
    return weights.copy() if SMALLEST_WEIGHT < largest < LARGEST_WEIGHT else weights / largest


def random_generator(rng: Seed) -> np.random.Generator:
    """The NumPy Generator that ``rng`` is, or is the seed of."""
    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"rng must be a whole number from 0 or a NumPy Generator; got {reprlib.repr(rng)}."
        ) from error


def require_same_order(given: Mapping[str, Any]) -> None:
    """Refuse pandas objects with the same labels in different orders, as after sorting one.

    pandas would pair their rows by label and NumPy by position, and either may be meant.
    """
    labelled = [name for name, value in given.items() if hasattr(value, "iloc")]
    for first, second in combinations(labelled, 2):
        for ours, theirs in zip(given[first].axes, given[second].axes, strict=False):
            if len(ours) == len(theirs) and not ours.equals(theirs) and set(ours) == set(theirs):
                raise ValueError(
                    f"{first} and {second} have the same pandas labels in different orders: "
                    f"{reprlib.repr(ours.tolist())} and {reprlib.repr(theirs.tolist())}. Match "
                    "them by label with .reindex(), or by position with .to_numpy()."
                )


@contextmanager
def long_run(progress: Progress | bool) -> Iterator[Progress]:
    """The function that takes reports. For True, it rewrites one line once a wait shows."""
    due, width = time.monotonic() + QUIET_SECONDS, 0
    # Jupyter would leave an empty pink box where stderr was.
    stream = sys.stdout if type(sys.stderr).__module__.startswith("ipykernel") else sys.stderr

    def write(fraction: float, message: str) -> None:
        nonlocal due, width
        if progress and time.monotonic() >= due:
            line = f"{fraction:4.0%} {message}".ljust(width)
            due, width = time.monotonic() + SECONDS_BETWEEN_UPDATES, len(line)
            print(f"\r{line}\r", end="", file=stream, flush=True)

    try:
        yield progress if callable(progress) else write
    finally:
        if width:
            print(f"\r{' ' * width}\r", end="", file=stream, flush=True)
