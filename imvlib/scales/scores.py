"""What scoring returns: people's scores, the table for sum scores, and their reliability."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from imvlib._checks import Floats, Ints
from imvlib.charts.chart import Chart, Charted
from imvlib.tables import Table, Tabular


@dataclass(frozen=True, eq=False, repr=False)
class Abilities(Tabular):
    """One score for each row of the responses, or with two traits, a pair.

    Attributes
    ----------
    mean, sd
        The posterior means of θ, which are EAP scores, and the posterior standard deviations.
        Under "wle" they are Warm's estimates and their standard errors.
    people
        The rows' identifiers, where the source had them.
    n_answered
        How many items each person answered. With none, the EAP score is the prior's mean, the WLE
        is NaN, and the table shows no score.
    method, traits, notes
        "eap" or "wle"; the traits' names; and what was done with answers new to the scale.
    """

    mean: Floats
    sd: Floats
    people: list[str] | None
    n_answered: Ints
    method: str
    traits: Sequence[str]
    notes: Sequence[str]

    @property
    def t(self) -> Floats:
        """The T-scores, 50 + 10θ."""
        return 50 + 10 * self.mean

    def table(self) -> Table:
        """A row for each person."""
        names = ["EAP", "SD"] if self.method == "eap" else ["WLE", "SE"]
        if len(self.traits) > 1:
            names = [f"{trait} {name}" for trait in self.traits for name in names]
        scores = np.stack([self.mean, self.sd], axis=-1).reshape(len(self.mean), -1).astype(object)
        scores[self.n_answered == 0] = None
        people = np.array(self.people or range(len(scores)), dtype=object)
        rows = np.column_stack([people, scores]).tolist()
        return Table(["Person" if self.people else "Row", *names], rows, notes=self.notes)


@dataclass(frozen=True, eq=False, repr=False)
class SumScores(Charted):
    """The result of `Scale.sum_scores`, with a row for each sum that can occur.

    Attributes
    ----------
    score
        The sums, for people who answered every item.
    mean, sd
        The posterior mean and standard deviation of θ, given the sum alone.
    share
        The share of the population expected to have that sum.
    notes
        How the items are to be added up.
    """

    score: Floats
    mean: Floats
    sd: Floats
    share: Floats
    notes: Sequence[str]

    @property
    def t(self) -> Floats:
        """The T-scores, 50 + 10θ."""
        return 50 + 10 * self.mean

    def table(self) -> Table:
        """Each sum's EAP score and T-score, with their standard deviations."""
        columns = self.score, self.mean, self.sd, self.t, 10 * self.sd
        rows = list(zip(*(column.tolist() for column in columns), strict=True))
        return Table(["Sum", "EAP", "SD", "T", "SD of T"], rows, "Sum scores", self.notes, digits=2)

    def chart(self) -> Chart:
        """The EAP score for each sum, in a band of one standard deviation."""
        chart = Chart(x="Sum score", y="Ability θ")
        chart.band(self.score, self.mean - self.sd, self.mean + self.sd)
        return chart.lines(self.score, self.mean)


@dataclass(frozen=True, eq=False, repr=False)
class Reliability(Tabular):
    """The share of a trait's variance that EAP scores recover.

    Attributes
    ----------
    value
        The reliability, which ``float(result)`` also gives: the scores' variance, over that plus
        their mean posterior variance.
    alpha
        Coefficient alpha of the sum score, from the complete rows. None without responses.
    notes
        Which people the figures rest on.
    """

    value: float
    alpha: float | None
    notes: Sequence[str]

    def __float__(self) -> float:
        return self.value

    def table(self) -> Table:
        """The reliability, and alpha where there is one."""
        rows = [("EAP reliability", self.value), ("Coefficient alpha", self.alpha)]
        return Table(["Measure", "Value"], rows[: 1 + (self.alpha is not None)], notes=self.notes)
