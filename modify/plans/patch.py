"""A change as `target` and `payload`: the form that the backend speaks, and that the plan prompt asks for."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import JsonValue, ValidationError, field_validator, model_validator

from generation.asks import Ask
from harness.messages import say
from harness.project.files import Files
from harness.project.spec import Sparse
from modify.change import LOGIC_FILE, MODES, Change, ChangeError, Edit
from modify.plans.checks import check_change
from modify.plans.plan import Plan


class Target(Sparse):
    kind: Literal["config", "level", "asset", "behavior"]
    id: str | None = None


class Clause(Sparse):
    """An ask, as a planner writes it. `cannot` is the reason why no game can have it."""

    says: str
    kind: Literal["play", "look"] = "play"
    cannot: str = ""

    @model_validator(mode="before")
    @classmethod
    def may_be_bare_words(cls, given: object) -> object:
        return {"says": given} if isinstance(given, str) else given

    @field_validator("kind", mode="before")
    @classmethod
    def any_other_kind_is_play(cls, given: object) -> str:
        return "look" if given == "look" else "play"

    @field_validator("cannot", mode="before")
    @classmethod
    def may_be_a_flag(cls, given: object) -> object:
        return {True: "–", False: ""}[given] if isinstance(given, bool) else given

    def to_ask(self) -> Ask:
        ask = Ask(says=self.says.strip(), kind=self.kind)
        if self.cannot.strip():
            ask.end_as("left_out", self.cannot.strip())
        return ask


class Payload(Sparse):
    value: JsonValue = None
    intent: str = ""
    # Ours. They are in the payload so that a backend which passes it back unread loses nothing.
    files: list[str] = []
    also: list[Edit] = []
    asks: list[Clause] = []
    # A planner gives these two by number; everywhere else they are sentences.
    retire: list[str | int] = []
    replaces: list[str | int] = []
    constants: list[str] = []
    ends_winning: bool = False

    @property
    def has_values(self) -> bool:
        return self.value is not None

    def terms(self) -> dict[str, Any]:
        """The fields of a Change that say what is asked for, and what may give way to it."""
        return {
            "asks": [clause.to_ask() for clause in self.asks if clause.says.strip()],
            "retire": list(dict.fromkeys(map(str, self.retire))),
            "replaces": list(dict.fromkeys(map(str, self.replaces))),
            "constants": [name.removeprefix("IMAGE_FILES.") for name in self.constants],
            "ends_winning": self.ends_winning,
        }


class Patch(Sparse):
    target: Target
    payload: Payload

    def to_change(self) -> Change:
        target, payload, terms = self.target, self.payload, self.payload.terms()
        if target.kind == "behavior":
            writable = sorted({LOGIC_FILE, *payload.files})
            intent = payload.intent.strip()
            return Change(category="behavior", edits=payload.also, intent=intent, writable=writable, **terms)
        if not target.id:
            raise ChangeError(say("target.id must name the constant or picture to change."))
        if payload.value is None:
            raise ChangeError(say("payload.value must hold the new value of {name}.", name=target.id))
        first = Edit(kind=target.kind, id=target.id, value=payload.value)
        # The values speak for themselves.
        terms |= {"asks": [ask for ask in terms["asks"] if ask.is_missing], "constants": []}
        return Change(category=target.kind, edits=[first, *payload.also], **terms)


def read_patch(mode: str, patch: object, files: Files, *, asset_origins: Sequence[str] = ()) -> Change:
    """The backend's modifyMode and modifyPatch as a checked change, or ChangeError."""
    if mode not in ("deterministic", "regenerate-module"):
        raise ChangeError(say("modifyMode must be deterministic or regenerate-module, not {mode}.", mode=ascii(mode)))
    try:
        parsed = Patch.model_validate(patch)
    except ValidationError as error:
        fault = error.errors()[0]
        field = ".".join(map(str, ["modifyPatch", *fault["loc"]]))
        raise ChangeError(say("{field}: {fault}", field=field, fault=fault["msg"])) from None
    if MODES[parsed.target.kind] != mode:
        raise ChangeError(
            say("modifyMode {mode} does not go with target.kind {kind}.", mode=mode, kind=parsed.target.kind)
        )
    change = parsed.to_change()
    check_change(files, change, asset_origins)
    return change


def write_patch(change: Change) -> dict[str, Any]:
    """The inverse of Patch.to_change. A remake and a question have no target."""
    edits = [edit.model_dump() for edit in change.edits]
    match change.mode:
        case "deterministic":
            first = edits.pop(0)
            target, payload = {"kind": first["kind"], "id": first["id"]}, {"value": first["value"]}
        case "regenerate-module":
            target, payload = {"kind": "behavior"}, {"intent": change.intent, "files": change.writable}
        case _:
            return {"target": None, "payload": {"intent": change.intent} if change.intent else None}
    asks = [{"says": ask.says, "kind": ask.kind, "cannot": ask.plain()["reason"]} for ask in change.asks]
    ours = change.model_dump(include={"retire", "replaces", "constants", "ends_winning"}) | {
        "also": edits,
        "asks": asks,
    }
    return {"target": target, "payload": payload | {name: value for name, value in ours.items() if value}}


def classification(plan: Plan) -> dict[str, Any]:
    """The body of an answer to /classify."""
    return {
        "category": plan.change.category,
        "mode": plan.mode,
        **write_patch(plan.change),
        "riskLevel": plan.risk,
        "needsConfirm": plan.needs_confirm,
        "rationale": plan.rationale,
        "clarify": str(plan.clarify) if plan.clarify else None,
    }
