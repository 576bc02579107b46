"""The review desk: the queue, one version with all its evidence, and the decision."""

from django.contrib import messages
from django.db.models import Prefetch
from django.http import HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from harness.messages import Message, say
from studio.audit.models import AuditEntry
from studio.database.storable import storable
from studio.desk.filters import QueueFilter
from studio.desk.trail import trail_of
from studio.gallery import links, publishing
from studio.gallery.models import Freeze, Link, Listing, Submission
from studio.gallery.standing import standing_of
from studio.games.models import Version
from studio.jobs.calls import has_model
from studio.jobs.models import Job, ModelCall
from studio.jobs.spending import total
from studio.refusals import Refused
from studio.web.drafts import taken
from studio.web.finding import CreatorRequest, page_of
from studio.web.stale import check_seen, deciding
from studio.web.wording import as_message


def queue(request: CreatorRequest) -> HttpResponse:
    form = QueueFilter(request.GET)
    versions = Version.objects.select_related("game__owner", "listing", "build", "link", "link_request")
    page = page_of(request, form.rows().prefetch_related(Prefetch("version", versions.defer("design", "details"))))
    return render(request, "desk/queue.html", {"form": form, "page": page, "freezes": Freeze.objects.order_by("pk")})


def version(request: CreatorRequest, version_id: int) -> HttpResponse:
    versions = Version.objects.readable_by(request.user).select_related("game__owner", "build")
    version = get_object_or_404(versions, pk=version_id)
    submission = Submission.objects.filter(version=version).select_related("review_job").first()
    job = Job.objects.light().filter(version=version).first()
    review_job = submission.review_job if submission else None
    trail = trail_of(job) if job else None
    # A changed version has no design review of its own, so the one that it descends from speaks for it.
    designed = version.game.versions.filter(number__lte=version.number, origin__in=("create", "remake"))
    context = {
        "version": version,
        "submission": submission,
        "facts": submission and all_facts(submission),
        "obstacle": submission and publishing.obstacle(submission),
        "neighbours": submission and QueueFilter(request.GET).neighbours(submission),
        "listing": Listing.objects.published().filter(game=version.game).select_related("version").first(),
        "link": Link.of(version.game),
        "report": designed.order_by("-number").values_list("details__report", flat=True).first(),
        "trail": trail,
        "review_calls": ModelCall.objects.filter(job__in=review_job.with_earlier_tries()) if review_job else [],
        "cost": total(job.spent for job in (trail and trail.job, review_job) if job).dollars,
        "history": AuditEntry.objects.filter(link=request.path).select_related("by").order_by("-pk")[:20],
        "has_model": has_model(),
    }
    return render(request, "desk/version.html", context)


@require_POST
def decide(request: CreatorRequest, version_id: int) -> HttpResponse:
    """Carry out a decision, and lead on to the next version in the list that the admin came from."""
    action, reason, by = request.POST.get("action"), request.POST.get("reason", ""), request.user
    here = reverse("desk:version", args=[version_id], query=request.GET)
    with deciding(request):
        submission = get_object_or_404(Submission, version__pk=version_id)
        if submission.version.game.deleted_at:
            here = reverse("desk:queue", query=request.GET)
            raise Refused("conflict", publishing.GAME_DELETED)
        turning_down = action in ("reject", "take_down")
        if action == "close_link":
            check_seen(request, Link.of(submission.version.game).facts)
        else:
            check_seen(request, submission.facts if turning_down else all_facts(submission))
        match action:
            case "approve":
                publishing.approve(submission=submission, by=by)
                done = gettext("“%(title)s” is published.")
            case "reject":
                publishing.reject(submission=submission, by=by, reason=reason)
                done = gettext("“%(title)s” is rejected.")
            case "take_down":
                publishing.take_down(submission=submission, by=by, reason=reason)
                done = gettext("“%(title)s” is taken down.")
            case "open_link":
                links.approve(submission=submission, by=by)
                done = gettext("The unlisted link to “%(title)s” is open.")
            case "close_link":
                links.turn_down(submission=submission, by=by, reason=reason)
                done = gettext("“%(title)s” is turned down for its unlisted link.")
            case "review_again":
                publishing.review_again(submission=submission, by=by)
                return redirect(here)
            case _:
                return HttpResponseBadRequest("There is no such action.")
        messages.success(request, done % {"title": submission.title})
        _, following = QueueFilter(request.GET).neighbours(submission)
        onward = following.get_absolute_url() if following else reverse("desk:queue")
        return taken(request, redirect(f"{onward}?{request.GET.urlencode()}".rstrip("?")))
    return redirect(here)


def all_facts(submission: Submission) -> list[Message]:
    """An approval also rests on the review's findings, and on what became of the game's other versions."""
    result = as_message(Submission.Review(submission.content_review).label)
    review = say("Review #{job}: {result}.", job=submission.review_job_id or 0, result=result)
    game = submission.version.game
    return [*submission.facts, review, *standing_of(game).facts, *Link.of(game).facts]


@require_POST
def unfreeze(request: CreatorRequest) -> HttpResponse:
    batch = storable(request.POST.get("batch", ""))
    with deciding(request):
        if freeze := Freeze.objects.filter(batch=batch).first():
            check_seen(request, freeze.facts)
            publishing.unfreeze_batch(batch=batch, by=request.user)
    return redirect(publishing.queue_path(batch))
