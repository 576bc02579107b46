"""Requests that bring something and start no job. Those that decode a file have no target."""

import itertools
import secrets
from collections.abc import Iterator
from functools import partial

from django.urls import reverse

from bench.doors import inputs
from bench.doors.door import PAGE_MS, Door, Row, elapsed_ms, median_ms
from bench.doors.stock import Stock
from studio.batches.models import Batch
from studio.batches.services import stop_batch
from studio.players.models import Player
from tests.support.drawings import HEIC
from tests.support.servers import wait_until


def time_forms(stock: Stock, url: str, samples: int) -> Iterator[Row]:
    creator, admin, visitor = Door(url, stock.creator), Door(url, stock.admin), Door(url)
    size, slug, numbers = stock.size, stock.link.slug, itertools.count()
    photo, tune = inputs.photo(size), inputs.tune(size)

    def to_album(name: str, form: dict[str, str], **files: tuple[str, bytes]) -> partial[object]:
        return partial(creator.send, reverse(name, args=[stock.album.pk]), form=form, files=files or None)

    def join() -> None:
        visitor.send(reverse("link:join", args=[slug]), form={"nickname": f"小明{next(numbers)}"})

    def report_a_round() -> None:
        visit = dict.fromkeys(("report_number", "rounds", "finished", "best_score", "level", "level_count"), 1)
        whose = {"player": Player.objects.last().key, "version": stock.album.pk, "key": secrets.token_hex(8)}
        visitor.send(reverse("link:report", args=[slug]), form=visit | whose)

    requests = {
        "page: paste a table": (
            to_album("changes:paste", {"id": "CATALOGUE", "text": inputs.pasted_table(size)}),
            PAGE_MS,
        ),
        "page: plan to retire a rule": (to_album("changes:rules", {"retire": "A gem scores after 20 ms"}), PAGE_MS),
        "page: open a JPEG": (to_album("changes:open_picture", {}, picture=("a.jpg", photo)), None),
        "page: cut a JPEG's background": (
            to_album("changes:open_picture", {"cut": "1"}, picture=("a.jpg", photo)),
            None,
        ),
        "page: open a 12-megapixel HEIC": (to_album("changes:open_picture", {}, picture=("a.heic", HEIC)), None),
        "page: plan a new picture": (to_album("changes:picture", {"key": "gem"}, picture=("a.jpg", photo)), None),
        "page: plan new music": (to_album("changes:sound", {"key": "SOUND_FILES.music"}, sound=("a.m4a", tune)), None),
        "page: report a problem": (partial(stock.report_problem, creator), None),
        "visitor: give a nickname": (join, PAGE_MS),
        "visitor: report a round": (report_a_round, PAGE_MS),
        "admin: connect an endpoint": (
            partial(admin.send, reverse("desk:connect_endpoint"), form={"address": stock.model.url}),
            PAGE_MS,
        ),
        "admin: test a model": (partial(admin.send, reverse("desk:test_model"), form={"model": "scripted"}), None),
    }
    for name, (request, target) in requests.items():
        request()  # The first of a kind may load a library.
        yield Row(name, median_ms(request, samples), target)

    form = {name: Batch._meta.get_field(name).get_default() or "" for name in ("route", *Batch.LIMITS)} | {"cases": 1}
    files = {"file": ("ideas.xlsx", inputs.workbook(size))}
    yield Row(
        "admin: start a batch from .xlsx",
        elapsed_ms(partial(admin.send, reverse("batches:index"), form=form, files=files)),
    )
    stop_batch(batch=Batch.objects.last(), by=stock.admin)
    wait_until(lambda: not Batch.objects.filter(ended_at=None).exists(), what="the batch's end")
