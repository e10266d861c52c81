"""Share the screen among panes: each takes the room that its content needs, and what does not fit folds away."""

from collections.abc import Callable
from typing import NamedTuple

FRAME = 2


class Slot(NamedTuple):
    pane: int
    x: int
    y: int
    width: int
    height: int


def _share(needs: dict[int, int], room: int, first: int) -> dict[int, int]:
    """Heights for one column. The next step gets `first` lines before the others get more than one."""
    heights = dict.fromkeys(needs, FRAME + 1)
    room -= sum(heights.values())
    if 0 in heights:
        extra = max(0, min(room, first - 1, needs[0] - heights[0]))
        heights[0], room = heights[0] + extra, room - extra
    while room > 0 and (wanting := [pane for pane in needs if heights[pane] < needs[pane]]):
        # Done is where claims stand, so it grows fastest.
        heights[
            min(
                wanting,
                key=lambda pane: (heights[pane] - FRAME) * {0: 1.2, 2: 0.5, 7: 1.5}.get(pane, 1),
            )
        ] += 1
        room -= 1
    return heights


def arrange(
    panes: list[int],
    focus: int,
    need: Callable[[int, int], int],
    step: Callable[[int], int],
    width: int,
    height: int,
) -> list[Slot]:
    """`panes` have content, most important first. `need` gives a pane's lines at a width, `step` the next step's."""
    count = max(1, min(1 if width < 100 else 2 if width < 190 else 3, len(panes)))
    column_width = width // count
    needs = {pane: max(1, need(pane, column_width - FRAME)) + FRAME for pane in panes}
    first = min(step(column_width - FRAME), max(2, height // 3))
    columns: list[dict[int, int]] = [{} for _ in range(count)]

    def claim(pane: int) -> int:
        """The height that a pane keeps before a less important one may open beside it."""
        comfortable = {0: max(first, height // 4), 1: height // 3, 2: height * 2 // 3}.get(
            pane, max(2, height // 6)
        )
        return min(needs[pane], comfortable + FRAME)

    for pane in panes:
        roomy = [column for column in columns if height - sum(map(claim, column)) >= claim(pane)]
        column = min(roomy or columns, key=lambda column: sum(column.values()))
        column = columns[0] if pane == 0 or (pane == 1 and 2 in panes) else column
        if pane > 2 and not roomy:
            break
        if len(column) < height // (FRAME + 1):
            column[pane] = needs[pane]
    if not any(focus in column for column in columns):
        column = min(columns, key=lambda column: sum(map(claim, column)))
        if len(column) > 1:  # it takes the place of the least important
            del column[[*column][-1]]
        if height < 2 * (FRAME + 1):
            column.clear()
        column[focus] = needs[focus]
    slots, x = [], 0
    for number, column in enumerate(columns):
        y, across = 0, width - x if number == count - 1 else column_width
        for pane, lines in sorted(_share(column, height, first).items()):
            slots.append(Slot(pane, x, y, across, lines))
            y += lines
        x += across
    return slots
