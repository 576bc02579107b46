"""The asks of a changed version: those of its base as they stand now, and then the change's own."""

import re
from contextlib import suppress

from generation.asks import Ask, carried_over
from generation.rules.file import UnusableRules, rules_of
from harness.messages import say
from harness.project.files import Files
from modify.change import Change
from modify.state import ChangeState

NUMBER = re.compile(
    r"[\d两二三四五六七八九十百]|\b(two|three|four|five|six|seven|eight|nine|ten|\w+teen|\w+ty)\b", re.I
)


def orphans_of(earlier: list[Ask], change: Change) -> list[Ask]:
    """The asks that still stand, though each rule that proved them is retired. They are given with no rules."""
    return [
        Ask(says=ask.says)
        for ask in earlier
        if ask.proved_by and set(ask.proved_by) <= set(change.retire) and ask.says not in change.replaces
    ]


def asks_after(state: ChangeState) -> list[Ask]:
    """An earlier ask that was missing gives way to the change only once the change has been shown."""
    assert state.build and state.proof
    earlier, change, proof, before = state.history.asks, state.change, state.proof, state.base
    is_shown = proof.status != "not_met" and all(ask.status != "not_checked" for ask in proof.asks)
    replaced = {*change.replaces, *(ask.says for ask in proof.asks)}
    still_missing = {ask.says for ask in proof.asks if ask.is_missing}
    kept = [
        ask.model_copy()
        for ask in earlier
        if ask.says not in replaced or (ask.is_missing and not is_shown and ask.says not in still_missing)
    ]
    for ask in kept:
        if ask.status == "not_met" and not set(ask.rules).isdisjoint(proof.retired):
            ask.end_as("not_checked")
        elif ask.status == "proved" and names_a_changed_number(ask, change, before):
            ask.proved_by = []
            ask.end_as("not_checked", say("A number that its rules read has been changed since."))
    kept = carried_over(kept, before, state.build.files, state.build.verdict)
    proved_anew = {ask.says: ask for ask in state.orphans if ask.status == "proved"}
    for ask in kept:
        if ask.status == "not_checked" and not ask.reason and (anew := proved_anew.get(ask.says)):
            ask.rules, ask.proved_by, ask.status = [*ask.rules, *anew.rules], anew.proved_by, "proved"
    return [*kept, *proof.asks]


def names_a_changed_number(ask: Ask, change: Change, files: Files) -> bool:
    """The rule for "three lives" reads LIVES, so it would go on holding with five."""
    changed = {edit.id.partition(".")[0] for edit in change.edits if isinstance(edit.value, int | float)}
    with suppress(UnusableRules):
        tests = rules_of(files).only(ask.proved_by)
        read = {name for piece in (*tests.helpers, *tests.rules.values()) for name in piece.uses}
        return bool(NUMBER.search(ask.says) and changed & read)
    return False
