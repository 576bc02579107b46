"""All that a job did, arranged for reading: its steps, each with its calls, and its path through the graph."""

from collections import defaultdict
from dataclasses import dataclass

from generation import create
from generation.runner.graph import END
from harness.messages import Message, say
from modify import graph as change
from studio.desk.diagram import Diagram, draw
from studio.jobs.models import Job, ModelCall, Step
from studio.making import CHECK_GRAPH


@dataclass(frozen=True)
class Trail:
    job: Job
    steps: list[tuple[Step, list[ModelCall]]]
    # Made in a step that has not ended, or by a job that has no steps.
    other_calls: list[ModelCall]
    diagram: Diagram | None

    @property
    def last_judged(self) -> Step | None:
        return next((step for step, _ in reversed(self.steps) if step.verdict_json), None)

    @property
    def can_rerun(self) -> bool:
        return self.job.ended and self.job.kind in Job.MAKING

    @property
    def facts(self) -> list[Message]:
        reruns = self.job.reruns.order_by("pk").values_list("pk", flat=True)
        return [say("It has been run again, as job #{job}.", job=pk) for pk in reruns]

    @property
    def stopped_short(self) -> bool:
        return not self.steps or self.steps[-1][0].next_node != END


def trail_of(job: Job) -> Trail:
    calls = defaultdict(list)
    for call in calls_behind(job):
        calls[call.step_number].append(call)
    steps = list(job.steps.all())
    with_calls = [(step, calls.pop(step.number, [])) for step in steps]
    return Trail(job, with_calls, [call for rest in calls.values() for call in rest], diagram_of(steps))


def calls_behind(job: Job) -> list[ModelCall]:
    """Its own calls, after those that earlier jobs made for the steps that it kept."""
    calls = list(job.calls.all())
    if earlier := job.rerun_of:
        kept = (job.steps.filter(created_at__lte=job.started_at) if job.started_at else job.steps).count()
        # If it went on from where the other stopped, the calls of the step that failed are attempts too.
        went_on = kept == earlier.steps.count()
        calls[:0] = [call for call in calls_behind(earlier) if went_on or 0 < (call.step_number or 0) <= kept]
    return calls


def diagram_of(steps: list[Step]) -> Diagram | None:
    """Draw the graph that begins with the first step's node."""
    for graph in (create.GRAPH, change.GRAPH, CHECK_GRAPH):
        if steps and steps[0].node in graph.entries.values():
            return draw(graph, [(step.node, step.next_node) for step in steps])
    return None
