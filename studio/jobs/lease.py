"""One worker's hold on one job: the store, the models and the progress callback that a graph is given."""

import base64
import math
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import partial
from typing import Any

from django.db import transaction
from django.utils import timezone

from generation.llm import Call, Models
from generation.runner import progress, store
from generation.runner.context import Context
from harness.verdict import Verdict
from studio.database.storable import storable
from studio.games.services import NewVersion
from studio.jobs import lifecycle
from studio.jobs.calls import models_for, record_call
from studio.jobs.events import Event, announce, step_event
from studio.jobs.models import Job, Step
from studio.jobs.table import table
from studio.judging import shared_judge

# The judge plays one game at a time. Background jobs queue here instead, so a person waits behind one of them at most.
background_play = threading.Lock()


class Superseded(Exception):
    """The job was cancelled, ran out of time, or has gone to another worker."""


class Lease:
    """The job's function leaves a `result`, kept however it ends, and a `new_version`, saved if it succeeds."""

    def __init__(self, job: Job, watch: progress.Progress) -> None:
        self.job = job
        self.result: dict[str, Any] = {}
        self.new_version: NewVersion | None = None
        self.lost = threading.Event()
        self._watch = watch
        self._step_number = job.steps.count() + 1
        self._started: Event = {}
        self._text = ""

    def context(self, **overrides: Any) -> Context:
        usual = Context(
            self.models(), shared_judge(), self, self.progress, play_turn=self.play_turn, seconds_left=self.seconds_left
        )
        return replace(usual, **overrides)

    def seconds_left(self) -> float:
        return (self.job.deadline - timezone.now()).total_seconds() if self.job.deadline else math.inf

    @contextmanager
    def play_turn(self) -> Iterator[None]:
        with background_play if self.job.queue == Job.Queue.BACKGROUND else nullcontext():
            self.check()
            yield

    def models(self) -> Models | None:
        """Calls that ended in a step that never did are answered from their record, not paid for again."""
        job, rows = self.job, list(self.job.calls.all())
        return models_for(
            job.owner,
            choice=job.model,
            calls=job.max_calls,
            dollars=job.max_dollars,
            earlier=[row.call for row in rows],
            reusable=[row.call for row in rows if row.step_number == self._step_number] + self._pictures(),
            record=self._record,
            interrupt=self.check,
            turn=partial(table().around_call, self),
        )

    def _pictures(self) -> list[Call]:
        """Those of this job and of the tries before it. They are drawn beside the steps, so they belong to none."""
        job: Job | None = self.job
        found = []
        while job:
            found += [row.call for row in job.calls.filter(role="image", status="ok")]
            job = job.rerun_of if job.placement != Job.Placement.ASIDE else None
        return [call for call in found if call.reply]

    def check(self) -> None:
        """Raise Superseded if there is no point in going on. It asks no database, so call it often."""
        if self.lost.is_set() or (self.job.deadline and timezone.now() > self.job.deadline):
            raise Superseded

    def _record(self, call: Call) -> None:
        # The money is spent even if the job is no longer ours; but then the reply must not feed the next worker.
        step_number = self._step_number if lifecycle.held_by(self.job).exists() else None
        record_call(call, owner=self.job.owner, job=self.job, step_number=step_number)

    def last_step(self) -> tuple[dict[str, Any], str] | None:
        row = self.job.steps.last()
        return (row.state, row.next_node) if row else None

    def save(self, step: store.Checkpoint, artifacts: Mapping[str, bytes]) -> None:
        verdict = Verdict.model_validate_json(artifacts["verdict.json"]) if "verdict.json" in artifacts else None
        row = Step(
            number=step.number,
            node=step.node,
            edge=step.edge,
            next_node=step.next_node,
            duration_ms=step.duration_ms,
            title_json=storable(step.title.model_dump()),
            note_json=step.note and storable(step.note.model_dump()),
            verdict_json=verdict and storable(verdict.model_dump()),
            failed_gates="".join(verdict.failed_gates) if verdict else "",
            state=step.state,
        )
        row.upload_evidence(artifacts)
        with transaction.atomic():
            if job := lifecycle.held_by(self.job).light().select_for_update().first():
                row.job = job
                row.save()
        if job is None:
            raise Superseded
        announce(job.pk, step_event(row))

    def read(self, step_number: int, name: str) -> bytes:
        return self.job.steps.get(number=step_number).read_evidence(name, jpeg_will_do=True)

    def progress(self, event: progress.Event) -> None:
        self.check()
        self._watch(event)
        match event:
            case progress.StepStarted():
                self._step_number, self._text = event.number, ""
                self._started = {"type": "started", "node": event.node, "title": event.title.model_dump()}
                self._announce(self._started)
            case progress.TextWritten() if event.text != self._text:
                # Watchers get only what is new. After a retry the model starts over, and so do they.
                if not event.text.startswith(self._text):
                    self._text = ""
                    self._announce(self._started)
                self._announce({"type": "text", "text": storable(event.text.removeprefix(self._text))})
                self._text = event.text
            case progress.GateJudged():
                self._announce({"type": "gate", "letter": event.letter, "gate": event.gate.model_dump()})
            case progress.RuleJudged():
                self._announce({"type": "rule", "rule": event.rule.model_dump()})
            case progress.ShotTaken():
                self._announce({"type": "shot", "name": event.name, "png": base64.b64encode(event.png).decode()})

    def _announce(self, event: Event) -> None:
        announce(self.job.pk, event | {"step": self._step_number})
