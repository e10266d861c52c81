"""A list with a cursor. Only what is in view is ever laid out, so its length costs nothing."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import TypeVar

from lastgood_tui.widgets.text import Line, Run, edge, fit

T = TypeVar("T")


class Scroller[T]:
    def __init__(
        self,
        draw: Callable[[T, int], list[Line]],
        selectable: Callable[[T], bool] = lambda _: True,
        ending: Callable[[T, int], list[Line]] = lambda _item, _width: [],
    ) -> None:
        """`ending` gives an item's last lines, the first of which stays in view when the item is cut short."""
        self._draw, self._selectable, self._ending = draw, selectable, ending
        self.items: Sequence[T] = ()
        self.cursor = self.top = self.skip = 0  # `skip` lines of the `top` item are above the view
        self.width, self.height = 40, 10
        self.shown: list[int] = []  # the item on each line
        self.cut = False  # the last item shown goes on below
        self._lines: dict[tuple[int, int], list[Line]] = {}
        self._reveal = self._high = False

    def fill(self, items: Sequence[T], cursor: int | None = None, top: int | None = None) -> None:
        self.items, self._lines = items, {}
        self.top = min(max(0, len(items) - 1), self.top if top is None else top)
        self.cursor = self._nearest(self.cursor if cursor is None else cursor)

    def rewind(self) -> None:
        self.cursor, self.top, self.skip, self._reveal = self._nearest(0), 0, 0, False

    def _nearest(self, at: int) -> int:
        at = max(0, min(at, len(self.items) - 1))
        order = chain(range(at, len(self.items)), range(at - 1, -1, -1))
        return next((index for index in order if self._selectable(self.items[index])), 0)

    @property
    def current(self) -> T | None:
        return self.items[self.cursor] if self.items and self._selectable(self.items[self.cursor]) else None

    def lines(self, index: int, width: int = 0) -> list[Line]:
        key = (index, width or self.width)
        if key not in self._lines:
            if len(self._lines) > 2000:
                self._lines.clear()
            self._lines[key] = self._draw(self.items[index], key[1]) or [[]]
        return self._lines[key]

    def natural(self, width: int, most: int) -> int:
        """The height that the content needs, up to `most`."""
        height = 0
        for index in range(len(self.items)):
            if (height := height + len(self.lines(index, width))) >= most:
                return most
        return height

    def go(self, index: int, high: bool = False) -> None:
        """An item that is out of view comes in at the nearer edge or, if `high`, at the top."""
        self.cursor = self._nearest(index)
        self._reveal, self._high = True, high

    def move(self, step: int) -> None:
        """To a neighbour; but first through an item that is taller than the view."""
        if self.items and abs(step) == 1 and self.top == self.cursor:
            hidden = len(self.lines(self.cursor)) - self.skip - self.height if step > 0 else self.skip
            if hidden > 0:
                self.scroll(step * min(hidden, max(1, self.height - 1)))
                return
        order = (
            range(min(self.cursor + step, len(self.items) - 1), len(self.items))
            if step > 0
            else range(max(0, self.cursor + step), -1, -1)
        )
        self.go(
            next(
                (index for index in order if self.items and self._selectable(self.items[index])),
                self.cursor if abs(step) == 1 else 0,
            )
        )

    def page(self, direction: int) -> None:
        self.move(direction * max(2, len(set(self.shown)) - 1))

    def scroll(self, lines: int) -> None:
        self.skip += lines
        while self.skip < 0 and self.top > 0:
            self.top -= 1
            self.skip += len(self.lines(self.top))
        while self.top < len(self.items) - 1 and self.skip >= len(self.lines(self.top)):
            self.skip -= len(self.lines(self.top))
            self.top += 1
        self.skip = max(0, min(self.skip, len(self.lines(self.top)) - 1)) if self.items else 0

    def _ending_at(self, index: int) -> tuple[int, int]:
        """The position from which this item is the last in view."""
        room = self.height
        while (room := room - len(self.lines(index))) > 0 and index > 0:
            index -= 1
        return index, max(0, -room)

    def _position(self) -> None:
        if self._reveal:
            first = self.cursor - (
                self.cursor > 0 and not self._selectable(self.items[self.cursor - 1])
            )  # with its title
            top, skip = self._ending_at(self.cursor)
            lowest = (min(top + (skip > 0), self.cursor), 0)  # a whole item at the top
            if self._high and lowest > (self.top, self.skip):
                lowest = max(lowest, (self.cursor - 1, 0))
            self.top, self.skip = max(lowest, min((self.top, self.skip), (first, 0)))
            self._reveal = False
        self.scroll(0)
        if len(self.items) - self.top <= self.height:
            self.top, self.skip = min((self.top, self.skip), self._ending_at(len(self.items) - 1))

    def window(self, width: int, height: int) -> list[Line]:
        self.width, self.height = width, height
        lines: list[Line] = []
        self.shown = []
        if self.items:
            self._position()
        for index in range(self.top, len(self.items)):
            more = self.lines(index)[self.skip if index == self.top else 0 :]
            lines += more
            self.shown += [index] * len(more)
            if len(lines) >= height:
                break
        self.cut = len(lines) > height
        del self.shown[height:]
        if self.cut and self.shown.count(self.shown[-1]) > 1:
            ending = self._ending(self.items[self.shown[-1]], width)
            if ending and len(lines) - len(ending) >= height:
                margin, *reason = ending[0]
                lines[height - 1] = [(f"{margin[0][2:]}… ", "muted"), *reason]
        return lines[:height]

    def boxed(
        self,
        title: Sequence[Run],
        note: Sequence[Run],
        width: int,
        height: int,
        *,
        focused: bool = True,
        cursor: bool = True,
        beyond: Callable[[range], Line] = lambda _: [],
    ) -> list[Line]:
        """The view in a frame, whose lower edge says what lies beyond it."""
        border = "accent" if focused else "border"
        body = self.window(width - 2, max(1, height - 2))
        lines = [edge("╭╮", title, note, width, border)]
        for y in range(height - 2):
            line = fit(body[y] if y < len(body) else [], width - 2)
            if (
                focused
                and cursor
                and y < len(body)
                and self.shown[y] == self.cursor
                and self.current is not None
            ):
                lines.append(
                    [("┃", "accent"), *((text, f"{style} selected") for text, style in line), ("│", border)]
                )
            else:
                lines.append([("│", border), *line, ("│", border)])
        above, below = range(self.top), range(self.shown[-1] + 1 if self.shown else 0, len(self.items))
        up: Line = (
            [(f"↑ {len(above) or ''}".rstrip() if cursor else "↑", "muted"), *beyond(above)]
            if above or self.skip
            else []
        )
        down: Line = (
            [(f"↓ {len(below) or ''}".rstrip() if cursor else "↓", "muted"), *beyond(below)]
            if below or self.cut
            else []
        )
        return [*lines, edge("╰╯", [], [*up, *([("  ", "")] if up and down else []), *down], width, border)]
