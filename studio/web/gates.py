"""The nine gates as a page shows them."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext, gettext_lazy

from harness.verdict import GATE_NAMES, Gate
from studio.web.failures import PLAIN_FAILURES
from studio.web.wording import translate

# Label, badge tone and icon by status. A gate is "open" until the judge has reached it.
LOOKS = {
    "pass": (gettext_lazy("passed"), "ok", "check"),
    "fail": (gettext_lazy("failed"), "bad", "x"),
    "skip": (gettext_lazy("skipped"), "", "minus"),
    "open": (gettext_lazy("not checked"), "", "dot"),
}


def gate_rows(gates: Mapping[str, Gate]) -> list[dict[str, Any]]:
    return [gate_row(letter, gates.get(letter)) for letter in GATE_NAMES]


def gate_row(letter: str, gate: Gate | None) -> dict[str, Any]:
    status = gate.status if gate else "open"
    label, tone, icon = LOOKS[status]
    has_moment = gate and gate.status == "fail" and gate.run and gate.frame is not None
    return {
        "letter": letter,
        "name": translate(GATE_NAMES[letter]),
        "status": status,
        "label": label,
        "tone": tone,
        "icon": icon,
        "detail": translate(gate.message) if gate else "",
        "meaning": translate(PLAIN_FAILURES[letter]) if status == "fail" else "",
        "moment": f"run={gate.run}&frame={gate.frame}" if gate and has_moment else "",
    }


def gate_summary(gates: Mapping[str, Gate]) -> str:
    """Such as "8 passed · 1 skipped": a skipped gate is never counted as passed."""
    counts: Counter[str] = Counter(gate.status for gate in gates.values())
    phrases = {
        "pass": gettext("%(count)s passed"),
        "fail": gettext("%(count)s failed"),
        "skip": gettext("%(count)s skipped"),
    }
    parts = [phrase % {"count": counts[status]} for status, phrase in phrases.items() if counts[status]]
    return " · ".join(parts) or gettext("Not played yet")
