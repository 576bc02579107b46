"""Fits a paste to a table's columns, and says what it left out or could not fill."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from string import ascii_uppercase

from harness.messages import Message, say
from modify.values.constants import shorten, spoken
from studio.changes.editors.cells import Rows, split_cells
from studio.changes.editors.numbers import readings, settle_numbers
from studio.changes.editors.tables import Column, option_columns

# What a heading, or a key in the code, may call a column.
ROLES = {
    "count": r"#|no\.?|n°|nr|序号|编号|题号",
    "question": r"questions?( text)?|q|prompt|ask|题目|问题|题干",
    "answer": r"((correct|right) )?(answers?|option|choice)( index)?|ans|correct|right|key|"
    r"(正确|参考|标准)?答案|正确选项",
    "wrong": r"(wrong|incorrect|other|distractor|decoy)s?( (answer|option|choice)s?)? ?\w?|"
    r"(错误(答案|选项)?|干扰项) ?\w?",
    "option": r"(option|choice|answer|opt)s? ?\w|options|choices|[a-h]|(选项|答案) ?\w|选项|[a-h] ?选项",
    "word": r"words?( list)?|terms?|vocabulary|english|en|front|单词|词语|词汇|生词|英文|英语",
    "meaning": r"meanings?|translations?|definitions?|chinese|zh|cn|back|中文|汉语|(中文)?(释义|意思)|翻译|词义",
    "hint": r"hints?|clues?|提示",
    "explanation": r"explanations?|explain|why|notes?|解析|解释|备注",
    "pinyin": r"pinyin|拼音",
}
MAX_TITLE_ROWS = 3


@dataclass
class Paste:
    """A cell is None where the paste has no column for it."""

    rows: list[list[str | None]] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)
    has_headings: bool = False


def plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("_", " ").strip("*: ").split())


def role_of(name: str) -> str:
    return next((role for role, words in ROLES.items() if re.fullmatch(words, plain(name))), "")


def role_of_column(column: Column) -> str:
    role = role_of(spoken(str(column.path[0]))) if column.path else ""
    if len(column.path) > 1:
        return "wrong" if role == "wrong" else "option"
    return "answer" if column.kind == "pick" or column.path == ("a",) else role


def read_paste(text: str, columns: Sequence[Column], *, find_headings: bool = True) -> Paste:
    if columns[0].kind == "number" and len(set(readings(text.strip()).values())) > 1:
        text += "\t"  # Or a lone `1,500` would pass for the two cells 1 and 500.
    rows, paste = split_cells(text, len(columns)), Paste()
    skipped, headings = leading_rows(rows, columns) if find_headings else (0, [])
    if skipped:
        shown = shorten(" / ".join(" · ".join(filter(None, row)) for row in rows[:skipped]), 80)
        paste.notes.append(say("“{text}” was taken as headings.", text=shown))
    paste.has_headings, rows = bool(skipped), rows[skipped:]
    headings = headings or [""] * len(rows[0])
    if is_numbering(rows, headings[0], columns):
        rows, headings = [row[1:] for row in rows], headings[1:]
    if len(headings) == 2 and (quiz := as_quiz(rows, columns)):
        rows, headings = quiz, ["", "answer", *["wrong"] * (len(quiz[0]) - 2)]
        paste.notes.append(say("The wrong answers were taken from the other rows."))
    rows, headings = with_answers(rows, headings, columns)
    sources = match_columns(headings, columns)
    paste.rows = [[None if at is None else row[at] for at in sources] for row in rows]
    settle_numbers(paste.rows, columns)
    if unused := [at for at in range(len(headings)) if at not in sources and any(row[at] for row in rows)]:
        names = ", ".join(shorten(headings[at] or next(row[at] for row in rows if row[at]), 20) for at in unused[:8])
        paste.notes.append(say("The table has no column for “{names}”, so that was left out.", names=names))
    if lacking := [each.title for each, at in zip(columns, sources, strict=True) if at is None and not each.optional]:
        paste.notes.append(say("The paste had nothing for {names}. Check those cells.", names=", ".join(lacking)))
    return paste


def leading_rows(rows: Rows, columns: Sequence[Column]) -> tuple[int, list[str]]:
    """How many rows are titles or headings, and the headings if there are any."""
    titles = {plain(column.title) for column in columns}
    for at, row in enumerate(rows[:-1][: MAX_TITLE_ROWS + 1]):
        cells = list(filter(None, row))
        if len(cells) == 1 and len(rows) > 2 and all(sum(map(bool, other)) > 1 for other in rows[-2:]):
            continue
        if len(cells) < len(row) and not are_headings(row, titles) and are_headings(rows[at + 1], titles):
            continue
        heads_numbers = any(
            re.search(r"^\D+$", cell) and all(re.fullmatch(r"-?[\d.,]+", other[index]) for other in rows[at + 1 :])
            for index, (cell, column) in enumerate(zip(row, columns, strict=False))
            if column.kind == "number"
        )
        return (at + 1, row) if are_headings(row, titles) or heads_numbers else (at, [])
    return 0, []


def are_headings(row: list[str], titles: set[str]) -> bool:
    """A single letter may as well be a quiz's answer, and `answer, 答案` is a word to learn."""
    cells = [cell for cell in row if len(cell) > 1]
    known = [role_of(cell) or plain(cell) for cell in cells if role_of(cell) or plain(cell) in titles]
    is_translation = len(row) == len(known) == 2 and known[0] == known[1] and row[0].isascii() != row[1].isascii()
    # One heading of two is too little: `key, 钥匙` and `right, 右` are words as well.
    return len(known) >= max(min(2, len(row)), len(cells) / 2) and not is_translation


def is_numbering(rows: Rows, heading: str, columns: Sequence[Column]) -> bool:
    numbers = [int(found[1]) for row in rows if (found := re.fullmatch(r"(\d{1,6})\.?", row[0]))]
    if len(rows[0]) == 1 or len(numbers) < len(rows) or plain(heading) == plain(columns[0].title) != "":
        return False
    counts_up = numbers == list(range(numbers[0], numbers[0] + len(rows)))
    return role_of(heading) == "count" or (counts_up and len(rows[0]) > len(columns))


def as_quiz(pairs: Rows, columns: Sequence[Column]) -> Rows:
    """Words and their meanings for a table of questions: each row gets the next rows' meanings as wrong answers."""
    roles = [role_of_column(column) for column in columns]
    count = roles.count("wrong") or roles.count("option") - 1
    answers = list(dict.fromkeys(answer for _, answer in pairs if answer))
    if "answer" not in roles[1:] or count < 1 or len(answers) < 2:
        return []
    places, right = {answer: at for at, answer in enumerate(answers)}, defaultdict(set)
    for question, answer in pairs:
        right[question].add(answer)
    quiz = []
    for question, answer in pairs:
        following = (answers[(places.get(answer, 0) + step) % len(answers)] for step in range(1, len(answers)))
        wrong = [*islice((each for each in following if each not in right[question]), count)]
        quiz.append([question, answer, *wrong, *[""] * (count - len(wrong))])
    return quiz


def with_answers(rows: Rows, headings: list[str], columns: Sequence[Column]) -> tuple[Rows, list[str]]:
    """A quiz of options and an answer that names one, rewritten as the game holds it. Any other paste stays."""
    wanted = {role_of_column(column): column for column in columns}
    roles = [role_of(heading) for heading in headings]
    # With no headings, a paste that is no wider than a table of right and wrong answers is in that table's order.
    if not any(headings) and len(headings) > (len(columns) if "wrong" in wanted else 3):
        roles = ["", *["option"] * (len(headings) - 2), "answer"]
    listed = [at for at, role in enumerate(roles) if role in ("option", "wrong")]
    if not (listed and "answer" in roles and "answer" in wanted and option_columns(columns)):
        return rows, headings
    answers = [row[roles.index("answer")] for row in rows]
    options = [[row[at] for at in listed] for row in rows]
    if "wrong" in roles:
        if "wrong" in wanted:
            return rows, headings
        # The right answer takes each place in turn.
        for number, (answer, others) in enumerate(zip(answers, options, strict=True)):
            others.insert(number % (sum(map(bool, others)) + 1), answer)
    if (places := right_places(answers, options)) is None:
        return rows, headings
    rest = [at for at, role in enumerate(roles) if at not in listed and at != roles.index("answer")]
    rewritten = []
    for row, answer, choices, place in zip(rows, answers, options, places, strict=True):
        if place is not None:
            answer = ascii_uppercase[place] if wanted["answer"].kind == "pick" else choices[place]
        if "wrong" in wanted:
            choices = [each for at, each in enumerate(choices) if at != place and each]
            choices += [""] * (len(listed) - len(choices))
        rewritten.append([*(row[at] for at in rest), answer, *choices])
    listed_as = ["wrong" if "wrong" in wanted else "options"] * (len(rewritten[0]) - len(rest) - 1)
    return rewritten, [*(headings[at] for at in rest), "answer", *listed_as]


def right_places(answers: list[str], options: Rows) -> list[int | None] | None:
    """Which option each answer names: by its text, its letter or its number, whichever holds for the most rows."""
    if len(options[0]) > len(ascii_uppercase):
        return None
    first = 0 if "0" in answers else 1
    readings = []
    for names in (None, ascii_uppercase.lower(), [str(number + first) for number in range(len(options[0]))]):
        places = []
        for answer, choices in zip(map(plain, answers), options, strict=True):
            named = zip(names or map(plain, choices), choices, strict=False)
            found = (at for at, (name, choice) in enumerate(named) if choice and name in (answer, answer.rstrip(".")))
            places.append(next(found, None))
        readings.append(places)
    best = min(readings, key=lambda places: places.count(None))
    return best if best.count(None) <= len(answers) / 4 else None


def match_columns(headings: list[str], columns: Sequence[Column]) -> list[int | None]:
    """For each column, its place in the paste: by its name, else by what its heading means, else in order."""
    free = dict(enumerate(headings))
    sources: dict[int, int] = {}
    for is_match in (
        lambda column, heading: heading and plain(heading) == plain(column.title),
        lambda column, heading: role_of(heading) and role_of(heading) == role_of_column(column),
        lambda column, heading: True,
    ):
        for index, column in enumerate(columns):
            at = next((at for at, heading in free.items() if is_match(column, heading)), None)
            if index not in sources and at is not None:
                sources[index] = at
                del free[at]
    return [sources.get(index) for index in range(len(columns))]
