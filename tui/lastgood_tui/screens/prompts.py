"""Fields to type into, at the bottom of the screen: the search and the editor."""

from collections.abc import Awaitable, Callable

from textual.binding import Binding
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, TextArea

from lastgood.base import UserError
from lastgood.edit.drafts import Typing
from lastgood.edit.intents import Intent
from lastgood_tui.content.text import safe
from lastgood_tui.screens.base import BaseScreen

type Keep = Callable[[str | None], None]
type Save = Callable[[Intent], Awaitable[None]]


class Prompt(BaseScreen, ModalScreen[None], inherit_bindings=False):
    """The screen behind it makes room, and goes on following the files."""

    def __init__(self, title: str, field: Input | TextArea) -> None:
        super().__init__(field)
        field.border_title, field.cursor_blink = Content(safe(title)), False
        self._behind = self.app.screen

    def on_mount(self) -> None:
        self.screen_layout_refresh_signal.subscribe(self, self._make_room, immediate=True)

    def _make_room(self, _: object) -> None:
        self._behind.styles.padding = (0, 0, self.body[0].outer_size.height, 0)

    def on_unmount(self) -> None:
        self._behind.styles.padding = 0


class Search(Prompt):
    BINDINGS = [Binding("enter", "dismiss", priority=True), Binding("escape,ctrl+c", "clear", priority=True)]

    def __init__(self, title: str, narrow: Callable[[str], int]) -> None:
        """`narrow` shows only what matches a text, and returns how much that is."""
        super().__init__(title, Input())
        self._narrow, self._found = narrow, narrow("")

    def hints(self) -> dict[str, str]:
        return {"enter": f"keep these {self._found}", "escape": "clear"}

    def on_input_changed(self, event: Input.Changed) -> None:
        self._found = self._narrow(event.value)
        self.refresh_bindings()

    def action_clear(self) -> None:
        self._narrow("")
        self.dismiss()


class TextEditor(Prompt):
    """What is typed is kept as a draft until it is saved."""

    BINDINGS = [
        Binding("enter,ctrl+s", "save", priority=True),
        Binding("escape,ctrl+c", "dismiss", priority=True),
        Binding("ctrl+n,ctrl+j,alt+enter,shift+enter", "new_line"),
        Binding("ctrl+u", "clear", priority=True),
    ]

    def __init__(self, title: str, typing: Typing, keep: Keep, save: Save) -> None:
        """`keep` stores the draft. `save` calls `finish` once the text is dealt with, so a refusal leaves this open."""
        self._typing, self._keep, self._save = typing, keep, save
        self.field = TextArea(typing.text, highlight_cursor_line=False)
        super().__init__(f"{title} (your draft)" if typing.is_draft else title, self.field)

    def on_mount(self) -> None:
        """The cursor stands at the end of the entry's own text, before any sub-items."""
        document = self.field.document
        self.field.move_cursor(document.end if self._typing.is_draft else (0, len(document.get_line(0))))

    def hints(self) -> dict[str, str]:
        return {"enter": "save", "ctrl+n": "new line", "ctrl+u": "clear", "escape": "keep as draft"}

    def on_text_area_changed(self) -> None:
        self._keep(self._typing.draft(self.field.text))

    def action_new_line(self) -> None:
        self.field.replace("\n", *self.field.selection, maintain_selection_offset=False)

    def action_clear(self) -> None:
        self.field.clear()

    async def action_save(self) -> None:
        if not self.field.text.strip():
            raise UserError("type something first, or leave with esc")
        await self._save(self._typing.intent(self.field.text))

    def finish(self) -> None:
        """The text has been dealt with, and is a draft no longer."""
        self._keep(None)
        self.dismiss()
