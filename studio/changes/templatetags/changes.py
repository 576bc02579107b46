"""What the game page's Chat, Tune and Versions tabs show."""

from typing import Any

from django import template
from django.conf import settings
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext
from pydantic import JsonValue

from modify.plans.plan import brief
from modify.values.constants import read_assets
from modify.values.sounds import is_sound
from studio.changes.controls import control_of, tunable_constants
from studio.changes.conversation import chat_cards, matching_controls
from studio.changes.tree import version_tree
from studio.games.models import Game, Version
from studio.web.display.gates import LOOKS

register = template.Library()
register.simple_tag(chat_cards)
register.simple_tag(matching_controls)
register.simple_tag(version_tree)


@register.filter
def short(value: JsonValue) -> str:
    return brief(round(value, 2) if isinstance(value, float) else value)


@register.simple_tag
def tuning(version: Version) -> dict[str, Any]:
    files = version.files
    controls = [control_of(constant) for constant in tunable_constants(files)]
    assets = [control_of(asset, "asset") for id, asset in read_assets(files).items() if not is_sound(id)]
    titles = {
        gettext("Content"): ("table", "tiles"),
        gettext("Choices"): ("choice",),
        gettext("Numbers"): ("slider", "switch"),
        gettext("Colours"): ("colour",),
        gettext("Texts and layouts"): ("text", "lines"),
    }
    # What the game's author gave no label is its inner workings, unless nothing has one.
    plain = [each for each in controls if each.knob.label or each.has_words]
    plain = plain if any(each.knob.label for each in controls) else controls
    groups = {title: [each for each in plain if each.widget in widgets] for title, widgets in titles.items()}
    if settings.ASSET_ORIGINS:
        groups[gettext("Picture server")] = [each for each in assets if each.widget != "picture"]
    return {
        "groups": [(title, members) for title, members in groups.items() if members],
        "others": [each for each in controls if each not in plain],
        "pictures": [each for each in assets if each.widget == "picture"],
    }


@register.simple_tag
def rule_badge(status: str) -> SafeString:
    label, tone, _ = LOOKS[status]
    return format_html('<span class="badge {}">{}</span>', tone, label)


@register.simple_tag
def branch_query(version: Version, game: Game) -> str:
    """What a page adds to its requests when it was opened on a version that is not the current one."""
    return "" if version.pk == game.head_id else "?branch"
