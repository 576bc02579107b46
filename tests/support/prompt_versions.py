"""What each prompt's text was at each version. After changing one: `python -m tests.support.prompt_versions ID`."""

import hashlib
import sys
from pathlib import Path

import jinja2
import jinja2.meta

from generation import prompts

RECORDS = Path(__file__).parent.parent / "generation" / "prompt_versions"


def full_text(name, folder):
    text = (folder / name).read_text(encoding="utf-8")
    included = jinja2.meta.find_referenced_templates(jinja2.Environment().parse(text))
    return text + "".join(full_text(part, folder) for part in included)


def fingerprint(prompt_id, folder=prompts.FOLDER):
    return hashlib.sha256(full_text(f"{prompt_id}.md", folder).encode()).hexdigest()[:16]


def recorded(prompt_id):
    path = RECORDS / f"{prompt_id}.txt"
    lines = path.read_text().splitlines() if path.exists() else []
    return {int(version): digest for version, digest in map(str.split, lines)}


def record(prompt_id):
    version, known = prompts.prompt_version(prompt_id), recorded(prompt_id)
    if version not in known:
        with (RECORDS / f"{prompt_id}.txt").open("a") as file:
            file.write(f"{version} {fingerprint(prompt_id)}\n")
    elif known[version] != fingerprint(prompt_id):
        sys.exit(f"prompts/{prompt_id}.md has changed since version {version} was recorded. Raise its version first.")


if __name__ == "__main__":
    for name in sys.argv[1:] or prompts.prompt_ids():
        record(name)
