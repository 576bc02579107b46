"""How a game's rules and the bot's wins differ between two versions."""

from contextlib import suppress
from typing import Self

from pydantic import Field

from generation.rules.file import UnusableRules, rules_of
from harness.messages import Message
from harness.project.files import Files
from harness.verdict import Record, Rule, RunName, Verdict, Wins

# A bot that won more rarely than this won by luck, and any change may take that away.
RARE_WINS = 0.2


class RuleShift(Record):
    says: str
    is_new: bool = False
    before: str | None = Field(None, description="Its status on the base; null if it was not played there.")
    after: str | None = Field(None, description="Its status now; null if it was dropped, or nothing was made.")
    altered: bool = Field(False, description="Its sentence is the same, and its test is not.")
    message: Message | None = None
    run: RunName | None = None

    @classmethod
    def of(cls, rule: Rule, before: str | None, *, is_new: bool = False) -> Self:
        return cls(says=rule.says, is_new=is_new, before=before, after=rule.status, message=rule.message, run=rule.run)


def rule_sentences(files: Files) -> list[str]:
    """Of a file that cannot be taken apart, none."""
    with suppress(UnusableRules):
        return list(rules_of(files).rules)
    return []


def rules_lost(old_files: Files, old: Verdict, new_files: Files, new: Verdict) -> list[RuleShift]:
    """The base's rules that a version drops, no longer proves, or tests in another way."""
    now, altered = {rule.says: rule for rule in new.rules}, set()
    with suppress(UnusableRules):
        old_tests, new_tests = rules_of(old_files), rules_of(new_files)
        altered = {says for says in now if old_tests.only([says]).text != new_tests.only([says]).text}
    shifts = []
    for rule in old.rules:
        if rule.says not in now:
            shifts.append(RuleShift(says=rule.says, before=rule.status))
        elif rule.says in altered or now[rule.says].status not in (rule.status, "proved"):
            shifts.append(RuleShift.of(now[rule.says], rule.status))
            shifts[-1].altered = rule.says in altered
    return shifts


def has_stopped_winning(before: Wins, after: Wins) -> bool:
    return not after.won and before.won >= max(1, RARE_WINS * before.played)
