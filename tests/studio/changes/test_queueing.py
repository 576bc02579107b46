"""A change lands on the version that is current when it runs."""

import pytest
from django.urls import reverse

from modify.change import Edit
from modify.values.edits import apply_edits
from studio.changes import planning, services
from studio.games.models import Version
from studio.games.services import NewVersion, add_version, move_head, rename_game, upload_build
from studio.jobs import lifecycle
from studio.jobs.limits import allowance
from studio.jobs.models import Job
from studio.jobs.running import run_job
from studio.jobs.services import cancel_job, rerun_job, retry_job, start_check
from tests.support.callers import Caller
from tests.support.changes import COMBO_LOGIC, COMBO_REPLY, GEMS, intent_plan, value_plan


def edits(**values):
    return [Edit(id=id, value=value) for id, value in values.items()]


def head_of(version):
    version.game.refresh_from_db()
    return version.game.head


def ran(job):
    run_job(job.pk)
    return Job.objects.get(pk=job.pk)


@pytest.fixture
def save(creator, base):
    return lambda **values: services.apply_edits_now(creator=creator, base=base, edits=edits(**values))


@pytest.fixture
def second(creator, base, gems_judgement):
    """The current version, whose gems are 60 wide."""
    build = upload_build(files=apply_edits(GEMS, edits(GEM_SIZE=60)), judgement=gems_judgement)
    return add_version(owner=creator, game=base.game, base=base, words="", new=NewVersion(build=build, origin="edit"))


def test_a_value_a_rewrite_and_a_hand_edit_wait_their_turn_and_all_arrive(creator, base, save, use_model):
    use_model({"plan": intent_plan("behavior", "Add a combo."), "rewrite": COMBO_REPLY})
    turn = planning.propose(creator=creator, base=base, words="combo")
    by_hand = GEMS | {"core.js": GEMS["core.js"].replace("= 10;", "= 20;")}
    jobs = [
        save(GEM_SIZE=60),
        services.confirm(creator=creator, turn=turn, confirmed=True),
        start_check(owner=creator, files=by_hand, base_version=base),
    ]

    assert allowance(creator).active == 1
    assert not run_job(jobs[2].pk)
    assert [ran(job).version.base_version.number for job in jobs] == [1, 2, 3]
    both = apply_edits(GEMS, edits(GEM_SIZE=60, GEM_POINTS=20))
    assert head_of(base).files == both | {"game-logic.js": COMBO_LOGIC}


def test_a_collision_is_free_and_a_hand_edit_keeps_both_texts(creator, base, second, save):
    tuned = ran(save(GEM_SIZE=50))
    by_hand = ran(start_check(owner=creator, files=apply_edits(GEMS, edits(GEM_SIZE=70)), base_version=base))
    same = ran(save(GEM_SIZE=60))

    assert str(tuned.message) == "This collides with version 2. Gem size is now 60, no longer 80."
    assert (by_hand.reason, by_hand.base_version, same.reason) == ("collision", second, "not_applicable")
    assert "core.js at line 3" in str(by_hand.message)
    assert all(f"GEM_SIZE = {size}" in by_hand.input["files"]["core.js"] for size in (60, 70))
    assert (head_of(base), allowance(creator).used_today) == (second, 0)


def test_a_plan_left_open_through_go_back_lands_there_and_an_admins_rerun_moves_nothing(creator, base, second):
    turn = planning.propose_edits(creator=creator, base=second, edits=edits(GEM_POINTS=20))
    move_head(version=base)

    job = ran(services.confirm(creator=creator, turn=turn, confirmed=True))
    assert head_of(base).files == apply_edits(GEMS, edits(GEM_POINTS=20))

    move_head(version=base)
    assert ran(rerun_job(job=job, from_step=job.steps.count())).version.base_version == base
    assert head_of(base) == base


def test_going_back_while_a_change_runs_stands(client, creator, base, second):
    job = services.apply_edits_now(creator=creator, base=second, edits=edits(GEM_POINTS=20))
    client.force_login(creator)

    run_job(job.pk, watch=lambda event: move_head(version=base))

    assert (head_of(base), Version.objects.get(number=3).base_version) == (base, second)
    assert "not part of the current version" in client.get(reverse("changes:conversation", args=[base.pk])).text


def test_only_a_version_opened_on_purpose_or_named_through_the_api_branches(client, creator, base, second):
    def plan(version, **body):
        plan = Caller.of(creator).post(
            "/modify/plan", {"baseVersionId": version.pk, "edits": [{"id": "GEM_POINTS", "value": 9}]} | body
        )
        return plan.json()["branch"], plan.json()["baseVersionId"]

    assert [plan(base), plan(second)] == [(True, base.pk), (False, second.pk)]
    assert [plan(base, branch=False), plan(second, branch=True)] == [(False, second.pk), (True, second.pk)]

    client.force_login(creator)
    for values in {"config:GEM_POINTS": "20"}, {"config:ROUND_MS": "3000"}:
        client.post(reverse("changes:tune", args=[base.pk]) + "?branch", values)
    assert [ran(job).version.base_version.number for job in Job.objects.order_by("id")] == [1, 3]
    assert head_of(base).files == apply_edits(GEMS, edits(GEM_POINTS=20, ROUND_MS=3000))


def test_an_out_of_date_page_cannot_go_back(client, creator, base, second, grow):
    client.force_login(creator)
    seen = (
        client.get(reverse("changes:history", args=[base.game_id])).text.split('name="seen" value="')[1].split('"')[0]
    )
    third = grow(second)

    answer = client.post(reverse("changes:go_back", args=[base.pk]), {"seen": seen}, follow=True)

    assert head_of(base) == third and "The current version is version 3" in answer.text


def test_a_change_that_is_made_on_try_again_says_so(client, creator, base, save):
    job = save(GEM_SIZE=60)
    lifecycle.end(Job.objects.filter(pk=job.pk), lifecycle.CRASHED)
    client.force_login(creator)
    url = reverse("changes:conversation", args=[base.pk])
    assert "The change was not made" in client.get(url).text

    ran(retry_job(job=Job.objects.get()))

    log = client.get(url).text
    assert "not made" not in log and log.count("Version 2") == 1


def test_a_version_is_named_by_its_words_only_while_they_say_what_was_done(creator, base, use_model):
    model = use_model({})

    def name(words, plan, **amended):
        model.script["plan"] = plan
        turn = planning.propose(creator=creator, base=base, words=words)
        if turn.plan.mode:
            cancel_job(job=(job := services.confirm(creator=creator, turn=turn, confirmed=True, **amended)))
            return job.words

    assert name("size 90", value_plan("GEM_SIZE", 90)) == "size 90"
    assert name("size 90", value_plan("GEM_SIZE", 90), values={"GEM_SIZE": 70}) == "Gem size → 70"
    assert name("a combo", intent_plan("behavior", "Add a combo."), intent="Add a timer.") == "Add a timer."
    name("better", {"category": "unclear", "clarify": "Bigger, or a new look?"})
    assert name("the second", value_plan("gem", "<svg width='8' height='8'/>", kind="asset")) == "New picture for gem"


def test_the_title_follows_a_remake_and_going_back_unless_the_creator_chose_it(creator, base):
    new = NewVersion(build=base.build, origin="remake", title="Balloons")
    remake = add_version(owner=creator, game=base.game, base=base, words="balloons", new=new)
    assert head_of(base).game.title == "Balloons"

    move_head(version=base)
    assert head_of(base).game.title == "Gem Cave"

    rename_game(game=base.game, title="Mine")
    move_head(version=remake)
    assert head_of(base).game.title == "Mine"
