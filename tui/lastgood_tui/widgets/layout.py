"""Share the screen among panes. The most important get room first, and what does not fit becomes a tab."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from textual.geometry import Region, Size

BORDER = 2
WIDE = 110  # columns from which there are two panes side by side, and a place for the details
_WIDEST = 200  # and from which there are three


class Claim(NamedTuple):
    """The heights that a pane asks for, with its border."""

    pane: int
    least: int  # to be worth opening
    wanted: int  # to show what matters most in it
    folded: int  # to show every entry, the long ones folded
    whole: int
    is_vital: bool  # it opens even if the others then get less than they want
    column: int | None = None  # where it stands if there is room


def _heights(claims: Sequence[Claim], room: int) -> dict[int, int]:
    """Lines go in turn to the panes that have more to show. What is left goes to the last that can use it."""
    heights = {claim.pane: claim.least for claim in claims}
    room -= sum(heights.values())
    for targets in ({one.pane: one.wanted for one in claims}, {one.pane: one.folded for one in claims}):
        while room > 0 and (wanting := [pane for pane in heights if heights[pane] < targets[pane]]):
            for pane in wanting[:room]:
                heights[pane] += 1
                room -= 1
    for claim in claims:
        if 0 < (more := claim.whole - heights[claim.pane]) <= room:
            heights[claim.pane] += more
            room -= more
    heights[max(reversed(claims), key=lambda claim: claim.whole - heights[claim.pane]).pane] += room
    return heights


def _admit(claim: Claim, columns: list[list[Claim]], height: int) -> None:
    """Put a pane in its own column, or else in the emptiest that has room for it."""
    choices = sorted(columns, key=lambda column: sum(one.folded for one in column))
    for column in choices if claim.column is None else [columns[claim.column], *choices]:
        free = height - sum(one.least if claim.is_vital else one.wanted for one in column)
        if free >= claim.least or (claim.is_vital and free > BORDER):
            column.append(claim._replace(least=min(claim.least, free)))
            return


def arrange(claims_at: Callable[[int], list[Claim]], order: Sequence[int], size: Size) -> dict[int, Region]:
    """Where each pane stands. `claims_at` gives the claims at a width, the most important first."""
    count = 1 + sum(1 for limit in (WIDE, _WIDEST) if size.width >= limit)
    width = size.width // count
    columns: list[list[Claim]] = [[] for _ in range(count)]
    for claim in claims_at(width):
        _admit(claim, columns, size.height)
    regions = {}
    filled = [column for column in columns if column]
    for number, column in enumerate(filled):
        x, y, heights = number * width, 0, _heights(column, size.height)
        for pane in sorted(heights, key=order.index):
            regions[pane] = Region(x, y, size.width - x if column is filled[-1] else width, heights[pane])
            y += heights[pane]
    return regions
