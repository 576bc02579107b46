"""A library for games. Its modules are joined into one file, so that a project always has one whole version."""

import re
from functools import cache
from pathlib import Path

from harness.project.files import KIT_FILE, Files

SOURCES = Path(__file__).parent.resolve()
HEADER = """\
// The kit: screens, menus, looks and drawing for this game. Only the names at the end of this file are for use.
import * as assets from "./assets.js";
import * as core from "./core.js";
"""
SOURCE = re.compile(r'^(?:import|export) \{[^}]*\} from "(.+)";$', re.MULTILINE)


def _in_order(module: Path, seen: set[Path]) -> list[Path]:
    """The module, after those that it imports."""
    if module in seen:
        return []
    seen.add(module)
    imported = [(module.parent / name).resolve() for name in SOURCE.findall(module.read_text(encoding="utf-8"))]
    return [*(each for other in imported for each in _in_order(other, seen)), module]


def _joinable(source: str) -> str:
    source = re.sub(r"^import .*\n|^export (?!\{)", "", source, flags=re.MULTILINE)
    return re.sub(r'^(export \{.*\}) from ".+";$', r"\1;", source, flags=re.MULTILINE)


@cache
def kit() -> Files:
    """A generated game gets this when it imports it."""
    modules = _in_order(SOURCES / "index.js", set())
    return {KIT_FILE: "\n".join([HEADER, *(_joinable(module.read_text(encoding="utf-8")) for module in modules)])}


def without_kit(files: Files) -> Files:
    """A kit that was edited, or that came with another release, counts as the project's own code."""
    return {name: text for name, text in files.items() if kit().get(name) != text}
