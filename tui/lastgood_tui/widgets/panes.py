"""The panes of one checkpoint, side by side or stacked. A reload moves neither cursor nor view."""

from bisect import bisect
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate, chain

from textual import events
from textual.geometry import NULL_OFFSET, NULL_SPACING, Region, Size
from textual.layout import ArrangeResult, Layout, WidgetPlacement
from textual.widget import Widget

from lastgood.history.changes import changes
from lastgood.model.checkpoint import Checkpoint, Entry
from lastgood.model.report import Report
from lastgood_tui.base_app import BaseApp
from lastgood_tui.content.drawing import Drawing
from lastgood_tui.content.layout import BORDER, WIDE, Claim, Rank, stack
from lastgood_tui.content.rows import DONE, MORE, NEXT, PANE_OF, PANES, SINCE, Filter, Row, Rows, doubts
from lastgood_tui.content.text import Line, width_of
from lastgood_tui.marks import DOUBTS, SYMBOLS
from lastgood_tui.widgets.lines import LinesView
from lastgood_tui.widgets.pane import Pane
from lastgood_tui.widgets.row_list import Highlighted, Pager

DETAILS, TABS = 9, 10  # they have places, like the panes
_DETAILS_LINES = 6
_ON_THE_RIGHT = (DONE, MORE)  # of a wide screen, above the details
_DOUBT_MARKS = [(SYMBOLS[one], one) for one in DOUBTS]  # on rows of the Since pane


class Tabs(LinesView):
    """The panes for which there is no room."""

    panes: Sequence[Pane] = ()

    def _tabs(self, width: int) -> list[Line]:
        tabs = [pane.tab(is_short=False) for pane in self.panes]
        return tabs if sum(map(width_of, tabs)) <= width else [pane.tab(is_short=True) for pane in self.panes]

    def draw(self, size: Size) -> list[Line]:
        return [list(chain(*self._tabs(size.width)))]

    def on_click(self, event: events.Click) -> None:
        ends = list(accumulate(map(width_of, self._tabs(self.size.width))))
        for pane in self.panes[bisect(ends, event.x) :][:1]:
            pane.focus(scroll_visible=False)


class _PaneLayout(Layout):
    def arrange(self, parent: Widget, children: object, size: Size, greedy: bool = True) -> ArrangeResult:
        assert isinstance(parent, Panes)
        placed = ((region, parent.widgets[number]) for number, region in parent.regions(size).items())
        return [WidgetPlacement(region, NULL_OFFSET, NULL_SPACING, widget) for region, widget in placed]


class Panes(Widget):
    app: BaseApp
    drawing: Drawing | None = None

    def __init__(self) -> None:
        self.panes = {number: Pane(number) for number in PANES}
        self.details, self._tabs = Pager("Details"), Tabs()
        self.details.can_focus = False
        self.widgets: dict[int, LinesView] = {**self.panes, DETAILS: self.details, TABS: self._tabs}
        super().__init__(*self.widgets.values())
        self.current, self.filter, self.is_zoomed = self.panes[NEXT], Filter(), False
        self.unfolded: set[str] = set()
        self.placed: dict[int, Region] = {}
        self._placed_for: tuple[Size, bool] | None = None  # that size, and whether zoomed

    @property
    def layout(self) -> Layout:
        return _PaneLayout()

    def show(self, rows: Rows) -> None:
        old, self.drawing = self.drawing, Drawing(rows)
        if old and old.report.path == rows.report.path:
            self._fill(partial(_heir, old.checkpoint, rows.checkpoint))
        else:
            self.filter, self.unfolded, self.current = Filter(), set(), self.panes[NEXT]
            self._fill(None)

    def _fill(self, heir: Callable[[str], str] | None = str) -> None:
        assert self.drawing
        checkpoint, self._placed_for = self.drawing.checkpoint, None
        for number, rows in self.drawing.rows.by_pane(self.filter, self.unfolded).items():
            if not rows or (number == NEXT and not (checkpoint.asks or any(self.filter))):
                rows.insert(0, Row("", runs=((self._placeholder(number, checkpoint), "muted"),)))
            self.panes[number].show(self.drawing, rows, heir)
            if number in self.placed:
                self.panes[number].redraw()
        self.current.call_later(self.call_after_refresh, self.post_message, Highlighted())  # new text first

    def _placeholder(self, pane: int, checkpoint: Checkpoint) -> str:
        if any(self.filter):
            return "Nothing matches."
        if pane == SINCE:
            return "Git cannot say what has happened since."
        if pane != NEXT:
            return f"Nothing here. Press {self.app.keymap['add']} to add an entry."
        if checkpoint.finished:
            return "Nothing is left to do."
        return f"No next step. Press {self.app.keymap['edit_next']} to set one."

    # Where each pane stands.

    def regions(self, size: Size) -> dict[int, Region]:
        """A move of the cursor changes them only if the pane that it is in then lacks room."""
        if self.drawing is None or not size:
            return self.placed
        if (size, self.is_zoomed) == self._placed_for and (region := self.placed.get(self.current.number)):
            if region.height >= self.current.claim(region.width, size.height, is_current=True).wanted:
                return self.placed
        self._placed_for = (size, self.is_zoomed)
        listed = [pane for pane in self.panes.values() if pane.is_listed]
        for room in (size, size - (0, 1)):  # the second leaves a line for the tabs
            self.placed = {self.current.number: room.region} if self.is_zoomed else self._arrange(room)
            self._tabs.panes = [pane for pane in listed if pane.number not in self.placed]
            if not self._tabs.panes:
                return self.placed
        self.placed[TABS] = Region(0, size.height - 1, size.width, 1)
        return self.placed

    def _arrange(self, size: Size) -> dict[int, Region]:
        width = size.width // 2 if size.width >= WIDE else size.width
        always = (self.current, self.panes[NEXT])
        listed = (pane for pane in self.panes.values() if pane.is_listed or pane in always)
        claims = [pane.claim(width, size.height, pane is self.current) for pane in listed]
        if size.width < WIDE:
            return stack(claims, size.region)
        least, wanted = _DETAILS_LINES + BORDER, max(_DETAILS_LINES, size.height // 4) + BORDER
        details = Claim(DETAILS, Rank.CURRENT, least, wanted, folded=wanted, whole=size.height * 2)
        left, right = size.region.split_vertical(width)
        regions = stack([claim for claim in claims if claim.pane not in _ON_THE_RIGHT], left)
        return regions | stack([*(claim for claim in claims if claim.pane in _ON_THE_RIGHT), details], right)

    def on_highlighted(self) -> None:
        before = self.placed
        if self.regions(self.size) != before:
            for number, region in self.placed.items():
                if before.get(number, Region()).size != region.size:
                    self.widgets[number].restyle()  # it is drawn when it has its new size
            self.current.refresh(layout=True)  # Textual arranges a container again for a child
        self._tabs.redraw()

    def on_resize(self) -> None:
        self.post_message(Highlighted())  # the details may have got a place

    def on_descendant_focus(self) -> None:
        if isinstance(pane := self.screen.focused, Pane) and pane is not self.current:  # by the mouse
            self.go_to_pane(pane.number)

    # Moving.

    def go_to_pane(self, number: int, row: int | None = None) -> None:
        self.current = pane = self.panes[number]
        self.screen.set_focus(pane, scroll_visible=False)
        self.on_highlighted()
        pane.go(pane.cursor if row is None else row)

    def go_to(self, entry: Entry) -> None:
        pane = self.panes[PANE_OF[entry.role]]
        if not any(row.key == entry.key for row in pane.rows):
            self.filter = Filter()
            self.unfolded |= {row.key for row in pane.rows if row.phase}
            self._fill()
        self.go_to_pane(pane.number, {row.key: at for at, row in enumerate(pane.rows)}.get(entry.key))

    def cycle(self, step: int) -> None:
        order = [at for at, pane in self.panes.items() if pane.count or at in (NEXT, self.current.number)]
        self.go_to_pane(order[(order.index(self.current.number) + step) % len(order)])

    def next_flag(self, report: Report, step: int) -> bool:
        """Errors and warnings, in the order of the panes; hints when there are none of those."""
        order = list(self.panes.values())
        rows = {(place, at): row for place, pane in enumerate(order) for at, row in enumerate(pane.rows)}
        stops = [stop for stop, row in rows.items() if doubts(report, row.at) or row.mark in _DOUBT_MARKS]
        stops = stops or [stop for stop, row in rows.items() if row.at in report.flags]
        here = (order.index(self.current), self.current.cursor)
        ahead = [stop for stop in stops[::step] if stop != here and (stop > here) == (step > 0)]
        for place, at in (ahead or stops[::step])[:1]:
            self.go_to_pane(order[place].number, at)
        return bool(stops)

    def narrow(self, shown: Filter) -> int:
        """Returns the number of entries that are left."""
        self.filter = shown
        self._fill()
        with_rows = (pane for pane in (self.current, *self.panes.values()) if pane.count)
        self.go_to_pane(next(with_rows, self.current).number)
        return sum(pane.count for pane in self.panes.values())

    def toggle_phase(self, row: Row) -> None:
        self.unfolded ^= {row.key}
        self._fill()


def _heir(old: Checkpoint, new: Checkpoint, key: str) -> str:
    """The key of an entry's row after the entry was reworded or removed."""
    heirs = {change.old.key: change.new.key for change in changes(old, new) if change.old and change.new}
    return heirs.get(key, f"-{key}")
