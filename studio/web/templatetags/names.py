"""Stored codes in the reader's language. One that is not listed, such as an admin's own level, shows as it is."""

from django import template
from django.utils.translation import gettext_lazy as _

register = template.Library()

LEVELS = {
    "standard": _("standard"),
    "trial": _("trial"),
    "pro": _("pro"),
    "unlimited": _("unlimited"),
}
NODES = {
    "start": _("start"),
    "design": _("design"),
    "fill": _("fill"),
    "review": _("review"),
    "triage": _("triage"),
    "code": _("code"),
    "stage": _("next stage"),
    "build": _("build"),
    "play": _("play"),
    "repair": _("repair"),
    "read_asks": _("read the request"),
    "play_base": _("play the base"),
    "write_rules": _("write rules"),
    "correct_rules": _("correct rules"),
    "panel": _("panel"),
    "polish": _("polish"),
    "play_polished": _("play polished"),
    "look": _("check asks"),
    "revise_rules": _("revise rules"),
    "fall_back": _("fall back"),
    "play_starter": _("play starter"),
    "decide": _("decide"),
    "draw": _("put in pictures"),
    "look_drawn": _("check pictures"),
    "edit": _("edit"),
    "replay": _("replay"),
    "rewrite": _("rewrite"),
    "prove": _("prove"),
    "give_up": _("give up"),
    "end": _("end"),
}
REASONS = {
    "config_invalid": _("Invalid design or config"),
    "unsafe_prompt": _("Unsafe idea"),
    "near_duplicate": _("Near-duplicate"),
    "design_rejected": _("Design rejected"),
    "not_as_asked": _("Not as asked"),
    "not_runnable": _("Not runnable"),
    "change_not_proven": _("Change not proven"),
    "not_reproduced": _("Not reproduced"),
    "mended_already": _("Mended already"),
    "no_model": _("No model connected"),
    "step_limit": _("Step limit reached"),
    "calls": _("Call limit reached"),
    "dollars": _("Cost limit reached"),
    "seconds": _("Time limit reached"),
    "spending_cap": _("Spending cap reached"),
    "deadline_exceeded": _("Past its deadline"),
    "cancelled": _("Cancelled"),
    "harness_failed": _("The judge failed"),
    "checksum_mismatch": _("Checksum mismatch"),
    "worker_lost": _("Worker lost"),
    "internal_error": _("Internal error"),
    "review_unreadable": _("Unreadable review"),
    "unreadable_reply": _("Unreadable reply"),
    "bad_key": _("API key refused"),
    "no_credit": _("No credit left"),
    "no_such_model": _("No such model"),
    "wrong_address": _("Wrong gateway address"),
    "bad_proxy": _("Bad proxy setting"),
    "connection": _("Gateway unreachable"),
    "rate_limited": _("Rate limited"),
    "server_error": _("Gateway error"),
    "refused": _("Request refused"),
    "filtered": _("Reply filtered"),
    "prompt_too_long": _("Prompt too long"),
    "images_refused": _("Pictures refused"),
    "broken_stream": _("Reply broke off"),
    "endless_stream": _("Endless reply"),
    "stalled": _("Reply stalled"),
    "deadline": _("Reply too slow"),
}


@register.filter
def level_name(level: str) -> str:
    return str(LEVELS.get(level, level))


@register.filter
def node_name(node: str) -> str:
    return str(NODES.get(node, node))


@register.filter
def reason_name(reason: str) -> str:
    return str(REASONS.get(reason, reason))
