"""Where a run keeps its steps: one record is checkpoint, progress log and audit trail."""

from collections.abc import Mapping
from typing import Any, Protocol

from harness.messages import Message
from harness.verdict import Record

BUNDLE = "bundle.js"


class Checkpoint(Record):
    """What the runner hands its store when a step ends. Steps are numbered from 1."""

    number: int
    node: str
    title: Message
    edge: str
    next_node: str
    note: Message | None = None
    duration_ms: int
    # The names of what the step left in the store: a bundle, screenshots, verdict.json, replay.json.
    artifacts: list[str] = []
    state: dict[str, Any]


class Store(Protocol):
    """One job's steps. To rerun from a step, give the runner a store that ends just before it."""

    def last_step(self) -> tuple[dict[str, Any], str] | None:
        """The state that the last step left and the node that comes next, or None before the first step."""

    def save(self, step: Checkpoint, artifacts: Mapping[str, bytes]) -> None:
        """Keep the step and its artifacts, or raise to stop the run, as when a newer attempt owns the job."""

    def read(self, step_number: int, name: str) -> bytes: ...
