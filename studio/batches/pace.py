"""Keeps a batch's model calls few and apart, on every machine together, so that it trips no gateway's rate limit."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from studio.batches.models import Batch, CallSlot
from studio.jobs.lease import Lease
from studio.jobs.models import Job

POLL_SECONDS = 0.05


@contextmanager
def paced_turn(lease: Lease) -> Iterator[None]:
    """Wait for the turn of one request to a model. A job outside any batch never waits."""
    if (batch := lease.job.batch) is None:
        yield
        return
    # The first look takes no lock.
    while not (has_room(batch) and (slot := take_slot(batch, lease.job))):
        lease.check()
        lease.lost.wait(POLL_SECONDS)
    try:
        lease.lost.wait((slot.starts_at - timezone.now()).total_seconds())
        yield
    finally:
        slot.delete()


def has_room(batch: Batch) -> bool:
    """A slot lasts no longer than its job's lease, so a worker that dies keeps none."""
    taken = CallSlot.objects.filter(
        job__batch=batch, job__lease_number=F("lease_number"), job__lease_until__gt=timezone.now()
    )
    return taken.count() < batch.calls_at_once


@transaction.atomic
def take_slot(batch: Batch, job: Job) -> CallSlot | None:
    batch = Batch.objects.select_for_update(no_key=True).get(pk=batch.pk)
    if not has_room(batch):
        return None
    starts_at = max(timezone.now(), batch.next_call_at)
    batch.next_call_at = starts_at + timedelta(seconds=batch.gap_seconds)
    batch.save(update_fields=["next_call_at"])
    return CallSlot.objects.create(job=job, lease_number=job.lease_number, starts_at=starts_at)
