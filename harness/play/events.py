"""Turns recorded inputs into the browser's own input events, for a mouse or a finger."""

from harness.browser.cdp import Reply
from harness.browser.tab import Screen, Tab
from harness.verdict import Input

Command = tuple[str, Reply]

# The browser holds a mouse move back until its next display frame, unless a discrete event follows it. No game has this
# key. Nothing hurries a touch.
FLUSH: Command = ("Input.dispatchKeyEvent", {"type": "keyUp", "code": "F24"})
MOUSE_EVENTS = {"move": "mouseMoved", "press": "mousePressed", "release": "mouseReleased"}
TOUCH_EVENTS = {"move": "touchMove", "press": "touchStart", "release": "touchEnd"}


class RealInput:
    """The canvas is fitted to the middle of `screen`, as in a person's browser."""

    def __init__(self, width: int, height: int, screen: Screen) -> None:
        self._touch = screen.touch
        self._scale = min(screen.width / width, screen.height / height)
        self._left = (screen.width - width * self._scale) / 2
        self._top = (screen.height - height * self._scale) / 2
        self._down = False

    async def send(self, tab: Tab, inputs: list[Input]) -> None:
        commands = [self._command(*given[1:]) for given in inputs]
        await tab.send_input(commands, FLUSH if inputs[-1][1] == "move" and not self._touch else None)

    async def let_go(self, tab: Tab) -> None:
        """The browser would remember a finger or a button that is left down."""
        if self._down:
            await self.send(tab, [[0, "release", 0, 0]])

    def _command(self, kind: str, *details: int) -> Command:
        if kind in ("keyDown", "keyUp"):
            return "Input.dispatchKeyEvent", {"type": "rawKeyDown" if kind == "keyDown" else kind, "code": details[0]}
        point = {"x": self._left + details[0] * self._scale, "y": self._top + details[1] * self._scale}
        self._down = kind == "press" or (self._down and kind == "move")
        if self._touch:
            points = [] if kind == "release" else [point]
            return "Input.dispatchTouchEvent", {"type": TOUCH_EVENTS[kind], "touchPoints": points}
        button = "left" if self._down or kind == "release" else "none"
        event = {"type": MOUSE_EVENTS[kind], "button": button, "buttons": int(self._down), "clickCount": 1}
        return "Input.dispatchMouseEvent", point | event
