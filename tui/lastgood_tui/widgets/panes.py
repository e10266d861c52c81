"""The panes of one checkpoint, side by side or stacked. A reload moves neither cursor nor view."""

from collections.abc import Callable
from enum import IntEnum
from functools import cache, partial

from textual import events
from textual.app import ComposeResult
from textual.geometry import NULL_OFFSET, NULL_SPACING, Region, Size
from textual.layout import ArrangeResult, Layout, WidgetPlacement
from textual.widget import Widget

from lastgood.history.changes import changes
from lastgood.model.checkpoint import Checkpoint, Entry
from lastgood.model.report import Report, Severity
from lastgood.watch.state import View
from lastgood_tui.marks import SYMBOLS
from lastgood_tui.widgets.drawing import Drawing
from lastgood_tui.widgets.layout import BORDER, WIDE, Claim, arrange
from lastgood_tui.widgets.lines import LinesView
from lastgood_tui.widgets.pane import Pane, tally
from lastgood_tui.widgets.row_list import Highlighted, Pager
from lastgood_tui.widgets.rows import DONE, NEXT, PANE_OF, PANES, SINCE, WATCH_OUT, Filter, Row, Rows, doubts
from lastgood_tui.widgets.text import Line, joined, width_of

DETAILS, TABS = 9, 10  # they have places, like the panes
_DETAILS_LINES = 6
_DOUBT_MARKS = [
    (SYMBOLS[one], one) for one in (Severity.ERROR, Severity.WARNING)
]  # on rows of the Since pane


Rank = IntEnum("Rank", "CURRENT URGENT DOUBTED DONE OTHER")  # the order in which panes get room


class Tabs(LinesView):
    """The panes for which there is no room."""

    def __init__(self, panes: Panes) -> None:
        super().__init__()
        self._panes = panes
        self._ends: dict[int, int] = {}

    def draw(self, size: Size) -> list[Line]:
        for letters, gap in ((9, "  "), (9, " "), (5, " "), (0, " ")):  # shorter until it fits
            line: Line = []
            self._ends = {}
            for pane in self._panes.folded:
                name = PANES[pane.number] if pane.count else "No news"
                counted = [(str(pane.count), "muted")] if gap == "  " and pane.count > 1 else []
                note = tally(pane.severities)[:1] or counted
                parts = [[(str(pane.number), "accent")], [(name[:letters], "")], note]
                line += [(gap if line else " ", ""), *joined(parts, " ")]
                self._ends[pane.number] = width_of(line)
            if width_of(line) <= size.width:
                break
        return [line]

    def on_click(self, event: events.Click) -> None:
        if numbers := [number for number, end in self._ends.items() if event.x < end]:
            self._panes.go_to_pane(numbers[0])


class _PaneLayout(Layout):
    def arrange(
        self, parent: Widget, children: list[Widget], size: Size, greedy: bool = True
    ) -> ArrangeResult:
        assert isinstance(parent, Panes)
        regions = parent.regions(size)
        placed = ((region, parent.widgets[number]) for number, region in regions.items())
        return [WidgetPlacement(region, NULL_OFFSET, NULL_SPACING, widget) for region, widget in placed]


class Panes(Widget):
    def __init__(self, placeholder: Callable[[int], str]) -> None:
        """`placeholder` gives the text of an empty pane."""
        super().__init__()
        self.panes = {number: Pane(number) for number in PANES}
        self.details, self._tabs = Pager("Details"), Tabs(self)
        self.details.can_focus = False
        self.widgets: dict[int, LinesView] = {**self.panes, DETAILS: self.details, TABS: self._tabs}
        self.current = self.panes[NEXT]
        self.filter, self.is_zoomed = Filter(), False
        self.unfolded: set[str] = set()
        self.drawing: Drawing | None = None
        self.placed: dict[int, Region] = {}
        self._placeholder, self._fills = placeholder, 0
        self._lefts: dict[int, dict[int, int]] = {}  # at this width, so that no pane changes its column
        self._arranged: tuple[object, ...] = ()

    def compose(self) -> ComposeResult:
        yield from self.widgets.values()

    @property
    def layout(self) -> Layout:
        return _PaneLayout()

    @property
    def folded(self) -> list[Pane]:
        return [pane for pane in self.panes.values() if pane.is_listed and pane.number not in self.placed]

    def show(self, view: View, report: Report, now: float) -> None:
        old = self.drawing.report if self.drawing and self.drawing.report.path == report.path else None
        self.drawing = Drawing(Rows(report, view.unread), now)
        if old is None:
            self.filter, self.unfolded, self.current, self._lefts = Filter(), set(), self.panes[NEXT], {}
        self._fill(partial(_heir, old.checkpoint, report.checkpoint) if old else None)

    def _fill(self, heir: Callable[[str], str] | None = str) -> None:
        if (drawing := self.drawing) is None:
            return
        checkpoint, self._fills = drawing.checkpoint, self._fills + 1
        for number, rows in drawing.rows.by_pane(self.filter, self.unfolded, drawing.now).items():
            lacks_step = number == NEXT and not (checkpoint.asks or any(self.filter))
            if lacks_step or not rows:
                rows.insert(0, Row("", runs=((self._placeholder(number), "muted"),)))
            self.panes[number].show(drawing, rows, heir)
        for number in self.placed.keys() & self.panes.keys():
            self.panes[number].redraw()
        self.call_after_refresh(self.post_message, Highlighted())  # the new text first, then the new layout

    # Where each pane stands.

    def _rank(self, pane: Pane) -> Rank:
        if pane is self.current:
            return Rank.CURRENT
        is_first_look = pane.number in (NEXT, WATCH_OUT, SINCE) and (pane.count or pane.number == NEXT)
        if is_first_look or pane.severities[Severity.ERROR]:
            return Rank.URGENT
        if pane.severities[Severity.WARNING]:
            return Rank.DOUBTED
        return Rank.DONE if pane.number == DONE else Rank.OTHER

    def _claims(self, width: int, size: Size) -> list[Claim]:
        always = (self.current,) if any(self.filter) else (self.current, self.panes[NEXT])
        ranks = {pane: self._rank(pane) for pane in self.panes.values() if pane.is_listed or pane in always}
        listed = sorted(ranks, key=ranks.__getitem__)
        claims = [
            one.claim(width, size.height, one is self.current, ranks[one] < Rank.OTHER) for one in listed
        ]
        if size.width >= WIDE:
            columns = {number: x // width for number, x in self._lefts.get(size.width, {}).items()}
            claims = [claim._replace(column=columns.get(claim.pane, claim.column)) for claim in claims]
            least, wanted = _DETAILS_LINES + BORDER, max(_DETAILS_LINES + BORDER, size.height // 4 + BORDER)
            claims.insert(1, Claim(DETAILS, least, wanted, wanted, size.height * 2, is_vital=True, column=-1))
        return claims

    def regions(self, size: Size) -> dict[int, Region]:
        """A move of the cursor changes them only if the pane that it is in then lacks room."""
        state, region = (size, self.is_zoomed, self._fills), self.placed.get(self.current.number)
        if self.drawing is None or not size:
            return self.placed
        if state == self._arranged and region:
            claim = self.current.claim(region.width, size.height, is_current=True, is_vital=True)
            if region.height >= claim.wanted:
                return self.placed
        self._arranged, claims = state, cache(lambda width: self._claims(width, size))
        for height in (size.height, size.height - 1):
            room = Size(size.width, height)
            if self.is_zoomed:
                self.placed = {self.current.number: room.region}
            else:
                self.placed = arrange(claims, [*PANES, DETAILS], room)
                self._lefts = {size.width: {number: region.x for number, region in self.placed.items()}}
            if not self.folded:
                return self.placed
        self.placed[TABS] = Region(0, size.height - 1, size.width, 1)
        return self.placed

    def _rearrange(self) -> None:
        before = self.placed
        if self.regions(self.size) != before:
            for number, region in self.placed.items():
                if before.get(number, Region()).size != region.size:
                    self.widgets[number].restyle()  # it is drawn when it has its new size
            self.current.refresh(layout=True)  # Textual arranges a container again for a child
        self._tabs.redraw()

    def on_highlighted(self) -> None:
        self._rearrange()

    def on_descendant_focus(self) -> None:
        if isinstance(pane := self.screen.focused, Pane) and pane is not self.current:  # by the mouse
            self.go_to_pane(pane.number)

    # Moving.

    def go_to_pane(self, number: int, row: int | None = None, focus: bool = True) -> None:
        self.current = pane = self.panes[number]
        if focus:
            self.screen.set_focus(pane, scroll_visible=False)
        self._rearrange()
        pane.go(pane.cursor if row is None else row)

    def go_to(self, entry: Entry) -> None:
        pane = self.panes[PANE_OF[entry.role]]
        if not any(row.key == entry.key for row in pane.rows):
            self.filter = Filter()
            self.unfolded |= {row.key for row in pane.rows if row.phase}
            self._fill()
        rows = {row.key: at for at, row in enumerate(pane.rows)}
        self.go_to_pane(pane.number, rows.get(entry.key))

    def cycle(self, step: int) -> None:
        always = (self.current, self.panes[NEXT])
        order = [pane for pane in self.panes.values() if pane.count or pane in always]
        self.go_to_pane(order[(order.index(self.current) + step) % len(order)].number)

    def next_flag(self, report: Report, step: int) -> bool:
        """Errors and warnings, in the order of the panes; hints when there are none of those."""
        order = list(self.panes.values())
        rows = [(place, at, row) for place, pane in enumerate(order) for at, row in enumerate(pane.rows)]
        stops = [(place, at) for place, at, row in rows if doubts(report, row.at) or row.mark in _DOUBT_MARKS]
        stops = stops or [(place, at) for place, at, row in rows if row.at in report.flags]
        here = (order.index(self.current), self.current.cursor)
        ahead = [stop for stop in stops[::step] if stop != here and (stop > here) == (step > 0)]
        for place, at in (ahead or stops[::step])[:1]:
            self.go_to_pane(order[place].number, at)
        return bool(stops)

    def narrow(self, shown: Filter, focus: bool = True) -> None:
        self.filter = shown
        self._fill()
        with_rows = (pane for pane in (self.current, *self.panes.values()) if pane.count)
        self.go_to_pane(next(with_rows, self.current).number, focus=focus)

    def zoom(self, is_zoomed: bool) -> None:
        self.is_zoomed = is_zoomed
        self.post_message(Highlighted())

    def toggle_phase(self, row: Row) -> None:
        self.unfolded ^= {row.key}
        self._fill()


def _heir(old: Checkpoint, new: Checkpoint, key: str) -> str:
    """The key of an entry's row after the entry was reworded or removed."""
    heirs = {change.old.key: change.new.key for change in changes(old, new) if change.old and change.new}
    return heirs.get(key, f"-{key}")
