"""Every task at a glance, and every run that has no checkpoint. What needs the developer comes first."""

from collections.abc import Callable
from pathlib import Path

from lastgood.base import UserError
from lastgood.formatting import count, span
from lastgood.model.agent_run import RunState
from lastgood.model.report import Severity
from lastgood.model.task import LoadedFile, Status
from lastgood.watch.state import View
from lastgood_tui.actions import binding
from lastgood_tui.attention import approvals, questions
from lastgood_tui.content.layout import WIDE
from lastgood_tui.content.text import SPACE, Line, columns, fit, inline, joined, safe, spread
from lastgood_tui.marks import GUESS, STEP
from lastgood_tui.screens.dialog import Popup
from lastgood_tui.widgets import header
from lastgood_tui.widgets.row_list import RowList
lazy from lastgood_tui.screens.prompts import Search

_COLUMNS = {"Task": -2, "State": 22, "Progress": 16, "Next step": -3, "Verdict": 19, "Age": 5}
_INDENT = ("   ", "")


class Overview(Popup):
    BINDINGS = [binding("details"), binding("search"), binding("overview", "dismiss")]

    def __init__(self, select: Callable[[Path], None]) -> None:
        self.tasks = RowList[View | None]("Tasks", self._draw)  # the row of column names is None
        super().__init__(self.tasks)
        self._select, self._words = select, ""

    def hints(self) -> dict[str, str]:
        return self.app.keymap.hints(details="open", edit_next="edit next", search="filter", back="close")

    def snapshot_changed(self) -> None:
        snapshot, selected = self.app.snapshot, self.tasks.current and self.tasks.current.file.path
        views = {path: view for path, view in snapshot.views.items() if not view.place.follows}
        self._runs = {path: header.runs_of(view, snapshot) for path, view in views.items()}
        for run in header.unbound_runs(snapshot):  # its worktree stands in for a checkpoint
            file = LoadedFile(run.worktree, run.worktree, signature="", written=run.time, checkpoint=None)
            views.setdefault(run.worktree, View(file=file))
            self._runs.setdefault(run.worktree, []).append(run)
        rows = sorted(filter(self._matches, views.values()), key=self._needs, reverse=True)
        cursor = next((at for at, view in enumerate(rows, 1) if view.file.path == selected), 0)
        self.tasks.note = [(count(len(rows), "task"), "muted")]
        self.tasks.fill([None, *rows], cursor)
        self.tasks.redraw()

    def _needs(self, view: View) -> tuple[bool, ...]:
        """Tasks that need the developer equally keep their order, the newest first."""
        is_waiting = any(run.state == RunState.WAITING for run in self._runs[view.file.path])
        has_error = view.problem or (view.report and view.report.count(Severity.ERROR))
        is_active = view.place.status == Status.ACTIVE
        return tuple(map(bool, (is_waiting, is_active, has_error, _asks(view), view.unread)))

    def _matches(self, view: View) -> bool:
        words = self._words.lower().split()
        text = "".join(text for text, _ in joined(self._about(view))).lower() if words else ""
        return all(word in text for word in words)

    def action_search(self) -> None:
        def narrow(words: str) -> int:
            self._words = words
            self.snapshot_changed()
            return len(self.tasks.rows) - 1

        self.app.push_screen(Search("Filter by title, path, branch or step", narrow))

    def action_details(self) -> None:
        if (view := self.tasks.current) is None or view.file.path not in self.app.snapshot.views:
            raise UserError("there is no checkpoint to open here")
        self._select(view.file.path)
        self.dismiss()

    async def action_edit_next(self) -> None:
        self.action_details()
        await super().action_edit_next()

    def _about(self, view: View) -> tuple[Line, Line, Line]:
        """Its title, where it is, and its step."""
        title = header.title_of(view, "bold" if view.place.status == Status.ACTIVE else "muted")
        return title, joined([[(self.app.shown(view.file.path), "muted")], header.branch(view)]), _step(view)

    def _draw(self, view: View | None, width: int) -> list[Line]:
        sizes = list(_COLUMNS.values())
        if view is None:
            names = [[(name, "muted bold")] for name in _COLUMNS]
            return [columns(names, sizes, width)] if width >= WIDE else []
        now, (title, where, step) = self.app.clock(), self._about(view)
        state, asks = header.run_state(self._runs[view.file.path], now), _asks(view)
        done, verdict = header.progress(view), header.verdict(view)
        age = [(span(now - header.written(view)), "muted")]
        if width >= WIDE:
            first = columns([title, state or asks, done, step, verdict, age], sizes, width)
            return [first, columns([where, state and asks, [], [], header.unread(view), []], sizes, width)]
        first = spread([SPACE, *title], joined([verdict, age], "  "), width - 1)
        last = spread([_INDENT, *where], joined([asks, state, done], "  "), width - 1)
        return [first, fit([_INDENT, *step], width - 1), last]


def _step(view: View) -> Line:
    checkpoint = view.file.checkpoint
    if view.problem or checkpoint is None:
        return [(safe(view.problem), "error") if view.problem else ("no checkpoint yet", "muted")]
    if not (step := checkpoint.next_step):
        return [("nothing left to do" if checkpoint.finished else "no next step", "muted")]
    mark = STEP if checkpoint.sure else GUESS
    return [mark, SPACE, *inline(step.text, checkpoint.redactor, "", step.label)]


def _asks(view: View) -> Line:
    if view.report and questions(view.report):
        return [("question waiting", "accent")]
    return [("approval waiting", "accent")] if view.report and approvals(view.report) else []
