"""Prometheus metrics. They are read from the database, so one scrape covers every machine and outlasts restarts."""

from collections import Counter
from collections.abc import Iterator

from django.db.models import Count, Min, Q, Sum
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.views.decorators.http import require_GET
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

from harness.verdict import GATE_NAMES
from studio.api.errors import ApiError, json_endpoint
from studio.api.keys import bearer, require_key
from studio.backend.models import Callback
from studio.jobs.models import Job, ModelCall, Step

BUCKETS_MS = (100, 500, 1_000, 2_500, 5_000, 15_000, 60_000, 300_000)


def queue_metrics() -> Iterator[Metric]:
    depth = GaugeMetricFamily("ninegate_queue_depth", "Jobs that wait for a worker.", labels=["queue"])
    wait = GaugeMetricFamily("ninegate_queue_oldest_seconds", "Age of the oldest waiting job.", labels=["queue"])
    now = timezone.now()
    for queue in Job.Queue.values:
        waiting = Job.objects.filter(status=Job.Status.QUEUED, queue=queue)
        found = waiting.aggregate(count=Count("id"), oldest=Min("created_at"))
        depth.add_metric([queue], found["count"])
        wait.add_metric([queue], (now - (found["oldest"] or now)).total_seconds())
    yield from (depth, wait)
    running = Job.objects.filter(status=Job.Status.RUNNING).count()
    yield GaugeMetricFamily("ninegate_jobs_running", "Jobs that a worker has.", running)


def job_metrics() -> Iterator[Metric]:
    labels = ("kind", "status", "reason")
    ended = CounterMetricFamily("ninegate_jobs_ended", "Jobs that have ended.", labels=labels)
    for *values, count in Job.objects.exclude(status__in=Job.ACTIVE).values_list(*labels).annotate(Count("id")):
        ended.add_metric(values, count)
    yield ended


def step_metrics() -> Iterator[Metric]:
    times = HistogramMetricFamily("ninegate_node_seconds", "Time spent in each node of a graph.", labels=["node"])
    within = {str(limit / 1000): Count("id", filter=Q(duration_ms__lte=limit)) for limit in BUCKETS_MS}
    within["+Inf"] = Count("id")
    columns = {f"bucket_{index}": count for index, count in enumerate(within.values())}
    steps = Step.objects.order_by()
    for node, total_ms, *counts in steps.values_list("node").annotate(total_ms=Sum("duration_ms"), **columns):
        times.add_metric([node], list(zip(within, counts, strict=True)), total_ms / 1000)
    yield times

    failures: Counter[str] = Counter()
    for letters, count in steps.exclude(failed_gates="").values_list("failed_gates").annotate(Count("id")):
        failures.update(dict.fromkeys(letters, count))
    gates = CounterMetricFamily("ninegate_gate_failures", "Plays in which a gate failed.", labels=["gate"])
    for letter in GATE_NAMES:
        gates.add_metric([letter], failures[letter])
    yield gates


def model_metrics() -> Iterator[Metric]:
    tokens = CounterMetricFamily("ninegate_tokens", "Tokens sent and received.", labels=["model", "role", "kind"])
    by_role = ModelCall.objects.order_by().values_list("model", "role")
    for model, role, prompt, completion in by_role.annotate(Sum("prompt_tokens"), Sum("completion_tokens")):
        tokens.add_metric([model, role, "prompt"], prompt)
        tokens.add_metric([model, role, "completion"], completion)
    yield tokens


def callback_metrics() -> Iterator[Metric]:
    callbacks = GaugeMetricFamily("ninegate_callbacks", "Callbacks to the backend.", labels=["status"])
    counts = dict(Callback.objects.values_list("status").annotate(Count("id")))
    for status in Callback.Status.values:
        callbacks.add_metric([status], counts.get(status, 0))
    yield callbacks


class StudioCollector(Collector):
    def collect(self) -> Iterator[Metric]:
        for source in (queue_metrics, job_metrics, step_metrics, model_metrics, callback_metrics):
            yield from source()


@json_endpoint
@require_GET
def metrics(request: HttpRequest) -> HttpResponse:
    owner = require_key(bearer(request.headers.get("Authorization", "")))
    if not (owner.is_service or owner.is_staff):
        raise ApiError(403, "forbidden", "Metrics need the key of a service or an admin.")
    return HttpResponse(generate_latest(StudioCollector()), content_type=CONTENT_TYPE_PLAIN_0_0_4)
