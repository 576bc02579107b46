import pytest

from generation.runner.context import Context
from generation.runner.graph import END, Graph, Move, Node, State, run
from generation.runner.progress import StepStarted
from generation.runner.store import BUNDLE
from harness.judge.pipeline import Judge
from harness.messages import say
from tests.support.memory_store import MemoryStore
from tests.support.model import refusal
from tests.support.replies import code_route, starter_route


class Stopped(Exception):
    pass


def asked(run):
    return [request.prompt_id for request in run.model.requests]


def test_a_job_can_be_rerun_from_every_step_and_asks_only_what_follows(create):
    whole = create(code_route(), panel=False)
    prompts = {"design": ["design"], "review": ["review"], "code": ["code"], "panel": ["rules", "rules"]}

    for kept in range(len(whole.path) + 1):
        store = MemoryStore()
        store.steps, store.artifacts = whole.store.steps[:kept], dict(whole.store.artifacts)
        again = create(code_route(), store=store, panel=False)

        assert again.path == whole.path
        assert asked(again) == [prompt for node in whole.path[kept:] for prompt in prompts.get(node, [])]
        assert again.creation.judgement.bundle == whole.creation.judgement.bundle


def test_a_call_that_ended_before_its_step_was_stored_is_not_paid_twice(create):
    class Crashing(MemoryStore):
        crashes = 1

        def save(self, step, artifacts):
            if step.node == "code" and self.crashes:
                self.crashes -= 1
                raise Stopped
            super().save(step, artifacts)

    store, calls = Crashing(), []
    with pytest.raises(Stopped):
        create(code_route(), store=store, panel=False, models={"record": calls.append})

    resumed = create(code_route(), store=store, panel=False, models={"earlier": calls, "reusable": calls[-1:]})

    assert resumed.outcome.succeeded and asked(resumed) == ["rules", "rules"]
    assert set(resumed.creation.report.prompt_versions) == {"design", "review", "code", "rules"}


def test_an_exception_from_the_progress_callback_stops_the_run(create):
    def cancel(event):
        if isinstance(event, StepStarted) and event.node == "code":
            raise Stopped

    store = MemoryStore()
    with pytest.raises(Stopped):
        create(code_route(), store=store, context={"progress": cancel})

    assert store.steps[-1].node == "triage"


def test_a_gateway_fault_is_infra_uses_no_repair_and_can_be_retried(create):
    first = create(code_route(code="Nothing yet.", fix=refusal(503, "overloaded")))
    second = create(code_route(fix=code_route()["code"]), store=first.store, panel=False)

    assert (first.creation.report.decision, first.creation.report.repairs) == ("infra", 0)
    assert (second.creation.report.decision, second.creation.report.repairs) == ("accept", 1)


def test_a_missing_browser_is_infra_and_never_a_verdict(create, tmp_path):
    with Judge(browser=str(tmp_path / "no-browser")) as broken:
        run = create(starter_route(), route="starter", judge=broken)

    assert (run.outcome.reason, run.outcome.infra, run.creation.judgement) == ("harness_failed", True, None)


@pytest.mark.parametrize("route", ["code", "starter"])
def test_a_stored_bundle_that_was_not_the_one_played_is_infra_and_is_played_again(create, route):
    class Damaging(MemoryStore):
        damages = 1

        def save(self, step, artifacts):
            if BUNDLE in artifacts and self.damages:
                self.damages -= 1
                artifacts = {**artifacts, BUNDLE: artifacts[BUNDLE] + b";"}
            super().save(step, artifacts)

    script = code_route() | starter_route()
    first = create(script, route=route, store=Damaging())
    second = create(script, route=route, store=first.store)

    assert (first.outcome.reason, first.creation.report.decision) == ("checksum_mismatch", "infra")
    assert second.outcome.succeeded and asked(second) == []


def test_a_loop_stops_at_the_step_limit():
    spin = Node(say("Playing"), lambda state, context: Move("again"), {"again": "spin", "done": END})
    store = MemoryStore()

    _, outcome = run(Graph({"in": "spin"}, {"spin": spin}, 3), State(), Context(None, None, store), entry="in")

    assert (outcome.reason, len(store.steps)) == ("step_limit", 3)


def test_an_edge_to_nowhere_is_refused():
    with pytest.raises(ValueError, match="nowhere"):
        Graph({"in": "a"}, {"a": Node(say("Playing"), None, {"on": "nowhere"})}, 3)
