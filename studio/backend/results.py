"""What the backend is told when a job ends."""

import json
import re
from typing import Any

from django.conf import settings

from harness.project.files import SPEC_FILE, Files, source_hash
from harness.project.spec import parse_spec
from modify.values.constants import read_constants
from studio.backend.models import Callback, Dispatch
from studio.backend.profile import profile_of
from studio.backend.reasons import NO_GLOBAL_NAME, failure_reason
from studio.changes.jobs import ChangeRequest, proof_of
from studio.games.models import Version
from studio.jobs.models import Job
from studio.judging import rules_played

GLOBAL_NAME = re.compile(r"\b__GameBundle\s*=")


def write_callback(job: Job) -> None:
    """Runs in the transaction that ends the job, so an accepted job has exactly one result."""
    if dispatch := Dispatch.objects.filter(job=job).first():
        result = result_of(job, dispatch.their_ids)
        Callback.objects.create(
            dispatch=dispatch,
            text=json.dumps(result, ensure_ascii=False, separators=(",", ":")).encode(errors="replace").decode(),
            failure_reason=result.get("failureReason", ""),
        )


def result_of(job: Job, their_ids: dict[str, Any]) -> dict[str, Any]:
    ids = {name: value for name, value in their_ids.items() if name != "baseVersionId"}
    trace = trace_of(job) | {"baseVersionId": their_ids.get("baseVersionId")}
    if job.version is None:
        return ids | failure(job.reason, trace)
    if not GLOBAL_NAME.search(job.version.bundle):
        return ids | failure(NO_GLOBAL_NAME, trace | {"detail": "The bundle does not define __GameBundle."})
    return ids | {
        "status": "succeeded",
        "gameConfig": {"templateId": ids["templateId"], **title_and_theme(job, job.version), "engineDriven": True},
        "assets": [],
        "engineBundle": job.version.bundle,
        "sourceProject": source_project(job.version),
        "trace": trace,
    }


def failure(reason: str, trace: dict[str, Any]) -> dict[str, Any]:
    return {"status": "failed", "failureReason": failure_reason(reason), "trace": trace | {"reason": reason}}


def title_and_theme(job: Job, version: Version) -> dict[str, str]:
    """A change has no design. It keeps what this service was told of its base, unless it changed the title itself."""
    if version.origin != Version.Origin.CHANGE:
        return {"title": version.game.title, "theme": job.result.get("theme", "")}
    base = ChangeRequest.model_validate(job.input).files
    earlier = Callback.objects.filter(
        dispatch__service=job.owner, dispatch__job__version__source_hash=source_hash(base), failure_reason=""
    ).last()
    title = title_in(version.files)
    if earlier is None:
        return {"title": title, "theme": ""}
    told = json.loads(earlier.text)["gameConfig"]
    return {"title": title if title and title != title_in(base) else told["title"], "theme": told["theme"]}


def title_in(files: Files) -> str:
    title = read_constants(files).get("TITLE")
    return title.value if title and isinstance(title.value, str) else ""


def source_project(version: Version) -> str:
    files = version.files
    profile = profile_of(parse_spec(files[SPEC_FILE]), version.verdict)
    return json.dumps({"files": files, "sourceHash": version.source_hash, "profile": profile}, ensure_ascii=False)


def trace_of(job: Job) -> dict[str, Any]:
    proof = proof_of(job)
    proved = proof.model_dump(mode="json") if proof else {}
    gates = job.verdict.gates if job.verdict else {}
    return {
        "jobId": job.pk,
        "detail": str(job.message),
        "infra": job.infra,
        **{name: job.result[name] for name in ("route", "starter", "withoutModel", "fitsIdea") if name in job.result},
        **(job.version.standing if job.version else {}),
        "gates": {letter: gate.status for letter, gate in gates.items()},
        **rules_played(job.verdict),
        "modifyManifest": proved.get("manifest", []),
        "assertions": proved.get("assertions", {}),
        **({"change": proof.plain()} if proof else {}),
        "cost": cost_of(job),
    }


def cost_of(job: Job) -> dict[str, Any]:
    cost: dict[str, Any] = {
        "llmCalls": job.call_count,
        "promptTokens": job.prompt_tokens,
        "completionTokens": job.completion_tokens,
        "pricesKnown": job.cost is not None,
    }
    if job.cost is None:
        return cost | {"yuan": None, "dollars": None, "note": "Prices are unknown, so only the call limit applied."}
    return cost | {"yuan": round(job.cost * settings.YUAN_PER_DOLLAR, 6), "dollars": round(job.cost, 6)}
