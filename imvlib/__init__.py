"""Item response models for ordered responses, compared by the InterModel Vigorish."""

from imvlib import datasets, diagnostics, studies
from imvlib.comparison import Comparison, ScaleIMV, compare
from imvlib.estimation import ConvergenceWarning, ItemFit, Model, ScaleFit, fit_item, fit_scale
from imvlib.imv.binary import coin
from imvlib.imv.measures import imv_binary, imv_dichotomized, imv_pairwise, imv_thresholded
from imvlib.imv.result import IMV, Interval, Part
from imvlib.items import GRM, PCM, Item, Keying, Loading, Nominal, Sequential, ThreePL, TwoPL
from imvlib.responses import ResponseError, Responses, read_responses
from imvlib.scales import Abilities, Group, Reliability, Scale, SumScores, load_scale, normal_grid
from imvlib.tables import Table

__version__ = "0.2.0"
__all__ = [
    "GRM",
    "IMV",
    "PCM",
    "Abilities",
    "Comparison",
    "ConvergenceWarning",
    "Group",
    "Interval",
    "Item",
    "ItemFit",
    "Keying",
    "Loading",
    "Model",
    "Nominal",
    "Part",
    "Reliability",
    "ResponseError",
    "Responses",
    "Scale",
    "ScaleFit",
    "ScaleIMV",
    "Sequential",
    "SumScores",
    "Table",
    "ThreePL",
    "TwoPL",
    "coin",
    "compare",
    "datasets",
    "diagnostics",
    "fit_item",
    "fit_scale",
    "imv_binary",
    "imv_dichotomized",
    "imv_pairwise",
    "imv_thresholded",
    "load_scale",
    "normal_grid",
    "read_responses",
    "studies",
]
