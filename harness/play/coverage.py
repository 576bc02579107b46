"""V8's record of which of the bundle's functions have run."""

from weakref import WeakKeyDictionary

from harness.browser.tab import Tab

# Starting walks the whole heap, but while coverage is on, V8 keeps something of every game.
GAMES_BEFORE_RESTART = 8
_games: WeakKeyDictionary[Tab, int] = WeakKeyDictionary()


async def start_coverage(tab: Tab) -> None:
    """Before the bundle is evaluated. Without counts, V8 still optimises the code."""
    _games[tab] = _games.get(tab, -1) + 1
    if _games[tab] % GAMES_BEFORE_RESTART == 0:
        await tab.call_all(
            ("Profiler.enable", {}),
            ("Profiler.stopPreciseCoverage", {}),
            ("Profiler.startPreciseCoverage", {"callCount": False, "detailed": False}),
        )


class Coverage:
    """Gathered over tabs. A function is known by the offsets of its start and end in the bundle."""

    def __init__(self) -> None:
        self._ran: set[tuple[int, int]] = set()
        self._known: set[tuple[int, int]] = set()

    async def take(self, tab: Tab, url: str) -> None:
        """V8 inlines no function until it has been reported, so an early call also makes later runs faster."""
        for script in (await tab.call("Profiler.takePreciseCoverage"))["result"]:
            for function in script["functions"] if script["url"] == url else ():
                whole = function["ranges"][0]
                (self._ran if whole["count"] else self._known).add((whole["startOffset"], whole["endOffset"]))

    def never_ran(self) -> list[tuple[int, int]]:
        """A function inside another is left out."""
        spans, covered_until = [], 0
        for start, end in sorted(self._known - self._ran):
            if start >= covered_until:
                spans.append((start, end))
                covered_until = end
        return spans
