"""What opens over the board: a page of text with keys of its own, or a list to pick from."""

from collections.abc import Callable, Sequence
from inspect import isawaitable
from typing import NamedTuple

from textual import events
from textual.screen import ModalScreen

from lastgood.model.checkpoint import Checkpoint
from lastgood_tui.actions import binding, key_name
from lastgood_tui.content.paragraphs import Paragraph, lines_of
from lastgood_tui.content.text import safe
from lastgood_tui.screens.base import BaseScreen
from lastgood_tui.widgets.row_list import Pager, RowList

type Callback = Callable[[], object]  # it may return something to await
type Option = tuple[Sequence[Paragraph], Callback]
_SHARED_KEYS = ("down", "up", "page_down", "page_up", "top", "bottom", "suspend", "edit_next")
_ABOVE_LINE = 3


class Choice(NamedTuple):
    key: str
    meaning: str  # empty to keep it out of the footer
    callback: Callback


class Popup(BaseScreen, ModalScreen[None], inherit_bindings=False):
    """A choice closes it, and then acts. The choice's key goes before any binding."""

    BINDINGS = [*map(binding, _SHARED_KEYS), binding("back", "dismiss"), binding("quit", "dismiss")]
    choices: Sequence[Choice] = ()
    leave = "close"

    def hints(self) -> dict[str, str]:
        offered = {choice.key: choice.meaning for choice in self.choices if choice.meaning}
        return offered | {self.app.keymap["back"]: self.leave}

    def on_key(self, event: events.Key) -> None:
        keys = [key_name(choice.key) for choice in self.choices]
        if event.key in keys:
            event.stop()
            self.app.call_later(self.app.run_action, f"choose({keys.index(event.key)})", self)

    async def action_choose(self, number: int) -> None:
        await self.close_and(self.choices[number].callback)

    async def close_and(self, callback: Callback) -> None:
        self.dismiss()
        if isawaitable(result := callback()):
            await result

    async def action_edit_next(self) -> None:
        """The main job is one key away from anywhere, except from a question about what is being typed."""
        if not any(screen.query("TextArea") for screen in self.app.screen_stack):
            await self.app.run_on_board("edit_next")


class Dialog(Popup):
    BINDINGS = [binding(name, "dismiss") for name in ("help", "details", "raw")]

    def __init__(self, title: str, text: Sequence[Paragraph], *choices: Choice, leave: str = "close") -> None:
        self.pager, self.choices, self.leave = Pager(safe(title)), choices, leave
        super().__init__(self.pager)
        self.pager.fill(text)


def confirmation(title: str, text: Sequence[Paragraph], yes: str, callback: Callback) -> Dialog:
    return Dialog(title, text, Choice("y", yes, callback), Choice("n", "", lambda: None), leave="cancel")


def file_dialog(title: str, checkpoint: Checkpoint, line: int = 1) -> Dialog:
    """A file as it is written, with this line in view."""
    lines = checkpoint.redactor.redact(checkpoint.data.decode("utf-8-sig")).removesuffix("\n").split("\n")
    digits = len(str(len(lines)))
    text = [Paragraph([(line, "")], [(f"{at:>{digits}} ", "muted")]) for at, line in enumerate(lines, 1)]
    dialog = Dialog(title, text)
    dialog.pager.top = max(0, line - _ABOVE_LINE)
    return dialog


class Picker(Popup):
    BINDINGS = [binding("details")]

    def __init__(self, title: str, options: Sequence[Option], *choices: Choice, verb: str = "choose") -> None:
        self.options = RowList[Option](safe(title), lambda option, width: lines_of(option[0], width))
        super().__init__(self.options)
        self.choices, self._verb = choices, verb
        self.options.fill(options)

    def hints(self) -> dict[str, str]:
        return self.app.keymap.hints(details=self._verb) | super().hints()

    async def action_details(self) -> None:
        await self.close_and(self.options.rows[self.options.cursor][1])
