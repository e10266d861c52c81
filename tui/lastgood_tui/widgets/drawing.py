"""How one row of a pane looks."""

from lastgood.analysis.fate import all_of
from lastgood.analysis.results import witnessed
from lastgood.analysis.seen_checks import check_behind
from lastgood.arranging import depth_of
from lastgood.formatting import moment
from lastgood.model.checkpoint import Role, Shape, Syntax
from lastgood.model.checks import CheckRun
from lastgood.model.instructions import Instruction
from lastgood.model.memory import ChangeKind
from lastgood.model.report import Proof, Report
from lastgood.rules.rule import age_of
from lastgood_tui.marks import symbol
from lastgood_tui.widgets.rows import Row, Rows, bar, doubts
from lastgood_tui.widgets.tables import Tables
from lastgood_tui.widgets.text import MAX_SHOWN, Line, Run, inline, joined, safe, spread, width_of, wrap

CHANGE_MARKS = {
    ChangeKind.ADDED: ("+", "ok"),
    ChangeKind.REWORDED: ("~", "accent"),
    ChangeKind.MOVED: (">", "accent"),
    ChangeKind.TICKED: ("~", "accent"),
    ChangeKind.REMOVED: ("-", "error"),
}
STEP, GUESS = ("→", "accent bold"), ("≈", "warning bold")
OTHER_MARKS = (
    (*STEP, "the next step"),
    (*GUESS, "a guess at the next step: the file does not state one"),
    ("+ ~ > -", "ok", "added, reworded, moved or removed since you last marked the changes as seen"),
    ("3h, ~3h", "muted", "its age, by its stated date or by when it was written"),
)
_FOLDED, _FOLDED_STEP = 2, 4  # lines of an entry that is not selected
_DEEPEST = 4
_REPEATS = 3  # a finding on more entries than this gives its reason once, and its name beside the others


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
    def __init__(self, rows: Rows, now: float) -> None:
        self.rows, self.report, self.checkpoint, self.now = rows, rows.report, rows.checkpoint, now
        self._tables = Tables(self.checkpoint)
        self._drawn: dict[tuple[Row, int, bool], list[Line]] = {}
        self._firsts = {id(finding): min(finding.marks, default=0) for finding in self.report.findings}
        self._yours = {one.text.partition("\n")[0]: one for one in all_of(self.report.facts.memory)}

    def lines(self, row: Row, width: int, is_folded: bool) -> list[Line]:
        key = (row, width, is_folded)
        if key not in self._drawn:
            self._drawn[key] = self._entry(row, width, is_folded) if row.at >= 0 else self._other(*key)
        return self._drawn[key]

    def _other(self, row: Row, width: int, is_folded: bool) -> list[Line]:
        margin = ((" ", ""), row.mark, (" ", "")) if row.mark else ((" ", ""),)
        runs = row.runs or inline(row.label, self.checkpoint.redactor, "muted bold")
        if row.phase:
            return [spread([*margin, *runs], bar(row.phase.done, row.phase.total), width - 1)]
        return wrap(runs, width - 1, margin, 1 if is_folded and row.key else MAX_SHOWN)

    def _mark(self, index: int) -> Run:
        entry, mark = self.checkpoint.entries[index], symbol(self.report, index)
        if index == self.checkpoint.step and not doubts(self.report, index):
            return STEP if self.checkpoint.sure or self.report.step_is_yours else GUESS
        if mark[0] == " " and entry.shape not in (Shape.HEADING, Shape.HEADER, Shape.CODE):
            return ("·", "muted")
        return mark

    def _indent(self, row: Row) -> str:
        return "" if row.is_lifted else "  " * min(depth_of(self.checkpoint, row.at), _DEEPEST)

    def _entry(self, row: Row, width: int, is_folded: bool) -> list[Line]:
        index, entry = row.at, self.checkpoint.entries[row.at]
        change = self.rows.changes.get(entry.key)
        edge = CHANGE_MARKS[change.kind] if change else (" ", "")
        margin = (edge, (self._indent(row), ""), self._mark(index), (" ", ""))
        most, room = self._most_lines(index) if is_folded else MAX_SHOWN, width - 1
        if entry.shape == Shape.CODE:
            texts = self.checkpoint.redactor.redact(entry.text[:MAX_SHOWN]).split("\n")
            margins = (margin, *[((" " * width_of(margin), ""),)] * len(texts))
            pairs = zip(texts[: most + 1], margins, strict=False)
            lines = [line for text, left in pairs for line in wrap(((safe(text), "code"),), room, left)]
            lines = lines if len(lines) <= most else [*lines[: most - 1], [*lines[most - 1], (" …", "muted")]]
        else:
            lines = wrap(tuple(self._runs(index, room - width_of(margin))), room, margin, most)
        if tag := bar(row.phase.done, row.phase.total) if row.phase else self._tag(index):
            fits = width_of(lines[-1]) + width_of(tag) < room or is_folded
            *lines, last = lines if fits else [*lines, [(" ", "")]]
            lines = [*lines, spread(last, tag, room)]
        elif (age := self._age(index)) and width_of(lines[-1]) + len(age) < room:
            lines = [*lines[:-1], spread(lines[-1], [(age, "muted")], room)]
        return [*lines, *self.reasons(row, width, is_folded)]

    def _most_lines(self, index: int) -> int:
        entry = self.checkpoint.entries[index]
        if index == self.checkpoint.step:
            return _FOLDED_STEP
        is_minor = entry.state is not None or entry.depth or entry.role in (Role.NEXT, Role.ARTIFACTS)
        return 1 if is_minor and not doubts(self.report, index) else _FOLDED

    def _explained(self, index: int) -> list[tuple[str, str]]:
        """The reasons that stand under an entry."""
        return [
            (safe(finding.marks[index]), finding.severity)
            for finding in doubts(self.report, index)
            if len(finding.marks) <= _REPEATS or self._firsts[id(finding)] == index
        ]

    def reasons(self, row: Row, width: int, is_folded: bool) -> list[Line]:
        said = self._explained(row.at) if row.at >= 0 else []
        if not said:
            return []
        margin = ((f"   {self._indent(row)}", ""),)
        if is_folded:
            return wrap((said[0],), width - 1, margin, _FOLDED)
        return [line for run in said for line in wrap((run,), width - 1, margin)]

    def _tag(self, index: int) -> Line:
        """What stands at the right edge: a flag that has no line of its own, whose it is, or its check."""
        report, entry = self.report, self.checkpoint.entries[index]
        if index == self.checkpoint.step and not doubts(report, index):
            return []
        if report.proof(index) == Proof.PASSED and (seen := seen_check(report, index)):
            return [(f"seen {moment(seen.time, '%H:%M')}", "ok")]
        parts: list[Line] = []
        if (flags := report.flags.get(index)) and not self._explained(index):
            parts.append([(flags[0].rule.replace("-", " "), flags[0].severity)])
        if yours := self._yours.get(entry.text):
            parts.append(delivery(report, yours))
        elif report.offered_evidence(index):
            parts.append([("evidence found", "accent")])
        return joined(parts)

    def _age(self, index: int) -> str:
        is_perishable = self.report.standings and self.report.standings[index].perishable
        return age_of(self.checkpoint.entries[index], self.report.facts, self.now) if is_perishable else ""

    def _runs(self, index: int, width: int) -> list[Run]:
        checkpoint, entry = self.checkpoint, self.checkpoint.entries[index]
        redactor, is_step = checkpoint.redactor, index == checkpoint.step
        if is_step and self.report.step_is_yours:  # word for word, with no markup taken out
            return [(safe(redactor.mask(entry.text)), "bold")]
        style = "bold" if is_step and checkpoint.sure else ""
        if entry.shape in (Shape.HEADING, Shape.HEADER) and not is_step:
            style = "muted bold"
        elif entry.shape == Shape.COMMENT or (entry.is_closed and entry.role == Role.NEXT):
            style = "muted"
        if entry.shape in (Shape.ROW, Shape.HEADER) and " | " in entry.text:
            return self._tables.runs(index, width, style)
        runs = [(entry.box, "muted")] if entry.is_closed or entry.role != Role.NEXT else []
        repeats_label = entry.depth and checkpoint.entries[index - 1].label == entry.label
        if entry.label and not (is_step or repeats_label):
            runs.append((f"{safe(entry.label)}: ", "muted"))
        runs += inline(entry.text, redactor, style, entry.label)
        fields = checkpoint.family(index)[1:] if entry.syntax != Syntax.TEXT else ()
        for at in filter(self.rows.is_short_field, fields):
            field = safe(redactor.mask(checkpoint.entries[at].full)).replace(": ", ":\xa0")
            runs.append((f"  {field}", "muted"))
        return runs
