from datetime import timedelta
from typing import get_args

import pytest
from django.utils import translation

from generation.starters import STARTERS
from generation.starters.themes import THEMES, Look
from harness.project.validate import InvalidGame, validate
from studio import erasure
from studio.games.models import Game
from studio.games.services import delete_game
from studio.jobs.services import start_check
from studio.web.display import designs
from studio.web.wording import translate

SPEC = "play-spec.json"


@pytest.mark.parametrize(
    ("name", "text", "chinese"),
    [
        ("extra.js", "let a = (1;", "此处应为"),
        ("extra.js", 'let a = "b;', "字符串缺少结尾的引号"),
        ("extra.js", "function f() {", "文件意外结束"),
        (SPEC, '{\n"a": 1\n"b": 2}', "第 3 行第 1 列"),
        (SPEC, '{"exportState": 3, "expectLatch": 3}', "expectLatch：应为 true 或 false; exportState：应为列表"),
        (SPEC, '{"driver": {"type": "guess"}}', "type 不能是 'guess'"),
    ],
)
def test_what_a_library_really_says_is_kept_in_english_and_translated_into_chinese(name, text, chinese):
    with pytest.raises(InvalidGame) as refused:
        validate(STARTERS["catcher"].example() | {name: text})
    assert translate(refused.value.message) == str(refused.value.message)
    with translation.override("zh-hans"):
        assert chinese in translate(refused.value.message)


def test_every_setting_of_a_starter_is_shown_under_a_name():
    assert designs.CHOICES["theme"].keys() == THEMES.keys()
    assert tuple(designs.CHOICES["look"]) == get_args(Look)
    for starter in STARTERS.values():
        assert starter.sample.model_dump().keys() <= designs.SETTINGS.keys()
    catcher = STARTERS["catcher"]
    with translation.override("zh-hans"):
        design = designs.starter_design(catcher.design_heading + catcher.sample.model_dump_json())
    assert design.description.startswith("左右滑动")
    assert {("场景", "草地"), ("奖励物", "🐟"), ("每局秒数", "30")} <= set(design.settings)
    assert designs.starter_design("A cat runs.") is None


@pytest.mark.parametrize(
    ("name", "text", "line"), [("render.js", "\n\nlet a = (1;", 3), (SPEC, '{\n"a": 1\n\n"b": 2}', 4)]
)
def test_a_failed_edit_is_linked_until_the_next_and_opens_at_its_fault(
    signed_in, creator, make_version, run_jobs, name, text, line
):
    base = make_version(creator)
    job = start_check(owner=creator, files=base.files | {name: text}, base_version=base)
    run_jobs()
    assert f'data-tab="{name}" aria-selected="true" data-line="{line}"' in signed_in.get(f"/job/{job.pk}/edit/").text
    link, pages = f'href="/job/{job.pk}/"', ("/games/", f"/games/{base.game_id}/")
    assert all(link in signed_in.get(url).text for url in pages)
    start_check(owner=creator, files=base.files, base_version=base)
    assert not any(link in signed_in.get(url).text for url in pages)


def test_a_deleted_games_job_does_not_deny_that_the_bot_played(signed_in, creator, played, run_jobs, monkeypatch):
    job = start_check(owner=creator, files=played[0], words="Fish")
    run_jobs()
    delete_game(game=Game.objects.get())
    monkeypatch.setattr(erasure, "SETTLING", timedelta(0))
    erasure.erase_deleted_games()
    text = signed_in.get(f"/job/{job.pk}/").text
    assert "erased with the game" in text
    assert "did not get to play" not in text
    assert "Not played yet" not in text
