"""The rules' part in the repair loop: adding them, sending bad ones back, and hearing the coder's disputes."""

import re
from contextlib import suppress

from generation.asks import does_not_hold
from generation.llm import ModelError
from generation.prompts import fenced, quoted, shortened
from generation.rules.author import NewRules, ask_author
from generation.rules.file import UnusableRules, rules_of, with_rules
from generation.rules.work import Dispute
from generation.runner.context import Context
from generation.runner.graph import Move
from generation.state import Failure, LoopState
from generation.steps.attempts import begin_attempt
from harness.messages import say
from harness.project.files import RULES_FILE
from harness.verdict import Rule

DISPUTE = re.compile(r"^[-*# \t]*+dispute[ \t]*+(?:rule)?[ \t]*+(\d{1,3})[*:： \t]*+(.+)", re.IGNORECASE | re.MULTILINE)
PROVES_NOTHING = (
    "It does not fail on a game that stands still after the start tap, so it cannot prove its ask. "
    "Make it `expect` something to happen."
)
HOLDS_ALREADY = (
    "It holds on the game as it is today, before the change, so it cannot show that the change was made. Make it "
    "`expect` what will be different. If the game truly does all that is asked already, leave it as it is."
)


def add_rules(state: LoopState, written: NewRules, *, replacing: list[str] | None = None) -> list[str]:
    """Begin an attempt with the new rules merged in, and return their sentences. Only `replacing` may be changed."""
    old, work = rules_of(state.files), state.rule_work
    rest = old.without(replacing or [])
    new = written.file.without(rest.rules)
    begin_attempt(state, with_rules(state.files, rest.merged(new)))
    gone = set(replacing or [])
    work.written = [*(says for says in work.written if says not in gone), *new.rules]
    work.must_prove = [says for says in work.must_prove if says not in gone]
    for number, ask in enumerate(state.asks, 1):
        named = [says for says, numbers in written.asks.items() if number in numbers and ask.is_tested]
        kept = [says for says in ask.rules if says not in gone or says in new.rules]
        ask.rules = list(dict.fromkeys([*kept, *named]))
    return list(new.rules)


def judged_rules(state: LoopState) -> list[Rule]:
    return by_sentence(state.build.verdict.rules, state.rule_work.written) if state.build else []


def by_sentence(played: list[Rule], written: list[str]) -> list[Rule]:
    """A file that throws as it loads has no sentences in the verdict. That is a fault of each new rule."""
    if written and [rule.says for rule in played] == [RULES_FILE]:
        return [played[0].model_copy(update={"says": says}) for says in written]
    return played


def is_the_authors(state: LoopState, rule: Rule) -> bool:
    """Whether a fault in it is for its author. A rule that worked on an earlier build was stopped by the coder."""
    return rule.says in state.rule_work.written and rule.says not in state.rule_work.must_prove


def to_return(state: LoopState) -> dict[str, str]:
    """The rules that go back to their author, with the reason. None goes back twice."""
    assert state.build
    rules, telling = judged_rules(state), set(state.build.fails_frozen)
    telling = {
        rule.says for rule in rules if rule.status == "broken" or (rule.status == "proved" and rule.says in telling)
    }
    unproved = {says for ask in state.asks if telling.isdisjoint(ask.rules) for says in ask.rules}
    idle = PROVES_NOTHING if state.rule_work.red is None else HOLDS_ALREADY
    return {
        rule.says: idle if rule.status == "proved" else rule.feedback
        for rule in rules
        if is_the_authors(state, rule) and rule.says not in state.rule_work.returned
        if rule.status in ("faulty", "unreached") or rule.says in unproved
    }


def untested_asks(state: LoopState) -> list[str]:
    """Those that the author passed over, and has not been reminded of."""
    work = state.rule_work
    return [
        ask.says
        for ask in state.asks
        if work.written and ask.is_tested and not ask.rules and ask.says not in work.returned
    ]


def drop_faulty(state: LoopState) -> list[str]:
    """Begin an attempt without the rules whose own code throws, if there are any: they say nothing of the game."""
    faulty = [rule.says for rule in judged_rules(state) if rule.status == "faulty" and is_the_authors(state, rule)]
    if faulty:
        add_rules(state, NewRules(), replacing=faulty)
    return faulty


def failing_rules(state: LoopState) -> list[Rule]:
    """A rule that was broken is not mended by a game that no longer gets as far."""
    owed = state.rule_work.must_prove
    return [rule for rule in judged_rules(state) if rule.failed or (rule.says in owed and rule.status != "proved")]


def failure_of_rules(state: LoopState) -> Failure | None:
    failing, work = failing_rules(state), state.rule_work
    if not failing:
        return None
    parts = []
    for number, rule in enumerate(failing, 1):
        parts.append(f"Rule {number}{'' if work.may_dispute(rule.says) else ', which cannot be disputed'}:")
        parts.append(rule.feedback)
        if (dispute := work.dispute_of(rule.says)) and not dispute.corrected:
            parts.append(f"You disputed it, and it stands. {dispute.answer}")
    sentences = [rule.says for rule in failing]
    # A file that a person wrote may build its table in a way that cannot be taken apart.
    with suppress(UnusableRules):
        parts += ["The test of each:", fenced(rules_of(state.files).only(sentences).text, "js")]
    return Failure(stage="rules", summary=does_not_hold(failing[0]), feedback="\n".join(parts), rules=sentences)


def hear_disputes(state: LoopState, reply: str, failure: Failure) -> bool:
    """Note the coder's disputes of the rules that `failure` numbered, and say whether there is a new one."""
    work, before = state.rule_work, len(state.rule_work.disputes)
    numbered = {str(number): says for number, says in enumerate(failure.rules, 1)}
    for number, objection in DISPUTE.findall(reply):
        if work.may_dispute(says := numbered.get(number, "")):
            work.disputes.append(Dispute(says=says, objection=shortened(objection.strip())))
    return len(work.disputes) > before


def revise_rules(state: LoopState, context: Context) -> Move:
    """The author's one second look. If it fails, the rules stay as they are and the loop goes on."""
    work = state.rule_work
    disputes = [dispute for dispute in work.disputes if dispute.answer is None]
    seen = {rule.says: rule.feedback for rule in judged_rules(state)}
    returned = {
        each.says: f"{seen[each.says]}\nThe programmer disputes it: {quoted(each.objection)}" for each in disputes
    }
    bad, untested = to_return(state), untested_asks(state)
    task = f"These asks have no rule yet. Add one wherever play can show it: {quoted(untested)}" if untested else ""
    try:
        written = ask_author(state, context, task=task, returned=returned | bad)
    except (ModelError, UnusableRules):
        written = NewRules()
    successors = successors_of(state, written, [*returned, *bad])
    old = rules_of(state.files)
    changed = [says for says, new in successors.items() if old.only([says]).text != written.file.only([new]).text]
    added = add_rules(state, written, replacing=changed)
    # A rule that only answers a dispute has not been back for a fault of its own.
    answers = [successors.get(says) for says in returned]
    work.returned += [*bad, *untested, *(says for says in added if says not in answers)]
    for dispute in disputes:
        dispute.answer, dispute.corrected = written.remark, dispute.says in changed
        dispute.says = successors.get(dispute.says, dispute.says)
    upheld = sum(not dispute.corrected for dispute in disputes)
    return Move(
        "revised", say("Rules written or corrected: {count}. Upheld: {upheld}.", count=len(added), upheld=upheld)
    )


def successors_of(state: LoopState, written: NewRules, returned: list[str]) -> dict[str, str]:
    """For each returned rule, the one that replaces it: of the same sentence, or else a new one for the same asks."""
    existing = rules_of(state.files).rules
    spare = [says for says in written.file.rules if says not in existing]
    found = {}
    for says in returned:
        asks = {number for number, ask in enumerate(state.asks, 1) if says in ask.rules}
        if says in written.file.rules:
            found[says] = says
        elif alike := next((new for new in spare if written.asks[new] == asks), None):
            found[says] = alike
            spare.remove(alike)
    return found
