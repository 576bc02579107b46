"""The model's part: it rewrites what the plan names, and code puts back any value that it changed besides."""

import re

from generation.guides import guides_for
from generation.prompts import render
from generation.replies.listing import show_files
from generation.rules.file import without_rules
from generation.runner.context import Context
from generation.runner.graph import Move
from generation.steps import loop
from generation.steps.attempts import take_reply
from harness.messages import say
from harness.project.files import RULES_FILE, source_hash
from modify.state import ChangeState
from modify.steps.red import stop
from modify.values.edits import apply_edits
from modify.values.keeping import put_back

CANNOT = re.compile(r"^[-*# \t]*+CANNOT[* \t]*+[:：][* \t]*+(.+)", re.MULTILINE)


def rewrite(state: ChangeState, context: Context) -> Move:
    change, state.build = state.change, None
    prompt = render(
        "rewrite",
        brief=state.brief,
        files=show_files(without_rules(state.files)),
        rules=show_files({RULES_FILE: state.files[RULES_FILE]}) if RULES_FILE in state.files else "",
        guides=guides_for(state.brief, state.files),
        red=state.rule_work.red,
        writable=change.writable,
    )
    reply = context.ask("code", prompt.with_images(change.evidence.pictures))
    if refusal := CANNOT.search(reply):
        return stop(state, say("The model says that it cannot do this: {why}", why=refusal[1].strip()[:600]))
    return Move("written", loop.written_note(take_reply(state, reply)))


def build(state: ChangeState, context: Context) -> Move:
    planned = apply_edits(state.base, state.change.edits)
    state.files, names = put_back(planned, state.files, state.change.constants)
    if names:
        attempt = state.attempts[-1]
        attempt.source_hash = source_hash(state.files)
        attempt.refusals.append(f"These values were put back, as they must stay. Add new ones: {', '.join(names)}.")
        state.restored = list(dict.fromkeys([*state.restored, *names]))
    return loop.build(state, context)
