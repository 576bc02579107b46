"""Where a run keeps its steps: one record is checkpoint, progress log and audit trail."""

from collections.abc import Mapping
from typing import Any, Protocol

from harness.messages import Message
from harness.verdict import Record

BUNDLE = "bundle.js"


class Step(Record):
    """A finished node. Steps are numbered from 1."""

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

    def last_step(self) -> Step | None: ...

    def save(self, step: Step, artifacts: Mapping[str, bytes]) -> None:
        """Keep the step and its artifacts, or raise to stop the run, as when a newer attempt owns the job."""

    def read(self, step_number: int, name: str) -> bytes: ...


class MemoryStore:
    """For a run that need not outlive its process."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.artifacts: dict[int, Mapping[str, bytes]] = {}

    def last_step(self) -> Step | None:
        return self.steps[-1] if self.steps else None

    def save(self, step: Step, artifacts: Mapping[str, bytes]) -> None:
        self.steps.append(step)
        self.artifacts[step.number] = artifacts

    def read(self, step_number: int, name: str) -> bytes:
        return self.artifacts[step_number][name]
