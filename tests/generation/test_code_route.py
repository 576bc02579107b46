import json
import threading

import pytest

from generation.llm import Limits
from generation.runner.progress import GateJudged, ShotTaken, StepStarted, TextWritten
from harness.project.files import checksum
from harness.verdict import SHOTS
from tests.support.model import refusal
from tests.support.replies import GAME, SHIP, SPEC, code_route, design_reply, files_reply

LOGIC = GAME["game-logic.js"]
MENDED = files_reply({"game-logic.js": LOGIC}, "A tap on nothing threw.")
FIX_WANTED = {**SHIP, "score": 4, "matchesIdea": False, "verdict": "fix", "fix": "Call it Party Pop."}


def with_logic(first_line):
    """The game, with a line put at the top of `step`."""
    assert "function step(dt) {" in LOGIC
    return LOGIC.replace("function step(dt) {", f"function step(dt) {{\n{first_line}")


THROWS = with_logic("state.missing.length;")


def coded(logic):
    return files_reply(GAME | {"game-logic.js": logic})


def test_a_failed_gate_is_repaired_and_the_game_passes(create, judge):
    events = []

    run = create(code_route(code=coded(THROWS), fix=MENDED), judge=judge, context={"progress": events.append})

    assert " ".join(run.path) == "design review triage code build play repair build play panel decide"
    assert run.outcome.succeeded
    report, judgement = run.creation.report, run.creation.judgement
    assert (report.decision, report.repairs, report.runnable_ok, report.reviewed) == ("accept", 1, True, True)
    assert run.creation.files["game-logic.js"] == LOGIC
    assert checksum(judgement.bundle) == judgement.verdict.checksum
    assert set(SHOTS) < set(judgement.evidence)
    assert judgement.verdict.gates["I"].status == "skip"
    feedback = run.model.asked("fix")[0].text.split("The failure to mend now")[1]
    line = THROWS.split("\n").index("state.missing.length;") + 1
    assert "Gate B" in feedback and f"game-logic.js:{line}" in feedback
    assert "Repair 1: mending gate B (no errors)" in [str(e.title) for e in events if isinstance(e, StepStarted)]
    assert design_reply() in [event.text for event in events if isinstance(event, TextWritten)]
    assert {GateJudged, ShotTaken} < set(map(type, events))


def test_it_gives_up_after_five_repairs_and_keeps_the_evidence(create):
    fixes = [files_reply({"game-logic.js": with_logic(f"Math.random({n});")}, f"Idea number {n}.") for n in range(5)]

    run = create(code_route(code=coded(THROWS), fix=fixes))

    assert (run.outcome.reason, run.outcome.infra, run.creation.report.decision) == ("not_runnable", False, "kill")
    assert "after 5 repairs" in str(run.outcome.message) and "Math.random" in str(run.outcome.message)
    assert len(run.model.asked("fix")) == 5
    assert "fill" not in run.path and "play_starter" not in run.path
    assert run.creation.judgement.verdict.failed_gates == ["B"]
    last = run.model.asked("fix")[-1].text
    assert "Gate B" in last and all(f"Idea number {n}." in last for n in range(4))


def test_it_stops_early_when_the_same_code_fails_the_same_way(create):
    run = create(code_route(code=coded(THROWS), fix=files_reply({"game-logic.js": THROWS})))

    assert run.creation.report.repairs == 1
    assert "same code failed in the same way" in str(run.outcome.message)


def test_a_repair_cannot_pass_by_weakening_the_spec(create):
    strict = {**SPEC, "assertAfterPlay": [*SPEC["assertAfterPlay"], {"path": "score", "op": "gte", "value": 99}]}
    game = {name: text for name, text in GAME.items() if name != "play-spec.json"}
    weaker = files_reply({"play-spec.json": json.dumps(SPEC)})

    run = create(code_route(design=design_reply(strict), code=files_reply(game), fix=weaker))

    assert run.outcome.reason == "not_runnable"
    assert '"value": 99' in run.creation.files["play-spec.json"]
    assert '"score gte" is dropped or loosened' in run.model.asked("fix")[1].text


def test_each_stage_gives_its_own_feedback(create):
    without_render = files_reply({name: text for name, text in GAME.items() if name != "render.js"})
    joined_and_nested = "````markdown\n" + without_render.replace("```\n\n### ", "```### ") + "\n````"
    fixes = [
        files_reply({"render.js": GAME["render.js"], "game-logic.js": with_logic("setTimeout(reset, 5);")}),
        files_reply({"game-logic.js": with_logic("ROUND_MS = 1;")}),
        files_reply({"game-logic.js": "export default function createGame(ctx) {\n  // ... existing code ...\n}"}),
        MENDED,
    ]

    run = create(code_route(code=joined_and_nested, fix=fixes))

    attempts = run.creation.state.attempts
    assert [attempt.failure.stage for attempt in attempts[:4]] == ["extract", "validate", "build", "extract"]
    told = [request.text.split("The failure to mend now")[1] for request in run.model.asked("fix")]
    for text, expected in zip(
        told, ["missing: render.js", "setTimeout", "ROUND_MS = 1;", "leaves code out"], strict=True
    ):
        assert expected in text
    assert attempts[3].source_hash == attempts[2].source_hash
    assert run.outcome.succeeded


def test_an_unreadable_gatespec_is_asked_for_again_once(create):
    again = create(code_route(design=["Title: Pop\nNo JSON here.", design_reply()]))
    never = create(code_route(design=design_reply({"driver": {"type": "tap-everything"}})))

    assert again.outcome.succeeded
    assert "does not end in a gatespec" in again.model.asked("design")[1].text
    assert (never.outcome.reason, never.creation.report.structure_ok) == ("config_invalid", False)
    assert [request.prompt_id for request in never.model.requests] == ["design", "design"]


@pytest.mark.parametrize("junk", ["\0", "{x}{{"])
def test_broken_characters_in_any_reply_end_the_job_cleanly(create, junk):
    script = code_route(
        design=design_reply(title=f"Pop {junk}").replace('"audio."', f'"audio.{junk}"'),
        review='{"findings": [{"severity": "P2", "issue": "a%s"}]}'.replace("%s", junk),
        code=coded(f"// JUNK\nMath.random();\n{LOGIC}").replace("JUNK", junk),
        fix=f"Sorry {junk}",
    )

    run = create(script)

    assert run.outcome.reason in ("not_runnable", "config_invalid", "review_unreadable")
    assert run.creation.report.model_dump_json() and all(step.model_dump_json() for step in run.store.steps)


def test_an_empty_reply_is_no_verdict_on_the_game(create):
    run = create(code_route(code="<think>Let me see"))

    assert (run.outcome.reason, run.creation.report.decision) == ("unreadable_reply", "infra")


def test_the_designs_example_and_the_required_checks_reach_the_coder(create):
    lax = {"driver": SPEC["driver"], "expectLatch": False}

    run = create(code_route(design=design_reply(lax, example="**sorter**"), code=refusal(401, "bad key")))

    request = run.model.asked("code")[0].text
    assert "One whole drag" in request
    spec = json.loads(request.split("```json")[-1].split("```")[0])
    assert (spec["expectLatch"], spec["expectBeatsIdle"], spec["visible"]) == (True, True, ["targets"])


def test_the_soft_check_advises_and_fails_nothing(create):
    stray = "\nexport const strayNumber = 417;\n"
    run = create(code_route(code=coded(THROWS + stray), fix=files_reply({"game-logic.js": LOGIC + stray})))

    assert "Tunable numbers belong in core.js" in run.model.asked("fix")[0].text
    assert run.outcome.succeeded and run.creation.report.advice


def test_the_panel_asks_both_personas_at_once(create):
    both = threading.Barrier(2, timeout=60)

    def answer(request):
        both.wait()
        return SHIP

    run = create(code_route(player_text=answer, player_vision=answer))

    assert set(run.creation.report.panel) == {"text", "vision"}
    assert len(run.model.asked("player-vision")[0].images) == 3
    assert run.creation.judgement.verdict.log[-1] in run.model.asked("player-text")[0].text


def test_a_fix_from_the_panel_buys_one_round(create):
    renamed = GAME["core.js"].replace("Balloon Pop", "Party Pop")

    run = create(code_route(player_text=FIX_WANTED, polish=files_reply({"core.js": renamed})))

    assert run.path[-5:] == ["panel", "polish", "play_polished", "look", "decide"]
    assert "Party Pop" in run.creation.judgement.verdict.texts
    assert run.outcome.succeeded and (run.creation.report.repairs, run.creation.report.cautions) == (0, [])


def test_text_that_cannot_be_read_buys_the_round_with_no_model_that_sees(create):
    print_small = "g.font = '9px serif'; g.fillText('Small print', 60, 900);"
    small = GAME["render.js"].replace("drawBackdrop(g, ctx);", f"drawBackdrop(g, ctx); {print_small}")
    code = files_reply(GAME | {"render.js": small})
    mended = files_reply({"render.js": small.replace("9px", "24px")})

    run = create(code_route(code=code, player_vision=refusal(400, "no images"), polish=mended))

    assert "“Small print”" in run.model.asked("polish")[0].text
    assert "Small print" in run.creation.judgement.verdict.texts
    assert "small" not in [note.kind for note in run.creation.judgement.verdict.legibility]


@pytest.mark.parametrize(
    "trouble",
    [
        {"player_text": FIX_WANTED, "polish": files_reply({"game-logic.js": THROWS})},
        {"player_text": FIX_WANTED, "polish": "I would rather not."},
        {"player_text": FIX_WANTED, "polish": refusal(500, "down")},
        {"player_text": "no JSON", "player_vision": refusal(500, "down")},
    ],
)
def test_the_build_that_passed_is_kept_whatever_the_panel_does(create, trouble):
    run = create(code_route(**trouble))

    assert run.outcome.succeeded
    assert run.creation.files["game-logic.js"] == LOGIC
    assert run.creation.judgement.verdict.passed
    assert ("panel doubts" in str(run.creation.report.cautions)) == ("polish" in trouble)


def test_a_limit_ends_the_job_but_not_one_that_has_passed(create):
    passed = create(code_route(), models={"limits": Limits(calls=3)})
    failing = create(code_route(code=coded(THROWS), fix=MENDED), models={"limits": Limits(calls=3)})

    assert passed.outcome.succeeded
    assert (failing.outcome.reason, failing.outcome.infra) == ("calls", False)
