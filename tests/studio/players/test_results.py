"""Nicknames and results, through the pages."""

import csv
import io

import pytest
from django.test import Client
from django.urls import reverse

from studio.audit.models import AuditEntry
from studio.gallery import links, publishing
from studio.players import nicknames
from studio.players.models import Player, Scoreboard
from studio.players.spreadsheet import as_text
from studio.refusals import Refused
from tests.support.forms import OpenPage
from tests.support.players import Child, class_link


@pytest.fixture
def version(client, creator, make_version):
    client.force_login(creator)
    return make_version(creator)


@pytest.fixture
def path(version, admin):
    return class_link(version, admin)


def results_page(client, version):
    return OpenPage(client, reverse("gallery:players", args=[version.game_id]))


def sheet(client, version, **query):
    content = client.get(reverse("gallery:results", args=[version.game_id], query=query)).content
    assert content.startswith(b"\xef\xbb\xbf")
    return [row[:-1] for row in csv.reader(io.StringIO(content.decode("utf-8-sig")))][1:]


def top_ten(path):
    return [(str(player), score) for player, score in Client().get(path).context["top_ten"]]


def test_a_class_at_one_address_has_a_row_each_and_a_top_ten_only_if_asked_for(client, version, path):
    for number in range(1, 36):
        Child(path, f"学生{number}").report(number * 10, level=number // 10, level_count=3)

    page = results_page(client, version)
    levels = [(row.reached, row.passed) for row in page.response.context["levels"]]
    assert levels == [(35, 26), (26, 16), (16, 6)]
    assert (len(sheet(client, version)), sheet(client, version)[0]) == (35, ["学生35", "1", "350", "3", "1", "1"])
    assert "学生" not in Client().get(f"{path}?guest").text + Client().get(f"{path}top-ten/").text

    page.send(reverse("gallery:nicknames", args=[version.game_id]), shows_top_ten="on")
    assert top_ten(path) == [(f"学生{number}", number * 10) for number in range(35, 25, -1)]


def test_namesakes_stay_apart_and_a_shared_tablet_keeps_each_childs_row(client, version, path):
    kim, other_kim = Child(path, "Kim"), Child(path, "ＫＩＭ")
    kim.report(5)
    other_kim.report(-2.5)
    for nickname in ("Lee", " kim "):
        kim.client.post(f"{path}leave/")
        last = Child(path, nickname, kim.client)
    last.report(3, key="b")

    assert sheet(client, version) == [
        ["Kim", "1", "5", "", "2", "2"],
        ["ＫＩＭ (2)", "1", "-2.5", "", "1", "1"],
        ["Lee", "", "", "", "0", "0"],
    ]


def test_a_report_may_come_twice_or_late_and_a_bad_one_changes_nothing(client, version, path, make_version, admin):
    child = Child(path, "Kim")
    for number in (1, 3, 3, 2):
        assert child.report(number, report_number=number, rounds=number) == 204
    for bad in ({"best_score": "nan"}, {"best_score": "1e999"}, {"level": 201}, {"rounds": "9" * 30}, {"key": "\0"}):
        assert child.report(**bad, report_number=9) == 400
    assert child.report(version=make_version(admin).pk) == child.report(player="0" * 32) == 404

    assert sheet(client, version) == [["Kim", "1", "3", "", "3", "1"]]


def test_a_page_left_open_reports_for_the_version_that_it_plays(client, version, path, make_version, admin):
    child = Child(path, "Kim")
    class_link(make_version(version.game.owner, base=version), admin, shows_top_ten=True)

    child.report(7)

    assert (sheet(client, version, of=1)[0][:3], sheet(client, version, of=2)) == (["Kim", "1", "7"], [])
    assert top_ten(path) == []


def test_a_class_is_shown_neither_in_the_gallery_nor_on_the_next_link(client, version, admin):
    path = class_link(version, admin, shows_top_ten=True)
    child = Child(path, "Kim")
    child.report(7)
    publishing.approve(submission=publishing.request_publishing(version=version, by=admin), by=admin)
    Scoreboard.objects.create(game=version.game, place="gallery", asks_nickname=True, shows_top_ten=True)
    Child(version.listing.get_absolute_url(), "Stranger").report(1)
    links.revoke(game=version.game, by=admin)

    assert child.report(9, report_number=2) == 404
    assert (top_ten(version.listing.get_absolute_url()), top_ten(class_link(version, admin))) == ([("Stranger", 1)], [])
    assert [row[:3] for row in sheet(client, version)] == [["Kim", "1", "7"]]


def test_removing_erases_a_nickname_and_remove_all_spares_those_not_seen(client, version, path):
    remove, rude = reverse("gallery:remove_players", args=[version.game_id]), Child(path, "<b>Rude</b>")
    rude.report(1)
    old = results_page(client, version)
    assert "&lt;b&gt;Rude" in old.text and "<b>Rude" not in old.text + rude.page.text
    Child(path, "Kim")

    assert "out of date" in old.send(remove).text
    page = old.send(remove, all=None, player=Player.objects.earliest("pk").pk)

    assert ([str(one) for one in Player.objects.all()], rude.report(2, report_number=2)) == (["Kim"], 404)
    assert "Rude" not in page.text + str(list(AuditEntry.objects.values()))
    page.send(remove)
    assert not Player.objects.exists()


def test_an_old_tab_does_not_switch_the_top_ten_back_on(client, version, admin):
    class_link(version, admin, shows_top_ten=True)
    url, old = reverse("gallery:nicknames", args=[version.game_id]), results_page(client, version)
    old.send(url, shows_top_ten=None)

    assert "The top ten is hidden." in old.send(url).text
    assert not Scoreboard.objects.get().shows_top_ten


def test_a_refused_nickname_stays_in_its_field(path, monkeypatch):
    monkeypatch.setattr(nicknames, "JOINS_PER_ADDRESS_AND_HOUR", 1)
    Child(path, "Kim")

    for nickname, reason in (("x" * 25, "1 to 24 characters"), ("Lee", "Too many players")):
        page = Child(path, nickname).page.text
        assert reason in page and f'value="{nickname}"' in page


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        (" Mei\t\u3000Li\n", "Mei Li"),
        ("\u202eKim\0", "Kim"),
        ("👩\u200d🚀", "👩\u200d🚀"),
        ("\u3164\u200b\ufe0f", None),
    ],
)
def test_a_nickname_holds_only_what_can_be_seen(typed, kept):
    if kept:
        assert nicknames.clean_nickname(typed) == kept
    else:
        with pytest.raises(Refused):
            nicknames.clean_nickname(typed)


def test_a_spreadsheet_reads_no_nickname_as_a_formula_a_number_or_a_date():
    risky = ["=1+1", "+86", "-x", "@A1", "＝SUM(A1)", "007", "1/2", "1e5", "$5", "(3)", "TRUE", "May 5", "#N/A"]
    plain = ["Kim", "小明", "May", "🐱", "Truely", "a=b"]

    assert [*map(as_text, risky + plain)] == [f"'{each}" for each in risky] + plain
