"""Programs that call the studio with a key, through Django's test client."""

import json

from django.test import Client

from studio.api.keys import issue_key

SERVICE_KEY = "a-service-key/in+base64=="
CALLBACK_SECRET = "回调 secret of the tests"


class Caller:
    def __init__(self, key, prefix=""):
        self.key, self.prefix = key, prefix
        self.client = Client(headers={"Authorization": f"Bearer {key}"}, enforce_csrf_checks=True)

    @classmethod
    def of(cls, owner, prefix="/api/v1"):
        return cls(issue_key(owner=owner, label="a test")[1], prefix)

    def get(self, path, **query):
        return self.client.get(self.prefix + path, query)

    def delete(self, path):
        return self.client.delete(self.prefix + path)

    def post(self, path, body=None, **headers):
        data = body if isinstance(body, bytes) else json.dumps(body)
        return self.client.post(self.prefix + path, data, content_type="application/json", headers=headers)


def order(target, **changes):
    """A body for /generate, as the backend sends it."""
    return {
        "job_id": 812,
        "traceId": "t-812",
        "idempotency_key": "task-812",
        "tier": "L1",
        "kind": "generate",
        "brief": "小猫接住掉下来的鱼",
        "gameId": 77,
        "templateId": "generic",
        "model": "deepseek-v4-flash",
        "budget": {"maxYuan": 2, "maxLlmCalls": 8},
        "deadline_ms": 600000,
        "renderCtx": {"template_schema": None, "banned_list": [], "findings": []},
        "callback": {"type": "http", "target": target},
    } | changes


def backend_environment(origin):
    return {
        "NINEGATE_API_KEY": SERVICE_KEY,
        "NINEGATE_CALLBACK_SECRET": CALLBACK_SECRET,
        "NINEGATE_CALLBACK_ORIGINS": origin,
    }


def error_of(response, status):
    assert response.status_code == status, response.content
    error = response.json()["error"]
    assert set(error) == {"code", "message", "fields"}
    return error
