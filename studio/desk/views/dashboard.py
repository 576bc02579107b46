"""Pass rates and cost by gate, model and prompt version."""

from datetime import timedelta

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from harness.verdict import GATE_NAMES
from studio.desk.tallies import Subject, Totals, totals
from studio.gallery.models import Listing

PERIODS = {"1": _("Today"), "7": _("7 days"), "30": _("30 days"), "all": _("All time")}
USUAL_PERIOD = "30"


def dashboard(request: HttpRequest) -> HttpResponse:
    period = request.GET["days"] if request.GET.get("days") in PERIODS else USUAL_PERIOD
    since = None if period == "all" else timezone.localdate() - timedelta(days=int(period) - 1)
    gates = {row.name: row for row in totals(Subject.GATE, since=since)}
    context = {
        "periods": PERIODS,
        "period": period,
        "overall": next(iter(totals(Subject.JOBS, since=since)), None),
        "gates": [(name, gates.get(letter, Totals(letter))) for letter, name in GATE_NAMES.items()],
        "models": totals(Subject.MODEL, since=since),
        "prompts": totals(Subject.PROMPT, since=since),
        "flagged": Listing.objects.published().filter(flagged=True).count(),
    }
    return render(request, "desk/dashboard.html", context)
