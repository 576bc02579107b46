from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from modify.change import Edit
from studio.changes import planning, services
from studio.changes.diffs import diff_projects
from studio.changes.tree import PAGE_SIZE, lay_out
from studio.games.models import Version
from tests.support.changes import GEMS


@given(st.lists(st.integers(0, 100), max_size=30))
def test_every_versions_line_leads_to_its_base(picks):
    links = [(0, None), *((id, pick % id) for id, pick in enumerate(picks, 1))][::-1]
    rows = lay_out(links)
    for index, (_, base) in enumerate(links[:-1]):
        lane, below = rows[index].base_lane, iter(rows[index + 1 :])
        while (row := next(below)).lane != lane:
            lane = dict(row.passing)[lane]
        assert (row.id, row.has_children) == (base, True)


def test_many_tries_from_one_base_take_two_lanes():
    assert {row.lane for row in lay_out([*((id, 0) for id in range(500, 0, -1)), (0, None)])} == {0, 1}


def test_the_diff_marks_the_value_and_hides_large_pictures():
    picture = f"export const IMAGE_FILES = {{ gem: 'data:image/png;base64,{'A' * 9000}' }};"
    assets, core = diff_projects(
        GEMS, GEMS | {"core.js": GEMS["core.js"].replace("4000", "4500"), "assets.js": picture}
    )
    assert [(line.kind, line.marked) for line in core.lines[:2]] == [("removed", "4000"), ("added", "4500")]
    assert max(len(line.before) for line in assets.lines) < 200


def test_a_long_history_is_paged_and_costs_no_more_queries(client, creator, base, grow):
    client.force_login(creator)
    urls = [reverse(name, args=[base.game_id]) for name in ("web:game", "changes:history", "changes:compare")]

    def add_turn():
        turn = planning.propose_edits(creator=creator, base=base, edits=[Edit(id="GEM_SIZE", value=90)])
        job = services.confirm(creator=creator, turn=turn, confirmed=True)
        job.status, job.version = "succeeded", grow(base)
        job.save()

    def queries():
        with CaptureQueriesContext(connection) as captured:
            assert [client.get(url).status_code for url in urls] == [200] * 3
        return len(captured)

    add_turn()
    few = queries()
    fields = {"game": base.game, "build": base.build, "base_version": base, "origin": "edit"}
    Version.objects.bulk_create(Version(number=number, **fields) for number in range(3, 496))
    for _ in range(5):
        add_turn()

    assert queries() == few
    last_page = client.get(urls[1], {"page": 500 // PAGE_SIZE + 1}).text
    assert "<strong>v1</strong>" in last_page and "<strong>v500</strong>" not in last_page


def test_only_the_owner_reaches_a_games_changes(client, creator, other_creator, base):
    turn = planning.propose_edits(creator=creator, base=base, edits=[Edit(id="GEM_SIZE", value=90)])
    reads = {"conversation": base.pk, "preview": base.pk, "history": base.game_id, "compare": base.game_id}
    writes = dict.fromkeys(["plan", "picture", "tune", "rules", "go_back"], base.pk) | dict.fromkeys(
        ["confirm", "cancel", "insist"], turn.pk
    )
    client.force_login(other_creator)
    for send, names in (client.get, reads), (client.post, writes):
        assert {send(reverse(f"changes:{name}", args=[id])).status_code for name, id in names.items()} == {404}


def test_a_preview_is_sandboxed_checked_and_not_stored(client, creator, base):
    client.force_login(creator)
    url = reverse("changes:preview", args=[base.pk])

    shown = client.get(url, {"config:TEXT.title": "</script>Ruby Cave"})

    assert "Ruby Cave" in shown.text and "</script>Ruby" not in shown.text
    assert "sandbox" in shown["Content-Security-Policy"]
    assert Version.objects.count() == 1
    for value, reason in ("101", "Gem size must be from 40 to 100"), ("alert(1)", "Gem size must be a number"):
        refused = client.get(url, {"config:GEM_SIZE": value})
        assert (refused.status_code, reason in refused.text) == (400, True)
