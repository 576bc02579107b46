"""What a player's page reports. Each report holds the whole visit so far, so one may be lost, repeated or late."""

from django import forms
from django.db import transaction

from harness.messages import say
from studio.games.models import Version
from studio.players.models import Player
from studio.refusals import Refused

MAX_VISITS = 500
MAX_COUNT = 1_000_000
MAX_LEVELS = 200
MAX_SCORE = 1e300


class ReportForm(forms.Form):
    key = forms.SlugField(max_length=32)
    report_number = forms.IntegerField(min_value=1, max_value=MAX_COUNT)
    rounds = forms.IntegerField(min_value=0, max_value=MAX_COUNT)
    finished = forms.IntegerField(min_value=0, max_value=MAX_COUNT)
    best_score = forms.FloatField(required=False, min_value=-MAX_SCORE, max_value=MAX_SCORE)
    level = forms.IntegerField(min_value=0, max_value=MAX_LEVELS)
    level_count = forms.IntegerField(min_value=0, max_value=MAX_LEVELS)


@transaction.atomic
def take_report(*, player: Player, version: Version, report: ReportForm) -> None:
    if not report.is_valid():
        raise Refused("invalid", say("The report cannot be read: {fields}.", fields=", ".join(report.errors)))
    if not Player.objects.select_for_update().filter(pk=player.pk).exists():
        raise Refused("conflict", say("This nickname has been removed."))
    values = report.cleaned_data
    visit = player.visits.filter(key=values["key"]).first()
    if visit is None and player.visits.count() >= MAX_VISITS:
        raise Refused("conflict", say("A nickname keeps the results of {limit} visits.", limit=MAX_VISITS))
    if visit is None or visit.report_number < values["report_number"]:
        player.visits.update_or_create(key=values["key"], defaults=values | {"version": version})
