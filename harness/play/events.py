"""Turns recorded inputs into the browser's own input events, for a mouse or for fingers."""

from typing import Any

from harness.browser.cdp import Reply
from harness.browser.tab import Screen, Tab
from harness.verdict import Input

Command = tuple[str, Reply]

# The browser holds a mouse move back until its next display frame, unless a discrete event follows it. No game has this
# key. Nothing hurries a touch.
FLUSH: Command = ("Input.dispatchKeyEvent", {"type": "keyUp", "code": "F24"})
MOUSE_EVENTS = {"move": "mouseMoved", "press": "mousePressed", "release": "mouseReleased"}
TOUCH_EVENTS = {"move": "touchMove", "press": "touchStart", "release": "touchEnd"}
NOTCH_PIXELS = 100


class RealInput:
    """The canvas is fitted to the middle of `screen`, as in a person's browser. A mouse is only the first finger."""

    def __init__(self, width: int, height: int, screen: Screen) -> None:
        self._touch = screen.touch
        self._scale = min(screen.width / width, screen.height / height)
        self._left = (screen.width - width * self._scale) / 2
        self._top = (screen.height - height * self._scale) / 2
        self._down: set[int] = set()

    async def send(self, tab: Tab, inputs: list[Input]) -> None:
        # The browser keeps the order of one device's events, but may merge wheel turns or let a text overtake a key.
        is_plain = all(len(given) < 5 and given[1] not in ("text", "wheel") for given in inputs)
        for together in [inputs] if is_plain else [[given] for given in inputs]:
            commands = [self._command(*given[1:]) for given in together]
            is_mouse = not self._touch and len(together[-1]) < 5
            await tab.send_input(commands, FLUSH if together[-1][1] == "move" and is_mouse else None)

    async def let_go(self, tab: Tab) -> None:
        """The browser would remember a finger or a button that is left down."""
        for finger in sorted(self._down):
            await self.send(tab, [[0, "release", 0, 0, finger]])

    def _command(self, kind: str, *details: Any) -> Command:
        if kind in ("keyDown", "keyUp"):
            return "Input.dispatchKeyEvent", {"type": "rawKeyDown" if kind == "keyDown" else kind, "code": details[0]}
        if kind == "text":
            return "Input.insertText", {"text": details[0]}
        if kind == "wheel":
            turn = {"type": "mouseWheel", "deltaX": 0, "deltaY": details[0] * NOTCH_PIXELS}
            return "Input.dispatchMouseEvent", turn | {"x": self._left, "y": self._top}
        return self._pointer_command(kind, *details)

    def _pointer_command(self, kind: str, x: int, y: int, finger: int = 0) -> Command:
        point = {"x": self._left + x * self._scale, "y": self._top + y * self._scale}
        if kind != "move":
            self._down ^= {finger}
        if self._touch or finger:
            return "Input.dispatchTouchEvent", {"type": TOUCH_EVENTS[kind], "touchPoints": [point | {"id": finger}]}
        is_down = 0 in self._down
        button = "left" if is_down or kind == "release" else "none"
        event = {"type": MOUSE_EVENTS[kind], "button": button, "buttons": int(is_down), "clickCount": 1}
        return "Input.dispatchMouseEvent", point | event
