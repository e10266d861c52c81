"""How the board makes an edit: off the UI thread, undoable, and with a choice when the agent got there first."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from lastgood.base import UserError
from lastgood.model.checkpoint import Role
from lastgood.model.task import LoadedFile
from lastgood_tui.attention import identity
from lastgood_tui.content.paragraphs import heading, prose
from lastgood_tui.screens.board import Board
lazy from lastgood.edit.drafts import Typing
lazy from lastgood.edit.intents import Conflict, Intent, Op
lazy from lastgood.project.edits import Editor, Saved
lazy from lastgood_tui.screens.dialog import Choice, Dialog
lazy from lastgood_tui.screens.prompts import Save, TextEditor


class SavingBoard(Board):
    def __init__(self) -> None:
        super().__init__()
        self._done: dict[Path, list[Saved]] = defaultdict(list)
        self._undone: dict[Path, list[Saved]] = defaultdict(list)
        self._drafts: dict[tuple[Path, str], str | None] = {}  # here too, should the store fail
        self._drafting = ThreadPoolExecutor(max_workers=1)

    def on_unmount(self) -> None:
        self._drafting.shutdown()

    @property
    def edits(self) -> Editor:
        return Editor(self.app.project, self.app.clock, is_watched=True)

    def intent(self, op: Op, text: str = "", role: Role | None = None) -> Intent:
        """An intent for the entry under the cursor, as it stands on the screen now."""
        return Intent.on(self.report.checkpoint, self.index, op, text, role)

    def require_writable(self) -> None:
        if problem := self.view.problem:
            raise UserError(f"cannot edit it: {problem.partition(';')[0]}")
        if error := self.report.checkpoint.syntax_error:
            key = self.app.keymap["open_editor"]
            raise UserError(f"it is read-only until line {error.line} is fixed; {key} opens your editor")

    async def commit(self, edit: Callable[[], Saved], said: str) -> Saved:
        saved = await asyncio.to_thread(edit)
        if saved.before == saved.after:
            return await self._show_saved(saved, "Nothing changed")
        self._done[self.path].append(saved)
        self._undone.pop(self.path, None)
        where = "" if saved.path == self.path else f" in {self.app.shown(saved.path)}"
        return await self._show_saved(saved, f"{said}{where} · {self.app.keymap['undo']} undoes it")

    async def _show_saved(self, saved: Saved, said: str) -> Saved:
        await self.app.reread(saved.path)
        self.app.say(". ".join((said, *saved.notices)), "error" if saved.notices else "information")
        return saved

    async def remembered(self, said: str) -> None:
        """Show a change that went to the store and not to the file."""
        await self.app.reread(self.path)
        problem = self.app.project.store.problem
        self.app.say(problem or said, "error" if problem else "information")

    async def _apply(self, path: Path, intent: Intent, said: str = "") -> None:
        said = said or {Op.ADD: "Added", Op.MOVE: "Moved", Op.ANSWER: "Answered"}.get(intent.op, "Saved")
        saved = await self.commit(lambda: self.edits.apply(path, intent), said)
        checkpoint = self.report.checkpoint
        index = checkpoint.find(saved.key) if saved.path == self.path else None
        if index is not None and intent.op not in (Op.DELETE, Op.MOVE, Op.ANSWER):
            self.panes.go_to(checkpoint.entries[index])

    async def apply(self, intent: Intent, said: str, path: Path | None = None) -> None:
        self.require_writable()
        try:
            await self._apply(path or self.path, intent, said)
        except Conflict as conflict:
            await self.app.reread(self.path)
            raise UserError(f"not done: {conflict}. Have a look, and try again.") from None

    def type_about(self, title: str, purpose: str, intent: Intent) -> None:
        """Open the editor for the selected entry. The draft stays with the entry when the agent rewords that."""
        self.type_into(title, f"{purpose} {identity(self.report, self.index)}", intent)

    def type_into(
        self, title: str, name: str, intent: Intent, file: LoadedFile | None = None, save: Save | None = None
    ) -> None:
        """Open the editor, and apply what is typed, unless `save` deals with it. `name` is that of its draft."""
        self.require_writable()
        path, checkpoint = (file.path, file.require()) if file else (self.path, self.report.checkpoint)

        def keep(draft: str | None) -> None:
            self._drafts[path, name] = draft
            self._drafting.submit(self.app.project.store.set_draft, path, name, draft)

        async def submit(typed: Intent) -> None:
            try:
                await (save(typed) if save else self._apply(path, typed))
                editor.finish()
            except Conflict as conflict:
                await self.app.reread(path)
                self._ask(editor, path, typed, conflict, is_step=name == "next")

        draft = self._drafts.get((path, name), self.app.project.store.drafts(path).get(name))
        self.app.push_screen(editor := TextEditor(title, Typing(checkpoint, intent, draft), keep, submit))

    def _ask(self, editor: TextEditor, path: Path, intent: Intent, conflict: Conflict, is_step: bool) -> None:
        """The editor stays open behind the question."""
        checkpoint = self.app.project.load(path).checkpoint or self.report.checkpoint
        if is_step and not conflict.key and checkpoint.step is not None:  # another step took its place
            theirs = Intent.on(checkpoint, checkpoint.step, Op.CHANGE)
            conflict = Conflict(theirs.expected or "", theirs.key)

        async def settle(choice: Intent | None) -> None:
            if choice:
                await self._apply(path, choice)
            editor.finish()

        choices = [Choice("m", "keep mine", lambda: settle(intent.over(conflict)))]
        choices.append(Choice("t", "keep theirs", lambda: settle(None)))
        if conflict.key and intent.op == Op.CHANGE:
            choices.append(Choice("b", "both", lambda: settle(intent.beside(conflict, is_step))))
        index, redactor = checkpoint.find(conflict.key), checkpoint.redactor
        label = "" if index is None else checkpoint.entries[index].label
        text = [*heading("Theirs")[1:], *prose(redactor.mask(conflict.theirs, label) or "(removed)")]
        text += [*heading("Mine"), *prose(redactor.mask(editor.field.text, label))]
        self.app.push_screen(Dialog(str(conflict).capitalize(), text, *choices, leave="back"))

    async def _reverse(self, source: list[Saved], sink: list[Saved], said: str) -> None:
        if not source:
            raise UserError(f"there is no edit to be {said.lower()}")
        sink.append(await asyncio.to_thread(self.edits.reverse, source[-1]))
        source.pop()
        await self._show_saved(sink[-1], said)

    async def action_undo(self) -> None:
        await self._reverse(self._done[self.path], self._undone[self.path], "Undone")

    async def action_redo(self) -> None:
        await self._reverse(self._undone[self.path], self._done[self.path], "Redone")
