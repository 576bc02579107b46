"""The bodies of the Studio API, in camel case."""

from datetime import datetime
from typing import Annotated, Any, get_args

from ninja import Schema
from ninja.pagination import LimitOffsetPagination
from pydantic import AliasGenerator, BeforeValidator, ConfigDict, Field, JsonValue, StrictBool
from pydantic.alias_generators import to_camel

from generation.asks import Kind as AskKind
from generation.asks import Label
from generation.asks import Status as AskStatus
from generation.create import MAX_IDEA_CHARS
from generation.starters import STARTERS
from generation.state import Route
from harness.project.files import Files
from harness.verdict import Record, Rule
from modify.change import MAX_EDITS, MAX_INTENT_CHARS, MAX_WORDS, Category, Edit, Mode
from modify.plans.plan import Knob, Risk
from studio.api.parsing import Name
from studio.gallery.models import Submission
from studio.games.models import Version
from studio.jobs.models import Job

Id = Annotated[int, Field(ge=1, lt=2**53)]
Sentence = Annotated[str | None, BeforeValidator(lambda message: message and str(message))]
Dollars = Annotated[float | None, Field(description="Null where a price is unknown.")]


class Given(Record):
    """A misspelt field is refused: ignoring it could lift a limit that the caller meant to set."""

    model_config = ConfigDict(extra="forbid")


def example(**body: JsonValue) -> ConfigDict:
    """What the reference offers to send. Left to itself it fills in every field, each limit with its lowest value."""
    return ConfigDict(json_schema_extra={"examples": [body]})


class CreateIn(Given):
    model_config = example(idea="a cat catches falling fish")

    idea: str = Field(min_length=1, max_length=MAX_IDEA_CHARS)
    route: Route = "auto"
    starter: str | None = Field(None, description=f"Fill in this starter: {', '.join(STARTERS)}.", examples=["catcher"])
    model: Name = Field("", description="A stage or a model; empty for the default.")
    max_calls: int | None = Field(None, ge=1, description="It can lower the studio's limit, not raise it.")
    max_dollars: float | None = Field(None, gt=0, description="It can lower the studio's limit, not raise it.")


class RuleEdit(Given):
    """With neither field, a game that has no rules is given its first."""

    add: str = Field("", max_length=MAX_WORDS, description="A rule in words, for a model to write as a test.")
    retire: list[str] = Field([], max_length=200, description="The sentences of rules to take out.")


class PlanIn(Given):
    """Send `words` for a model to plan, `edits` to set values with no model, or `rules` to change the rules alone."""

    model_config = example(baseVersionId=1, edits=[{"id": "ROUND_MS", "value": 19000}])

    base_version_id: Id
    branch: StrictBool | None = Field(
        None,
        description="True keeps the change on the base. False puts it on the version that is current when it runs. "
        "By default, only a base that is not the current version starts a branch.",
    )
    words: str | None = Field(None, min_length=1, max_length=MAX_WORDS, examples=["make the fish fall faster"])
    edits: list[Edit] | None = Field(None, min_length=1, max_length=MAX_EDITS)
    rules: RuleEdit | None = None


class ModifyIn(Given):
    model_config = example(planId=1, confirmed=True)

    plan_id: Id
    confirmed: StrictBool = Field(False, description="Must be true if the plan has `needsConfirm`.")
    values: dict[str, JsonValue] = Field({}, description="Other values for the plan's edits, by id.")
    intent: str | None = Field(
        None, max_length=MAX_INTENT_CHARS, description="Another intent for a rewrite or a remake."
    )


class Shown(Schema):
    model_config = ConfigDict(alias_generator=AliasGenerator(serialization_alias=to_camel))


class Paging(LimitOffsetPagination):
    class Input(Schema):
        limit: int = Field(50, ge=1, le=200)
        offset: int = Field(0, ge=0, lt=2**31)


class RuleOut(Shown):
    says: str
    status: str = Field(json_schema_extra={"enum": [*get_args(Rule.model_fields["status"].annotation)]})
    detail: str = Field(description="What was seen.")
    seed: int
    frame: int | None
    inherited: bool = Field(description="The change's base has this fault too.")


class PlayedOut(Shown):
    """Empty until something has been judged."""

    rules: list[RuleOut] = Field([], validation_alias="verdict.rules")
    played_ms: int = Field(0, validation_alias="verdict.played_ms", description="The game time of all that was played.")


class JobOut(Shown):
    id: int
    kind: str
    status: Job.Status
    trace_id: str
    words: str
    game_id: int | None
    base_version_id: int | None
    version_id: int | None = Field(description="The version that it made.")
    reason: str = Field(description="The code of a failure, or empty.")
    infra: bool = Field(description="The fault was the studio's or the gateway's.")
    charged: bool = Field(description="It took one task of the quota when it was submitted.")
    refunded: bool = Field(description="That task was given back.")
    rerun_of_id: int | None = Field(description="The job that it tries again.")
    message: Sentence
    call_count: int
    tokens: int
    dollars: Dollars = Field(validation_alias="cost")
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None


class JobDetail(PlayedOut, JobOut):
    result: dict[str, Any] = Field(description="Once it has ended: a creation's report, or a change's proof.")


class StepOut(PlayedOut):
    number: int
    node: str
    edge: str
    title: Sentence
    note: Sentence
    duration_ms: int
    failed_gates: str = Field(description='Their letters, as in "BH".')
    evidence_names: list[str]


class GameOut(Shown):
    id: int
    title: str
    idea: str
    head_version_id: int | None = Field(validation_alias="head_id")
    published_version_id: int | None = Field(validation_alias="published_id")
    created_at: datetime
    updated_at: datetime


class VersionOut(Shown):
    id: int
    game_id: int
    number: int
    base_version_id: int | None
    origin: Version.Origin
    words: str
    source_hash: str
    created_at: datetime


class AskOut(Shown):
    says: str
    kind: AskKind
    status: str = Field(json_schema_extra={"enum": [*get_args(AskStatus)]})
    reason: Sentence = Field(description="Why it is not met, or was left out.")
    rules: list[str] = Field(description="The sentences of the rules that test it.")
    proved_by: list[str] = Field(description="Those of them that hold, and that fail on the frozen game.")


class VersionDetail(PlayedOut, VersionOut):
    label: Label
    asks: list[AskOut]
    missing: list[str] = Field(validation_alias="standing.missing", description="What keeps it from being verified.")
    checksum: str = Field(validation_alias="build.checksum", description="SHA-256 of the bundle.")
    evidence_names: list[str]
    design: str
    details: dict[str, Any] = Field(description="The `result` of the job that made it.")


class Ancestor(Shown):
    """It may be another creator's published version, so it carries nothing of how that came about."""

    id: int
    game_id: int
    origin: Version.Origin
    source_hash: str


class SourceOut(Shown):
    files: Files
    source_hash: str


class PlanOut(Shown):
    id: int
    base_version_id: int = Field(validation_alias="base_id")
    branch: bool = Field(validation_alias="branches", description="If false, it runs on the version current then.")
    words: str
    category: Category = Field(validation_alias="plan.change.category")
    mode: Mode | None = Field(validation_alias="plan.mode")
    edits: list[Edit] = Field(validation_alias="plan.change.edits")
    old: list[Knob] = Field(validation_alias="plan.old", description="What each edit replaces.")
    intent: str = Field(validation_alias="plan.change.intent")
    files: list[str] = Field(validation_alias="plan.change.files", description="The files that may change.")
    asks: list[AskOut] = Field(validation_alias="plan.change.asks", description="What cannot be done is `left_out`.")
    retire: list[str] = Field(validation_alias="plan.change.retire", description="The rules that it contradicts.")
    replaces: list[str] = Field(validation_alias="plan.change.replaces", description="Earlier asks that give way.")
    constants: list[str] = Field(validation_alias="plan.change.constants", description="Those a rewrite may change.")
    ends_winning: bool = Field(validation_alias="plan.change.ends_winning", description="The bot need no longer win.")
    risk_level: Risk = Field(validation_alias="plan.risk")
    needs_confirm: bool = Field(validation_alias="plan.needs_confirm")
    rationale: str = Field(validation_alias="plan.rationale")
    clarify: Sentence = Field(validation_alias="plan.clarify")


class PublicationOut(Shown):
    version_id: int
    # As an enum it would take the name `Status` in the schema, which the jobs' has.
    status: str = Field(json_schema_extra={"enum": [one for one in Submission.Status.values if one != "unlisted"]})
    content_review: Submission.Review
    reason: str
    share_url: str | None = Field(description="Set while this version is the published one.")


class SpendingOut(Shown):
    calls: int
    tokens: int
    dollars: float = Field(validation_alias="cost", description="Of the calls whose price is known.")
    unpriced_calls: int


class AllowanceOut(Shown):
    """A limit of null is no limit."""

    daily_quota: int | None
    used_today: int
    left_today: int | None
    jobs_at_once: int | None
    active: int
    resets_at: datetime


class UsageOut(Shown):
    allowance: AllowanceOut
    today: SpendingOut
    total: SpendingOut
