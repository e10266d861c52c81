"""One pane: the rows of a role, with the developer's place among them."""

from collections import Counter
from collections.abc import Callable, Sequence

from textual.geometry import Size

from lastgood.model.report import Severity
from lastgood_tui.marks import SYMBOLS
from lastgood_tui.widgets.drawing import Drawing, delivery
from lastgood_tui.widgets.layout import BORDER, Claim
from lastgood_tui.widgets.row_list import RowList
from lastgood_tui.widgets.rows import DONE, NEXT, PANES, SINCE, WATCH_OUT, Row, pane_of
from lastgood_tui.widgets.text import Line, joined

_COUNTED_RULES = ("no-evidence", "no-date")
_LEAST_LINES = {NEXT: 3, DONE: 3, SINCE: 1}  # for the others, 2
_GLANCE = 4  # lines
_NEAR_TOP = 12  # rows among which the step stands, under its lead-ins


class Pane(RowList[Row]):
    drawing: Drawing

    def __init__(self, number: int) -> None:
        super().__init__("", self._row_lines)
        self.number, self.count = number, 0
        self.severities: Counter[Severity] = Counter()
        self._step_row, self._is_folded = 0, True
        self._flagged: list[tuple[int, Severity]] = []  # rows, with their worst flag

    def is_selectable(self, row: Row) -> bool:
        return row.at >= 0 or row.mark is not None

    @property
    def is_listed(self) -> bool:
        """Whether it has more than a placeholder."""
        return any(row.key for row in self.rows[:2])

    @property
    def is_on_step(self) -> bool:
        return self.number == NEXT and self.cursor == self._step_row

    def show(self, drawing: Drawing, rows: list[Row], heir: Callable[[str], str] | None) -> None:
        """`heir` gives the key that an entry has after this reload. It is None for another file."""
        report, was_on_step = drawing.report, self.is_on_step
        indexes = [row.at for row in rows[:_NEAR_TOP]]
        self._step_row = indexes.index(report.checkpoint.step) if report.checkpoint.step in indexes else 0
        is_untouched = self.cursor == self.nearest(0) and not (self.is_focused or self.top)
        if heir is None or is_untouched or (was_on_step and not self.skip):
            self.fill(rows, self._step_row, top=0)  # so that a new doubt or a new step comes into view
        else:
            places, key = {row.key: at for at, row in enumerate(rows)}, self.rows[self.cursor].key
            self.fill(rows, places[key] if key in places else places.get(heir(key)))
        self.drawing, self.count, flags = drawing, sum(map(self.is_selectable, rows)), report.flags
        self._flagged = [(at, flags[row.at][0].severity) for at, row in enumerate(rows) if row.at in flags]
        self.severities = Counter(severity for _, severity in self._flagged)
        self.severities.update(one.severity for one in report.findings if pane_of(one) == self.number)
        self.note = joined([self._about_step(), tally(self.severities, tuple(Severity))], "  ")
        rules = Counter(finding.rule for at, _ in self._flagged for finding in flags[rows[at].at])
        counted = filter(rules.get, _COUNTED_RULES)
        self.summary = joined([(f"{rules[rule]} {rule.replace('-', ' ')}", "muted")] for rule in counted)

    def _about_step(self) -> Line:
        report, key = self.drawing.report, self.app.keymap["edit_next"]
        if self.number != NEXT or not report.checkpoint.asks:
            return []
        if report.step_is_yours and report.facts.memory.step:
            return delivery(report, report.facts.memory.step)
        return [] if report.checkpoint.sure else [(f"a guess · {key} to choose", "warning")]

    def _lines(self, rows: Sequence[Row], width: int, most: int, is_folded: bool) -> int:
        height = 0
        for row in rows:
            if (height := height + len(self.drawing.lines(row, width, is_folded))) >= most:
                return most
        return height

    def claim(self, width: int, height: int, is_current: bool, is_vital: bool) -> Claim:
        """The room that this pane asks for, on a screen of this height."""
        width -= BORDER
        whole = max(1, self._lines(self.rows, width, height, is_folded=False))
        folded = max(1, self._lines(self.rows, width, height, is_folded=True))
        if self.is_on_step:
            wanted = self._lines(self.rows[: self._step_row + 1], width, height // 4, is_folded=False)
            wanted = max(wanted, min(folded, 2))
        elif is_current:
            wanted = min(whole, height // 2)
        else:
            lifted = [row for row in self.rows[:height] if row.is_lifted]
            wanted = min(folded, height // 2 if self.number == DONE else _GLANCE)
            wanted = max(wanted, self._lines(lifted, width, height // 2, is_folded=True))
        least = min(wanted, _LEAST_LINES.get(self.number, 2) if is_vital else _GLANCE)
        least = max(least, min(wanted, height // 4)) if is_current else least
        return Claim(
            pane=self.number,
            least=least + BORDER,
            wanted=wanted + BORDER,
            folded=folded + BORDER,
            whole=whole + BORDER,
            is_vital=is_vital,
            column=0 if self.number in (NEXT, WATCH_OUT) else None,
        )

    def draw(self, size: Size) -> list[Line]:
        width, height = size
        self._is_folded = self._lines(self.rows, width, height + 1, is_folded=False) > height
        style = "accent bold" if self.is_focused else "bold"
        self.title = [(f"{self.number} ", style if self.is_focused else "muted"), (PANES[self.number], style)]
        return super().draw(size)

    def _row_lines(self, row: Row, width: int) -> list[Line]:
        is_selected = row is self.rows[self.cursor] and self.is_focused
        return self.drawing.lines(row, width, self._is_folded and not is_selected)

    def cut_short(self, index: int, lines: list[Line], room: int) -> list[Line]:
        """An entry's reason stays in view."""
        reasons = self.drawing.reasons(self.rows[index], self.room.width, is_folded=True)
        if reasons and room > 1 and len(lines) - len(reasons) >= room:
            return [*lines[: room - 1], [(" … ", "muted"), *reasons[0][1:]]]
        return lines[:room]

    def beyond(self, rows: range) -> Line:
        doubts = tally(Counter(severity for at, severity in self._flagged if at in rows))
        return [*super().beyond(rows), *([(" ", ""), *doubts] if doubts else [])]


def tally(counts: Counter[Severity], shown: Sequence[Severity] = (Severity.ERROR, Severity.WARNING)) -> Line:
    return joined(([(f"{SYMBOLS[one]} {counts[one]}", one)] for one in shown if counts[one]), "  ")
