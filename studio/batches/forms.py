from typing import Any

from django import forms
from django.utils.text import Truncator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from harness.messages import ExplainedError, say
from studio.batches.evaluation import USUAL_CASES, evaluation_source
from studio.batches.ideas import MAX_FILE_BYTES, MAX_IDEAS, parse_ideas, read_ideas
from studio.batches.models import Batch
from studio.batches.services import Source, golden_source
from studio.endpoints.current import gateway


class BatchForm(forms.ModelForm):
    """The button that sends it says what to run: the file or the typed ideas, the golden list, or an evaluation."""

    file = forms.FileField(
        label=_("A file of ideas"),
        help_text=_("Text with an idea a line, or CSV or .xlsx with a column headed idea or 创意. Up to 1,000 ideas."),
        required=False,
        widget=forms.FileInput({"accept": ".txt,.csv,.tsv,.xlsx"}),
    )
    ideas = forms.CharField(label=_("Or type them, one a line"), required=False, widget=forms.Textarea({"rows": 4}))
    cases = forms.IntegerField(label=_("Cases in an evaluation"), initial=USUAL_CASES, min_value=1, max_value=MAX_IDEAS)
    afresh = forms.BooleanField(label=_("Start afresh, even if these ideas have been run"), required=False)

    class Meta:
        model = Batch
        fields = ["route", "model", *Batch.LIMITS]
        help_texts = {"calls_per_idea": _("If empty: 8 on the starter route, a job's usual limit on the code route.")}

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        configured = gateway()
        names = configured.routes.choices if configured else []
        self.fields["model"].widget = forms.Select(
            choices=[("", gettext("Default")), *((name, name) for name in names)]
        )

    @property
    def limits(self) -> list[forms.BoundField]:
        return [self[name] for name in (*Batch.LIMITS, "cases")]

    def settings(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.Meta.fields}

    def source(self) -> Source:
        """Raises ExplainedError."""
        file, typed = self.cleaned_data["file"], self.cleaned_data["ideas"]
        if prompt_id := self.data.get("evaluate"):
            return evaluation_source(prompt_id, latest=self.cleaned_data["cases"])
        if "golden" in self.data:
            return golden_source()
        if file and typed:
            raise ExplainedError(say("Give a file or type the ideas, but not both."))
        if file:
            return Source(file.name, read_ideas(file.name, file.read(MAX_FILE_BYTES + 1)))
        ideas = parse_ideas(typed)
        return Source(Truncator(ideas[0].text).chars(60), ideas)
