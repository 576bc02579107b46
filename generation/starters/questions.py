"""Reads the questions that a creator typed into an idea. One whose right answer is in doubt is never guessed at."""

import re
from contextlib import suppress
from dataclasses import dataclass, field

from generation.starters.config import MAX_QUESTIONS, Question
from generation.starters.words import read_words

FEWEST_UNANNOUNCED = 3  # So many make a quiz of an idea that does not call itself one.
BORROWED = 3
NUMBERING = re.compile(
    r"^[\s•-]*(?:(?:q(?:uestion)?s?|题目|问题?)\s*\d*\s*[:：.]|\(?(\d+)(?:\.(?!\d)|[)）、]))\s*", re.IGNORECASE
)
# Where one answer ends and the next question starts, the surest first.
BREAKS = (r"\n", "[;；。]", r"(?<!\b[A-F])(?<!\bM[rs])(?<!\b[SM]t)(?<!\bDr)[.!]\s", r"\s(?=Q\d*[:：])", "[,，]")
OPTION = re.compile(r"(?:^|(?<=[\s,;，；(（\u4e00-\u9fff]))[(（]?([A-Fa-f])(?:[.．)）、:：]\s*|\s?(?=[\u4e00-\u9fff]))")
KEY = re.compile(
    r"[(（]?(?:\b(?:correct answer|answer|correct)\b(?: is\b|\s*:)|(?:正确)?答案[是:：]?|答[:：])\s*", re.IGNORECASE
)
WRONG = re.compile(r"\s*(?:[(（]\s*(?:not |不是)|[(（]?(?:wrong|错误(?:答案|选项)?)\s*[:：])\s*", re.IGNORECASE)
TICK = re.compile(r"^\*+|\*+$|^[✓✔✅]|[✓✔✅√]$|[(（](?:correct|right|对|正确)[)）]$", re.IGNORECASE)
SURE_SEPARATOR = re.compile(r"\s/\s|[|、\t\n]")
SEPARATOR = re.compile(r"(?<!\d)[/,]|[/,](?!\d)|[|、，\t\n]| or ")
PAIR = re.compile(r"(.+?)\s*(=|→|\t| - |——)\s*(.+)")
OPPOSITES = [("Yes", "No"), ("True", "False"), ("对", "错"), ("是", "不是"), ("正确", "错误")]


@dataclass
class Typed:
    rest: str = ""  # The idea without them.
    questions: list[Question] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)


def read_questions(idea: str) -> Typed:
    text = "\n".join(idea.strip().splitlines())
    intro = re.match(r"[^?？=\t]*?(?:[:：]|\n|[.。](?!\d)|$)", text)
    announced = any(word.meanings.get("name") == "quiz" for word in read_words(intro[0] if intro else ""))
    rest = [intro[0]] if intro and announced else []
    body = text.removeprefix("".join(rest))
    found = _by_question_marks(body, rest) if re.search("[?？]", body) else _by_pairs(body, rest)
    typed = Typed(". ".join(filter(None, (part.strip(" :：.。;；\n") for part in rest))))
    answers = [(question, *_answers(said)) for question, said in found]
    pool = list(dict.fromkeys(right for _, right, _ in answers if right))
    for at, (question, right, wrong) in enumerate(answers):
        count = len(typed.questions)
        if right and count < MAX_QUESTIONS:
            with suppress(ValueError):
                typed.questions.append(
                    Question(question=question, answer=right, wrong=wrong or _others(right, pool, at))
                )
        if len(typed.questions) == count:
            typed.unread.append(" ".join(question.split()))
    return typed if announced or len(typed.questions) >= FEWEST_UNANNOUNCED else Typed(idea)


def _by_pairs(body: str, rest: list[str]) -> list[tuple[str, str]]:
    """As in "apple = 苹果", or rows from a spreadsheet: the question, the right answer, then wrong ones."""
    found = []
    for piece in re.split(r"[\n;；。]" if re.search(r"[\n;；]", body.strip()) else r"[，。]|, ", body):
        if pair := PAIR.fullmatch(NUMBERING.sub("", piece.strip())):
            found.append(
                (f"{pair[1]} = ?" if pair[2] == "=" else pair[1], f"\t{pair[3]}" if pair[2] == "\t" else pair[3])
            )
        else:
            rest.append(piece)
    return found


def _by_question_marks(body: str, rest: list[str]) -> list[tuple[str, str]]:
    """Each question with what follows it. Between two question marks are one answer and the next question."""
    first, *after = re.split("(?<=[?？])(?![?？])", body)
    before, question = _last_break(first, (r"\n", r"\s(?=1[.)、])", "[。；;]"))
    rest.append(before)
    found = []
    for at, between in enumerate(after):
        numbered = NUMBERING.match(question)
        breaks = (
            (rf"[\s;；。](?={int(numbered[1]) + 1}(?:\.(?!\d)|[)）、]))", *BREAKS)
            if numbered and numbered[1]
            else BREAKS
        )
        said, following = (between, "") if at == len(after) - 1 else _last_break(between, breaks)
        # A sentence or line that goes on with no option and no answer is about something else.
        parts = re.split(f"({'|'.join(BREAKS[:3])})", said.lstrip(" \n"))
        bulleted = said.lstrip(" ").startswith("\n") and any(TICK.search(part.strip("-• ")) for part in parts)
        belongs = [
            bulleted or not part.strip() or OPTION.match(part.strip()) or KEY.match(part.strip())
            for part in parts[2::2]
        ]
        end = 1 + 2 * next((at for at, does in enumerate(belongs) if not does), len(belongs))
        rest.append("".join(parts[end:]))
        found.append((NUMBERING.sub("", question.strip()), "".join(parts[:end])))
        question = following
    return found


def _last_break(text: str, breaks: tuple[str, ...]) -> tuple[str, str]:
    for pattern in breaks:
        if places := list(re.finditer(pattern, text)):
            return text[: places[-1].start()], text[places[-1].end() :]
    return "", text


def _tidy(text: str) -> str:
    text = re.sub(r"^(?:[•=→]|- |— )|^[\s,;:，；：。]+|[\s,;.，；。]+$", "", text.strip()).strip()
    return text[1:-1] if re.fullmatch(r"[(（][^()（）]*[)）]", text) else text


def _answers(said: str) -> tuple[str, list[str]]:
    """The right answer, or "" if that is in doubt, and the wrong ones that were given."""
    if said.startswith("\t"):
        right, *wrong = [*filter(None, map(str.strip, said.split("\t"))), ""]
        return right, wrong[:-1]
    said, *keys = KEY.split(said.strip(), maxsplit=1)
    key = _tidy(keys[0] if "(" in keys[0] or "（" in keys[0] else keys[0].strip(")）. 。")) if keys else ""
    if len(sides := WRONG.split(said, maxsplit=1)) > 1:
        return key or _tidy(sides[0]), [
            _tidy(part) for part in SEPARATOR.split(sides[1].strip(")）. 。")) if _tidy(part)
        ]
    lettered = OPTION.split(said)
    letters = "".join(lettered[1::2]).upper()
    if len(letters) > 1 and "ABCDEF".startswith(letters):
        options = [_tidy(part) for part in lettered[2::2]]
        if (
            (letter := re.fullmatch(r"([A-F])(?:[.)、 ].*)?", key.upper()))
            and letter[1] in letters
            and key not in options
        ):
            key = options[letters.index(letter[1])]
    else:
        options = [_tidy(part) for part in SEPARATOR.split(said) if _tidy(part)]
        if not key and not any(map(TICK.search, options)):
            in_doubt = SURE_SEPARATOR.search(_tidy(said)) or len(options) > 2
            return ("" if in_doubt else _tidy(re.sub(r"^A[:：]", "", said))), []
    ticked = [option for option in options if TICK.search(option)]
    key = key or (ticked[0] if len(ticked) == 1 else "")
    right = TICK.sub("", key).strip()
    wrong = [TICK.sub("", option).strip() for option in options if option.casefold() != key.casefold()]
    return ("" if options and len(wrong) == len(options) else right), wrong


def _others(right: str, pool: list[str], at: int) -> list[str]:
    """Wrong answers for a question that has none: the opposite, nearby numbers, or other questions' answers."""
    for pair in OPPOSITES:
        if right.capitalize() in pair:
            other = pair[1 - pair.index(right.capitalize())]
            return [other.lower() if right.islower() else other]
    if re.fullmatch("[0-9]{1,9}", right):
        lowest = max(0, int(right) - (at * 3 + 1) % (BORROWED + 1))
        return [str(number) for number in range(lowest, lowest + BORROWED + 1) if number != int(right)]
    others = [answer for answer in pool[at:] + pool[:at] if answer.casefold() != right.casefold()]
    return ([answer for answer in others if not answer.isdigit()] or others)[:BORROWED]
