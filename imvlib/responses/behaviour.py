"""What the answers give away: strangers among the items, and misplaced codes."""

import numpy as np

from imvlib.responses.data import MOST_ITEMS_COMPARED, is_adaptive, sample_of, standardised

FEWEST_PAIRS = 30
# These were set on the bundled scales; `benchmarks/hidden_codes.py` measures what they catch.
CLEARLY_RELATED, ORDERED = 0.3, 0.22  # a typical item's largest correlation
LARGE_GAP, STANDARD_ERRORS = -0.15, 3.5
UNRELATED = "is unrelated to every other item"


def unrelated(codes: np.ndarray) -> np.ndarray:
    """Whether each column is unrelated to every other, though most columns clearly are related."""
    sample = sample_of(codes)
    if not 3 <= len(sample) <= MOST_ITEMS_COMPARED or is_adaptive(sample):
        return np.zeros(len(sample), bool)
    used = (sample >= 0).astype(np.float32)
    r, error = _correlations(standardised(sample, used), used)
    closest = np.abs(r).max(axis=1)
    typical = np.sort(closest)[len(closest) // 2]
    is_noise = ~_is_beyond(r, error, 0.1).any(axis=1) & (closest > 0)
    at_most = closest + 3 * error.min(axis=1)  # in a small sample, a weak item looks like noise
    return is_noise & (at_most < min(typical, 0.4)) & (typical > CLEARLY_RELATED)


def misplaced_code(codes: np.ndarray, suspects: np.ndarray) -> tuple[str, int, np.ndarray] | None:
    """The end of the scale, the code and the items where an end code does not belong there.

    People in an item's highest category should score higher on the other items than people in
    the next one. If the code means "don't know", or belongs at the other end, they score lower.
    That gap must be large beyond doubt, over the items that share the code or on one of them.
    """
    sample, suspects = sample_of(codes)[:MOST_ITEMS_COMPARED], suspects[:MOST_ITEMS_COMPARED]
    answered = sample >= 0
    top = sample.max(axis=1, keepdims=True)
    bottom = sample.view(np.uint8).min(axis=1, keepdims=True).astype(np.int8)  # -1 counts as 255
    suspects = suspects & (top - bottom >= 2).ravel()
    if len(sample) < 2 or not suspects.any() or is_adaptive(sample):
        return None
    # Some people favour both ends of any scale. Merging the ends inwards takes that out.
    is_long = top - bottom > 2
    calmed = np.minimum(np.maximum(sample, bottom + is_long), top - is_long)
    found = []
    for end, ends, step in [("highest", top, 1), ("lowest", bottom, -1)]:
        at_end = (sample == ends) & answered & suspects[:, None]
        gap, weight = _gap(calmed, answered & ~at_end, at_end, sample == ends - step)
        for code in set(ends[weight > 0].ravel().tolist()):
            sharing = np.flatnonzero((ends.ravel() == code) & (weight > 0))
            gaps, weights = step * gap[sharing], weight[sharing]
            # One person who gives the code on five items is not five witnesses.
            witnesses = min(weights.sum(), np.count_nonzero(at_end[sharing].any(axis=0)))
            bound = gaps @ weights / weights.sum() + STANDARD_ERRORS / np.sqrt(witnesses)
            alone = gaps + STANDARD_ERRORS / np.sqrt(weights) < 2 * LARGE_GAP  # many tries
            if bound < LARGE_GAP or alone.any():
                found.append((bound, end, code, sharing[gaps < 0 if bound < LARGE_GAP else alone]))
    return min(found)[1:] if found else None


def _gap(
    sample: np.ndarray, inner: np.ndarray, at_end: np.ndarray, beside: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each item, how many SDs of the rest score lie between two categories, and 1 / SE².

    The rest score leaves the suspect codes out, or they would vouch for one another. It weighs
    the other items by their correlations with this one, so their keying does not matter.
    """
    used = inner.astype(np.float32)
    z = standardised(sample, used)
    r, error = _correlations(z, used)
    # Where the other codes hardly correlate, as with multiple-choice options, there is no order.
    is_ordered = np.mean(_is_beyond(r, error, ORDERED).any(axis=1)) >= 0.5
    r *= _is_beyond(r, error, 0.1) & is_ordered
    total = np.abs(r) @ used
    known = total > 0
    rest = r @ z / np.maximum(total, 1e-6)
    ours, theirs = (at_end & known).astype(np.float32), (beside & known).astype(np.float32)
    n, m = ours.sum(axis=1), theirs.sum(axis=1)
    gap = np.vecdot(rest, ours) / np.maximum(n, 1) - np.vecdot(rest, theirs) / np.maximum(m, 1)
    rest *= rest
    # The few people at an end may be far more varied than the others.
    overall = rest.sum(axis=1) / np.maximum(np.count_nonzero(known, axis=1), 1)
    variance = np.maximum(overall, np.vecdot(rest, ours + theirs) / np.maximum(n + m, 1))
    return gap / np.sqrt(np.maximum(variance, 1e-9)), n * m / np.maximum(n + m, 1)


def _correlations(z: np.ndarray, used: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The correlation of each two items (0 if few answered both), and its standard error."""
    pairs = np.maximum(used @ used.T, 1)
    np.fill_diagonal(pairs, 1)
    return z @ z.T / pairs * (pairs >= FEWEST_PAIRS), 1 / np.sqrt(pairs)


def _is_beyond(r: np.ndarray, error: np.ndarray, least: float) -> np.ndarray:
    """Which correlations exceed both ``least`` and chance, which has more tries with more items."""
    return np.abs(r) > np.maximum(least, (2.3 + 0.3 * np.log(len(r))) * error)
