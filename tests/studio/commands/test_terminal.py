import json
import signal
import subprocess
import sys

import pytest

from generation.starters.kit import kit
from harness.project.files import read_project, write_project
from harness.verdict import SHOTS
from studio.cli import main
from studio.jobs.models import Job
from tests.support.model import ScriptedModel, refusal
from tests.support.replies import GAME, code_route, files_reply
from tests.support.servers import NINEGATE, clean_environment, ninegate, started, wait_until

WHOLE = kit() | GAME
THROWING = WHOLE | {"render.js": GAME["render.js"] + "\nthrow new Error('\\u001b[2J no');\n"}


@pytest.fixture
def here(capsys, monkeypatch):
    """Run a command in this process, whose judge is warm. Returns its status, output and errors."""
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "tests.settings")
    monkeypatch.setattr("django.setup", lambda: None)
    handler = signal.getsignal(signal.SIGTERM)
    yield lambda *words: (main(list(map(str, words))), *capsys.readouterr())
    signal.signal(signal.SIGTERM, handler)


def test_help_and_check_do_not_load_what_they_do_not_need():
    program = (
        "import sys, studio.cli; assert 'pydantic' not in sys.modules;"
        "import studio.commands.check; assert 'django' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_check_prints_a_line_for_each_folder_in_order(here, tmp_path):
    good, bad, empty = (tmp_path / name for name in ("good", "bad", "empty"))
    write_project(WHOLE, good)
    write_project(THROWING, bad)
    empty.mkdir()

    status, out, _ = here("check", good, bad, empty, "--json", "--seed", 7, "--evidence", tmp_path / "out")

    lines = [json.loads(line) for line in out.splitlines()]
    assert status == 1
    assert [(line["game"], line["pass"], line["stage"]) for line in lines] == [
        (str(good), True, "play"),
        (str(bad), False, "play"),
        (str(empty), False, "validate"),
    ]
    assert lines[0]["roundMs"] > 0 and lines[0]["wallMs"] > 0 and lines[0]["seed"] == 7
    assert lines[1]["gates"]["A"]["status"] == "fail" and "render.js" in lines[1]["feedback"]
    assert {path.name for path in (tmp_path / "out/good").iterdir()} >= {"verdict.json", *SHOTS}


def test_check_keeps_a_games_escape_codes_off_the_terminal(here, tmp_path):
    write_project(THROWING, tmp_path)

    status, out, _ = here("check", tmp_path)

    assert status == 1 and "FAILED at play" in out and "[2J no" in out and "\x1b" not in out


def test_check_with_no_browser_or_no_folder_is_no_verdict(tmp_path):
    write_project(WHOLE, tmp_path)
    env = clean_environment(tmp_path / "data", NINEGATE_BROWSER="/no/browser")

    result = ninegate("check", tmp_path, tmp_path, tmp_path / "absent", "--json", env=env)

    assert result.returncode == 2
    assert [json.loads(line)["infra"] for line in result.stdout.splitlines()] == [True] * 3
    no_browser, no_folder = result.stderr.splitlines()
    assert "/no/browser was not found" in no_browser and "absent cannot be read" in no_folder


def test_create_with_no_model_says_so_and_overwrites_nothing(here, transactional_db, tmp_path):
    status, out, progress = here("create", "chess", "--out", tmp_path)

    assert status == 0 and "Building and playing" in progress
    assert "with no model" in out and "only the nearest" in out
    assert read_project(tmp_path) == Job.objects.get().version.files
    assert "__GameBundle" in (tmp_path / "index.html").read_text()

    status, _, errors = here("create", "a cat", "--out", tmp_path)
    assert (status, Job.objects.count()) == (1, 1) and "already holds" in errors


def test_create_that_gives_up_leaves_its_evidence_but_no_page(here, transactional_db, use_model, tmp_path):
    use_model(code_route(code=files_reply(THROWING), fix=files_reply(THROWING)))

    status, out, _ = here("create", "pop balloons", "--out", tmp_path, "--json")

    result = json.loads(out)
    assert (status, result["pass"], result["reason"], result["costDollars"]) == (1, False, "not_runnable", None)
    assert not json.loads((tmp_path / "verdict.json").read_text())["pass"]
    assert (tmp_path / "render.js").exists() and not (tmp_path / "index.html").exists()


@pytest.mark.parametrize(("idea", "words"), [("", "The idea is empty"), ("鱼" * 20_001, "the limit is 20000")])
def test_create_refuses_a_bad_idea_in_one_line(here, transactional_db, tmp_path, idea, words):
    status, out, errors = here("create", idea, "--out", tmp_path / "game", "--json")

    assert (status, json.loads(out)["pass"], json.loads(out)["reason"]) == (1, False, "invalid")
    assert len(errors.splitlines()) == 1 and words in errors
    assert not (tmp_path / "game").exists()


def test_an_interrupted_create_cancels_its_job(studio_env, tmp_path):
    command = [*NINEGATE, "create", "a cat", "--out", tmp_path]
    with (
        ScriptedModel(code_route(), delay_seconds=170) as model,
        started(command, env=studio_env | model.environment) as process,
    ):
        wait_until(lambda: model.requests)

    assert (process.returncode, Job.objects.get().status) == (130, "cancelled")


def test_invite_prints_a_link_that_works(here, transactional_db, client):
    status, out, _ = here("invite", "someone", "--admin", "--level", "pro")

    assert status == 0
    assert b'type="password"' in client.get(out.strip(), follow=True).content
    assert "standard, trial, pro" in here("invite", "someone", "--level", "gold")[2]


def test_doctor_names_the_one_thing_that_fails(here, transactional_db, use_model):
    use_model({"*": [refusal(401, "Incorrect API key"), "ready"]})

    status, out, _ = here("doctor")

    assert status == 1
    assert [line.split(":")[0] for line in out.splitlines() if not line.startswith("ok")] == ["FAIL  model scripted"]
    assert here("doctor")[0] == 0
