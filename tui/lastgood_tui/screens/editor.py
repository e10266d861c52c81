"""The editor, under the panes, which go on following the file. What is typed is kept as a draft until it is saved."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from rich.color import Color as RichColor
from textual.color import Color
from textual.content import Content
from textual.widgets import TextArea
from textual.widgets.text_area import TextAreaTheme

from lastgood.model.base import UserError
from lastgood.secrets.redact import RedactedText, printable
from lastgood_tui.screens.screen import Screen
from lastgood_tui.widgets.text import Line, hints, safe, wrap

if TYPE_CHECKING:
    from lastgood_tui.app import LastGood

_NEW_LINE = ("ctrl+n", "alt+enter", "shift+enter", "ctrl+j")
_KEYS = [("enter", "save"), ("ctrl+n", "new line"), ("ctrl+u", "clear"), ("esc", "keep as draft")]


class Field(TextArea):
    DEFAULT_CSS = """
    Field {
        layer: over; dock: bottom; height: auto; max-height: 45%;
        margin-bottom: 1; padding: 0 1; scrollbar-size-vertical: 1;
    }
    """


class TextEditor(Screen):
    def __init__(
        self,
        app: LastGood,
        title: str,
        target: str,
        original: RedactedText,
        save: Callable[[str], Awaitable[object]],
    ) -> None:
        """`target` names the draft. `save` gets the real text, with whatever was masked put back."""
        super().__init__(app)
        self.path, self.target, self._save = app.board.path, target, save
        self._veiled = original
        self._kept = app.drafts.get((self.path, target)) or app.project.store.drafts(self.path).get(target)
        self.field = Field(printable(self._kept or self._veiled.shown), highlight_cursor_line=False)
        self.field.border_title = Content(f"{title} (your draft)" if self._kept else title)
        self.field.cursor_blink = False
        self._typed: str | None = None

    async def open(self) -> None:
        app, field, style = self.app, self.field, self.app.canvas.style
        app.board.pinned = app.editing = True
        app.open(self)
        field.register_theme(
            TextAreaTheme(
                "ours",
                style(""),
                cursor_style=style("reverse"),
                selection_style=style("accent reverse"),
                bracket_matching_style=style(""),
            )
        )
        field.theme = "ours"
        field.styles.border = ("round", _colour(app.colours["accent"]))
        field.styles.border_title_color = _colour(app.colours["accent"])
        field.styles.background = _colour(app.colours["background"])
        await app.screen.mount(field)
        app.screen.set_focus(field)
        field.move_cursor(
            (0, len(field.document.get_line(0)))
            if "\n-" in field.text and not self._kept
            else field.document.end
        )

    def draw(self, width: int, height: int) -> list[Line]:
        # The field lies over the lines above the last.
        said = (
            wrap([(safe(self.app.message[0]), self.app.message[1])], width - 1, [(" ", "")])[:3]
            if self.app.message
            else []
        )
        covered = min(max(1, self.field.wrapped_document.height) + 2, height * 45 // 100)
        line, spots = hints(_KEYS, width)
        board = self.app.board.draw(width, height - covered - len(said) - 1)
        self.spots = {height - 1: spots}
        return [*board, *said, *[[]] * covered, line]

    async def press(self, key: str) -> None:
        if key in ("enter", "ctrl+s"):
            await self._submit()
        elif key in ("escape", "ctrl+c"):
            self.app.close(self)
            if self._draft() is not None:
                self.app.say("Kept as a draft", "muted")
        elif key == "ctrl+u":
            self.field.clear()
        elif len(key) == 1 or key == "space" or key in _NEW_LINE:
            self.paste("\n" if key in _NEW_LINE else key.replace("space", " "))
        elif (binding := self.app.active_bindings.get(key)) and binding.node is self.field:
            await self.field.run_action(binding.binding.action)
        self._keep()

    def paste(self, text: str) -> None:
        text = printable(text.replace("\r\n", "\n").replace("\r", "\n"))
        self.field.replace(text, *self.field.selection, maintain_selection_offset=False)
        self._keep()

    def _draft(self) -> str | None:
        text = self.field.text
        return text if text.strip() and text not in (self._veiled.shown, self._typed) else None

    def _keep(self) -> None:
        if (draft := self._draft()) != self._kept:
            self._kept = draft
            self.app.keep_draft(self.path, self.target, draft)

    async def _submit(self) -> None:
        if not self.field.text.strip():
            raise UserError("Type something first, or leave with esc")
        await self._save(self._veiled.restore(self.field.text))  # a refusal leaves the editor open
        self.finish()

    def finish(self) -> None:
        """The text has been dealt with, and is a draft no longer."""
        self._typed = self.field.text
        self._keep()
        self.app.close(self)

    def closed(self) -> None:
        self.app.editing = False
        self.field.display = False
        self.field.remove()


def _colour(name: str) -> Color:
    rich = RichColor.parse(name)
    return Color(
        *rich.get_truecolor(), ansi=None if rich.triplet else -1 if rich.number is None else rich.number
    )
