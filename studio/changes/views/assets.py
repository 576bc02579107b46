"""A game's own pictures and sounds, each at an address, so that no page has to carry them."""

import re

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_GET

from generation.review.contents import read_data_url
from harness.project.sprites import sprite_address
from modify.values.constants import read_assets
from studio.changes.views.plans import own_turn
from studio.web.finding import CreatorRequest, own_version

MEDIA = re.compile(r"data:(image|audio)/[\w.+-]+[;,]", re.ASCII)
ONE_RANGE = re.compile(r"bytes=(\d{1,9})-(\d{0,9})")
# A version's never changes. Opened by itself, an SVG must run no script and load nothing.
KEEP_SECONDS = 3600
POLICY = "sandbox; default-src 'none'; img-src data:; style-src 'unsafe-inline'"


@require_GET
@cache_control(private=True, max_age=KEEP_SECONDS)
def of_version(request: CreatorRequest, version_id: int) -> HttpResponse:
    asset = read_assets(own_version(request, version_id).files).get(request.GET.get("key", ""))
    return media_response(request, asset and asset.value)


@require_GET
@cache_control(private=True, no_cache=True)
def of_plan(request: CreatorRequest, turn_id: int) -> HttpResponse:
    proposed = {edit.id: edit.value for edit in own_turn(request, turn_id).plan.change.edits if edit.kind == "asset"}
    return media_response(request, proposed.get(request.GET.get("key", "")))


def as_shown(address: object) -> str:
    """An emoji is the picture that the game shows for it."""
    return sprite_address(str(address)) or str(address)


def media_response(request: HttpRequest, address: object) -> HttpResponse:
    if not MEDIA.match(source := as_shown(address)):
        raise Http404
    try:
        media_type, content = read_data_url(source)
    except ValueError:
        raise Http404 from None
    status, headers = 200, {"Content-Security-Policy": POLICY, "Accept-Ranges": "bytes"}
    # Safari plays a sound only from a server that gives it in parts.
    wanted = ONE_RANGE.fullmatch(request.headers.get("Range", ""))
    if wanted and (part := content[(first := int(wanted[1])) : int(wanted[2] or len(content)) + 1]):
        headers["Content-Range"] = f"bytes {first}-{first + len(part) - 1}/{len(content)}"
        status, content = 206, part
    return HttpResponse(content, content_type=media_type, status=status, headers=headers)
