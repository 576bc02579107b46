"""Short, whole projects on the policy driver, for prompts. They have no settings, and need only draw.js of the kit."""

from generation.starters.source import read_scripts
from harness.project import Files

POLICY_EXAMPLES = {
    "sorter": "Drag things and drop them in the right place.",
    "trail": "Trace a path over a grid to solve a puzzle.",
    "platformer": "Run and jump between platforms, holding keys together and timing their release.",
}


def policy_example(name: str) -> Files:
    return read_scripts(name) | {"draw.js": read_scripts("kit")["draw.js"]}
