"""The forms of the Models page."""

from typing import Any, get_args

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from pydantic import ValidationError

from generation.llm import Role
from harness.messages import say
from studio.batches.trials import USUAL_DOLLARS
from studio.endpoints.current import gateway
from studio.endpoints.models import OfferedModel
from studio.endpoints.services import PROVIDERS

ROLES = {
    "default": _("Every other role"),
    "design": _("Designing"),
    "code": _("Writing the code"),
    "rules": _("Writing the rules"),
    "fix": _("Repairing a game"),
    "review": _("Reviewing designs and pictures"),
    "player_text": _("Reading the play log"),
    "player_vision": _("Looking at screenshots"),
    "classify": _("Planning a change"),
    "image": _("Drawing pictures"),
    "second_reviewer": _("Checking the reviewer in a batch"),
}


class ConnectForm(forms.Form):
    provider = forms.ChoiceField(
        label=_("Provider"),
        required=False,
        choices=[("", _("Another, or a gateway")), *((url, name) for name, url in PROVIDERS.items())],
    )
    address = forms.CharField(
        label=_("Address"),
        required=False,
        max_length=290,
        help_text=_("Any OpenAI-compatible endpoint."),
        widget=forms.TextInput({"placeholder": "https://…/v1", "inputmode": "url", "spellcheck": "false"}),
    )
    key = forms.CharField(
        label=_("API key"),
        required=False,
        max_length=2000,
        help_text=_("It is stored encrypted, never shown again, and sent to this address only."),
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )

    def clean_address(self) -> str:
        typed, chosen = self.cleaned_data["address"], self.cleaned_data.get("provider")
        if typed and chosen and typed.rstrip("/") != chosen:
            raise forms.ValidationError(gettext("Pick a provider or type another address, but not both."))
        if not (typed or chosen):
            raise forms.ValidationError(gettext("Pick a provider, or type an address."))
        return str(typed or chosen)


class OptionalJSONField(forms.JSONField):
    def prepare_value(self, value: Any) -> Any:
        return "" if value is None else super().prepare_value(value)


class OfferedModelForm(forms.ModelForm):
    when_empty = say("not set")

    class Meta:
        model = OfferedModel
        fields = ["input_price", "output_price", "cached_price", "call_price", "max_tokens", "extra_body"]
        field_classes = {"extra_body": OptionalJSONField}
        widgets = {"extra_body": forms.Textarea({"rows": 2, "placeholder": '{"thinking": {"type": "disabled"}}'})}

    def __init__(self, data: Any = None, *, instance: OfferedModel) -> None:
        super().__init__(data, instance=instance, auto_id=f"model{instance.pk}_%s")

    def _post_clean(self) -> None:
        super()._post_clean()  # type: ignore[misc]
        model = self.instance
        if self.errors:
            return
        prices = (model.input_price, model.output_price)
        if None in prices and (prices != (None, None) or model.cached_price is not None):
            self.add_error(None, gettext("Give both the input and the output price, or no price."))
        try:
            model.entry()
        except ValidationError:
            self.add_error("extra_body", gettext("This must be a JSON object, without model, messages or stream."))


class RolesForm(forms.Form):
    def __init__(self, data: Any = None) -> None:
        offered = list(OfferedModel.objects.all())
        super().__init__(data, initial={role: model.name for model in offered for role in model.roles})
        names = [(model.name, model.name) for model in offered]
        for role in ("default", *get_args(Role), "second_reviewer"):
            choices = names if role == "default" else [("", gettext("Default")), *names]
            self.fields[role] = forms.ChoiceField(label=ROLES[role], choices=choices, required=role == "default")
        self.fields["image"] = forms.ChoiceField(
            label=ROLES["image"], choices=[("", gettext("No image model")), *names], required=False
        )

    def clean_image(self) -> str:
        name = str(self.cleaned_data["image"])
        if name and any(chosen == name for role, chosen in self.cleaned_data.items() if role != "image"):
            raise forms.ValidationError(gettext("An image model cannot chat, so it can have no other role."))
        return name


class TrialForm(forms.Form):
    model = forms.ChoiceField(label=_("Stage or model"))
    dollars = forms.FloatField(
        label=_("Spending limit, in dollars"), initial=USUAL_DOLLARS, min_value=0.01, max_value=100
    )

    def __init__(self, data: Any = None) -> None:
        super().__init__(data)
        configured = gateway()
        names = dict.fromkeys([*configured.routes.models, *configured.routes.choices]) if configured else {}
        self.fields["model"].choices = [(name, name) for name in names]  # type: ignore[attr-defined]
