"""The app: it joins the live project, the settings and the terminal to the screens."""

import asyncio
import gc
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, ClassVar
lazy import subprocess

from textual import events
from textual.app import App, SuspendNotSupported, SystemCommand
from textual.binding import BindingType
from textual.message import Message
from textual.notifications import SeverityLevel
from textual.screen import Screen

import lastgood_themes
from lastgood.formatting import clip
from lastgood.model.base import UserError
from lastgood.project.catalog import Project
from lastgood.settings import Alert
from lastgood.watch.live import LiveProject
from lastgood_tui.actions import ACTIONS, Keymap
from lastgood_tui.attention import Attention
from lastgood_tui.screens.base import BaseScreen
from lastgood_tui.screens.main import MainScreen
from lastgood_tui.theme import Colours
from lastgood_tui.type_ahead import TypeAhead
from lastgood_tui.widgets.header import run_state, runs_of, title_of, verdict
from lastgood_tui.widgets.lines import LinesView
from lastgood_tui.widgets.text import joined, safe
lazy from lastgood_tui.screens.editor import TextEditor

_SAVE_TITLE, _RESTORE_TITLE = "\x1b[22;0t", "\x1b]2;\x07\x1b[23;0t"
_AGES_SECONDS = 10  # between updates of the ages in the header
_MESSAGE_SECONDS = {"information": 4, "warning": 8, "error": 60}
_LONGEST_ALERT = 150


class Changed(Message):
    """There is a new snapshot. Of several that come faster than the screen, only the last is handled."""

    def can_replace(self, message: Message) -> bool:
        return isinstance(message, Changed)


class LastGood(App[None], inherit_bindings=False):
    CSS_PATH = "app.tcss"
    COMMAND_PALETTE_BINDING = "unbound"  # the board binds it, so that the settings can move it
    BINDINGS: ClassVar[list[BindingType]] = []

    def __init__(self, project: Project, clock: Callable[[], float] = time.time, watch: bool = True) -> None:
        """Unless it is to `watch`, it judges everything before it starts and never looks again by itself."""
        super().__init__(ansi_color=True)
        self.animation_level = "none"
        self.project, self.clock, self.started = project, clock, clock()
        self.live, self.watches = LiveProject(project, clock), watch
        self.ready, self.caption = threading.Event(), ""  # a line under the header, which the demo sets
        self.type_ahead = TypeAhead(self, super().on_event)
        self._attention, self._terminal_title = Attention(self.started), ""
        self._read_settings()
        self.snapshot = self.live.first()
        if not watch:
            self.live.selected = next(iter(self.snapshot.views), Path())
            self.snapshot = self.live.settle()
        self.board = MainScreen()

    def get_default_screen(self) -> Screen[None]:
        return self.board

    def on_mount(self) -> None:
        self.set_keymap(self.keymap.overrides())
        self.run_worker(self.type_ahead.run(), name="type-ahead")

    def on_ready(self) -> None:
        """The first screen is up; now the slow things may start."""
        self._write(_SAVE_TITLE)
        self._tell_terminal()
        self.set_interval(_AGES_SECONDS, self.board.header.redraw)
        if self.watches:
            gc.collect()
            gc.freeze()
            gc.set_threshold(20_000, 20, 100)
            gc.enable()
            sys.setswitchinterval(0.001)  # so that a key never waits long for a background thread
            self.live.start(lambda _: self.post_message(Changed()))
        if not self.is_headless and sys.platform != "win32":
            for number in (signal.SIGTERM, signal.SIGHUP):
                asyncio.get_running_loop().add_signal_handler(number, self.exit, None, 128 + number)
        self.ready.set()

    def on_unmount(self) -> None:
        self.live.stop()

    def exit(self, *arguments: Any, **options: Any) -> None:
        self._write(_RESTORE_TITLE)
        super().exit(*arguments, **options)

    # Settings.

    def _read_settings(self) -> None:
        settings = self.project.settings
        self.keymap = Keymap(settings.keys, settings.origins.get("keys", ""))
        # A theme chosen in the app holds until the setting itself is changed.
        replaced, _, chosen = (self.project.store.choice("theme") or "").partition("/")
        name = chosen if replaced == settings.theme else settings.theme
        colours, problems = lastgood_themes.load(name, settings.origins.get("theme", "the chosen"))
        if os.environ.get("NO_COLOR"):
            colours = dict.fromkeys(colours, "default") | {"selection": ""}
        self.colours, self.problems = Colours(name, colours), [*self.keymap.problems, *problems]
        self.register_theme(theme := self.colours.textual_theme())
        self.set_reactive(App.theme, theme.name)
        self.stylesheet.set_variables(self.get_css_variables())

    def refresh_css(self, animate: bool = True) -> None:
        """Until the first screen is up the CSS is as it was just read, and reading it again is slow."""
        if self.ready.is_set():
            super().refresh_css(animate)

    def _apply_settings(self) -> None:
        self._read_settings()
        self.set_keymap(self.keymap.overrides())
        self.mutate_reactive(App.theme)
        for screen in self.screen_stack:
            for widget in screen.query(LinesView):
                widget.restyle()

    def choose_theme(self, name: str) -> None:
        self.project.store.choose("theme", f"{self.project.settings.theme}/{name}")
        self._apply_settings()

    # From the files.

    def on_changed(self) -> None:
        before, self.snapshot = self.snapshot, self.live.snapshot()
        if self.snapshot.settings != before.settings:
            self._apply_settings()
        for screen in self.screen_stack:
            if isinstance(screen, BaseScreen) and screen.is_mounted:
                screen.snapshot_changed()
        self.call_later(self._tell_terminal)

    async def reread(self, path: Path) -> None:
        await asyncio.to_thread(self.live.reread, path)
        if not self.watches:
            self.live.settle()
        self.on_changed()

    def _tell_terminal(self) -> None:
        """Set its title, and ring for what needs the developer."""
        view, now = self.snapshot.views.get(self.board.path), self.clock()
        about = [verdict(view), title_of(view, self.project.root)] if view else [[("lastgood", "")]]
        line = joined([run_state(runs_of(view, self.snapshot, or_unbound=True), now)[:2], *about])
        if (title := clip("".join(text for text, _ in line), _LONGEST_ALERT)) != self._terminal_title:
            self._terminal_title = title
            self._write(f"\x1b]2;{title}\x07")
        news, alert = self._attention.news(self.snapshot), self.project.settings.alert
        if news and alert == Alert.NOTIFY:
            self._write(f"\x1b]9;lastgood: {clip(safe(news[0]), _LONGEST_ALERT)}\x07")
        elif news and alert == Alert.BELL:
            self.bell()

    # From the developer.

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.InputEvent | events.Paste) and not event.is_forwarded:
            self.board.is_pinned |= isinstance(event, events.Key | events.MouseDown)
            self.type_ahead.waiting.put_nowait(event)
        else:
            await super().on_event(event)

    def on_app_focus(self) -> None:
        self.live.recheck(self.board.path)

    def on_app_blur(self, event: events.AppBlur) -> None:
        event.prevent_default()  # it stands beside an agent's terminal, and keeps its cursor while that is used

    async def run_action(self, action: Any, default_namespace: Any = None, namespaces: Any = None) -> bool:
        try:
            return await super().run_action(action, default_namespace, namespaces)
        except UserError as error:
            text = str(error)
            self.say(text[:1].upper() + text[1:] if text.partition(" ")[0].isalpha() else text, "warning")
            return True

    def back_to_board(self) -> None:
        while self.screen is not self.board:
            self.pop_screen()

    async def run_on_board(self, name: str) -> None:
        self.back_to_board()
        await self.run_action(ACTIONS[name].call or name, self.board)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        for name, action in ACTIONS.items():
            if name != "palette":
                keys = "".join(f"  ({key})" for key in self.keymap.keys[name][:1] if key not in "[\\")
                yield SystemCommand(action.title + keys, "", lambda name=name: self.run_on_board(name))

    # For screens.

    @property
    def is_editing(self) -> bool:
        return any(isinstance(screen, TextEditor) for screen in self.screen_stack)

    def say(self, text: str, severity: SeverityLevel = "information") -> None:
        """Show a message until the next key. It is never read as markup."""
        self.clear_notifications()
        self.notify(safe(text), severity=severity, timeout=_MESSAGE_SECONDS[severity], markup=False)

    def copy(self, text: str, what: str) -> None:
        self.copy_to_clipboard(text)
        self.say(f"Copied {what}")

    def hand_over(self, arguments: list[str], environment: Mapping[str, str] | None, folder: Path) -> None:
        """Give the terminal to another program until it ends."""
        failure = ""
        interrupt = signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C is for that program
        try:
            with self.suspend():
                try:
                    subprocess.run(arguments, env=environment, cwd=folder, check=False)
                except OSError as error:
                    failure = f"cannot run {arguments[0]}: {(error.strerror or '').lower()}"
        except SuspendNotSupported:
            failure = "this terminal cannot be handed over"
        finally:
            signal.signal(signal.SIGINT, interrupt)
        if failure:
            raise UserError(failure)

    def _write(self, sequence: str) -> None:
        if self._driver and not self.is_headless:
            self._driver.write(sequence)
