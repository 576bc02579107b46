"""Fills a studio's database for bench.doors. Django must be set up before this is imported.

A few jobs really run, and their rows are copied. The copies share the originals' builds and evidence, and have no
checkpoints. One creator made everything today, which is the worst case for that creator's lists.
"""

import copy
import random
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from bench.doors import inputs
from bench.doors.door import Door
from generation.state import Request
from harness.messages import say
from modify.change import Edit
from studio.accounts.services import invite, unlimited_level
from studio.audit.models import AuditEntry
from studio.batches.ideas import parse_ideas
from studio.batches.models import Batch
from studio.batches.services import Source, start_batch
from studio.changes.models import Turn
from studio.changes.services import apply_edits_now
from studio.desk.models import Tally
from studio.endpoints import services as endpoints
from studio.gallery import links
from studio.gallery.models import Listing, Submission
from studio.gallery.publishing import approve, request_publishing
from studio.games.models import Game, Version
from studio.jobs.models import Job, ModelCall, Step, new_trace_id
from studio.jobs.services import start_check, start_create
from studio.players.models import Player, Scoreboard, Visit
from studio.problems.recording import report_problem
from tests.support.model import ScriptedModel
from tests.support.problems import BUGGY, ERROR
from tests.support.servers import wait_until

WORDS = ["cat", "fish", "rocket", "comet", "bee", "snake", "小猫", "火箭", "蜜蜂", "catches", "dodges", "eats", "jumps"]
CHUNK = 500


def ended(job):
    wait_until(lambda: Job.objects.filter(pk=job.pk, finished_at__isnull=False).exists(), what=job)
    job = Job.objects.get(pk=job.pk)
    assert job.status == Job.Status.SUCCEEDED, job.message
    return job


def like(row, **changes):
    twin = copy.copy(row)
    twin.pk, twin._state.adding = None, True
    for name, value in changes.items():
        setattr(twin, name, value)
    return twin


def store(rows):
    return type(rows[0]).objects.bulk_create(rows) if rows else []


class Stock:
    """`game` is the one with the long history; `created` is the job that made it, and `changed` its first change.

    `album` is the first version of `inputs.album`, whose `link` has players. `problem` is one of a game's many.
    """

    def __init__(self, model: ScriptedModel) -> None:
        self.random, self.model = random.Random(9), model
        endpoint = endpoints.find_endpoint(address=model.url, key="")
        endpoint.save()
        for name in ("scripted", "artist"):
            endpoints.add_model(endpoint=endpoint, name=name)
        self.admin, self.creator = invite(name="admin", admin=True), invite(name="creator", level=unlimited_level())
        self.created = ended(start_create(owner=self.creator, request=Request(idea="pop balloons", route="code")))
        self.game, first = self.created.game, self.created.version
        edit = Edit(kind="config", id="DRIFT_SPEED", value=60)
        self.changed = ended(apply_edits_now(creator=self.creator, base=first, edits=[edit]))
        self.submission = request_publishing(version=first, by=self.creator)
        ended(self.submission.review_job)
        approve(submission=self.submission, by=self.admin)
        self.listing = Listing.objects.get()

    def add_games_in_use(self, size: inputs.Size) -> None:
        """What needs a worker."""
        self.size, self.play = size, inputs.play(size)
        self.album = ended(start_check(owner=self.creator, files=inputs.album(size), words="Album")).version
        links.share(version=self.album, by=self.creator)
        ended(self.album.submission.review_job)
        self.link = self.album.game.link
        buggy = ended(start_check(owner=self.creator, files=BUGGY, words="Coins")).version
        for number in range(size.problems):
            self.problem = report_problem(version=buggy, words=f"Bug {number}", error="", play=self.play, no_play="")
        source = Source("Balloons", parse_ideas(f"pop {size.ideas} balloons"))
        self.batch = start_batch(by=self.admin, source=source, settings={"gap_seconds": 0}, afresh=True)
        wait_until(Batch.objects.filter(pk=self.batch.pk, ended_at__isnull=False).exists, what="the batch")

    def grow(self) -> None:
        size = self.size
        while (missing := size.games - Game.objects.count()) > 0:
            self.add_games(min(CHUNK, missing))
        self.add_history(size.versions)
        self.add_days(min(size.games // 10, 365))
        self.add_players()
        self.add_ideas()
        self.model.pages["/v1/models"] = {"data": [{"id": f"maker/model-{n}"} for n in range(size.listed_models)]}

    def report_problem(self, door: Door, **form: str) -> None:
        path = reverse("problems:report", args=[self.problem.version_id], query={"branch": ""})
        door.send(path, form={"error": ERROR, "play": self.play} | form)

    @contextmanager
    def drawing(self) -> Iterator[None]:
        endpoints.assign_roles({"default": "scripted", "image": "artist"})
        yield
        endpoints.assign_roles({"default": "scripted"})

    def add_players(self) -> None:
        board = Scoreboard.objects.create(game=self.album.game, place="link", asks_nickname=True, shows_top_ten=True)
        names = [f"同学{number}" for number in range(self.size.players)]
        players = store(
            [Player(scoreboard=board, nickname=name, folded=name, namesake=1, slug=self.link.slug) for name in names]
        )
        visit = Visit(version=self.album, report_number=1, rounds=3, finished=2, level_count=20)
        store(
            [
                like(
                    visit,
                    player=player,
                    key=key,
                    best_score=self.random.randrange(999),
                    level=self.random.randrange(20),
                )
                for player in players
                for key in "abc"
            ]
        )

    def add_ideas(self) -> None:
        first = self.batch.items.get()
        numbers = range(2, self.size.ideas + 1)
        jobs = store([like(first.job, idea_number=n, trace_id=new_trace_id(), version=None) for n in numbers])
        store([like(first, number=job.idea_number, job=job, theme=self.words(6)) for job in jobs])
        calls = list(ModelCall.objects.filter(job=first.job))
        store([like(call, job=job) for job in jobs for call in calls])

    def words(self, count):
        return " ".join(self.random.choices(WORDS, k=count))

    @transaction.atomic
    def add_games(self, count):
        games = store([like(self.game, title=self.words(3), idea=self.words(12), published=None) for _ in range(count)])
        versions = store([like(self.created.version, game=game, words=game.idea) for game in games])
        self.add_jobs(self.created, versions)
        for game, version in zip(games, versions, strict=True):
            game.head, game.published = version, version if game.pk % 2 else None
        Game.objects.bulk_update(games, ["head", "published"])
        store(
            [
                like(
                    self.submission,
                    version=game.head,
                    title=game.title,
                    review_job=None,
                    batch=str(game.pk // 100),
                    status=Submission.Status.APPROVED if game.published else Submission.Status.WAITING,
                )
                for game in games
            ]
        )
        store(
            [
                like(
                    self.listing,
                    game=game,
                    version=game.head,
                    slug=f"g{game.pk}",
                    title=game.title,
                    rank=self.random.random(),
                )
                for game in games
                if game.published
            ]
        )
        action = say("Approved {version}.", version="a copy").model_dump()
        store([AuditEntry(by=self.admin, action=action, link=f"/desk/review/{game.head_id}/") for game in games])

    @transaction.atomic
    def add_history(self, length):
        """Mostly a chain, with a branch now and then."""
        history, added = list(self.game.versions.order_by("number")), []
        while len(history) < length:
            base = self.random.choice(history[-20:]) if self.random.random() < 0.1 else history[-1]
            version = like(self.changed.version, number=len(history) + 1, base_version=base, words=self.words(5))
            version.save()
            history.append(version)
            added.append(version)
        turn = Turn.objects.get(job=self.changed)
        store(
            [like(turn, job=job, base=job.base_version, words=job.words) for job in self.add_jobs(self.changed, added)]
        )
        Game.objects.filter(pk=self.game.pk).update(head=history[-1])
        self.head = Version.objects.get(pk=history[-1].pk)

    def add_jobs(self, original, versions):
        jobs = store(
            [
                like(
                    original,
                    game=version.game,
                    version=version,
                    base_version=version.base_version,
                    words=version.words,
                    trace_id=new_trace_id(),
                )
                for version in versions
            ]
        )
        steps, calls = list(Step.objects.filter(job=original)), list(ModelCall.objects.filter(job=original))
        store([like(step, job=job) for job in jobs for step in steps])
        store([like(call, job=job) for job in jobs for call in calls])
        return jobs

    def add_days(self, count):
        today = timezone.localdate()
        tallies = list(Tally.objects.filter(day=today))
        earlier = [like(tally, day=today - timedelta(days=ago)) for ago in range(1, count) for tally in tallies]
        Tally.objects.bulk_create(earlier, ignore_conflicts=True)
