"""A bundle loaded in a tab, with the probe beside it."""

import base64
from dataclasses import dataclass
from typing import Any, Self

from harness.browser.cdp import Reply
from harness.browser.tab import PageStopped, Screen, Tab
from harness.play.events import Hands
from harness.project.build import project_code
from harness.project.sourcemap import GAME_URL
from harness.project.spec import PlaySpec
from harness.project.toolchain import script


@dataclass
class Stage:
    tab: Tab
    probe: Reply
    spec: PlaySpec
    width: int
    height: int
    hands: Hands
    booted: bool = False  # The game has reached its first frame.

    @classmethod
    async def load(cls, tab: Tab, bundle: str, spec: PlaySpec, seed: int, screen: Screen | None = None) -> Self:
        """Boot the game. Without a screen of its own, the tab takes the stage's size."""
        options = {
            "seed": seed,
            "stagePaths": [path.split(".") for path in spec.visible],
            "statePaths": [path.split(".") for path in spec.export_state],
            # A game that reads its own pixels needs every frame painted.
            "readsPixels": "getImageData" in project_code(bundle),
        }
        # The bundle runs nothing of the project until it is booted, so the probe is in place first.
        await tab.evaluate(bundle, GAME_URL)
        probe = await tab.evaluate(f"(()=>{{'use strict';{script('probe')}return probe}})()")
        probe = await tab.invoke_for_object(probe, "attach", options)
        try:
            await tab.invoke(probe, "ready")
        except PageStopped as stop:
            if stop.kind == "hang":
                stop.stack = await tab.find_hang(lambda: tab.invoke(probe, "restart"))
            raise
        size = await tab.ask(probe, "size")
        screen = screen or Screen(size["width"], size["height"])
        await tab.resize(screen)
        return cls(tab, probe, spec, size["width"], size["height"], Hands(size["width"], size["height"], screen))

    async def invoke(self, method: str, *arguments: object) -> Any:
        return await self.tab.invoke(self.probe, method, *arguments)

    async def ask(self, method: str, *arguments: object) -> Any:
        return await self.tab.ask(self.probe, method, *arguments)

    async def screenshot(self) -> bytes:
        return base64.b64decode((await self.invoke("screenshot")).partition(",")[2])
