from argparse import ArgumentParser, Namespace

from harness.messages import ExplainedError, say
from studio.startup import set_up_django


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="a new person, or one who has forgotten their password")
    parser.add_argument("--admin", action="store_true", help="make them an admin")
    parser.add_argument("--level", help="the level that sets their quota")


def run(arguments: Namespace) -> int:
    set_up_django(quiet=True)
    from studio.accounts.models import Level
    from studio.accounts.services import invite, password_link

    levels = {level.name: level for level in Level.objects.all()}
    if arguments.level is not None and arguments.level not in levels:
        raise ExplainedError(say("There is no such level. There are: {names}.", names=", ".join(levels)))
    print(password_link(invite(name=arguments.name, admin=arguments.admin, level=levels.get(arguments.level))))
    return 0
