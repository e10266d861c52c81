"""What every screen and widget can ask of the app: the live project, the settings, messages and the terminal."""

import asyncio
import os
import signal
import threading
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any
lazy import subprocess

from textual.app import App
from textual.notifications import SeverityLevel

import lastgood_themes
from lastgood.base import UserError
from lastgood.files import shown_path
from lastgood.project.catalog import Project
from lastgood.watch.live import LiveProject
from lastgood_tui.actions import ACTIONS, Keymap
from lastgood_tui.content.text import safe
from lastgood_tui.theme import Colours

_MESSAGE_SECONDS = {"information": 4, "warning": 8, "error": 60}


class BaseApp(App[None], inherit_bindings=False):
    caption = ""  # a line under the header, which the demo sets

    def __init__(self, project: Project, clock: Callable[[], float] = time.time) -> None:
        super().__init__(ansi_color=True)
        self.animation_level, self.ready = "none", threading.Event()
        self.project, self.clock, self.started = project, clock, clock()
        self.live = LiveProject(project, clock)
        self.read_settings()
        self.snapshot = self.live.first()

    def read_settings(self) -> None:
        settings = self.project.settings
        self.keymap = Keymap(settings.keys, settings.origins.get("keys", ""))
        self.set_keymap(self.keymap.overrides())
        # A theme chosen in the app holds until the setting itself is changed.
        replaced, _, chosen = (self.project.store.choice("theme") or "").partition("/")
        name = chosen if replaced == settings.theme else settings.theme
        colours, problems = lastgood_themes.load(name, settings.origins.get("theme", "the chosen"))
        if os.environ.get("NO_COLOR"):
            colours = dict.fromkeys(colours, "default") | {"selection": ""}
        self.colours, self.problems = Colours(name, colours), [*self.keymap.problems, *problems]
        self.register_theme(theme := self.colours.textual_theme())
        self.theme = theme.name
        self.stylesheet.set_variables(self.get_css_variables())

    def refresh_css(self, animate: bool = True) -> None:
        """Until the first screen is up the CSS is as it was just read, and reading it again is slow."""
        if self.ready.is_set():
            super().refresh_css(animate)

    def choose_theme(self, name: str) -> None:
        self.project.store.choose("theme", f"{self.project.settings.theme}/{name}")
        self.read_settings()

    def take_snapshot(self) -> None:
        before, self.snapshot = self.snapshot, self.live.snapshot()
        if self.snapshot.settings != before.settings:
            self.read_settings()

    async def reread(self, path: Path) -> None:
        await asyncio.to_thread(self.live.reread, path)
        self.take_snapshot()

    async def run_action(self, action: Any, default_namespace: Any = None, namespaces: Any = None) -> bool:
        """An action refuses by raising `UserError`."""
        try:
            return await super().run_action(action, default_namespace, namespaces)
        except UserError as error:
            text = str(error)
            self.say(text[:1].upper() + text[1:] if text.partition(" ")[0].isalpha() else text, "warning")
            return True

    def back_to_board(self) -> None:
        for _ in self.screen_stack[1:]:
            self.pop_screen()

    async def run_on_board(self, name: str) -> None:
        self.back_to_board()
        await self.run_action(ACTIONS[name].call or name, self.screen)

    def shown(self, path: Path) -> str:
        return safe(shown_path(path, self.project.root))

    def say(self, text: str, severity: SeverityLevel = "information") -> None:
        """Show a message until the next key. It is never read as markup."""
        self.clear_notifications()
        self.notify(safe(text), severity=severity, timeout=_MESSAGE_SECONDS[severity], markup=False)

    def copy(self, text: str, what: str) -> None:
        self.copy_to_clipboard(text)
        self.say(f"Copied {what}")

    def hand_over(self, arguments: list[str], environment: Mapping[str, str] | None, folder: Path) -> None:
        """Give the terminal to another program until it ends."""
        interrupt = signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C is for that program
        with self.suspend():  # which would not resume after an exception
            try:
                subprocess.run(arguments, env=environment, cwd=folder, check=False)
            except OSError as error:
                self.say(f"Cannot run {arguments[0]}: {(error.strerror or '').lower()}", "warning")
        signal.signal(signal.SIGINT, interrupt)
