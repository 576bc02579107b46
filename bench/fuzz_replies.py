"""Feeds the readers of model replies the worst texts that we can think of, under a cap on time and memory.

python -m bench.fuzz_replies [--mixes N] [--seed N]

Each text is as long as a reply may be. Exits with 1 if a reader raises, or takes longer than the cap.
"""

import argparse
import random
import resource
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress

from generation.llm import UnreadableReply, parse_json
from generation.llm.exchange import MAX_REPLY_CHARS
from generation.llm.replies import strip_reasoning
from generation.replies.extract import extract_files
from generation.replies.listing import show_files
from generation.starters import STARTERS
from generation.steps.read_design import read_design
from harness.messages import ExplainedError

CAP_SECONDS = 10
CAP_BYTES = 2**30
PIECES = [
    *"- \n`~/*#<>{}[]()\"'\\,:;.=@+a1汉",
    *[
        "```\n",
        "```js\n",
        "### core.js\n",
        "// a\n",
        "/*",
        "/* a */",
        "</think>\n",
        "<a>",
        "<a ",
        "&lt;",
        "a/",
        "${",
        "=>",
    ],
    *[
        "<file name='core.js'>\n",
        "@@\n",
        "+++ core.js\n",
        "<<<<<<< SEARCH\n",
        "=======\n",
        ">>>>>>> REPLACE\n",
        '{"a":',
    ],
    *[
        "export const A = 1;\n",
        "a: T, ",
        "// c\nf();\n",
        "Title: ",
        "gatespec",
        "\n ",
        "[1],",
        "a +",
        "```\n```js\na\n",
    ],
]
FRAMES = [
    "{}",
    "### game-logic.js\n```js\nexport default 1;\n// new\n{}\n```",
    "### core.js\n```js\nexport const A = 1; // {}x\n```",
    'Title: A\n{}\n```gatespec\n{{"driver": {{"type": "policy"}}}}\n```',
    '{{"a": "b", {}}}',
]
OLD = STARTERS["breakout"].example()
READERS: dict[str, Callable[[str], object]] = {
    "files": lambda text: extract_files(text, OLD),
    "JSON": parse_json,
    "reasoning": strip_reasoning,
    "design": lambda text: read_design(text, "an idea"),
}


def texts(mixes: int, seed: int, length: int = MAX_REPLY_CHARS) -> Iterator[tuple[str, str]]:
    """Each with a description: every piece repeated in every frame, random mixes, and a real reply damaged."""
    chance, real = random.Random(seed), show_files(OLD)
    for frame in FRAMES:
        for piece in PIECES:
            yield f"{piece!r} in {frame[:24]!r}", frame.format(piece * (length // len(piece)))
    for number in range(mixes):
        pieces = chance.sample(PIECES, chance.randint(2, 5))
        yield f"a mix of {pieces}", chance.choice(FRAMES).format("".join(chance.choices(pieces, k=length))[:length])
        damaged = list(real)
        for _ in range(chance.randint(1, 30)):
            damaged[chance.randrange(len(damaged))] = chance.choice(PIECES)
        yield f"damaged reply {number}", "".join(damaged)


def too_slow(*_: object) -> None:
    raise TimeoutError


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("--mixes", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--length", type=int, default=MAX_REPLY_CHARS)
    options = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_DATA, (CAP_BYTES, CAP_BYTES))
    signal.signal(signal.SIGVTALRM, too_slow)
    timings, faults = [], 0
    for description, text in texts(options.mixes, options.seed, options.length):
        for name, read in READERS.items():
            began = time.process_time()
            signal.setitimer(signal.ITIMER_VIRTUAL, CAP_SECONDS)
            try:
                with suppress(UnreadableReply, ExplainedError):
                    read(text)
            except Exception as error:
                faults += 1
                print(f"{name}: {type(error).__name__} on {description}", flush=True)
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            timings.append((time.process_time() - began, name, description))
    for seconds, name, description in sorted(timings, reverse=True)[:12]:
        print(f"{seconds:.2f} s  {name}: {description}")
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"{len(timings)} readings, {faults} faults, {peak_mb} MB at most")
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main())
