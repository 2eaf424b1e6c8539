"""Which model predicts a scale best, and by how much: cross-validation scored by the IMV."""

from imvlib.comparison.cross_validation import compare
from imvlib.comparison.result import Comparison, ScaleIMV

__all__ = ["Comparison", "ScaleIMV", "compare"]
