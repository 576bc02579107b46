"""What a creator asked for, clause by clause, and how much of it a version has been shown to do."""

import re
from collections.abc import Collection, Sequence
from typing import Any, Literal

from pydantic import Field

from generation.rules.file import RuleFile, UnusableRules, rules_of
from harness.messages import Message, say
from harness.project.files import Files
from harness.verdict import Record, Rule, Verdict

Status = Literal["proved", "seen", "not_checked", "not_met", "left_out"]
Kind = Literal["play", "look", "win"]
Label = Literal["verified", "playable"]

MAX_CLAUSES = 20
CLAUSE_END = re.compile(
    r"[,;.!?](?: |$)|[，；。！？]| (?=with )| and (?=\S+ (?!with )[^\s,;.])|(?=并且|还有|还要|而且|带有)"
)


class Ask(Record):
    says: str = Field(description="One clause of the request, in the creator's language.")
    kind: Kind = Field("play", description="Rules test play, the vision persona a look, and the bot's rounds a win.")
    status: Status = "not_checked"
    reason: Message | None = Field(None, description="Why it is not met, or was left out.")
    rules: list[str] = Field([], description="The sentences of the rules that test it.")
    proved_by: list[str] = Field([], description="Those of them that hold, and that fail on the frozen game.")
    is_new: bool = Field(False, description="It is what this very version was changed for.")

    @property
    def is_missing(self) -> bool:
        return self.status in ("not_met", "left_out")

    @property
    def is_tested(self) -> bool:
        """Whether it is for rules to prove."""
        return self.kind == "play" and self.status != "left_out"

    def plain(self) -> dict[str, Any]:
        """As JSON, with its reason as an English sentence."""
        return self.model_dump(exclude={"is_new"}) | {"reason": self.reason and str(self.reason)}

    def end_as(self, status: Status, reason: Message | str = "") -> None:
        """A model's own words are a reason too."""
        self.status = status
        self.reason = reason if isinstance(reason, Message) else say("{reason}", reason=reason) if reason else None


def clauses(idea: str) -> list[str]:
    """An idea's asks when no model has listed them. In a long one, all below the first line is one: a pasted list."""
    first, _, rest = idea.strip().partition("\n")
    if len(parts := split_clauses(idea)) == MAX_CLAUSES:
        parts = [*split_clauses(first), " ".join(rest.split())]
    return list(dict.fromkeys(filter(None, parts))) or [idea.strip()]


def split_clauses(text: str) -> list[str]:
    parts = CLAUSE_END.split(" ".join(text.split()), maxsplit=MAX_CLAUSES - 1)
    return [part.strip().removeprefix("and ") for part in parts]


def label_of(verdict: Verdict, asks: Sequence[Ask]) -> Label:
    """The one place that may call a version verified. Its game has passed the gates, or it would be no version."""
    return "verified" if verdict.passed and not what_is_missing(verdict, asks) else "playable"


def what_is_missing(verdict: Verdict, asks: Sequence[Ask]) -> list[Message]:
    """All that keeps a version from being verified, in plain words."""
    named = {says for ask in asks if ask.is_missing for says in ask.rules}
    return [
        *(
            say("“{ask}” was left out. {reason}", ask=ask.says, reason=ask.reason or "")
            if ask.status == "left_out"
            else say("“{ask}” is not met. {reason}", ask=ask.says, reason=ask.reason or "")
            for ask in asks
            if ask.is_missing
        ),
        *(
            say("The change “{ask}” is not checked. {reason}", ask=ask.says, reason=ask.reason or "")
            for ask in asks
            if ask.is_new and ask.status == "not_checked"
        ),
        *(
            does_not_hold(rule)
            for rule in verdict.rules
            if rule.status in ("broken", "faulty") and rule.says not in named
        ),
        *(gate.message for gate in verdict.gates.values() if gate.status == "fail"),
        *[say("This game has no end to reach, so only a rule can prove it, and none does.")] * lacks_proof(verdict),
    ]


def lacks_proof(verdict: Verdict) -> bool:
    """Gate H asks little of an open game: its rules carry the proof."""
    return verdict.form == "open" and not any(rule.status == "proved" for rule in verdict.rules)


def standing(verdict: Verdict, asks: Sequence[Ask]) -> dict[str, Any]:
    """The label and its grounds as plain JSON, for programs."""
    return {
        "label": label_of(verdict, asks),
        "asks": [ask.plain() for ask in asks],
        "missing": [str(message).strip() for message in what_is_missing(verdict, asks)],
    }


def does_not_hold(rule: Rule) -> Message:
    return say("The rule “{says}” does not hold: {seen}", says=rule.says, seen=rule.message)


def settle(asks: Sequence[Ask], verdict: Verdict, fails_frozen: Collection[str]) -> None:
    """End each ask as its rules did. It is proved only by a rule that holds here and fails on the frozen game."""
    for ask in asks:
        rules = [rule for rule in verdict.rules if rule.says in ask.rules]
        ask.proved_by = [rule.says for rule in rules if rule.status == "proved" and rule.says in fails_frozen]
        if broken := [rule for rule in rules if rule.status == "broken"]:
            ask.end_as("not_met", does_not_hold(broken[0]))
        # An ask that was not met stays so until a rule shows otherwise.
        elif ask.status == "proved" or any(rule.status == "proved" for rule in rules):
            ask.end_as("proved" if ask.proved_by else "not_checked")


def carried_over(asks: Sequence[Ask], before: Files, after: Files, verdict: Verdict) -> list[Ask]:
    """A base's asks, as they stand in a later version. What was seen in the base has not been seen in this one."""
    asks = [ask.model_copy(update={"is_new": False}) for ask in asks if ask.kind != "win" or not verdict.wins.won]
    if before == after:
        return asks
    try:
        old, new = rules_of(before), rules_of(after)
    except UnusableRules:
        old = new = RuleFile()
    # A rule that was rewritten under the same sentence has not been tried on a frozen game.
    same = {says for says in new.rules if old.only([says]).text == new.only([says]).text}
    for ask in asks:
        ask.rules = [says for says in ask.rules if says in same]
        if ask.status == "seen":
            ask.end_as("not_checked")
    settle(asks, verdict, [says for ask in asks for says in ask.proved_by])
    return asks
