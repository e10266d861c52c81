"""What all screens share: the keys that move in a list, and a footer with the keys that matter here and now."""

from collections.abc import Awaitable, Callable
from typing import Any, ClassVar, NamedTuple

from rich.cells import cell_len
from textual import events
from textual.binding import ActiveBinding, Binding, BindingType
from textual.screen import Screen
from textual.widgets import Footer, Input

from lastgood_tui.actions import bindings, key_name
from lastgood_tui.widgets.row_list import RowList
lazy from lastgood_tui.app import LastGood

type Callback = Callable[[], Awaitable[object] | object]
MOVING = ("down", "up", "page_down", "page_up", "top", "bottom")


class Hint(NamedTuple):
    key: str
    meaning: str


class KeyBar(Footer):
    """A footer that is built again only when its keys change, and not at each move of the focus."""

    def __init__(self) -> None:
        super().__init__(show_command_palette=False, compact=True)
        self._keys: object = None

    def bindings_changed(self, screen: Screen[Any]) -> None:
        if (keys := list(screen.active_bindings.values())) != self._keys:
            self._keys = keys
            super().bindings_changed(screen)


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

    @property
    def row_list(self) -> RowList[Any]:
        """The list that the keys move in."""
        return self.query_one(RowList)

    def hints(self) -> list[Hint]:
        """The keys to offer, the most useful first. The last is shown even where others must go."""
        raise NotImplementedError

    def hint(self, action: str, meaning: str) -> Hint:
        return Hint(self.app.keymap[action], meaning)

    @property
    def active_bindings(self) -> dict[str, ActiveBinding]:
        """What the footer shows. Of some sixty keys it has room for five, so the screen chooses."""
        *others, last = self.hints()
        room, shown = self.app.size.width - 1, set()
        for hint in (last, *others):
            if (size := cell_len(f"{hint.key.replace('escape', 'esc')} {hint.meaning}")) <= room:
                room -= size + 2
                shown.add(hint)
        offered = (Binding(key_name(one.key), *one) for one in (*others, last) if one in shown)
        return {one.key: ActiveBinding(self, one, enabled=True) for one in offered}

    def snapshot_changed(self) -> None:
        """Called after the files, the runs or the settings changed."""

    def on_resize(self) -> None:
        self.refresh_bindings()

    def on_highlighted(self) -> None:
        self.refresh_bindings()

    def on_text_selected(self, event: events.TextSelected) -> None:
        if text := self.get_selected_text():
            self.app.copy(text, "the selection")

    def action_down(self) -> None:
        self.row_list.move(1)

    def action_up(self) -> None:
        self.row_list.move(-1)

    def action_page_down(self) -> None:
        self.row_list.page(1)

    def action_page_up(self) -> None:
        self.row_list.page(-1)

    def action_top(self) -> None:
        self.row_list.go(0)

    def action_bottom(self) -> None:
        self.row_list.go(len(self.row_list.rows), -1)
