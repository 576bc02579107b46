"""A game's versions as rows of a branching graph, newest first."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.core.paginator import Page, Paginator

from studio.games.models import Game, Version

LANE_WIDTH = 16
# A row is drawn in a box of this height and stretched to fit; its dot is in the middle.
ROW_HEIGHT = 56
PAGE_SIZE = 40


@dataclass(frozen=True)
class Row:
    """`above` holds the lanes whose lines come down into this row. `joins` is the lane that leads to its base."""

    id: int
    lane: int
    above: tuple[int, ...]
    joins: int | None

    @property
    def x(self) -> int:
        return centre(self.lane)

    @property
    def path(self) -> str:
        middle = ROW_HEIGHT // 2
        lines = [f"M{centre(lane)} 0V{middle if lane == self.lane else ROW_HEIGHT}" for lane in self.above]
        if self.joins is not None:
            end = centre(self.joins)
            lines.append(f"M{self.x} {middle}C{self.x} {ROW_HEIGHT - 6} {end} {middle + 6} {end} {ROW_HEIGHT}")
        return "".join(lines)


@dataclass(frozen=True)
class Tree:
    page: Page
    rows: list[tuple[Row, Version]]
    width: int


def centre(lane: int) -> int:
    return lane * LANE_WIDTH + LANE_WIDTH // 2


def lay_out(links: Sequence[tuple[int, int | None]]) -> list[Row]:
    """`links` are (version, base), newest first. Siblings share a lane, so many tries from one base stay narrow."""
    known = {id for id, _ in links}
    lanes: dict[int, int] = {}
    rows = []
    for id, base in links:
        above = tuple(lanes.values())
        lane = lanes.pop(id) if id in lanes else min(set(range(len(above) + 1)).difference(above))
        joins = lanes.setdefault(base, lane) if base is not None and base in known else None
        rows.append(Row(id, lane, above, joins))
    return rows


def version_tree(game: Game, page_number: str | int | None = 1) -> Tree:
    """The whole history is laid out from its links alone; only one page of versions is read."""
    rows = lay_out(list(game.versions.order_by("-number").values_list("id", "base_version_id")))
    page = Paginator(rows, PAGE_SIZE).get_page(page_number)
    versions = Version.objects.defer("design", "details").in_bulk([row.id for row in page])
    lanes = 1 + max((lane for row in page for lane in (row.lane, *row.above)), default=0)
    return Tree(page, [(row, versions[row.id]) for row in page], lanes * LANE_WIDTH)
