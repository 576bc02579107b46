import io
from zipfile import ZipFile

from django.utils import translation

from harness.messages import say
from harness.verdict import Rule
from studio.jobs.services import start_check
from studio.web.display.live import Illustrator

RULES = """export default {
  "<b>Time</b> runs"(game) {
    const { timeLeftMs } = game.view;
    game.wait(500);
    game.expect(game.view.timeLeftMs < timeLeftMs, "the clock stood still");
  },
  "A moon rises"(game) { game.need(false, "no moon came"); },
};
"""


def test_a_games_rules_are_on_its_pages_and_in_its_download(signed_in, creator, played, run_jobs):
    unused = played[0]["render.js"] + "export function spare() {}\nexport const kept = [spare];\nkept.push(0);\n"
    job = start_check(owner=creator, files=played[0] | {"rules.test.js": RULES, "render.js": unused}, words="Fish")
    run_jobs()
    job.refresh_from_db()
    version = job.version
    for url in (f"/games/{job.game_id}/", f"/job/{job.pk}/", f"/versions/{version.pk}/replay/"):
        text = signed_in.get(url).text
        assert "1 proved · 1 not reached" in text
        assert "&lt;b&gt;Time&lt;/b&gt; runs" in text
        assert f'#run={version.verdict.rules[0].run}"' in text
        assert "The bot won 10 of 10 rounds" in text
        assert "function spare()" in text
    assert 'data-tab="rules.test.js"' in signed_in.get(f"/versions/{version.pk}/edit/").text
    archive = ZipFile(io.BytesIO(signed_in.get(f"/versions/{version.pk}/game.zip").content))
    assert archive.read("rules.test.js").decode() == RULES
    assert "A moon rises" not in archive.read("index.html").decode()


def test_each_rule_reaches_the_job_page_as_it_ends():
    page = Illustrator(1)

    def announce(says, status):
        rule = Rule(says=says, status=status, seed=1, message=say("seen"))
        return page.illustrate({"type": "rule", "rule": rule.model_dump()})["gatesHtml"]

    assert "Rules: 1 proved<" in announce("One", "proved")
    with translation.override("zh-hans"):
        assert "1 条已证实 · 1 条不成立" in announce("Two", "broken")
