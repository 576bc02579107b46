"""Gives every job and call of a batch its idea, and counts the dashboard's jobs and calls again by today's rules."""

import json
from collections import Counter, defaultdict
from datetime import timedelta
from typing import Any

from django.db import migrations
from django.db.models import F
from django.utils import timezone

DETAILS = ("title", "starter", "fitsIdea", "structureOk", "runnableOk", "findings", "round", "repairs", "panelScores")
STOPPED = {"template": "The job was cancelled.", "values": {}}
REVIEWED = {"template": "Review", "values": {}}


def link_jobs(apps: Any, _: object) -> None:
    Job, Item = apps.get_model("jobs", "Job"), apps.get_model("batches", "Item")
    Job.objects.filter(reason="batch_stopped").update(status="cancelled", reason="cancelled", infra=False)
    Job.objects.filter(rerun_of__charged=True, charged=False).update(placement="aside")
    reviews: Any = defaultdict(list)
    for job in Job.objects.filter(kind="review").order_by("pk"):
        earlier = reviews[job.input.get("submission")]
        if earlier and job.input:
            Job.objects.filter(pk=job.pk).update(rerun_of=earlier[-1])
        earlier.append(job.pk)
    for item in Item.objects.select_related("job"):
        entry, job = item.entry_json, item.job
        item.idea, item.expected = entry["idea"], entry["expected"]
        item.details = {name: entry[name] for name in DETAILS}
        item.save()
        submissions = apps.get_model("gallery", "Submission").objects.filter(version=entry["versionId"] or 0)
        caused = [pk for submission in submissions for pk in (*reviews[submission.pk], submission.review_job_id)]
        while job:
            caused.append(job.pk)
            job = job.rerun_of
        Job.objects.filter(pk__in=filter(None, caused)).update(batch=item.batch_id, idea_number=item.number)
    Job.objects.filter(kind="batch_idea", batch=None).update(placement="aside")
    for batch in apps.get_model("batches", "Batch").objects.all():
        split_reviews(apps, batch)
        take_over_runs(Job, batch)


def split_reviews(apps: Any, batch: Any) -> None:
    """A run's job made all the reviews of stored designs. Each now has a job of its own."""
    items = list(batch.items.all())
    calls: Any = defaultdict(list)
    for call in apps.get_model("jobs", "ModelCall").objects.filter(job__in=batch.runs.all()):
        second = call.prompt_id == "review-second" or call.model == batch.second_reviewer
        kind = "evaluation" if batch.purpose == "review" else "second_review" if second else "drift"
        asked = call.call_json["request"][1]["content"].partition("The design: ")[2].partition("\n")[0]
        text = json.loads(asked or "{}").get("text")
        alike = [item for item in items if item.design_json and item.design_json["text"] == text] or items
        calls[max(alike, key=lambda item: kind in item.entry_json["rechecks"]), kind].append(call)
    for item in items:
        entry = item.entry_json
        for kind in ("evaluation", "second_review", "drift"):
            made, findings = calls[item, kind], entry["rechecks"].get(kind)
            judged = kind == "evaluation" and batch.purpose == "review" and entry["decision"] != "pending"
            if not (made or judged or findings is not None):
                continue
            decision = entry["decision"] if judged else "infra" if findings is None else "accept"
            job = batch.jobs.create(
                idea_number=item.number,
                owner=batch.owner,
                kind=kind,
                queue="background",
                words=item.idea,
                model=(kind == "second_review" and batch.second_reviewer) or batch.model,
                status="succeeded" if decision == "accept" else "failed",
                infra=decision == "infra",
                reason=entry["reason"] if judged else "review_unreadable" if findings is None else "",
                message_json=entry["message"] if judged else REVIEWED,
                result={"findings": findings},
                started_at=batch.created_at,
                finished_at=batch.created_at + timedelta(milliseconds=entry["durationMs"] if judged else 0),
                call_count=sum(call.status != "failed" for call in made),
                prompt_tokens=sum(call.prompt_tokens for call in made),
                completion_tokens=sum(call.completion_tokens for call in made),
                cost=None if any(call.cost is None for call in made) else sum(call.cost for call in made),
            )
            batch.jobs.filter(pk=job.pk).update(created_at=batch.created_at)
            job.calls.add(*made)
            if judged:
                batch.items.filter(pk=item.pk).update(job=job)


def take_over_runs(Job: Any, batch: Any) -> None:
    """The runs' jobs stay as a record. The batch itself now holds the state of the latest."""
    now, last = timezone.now(), batch.job
    runs = Job.objects.filter(pk__in=list(batch.runs.values_list("pk", flat=True)))
    earlier = runs.exclude(pk=last.pk).exclude(started_at=None).values_list("started_at", "finished_at")
    batch.earlier_ms = round(sum((end - start).total_seconds() for start, end in earlier) * 1000)
    batch.run_count, batch.deadline = runs.count(), now + timedelta(minutes=batch.minutes)
    batch.started_at, batch.ended_at = last.started_at or last.finished_at or now, last.finished_at
    batch.reason, batch.message_json = last.reason, last.message_json if last.reason else None
    batch.save()
    runs.update(batch=batch, call_count=0, prompt_tokens=0, completion_tokens=0, cost=0)
    runs.filter(finished_at=None).update(
        status="cancelled", reason="cancelled", message_json=STOPPED, finished_at=now, lease_until=None
    )


def count_again(apps: Any, _: object) -> None:
    Job, Tally = apps.get_model("jobs", "Job"), apps.get_model("desk", "Tally")
    counts: Any = defaultdict(Counter)
    used: Any = defaultdict(set)
    for call in apps.get_model("jobs", "ModelCall").objects.defer("call_json").iterator():
        names = {("model", call.model), ("prompt", f"{call.prompt_id} v{call.prompt_version}")}
        used[call.job_id] |= names
        for name in (("jobs", ""), *names):
            counts[timezone.localdate(call.created_at), *name].update(
                calls=int(call.status != "failed"),
                unpriced_calls=int(call.cost is None),
                tokens=call.prompt_tokens + call.completion_tokens,
                cost=call.cost or 0,
            )
    went_on = set(Job.objects.filter(steps__created_at__lte=F("started_at")).values_list("pk", flat=True))
    repaired = set(Job.objects.filter(steps__node="repair").values_list("pk", flat=True))
    jobs = Job.objects.exclude(kind__in=("review", "batch", "evaluation", "second_review", "drift"))
    for job in jobs.defer("input", "result").order_by("pk").iterator():
        if job.pk in went_on:
            used[job.pk] |= used[job.rerun_of_id]
        if job.started_at and job.status in ("succeeded", "failed"):
            passed = job.status == "succeeded"
            ending = {"passed" if passed else "undecided" if job.infra else "failed": 1}
            for name in (("jobs", ""), *(used[job.pk] or [("model", "")])):
                day = timezone.localdate(job.finished_at)
                counts[day, *name].update(ending, first_try=int(passed and job.pk not in repaired))
    Tally.objects.exclude(subject="gate").delete()
    Tally.objects.bulk_create(Tally(day=day, subject=of, name=name, **sums) for (day, of, name), sums in counts.items())


class Migration(migrations.Migration):
    dependencies = [("batches", "0002_runs"), ("desk", "0001_initial"), ("gallery", "0001_initial")]

    operations = [migrations.RunPython(link_jobs), migrations.RunPython(count_again)]
