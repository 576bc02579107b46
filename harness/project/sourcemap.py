"""Turns places in a bundle back into the project's files and lines."""

import base64
import json
import math
import re
from bisect import bisect_right
from functools import cached_property, lru_cache
from itertools import accumulate
from string import ascii_lowercase, ascii_uppercase, digits

from harness.project.build import PROJECT_END, compile_project, first_project_line
from harness.project.files import Files

GAME_URL = "game.js"
Place = tuple[str, int]  # A file, and a line counted from 1.

BASE64 = ascii_uppercase + ascii_lowercase + digits + "+/"


@lru_cache(maxsize=20_000)
def _numbers(segment: str) -> tuple[int, ...]:
    """Base64 VLQ: five bits a digit, low bits first, with the sign in the lowest."""
    numbers, value, shift = [], 0, 0
    for digit in map(BASE64.index, segment):
        value |= (digit & 31) << shift
        shift += 5
        if digit < 32:
            numbers.append(-(value >> 1) if value & 1 else value >> 1)
            value = shift = 0
    return tuple(numbers)


def _read_map(files: Files, entry: str) -> list[list[tuple[int, str, int]]]:
    """For each line of the compiled project: (column, file, line in that file)."""
    # esbuild would follow such a comment to any file. The respelling keeps every column where it was.
    safe = {name: text.replace("sourceMappingURL", "sourceMappingUrl") for name, text in files.items()}
    compiled = compile_project(safe, entry, "--sourcemap=inline", "--sources-content=false")
    source_map = json.loads(base64.b64decode(compiled.rpartition(",")[2]))
    lines, source, line = [], 0, 1
    for text in source_map["mappings"].split(";"):
        segments = [_numbers(segment) for segment in text.split(",") if segment]
        places = []
        for column, segment in zip(accumulate(segment[0] for segment in segments), segments, strict=True):
            source, line = source + segment[1], line + segment[2]
            places.append((column, source_map["sources"][source], line))
        lines.append(places)
    return lines


class SourceMap:
    """For `code`, which was built from `entry` and ran as `url`."""

    def __init__(self, files: Files, entry: str, code: str, url: str) -> None:
        self._files, self._entry, self._code, self._url = files, entry, code, url

    @cached_property
    def lines(self) -> list[list[tuple[int, str, int]]]:
        return _read_map(self._files, self._entry)

    @cached_property
    def _line_starts(self) -> list[int]:
        """In UTF-16 units, as V8 counts."""
        return list(accumulate((len(line.encode("utf-16-le")) // 2 + 1 for line in self._code.split("\n")), initial=0))

    def _place(self, line: int, column: int, reach: float = math.inf) -> Place | None:
        at = line - first_project_line(self._code)
        places = self.lines[at] if 0 <= at < len(self.lines) else []
        found = bisect_right(places, column, key=lambda place: place[0])
        is_near = found and column - places[found - 1][0] <= reach
        return places[found - 1][1:] if is_near and places[found - 1][1] in self._files else None

    def place_of(self, offset: int) -> Place | None:
        """Where the function at this offset was written. One that esbuild made has no place of its own."""
        line = bisect_right(self._line_starts, offset)
        return self._place(line, offset - self._line_starts[line - 1], reach=len("static "))

    def locate(self, stack: str) -> list[Place]:
        """The places of a stack trace that are the project's, innermost first."""
        # The call that runs the modules is esbuild's own, and would be taken for the last line of the last one.
        before = self._code.rpartition(f"();{PROJECT_END}")[0].split("\n")
        stack = stack.replace(f"{self._url}:{len(before)}:{len(before[-1]) + 1}", "")
        calls = re.findall(rf"{re.escape(self._url)}:(\d{{1,9}}):(\d{{1,9}})", stack)
        return list(dict.fromkeys(filter(None, (self._place(int(line), int(column) - 1) for line, column in calls))))
