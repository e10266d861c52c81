"""Every task at a glance, and every run that has no checkpoint. What needs the developer comes first."""

import re
from collections.abc import Callable
from pathlib import Path

from lastgood.formatting import count, span
from lastgood.model.agent_run import AgentRun, RunState
from lastgood.model.base import UserError
from lastgood.model.report import Severity
from lastgood.model.task import Status
from lastgood.watch.state import View
from lastgood_tui.actions import binding
from lastgood_tui.attention import approvals, questions
from lastgood_tui.marks import GUESS, STEP
from lastgood_tui.screens.dialog import Popup
from lastgood_tui.widgets import header
from lastgood_tui.widgets.layout import WIDE
from lastgood_tui.widgets.row_list import RowList
from lastgood_tui.widgets.text import SPACE, Line, columns, fit, inline, joined, safe, spread
lazy from lastgood_tui.screens.prompts import Search

type Task = View | AgentRun
_COLUMNS = {"Task": -2, "State": 22, "Progress": 16, "Next step": -3, "Verdict": 19, "Age": 5}
_INDENT = ("   ", "")


class Overview(Popup):
    BINDINGS = [binding("details"), binding("search"), binding("overview", "close")]

    def __init__(self, select: Callable[[Path], None]) -> None:
        self.tasks = RowList[Task | None]("Tasks", self._draw)  # the row of column names is None
        super().__init__(self.tasks)
        self._select, self._words = select, ""

    def hints(self) -> dict[str, str]:
        return self.app.keymap.hints(details="open", edit_next="edit next", search="filter", back="close")

    def snapshot_changed(self) -> None:
        snapshot, selected = self.app.snapshot, _name(self.tasks.current)
        tasks: list[Task] = [view for view in snapshot.views.values() if not view.place.follows]
        tasks += header.unbound_runs(snapshot)
        rows = [None, *sorted(filter(self._matches, tasks), key=self._needs, reverse=True)]
        self.tasks.note = [(count(len(rows) - 1, "task"), "muted")]
        self.tasks.fill(rows, next((at for at, row in enumerate(rows) if _name(row) == selected), 0))
        self.tasks.redraw()

    def _runs(self, task: Task) -> list[AgentRun]:
        return header.runs_of(task, self.app.snapshot) if isinstance(task, View) else [task]

    def _needs(self, task: Task) -> tuple[bool, ...]:
        """Tasks that need the developer equally keep their order, the newest first."""
        is_waiting = any(run.state == RunState.WAITING for run in self._runs(task))
        if not isinstance(task, View):
            return is_waiting, True
        has_error = task.problem or (task.report and task.report.count(Severity.ERROR))
        is_active = task.place.status == Status.ACTIVE
        return tuple(map(bool, (is_waiting, is_active, has_error, _asks(task), task.unread)))

    def _matches(self, task: Task) -> bool:
        """Each word of the filter must appear, as letters in order within one word."""
        words = self._words.split()
        text = "".join(text for text, _ in joined(self._about(task))) if words else ""
        patterns = ("".join(f"[^ {letter}]*+{letter}" for letter in map(re.escape, word)) for word in words)
        return all(re.search(pattern, text, re.IGNORECASE) for pattern in patterns)

    def action_search(self) -> None:
        def narrow(words: str) -> int:
            self._words = words
            self.snapshot_changed()
            return len(self.tasks.rows) - 1

        self.app.push_screen(Search("Filter by title, path, branch or step", narrow))

    def action_details(self) -> None:
        if not isinstance(task := self.tasks.current, View):
            raise UserError("this run has no checkpoint yet" if task else "no task matches")
        self._select(task.file.path)
        self.dismiss()

    async def action_edit_next(self) -> None:
        self.action_details()
        await super().action_edit_next()

    def _about(self, task: Task) -> tuple[Line, Line, Line]:
        """Its title, where it is, and its step."""
        if not isinstance(task, View):
            return [("No checkpoint yet", "italic")], [(self.app.shown(task.worktree), "muted")], []
        title = header.title_of(task, "bold" if task.place.status == Status.ACTIVE else "muted")
        where = joined([[(self.app.shown(task.file.path), "muted")], header.branch(task)])
        return title, where, _step(task)

    def _draw(self, task: Task | None, width: int) -> list[Line]:
        sizes = list(_COLUMNS.values())
        if task is None:
            names = [[(name, "muted bold")] for name in _COLUMNS]
            return [columns(names, sizes, width)] if width >= WIDE else []
        now, (title, where, step) = self.app.clock(), self._about(task)
        state = header.run_state(self._runs(task), now)
        parts = (_asks, header.progress, header.verdict, header.unread)
        asks, done, verdict, unread = (part(task) if isinstance(task, View) else [] for part in parts)
        age = [(span(now - (header.written(task) if isinstance(task, View) else task.time)), "muted")]
        if width >= WIDE:
            first = columns([title, state or asks, done, step, verdict, age], sizes, width)
            return [first, columns([where, asks if state else [], [], [], unread, []], sizes, width)]
        first = spread([SPACE, *title], joined([verdict, age], "  "), width - 1)
        last = spread([_INDENT, *where], joined([asks, state, done], "  "), width - 1)
        return [first, fit([_INDENT, *step], width - 1), last] if step else [first, last]


def _name(task: Task | None) -> object:
    return task.file.path if isinstance(task, View) else task and task.session


def _step(view: View) -> Line:
    checkpoint = view.file.checkpoint
    if view.problem or checkpoint is None:
        return [(safe(view.problem), "error")]
    if not (step := checkpoint.next_step):
        return [("nothing left to do" if checkpoint.finished else "no next step", "muted")]
    mark = STEP if checkpoint.sure else GUESS
    return [mark, SPACE, *inline(step.text, checkpoint.redactor, "", step.label)]


def _asks(view: View) -> Line:
    if view.report and questions(view.report):
        return [("question waiting", "accent")]
    return [("approval waiting", "accent")] if view.report and approvals(view.report) else []
