"""Every task at a glance, and every run that has no checkpoint. What needs the developer comes first."""

from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.fuzzy import FuzzySearch
from textual.widgets import Input

from lastgood.files import shown_path
from lastgood.formatting import count, span
from lastgood.model.agent_run import AgentRun, RunState
from lastgood.model.base import UserError
from lastgood.model.report import Severity
from lastgood.model.task import Status
from lastgood.watch.state import View
from lastgood_tui.actions import binding
from lastgood_tui.attention import approvals, questions
from lastgood_tui.screens.base import Hint, KeyBar, Search
from lastgood_tui.screens.dialog import Picker
from lastgood_tui.widgets.drawing import GUESS, STEP
from lastgood_tui.widgets.header import progress, run_state, runs_of, title_of, unread, verdict, written
from lastgood_tui.widgets.layout import WIDE
from lastgood_tui.widgets.text import Line, fit, inline, joined, safe, spread

type Task = View | AgentRun
_STATE, _PROGRESS, _VERDICT, _AGE = 22, 16, 19, 5  # widths of the columns


class Overview(Picker[Task | None]):
    """The row of column names is None."""

    BINDINGS: ClassVar[list[BindingType]] = [binding("search"), binding("overview", "close")]
    AUTO_FOCUS = "Options"

    def __init__(self) -> None:
        super().__init__("Tasks", [], self._draw, self._pick)
        self._search = Search("Filter by title, path, branch or step")

    def compose(self) -> ComposeResult:
        yield from (self.options, self._search, KeyBar())

    def hints(self) -> list[Hint]:
        if self.focused is self._search:
            return [Hint("enter", "open"), self.hint("back", "clear")]
        words = {"details": "open", "edit_next": "edit next", "search": "filter", "back": "close"}
        return [self.hint(*pair) for pair in words.items()]

    def on_mount(self) -> None:
        self.snapshot_changed()

    def snapshot_changed(self) -> None:
        snapshot, current = self.app.snapshot, self.options.current
        tasks: list[Task] = [view for view in snapshot.views.values() if not view.place.follows]
        tasks += [run for run in snapshot.runs if run.is_live and run.checkpoint not in snapshot.views]
        if query := self._search.value.lower().split():
            search = FuzzySearch()
            tasks = [task for task in tasks if all(_has(search, word, self._words(task)) for word in query)]
        tasks.sort(key=self._urgency)
        names = [_name(task) for task in tasks]
        cursor = names.index(_name(current)) if current and _name(current) in names else 0
        self.options.note = [(count(len(tasks), "task"), "muted")]
        self.options.fill([None, *tasks], cursor + 1)
        self.options.redraw()

    def _runs(self, task: Task) -> list[AgentRun]:
        return runs_of(task, self.app.snapshot) if isinstance(task, View) else [task]

    def _urgency(self, task: Task) -> tuple[bool | float, ...]:
        runs = self._runs(task)
        is_waiting = any(run.state == RunState.WAITING for run in runs)
        if not isinstance(task, View):
            return (not is_waiting, False, True, True)
        has_error = bool(task.problem or (task.report and task.report.count(Severity.ERROR)))
        needs = (has_error, _asks(task), any(run.is_live for run in runs), task.place.in_use, task.unread)
        return (
            not is_waiting,
            task.place.status != Status.ACTIVE,
            *(not need for need in needs),
            -task.place.time,
        )

    def _words(self, task: Task) -> str:
        parts = (*self._title(task), (" ", ""), *self._where(task), (" ", ""), *self._step(task))
        return "".join(text for text, _ in parts).lower()

    def _pick(self, task: Task | None) -> None:
        if not isinstance(task, View):
            raise UserError("this run has no checkpoint yet")
        self.app.board.select(task.file.path)

    async def action_edit_next(self) -> None:
        self._pick(self.options.current)
        await super().action_edit_next()

    def action_search(self) -> None:
        self._search.open()

    def action_close(self) -> None:
        if self._search.display:
            self._search.value, self._search.display = "", False
            self.set_focus(self.options)
        else:
            self.dismiss()

    def on_input_changed(self, event: Input.Changed) -> None:
        self.snapshot_changed()

    def on_input_submitted(self) -> None:
        self.on_activated()

    def _title(self, task: Task) -> Line:
        if isinstance(task, View):
            return title_of(
                task, self.app.project.root, "bold" if task.place.status == Status.ACTIVE else "muted"
            )
        return [("No checkpoint yet", "italic")]

    def _where(self, task: Task) -> Line:
        path = task.file.path if isinstance(task, View) else task.worktree
        repository = task.report.facts.repository if isinstance(task, View) and task.report else None
        branch = repository.state.branch if repository and repository.state else ""
        return [(safe(" · ".join(filter(None, (shown_path(path, self.app.project.root), branch)))), "muted")]

    def _step(self, task: Task) -> Line:
        if not isinstance(task, View):
            return []
        checkpoint = task.file.checkpoint
        if task.problem or checkpoint is None:
            return [(safe(task.problem), "error")]
        if not (checkpoint.asks and (step := checkpoint.next_step)):
            return [("nothing left to do" if checkpoint.finished else "no next step", "muted")]
        return [
            STEP if checkpoint.sure else GUESS,
            (" ", ""),
            *inline(step.text, checkpoint.redactor, "", step.label),
        ]

    def _draw(self, task: Task | None, width: int) -> list[Line]:
        is_table = width >= WIDE
        if task is None:
            names = ("Task", "State", "Progress", "Next step", "Verdict", "Age")
            return [_columns([[(name, "muted bold")] for name in names], width)] if is_table else []
        now, view = self.app.clock(), task if isinstance(task, View) else None
        state = run_state(self._runs(task), now)
        asks = [(f"{_asks(view)} waiting", "accent")] if view and _asks(view) else []
        done, judged = (progress(view), verdict(view)) if view else ([], [])
        age = [(span(now - (written(task) if isinstance(task, View) else task.time)), "muted")]
        if is_table:
            first = [self._title(task), state or asks, done, self._step(task), judged, age]
            second = [self._where(task), asks if state else [], [], [], unread(view) if view else [], []]
            return [_columns(first, width), _columns(second, width)]
        lines = [spread([(" ", ""), *self._title(task)], joined([judged, age], "  "), width - 1)]
        lines += [fit([("   ", ""), *self._step(task)], width - 1)] if view else []
        return [
            *lines,
            spread([("   ", ""), *self._where(task)], joined([asks, state, done], "  "), width - 1),
        ]


def _columns(cells: list[Line], width: int) -> Line:
    flexible = width - 1 - _STATE - _PROGRESS - _VERDICT - _AGE
    widths = (flexible * 2 // 5, _STATE, _PROGRESS, flexible - flexible * 2 // 5, _VERDICT, _AGE)
    return [
        run for cell, size in zip(cells, widths, strict=True) for run in ((" ", ""), *fit(cell, size - 1))
    ]


def _name(task: Task) -> Path | str:
    return task.file.path if isinstance(task, View) else task.session


def _asks(view: View) -> str:
    if view.report and questions(view.report):
        return "question"
    return "approval" if view.report and approvals(view.report) else ""


def _has(search: FuzzySearch, word: str, text: str) -> bool:
    """Whether a word appears in a text, whole or as letters in order within one word."""
    return word in text or any(search.match(word, other)[0] for other in text.split()[:50])
