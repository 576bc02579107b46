"""Words a failed verdict so that whoever reads it, person or model, can mend the game."""

from collections.abc import Callable

from harness.judge.gates import Runs, brief
from harness.play.observations import Observations, follow, to_ms
from harness.play.rounds import TAP_FRAME
from harness.project.files import Files
from harness.project.spec import PlaySpec
from harness.project.validate import source_line
from harness.verdict import GATE_NAMES, RUN_NAMES, Gate, View

Locate = Callable[[str], list[tuple[str, int]]]

LAST_INPUTS = 6
VIEW_CHARACTERS = 900
LOG_LINES = 8


def _short(value: object) -> object:
    """A long list must not crowd the rest out of a view."""
    if isinstance(value, dict):
        return {name: _short(item) for name, item in value.items()}
    if isinstance(value, list):
        return [*map(_short, value[:4]), *([f"and {len(value) - 4} more"] if len(value) > 4 else [])]
    return round(value, 1) if isinstance(value, float) else value


def _view_text(view: View, limit: int = VIEW_CHARACTERS) -> str:
    return brief(_short(view), limit)


def _view_at(seen: Observations, frame: int) -> View:
    if seen.round and frame == seen.end_frame:
        return seen.round.view
    sampled = (
        sample.view for sample in (*seen.samples, *seen.close_samples, *seen.paired_samples) if sample.frame == frame
    )
    return next(sampled, None) or seen.views_at_misses.get(frame) or seen.view


def _explain(letter: str, gate: Gate, seen: Observations, files: Files, locate: Locate) -> list[str]:
    frame = gate.frame or 0
    lines = [f"Gate {letter} ({GATE_NAMES[letter]}) failed: {gate.detail}"]
    fault = seen.fault if seen.fault and seen.fault.gate == letter else None
    if fault and fault.stack:
        lines += [f"  at {name}:{line}: {source_line(files, name, line)}" for name, line in locate(fault.stack)[:4]]
    if not frame:
        return lines
    lines.append(f"  In {RUN_NAMES[seen.name]}, frame {frame} ({to_ms(frame) / 1000:.1f} s).")
    recent = [given for given in seen.inputs if given[0] <= frame][-LAST_INPUTS:]
    inputs = "; ".join(f"frame {at} {' '.join(map(str, rest))}" for at, *rest in recent)
    lines.append(f"  Last inputs: {inputs or 'none'}")
    if fault and seen.view_before and seen.view_before != seen.view:
        lines.append(f"  View shortly before: {_view_text(seen.view_before)}")
    lines.append(f"  View: {_view_text(_view_at(seen, frame))}")
    return lines


def _idle_driver_hint(spec: PlaySpec, bot: Observations) -> list[str]:
    if not (spec.driver and bot.round) or any(TAP_FRAME + 2 < given[0] < bot.end_frame for given in bot.inputs):
        return []
    paths = [path for name, path in spec.driver if name.endswith("_path") and path]
    found = "".join(f" At the end {path} was {brief(follow(bot.round.view, path))}." for path in paths)
    return [f"The {spec.driver.type} driver never acted: it found nothing to use, or the view stayed busy.{found}"]


def explain_gates(gates: dict[str, Gate], runs: Runs, spec: PlaySpec, files: Files, locate: Locate) -> str:
    lines = []
    for letter, gate in gates.items():
        if gate.status == "fail" and gate.run:
            lines += _explain(letter, gate, runs[gate.run], files, locate)
    return "\n".join(lines + _idle_driver_hint(spec, runs["bot"])) if lines else ""


def play_log(bot: Observations) -> list[str]:
    """The bot's round in a few lines."""
    if not bot.round:
        return []
    samples = [sample for sample in bot.samples if sample.frame < bot.end_frame]
    moments = [(sample.frame, sample.view) for sample in samples[:: len(samples) // LOG_LINES + 1]]
    return [
        f"{to_ms(frame - TAP_FRAME) / 1000:.1f} s: {_view_text(view, 300)}"
        for frame, view in [*moments, (bot.end_frame, bot.round.view)]
    ]
