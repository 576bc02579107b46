"""A reported play is replayed before the change, for the models, and again on each new build."""

import json
import math
from typing import Any

from generation.rules.author import compact
from generation.runner.context import Context
from generation.runner.graph import Move
from generation.runner.outcome import Outcome
from harness.judge.replaying import Replayed
from harness.messages import Message, say
from harness.play.observations import FRAMES_A_SECOND, to_ms
from harness.play.person import Play
from harness.project.files import Files
from modify.change import Evidence
from modify.reported import MENDED_ALREADY, NOT_REPRODUCED, Reported
from modify.state import ChangeState

LAST_ACTIONS = 10
# The last few actions get a view from just before, and one from when the game has answered.
VIEWED_ACTIONS = 3
ANSWER_FRAMES = 20
MAX_SAVE_CHARS = 4000
# An error that a fix has only put off is still met.
AFTERMATH_FRAMES = 3 * FRAMES_A_SECOND


def seconds(frame: int) -> float:
    return round(to_ms(frame) / 1000, 1)


def agrees(old: Any, new: Any) -> bool:
    """Whether `new` holds all that `old` does. Browsers round a sine differently, and a fix may add to a view."""
    if isinstance(old, dict) and isinstance(new, dict):
        return all(name in new and agrees(value, new[name]) for name, value in old.items())
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(agrees, old, new))
    if type(old) in (int, float) and type(new) in (int, float):
        return math.isclose(old, new, rel_tol=1e-6, abs_tol=1e-3)
    return bool(old == new)


def replay(state: ChangeState, context: Context) -> Move:
    """Replay the play on the version that was played, which need not be the base."""
    reported = state.reported
    assert reported
    play = reported.play
    with context.play_turn():
        replayed = context.judge.replay(reported.files, play)
        ends_alike = agrees(play.last_view, json.loads(replayed.last_view))
        is_true = bool(replayed.fault) or (ends_alike and not reported.threw)
        close = look_closely(reported.files, play, replayed, context) if is_true else None
        reported.found = what_was_found(replayed, threw=reported.threw, ends_alike=ends_alike)
        if replayed.fault:
            reported.fault_frame = replayed.frame
            reported.view_before_fault = close.views.get(replayed.frame - 1) if close else None
        if outcome := nothing_to_mend(reported, state.base, context):
            state.outcome = outcome
            return Move("stopped", outcome.message)
    pictures = [close.pictures[frame] for frame in sorted(close.pictures)] if close else []
    state.change.evidence = Evidence(text="\n".join(account(play, replayed, close)), pictures=pictures)
    return Move("replayed", reported.found)


def what_was_found(replayed: Replayed, *, threw: bool, ends_alike: bool) -> Message:
    if fault := replayed.fault:
        return say("The replay meets a fault after {seconds} s. {fault}", seconds=seconds(replayed.frame), fault=fault)
    if threw:
        return say("The replay does not reproduce the error: the same inputs on the same code ran without it.")
    if ends_alike:
        return say("The replay ends just as your play did.")
    return say("The replay does not end as your play did, so it is not used. The fix goes by your words.")


def look_closely(files: Files, play: Play, replayed: Replayed, context: Context) -> Replayed | None:
    """Play it once more, for views and pictures around its last actions and at its last whole frame."""
    last = replayed.frame - bool(replayed.fault)
    if last < 1:
        return None
    acted = [frame for frame, kind, *_ in play.actions(replayed.frame) if kind != "release"][-VIEWED_ACTIONS:]
    around = [(frame, min(frame + ANSWER_FRAMES, last)) for frame in acted or [last - FRAMES_A_SECOND]]
    views_at = {last, *(frame for pair in around for frame in pair)}
    return context.judge.replay(files, play, frames=last, views_at=views_at, pictures_at={last, *around[-1]})


def account(play: Play, replayed: Replayed, close: Replayed | None) -> list[str]:
    """The end of the play, for the models."""
    # An input comes after the frame that it is numbered by, and the sort keeps this order.
    events = [(frame, f"view {compact(view)}") for frame, view in (close.views.items() if close else ())]
    for frame, kind, *details in play.actions(replayed.frame)[-LAST_ACTIONS:]:
        events.append((frame, f"{kind} {json.dumps(details[:2], ensure_ascii=False)[1:-1][:200]}"))
    lines = [f"It began with this save: {(play.storage or '{}')[:MAX_SAVE_CHARS]}"]
    lines.append("The end of the play, in stage pixels and without the pointer's moves:")
    lines += [f"{to_ms(frame) / 1000:.2f} s: {text}" for frame, text in sorted(events, key=lambda event: event[0])]
    if close:
        lines.append(f"The pictures are from these seconds: {[seconds(frame) for frame in sorted(close.pictures)]}")
    if replayed.fault:
        lines += [f"Then it stopped. {replayed.fault}", *map(str, replayed.places)]
        lines.append("This play will be run again on the mended game, and must then meet no fault.")
    elif not close:
        lines.append(f"A replay went otherwise, so only the player's last view is known: {compact(play.last_view)}")
    return lines


def nothing_to_mend(reported: Reported, base: Files, context: Context) -> Outcome | None:
    """The end of a job that has only an error to go by, if that is not met, or has been mended since."""
    assert reported.found
    if reported.described:
        return None
    if reported.fault_frame is None:
        return Outcome(reason=NOT_REPRODUCED, message=reported.found)
    now = None if base == reported.files else replay_past_fault(reported, base, context)
    if now and not now.fault and takes_same_course(reported, now):
        message = say("The current version gets through this play with no error, so it has been mended already.")
        return Outcome(reason=MENDED_ALREADY, message=message)
    return None


def replay_past_fault(reported: Reported, files: Files, context: Context) -> Replayed:
    frame, play = reported.fault_frame or 0, reported.play
    # A fault of the judge's own finding, such as a NaN, may have come before the error that stopped the player.
    return context.judge.replay(files, play, frames=play.frames + AFTERMATH_FRAMES, views_at=[frame - 1])


def takes_same_course(reported: Reported, now: Replayed) -> bool:
    """If not, the play may only have missed the fault."""
    before = now.views.get((reported.fault_frame or 0) - 1)
    return agrees(reported.view_before_fault, before)


def check_mended(state: ChangeState, context: Context) -> None:
    """Note whether the fault that the replay met is gone from the new build."""
    if not (reported := state.reported) or reported.fault_frame is None:
        return
    with context.play_turn():
        now = replay_past_fault(reported, state.files, context)
    reported.mended, reported.unmended = None, []
    if fault := now.fault:
        met = say(
            "The reported play still meets a fault, after {seconds} s. {fault}", seconds=seconds(now.frame), fault=fault
        )
        reported.unmended = [met, *now.places]
    elif takes_same_course(reported, now):
        reported.mended = say("On the new version the same play reaches that moment, and goes on with no fault.")
    else:
        reported.mended = say(
            "On the new version the same play meets no fault. It runs differently before that moment, so this alone "
            "does not prove the fix."
        )
