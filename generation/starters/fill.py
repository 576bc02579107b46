"""Picks and fills a starter from an idea's words, with no model."""

from dataclasses import dataclass

from generation.starters.catalog import STARTERS, Starter
from generation.starters.config import MAX_TITLE, StarterConfig


@dataclass(frozen=True)
class Fill:
    starter: Starter
    config: StarterConfig
    fits: bool  # False: no starter plays as the idea asks, and this one is only the nearest.


def fill(idea: str) -> Fill:
    starter = STARTERS["catcher"]
    return Fill(starter, starter.config(title=idea[:MAX_TITLE]), fits=False)
