"""A game's versions as rows of a branching graph, newest first."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.core.paginator import Page, Paginator
from django.db.models import F

from studio.games.models import Game, Version

LANE_WIDTH = 16
# A row is drawn in a box of this height and stretched to fit; its dot is in the middle.
ROW_HEIGHT = 56
MIDDLE = ROW_HEIGHT // 2
PAGE_SIZE = 40


@dataclass(frozen=True)
class TreeRow:
    """`passing` has the lines that run past this version, as their lanes at the row's top and bottom."""

    id: int
    lane: int
    has_children: bool
    base_lane: int | None
    passing: list[tuple[int, int]]

    @property
    def x(self) -> int:
        return centre(self.lane)

    @property
    def path(self) -> str:
        lines = [f"M{centre(top)} 0V{MIDDLE}{bend(top, bottom)}" for top, bottom in self.passing]
        if self.has_children:
            lines.append(f"M{self.x} 0V{MIDDLE}")
        if self.base_lane is not None:
            lines.append(f"M{self.x} {MIDDLE}{bend(self.lane, self.base_lane)}")
        return "".join(lines)


@dataclass(frozen=True)
class Tree:
    page: Page
    rows: list[tuple[TreeRow, Version]]
    width: int


def centre(lane: int) -> int:
    return lane * LANE_WIDTH + LANE_WIDTH // 2


def bend(start: int, end: int) -> str:
    """From the middle of a row to its bottom."""
    return f"C{centre(start)} {ROW_HEIGHT - 6} {centre(end)} {MIDDLE + 6} {centre(end)} {ROW_HEIGHT}"


def lay_out(links: Sequence[tuple[int, int | None]]) -> list[TreeRow]:
    """`links` are (version, base), newest first. Siblings share a lane, so many tries from one base stay narrow."""
    known = {id for id, _ in links}
    lanes: dict[int, int] = {}
    rows = []
    for id, base in links:
        has_children = id in lanes
        lane = lanes.pop(id) if has_children else min(set(range(len(lanes) + 1)).difference(lanes.values()))
        tops = dict(lanes)
        if base is not None and base in known:
            lanes[base] = min(lane, lanes.get(base, lane))
        passing = [(top, lanes[awaited]) for awaited, top in tops.items()]
        rows.append(TreeRow(id, lane, has_children, None if base is None else lanes.get(base), passing))
    return rows


def version_tree(game: Game, page_number: str | int | None = 1) -> Tree:
    """The whole history is laid out from its links alone; only one page of versions is read."""
    rows = lay_out(list(game.versions.order_by("-number").values_list("id", "base_version_id")))
    page = Paginator(rows, PAGE_SIZE).get_page(page_number)
    versions = (
        Version.objects.defer("design", "details")
        .annotate(placement=F("job__placement"))
        .in_bulk([row.id for row in page])
    )
    lanes = 1 + max((lane for row in page for lane in (row.lane, *dict(row.passing))), default=0)
    return Tree(page, [(row, versions[row.id]) for row in page], lanes * LANE_WIDTH)
