"""Which rows each pane of a report has, and in what order."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from lastgood.arranging import labelled, step_first
from lastgood.formatting import count, span
from lastgood.model.checkpoint import Phase, Role, Shape, Syntax
from lastgood.model.memory import Change
from lastgood.model.report import Finding, Report, Severity
from lastgood_tui.marks import SYMBOLS
from lastgood_tui.widgets.text import Line, Run, inline, joined, safe

SINCE, NEXT, WATCH_OUT, DONE, GOAL, DECISIONS, RULED_OUT, OPEN, MORE = range(9)  # also their keys
PANES = {
    NEXT: "Next step",
    WATCH_OUT: "Watch out",
    DONE: "Done",
    SINCE: "Since this was written",
    GOAL: "Goal",
    DECISIONS: "Decisions",
    RULED_OUT: "Ruled out",
    OPEN: "Open",
    MORE: "More",
}
PANE_OF = {  # a pane's first role is the one that a new entry gets
    Role.NEXT: NEXT,
    Role.WATCH_OUT: WATCH_OUT,
    Role.DONE: DONE,
    Role.EVIDENCE: DONE,
    Role.GOAL: GOAL,
    Role.DECISIONS: DECISIONS,
    Role.DEAD_ENDS: RULED_OUT,
    Role.OPEN: OPEN,
    Role.NOTES: MORE,
    Role.ARTIFACTS: MORE,
}
_PANE_OF_RULE = {"behind": SINCE, "failing-check": SINCE, "no-next-step": NEXT}
_NO_MARKUP = str.maketrans("", "", "*`")
_SHORT_FIELD = 24  # characters up to which a record's field shares the record's row
_BAR = 8


class Row(NamedTuple):
    key: str  # the same after a reload
    at: int = -1  # the entry's index
    runs: tuple[Run, ...] = ()  # what a row that is no entry shows
    mark: Run | None = None  # such a row can be selected if it has one
    label: str = ""  # or it is a section's label, in the file's words
    phase: Phase | None = None
    is_lifted: bool = False  # it stands above the file's order, as a doubt or a change


class Filter(NamedTuple):
    search: str = ""
    flagged_only: bool = False


def bar(done: int, total: int) -> Line:
    filled = max(min(done, 1), _BAR * done // max(total, 1))
    return [("━" * filled, "ok"), ("─" * (_BAR - filled), "border"), (f" {done}/{total}", "muted")]


def doubts(report: Report, index: int) -> list[Finding]:
    return [finding for finding in report.flags.get(index, ()) if finding.severity != Severity.HINT]


def pane_of(finding: Finding) -> int | None:
    """The pane that shows and counts a finding on the whole file. The header has the others."""
    return None if finding.marks else _PANE_OF_RULE.get(finding.rule)


def since_rows(report: Report, now: float) -> list[Row]:
    """What happened after the checkpoint was written. Outside git there may still be checks."""
    repository, rows = report.facts.repository, []
    since = repository.since if repository else None
    findings = (finding for finding in report.findings if pane_of(finding) == SINCE)
    flags = {finding.rule: (SYMBOLS[finding.severity], finding.severity) for finding in findings}
    mark = flags.get("behind", (" ", ""))
    if since and since.commits:
        last = ", the last" if len(since.commits) > 1 else ":"
        text = f'{count(len(since.commits), "commit")}{last} "{safe(since.commits[0].subject)}"'
        rows.append(Row("commits", runs=((text, ""),), mark=mark))
        mark = (" ", "")
    parts = [[(f"{count(len(since.files), 'file')} not committed", "")]] if since and since.files else []
    for check in sorted(report.last_checks, key=lambda check: bool(check.passed)):
        outcome = (" passed", "ok") if check.passed else (" failed", "error")
        parts.append([(safe(check.command), "code"), outcome, (f" {span(now - check.time)} ago", "muted")])
    if parts:
        rows.append(Row("work", runs=tuple(joined(parts)), mark=flags.get("failing-check", mark)))
    if edits := report.facts.memory.instructions:
        told = sum(edit.delivered is not None for edit in edits)
        runs = ((f"{count(len(edits), 'edit')} of yours", "accent"), (f" · {told} delivered", "muted"))
        rows.append(Row("edits", runs=runs, mark=(" ", "")))
    return rows or ([Row("nothing", runs=(("No commit and no changed file.", "muted"),))] if since else [])


class Rows:
    def __init__(self, report: Report, unread: tuple[Change, ...]) -> None:
        self.report, self.checkpoint, self.unread = report, report.checkpoint, unread
        self.changes = {change.new.key: change for change in unread if change.new}
        phases = self.checkpoint.phases  # one list of boxes in a handoff is no phase
        self._phases = {one.section: one for one in phases if self.checkpoint.is_plan or len(phases) > 1}

    def by_pane(self, shown: Filter, unfolded: Collection[str], now: float) -> dict[int, list[Row]]:
        """`unfolded` has the keys of the finished phases that the developer has opened."""
        indexes: dict[int, list[int]] = {pane: [] for pane in PANES}
        for index in self._matching(shown):
            indexes[PANE_OF[self.checkpoint.entries[index].role]].append(index)
        lifted = {} if any(shown) else self._lifted()
        panes = {}
        for pane, listed in indexes.items():
            if pane == NEXT:
                panes[pane] = list(self._labelled(step_first(self.checkpoint, listed), unfolded))
            else:
                first = sorted(lifted.keys() & listed, key=lambda index: (lifted[index], index))
                rest = self._labelled([at for at in listed if at not in lifted], unfolded, any(shown))
                panes[pane] = [*(Row(self.key(index), index, is_lifted=True) for index in first), *rest]
        if not any(shown):
            panes[SINCE] = since_rows(self.report, now)
            for old in (change.old for change in self.unread if change.old and not change.new):
                rows = panes[PANE_OF[old.role]]
                runs = inline(old.full, self.checkpoint.redactor, "muted strike")
                at = len(rows) if old.role == Role.NEXT else sum(row.is_lifted for row in rows)
                rows.insert(at, Row(f"-{old.key}", runs=runs, mark=("-", "error")))
        return panes

    def key(self, index: int) -> str:
        return self.checkpoint.entries[index].key

    def _matching(self, shown: Filter) -> Iterator[int]:
        wanted = shown.search.lower().translate(_NO_MARKUP)
        for index, entry in enumerate(self.checkpoint.entries):
            if not entry.current or (shown.flagged_only and index not in self.report.flags):
                continue
            if wanted:
                if wanted in entry.full.lower().translate(_NO_MARKUP):
                    yield index
            elif not (entry.depth and (self.is_short_field(index) or self._is_in_closed_record(index))):
                yield index

    def _is_in_closed_record(self, index: int) -> bool:
        entry = self.checkpoint.entries[index]
        is_closed = entry.syntax != Syntax.TEXT and self.checkpoint.entries[entry.parent].is_closed
        return is_closed and index not in self.report.flags and entry.key not in self.changes

    def is_short_field(self, index: int) -> bool:
        """A short field of a record, such as its id, which shares the record's row."""
        entry = self.checkpoint.entries[index]
        is_short = entry.syntax != Syntax.TEXT and entry.depth > 0 and len(entry.text) < _SHORT_FIELD
        return is_short and index not in self.report.flags and entry.key not in self.changes

    def _lifted(self) -> dict[int, int]:
        """The entries that come first in their pane, with their rank: errors, warnings, then changes in Done."""
        entries = enumerate(self.checkpoint.entries) if self.changes else ()
        changed = (at for at, one in entries if one.key in self.changes and PANE_OF[one.role] == DONE)
        ranks = dict.fromkeys(changed, len(Severity))
        for rank, severity in enumerate((Severity.ERROR, Severity.WARNING)):
            ranks |= {at: rank for at, flags in self.report.flags.items() if flags[0].severity == severity}
        return ranks

    def _phase_of(self, section: int) -> Phase | None:
        while section >= 0 and section not in self._phases:
            section = self.checkpoint.sections[section].parent
        return self._phases.get(section)

    def _labelled(
        self, indexes: list[int], unfolded: Collection[str], show_all: bool = False
    ) -> Iterator[Row]:
        """Entries under the labels of their sections, where those add something. A finished phase is one row."""
        entries, sections = self.checkpoint.entries, self.checkpoint.sections
        last_phase, is_first, listed = None, True, set(indexes)
        for label, index in labelled(self.checkpoint, indexes):
            entry = entries[index]
            phase = self._phase_of(entry.section) if self._phases else None
            if phase:
                name = sections[phase.section].label
                is_finished = phase.done == phase.total and entry.role != Role.NEXT and not show_all
                is_folded = is_finished and f"#{name}" not in unfolded
                if (
                    phase is not last_phase
                    and entry.shape == Shape.HEADING
                    and entry.text == name
                    and not is_finished
                ):
                    last_phase, is_first = phase, False
                    yield Row(entry.key, index, phase=phase)  # its heading is an entry, and carries the bar
                    continue
                if phase is not last_phase:
                    mark = ("▸" if is_folded else "▾", "muted") if is_finished else None
                    yield Row(f"#{name}", label=name, phase=phase, mark=mark)
                last_phase, label = phase, "" if label == name.replace("_", " ") else label
                if is_folded:
                    continue
            repeats_pane = is_first and entry.role == Role.NEXT and not sections[entry.section].says_more
            if label and not repeats_pane:
                yield Row(f"#{entry.section}", label=label)
            if entry.parent >= 0 and entry.parent not in listed and entries[entry.parent].role == entry.role:
                listed.add(entry.parent)  # it was lifted or filtered out, and its sub-items still need it
                yield Row(f"^{entry.parent}", label=entries[entry.parent].full)
            is_first = False
            yield Row(entry.key, index)
