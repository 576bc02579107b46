"""Pages, API reads and finished jobs' sockets."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from django.urls import reverse

from bench.doors.door import PAGE_MS, PREVIEW_MS, Door, Row, p95_ms
from bench.doors.stock import Stock

Paths = dict[str, tuple[str, int]]


def page(name: str, *args: object, target: int = PAGE_MS, **query: Any) -> tuple[str, int]:
    return reverse(name, args=args, query=query), target


def pages_of(game: int, head: int) -> Paths:
    return {
        "game": page("web:game", game),
        "chat": page("changes:conversation", head),
        "play": page("web:play", head),
        "history": page("changes:history", game),
        "compare": page("changes:compare", game, a=1),
        "slider preview": page("changes:preview", head, target=PREVIEW_MS),
        "replay": page("web:replay_viewer", head),
        "edit by hand": page("web:edit", head),
        "download HTML": page("web:download_html", head),
        "download ZIP": page("web:download_zip", head),
    }


def creators_pages(stock: Stock) -> Paths:
    album, problem = stock.album.game, stock.problem
    album.refresh_from_db()
    return {
        "create": page("web:create"),
        "my games": page("web:games"),
        "my games, last page": page("web:games", page=10**6),
        "my games, search": page("web:games", q="小猫 fish"),
        "usage": page("web:usage"),
        "job": page("web:job", stock.created.pk),
        **pages_of(stock.game.pk, stock.head.pk),
        **{f"album, {name}": path for name, path in pages_of(album.pk, album.head_id).items()},
        "problems": page("problems:index", problem.version.game_id),
        "a problem's play": page("problems:viewer", problem.pk),
        "players' results": page("gallery:players", album.pk),
        "players' results as CSV": page("gallery:results", album.pk),
    }


def visitors_pages(stock: Stock) -> Paths:
    return {
        "gallery": page("gallery:index"),
        "gallery, last page": page("gallery:index", page=10**6),
        "gallery, search": page("gallery:index", q="cat"),
        "a game in the gallery": page("gallery:game", stock.listing.slug),
        **{
            f"unlisted link, {part}": page(f"link:{part}", stock.link.slug)
            for part in ("game", "play", "top_ten", "preview")
        },
    }


def admins_pages(stock: Stock) -> Paths:
    return {
        "review queue": page("desk:queue"),
        "review queue, last page": page("desk:queue", page=10**6),
        "review queue, search": page("desk:queue", q="cat", status="all"),
        "version": page("desk:version", stock.created.version_id),
        "version, end of history": page("desk:version", stock.head.pk),
        "version, album": page("desk:version", stock.album.game.head_id),
        "jobs": page("desk:jobs"),
        "jobs, last page": page("desk:jobs", page=10**6),
        "jobs, search": page("desk:jobs", q="cat"),
        "job": page("desk:job", stock.created.pk),
        "calls": page("desk:calls"),
        "calls, of one prompt": page("desk:calls", prompt_id="review"),
        "dashboard": page("desk:dashboard", days="all"),
        "people": page("desk:people"),
        "person": page("desk:person", stock.creator.pk),
        "models": page("desk:models"),
        "settings": page("desk:settings"),
        "audit log": page("desk:audit"),
        "batches": page("batches:index"),
        "batch": page("batches:batch", stock.batch.pk),
        "callbacks": page("backend:callbacks"),
    }


def api_reads(stock: Stock) -> Paths:
    ids = {"game": stock.game.pk, "version": stock.head.pk, "job": stock.created.pk, "album": stock.album.game.head_id}
    endpoints = ["jobs", "jobs/{job}", "jobs/{job}/steps", "games", "games/{game}", "games/{game}/versions", "usage"]
    endpoints += [f"versions/{{version}}{part}" for part in ("", "/source", "/bundle", "/verdict", "/lineage")]
    endpoints += [f"versions/{{album}}{part}" for part in ("", "/source", "/verdict")]
    return {endpoint: ("/api/v1/" + endpoint.format(**ids), PAGE_MS) for endpoint in endpoints}


def time_reads(stock: Stock, url: str, samples: int) -> Iterator[Row]:
    creator = Door(url, stock.creator)
    for kind, door, paths in (
        ("page", creator, creators_pages),
        ("visitor", Door(url), visitors_pages),
        ("admin", Door(url, stock.admin), admins_pages),
        ("API", creator, api_reads),
    ):
        for name, (path, target) in paths(stock).items():
            yield Row(f"{kind}: {name}", p95_ms(partial(door.send, path), samples), target, door.queries(path))
    for name, path in (("page", "/ws/jobs/{}/"), ("API", "/api/v1/jobs/{}/events")):
        replay = partial(creator.follow, path.format(stock.created.pk))
        yield Row(f"socket: a finished job, {name}", p95_ms(replay, samples), PAGE_MS)
