"""What a watcher of a job is told.

Workers append to a Redis stream for each job, so a page that joins late still gets the running step's text, gates
and shots. Steps and the status are also in the database, which `follow` falls back on whenever the stream has a gap.
"""

import asyncio
import json
from collections.abc import AsyncGenerator
from contextlib import suppress
from typing import Any

from channels.db import database_sync_to_async
from django.conf import settings
from redis import RedisError
from redis.asyncio import Redis

from studio.jobs.models import Job, Step
from studio.jobs.queues import redis

Event = dict[str, Any]
KEEP_SECONDS = 900
KEEP_AFTER_END_SECONDS = 10
QUIET_SECONDS = 4
WRITING_ROLES = ("design", "code", "fix")


def stream_key(job_id: int) -> str:
    return f"ninegate:job:{job_id}"


def announce(job_id: int, event: Event) -> None:
    keep_seconds = KEEP_AFTER_END_SECONDS if event.get("ended") else KEEP_SECONDS
    with suppress(RedisError), redis().pipeline(transaction=False) as pipeline:
        pipeline.xadd(stream_key(job_id), {"event": json.dumps(event)})
        pipeline.expire(stream_key(job_id), keep_seconds)
        pipeline.execute()


def usage_of(job: Job) -> Event:
    """The earlier tries count too, since their steps may be among this job's."""
    if job.rerun_of_id:
        return {"calls": job.spent.calls, "tokens": job.spent.tokens, "cost": job.spent.dollars}
    return {"calls": job.call_count, "tokens": job.tokens, "cost": job.cost}


def status_event(job: Job) -> Event:
    return {
        "type": "status",
        "status": job.status,
        "ended": job.ended,
        "reason": job.reason or None,
        "infra": job.infra,
        "message": job.message_json,
        "gameId": job.game_id,
        "versionId": job.version_id,
        "usage": usage_of(job),
    }


def step_event(step: Step) -> Event:
    return {
        "type": "step",
        "step": step.number,
        "node": step.node,
        "edge": step.edge,
        "title": step.title_json,
        "note": step.note_json,
        "durationMs": step.duration_ms,
        "finishedAt": step.created_at.isoformat(),
        "gates": step.verdict_json["gates"] if step.verdict_json else None,
        "rules": step.verdict_json.get("rules", []) if step.verdict_json else [],
        "evidence": step.evidence_names,
        "usage": usage_of(step.job),
    }


def stored_steps(job: Job, *, after: int = 0, with_replies: bool) -> list[Event]:
    """A step's `reply` is what the model wrote in it, for a page that did not see it being written."""
    steps = list(map(step_event, job.steps.filter(number__gt=after)))
    if not (steps and with_replies):
        return steps
    calls = job.calls.filter(role__in=WRITING_ROLES, step_number__gt=after).exclude(status="failed")
    replies = {row.step_number: row.call_json["reply"] for row in calls}
    return [step | {"reply": replies.get(step["step"])} for step in steps]


def stored_events(job_id: int, *, after: int, with_replies: bool) -> list[Event]:
    """The steps numbered above `after`, then the status."""
    # The job is read first: if it has ended, every step is there already.
    job = Job.objects.light().get(pk=job_id)
    return [*stored_steps(job, after=after, with_replies=with_replies), status_event(job)]


async def read_stream(client: Redis, job_id: int, cursor: bytes) -> tuple[bytes, list[Event]]:
    try:
        streams: Any = await client.xread({stream_key(job_id): cursor}, block=QUIET_SECONDS * 1000)
    except RedisError:
        await asyncio.sleep(1)
        return cursor, []
    entries = streams[0][1] if streams else []
    return entries[-1][0] if entries else cursor, [json.loads(fields[b"event"]) for _, fields in entries]


async def follow(job_id: int, *, after: int = 0, with_replies: bool = False) -> AsyncGenerator[Event, None]:
    """Every step above `after` once and in order, what the running step shows, and each status up to the last."""
    status, cursor = None, b"0"
    announced: list[Event] = []
    async with Redis.from_url(settings.REDIS_URL, socket_timeout=QUIET_SECONDS + 5, socket_connect_timeout=2) as client:
        while True:
            # No announcement at all, at first or after a quiet while, is a reason to ask the database.
            for announcement in announced or [{"type": "status"}]:
                events = [announcement]
                if announcement["type"] == "status" or announcement["step"] > after + 1:
                    stored = await database_sync_to_async(stored_events)(job_id, after=after, with_replies=with_replies)
                    events = stored if announcement["type"] == "status" else [*stored, announcement]
                for event in events:
                    if event["type"] == "status":
                        if event["status"] != status:
                            status = event["status"]
                            yield event
                        if event["ended"]:
                            return
                    elif event["step"] == after + 1:
                        after += event["type"] == "step"
                        yield event
            cursor, announced = await read_stream(client, job_id, cursor)
