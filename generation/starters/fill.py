"""Picks and fills a starter from an idea's words, with no model."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from generation.starters.casting import cast_parts, choose_pictures, face, natives, picture
from generation.starters.catalog import STARTERS, Starter
from generation.starters.config import MAX_LABEL, MAX_TAGLINE, MAX_TITLE, StarterConfig
from generation.starters.questions import Typed, read_questions
from generation.starters.themes import THEMES, ThemeName
from generation.starters.words import Word, read_words, split_emoji, vocabulary

PARTS = ("hero", "item", "hazard", "shot", "ball", "rival")
# The parts that follow the theme where the idea leaves them open. The rest, such as a bomb, read well anywhere.
LOCAL_PARTS = {
    "catcher": ("hero", "item"),
    "clicker": ("item",),
    "dodge": ("hero", "item", "hazard"),
    "runner": ("hero", "item", "hazard"),
    "breakout": ("hero", "item"),
    "shooter": ("hero",),
    "slingshot": ("hero",),
    "puzzle": ("hero",),
}
REQUEST = re.compile(
    r"^(please )?((make|build|create|i want)( me)? )?an? game (where|in which|about) (you )?"
    r"|^请?(帮我|给我|我想)?(做|生成|制作|要|来)一?[个款]|的小?游戏[。！]?$|[.。]$",
    re.IGNORECASE,
)
GIVEN_TITLE = re.compile(r"""(?:called|named|titled|名叫|叫做?|名为) ?["“'「](.+?)["”'」]|《(.+?)》""")
SECONDS = re.compile(r"(\d{1,4})[ -]?(?:seconds?\b|secs?\b|s\b|秒)", re.IGNORECASE)


@dataclass(frozen=True)
class Fill:
    starter: Starter
    config: StarterConfig
    fits: bool  # False: no starter plays as the idea asks, and this one is only the nearest.
    stand_ins: tuple[str, ...] = ()  # The pictures of the parts for which the idea's words gave none.
    typed: Typed | None = None  # For a quiz: the questions in the idea.


def fill(idea: str, starter_id: str | None = None) -> Fill:
    """A starter that the caller names is used whatever the idea says; it fits only if the idea would have chosen it."""
    typed = read_questions(idea)
    wording = typed.rest or idea
    chinese = len(re.findall("[\u4e00-\u9fff]", wording)) > len(re.findall("[A-Za-z]+", wording)) / 2
    # What the questions are about must not choose the game or its art.
    idea = " ".join(
        "".join(letter if letter.isprintable() or letter == "\u200d" else " " for letter in typed.rest).split()
    )
    words = read_words(idea)
    nearest, fits = (STARTERS["quiz"], True) if typed.questions else choose_starter(words)
    starter = STARTERS[starter_id] if starter_id else nearest
    fits = fits and starter is nearest
    cast = cast_parts(words, starter.id, [part for part in PARTS if part in starter.config.model_fields])
    theme = choose_theme(words, cast) or starter.sample.theme
    art = choose_art(words, starter, cast, theme)
    settings: dict[str, Any] = {
        "language": "zh" if chinese else "en",
        "theme": theme,
        "look": first(words, "look") or (starter.sample.look if theme == starter.sample.theme else THEMES[theme].look),
        "difficulty": first(words, "difficulty") or "normal",
        **choose_texts(idea.split(". ")[0] if typed.questions else idea, starter, cast, fits=fits, chinese=chinese),
        **art,
        **(choose_numbers(idea, starter) if fits else {}),
    }
    if starter.id == "quiz":
        return Fill(starter, starter.config(**settings | {"questions": typed.questions}), fits, typed=typed)
    return Fill(starter, starter.config(**settings), fits, stand_ins(words, art))


def stand_ins(words: list[Word], art: dict[str, Any]) -> tuple[str, ...]:
    named = [symbol for word in words for symbol in split_emoji(word.meanings.get("thing", ""))]
    return tuple(symbol for symbol in art.get("faces", art.values()) if symbol not in (*named, *map(face, named)))


def first(words: list[Word], kind: str) -> str | None:
    return next((word.meanings[kind] for word in words if kind in word.meanings), None)


def choose_starter(words: list[Word]) -> tuple[Starter, bool]:
    """The strongest kind of cue decides, and among equals the earliest."""
    forbidden = [word for before, word in pairwise(words) if negates(before, word)]
    words = [word for word in words if word not in forbidden or "thing" in word.meanings]
    # A word for a thing, such as "fly" or "brick", is a weak sign of how the game is played.
    verbs_first = sorted(words, key=lambda word: "thing" in word.meanings and word.meanings.get("loose") != "snake")
    strengths = {"other": False, "name": True, "action": True, "loose": bool(first(words, "thing")), "hint": False}
    for kind, fits in strengths.items():
        if found := first(verbs_first, kind):
            return STARTERS[found], fits
    return STARTERS["catcher"], False


def negates(word: Word, after: Word) -> bool:
    """As in "do not shoot", which asks for no shooting game."""
    return word.meanings.get("part") == "negation" and after.start - word.start <= len(word.text) + 1


def choose_theme(words: list[Word], cast: dict[str, Word]) -> ThemeName | None:
    """The place that the idea names, or else where its main character lives."""
    named = first(words, "theme")
    lead = next(map(picture, cast.values()), None)
    themes = [theme for theme in THEMES if (theme == named if named else lead in natives(theme))]
    return themes[0] if themes else "meadow" if lead else None


def choose_art(words: list[Word], starter: Starter, cast: dict[str, Word], theme: ThemeName) -> dict[str, Any]:
    if starter.id in ("match", "merge"):
        named = [split_emoji(word.meanings["thing"]) for word in words if "thing" in word.meanings]
        single = [symbols[0] for symbols in named if len(symbols) == 1]
        usual = starter.sample.model_dump()["faces"]
        if (
            starter.id == "merge"
            and theme in (starter.sample.theme, "meadow")
            and all(symbols[0] in usual for symbols in named)
        ):
            return {"faces": usual}
        # "Sea animals" are those of the sea.
        kin = [] if first(words, "theme") else [symbol for symbols in named for symbol in symbols]
        return {"faces": list(dict.fromkeys([*single, *kin, *natives(theme)]))[: min(10, max(6, len(set(single))))]}
    fallbacks = {part: value for part, value in starter.sample if part in PARTS}
    if theme != starter.sample.theme:
        local = dict(zip(("hero", "item", "hazard"), natives(theme), strict=False))
        fallbacks |= {part: local[part] for part in LOCAL_PARTS.get(starter.id, ())}
    return choose_pictures(cast, fallbacks, theme, side_on=starter.id in ("runner", "flappy", "slingshot"))


def choose_texts(idea: str, starter: Starter, cast: dict[str, Word], *, fits: bool, chinese: bool) -> dict[str, str]:
    """A game that is only the nearest gets a title of its own, so that it never poses as what was asked for."""
    noun = next((word.text for word in cast.values()), "")
    english_name, chinese_name = vocabulary()["starters"][starter.id]["title"]
    made = f"{noun}{chinese_name}" if chinese else f"{noun.title() or 'Quick'} {english_name}"
    texts = {"title": made[:MAX_TITLE]}
    if not fits:
        return texts
    gist = REQUEST.sub("", idea).strip()
    gist = gist[:1].upper() + gist[1:]
    if given := GIVEN_TITLE.search(idea):
        texts["title"] = (given[1] or given[2]).strip()[:MAX_TITLE] or texts["title"]
    elif 0 < len(gist) <= (MAX_TITLE // 2 if chinese else MAX_TITLE):
        texts["title"] = gist
    elif len(gist) <= MAX_TAGLINE:
        texts["tagline"] = gist
    if "target" in starter.config.model_fields and "item" in cast and "name" not in cast["item"].meanings:
        texts["score_label"] = cast["item"].text.capitalize()[:MAX_LABEL]
    return texts


def choose_numbers(idea: str, starter: Starter) -> dict[str, int]:
    """The seconds and the counts that the idea names, as near as the starter's limits allow."""
    asked = {
        "round_seconds": SECONDS.search(idea),
        "target": re.search(r"(\d{1,4})(?![ -]?(?:player|人))", SECONDS.sub("", idea)),
        "levels": re.search(r"(\d{1,4})[ -]?(?:level|个?关)", idea),
        "waves": re.search(r"(\d{1,4})[ -]?(?:wave|波)", idea),
    }
    limits = starter.config.model_json_schema(by_alias=False)["properties"]
    return {
        name: min(limits[name]["maximum"], max(limits[name]["minimum"], int(found[1])))
        for name, found in asked.items()
        if found and name in limits
    }
