"""What a new game must show in the browser, beyond its gates."""

from harness.messages import Message, say
from harness.verdict import Verdict


def why_not_runnable(verdict: Verdict, *, must_win: bool) -> list[Message]:
    """For a game that passed its gates, of which A and B cover uncaught errors and images that did not load."""
    faults = [
        say("The game reported an error: {error}", error=event.message or "")
        for event in verdict.events
        if event.type == "game_error"
    ]
    if not any(event.type == "game_loaded" for event in verdict.events):
        faults.append(say("The game never reported that it had loaded."))
    if fault := why_not_played_out(verdict, must_win):
        faults.append(fault)
    return faults


def why_not_played_out(verdict: Verdict, must_win: bool) -> Message | None:
    """What the host must have posted, by the game's form."""
    posted = {event.type for event in verdict.events}
    if verdict.form == "levels":
        return None if "game_level" in posted else say("No level was won.")
    if verdict.form != "round":  # The bot may outlast an endless game; gate H has seen that it can be lost.
        return None if "game_start" in posted else say("Play never began.")
    ends = [event for event in verdict.events if event.type == "game_end" and (event.duration_ms or 0) > 0]
    if not ends:
        return say("No round was played to its end.")
    return say("The bot lost a game that it should be able to win.") if must_win and not ends[0].completed else None
