"""Games and their versions. Callers find them through `owned_by` or `readable_by`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from generation.asks import Ask, carried_over
from harness.messages import Message, say
from harness.project.files import Files, checksum, source_hash
from harness.verdict import Judgement
from studio.accounts.models import User
from studio.database.storable import storable
from studio.games.models import MAX_TITLE_CHARS, Build, Game, Version
from studio.refusals import Refused


@dataclass(frozen=True, kw_only=True)
class NewVersion:
    """A version that is not yet saved. A title names a new game, or renames one that is remade."""

    build: Build
    origin: str
    title: str = ""
    design: str = ""
    details: dict[str, Any] = field(default_factory=dict)
    # None takes over those of the base.
    asks: list[Ask] | None = None


def upload_build(*, files: Files, judgement: Judgement) -> Build:
    """Store the evidence and return its row unsaved, so that no transaction waits for the storage."""
    verdict, bundle = judgement.verdict, judgement.bundle or ""
    if verdict.problems or verdict.failed_gates or not verdict.gates or verdict.checksum != checksum(bundle):
        raise ValueError("only the very bundle that passed the gates can become a version")
    build = Build(
        files=files,
        bundle=bundle,
        checksum=verdict.checksum,
        verdict_json=storable(verdict.model_dump()),
    )
    build.upload_evidence(judgement.evidence)
    return build


@transaction.atomic
def add_version(
    *,
    owner: User,
    game: Game | None,
    base: Version | None,
    words: str,
    new: NewVersion,
    make_head: Callable[[], bool] = lambda: True,
) -> Version:
    """Add a version to `game`, or to a new game. `make_head` is asked under the lock. What is published stays."""
    if new.build.pk is None:
        new.build.save()
    title = " ".join(storable(new.title or words).split())[:MAX_TITLE_CHARS]
    named = {"title": title} if game is None or new.title else {}
    if game is None:
        game = Game.objects.create(owner=owner, title=title, idea=words)
    # The lock keeps two jobs that end together from taking the same number.
    game.refresh_from_db(from_queryset=Game.objects.select_for_update())
    asks = new.asks
    if asks is None:
        asks = carried_over(base.asks, base.files, new.build.files, new.build.verdict) if base else []
    version = Version.objects.create(
        game=game,
        number=game.versions.aggregate(last=Max("number", default=0))["last"] + 1,
        base_version=base,
        build=new.build,
        source_hash=source_hash(new.build.files),
        origin=new.origin,
        words=words,
        design=storable(new.design) or (base.design if base else ""),
        details=storable(new.details) | named,
        asks_json=storable([ask.model_dump(mode="json") for ask in asks]),
    )
    if game.head_id is None or make_head():
        move_head(version=version)
    return version


def move_head(*, version: Version) -> None:
    """Make a version the current one. The game takes its title too, unless the creator has renamed the game."""
    game = version.game
    if game.head and given_title(game.head) in (game.title, ""):
        game.title = given_title(version) or game.title
    game.head = version
    game.save(update_fields=["head", "title", "updated_at"])


def given_title(version: Version) -> str:
    """The title that came with the version's first ancestor in its game, or with the latest remake since."""
    rows = version.game.versions.values_list("pk", "base_version", "details__title")
    family = {pk: (base_id, title) for pk, base_id, title in rows}
    base_id, title = family[version.pk]
    while not title and base_id in family:
        base_id, title = family[base_id]
    return str(title or "")


def rename_game(*, game: Game, title: str) -> None:
    title = " ".join(storable(title).split())
    if not 0 < len(title) <= MAX_TITLE_CHARS:
        raise Refused("invalid", say("A title has 1 to {limit} characters.", limit=MAX_TITLE_CHARS))
    game.title = title
    game.save(update_fields=["title"])


def delete_game(*, game: Game) -> None:
    """Hide the game from everyone and unpublish it. The workers then stop its jobs and erase it."""
    game.deleted_at, game.published = timezone.now(), None
    game.save(update_fields=["deleted_at", "published"])


def remix_game(*, creator: User, game: Game) -> Game:
    """Start a game of one's own from a published version. Its bytes have passed the gates, so no job runs."""
    base = game.published
    if base is None:
        raise Refused("conflict", say("Only a published game can be remixed."))
    new = NewVersion(build=base.build, origin=Version.Origin.REMIX, title=game.title, asks=[])
    return add_version(owner=creator, game=None, base=base, words="", new=new).game


def remix_facts(*, creator: User, game: Game) -> list[Message]:
    if game.published is None:
        return [say("No version is in the gallery.")]
    remixes = Version.objects.owned_by(creator).filter(origin=Version.Origin.REMIX, base_version__game=game)
    return [
        say("Version {number} is in the gallery.", number=game.published.number),
        say("Remixes of it in My games: {count}.", count=remixes.count()),
    ]


def lineage(*, version: Version, viewer: User) -> list[Version]:
    """The version and its ancestors, newest first, without deleted games and other creators' drafts."""
    loaded: dict[int, Version] = {}
    chain = []
    next_id: int | None = version.pk
    while next_id is not None:
        if next_id not in loaded:
            # One query for each game on the way, however long its history.
            family = Version.objects.filter(game__versions=next_id).select_related("game")
            loaded = {member.pk: member for member in family.defer("design", "details", "asks_json")}
        chain.append(loaded[next_id])
        next_id = chain[-1].base_version_id
    return [
        member
        for member in chain
        if member.game.deleted_at is None
        and (viewer.is_staff or member.game.owner_id == viewer.pk or member.game.published_id == member.pk)
    ]
