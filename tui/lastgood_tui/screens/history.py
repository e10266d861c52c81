"""A timeline of a checkpoint's revisions to choose from, and the earlier checkpoints of a log."""

import asyncio
from pathlib import Path
from typing import ClassVar

from textual.binding import Binding, BindingType

from lastgood.formatting import clip, count, moment, some
from lastgood.history.changes import as_of
from lastgood.model.base import UserError
from lastgood.model.checkpoint import Checkpoint, Role
from lastgood.model.revision import Author, CodeStatus, Revision
from lastgood.model.task import LoadedFile
from lastgood.project.inspector import Inspector
from lastgood.project.recording import record
from lastgood.project.timeline import History, TimelineRow
from lastgood.secrets.redact import Redactor
from lastgood_tui.actions import binding
from lastgood_tui.screens.brief import brief_dialog
from lastgood_tui.screens.dialog import Popup, file_dialog
from lastgood_tui.screens.going_back import WayBack
from lastgood_tui.widgets.layout import WIDE
from lastgood_tui.widgets.receipts import of_changes
from lastgood_tui.widgets.row_list import Highlighted, Pager, RowList
from lastgood_tui.widgets.text import (
    BLANK,
    Line,
    Paragraph,
    columns,
    diff,
    inline,
    joined,
    prose,
    safe,
    spread,
)
lazy from lastgood_tui.app import LastGood

type Stop = TimelineRow | int  # or the section that opens an earlier checkpoint of the log
_WHEN = "%m-%d %H:%M"
_COMMAND = 18  # characters
_COLUMNS = (21, 13, 9, 29, 26, -1)  # when and who, choice, verdict, check, change, step


def load_history(app: LastGood, path: Path) -> History:
    """With its rows read, which takes a while."""
    record(Inspector(app.project, app.clock), app.project.load(path))
    history = History(app.project, path)
    _ = history.rows
    return history


class HistoryScreen(Popup):
    BINDINGS: ClassVar[list[BindingType]] = [
        binding("history", "close"),
        Binding("W", "worktree"),
        Binding("R", "restore"),
        Binding("*", "mark"),
        Binding("space", "compare"),
        Binding("r", "brief"),
        Binding("v,enter", "view"),
        Binding("J", "scroll_changes(1)"),
        Binding("K", "scroll_changes(-1)"),
    ]

    def __init__(self, file: LoadedFile, history: History) -> None:
        self.timeline, self.pager = RowList[Stop]("History", self._draw), Pager()
        super().__init__(self.timeline, self.pager)
        self._present = file.checkpoint
        self._base: Stop | None = None  # what to compare with, if not the one before
        self.pager.can_focus = False
        self._fill(history)

    def hints(self) -> dict[str, str]:
        stop, keys = self.timeline.current, {}
        if isinstance(stop, TimelineRow):
            keys = {"W": "worktree"} if stop.code.can_restore else {}
            keys |= {"R": "restore note", "*": "last good"}
        keys |= {"J": "scroll", "space": "compare", "r": "brief", "v": "view"}
        return keys | self.app.keymap.hints(back="close")

    def _fill(self, history: History) -> None:
        self.history, self._suggested = history, history.suggested
        sections = self._present.sections if self._present else ()
        episodes = [at for at, section in enumerate(sections) if section.episode == at]
        current = next((at for at in episodes if sections[at].current), 0)
        earlier = (at for at in episodes if not sections[at].current)
        self.timeline.fill([*history.rows, *sorted(earlier, key=lambda at: abs(at - current))])
        if self._suggested:
            self.timeline.note = [(f"☆ suggested: {moment(self._suggested.time, _WHEN)}", "ok")]

    def _checkpoint(self, stop: Stop) -> Checkpoint:
        if isinstance(stop, TimelineRow):
            return self.history.checkpoint(stop.revision)
        assert self._present is not None
        return as_of(self._present, stop)

    def _when(self, stop: Stop) -> str:
        if isinstance(stop, TimelineRow):
            return moment(stop.revision.time, _WHEN)
        log = self._present
        return safe(log.redactor.mask(log.sections[stop].label)) if log else ""

    def _draw(self, stop: Stop, width: int) -> list[Line]:
        when: Line = [("◆ " if stop == self._base else "", "accent"), (self._when(stop), "")]
        if not isinstance(stop, TimelineRow):
            log = self._checkpoint(stop)
            steps = (inline(log.entries[at].full, log.redactor, "muted") for at in log.having(Role.NEXT))
            return [joined([[(" log", "muted")], when, next(steps, ())], "  ")]
        revision = stop.revision
        who = ("you", "accent") if revision.author == Author.DEVELOPER else ("agent", "muted")
        when += [(" ", ""), ("commit", "muted") if revision.is_commit else who]
        choice = [("☆ suggested", "ok bold")] if revision == self._suggested else []
        choice = [("★ last good", "ok bold")] if revision.last_good else choice
        verdict = [(stop.verdict.upper(), f"{stop.verdict} bold")] if stop.verdict else []
        code = "" if stop.code == CodeStatus.WHOLE else stop.code.label
        size = [(", ".join(filter(None, (stop.change, code))), "muted")] if stop.change or code else []
        action = [("→ ", "accent"), *inline(stop.step or "no next step", Redactor())]
        if width >= WIDE:
            return [columns([when, choice, verdict, _last_check(stop), size, action], _COLUMNS, width)]
        first = spread([(" ", ""), *joined([when, choice], "  ")], joined([size, verdict], "  "), width - 1)
        return [first, spread([("   ", ""), *action], _last_check(stop), width - 1)]

    def on_mount(self) -> None:
        self.post_message(Highlighted())

    def on_highlighted(self) -> None:
        stops, stop = self.timeline.rows, self.timeline.current
        if stop is None:
            self.pager.show(prose(self.app.project.store.problem or "No revisions yet.", "muted"))
            return
        before = stops[self.timeline.cursor + 1 :]
        old, new = before[0] if before and type(before[0]) is type(stop) else None, stop
        title = "What this one changed" if old is not None else "The first one"
        if self._base is not None:
            old, new = sorted((self._base, stop), key=stops.index, reverse=True)
            title = f"{self._when(old)} → {self._when(new)}"
        try:
            earlier = self.app.project.parse(b"", Path("empty.md")) if old is None else self._checkpoint(old)
            text = of_changes(earlier, self._checkpoint(new))
        except UserError as error:
            text = prose(str(error), "error")
        self.pager.title = [(title, "bold")]
        self.pager.show(text)
        self.pager.show_later(lambda: self._with_code(stop, text))

    def _with_code(self, stop: Stop, text: list[Paragraph]) -> list[Paragraph]:
        if not isinstance(stop, TimelineRow):
            return text
        try:
            diffs = self.history.code_diffs(stop.revision)
            summary = f"{count(len(diffs), 'file')} changed: {some(diffs)}" if diffs else "the same"
        except UserError as error:
            summary, diffs = str(error), {}
        since = Paragraph([("The code since: ", "accent bold"), (safe(summary), "")])
        return [since, BLANK, *text, *diff("".join(diffs.values()))]

    def _revision(self) -> Revision:
        stop = self.timeline.current
        if stop is None:
            raise UserError("there are no revisions yet")
        if not isinstance(stop, TimelineRow):
            raise UserError("this is an earlier checkpoint within the log, not a revision of the file")
        return stop.revision

    def action_scroll_changes(self, step: int) -> None:
        self.pager.page(step)

    def action_compare(self) -> None:
        self._base = None if self._base == self.timeline.current else self.timeline.current
        self.timeline.go(self.timeline.cursor)

    async def action_mark(self) -> None:
        revision = self._revision()
        self.history.mark_last_good(None if revision.last_good else revision)
        self._base = None
        self._fill(await asyncio.to_thread(load_history, self.app, self.history.path))
        self.timeline.go(self.timeline.cursor)

    def action_view(self) -> None:
        checkpoint = self.history.checkpoint(revision := self._revision())
        self.app.push_screen(file_dialog(f"As it was on {moment(revision.time, _WHEN)}", checkpoint))

    async def action_brief(self) -> None:
        revision, inspector = self._revision(), Inspector(self.app.project, self.app.clock)
        report = await asyncio.to_thread(self.history.report, inspector, revision)
        self.app.push_screen(brief_dialog(self.app, report, self.history.root, revision.id))

    def action_restore(self) -> None:
        WayBack(self.app, self.history, self._revision()).restore_checkpoint()

    async def action_worktree(self) -> None:
        await WayBack(self.app, self.history, self._revision()).make_worktree()


def _last_check(row: TimelineRow) -> Line:
    if (check := row.last_check) is None:
        return []
    mark = ("✓ ", "ok" if check.on_its_code else "muted") if check.passed else ("✗ ", "error")
    when = "" if check.on_its_code else " earlier"
    return [mark, (clip(safe(check.command).rpartition(" -m ")[2], _COMMAND), "code"), (when, "muted")]
