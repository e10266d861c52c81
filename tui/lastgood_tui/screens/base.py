"""What all screens share: the keys that move in a list, and a footer with the keys that matter here and now."""

from itertools import zip_longest
from typing import Any, ClassVar

from rich.cells import cell_len
from textual import events
from textual.app import ComposeResult
from textual.binding import ActiveBinding, Binding, BindingType
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Footer, Input
from textual.widgets._footer import FooterKey

from lastgood_tui.actions import bindings, key_name
from lastgood_tui.widgets.row_list import RowList
lazy from lastgood_tui.app import LastGood

MOVING = ("down", "up", "page_down", "page_up", "top", "bottom")


class KeyBar(Footer):
    """A footer that relabels the keys that it has. Mounting new ones at each move of the cursor is slow."""

    def bindings_changed(self, screen: Screen[Any]) -> None:
        wanted, keys = [one.binding for one in screen.active_bindings.values()], self.query(FooterKey)
        if len(wanted) > len(keys):
            super().bindings_changed(screen)
            return
        for key, binding in zip_longest(keys, wanted):
            key.display = binding is not None
            if binding and (key.key, key.description) != (binding.key, binding.description):
                key.key, key.description = binding.key, binding.description
                key.key_display = self.app.get_key_display(binding)
                key.refresh(layout=True)


class Search(Input):
    def __init__(self, title: str) -> None:
        super().__init__(select_on_focus=False)
        self.border_title = title
        self.cursor_blink = self.display = False

    def open(self) -> None:
        self.display = True
        self.screen.set_focus(self, scroll_visible=False)


class BaseScreen(Screen[None], inherit_bindings=False):
    app: LastGood
    BINDINGS: ClassVar[list[BindingType]] = bindings(*MOVING, "suspend")

    def __init__(self, *body: Widget) -> None:
        super().__init__()
        self.body = body

    def compose(self) -> ComposeResult:
        yield from (*self.body, KeyBar(show_command_palette=False, compact=True))

    @property
    def row_list(self) -> RowList[Any]:
        """The list that the keys move in."""
        return self.query_one(RowList)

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

    def on_resize(self) -> None:
        self.refresh_bindings()

    def on_highlighted(self) -> None:
        self.refresh_bindings()

    def on_text_selected(self, event: events.TextSelected) -> None:
        if text := self.get_selected_text():
            self.app.copy(text, "the selection")

    def action_move(self, step: int) -> None:
        self.row_list.move(step)

    def action_page(self, step: int) -> None:
        self.row_list.page(step)

    def action_jump(self, step: int) -> None:
        self.row_list.go(step * len(self.row_list.rows), -step)
