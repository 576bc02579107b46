"""Plans labelled requests with the configured model and scores them: `python -m bench.plans [--at-once N]`."""

import argparse
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import django
import yaml
from PIL import ImageColor

from generation.llm import Models
from generation.llm.calls import count_answered
from generation.starters import STARTERS
from harness.project.files import Files
from modify.change import Change, Edit
from modify.plans.plan import Plan, make_plan
from modify.plans.planner import EarlierTurn, plan_change
from modify.proving.manifest import build_manifest
from modify.values.edits import apply_edits
from tests.support.changes import GEMS

REQUESTS = Path(__file__).with_name("plan_requests.yaml")
ORIGINS = ["https://cdn.example.com"]
NEEDED_RIGHT = 27

Case = dict[str, Any]


def game(name: str) -> Files:
    if name == "gems":
        return GEMS
    starter = STARTERS[name.removesuffix("-zh")]
    chinese = {"language": "zh", "title": "小游戏", "tagline": "再玩一局"} if name.endswith("-zh") else {}
    return starter.project(starter.sample.model_copy(update=chinese))


def plan_case(case: Case, models: Models) -> tuple[Files, Plan]:
    files, earlier = game(case["game"]), []
    if after := case.get("after"):
        edits = [Edit(id=id, value=value) for id, value in after["values"].items()]
        applied = make_plan(files, Change(category="config", edits=edits), ORIGINS)
        files, earlier = apply_edits(files, edits), [EarlierTurn(words=after["words"], plan=applied, result="applied")]
    return files, plan_change(case["words"], files, models=models, earlier=earlier, asset_origins=ORIGINS)


def moved_as_wanted(old: Any, new: Any, wanted: object) -> bool:
    match wanted:
        case "any":
            return True
        case "up" | "down":
            return (new > old) == (wanted == "up")
        case "lighter":
            return sum(ImageColor.getrgb(new)[:3]) > sum(ImageColor.getrgb(old)[:3])
        case "blue":
            red, green, blue = ImageColor.getrgb(new)[:3]
            return blue > max(red, green)
    return bool(new == wanted)


def fault(case: Case, files: Files, plan: Plan) -> str:
    """Why the plan is wrong, or nothing."""
    change = plan.change
    # A failed call also gives an `unclear` plan, which must not score as a good question.
    if plan.clarify and plan.clarify.template.startswith("No plan could be made"):
        return "the model gave no usable answer"
    if change.category not in (case["category"] if isinstance(case["category"], list) else [case["category"]]):
        return f"the category should be {case['category']}"
    if missing := set(case.get("files", [])) - set(change.writable):
        return f"it does not name {sorted(missing)}"
    if change.mode != "deterministic":
        return ""
    required = case.get("values", {})
    allowed = case.get("some_of", {}) | required
    # A whole object with one part changed is as right as that part alone.
    edited = apply_edits(files, change.edits)
    entries = {entry.name: entry for entry in build_manifest(files, edited, whole=allowed)}
    for name, entry in entries.items():
        if name not in allowed or not moved_as_wanted(entry.old, entry.new, allowed[name]):
            return f"{name} should be {allowed.get(name, 'left alone')}"
    return f"it leaves out {sorted(required.keys() - entries.keys())}" if required.keys() - entries.keys() else ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--at-once", type=int, default=30)
    options = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "studio.settings")
    django.setup()
    from studio.endpoints.current import gateway

    if (configured := gateway()) is None:
        sys.exit("Set OPENAI_BASE_URL, OPENAI_API_KEY and NINEGATE_MODEL first.")
    cases = yaml.safe_load(REQUESTS.read_text(encoding="utf-8"))
    models = [Models(configured) for _ in cases]
    with ThreadPoolExecutor(options.at_once) as pool:
        planned = list(pool.map(plan_case, cases, models))
    right = unconfirmed = 0
    for case, (files, plan) in zip(cases, planned, strict=True):
        why = fault(case, files, plan)
        slipped = case.get("risky", False) and not plan.needs_confirm
        right, unconfirmed = right + (not why), unconfirmed + slipped
        mark = "UNCONFIRMED" if slipped else "WRONG" if why else "right"
        print(f"{mark:11} {case['words']}\n{'':11} {plan.change.category}, {plan.risk}: {plan.summary or plan.clarify}")
        if why:
            print(f"{'':11} {why}")
    calls = [call for own in models for call in own.calls]
    sent, received = sum(call.prompt_tokens for call in calls), sum(call.completion_tokens for call in calls)
    risky = sum(case.get("risky", False) for case in cases)
    print(f"\n{right} of {len(cases)} right; {unconfirmed} of {risky} risky ones left unconfirmed (model-labelled)")
    print(f"{count_answered(calls)} calls, {sent} prompt tokens, {received} completion tokens")
    return 0 if right >= NEEDED_RIGHT and not unconfirmed else 1


if __name__ == "__main__":
    sys.exit(main())
