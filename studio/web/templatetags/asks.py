"""What was asked for and which rules hold, for any page that shows a version."""

from collections.abc import Sequence
from typing import Any

from django import template
from django.utils.translation import gettext_lazy as _

from generation.asks import Ask
from harness.verdict import Rule, Verdict

register = template.Library()

# By status: its name, its tone and its icon.
ASKS = {
    "proved": (_("Proved"), "ok", "circle-check"),
    "seen": (_("Seen"), "ok", "eye"),
    "not_checked": (_("Not checked"), "", "circle-dashed"),
    "not_met": (_("Not met"), "bad", "circle-x"),
    "left_out": (_("Left out"), "warn", "circle-minus"),
}


@register.inclusion_tag("partials/asks.html")
def asks(
    asks: Sequence[Ask | dict[str, Any]], verdict: Verdict | None = None, replay_url: str = "", ask_url: str = ""
) -> dict[str, Any]:
    """With a verdict, its failed rules follow the asks. With `ask_url`, what is missing has a button."""
    rules = verdict.rules if verdict else []
    rows = [ask_row(Ask.model_validate(ask), rules) for ask in asks]
    shown = {rule.says for row in rows for rule in row["rules"]}
    for rule in rules:
        if rule.status in ("broken", "faulty") and rule.says not in shown:
            rows.append(ask_row(Ask(says=rule.says, status="not_met", reason=rule.message), []) | {"own_rule": rule})
    return {"rows": rows, "replay_url": replay_url, "ask_url": ask_url}


def ask_row(ask: Ask, rules: list[Rule]) -> dict[str, Any]:
    name, tone, icon = ASKS[ask.status]
    shown = [rule for rule in rules if rule.says in ask.rules and rule.status == "broken"]
    shown = shown or [rule for rule in rules if rule.says in ask.proved_by]
    return {"ask": ask, "name": name, "tone": tone, "icon": icon, "rules": shown}
