from collections.abc import Mapping
from typing import Any

from generation.runner.store import Checkpoint


class MemoryStore:
    """For a run that need not outlive its process."""

    def __init__(self) -> None:
        self.steps: list[Checkpoint] = []
        self.artifacts: dict[int, Mapping[str, bytes]] = {}

    def last_step(self) -> tuple[dict[str, Any], str] | None:
        return (self.steps[-1].state, self.steps[-1].next_node) if self.steps else None

    def save(self, step: Checkpoint, artifacts: Mapping[str, bytes]) -> None:
        self.steps.append(step)
        self.artifacts[step.number] = artifacts

    def read(self, step_number: int, name: str) -> bytes:
        return self.artifacts[step_number][name]
