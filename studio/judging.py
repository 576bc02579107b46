"""The one judge of this process. Knows nothing of Django, so that `check` starts fast."""

import atexit
import threading
from functools import cache

from harness.judge.pipeline import Judge
from studio.config import read_config

making = threading.Lock()


@cache
def make_judge() -> Judge:
    config = read_config()
    judge = Judge(config.ninegate_browser, config.ninegate_asset_origins)
    atexit.register(judge.close)
    return judge


def shared_judge() -> Judge:
    with making:
        return make_judge()


@cache
def require_browser() -> None:
    """Raise HarnessError unless games can be judged here. Once they can, this costs nothing."""
    shared_judge().check_ready()
