from django.template import Context, Template

from generation import create
from generation.runner.outcome import Reason
from harness.messages import say
from harness.verdict import Gate
from modify import graph
from studio.accounts.apps import FIRST_LEVELS
from studio.backend.reasons import OURS
from studio.web import wording
from studio.web.catalogue import python_texts, template_texts
from studio.web.templatetags import names


def test_a_message_is_translated_with_the_messages_in_it_but_not_its_text(monkeypatch):
    monkeypatch.setattr(wording, "gettext", {"{gate}: {text}": "{text}（{gate}）", "boot": "启动"}.__getitem__)
    message = say("{gate}: {text}", gate=say("boot"), text="boot {gate}")
    assert wording.translate(message) == wording.translate(message.model_dump()) == "boot {gate}（启动）"


def test_extraction_finds_nested_calls_and_indented_template_text():
    assert set(python_texts('say("a {x}", x=say("b" "c")); say(name); ngettext("d", "ds", n)')) == {
        ("a {x}", None),
        ("bc", None),
        (("d", "ds"), None),
    }
    source = """<p>
        {% translate "It's 5%" %}
      {% blocktranslate trimmed count n=n %}One
      game{% plural %}{{ n }} games{% endblocktranslate %} {% translate "Play" context "verb" %}"""
    assert list(template_texts(source)) == [("It's 5%%", None), (("One game", "%(n)s games"), None), ("Play", "verb")]


def test_a_skipped_gate_shows_as_skipped_and_a_failed_one_links_to_its_frame(played):
    verdict = played[1].verdict.model_copy(deep=True)
    verdict.gates = {
        "A": Gate(status="pass", message=say("fine")),
        "B": Gate(status="fail", message=say("{text}", text="<img>"), run="idle", frame=412),
        "I": Gate(status="skip", message=say("no control check")),
    }
    template = Template('{% load ui %}{% gates verdict "/replay/" %}{% gates verdict compact=True %}')
    html = template.render(Context({"verdict": verdict}))
    assert "1 passed · 1 failed · 1 skipped" in html
    assert html.count('class="arch pass"') == html.count('class="arch skip"') == 1
    assert 'href="/replay/#run=idle&amp;frame=412"' in html
    assert "<img>" not in html


def test_each_level_node_and_reason_of_the_studio_has_a_name_and_any_other_shows_as_it_is():
    assert FIRST_LEVELS.keys() == names.LEVELS.keys()
    assert {"start", *create.GRAPH.nodes, *graph.GRAPH.nodes, "end"} == names.NODES.keys()
    assert {*Reason, *(code for codes in OURS.values() for code in codes)} <= names.REASONS.keys()
    assert (names.reason_name("bad_key"), names.level_name("Review")) == ("API key refused", "Review")
