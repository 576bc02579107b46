"""Ready-made games that are filled in from a few settings, by a model or from an idea's words."""

from generation.starters.catalog import STARTERS, Starter
from generation.starters.config import StarterConfig
from generation.starters.fill import Fill, fill

__all__ = ["STARTERS", "Fill", "Starter", "StarterConfig", "fill"]
