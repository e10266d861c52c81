"""The app: it joins the monitor, the keyboard and the terminal to a stack of screens."""

import asyncio
import gc
import os
import signal
import sys
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from inspect import isawaitable
from pathlib import Path
from typing import TypeVar

from textual import events
from textual.app import App, ComposeResult, SuspendNotSupported

import lastgood_themes
from lastgood.formatting import clip
from lastgood.model.base import UserError
from lastgood.project.catalog import Project
from lastgood.watch.live import LiveProject, Snapshot
from lastgood_tui.actions import Keymap
from lastgood_tui.attention import Attention
from lastgood_tui.screens.board import Board
from lastgood_tui.screens.screen import Callback, Screen
from lastgood_tui.widgets.canvas import Canvas
from lastgood_tui.widgets.header import ago, title_of, verdict
from lastgood_tui.widgets.text import safe

T = TypeVar("T")
_SAID_FOR = 5.0  # seconds
_SAVE_TITLE, _RESTORE_TITLE = "\x1b[22;0t", "\x1b[23;0t"


class LastGood(App[None], inherit_bindings=False):
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    CSS = "Screen { layers: under over; overflow: hidden; }"

    def __init__(self, project: Project, clock: Callable[[], float] = time.time, watch: bool = True) -> None:
        """Unless it is to `watch`, it judges everything before it starts and never looks again by itself."""
        super().__init__(ansi_color=True)
        self.project, self.clock, self.started = project, clock, clock()
        self.monitor, self._watch_files = LiveProject(project, clock), watch
        self.message: tuple[str, str] | None = None
        self.tip, self.editing = "", False
        self.drafts: dict[tuple[Path, str], str | None] = {}  # here too, should the store fail
        self._drafting = ThreadPoolExecutor(1)
        self._attention = Attention(self.started)
        self._latest: Snapshot | None = None
        self._said_at, self._age, self._title_shown = 0.0, "", ""
        self._clicked = ((0, 0), 0.0)
        self._read_settings()
        self.stack: list[Screen] = []
        self.board = Board(self, self.monitor.first())
        self.stack.append(self.board)
        if not watch:
            self.board.take(self.monitor.settle())
        self.canvas = Canvas(
            lambda width, height: self.stack[-1].draw(max(20, width), max(7, height)), self.colours
        )

    def compose(self) -> ComposeResult:
        yield self.canvas

    def on_ready(self) -> None:
        """The first screen is up; now the slow things may start."""
        self._loop_running = loop = asyncio.get_running_loop()
        self._write(_SAVE_TITLE)
        self._show(self.board.snapshot)
        self.set_interval(1, self._tick)
        if self._watch_files:
            gc.freeze()
            gc.set_threshold(20_000, 20, 100)
            gc.enable()
            sys.setswitchinterval(0.001)  # so that a key never waits long for a background thread
            self.monitor.start(self._post)
        if not self.is_headless and sys.platform != "win32":
            for number in (signal.SIGTERM, signal.SIGHUP):
                loop.add_signal_handler(number, self.exit, None, 128 + number)

    def on_unmount(self) -> None:
        self.monitor.stop()
        for screen in self.stack[1:]:
            screen.closed()
        self._drafting.shutdown()

    def exit(self, *arguments: object, **options: object) -> None:
        self._write(f"\x1b]2;\x07{_RESTORE_TITLE}")
        super().exit(*arguments, **options)  # type: ignore[arg-type]

    # Settings.

    def _read_settings(self) -> None:
        settings = self.project.settings
        self.keymap = Keymap(settings.keys, settings.origins.get("keys", ""))
        # The last word counts: a choice made in the app holds until the setting itself is changed.
        over, _, chosen = (self.project.store.choice("theme") or "").partition("/")
        self.theme_name = (
            "terminal" if os.environ.get("NO_COLOR") else chosen if over == settings.theme else settings.theme
        )
        self.colours, problems = lastgood_themes.load(self.theme_name)
        self._theme_problems = [
            f"{settings.origins.get('theme', 'the chosen')}: {text}" if text.startswith("theme:") else text
            for text in problems
        ]
        if os.environ.get("NO_COLOR"):
            self.colours = dict.fromkeys(self.colours, "default") | {"selection": ""}

    def choose_theme(self, name: str) -> None:
        self.project.store.choose("theme", f"{self.project.settings.theme}/{name}")
        self._read_settings()
        self.canvas.set_theme(self.colours)

    def problems(self) -> list[str]:
        return [*self.board.snapshot.problems, *self.keymap.problems, *self._theme_problems]

    # From the files.

    def _post(self, snapshot: Snapshot) -> None:
        """Called from the monitor's threads. Of snapshots that come faster than the screen, the last is shown."""
        waiting, self._latest = self._latest, snapshot
        if waiting is None and not self._loop_running.is_closed():
            self._loop_running.call_soon_threadsafe(self.canvas.call_next, self._take_latest)

    def _take_latest(self) -> None:
        self._latest = None
        self._show(self.monitor.snapshot())

    def _show(self, snapshot: Snapshot) -> None:
        if snapshot.settings != self.board.snapshot.settings:
            self._read_settings()
            self.canvas.set_theme(self.colours)
        before = self.board.snapshot.views.get(self.board.path)
        self.board.take(snapshot)
        view = snapshot.views.get(self.board.path)
        if view and before and view.file.signature != before.file.signature:
            self.message = None  # it was about the file as it was
        self.canvas.redraw()
        title = (
            "".join(text for text, _ in verdict(view))
            + f" · {clip(safe(title_of(view, self.project.root)), 60)}"
            if view
            else "lastgood"
        )
        if title != self._title_shown:
            self._title_shown = title
            self._write(f"\x1b]2;{title}\x07")
        news, alert = self._attention.news(snapshot.views), self.project.settings.alert
        if news and alert != "off":
            self._write(f"\x1b]9;lastgood: {clip(safe(news[0]), 150)}\x07" if alert == "notify" else "\a")

    async def reread(self, path: Path) -> None:
        await self.in_thread(lambda: self.monitor.reread(path))
        self._show(self.monitor.snapshot() if self._watch_files else self.monitor.settle())

    def _tick(self) -> None:
        view = self.board.snapshot.views.get(self.board.path)
        age = ago(view, self.clock()) if view else ""
        stale = (
            self.message is not None
            and self.message[1] != "error"
            and self.clock() - self._said_at > _SAID_FOR
        )
        if stale or age != self._age:
            self._age, self.message = age, None if stale else self.message
            self.canvas.redraw()

    # From the developer.

    async def on_event(self, event: events.Event) -> None:
        """Input is dealt with here, each event to its end, so that fast typing never lands on the wrong screen."""
        screen = self.stack[-1]
        if isinstance(event, events.Key):
            key = (
                event.character
                if event.is_printable and event.character and event.key != "space" and "+" not in event.key
                else event.key
            )
            self.message = None
            await self.do(lambda: screen.press(key))
        elif isinstance(event, events.Paste):
            await self.do(lambda: screen.paste(event.text))
        elif isinstance(event, events.MouseEvent) and not (
            self.editing and event.screen_y < self.size.height - 1
        ):
            await self._on_mouse(event, screen)
        else:
            if isinstance(event, events.AppFocus):
                self.monitor.recheck(self.board.path)
            await super().on_event(event)

    async def _on_mouse(self, event: events.MouseEvent, screen: Screen) -> None:
        x, y = event.screen_x, event.screen_y
        if isinstance(event, events.MouseScrollDown | events.MouseScrollUp):
            await self.do(lambda: screen.wheel(x, y, 2 if isinstance(event, events.MouseScrollDown) else -2))
        elif isinstance(event, events.MouseDown) and event.button == 1:
            (place, when), self._clicked = self._clicked, ((x, y), event.time)
            self.message = None
            await self.do(lambda: screen.click(x, y, place == (x, y) and event.time - when < 0.4))

    async def do(self, deed: Callback) -> None:
        """Carry something out, and say why if it is refused."""
        try:
            if isawaitable(result := deed()):
                await result
        except UserError as refusal:
            if text := str(refusal):
                self.say(
                    text[0].upper() + text[1:] if text.split()[0].isalpha() else text,
                    "error" if self.editing else "warning",
                )
        self.canvas.redraw()

    async def act_from_anywhere(self, name: str) -> None:
        if self.editing:
            raise UserError("Choose one of the keys below")
        for screen in self.stack[:0:-1]:
            self.close(screen)
        await self.board.act(name)

    # For screens and handlers.

    def open(self, screen: Screen) -> None:
        self.stack.append(screen)
        self._show_field()

    def close(self, screen: Screen) -> None:
        if screen in self.stack:
            self.stack.remove(screen)
            screen.closed()
            self._show_field()

    def _show_field(self) -> None:
        """The editor's field is a widget of its own, which would lie over a question asked on top of it."""
        for screen in self.stack:
            if field := getattr(screen, "field", None):
                field.display = screen is self.stack[-1]
                if field.display and field.is_mounted:
                    self.screen.set_focus(field)

    def say(self, text: str, style: str = "muted") -> None:
        self.message, self._said_at = (text, style), self.clock()

    async def in_thread(self, work: Callable[[], T]) -> T:
        return await asyncio.to_thread(work)

    def keep_draft(self, path: Path, target: str, text: str | None) -> None:
        def write() -> None:
            if self.drafts[path, target] is text:  # else a later keystroke is on its way
                self.project.store.set_draft(path, target, text)

        self.drafts[path, target] = text
        self._drafting.submit(write)

    def copy(self, text: str, what: str) -> None:
        self.copy_to_clipboard(text)
        self.say(f"Copied {what}", "ok")

    def hand_over(self, arguments: list[str], environment: Mapping[str, str] | None, folder: Path) -> None:
        """Give the terminal to another program until it ends."""
        import subprocess

        failure = ""
        interrupt = signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C is for that program
        try:
            with self.suspend():
                try:
                    subprocess.run(arguments, env=environment, cwd=folder, check=False)
                except OSError as error:
                    failure = f"Cannot run {arguments[0]}: {(error.strerror or '').lower()}"
        except SuspendNotSupported:
            failure = "This terminal cannot be handed over"
        finally:
            signal.signal(signal.SIGINT, interrupt)
        if failure:
            raise UserError(failure)

    def _write(self, sequence: str) -> None:
        if self._driver and not self.is_headless:
            self._driver.write(sequence)
