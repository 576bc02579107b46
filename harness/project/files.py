"""A game project: a flat set of named text files."""

import hashlib
import json
import re
from itertools import islice
from pathlib import Path

from harness.messages import ExplainedError, say

Files = dict[str, str]

SPEC_FILE = "play-spec.json"
BOT_FILE = "bot.js"
RULES_FILE = "rules.test.js"
KIT_FILE = "kit.js"
REQUIRED_FILES = ("core.js", "assets.js", "game-logic.js", "render.js", SPEC_FILE)
MAX_FILES = 50
MAX_BYTES = 4 * 1024 * 1024
# A syntax tree takes about 200 bytes for each token.
MAX_TOKENS = 250_000
TOKEN = re.compile(r"""'(?:[^'\\\n]++|\\.)*+'?|"(?:[^"\\\n]++|\\.)*+"?|//.*|\w+|\S""")
SCRIPT_NAME = re.compile(r"\w[\w.-]{0,80}\.js")


class ProjectError(ExplainedError):
    """The files are not a project in the contract's form."""


def is_project_file(name: str) -> bool:
    return name == SPEC_FILE or SCRIPT_NAME.fullmatch(name) is not None


def check_size(count: int, size_bytes: int) -> None:
    if count > MAX_FILES:
        raise ProjectError(say("The project has {count} files; the limit is {limit}.", count=count, limit=MAX_FILES))
    if size_bytes > MAX_BYTES:
        raise ProjectError(say("The project has {size} bytes; the limit is 4 MB.", size=size_bytes))


def check_project(files: Files) -> None:
    """Raise ProjectError unless the names and sizes are those of a project."""
    check_size(len(files), sum(len(text.encode(errors="replace")) for text in files.values()))
    for name, text in files.items():
        if not is_project_file(name):
            raise ProjectError(
                say(
                    "{name} cannot be in a project: it holds play-spec.json and .js files, in one folder.",
                    name=ascii(name),
                )
            )
        if "\0" in text or (not text.isascii() and re.search("[\ud800-\udfff]", text)):
            raise ProjectError(say("{name} is not UTF-8 text. Save it as UTF-8.", name=name))
    if missing := [name for name in REQUIRED_FILES if name not in files]:
        raise ProjectError(say("The project lacks {names}.", names=", ".join(missing)))


def check_brought_project(files: Files) -> None:
    """As `check_project`, for files from outside, which the web server will parse."""
    check_project(files)
    tokens = (token for text in files.values() for token in TOKEN.finditer(text))
    if next(islice(tokens, MAX_TOKENS, None), None):
        raise ProjectError(say("The project's code has over 250,000 tokens, such as names, numbers and commas."))


def decode_file(name: str, content: bytes) -> str:
    """Line ends and a BOM are kept, so that writing the text back gives the same bytes."""
    try:
        return content.decode()
    except UnicodeDecodeError:
        raise ProjectError(say("{name} is not UTF-8 text. Save it as UTF-8.", name=name)) from None


def read_project(folder: Path) -> Files:
    """Read a folder's project files. Other files, such as evidence, are left alone."""
    paths = sorted(path for path in folder.iterdir() if is_project_file(path.name))
    for path in paths:
        if path.is_symlink() or not path.is_file():
            raise ProjectError(say("{name} must be a plain file, not a link or a folder.", name=path.name))
    check_size(len(paths), sum(path.stat().st_size for path in paths))
    return {path.name: decode_file(path.name, path.read_bytes()) for path in paths}


def write_project(files: Files, folder: Path) -> None:
    check_project(files)
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_bytes(text.encode())


def source_hash(files: Files) -> str:
    return checksum(json.dumps(files, sort_keys=True))


def checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
