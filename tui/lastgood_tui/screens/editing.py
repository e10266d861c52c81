"""The board's actions that change the file."""

import asyncio
import os
import shlex
from functools import partial
from pathlib import Path

from lastgood.base import UserError
from lastgood.files import inside
from lastgood.model.checkpoint import Role, Syntax
from lastgood.model.task import LoadedFile
from lastgood_tui.content.paragraphs import Paragraph, prose
from lastgood_tui.content.text import SPACE, inline
from lastgood_tui.marks import STEP
from lastgood_tui.screens.saving import SavingBoard
lazy from lastgood.edit.editable import body
lazy from lastgood.edit.intents import Intent, Op
lazy from lastgood_tui.screens.dialog import Callback, Choice, Option, Picker

_CANDIDATE_LINES = 3
_AT_LINE = dict.fromkeys(("code", "cursor", "codium"), "--goto {path}:{line}")  # editors that lack `+LINE`
_AT_LINE |= dict.fromkeys(("subl", "zed", "hx"), "{path}:{line}")


class EditingBoard(SavingBoard):
    def action_edit_next(self) -> None:
        """Edit the step in the file that the task's tool resumes from. A guess is never overwritten."""
        self.require_writable()
        file = self.app.project.step_file(self.view.file)
        title = f"Next step, in {self.app.shown(file.path)}"
        if file.path == self.path or file.checkpoint is None:
            file, title = self.view.file, "Next step"
        checkpoint, is_yours = file.require(), file.path == self.path and self.report.step_is_yours
        new_step = Intent(op=Op.PUSH_NEXT if checkpoint.asks else Op.SET_NEXT)
        if checkpoint.step is not None and (checkpoint.sure or is_yours):
            self.type_into(title, "next", Intent.on(checkpoint, checkpoint.step, Op.CHANGE), file)
        elif checkpoint.candidates:
            self._pick_step(file, partial(self.type_into, title, "next", new_step, file))
        else:
            self.type_into(title, "next", new_step, file)

    def _pick_step(self, file: LoadedFile, write: Callback) -> None:
        checkpoint, options = file.require(), list[Option]()
        for one in checkpoint.candidates:
            entry, intent = checkpoint.entries[one.index], Intent.on(checkpoint, one.index, Op.CHOOSE)
            text = [Paragraph(inline(entry.full, checkpoint.redactor), [STEP, SPACE], most=_CANDIDATE_LINES)]
            text += prose(f"line {entry.line}: {one.reason}", "muted", "  ")
            options.append((text, partial(self.apply, intent, "Now the stated step", file.path)))
        options.append((prose("Write a new step", "accent", "+ "), write))
        new = Choice(self.app.keymap["edit_next"], "new step", write)
        self.app.push_screen(Picker("Which is the next step?", options, new, verb="state it in the file"))

    def action_push_next(self) -> None:
        self.type_into("New first step", "push", Intent(op=Op.PUSH_NEXT))

    async def action_promote(self) -> None:
        checkpoint = self.report.checkpoint
        if self.index == checkpoint.step and checkpoint.sure:
            raise UserError("this is the next step already")
        op = Op.CHOOSE if self.index == checkpoint.step else Op.PROMOTE
        await self.apply(self.intent(op), "Now the next step")

    async def action_restore_step(self) -> None:
        self.require_writable()
        file = self.app.project.load(self.path)
        await self.commit(lambda: self.edits.restore_lost(file), "Your edit is back")

    async def action_release_step(self) -> None:
        await asyncio.to_thread(self.edits.let_go, self.view.file)
        await self.remembered("It is no longer guarded or delivered")

    def action_change(self) -> None:
        self.type_about(f"Change line {self.entry.line}", "change", self.intent(Op.CHANGE))

    def action_add(self) -> None:
        pane = self.panes.current
        if not pane.roles:
            raise UserError("this pane comes from git; choose another to add to")
        key, role = ("", pane.roles[0]) if self.selected is None else (self.entry.key, self.entry.role)
        self.type_into(f"Add to {pane.caption}", f"add {role}", Intent(op=Op.ADD, key=key, role=role))

    async def action_delete(self) -> None:
        await self.apply(self.intent(Op.DELETE), "Deleted")

    async def action_tick(self) -> None:
        await self.apply(self.intent(Op.TICK), "Unticked" if self.entry.ticked else "Ticked")

    def _move(self, role: Role, question: str) -> None:
        if self.entry.role == role:
            raise UserError("it is there already")
        if self.entry.syntax != Syntax.TEXT:
            raise UserError(f"in {self.entry.syntax.upper()}, entries can be changed, but not moved")
        self.type_about(question, role, self.intent(Op.MOVE, role=role))

    def action_to_done(self) -> None:
        self._move(Role.DONE, "Done: what shows it? A check, file or commit")

    def action_rule_out(self) -> None:
        self._move(Role.DEAD_ENDS, "Ruled out: why?")

    async def action_shift(self, step: int) -> None:
        await self.apply(self.intent(Op.UP if step < 0 else Op.DOWN), "Moved")

    def action_copy(self) -> None:
        checkpoint = self.report.checkpoint
        self.app.copy(checkpoint.redactor.redact(body(checkpoint, self.index), self.entry.label), "the entry")

    async def action_open_editor(self) -> None:
        error = self.view.report.checkpoint.syntax_error if self.view.report else None
        await self._open(self.view.file.path, error.line if error else self.line)

    def cited_file(self) -> tuple[Path, int] | None:
        """The first file of the project that the selected entry cites, and the line."""
        found = [one for one in self.report.lookups(self.index) if one.found and one.path]
        root = self.view.file.root
        places = ((root / one.path, one.line or 1) for one in sorted(found, key=lambda one: not one.line))
        return next((one for one in places if one[0].is_file() and inside(one[0].resolve(), root)), None)

    async def action_open_cited(self) -> None:
        if (place := self.cited_file()) is None:
            raise UserError("this entry cites no file of the project")
        await self._open(*place)

    async def _open(self, path: Path, line: int) -> None:
        try:
            words = shlex.split(os.environ.get("VISUAL") or os.environ.get("EDITOR") or "")
        except ValueError as error:
            raise UserError(f"$VISUAL or $EDITOR: {error}") from None
        if not words:
            raise UserError("set $VISUAL or $EDITOR first")
        arguments = _AT_LINE.get(Path(words[0]).name, "+{line} {path}").split()
        words += [argument.format(path=path, line=line) for argument in arguments]
        self.app.hand_over(words, None, self.view.file.root)
        await self.app.reread(self.path)
