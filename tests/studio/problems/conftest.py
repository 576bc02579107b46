import pytest

from studio.games.services import NewVersion, add_version, upload_build
from tests.support.problems import BUGGY


@pytest.fixture(scope="session")
def buggy_judgement(remembering_judge):
    judgement = remembering_judge.judge(BUGGY)
    assert judgement.verdict.passed, judgement.verdict.feedback
    return judgement


@pytest.fixture
def add_buggy(creator, remembering_judge, buggy_judgement):
    """`add_buggy()` starts a game, and `add_buggy(files, base=version)` adds to one."""

    def add(files=BUGGY, base=None):
        judgement = buggy_judgement if files == BUGGY else remembering_judge.judge(files)
        build = upload_build(files=files, judgement=judgement)
        new = NewVersion(build=build, origin="edit" if base else "create", title="Coins", design="Collect coins.")
        return add_version(owner=creator, game=base and base.game, base=base, words="collect coins", new=new)

    return add


@pytest.fixture
def buggy(add_buggy):
    return add_buggy()
