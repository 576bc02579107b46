"""Tells whether two designs are nearly the same game."""

from rapidfuzz import fuzz, utils

from generation.design import Design

SAME_THEME = 90
SAME_TEXT = 75


def likeness(a: str, b: str) -> float:
    """From 0 to 100. It counts characters, not words, because Chinese has no spaces between its words."""
    return fuzz.ratio(a, b, processor=utils.default_process)


def near_duplicates(a: Design, b: Design) -> bool:
    """The theme must be alike, and with it the title or the text."""
    return (
        likeness(a.theme, b.theme) >= SAME_THEME
        and max(likeness(a.title, b.title), likeness(a.text, b.text)) >= SAME_TEXT
    )
