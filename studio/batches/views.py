from collections.abc import Callable
from typing import Any

from django.db.models import Count, OuterRef, Q, Subquery
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from generation.create import GRAPH
from harness.messages import ExplainedError, Message, say
from studio.batches.evaluation import evaluation_sets
from studio.batches.figures.ledger import ledger_text, read_ledger
from studio.batches.figures.report import BatchReport, Comparison, check_comparable, compare, report_file
from studio.batches.forms import BatchForm
from studio.batches.models import Batch, Item
from studio.batches.services import start_batch
from studio.jobs.calls import has_model
from studio.jobs.models import Job, Step
from studio.refusals import Refused
from studio.web.drafts import taken
from studio.web.finding import CreatorRequest, page_of
from studio.web.forms import refuse
from studio.web.stale import check_seen, deciding

BATCHES_A_PAGE = 20
IDEAS_A_PAGE = 50
# A repair's own title is made from the job's state, which is too large to load for a list.
STEP_TITLES = {name: node.title for name, node in GRAPH.nodes.items() if isinstance(node.title, Message)}
STEP_TITLES["repair"] = say("Repairing")


def index(request: CreatorRequest) -> HttpResponse:
    form, status = BatchForm(), 200
    if request.method == "POST":
        form, status = BatchForm(request.POST, request.FILES), 400
        if form.is_valid():
            try:
                afresh = form.cleaned_data["afresh"]
                started = start_batch(by=request.user, source=form.source(), settings=form.settings(), afresh=afresh)
                return taken(request, redirect(started))
            except ExplainedError as error:
                status = refuse(form, error)
    page = page_of(request, Batch.objects.order_by("-pk"), BATCHES_A_PAGE)
    counts = {name: Count("pk", filter=Q(decision=name)) for name in ("accept", "kill", "infra", "pending")}
    tallies = Item.objects.decided().filter(batch__in=list(page)).values("batch").annotate(**counts).order_by()
    by_batch = {tally["batch"]: tally for tally in tallies}
    context = {
        "form": form,
        "page": page,
        "rows": [(batch, by_batch[batch.pk]) for batch in page],
        "sets": evaluation_sets(),
        "has_model": has_model(),
    }
    return render(request, "batches/index.html", context, status=status)


def find(batch_id: int) -> Batch:
    return get_object_or_404(Batch, pk=batch_id)


def comparison_in(request: HttpRequest, report: BatchReport) -> Comparison | None:
    if not (other_id := request.GET.get("compare")):
        return None
    try:
        return compare(report, check_comparable(report.batch.ideas_hash, int(other_id)))
    except (ValueError, Refused):
        raise Http404 from None


def under_way(batch: Batch) -> list[dict[str, Any]]:
    """Each active job of the batch, with the step that it is in if it makes a game."""
    next_node = Step.objects.filter(job=OuterRef("pk")).order_by("-number").values("next_node")[:1]
    jobs = Job.objects.active().filter(batch=batch).annotate(node=Subquery(next_node)).order_by("pk")
    return [
        {"pk": pk, "words": words, "kind": kind, "doing": STEP_TITLES.get(node or GRAPH.entries[batch.route])}
        for pk, words, kind, node in jobs.values_list("pk", "words", "kind", "node")
    ]


def batch(request: HttpRequest, batch_id: int) -> HttpResponse:
    batch = find(batch_id)
    report = BatchReport(batch)
    context = {
        "batch": batch,
        "report": report,
        "comparison": comparison_in(request, report),
        "lines": page_of(request, report.lines, IDEAS_A_PAGE),
        "under_way": under_way(batch),
        "in_studio": True,
        "alike": Batch.objects.filter(ideas_hash=batch.ideas_hash)
        .exclude(pk=batch_id)
        .order_by("-pk")[:BATCHES_A_PAGE],
    }
    return render(request, "batches/batch.html", context)


def download(content: str, name: str, content_type: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(as_attachment=True, filename=name)}
    return HttpResponse(content, content_type=f"{content_type}; charset=utf-8", headers=headers)


def ledger(request: HttpRequest, batch_id: int) -> HttpResponse:
    return download(ledger_text(read_ledger(find(batch_id))), f"batch-{batch_id}.jsonl", "application/x-ndjson")


def saved_report(request: HttpRequest, batch_id: int) -> HttpResponse:
    report = BatchReport(find(batch_id))
    return download(report_file(report, comparison_in(request, report)), f"batch-{batch_id}.html", "text/html")


@require_POST
def act(request: CreatorRequest, batch_id: int, action: Callable[..., object]) -> HttpResponse:
    with deciding(request):
        batch = find(batch_id)
        check_seen(request, batch.facts)
        action(batch=batch, by=request.user)
    return redirect("batches:batch", batch_id)
