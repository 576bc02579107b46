from studio.gallery.publishing import request_publishing
from studio.jobs.running import run_job


def reviewed(*, version, by, **options):
    """Ask to publish the version, and run its review here."""
    submission = request_publishing(version=version, by=by, **options)
    if submission.review_job_id:
        run_job(submission.review_job_id)
        submission.refresh_from_db()
    return submission
