"""Finds the words of the vocabulary, and the names of emoji, in English or Chinese text."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import emoji
import snowballstemmer
import yaml

from generation.starters.config import NEWEST_EMOJI_VERSION

# English is read a word at a time and Chinese a character at a time, so one longest-match search serves both.
TOKEN = re.compile(r"[a-z0-9]+|[^\s_'’-]", re.IGNORECASE | re.ASCII)
LONGEST_PHRASE = 8
NOT_A_THING = re.compile(r"button|arrow|sign|symbol|mark|square|circle|keycap|clock|thirty|suit|gestur|point|speaker")
SMILEYS = range(0x1F600, 0x1F650)

Phrase = tuple[str, ...]
# By kind, such as {"thing": "🐈"} or {"action": "catcher", "part": "item"}.
Meanings = dict[str, str]


@dataclass(frozen=True)
class Word:
    text: str
    start: int
    meanings: Meanings


@cache
def vocabulary() -> dict[str, Any]:
    loaded: dict[str, Any] = yaml.safe_load(Path(__file__).with_name("vocabulary.yaml").read_bytes())
    return loaded


def split_emoji(text: str) -> list[str]:
    return [found["emoji"] for found in emoji.emoji_list(text)]


def stems(text: str) -> Phrase:
    return tuple(snowballstemmer.stemmer("english").stemWords([token.lower() for token in TOKEN.findall(text)]))


def library_names() -> Iterator[tuple[str, str]]:
    """Names with their emoji, the official ones last so that they win: "cat" is the whole animal, not its face."""
    emoji.config.load_language("zh")
    usable = {
        symbol: entry
        for symbol, entry in emoji.EMOJI_DATA.items()
        if entry["status"] == emoji.STATUS["fully_qualified"] and entry["E"] <= NEWEST_EMOJI_VERSION
    }
    things = {
        symbol: entry
        for symbol, entry in usable.items()
        if len(symbol.rstrip("\ufe0f")) == 1 and ord(symbol[0]) not in SMILEYS and not NOT_A_THING.search(entry["en"])
    }
    yield from ((symbol.rstrip("\ufe0f"), symbol) for symbol in usable if "skin_tone" not in usable[symbol]["en"])
    yield from ((name.strip(":"), symbol) for symbol, entry in things.items() for name in entry.get("alias", []))
    yield from ((entry[key].strip(":"), symbol) for symbol, entry in things.items() for key in ("en", "zh"))


def entries() -> Iterator[tuple[str, str, str]]:
    """Kind, value and the words that mean it."""
    known = vocabulary()
    for starter, cues in known["starters"].items():
        yield from ((kind, starter, cues[kind]) for kind in ("name", "action", "loose", "hint"))
    yield from (("theme", theme, words) for theme, (words, _) in known["themes"].items())
    yield from (("look", look, words) for look, words in known["looks"].items())
    sections = {"others": "other", "parts": "part", "difficulties": "difficulty", "groups": "thing", "things": "thing"}
    for section, kind in sections.items():
        yield from ((kind, value, words) for value, words in known[section].items())


@cache
def dictionary() -> dict[Phrase, Meanings]:
    meanings: dict[Phrase, Meanings] = defaultdict(dict)
    unwanted = {stems(word) for word in vocabulary()["ignored"].split()}
    for name, symbol in library_names():
        if (phrase := stems(name)) not in unwanted:
            meanings[phrase]["thing"] = symbol
    for kind, value, words in entries():
        for word in words.split():
            meaning = meanings[stems(word)]
            meaning[kind] = value
            if kind in ("theme", "name"):
                meaning.pop("thing", None)  # "Desert" and "runner" describe the game, though each has an emoji.
    return dict(meanings)


def read_words(text: str) -> list[Word]:
    """The known words of a text, in order. The longest wins: 熊猫 is a panda, not a bear and a cat."""
    text = " ".join(unicodedata.normalize("NFKC", text).split())
    places = list(TOKEN.finditer(text))
    tokens = stems(text)
    words = []
    at = 0
    while at < len(tokens):
        ends = range(min(len(tokens), at + LONGEST_PHRASE), at, -1)
        end = next((end for end in ends if tokens[at:end] in dictionary()), None)
        if end:
            start = places[at].start()
            words.append(Word(text[start : places[end - 1].end()], start, dictionary()[tokens[at:end]]))
        at = end or at + 1
    # "Feed the panda bamboo" names two things in a row too, and needs both.
    if any(word.meanings.get("part") == "hero" for word in words):
        return words
    modifiers = {word.start for word, after in pairwise(words) if describes(word, after, text)}
    return [word for word in words if word.start not in modifiers]


def describes(word: Word, after: Word, text: str) -> bool:
    """Whether one thing only says what kind the next is: "soap bubbles", 地球的外星人."""
    between = text[word.start + len(word.text) : after.start]
    return word.meanings.keys() == after.meanings.keys() == {"thing"} and between in (" ", "的")
