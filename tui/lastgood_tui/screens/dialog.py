"""A page of text over the board, with keys of its own; and a list to pick from."""

from collections.abc import Callable, Sequence
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import ModalScreen

from lastgood_tui.actions import binding, key_name
from lastgood_tui.screens.base import BaseScreen, Callback, Hint, KeyBar
from lastgood_tui.widgets.row_list import Pager, RowList
from lastgood_tui.widgets.text import Line, Paragraph, safe


class Popup(BaseScreen, ModalScreen[None], inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = [
        *BaseScreen.BINDINGS,
        *(binding(name, "close") for name in ("back", "quit")),
        binding("edit_next"),
    ]

    def action_close(self) -> None:
        self.dismiss()

    async def action_edit_next(self) -> None:
        """The main job is one key away from anywhere, except from a question about what is being typed."""
        if not self.app.is_editing:
            await self.app.run_on_board("edit_next")


class Choice(NamedTuple):
    key: str
    meaning: str  # empty to keep it out of the footer
    callback: Callback


class Dialog(Popup):
    """A choice closes it, and then acts."""

    BINDINGS: ClassVar[list[BindingType]] = [binding(name, "close") for name in ("help", "details", "raw")]

    def __init__(
        self, title: str, text: Sequence[Paragraph], choices: Sequence[Choice] = (), leave: str = "close"
    ) -> None:
        super().__init__()
        self.pager, self.choices, self.leave = Pager(safe(title)), choices, leave
        self.pager.fill(text)
        for number, choice in enumerate(choices):
            key = key_name(choice.key)  # on the pager, where no key from the settings displaces it
            self.pager._bindings.bind(key, f"screen.choose({number})")

    def compose(self) -> ComposeResult:
        yield self.pager
        yield KeyBar()

    def hints(self) -> list[Hint]:
        offered = [Hint(choice.key, choice.meaning) for choice in self.choices if choice.meaning]
        return [*offered, self.hint("back", self.leave)]

    async def action_choose(self, number: int) -> None:
        self.dismiss()
        await self.app.attempt(self.choices[number].callback)


def confirmation(title: str, text: Sequence[Paragraph], yes: str, callback: Callback) -> Dialog:
    return Dialog(title, text, [Choice("y", yes, callback), Choice("n", "", lambda: None)], leave="cancel")


class Options[T](RowList[T]):
    def __init__(self, title: str, draw: Callable[[T, int], list[Line]]) -> None:
        super().__init__(title)
        self._draw = draw

    def is_selectable(self, row: T) -> bool:
        return row is not None

    def draw_row(self, index: int, width: int) -> list[Line]:
        return self._draw(self.rows[index], width)


class Picker[T](Popup):
    BINDINGS: ClassVar[list[BindingType]] = [binding("details", "choose")]

    def __init__(
        self,
        title: str,
        rows: Sequence[T],
        draw: Callable[[T, int], list[Line]],
        choose: Callable[[T], object],
    ) -> None:
        super().__init__()
        self.options, self._choose = Options(title, draw), choose
        self.options.fill(rows)

    def compose(self) -> ComposeResult:
        yield self.options
        yield KeyBar()

    def hints(self) -> list[Hint]:
        return [self.hint("details", "choose"), self.hint("back", "close")]

    async def action_choose(self) -> None:
        if (row := self.options.current) is not None:
            self.dismiss()
            await self.app.attempt(lambda: self._choose(row))

    def on_activated(self) -> None:
        self.app.call_later(self.action_choose)
