"""Lays out a graph for drawing: one column of nodes, with arcs forward on the right and back on the left."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from generation.runner.graph import END, Graph

START = "start"
WIDTH, BOX_WIDTH, BOX_HEIGHT, ROW_HEIGHT = 320, 132, 28, 54
LEFT, RIGHT = (WIDTH - BOX_WIDTH) // 2, (WIDTH + BOX_WIDTH) // 2


@dataclass(frozen=True)
class Box:
    name: str
    y: int
    visits: int
    # The job stands here: it is running this node, or stopped in it.
    current: bool


@dataclass(frozen=True)
class Arrow:
    source: str
    target: str
    labels: list[str]
    taken: bool
    path: str


@dataclass(frozen=True)
class Diagram:
    height: int
    boxes: list[Box]
    arrows: list[Arrow]
    width: int = WIDTH
    left: int = LEFT
    box_width: int = BOX_WIDTH
    box_height: int = BOX_HEIGHT


def draw(graph: Graph[Any], moves: Sequence[tuple[str, str]]) -> Diagram:
    """`moves` is each finished step's node and the node that it led to, in order."""
    rows = {name: row for row, name in enumerate([START, *graph.nodes, END])}
    labels = defaultdict(list)
    for source, label, target in [*((START, *entry) for entry in graph.entries.items()), *graph.edges]:
        labels[source, target].append(label)
    taken = {(START, moves[0][0]), *moves} if moves else set()
    visited = [START, *(node for node, _ in moves)]
    current = moves[-1][1] if moves else START
    boxes = [Box(name, top_of(row), visited.count(name), name == current) for name, row in rows.items()]
    arrows = [
        Arrow(source, target, names, (source, target) in taken, route(rows[source], rows[target], len(rows)))
        for (source, target), names in labels.items()
    ]
    # The path taken is drawn last, over the rest.
    return Diagram(top_of(len(rows) - 1) + BOX_HEIGHT + 2, boxes, sorted(arrows, key=lambda arrow: arrow.taken))


def top_of(row: int) -> int:
    return 2 + row * ROW_HEIGHT


def route(source: int, target: int, rows: int) -> str:
    if target == source + 1:
        return f"M{WIDTH // 2} {top_of(source) + BOX_HEIGHT}V{top_of(target)}"
    forward = target > source
    side, outward = (RIGHT, 1) if forward else (LEFT, -1)
    # Arcs leave below a box's middle and arrive above it, or the reverse, so that a node's loop to itself shows too.
    start = top_of(source) + BOX_HEIGHT // 2 + 6 * outward
    end = top_of(target) + BOX_HEIGHT // 2 - 6 * outward
    reach = side + outward * (30 + 90 * abs(target - source) // rows)
    return f"M{side} {start}C{reach} {start} {reach} {end} {side} {end}"
