"""Trying a model: the same few golden ideas on the code route, under a spending limit."""

from studio.accounts.models import User
from studio.batches.figures.report import BatchReport
from studio.batches.ideas import golden_ideas
from studio.batches.models import Batch
from studio.batches.services import Source, start_batch

IDEAS = 5
USUAL_DOLLARS = 1.0
MODELS_COMPARED = 12


def start_trial(*, by: User, model: str, dollars: float) -> Batch:
    """`model` is a stage or a model. A trial of it that is under way is returned, and no second one is paid for."""
    if running := Batch.objects.filter(purpose=Batch.Purpose.TRIAL, model=model, ended_at=None).first():
        return running
    clear = [idea for idea in golden_ideas() if idea.expected == "accept"]
    # An odd stride takes both languages, and a different kind of game each time.
    source = Source(f"{model} ({IDEAS})", clear[::5][:IDEAS], {"purpose": Batch.Purpose.TRIAL})
    settings = {"route": Batch.Route.CODE, "model": model, "dollars": dollars, "minutes": 60}
    return start_batch(by=by, source=source, settings=settings, afresh=True)


def latest_trials() -> list[BatchReport]:
    """The last trial of each model, newest first."""
    trials = Batch.objects.filter(purpose=Batch.Purpose.TRIAL).order_by("-pk")
    latest: dict[str, int] = {}
    for model, pk in trials.values_list("model", "pk"):
        latest.setdefault(model, pk)
    return [BatchReport(batch) for batch in trials.filter(pk__in=list(latest.values())[:MODELS_COMPARED])]
