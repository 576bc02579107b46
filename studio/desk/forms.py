"""What admins can set: people, levels and the studio's switches."""

from typing import Any

from django import forms
from django.http import HttpRequest, QueryDict
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from harness.messages import Message, say
from studio.accounts.models import Level, User
from studio.accounts.services import person_named
from studio.jobs.models import Controls
from studio.web.stale import was_seen
from studio.web.templatetags.names import level_name
from studio.web.wording import as_message

MAX_RETENTION_DAYS = 3650


def changes_in(form: forms.ModelForm, subject: Message | str) -> list[Message]:
    """One line for the audit log for each field of a saved form that has changed."""
    return [
        say(
            "{subject}: set “{setting}” to {value}.",
            subject=subject,
            setting=as_message(form[name].label),
            value=shown(form[name], form.cleaned_data[name]),
        )
        for name in form.changed_data
    ]


def fact_of(field: forms.BoundField, value: object) -> Message:
    fact = say("“{setting}” is now {value}.", setting=as_message(field.label), value=shown(field, value))
    level = field.form.initial.get("name")
    return say("Level {name}: {fact}", name=level, fact=fact) if level else fact


def stored_fields(*shown_forms: forms.ModelForm) -> list[forms.BoundField]:
    return [field for form in shown_forms if form.instance.pk for field in form.visible_fields()]


def facts_of(*shown_forms: forms.ModelForm) -> list[Message]:
    """What is stored, whatever has been typed over it."""
    return [fact_of(field, field.field.to_python(field.initial)) for field in stored_fields(*shown_forms)]


def own_edits(request: HttpRequest, *sent: forms.ModelForm) -> QueryDict:
    """What a stale form should show next: the values that the admin typed, and what is stored now for the rest."""
    data = request.POST.copy()
    for field in stored_fields(*sent):
        if not field.errors and was_seen(request, fact_of(field, field.form.cleaned_data.get(field.name))):
            data[field.html_name] = "" if field.initial is None else str(field.field.prepare_value(field.initial))
    return data


def shown(field: forms.BoundField, value: object) -> Message | str:
    if isinstance(value, bool):
        return say("on") if value else say("off")
    return getattr(field.form, "when_empty", say("no limit")) if value is None else str(value)


class LevelField(forms.ModelChoiceField):
    def label_from_instance(self, level: Level) -> str:
        return level_name(level.name)


class InviteForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=150, help_text=_("They will sign in with it."))
    level = LevelField(Level.objects.all(), label=_("Level"), empty_label=None)
    admin = forms.BooleanField(label=_("Admin"), required=False)

    def clean_name(self) -> str:
        """Inviting a name that is taken would hand out a link to that person's account."""
        name = User.normalize_username(self.cleaned_data["name"])
        if person_named(name):
            raise forms.ValidationError(_("That name is taken. To reset a password, open the person in the list."))
        return name


class PersonForm(forms.ModelForm):
    level = LevelField(Level.objects.all(), label=_("Level"), empty_label=None)

    class Meta:
        model = User
        fields = ["level", "is_staff", "is_active"]
        labels = {"is_staff": _("Admin"), "is_active": _("Can sign in")}
        help_texts = {
            "is_staff": _("Admins see every game and job, and decide what is published."),
            "is_active": _("Switching this off ends their sessions, link and keys for good. Their games stay."),
        }

    def __init__(self, *args: Any, is_self: bool, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # Nobody can lock themselves out, so the studio always has an admin.
        self.fields["is_staff"].disabled = self.fields["is_active"].disabled = is_self


class LevelForm(forms.ModelForm):
    class Meta:
        model = Level
        fields = ["name", "daily_quota", "jobs_at_once"]
        labels = {
            "name": pgettext_lazy("of a level", "Name"),
            "daily_quota": _("Tasks a day"),
            "jobs_at_once": _("Jobs at once"),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, field in self.fields.items():
            hint = _("New level") if name == "name" else _("No limit")
            field.widget.attrs |= {"aria-label": field.label, "placeholder": hint}


LevelFormSet = forms.modelformset_factory(Level, LevelForm, extra=1)


class ControlsForm(forms.ModelForm):
    retention_days = forms.IntegerField(
        label=_("Days to keep failed jobs' evidence"),
        help_text=_("Empty keeps it for ever. A version's evidence is always kept."),
        required=False,
        min_value=0,
        max_value=MAX_RETENTION_DAYS,
    )

    class Meta:
        model = Controls
        fields = ["paused", "daily_cap_dollars", "retention_days", "auto_approve", "allows_links"]
        labels = {
            "paused": _("Pause the studio"),
            "daily_cap_dollars": _("Daily spending cap, in dollars"),
            "auto_approve": _("Publish accepted games without a person"),
            "allows_links": _("Allow unlisted links"),
        }
        help_texts = {
            "paused": _("New jobs are refused and queued ones wait. Running jobs finish, and the gallery stays open."),
            "daily_cap_dollars": _("For the whole studio; empty is no cap. Calls with no known price are not counted."),
            "auto_approve": _(
                "Ten a batch at most. A game still waits for you if it is not reviewed, has findings, "
                "is in a frozen batch, or was turned down before."
            ),
            "allows_links": _("A link opens once its version passes the review. While this is off, none works."),
        }
