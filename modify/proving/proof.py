"""What a change has been shown to do, and the three assertions on its source."""

from typing import Any, Literal

from pydantic import Field, computed_field

from generation.asks import Ask, Status
from generation.rules.file import without_rules
from harness.messages import Message, say
from harness.project.files import BOT_FILE, SPEC_FILE, Files, source_hash
from harness.verdict import Record, Sighting, Verdict, Wins
from modify.change import Change, ChangeError, Edit
from modify.proving.effects import Effect
from modify.proving.manifest import Difference, build_manifest, changed_files
from modify.proving.rules import RuleShift, has_stopped_winning, rules_lost
from modify.values.constants import find_constant
from modify.values.keeping import unplanned
from modify.values.literals import same_value
from modify.values.readers import is_read
from modify.values.sounds import with_sound_slots

AssertionName = Literal["tookEffect", "othersUntouched", "lineage"]
WEAKEST_FIRST: tuple[Status, ...] = ("not_met", "left_out", "not_checked", "seen", "proved")
SAME_CODE = say("The rewrite left the game's code as it was, apart from comments and layout.")


class Check(Record):
    holds: bool
    message: Message

    @computed_field  # type: ignore[prop-decorator]
    @property
    def detail(self) -> str:
        return str(self.message)


class Proof(Record):
    manifest: list[Difference]
    assertions: dict[AssertionName, Check]
    effects: list[Effect] = []
    asks: list[Ask] = Field([], description="This change's own.")
    rules: list[RuleShift] = Field([], description="The new rules, and the base's that are lost.")
    still_proved: int = Field(0, description="How many of the other rules hold.")
    retired: list[str] = []
    restored: list[str] = Field([], description="Values that the model changed unasked, and that were put back.")
    wins: tuple[Wins, Wins] | None = Field(None, description="The bot's, before and after.")
    stopped_winning: bool = False
    findings: list[Sighting] = Field([], description="What play showed against the build.")
    remarks: list[str] = Field([], description="What the model said of its work. Nothing has checked it.")
    step: int | None = Field(None, description="The step that played the build, if its source is fit to keep.")

    @computed_field  # type: ignore[prop-decorator]
    @property
    def status(self) -> Status:
        """Of the change as a whole: that of its weakest ask, where a value counts as proved if it moved the play."""
        found = {ask.status for ask in self.asks} | {
            "proved" if each.seen_in else "not_checked" for each in self.effects
        }
        weakest: Status = next((status for status in WEAKEST_FIRST if status in found), "not_checked")
        return "not_met" if self.objection else weakest

    def plain(self) -> dict[str, Any]:
        """What play showed, as JSON with English sentences."""
        shown = {"status", "still_proved", "retired", "restored", "wins", "remarks"}
        return self.model_dump(mode="json", include=shown) | {
            "asks": [ask.plain() for ask in self.asks],
            "rules": [rule.model_dump(include={"says", "is_new", "before", "after"}) for rule in self.rules],
            "findings": [finding.detail for finding in self.findings],
        }

    @property
    def objection(self) -> Message | None:
        return next((check.message for check in self.assertions.values() if not check.holds), None)


def prove_sources(before: Files, after: Files, change: Change, parent_hash: str | None) -> Proof:
    """Work out the three assertions. `parent_hash` is the base version's hash on record, if there is one."""
    lineage = check_lineage(before, parent_hash)
    before = with_sound_slots(before, (edit.id for edit in change.edits if edit.kind == "asset"))
    # Only code writes the rules' file.
    before, after = without_rules(before), without_rules(after)
    manifest = build_manifest(before, after, whole=[edit.id for edit in change.edits])
    fault = effect_fault(after, change, manifest)
    names = ", ".join(dict.fromkeys(entry.name for entry in manifest))
    took_effect = Check(holds=not fault, message=fault or say("The source differs in {names}.", names=names))
    return Proof(
        manifest=manifest,
        assertions={
            "tookEffect": took_effect,
            "othersUntouched": check_untouched(before, after, change),
            "lineage": lineage,
        },
    )


def effect_fault(after: Files, change: Change, manifest: list[Difference]) -> Message | None:
    targets = {(edit.file, edit.id) for edit in change.edits}
    for edit in change.edits:
        if not has_value(after, edit):
            return say("{name} does not have the value that was asked for.", name=edit.id)
        if not any((entry.file, entry.name) == (edit.file, edit.id) for entry in manifest):
            return say("{name} already has that value.", name=edit.id)
        if not is_read(after, edit):
            return say("Nothing in the game reads {name}, so changing it would do nothing.", name=edit.id)
    rewritten = [entry for entry in manifest if (entry.file, entry.name) not in targets]
    for entry in rewritten:
        if entry.file not in change.writable:
            return say("{name} in {file} changed, and the plan did not name it.", name=entry.name, file=entry.file)
    # Values that came with a rewrite are no sign that the rewrite was done.
    return None if changes_the_game(manifest if change.mode == "deterministic" else rewritten) else SAME_CODE


def changes_the_game(entries: list[Difference]) -> bool:
    return any(entry.file not in (SPEC_FILE, BOT_FILE) for entry in entries)


def has_value(files: Files, edit: Edit) -> bool:
    try:
        return same_value(find_constant(files, edit.kind, edit.id).value, edit.value)
    except ChangeError:
        return False


def check_untouched(before: Files, after: Files, change: Change) -> Check:
    """Check that no file outside the plan changed, nor a value that it did not name, nor a byte around one."""
    changed = changed_files(before, after)
    for file in changed:
        edits = [edit for edit in change.edits if edit.file == file and has_value(after, edit)]
        if file not in change.writable and not (edits and around(before, edits) == around(after, edits)):
            return Check(holds=False, message=say("{file} changed outside the plan.", file=file))
    for edit in unplanned(before, after, [*change.constants, *(edit.id for edit in change.edits)]):
        return Check(holds=False, message=say("{name} must keep its value: the plan did not name it.", name=edit.id))
    count = len(before.keys() - set(changed))
    return Check(holds=True, message=say("The other {count} files are the same, byte for byte.", count=count))


def around(files: Files, edits: list[Edit]) -> list[bytes]:
    """The pieces of the edits' file that lie between their literals."""
    source = files[edits[0].file].encode()
    spans = sorted(find_constant(files, edit.kind, edit.id).literal.node.byte_range for edit in edits)
    cuts = [0, *(offset for span in spans for offset in span), len(source)]
    return [source[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)]


def check_lineage(before: Files, parent_hash: str | None) -> Check:
    if parent_hash is None:
        return Check(holds=True, message=say("The base is the source that was sent; no record of it is kept here."))
    if source_hash(before) == parent_hash:
        return Check(holds=True, message=say("The new version leads back to its base."))
    return Check(holds=False, message=say("The new version does not lead back to the source that was changed."))


def compare_play(old_files: Files, old: Verdict, new_files: Files, new: Verdict) -> Proof:
    """What a hand edit or a remake has lost of its base. It is reported, and stops nothing."""
    return Proof(
        manifest=[],
        assertions={},
        rules=rules_lost(old_files, old, new_files, new),
        wins=(old.wins, new.wins) if old.wins.played else None,
        stopped_winning=has_stopped_winning(old.wins, new.wins),
    )


def prove_remake(before: Files, old: Verdict, after: Files, new: Verdict) -> Proof:
    """Check that a remake's code differs from its base's. It may write any file, and takes no source from the base."""
    manifest = build_manifest(without_rules(before), without_rules(after))
    files = ", ".join(dict.fromkeys(entry.file for entry in manifest))
    took_effect = Check(holds=False, message=SAME_CODE)
    if changes_the_game(manifest):
        took_effect = Check(holds=True, message=say("The source differs in {names}.", names=files))
    lost = compare_play(before, old, after, new)
    return lost.model_copy(update={"manifest": manifest, "assertions": {"tookEffect": took_effect}})
