"""A job's progress as HTML. The first page and the socket draw it from the same events and templates."""

import base64
import io
import json
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone, translation
from PIL import Image

from generation.runner.graph import ERROR
from harness.verdict import SHOTS, Gate, Rule
from studio.jobs.events import Event, stored_steps, usage_of
from studio.jobs.models import Job
from studio.web.display.gates import checks
from studio.web.wording import translate

SETBACKS = ("failed", "gave up", "invalid", "rework", "kill", "infra", "stopped", ERROR)


# Every socket on a job draws the same events, all in the one event loop; so each is drawn once for each language.
@lru_cache(maxsize=256)
def draw_once(template: str, context_json: str, language: str) -> str:
    return render_to_string(template, json.loads(context_json))


def draw(template: str, context: Event) -> str:
    return draw_once(template, json.dumps(context), translation.get_language())


@lru_cache(maxsize=256)
def draw_gates_once(gates_json: str, rules_json: str, language: str) -> str:
    gates = {letter: Gate.model_validate(gate) for letter, gate in json.loads(gates_json).items()}
    return render_to_string("partials/gates.html", checks(gates, [*map(Rule.model_validate, json.loads(rules_json))]))


def gates_html(gates: Mapping[str, Any], rules: Iterable[Event] = ()) -> str:
    return draw_gates_once(json.dumps(gates), json.dumps([*rules]), translation.get_language())


@lru_cache(maxsize=8)
def shot_as_jpeg(png_base64: str) -> str:
    """A screenshot goes to every socket on its job, and as a PNG it would hold up the steps behind it."""
    with Image.open(io.BytesIO(base64.b64decode(png_base64))) as picture:
        picture.convert("RGB").save(file := io.BytesIO(), "JPEG", quality=80)
    return f"data:image/jpeg;base64,{base64.b64encode(file.getvalue()).decode()}"


def shot_url(job_id: int, step: Event) -> str:
    """Mid-play shows a game best; one that broke earlier has only its first paint."""
    names = [name for name in (SHOTS[1], SHOTS[0]) if name in step["evidence"]]
    return reverse("web:step_evidence", args=[job_id, step["step"], names[0]]) if names else ""


def step_row(step: Event) -> Event:
    return step | {"is_setback": step["edge"].startswith(SETBACKS)}


def progress_so_far(job: Job, *, with_replies: bool) -> dict[str, Any]:
    steps = list(map(step_row, stored_steps(job, with_replies=with_replies)))
    judged = [step for step in steps if step["gates"] is not None]
    return {
        "steps": steps,
        "was_played": any(step["gates"] for step in steps),
        "usage": usage_of(job),
        "gates_html": gates_html(judged[-1]["gates"], judged[-1]["rules"]) if judged else gates_html({}),
        "shot_url": shot_url(job.pk, judged[-1]) if judged else "",
        "elapsed_ms": round(((job.finished_at or timezone.now()) - job.created_at).total_seconds() * 1000),
    }


class Illustrator:
    """Adds to each of a job's events what the page shows for it, in the active language."""

    def __init__(self, job_id: int) -> None:
        self.job_id = job_id
        self.gates: dict[str, Any] = {}
        self.rules: dict[str, Event] = {}

    def illustrate(self, event: Event) -> Event:
        shown = self.parts(event)
        if "usage" in event:
            shown["usageHtml"] = draw("partials/job_usage.html", {"usage": event["usage"]})
        return event | shown

    def parts(self, event: Event) -> Event:
        match event["type"]:
            case "started":
                self.gates, self.rules = {}, {}
                fresh = {"gatesHtml": gates_html({})} if event["node"] == "play" else {}
                return {"heading": translate(event["title"])} | fresh
            case "gate":
                self.gates[event["letter"]] = event["gate"]
                return {"gatesHtml": gates_html(self.gates, self.rules.values())}
            case "rule":
                self.rules[event["rule"]["says"]] = event["rule"]
                return {"gatesHtml": gates_html(self.gates, self.rules.values())}
            case "shot":
                return {"shotUrl": shot_as_jpeg(event["png"]), "png": ""}
            case "step":
                # The page puts the reply in, so that no long one stays among the drawn parts.
                context = {"step": step_row(event) | {"reply": None}, "job_id": self.job_id}
                shown: Event = {"stepHtml": draw("partials/job_step.html", context)}
                if event["gates"] is not None:
                    shown |= {
                        "gatesHtml": gates_html(event["gates"], event["rules"]),
                        "shotUrl": shot_url(self.job_id, event),
                    }
                return shown
            case "status" if event["status"] == Job.Status.SUCCEEDED and event["versionId"]:
                return {"url": reverse("web:game", args=[event["gameId"]])}
            case "status":
                return {"url": reverse("web:job", args=[self.job_id])}
        return {}
