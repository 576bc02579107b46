from argparse import ArgumentParser, Namespace
from pathlib import Path

import django

from studio.commands.backup import explaining_faults


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="a folder that `backup` wrote")


def run(arguments: Namespace) -> int:
    django.setup()
    from studio.backups.restoring import restore_backup

    with explaining_faults():
        manifest = restore_backup(arguments.folder)
    print(f"The studio is as it was at {manifest.made_at:%Y-%m-%d %H:%M} UTC. Start it with `serve`.")
    return 0
