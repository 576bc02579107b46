"""Begins an attempt from a model's reply: takes the files that it may write, and notes those that are refused."""

from collections.abc import Collection

from generation.prompts import fenced
from generation.replies.extract import extract_files
from generation.replies.gatespec import read_gatespec
from generation.replies.listing import PLACEHOLDER, restore_urls
from generation.replies.scripts import imported_files, reachable
from generation.starters.kit import kit, without_kit
from generation.state import Attempt, Failure, LoopState
from generation.steps.required_checks import has_required_checks, in_form, weakenings, with_required_checks
from harness.messages import Message, say
from harness.project.files import BOT_FILE, KIT_FILE, REQUIRED_FILES, RULES_FILE, SPEC_FILE, Files, source_hash
from harness.project.spec import SpecError, parse_spec

NO_FILES = say('The reply holds no file. Each file must be a line "### name.js" followed by one fenced block.')


def begin_attempt(state: LoopState, files: Files) -> Attempt:
    changed = [name for name, text in files.items() if state.files.get(name) != text]
    attempt = Attempt(step=state.step, source_hash=source_hash(files), changed=changed)
    state.files = files
    state.attempts.append(attempt)
    return attempt


def take_reply(state: LoopState, reply: str) -> Attempt:
    """Begin an attempt. A file that is refused keeps its old text, and the next repair is told why."""
    found = extract_files(reply, state.files)
    if KIT_FILE not in without_kit(state.files):
        # A model that never saw the kit can only have made it up.
        found.files.pop(KIT_FILE, None)
        found.incomplete.pop(KIT_FILE, None)
    written = {name: restore_urls(text, state.files) for name, text in found.files.items()}
    incomplete = found.incomplete | {
        name: "it has a data:placeholder that it was not given" for name in written if PLACEHOLDER.search(written[name])
    }
    # Models repeat files that they did not change, and lose their line ends on the way.
    written = {
        name: text
        for name, text in written.items()
        if name not in incomplete
        and text.strip().splitlines() != state.files.get(name, "").strip("\ufeff \r\n").splitlines()
    }
    incomplete.pop(RULES_FILE, None)
    refusals = [f"{RULES_FILE} was not used: it is not yours to write."] if written.pop(RULES_FILE, None) else []
    locked = [name for name in written if state.writable is not None and name not in state.writable]
    refusals += [f"{name} was not used: only {', '.join(state.writable or [])} may change." for name in locked]
    written = {name: text for name, text in written.items() if name not in locked}
    if SPEC_FILE in written:
        try:
            written[SPEC_FILE] = mend_spec(state, written[SPEC_FILE])
        except SpecError as error:
            del written[SPEC_FILE]
            refusals.append(f"{SPEC_FILE} was not used. {error.message}")

    edits = {name: text for name, text in found.refused_edits.items() if name in incomplete}
    attempt = begin_attempt(state, assemble(state, written, edits))
    refusals += [f"{name} was not used: no file imports it." for name in written if name not in state.files]
    attempt.explanation, attempt.refusals = found.explanation, refusals
    if problems := extraction_problems(state.files, incomplete, edits) if found.files or incomplete else [NO_FILES]:
        # The next repair has no memory, and could not mend edits that it does not see.
        lost = [f"The edits to {name} were:\n{fenced(text)}" for name, text in edits.items()]
        attempt.failure = Failure(
            stage="extract", summary=problems[0], feedback="\n".join([*map(str, problems), *lost])
        )
    return attempt


def mend_spec(state: LoopState, text: str) -> str:
    """Raise SpecError for a spec that cannot be read, or that checks less than the one it replaces."""
    old, spec = parse_spec(state.files[SPEC_FILE]), read_gatespec(text)
    if "form" not in spec.model_fields_set and spec.form != old.form:
        spec = spec.model_copy(update={"form": old.form})
    if has_required_checks(old):
        spec = with_required_checks(spec)
    # A change may ask for another form. A repair may not flee to one.
    if state.base and spec.form != old.form and not any(attempt.failure for attempt in state.attempts):
        old = in_form(old, spec.form)
    played = state.build and state.build.verdict.bot
    if weaker := weakenings(old, spec, played.view if played else None):
        raise SpecError(
            say("Its paths and driver may be mended, but its checks may not get weaker: {how}.", how="; ".join(weaker))
        )
    return spec.to_json()


def assemble(state: LoopState, written: Files, refused_edits: dict[str, str]) -> Files:
    """Add the kit if the game imports it, and leave out new files that nothing imports or was about to."""
    files = state.files | written
    files |= {name: text for name, text in kit().items() if name not in files}
    awaited = [name for name in written if any(f"./{name}" in edits for edits in refused_edits.values())]
    used = reachable(files, [*REQUIRED_FILES, BOT_FILE, *state.files, *awaited])
    return {name: text for name, text in files.items() if name in used}


def extraction_problems(files: Files, incomplete: dict[str, str], edited: Collection[str]) -> list[Message]:
    """A broken file that the game has no use for, such as a main.js, is no problem."""
    needed = {*REQUIRED_FILES, BOT_FILE, *files, *(name for text in files.values() for name in imported_files(text))}
    problems = [
        say("No edit to {name} was used: {why}. Give them all again, mended.", name=name, why=why)
        if name in edited and name in files
        else say("{name} was not used: {why}. Write the whole file.", name=name, why=why)
        for name, why in incomplete.items()
        if name in needed
    ]
    if missing := [name for name in REQUIRED_FILES if name not in files and name not in incomplete]:
        problems.append(say("These files are missing: {names}.", names=", ".join(missing)))
    return problems
