"""Pictures and sounds in a page."""

from django import template
from django.urls import reverse

from modify.values.constants import read_assets
from modify.values.sounds import TUNE, is_sound, sound_name, sounds_played
from studio.changes.models import Turn
from studio.changes.views.assets import MEDIA, as_shown
from studio.games.models import Version
from studio.web.wording import translate

MAX_INLINE_CHARS = 2000
register = template.Library()
register.filter(is_sound)


@register.simple_tag
def shown_asset(address: object, holder: Version | Turn, key: str) -> dict[str, str]:
    """Only a small picture or sound stands in the page itself."""
    source = as_shown(address)
    kind = found[1] if (found := MEDIA.match(source)) else "text"
    if found and len(source) > MAX_INLINE_CHARS:
        name = "changes:asset" if isinstance(holder, Version) else "changes:planned_asset"
        source = reverse(name, args=[holder.pk], query={"key": key})
    return {"kind": kind, "source": source}


@register.filter
def asset_name(id: str) -> str:
    name = sound_name(id)
    return name if isinstance(name, str) else translate(name)


@register.simple_tag
def sounds_of(version: Version) -> list[dict[str, object]]:
    assets = read_assets(files := version.files)
    return [
        {"id": id, "is_tune": id == TUNE, "is_own": id in assets and bool(assets[id].value)}
        for id in sounds_played(files)
    ]
