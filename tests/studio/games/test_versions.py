from dataclasses import replace

import pytest

from harness.project.files import source_hash
from studio.games.models import Game, Version
from studio.games.services import delete_game, lineage, move_head, remix_game, rename_game, upload_build
from studio.refusals import Refused
from tests.support.storage import assert_same_evidence


def publish(version):
    version.game.published = version
    version.game.save()
    return version.game


def test_a_version_keeps_exactly_what_was_played(creator, make_version, played):
    files, judgement = played

    version = Version.objects.get(pk=make_version(creator).pk)

    assert (version.files, version.source_hash) == (files, source_hash(files))
    assert (version.bundle, version.verdict) == (judgement.bundle, judgement.verdict)
    assert_same_evidence(version.build.all_evidence(), judgement.evidence)
    with pytest.raises(FileNotFoundError):
        version.build.read_evidence("../../../secret-key")


def test_only_the_bundle_that_passed_can_be_kept(db, played):
    files, judgement = played
    gates = judgement.verdict.gates | {"B": judgement.verdict.gates["B"].model_copy(update={"status": "fail"})}
    failed = judgement.verdict.model_copy(update={"passed": False, "gates": gates})

    for forged in (replace(judgement, bundle=judgement.bundle + ";"), replace(judgement, verdict=failed)):
        with pytest.raises(ValueError, match="passed the gates"):
            upload_build(files=files, judgement=forged)


def test_a_new_version_moves_the_head_but_not_what_is_published(creator, make_version):
    first = make_version(creator, design="Catch fish.")
    publish(first)

    second = make_version(creator, base=first)
    game = Game.objects.get()
    assert (game.head, game.published, second.number, second.design) == (second, first, 2, "Catch fish.")

    move_head(version=first)
    branch = make_version(creator, base=first)
    assert [version.number for version in lineage(version=branch, viewer=creator)] == [3, 1]


def test_lineage_shows_nothing_of_another_creators_drafts(creator, other_creator, admin, make_version):
    draft = make_version(creator, words="a private idea")
    published = make_version(creator, base=draft)

    remix = remix_game(creator=other_creator, game=publish(published))

    assert (remix.owner, remix.idea, remix.published, remix.head.files) == (other_creator, "", None, published.files)
    assert lineage(version=remix.head, viewer=other_creator) == [remix.head, published]
    assert lineage(version=remix.head, viewer=admin) == [remix.head, published, draft]


def test_deleting_a_game_hides_it_and_leaves_its_remixes_whole(creator, other_creator, admin, make_version):
    original = publish(make_version(creator))
    remix = remix_game(creator=other_creator, game=original)
    second_remix = remix_game(creator=creator, game=publish(remix.head))

    delete_game(game=original)

    assert original.published is None
    assert set(Game.objects.readable_by(admin)) == {remix, second_remix}
    assert list(Version.objects.readable_by(creator)) == [second_remix.head]
    assert lineage(version=second_remix.head, viewer=creator) == [second_remix.head, remix.head]
    assert remix.head.build.read_evidence("mid-play.png").startswith(b"\x89PNG")


def test_a_draft_cannot_be_remixed(creator, other_creator, make_version):
    with pytest.raises(Refused, match="Only a published game"):
        remix_game(creator=other_creator, game=make_version(creator).game)


def test_a_long_history_costs_one_query(creator, make_version, django_assert_num_queries):
    version = None
    for _ in range(8):
        version = make_version(creator, base=version)

    with django_assert_num_queries(1):
        assert len(lineage(version=version, viewer=creator)) == 8


def test_a_renamed_game_is_found_by_its_title_and_its_idea(creator, make_version):
    game = make_version(creator).game

    rename_game(game=game, title="  小猫  100% ")
    with pytest.raises(Refused, match="1 to 120"):
        rename_game(game=game, title=" ")

    assert Game.objects.search("小猫 FISH").get().title == "小猫 100%"
    assert not Game.objects.search("c%t").exists()
