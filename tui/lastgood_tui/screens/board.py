"""The main screen: one checkpoint's panes, and on a wide terminal the list of the others."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from lastgood.files import shown_path
from lastgood.model.base import UserError
from lastgood.model.checkpoint import Entry
from lastgood.model.report import Report
from lastgood.watch.live import Snapshot, View
from lastgood_tui.actions import MODULES
from lastgood_tui.screens.screen import Screen
from lastgood_tui.widgets.header import ago, header, notices, title_of, unread, verdict
from lastgood_tui.widgets.panes import Panes
from lastgood_tui.widgets.scroller import Scroller
from lastgood_tui.widgets.text import Line, fit, inline, safe, spread, wrap

if TYPE_CHECKING:
    from lastgood.project.edits import Saved
    from lastgood_tui.app import LastGood

_LIST_FROM, _LIST_WIDTH = 140, 34


class Board(Screen):
    def __init__(self, app: LastGood, snapshot: Snapshot) -> None:
        super().__init__(app)
        self.snapshot, self.path = Snapshot({}), Path()
        self.pinned = self.typing = False  # `typing` a search
        self.undone: dict[Path, list[Saved]] = {}
        self.done: dict[Path, list[Saved]] = {}
        self._moved = False
        self._panes: dict[Path, Panes] = {}
        self._shown: View | None = None
        self._list = Scroller[View](self._list_row)
        self._origin = (0, 0)  # of the panes
        self.take(snapshot)

    def take(self, snapshot: Snapshot) -> None:
        """Follow the newest write, until the developer picks a checkpoint or starts typing."""
        old, self.snapshot = self.snapshot, snapshot
        written = [
            path
            for path, view in snapshot.views.items()
            if view.file.written > self.app.started
            and view.place.status != "archived"
            and not view.place.follows
            if path not in old.views or old.views[path].file.signature != view.file.signature
        ]
        free = not self.pinned and len(self.app.stack) <= 1
        if written and free:
            self._moved = True
            self.select(max(written, key=lambda path: snapshot.views[path].file.written))
        else:
            self.select(
                self.path
                if self.path in snapshot.views and (self._moved or not free)
                else next(iter(snapshot.views), Path())
            )

    def select(self, path: Path) -> None:
        if path != self.path:
            self.path = self.app.monitor.selected = path
            self.app.monitor.recheck(path)
        view = self.snapshot.views.get(path)
        if view and view.report and view is not self._shown:
            if path in self._panes:
                self._panes[path].show(view, view.report, self.app.clock())
            else:
                keys = self.app.keymap.first
                self._panes = dict([*self._panes.items()][-10:])
                self._panes[path] = Panes(view, view.report, self.app.clock(), keys["add"], keys["edit_next"])
        self._shown = view

    # What handlers work on. Each refuses with the reason why a key does nothing here.

    @property
    def view(self) -> View:
        if self._shown is None:
            raise UserError("There is no checkpoint yet")
        return self._shown

    @property
    def panes(self) -> Panes:
        if self.view.report is None or self.path not in self._panes:
            raise UserError("This file cannot be read" if self.view.problem else "Still reading this file")
        return self._panes[self.path]

    @property
    def report(self) -> Report:
        return self.panes.rows.report

    @property
    def index(self) -> int:
        if (index := self.panes.index) is None:
            raise UserError(
                "This entry is no longer in the file"
                if self.panes.scroller.current
                else "There is no entry here"
            )
        return index

    @property
    def entry(self) -> Entry:
        return self.report.checkpoint.entries[self.index]

    async def act(self, name: str) -> None:
        self._moved = True
        if self.path in self._panes:
            self._panes[self.path].hold_still()
        if name.startswith("pane_"):
            self.panes.focus = int(name[5:]) - 1
        else:
            handler = getattr(import_module(f"lastgood_tui.handlers.{MODULES[name]}"), name)
            await self.app.do(lambda: handler(self))

    async def press(self, key: str) -> None:
        if self.typing and key not in ("up", "down", "tab", "shift+tab", "ctrl+c"):
            text = self.panes.search
            self.typing = key not in ("enter", "escape")
            self._search(
                ""
                if key in ("escape", "ctrl+u")
                else text[:-1]
                if key == "backspace"
                else text + (" " if key == "space" else key * (len(key) == 1))
            )
        elif name := self.app.keymap.actions.get(key):
            await self.act(name)
        else:
            self.app.say(f"{key} does nothing; {self.app.keymap.first['help']} lists the keys", "muted")

    def paste(self, text: str) -> None:
        self._search(self.panes.search + " ".join(text.split())) if self.typing else super().paste(text)

    def _search(self, text: str) -> None:
        self.panes.search = text
        self.panes.refilter()

    async def click(self, x: int, y: int, double: bool) -> None:
        left, top = self._origin
        if x < left and 0 < y - top <= len(self._list.shown):
            self.pinned = True
            self.select(self._list.items[self._list.shown[y - top - 1]].file.path)
        elif self.path in self._panes and (hit := self.panes.at(x - left, y - top)):
            self.panes.hold_still()
            self.panes.focus, row = hit
            if row is not None:
                self.panes.scroller.go(row)
                await self.act("details") if double else None
        else:
            await super().click(x, y, double)

    def wheel(self, x: int, y: int, lines: int) -> None:
        left, top = self._origin
        if x < left:
            self._list.scroll(lines)
        elif self.path in self._panes and (hit := self.panes.at(x - left, y - top)):
            self.panes.hold_still()
            self.panes.scrollers[hit[0]].scroll(lines)

    def draw(self, width: int, height: int) -> list[Line]:
        app, view = self.app, self._shown
        bottom = [] if app.editing else self._bottom(width, height)
        others = [
            other for other in self.snapshot.views.values() if other.place.status == "active" or other is view
        ]
        top = (
            header(view, app.project.root, len(others) - 1, app.clock(), width)
            if view
            else [[(" lastgood", "bold")]]
        )
        said = [("»", app.tip, "accent")] if app.tip else []
        said += [
            *(notices(view, app.keymap.first) if view else ()),
            *(("!", problem, "warning") for problem in app.problems()),
        ]
        top += [
            line
            for mark, text, style in said
            for line in wrap([(safe(text), style)], width - 1, [(f" {mark} ", style)])[:3]
        ][: max(1, height // 4)]
        room = max(3, height - len(top) - len(bottom))
        left = _LIST_WIDTH if width >= _LIST_FROM and len(others) > 1 else 0
        self._origin = (left, len(top))
        if view and view.report and self.path in self._panes:
            body, tabs = self.panes.draw(width - left, room)
            self.spots[len(top) + room - 1] = [(start + left, end + left, key) for start, end, key in tabs]
        else:
            body = [*self._nothing(width - left), *[[]] * room][:room]
        if left:
            moved = self._list.current is None or self._list.current.file.path != self.path
            self._list.fill(others, at := next(at for at, other in enumerate(others) if other is view))
            self._list.go(at) if moved else None
            title: Line = [(f"{app.keymap.first['overview']} ", "muted"), ("Checkpoints", "bold")]
            listed = self._list.boxed(title, [], left, min(room, 2 * len(others) + 2), focused=False)
            body = [
                [*(listed[y] if y < len(listed) else fit([], left)), *line] for y, line in enumerate(body)
            ]
        return [*top, *body, *bottom][-height:] if height < 6 else [*top, *body, *bottom]

    def _list_row(self, view: View, width: int) -> list[Line]:
        here = view.file.path == self.path
        title = [
            ("▸" if here else " ", "accent"),
            *inline(title_of(view, self.app.project.root)[:200], "accent bold" if here else ""),
        ]
        return [
            fit(title, width - 1),
            spread(
                [("  ", ""), *verdict(view)],
                [*unread(view), (f"{ago(view, self.app.clock())} ", "muted")],
                width,
            ),
        ]

    def _bottom(self, width: int, height: int) -> list[Line]:
        keys, view, panes = self.app.keymap.first, self._shown, self._panes.get(self.path)
        if view is None or panes is None:
            return self.footer(
                [
                    *([(keys["open_editor"], "open it")] if view else []),
                    (keys["quit"], "quit"),
                    (keys["help"], "help"),
                ],
                width,
                height,
            )
        if self.typing:
            return [
                spread(
                    [(" /", "accent bold"), (safe(panes.search), ""), ("▏", "accent")],
                    [(f"{sum(panes.counts)} found  enter keep  esc clear ", "muted")],
                    width,
                )
            ]
        narrowed = (
            f"clear /{safe(panes.search)[:12]}"
            if panes.search
            else "show all"
            if panes.flagged_only
            else "unzoom" * panes.zoomed
        )
        flagged = panes.index in panes.rows.flags
        pairs = [
            *([(keys["back"], narrowed)] if narrowed else []),
            (keys["edit_next"], "edit next"),
            *([(keys["details"], "why")] if flagged else []),
            *([(keys["next_flag"], "next flag")] if panes.rows.flags else []),
            *([(keys["mark_seen"], "seen")] if view.unread else []),
            (keys["brief"], "resume"),
            *([(keys["overview"], "overview")] if len(self.snapshot.views) > 1 else []),
            *(
                (keys[name], meaning)
                for name, meaning in (
                    ("history", "history"),
                    ("zoom", "zoom"),
                    ("search", "search"),
                    ("quit", "quit"),
                    ("help", "help"),
                )
            ),
        ]
        return self.footer(pairs, width, height)

    def _nothing(self, width: int) -> list[Line]:
        """In place of the panes: why there are none."""
        view, project = self._shown, self.app.project
        if view:
            name = shown_path(view.file.path, project.root)
            parts = (
                [
                    (f"{name}: {view.problem}", "error"),
                    ("", ""),
                    ("lastgood will not write to it, and shows it as soon as it reads.", "muted"),
                ]
                if view.problem
                else []
            )
        else:
            parts = [
                (
                    "Looking for checkpoints…"
                    if self.snapshot.searching
                    else "No checkpoint here yet. Watching for one.",
                    "bold",
                ),
                ("", ""),
                (
                    "Looked for HANDOFF.md, CHECKPOINT.md, CONTINUITY.md, progress notes, handoff folders and the like in:",
                    "muted",
                ),
                *((place, "code") for place in project.places_looked()),
                ("", ""),
                ("Ask your agent to write a checkpoint, or run:", ""),
                ('lastgood new "TITLE"    start one', "accent"),
                ("lastgood setup claude   have the agent keep one", "accent"),
                ("lastgood FILE           watch a file of any name", "accent"),
            ]
        return [
            [],
            *(
                line
                for text, style in parts
                for line in wrap(
                    [(safe(text), style)], width - 2, [("    " if style in ("code", "accent") else "  ", "")]
                )
            ),
        ]
