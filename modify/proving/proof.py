"""The three assertions that a change must satisfy beside the nine gates."""

from typing import Literal

from pydantic import computed_field

from harness.messages import Message, say
from harness.project.files import BOT_FILE, SPEC_FILE, Files, source_hash
from harness.verdict import Record
from modify.change import Change, ChangeError, Edit
from modify.proving.effects import Effect
from modify.proving.manifest import Difference, build_manifest, changed_files
from modify.values.constants import find_constant
from modify.values.literals import same_value
from modify.values.readers import is_read

AssertionName = Literal["tookEffect", "othersUntouched", "lineage"]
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

    @property
    def objection(self) -> Message | None:
        return next((check.message for check in self.assertions.values() if not check.holds), None)


def prove_sources(before: Files, after: Files, change: Change, parent_hash: str | None) -> Proof:
    """Work out the three assertions. `parent_hash` is the base version's hash on record, if there is one."""
    manifest = build_manifest(before, after, whole=[edit.id for edit in change.edits])
    fault = effect_fault(after, change, manifest)
    names = ", ".join(dict.fromkeys(entry.name for entry in manifest))
    took_effect = Check(
        holds=not fault, message=fault or say("The change is in {names}, and nowhere else.", names=names)
    )
    return Proof(
        manifest=manifest,
        assertions={
            "tookEffect": took_effect,
            "othersUntouched": check_untouched(before, after, change),
            "lineage": check_lineage(before, parent_hash),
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
    """Check that no file outside the plan changed, nor any byte around a replaced value."""
    changed = changed_files(before, after)
    for file in changed:
        edits = [edit for edit in change.edits if edit.file == file and has_value(after, edit)]
        if file not in change.writable and not (edits and around(before, edits) == around(after, edits)):
            return Check(holds=False, message=say("{file} changed outside the plan.", file=file))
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


def prove_remake(before: Files, after: Files) -> Proof:
    """Check that a remake's code differs from its base's. It may write any file, and takes no source from the base."""
    manifest = build_manifest(before, after)
    files = ", ".join(dict.fromkeys(entry.file for entry in manifest))
    took_effect = Check(holds=False, message=SAME_CODE)
    if changes_the_game(manifest):
        took_effect = Check(holds=True, message=say("The change is in {names}, and nowhere else.", names=files))
    return Proof(manifest=manifest, assertions={"tookEffect": took_effect})
