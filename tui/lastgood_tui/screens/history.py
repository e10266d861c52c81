"""A timeline of a checkpoint's revisions to choose from, and the earlier checkpoints of a log."""

import asyncio
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from textual.binding import Binding

from lastgood.base import UserError
from lastgood.formatting import count, moment, some
from lastgood.history.changes import as_of
from lastgood.model.checkpoint import Checkpoint, Role
from lastgood.model.revision import Revision
from lastgood.project.inspector import Inspector
from lastgood.project.recording import record
from lastgood.project.revision_text import timeline_cells
from lastgood.project.timeline import History, TimelineRow
from lastgood.secrets.redact import Redactor
from lastgood_tui.actions import binding
from lastgood_tui.content.layout import WIDE
from lastgood_tui.content.paragraphs import Paragraph, diff, prose
from lastgood_tui.content.receipts import of_changes
from lastgood_tui.content.text import SPACE, Line, columns, inline, joined, safe, spread
from lastgood_tui.marks import STEP
from lastgood_tui.screens.brief import brief_dialog
from lastgood_tui.screens.dialog import Popup, file_dialog
from lastgood_tui.screens.going_back import WayBack
from lastgood_tui.screens.saving import SavingBoard
from lastgood_tui.widgets.row_list import Pager, RowList

_WHEN = "%m-%d %H:%M"
_COLUMNS = (14, 10, 10, 8, -2, 20, -3)  # when, who, mark, verdict, check, change, step


class Stop(NamedTuple):
    when: str
    read: Callable[[], Checkpoint]
    row: TimelineRow | None = None  # None for an earlier checkpoint within the log


class HistoryScreen(Popup):
    BINDINGS = [
        binding("history", "dismiss"),
        Binding("W", "worktree"),
        Binding("R", "restore"),
        Binding("*", "mark"),
        Binding("space", "compare"),
        Binding("r", "brief"),
        Binding("v,enter", "details"),
        Binding("J", "scroll_changes(1)"),
        Binding("K", "scroll_changes(-1)"),
    ]

    def __init__(self, board: SavingBoard) -> None:
        """Call `load` before it is shown."""
        self.timeline, self.pager = RowList[Stop]("History", self._draw), Pager()
        super().__init__(self.timeline, self.pager)
        self._board, self._file, self.pager.can_focus = board, board.view.file, False

    def hints(self) -> dict[str, str]:
        row = self.timeline.current and self.timeline.current.row
        keys = {"W": "worktree"} if row and row.code.can_restore else {}
        keys |= {"R": "restore note", "*": "last good"} if row else {}
        return keys | {"J": "scroll", "space": "compare", "r": "brief", "v": "view"} | super().hints()

    def load(self) -> None:
        """It takes a while, so it is called in a thread."""
        project = self.app.project
        record(Inspector(project, self.app.clock), project.load(self._file.path))
        self.history = history = History(project, self._file.path)
        self._suggested = history.suggested
        self._base: Stop | None = None  # what to compare with, if not the one before
        stops, log = [], self._file.checkpoint
        for row in history.rows:
            when = moment(row.revision.time, _WHEN)
            stops.append(Stop(when, partial(history.checkpoint, row.revision), row))
        if log:
            episodes = {at: section for at, section in enumerate(log.sections) if section.episode == at}
            current = next((at for at in episodes if episodes[at].current), 0)
            earlier = (at for at in episodes if not episodes[at].current)
            for at in sorted(earlier, key=lambda at: abs(at - current)):
                stops.append(Stop(safe(log.redactor.mask(episodes[at].label)), partial(as_of, log, at)))
        self.timeline.fill(stops)

    def on_mount(self) -> None:
        self.timeline.go(self.history.revisions.index(self._suggested) if self._suggested else 0)

    def _draw(self, stop: Stop, width: int) -> list[Line]:
        when = [("◆ " if stop is self._base else "", "accent"), (stop.when, "")]
        if (row := stop.row) is None:
            log = stop.read()
            steps = (inline(log.entries[at].full, log.redactor, "muted") for at in log.having(Role.NEXT))
            return [joined([[(" log", "muted")], when, next(steps, ())], "  ")]
        cells = timeline_cells(row, row.revision == self._suggested)
        _, _, who, verdict, check, change, _, mark, _ = ([(safe(text), style)] for text, style in cells)
        verdict = [(text.upper(), f"{style} bold") for text, style in verdict]
        step = [STEP, SPACE, *inline(row.step or "no next step", Redactor())]
        if width >= WIDE:
            return [columns([when, who, mark, verdict, check, change, step], _COLUMNS, width)]
        first = spread([SPACE, *joined([when, who, mark], "  ")], joined([change, verdict], "  "), width - 1)
        return [first, spread([("   ", ""), *step], check, width - 1)]

    def on_highlighted(self) -> None:
        stops, cursor = self.timeline.rows, self.timeline.cursor
        if not stops:
            self.pager.show(prose(self.app.project.store.problem or "No revisions yet.", "muted"))
            return
        new = stop = stops[cursor]
        old = next((one for one in stops[cursor + 1 : cursor + 2] if bool(one.row) == bool(stop.row)), None)
        self.pager.title = [("What this one changed" if old else "The first one", "bold")]
        if self._base:
            old, new = sorted((self._base, stop), key=stops.index, reverse=True)
            self.pager.title = [(f"{old.when} → {new.when}", "bold")]
        try:
            earlier = old.read() if old else self.app.project.parse(b"", Path("empty.md"))
            text = of_changes(earlier, new.read())
        except UserError as error:
            text = prose(str(error), "error")
        self.pager.show(text)
        self.pager.show_later(lambda: self._with_code(stop.row.revision, text) if stop.row else text)

    def _with_code(self, revision: Revision, text: list[Paragraph]) -> list[Paragraph]:
        try:
            diffs = self.history.code_diffs(revision)
            summary = f"{count(len(diffs), 'file')} changed: {some(diffs)}" if diffs else "the same"
        except UserError as error:
            summary, diffs = str(error), {}
        since = Paragraph([("The code since: ", "accent bold"), (safe(summary), "")])
        return [since, Paragraph(), *text, *diff("".join(diffs.values()))]

    def _revision(self) -> Revision:
        if (stop := self.timeline.current) is None:
            raise UserError("there are no revisions yet")
        if stop.row is None:
            raise UserError("this is an earlier checkpoint within the log, not a revision of the file")
        return stop.row.revision

    def action_scroll_changes(self, step: int) -> None:
        self.pager.action_page(step)

    def action_compare(self) -> None:
        self._base = None if self._base is self.timeline.current else self.timeline.current
        self.timeline.go(self.timeline.cursor)

    async def action_mark(self) -> None:
        revision = self._revision()
        self.history.mark_last_good(None if revision.last_good else revision)
        await asyncio.to_thread(self.load)
        self.timeline.go(self.timeline.cursor)

    def action_details(self) -> None:
        checkpoint = self.history.checkpoint(revision := self._revision())
        self.app.push_screen(file_dialog(f"As it was on {moment(revision.time, _WHEN)}", checkpoint))

    async def action_brief(self) -> None:
        revision, inspector = self._revision(), Inspector(self.app.project, self.app.clock)
        report = await asyncio.to_thread(self.history.report, inspector, revision)
        self.app.push_screen(brief_dialog(self.app, report, self.history.root, revision.id))

    def action_restore(self) -> None:
        WayBack(self._board, self.history, self._revision()).restore_checkpoint()

    async def action_worktree(self) -> None:
        await WayBack(self._board, self.history, self._revision()).make_worktree()
