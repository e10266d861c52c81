"""How one row of a pane looks."""

from itertools import chain, takewhile, zip_longest

from lastgood.analysis.fate import all_of
from lastgood.analysis.results import witnessed
from lastgood.analysis.seen_checks import check_behind
from lastgood.arranging import depth_of
from lastgood.formatting import moment
from lastgood.model.checkpoint import Phase, Progress, Role, Shape
from lastgood.model.checks import CheckRun
from lastgood.model.instructions import Instruction
from lastgood.model.report import Proof, Report
from lastgood.rules.rule import age_of
from lastgood_tui.content.paragraphs import BREAK, Paragraph, lines_of
from lastgood_tui.content.rows import Row, Rows, doubts
from lastgood_tui.content.text import MAX_SHOWN, SPACE, Line, Run, fit, inline, joined, safe, spread, width_of
from lastgood_tui.marks import CHANGES, GUESS, STEP, symbol

_FOLDED, _FOLDED_STEP = 2, 4  # lines of an entry that is not selected
_DEEPEST = 4
_REPEATS = 3  # a finding on more entries than this gives its reason once, and its name beside the others
_BAR, _GAP = 8, 2  # cells
_TABLE = (Shape.ROW, Shape.HEADER)
_LONGEST_TABLE = 60  # rows that are worth measuring
_TERSE = 12  # cells up to which a value, such as "yes", means nothing without its column's name


def bar(tasks: Phase | Progress) -> Line:
    done, total = tasks.done, tasks.total
    filled = max(min(done, 1), _BAR * done // max(total, 1))
    return [("━" * filled, "ok"), ("─" * (_BAR - filled), "border"), (f" {done}/{total}", "muted")]


def seen_check(report: Report, index: int) -> CheckRun | None:
    """The last run of the check that an entry names or sums up."""
    entry, repository = report.checkpoint.entries[index], report.facts.repository
    named = witnessed(entry, repository)
    return named[0] if named else check_behind(entry, repository)


def delivery(report: Report, instruction: Instruction) -> Line:
    """That something is the developer's, and whether a run has been told."""
    if instruction.delivered:
        return [("yours", "accent"), (f" · delivered {moment(instruction.delivered, '%H:%M')}", "muted")]
    return [("yours", "accent"), (" · not delivered yet" if report.facts.hooked else "", "muted")]


class Drawing:
    def __init__(self, rows: Rows) -> None:
        self.rows, self.report, self.checkpoint = rows, rows.report, rows.checkpoint
        self._yours = {one.text.partition("\n")[0]: one for one in all_of(self.report.facts.memory)}
        self._drawn: dict[tuple[Row, int, bool, int], list[Line]] = {}
        self._widths: dict[int, list[int]] = {}  # of the columns of each table, by its first row

    def lines(self, row: Row, width: int, is_folded: bool, height: int = MAX_SHOWN) -> list[Line]:
        """An entry that is taller than `height` is cut short, so that its reasons stay in view."""
        if (key := (row, width, is_folded, height)) not in self._drawn:
            self._drawn[key] = self._draw(*key)
        return self._drawn[key]

    def _draw(self, row: Row, width: int, is_folded: bool, height: int) -> list[Line]:
        tag = bar(row.phase) if row.phase else []
        if (index := row.at) < 0:
            margin = [row.mark, SPACE] if row.mark else []
            return Paragraph(row.runs, margin, tag, 1 if is_folded and row.key else height).lines(width)
        entry = self.checkpoint.entries[index]
        indent = ("" if row.is_lifted else "  " * min(depth_of(self.checkpoint, index), _DEEPEST), "")
        said = [Paragraph([run], [indent, ("  ", "")]) for run in self._explained(index)]
        reasons = lines_of([one._replace(most=_FOLDED) for one in said[:1]] if is_folded else said, width)
        most = self._most_lines(index) if is_folded else max(1, height - len(reasons))
        margin, tag = [indent, self._mark(index), SPACE], tag or self._tag(index)
        edge = CHANGES[change.kind] if (change := self.rows.changes.get(entry.key)) else SPACE
        runs = self._runs(index, width - width_of([edge, *margin, SPACE]))
        *lines, last = Paragraph(runs, margin, tag, most, edge).lines(width)
        if not tag and self.report.standings and self.report.standings[index].perishable:
            age = age_of(entry, self.report.facts, self.rows.now)
            if width_of(last) + len(age) < width - 1:
                last = spread(last, [(age, "muted")], width - 1)
        return [*lines, last, *reasons]

    def _mark(self, index: int) -> Run:
        entry, mark = self.checkpoint.entries[index], symbol(self.report, index)
        if index == self.checkpoint.step and not doubts(self.report, index):
            return STEP if self.checkpoint.sure or self.report.step_is_yours else GUESS
        is_statement = entry.shape not in (Shape.HEADING, Shape.HEADER, Shape.CODE)
        return ("·", "muted") if mark == SPACE and is_statement else mark

    def _most_lines(self, index: int) -> int:
        entry = self.checkpoint.entries[index]
        if index == self.checkpoint.step:
            return _FOLDED_STEP
        is_minor = entry.state is not None or entry.depth or entry.role in (Role.NEXT, Role.ARTIFACTS)
        return 1 if is_minor and not doubts(self.report, index) else _FOLDED

    def _explained(self, index: int) -> list[Run]:
        """The reasons that stand under an entry."""
        findings = doubts(self.report, index)
        said = (one for one in findings if len(one.marks) <= _REPEATS or min(one.marks) == index)
        return [(safe(finding.marks[index]), finding.severity) for finding in said]

    def _tag(self, index: int) -> Line:
        """What stands at the right edge: a flag that has no line of its own, whose it is, or its check."""
        report, entry = self.report, self.checkpoint.entries[index]
        if index == self.checkpoint.step and not doubts(report, index):
            return []
        if report.proof(index) == Proof.PASSED and (seen := seen_check(report, index)):
            return [(f"seen {moment(seen.time, '%H:%M')}", "ok")]
        flags = [] if self._explained(index) else report.flags.get(index, [])
        flag: Line = [(finding.rule.replace("-", " "), finding.severity) for finding in flags[:1]]
        if yours := self._yours.get(entry.text):
            return joined([flag, delivery(report, yours)])
        return [("evidence found", "accent")] if report.offered_evidence(index) else flag

    def _runs(self, index: int, width: int) -> list[Run]:
        checkpoint, entry = self.checkpoint, self.checkpoint.entries[index]
        redactor, is_step = checkpoint.redactor, index == checkpoint.step
        if entry.shape == Shape.CODE:
            lines = redactor.mask(entry.text[:MAX_SHOWN]).split("\n")
            return list(chain.from_iterable((BREAK, (line, "code")) for line in lines))[1:]
        if is_step and self.report.step_is_yours:  # word for word, with no markup taken out
            return [(safe(redactor.mask(entry.text)), "bold")]
        style = "bold" if is_step and checkpoint.sure else ""
        if entry.shape in (Shape.HEADING, Shape.HEADER) and not is_step:
            style = "muted bold"
        elif entry.shape == Shape.COMMENT or (entry.is_closed and entry.role == Role.NEXT):
            style = "muted"
        if entry.shape in _TABLE:
            return self._table_row(index, width, style)
        runs = [(entry.box, "muted")] if entry.is_closed or entry.role != Role.NEXT else []
        label_above = checkpoint.entries[index - 1].label if entry.depth else ""
        if entry.label not in ("", label_above) and not is_step:
            runs.append((f"{safe(entry.label)}: ", "muted"))
        runs += inline(entry.text, redactor, style, entry.label)
        for at in () if entry.is_closed else filter(self.rows.is_folded_field, checkpoint.family(index)[1:]):
            field = safe(redactor.mask(checkpoint.entries[at].full)).replace(": ", ":\xa0")
            runs.append((f"  {field}", "muted"))
        return runs

    def _cells(self, index: int, style: str = "") -> list[tuple[Run, ...]]:
        text, redactor = self.checkpoint.entries[index].text[:MAX_SHOWN], self.checkpoint.redactor
        return [inline(cell, redactor, style) for cell in redactor.mask(text).split(" | ")]

    def _measure_columns(self, first: int) -> list[int]:
        entries = self.checkpoint.entries[first + 1 : first + _LONGEST_TABLE]
        length = len(list(takewhile(lambda entry: entry.shape == Shape.ROW, entries)))
        columns = zip_longest(*map(self._cells, range(first, first + length + 1)), fillvalue=())
        return [max(map(width_of, column)) + _GAP for column in columns]

    def _table_row(self, index: int, width: int, style: str) -> list[Run]:
        """In columns where those fit, else as cells of which the short ones carry their column's name."""
        entries, cells, first = self.checkpoint.entries, self._cells(index, style), index
        while first and entries[first].shape == Shape.ROW and entries[first - 1].shape in _TABLE:
            first -= 1
        widths = self._widths[first] = self._widths.get(first) or self._measure_columns(first)
        if index - first < _LONGEST_TABLE and sum(widths) - _GAP <= width:
            return [*chain(*map(fit, cells[:-1], widths, strict=False), cells[-1])]
        names = self._cells(first, "muted") if entries[first].shape == Shape.HEADER else []
        if index != first and len(names) == len(cells) > 2:
            for at in range(1, len(cells)):
                if 0 < width_of(cells[at]) <= _TERSE:
                    cells[at] = (*names[at], (": ", "muted"), *cells[at])
        return joined(cells, " │ ")
