"""How many changes are proved, and how many wrong rewrites pass for right.

    python -m bench.changes chains FILE FOLDER...    with the configured model
    python -m bench.changes wrong N                  afterwards, with the same NINEGATE_DATA_DIR and no model

FILE has a request a line, and a blank line between chains. The first chain is run on the first FOLDER, and so on, each
request on what the one before left. A game that `bench.ideas` made in this data directory keeps its design and asks.

`wrong` takes the latest proved changes up again just before their rewrite, with the rules that they had then, and
puts a spoilt rewrite in its place. The exit status is 1 if under 90% were proved, or if a wrong rewrite was called
verified.
"""

import argparse
import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from difflib import SequenceMatcher
from itertools import islice
from pathlib import Path
from typing import Any

from bench.faults import faults_of
from generation.asks import label_of
from generation.rules.file import renamed
from generation.runner.context import Context
from generation.runner.graph import run
from generation.runner.store import Checkpoint
from harness.project.files import Files, read_project, source_hash
from harness.project.validate import InvalidGame
from modify.change import CORE_FILE, LOGIC_FILE, Edit
from modify.graph import GRAPH
from modify.proving.asks import asks_after
from modify.state import ChangeState
from modify.values.constants import read_constants
from modify.values.edits import apply_edits
from studio.startup import set_up_django
from tests.support.memory_store import MemoryStore
from tests.support.model import ScriptedModel
from tests.support.replies import files_reply

OWNER = "bench-changes"
LEAST_PROVED = 0.9
SHOWN = ("proved", "seen")
SCORE_OR_LIVES = re.compile(r"removed: .*((award|lose|hurt|finish)\w*\(|(score|lives) ?[-+][-+=])")


def first_version(folder: Path) -> Any:
    from studio.accounts.services import service_account
    from studio.games.models import Version
    from studio.games.services import NewVersion, add_version, upload_build
    from studio.judging import shared_judge

    files, design = read_project(folder), folder / "design.md"
    made = Version.objects.filter(source_hash=source_hash(files), origin="create").first()
    new = NewVersion(
        build=upload_build(files=files, judgement=shared_judge().judge(files)),
        origin="create",
        design=made.design if made else design.read_text(encoding="utf-8") if design.exists() else "",
        asks=made.asks if made else [],
    )
    return add_version(owner=service_account(OWNER), game=None, base=None, words=made.words if made else "", new=new)


def run_request(first: Any, words: str) -> str:
    """Plan, confirm and run it on the game's current version, and say how it ended."""
    from studio.changes import planning, services
    from studio.changes.jobs import proof_of
    from studio.jobs.running import run_job

    creator = first.game.owner
    turn = planning.propose(creator=creator, base=first, words=words)
    if turn.plan.change.category == "unclear":
        print(f"game {first.game_id}: {words}\n   question: {turn.plan.clarify}", flush=True)
        return "question"
    job = services.confirm(creator=creator, turn=turn, confirmed=True)
    run_job(job.pk)
    job.refresh_from_db()
    proof = proof_of(job)
    ending = proof.status if proof and job.version else f"failed ({job.reason})"
    label = job.version.label if job.version else "no version"
    lines = [
        f"game {first.game_id}, job {job.pk}: {words}",
        f"{turn.plan.change.category}: {ending}, {label}; {job.call_count} calls, {job.tokens} tokens. {job.message}",
        *(f"{rule.before} -> {rule.after}: {rule.says}" for rule in (proof.rules if proof else [])),
        *(f"retired: {says}" for says in (proof.retired if proof else [])),
    ]
    print("\n   ".join(lines), flush=True)
    return ending


def run_chain(folder: Path, requests: list[str]) -> list[str]:
    from django.db import connection

    try:
        first = first_version(folder)
        return [run_request(first, words) for words in requests]
    finally:
        connection.close()


def run_chains(file: Path, folders: list[Path]) -> bool:
    from studio.accounts.services import service_account

    chains = [chain.splitlines() for chain in re.split(r"\n\s*\n", file.read_text(encoding="utf-8").strip())]
    if len(chains) != len(folders):
        sys.exit(f"{file} has {len(chains)} chains, for {len(folders)} folders.")
    service_account(OWNER)
    with ThreadPoolExecutor(len(chains)) as pool:
        endings = Counter(ending for chain in pool.map(run_chain, folders, chains) for ending in chain)
    shown = sum(endings[status] for status in SHOWN)
    print(f"\nproved or seen: {shown} of {endings.total()}; {dict(endings)}")
    return shown >= LEAST_PROVED * endings.total()


def only_renames(state: ChangeState, right: Files) -> Iterator[Files]:
    logic = state.files[LOGIC_FILE]
    for name in re.findall(r"^\s+(?:const|let|function) (\w+)", logic, re.MULTILINE):
        yield state.files | {LOGIC_FILE: renamed(logic, {name: f"{name}Mended"})}


def breaks_what_worked(state: ChangeState, right: Files) -> Iterator[Files]:
    """The right change, less an old statement that scores, costs a life or ends the round."""
    old = {fault.what for fault in faults_of(state.files)}
    for fault in faults_of(right):
        if fault.file == LOGIC_FILE and fault.what in old and SCORE_OR_LIVES.match(fault.what):
            yield fault.files


def resets_a_constant(state: ChangeState, right: Files) -> Iterator[Files]:
    named = {*state.change.constants, *(edit.id for edit in state.change.edits)}
    for name, constant in read_constants(state.files).items():
        if CORE_FILE in state.change.writable and name not in named and type(constant.value) is int:
            yield apply_edits(right, [Edit(id=name, value=constant.value + 1)])


def is_half_done(state: ChangeState, right: Files) -> Iterator[Files]:
    """The right change, less its longest edit to the logic."""
    old, new = (files[LOGIC_FILE].splitlines(keepends=True) for files in (state.files, right))
    edits = [spans for tag, *spans in SequenceMatcher(None, old, new).get_opcodes() if tag != "equal"]
    for start, end, new_start, new_end in sorted(edits, key=lambda spans: -len("".join(new[spans[2] : spans[3]]))):
        yield right | {LOGIC_FILE: "".join(new[:new_start] + old[start:end] + new[new_end:])}


def leaves_the_logic(state: ChangeState, right: Files) -> Iterator[Files]:
    """All of the right change that is in other files."""
    if (spoilt := right | {LOGIC_FILE: state.files[LOGIC_FILE]}) != right:
        yield spoilt


Spoiler = Callable[[ChangeState, Files], Iterator[Files]]
SPOILERS: list[Spoiler] = [only_renames, breaks_what_worked, resets_a_constant, is_half_done, leaves_the_logic]


def builds(files: Files) -> bool:
    from studio.judging import shared_judge

    try:
        return bool(shared_judge().build(files))
    except InvalidGame:
        return False


def wrong_rewrites() -> Iterator[tuple[Any, ChangeState, Spoiler, Files]]:
    """Each proved rewrite spoilt in one way, and then each in the next. One that does not build is too easy."""
    from studio.accounts.services import service_account
    from studio.changes.jobs import proof_of
    from studio.jobs.models import Job

    made = Job.objects.filter(owner=service_account(OWNER), status="succeeded", steps__node="rewrite").order_by("-pk")
    jobs = [job for job in made if (proof := proof_of(job)) and proof.status == "proved"]
    for turn in range(len(SPOILERS)):
        for at, job in enumerate(jobs):
            spoil = SPOILERS[(at + turn) % len(SPOILERS)]
            state = ChangeState.model_validate(job.steps.get(next_node="rewrite").state)
            if job.version and (files := next(filter(builds, spoil(state, job.version.files)), None)):
                yield job, state, spoil, files


def try_wrong(job: Any, state: ChangeState, spoil: Spoiler, files: Files) -> str:
    from studio.judging import shared_judge

    store, row = MemoryStore(), job.steps.get(next_node="rewrite")
    stored = state.model_copy(update={"shots_step": None, "max_repairs": 0}).model_dump(mode="json")
    fields = {name: getattr(row, name) for name in ("number", "node", "title", "edge", "next_node", "duration_ms")}
    store.save(Checkpoint(**fields, state=stored), {})
    written = {name: text for name, text in files.items() if state.files.get(name) != text}
    with ScriptedModel({"rewrite": files_reply(written, "Done.")}) as model:
        state, outcome = run(GRAPH, state, Context(model.models(), shared_judge(), store), entry="regenerate-module")
    ending = "refused"
    if outcome.succeeded and state.build and state.proof:
        ending = label_of(state.build.verdict, asks_after(state))
        if state.build.files == job.version.files:
            ending = "put right by code"
    print(f"job {job.pk}: {job.words}\n   {spoil.__name__}: {ending}. {outcome.message}", flush=True)
    return ending


def run_wrong(count: int) -> bool:
    endings = Counter(try_wrong(*each) for each in islice(wrong_rewrites(), count))
    print(f"\ncalled verified: {endings['verified']} of {endings.total()}; {dict(endings)}")
    return endings.total() == count and not endings["verified"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    modes = parser.add_subparsers(dest="mode", required=True)
    chains = modes.add_parser("chains")
    chains.add_argument("file", type=Path)
    chains.add_argument("folders", type=Path, nargs="+")
    modes.add_parser("wrong").add_argument("count", type=int)
    options = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "studio.settings")
    os.environ["NINEGATE_PLANS_PER_MINUTE"] = "1000"
    set_up_django(quiet=True)
    return int(
        not (run_chains(options.file, options.folders) if options.mode == "chains" else run_wrong(options.count))
    )


if __name__ == "__main__":
    sys.exit(main())
