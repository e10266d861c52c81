"""Share a column among panes. The most important get room first, and what does not fit becomes a tab."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from textual.geometry import Region

BORDER = 2
WIDE = 110  # columns from which there are two panes side by side, and a place for the details

# The order in which panes get room. All but the last open even if the others then get less than they want.
Rank = IntEnum("Rank", "CURRENT URGENT DOUBTED DONE OTHER")


class Claim(NamedTuple):
    """The heights that a pane asks for, with its border."""

    pane: int
    rank: Rank
    least: int  # to be worth opening
    wanted: int  # to show what matters most in it
    folded: int  # to show every entry, the long ones folded
    whole: int


def _heights(claims: Sequence[Claim], room: int) -> dict[int, int]:
    """Lines go in turn to the panes that have more to show. What is left goes to the one that can use it best."""
    heights = {claim.pane: claim.least for claim in claims}
    room -= sum(heights.values())
    for targets in ({one.pane: one.wanted for one in claims}, {one.pane: one.folded for one in claims}):
        while wanting := [pane for pane in heights if heights[pane] < targets[pane]][:room]:
            heights |= {pane: heights[pane] + 1 for pane in wanting}
            room -= len(wanting)
    for claim in claims:
        if 0 < (more := claim.whole - heights[claim.pane]) <= room:
            heights[claim.pane] += more
            room -= more
    heights[max(claims, key=lambda claim: (claim.whole - heights[claim.pane], claim.pane)).pane] += room
    return heights


def stack(claims: Sequence[Claim], column: Region) -> dict[int, Region]:
    """The place of each pane that has room, from the top in the order of the claims."""
    opened: list[Claim] = []
    for claim in sorted(claims, key=lambda claim: claim.rank):
        is_vital = claim.rank < Rank.OTHER
        free = column.height - sum(one.least if is_vital else one.wanted for one in opened)
        if free >= claim.least or (is_vital and free > BORDER):
            opened.append(claim._replace(least=min(claim.least, free)))
    regions, heights = {}, _heights(opened, column.height)
    for pane in (claim.pane for claim in claims if claim.pane in heights):
        regions[pane], column = column.split_horizontal(heights[pane])
    return regions
