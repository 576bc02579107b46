"""Decides which of the things that an idea names is the hero, the prize, the hazard or the shot."""

from itertools import pairwise

import emoji

from generation.starters.themes import ThemeName
from generation.starters.words import Word, split_emoji, vocabulary

# What the starter's own verb acts on: one catches an item, but dodges a hazard.
OBJECTS = {
    "dodge": "hazard",
    "runner": "hazard",
    "shooter": "hazard",
    "slingshot": "shot",
    "defence": "hazard",
    "duel": "rival",
}
BALLS = frozenset("⚽🏀🏈⚾🎾🏐")


def picture(word: Word) -> str:
    return split_emoji(word.meanings["thing"])[0]


def face(symbol: str) -> str:
    """An animal's face, where there is an emoji for it; otherwise the symbol itself."""
    found = emoji.emojize(emoji.demojize(symbol).removesuffix(":") + "_face:")
    return found if emoji.is_emoji(found) else symbol


def natives(theme: ThemeName) -> list[str]:
    return split_emoji(vocabulary()["themes"][theme][1])


def cast_parts(words: list[Word], starter: str, parts: list[str]) -> dict[str, Word]:
    """A thing takes the part that the last verb or preposition before it asks for; before any, it is the hero."""
    main = OBJECTS.get(starter, "item")
    synonyms = {
        "tool": {"shooter": "shot", "slingshot": "shot", "breakout": "ball", "defence": "shot", "duel": "ball"}.get(
            starter, "hero"
        ),
        "aim": "item" if starter == "slingshot" else main,
        "negation": "hazard",
    }
    cast: dict[str, Word] = {}
    spare = []
    # Also in a game that shows no hero: in "a grandma swats flies", the player must not swat the grandma.
    wanted = "hero"
    for before, word in pairwise([Word("", 0, {}), *words]):
        is_verb = starter in (word.meanings.get("action"), word.meanings.get("loose"))
        is_verb = is_verb or (starter == "defence" and word.meanings.get("action") == "shooter")
        asked = word.meanings.get("part", "place")
        if "thing" in word.meanings and (not is_verb or (starter == "snake" and not cast)):
            if before.meanings.get("part") == "place" and cast:
                continue
            is_thrown = picture(word) in BALLS and synonyms["tool"] != "hero" and wanted in ("hero", main)
            part = synonyms["tool"] if is_thrown else wanted
            if part in parts and part not in cast:
                cast[part] = word
            elif part in ("hero", main):
                spare.append(word)
        elif before.meanings.get("part") == "negation":
            continue  # In "do not catch crabs", the verb leaves the crabs a hazard.
        elif asked == "aim" and starter == "shooter" and "hazard" in cast and "thing" in before.meanings:
            # In "shoot lasers at aliens", what follows the verb turns out to be the shot.
            del cast["hazard"]
            cast["shot"] = before
        elif asked == "falls":
            if cast.get("hero") is before and main in parts:
                cast[main] = cast.pop("hero")
            wanted = main if wanted == "hero" else wanted
        elif asked != "place":
            wanted = synonyms.get(asked, asked)
        elif is_verb:
            wanted = main
    if spare and (free := next((part for part in (main, "item") if part in parts and part not in cast), None)):
        cast[free] = spare[0]
    return cast


def choose_pictures(
    cast: dict[str, Word], fallbacks: dict[str, str], theme: ThemeName, *, side_on: bool
) -> dict[str, str]:
    """A different picture for each part: the idea's own, or else its fallback, or else one that suits the theme."""
    chosen: dict[str, str] = {}
    for part, word in cast.items():
        symbol = face(picture(word)) if part == "hero" and not side_on else picture(word)
        if symbol not in chosen.values():
            chosen[part] = symbol
    for part, fallback in fallbacks.items():
        if part not in chosen:
            chosen[part] = next(symbol for symbol in (fallback, *natives(theme)) if symbol not in chosen.values())
    return chosen
