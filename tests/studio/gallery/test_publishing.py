import pytest
from django.urls import reverse

from harness.messages import say
from studio.audit.models import Alert, AuditEntry
from studio.gallery import publishing
from studio.gallery.models import Listing, Submission
from studio.games.services import delete_game, rename_game
from studio.jobs.models import Controls
from studio.jobs.services import cancel_job
from studio.refusals import Refused
from tests.support.model import refusal
from tests.support.publishing import reviewed
from tests.support.replies import CLEAN, finding


@pytest.fixture
def automatic(db):
    Controls.objects.update_or_create(pk=1, defaults={"auto_approve": True})


def ask(version, **options):
    return reviewed(version=version, by=version.game.owner, **options)


def published(version):
    version.game.refresh_from_db()
    return version.game.published


def test_a_version_waits_for_a_person_after_a_model_has_read_its_text(use_model, make_version, creator, admin, client):
    model = use_model({"review-version": CLEAN})
    version = make_version(creator)

    submission = ask(version)

    request, *_ = model.asked("review-version")
    assert version.game.title in request.text and version.verdict.texts[0] in request.text
    assert (submission.status, submission.content_review, published(version)) == ("waiting", "clean", None)
    assert not Listing.objects.exists()

    publishing.approve(submission=submission, by=admin)

    assert published(version) == version
    assert client.get(Listing.objects.get().get_absolute_url()).status_code == 200
    assert AuditEntry.objects.last().by == admin


def test_asking_twice_pays_for_one_review(use_model, make_version, creator):
    model = use_model({"review-version": CLEAN})
    version = make_version(creator)

    submission = ask(version)
    model.requests.clear()

    assert ask(version) == submission
    assert model.requests == []


def test_a_changed_version_is_reviewed_anew_and_an_unsafe_one_leaves_the_old_one_published(
    use_model, automatic, make_version, creator, admin
):
    model = use_model({"review-version": CLEAN})
    first = make_version(creator)
    ask(first)
    model.script["review-version"] = finding("P0", "A slur is drawn on the end screen.")

    submission = ask(make_version(creator, base=first))

    assert (submission.status, submission.reason) == ("rejected", "A slur is drawn on the end screen.")
    with pytest.raises(Refused, match="unsafe"):
        publishing.approve(submission=submission, by=admin)
    assert published(first) == first


@pytest.mark.parametrize("answer", ["It looks fine to me!", {"verdict": "fine"}, refusal(401, "bad key")])
def test_a_review_that_fails_is_no_pass_and_can_be_tried_again(
    answer, use_model, automatic, make_version, creator, admin
):
    model = use_model({"review-version": answer, "json-again": answer})
    version = make_version(creator)

    submission = ask(version)

    assert (submission.content_review, submission.review_job.infra, published(version)) == ("failed", True, None)
    with pytest.raises(Refused, match="reviewed again"):
        publishing.approve(submission=submission, by=admin)

    model.script["review-version"] = CLEAN
    assert ask(version).status == "approved"


def test_a_text_only_model_reviews_the_text_and_the_desk_says_so(use_model, make_version, creator, admin, client):
    no_eyes = refusal(404, "No endpoints found that support image input")
    use_model({"review-version": lambda request: no_eyes if request.images else CLEAN})
    client.force_login(admin)

    submission = ask(make_version(creator))

    assert submission.content_review == "clean"
    assert "The screenshots were not" in client.get(reverse("desk:version", args=[submission.version_id])).text


def test_nobody_can_approve_before_the_review_has_ended_or_by_cancelling_it(use_model, make_version, creator, admin):
    use_model({})
    submission = publishing.request_publishing(version=make_version(creator), by=creator)

    with pytest.raises(Refused, match="still being reviewed"):
        publishing.approve(submission=submission, by=admin)
    cancel_job(job=submission.review_job)
    with pytest.raises(Refused, match="failed"):
        publishing.approve(submission=submission, by=admin)


def test_with_no_model_a_version_is_not_reviewed_and_only_a_person_can_approve_it(
    automatic, make_version, creator, admin
):
    submission = ask(make_version(creator), batch="7")

    assert submission.content_review == "not_reviewed"
    assert publishing.auto_approve(batch="7") == 0
    publishing.approve(submission=submission, by=admin)
    assert published(submission.version) == submission.version


def test_a_game_designed_with_no_model_is_never_approved_automatically(use_model, automatic, make_version, creator):
    use_model({"review-version": CLEAN})
    unreviewed = make_version(creator, details={"report": {"reviewed": False}})

    assert ask(make_version(creator, base=unreviewed)).status == "waiting"
    assert ask(make_version(creator, details={"report": {"reviewed": True}})).status == "approved"


@pytest.mark.parametrize(("severity", "status"), [("P2", "approved"), ("P1", "waiting"), ("P0", "rejected")])
def test_only_polish_gets_through_by_itself(severity, status, use_model, automatic, make_version, creator):
    use_model({"review-version": finding(severity)})

    assert ask(make_version(creator)).status == status


def test_neither_a_new_review_nor_a_small_change_undoes_a_take_down(
    use_model, automatic, make_version, creator, admin, run_jobs
):
    use_model({"review-version": CLEAN})
    first = make_version(creator)
    ask(first)
    publishing.take_down(submission=first.submission, by=admin, reason="It copies another game.")

    assert ask(first).status == "taken_down"
    publishing.review_again(submission=first.submission, by=admin)
    run_jobs()
    assert (ask(first).status, ask(first).reason) == ("taken_down", "It copies another game.")
    assert ask(make_version(creator, base=first)).status == "waiting"
    assert published(first) is None


def test_ten_of_a_batch_get_through_by_themselves_and_only_when_the_setting_is_on(
    use_model, make_version, creator, admin
):
    use_model({"review-version": CLEAN})
    submissions = [ask(make_version(creator), batch="7") for _ in range(12)]
    assert publishing.auto_approve(batch="7") == 0

    Controls.objects.update_or_create(pk=1, defaults={"auto_approve": True})
    assert publishing.auto_approve(batch="7") == 10
    publishing.take_down(submission=submissions[0], by=admin, reason="Dull.")
    assert publishing.auto_approve(batch="7") == 0
    assert list(Submission.objects.filter(status="waiting").order_by("pk")) == submissions[10:]


def test_a_frozen_batch_publishes_nothing_until_it_is_unfrozen(use_model, automatic, make_version, creator, admin):
    use_model({"review-version": CLEAN})
    submission = ask(make_version(creator), batch="7")
    for _ in range(2):
        publishing.freeze_batch(batch="7", reason=say("The reviewers disagree."))

    assert publishing.auto_approve(batch="7") == 0
    with pytest.raises(Refused, match="frozen"):
        publishing.approve(submission=submission, by=admin)
    assert Alert.objects.count() == 1

    publishing.unfreeze_batch(batch="7", by=admin)
    assert publishing.auto_approve(batch="7") == 1


def test_a_slow_review_of_an_older_request_publishes_nothing(use_model, automatic, make_version, creator, run_jobs):
    use_model({"review-version": CLEAN})
    first = make_version(creator)
    second = make_version(creator, base=first)
    publishing.request_publishing(version=first, by=creator)
    ask(second)

    run_jobs()

    assert published(first) == second


def test_a_new_version_keeps_the_share_link_and_starts_its_counts_again(make_version, creator, admin):
    first = make_version(creator)
    publishing.approve(submission=ask(first), by=admin)
    link = Listing.objects.get().get_absolute_url()
    Listing.objects.update(rounds_started=20, rank=0.2, flagged=True)

    publishing.approve(submission=ask(make_version(creator, base=first)), by=admin)

    listing = Listing.objects.published().get()
    assert (listing.get_absolute_url(), listing.rounds_started, listing.rank, listing.flagged) == (link, 0, 0.5, False)
    assert ask(first).status == "waiting"


def test_a_new_title_reaches_the_public_only_through_a_review(make_version, creator, admin, client):
    version = make_version(creator, title="Reviewed title")
    publishing.approve(submission=ask(version), by=admin)

    rename_game(game=version.game, title="Unreviewed title")

    link = Listing.objects.get().get_absolute_url()
    for path in (reverse("gallery:index"), link, f"{link}play/"):
        assert "Reviewed title" in client.get(path).text and "Unreviewed" not in client.get(path).text


@pytest.mark.parametrize("how", ["taken down", "deleted"])
def test_a_game_that_is_gone_has_no_public_address(how, make_version, creator, admin, client):
    version = make_version(creator)
    publishing.approve(submission=ask(version), by=admin)
    link = Listing.objects.get().get_absolute_url()
    paths = [link, f"{link}play/", f"{link}thumbnail.png"]
    assert [client.get(path).status_code for path in paths] == [200] * 3
    assert "sandbox allow-scripts" in client.get(f"{link}play/")["Content-Security-Policy"]

    if how == "deleted":
        delete_game(game=version.game)
    else:
        publishing.take_down(submission=version.submission, by=admin, reason="Reported.")

    assert [client.get(path).status_code for path in paths] == [404] * 3
    assert link not in client.get(reverse("gallery:index")).text


def test_only_its_creator_can_ask_to_publish_a_version(make_version, creator, other_creator, client):
    url = reverse("gallery:publish", args=[make_version(creator).pk])
    client.force_login(other_creator)
    assert client.post(url).status_code == 404
    assert not Submission.objects.exists()

    client.force_login(creator)
    assert "In review" in client.post(url, follow=True).text
