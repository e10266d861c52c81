"""A report as the rows of eight panes, and how one row is drawn."""

from functools import cached_property
from typing import NamedTuple

from lastgood.arranging import depth_of, labelled, step_first
from lastgood.model.checkpoint import Entry, Role
from lastgood.model.report import Finding, Report
from lastgood.rules.rule import age_of
from lastgood.secrets.redact import mask, redact
from lastgood.watch.live import View
from lastgood_tui.marks import flags_by_entry, symbol
from lastgood_tui.widgets.tables import Tables
from lastgood_tui.widgets.text import MAX_SHOWN, Line, Run, fit, inline, safe, width_of, wrap

PANES: tuple[tuple[str, tuple[Role, ...]], ...] = (
    ("Next step", ("next",)),
    ("Watch out", ("watch_out",)),
    ("Done", ("done", "evidence")),
    ("Goal", ("goal",)),
    ("Decisions", ("decisions",)),
    ("Ruled out", ("dead_ends",)),
    ("Open", ("open",)),
    ("More", ("artifacts", "notes")),
)
PANE_OF = {role: number for number, (_, roles) in enumerate(PANES) for role in roles}
CHANGE_MARKS = {
    "added": ("+", "added"),
    "reworded": ("~", "accent"),
    "moved": (">", "accent"),
    "ticked": ("~", "accent"),
    "removed": ("-", "removed"),
}
_NO_MARKUP = str.maketrans("", "", "*`")
_REPEATS = 3  # a finding on more entries than this gives its reason once
_UNSAID = ("no-evidence", "no-reason")  # hints so common that their mark is enough


class Row(NamedTuple):
    key: str
    at: int = -1  # the entry's index
    title: str = ""  # a section's label, or a line of explanation
    removed: Entry | None = None


class Rows:
    def __init__(self, view: View, report: Report, now: float) -> None:
        self.report, self.now, self.unread = report, now, view.unread
        self.entries = report.checkpoint.entries
        self.flags = flags_by_entry(report)
        self.changes = {change.new.key: change for change in view.unread if change.new}
        self._firsts = {
            (id(f), PANE_OF[self.entries[at].role]): at
            for f in report.findings
            if f.severity != "hint"
            for at in sorted(f.marks, reverse=True)
        }
        self._tables = Tables(self.entries)

    def doubts(self, index: int) -> list[Finding]:
        return [finding for finding in self.flags.get(index, ()) if finding.severity != "hint"]

    @cached_property
    def step(self) -> range:
        checkpoint = self.report.checkpoint
        return range(0) if checkpoint.step is None else checkpoint.family(checkpoint.step)

    def by_pane(self, flagged_only: bool, search: str) -> list[list[Row]]:
        indexes: list[list[int]] = [[] for _ in PANES]
        wanted = search.lower().translate(_NO_MARKUP)
        for index, entry in enumerate(self.entries):
            if (
                entry.current
                and (not flagged_only or index in self.flags)
                and (not wanted or wanted in entry.full.lower().translate(_NO_MARKUP))
            ):
                if wanted or not (entry.depth and self._is_detail(index)):
                    indexes[PANE_OF[entry.role]].append(index)
        panes = [self._titled(number, listed) for number, listed in enumerate(indexes)]
        for change in reversed(self.unread) if not (flagged_only or search) else ():
            if change.new is None and change.old:
                rows = panes[PANE_OF[change.old.role]]
                rows.insert(
                    len(rows) if change.old.role == "next" else 0,
                    Row(f"-{change.old.key}", removed=change.old),
                )
        return panes

    def _titled(self, pane: int, indexes: list[int]) -> list[Row]:
        """Entries under the labels of their sections, where those add something."""
        checkpoint = self.report.checkpoint
        rows: list[Row] = []
        for label, index in labelled(checkpoint, indexes if pane else step_first(checkpoint, indexes)):
            entry = self.entries[index]
            if label and (rows or pane or checkpoint.sections[entry.section].says_more):
                rows.append(Row(f"#{entry.section}", title=label))
            rows.append(Row(entry.key, index))
        return rows

    def draw(self, row: Row, width: int) -> list[Line]:
        if row.removed:
            return wrap(
                inline(row.removed.full, "muted strike"), width - 1, [CHANGE_MARKS["removed"], ("   ", "")]
            )[:3]
        if row.at < 0:
            return wrap(
                inline(row.title, "muted bold" if row.key else "muted"),
                width - 1,
                [(" ", "")],
            )
        index, entry = row.at, self.entries[row.at]
        mark = symbol(self.report, index, self.flags.get(index, []))
        if index == self.report.checkpoint.step and not self.doubts(index):
            mark = ("→", "accent bold")
        elif mark[0] == " " and entry.shape not in ("heading", "header", "code"):
            mark = ("✓", "muted") if entry.ticked and entry.role == "next" else ("·", "muted")
        change = self.changes.get(entry.key)
        gutter: Line = [
            CHANGE_MARKS[change.kind] if change else (" ", ""),
            (" " + self._indent(index), ""),
            mark,
            (" ", ""),
        ]
        if entry.shape == "heading" and mark[0] == " ":
            return wrap(inline(entry.full, "muted bold"), width - 1, gutter[:1])  # as any other label
        perishable = bool(self.report.standings) and self.report.standings[index].perishable
        age = (
            age_of(entry, self.report.facts, self.now)
            if (perishable or self.doubts(index)) and width > 44
            else ""
        )
        room = width - (len(age) + 2 if age else 1)
        reasons = self._explained(index)
        tags = [
            (f" ({f.rule.replace('-', chr(160))})", f.severity)
            for f in self.flags.get(index, ())
            if not any(f is said for said in reasons) and (f.severity != "hint" or f.rule not in _UNSAID)
        ]
        if entry.shape == "code":
            texts = redact(entry.text[:MAX_SHOWN]).split("\n")
            lines = [
                line
                for number, text in enumerate(texts)
                for line in wrap(
                    [(safe(text), "code")],
                    room,
                    gutter if not number else [(" " * width_of(gutter), "")],
                    width_of(gutter) + 2,
                )
            ]
        else:
            lines = wrap([*self._runs(index, room - width_of(gutter)), *tags], room, gutter)
        if age:
            lines[0] = [*fit(lines[0], room + 1), (age, "muted")]
        return lines + self.reasons(row, width)

    def _indent(self, index: int) -> str:
        return "  " * min(depth_of(self.report.checkpoint, index), 4)

    def _explained(self, index: int) -> list[Finding]:
        pane = PANE_OF[self.entries[index].role]
        return [
            f for f in self.doubts(index) if len(f.marks) <= _REPEATS or self._firsts[id(f), pane] == index
        ]

    def reasons(self, row: Row, width: int) -> list[Line]:
        """The lines under an entry that say what is wrong with it."""
        if row.at < 0:
            return []
        indent = [("    " + self._indent(row.at), "")]
        said = ((safe(finding.marks[row.at]), finding.severity) for finding in self._explained(row.at))
        return [line for run in said for line in wrap([run], width - 1, indent)]

    def _runs(self, index: int, width: int) -> list[Run]:
        entry = self.entries[index]
        quiet = entry.shape in ("comment", "header") or (entry.role == "next" and entry.ticked)
        style = "muted" if quiet else "bold" if index == self.report.checkpoint.step else ""
        style += " bold" * (entry.shape in ("header", "heading"))
        if entry.shape in ("row", "header") and " | " in entry.text:
            return self._tables.runs(index, width, style)
        label = (
            [(f"{safe(entry.label)}: ", "muted")]
            if entry.label and index != self.report.checkpoint.step
            else []
        )
        box = [(entry.box, "muted")] if entry.box and entry.role != "next" else []
        family = self.report.checkpoint.family(index)[1:] if entry.syntax != "text" else ()
        details = [
            (f"  {safe(self.entries[at].full)}".replace(": ", ":\xa0"), "muted")
            for at in family
            if self._is_detail(at)
        ]
        return [
            *box,
            *label,
            *inline(mask(entry.text, entry.label) if entry.label else entry.text, style),
            *details,
        ]

    def _is_detail(self, index: int) -> bool:
        """A short field of a record, such as its id, which shares the record's row."""
        entry = self.entries[index]
        is_short = entry.syntax != "text" and entry.depth > 0 and len(entry.text) < 24
        return is_short and index not in self.flags and entry.key not in self.changes
