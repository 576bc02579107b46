"""Before any code is written: the request becomes rules, and they must fail on the base."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from generation.asks import Ask
from generation.llm import ModelError
from generation.prompts import quoted, render
from generation.rules.author import NewRules, ask_author
from generation.rules.file import UnusableRules, rules_of, with_rules
from generation.runner.context import Context
from generation.runner.graph import Move
from generation.runner.outcome import Outcome
from generation.state import Judged
from generation.steps import rules
from harness.messages import Message, say
from harness.project.files import checksum
from harness.project.validate import InvalidGame
from harness.verdict import SHOTS, Judgement
from modify.change import CORE_FILE
from modify.plans.planner import cannot_be_done, read_request
from modify.proving.asks import orphans_of
from modify.proving.proof import Check, Proof
from modify.proving.rules import RuleShift
from modify.state import NOT_PROVEN, ChangeState
from modify.values.constants import read_constants
from modify.values.edits import apply_edits

NOTHING_TO_CHANGE = say(
    "The rules written from your request hold already: nothing needs changing, or the request was misread. "
    "If they are not what you meant, say more exactly what should be different."
)


@contextmanager
def sparing(context: Context, calls: int) -> Iterator[None]:
    """Keep some calls and half the money back, so that checking a change cannot use up the budget for making it."""
    models = context.need_models()
    limits = models.limits
    models.limits = replace(limits, calls=limits.calls - calls, dollars=limits.dollars / 2)
    try:
        yield
    finally:
        models.limits = limits


def read_asks(state: ChangeState, context: Context) -> Move:
    """A request that came without a plan, or was reworded since, is taken apart here."""
    change = state.change
    if not change.asks:
        with suppress(ModelError), sparing(context, calls=2):
            read = read_request(change, state.base, context.need_models(), state.history.asks)
            # What a creator confirmed is not widened. But a reported fault may lie in a value, such as a level.
            taken = {"asks": read.asks} | ({"constants": read.constants} if state.reported else {})
            state.change = change = read if state.unattended else change.model_copy(update=taken)
    state.asks = [ask.model_copy(deep=True) for ask in change.asks] or [Ask(says=change.intent)]
    if refusal := cannot_be_done(state.asks):
        return stop(state, refusal)
    return Move("read", say("Asked for: {asks}", asks="; ".join(ask.says for ask in state.asks)))


def stop(state: ChangeState, why: Message, shifts: list[RuleShift] | None = None) -> Move:
    took_effect = Check(holds=False, message=why)
    state.proof = Proof(manifest=[], assertions={"tookEffect": took_effect}, rules=shifts or [])
    state.outcome = Outcome(reason=NOT_PROVEN, message=why)
    return Move("stopped", why)


def judge_base(state: ChangeState, context: Context) -> Judgement:
    with context.play_turn():
        judgement = context.judge.judge(state.base, seed=state.seed)
    state.before = judgement.verdict
    return judgement


def is_as_judged(state: ChangeState, context: Context) -> bool:
    """Whether the base still builds to the bundle that its verdict is of. A later release may play it otherwise."""
    with suppress(InvalidGame):
        return state.before is not None and state.before.checksum == checksum(context.judge.build(state.base))
    return False


def prepare_files(state: ChangeState) -> None:
    """Do what needs no model: set the values, and take out the retired rules."""
    state.files = apply_edits(state.base, state.change.edits)
    if state.change.retire:
        state.files = with_rules(state.files, rules_of(state.files).without(state.change.retire))


def play_base(state: ChangeState, context: Context) -> Move:
    """Only the screenshots are stored: a bundle or a verdict would pass for one of the change."""
    if not (shots := context.base_shots() if is_as_judged(state, context) else {}):
        shots = {name: png for name, png in judge_base(state, context).evidence.items() if name in SHOTS}
    verdict = state.before
    assert verdict
    prepare_files(state)
    state.write_brief()
    state.build = Judged(step=state.step, files=state.files, verdict=verdict, artifacts=list(shots))
    state.shots_step = state.step if len(shots) == len(SHOTS) else None
    proved = sum(rule.status == "proved" for rule in verdict.rules)
    return Move("played", say("Rules proved before the change: {count}.", count=proved), shots)


def write_rules(state: ChangeState, context: Context) -> Move:
    assert state.before
    state.rule_work.red, state.orphans = [], orphans_of(state.history.asks, state.change)
    tested = [ask for ask in state.asks if ask.is_tested]
    if not state.before.views or (state.before.rules and not tested):
        return Move("no rules", say("No new rules were written."))
    try:
        take_rules(state, context, {})
    except (ModelError, UnusableRules) as error:
        state.why_no_rules = say("No rules could be had. {problem}", problem=error.message)
    if tested:
        tested[0].rules += [says for says in rules_to_mend(state) if says not in state.new_rules]
    try_on_base(state, context)
    if not state.why_no_rules and (weak_rules(state) or rules.untested_asks(state)):
        return Move("weak", red_note(state))
    return finish_rules(state)


def rules_to_mend(state: ChangeState) -> list[str]:
    """The base's broken rules that belong to the earlier asks which this request makes again."""
    named = [says for ask in state.history.asks if ask.says in state.change.replaces for says in ask.rules]
    broken = [says for says, status in state.status_on_base.items() if status == "broken"]
    return [says for says in broken if says in named or says in state.change.replaces]


def correct_rules(state: ChangeState, context: Context) -> Move:
    """The author's one second look."""
    weak = weak_rules(state)
    with suppress(ModelError, UnusableRules):
        state.rule_work.returned += take_rules(state, context, weak)
        try_on_base(state, context)
    return finish_rules(state)


def take_rules(state: ChangeState, context: Context, returned: dict[str, str]) -> list[str]:
    assert state.before
    is_first = not state.rule_work.written
    orphans = dict(enumerate(state.orphans, len(state.asks) + 1))
    task = render(
        "change-rules",
        is_first=is_first,
        has_rules=bool(state.before.rules),
        retired=state.change.retire and rules_of(state.base).only(state.change.retire).text,
        orphans=orphans,
        broken=[rule.says for rule in state.before.rules if rule.status == "broken"],
        untested=rules.untested_asks(state),
    )
    with sparing(context, calls=1):
        written = ask_author(
            state,
            context,
            task=f"{task.fixed}\n\n{task.request}",
            returned=returned,
            pictures=state.change.evidence.pictures,
        )
    tested = {number for number, ask in enumerate(state.asks, 1) if ask.is_tested}
    adopted = {says for says, numbers in written.asks.items() if numbers & orphans.keys()}
    for number, ask in orphans.items():
        ask.rules += [says for says in written.asks if number in written.asks[says] and says not in ask.rules]
    written.asks = {says: numbers - orphans.keys() for says, numbers in written.asks.items()}
    # With one ask, a model may see no need to number it.
    if len(tested) == 1 and not any(written.asks.values()) and (is_first or not returned):
        written.asks |= dict.fromkeys(written.asks.keys() - adopted, tested)
    return rules.add_rules(state, written, replacing=list(rules.successors_of(state, written, list(returned))))


def try_on_base(state: ChangeState, context: Context) -> None:
    """Play the new rules on the old code. It has the plan's values, so only a need for new code makes a rule fail."""
    old = apply_edits(state.base, state.change.edits)
    # A rule that was corrected after the rewrite may import what the rewrite added.
    known = read_constants(old)
    added = [each for name, each in read_constants(state.files).items() if name not in known]
    old[CORE_FILE] += "".join(f"\nexport const {each.id} = {json.dumps(each.value)};" for each in added)
    state.on_base = []
    if state.new_rules:
        with suppress(InvalidGame, UnusableRules), context.play_turn():
            files = with_rules(old, rules_of(state.files).only(state.new_rules))
            state.on_base = rules.by_sentence(context.judge.try_rules(files, seed=state.seed), state.new_rules)
    state.rule_work.red = [rule.says for rule in state.on_base if rule.status in ("broken", "unreached")]


def weak_rules(state: ChangeState) -> dict[str, str]:
    """The new rules that throw on the base, and those of an ask with none that fails there, each with the reason."""
    red = set(state.rule_work.red or [])
    idle = {says for ask in state.asks if red.isdisjoint(ask.rules) for says in ask.rules}
    return {
        rule.says: rule.feedback if rule.status == "faulty" else rules.HOLDS_ALREADY
        for rule in state.on_base
        if rule.says in state.rule_work.written and (rule.status == "faulty" or rule.says in idle)
    }


def finish_rules(state: ChangeState) -> Move:
    """Drop what cannot be used, and stop if there is nothing to make."""
    assert state.before
    work, asked = state.rule_work, {says for ask in state.asks for says in ask.rules}
    # A game's first rules describe it as it is. One that does not hold is no part of this request.
    dropped = [
        rule.says
        for rule in state.on_base
        if rule.says in work.written
        and (rule.status == "faulty" or (rule.status != "proved" and not state.before.rules and rule.says not in asked))
    ]
    if dropped:
        rules.add_rules(state, NewRules(), replacing=dropped)
        state.on_base = [rule for rule in state.on_base if rule.says not in dropped]
        work.red = [says for says in work.red or [] if says not in dropped]
    work.returned += [ask.says for ask in state.asks]
    if holds_already(state):
        return stop_as_needless(state)
    return Move("red" if work.red else "no rules", state.why_no_rules or red_note(state))


def holds_already(state: ChangeState) -> bool:
    if state.reported and state.reported.fault_frame is not None:
        return False  # The replay has shown a fault, though no rule reaches it.
    wanted, before = [ask for ask in state.asks if ask.status != "left_out"], state.status_on_base
    return bool(wanted) and all(ask.rules and all(before.get(says) == "proved" for says in ask.rules) for ask in wanted)


def stop_as_needless(state: ChangeState) -> Move:
    asked = {says for ask in state.asks for says in ask.rules}
    held = [RuleShift(says=rule.says, is_new=True, before=rule.status) for rule in state.on_base if rule.says in asked]
    return stop(state, NOTHING_TO_CHANGE, held)


def red_note(state: ChangeState) -> Message:
    red = state.rule_work.red or []
    return say(
        "New rules: {count}. These fail before the change: {rules}",
        count=len(state.new_rules),
        rules=quoted(red)[1:-1] or "–",
    )
