"""A scrolling list of rows of any height. Only what is in view is ever laid out, so its length costs nothing."""

import asyncio
from collections.abc import Callable, Sequence
from itertools import chain

from textual import events, work
from textual.geometry import Size
from textual.message import Message

from lastgood_tui.content.paragraphs import Paragraph
from lastgood_tui.content.text import Line, fit, joined
from lastgood_tui.widgets.lines import CURSOR, LinesView

_WHEEL_LINES = 2
_RESTING = 0.08  # seconds that the cursor stays on a row before git is asked about it


class Highlighted(Message):
    """The cursor of a list has moved."""


class RowList[T](LinesView, can_focus=True):
    FOCUS_ON_CLICK = False  # until the click has found its row, since the focus can change the layout
    has_cursor = True

    def __init__(self, title: str, draw: Callable[[T, int], list[Line]]) -> None:
        """`draw` gives a row's lines at a width. The first cell of each is left for the cursor."""
        super().__init__()
        self._draw_row = draw
        self.title: Line = [(title, "accent bold")] if title else []
        self.note: Line = []  # in the upper border
        self.summary: Line = []  # in the lower border
        self.rows: Sequence[T] = ()
        self.cursor = self.top = self.skip = 0  # `skip` lines of the `top` row are above the view
        self.shown: list[int] = []  # the row on each line
        self.room = Size(40, 10)  # until it is first drawn
        self._reveal = False

    def is_selectable(self, row: T) -> bool:
        return row is not None

    def beyond(self, rows: range) -> Line:
        """What the lower border says of rows that are out of view."""
        return [(f" {len(rows)}", "muted")] if rows and self.has_cursor else []

    @property
    def current(self) -> T | None:
        return self.rows[self.cursor] if self.rows and self.is_selectable(self.rows[self.cursor]) else None

    def fill(self, rows: Sequence[T], cursor: int | None = None, top: int | None = None) -> None:
        """Show other rows. Unless `top` is given, the cursor stays on the line of the screen that it is on."""
        was, is_in_view = self.cursor, self.has_cursor and self.cursor in self.shown
        line = self.shown.index(was) if is_in_view else 0
        self.rows = rows
        self.cursor = self.nearest(was if cursor is None else cursor)
        if top is not None:
            self.top, self.skip = top, 0
        elif line:
            self.top, self.skip = self.cursor, -line
        else:
            self.top += self.cursor - was
        self.top = max(0, min(self.top, len(rows) - 1))

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return max(1, sum(len(self._draw_row(row, width)) for row in self.rows[: viewport.height]))

    # Moving.

    def nearest(self, at: int, step: int = 1) -> int:
        at = max(0, min(at, len(self.rows) - 1))
        ways = (range(at, len(self.rows)), range(min(at, len(self.rows) - 1), -1, -1))[::step]
        return next((index for index in chain(*ways) if self.is_selectable(self.rows[index])), 0)

    def _height(self, index: int) -> int:
        return len(self._draw_row(self.rows[index], self.room.width))

    def go(self, index: int, step: int = 1) -> None:
        self.cursor, self._reveal = self.nearest(index, step), True
        self.redraw()
        self.post_message(Highlighted())

    def action_move(self, step: int) -> None:
        self.go(self.cursor + step, step)

    def action_page(self, step: int) -> None:
        self.go(self.cursor + step * max(2, len(set(self.shown)) - 1), step)

    def action_jump(self, step: int) -> None:
        self.go(step * len(self.rows), -step)

    def scroll_lines(self, lines: int) -> None:
        self.skip += lines
        self.redraw()

    def _ending_at(self, last: int) -> tuple[int, int]:
        """The position from which this row is the last in view, if possible with a whole row at the top."""
        index, room = last, self.room.height
        while (room := room - self._height(index)) > 0 and index > 0:
            index -= 1
        return (index + 1, 0) if room < 0 and index < last else (index, max(0, -room))

    def _position(self) -> None:
        """Bring `top` and `skip` into range, and the cursor into view if it has moved."""
        while self.skip < 0 and self.top > 0:
            self.top -= 1
            self.skip += self._height(self.top)
        while self.top < len(self.rows) - 1 and self.skip >= self._height(self.top):
            self.skip -= self._height(self.top)
            self.top += 1
        position = (self.top, max(0, self.skip))
        if self._reveal:
            has_label = self.cursor > 0 and not self.is_selectable(self.rows[self.cursor - 1])
            highest = (self.cursor - 1 if has_label else self.cursor, 0)
            position, self._reveal = max(self._ending_at(self.cursor), min(position, highest)), False
        if len(self.rows) - position[0] <= self.room.height:
            position = min(position, self._ending_at(len(self.rows) - 1))
        self.top, self.skip = position

    # Drawing.

    def draw(self, size: Size) -> list[Line]:
        self._reveal |= size != self.room and self.cursor in self.shown and self.has_cursor
        self.room, self.shown = size, []
        lines: list[Line] = []
        if self.rows:
            self._position()
        for index in range(self.top, len(self.rows)):
            row = self._draw_row(self.rows[index], size.width)[self.skip if index == self.top else 0 :]
            if index == self.cursor and self.has_cursor and self.is_focused and self.current is not None:
                row = [_under_cursor(line, size.width) for line in row]
            lines += row
            self.shown += [index] * len(row)
            if len(lines) >= size.height:
                break
        above, below = range(self.top), range(max(self.shown, default=0) + 1, len(self.rows))
        up = [("↑", "muted"), *self.beyond(above)] if above or self.skip else []
        down = [("↓", "muted"), *self.beyond(below)] if below or len(lines) > size.height else []
        self.label(self.title, self.note, joined([self.summary, up, down], "  "), size.width)
        return lines[: size.height]

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()  # a double click would select all the text
        offset = event.get_content_offset(self)
        if offset and offset.y < len(self.shown) and self.has_cursor and not self.text_selection:
            if event.chain == 1:
                self.go(self.shown[offset.y])
            else:
                self.app.call_later(self.app.run_action, "screen.details")
        if not self.text_selection:
            self.focus(scroll_visible=False)

    def on_mouse_scroll_down(self) -> None:
        self.scroll_lines(_WHEEL_LINES)

    def on_mouse_scroll_up(self) -> None:
        self.scroll_lines(-_WHEEL_LINES)


def _under_cursor(line: Line, width: int) -> Line:
    (first, style), *rest = fit(line, width)
    runs = [(CURSOR, "accent"), (first[1:], style), *rest]
    return [(text, f"{names} selected") for text, names in runs]


class Pager(RowList[Paragraph]):
    """Text to scroll through."""

    has_cursor = False

    def __init__(self, title: str = "") -> None:
        super().__init__(title, Paragraph.lines)

    def action_move(self, step: int) -> None:
        self.scroll_lines(step)

    def action_page(self, step: int) -> None:
        self.scroll_lines(step * max(1, self.room.height - 1))

    def show(self, paragraphs: Sequence[Paragraph], top: int | None = 0) -> None:
        self.fill(paragraphs, top=top)
        self.redraw()
        self.refresh(repaint=False, layout=self.styles.auto_dimensions)

    @work(exclusive=True)
    async def show_later(self, read: Callable[[], Sequence[Paragraph]]) -> None:
        """Show text that is slow to get, unless other text is asked for first."""
        await asyncio.sleep(_RESTING)
        self.show(await asyncio.to_thread(read), top=None)
