"""What a change must satisfy before any job starts. Plans, forms and the backend's patches all pass through here."""

from collections.abc import Sequence
from itertools import permutations

from harness.messages import say
from harness.project.files import RULES_FILE, Files, ProjectError, check_project, is_project_file
from modify.change import LOGIC_FILE, MAX_EDITS, MAX_INTENT_CHARS, MAX_WORDS, Change, ChangeError, Edit
from modify.pictures import check_address, check_origin
from modify.proving.rules import rule_sentences
from modify.sounds import check_sound_address
from modify.values.allowed import check_characters, check_value, type_name
from modify.values.constants import find_constant, read_assets
from modify.values.edits import apply_edits
from modify.values.literals import same_value
from modify.values.readers import is_read
from modify.values.sounds import is_sound

MAX_ASKS = 20


def check_words(words: str, limit: int = MAX_WORDS) -> None:
    if not words.strip():
        raise ChangeError(say("Say what should change."))
    if len(words) > limit:
        raise ChangeError(
            say("The request has {count} characters; the limit is {limit}.", count=len(words), limit=limit)
        )
    check_characters(say("The request"), words)


def check_change(files: Files, change: Change, asset_origins: Sequence[str]) -> None:
    if change.category == "unclear":
        raise ChangeError(say("This plan is a question, so there is nothing to apply. Answer it first."))
    if change.mode == "deterministic" and not change.edits:
        raise ChangeError(say("No value differs from the game's, so nothing would change."))
    if change.mode == "rules":
        check_rule_edit(files, change)
    elif change.mode != "deterministic":
        check_words(change.intent, MAX_INTENT_CHARS)
    if len(change.asks) > MAX_ASKS:
        raise ChangeError(say("One change may ask for up to {limit} things.", limit=MAX_ASKS))
    for ask in change.asks:
        check_words(ask.says, MAX_INTENT_CHARS)
    for says in set(change.retire).difference(rule_sentences(files)):
        raise ChangeError(say("The game has no rule “{says}” that can be retired.", says=says))
    for name in change.writable:
        if not is_project_file(name) or name == RULES_FILE:
            raise ChangeError(say("{name} cannot be a file of the game.", name=ascii(name)))
    if change.category == "behavior" and not change.writable:
        raise ChangeError(say("A rewrite must name the files it may change, such as {name}.", name=LOGIC_FILE))
    check_edits(files, change.edits, asset_origins)
    for edit in change.edits:
        if is_no_op(files, edit):
            raise ChangeError(say("{name} already has that value.", name=edit.id))
        # A rewrite may be what starts to read it.
        if change.mode == "deterministic" and not is_read(files, edit):
            raise ChangeError(say("Nothing in the game reads {name}, so changing it would do nothing.", name=edit.id))


def check_rule_edit(files: Files, change: Change) -> None:
    if change.intent and change.retire:
        raise ChangeError(say("Add a rule or retire some, one change at a time."))
    if change.intent:
        check_words(change.intent)
    elif not change.retire and RULES_FILE in files:
        raise ChangeError(say("The game has rules already. Say in words which one to add."))


def is_no_op(files: Files, edit: Edit) -> bool:
    return same_value(find_constant(files, edit.kind, edit.id).value, edit.value)


def check_edits(files: Files, edits: Sequence[Edit], asset_origins: Sequence[str]) -> None:
    """Raise ChangeError for an unknown name, a wrong type, or a value out of range."""
    if len(edits) > MAX_EDITS:
        raise ChangeError(say("One change may hold up to {limit} values.", limit=MAX_EDITS))
    for one, other in permutations(edits, 2):
        if one.file == other.file and f"{one.id}.".startswith(f"{other.id}."):
            raise ChangeError(say("{name} is given two values.", name=one.id))
    for edit in edits:
        constant = find_constant(files, edit.kind, edit.id)
        if edit.kind != "asset":
            check_value(edit.id, edit.value, [constant])
        elif isinstance(edit.value, str):
            check_characters(edit.id, edit.value)
        else:
            wanted, given = type_name(""), type_name(edit.value)
            raise ChangeError(say("{name} must be {wanted}, not {given}.", name=edit.id, wanted=wanted, given=given))
    edited = apply_edits(files, edits)
    try:
        check_project(edited)
    except ProjectError as error:
        raise ChangeError(error.message) from None
    check_addresses(edited, [edit.id for edit in edits if edit.kind == "asset"], asset_origins)


def check_addresses(files: Files, ids: Sequence[str], asset_origins: Sequence[str]) -> None:
    addresses = {id: str(asset.value) for id, asset in read_assets(files).items()} if ids else {}
    base_url = addresses.get("BASE_URL", "")
    for id in ids:
        if is_sound(id):
            check_sound_address(id, addresses[id])
        elif id != "BASE_URL":
            check_address(id, addresses[id], base_url, asset_origins)
        elif base_url:
            check_origin(id, base_url, asset_origins)
