"""The first step of each route: a model designs a game, or a starter is filled in."""

import json
import re
from functools import cache
from typing import Any

from pydantic import Field, ValidationError

from generation.design import MAX_THEME, MAX_TITLE, Design
from generation.llm import UnreadableReply, list_errors, read_json
from generation.prompts import render
from generation.replies.fences import find_blocks
from generation.replies.gatespec import read_gatespec
from generation.runner.context import Context
from generation.runner.graph import Move
from generation.starters import STARTERS, Fill, StarterConfig, fill
from generation.starters.examples import example, example_list, nearest_example
from generation.state import CreationState, Proposal
from generation.steps.required_checks import with_required_checks
from harness.messages import Message, say
from harness.project.files import SPEC_FILE
from harness.project.spec import SpecError, parse_spec
from harness.verdict import Record

GATESPEC_START = re.compile(
    r"^(?=.*(?:```|~~~|gatespec))(?:[^{\n]*+\{|.*+\n[ \t]*+\{)|^[ \t]*+\{", re.MULTILINE | re.IGNORECASE
)
BEFORE_GATESPEC = re.compile(r"#++ *+gatespec|[`~]{3}.*|", re.IGNORECASE)


def write_design(state: CreationState, context: Context) -> Move:
    prompt = render(
        "design",
        examples=example_list(),
        sample_spec=example("clicker")[SPEC_FILE].strip(),
        request=state.request,
        reworked=state.reworked,
    )
    reply = context.ask("design", prompt)
    try:
        state.design = read_design(reply, state.request.idea)
    except SpecError as error:
        return reject(state, reply, error.message)
    return Move("valid", say("{title}: {theme}", title=state.design.title, theme=state.design.theme))


def read_design(reply: str, idea: str) -> Design:
    """Raise SpecError unless the reply ends in a usable gatespec. The rest of its form is forgiven."""
    start = GATESPEC_START.search(reply)
    if not start:
        raise SpecError(say("The design does not end in a gatespec JSON block."))
    blocks = [block.text for block in find_blocks(reply) if re.search("driver|inputs", block.text)]
    last = blocks[-1] if blocks else reply[start.start() :]
    spec = with_required_checks(read_gatespec(last))
    # Earlier JSON, such as a sketch of the view, is part of the design.
    lines = reply.rpartition(last)[0].split("\n")
    while lines and BEFORE_GATESPEC.fullmatch(lines[-1].strip()):
        lines.pop()
    text = "\n".join(lines).strip()
    heading = re.match(r"#+ +(.+)", text)
    return Design(
        title=(labelled(text, "title|标题") or (heading[1] if heading else idea))[:MAX_TITLE],
        theme=(labelled(text, "theme|主题") or idea)[:MAX_THEME],
        text=text or reply,
        starter=nearest_example(labelled(text, "example|示例"), spec),
        spec=spec,
    )


def labelled(text: str, label: str) -> str:
    """What follows "Label:" on a line, without its Markdown."""
    line = re.search(rf"^[-#* \t]*+(?:{label})[* \t]*+[:：](.*)", text, re.MULTILINE | re.IGNORECASE)
    return line[1].strip(' \t\r*`"“”') if line else ""


def reject(state: CreationState, reply: str, problem: Message) -> Move:
    state.invalid = Proposal(text=reply, objections=[str(problem)])
    return Move("invalid", problem)


class Pick(Record):
    starter: str
    fits: bool = True
    subject: str = Field("", max_length=MAX_THEME)
    config: dict[str, Any]


def fill_starter(state: CreationState, context: Context) -> Move:
    request = state.request
    if context.models is None:
        state.without_model = True
        return use_starter(state, fill(request.idea, request.starter), request.idea)
    prompt = render("fill", starters=starter_schemas(), request=request, reworked=state.reworked)
    reply = context.ask("design", prompt, as_json=True)
    try:
        pick = read_json(reply, Pick)
    except UnreadableReply as error:
        return reject(state, reply, error.message)
    allowed = [request.starter] if request.starter else list(STARTERS)
    if pick.starter not in allowed:
        return reject(state, reply, say("starter must be one of: {ids}.", ids=", ".join(allowed)))
    starter = STARTERS[pick.starter]
    try:
        config = starter.config.model_validate(pick.config)
    except ValidationError as error:
        return reject(state, reply, say("The settings are not valid: {errors}", errors=list_errors(error)))
    return use_starter(state, Fill(starter, config, pick.fits), pick.subject or request.idea)


def use_starter(state: CreationState, filled: Fill, theme: str) -> Move:
    state.files = filled.starter.project(filled.config)
    state.fits_idea, state.stand_ins = filled.fits, list(filled.stand_ins)
    state.design = Design(
        title=filled.config.title,
        theme=theme[:MAX_THEME],
        text=filled.starter.design_heading + filled.config.model_dump_json(),
        starter=filled.starter.id,
        spec=parse_spec(state.files[SPEC_FILE]),
    )
    if filled.fits:
        return Move("valid", say("Filled in the {starter}.", starter=filled.starter.name))
    return Move("valid", say("No starter plays like that. The nearest is the {starter}.", starter=filled.starter.name))


@cache
def starter_schemas() -> str:
    """The settings that all starters share, then each starter's own."""
    lines = [f"Settings of every starter: {schema_fields(StarterConfig)}"]
    for starter in STARTERS.values():
        own = schema_fields(starter.config, skip=StarterConfig)
        lines.append(f"\n{starter.id}: {starter.description}\nFurther settings: {own}")
    return "\n".join(lines)


def schema_fields(config: type[Record], skip: type[Record] = Record) -> str:
    shared = skip.model_json_schema()["properties"]
    fields = {
        name: {key: value for key, value in schema.items() if key != "title"}
        for name, schema in config.model_json_schema()["properties"].items()
        if name not in shared
    }
    return json.dumps(fields, ensure_ascii=False)
