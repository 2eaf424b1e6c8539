"""Item response models: how the chance of each category depends on ability."""

from imvlib.items.models import GRM, PCM, Item, Keying, Loading, Nominal, Sequential, ThreePL, TwoPL

__all__ = ["GRM", "PCM", "Item", "Keying", "Loading", "Nominal", "Sequential", "ThreePL", "TwoPL"]
