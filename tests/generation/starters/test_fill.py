import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from generation.starters import STARTERS, fill
from generation.starters.words import entries

WORDS = [word.replace("_", " ") for _, _, words in entries() for word in words.split()]


@pytest.mark.parametrize(
    ("idea", "starter", "expected"),
    [
        ("a cat catches falling fish", "catcher", {"hero": "🐱", "item": "🐟", "language": "en"}),
        ("小猫接住掉下来的鱼", "catcher", {"hero": "🐱", "item": "🐟", "language": "zh"}),
        ("熊猫吃竹子", "catcher", {"hero": "🐼", "item": "🎋"}),
        ("Apples fall from the sky", "catcher", {"item": "🍎"}),
        ("a frog catches flies", "catcher", {"hero": "🐸", "item": "🪰"}),
        ("feed the hippo watermelons", "catcher", {"hero": "🦛", "item": "🍉"}),
        ("🐙 catches 🦐", "catcher", {"hero": "🐙", "item": "🦐", "theme": "ocean"}),
        ("用篮子接苹果，不要接螃蟹", "catcher", {"hero": "🧺", "item": "🍎", "hazard": "🦀"}),
        ("pop 10 soap bubbles in 20 seconds", "clicker", {"item": "🫧", "target": 10, "round_seconds": 20}),
        ("tap 500 ghosts, not pumpkins", "clicker", {"hazard": "🎃", "target": 30, "score_label": "Ghosts"}),
        ("a grandma swats mosquitoes", "clicker", {"item": "🦟"}),
        ("猫抓老鼠", "clicker", {"item": "🐁"}),
        ("do not shoot, just catch pears", "catcher", {"item": "🍐"}),
        ("打地鼠", "clicker", {"item": "🐹"}),
        ("兔子躲避狐狸，收集胡萝卜", "dodge", {"hero": "🐰", "hazard": "🦊", "item": "🥕"}),
        ("a hard game called “Rocks!”: dodge comets", "dodge", {"title": "Rocks!", "difficulty": "hard"}),
        ("做一个恐龙跳过仙人掌的游戏", "runner", {"hero": "🦖", "hazard": "🌵", "title": "恐龙跳过仙人掌"}),
        ("tap to make a wolf jump over barrels in the snow", "runner", {"hero": "🐺", "theme": "snow"}),
        ("memory game with animals", "match", {"faces": ["🐶", "🐱", "🐼", "🦊", "🐸", "🐵"]}),
        ("flappy bird", "flappy", {"hero": "🐦"}),
        ("break bricks with a basketball", "breakout", {"ball": "🏀"}),
        ("a wizard shoots fireballs at ghosts", "shooter", {"hero": "🧙", "shot": "🔥", "hazard": "👻"}),
        ("消灭入侵地球的外星人", "shooter", {"hazard": "👽", "theme": "space"}),
        ("猴子扔香蕉砸大象", "slingshot", {"hero": "🐒", "shot": "🍌", "item": "🐘"}),
        ("a snake eats cherries", "snake", {"hero": "🐍", "item": "🍒"}),
        ("a neon game where a cat catches fish", "catcher", {"look": "neon"}),
        ("水墨风的推箱子，5关", "puzzle", {"look": "ink", "levels": 5, "language": "zh"}),
        ("a penguin pushes ice", "puzzle", {"hero": "🐧", "item": "🧊"}),
        ("tower defense where you shoot zombies, 6 waves", "defence", {"hazard": "🧟", "waves": 6}),
        ("合成大西瓜", "merge", {"faces": STARTERS["merge"].sample.faces}),
        ("2 player air hockey, cat against dog, to 7", "duel", {"hero": "🐱", "target": 7}),
    ],
)
def test_the_ideas_words_choose_the_game_and_its_art(idea, starter, expected):
    filled = fill(idea)

    assert (filled.starter.id, filled.fits) == (starter, True)
    assert {field: getattr(filled.config, field) for field in expected} == expected


@pytest.mark.parametrize(
    ("idea", "nearest"),
    [
        ("chess", "match"),
        ("下象棋", "match"),
        ("match three gems", "match"),
        ("a two-player race", "duel"),
        ("a racing game", "dodge"),
        ("collect taxes", "catcher"),
        ("???", "catcher"),
    ],
)
def test_an_idea_that_fits_no_starter_is_flagged_and_does_not_title_the_nearest_game(idea, nearest):
    filled = fill(idea)

    assert (filled.starter.id, filled.fits) == (nearest, False)
    assert idea not in f"{filled.config.title} {filled.config.tagline}".lower()


def test_a_named_starter_takes_the_ideas_art_but_does_not_claim_to_fit():
    filled = fill("a cat catches falling fish", "runner")

    assert (filled.starter.id, filled.fits, filled.config.hero) == ("runner", False, "🐈")


@pytest.mark.parametrize(
    ("idea", "stand_ins"),
    [
        ("a cat catches fish and avoids crabs", ()),
        ("a capybara catches fish and avoids crabs", ("🐠",)),
        ("水豚接住西瓜", ("💣", "🐱")),
        ("memory game with animals", ()),
    ],
)
def test_pictures_that_the_idea_did_not_give_are_named(idea, stand_ins):
    assert fill(idea).stand_ins == stand_ins


@settings(max_examples=200)
@given(
    st.lists(st.sampled_from(WORDS) | st.text(max_size=30), min_size=1, max_size=8).map(" ".join),
    st.none() | st.sampled_from(list(STARTERS)),
)
def test_any_words_give_valid_settings(idea, starter_id):
    filled = fill(idea, starter_id)

    assert filled.starter.config.model_validate_json(filled.config.model_dump_json()) == filled.config
