"""Showing why a service turned a form down."""

from django.forms import BaseForm

from harness.messages import ExplainedError
from studio.refusals import Refused
from studio.web.wording import translate


def refuse(form: BaseForm, error: ExplainedError) -> int:
    """Put the reason on the form, which keeps what was typed, and return the status to answer with."""
    form.add_error(None, translate(error.message))
    return 429 if isinstance(error, Refused) and error.retry_after_seconds else 400
