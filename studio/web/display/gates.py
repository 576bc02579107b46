"""A verdict's gates and rules as a page shows them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from django.utils.translation import gettext, gettext_lazy, pgettext_lazy

from harness.verdict import GATE_NAMES, Gate, Rule
from studio.web.display.failures import plain_failure
from studio.web.wording import translate

# Label, badge tone and icon by status. A gate is "open" until the judge has reached it.
LOOKS = {
    "pass": (gettext_lazy("passed"), "ok", "check"),
    "fail": (gettext_lazy("failed"), "bad", "x"),
    "skip": (gettext_lazy("skipped"), "", "minus"),
    "open": (gettext_lazy("not checked"), "", "dot"),
    "proved": (pgettext_lazy("a rule", "proved"), "ok", "check"),
    "broken": (pgettext_lazy("a rule", "broken"), "bad", "x"),
    "faulty": (pgettext_lazy("a rule", "faulty test"), "bad", "bug"),
    "unreached": (pgettext_lazy("a rule", "not reached"), "", "minus"),
}
RULE_MEANINGS = {
    "broken": gettext_lazy("The game does not do this."),
    "faulty": gettext_lazy("The test of this rule has a mistake, so it shows nothing about the game."),
    "unreached": gettext_lazy("Play never got to where this could be tested."),
}


def checks(gates: Mapping[str, Gate], rules: Sequence[Rule]) -> dict[str, Any]:
    """The context of partials/gates.html."""
    return {
        "gates": [gate_row(letter, gates.get(letter)) for letter in GATE_NAMES],
        "summary": gate_summary(gates),
        "gate_failed": any(gate.status == "fail" for gate in gates.values()),
        # What needs attention comes first, and the rest keep the file's order.
        "rules": [rule_row(rule) for rule in sorted(rules, key=lambda rule: rule.status == "proved")],
        "rule_summary": rule_summary(rules),
    }


def look(status: str, finding: Gate | Rule | None) -> dict[str, Any]:
    label, tone, icon = LOOKS[status]
    inherited = bool(finding and finding.inherited)
    return {
        "status": status,
        "label": label,
        "tone": "warn" if inherited else tone,
        "icon": icon,
        "inherited": inherited,
        "detail": translate(finding.message) if finding else "",
    }


def gate_row(letter: str, gate: Gate | None) -> dict[str, Any]:
    status = gate.status if gate else "open"
    has_moment = gate and status == "fail" and gate.run and gate.frame is not None
    return look(status, gate) | {
        "letter": letter,
        "name": translate(GATE_NAMES[letter]),
        "meaning": translate(plain_failure(letter, gate.message)) if gate and status == "fail" else "",
        "moment": f"run={gate.run}&frame={gate.frame}" if gate and has_moment else "",
    }


def rule_row(rule: Rule) -> dict[str, Any]:
    """With no frame named, the viewer plays a rule's run from shortly before the moment that decided it."""
    return look(rule.status, rule) | {
        "says": rule.says,
        "meaning": RULE_MEANINGS.get(rule.status, ""),
        "moment": f"run={rule.run}" if rule.run else "",
    }


def gate_summary(gates: Mapping[str, Gate]) -> str:
    """Such as "8 passed · 1 skipped": a skipped gate is never counted as passed."""
    counts: Counter[str] = Counter(gate.status for gate in gates.values())
    phrases = {
        "pass": gettext("%(count)s passed"),
        "fail": gettext("%(count)s failed"),
        "skip": gettext("%(count)s skipped"),
    }
    return counted(phrases, counts) or gettext("Not played yet")


def rule_summary(rules: Sequence[Rule]) -> str:
    phrases = {
        "proved": gettext("%(count)s proved"),
        "broken": gettext("%(count)s broken"),
        "faulty": gettext("%(count)s with a faulty test"),
        "unreached": gettext("%(count)s not reached"),
    }
    return counted(phrases, Counter(rule.status for rule in rules))


def counted(phrases: Mapping[str, str], counts: Counter[str]) -> str:
    return " · ".join(phrase % {"count": counts[status]} for status, phrase in phrases.items() if counts[status])
