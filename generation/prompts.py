"""Prompts are Markdown files: front matter, a fixed part that gateways can cache, then the request."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
import yaml

REQUEST_MARK = "\n<!-- request -->\n"

_ROOT = Path(__file__).resolve().parent.parent
_IN_WHEEL = _ROOT / "studio" / "_assets" / "prompts"
FOLDER = _IN_WHEEL if _IN_WHEEL.is_dir() else _ROOT / "prompts"


@dataclass(frozen=True)
class Prompt:
    """A rendered prompt. `fixed` is sent as the system message and `request` as the user's."""

    id: str
    version: int
    fixed: str
    request: str
    images: tuple[bytes, ...] = ()
    images_required: bool = False
    corrections: tuple[tuple[str, str], ...] = ()

    def with_images(self, images: Sequence[bytes], *, required: bool = False) -> "Prompt":
        """Attach pictures. Unless they are required, a model that refuses them is asked without."""
        return replace(self, images=tuple(images), images_required=required)

    def followed_by(self, reply: str, correction: str) -> "Prompt":
        """Continue the conversation: the model's reply, then what was wrong with it."""
        return replace(self, corrections=(*self.corrections, (reply, correction)))


@dataclass(frozen=True)
class PromptFile:
    version: int
    constants: list[str]
    fixed: jinja2.Template
    request: jinja2.Template


def quoted(value: object) -> str:
    """Write a person's text as JSON, so that it reads as data and cannot pass for a heading of the prompt."""
    return json.dumps(value, ensure_ascii=False)


def fenced(text: str, label: str = "") -> str:
    """Put text in a code fence longer than any run of backticks inside it."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    body = text.removesuffix("\n")
    return f"{fence}{label}\n{body}\n{fence}"


def some_words(texts: Sequence[str], most: int) -> str:
    """The first of the texts that are more than a number, and how many others there are."""
    worded = [text for text in texts if any(map(str.isalpha, text))]
    return quoted(worded[:most]) + (f" and {len(worded) - most} more" if len(worded) > most else "")


def shortened(text: str, most: int = 600) -> str:
    """A model's aside, which another model will read. It says so if it is cut."""
    return text if len(text) <= most else f"{text[:most]}… (cut short)"


@cache
def _environment(folder: Path) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(folder),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(quoted=quoted, fenced=fenced, some_words=some_words)
    return environment


@cache
def load(prompt_id: str, folder: Path = FOLDER) -> PromptFile:
    """Read and compile one prompt file."""
    text = (folder / f"{prompt_id}.md").read_text(encoding="utf-8")
    _, front_matter, body = text.split("---\n", 2)
    header = yaml.safe_load(front_matter)
    if header["id"] != prompt_id:
        raise ValueError(f"{prompt_id}.md calls itself {header['id']!r}")
    fixed, mark, request = body.partition(REQUEST_MARK)
    if not mark:
        raise ValueError(f"{prompt_id}.md has no line {REQUEST_MARK.strip()}")
    compile_part = _environment(folder).from_string
    return PromptFile(int(header["version"]), header.get("constants", []), compile_part(fixed), compile_part(request))


def render(prompt_id: str, folder: Path = FOLDER, /, **variables: Any) -> Prompt:
    """Fill a prompt in. A missing variable is an error, and the fixed part sees only the declared constants."""
    file = load(prompt_id, folder)
    constants = {name: value for name, value in variables.items() if name in file.constants}
    return Prompt(prompt_id, file.version, file.fixed.render(constants).strip(), file.request.render(variables).strip())


def prompt_version(prompt_id: str) -> int:
    return load(prompt_id).version


def prompt_ids() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.md"))
