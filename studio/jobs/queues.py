"""RQ carries only the ids of queued jobs. What it loses, `upkeep` sends again."""

import logging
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
    return Redis.from_url(url, socket_connect_timeout=1, socket_timeout=2, retry=Retry(NoBackoff(), 1))


def redis() -> Redis:
    """A client that fails fast, because nothing that matters waits for Redis."""
    return connect(settings.REDIS_URL)


def rq_queue(name: str) -> Queue:
    return django_rq.get_queue(name, connection=redis())


def ticket_id(job_id: int) -> str:
    return f"job-{job_id}"


def enqueue(job_id: int, queue: str) -> None:
    try:
        rq_queue(queue).enqueue(
            "studio.jobs.running.run_job",
            job_id,
            job_id=ticket_id(job_id),
            job_timeout=-1,
            result_ttl=0,
            failure_ttl=60,
        )
    except RedisError as error:
        logger.warning("job %s waits in the database, since Redis is away: %s", job_id, error)
