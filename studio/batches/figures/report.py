"""A batch's report, as the page, the command and the saved file show it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import Count, Q
from django.template.loader import render_to_string
from django.utils.translation import gettext

from harness.messages import say
from studio.batches.figures.ledger import LedgerLine, read_ledger
from studio.batches.figures.summary import ACCEPT_LINE, Summary, differences, summarise
from studio.batches.models import Batch
from studio.gallery.models import Freeze, Submission
from studio.jobs.spending import Spending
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


class BatchReport:
    line_percent = round(ACCEPT_LINE * 100)

    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        self.lines = read_ledger(batch)
        self.summary: Summary = summarise(self.lines)

    @property
    def accept_percent(self) -> int | None:
        """Rounded down, so that a rate under the line never reads as on it."""
        return 100 * self.summary.accepted // self.summary.judged if self.summary.judged else None

    @property
    def models(self) -> list[str]:
        """Those that have answered, or until one has, those that are to be asked."""
        answered = {name for line in self.lines for name in line.models}
        return sorted(answered or set(self.batch.setup["models"].values()))

    @cached_property
    def freeze(self) -> Freeze | None:
        return Freeze.objects.filter(batch=self.batch.key).first()

    @cached_property
    def publishing(self) -> dict[str, int]:
        return Submission.objects.filter(batch=self.batch.key).aggregate(
            published=Count("pk", filter=Q(status=Submission.Status.APPROVED)),
            waiting=Count("pk", filter=Q(status__in=Submission.OPEN)),
            rejected=Count("pk", filter=Q(status=Submission.Status.REJECTED)),
        )

    @cached_property
    def reviews_failed(self) -> int:
        return self.batch.failed_reviews().count()

    @cached_property
    def second_reviewer(self) -> str | None:
        """None if it was the same model with a second prompt."""
        made = self.batch.jobs.filter(kind="second_review", status="succeeded").order_by("pk")
        model = made.values_list("model", flat=True).last()
        return None if model == self.batch.model else model

    @property
    def spent_on(self) -> list[tuple[str, Spending]]:
        labels = gettext("Ideas"), gettext("Checks on the reviewer"), gettext("Reviews before publishing")
        return list(zip(labels, self.summary.spent_on.values(), strict=True))

    @cached_property
    def charts(self) -> dict[str, list[Bar]]:
        summary, judged = self.summary, [line for line in self.lines if line.judged][-CHART_COLUMNS:]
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
            "time": bars({line.number: line.duration_ms for line in judged}),
            "cost": bars({line.number: line.cost_dollars for line in judged}),
            "tokens": bars({line.number: line.tokens for line in judged}),
        }

    @property
    def tallest(self) -> dict[str, float]:
        """The value at the top of each chart."""
        return {name: max((bar.value or 0 for bar in chart), default=0) for name, chart in self.charts.items()}

    def as_json(self) -> dict[str, Any]:
        batch = self.batch
        return {
            "batch": batch.pk,
            "status": batch.status,
            "reason": batch.reason or None,
            "message": str(batch.message or (say("The batch has finished.") if batch.ended_at else "")),
            **self.summary.model_dump(mode="json"),
            "durationMs": batch.duration_ms,
            "models": self.models,
            "secondReviewer": self.second_reviewer,
            "frozen": self.freeze is not None,
            **self.publishing,
            "reviewsFailed": self.reviews_failed,
        }


@dataclass(frozen=True)
class Comparison:
    sides: tuple[BatchReport, BatchReport]
    differences: list[tuple[LedgerLine, LedgerLine]]


def check_comparable(ideas_hash: str, other_id: int) -> Batch:
    other = Batch.objects.filter(pk=other_id, ideas_hash=ideas_hash).first()
    if other is None:
        raise Refused("invalid", say("There is no batch {batch} of the same ideas to compare with.", batch=other_id))
    return other


def compare(report: BatchReport, other: Batch) -> Comparison:
    theirs = BatchReport(other)
    return Comparison((report, theirs), differences(report.lines, theirs.lines))


def report_file(report: BatchReport, comparison: Comparison | None = None) -> str:
    """One HTML file that needs nothing else."""
    styles = "\n".join((STATIC / name).read_text(encoding="utf-8") for name in STYLES)
    context = {"report": report, "comparison": comparison, "lines": report.lines, "styles": styles}
    return render_to_string("batches/file.html", context)
