"""A batch's report, as the page, the command and the saved file show it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import Count, Q, Sum
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext

from generation.batch.ledger import Entry, add_costs
from generation.batch.summary import ACCEPT_LINE, Summary, differences, summarise
from harness.messages import Message, say
from studio.batches.models import Batch
from studio.gallery.models import Freeze, Submission
from studio.jobs.models import ModelCall
from studio.paths import STATIC
from studio.refusals import Refused
from studio.web.templatetags.names import reason_name

STYLES = ("css/base.css", "css/surfaces.css", "batches/batches.css")
CHART_COLUMNS = 60


@dataclass(frozen=True)
class Bar:
    label: object
    value: float | None
    percent: int


def bars(values: dict[Any, Any], whole: float | None = None) -> list[Bar]:
    whole = whole or max((value or 0 for value in values.values()), default=0) or 1
    return [Bar(label, value, round(100 * (value or 0) / whole)) for label, value in values.items()]


class Report:
    line_percent = round(ACCEPT_LINE * 100)

    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        self.entries = batch.entries()
        self.summary: Summary = summarise(self.entries)

    @property
    def accept_percent(self) -> int | None:
        """Rounded down, so that a rate under the line never reads as on it."""
        return 100 * self.summary.accepted // self.summary.judged if self.summary.judged else None

    @property
    def models(self) -> list[str]:
        """Those that have answered, or until one has, those that are to be asked."""
        answered = {name for entry in self.entries for name in entry.models}
        return sorted(answered or set(self.batch.setup["models"].values()))

    @cached_property
    def freeze(self) -> Message | None:
        freeze = Freeze.objects.filter(batch=self.batch.key).first()
        return Message.model_validate(freeze.reason) if freeze else None

    @cached_property
    def publishing(self) -> dict[str, int]:
        return Submission.objects.filter(batch=self.batch.key).aggregate(
            published=Count("pk", filter=Q(status=Submission.Status.APPROVED)),
            waiting=Count("pk", filter=Q(status__in=Submission.OPEN)),
            rejected=Count("pk", filter=Q(status=Submission.Status.REJECTED)),
        )

    @cached_property
    def duration_ms(self) -> float:
        spans = self.batch.runs.exclude(started_at=None).values_list("started_at", "finished_at")
        return sum(((end or timezone.now()) - start).total_seconds() * 1000 for start, end in spans if start)

    @cached_property
    def spent(self) -> dict[str, Any]:
        """Everything: the ideas, the checks on the reviewer, and the reviews before publishing."""
        summary = self.summary
        # The calls of a review-only batch are in its entries already.
        runs = [] if self.batch.purpose == Batch.Purpose.REVIEW else list(self.batch.runs.values_list("pk", flat=True))
        reviews = Submission.objects.filter(batch=self.batch.key).exclude(review_job=None)
        checks = ModelCall.objects.filter(job__in=[*runs, *reviews.values_list("review_job", flat=True)]).aggregate(
            calls=Count("pk", filter=~Q(status="failed")),
            tokens=Sum("prompt_tokens", default=0) + Sum("completion_tokens", default=0),
            dollars=Sum("cost", default=0.0),
            unpriced=Count("pk", filter=Q(cost=None)),
        )
        return {
            "calls": summary.calls + checks["calls"],
            "tokens": summary.tokens + checks["tokens"],
            "costDollars": add_costs(summary.cost_dollars, None if checks["unpriced"] else checks["dollars"]),
        }

    @cached_property
    def charts(self) -> dict[str, list[Bar]]:
        summary, judged = self.summary, [entry for entry in self.entries if entry.judged][-CHART_COLUMNS:]
        funnel = {
            gettext("Judged"): summary.judged,
            gettext("Structure"): summary.structure_ok,
            gettext("Runnable"): summary.runnable_ok,
            gettext("Acceptable"): summary.accepted,
        }
        personas = {"vision": gettext("From the screenshots:"), "text": gettext("From the play log:")}
        return {
            "funnel": bars(funnel),
            "kills": bars({reason_name(reason): count for reason, count in summary.kill_reasons.items()}),
            "infra": bars({reason_name(reason): count for reason, count in summary.infra_reasons.items()}),
            "repairs": bars(summary.repairs),
            "panel": bars({personas[name]: round(score, 1) for name, score in summary.panel_scores.items()}, whole=10),
            "time": bars({entry.number: entry.duration_ms for entry in judged}),
            "cost": bars({entry.number: entry.cost_dollars for entry in judged}),
            "tokens": bars({entry.number: entry.tokens for entry in judged}),
        }

    @property
    def tallest(self) -> dict[str, float]:
        """The value at the top of each chart."""
        return {name: max((bar.value or 0 for bar in chart), default=0) for name, chart in self.charts.items()}

    def as_json(self) -> dict[str, Any]:
        batch, job = self.batch, self.batch.job
        return {
            "batch": batch.pk,
            "status": batch.status,
            "reason": (job and job.reason) or None,
            "message": str(job.message or "") if job else "",
            **self.summary.model_dump(mode="json"),
            **self.spent,
            "durationMs": round(self.duration_ms),
            "models": self.models,
            "secondReviewer": batch.second_reviewer or None,
            "frozen": self.freeze is not None,
            **self.publishing,
        }


@dataclass(frozen=True)
class Comparison:
    sides: tuple[Report, Report]
    differences: list[tuple[Entry, Entry]]


def check_comparable(ideas_hash: str, other_id: int) -> Batch:
    other = Batch.objects.filter(pk=other_id, ideas_hash=ideas_hash).first()
    if other is None:
        raise Refused("invalid", say("There is no batch {batch} of the same ideas to compare with.", batch=other_id))
    return other


def compare(report: Report, other: Batch) -> Comparison:
    theirs = Report(other)
    return Comparison((report, theirs), differences(report.entries, theirs.entries))


def report_file(report: Report, comparison: Comparison | None = None) -> str:
    """One HTML file that needs nothing else."""
    styles = "\n".join((STATIC / name).read_text(encoding="utf-8") for name in STYLES)
    context = {"report": report, "comparison": comparison, "entries": report.entries, "styles": styles}
    return render_to_string("batches/file.html", context)
