"""The filters above the desk's lists. A value that is not valid is reported, and filters nothing."""

import re
from typing import Any
from unicodedata import normalize

from django import forms
from django.db.models import Q, QuerySet
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from harness.verdict import GATE_NAMES
from studio.accounts.models import User
from studio.audit.models import AuditEntry
from studio.database.search import containing, matching
from studio.desk.templatetags.desk import kind_name
from studio.gallery.models import Link, Submission
from studio.games.models import Version
from studio.jobs.models import Job, ModelCall, Step
from studio.jobs.table import table
from studio.web.finding import number_in
from studio.web.templatetags.ui import JOB_STATUSES


def text(label: Any) -> forms.CharField:
    widget = forms.SearchInput({"placeholder": label, "aria-label": label})
    return forms.CharField(label=label, required=False, max_length=200, widget=widget)


def choice(label: Any, choices: Any) -> forms.ChoiceField:
    widget = forms.Select({"aria-label": label, "data-autosubmit": ""})
    return forms.ChoiceField(label=label, required=False, choices=choices, widget=widget)


def people_named(name: str) -> QuerySet[User]:
    return User.objects.filter(matching("username", name, whole=True))


def shown_number(words: str) -> int:
    """The 40 of "#40", or 0, which is nothing's id."""
    return number_in(normalize("NFKC", words).removeprefix("#").strip()) or 0


class Filter(forms.Form):
    def chosen(self) -> dict[str, str]:
        self.full_clean()
        return {name: value for name, value in self.cleaned_data.items() if value}

    def equal(self, *names: str) -> Q:
        return Q(**{name: value for name, value in self.chosen().items() if name in names})


class QueueFilter(Filter):
    q = text(_("Title or creator"))
    status = choice(
        _("Status"),
        [("", _("To decide")), *Submission.Status.choices[2:], ("flagged", _("Flagged")), ("all", _("Any status"))],
    )
    content_review = choice(_("Review"), [("", _("Any review result")), *Submission.Review.choices])
    batch = text(_("Batch"))

    def rows(self) -> QuerySet[Submission]:
        """What is still to be decided comes oldest first, and all else newest first."""
        chosen = self.chosen()
        rows = Submission.objects.live().filter(self.equal("content_review"))
        if batch := chosen.get("batch"):
            # The list shows "Batch 7", in the reader's language.
            rows = rows.filter(batch__in=[batch, str(shown_number(batch.split()[-1]))])
        if words := chosen.get("q"):
            theirs = Version.objects.filter(game__owner__in=people_named(words))
            rows = rows.filter(containing(words, "title") | Q(version__in=theirs))
        match chosen.get("status"):
            case None:
                return rows.to_decide().order_by("pk")
            case "flagged":
                rows = rows.filter(status=Submission.Status.APPROVED, version__listing__flagged=True)
            case "unlisted":
                rows = rows.filter(version__in=Link.objects.values("version"))
            case status if status != "all":
                rows = rows.filter(status=status)
        return rows.order_by("-pk")

    def neighbours(self, submission: Submission) -> tuple[Submission | None, Submission | None]:
        """The ones before and after it in this list, whether or not it is still in the list itself."""
        rows = self.rows()
        older = rows.filter(pk__lt=submission.pk).order_by("-pk").first()
        newer = rows.filter(pk__gt=submission.pk).order_by("pk").first()
        return (newer, older) if "status" in self.chosen() else (older, newer)


class JobFilter(Filter):
    q = text(_("Words, #number, creator or trace id"))
    status = choice(
        _("Status"),
        [("", _("Any status")), *((name, look[0]) for name, look in JOB_STATUSES.items()), ("infra", _("Infra fault"))],
    )
    kind = choice(_("Kind"), lambda: [("", _("Any kind")), *((kind, kind_name(kind)) for kind in table().kinds)])
    gate = choice(_("Failed gate"), [("", _("Any failed gate, or none")), *((gate, gate) for gate in GATE_NAMES)])

    def rows(self) -> QuerySet[Job]:
        chosen = self.chosen()
        status = Q(infra=True) if chosen.get("status") == "infra" else self.equal("status")
        rows = Job.objects.light().filter(status, self.equal("kind"))
        if words := chosen.get("q"):
            found = Q(pk=shown_number(words)) | Q(trace_id=words) | Q(owner__in=people_named(words))
            rows = rows.filter(found | containing(words, "words"))
        if gate := chosen.get("gate"):
            failed = Step.objects.filter(failed_gates__gt="", failed_gates__contains=gate)
            rows = rows.filter(pk__in=failed.values("job"))
        return rows.order_by("-pk")


class CallFilter(Filter):
    model = text(_("Model"))
    prompt_id = text(_("Prompt"))
    q = text(_("#job or person"))
    status = choice(
        _("Status"), [("", _("Any status")), ("ok", _("Answered")), ("cut", _("Cut off")), ("failed", _("Failed"))]
    )

    def rows(self) -> QuerySet[ModelCall]:
        chosen = self.chosen()
        rows = ModelCall.objects.filter(self.equal("status"), containing(chosen.get("model", ""), "model"))
        if prompt := re.fullmatch(r"(.+?)(?:\s+v(\d{1,9}))?", chosen.get("prompt_id", "").lower()):
            rows = rows.filter(Q(prompt_version=prompt[2]) if prompt[2] else Q(), prompt_id=prompt[1])
        if words := chosen.get("q"):
            rows = rows.filter(Q(job=shown_number(words)) | Q(owner__in=people_named(words)))
        return rows.defer("call_json").order_by("-pk")


class AuditFilter(Filter):
    by = text(_("Person"))

    def rows(self) -> QuerySet[AuditEntry]:
        rows = AuditEntry.objects.order_by("-pk")
        if name := self.chosen().get("by"):
            is_studio = name.lower() in gettext("The studio").lower()
            rows = rows.filter(Q(by__in=people_named(name)) | (Q(by=None) if is_studio else Q()))
        return rows


class PeopleFilter(Filter):
    q = text(_("Name"))

    def rows(self) -> QuerySet[User]:
        return User.objects.filter(containing(self.chosen().get("q", ""), "username"), is_service=False).order_by("-pk")
