from argparse import Namespace

from django.core.management import execute_from_command_line


def run(arguments: Namespace) -> int:
    execute_from_command_line(["ninegate manage", *arguments.rest])
    return 0
