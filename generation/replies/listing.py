"""Shows a project's files to a model. A large data: URL costs tokens and comes back damaged, so it stays here."""

import re
from collections.abc import Iterator

from generation.prompts import fenced
from generation.replies.scripts import string_literals
from generation.starters.kit import without_kit
from harness.project.files import SPEC_FILE, Files, checksum

LONGEST_SHOWN_URL = 1500
PLACEHOLDER = re.compile(r"""["'`]data:placeholder,(\w+)["'`]""")


def large_urls(text: str) -> Iterator[tuple[str, str]]:
    """Each as its key and its literal, quotes included."""
    for literal in string_literals(text):
        if literal[1:].startswith("data:") and len(literal) > LONGEST_SHOWN_URL:
            yield checksum(literal)[:8], literal


def hide_urls(text: str) -> str:
    for key, literal in large_urls(text):
        text = text.replace(literal, f'"data:placeholder,{key}"')
    return text


def restore_urls(text: str, shown: Files) -> str:
    """A placeholder that `shown` never had is left as it is."""
    literals = {key: literal for source in shown.values() for key, literal in large_urls(source)}
    return PLACEHOLDER.sub(lambda found: literals.get(found[1], found[0]), text)


def show_files(files: Files) -> str:
    """The kit is left out: the prompts have its reference instead."""
    return "\n\n".join(
        f"### {name}\n" + fenced(hide_urls(text), "json" if name == SPEC_FILE else "js")
        for name, text in without_kit(files).items()
    )
