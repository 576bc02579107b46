"""The parts of the starters that the code route shows to a model or gives to its game."""

import json
from functools import cache

from generation.replies.listing import show_files
from generation.rules.file import without_rules
from generation.starters import STARTERS
from generation.starters.kit import kit, without_kit
from generation.starters.source import read_scripts
from harness.project.files import BOT_FILE, SPEC_FILE, Files
from harness.project.spec import PlaySpec, parse_spec

POLICY_EXAMPLES = {
    "sorter": "Drag things and drop them in the right place.",
    "trail": "Trace a path over a grid to solve a puzzle.",
    "platformer": "Run and jump between platforms, holding keys together and timing their release.",
}


def policy_example(name: str) -> Files:
    return read_scripts(name) | kit()


EXAMPLES = {starter.id: str(starter.description) for starter in STARTERS.values()} | POLICY_EXAMPLES


@cache
def example(name: str) -> Files:
    return without_rules(without_kit(STARTERS[name].example() if name in STARTERS else policy_example(name)))


def example_list() -> str:
    """Each example on a line, with the form, the driver and the visible things of its play-spec."""
    lines = []
    for name, description in EXAMPLES.items():
        spec = json.loads(example(name)[SPEC_FILE])
        telling = {key: spec[key] for key in ("form", "driver", "visible", "controlCheck") if key in spec}
        lines.append(f"- {name}: {description} {json.dumps(telling)}")
    return "\n".join(lines)


def example_bots(*, besides: str = "") -> str:
    """A bot that drags, one that times a key and one that searches a grid."""
    names = [name for name in ("sorter", "runner", "snake") if name != besides]
    return show_files({f"{BOT_FILE} of {name}": example(name)[BOT_FILE] for name in names})


def nearest_example(named: str, spec: PlaySpec) -> str:
    """The example that the design named or, failing that, one of the same form, best with the same driver."""
    named_ones = [name for name in EXAMPLES if name in named.lower()]
    specs = {name: parse_spec(example(name)[SPEC_FILE]) for name in EXAMPLES}
    nearest = max(
        specs, key=lambda name: (specs[name].form == spec.form, type(specs[name].driver) is type(spec.driver))
    )
    return [*named_ones, nearest][0]
