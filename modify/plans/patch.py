"""A change as `target` and `payload`: the form that the backend speaks, and that the plan prompt asks for."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import JsonValue, ValidationError

from harness.messages import say
from harness.project.files import Files
from harness.project.spec import Sparse
from modify.change import LOGIC_FILE, MODES, Change, ChangeError, Edit
from modify.plans.checks import check_change
from modify.plans.plan import Plan


class Target(Sparse):
    kind: Literal["config", "level", "asset", "behavior"]
    id: str | None = None


class Payload(Sparse):
    value: JsonValue = None
    intent: str = ""
    # Ours. They are in the payload so that a backend which passes it back unread loses nothing.
    files: list[str] = []
    also: list[Edit] = []


class Patch(Sparse):
    target: Target
    payload: Payload

    def to_change(self) -> Change:
        target, payload = self.target, self.payload
        if target.kind == "behavior":
            writable = sorted({LOGIC_FILE, *payload.files})
            return Change(category="behavior", edits=payload.also, intent=payload.intent.strip(), writable=writable)
        if not target.id:
            raise ChangeError(say("target.id must name the constant or picture to change."))
        if payload.value is None:
            raise ChangeError(say("payload.value must hold the new value of {name}.", name=target.id))
        first = Edit(kind=target.kind, id=target.id, value=payload.value)
        return Change(category=target.kind, edits=[first, *payload.also])


def read_patch(mode: str, patch: object, files: Files, *, asset_origins: Sequence[str] = ()) -> Change:
    """The backend's modifyMode and modifyPatch as a checked change, or ChangeError."""
    if mode not in MODES.values():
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
        case None:
            return {"target": None, "payload": {"intent": change.intent} if change.intent else None}
    return {"target": target, "payload": payload | ({"also": edits} if edits else {})}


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
