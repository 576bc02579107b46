"""A page links to a game's pictures and sounds, and does not carry them."""

import html
import re

import pytest
from django.urls import reverse

from generation.review.contents import read_data_url
from modify.change import Edit
from modify.sounds import sound_url
from studio.changes import planning, services
from studio.games.models import Build
from tests.support.changes import GEMS
from tests.support.photos import photo
from tests.support.sounds import tone


def shown(client, name, id):
    """What each picture and sound on that page turns out to be."""
    page = client.get(reverse(name, args=[id])).text
    assert len(page) < 150_000
    sources = map(html.unescape, re.findall(r'<(?:img class="sprite"|audio) [^>]*src="([^"]+)"', page))
    return [
        read_data_url(source)[1] if source.startswith("data:") else client.get(source).content for source in sources
    ]


def test_each_page_leads_to_the_old_and_the_new_picture(transactional_db, client, creator, base, run_jobs):
    client.force_login(creator)
    first, second = (read_data_url(photo(seed))[1] for seed in (1, 2))
    for seed in (1, 2):
        turn = planning.propose_edits(
            creator=creator, base=base, edits=[Edit(kind="asset", id="gem", value=photo(seed))]
        )
        proposed = shown(client, "changes:conversation", base.pk)
        services.confirm(creator=creator, turn=turn, confirmed=True)
        run_jobs()

    assert proposed[1:] == [first, first, second] and b"cyan" in proposed[0]
    assert shown(client, "web:game", base.game_id) == [*proposed, second]
    assert shown(client, "changes:compare", base.game_id) == [first, second]


@pytest.mark.parametrize(
    ("wanted", "status", "part"),
    [
        ("", 200, slice(None)),
        ("bytes=0-1", 206, slice(2)),
        ("bytes=9-", 206, slice(9, None)),
        ("bytes=9-3", 200, slice(None)),
    ],
)
def test_a_sound_comes_in_parts(client, creator, base, wanted, status, part):
    client.force_login(creator)
    key = "SOUND_FILES.music"
    sound = sound_url("a.wav", tone(), key)
    turn = planning.propose_edits(creator=creator, base=base, edits=[Edit(kind="asset", id=key, value=sound)])

    response = client.get(
        reverse("changes:planned_asset", args=[turn.pk], query={"key": key}), headers={"Range": wanted}
    )

    assert (response.status_code, response["Content-Type"]) == (status, "audio/mpeg")
    assert response.content == read_data_url(sound)[1][part]


def test_only_pictures_and_sounds_are_served_and_none_can_run(client, creator, base):
    client.force_login(creator)
    others = "page: 'data:text/html,<script></script>', broken: 'data:image/png;base64,A', far: 'a.png', gem:"
    Build.objects.update(files=GEMS | {"assets.js": GEMS["assets.js"].replace("gem:", others)})

    def get(key):
        return client.get(reverse("changes:asset", args=[base.pk], query={"key": key}))

    assert [get(key).status_code for key in ("page", "broken", "far", "BASE_URL", "none", "gem")] == [404] * 5 + [200]
    assert get("gem")["Content-Security-Policy"].startswith("sandbox; default-src 'none'")
