"""One pane: the rows of a role, with the developer's place among them."""

from collections import Counter
from collections.abc import Callable, Sequence

from textual.geometry import Size

from lastgood.model.report import Severity
from lastgood_tui.content.drawing import Drawing, delivery
from lastgood_tui.content.layout import BORDER, Claim, Rank
from lastgood_tui.content.rows import DONE, NEXT, PANES, SINCE, WATCH_OUT, Row, findings_in
from lastgood_tui.content.text import SPACE, Line, joined, spaced
from lastgood_tui.marks import DOUBTS, counted
from lastgood_tui.widgets.row_list import RowList

_COUNTED_RULES = ("no-evidence", "no-date")
_LEAST_LINES = {NEXT: 3, DONE: 3, SINCE: 1}  # for the others, 2
_GLANCE = 4  # lines


class Pane(RowList[Row]):
    drawing: Drawing

    def __init__(self, number: int) -> None:
        super().__init__("", self._row_lines)
        self.number, self.count, (self.caption, self.roles) = number, 0, PANES[number]
        self.severities: Counter[Severity] = Counter()
        self._step_row, self._is_folded = 0, True
        self._flagged: dict[int, Severity] = {}  # rows, with their worst flag

    def is_selectable(self, row: Row) -> bool:
        return row.at >= 0 or row.mark is not None

    @property
    def is_listed(self) -> bool:
        """Whether it has more than a placeholder."""
        return any(row.key for row in self.rows)

    @property
    def is_on_step(self) -> bool:
        return self.number == NEXT and self.cursor == self._step_row

    def show(self, drawing: Drawing, rows: list[Row], heir: Callable[[str], str] | None) -> None:
        """`heir` gives the key that an entry has after this reload. It is None for another file."""
        report, was_on_step, flags = drawing.report, self.is_on_step, drawing.report.flags
        if self.number == NEXT:
            self._step_row = next((at for at, row in enumerate(rows) if row.at == report.checkpoint.step), 0)
        is_untouched = self.cursor == self.nearest(0) and not (self.is_focused or self.top)
        if heir is None or is_untouched or (was_on_step and not self.top):
            self.fill(rows, self._step_row, top=0)  # so that a new doubt or a new step comes into view
        else:
            places, key = {row.key: at for at, row in enumerate(rows)}, self.rows[self.cursor].key
            self.fill(rows, places[key] if key in places else places.get(heir(key)))
        self.drawing, self.count = drawing, len(list(filter(self.is_selectable, rows)))
        self._flagged = {at: flags[row.at][0].severity for at, row in enumerate(rows) if row.at in flags}
        on_file = (finding.severity for finding in findings_in(report, self.number))
        self.severities = Counter([*self._flagged.values(), *on_file])
        self.note = joined([self._about_step(), spaced(counted(self.severities, Severity))], "  ")
        rules = Counter(finding.rule for at in self._flagged for finding in flags[rows[at].at])
        named = filter(rules.get, _COUNTED_RULES)
        self.summary = joined([(f"{rules[rule]} {rule.replace('-', ' ')}", "muted")] for rule in named)

    def _about_step(self) -> Line:
        report, key = self.drawing.report, self.app.keymap["edit_next"]
        if self.number != NEXT or not report.checkpoint.asks:
            return []
        if report.step_is_yours and report.facts.memory.step:
            return delivery(report, report.facts.memory.step)
        return [] if report.checkpoint.sure else [(f"a guess · {key} to choose", "warning")]

    def tab(self, is_short: bool) -> Line:
        """What stands for the pane when it has no room."""
        name = self.caption.split()[0] if is_short or self.number == SINCE else self.caption
        length = [(str(self.count), "muted")] if self.count > 1 and not is_short else []
        note = counted(self.severities)[:1] or length
        return [*spaced([(f" {self.number}", "accent"), (name, ""), *note], " "), SPACE]

    def _rank(self) -> Rank:
        is_first_look = self.number == NEXT or (self.number in (WATCH_OUT, SINCE) and self.count)
        if is_first_look or self.severities[Severity.ERROR]:
            return Rank.URGENT
        if self.severities[Severity.WARNING]:
            return Rank.DOUBTED
        return Rank.DONE if self.number == DONE else Rank.OTHER

    def _lines(self, rows: Sequence[Row], width: int, most: int, is_folded: bool) -> int:
        height = 0
        for row in rows:
            if (height := height + len(self.drawing.lines(row, width, is_folded))) >= most:
                return most
        return height

    def claim(self, width: int, height: int, is_current: bool) -> Claim:
        """The room that this pane asks for, on a screen of this height."""
        width, rank = width - BORDER, Rank.CURRENT if is_current else self._rank()
        folded = self._lines(self.rows, width, height, is_folded=True)
        whole = self._lines(self.rows, width, height, is_folded=False) if folded < height else height
        if self.is_on_step:
            checkpoint = self.drawing.checkpoint  # the step, its lead-ins and sub-items, and a doubt after it
            end = self._step_row + (1 if checkpoint.step is None else len(checkpoint.family(checkpoint.step)))
            shown = self.rows[: end + 1 if self._flagged.get(end) in DOUBTS else end]
            wanted = max(self._lines(shown, width, height // 2, is_folded=False), min(folded, 2))
        elif is_current:
            wanted = min(whole, height // 2)
        else:
            lifted = [row for row in self.rows[:height] if row.is_lifted]
            wanted = min(folded, height // 2 if self.number == DONE else _GLANCE)
            wanted = max(wanted, self._lines(lifted, width, height // 2, is_folded=True))
        least = _GLANCE if rank == Rank.OTHER else _LEAST_LINES.get(self.number, 2)
        least = min(wanted, max(least, height // 4) if is_current else least)
        return Claim(self.number, rank, *(lines + BORDER for lines in (least, wanted, folded, whole)))

    def draw(self, size: Size) -> list[Line]:
        heights = (self._lines(self.rows, size.width, size.height + 1, folded) for folded in (True, False))
        self._is_folded = any(height > size.height for height in heights)
        style = "accent bold" if self.is_focused else "bold"
        self.title = [(f"{self.number} ", style if self.is_focused else "muted"), (self.caption, style)]
        return super().draw(size)

    def _row_lines(self, row: Row, width: int) -> list[Line]:
        if self._is_folded and row is self.rows[self.cursor] and self.is_focused:
            return self.drawing.lines(row, width, False, self.room.height)
        return self.drawing.lines(row, width, self._is_folded)

    def beyond(self, rows: range) -> Line:
        doubts = counted(Counter(severity for at, severity in self._flagged.items() if at in rows))
        return joined([super().beyond(rows), spaced(doubts)], " ")
