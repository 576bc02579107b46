from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from modify.change import ChangeError, Edit
from studio.changes import planning, services
from studio.changes.jobs import proof_of
from studio.games.models import Version
from studio.jobs.limits import allowance
from studio.jobs.models import Job, ModelCall
from studio.refusals import Refused
from tests.support.changes import GEMS, intent_plan, value_plan

BIGGER = [Edit(id="GEM_SIZE", value=90)]


def test_planning_makes_no_job_or_version_and_uses_no_quota(creator, base, use_model):
    use_model({"plan": value_plan("GEM_SIZE", 90)})

    turn = planning.propose(creator=creator, base=base, words="bigger gems")

    assert (turn.status, turn.plan.summary) == ("proposed", "GEM_SIZE: 80 → 90")
    assert (Job.objects.count(), Version.objects.count(), allowance(creator).used_today) == (0, 1, 0)
    assert ModelCall.objects.get().role == "classify"


def test_planning_is_rate_limited_before_the_model_is_asked(creator, base, use_model, settings):
    model, settings.PLANS_PER_MINUTE = use_model({"plan": value_plan("GEM_SIZE", 90)}), 2
    for _ in range(2):
        planning.propose(creator=creator, base=base, words="bigger gems")

    with pytest.raises(Refused, match="2 plans a minute"):
        planning.propose(creator=creator, base=base, words="bigger gems")
    assert len(model.requests) == 2


def test_a_follow_up_knows_its_own_branch_only(creator, base, grow, use_model):
    model = use_model({"plan": value_plan("GEM_SIZE", 90)})
    planning.propose(creator=creator, base=base, words="said at the root")
    planning.propose(creator=creator, base=grow(base), words="said on another branch")

    planning.propose(creator=creator, base=grow(base), words="a bit more")

    assert "said at the root" in model.requests[-1].text
    assert "said on another branch" not in model.requests[-1].text


def test_a_risky_plan_does_not_run_unconfirmed(creator, base, use_model):
    use_model({"plan": intent_plan("behavior", "add a combo")})
    turn = planning.propose(creator=creator, base=base, words="combo")

    with pytest.raises(Refused, match="must be confirmed"):
        services.confirm(creator=creator, turn=turn, confirmed=False)
    assert not Job.objects.exists()

    job = services.confirm(creator=creator, turn=turn, confirmed=True, intent="add a double combo")
    assert job.input["change"]["intent"] == "add a double combo"


def test_an_edited_value_is_checked_again_and_may_need_confirming(creator, base):
    turn = planning.propose_edits(creator=creator, base=base, edits=[Edit(id="ROUND_MS", value=5000)])

    with pytest.raises(ChangeError, match="ROUND_MS must be from"):
        services.confirm(creator=creator, turn=turn, confirmed=True, values={"ROUND_MS": 1})
    with pytest.raises(ChangeError, match="does not change GEM_SIZE"):
        services.confirm(creator=creator, turn=turn, confirmed=True, values={"GEM_SIZE": 90})
    with pytest.raises(Refused, match="must be confirmed"):
        services.confirm(creator=creator, turn=turn, confirmed=False, values={"ROUND_MS": 60000})
    assert services.confirm(creator=creator, turn=turn, confirmed=False).words == "Round length in ms → 5000"


def test_neither_a_cancelled_plan_nor_a_question_can_run(creator, base):
    turn = planning.propose_edits(creator=creator, base=base, edits=BIGGER)
    services.cancel(creator=creator, turn=turn)
    question = planning.propose(creator=creator, base=base, words="no model hears this")

    with pytest.raises(Refused, match="was cancelled"):
        services.confirm(creator=creator, turn=turn, confirmed=True)
    with pytest.raises(ChangeError, match="is a question"):
        services.confirm(creator=creator, turn=question, confirmed=True)


def test_a_double_click_runs_once(transactional_db, creator, base):
    turn = planning.propose_edits(creator=creator, base=base, edits=BIGGER)

    def click(index):
        try:
            if index % 2:
                return services.confirm(creator=creator, turn=turn, confirmed=True).pk
            return services.apply_edits_now(creator=creator, base=base, edits=[Edit(id="GEM_SIZE", value=50)]).pk
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        assert len(set(pool.map(click, range(6)))) == 2
    assert allowance(creator).used_today == 2


def test_another_creators_version_is_out_of_reach(creator, other_creator, base):
    turn = planning.propose_edits(creator=creator, base=base, edits=BIGGER)
    for service, arguments in [
        (planning.propose, {"base": base, "words": "faster"}),
        (planning.propose_edits, {"base": base, "edits": [Edit(id="NOPE", value=1)]}),
        (services.apply_edits_now, {"base": base, "edits": BIGGER}),
        (services.confirm, {"turn": turn, "confirmed": True}),
        (services.cancel, {"turn": turn}),
    ]:
        with pytest.raises(Refused, match="no such version"):
            service(creator=other_creator, **arguments)


def test_a_value_makes_a_preview_version_with_no_model_call(run_jobs, creator, base, grow, use_model):
    model, game = use_model({}), base.game
    game.published = grow(base)
    game.save()

    job = services.apply_edits_now(creator=creator, base=base, edits=BIGGER)
    run_jobs()

    job.refresh_from_db(), game.refresh_from_db()
    assert job.status == "succeeded", job.message
    assert (game.head, game.published.number, job.version.base_version) == (job.version, 2, game.published)
    assert job.version.files == GEMS | {"core.js": GEMS["core.js"].replace("= 80", "= 90")}
    assert (proof_of(job).objection, model.requests) == (None, [])


def test_a_job_whose_base_is_not_the_source_it_changed_makes_no_version(run_jobs, creator, base, make_version):
    job = services.apply_edits_now(creator=creator, base=base, edits=BIGGER)
    Job.objects.update(base_version=make_version(creator), placement="branch")

    run_jobs()

    job.refresh_from_db()
    assert (job.reason, job.version) == ("change_not_proven", None)
    assert not proof_of(job).assertions["lineage"].holds
