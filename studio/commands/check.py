"""Judges game folders. It needs no database, so it never loads Django."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from textwrap import indent

from harness.judge.pipeline import rejection
from harness.messages import ExplainedError, HarnessError, say
from harness.project.files import ProjectError, read_project
from harness.project.validate import InvalidGame
from harness.verdict import GATE_NAMES, Judgement, Verdict
from studio.commands.terminal import printable, write_files
from studio.judging import shared_judge

PASSED, FAILED, NOT_JUDGED = 0, 1, 2
ERROR_STATUS = NOT_JUDGED
NO_VERDICT: dict[str, object] = {
    "pass": False,
    "infra": True,
    "stage": None,
    "gates": {},
    "rules": [],
    "roundMs": 0,
    "playedMs": 0,
    "wallMs": 0,
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folders", nargs="+", metavar="DIR", help="a game's project folder")
    parser.add_argument("--json", action="store_true", help="print one line of JSON for each folder")
    parser.add_argument("--seed", type=int, default=1, help="for the game's random numbers (default: %(default)s)")
    parser.add_argument("--evidence", type=Path, metavar="OUT", help="write each game's evidence to OUT/NAME/")


def judge_folder(folder: Path, seed: int) -> Judgement:
    try:
        files = read_project(folder)
    except ProjectError as error:
        verdict = rejection(InvalidGame("validate", [error.message]), seed)
        return Judgement(verdict, evidence={"verdict.json": verdict.model_dump_json(indent=2).encode()})
    except OSError as error:
        message = say("{name} cannot be read: {cause}.", name=str(error.filename), cause=str(error.strerror))
        raise HarnessError(message) from None
    return shared_judge().judge(files, seed=seed)


def describe(name: str, verdict: Verdict) -> str:
    played = f"a round of {verdict.round_ms / 1000:.1f} s, " if verdict.round_ms else ""
    result = "passed" if verdict.passed else f"FAILED at {verdict.stage}"
    lines = [f"{name}: {result} ({played}judged in {verdict.wall_ms / 1000:.1f} s)"]
    if verdict.stage == "play":
        lines += [f"  {key} {GATE_NAMES[key]!s:18} {gate.status}  {gate.detail}" for key, gate in verdict.gates.items()]
    lines += [f"  rule {rule.status:9}  {rule.says}: {rule.detail}" for rule in verdict.rules]
    if (wins := verdict.wins).won or wins.lost:
        lines.append(f"  The bot won on {wins.won} of {wins.played} seeds.")
    if verdict.runs_left_out:
        lines.append(f"  The game is slow or hung, so {verdict.runs_left_out} runs on further seeds were left out.")
    lines += [f"  Never ran: {each.file}:{each.line}: {each.code}" for each in verdict.never_ran]
    lines += [f"  Advice: {note.detail}" for note in verdict.legibility]
    if not verdict.passed:
        lines += ["", indent(verdict.feedback, "  ")]
    return printable("\n".join(lines))


def run(arguments: Namespace) -> int:
    short_names = [Path(name).resolve().name for name in arguments.folders]
    if arguments.evidence and len(set(short_names)) < len(short_names):
        raise ExplainedError(say("Two folders have the same name, so their evidence would overwrite each other."))
    status, reported = PASSED, ""
    for name, short_name in zip(arguments.folders, short_names, strict=True):
        try:
            judgement = judge_folder(Path(name), arguments.seed)
        except HarnessError as error:
            status, problem = NOT_JUDGED, str(error.message)
            if problem != reported:
                print(f"ninegate: {problem}", file=sys.stderr)
            reported = problem
            if arguments.json:
                print(json.dumps({"game": name, **NO_VERDICT, "feedback": problem}), flush=True)
            continue
        verdict = judgement.verdict
        status = max(status, PASSED if verdict.passed else FAILED)
        line = {"game": name, **verdict.model_dump(mode="json")}
        print(json.dumps(line) if arguments.json else describe(name, verdict), flush=True)
        if arguments.evidence:
            write_files(judgement.evidence, arguments.evidence / short_name)
    return status
