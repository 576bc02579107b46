"""Asks the rules role for rules. It sees the asks, the design, core.js and play, and never the logic."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from generation.guides import guides_for
from generation.prompts import Prompt, render, shortened
from generation.replies.fences import find_blocks
from generation.replies.listing import show_files
from generation.rules.file import RuleFile, UnusableRules, read_rules, rules_of, with_rules
from generation.runner.context import Context
from generation.state import LoopState
from harness.judge.views import as_changes, cut
from harness.messages import say
from harness.project.files import KIT_FILE, RULES_FILE
from harness.project.validate import InvalidGame

ASK_NUMBERS = re.compile(r"\s*[\[【](?:asks?)?([\d,，、 ]{0,60})[\]】]\s*", re.IGNORECASE)
MID_PLAY = "mid-play.png"
VIEW_CHARS = 1600
LIST_ITEMS = (None, 12, 6, 3)


@dataclass
class NewRules:
    """New rules, the numbers of the asks that each tests, and what their author said beside them."""

    file: RuleFile = field(default_factory=RuleFile)
    asks: dict[str, set[int]] = field(default_factory=dict)
    remark: str = ""


def ask_author(
    state: LoopState,
    context: Context,
    *,
    task: str = "",
    returned: Mapping[str, str] = {},
    pictures: Sequence[bytes] = (),
) -> NewRules:
    """Rules for `state.asks`, on the game of `state.build`. Raises UnusableRules after a second bad reply.

    `returned` says, by sentence, why rules are sent back. `task` is any further instruction, with its `pictures`.
    """
    try:
        return ask_once(state, context, question(state, context, task, returned, pictures), may_decline=bool(returned))
    except UnusableRules as error:
        task = f"{task}\nYour last reply could not be used, so write it afresh. {error.message}".strip()
    return ask_once(state, context, question(state, context, task, returned, pictures), may_decline=bool(returned))


def ask_once(state: LoopState, context: Context, prompt: Prompt, *, may_decline: bool) -> NewRules:
    assert state.build
    written = read_reply(context.ask("rules", prompt))
    if not (written.file.rules or may_decline):
        raise UnusableRules(say("The reply holds no rules."))
    try:
        context.judge.build(with_rules(state.build.files, written.file))
    except InvalidGame as error:
        raise UnusableRules(error.message) from None
    return written


def question(
    state: LoopState, context: Context, task: str, returned: Mapping[str, str], pictures: Sequence[bytes]
) -> Prompt:
    assert state.build
    verdict, rules = state.build.verdict, rules_of(state.files)
    # A good bot may leave the stage empty in every view of its own round.
    idle_views = [verdict.idle.view] if verdict.idle else []
    views = list(map(compact, as_changes([*(verdict.views[1::2] if returned else verdict.views), *idle_views])))
    idle_view = views.pop() if idle_views else None
    prompt = render(
        "rules",
        brief=state.brief,
        asks={number: ask for number, ask in enumerate(state.asks, 1) if ask.is_tested},
        core=show_files({"core.js": state.build.files["core.js"]}),
        views=views,
        idle_view=idle_view,
        has_kit=KIT_FILE in state.build.files,
        guides=guides_for(state.brief, state.build.files),
        verdict=verdict,
        others=[says for says in rules.rules if says not in returned],
        returned=returned,
        returned_file=show_files({RULES_FILE: rules.only(returned).text}),
        task=task,
    )
    # A rule that is sent back comes with its own evidence.
    shots = [name for name in state.build.artifacts if name == MID_PLAY and not returned]
    return prompt.with_images([*(context.store.read(state.build.step, name) for name in shots), *pictures])


def compact(view: Any) -> str:
    """A view as JSON, with its lists cut if it is long."""
    texts = [json.dumps(cut(view, items), ensure_ascii=False, separators=(",", ":")) for items in LIST_ITEMS]
    return next((text for text in texts if len(text) <= VIEW_CHARS), texts[-1])


def read_reply(reply: str) -> NewRules:
    """Raises UnusableRules. A reply with no file has no rules."""
    blocks = [block for block in find_blocks(reply) if "export default" in block.text]
    if not blocks and "export default" not in reply:
        return NewRules(remark=shortened(reply.strip()))
    file = read_rules(blocks[-1].text if blocks else reply)
    # A statement that declares nothing would run for every rule, the old ones too.
    written = NewRules(RuleFile([helper for helper in file.helpers if helper.declares]))
    written.remark = shortened(" ".join(blocks[0].lead if blocks else []).strip())
    for sentence, rule in file.rules.items():
        if rule.text[rule.key[0]] in "[.":
            raise UnusableRules(say("Each rule's name must be a plain string, unlike {name}.", name=sentence[:80]))
        tag = ASK_NUMBERS.match(sentence)
        says = " ".join(sentence[tag.end() if tag else 0 :].split()) or sentence
        written.file.rules[says] = rule.saying(says)
        written.asks[says] = {int(number) for number in re.findall(r"\d+", tag[1])} if tag else set()
    return written
