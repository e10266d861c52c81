"""Edits as the app and the commands make them: written safely, recorded, remembered and reversible."""

import time
from collections.abc import Callable
from copy import replace
from functools import cache
from pathlib import Path

from msgspec import Struct

from lastgood.analysis.fate import all_of, is_their_step
from lastgood.base import UserError
from lastgood.edit.instructions import instructions_of, is_removed, putting_back, supersedes
from lastgood.edit.intents import Edit, Intent, Op, Outcome
from lastgood.edit.merge import merge
from lastgood.edit.splicer import Splicer
from lastgood.edit.writer import Transform, Written, rewrite
from lastgood.files import shown_path
from lastgood.formatting import iso
from lastgood.git import Git
from lastgood.model.checkpoint import Checkpoint
from lastgood.model.instructions import Instruction, Kind
from lastgood.model.memory import Memory
from lastgood.model.revision import Author
from lastgood.model.task import LoadedFile, Status
from lastgood.project import instructions
from lastgood.project.catalog import Project
from lastgood.project.inspector import Inspector
from lastgood.project.recording import record, record_all
from lastgood.repo.code import Code
lazy from lastgood.history.backdating import backdate

_SHORT_COMMIT = 7


class Saved(Struct, frozen=True, kw_only=True):
    path: Path
    before: bytes
    after: bytes
    outcome: Outcome = Outcome.CHANGED
    key: str = ""  # of the entry that was written
    notices: tuple[str, ...] = ()  # what the developer must be told
    given: tuple[Instruction, ...] = ()
    withdrawn: tuple[Instruction, ...] = ()


class Editor:
    def __init__(
        self, project: Project, clock: Callable[[], float] = time.time, is_watched: bool = False
    ) -> None:
        """`is_watched` is for the app, which judges each write itself, so that a save need not wait for that."""
        self.project, self.store, self.clock, self.is_watched = project, project.store, clock, is_watched

    def apply(self, path: Path, intent: Intent, author: Author = Author.DEVELOPER) -> Saved:
        """Make one edit of a task. A new step goes to the file that the task's tool resumes from."""
        if intent.op in (Op.SET_NEXT, Op.PUSH_NEXT) and intent.expected is None:
            path = self.project.step_file(self.project.load(path)).path
        return self.apply_to_file(path, intent, author)

    def apply_to_file(
        self,
        path: Path,
        intent: Intent,
        author: Author = Author.DEVELOPER,
        given: list[Instruction] | None = None,
    ) -> Saved:
        """Only an edit of the developer's gives instructions: those in `given`, or else what it writes."""
        edits: list[Edit] = []  # a race makes more than one, and the last counts
        their_step = self.store.memory(path).step if author == Author.DEVELOPER else None

        def transform(data: bytes | None) -> bytes:
            if data is None:
                raise UserError("the file is gone; `lastgood restore` brings back a revision")
            splicer = Splicer(data, path, self.project.words, lambda new: self.project.parse(new, path))
            edits.append(splicer.edit(intent, is_their_step(their_step, splicer.checkpoint)))
            return edits[-1].after.data

        def new_instructions() -> list[Instruction]:
            if given is not None:
                return given
            redactor = edits[-1].before.redactor | edits[-1].after.redactor
            written = instructions_of(intent, edits[-1], their_step)
            return [replace(one, passwords=redactor.passwords_in(one.as_entry)) for one in written]

        saved = self._write(path, transform, author, new_instructions)
        return replace(saved, outcome=edits[-1].outcome, key=edits[-1].key)

    def reverse(self, saved: Saved) -> Saved:
        """Take back one edit, and nothing that was written since. Reversing the result redoes it."""

        def transform(data: bytes | None) -> bytes:
            merged, is_clean = merge(saved.after, saved.before, data or b"")
            is_broken = data != saved.after and self.project.parse(merged, saved.path).syntax_error
            if data is None or not is_clean or is_broken:
                raise UserError(
                    "cannot undo, because the same lines have changed since; the history has the earlier text"
                )
            return merged

        undo = self._write(
            saved.path, transform, Author.DEVELOPER, lambda: list(saved.withdrawn), saved.given
        )
        return self._backdated(undo)

    def restore(
        self, path: Path, data: bytes, author: Author = Author.DEVELOPER, written: float | None = None
    ) -> Saved:
        """`written` is when this content was first written."""
        return self._backdated(self._write(path, lambda _: data, author), written)

    def _backdated(self, saved: Saved, written: float | None = None) -> Saved:
        if after := self._readable(saved.after, saved.path):
            backdate(self.store, saved.path, saved.before, after, written)
        return saved

    def create(self, path: Path, data: bytes) -> Saved:
        def transform(_: bytes | None) -> bytes:
            if path.exists(follow_symlinks=False):
                raise UserError(f"{shown_path(path)} exists already: choose another name with --file")
            return data

        return self._write(path, transform, Author.OTHER)

    def restore_lost(self, file: LoadedFile) -> Saved:
        """Put back every edit of the developer's that a later write removed, as one edit to undo."""
        saves = []
        for one in self._lost(file):
            intent = putting_back(one, self.project.load(file.path).require())
            saves.append(
                self.apply_to_file(file.path, intent, given=None if one.kind == Kind.STEP else [one])
            )
        if not saves:
            raise UserError("no edit of yours has been overwritten")
        return replace(
            saves[-1],
            before=saves[0].before,
            notices=tuple(notice for save in saves for notice in save.notices),
            given=tuple(one for save in saves for one in save.given),
            withdrawn=tuple(one for save in saves for one in save.withdrawn),
        )

    def let_go(self, file: LoadedFile) -> list[Instruction]:
        """Stop guarding and delivering the edits that were overwritten; with none, the step; else all."""
        standing = [one for one, _ in instructions.fates(self.project, file)]
        chosen = self._lost(file) or [one for one in standing if one.kind == Kind.STEP] or standing
        if not chosen:
            raise UserError("you have no edit to let go")
        instructions.withdraw(self.project, file.path, chosen)
        return chosen

    def _lost(self, file: LoadedFile) -> list[Instruction]:
        return [one for one, fate in instructions.fates(self.project, file) if fate.is_lost]

    def dismiss(self, path: Path, rule: str, key: str) -> None:
        """For one entry until it changes, or with no key for the whole file."""
        self.store.remember(path, lambda memory: replace(memory, dismissed=memory.dismissed | {(rule, key)}))

    def undismiss(self, path: Path) -> None:
        self.store.remember(path, lambda memory: replace(memory, dismissed=frozenset()))

    def set_status(self, path: Path, status: Status | None) -> None:
        self.store.remember(path, lambda memory: replace(memory, status=status))

    def checked_now(self, file: LoadedFile) -> str:
        """The stamp that says when, and on which commit, something was checked."""
        head = Inspector(self.project).code(file).head
        commit = f" at {head[:_SHORT_COMMIT]}" if head else ""
        return f"(checked {iso(self.clock())}{commit})"

    def _write(
        self,
        path: Path,
        transform: Transform,
        author: Author,
        new_instructions: Callable[[], list[Instruction]] = list,
        undone: tuple[Instruction, ...] = (),
    ) -> Saved:
        inspector, file = Inspector(self.project, self.clock), self.project.load(path)
        record_all(inspector, [file])  # first, so that our write does not date the other entries
        code = inspector.code(file)
        written = rewrite(path, transform, lambda data: self._keep(path, data, code, Author.OTHER))
        saved = Saved(path=path, before=written.before, after=written.after, notices=self._notices(written))
        if author == Author.DEVELOPER:
            saved = self._remember(saved, new_instructions(), undone, code.git)
        inspector, file = Inspector(self.project, self.clock), self.project.load(path)
        is_overwritten = file.checkpoint is None or file.checkpoint.data != written.after
        if is_overwritten:
            self._keep(path, written.after, code, author)
            author = Author.OTHER
        if self.is_watched:
            record_all(inspector, [file], author)
        else:
            record(inspector, file, author)
        return saved

    def _keep(self, path: Path, data: bytes, code: Code, author: Author) -> bool:
        """Make sure that history has this content."""
        if any(self.store.content(revision.id) == data for revision in self.store.revisions(path, latest=1)):
            return True
        return (
            self.store.add_revision(path, data, time.time(), code.head or None, author, aside=True)
            is not None
        )

    def _notices(self, written: Written) -> tuple[str, ...]:
        notices = [
            f"the earlier text could not be saved in the history, so it is kept in {shown_path(copy)}"
            for copy in written.side_copies
        ]
        if not written.is_repaired:
            where = "that copy" if written.side_copies else "`lastgood history`"
            notices.append(
                f"another program wrote at the same moment, and some of its lines are only in {where}"
            )
        return tuple(notices)

    def _remember(
        self, saved: Saved, new: list[Instruction], undone: tuple[Instruction, ...], git: Git
    ) -> Saved:
        """Store the instructions that an edit gives, and withdraw those that it undoes, repeats or removes."""
        versions = cache(
            lambda: (self._readable(saved.before, saved.path), self._readable(saved.after, saved.path))
        )
        new = [replace(one, time=self.clock(), branch=git.branch(), delivered=None) for one in new]

        def is_withdrawn(one: Instruction) -> bool:
            if any(supersedes(other, one) for other in (*new, *undone)):
                return True
            return git.is_on_branch(one.branch) and is_removed(one, *versions(), is_rewritten=bool(new))

        def change(memory: Memory) -> Memory:
            nonlocal saved
            saved = replace(saved, given=tuple(new), withdrawn=tuple(filter(is_withdrawn, all_of(memory))))
            return instructions.changed(memory, given=saved.given, withdrawn=saved.withdrawn)

        self.store.remember(saved.path, change)
        return saved

    def _readable(self, data: bytes, path: Path) -> Checkpoint | None:
        try:
            return self.project.parse(data, path)
        except UserError:  # a restore over a file that is not text
            return None
