"""The main screen: one checkpoint's panes. This is its state; its actions are in the modules that extend it."""

import gc
from pathlib import Path
from typing import Any

from textual import events

from lastgood.files import shown_path
from lastgood.model.base import UserError
from lastgood.model.checkpoint import Entry
from lastgood.model.report import Report
from lastgood.model.task import Status
from lastgood.watch.state import Snapshot, View
from lastgood_tui.screens.base import BaseScreen, Search
from lastgood_tui.widgets.header import Header
from lastgood_tui.widgets.panes import Panes
from lastgood_tui.widgets.row_list import Pager, RowList
from lastgood_tui.widgets.rows import NEXT, SINCE
from lastgood_tui.widgets.text import Paragraph, prose

_CLOSING = 0.2  # seconds by which a screen that was closed is gone
_FIRST_STEPS = """\
lastgood new "TITLE"    start one
lastgood setup claude   have the agent keep one
lastgood FILE           watch a file of any name"""


class Board(BaseScreen):
    AUTO_FOCUS = ""

    def __init__(self) -> None:
        self.header, self.panes, self.search = Header(), Panes(self._placeholder), Search("Search")
        self.no_panes = Pager()
        super().__init__(self.header, self.panes, self.no_panes, self.search)
        self.snapshot, self.path = Snapshot({}), Path()
        self.is_pinned = False  # the developer has pressed a key, so no write may change the file on screen
        self._has_followed = False
        self._shown: View | None = None

    def on_key(self, event: events.Key) -> None:
        if event.is_printable and not self.app.keymap.has(event):
            self.app.say(f"{event.character} does nothing; {self.app.keymap['help']} lists the keys")

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        if self.app.watches:  # then it has frozen what it started with, and collecting is quick
            self.set_timer(_CLOSING, gc.collect)  # a closed screen is a megabyte of reference cycles

    def on_paste(self) -> None:
        self.app.say("Open an editor before pasting")

    def snapshot_changed(self) -> None:
        """Follow the newest write, until the developer presses a key."""
        old, self.snapshot = self.snapshot.views, self.app.snapshot
        views = self.snapshot.views
        written = [
            view
            for path, view in views.items()
            if view.file.written > self.app.started
            and view.place.status != Status.ARCHIVED
            and not view.place.follows
            if path not in old or old[path].file.signature != view.file.signature
        ]
        if written and not self.is_pinned:
            self._has_followed = True
            self.select(max(written, key=lambda view: view.file.written).file.path)
        elif self.path in views and (self.is_pinned or self._has_followed):
            self.select(self.path)
        else:
            self.select(next(iter(views), Path()))

    def select(self, path: Path) -> None:
        if is_other := path != self.path:
            self.path = self.app.live.selected = path
            self.app.live.recheck(path)
        view, before = self.snapshot.views.get(path), self._shown
        self._shown = self.header.view = view
        self.header.redraw()
        if view and view.report and view is not before:
            self.panes.show(view, view.report, self.app.clock())
        has_panes = bool(view and view.report)
        self.panes.display, self.no_panes.display = has_panes, not has_panes
        if not has_panes:
            self.no_panes.show(self._why_no_panes(), top=None)
        if is_other:
            self.search.display = False
        if is_other or self.focused not in (self.row_list, self.search):
            self.set_focus(self.row_list, scroll_visible=False)
        if not has_panes:
            self.refresh_bindings()

    def _placeholder(self, pane: int) -> str:
        keys = self.app.keymap
        if any(self.panes.filter):
            return "Nothing matches."
        if pane == SINCE:
            return "Git cannot say what has happened since."
        if pane == NEXT and self.report.checkpoint.finished:
            return "Nothing is left to do."
        if pane == NEXT:
            return f"No next step. Press {keys['edit_next']} to set one."
        return f"Nothing here. Press {keys['add']} to add an entry."

    def _why_no_panes(self) -> list[Paragraph]:
        view, project = self._shown, self.app.project
        if view and view.problem:
            problem = prose(f"{shown_path(view.file.path, project.root)}: {view.problem}", "error")
            return [*problem, *prose("\nlastgood will not write to it, and shows it once it can be read.")]
        if view or self.snapshot.searching:
            return prose("Looking for checkpoints…", "bold")
        text = prose("No checkpoint here yet. Watching for one.\n", "bold")
        text += prose("Ask your agent to write one, or run:") + prose(_FIRST_STEPS, "accent", "  ")
        text += prose("\nLooked for HANDOFF.md, CHECKPOINT.md, plans, task lists and the like in:", "muted")
        return text + prose("\n".join(project.places_looked()), "code", "  ")

    # What actions work on. Each refuses with the reason why a key does nothing here.

    @property
    def row_list(self) -> RowList[Any]:
        return self.panes.current if self._shown and self._shown.report else self.no_panes

    @property
    def view(self) -> View:
        if self._shown is None:
            raise UserError("there is no checkpoint yet")
        return self._shown

    @property
    def report(self) -> Report:
        if self.view.report is None:
            raise UserError("this file cannot be read" if self.view.problem else "still reading this file")
        return self.view.report

    @property
    def selected(self) -> int | None:
        """The index of the entry under the cursor."""
        row = self.panes.current.current if self.row_list is self.panes.current else None
        return row.at if row and row.at >= 0 else None

    @property
    def index(self) -> int:
        if self.report and self.selected is None:
            raise UserError("there is no entry here")
        return self.selected or 0

    @property
    def entry(self) -> Entry:
        return self.report.checkpoint.entries[self.index]

    @property
    def line(self) -> int:
        return 1 if self.selected is None else self.entry.line
