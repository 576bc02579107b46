"""The `ninegate` command.

Each subcommand is a module of `studio.commands` with `add_arguments(parser)` and `run(arguments) -> int`.
Only the one that is asked for is imported, and it imports Django's models only after `set_up_django`.
"""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

COMMANDS = {
    "serve": "start the studio: pages, API, workers and a private Redis (the default)",
    "create": "make one game from an idea, with no server",
    "check": "play game folders through the nine gates",
    "batch": "make a game of each idea in a file, with no server",
    "trial": "test a model, and have it write five golden ideas under a spending limit",
    "worker": "run workers only, for more machines",
    "invite": "print a one-time link at which a person sets their password",
    "doctor": "try the browser, esbuild, Redis, the database and each model",
    "backup": "copy the database, the stored files and the secret key, while the studio runs",
    "restore": "put a backup into a studio that holds nothing yet",
    "test": "run the linters, the type checks and the tests (in a checkout)",
    "manage": "run one of Django's own commands, such as `check --deploy`",
}
# These hand their arguments on to another program, unread.
PASS_THROUGH = ("test", "manage")
INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A game's text may not fit the terminal's encoding.
        sys.stdout.reconfigure(errors="backslashreplace")
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help")):
        words.insert(0, "serve")
    parser = argparse.ArgumentParser(
        prog="ninegate",
        description="One line becomes a browser game that a bot has really played.",
        epilog="commands:\n" + "\n".join(f"  {name:8}{summary}" for name, summary in COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("command", choices=COMMANDS, metavar="COMMAND", help="add --help after it for its options")
    name = parser.parse_args(words[:1]).command

    from harness.messages import ExplainedError

    os.environ["DJANGO_SETTINGS_MODULE"] = "studio.settings"
    command = import_module(f"studio.commands.{name}")
    if name in PASS_THROUGH:
        arguments = argparse.Namespace(rest=words[1:])
    else:
        options = argparse.ArgumentParser(prog=f"ninegate {name}", description=COMMANDS[name])
        command.add_arguments(options)
        arguments = options.parse_args(words[1:])
    try:
        return int(command.run(arguments))
    except ExplainedError as error:
        print(f"ninegate: {error.message}", file=sys.stderr)
        return getattr(command, "ERROR_STATUS", 1)
    except KeyboardInterrupt:
        return INTERRUPTED
