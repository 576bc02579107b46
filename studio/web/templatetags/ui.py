"""The design system's tags and filters, which every template has without loading them."""

from datetime import datetime, timedelta
from decimal import Decimal
from functools import cache
from typing import Any

from django import template
from django.forms.utils import flatatt
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.timesince import timesince
from django.utils.translation import gettext, gettext_lazy
from lucide.templatetags.lucide import lucide

from harness.messages import Message
from harness.verdict import SHOTS, Verdict
from studio.games.models import Version
from studio.jobs.models import Job, Step
from studio.web.display.designs import starter_design
from studio.web.display.failures import in_plain_words
from studio.web.display.gates import checks
from studio.web.display.live import progress_so_far
from studio.web.drafts import draft_owner
from studio.web.stale import digest
from studio.web.wording import translate

register = template.Library()
register.filter(draft_owner)
register.filter(starter_design)

JOB_STATUSES = {
    "queued": (gettext_lazy("Queued"), ""),
    "running": (gettext_lazy("Running"), "info"),
    "succeeded": (gettext_lazy("Succeeded"), "ok"),
    "failed": (gettext_lazy("Failed"), "bad"),
    "cancelled": (gettext_lazy("Cancelled"), ""),
}
NOTICE_SYMBOLS = {"bad": "circle-alert", "warn": "triangle-alert", "ok": "circle-check"}
SHOT_CAPTIONS = (gettext_lazy("First paint"), gettext_lazy("Mid-play"), gettext_lazy("After play"))
SECTIONS = {
    "gallery": "gallery",
    "desk": "admin",
    "batches": "admin",
    "backend": "admin",
    "changes": "games",
    "problems": "games",
}


@register.filter(name="say")
def translated(message: Message | dict[str, Any] | None) -> str:
    return translate(message) if message else ""


@register.simple_tag
def seen(facts: list[Message]) -> SafeString:
    """The hidden field by which a form names the state that its page showed."""
    return format_html('<input type="hidden" name="seen" value="{}">', " ".join(map(digest, facts)))


@register.filter
def plain(message: Message | dict[str, Any] | None) -> str:
    """As `say`, but with a gate's failure in a player's words."""
    return translate(in_plain_words(Message.model_validate(message))) if message else ""


@register.filter
def duration(milliseconds: float | None) -> str:
    if milliseconds is None:
        return "–"
    if milliseconds < 1000:
        return gettext("%(milliseconds)d ms") % {"milliseconds": milliseconds}
    if milliseconds < 60_000:
        return gettext("%(seconds).1f s") % {"seconds": milliseconds / 1000}
    minutes, seconds = divmod(round(milliseconds / 1000), 60)
    return gettext("%(minutes)d min %(seconds)d s") % {"minutes": minutes, "seconds": seconds}


@register.filter
def money(dollars: float | Decimal | None) -> str:
    """A cost that is not known, or is very small, never reads as zero."""
    if dollars is None:
        return gettext("unknown")
    if 0 < dollars < 0.0001:
        return "<$0.0001"
    return f"${dollars:.4f}" if 0 < dollars < 1 else f"${dollars:,.2f}"


@register.filter
def ago(moment: datetime) -> str:
    if timezone.now() - moment < timedelta(minutes=1):
        return gettext("just now")
    return gettext("%(time)s ago") % {"time": timesince(moment, depth=1)}


@register.simple_tag
@cache
def icon(name: str) -> SafeString:
    return SafeString(lucide(name, size=18, **{"class": "icon", "aria-hidden": "true"}))


@register.simple_block_tag
def notice(content: SafeString, tone: str = "", *, symbol: str = "", role: str | None = None) -> SafeString:
    attributes = flatatt({"class": f"notice {tone}".strip(), "role": role})
    return format_html(
        "<div{}>{}<div>{}</div></div>", attributes, icon(symbol or NOTICE_SYMBOLS.get(tone, "info")), content
    )


@register.simple_block_tag
def table(
    content: SafeString, label: str | None = None, *, kind: str | None = None, stacked: bool = True
) -> SafeString:
    """A table that the keyboard can scroll. On a phone, the rows of a `stacked` one become cards."""
    frame = {
        "class": "table-wrap stacked" if stacked else "table-wrap",
        "role": label and "region",
        "aria-label": label,
    }
    return format_html(
        '<div{} tabindex="0"><table{}>{}</table></div>', flatatt(frame), flatatt({"class": kind}), content
    )


@register.simple_tag(takes_context=True)
def section(context: template.Context) -> str:
    """Which part of the top bar the current page belongs to."""
    match = getattr(context.get("request"), "resolver_match", None)
    if match is None:
        return ""
    if match.app_name == "web":
        return "games" if match.url_name in ("game", "edit", "edit_again", "replay", "import") else match.url_name
    return "games" if match.url_name == "players" else SECTIONS.get(match.app_name, "")


@register.simple_tag
def status_badge(status: str) -> SafeString:
    label, tone = JOB_STATUSES[status]
    return format_html('<span class="badge {}">{}</span>', tone, label)


@register.inclusion_tag("partials/game_frame.html")
def game_frame(url: str, title: str, id: str = "", save: str = "") -> dict[str, str]:
    """Without a `save` key, the game starts empty each time."""
    return {"url": url, "title": title, "id": id, "save": save}


@register.simple_tag(takes_context=True)
def save_key(context: template.Context, game_id: int, nickname: str = "") -> str:
    """What a browser keeps one player's save of one game under, for all of its versions."""
    return f"{game_id}:{context['user'].pk or 'guest'}:{nickname}"


@register.inclusion_tag("partials/gates.html")
def gates(
    verdict: Verdict | dict[str, Any] | None, replay_url: str = "", *, compact: bool = False, for_coders: bool = False
) -> dict[str, Any]:
    """A verdict's gates and rules. `for_coders` unfolds the judge's own words."""
    found = Verdict.model_validate(verdict) if verdict else None
    shown = checks(found.gates, found.rules) if found else checks({}, [])
    return shown | {"verdict": found, "replay_url": replay_url, "compact": compact, "for_coders": for_coders}


@register.inclusion_tag("partials/screenshots.html")
def screenshots(played: Version | Step) -> dict[str, Any]:
    def url(name: str) -> str:
        if isinstance(played, Step):
            return reverse("web:step_evidence", args=[played.job_id, played.number, name])
        return reverse("web:evidence", args=[played.pk, name])

    captions = zip(SHOTS, SHOT_CAPTIONS, strict=True)
    return {"shots": [(url(name), caption) for name, caption in captions if name in played.evidence_names]}


@register.inclusion_tag("partials/job_progress.html", takes_context=True)
def job_progress(context: template.Context, job: Job, *, compact: bool = False) -> dict[str, Any]:
    can_cancel = not job.ended and job.owner_id == context["user"].pk
    return {"job": job, "compact": compact, "can_cancel": can_cancel} | progress_so_far(job, with_replies=not compact)


@register.inclusion_tag("partials/empty_state.html")
def empty_state(
    symbol: str, heading: str, advice: str = "", *, way_on: str = "", to: str = "", primary: bool = False
) -> dict[str, Any]:
    """What stands in place of a list with no rows. The button `way_on` leads `to` an address or a named page."""
    url = reverse(to) if ":" in to else to
    return {"symbol": symbol, "heading": heading, "advice": advice, "way_on": way_on, "url": url, "primary": primary}
