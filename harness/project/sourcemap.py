"""Turns places in a bundle back into the project's files and lines. Runs only when a game has failed."""

import base64
import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from string import ascii_lowercase, ascii_uppercase, digits

from harness.project.build import PROJECT_END, compile_project, first_project_line
from harness.project.files import Files

GAME_URL = "game.js"
BOT_URL = "policy.js"
BASE64 = ascii_uppercase + ascii_lowercase + digits + "+/"


def _numbers(segment: str) -> Iterator[int]:
    """Base64 VLQ: five bits a digit, low bits first, with the sign in the lowest."""
    value = shift = 0
    for digit in map(BASE64.index, segment):
        value |= (digit & 31) << shift
        shift += 5
        if digit < 32:
            yield -(value >> 1) if value & 1 else value >> 1
            value = shift = 0


def _read_map(files: Files, entry: str) -> list[list[tuple[int, str, int]]]:
    """For each line of the compiled project: (column, file, line in that file)."""
    # esbuild would follow such a comment to any file. The respelling keeps every column where it was.
    safe = {name: text.replace("sourceMappingURL", "sourceMappingUrl") for name, text in files.items()}
    compiled = compile_project(safe, entry, "--sourcemap=inline", "--sources-content=false")
    source_map = json.loads(base64.b64decode(compiled.rpartition(",")[2]))
    lines, source, line = [], 0, 1
    for text in source_map["mappings"].split(";"):
        segments = [list(_numbers(segment)) for segment in text.split(",") if segment]
        places = []
        for column, segment in zip(accumulate(segment[0] for segment in segments), segments, strict=True):
            source, line = source + segment[1], line + segment[2]
            places.append((column, source_map["sources"][source], line))
        lines.append(places)
    return lines


def locate(files: Files, entry: str, code: str, url: str, stack: str) -> list[tuple[str, int]]:
    """The files and lines of a stack trace that are the project's, innermost first. `code` is what ran as `url`."""
    lines, first, found = _read_map(files, entry), first_project_line(code), []
    # The call that runs the modules is esbuild's own, and would be taken for the last line of the last one.
    before = code.rpartition(f"();{PROJECT_END}")[0].split("\n")
    stack = stack.replace(f"{url}:{len(before)}:{len(before[-1]) + 1}", "")
    for line, column in re.findall(rf"{re.escape(url)}:(\d{{1,9}}):(\d{{1,9}})", stack):
        places = lines[int(line) - first] if 0 <= int(line) - first < len(lines) else []
        if at := bisect_right(places, int(column) - 1, key=lambda place: place[0]):
            found.append(places[at - 1][1:])
    return [place for place in dict.fromkeys(found) if place[0] in files]
