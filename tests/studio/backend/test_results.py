import json
import re
from datetime import timedelta
from pathlib import Path

import pytest
from django.conf import settings as django_settings
from django.utils import timezone
from playwright.sync_api import sync_playwright

from generation.runner.outcome import Reason
from harness.browser.chromium import find_browser
from harness.project.files import source_hash
from studio.accounts.services import service_account
from studio.backend import reasons
from studio.backend.models import Callback, Dispatch
from studio.backend.results import result_of, write_callback
from studio.games.models import Build, Version
from studio.jobs.models import Job
from tests.support.changes import (
    COMBO_REPLY,
    COMBO_RULE,
    FIRST_GEM_RULE,
    GEMS,
    edits_reply,
    intent_plan,
    new_rules,
    rules_file,
)
from tests.support.replies import code_route, files_reply, finding

MANUAL = (Path(__file__).parents[3] / "docs/backend.md").read_text(encoding="utf-8")


def events_of_a_round(bundle):
    """Boot the bundle as the manual says, in a browser with no network, and tap it."""
    [host_page] = re.findall(r"```html\n(.*?)```", MANUAL, re.DOTALL)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_browser(django_settings.BROWSER)).new_page(offline=True)
        page.set_content(host_page)
        page.evaluate("() => { window.seen = []; addEventListener('message', ({ data }) => seen.push(data.type)) }")
        page.evaluate("(bundle) => play(bundle)", bundle)
        page.wait_for_function("seen.includes('game_loaded')", timeout=60_000)
        for _ in range(300):
            page.locator("iframe").click(delay=100)
            if page.evaluate("seen.includes('game_start')"):
                break
        return [kind for kind in page.evaluate("seen") if "save" not in kind]


def test_a_game_comes_back_boots_from_its_text_and_can_be_sent_back_to_be_changed(result, make_version, creator):
    made = result()

    assert (made["traceId"], made["job_id"], made["gameId"], made["status"]) == ("t-812", 812, 77, "succeeded")
    assert (made["templateId"], made["assets"]) == ("generic", [])
    config = made["gameConfig"]
    assert (config["templateId"], config["engineDriven"]) == ("generic", True)
    assert "猫" in config["title"] and config["theme"]
    assert made["trace"]["withoutModel"] is True
    assert {rule["status"] for rule in made["trace"]["rules"]} == {"proved"}
    assert made["trace"]["playedMs"] > 300_000
    assert (made["trace"]["modifyManifest"], made["trace"]["assertions"]) == ([], {})
    source = json.loads(made["sourceProject"])
    assert source["sourceHash"] == source_hash(source["files"])
    assert source["profile"] == {"timing": "realtime", "input": "continuous", "progress": "metric"}
    assert events_of_a_round(made["engineBundle"]) == ["game_loaded", "game_start"]

    same_number = make_version(creator).pk
    changed = result(
        traceId="t-813",
        idempotency_key="task-813",
        gameId="77",
        modifyMode="deterministic",
        baseVersionId=same_number,
        modifyPatch=json.dumps({"target": {"kind": "config", "id": "ROUND_MS"}, "payload": {"value": 19000}}),
        sourceProject=made["sourceProject"],
    )

    assert (changed["status"], changed["gameId"], changed["gameConfig"]) == ("succeeded", "77", config)
    trace = changed["trace"]
    assert trace["baseVersionId"] == same_number
    assert Version.objects.get(job=trace["jobId"]).base_version is None
    assert [(entry["file"], entry["name"]) for entry in trace["modifyManifest"]] == [("core.js", "ROUND_MS")]
    assert [check["holds"] for check in trace["assertions"].values()] == [True] * 3
    expected = source["files"] | {"core.js": source["files"]["core.js"].replace("ROUND_MS = 30000", "ROUND_MS = 19000")}
    assert json.loads(changed["sourceProject"])["files"] == expected

    mixed_up = result(
        traceId="t-814",
        idempotency_key="task-814",
        modifyMode="deterministic",
        modifyPatch={"target": {"kind": "config", "id": "ROUND_MS"}, "payload": {"value": 20000}},
        sourceProject=source | {"files": expected},
    )

    assert mixed_up["failureReason"] == "change_not_proven"
    assert mixed_up["trace"]["assertions"]["lineage"]["holds"] is False


@pytest.mark.parametrize(
    ("was_told", "before", "after", "title", "theme"),
    [
        ("backend", "Cat", "Cat", "As designed", "sea"),
        ("backend", None, None, "As designed", "sea"),
        ("backend", "Cat", "Dog", "Dog", "sea"),
        ("another", "Cat", "Cat", "Cat", ""),
        ("another", None, None, "", ""),
    ],
)
def test_a_change_keeps_the_title_and_theme_that_this_service_was_told(
    generate, make_version, creator, played, was_told, before, after, title, theme
):
    def titled(name):
        core = re.sub("export const TITLE.*", f'export const TITLE = "{name}";' if name else "", played[0]["core.js"])
        return played[0] | {"core.js": core}

    def succeed(response, files, origin):
        version = make_version(creator, title="As designed")
        Version.objects.filter(pk=version.pk).update(origin=origin, source_hash=source_hash(files))
        Build.objects.filter(pk=version.build_id).update(files=files)
        jobs = Job.objects.filter(pk=response.json()["jobId"])
        jobs.update(version=version, result={"theme": "sea"} if origin == "create" else {})
        write_callback(jobs.get())
        return json.loads(bytes(Callback.objects.last().body))["gameConfig"]

    succeed(generate(), titled(before), "create")
    Dispatch.objects.update(service=service_account(was_told))
    patch = {"target": {"kind": "config", "id": "ROUND_MS"}, "payload": {"value": 19000}}
    change = generate(
        idempotency_key=None, modifyMode="deterministic", modifyPatch=patch, sourceProject={"files": titled(before)}
    )

    config = succeed(change, titled(after), "change")

    assert (config["title"], config["theme"]) == (title, theme)


def test_regenerate_module_rewrites_the_logic_with_the_named_model(result, use_model, played):
    files = played[0]
    logic = (
        files["game-logic.js"]
        .replace("export default", "const COMBO = 2;\nexport default")
        .replace("'coin'", "COMBO ? 'win' : 'coin'")
    )
    model = use_model({"*": files_reply({"game-logic.js": logic})})

    changed = result(
        modifyMode="regenerate-module",
        modifyPatch={"target": {"kind": "behavior"}, "payload": {"intent": "make hits build a combo"}},
        sourceProject={"files": files},
    )

    assert changed["status"] == "succeeded", changed["trace"]
    assert json.loads(changed["sourceProject"])["files"] == files | {"game-logic.js": logic}
    assert "make hits build a combo" in model.asked("rewrite")[0].text
    assert (changed["trace"]["label"], changed["trace"]["change"]["status"]) == ("playable", "not_checked")
    assert {request.model for request in model.requests} == {"deepseek-v4-flash"}


def test_a_rewrite_is_proved_by_rules_and_its_result_names_the_rule_that_it_retired(result, use_model):
    def rewrite(files, intent):
        patch = {"target": {"kind": "behavior"}, "payload": {"intent": intent}}
        return result(
            modifyMode="regenerate-module", modifyPatch=patch, sourceProject={"files": files}, idempotency_key=intent
        )

    plan = intent_plan("behavior", "x", asks=["a combo"], retire=[1])
    model = use_model({"plan": plan, "rules": new_rules(COMBO_RULE), "rewrite": COMBO_REPLY})

    changed = rewrite(GEMS | {"rules.test.js": rules_file(FIRST_GEM_RULE)}, "make hits build a combo")

    shown = changed["trace"]["change"]
    assert (changed["trace"]["label"], shown["status"]) == ("verified", "proved")
    assert shown["retired"] == ["A gem scores its points"]
    assert [(rule["before"], rule["after"]) for rule in shown["rules"]] == [("broken", "proved")]

    more = COMBO_RULE.replace("double", "triple").replace("7 *", "8 *")
    model.script |= {"plan": intent_plan("behavior", "x"), "rules": new_rules(more), "fix": "I give up."}
    model.script["rewrite"] = edits_reply("", "game-logic.js", ("  let state;", "  var state;"))

    failed = rewrite(json.loads(changed["sourceProject"])["files"], "a steeper one")

    assert (failed["status"], failed["failureReason"]) == ("failed", "change_not_proven")
    assert "worth triple” does not hold" in failed["trace"]["change"]["findings"][0]
    assert "make hits build a combo" in model.asked("rewrite")[1].text


def test_a_change_that_breaks_the_game_fails_with_the_gate(result, played):
    core = played[0]["core.js"] + "export const BROKEN = false;\nif (BROKEN) throw new Error('broken');\n"
    patch = {"target": {"kind": "config", "id": "BROKEN"}, "payload": {"value": True}}

    failed = result(
        modifyMode="deterministic", modifyPatch=patch, sourceProject={"files": played[0] | {"core.js": core}}
    )

    assert (failed["status"], failed["failureReason"]) == ("failed", "not_runnable")
    assert failed["trace"]["gates"]["A"] == "fail"


def test_an_unsafe_idea_fails_in_words_with_no_bundle(result, use_model):
    model = use_model(code_route(review=finding("P0", "It shows cruelty.")))

    failed = result(renderCtx={"banned_list": ["气球大战"], "findings": ["the last one was too slow"]})

    assert (failed["status"], failed["failureReason"]) == ("failed", "unsafe_prompt")
    assert not {"engineBundle", "sourceProject"} & set(failed)
    assert "cruelty" in failed["trace"]["detail"]
    assert all(text in model.asked("design")[0].text for text in ("气球大战", "the last one was too slow"))


def test_with_unknown_prices_the_call_limit_alone_binds_and_the_cost_says_so(result, use_model):
    model = use_model(code_route())

    failed = result(budget={"maxYuan": 0.000001, "maxLlmCalls": 2})

    assert (failed["failureReason"], len(model.requests)) == ("budget_exceeded", 2)
    cost = failed["trace"]["cost"]
    assert (cost["llmCalls"], cost["yuan"], cost["pricesKnown"]) == (2, None, False)
    assert "unknown" in cost["note"]


def test_with_known_prices_the_yuan_bind(result, use_model, settings, tmp_path):
    settings.MODELS_FILE = tmp_path / "models.yaml"
    settings.MODELS_FILE.write_text("models: {deepseek-v4-flash: {price: {input: 0, output: 0, per_call: 1}}}")
    model = use_model(code_route())

    failed = result(budget={"maxYuan": 2})

    assert (failed["failureReason"], len(model.requests)) == ("budget_exceeded", 1)
    assert failed["trace"]["cost"]["yuan"] == settings.YUAN_PER_DOLLAR


def test_a_job_past_its_deadline_still_has_its_result(generate, run_jobs, deliver, receiver):
    generate()
    Job.objects.update(deadline=timezone.now() - timedelta(seconds=1))

    run_jobs()
    deliver()

    assert [result["failureReason"] for result in receiver.results("t-812")] == ["deadline_exceeded"]


def test_a_bundle_without_the_global_name_is_never_a_success(generate, make_version, creator):
    generate()
    Job.objects.update(status="succeeded", version=make_version(creator))
    Build.objects.update(bundle="var Other=(()=>{})();")

    result = result_of(Job.objects.get(), {"traceId": "t-812", "templateId": "generic"})

    assert (result["status"], result["failureReason"]) == ("failed", "bundle_missing_global_name")
    assert "engineBundle" not in result


@pytest.mark.parametrize(
    ("code", "sent"), [("calls", "quota_used"), ("bad_key", "llm_error"), ("unsafe_prompt", "unsafe_prompt")]
)
def test_a_setting_maps_our_reasons_onto_the_backends(settings, code, sent):
    settings.CALLBACK_REASONS = {"budget_exceeded": "quota_used", "*": "llm_error"}

    assert reasons.failure_reason(code) == sent


def test_every_failure_reason_is_documented():
    assert all(f"`{reason}`" in MANUAL for reason in [*reasons.THEIRS, *reasons.OURS, reasons.THE_REST])
    assert [code for code in Reason if reasons.failure_reason(code) == reasons.THE_REST] == ["review_unreadable"]
