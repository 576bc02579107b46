"""The openly licensed emoji sets, as one table in the user's cache, from which a build reads only what it needs."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from filelock import FileLock

from harness.project.toolchain import cached, install

FLAT, NOTO, TWEMOJI = "fluent-emoji-flat", "noto", "twemoji"
NOTICES = {
    FLAT: "Fluent Emoji, https://github.com/microsoft/fluentui-emoji, MIT License, Copyright (c) Microsoft Corporation",
    NOTO: "Noto Emoji, https://github.com/googlefonts/noto-emoji, Copyright Google Inc., "
    "under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0",
    TWEMOJI: "Twemoji, https://github.com/jdecked/twemoji, Copyright Twitter, Inc. and other contributors, "
    "under CC BY 4.0: https://creativecommons.org/licenses/by/4.0/",
}
AS_EMOJI = "\ufe0f"  # The selector that asks for a symbol's coloured form.


@dataclass(frozen=True)
class EmojiArt:
    emoji_set: str
    width: int
    height: int
    body: str
    is_plain_text: bool  # Like ♥, which without the selector takes the colour of the words around it.


def _rows(emoji_set: str) -> Iterator[tuple[object, ...]]:
    import emoji  # Slow to import, and needed once.

    folder = install() / "@iconify-json" / emoji_set
    whole, names = (json.loads((folder / name).read_bytes()) for name in ("icons.json", "chars.json"))
    for points, name in names.items():
        symbol = "".join(chr(int(point, 16)) for point in points.split("-")).replace(AS_EMOJI, "")
        icon = whole["icons"].get(name) or whole["icons"][whole["aliases"][name]["parent"]]
        # An alias that turns its parent would need the turn made; the next set has that emoji.
        if len(whole.get("aliases", {}).get(name, ())) <= 1:
            is_unqualified = emoji.EMOJI_DATA.get(symbol, {}).get("status") == emoji.STATUS["unqualified"]
            sides = (icon.get(side, whole[side]) for side in ("width", "height"))
            yield symbol, emoji_set, *sides, icon["body"], is_unqualified and len(symbol) == 1 and symbol < "\uffff"


@cache
def table() -> Path:
    path = cached("emoji", [Path(__file__), install().parent / "package-lock.json"])
    with FileLock(f"{path}.lock"):
        if not path.exists():
            draft = path.with_suffix(".draft")
            draft.unlink(missing_ok=True)
            with closing(sqlite3.connect(draft)) as database, database:
                database.execute(
                    "CREATE TABLE drawings (symbol, emoji_set, width, height, body, is_plain_text,"
                    " PRIMARY KEY (symbol, emoji_set))"
                )
                for emoji_set in NOTICES:
                    database.executemany("INSERT OR IGNORE INTO drawings VALUES (?, ?, ?, ?, ?, ?)", _rows(emoji_set))
            draft.replace(path)
    return path


def find_drawing(symbol: str, *emoji_sets: str) -> EmojiArt | None:
    """From the first of these sets that has the emoji."""
    query = "SELECT emoji_set, width, height, body, is_plain_text FROM drawings WHERE symbol = ?"
    with closing(sqlite3.connect(f"{table().as_uri()}?immutable=1", uri=True)) as database:
        found = {row[0]: EmojiArt(*row) for row in database.execute(query, [symbol.replace(AS_EMOJI, "")])}
    return next((found[name] for name in emoji_sets if name in found), None)


if __name__ == "__main__":
    table()
