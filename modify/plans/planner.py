"""Ask a model what a creator's words mean for this game. Whatever cannot be used becomes a question."""

from collections.abc import Sequence
from typing import Any, Literal, get_args

from pydantic import Field, field_validator

from generation.asks import Ask
from generation.llm import ModelError, Models, read_json
from generation.prompts import Prompt, render, shortened
from generation.replies.listing import show_files
from generation.rules.file import without_rules
from generation.starters.kit import without_kit
from harness.messages import Message, say
from harness.project.files import BOT_FILE, RULES_FILE, SPEC_FILE, Files
from harness.verdict import Record
from modify.change import Change, ChangeError, Edit, Evidence, PlannedCategory
from modify.pictures import svg_url
from modify.plans.checks import check_words, is_no_op
from modify.plans.patch import Patch, Payload, Sparse, Target
from modify.plans.pictures import Artist, fill_in_pictures
from modify.plans.plan import Plan, Risk, make_plan
from modify.proving.rules import rule_sentences
from modify.values.constants import read_assets
from modify.values.sounds import is_sound

MAX_EARLIER_TURNS = 6
MAX_EXPLANATION_CHARS = 600
NO_MODEL = say("No model is connected, so your words cannot be turned into a plan.")

TurnResult = Literal["applied", "failed", "not applied"]


class EarlierTurn(Record):
    words: str
    plan: Plan
    result: TurnResult
    why_it_failed: str = ""


class PlanReply(Sparse):
    """The model's reply. What it says of the mode or of confirming is not read."""

    category: PlannedCategory
    target: dict[str, Any] = {}
    payload: Payload = Field(default_factory=Payload)
    risk_level: Risk = "high"
    rationale: str = ""
    clarify: str = ""

    @field_validator("risk_level", mode="before")
    @classmethod
    def unknown_risk_is_high(cls, given: object) -> object:
        return str(given).lower() if str(given).lower() in get_args(Risk) else "high"

    @field_validator("rationale", "clarify")
    @classmethod
    def keep_it_short(cls, text: str) -> str:
        return text.strip().replace("\0", "")[:MAX_EXPLANATION_CHARS]


def plan_change(
    words: str,
    files: Files,
    *,
    models: Models | None,
    earlier: Sequence[EarlierTurn] = (),
    asks: Sequence[Ask] = (),
    evidence: Evidence | None = None,
    asset_origins: Sequence[str] = (),
    artist: Artist | None = None,
) -> Plan:
    """Turn words into a plan. Empty or over-long words raise ChangeError; any other trouble gives a question."""
    check_words(words)
    if models is None:
        return Plan.question(NO_MODEL)
    evidence = evidence or Evidence()
    if evidence == Evidence() and earlier and earlier[-1].plan.change.category == "unclear":
        # The answer to a question is about the pictures that came with it.
        evidence = earlier[-1].plan.change.evidence
    plan = ask_planner(words, files, models, earlier, asks, evidence, asset_origins, artist)
    plan.change.evidence = evidence
    return plan


def ask_planner(
    words: str,
    files: Files,
    models: Models,
    earlier: Sequence[EarlierTurn],
    asks: Sequence[Ask],
    evidence: Evidence,
    asset_origins: Sequence[str],
    artist: Artist | None,
) -> Plan:
    try:
        prompt = plan_prompt(words, files, earlier, asks, evidence, asset_origins, can_draw=artist is not None)
        proposal = models.ask_json("classify", prompt, PlanReply)
    except ModelError as error:
        return Plan.question(say("No plan could be made. {reason}", reason=error.message))
    proposal.payload = by_sentences(proposal.payload, words, files, asks)
    if refusal := cannot_be_done(proposal.payload.terms()["asks"], has_values=proposal.payload.has_values):
        return Plan.question(refusal, proposal.rationale)
    # A model that proposes a value and asks about it too is in doubt.
    if proposal.category == "unclear" or (proposal.clarify and proposal.category != "big-change"):
        asked = say("{text}", text=proposal.clarify) if proposal.clarify else say("What should change, and how?")
        return Plan.question(asked, proposal.rationale)
    try:
        change = proposed_change(proposal, whole_request(words.strip(), earlier), files)
        change.evidence = evidence
        undrawn = fill_in_pictures(change, files, artist)
        plan = make_plan(files, change, asset_origins, claimed=proposal.risk_level, rationale=proposal.rationale)
        plan.clarify = plan.clarify or undrawn
        return plan
    except ChangeError as error:
        return Plan.question(say("{reason} What should change instead?", reason=error.message))


def read_request(change: Change, files: Files, models: Models, asks: Sequence[Ask]) -> Change:
    """A rewrite that was given as bare words, with its asks and what must give way to them. Raises ModelError."""
    prompt = plan_prompt(change.intent, files, (), asks, change.evidence, ())
    payload = read_json(models.ask("classify", prompt, as_json=True).reply, PlanReply).payload
    terms = by_sentences(payload, change.intent, files, asks).terms()
    return change.model_copy(update={name: getattr(change, name) or value for name, value in terms.items()})


def by_sentences(payload: Payload, words: str, files: Files, asks: Sequence[Ask]) -> Payload:
    """The payload with sentences for the numbers of rules and earlier asks. A number that names none drops out."""

    def pick(given: list[str | int], sentences: list[str]) -> list[str]:
        named = set(map(str, given))
        return [says for number, says in enumerate(sentences, 1) if says in named or str(number) in named]

    rules = rule_sentences(files)
    # The page's "Ask for it" quotes a missing ask, or a broken rule.
    again = [says for says in (*(ask.says for ask in asks if ask.is_missing), *rules) if words.strip().endswith(says)]
    replaces = pick(payload.replaces, [ask.says for ask in asks]) + again
    return payload.model_copy(update={"retire": pick(payload.retire, rules), "replaces": replaces})


def cannot_be_done(asks: Sequence[Ask], *, has_values: bool = False) -> Message | None:
    if has_values or not asks or not all(ask.is_missing for ask in asks):
        return None
    reasons = dict.fromkeys(str(ask.reason) for ask in asks)
    return say("This cannot be done here. {why}", why=" ".join(reasons))


def whole_request(words: str, earlier: Sequence[EarlierTurn]) -> str:
    """The words, and if they answer a question ("the second"), the request and the question before them."""
    if not earlier or earlier[-1].plan.change.category != "unclear":
        return words
    return f"{earlier[-1].words}\n{earlier[-1].plan.clarify}\n{words}"


def proposed_change(proposal: PlanReply, words: str, files: Files) -> Change:
    payload = proposal.payload.model_copy(update={"intent": proposal.payload.intent.strip() or words})
    if proposal.category in ("big-change", "unclear"):
        return Change(category=proposal.category, intent=payload.intent)
    if (proposal.category == "behavior") != (proposal.target.get("kind", proposal.category) == "behavior"):
        raise ChangeError(say("The plan was not clear about whether this needs new code."))
    payload.files = [name for name in payload.files if name != RULES_FILE]
    if BOT_FILE in payload.files and BOT_FILE not in files:
        payload.files = [*payload.files, SPEC_FILE]  # Only the play-spec can hand the game to a new bot.
    target = Target.model_validate({"kind": proposal.category, "id": str(proposal.target.get("id") or "")})
    change = Patch(target=target, payload=payload).to_change()
    if change.category == "behavior" and not change.asks:
        change.asks = [Ask(says=change.intent)]
    edits = [with_drawing_as_url(edit) for edit in change.edits]
    change.edits = [edit for edit in edits if not is_no_op(files, edit)]
    if change.mode == "deterministic" and not change.edits:
        raise ChangeError(say("{name} already has that value.", name=edits[0].id))
    return change


def with_drawing_as_url(edit: Edit) -> Edit:
    if edit.kind == "asset" and isinstance(edit.value, str) and edit.value.lstrip().startswith("<svg"):
        return edit.model_copy(update={"value": svg_url(edit.value.strip())})
    return edit


def plan_prompt(
    words: str,
    files: Files,
    earlier: Sequence[EarlierTurn],
    asks: Sequence[Ask],
    evidence: Evidence,
    asset_origins: Sequence[str],
    can_draw: bool = False,
) -> Prompt:
    """It holds the whole source. A model that cannot take so much refuses, and the creator is told."""
    prompt = render(
        "plan",
        source=show_files(files),
        file_names=list(without_kit(without_rules(files))),
        rules=rule_sentences(files),
        asks=asks,
        evidence=evidence.text,
        attached=evidence.attached,
        can_draw=can_draw,
        pictures=[id for id in read_assets(files) if id != "BASE_URL" and not is_sound(id)],
        asset_origins=list(asset_origins),
        earlier=[recall(turn) for turn in earlier[-MAX_EARLIER_TURNS:]],
        words=words.strip(),
    )
    return prompt.with_images(evidence.pictures)


def recall(turn: EarlierTurn) -> dict[str, object]:
    plan = turn.plan
    if plan.change.category == "unclear":
        return {"creator": turn.words, "youAsked": str(plan.clarify)}
    why = {"why": shortened(turn.why_it_failed)} if turn.why_it_failed else {}
    return {"creator": turn.words, "plan": plan.summary, "result": turn.result, **why}
