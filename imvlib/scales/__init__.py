"""A scale with known parameters, and all that can be done with one: scoring, tables, saving."""

from imvlib.scales.population import Group, normal_grid
from imvlib.scales.scale import Scale, load_scale
from imvlib.scales.scores import Abilities, Reliability, SumScores

__all__ = ["Abilities", "Group", "Reliability", "Scale", "SumScores", "load_scale", "normal_grid"]
