"""A graph of steps, declared as data, and the runner that stores each step as it ends."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Generic, Literal, TypeVar

from generation.llm import GatewayError, ModelError, UnreadableReply
from generation.runner.context import Context
from generation.runner.outcome import Halt, Outcome, Reason
from generation.runner.progress import StepFinished, StepStarted
from generation.runner.store import Checkpoint
from harness.messages import HarnessError, Message, say
from harness.verdict import Record

END = "end"
# A node with this edge is optional: when the harness or the model fails, the run takes the edge and goes on.
ERROR = "error"


class State(Record):
    format: Literal[1] = 1
    step: int = 0
    # Setting this stops the run. It must be set on an edge to END.
    outcome: Outcome | None = None


S = TypeVar("S", bound=State)


@dataclass(frozen=True)
class Move:
    """The edge a node chose, a line about what it did, and files for the store."""

    edge: str
    note: Message | None = None
    artifacts: Mapping[str, bytes] = field(default_factory=dict)


@dataclass(frozen=True)
class Node(Generic[S]):
    """`run` changes the state in place. `edges` maps each of its moves to the next node.

    A node with an ERROR edge takes it only in the states for which it is `optional`.
    """

    title: Message | Callable[[S], Message]
    run: Callable[[S, Context], Move]
    edges: Mapping[str, str]
    optional: Callable[[S], bool] = lambda state: True


@dataclass(frozen=True)
class Graph(Generic[S]):
    entries: Mapping[str, str]
    nodes: Mapping[str, Node[S]]
    step_limit: int

    def __post_init__(self) -> None:
        targets = {*self.entries.values(), *(target for _, _, target in self.edges)}
        if unmatched := (targets - {END}) ^ set(self.nodes):
            raise ValueError(f"These nodes are missing or never reached: {sorted(unmatched)}")

    @property
    def edges(self) -> list[tuple[str, str, str]]:
        """Every edge as (from, label, to)."""
        return [(name, label, target) for name, node in self.nodes.items() for label, target in node.edges.items()]


def run(graph: Graph[S], state: S, context: Context, *, entry: str) -> tuple[S, Outcome]:
    """Run to the end, going on from the store's last step if it has one; `state` and `entry` then do not count."""
    name = graph.entries[entry]
    if last := context.store.last_step():
        stored, name = last
        state = type(state).model_validate(stored)
        if name != END:
            state.outcome = None
    while state.outcome is None:
        if state.step >= graph.step_limit:
            message = say("The job stopped at its limit of {limit} steps.", limit=graph.step_limit)
            return state, Outcome(reason=Reason.STEP_LIMIT, message=message)
        try:
            state, name = take_step(graph.nodes[name], name, state, context)
        except Halt as halt:
            return state, halt.outcome
    return state, state.outcome


def take_step(node: Node[S], name: str, before: S, context: Context) -> tuple[S, str]:
    number = before.step + 1
    title = node.title if isinstance(node.title, Message) else node.title(before)
    context.progress(StepStarted(number, name, title))
    started = time.monotonic()
    state = before.model_copy(update={"step": number}, deep=True)
    try:
        move = node.run(state, context)
    except (HarnessError, ModelError) as error:
        if ERROR not in node.edges or not node.optional(before):
            raise Halt(outcome_of(error)) from error
        state, move = before.model_copy(update={"step": number}), Move(ERROR, error.message)
    step = Checkpoint(
        number=number,
        node=name,
        title=title,
        edge=move.edge,
        next_node=node.edges[move.edge],
        note=move.note,
        duration_ms=round((time.monotonic() - started) * 1000),
        artifacts=list(move.artifacts),
        state=state.model_dump(mode="json"),
    )
    context.store.save(step, move.artifacts)
    context.progress(StepFinished(step))
    return state, step.next_node


def outcome_of(error: HarnessError | ModelError) -> Outcome:
    if isinstance(error, HarnessError):
        return Outcome(reason=Reason.HARNESS_FAILED, message=error.message, infra=True)
    # An empty or cut-off reply is no verdict on the game either.
    return Outcome(reason=error.code, message=error.message, infra=isinstance(error, GatewayError | UnreadableReply))
