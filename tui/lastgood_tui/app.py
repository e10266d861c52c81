"""The app: it joins the live project, the keyboard and the terminal to the screens."""

import asyncio
import gc
import signal
import sys
from collections.abc import Iterable
from functools import partial
from typing import Any

from textual import events, on
from textual.app import SystemCommand
from textual.message import Message
from textual.screen import Screen

from lastgood.formatting import clip
from lastgood.settings import Alert
from lastgood_tui.actions import ACTIONS
from lastgood_tui.attention import Attention
from lastgood_tui.base_app import BaseApp
from lastgood_tui.content.text import safe
from lastgood_tui.screens.base import BaseScreen
from lastgood_tui.screens.main import MainScreen
from lastgood_tui.type_ahead import deliver_in_order

_AGES_SECONDS = 10  # between updates of the ages in the header
_CLOSING_SECONDS = 0.2  # by which a closed screen is gone, and has left a megabyte of reference cycles
_LONGEST_ALERT = 150


class Changed(Message):
    """There is a new snapshot. Of several that come faster than the screen, only the last is handled."""

    def can_replace(self, message: Message) -> bool:
        return isinstance(message, Changed)


class LastGood(BaseApp):
    CSS_PATH = "app.tcss"
    COMMAND_PALETTE_BINDING = "unbound"  # the board binds it, so that the settings can move it

    def get_default_screen(self) -> Screen[None]:
        self.board, self._attention = MainScreen(), Attention(self.started)
        self.type_ahead = asyncio.Queue[events.Event]()
        return self.board

    def on_ready(self) -> None:
        self.run_worker(deliver_in_order(self, self.type_ahead), name="type-ahead")
        self.set_interval(_AGES_SECONDS, self.board.header.redraw)
        self._tell_terminal()
        self.start_watching()
        self.ready.set()

    def start_watching(self) -> None:
        """The first screen is up; now the slow things may start."""
        gc.freeze()
        gc.enable()
        self.screen_change_signal.subscribe(self, lambda _: self.set_timer(_CLOSING_SECONDS, gc.collect))
        self.live.start(lambda _: self.post_message(Changed()))
        for number in (signal.SIGTERM, signal.SIGHUP) if sys.platform != "win32" else ():
            asyncio.get_running_loop().add_signal_handler(number, self.exit, None, 128 + number)

    def on_unmount(self) -> None:
        self.live.stop()

    @on(Changed)
    def take_snapshot(self) -> None:
        super().take_snapshot()
        for screen in self.screen_stack:
            if isinstance(screen, BaseScreen) and screen.is_mounted:
                screen.snapshot_changed()
        self.call_after_refresh(self._tell_terminal)

    def _tell_terminal(self) -> None:
        """Set its title, and ring for what needs the developer."""
        self._write(f"\x1b]2;{clip(self.board.header.summary(), _LONGEST_ALERT)}\x07")
        news, alert = self._attention.news(self.snapshot), self.project.settings.alert
        if news and alert == Alert.NOTIFY:
            self._write(f"\x1b]9;lastgood: {clip(safe(news[0]), _LONGEST_ALERT)}\x07")
        elif news and alert == Alert.BELL:
            self.bell()

    def _write(self, sequence: str) -> None:
        """Textual has no public way to send the terminal a sequence of its own."""
        if self._driver and not self.is_headless:
            self._driver.write(sequence)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.InputEvent | events.Paste) and not event.is_forwarded:
            self.board.is_pinned |= isinstance(event, events.Key | events.MouseDown)
            self.type_ahead.put_nowait(event)
        else:
            await super().on_event(event)

    def on_app_focus(self) -> None:
        self.live.recheck(self.board.path)

    def on_app_blur(self, event: events.AppBlur) -> None:
        event.prevent_default()  # it stands beside an agent's terminal, and keeps its cursor while that is used

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        for name, action in ACTIONS.items():
            if name != "palette":
                keys = "".join(f"  ({key})" for key in self.keymap.keys[name][:1] if key not in "[\\")
                yield SystemCommand(action.title + keys, "", partial(self.run_on_board, name))
