"""The job in which a model reviews a version's own text and pictures."""

from generation.llm import UnreadableReply
from generation.review.findings import Finding, worst
from generation.review.reviewer import review_version
from generation.runner.outcome import Outcome, Reason
from harness.messages import say
from harness.verdict import SHOTS
from studio.gallery import links, publishing
from studio.gallery.models import Link, Submission
from studio.jobs.lease import Lease
from studio.jobs.models import Job
from studio.refusals import one_decision_at_a_time

Status, Review = Submission.Status, Submission.Review


def run_review(lease: Lease) -> Outcome:
    submission = Submission.objects.select_related("version__build").get(pk=lease.job.input["submission"])
    version = submission.version
    if (models := lease.models()) is None:
        message = say("This worker has no model configured, so it cannot review.")
        return Outcome(reason=Reason.NO_MODEL, message=message, infra=True)
    shots = [version.build.read_evidence(name, jpeg_will_do=True) for name in SHOTS if name in version.evidence_names]
    try:
        findings = review_version(
            models,
            title=lease.job.words,
            files=version.files,
            verdict=version.verdict,
            bundle=version.bundle,
            shots=shots,
        )
    except UnreadableReply as error:
        return Outcome(reason=Reason.REVIEW_UNREADABLE, message=error.message, infra=True)
    # A long review takes several calls, and each of them sees the title.
    distinct = {(finding.severity, finding.issue): finding.model_dump() for finding in findings}
    lease.result = {"format": 1, "findings": list(distinct.values())}
    if any(call.pictures_dropped for call in models.calls):
        return Outcome(message=say("The text was reviewed. The screenshots were not, since the model refused them."))
    return Outcome(message=say("The text and the pictures were reviewed."))


@one_decision_at_a_time()
def apply_review(job: Job) -> None:
    """Store an ended review's result, and reject or approve by it. A job that did not succeed is a failed review."""
    submission = Submission.objects.filter(review_job=job).first()
    if submission is None:
        return
    submission.findings = job.result.get("findings", [])
    findings = [Finding.model_validate(finding) for finding in submission.findings]
    by_severity = {"P0": Review.UNSAFE, "P1": Review.FINDINGS, "P2": Review.CLEAN, None: Review.CLEAN}
    submission.content_review = by_severity[worst(findings)] if job.status == Job.Status.SUCCEEDED else Review.FAILED
    # It may have been decided on meanwhile. An unsafe version is rejected even if it was withdrawn or replaced,
    # or its creator could send it again until a review let it by.
    is_unsafe = submission.content_review == Review.UNSAFE
    undecided = submission.status == Status.REVIEWING or (is_unsafe and submission.status not in Submission.TURNED_DOWN)
    if undecided:
        submission.status = Status.WAITING
    submission.save()
    if is_unsafe:
        issues = " ".join(finding.issue for finding in findings if finding.severity == "P0")
        reason = issues.strip()[: publishing.MAX_REASON_CHARS] or "P0"
        if undecided:
            publishing.reject(submission=submission, by=None, reason=reason)
        else:
            Link.turn_down(submission.version, reason)
        return
    links.open_if_allowed(submission)
    if undecided and not submission.batch:
        publishing.approve_if_allowed(submission)
