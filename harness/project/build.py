"""Bundles a validated project with the host."""

import json
import tempfile
import threading
from collections.abc import Hashable, Mapping
from pathlib import Path

from cachetools import LRUCache, cached

from harness.messages import HarnessError, say
from harness.project import physics
from harness.project.assets import image_addresses
from harness.project.files import RULES_FILE, SPEC_FILE, Files, write_project
from harness.project.spec import parse_spec
from harness.project.sprites import find_sprites
from harness.project.toolchain import BUNDLE_FLAGS, esbuild, script
from harness.project.validate import InvalidGame, esbuild_problems

KEPT_CHARS = 8_000_000
GAME_ENTRY = """
export { default as createGame } from './game-logic.js';
export * as core from './core.js';
export * as assets from './assets.js';
"""
# Names are kept, so that "enemies is not iterable" speaks of the source. Without `require`, only the imports that
# validation has seen can open a file.
PROJECT_FLAGS = (
    *BUNDLE_FLAGS,
    "--minify-whitespace",
    "--minify-syntax",
    "--global-name=project",
    "--define:require=undefined",
    "--alias:planck=./planck.mjs",
    "--log-override:import-is-undefined=error",
)
# The project's code starts on a line of its own, so a place in the bundle is a place in its source map.
PROJECT_START = '(function(){"use strict";\n'
PROJECT_END = ";return project})"
CREDIT = "/*! Includes LittleJS, ZzFX and ZzFXM, MIT License, Copyright (c) Frank Force, Keith Clark */"
# That licence wants its terms in every copy. They stand once, for all the parts that name it.
MIT_TERMS = """/*! The MIT License:
Permission is hereby granted, free of charge, to any person obtaining a copy of this software and associated
documentation files (the "Software"), to deal in the Software without restriction, including without limitation the
rights to use, copy, modify, merge, publish, distribute, sublicense, and/or sell copies of the Software, and to permit
persons to whom the Software is furnished to do so, subject to the following conditions: The above copyright notice and
this permission notice shall be included in all copies or substantial portions of the Software.
THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR IMPLIED, INCLUDING BUT NOT LIMITED TO THE
WARRANTIES OF MERCHANTABILITY, FITNESS FOR A PARTICULAR PURPOSE AND NONINFRINGEMENT. IN NO EVENT SHALL THE AUTHORS OR
COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM, DAMAGES OR OTHER LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR
OTHERWISE, ARISING FROM, OUT OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN THE SOFTWARE. */"""


def compile_project(files: Files, entry: str, *flags: str) -> str:
    """Run esbuild on a private copy of the project."""
    with tempfile.TemporaryDirectory(prefix="ninegate-build-") as name:
        folder = Path(name)
        write_project(files, folder)
        (folder / "package.json").write_text("{}")  # Or esbuild would obey one in a folder above.
        if any(physics.PLANCK in text for text in files.values()):
            (folder / "planck.mjs").write_text(physics.stand_in())
        result = esbuild(*PROJECT_FLAGS, *flags, folder=folder, source=entry)
    if not result.returncode:
        return result.stdout.strip()
    if problems := esbuild_problems(files, result.stderr):
        raise InvalidGame("build", problems)
    raise HarnessError(say("esbuild stopped unexpectedly: {output}", output=result.stderr[-600:]))


def inline_json(value: object) -> str:
    """JSON that is safe inside a script element."""
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")


def _loader(code: str) -> str:
    """A function that evaluates the project's compiled modules afresh each time it is called."""
    # In a page, "<!--" inside a script element can hide its end. esbuild already escapes "</script".
    return physics.with_library(PROJECT_START + code.replace("<!--", "\\x3c!--") + PROJECT_END)


def _what_is_bundled(files: Files, images: Mapping[str, str]) -> Hashable:
    return frozenset(item for item in files.items() if item[0] != RULES_FILE), frozenset(images.items())


# A job builds one game several times: to check it, to play it, and to try rules on it.
@cached(LRUCache(KEPT_CHARS, len), key=_what_is_bundled, lock=threading.Lock())
def build_game(files: Files, images: Mapping[str, str]) -> str:
    """The project is an argument of the host, not inside it, so the game cannot name the host's variables."""
    host = f"(function(){{{script('host')}return host.hosting}})()"
    form = parse_spec(files[SPEC_FILE]).form
    code = compile_project(files, GAME_ENTRY)
    sprites = find_sprites(code, image_addresses(files).values())
    arguments = f'{_loader(code)},{inline_json(images)},{inline_json(sprites.svgs)},"{form}"'
    return f"var __GameBundle={host}({arguments});{CREDIT}{sprites.notice}{MIT_TERMS}"


def guest_entry(name: str) -> str:
    return f"export {{ default }} from './{name}';"


def build_guest(files: Files, name: str) -> str:
    """An expression whose value runs bot.js or rules.test.js for the player."""
    runner = f"(function(){{{script('guest')}return guest.{name.partition('.')[0]}}})()"
    return f"{runner}({_loader(compile_project(files, guest_entry(name)))})"


def project_code(bundle: str) -> str:
    return bundle.partition(PROJECT_START)[2]


def first_project_line(code: str) -> int:
    """The line, counted from 1, at which the project's own code starts in a bundle."""
    return code[: code.index(PROJECT_START)].count("\n") + 2
