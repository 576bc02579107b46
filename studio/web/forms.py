from typing import Any

from django import forms
from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext, gettext_lazy

from harness.messages import ExplainedError
from harness.project.files import REQUIRED_FILES, Files
from studio.refusals import Refused
from studio.web.wording import translate

FILE_FIELD = "file:"


def with_plain_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


class SignInForm(forms.Form):
    username = forms.CharField(
        label=gettext_lazy("Name"),
        widget=forms.TextInput({"autofocus": True, "autocomplete": "username", "autocapitalize": "none"}),
    )
    password = forms.CharField(
        label=gettext_lazy("Password"), strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )


class IdeaForm(forms.Form):
    """The service judges the idea itself, so that every door refuses in the same words."""

    idea = forms.CharField(required=False)
    route = forms.ChoiceField(choices=[(route, route) for route in ("auto", "code", "starter")], required=False)
    model = forms.CharField(required=False)

    def clean_idea(self) -> str:
        return with_plain_newlines(self.cleaned_data["idea"])


class ImportForm(forms.Form):
    archive = forms.FileField(label=gettext_lazy("Project ZIP"), widget=forms.FileInput({"accept": ".zip"}))
    title = forms.CharField(
        label=gettext_lazy("Title"), required=False, help_text=gettext_lazy("Left empty, it is the ZIP's name.")
    )

    def clean_archive(self) -> UploadedFile:
        archive = self.cleaned_data["archive"]
        if archive.size > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            raise forms.ValidationError(gettext("The ZIP is over the limit of 8 MB."))
        return archive


class FilesForm(forms.Form):
    """A text box for each file of a project, and for each that the page has added."""

    def __init__(self, data: Any, project: Files) -> None:
        super().__init__(data)
        self.project = project
        added = [key.removeprefix(FILE_FIELD) for key in data or () if key.startswith(FILE_FIELD)]
        for name in dict.fromkeys([*REQUIRED_FILES, *sorted(project), *added]):
            attributes = {"aria-label": name, "spellcheck": "false", "autocapitalize": "none", "wrap": "off"}
            self.fields[FILE_FIELD + name] = forms.CharField(
                label=name, initial=project.get(name), required=False, strip=False, widget=forms.Textarea(attributes)
            )

    def edited_project(self) -> Files:
        """The files as they were sent. One that was emptied is left out, unless every project needs it.

        Browsers send every line end as CRLF, so each file gets its own back, and an untouched one all its bytes.
        """
        files = {}
        for field in self.fields:
            name, new = field.removeprefix(FILE_FIELD), with_plain_newlines(self.cleaned_data[field])
            old = self.project.get(name, "")
            if name in self.project and (field not in self.data or new == with_plain_newlines(old)):
                files[name] = old
            elif new.strip() or name in REQUIRED_FILES:
                files[name] = new.replace("\n", "\r\n") if "\r\n" in old else new
        return files


def refuse(form: forms.BaseForm, error: ExplainedError) -> int:
    """Put the reason on the form, which keeps what was typed, and return the status to answer with."""
    form.add_error(None, translate(error.message))
    return 429 if isinstance(error, Refused) and error.retry_after_seconds else 400
