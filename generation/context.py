"""What a run is given from outside."""

from collections.abc import Callable
from dataclasses import dataclass

from generation.design import Design
from generation.llm import Models
from generation.progress import Progress
from generation.store import Store
from harness.judge import Judge


@dataclass(frozen=True)
class Context:
    models: Models | None
    judge: Judge
    store: Store
    progress: Progress = lambda event: None
    # For batches. Returns the title of another job's near-duplicate design, or else notes this one as taken.
    claim_design: Callable[[Design], str | None] = lambda design: None
