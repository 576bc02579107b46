"""What the backend sends. Unknown fields are ignored, and null means absent."""

import json
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, Literal, TypeVar

from django.conf import settings
from pydantic import AfterValidator, BeforeValidator, Field, JsonValue, PlainValidator, ValidationError

from harness.messages import ExplainedError
from harness.origins import is_allowed
from harness.project.files import SPEC_FILE, Files, check_brought_project
from harness.project.spec import Sparse, parse_spec
from studio.api.errors import invalid, invalid_fields
from studio.api.parsing import Name, read_json

EPOCH_ABOVE_MS = 10**12
MAX_ID_CHARS = 200
MAX_LISTED = 1000
BodyType = TypeVar("BodyType", bound=Sparse)


def check_id(given: object) -> int | float | str:
    """One check and one message, where a union would give an error for each of its members."""
    if isinstance(given, bool) or not isinstance(given, int | float | str):
        raise ValueError("it must be a number or a string")
    if len(str(given)) > MAX_ID_CHARS or "\0" in str(given) or given in (float("inf"), float("-inf")):
        raise ValueError(f"it must have at most {MAX_ID_CHARS} characters, and no NUL")
    return given


def check_not_blank(given: object) -> object:
    if not str(given).strip():
        raise ValueError("it must not be empty")
    return given


def unwrap_json(given: object) -> object:
    return read_json(given) if isinstance(given, str) else given


def check_files(files: Files) -> Files:
    try:
        check_brought_project(files)
        parse_spec(files[SPEC_FILE])
    except ExplainedError as error:
        raise ValueError(f"it is not in the game contract's form. {error}") from None
    return files


def check_target(address: str) -> str:
    if not is_allowed(address, settings.CALLBACK_ORIGINS):
        raise ValueError("its origin is not among NINEGATE_CALLBACK_ORIGINS")
    return address


def as_lines(items: list[JsonValue]) -> list[str]:
    """A finding may be an object. The model reads it, so its JSON will do."""
    return [item if isinstance(item, str) else json.dumps(item, ensure_ascii=False) for item in items if item]


Id = Annotated[int | float | str, PlainValidator(check_id)]
# An object, or its JSON as a string. Java writes an absent one as the string "null".
MAY_BE_JSON = BeforeValidator(unwrap_json)
Lines = Annotated[list[Any], Field(max_length=MAX_LISTED), AfterValidator(as_lines)]


class SourceProject(Sparse):
    files: Annotated[Files, BeforeValidator(Sparse.null_means_absent), AfterValidator(check_files)]
    source_hash: JsonValue = ""


class Budget(Sparse):
    max_yuan: float | None = Field(None, ge=0, allow_inf_nan=False)
    max_llm_calls: int | None = Field(None, ge=0, lt=2**31)


class RenderContext(Sparse):
    banned_list: Lines = Field([], alias="banned_list")
    findings: Lines = []


class Destination(Sparse):
    type: Literal["http"] = "http"
    target: Annotated[str, Field(max_length=2000), AfterValidator(check_target)]


class Order(Sparse):
    """The body of /generate."""

    trace_id: Annotated[Id, AfterValidator(check_not_blank)]
    job_id: Id | None = Field(None, alias="job_id")
    game_id: Id | None = None
    idempotency_key: Id | None = Field(None, alias="idempotency_key")
    kind: Name = "generate"
    brief: str = ""
    template_id: Id = "generic"
    model: Name = ""
    budget: Budget = Field(default_factory=Budget)
    deadline_ms: int | None = Field(None, alias="deadline_ms", gt=0, lt=10**14)
    render_ctx: RenderContext = Field(default_factory=RenderContext)
    callback: Destination

    modify_mode: Name | None = None
    base_version_id: Id | None = None
    modify_patch: Annotated[dict[str, Any] | None, MAY_BE_JSON] = None
    source_project: Annotated[SourceProject | None, MAY_BE_JSON] = None

    @property
    def is_modify(self) -> bool:
        """Any sign of a change counts, so that a change which lacks a part is refused and not run as a new game."""
        signs = (self.modify_mode, self.base_version_id, self.modify_patch, self.source_project)
        return "modif" in self.kind.lower() or any(sign is not None for sign in signs)

    def their_ids(self) -> dict[str, Any]:
        return self.model_dump(
            include={"trace_id", "job_id", "game_id", "template_id", "base_version_id"}, exclude_none=True
        )

    def deadline(self, received_at: datetime) -> datetime | None:
        if self.deadline_ms is None:
            return None
        if self.deadline_ms > EPOCH_ABOVE_MS:
            return datetime.fromtimestamp(self.deadline_ms / 1000, UTC)
        return received_at + timedelta(milliseconds=self.deadline_ms)


class ClassifyBody(Sparse):
    """The body of /classify."""

    raw_text: str
    source_project: Annotated[SourceProject, MAY_BE_JSON]


def read_body(body: bytes, shape: type[BodyType]) -> BodyType:
    try:
        return shape.model_validate(read_json(body))
    except ValidationError as error:
        raise invalid_fields(error.errors()) from None
    except ValueError as error:
        raise invalid("body", error) from None
