"""The dashboard's figures: counted as jobs and calls end, and added up by day."""

from collections import Counter, defaultdict
from dataclasses import asdict, dataclass, fields
from datetime import date

from django.db.models import F, Sum
from django.utils import timezone

from studio.desk.models import Tally
from studio.desk.trail import calls_behind
from studio.jobs.models import Job, ModelCall
from studio.jobs.spending import spending_of

Subject = Tally.Subject
GATE_COLUMNS = {"pass": "passed", "fail": "failed", "skip": "undecided"}


@dataclass(frozen=True)
class Totals:
    name: str
    passed: int = 0
    failed: int = 0
    undecided: int = 0
    first_try: int = 0
    calls: int = 0
    unpriced_calls: int = 0
    tokens: int = 0
    cost: float = 0

    @property
    def decided(self) -> int:
        return self.passed + self.failed

    @property
    def pass_rate(self) -> float | None:
        return self.passed / self.decided if self.decided else None

    @property
    def first_try_rate(self) -> float | None:
        return self.first_try / self.decided if self.decided else None


def totals(subject: str, *, since: date | None) -> list[Totals]:
    rows = Tally.objects.filter(subject=subject, day__gte=since or date.min).values("name").order_by("name")
    sums = {f"sum_{field.name}": Sum(field.name) for field in fields(Totals)[1:]}
    return [Totals(*row) for row in rows.annotate(**sums).values_list("name", *sums)]


def add(subject: str, name: str, **amounts: float) -> None:
    key = {"day": timezone.localdate(), "subject": subject, "name": name}
    increments = {column: F(column) + amount for column, amount in amounts.items()}
    if not Tally.objects.filter(**key).update(**increments):
        Tally.objects.bulk_create([Tally(**key)], ignore_conflicts=True)
        Tally.objects.filter(**key).update(**increments)


def prompt_name(call: ModelCall) -> str:
    return f"{call.prompt_id} v{call.prompt_version}"


def tally_job(job: Job) -> None:
    """Count each of the job's plays under the gates, and its ending under each model and prompt that it used.

    Those of the steps that it kept from an earlier job count too. A job that used no model counts under "".
    """
    if job.started_at is None:
        return
    counts: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    steps = list(job.steps.values_list("node", "created_at", "verdict_json"))
    for _, created_at, verdict in steps:
        # Steps from before the start were copied from an earlier job, which counted them.
        if verdict and created_at >= job.started_at:
            for letter, gate in verdict["gates"].items():
                counts[Subject.GATE, letter][GATE_COLUMNS[gate["status"]]] += 1
    if job.status != Job.Status.CANCELLED:
        passed = job.status == Job.Status.SUCCEEDED
        ending = Counter(["passed" if passed else "undecided" if job.infra else "failed"])
        ending["first_try"] = int(passed and all(node != "repair" for node, _, _ in steps))
        counts[Subject.JOBS, ""] = ending
        calls = calls_behind(job)
        for call in calls:
            counts[Subject.MODEL, call.model] = counts[Subject.PROMPT, prompt_name(call)] = ending
        if not calls:
            counts[Subject.MODEL, ""] = ending
    # In one order, so that two jobs that end together cannot deadlock.
    for (subject, name), amounts in sorted(counts.items()):
        add(subject, name, **amounts)


def tally_call(call: ModelCall) -> None:
    amounts = asdict(spending_of(ModelCall.objects.filter(pk=call.pk)))
    for subject, name in ((Subject.JOBS, ""), (Subject.MODEL, call.model), (Subject.PROMPT, prompt_name(call))):
        add(subject, name, **amounts)
