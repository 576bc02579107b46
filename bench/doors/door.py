"""A person's connection to the studio, and the ways to time what goes through it."""

import secrets
import statistics
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import httpx2
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from websockets.sync.client import connect

from studio.accounts.models import User
from studio.api.keys import issue_key

PAGE_MS, PREVIEW_MS, JOB_MS = 100, 300, 500
Action = Callable[[], object]


class Row(NamedTuple):
    feature: str
    ms: float
    target: int | None = None
    queries: int | None = None


class Door:
    """It carries their session and their API key. With no user, it is a visitor's."""

    def __init__(self, url: str, user: User | None = None) -> None:
        self.url, self.client, csrf = url, Client(SERVER_NAME="127.0.0.1"), secrets.token_hex(16)
        self.headers, self.cookies = {"X-CSRFToken": csrf}, {"csrftoken": csrf}
        if user:
            self.client.force_login(user)
            self.headers["Authorization"] = f"Bearer {issue_key(owner=user, label='benchmark')[1]}"
            self.cookies["sessionid"] = self.client.cookies["sessionid"].value
        self.http = httpx2.Client(
            base_url=url, headers=self.headers, cookies=self.cookies, timeout=120, trust_env=False
        )

    def send(self, path: str, *, form: Any = None, body: Any = None, files: Any = None) -> httpx2.Response:
        method = "GET" if form is None and body is None and files is None else "POST"
        response = self.http.request(method, path, data=form, json=body, files=files)
        assert response.status_code < (300 if method == "GET" else 400), (path, response, response.text[:300])
        return response

    def queries(self, path: str) -> int:
        with CaptureQueriesContext(connection) as captured:
            assert self.client.get(path, headers=self.headers).status_code == 200
        return len(captured)

    def follow(self, path: str) -> None:
        """Read a job's socket until the studio closes it, which it does when the job has ended."""
        address = self.url.replace("http", "ws") + path
        headers = self.headers | {"Cookie": f"sessionid={self.cookies['sessionid']}"}
        with connect(address, origin=self.url, additional_headers=headers, proxy=None, max_size=None) as socket:
            assert list(socket), path


def elapsed_ms(action: Action) -> float:
    start = time.perf_counter()
    action()
    return (time.perf_counter() - start) * 1000


def median_ms(action: Action, samples: int) -> float:
    return statistics.median(elapsed_ms(action) for _ in range(samples))


def p95_ms(action: Action, samples: int) -> float:
    action()
    return statistics.quantiles([elapsed_ms(action) for _ in range(samples)], n=20, method="inclusive")[-1]
