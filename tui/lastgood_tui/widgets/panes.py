"""The panes of one checkpoint, with the developer's place in them. A reload moves neither cursor nor view."""

from functools import partial

from lastgood.formatting import moment
from lastgood.history.changes import changes
from lastgood.model.checkpoint import Checkpoint, Entry
from lastgood.model.report import Report
from lastgood.watch.live import View
from lastgood_tui.marks import SYMBOLS
from lastgood_tui.widgets.layout import Slot, arrange
from lastgood_tui.widgets.rows import PANE_OF, PANES, Row, Rows
from lastgood_tui.widgets.scroller import Scroller
from lastgood_tui.widgets.text import Line, fit, width_of

_ORDER = (0, 1, 2, 3, 6, 4, 5, 7)  # who gets room first


class Panes:
    def __init__(self, view: View, report: Report, now: float, add_key: str, edit_key: str) -> None:
        self.scrollers = [
            Scroller[Row](
                lambda row, width: self.rows.draw(row, width),
                lambda row: not row.title,
                lambda row, width: self.rows.reasons(row, width),
            )
            for _ in PANES
        ]
        self.focus, self.zoomed, self.flagged_only, self.search = 0, False, False, ""
        self.slots: list[Slot] = []
        self.counts = [0] * len(PANES)
        self._placed, self._step_row = False, 0
        self._nothing = (
            f"No next step. Press {edit_key} to set one.",
            f"Nothing here. Press {add_key} to add an entry.",
        )
        self.rows = Rows(view, report, now)
        self.show(view, report, now)

    def show(self, view: View, report: Report, now: float) -> None:
        old, self.rows = self.rows.report.checkpoint, Rows(view, report, now)
        self._placed = self._placed or old is not report.checkpoint
        self._fill(None if old is report.checkpoint else old)
        if not self._placed:
            self._open_at_doubts()
            self._placed = view.settled

    def refilter(self) -> None:
        self._fill()
        if not self.counts[self.focus] and any(self.counts):
            self.focus = next(pane for pane, count in enumerate(self.counts) if count)
        self.scroller.go(self.scroller.cursor)

    def _fill(self, earlier: Checkpoint | None = None) -> None:
        heirs: dict[str, str] | None = None
        for pane, (scroller, rows) in enumerate(
            zip(self.scrollers, self.rows.by_pane(self.flagged_only, self.search), strict=True)
        ):
            self.counts[pane] = sum(not row.title for row in rows)
            filtered = self.flagged_only or self.search
            if not rows or (
                pane == 0
                and not self.rows.report.checkpoint.asks
                and not filtered
                and not self.rows.report.checkpoint.finished
            ):
                rows.insert(0, Row("", title="Nothing matches." if filtered else self._nothing[pane > 0]))
            places: list[int | None] = []
            positions = (
                {row.key: at for at, row in enumerate(rows)}
                if scroller.cursor or scroller.top or pane == self.focus
                else {}
            )
            for at in (scroller.cursor, scroller.top):
                key = scroller.items[at].key if scroller.items and positions else ""
                if key and key not in positions and earlier:
                    if heirs is None:
                        heirs = {
                            c.old.key: c.new.key
                            for c in changes(earlier, self.rows.report.checkpoint)
                            if c.old and c.new
                        }
                    key = heirs.get(key, "")
                places.append(positions.get(key) if key else None)
            at_start = not (scroller.top or scroller.skip)
            if pane == 0:  # from the next step, the cursor goes to whatever that becomes
                step = self.rows.report.checkpoint.step
                was, self._step_row = (
                    self._step_row,
                    next((at for at, row in enumerate(rows) if row.at == step), 0),
                )
                places[0] = self._step_row if scroller.cursor == was else places[0]
            scroller.fill(rows, places[0], 0 if at_start else places[1])

    def _open_at_doubts(self) -> None:
        """Until the developer or the agent moves, Done opens on its worst flag, and any pane on an error."""
        for pane, scroller in enumerate(self.scrollers[1:], 1):
            flagged = [
                (doubts[0].severity, at)
                for at, row in enumerate(scroller.items)
                if row.at in self.rows.flags and (doubts := self.rows.doubts(row.at))
            ]
            if flagged and (pane == PANE_OF["done"] or min(flagged)[0] == "error"):
                scroller.go(min(flagged)[1], high=True)
            else:  # what git added may have cleared the flag that it opened on
                scroller.rewind()

    @property
    def scroller(self) -> Scroller[Row]:
        return self.scrollers[self.focus]

    @property
    def index(self) -> int | None:
        """Of the entry under the cursor."""
        row = self.scroller.current
        return row.at if row and row.at >= 0 else None

    def hold_still(self) -> None:
        self._placed = True

    def go_to(self, entry: Entry) -> None:
        pane = PANE_OF[entry.role]
        if not any(row.key == entry.key for row in self.scrollers[pane].items):
            self.flagged_only, self.search = False, ""
            self._fill()
        self.focus = pane
        self.scroller.go(next((at for at, row in enumerate(self.scroller.items) if row.key == entry.key), 0))

    def cycle(self, step: int) -> None:
        order = [pane for pane in range(len(PANES)) if self.counts[pane] or pane in (0, self.focus)]
        self.focus = order[(order.index(self.focus) + step) % len(order)]

    def next_flag(self, step: int) -> bool:
        """Errors and warnings, in the order of the panes; hints when there are none of those."""
        rows = self.rows
        wanted = {at for at in rows.flags if rows.doubts(at)} or set(rows.flags)
        stops = [
            (pane, at)
            for pane, scroller in enumerate(self.scrollers)
            for at, row in enumerate(scroller.items)
            if row.at in wanted
        ]
        here = (self.focus, self.scroller.cursor)
        if stops:
            ahead = (
                [stop for stop in stops if stop > here]
                if step > 0
                else [stop for stop in stops if stop < here]
            )
            self.focus, at = (ahead or stops)[0 if step > 0 else -1]
            self.scroller.go(at)
        return bool(stops)

    def _marks(self, pane: int, within: range) -> Line:
        """What stands out among some of a pane's rows."""
        rows, items = self.rows, self.scrollers[pane].items
        part = items[within.start : within.stop] if rows.flags or rows.changes else ()
        worst = [flags[0].severity for row in part if (flags := rows.flags.get(row.at))]
        line: Line = [
            (f" {SYMBOLS[name]} {number}", name)
            for name in ("error", "warning")
            if (number := worst.count(name))
        ]
        changed = sum(row.key in rows.changes for row in part) if rows.changes else 0
        return [*line, (f" +{changed}", "added")] if changed else line

    def _note(self, pane: int) -> Line:
        report = self.rows.report
        step = report.facts.memory.step
        if pane == 0 and step and report.fate in ("pending", "delivered"):
            state = (
                f"delivered {moment(step.delivered, '%H:%M')}"
                if step.delivered
                else "not delivered yet"
                if report.facts.hooked
                else ""
            )
            return [("yours", "accent"), (f" · {state}" if state else "", "muted")]
        flagged = sum(
            PANE_OF[self.rows.entries[at].role] == pane and flags[0].severity != "hint"
            for at, flags in self.rows.flags.items()
        )
        return [(f"{flagged} flagged", "warning")] if flagged else []

    def draw(self, width: int, height: int) -> tuple[list[Line], list[tuple[int, int, str]]]:
        """The panes and, on the last line, the folded ones; with where each of those stands."""
        wanted = [
            pane
            for pane in _ORDER
            if self.counts[pane]
            or pane == self.focus
            or (pane == 0 and not (self.search or self.flagged_only))
        ]
        first = self.scrollers[0]
        reach = max((at for at, row in enumerate(first.items[:12]) if row.at in self.rows.step), default=0)

        def step_lines(across: int) -> int:
            return sum(len(first.lines(at, across)) for at, row in enumerate(first.items[:12]) if at <= reach)

        for room in (height, height - 1):
            if self.zoomed:
                self.slots = [Slot(self.focus, 0, 0, width, room)]
            else:
                self.slots = arrange(
                    wanted,
                    self.focus,
                    lambda pane, across: self.scrollers[pane].natural(across, height),
                    step_lines,
                    width,
                    room,
                )
            folded = sorted(set(wanted) - {slot.pane for slot in self.slots})
            if not folded:
                break
        lines: list[Line] = [[] for _ in range(height)]
        reached = [0] * height
        for slot in self.slots:
            focused = slot.pane == self.focus
            title: Line = [
                (f"{slot.pane + 1} ", "accent" if focused else "muted"),
                (PANES[slot.pane][0], "accent bold" if focused else "bold"),
            ]
            box = self.scrollers[slot.pane].boxed(
                title,
                self._note(slot.pane),
                slot.width,
                slot.height,
                focused=focused,
                beyond=partial(self._marks, slot.pane),
            )
            for y, line in enumerate(box[: height - slot.y], slot.y):
                lines[y] += [(" " * (slot.x - reached[y]), ""), *line]
                reached[y] = slot.x + slot.width
        spots: list[tuple[int, int, str]] = []
        if folded:
            lines[-1], spots = self._tabs(folded, width)
        return lines, spots

    def _tabs(self, folded: list[int], width: int) -> tuple[Line, list[tuple[int, int, str]]]:
        marks = {pane: self._marks(pane, range(len(self.scrollers[pane].items))) for pane in folded}
        for letters, counted in ((9, True), (9, False), (5, False), (4, False), (2, False), (0, False)):
            line: Line = []
            spots = []
            for pane in folded:
                start = width_of(line) + 1
                count = f" ({self.counts[pane]})" if counted else ""
                line += [
                    (f" {pane + 1}", "accent"),
                    (f" {PANES[pane][0][:letters]}".rstrip(), ""),
                    (count, "muted"),
                ]
                line += [
                    *((f" {text[1]}", style) for text, style in marks[pane][:1]),
                    (" " * (letters > 5), ""),
                ]
                spots.append((start, width_of(line), str(pane + 1)))
            if width_of(line) <= width:
                break
        return fit(line, width), spots

    def at(self, x: int, y: int) -> tuple[int, int | None] | None:
        """The pane and the row at a point."""
        for slot in self.slots:
            if slot.x <= x < slot.x + slot.width and slot.y <= y < slot.y + slot.height:
                shown, line = self.scrollers[slot.pane].shown, y - slot.y - 1
                return slot.pane, shown[line] if 0 <= line < len(shown) else None
        return None
