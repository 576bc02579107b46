"""The one judge of this process, and what callers are told of its rules.

Knows nothing of Django, so that `check` starts fast.
"""

import atexit
import threading
from functools import cache
from typing import Any

from harness.judge.pipeline import Judge
from harness.verdict import Verdict
from studio.config import read_config

making = threading.Lock()
RULE_FIELDS = {"says", "status", "detail", "seed", "frame", "inherited"}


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


def rules_played(verdict: Verdict | None) -> dict[str, Any]:
    """`rules` and `playedMs`, as the callback and `create --json` give them."""
    if verdict is None:
        return {"rules": [], "playedMs": 0}
    return {"rules": [rule.model_dump(include=RULE_FIELDS) for rule in verdict.rules], "playedMs": verdict.played_ms}
