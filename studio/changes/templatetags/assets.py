"""Pictures and sounds in a page."""

from django import template

from harness.project.sprites import sprite_address
from modify.values.constants import read_assets
from modify.values.sounds import TUNE, is_sound, sound_name, sounds_played
from studio.games.models import Version
from studio.web.wording import translate

register = template.Library()
register.filter(is_sound)


@register.filter
def drawn(address: object) -> object:
    """An emoji as the picture that the game shows for it."""
    return sprite_address(str(address)) or address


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
