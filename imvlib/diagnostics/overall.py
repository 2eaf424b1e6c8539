"""Overall fit: C2, which tests the items' category shares and the products of their scores."""

from dataclasses import dataclass

import numpy as np

from imvlib._checks import Floats, Ints
from imvlib.diagnostics.common import (
    FEWEST_PEOPLE,
    Subgroup,
    chi_square_tail,
    correlations,
    left_out,
    pair_sums,
    subgroups,
)
from imvlib.estimation import ScaleFit
from imvlib.estimation.layout import Sample
from imvlib.items.links import indicators, terms_of
from imvlib.items.models import places_on_offer
from imvlib.scales import Group
from imvlib.tables import Table, Tabular

MOST_ITEMS = 100  # memory grows with the fourth power of the length


@dataclass(frozen=True, repr=False)
class OverallFit(Tabular):
    """The result of `overall_fit`.

    Attributes
    ----------
    statistic, df, p
        C2 and its test.
    rmsea
        The misfit for each person and degree of freedom, as a root.
    cfi, tli
        How much is gone of the misfit that unrelated items would have; 1 is all of it.
    srmsr
        The root mean square of the residual correlations, within groups.
    n, notes
        How many people's responses were used, and who was left out.
    """

    statistic: float
    df: int
    p: float
    rmsea: float
    cfi: float
    tli: float
    srmsr: float
    n: int
    notes: list[str]

    def table(self) -> Table:
        """One row."""
        row = [self.statistic, self.df, self.p, self.rmsea, self.cfi, self.tli, self.srmsr]
        columns = ["C2", "df", "p", "RMSEA", "CFI", "TLI", "SRMSR"]
        return Table(columns, [row], f"Overall fit, for {self.n:,} people", self.notes)


def overall_fit(fit: ScaleFit) -> OverallFit:
    """Test the whole model by C2, with the usual indices of how large the misfit is.

    C2 sets each item's category shares, and the mean product of each pair's scores, beside those
    that the fit implies. It uses the rows with no response missing. It needs more of these
    moments than there are parameters, and takes at most 100 items.

    Examples
    --------
    >>> from imvlib import datasets, fit_scale
    >>> result = overall_fit(fit_scale(datasets.load("science")))
    >>> round(result.statistic, 1), result.df, round(result.rmsea, 2)
    (19.2, 2, 0.15)
    """
    everyone = enumerate(subgroups(fit))
    groups = {g: group for g, group in everyone if len(group.complete.T) >= FEWEST_PEOPLE}
    if not 2 <= len(fit.items) <= MOST_ITEMS:
        raise ValueError(
            f"C2 takes from 2 to {MOST_ITEMS} items, and this fit has {len(fit.items):,}. Use "
            "item_fit and residual_correlations, which have no limit."
        )
    if not groups:
        raise ValueError(
            f"C2 needs a fair sample of {FEWEST_PEOPLE} or more people who answered every item. "
            "Here they are too few, or their answers decided which items they met. "
            "observed_expected also uses incomplete rows."
        )
    sample = Sample.of(fit.data, fit.specification)
    parameters = sample.parameters_of(fit.groups)
    sums = {g: pair_sums(group.complete) for g, group in groups.items()}
    # Regress the gaps on what the parameters could have changed. C2 is what remains.
    system = np.vstack(
        [_standardized_gaps(sample, parameters, g, groups[g], sums[g]) for g in groups]
    )
    gaps, changes = system[:, 0], system[:, 1:]
    changes = changes / np.maximum(np.linalg.norm(changes, axis=0), 1e-300)
    shift, _, rank, _ = np.linalg.lstsq(changes, gaps, rcond=1e-6)
    statistic, df = float(np.sum((gaps - changes @ shift) ** 2)), len(gaps) - int(rank)
    if df < 1:
        raise ValueError(
            f"{len(fit.items)} items are too few for C2: the model's {fit.n_parameters} parameters "
            f"can reproduce all {len(gaps)} moments. Use more items, or a model with fewer slopes."
        )

    pairs = np.triu_indices(len(fit.items), 1)
    sizes = np.array([len(group.complete.T) for group in groups.values()])
    observed = np.array([correlations(each)[pairs] for each in sums.values()])
    expected = np.array(
        [correlations(g.implied_sums(FEWEST_PEOPLE))[pairs] for g in groups.values()]
    )
    # For a model of unrelated items, C2 comes to n times the sum of the squared correlations.
    null, null_df = float(sizes @ np.nansum(observed**2, axis=1)), observed.size
    excess, n = max(statistic - df, 0), int(sizes.sum())
    return OverallFit(
        statistic,
        df,
        chi_square_tail(statistic, df),
        rmsea=(excess / df / (n - 1)) ** 0.5,
        cfi=1 - excess / max(null - null_df, excess, 1e-12),
        tli=(null / null_df - statistic / df) / (null / null_df - 1),
        srmsr=float(sizes @ np.nanmean((observed - expected) ** 2, axis=1) / n) ** 0.5,
        n=n,
        notes=left_out(fit, n, "C2"),
    )


def _standardized_gaps(
    sample: Sample, parameters: Floats, g: int, group: Subgroup, sums: Floats
) -> Floats:
    """A row for each moment: observed less expected, then its derivative in each parameter.

    The rows are recombined so that, if the model is right, the gaps are independent N(0, 1).
    """
    codes, (theta, weights, curves) = group.complete, group.grid
    shares, n = (curves @ weights).T, codes.shape[1]
    # An item's shares add up to 1, so its commonest category follows from the others.
    item, category = np.nonzero(
        (shares > 0) & (range(len(curves)) != shares.argmax(axis=1)[:, None])
    )
    first, second = np.triu_indices(len(codes), 1)
    chosen = indicators(codes, len(curves))[category, item].sum(axis=1, dtype=np.int32)
    observed = np.append(chosen, sums[-1, first, second]) / n

    means = group.mean_scores()
    given_theta = np.vstack([curves[category, item], means[first] * means[second]])
    expected = given_theta @ weights
    # The moments vary through θ, through each item's response given θ, and through a pair's two.
    through_theta = (given_theta - expected[:, None]) * np.sqrt(weights)
    covariance = through_theta @ through_theta.T
    changes = np.zeros((len(expected), sample.layout.free.sum()))
    for j, (numbers, of_curves) in enumerate(_derivatives(sample, parameters, g, theta)):
        places, (its_shares,) = np.array(places_on_offer(group.items[j])), np.nonzero(item == j)
        (its_pairs,) = np.nonzero((first == j) | (second == j))
        rows = np.append(its_shares, len(item) + its_pairs)
        # How far each of the item's responses moves each of those moments, at each θ.
        chose = (category[its_shares, None] == places)[..., None].repeat(len(weights), axis=2)
        others = means[first[its_pairs] + second[its_pairs] - j]
        given_response = np.concatenate([chose, others[:, None] * places[:, None]])
        moved = given_response - given_theta[rows, None]
        weighted, moved = (moved * weights).reshape(len(rows), -1), moved.reshape(len(rows), -1)
        covariance[rows[:, None], rows] += (weighted * curves[places, j].ravel()) @ moved.T
        of_own = of_curves[:, : len(places)].reshape(len(numbers), moved.shape[1])
        changes[rows[:, None], numbers] += weighted @ of_own.T
    variances, products = group.mean_scores(2) - means**2, np.arange(len(item), len(expected))
    covariance[products, products] += (variances[first] * variances[second]) @ weights
    system = np.column_stack([observed - expected, changes]) * np.sqrt(n)
    # NumPy cannot divide by a Cholesky factor, but the factor of this matrix holds the quotient.
    bordered = np.block([[covariance, system], [system.T, 1e100 * np.eye(len(system.T))]])
    return np.linalg.cholesky(bordered)[len(system) :, : len(system)].T.copy()


def _derivatives(
    sample: Sample, parameters: Floats, g: int, theta: Floats
) -> list[tuple[Ints, Floats]]:
    """How the curves of each of group ``g``'s items change with the free parameters.

    Each item has its parameters' numbers among the free ones, and an array (those, K, nodes).
    A group's mean, SD or correlation moves the nodes ``theta``, whose weights stay as they are.
    """
    layout, row = sample.layout, sample.layout.population(np.arange(len(parameters)))[g]
    group = Group.from_row(parameters[row])
    standard = (theta.T - group.mean) @ np.linalg.inv(group.root)

    def curves(places: Ints, nudge: float) -> Floats:
        nudged = parameters.copy()
        nudged[places] += nudge
        moved = Group.from_row(nudged[row])
        return layout.curves(nudged, terms_of((moved.mean + standard @ moved.root).T)).probabilities

    # No item depends on another's own parameters, so one nudge serves for them all.
    places = np.hstack([layout.places, np.tile(row, (len(sample.columns), 1))])
    places = places[:, layout.free[places].any(axis=0)]
    changes = np.array([(curves(each, 1e-6) - curves(each, -1e-6)) / 2e-6 for each in places.T])
    free, numbers = layout.free[places], layout.free.cumsum()[places] - 1
    return [(numbers[c, free[c]], changes[free[c], :, c]) for c in sample.column_of[g]]
