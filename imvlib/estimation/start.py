"""Starting values, from each item's category counts and its correlation with ability."""

import numpy as np

from imvlib._checks import Floats, Ints
from imvlib.estimation.layout import ABSENT, PSEUDO_COUNT, Sample
from imvlib.estimation.model import Model
from imvlib.items import Nominal
from imvlib.items.links import Adjacent, Continuation, Guessing, at_least

# σ(1.7 z) is close to the normal curve, in which slopes follow from correlations.
NORMAL_TO_LOGISTIC = 1.7
USUAL_CORRELATION, WEAK_CORRELATION = 0.5, 0.1  # of an item with ability


def starting_points(sample: Sample, counts: Floats) -> list[Floats]:
    """One from the item–rest correlations, and where those may mislead, one that ignores them.

    They mislead where items were chosen adaptively, or their categories have no order.
    """
    data, layout, model = sample.data, sample.layout, sample.layout.model
    found, answered = data.item_rest.copy(), data.counts.sum() / len(data.codes)
    if model.traits and not sample.loads.all(axis=0).any():
        for own in model.traits.values():
            found[[data.items.index(name) for name in own]] = data.select(own).item_rest
    found = _with_ability(np.nan_to_num(found, nan=WEAK_CORRELATION / 4), answered)
    sizes = sample.sizes
    guesses = [first_guess(model, counts, found[[each.item for each in sample.columns]], sizes)]
    if found.min() < WEAK_CORRELATION and answered < 0.9 * len(data.items):
        guesses.append(first_guess(model, counts, np.full(len(sizes), USUAL_CORRELATION), sizes))
    if found.min() < WEAK_CORRELATION and model.kind.item is Nominal:
        commonest = 1.0 * (counts == counts.max(axis=0))  # and so likely to be the right option
        intercepts = first_guess(model, counts, np.zeros(len(sizes)), sizes)[1]
        guesses.append((np.diff(commonest, axis=0), intercepts))

    starts = []
    for slopes, intercepts in guesses:
        by_trait = slopes[..., None] * sample.loads
        by_trait[:, sample.loads.sum(axis=1) == 2, sample.main_trait - 1] /= 2
        start = layout.nearest(np.dstack([by_trait, intercepts]))
        if model.style:
            start[layout.places[:, -1]] = ~layout.held[:, -1]
        starts.append(sample.parameters_of({}, start) if model.fixed else start)
    return starts


def first_guess(
    model: Model, counts: Floats, correlations: Floats, n_categories: Ints | int
) -> tuple[Floats, Floats]:
    """Rough slopes and intercepts (logits, items) for items with these ``counts`` (K, items)."""
    scores = np.arange(len(counts))[:, None]
    shares = counts + PSEUDO_COUNT
    shares /= shares.sum(axis=0)
    centred = scores - (scores * shares).sum(axis=0)
    sd = np.sqrt((centred**2 * shares).sum(axis=0))
    correlations = correlations.clip(-0.9, 0.9)
    mean_theta = correlations * centred / np.maximum(sd, 0.3)  # of those in each category

    link = model.kind.item.link
    if link is Adjacent and len(counts) > 2:
        # Exact if θ were normal within each category, with one variance.
        slope = correlations / (np.maximum(sd, 0.3) * (1 - correlations**2))
        midpoints = (mean_theta[1:] + mean_theta[:-1]) / 2
        intercepts = np.log(shares[1:] / shares[:-1]) - slope * midpoints
    else:
        # Cutting a continuous response into categories weakens its correlation with θ.
        loading = (correlations * (1 + 0.06 / np.maximum(sd, 0.45) ** 2)).clip(-0.92, 0.92)
        stretch = 1 / np.sqrt(1 - loading**2)
        slope = NORMAL_TO_LOGISTIC * loading * stretch
        above = at_least(shares)
        if link is not Continuation:
            intercepts = np.log(above / (1 - above)) * stretch
        else:
            tried = above + shares[:-1]
            mean_of_tried = (at_least(shares * mean_theta) + (shares * mean_theta)[:-1]) / tried
            intercepts = np.log(above / shares[:-1]) * stretch - slope * mean_of_tried

    intercepts = np.where(scores[1:] < n_categories, intercepts, ABSENT * scores[1:])
    if link is Guessing:
        # With a floor, a curve must be steeper and further right to give the same responses.
        floors = np.full_like(slope, model.prior[0])
        return np.array([1.3 * slope, 0 * slope]), np.array([intercepts[0] - 0.6, floors])
    return np.tile(slope, (len(intercepts), 1)), intercepts


def _with_ability(item_rest: Floats, answered: float) -> Floats:
    """Item–rest correlations, corrected for the noise in a rest score of ``answered`` − 1 items."""
    rest, typical = max(answered - 1, 1), max(float(np.abs(item_rest).mean()), 0.1) ** 2
    # Solve the Spearman–Brown formula for the correlation between two items.
    half = typical * (rest - 1) / (2 * rest)
    between_items = half + np.sqrt(half**2 + typical / rest)
    return item_rest * np.sqrt(between_items / typical)
