"""Replays jobs whose replies a real model wrote."""

import pytest

from generation.state import Request
from studio.jobs.running import run_job
from studio.jobs.services import Terms, start_create
from tests.support.exchanges import EXCHANGES, keep, load
from tests.support.replies import code_route


def replay(create, folder):
    about, script = load(folder)

    run = create(script, idea=about["idea"])

    assert [f"{step.node}: {step.edge}" for step in run.store.steps] == about["steps"]
    assert run.outcome.succeeded
    return run


@pytest.mark.parametrize("folder", sorted(EXCHANGES.glob("*/")), ids=lambda folder: folder.name)
def test_a_kept_exchange_still_takes_the_same_path_to_a_verified_game(create, folder):
    replay(create, folder)


def test_a_small_arcade_idea_costs_under_32000_tokens(create):
    run = replay(create, EXCHANGES / "frog")
    replies = [path.read_text("utf-8") for path in (EXCHANGES / "frog").glob("*.md")]

    assert sum(map(len, [*replies, *(request.text for request in run.model.requests)])) / 4 < 32_000


@pytest.mark.django_db(transaction=True)
def test_a_stored_job_can_be_kept_and_replayed(create, creator, use_model, tmp_path):
    use_model(code_route(code="Nothing yet.", fix=code_route()["code"]))
    job = start_create(owner=creator, request=Request(idea="balloons"), terms=Terms(inline=True))
    run_job(job.pk)

    keep(job, tmp_path / "balloons")

    replay(create, tmp_path / "balloons")
