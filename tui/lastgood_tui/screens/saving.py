"""How the board makes an edit: off the UI thread, undoable, and with a choice when the agent got there first."""

import asyncio
from collections import defaultdict, deque
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from lastgood.files import shown_path
from lastgood.model.base import UserError
from lastgood.model.checkpoint import Role
from lastgood.model.task import LoadedFile
from lastgood_tui.screens.board import Board
from lastgood_tui.widgets.text import heading, prose
lazy from lastgood.edit.drafts import Typing
lazy from lastgood.edit.intents import Conflict, Intent, Op
lazy from lastgood.project.edits import Editor, Saved
lazy from lastgood_tui.screens.dialog import Choice, Dialog
lazy from lastgood_tui.screens.editor import TextEditor

type Save = Callable[[Intent], Awaitable[None]]
_UNDO_DEPTH = 100


class SavingBoard(Board):
    def __init__(self) -> None:
        super().__init__()
        self._done: dict[Path, deque[Saved]] = defaultdict(lambda: deque(maxlen=_UNDO_DEPTH))
        self._undone: dict[Path, deque[Saved]] = defaultdict(deque)
        self._drafts: dict[tuple[Path, str], str | None] = {}  # here too, should the store fail
        self._drafting = ThreadPoolExecutor(max_workers=1)

    def on_unmount(self) -> None:
        self._drafting.shutdown()

    @property
    def edits(self) -> Editor:
        return Editor(self.app.project, self.app.clock)

    def intent(self, op: Op, text: str = "", role: Role | None = None) -> Intent:
        """An intent for the entry under the cursor, as it stands on the screen now."""
        return Intent.on(self.report.checkpoint, self.index, op, text, role)

    def draft_name(self, purpose: str) -> str:
        """A draft stays with its entry when the agent rewords that."""
        seen = self.report.facts.memory.sightings.get(self.entry.key)
        return f"{purpose} {seen.identity if seen else self.entry.key}"

    def require_writable(self) -> None:
        if problem := self.view.problem:
            raise UserError(f"cannot edit it: {problem.partition(';')[0]}")
        if error := self.report.checkpoint.syntax_error:
            key = self.app.keymap["open_editor"]
            raise UserError(f"it is read-only until line {error.line} is fixed; {key} opens your editor")

    async def commit(self, edit: Callable[[], Saved], said: str) -> Saved:
        saved = await asyncio.to_thread(edit)
        await self.app.reread(saved.path)
        if saved.before != saved.after:
            self._done[self.path].append(saved)
            self._undone.pop(self.path, None)
            where = "" if saved.path == self.path else f" in {shown_path(saved.path, self.app.project.root)}"
            self._report(saved, f"{said}{where} · {self.app.keymap['undo']} undoes it")
        else:
            self._report(saved, "Nothing changed")
        return saved

    async def remembered(self, said: str) -> None:
        """Show a change that went to the store and not to the file."""
        await self.app.reread(self.path)
        problem = self.app.project.store.problem
        self.app.say(problem or said, "error" if problem else "information")

    def _report(self, saved: Saved, said: str) -> None:
        self.app.say(". ".join((said, *saved.notices)), "error" if saved.notices else "information")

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

    def type_into(
        self, title: str, name: str, intent: Intent, file: LoadedFile | None = None, save: Save | None = None
    ) -> None:
        """Open the editor, and apply what is typed, unless `save` deals with it. `name` is that of its draft."""
        self.require_writable()
        path, checkpoint = (file.path, file.require()) if file else (self.path, self.report.checkpoint)

        async def submit(typed: Intent) -> None:
            try:
                await (save(typed) if save else self._apply(path, typed))
            except Conflict as conflict:
                await self.app.reread(path)
                self._ask(editor, path, typed, conflict, is_step=name == "next")
            else:
                editor.finish()

        draft = self._drafts.get((path, name), self.app.project.store.drafts(path).get(name))
        editor = TextEditor(
            title, Typing(checkpoint, intent, draft), partial(self._keep_draft, path, name), submit
        )
        self.app.push_screen(editor)

    def _keep_draft(self, path: Path, name: str, draft: str | None) -> None:
        def write() -> None:
            if self._drafts[path, name] is draft:  # else a later keystroke is on its way
                self.app.project.store.set_draft(path, name, draft)

        self._drafts[path, name] = draft
        self._drafting.submit(write)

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
        self.app.push_screen(Dialog(str(conflict).capitalize(), text, choices, leave="back"))

    async def _reverse(self, source: deque[Saved], sink: deque[Saved], verb: str) -> None:
        if not source:
            raise UserError(f"there is nothing to {verb}")
        try:
            reversal = await asyncio.to_thread(self.edits.reverse, source[-1])
        except UserError as error:
            raise UserError(f"cannot {verb}: {error}") from None
        source.pop()
        sink.append(reversal)
        await self.app.reread(reversal.path)
        self._report(reversal, f"{verb.capitalize()}ne")

    async def action_undo(self) -> None:
        await self._reverse(self._done[self.path], self._undone[self.path], "undo")

    async def action_redo(self) -> None:
        await self._reverse(self._undone[self.path], self._done[self.path], "redo")
