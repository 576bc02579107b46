"""RQ carries only tickets with the ids of queued jobs. What it loses, `upkeep` sends again."""

import logging
import secrets
from functools import cache

import django_rq
from django.conf import settings
from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry
from rq import Queue

logger = logging.getLogger(__name__)
WORKERS_SEEN_KEY = "ninegate:workers-seen"


@cache
def connect(url: str) -> Redis:
    return Redis.from_url(
        url, socket_connect_timeout=1, socket_timeout=2, retry=Retry(NoBackoff(), 1), max_connections=1000
    )


def redis() -> Redis:
    """A client that fails fast, because nothing that matters waits for Redis."""
    return connect(settings.REDIS_URL)


def rq_queue(name: str) -> Queue:
    return django_rq.get_queue(name, connection=redis())


def enqueue(job_id: int, queue: str, *, at_front: bool = False) -> None:
    """A second ticket for a job does no harm: only one worker can claim it."""
    try:
        rq_queue(queue).enqueue(
            "studio.jobs.worker.redeem",
            job_id,
            job_id=f"{job_id}-{secrets.token_hex(4)}",
            at_front=at_front,
            job_timeout=-1,
            result_ttl=0,
            failure_ttl=60,
        )
    except RedisError as error:
        logger.warning("job %s waits in the database, since Redis is away: %s", job_id, error)


def ticketed_jobs() -> set[int]:
    return {int(ticket.partition("-")[0]) for name in settings.RQ_QUEUES for ticket in rq_queue(name).get_job_ids()}
