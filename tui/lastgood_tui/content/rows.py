"""Which rows each pane of a report has, and in what order."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from lastgood.arranging import labelled, step_first
from lastgood.formatting import count, span
from lastgood.model.checkpoint import Phase, Role, Shape, Syntax
from lastgood.model.checks import CheckRun
from lastgood.model.memory import Change, ChangeKind
from lastgood.model.report import Finding, Report, Severity
from lastgood_tui.content.text import SPACE, Line, Run, inline, joined, safe
from lastgood_tui.marks import CHANGES, DOUBTS, SYMBOLS

SINCE, NEXT, WATCH_OUT, DONE, GOAL, DECISIONS, RULED_OUT, OPEN, MORE = range(9)  # also their keys
PANES = {  # the title of each, and its roles. A new entry gets the first.
    NEXT: ("Next step", [Role.NEXT]),
    WATCH_OUT: ("Watch out", [Role.WATCH_OUT]),
    DONE: ("Done", [Role.DONE, Role.EVIDENCE]),
    SINCE: ("Since this was written", []),
    GOAL: ("Goal", [Role.GOAL]),
    DECISIONS: ("Decisions", [Role.DECISIONS]),
    RULED_OUT: ("Ruled out", [Role.DEAD_ENDS]),
    OPEN: ("Open", [Role.OPEN]),
    MORE: ("More", [Role.NOTES, Role.ARTIFACTS]),
}
PANE_OF = {role: pane for pane, (_, roles) in PANES.items() for role in roles}
_PANE_OF_RULE = {"behind": SINCE, "failing-check": SINCE, "no-next-step": NEXT}
_NO_MARKUP = str.maketrans("", "", "*`")
_FOLDED, _OPEN = ("▸", "muted"), ("▾", "muted")
_SHORT_FIELD = 24  # characters up to which a record's field shares the record's row


class Row(NamedTuple):
    key: str  # the same after a reload
    at: int = -1  # the entry's index
    runs: tuple[Run, ...] = ()  # what a row that is no entry shows
    mark: Run | None = None  # such a row can be selected if it has one
    phase: Phase | None = None
    is_lifted: bool = False  # it stands above the file's order, as a doubt or a change


class Filter(NamedTuple):
    search: str = ""
    flagged_only: bool = False


def doubts(report: Report, index: int) -> list[Finding]:
    return [finding for finding in report.flags.get(index, ()) if finding.severity != Severity.HINT]


def findings_in(report: Report, pane: int | None) -> list[Finding]:
    """The findings on the whole file that a pane shows and counts. Those of no pane are in the header."""
    return [one for one in report.findings if not one.marks and _PANE_OF_RULE.get(one.rule) == pane]


def check_line(check: CheckRun, now: float) -> Line:
    passed = f" {check.counts[0]} passed" if check.counts else " passed"
    outcome = (passed, "ok") if check.passed else (" failed", "error")
    return [(safe(check.command), "code"), outcome, (f" {span(now - check.time)} ago", "muted")]


def _since_rows(report: Report, now: float) -> list[Row]:
    """What happened after the checkpoint was written. Outside git there may still be checks."""
    since, rows = report.facts.repository and report.facts.repository.since, []
    marks = {one.rule: (SYMBOLS[one.severity], one.severity) for one in findings_in(report, SINCE)}
    if since and since.commits:
        last = ", the last" if len(since.commits) > 1 else ":"
        text = f'{count(len(since.commits), "commit")}{last} "{safe(since.commits[0].subject)}"'
        rows.append(Row("commits", runs=((text, ""),), mark=marks.pop("behind", SPACE)))
    parts = [[(f"{count(len(since.files), 'file')} not committed", "")]] if since and since.files else []
    parts += [check_line(one, now) for one in sorted(report.last_checks, key=lambda one: bool(one.passed))]
    if parts:
        rows.append(Row("work", runs=tuple(joined(parts)), mark=next(iter(marks.values()), SPACE)))
    if edits := report.facts.memory.instructions:
        told = sum(1 for edit in edits if edit.delivered)
        runs = ((f"{count(len(edits), 'edit')} of yours", "accent"), (f" · {told} delivered", "muted"))
        rows.append(Row("edits", runs=runs, mark=SPACE))
    return rows or ([Row("nothing", runs=(("No commit and no changed file.", "muted"),))] if since else [])


class Rows:
    def __init__(self, report: Report, unread: tuple[Change, ...], now: float) -> None:
        self.report, self.checkpoint, self.now = report, report.checkpoint, now
        self.changes = {change.new.key: change for change in unread if change.new}
        self._removed = [change.old for change in unread if change.old and not change.new]
        phases = self.checkpoint.phases  # one list of boxes in a handoff is no phase
        self._phases = {one.section: one for one in phases if self.checkpoint.is_plan or len(phases) > 1}

    def by_pane(self, shown: Filter, unfolded: Collection[str]) -> dict[int, list[Row]]:
        """`unfolded` has the keys of the finished phases that the developer has opened."""
        entries, wanted = self.checkpoint.entries, shown.search.lower().translate(_NO_MARKUP)
        indexes: dict[int, list[int]] = {pane: [] for pane in PANES}
        for index, entry in enumerate(entries):
            if entry.current and self._is_shown(index, wanted, shown.flagged_only):
                indexes[PANE_OF[entry.role]].append(index)
        panes = {NEXT: list(self._labelled(step_first(self.checkpoint, indexes.pop(NEXT)), None))}
        lifted = {} if any(shown) else self._lifted()
        for pane, listed in indexes.items():
            first = sorted(lifted.keys() & listed, key=lambda index: (lifted[index], index))
            rest = self._labelled([at for at in listed if at not in lifted], None if any(shown) else unfolded)
            panes[pane] = [*(Row(entries[at].key, at, is_lifted=True) for at in first), *rest]
        if not any(shown):
            panes[SINCE] = _since_rows(self.report, self.now)
            for old in self._removed:
                rows = panes[PANE_OF[old.role]]
                runs = inline(old.full, self.checkpoint.redactor, "muted strike")
                at = len(rows) if old.role == Role.NEXT else sum(1 for row in rows if row.is_lifted)
                rows.insert(at, Row(f"-{old.key}", runs=runs, mark=CHANGES[ChangeKind.REMOVED]))
        return panes

    def _is_shown(self, index: int, wanted: str, flagged_only: bool) -> bool:
        entry = self.checkpoint.entries[index]
        if flagged_only and index not in self.report.flags:
            return False
        if wanted:
            return wanted in entry.full.lower().translate(_NO_MARKUP)
        return not self.is_folded_field(index)

    def is_folded_field(self, index: int) -> bool:
        """A field with no row of its own: a short one, which shares its record's row, or any of a closed record."""
        entry = self.checkpoint.entries[index]
        if entry.syntax == Syntax.TEXT or not entry.depth:
            return False
        is_minor = len(entry.text) < _SHORT_FIELD or self.checkpoint.entries[entry.parent].is_closed
        return is_minor and index not in self.report.flags and entry.key not in self.changes

    def _lifted(self) -> dict[int, int]:
        """The entries that come first in their pane, with their rank: errors, warnings, then changes in Done."""
        entries = enumerate(self.checkpoint.entries) if self.changes else ()
        changed = (at for at, one in entries if one.key in self.changes and PANE_OF[one.role] == DONE)
        ranks = dict.fromkeys(changed, len(DOUBTS))
        worst = ((at, findings[0].severity) for at, findings in self.report.flags.items())
        return ranks | {at: DOUBTS.index(severity) for at, severity in worst if severity in DOUBTS}

    def _phase_of(self, section: int) -> Phase | None:
        while self._phases and section >= 0 and section not in self._phases:
            section = self.checkpoint.sections[section].parent
        return self._phases.get(section)

    def _label(self, text: str) -> tuple[Run, ...]:
        return inline(text, self.checkpoint.redactor, "muted bold")

    def _labelled(self, indexes: list[int], unfolded: Collection[str] | None) -> Iterator[Row]:
        """Entries under the labels of their sections, where those add something.

        A finished phase is one row, unless it is `unfolded`. With None, nothing is folded.
        """
        entries, sections = self.checkpoint.entries, self.checkpoint.sections
        last_phase, listed = None, set(indexes)
        for label, index in labelled(self.checkpoint, indexes):
            entry, own_phase = entries[index], None
            if phase := self._phase_of(entry.section):
                name, mark = sections[phase.section].label, None
                if unfolded is not None and phase.done == phase.total:
                    mark = _OPEN if f"#{name}" in unfolded else _FOLDED
                is_heading = entry.shape == Shape.HEADING and entry.text == name
                if phase is not last_phase and is_heading and not mark:
                    own_phase = phase  # its heading is an entry, and carries the bar
                elif phase is not last_phase:
                    yield Row(f"#{name}", runs=self._label(name), mark=mark, phase=phase)
                last_phase, label = phase, "" if label == name.replace("_", " ") else label
                if mark == _FOLDED:
                    continue
            repeats_pane = index == indexes[0] and entry.role == Role.NEXT
            if label and not (repeats_pane and not sections[entry.section].says_more):
                yield Row(f"#{entry.section}", runs=self._label(label))
            if entry.parent >= 0 and entry.parent not in listed and entries[entry.parent].role == entry.role:
                listed.add(entry.parent)  # it was lifted or filtered out, and its sub-items still need it
                yield Row(f"^{entry.parent}", runs=self._label(entries[entry.parent].full))
            yield Row(entry.key, index, phase=own_phase)
