"""Stores what a player's browser sends. A visitor is anonymous and may be a child, so less is taken from one."""

import hashlib
import re
from contextlib import suppress
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from pydantic import ValidationError

from harness.messages import say
from harness.play.person import Play
from harness.project.build import project_code
from modify.plans.checks import check_words
from studio.database.storable import storable
from studio.games.models import Game, Version
from studio.problems.models import MAX_ERROR_CHARS, Problem, Sending
from studio.refusals import Refused

MAX_PLAY_BYTES = 3_000_000
MAX_VISITORS_PLAY_BYTES = 500_000
MAX_PROBLEMS_A_GAME = 100
MAX_VISITORS_ERRORS_A_VERSION = 20
SENDINGS_PER_VISITOR = 10
SENDINGS_WINDOW = timedelta(hours=1)
KIND_OF_ERROR = re.compile("(Type|Range|Reference|Syntax)Error|")


def report_problem(*, version: Version, words: str, error: str, play: str, no_play: str) -> Problem:
    """The creator's words, or an error that they met, or both. Raises Refused if the game has too many problems."""
    if words := words.strip():
        check_words(words)
    elif not error.strip():
        raise Refused("invalid", say("Say what is wrong."))
    sent = read_problem(version, words, error, play, no_play, MAX_PLAY_BYTES)
    with transaction.atomic():
        known = find_equal(sent)
        if not known and Problem.objects.filter(version__game=version.game_id).count() >= MAX_PROBLEMS_A_GAME:
            message = say("This game has {limit} problems on record. Remove some first.", limit=MAX_PROBLEMS_A_GAME)
            raise Refused("conflict", message)
        problem = merged(known, sent)
        # Words come after the error that they are about, which has been counted.
        problem.by_creator = max(problem.by_creator + (not words), 1)
        problem.save()
    return problem


def note_visitors_error(*, version: Version, visitor: str, error: str, play: str, no_play: str) -> None:
    """Past a limit it is dropped: a visitor has no use for a refusal."""
    if not error.strip() or not may_send(visitor):
        return
    sent = read_problem(version, "", error, play, no_play, MAX_VISITORS_PLAY_BYTES)
    if takes_typing(version) and (sent.no_play or may_hold_typing(sent.play)):
        # An error's text can quote what was typed.
        kind = KIND_OF_ERROR.match(error)
        sent = read_problem(version, "", (kind and kind[0]) or "Error", "", Problem.NoPlay.TYPED, 0)
    with transaction.atomic():
        known = find_equal(sent)
        if known or version.problems.filter(by_creator=0).count() < MAX_VISITORS_ERRORS_A_VERSION:
            problem = merged(known, sent)
            problem.by_visitors += 1
            problem.save()


def may_send(visitor: str) -> bool:
    forget_sendings()
    # Stored before it is counted, so that those sent at the same moment count against each other.
    sending = Sending.objects.create(visitor=visitor)
    if Sending.objects.filter(visitor=visitor).count() <= SENDINGS_PER_VISITOR:
        return True
    sending.delete()
    return False


def forget_sendings() -> None:
    old = Sending.objects.filter(created_at__lt=timezone.now() - SENDINGS_WINDOW)
    if old.exists():  # On SQLite even an empty delete waits for the write lock.
        old.delete()


def takes_typing(version: Version) -> bool:
    return "setTyping" in project_code(version.bundle)


def may_hold_typing(play: Play) -> bool:
    """A save may have a name that was typed on an earlier day."""
    return play.storage not in (None, "{}") or any(given[1] in ("text", "compose") for given in play.inputs)


def read_problem(version: Version, words: str, error: str, play: str, no_play: str, max_bytes: int) -> Problem:
    """A play that cannot be used costs the problem only its play."""
    error = " ".join(storable(error[:MAX_ERROR_CHARS]).split())
    problem = Problem(version=version, words=words, error=error, met_at=timezone.now())
    problem.no_play = no_play if no_play in Problem.NoPlay.values else Problem.NoPlay.NONE
    if len(play.encode()) > max_bytes:
        problem.no_play = Problem.NoPlay.TOO_LONG
    elif play:
        with suppress(ValidationError):
            read = Play.model_validate_json(play)
            problem.play_json, problem.play_ms, problem.no_play = read.model_dump_json(), read.ms, ""
    # Errors that differ only in a number, such as an index, are one.
    same = re.sub(r"\d+", "0", error) if error else f"{words}\0{problem.play_json}"
    problem.key = hashlib.sha256(same.encode()).hexdigest()
    return problem


def find_equal(sent: Problem) -> Problem | None:
    """Locks the game, so that equal errors which come together make one problem."""
    Game.objects.select_for_update().get(pk=sent.version.game_id)
    return sent.version.problems.filter(key=sent.key).first()


def merged(known: Problem | None, sent: Problem) -> Problem:
    """The first play stays, unless the new one comes with words or the old one has proved of no use."""
    if not known:
        return sent
    known.met_at, known.words = sent.met_at, sent.words or known.words
    if not sent.no_play and (sent.words or known.no_play or known.was_not_reproduced):
        known.play_json, known.play_ms, known.no_play = sent.play_json, sent.play_ms, ""
        known.turn = None if known.was_not_reproduced else known.turn
    return known
