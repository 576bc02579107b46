import json
import signal
import subprocess
import threading

from studio.jobs.models import Job
from tests.support.batches import batch_script, fill, idea_in, review
from tests.support.model import ScriptedModel
from tests.support.servers import NINEGATE, ninegate, started, wait_until


def test_a_batch_that_was_killed_goes_on_and_pays_for_nothing_twice(studio_env, tmp_path):
    file, out = tmp_path / "ideas.csv", tmp_path / "out"
    file.write_bytes("三月;\r\n\r\n编号;创意\r\n1;小朋友戳气球\r\n".encode("gbk"))
    reviewing = threading.Event()

    def hang(request):
        reviewing.set()
        model.closed.wait()
        return "too late"

    with ScriptedModel(batch_script(review=[hang, review])) as model:
        env = studio_env | model.environment
        with started([*NINEGATE, "batch", file], env=env, stderr=subprocess.DEVNULL) as first:
            assert reviewing.wait(120)
            first.kill()
            first.wait()
        Job.objects.update(lease_until=None)  # Rather than wait for the dead process's leases to lapse.
        result = ninegate("batch", file, "--json", "--out", out, env=env)

    assert result.returncode == 0, result.stderr
    figures = json.loads(result.stdout)
    assert [figures[name] for name in ("submitted", "accepted", "killed", "infra")] == [1, 1, 0, 0]
    assert (figures["costDollars"], figures["calls"]) == (None, len(model.requests) - 1)
    assert [idea_in(request) for request in model.asked("fill")] == ["小朋友戳气球"]
    (line,) = map(json.loads, (out / "ledger.jsonl").read_text(encoding="utf-8").splitlines())
    assert (line["idea"], line["decision"], line["runnableOk"]) == ("小朋友戳气球", "accept", True)
    assert "100%" in (out / "report.html").read_text(encoding="utf-8")


def test_ctrl_c_waits_for_the_call_under_way_and_reports_its_cost(studio_env, tmp_path):
    (file := tmp_path / "ideas.txt").write_text("unsafe yak")
    stopping = threading.Event()
    with ScriptedModel(batch_script(fill=lambda request: stopping.wait(120) and fill(request))) as model:
        command, pipes = [*NINEGATE, "batch", file, "--json"], {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        with started(command, env=studio_env | model.environment, text=True, **pipes) as process:
            wait_until(lambda: model.requests)
            process.send_signal(signal.SIGINT)
            assert any("Stopping" in line for line in process.stderr)
            stopping.set()
            figures = json.loads(process.communicate()[0])
    assert (process.returncode, figures["status"], figures["costDollars"]) == (1, "stopped", None)
    assert figures["calls"] == len(model.requests)


def test_a_trial_tests_the_model_and_fails_one_that_writes_no_game(studio_env):
    with ScriptedModel({"*": "I would rather not."}) as model:
        result = ninegate("trial", env=studio_env | model.environment)

    assert result.returncode == 1, result.stderr
    assert "did not name its colours" in result.stderr
    assert result.stdout.splitlines()[1].split()[:4] == ["scripted", "0", "of", "5"]
