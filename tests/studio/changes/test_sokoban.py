"""Five changes to a sokoban that pass every gate, and are not what was asked for."""

from pathlib import Path

import pytest
from django.urls import reverse

from generation.asks import Ask
from generation.starters.kit import kit
from harness.project.files import RULES_FILE, read_project
from modify.change import Edit
from modify.values.constants import read_constants
from modify.values.edits import apply_edits
from studio.changes import planning
from studio.changes.jobs import proof_of
from studio.games.services import NewVersion, add_version, upload_build
from tests.support.changes import edits_reply, intent_plan, new_rules, rules_file, value_plan
from tests.support.replies import files_reply

LOGIC = "game-logic.js"
STEP = 'game.keyDown("ArrowLeft"); game.keyUp("ArrowLeft"); game.wait(400);'
UNDO = "The button puts the bear back"
UNDO_TEST = f"""(game) {{
  const start = game.view.hero.x;
  {STEP}
  game.tap(game.view.reset);
  game.expect(game.view.hero.x === start, "the bear stayed where it was");
}}"""
MUSIC = "A tune follows each step"
MUSIC_RULE = f""""{MUSIC}"(game) {{
  {STEP}
  game.expect(game.calls.some((call) => call.value === "lose"), "there was no tune");
}}"""
TUNE = "    state.slide = SLIDE_SECONDS;"
WITH_TUNE = f'{TUNE} audio.play("lose");'
BUTTON = '    if ((pointer.pressed && onButton) || input.wasPressed("Space")) return retry();'
DEAD_BUTTON = '    if (input.wasPressed("Space")) return retry();'
WALK = "    const result = move(state, letter);"


@pytest.fixture(scope="module")
def sokoban(remembering_judge):
    """As its creator has it by now: with a tune, two tuned values, and rules."""
    files = read_project(Path(__file__).parent / "sokoban") | kit()
    files = apply_edits(files, [Edit(id="GOAL_POINTS", value=25), Edit(id="ROUND_MS", value=20000)])
    files[LOGIC] = files[LOGIC].replace(TUNE, WITH_TUNE)
    files[RULES_FILE] = rules_file(f'"{UNDO}"{UNDO_TEST}', MUSIC_RULE)
    return files, remembering_judge.judge(files, seed=1)


@pytest.fixture
def store(transactional_db, creator):
    def store(files, judgement):
        assert judgement.verdict.passed, judgement.verdict.feedback
        asks = [Ask(says="add music", status="proved", rules=[MUSIC], proved_by=[MUSIC])]
        new = NewVersion(build=upload_build(files=files, judgement=judgement), origin="create", asks=asks)
        return add_version(owner=creator, game=None, base=None, words="推箱子, with music", new=new)

    return store


def assert_nothing_was_made(job, base):
    base.game.refresh_from_db()
    assert (job.reason, job.version, base.game.head) == ("change_not_proven", None, base), job.message


def test_a_renamed_variable_does_not_mend_the_undo_button(sokoban, store, remembering_judge, ask_for, chat, client):
    files = sokoban[0] | {LOGIC: sokoban[0][LOGIC].replace(BUTTON, DEAD_BUTTON), RULES_FILE: rules_file(MUSIC_RULE)}
    base = store(files, remembering_judge.judge(files, seed=1))
    renamed = files_reply({LOGIC: files[LOGIC].replace("onButton", "onUndoButton")}, "Undo works now.")
    script = {"plan": intent_plan("behavior", "Undo works"), "rules": new_rules(f'"[1] {UNDO}"{UNDO_TEST}')}

    job, _ = ask_for(base, "the undo button does nothing", script | {"rewrite": renamed, "fix": renamed})

    assert_nothing_was_made(job, base)
    proof, card = proof_of(job), chat(base)
    assert (proof.status, proof.assertions["tookEffect"].holds) == ("not_met", False)
    assert f"“{UNDO}” does not hold: the bear stayed where it was" in card and "verified" not in card
    replay = reverse("web:step_replay", args=[job.pk, proof.step])
    assert f"{replay}#run={proof.findings[0].run}" in card and client.get(replay).status_code == 200

    assert [client.post(reverse("changes:keep", args=[job.pk])).status_code for _ in range(2)] == [204, 204]
    base.game.refresh_from_db()
    kept = base.game.head
    assert (kept.number, kept.label) == (2, "playable") and "though the change failed its proof" in chat(kept)
    assert [(ask.says, ask.status) for ask in kept.asks] == [("add music", "proved"), ("Undo works", "not_met")]

    mended = edits_reply("The button is wired up.", LOGIC, (DEAD_BUTTON, BUTTON.replace("onButton", "onUndoButton")))
    script |= {"plan": intent_plan("behavior", "Wire the button"), "rewrite": mended}
    job, _ = ask_for(kept, "The game does not do this yet. Make it so: Undo works", script)

    assert job.version.label == "verified", job.version.standing
    assert [(ask.says, ask.proved_by) for ask in job.version.asks] == [
        ("add music", [MUSIC]),
        ("Wire the button", [UNDO]),
    ]
    assert 'data-before="broken" data-after="proved"' in chat(job.version)


def test_a_new_tile_may_not_break_undo_or_take_the_music(sokoban, store, ask_for, chat):
    base = store(*sokoban)
    slides = f""""[1] The bear slides over ice"(game) {{
      const start = game.view.hero.x;
      {STEP}
      game.expect(start - game.view.hero.x > 1.5 * core.CELL, "it went one cell");
    }}"""
    ice = (WALK, f'{WALK}\n    if (state.level === 0 && letter === "L") move(state, letter);')
    careless = edits_reply("Ice is in.", LOGIC, ice, (BUTTON, DEAD_BUTTON), (WITH_TUNE, TUNE))
    script = {"plan": intent_plan("behavior", "An ice tile"), "rules": new_rules(slides), "rewrite": careless}

    job, model = ask_for(base, "add an ice tile", script | {"fix": "DISPUTE 1: ice replaces it\nDISPUTE 2: so too"})

    assert [(rule.says, rule.before, rule.after) for rule in proof_of(job).rules] == [
        (UNDO, "proved", "broken"),
        (MUSIC, "proved", "broken"),
        ("The bear slides over ice", "broken", "proved"),
    ]
    assert_nothing_was_made(job, base)
    assert len(model.asked("rules")) == 1, "an earlier rule cannot be disputed"
    assert all(told in model.asked("rewrite")[0].text for told in (UNDO, MUSIC, "slides over ice", "with music"))
    assert "function walk" not in model.asked("rules")[0].text
    assert "there was no tune" in chat(base)


def test_a_level_that_cannot_be_solved_is_a_finding(sokoban, store, ask_for, chat, api):
    base = store(*sokoban)

    job, model = ask_for(base, "a harder last level", {"plan": value_plan("LEVELS.3.boxes.1", [0, 0], kind="level")})

    assert_nothing_was_made(job, base)
    assert "and now wins none" in chat(base) and len(model.requests) == 1
    kept = api.get(f"/versions/{api.post(f'/jobs/{job.pk}/keep', {}).json()['versionId']}").json()
    assert (kept["label"], kept["asks"][-1]["kind"], kept["asks"][-1]["status"]) == ("playable", "win", "not_met")


def test_what_the_model_cannot_do_is_said_and_not_made(sokoban, store, ask_for, chat, creator, use_model):
    base = store(*sokoban)
    script = {"plan": intent_plan("behavior", "Save the level"), "rules": "I see no way to test this."}

    job, _ = ask_for(base, "save my level", script | {"rewrite": "CANNOT: a game has nowhere to save to."})

    assert_nothing_was_made(job, base)
    assert "cannot do this: a game has nowhere to save to." in chat(base) and "Keep it anyway" not in chat(base)

    pretence = edits_reply("I cannot save, so I tidied up.", LOGIC, (WALK, WALK.replace("const", "let")))
    job, _ = ask_for(base, "save my level", script | {"rewrite": pretence})

    assert (job.version.label, job.version.asks[-1].status) == ("playable", "not_checked")
    assert all(said in chat(base) for said in ("I cannot save, so I tidied up.", "Not checked", "not verified"))

    use_model(
        {"plan": intent_plan("behavior", "Save", asks=[{"says": "save online", "cannot": "There is no network."}])}
    )
    plan = planning.propose(creator=creator, base=base, words="save my level online").plan
    assert (plan.mode, str(plan.clarify)) == (None, "This cannot be done here. There is no network.")


def test_a_rule_change_leaves_tuned_values_as_they_were(sokoban, store, ask_for, chat):
    files, base = sokoban[0], store(*sokoban)
    rule = f""""[1] A step scores"(game) {{
      const {{ STEP_POINTS = 1 }} = {{ ...core }};
      {STEP}
      game.expect(game.view.score === STEP_POINTS, `the score is ${{game.view.score}}`);
    }}"""
    core = apply_edits(files, [Edit(id="GOAL_POINTS", value=10), Edit(id="ROUND_MS", value=45000)])["core.js"]
    logic = files[LOGIC].replace(WITH_TUNE, f"{WITH_TUNE} award(state.hero, STEP_POINTS);")
    written = {
        "core.js": f"{core}export const STEP_POINTS = 2; // 每步得分 [0..5]\n",
        LOGIC: logic.replace("TIME_POINTS,", "TIME_POINTS, STEP_POINTS,", 1),
    }
    plan = intent_plan("behavior", "Each step scores", files=["core.js"])

    job, _ = ask_for(base, "steps score", {"plan": plan, "rules": new_rules(rule), "rewrite": files_reply(written)})

    values = {name: constant.value for name, constant in read_constants(job.version.files).items()}
    assert (values["GOAL_POINTS"], values["ROUND_MS"], values["STEP_POINTS"]) == (25, 20000, 2)
    assert (job.version.label, proof_of(job).status) == ("verified", "proved")
    assert proof_of(job).restored == ["ROUND_MS", "GOAL_POINTS"] and "they were put back" in chat(base)
