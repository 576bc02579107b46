"""A big change: a new game from the old design and new words, which becomes the next version of the same game."""

from generation.state import Request
from harness.project.files import Files
from modify.proof import Proof, prove_remake
from studio.accounts.models import User
from studio.games.models import Version
from studio.jobs.models import Job
from studio.jobs.services import Terms, start_create


def design_of(version: Version) -> str:
    """An imported game has only the words that it came with."""
    return version.design or version.game.idea


def start_remake(*, owner: User, base: Version, intent: str, terms: Terms) -> Job:
    request = Request(idea=intent, earlier_design=design_of(base), route="code")
    return start_create(owner=owner, request=request, base_version=base, terms=terms)


def remake_proof(base: Version, request: Request, files: Files) -> Proof:
    return prove_remake(base.files, files, remade_design=request.earlier_design, parent_design=design_of(base))
