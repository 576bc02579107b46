"""Keeps a page that is out of date from deciding anything.

A fact is a sentence that is true when a page is drawn, such as "Version 2 is in the gallery." A form carries digests
of the facts that its action rests on, with `{% seen facts %}`. The view works the facts out again, and those that the
form lacks are what has changed. So every state that a thing can move to needs a fact of its own.
"""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.http import HttpRequest

from harness.messages import Message, in_a_row, say
from studio.refusals import Refused, one_decision_at_a_time
from studio.web.wording import translate


def digest(fact: Message) -> str:
    """Of the English, so that it holds across a change of language."""
    return hashlib.sha256(str(fact).encode(errors="replace")).hexdigest()[:12]


def was_seen(request: HttpRequest, fact: Message) -> bool:
    """As with If-Match, a request that names no state is not held to one."""
    return "seen" not in request.POST or digest(fact) in request.POST["seen"].split()


def check_seen(request: HttpRequest, facts: Iterable[Message]) -> None:
    """Raise Refused, saying what is new, unless the page that sent the request showed all these facts."""
    if unseen := {str(fact): fact for fact in facts if not was_seen(request, fact)}:
        changes = in_a_row(unseen.values())
        raise Refused("conflict", say("That page was out of date, so nothing was done. {changes}", changes=changes))


@contextmanager
def deciding(request: HttpRequest, *, dialog: str = "") -> Iterator[None]:
    """Read, check and act with no other decision in between.

    A refusal ends the block, undoes it and shows on the next page: in the dialog with this id, if the page has one.
    """
    try:
        with one_decision_at_a_time():
            yield
    except Refused as refusal:
        messages.error(request, translate(refusal.message), extra_tags=dialog)
