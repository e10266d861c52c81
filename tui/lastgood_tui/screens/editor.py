"""The editor, under the panes, which go on following the file. What is typed is kept as a draft until it is saved."""

from collections.abc import Awaitable, Callable
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import TextArea

from lastgood.edit.drafts import Typing
from lastgood.edit.intents import Intent
from lastgood.model.base import UserError
from lastgood_tui.screens.base import BaseScreen
from lastgood_tui.widgets.text import safe
lazy from lastgood_tui.app import LastGood


class Field(TextArea):
    app: LastGood
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,ctrl+s", "screen.save", priority=True),
        Binding("escape,ctrl+c", "screen.leave", priority=True),
        Binding("ctrl+n,ctrl+j,alt+enter,shift+enter", "new_line"),
        Binding("ctrl+u", "clear"),
    ]

    def on_resize(self) -> None:
        """The panes make room, so that none lies hidden behind the field."""
        self.app.board.panes.styles.margin = (0, 0, self.outer_size.height, 0)

    def on_unmount(self) -> None:
        self.app.board.panes.styles.margin = 0

    def action_new_line(self) -> None:
        self.replace("\n", *self.selection, maintain_selection_offset=False)

    def action_clear(self) -> None:
        self.clear()


class TextEditor(BaseScreen, ModalScreen[None], inherit_bindings=False):
    def __init__(
        self,
        title: str,
        typing: Typing,
        keep: Callable[[str | None], None],
        save: Callable[[Intent], Awaitable[None]],
    ) -> None:
        """`keep` stores the draft. `save` calls `finish` once the text is dealt with, so a refusal leaves this open."""
        self._typing, self._keep, self._save = typing, keep, save
        self.field = Field(typing.text, highlight_cursor_line=False)
        super().__init__(self.field)
        self.field.border_title = Content(safe(f"{title} (your draft)" if typing.is_draft else title))
        self.field.cursor_blink = False

    def on_mount(self) -> None:
        """The cursor stands at the end of the entry's own text, before any sub-items."""
        document = self.field.document
        has_sub_items = document.line_count > 1 and not self._typing.is_draft
        self.field.move_cursor((0, len(document.get_line(0))) if has_sub_items else document.end)

    def hints(self) -> dict[str, str]:
        return {"enter": "save", "ctrl+n": "new line", "ctrl+u": "clear", "escape": "keep as draft"}

    def on_text_area_changed(self) -> None:
        self._keep(self._typing.draft(self.field.text))

    async def action_save(self) -> None:
        if not self.field.text.strip():
            raise UserError("type something first, or leave with esc")
        await self._save(self._typing.intent(self.field.text))

    def finish(self) -> None:
        """The text has been dealt with, and is a draft no longer."""
        self._keep(None)
        self.dismiss()

    def action_leave(self) -> None:
        self.dismiss()
        if self._typing.draft(self.field.text):
            self.app.say("Kept as a draft")
