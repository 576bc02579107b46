import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from generation.starters import fill
from generation.starters.asks import asks_without_model
from generation.starters.questions import read_questions

FRANCE = ("Capital of France?", "Paris", ["Rome", "Oslo"])
SUM = ("What is 2+2?", "4", ["3", "5"])
CHINA = ("中国的首都是哪里？", "北京", ["上海", "广州"])


def read(idea):
    return [(each.question, each.answer, each.wrong) for each in read_questions(idea).questions]


@pytest.mark.parametrize(
    ("idea", "expected"),
    [
        ("A quiz: Capital of France? Paris* / Rome / Oslo; What is 2+2? 3 / *4 / 5", [FRANCE, SUM]),
        ("A quiz. Capital of France? Paris (not Rome, Oslo). What is 2+2? 4 (not 3 or 5).", [FRANCE, SUM]),
        ("quiz\r\n1. Capital of France?\r\nA. Rome\r\nB. Paris\r\nC. Oslo\r\nAnswer: B\r\n", [FRANCE]),
        ("quiz: 1. Capital of France? a) Paris ✓ b) Rome c) Oslo 2. What is 2+2? a) 3 b) 4 ✓ c) 5", [FRANCE, SUM]),
        ("quiz\nCapital of France?\n- Rome\n- Paris (correct)\n- Oslo\nWhat is 2+2? 3, 4, 5 answer: 4", [FRANCE, SUM]),
        ("quiz\nCapital of France?\tParis\tRome\tOslo\nWhat is 2+2?\t4\t3\t5", [FRANCE, SUM]),
        ("做一个答题游戏：1、中国的首都是哪里？A.上海 B.北京 C.广州 答案：B", [CHINA]),
        ("问答：中国的首都是哪里？上海、北京（对）、广州。", [CHINA]),
        ("问答\n中国的首都是哪里？A北京 B上海 C广州（答案A）", [CHINA]),
        (
            "quiz: Q: Is ice cold? A: yes Q: Half of 1? A: 1/2",
            [("Is ice cold?", "yes", ["no"]), ("Half of 1?", "1/2", ["yes"])],
        ),
        (
            "quiz: What is 2+2? 4. What is 5-5? 0.",
            [("What is 2+2?", "4", ["3", "5", "6"]), ("What is 5-5?", "0", ["1", "2", "3"])],
        ),
        ("单词测验：apple = 苹果，pear = 梨", [("apple = ?", "苹果", ["梨"]), ("pear = ?", "梨", ["苹果"])]),
        ("Can a cat catch fish? Make it so.", []),
    ],
)
def test_questions_are_read_as_people_type_them(idea, expected):
    assert read(idea) == expected


@pytest.mark.parametrize(
    "answers",
    [
        "Rome / Paris",
        "Rome, Paris, Oslo",
        "Rome* / Paris*",
        "A. Rome B. Paris",
        "A. Rome B. Paris answer: D",
        "",
        "x" * 99,
    ],
)
def test_a_question_whose_answer_is_in_doubt_is_left_out_and_named(answers):
    idea = f"A quiz\nCapital of France? {answers}\nWhat is 2+2? 4* / 3 / 5"

    filled = fill(idea)

    assert [each.question for each in filled.config.questions] == ["What is 2+2?"]
    assert [ask.says for ask in asks_without_model(idea, filled) if ask.is_missing] == ["Capital of France?"]


def test_the_questions_do_not_choose_the_game_and_other_wishes_are_still_heard():
    idea = "An untimed quiz: Who plays chess? Kings. Who catches fish? Cats. Add a leaderboard."

    filled = fill(idea)

    assert (filled.starter.id, filled.fits, filled.config.title) == ("quiz", True, "An untimed quiz")
    assert [each.answer for each in filled.config.questions] == ["Kings", "Cats"]
    assert [ask.says for ask in asks_without_model(idea, filled) if ask.is_missing] == ["Add a leaderboard"]


@pytest.mark.parametrize(
    ("idea", "missing"),
    [
        ("a quiz about dinosaurs", ["a quiz about dinosaurs"]),
        ("sokoban with undo, remember my level, with a shop", ["with a shop"]),
        ("塔防，可以升级", []),
    ],
)
def test_a_starter_is_credited_only_with_the_features_that_it_has(idea, missing):
    assert [ask.says for ask in asks_without_model(idea, fill(idea)) if ask.is_missing] == missing


@settings(max_examples=200)
@given(
    st.lists(st.sampled_from([*"?？\n\t;。*/=()x1A:", "A. ", "B. ", "1. ", "answer:", " ", "\0", "not "])).map("".join)
)
def test_any_text_gives_a_quiz_and_an_ask(text):
    filled = fill(f"quiz: {text}", "quiz")

    assert asks_without_model(f"quiz: {text}", filled)
    assert all(each.answer not in each.wrong for each in filled.config.questions)
