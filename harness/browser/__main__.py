"""Prints the path of the first installed browser that starts. `./run` installs one if there is none."""

import asyncio
import sys

from harness.browser.chromium import Chromium, find_browser
from harness.messages import HarnessError


async def main() -> None:
    await (await Chromium.start()).close()
    print(find_browser())


try:
    asyncio.run(main())
except HarnessError as error:
    sys.exit(f"run: {error.message}")
