"""The main screen: one checkpoint's panes, and moving among them. Its other actions are in the modules that extend it."""

from pathlib import Path

from lastgood.base import UserError
from lastgood.model.checkpoint import Entry
from lastgood.model.report import Report
from lastgood.model.task import Status
from lastgood.watch.state import View
from lastgood_tui.content.paragraphs import Paragraph, prose
from lastgood_tui.content.rows import Filter, Rows
from lastgood_tui.screens.base import BaseScreen
from lastgood_tui.widgets.header import Header
from lastgood_tui.widgets.panes import Panes
from lastgood_tui.widgets.row_list import Highlighted, Pager
lazy from lastgood_tui.screens.prompts import Search

_FIRST_STEPS = """\
lastgood new "TITLE"    start one
lastgood setup claude   have the agent keep one
lastgood FILE           watch a file of any name"""


class Board(BaseScreen):
    AUTO_FOCUS = ""

    def __init__(self) -> None:
        self.header, self._panes, self._no_panes = Header(), Panes(), Pager()
        super().__init__(self.header, self._panes, self._no_panes)
        self.path = Path()
        self.is_pinned = False  # the developer has pressed a key, so no write may change the file on screen

    def snapshot_changed(self) -> None:
        """Follow the newest write, until the developer presses a key."""
        views = self.app.snapshot.views
        leading = (view for view in views.values() if not view.place.follows)
        files = (view.file for view in leading if view.place.status != Status.ARCHIVED)
        newest = max(files, key=lambda file: file.written, default=None)
        if self.is_pinned and self.path in views:
            self.select(self.path)
        elif newest and newest.written > self.app.started:
            self.select(newest.path)
        else:
            self.select(next(iter(views), Path()))

    def select(self, path: Path) -> None:
        if is_other_file := path != self.path:
            self.path = self.app.live.selected = path
            self.app.live.recheck(path)
        before, view = self.header.view, self.app.snapshot.views.get(path)
        self.header.view = view
        self.header.redraw()
        self._panes.display = bool(view and view.report)
        self._no_panes.display = not self._panes.display
        if view is None or view.report is None:
            self._no_panes.show(self._why_no_panes(view), top=None)
            self.refresh_bindings()
        elif view is not before:
            self._panes.show(Rows(view.report, view.unread, self.app.clock()))
        body = self._panes if self._panes.display else self._no_panes
        if is_other_file or not (self.focused and body in self.focused.ancestors):  # else a click is undone
            self.set_focus(self._panes.current if body is self._panes else body, scroll_visible=False)

    def _why_no_panes(self, view: View | None) -> list[Paragraph]:
        if view and view.problem:
            problem = prose(f"{self.app.shown(view.file.path)}: {view.problem}", "error")
            return [*problem, *prose("\nlastgood will not write to it, and shows it once it can be read.")]
        if view or self.app.snapshot.searching:
            return prose("Looking for checkpoints…", "bold")
        text = prose("No checkpoint here yet. Watching for one.\n", "bold")
        text += prose("Ask your agent to write one, or run:") + prose(_FIRST_STEPS, "accent", "  ")
        text += prose("\nLooked for HANDOFF.md, CHECKPOINT.md, plans, task lists and the like in:", "muted")
        return text + prose("\n".join(self.app.project.places_looked()), "code", "  ")

    # What actions work on. Each refuses with the reason why a key does nothing here.

    @property
    def view(self) -> View:
        if self.header.view is None:
            raise UserError("there is no checkpoint yet")
        return self.header.view

    @property
    def report(self) -> Report:
        if self.view.report is None:
            raise UserError("this file cannot be read" if self.view.problem else "still reading this file")
        return self.view.report

    @property
    def panes(self) -> Panes:
        _ = self.report
        return self._panes

    @property
    def selected(self) -> int | None:
        """The index of the entry under the cursor."""
        row = self.panes.current.current
        return row.at if row and row.at >= 0 else None

    @property
    def index(self) -> int:
        if self.selected is None:
            raise UserError("there is no entry here")
        return self.selected

    @property
    def entry(self) -> Entry:
        return self.report.checkpoint.entries[self.index]

    @property
    def line(self) -> int:
        return self.entry.line if self.view.report and self.selected is not None else 1

    # Moving.

    def action_pane(self, number: int) -> None:
        self.panes.go_to_pane(number)

    def action_cycle(self, step: int) -> None:
        self.panes.cycle(step)

    def action_flag(self, step: int) -> None:
        if not self.panes.next_flag(self.report, step):
            others = f"; {self.app.keymap['findings']} lists what concerns the whole file"
            raise UserError(f"no entry is flagged{others if self.report.findings else ''}")

    def action_flagged_only(self) -> None:
        self.panes.narrow(self.panes.filter._replace(flagged_only=not self.panes.filter.flagged_only))

    def action_search(self) -> None:
        panes = self.panes
        self.app.push_screen(Search("Search", lambda text: panes.narrow(panes.filter._replace(search=text))))

    def action_zoom(self) -> None:
        self.panes.is_zoomed = not self.panes.is_zoomed
        self.panes.post_message(Highlighted())

    def action_back(self) -> None:
        if any(self._panes.filter):
            self.panes.narrow(Filter())
        elif self._panes.is_zoomed:
            self.action_zoom()
