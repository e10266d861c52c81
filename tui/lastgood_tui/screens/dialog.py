"""A page of text over the board, with keys of its own; and a list to pick from."""

from collections.abc import Callable, Sequence
from inspect import isawaitable
from typing import ClassVar, NamedTuple

from textual.binding import BindingType
from textual.screen import ModalScreen

from lastgood.model.checkpoint import Checkpoint
from lastgood_tui.actions import binding, key_name
from lastgood_tui.screens.base import BaseScreen
from lastgood_tui.widgets.row_list import Pager, RowList
from lastgood_tui.widgets.text import Line, Paragraph, safe

type Callback = Callable[[], object]  # it may return something to await
_ABOVE_LINE = 3


class Popup(BaseScreen, ModalScreen[None], inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = [
        *BaseScreen.BINDINGS,
        *(binding(name, "close") for name in ("back", "quit")),
        binding("edit_next"),
    ]

    def action_close(self) -> None:
        self.dismiss()

    async def close_and(self, callback: Callback) -> None:
        self.dismiss()
        if isawaitable(result := callback()):
            await result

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
        self.pager, self.choices, self.leave = Pager(safe(title)), choices, leave
        super().__init__(self.pager)
        self.pager.fill(text)
        for number, choice in enumerate(choices):
            key = key_name(choice.key)  # on the pager, where no key from the settings displaces it
            self.pager._bindings.bind(key, f"screen.choose({number})")

    def hints(self) -> dict[str, str]:
        offered = {choice.key: choice.meaning for choice in self.choices if choice.meaning}
        return offered | {self.app.keymap["back"]: self.leave}

    async def action_choose(self, number: int) -> None:
        await self.close_and(self.choices[number].callback)


def confirmation(title: str, text: Sequence[Paragraph], yes: str, callback: Callback) -> Dialog:
    return Dialog(title, text, [Choice("y", yes, callback), Choice("n", "", lambda: None)], leave="cancel")


def file_dialog(title: str, checkpoint: Checkpoint, line: int = 1) -> Dialog:
    """A file as it is written, with this line in view."""
    lines = checkpoint.redactor.redact(checkpoint.data.decode("utf-8-sig")).removesuffix("\n").split("\n")
    digits = len(str(len(lines)))
    text = [Paragraph([(line, "")], [(f"{at:>{digits}} ", "muted")]) for at, line in enumerate(lines, 1)]
    dialog = Dialog(title, text)
    dialog.pager.top = max(0, line - _ABOVE_LINE)
    return dialog


class Picker[T](Popup):
    BINDINGS: ClassVar[list[BindingType]] = [binding("details", "choose")]

    def __init__(
        self, title: str, rows: Sequence[T], draw: Callable[[T, int], list[Line]], use: Callable[[T], object]
    ) -> None:
        self.options, self._use = RowList(safe(title), draw), use
        super().__init__(self.options)
        self.options.fill(rows)

    def hints(self) -> dict[str, str]:
        return self.app.keymap.hints(details="choose", back="close")

    async def action_choose(self) -> None:
        if (row := self.options.current) is not None:
            await self.close_and(lambda: self._use(row))

    def on_activated(self) -> None:
        self.app.call_later(self.app.run_action, "choose", self)
