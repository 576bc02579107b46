"""A game's constants and pictures, with the labels, ranges and menus that their comments give."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache

from PIL import ImageColor
from pydantic import JsonValue
from tree_sitter import Node

from harness.messages import Message, say
from harness.project.files import Files
from harness.project.literals import Literal, NotLiteral, asset_addresses, exported_values, read_literal
from harness.project.syntax import parse, text_of, walk
from modify.change import ASSETS_FILE, CORE_FILE, ChangeError, EditKind
from modify.values.sounds import with_sound_slots

NUMBER = r"[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d{1,2})?"
RANGE = re.compile(rf"\[\s*({NUMBER})\s*\.\.\s*({NUMBER})\s*\]")
COLOUR = re.compile(r"#(?:[0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})|(?:rgb|hsl)a?\([-\d.,%/ deg]+\)", re.IGNORECASE)
# As in `Look [paper|neon]` and `Skyline: hills, peaks`. A choice may have a name for people after it: `hills (丘陵)`.
MENU = re.compile(r"\[([^\[\]|｜]+(?:[|｜][^\[\]|｜]+)+)\]")
NAMED_CHOICE = re.compile(r"([^(（]+)[(（](.+)[)）]")
ONE_WORD = re.compile(r"[\w-]+")
# Words of a constant's name that tell a count from a measure.
COUNTS = re.compile(r"(?<![a-z])(lives|count|num|rows|col(umn)?s|lanes|levels|moves|boards|pairs|hits|tries)(?![a-z])")
MEASURES = re.compile(
    r"(?<![a-z])(sec(ond)?s?|s|minutes|time|delay|duration|interval|cooldown|speed|velocity|accel\w*|pace|gravity|"
    r"friction|drag|ease|force|power|strength|rate|per|scale|zoom|factor|mult\w*|ratio|chance|percent|volume|angle|"
    r"size|width|height|radius|reach|range|distance|shake|x|y)(?![a-z])"
)
Range = tuple[float, float]


@dataclass(frozen=True)
class Constant:
    """An exported literal, or a part of one such as `TEXT.title`."""

    id: str
    literal: Literal
    comment: str
    range: Range | None
    menu: dict[str, str]
    comments_by_row: dict[int, Node]

    @property
    def value(self) -> JsonValue:
        return self.literal.value

    @property
    def name(self) -> str:
        return shown_name(self.id, self.label, self.value)

    @property
    def label(self) -> str:
        return re.split("[:：]", self.comment)[0].strip() if self.choices and not self.menu else self.comment

    @cached_property
    def choices(self) -> dict[str, str]:
        """The values that a text may take, with their names: its menu, or the words that follow a colon."""
        if not isinstance(self.value, str):
            return {}
        if self.menu:
            return self.menu | {self.value: self.menu.get(self.value, self.value)}
        choices = read_choices(re.split(r"[,，、|/]| or ", re.split("[:：]", self.comment, maxsplit=1)[-1]))
        is_list = re.search("[:：]", self.comment) and len(choices) > 1 and all(map(ONE_WORD.fullmatch, choices))
        return choices if is_list and self.value in choices else {}

    @cached_property
    def is_whole(self) -> bool:
        """A number that counts something: written with no point, and with a whole range or a name such as LIVES."""
        if type(self.value) is not int or MEASURES.search(words := spoken(self.id)):
            return False
        if self.range and all(limit.is_integer() for limit in self.range) and self.range[1] - self.range[0] > 1:
            return True
        return not self.range and bool(COUNTS.search(words))

    @property
    def is_colour(self) -> bool:
        """Whether the value is a CSS colour. A bare word such as `red` is one only if the constant's name says so."""
        named = re.search("colou?r", self.id, re.IGNORECASE)
        return isinstance(self.value, str) and bool(COLOUR.fullmatch(self.value) or (named and is_colour(self.value)))

    @cached_property
    def parts(self) -> dict[str, "Constant"]:
        return {key: self.part(key, literal) for key, literal in self.literal.parts.items()}

    def part(self, key: str, literal: Literal) -> "Constant":
        """One item or member, with the comment on its own line, or else with this constant's label and limits."""
        own_rows = [row for row in rows_of(literal.node) if row not in rows_of(self.literal.node)]
        label, limits, menu = read_comment(self.comments_by_row, own_rows, literal.node)
        if not label and self.label:
            label = f"{self.label} · {int(key) + 1 if isinstance(self.value, list) else spoken(key)}"
        if not limits and self.range and (literal.parts or is_within(literal.value, self.range)):
            limits = self.range
        if not menu and (literal.parts or literal.value in list(self.menu)):
            menu = self.menu
        return Constant(f"{self.id}.{key}", literal, label, limits, menu, self.comments_by_row)

    def leaves(self) -> Iterator["Constant"]:
        if not isinstance(self.value, list | dict):
            yield self
        for part in self.parts.values():
            yield from part.leaves()

    def find(self, id: str) -> "Constant | None":
        if id == self.id:
            return self
        if not id.startswith(self.id + "."):
            return None
        return next(filter(None, (part.find(id) for part in self.parts.values())), None)


def spoken(id: str) -> str:
    """`MOVES.ArrowUp.0` as "moves · arrow up · 1"."""
    parts = (str(int(part) + 1) if re.fullmatch("[0-9]{1,9}", part) else part for part in id.split("."))
    return re.sub("_|(?<=[a-z])(?=[A-Z])", " ", " · ".join(parts)).lower()


def shown_name(id: str, label: str, value: JsonValue) -> str:
    """What people are shown: the label, or else a text's own words, or else the name in the code, spelt out."""
    is_text = "." in id and isinstance(value, str) and value.strip() and not COLOUR.fullmatch(value)
    return label or (f"“{shorten(str(value), 24)}”" if is_text else spoken(id).capitalize())


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"


def is_colour(text: str) -> bool:
    return bool(COLOUR.fullmatch(text)) or text.lower() in ImageColor.colormap or text == "transparent"


def is_within(value: JsonValue, limits: Range) -> bool:
    return isinstance(value, int | float) and limits[0] <= value <= limits[1]


def rows_of(node: Node) -> list[int]:
    return [node.end_point.row, node.start_point.row]


def read_comment(
    comments_by_row: dict[int, Node], rows: list[int], node: Node
) -> tuple[str, Range | None, dict[str, str]]:
    """The label, range and menu in the first of these rows that has a comment after the node's start."""
    comments = (comments_by_row[row] for row in rows if row in comments_by_row)
    comment = next((comment for comment in comments if comment.start_byte > node.start_byte), None)
    if not comment:
        return "", None, {}
    text = text_of(comment)[2:].removesuffix("*/")
    ends, menu = RANGE.search(text), MENU.search(text)
    label = " ".join(MENU.sub("", RANGE.sub("", text)).strip("*/").split())
    limits = (min(map(float, ends.groups())), max(map(float, ends.groups()))) if ends else None
    return label, limits, read_choices(re.split("[|｜]", menu[1])) if menu else {}


def read_choices(items: list[str]) -> dict[str, str]:
    choices = {}
    for item in filter(None, map(str.strip, items)):
        named = NAMED_CHOICE.fullmatch(item)
        value = (named[1] if named else item).strip().strip("'\"")
        choices[value] = named[2] if named else value
    return choices


def read_constants(files: Files) -> dict[str, Constant]:
    """The literals that core.js exports, by name. Computed constants are left out."""
    return _read_core(files[CORE_FILE])


# A form or a check looks up many constants of one source.
@lru_cache(maxsize=16)
def _read_core(source: str) -> dict[str, Constant]:
    root = parse(source).root_node
    comments = {node.start_point.row: node for node in walk(root) if node.type == "comment"}
    values = list(exported_values(root))
    last_on_row = {node.end_point.row: name for name, node in values}
    constants = {}
    for name, node in values:
        rows = rows_of(node) if last_on_row[node.end_point.row] == name else []
        with suppress(NotLiteral):
            constants[name] = Constant(name, read_literal(node), *read_comment(comments, rows, node), comments)
    return constants


def read_assets(files: Files) -> dict[str, Constant]:
    """BASE_URL, the addresses in IMAGE_FILES by key, and the uploaded sounds."""
    assets = {}
    for id, node in asset_addresses(files[ASSETS_FILE]).items():
        with suppress(NotLiteral):
            assets[id] = Constant(id, read_literal(node), id, None, {}, {})
    return assets


def find_constant(files: Files, kind: EditKind, id: str) -> Constant:
    if kind == "asset":
        assets = read_assets(with_sound_slots(files, [id]))
        if id not in assets:
            raise ChangeError(say("assets.js has no {name}. It has: {names}.", name=id, names=", ".join(assets)))
        return assets[id]
    name = id.partition(".")[0]
    constants = read_constants(files)
    if name in constants and (constant := constants[name].find(id)):
        return constant
    if name not in constants and name in dict(exported_values(parse(files[CORE_FILE]).root_node)):
        raise ChangeError(say("{name} is computed in core.js, so it has no value to replace.", name=name))
    raise ChangeError(say("core.js has no constant {name}.", name=id))


def with_shown_names(message: Message, files: Files) -> Message:
    """The message with each constant that it names under the name that the screen shows."""
    values = {
        key: with_shown_names(value, files) if isinstance(value, Message) else value
        for key, value in message.values.items()
    }
    if isinstance(id := values.get("name"), str) and (whole := read_constants(files).get(id.partition(".")[0])):
        # A list's new item is no part of the constant yet.
        values["name"] = part.name if (part := whole.find(id)) else f"{whole.name} · {spoken(id.partition('.')[2])}"
    return Message(template=message.template, values=values)
