"""What a new game must show in the browser, beyond its gates."""

from harness.messages import Message, say
from harness.verdict import Verdict


def why_not_runnable(verdict: Verdict, *, must_win: bool) -> list[Message]:
    """For a game that passed its gates, of which A and B cover uncaught errors and images that did not load."""
    ends = [event for event in verdict.events if event.type == "game_end" and (event.duration_ms or 0) > 0]
    faults = [
        say("The game reported an error: {error}", error=event.message or "")
        for event in verdict.events
        if event.type == "game_error"
    ]
    if not any(event.type == "game_loaded" for event in verdict.events):
        faults.append(say("The game never reported that it had loaded."))
    if not ends:
        faults.append(say("No round was played to its end."))
    elif must_win and not ends[0].completed:
        faults.append(say("The bot lost a game that it should be able to win."))
    return faults
