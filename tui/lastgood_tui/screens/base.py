"""What all screens share: a footer with the keys that matter here and now."""

from itertools import zip_longest
from typing import Any

from rich.cells import cell_len
from textual import events, on
from textual.app import ComposeResult
from textual.binding import ActiveBinding, Binding
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Footer

from lastgood_tui.actions import key_name
from lastgood_tui.base_app import BaseApp
from lastgood_tui.widgets.row_list import Highlighted


class KeyBar(Footer):
    async def recompose(self) -> None:
        """Relabel the keys that it has. Mounting new ones at each move of the cursor is slow."""
        wanted = [one.binding for one in self.screen.active_bindings.values()] if self.is_attached else []
        if len(wanted) > len(keys := list[Any](self.children)):
            await super().recompose()
            return
        for key, binding in zip_longest(keys, wanted):
            key.display = binding is not None
            if binding and (key.key, key.description) != (binding.key, binding.description):
                key.key, key.description = binding.key, binding.description
                key.key_display = self.app.get_key_display(binding)
                key.refresh(layout=True)


class BaseScreen(Screen[None], inherit_bindings=False):
    app: BaseApp

    def __init__(self, *body: Widget) -> None:
        super().__init__()
        self.body = body

    def compose(self) -> ComposeResult:
        yield from (*self.body, KeyBar(show_command_palette=False, compact=True))

    def hints(self) -> dict[str, str]:
        """The keys to offer with their meanings, the most useful first. The last is shown even where others must go."""
        raise NotImplementedError

    @property
    def active_bindings(self) -> dict[str, ActiveBinding]:
        """What the footer shows. Of some sixty keys it has room for five, so the screen chooses."""
        hints, room, shown = self.hints(), self.app.size.width - 1, set()
        keys = list(hints)
        for key in keys[-1:] + keys[:-1]:
            if (size := cell_len(f"{key.replace('escape', 'esc')} {hints[key]}")) <= room:
                room -= size + 2
                shown.add(key)
        offered = (Binding(key_name(key), key, meaning) for key, meaning in hints.items() if key in shown)
        return {one.key: ActiveBinding(self, one, enabled=True) for one in offered}

    def snapshot_changed(self) -> None:
        """Called at the start, and after the files, the runs or the settings changed."""

    def on_mount(self) -> None:
        self.snapshot_changed()

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        event.refresh_styles = False  # a change of theme restyles every screen at once

    @on(events.Resize)
    @on(Highlighted)
    def _offer_keys(self) -> None:
        self.refresh_bindings()

    def on_text_selected(self) -> None:
        if text := self.get_selected_text():
            self.app.copy(text, "the selection")
