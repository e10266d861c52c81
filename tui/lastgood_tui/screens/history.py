"""Step through a checkpoint's revisions, and the earlier checkpoints of a log."""

from pathlib import Path
from typing import NamedTuple

from lastgood.formatting import moment
from lastgood.history.changes import as_of, changes
from lastgood.model.base import UserError
from lastgood.model.checkpoint import ROLE_TITLES, Checkpoint
from lastgood.model.memory import Change
from lastgood.model.revision import Revision
from lastgood.project.inspector import Inspector
from lastgood.project.recording import History
from lastgood_tui.handlers.saving import commit
from lastgood_tui.screens.board import Board
from lastgood_tui.screens.brief import open_brief
from lastgood_tui.screens.details import reworded
from lastgood_tui.screens.screen import Screen
from lastgood_tui.screens.sheet import Paragraph, Sheet, confirm, draw_paragraph, prose, scroll_by_key
from lastgood_tui.widgets.rows import CHANGE_MARKS
from lastgood_tui.widgets.scroller import Scroller
from lastgood_tui.widgets.text import Line, fit, inline, safe


class Stop(NamedTuple):
    revision: Revision | None
    episode: int = -1  # or the section that opens an earlier checkpoint of the log


def describe(changed: tuple[Change, ...]) -> list[Paragraph]:
    parts: list[Paragraph] = []
    for role, title in ROLE_TITLES.items():
        here = [
            (change, entry)
            for change in changed
            if (entry := change.new or change.old) and entry.role == role
        ]
        parts += prose(title, "muted bold") if here else []
        for change, entry in here[:200]:
            mark, style = CHANGE_MARKS[change.kind]
            old = change.old
            text = (
                reworded(old, entry)
                if old and old.full != entry.full
                else [*inline(entry.full[:1000], "" if change.new else "muted")]
            )
            how = (
                f"  from {ROLE_TITLES[old.role]}"
                if old and old.role != role
                else ("  ticked" if entry.ticked else "  unticked") * (change.kind == "ticked")
            )
            parts.append(([(f"{mark} ", style)], [*text, (how, "muted")]))
    return parts or prose("No entry differs.", "muted")


class HistoryScreen(Screen):
    def __init__(self, board: Board, history: History) -> None:
        super().__init__(board.app)
        self.board, self.history, self.present = board, history, board.view.file.checkpoint
        self.base: Stop | None = None  # what to compare with, if not the one before
        self.list, self.diff = Scroller[Stop](self._row), Scroller[Paragraph](draw_paragraph)
        self._compared: tuple[int, Stop | None] | None = None
        self._list_height = 0
        self._fill()

    def _fill(self) -> None:
        sections = self.present.sections if self.present else ()
        episodes = [
            at for at, section in enumerate(sections) if section.episode == at and not section.current
        ]
        current = next(
            (at for at, section in enumerate(sections) if section.episode == at and section.current), 0
        )
        episodes.sort(key=lambda at: abs(at - current))
        self.list.fill(
            [*(Stop(revision) for revision in self.history.revisions), *(Stop(None, at) for at in episodes)]
        )

    def _checkpoint(self, stop: Stop) -> Checkpoint:
        if stop.revision is None:
            return as_of(
                self.board.view.file.require() if self.present is None else self.present, stop.episode
            )
        return self.history.checkpoint(stop.revision)

    def _name(self, stop: Stop) -> str:
        return (
            moment(stop.revision.time, "%m-%d %H:%M:%S")
            if stop.revision
            else safe(self.present.sections[stop.episode].label if self.present else "")
        )

    def _row(self, stop: Stop, width: int) -> list[Line]:
        line: Line = [("◆" if stop == self.base else " ", "accent"), (self._name(stop), "")]
        if revision := stop.revision:
            who = "you" if revision.author == "developer" else "commit" if revision.is_commit else "agent"
            line += [
                (f"  {who:<6}", "accent" if who == "you" else "muted"),
                (f" {(revision.commit or '')[:7]}", "code"),
                ("  ★ last good" * revision.last_good, "ok"),
            ]
        else:
            line.insert(1, ("log  ", "muted"))
        return [fit(line, width)]

    def _compare(self) -> str:
        """Fill the diff, and give its title."""
        stops, at = self.list.items, self.list.cursor
        if not stops:
            self.diff.fill(prose(self.app.project.store.problem or "No revisions yet.", "muted"))
            return "Changes"
        before = (
            stops[at + 1]
            if at + 1 < len(stops) and bool(stops[at + 1].revision) == bool(stops[at].revision)
            else None
        )
        old, new = (
            sorted((self.base, stops[at]), key=stops.index, reverse=True)
            if self.base
            else (before, stops[at])
        )
        if self._compared != (at, self.base):
            self._compared = (at, self.base)
            try:
                earlier = self._checkpoint(old) if old else self.app.project.parse(b"", Path("empty.md"))
                self.diff.fill(describe(changes(earlier, self._checkpoint(new))), top=0)
            except UserError as refusal:
                self.diff.fill(prose(str(refusal), "error"), top=0)
            self.diff.skip = 0
        return (
            f"{self._name(old)} → {self._name(new)}"
            if old and self.base
            else "What this one changed"
            if old
            else "The first one"
        )

    def draw(self, width: int, height: int) -> list[Line]:
        pairs = [
            ("space", "compare"),
            ("*", "last good"),
            ("R", "restore"),
            ("J/K", "scroll"),
            ("r", "brief"),
            ("v", "view"),
            ("escape", "close"),
        ]
        footer = self.footer(pairs, width, height)
        room, title = height - len(footer), [(self._compare(), "bold")]
        name = [("History", "accent bold")]
        if width >= 110:
            self._list_height = room
            left = self.list.boxed(name, [], 50, room)
            right = self.diff.boxed(title, [], width - 50, room, focused=False, cursor=False)
            return [*([*one, *other] for one, other in zip(left, right, strict=True)), *footer]
        self._list_height = max(3, min(len(self.list.items) + 2, room * 2 // 5))
        return [
            *self.list.boxed(name, [], width, self._list_height),
            *self.diff.boxed(title, [], width, room - self._list_height, focused=False, cursor=False),
            *footer,
        ]

    def _revision(self) -> Revision:
        stop = self.list.current
        if stop is None or stop.revision is None:
            raise UserError(
                "This is an earlier checkpoint within the log, not a revision of the file"
                if stop
                else "There are no revisions yet"
            )
        return stop.revision

    async def press(self, key: str) -> None:
        app, action = self.app, self.app.keymap.actions.get(key)
        if key == "space":
            self.base = None if self.base == self.list.current else self.list.current
            self.list.fill(self.list.items)
        elif key == "*":
            self.history.mark_last_good(None if self._revision().last_good else self._revision())
            self.history, self.base, self._compared = History(app.project, self.history.path), None, None
            self._fill()
        elif key == "R":
            self._restore(self._revision())
        elif key in ("J", "K"):
            self.diff.scroll(max(1, self.diff.height // 2) * (1 if key == "J" else -1))
        elif key == "r":
            revision = self._revision()
            report = await app.in_thread(
                lambda: self.history.report(Inspector(app.project, app.clock), revision)
            )
            open_brief(self.board, report, revision.id)
        elif key in ("v", "enter"):
            app.open(
                Sheet(
                    app,
                    self._name(Stop(self._revision())),
                    prose(self.history.content(self._revision()).decode(errors="replace")),
                )
            )
        elif action in ("back", "quit", "history") or key == "escape":
            app.close(self)
        elif action == "edit_next":
            await app.act_from_anywhere(action)
        elif not scroll_by_key(self.list, action, with_cursor=True):
            app.say(f"{key} does nothing here; esc goes back", "muted")

    def _restore(self, revision: Revision) -> None:
        data, path = self.history.content(revision), self.history.path

        async def restore() -> None:
            self.app.close(self)
            await commit(self.board, lambda editor: editor.restore(path, data), "Restored")

        code = f"The code was at {revision.commit[:7]} then. " if revision.commit else ""
        parts = prose(f"{code}Only the checkpoint changes, and this can be undone.")
        parts += describe(changes(self.present, self.history.checkpoint(revision))) if self.present else []
        confirm(self.app, f"Restore {self._name(Stop(revision))}?", parts, "restore", restore)

    def _in_list(self, x: int, y: int) -> bool:
        return x < self.list.width + 2 and y < self._list_height

    async def click(self, x: int, y: int, double: bool) -> None:
        if self._in_list(x, y) and 0 < y <= len(self.list.shown):
            self.list.go(self.list.shown[y - 1])
        else:
            await super().click(x, y, double)

    def wheel(self, x: int, y: int, lines: int) -> None:
        (self.list if self._in_list(x, y) else self.diff).scroll(lines)
