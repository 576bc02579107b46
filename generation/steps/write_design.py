"""The first step of each route: a model designs a game, or a starter is filled in."""

import json
from functools import cache
from typing import Any, Literal

from pydantic import Field, ValidationError

from generation.asks import Ask
from generation.design import MAX_THEME, Design
from generation.llm import UnreadableReply, list_errors, read_json
from generation.prompts import render
from generation.rules.file import RuleFile, rules_of
from generation.runner.context import Context
from generation.runner.graph import Move
from generation.starters import STARTERS, Fill, StarterConfig, fill
from generation.starters.asks import asks_without_model
from generation.starters.examples import example_list
from generation.state import CreationState, Proposal
from generation.steps.read_design import read_design
from harness.messages import Message, say
from harness.project.files import SPEC_FILE
from harness.project.spec import Sparse, SpecError, parse_spec
from harness.verdict import Record


def write_design(state: CreationState, context: Context) -> Move:
    prompt = render("design", examples=example_list(), request=state.request, reworked=state.reworked)
    reply = context.ask("design", prompt)
    try:
        state.design = read_design(reply, state.request.idea)
    except SpecError as error:
        return reject(state, reply, error.message)
    return Move("valid", say("{title}: {theme}", title=state.design.title, theme=state.design.theme))


def reject(state: CreationState, reply: str, problem: Message) -> Move:
    state.invalid = Proposal(text=reply, objections=[str(problem)])
    return Move("invalid", problem)


class PickedAsk(Sparse):
    says: str = Field(min_length=1)
    kind: Literal["play", "look"] = "play"
    unmet: str = ""
    rules: list[int] = []


class Pick(Sparse):
    asks: list[PickedAsk] = []
    starter: str
    fits: bool = True
    subject: str = Field("", max_length=MAX_THEME)
    config: dict[str, Any]


def fill_starter(state: CreationState, context: Context) -> Move:
    request = state.request
    if context.models is None:
        state.without_model = True
        filled = fill(request.idea, request.starter)
        return use_starter(state, filled, request.idea, asks_without_model(request.idea, filled))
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
    filled = Fill(starter, config, pick.fits)
    asks = picked_asks(pick, rules_of(starter.project(config))) or asks_without_model(request.idea, filled)
    return use_starter(state, filled, pick.subject or request.idea, asks)


def picked_asks(pick: Pick, rules: RuleFile) -> list[Ask]:
    """What a fitting starter lacks is left out. A starter that plays another way does not meet the idea."""
    asks = []
    for picked in pick.asks:
        asks.append(ask := Ask(says=picked.says, kind=picked.kind))
        if picked.unmet:
            ask.end_as("left_out" if pick.fits else "not_met", picked.unmet)
        elif ask.is_tested:
            ask.rules = [says for number, says in enumerate(rules.rules, 1) if number in picked.rules]
    return asks


def use_starter(state: CreationState, filled: Fill, theme: str, asks: list[Ask]) -> Move:
    nearest = say("No starter plays like that. The nearest is the {starter}.", starter=filled.starter.name)
    if not filled.fits and not any(ask.status == "not_met" for ask in asks):
        asks[0].rules = []
        asks[0].end_as("not_met", nearest)
    state.files = filled.starter.project(filled.config)
    state.fits_idea, state.stand_ins = filled.fits, list(filled.stand_ins)
    state.design = Design(
        title=filled.config.title,
        theme=theme[:MAX_THEME],
        text=filled.starter.design_heading + filled.config.model_dump_json(),
        asks=asks,
        starter=filled.starter.id,
        spec=parse_spec(state.files[SPEC_FILE]),
    )
    if filled.fits:
        return Move("valid", say("Filled in the {starter}.", starter=filled.starter.name))
    return Move("valid", nearest)


@cache
def starter_schemas() -> str:
    """The settings that all starters share, then each starter's own settings and its rules."""
    lines = [f"Settings of every starter: {schema_fields(StarterConfig)}"]
    for starter in STARTERS.values():
        own = schema_fields(starter.config, skip=StarterConfig)
        lines.append(f"\n{starter.id}: {starter.description}\nFurther settings: {own}")
        lines += [f"Rule {number}: {says}" for number, says in enumerate(rules_of(starter.example()).rules, 1)]
    return "\n".join(lines)


def schema_fields(config: type[Record], skip: type[Record] = Record) -> str:
    shared = skip.model_json_schema()["properties"]
    fields = {
        name: {key: value for key, value in schema.items() if key != "title"}
        for name, schema in config.model_json_schema()["properties"].items()
        if name not in shared
    }
    return json.dumps(fields, ensure_ascii=False)
