"""Edits as the app and the commands make them: written safely, recorded, and reversible."""

import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from lastgood.edit.intents import Intent, Splicer, body
from lastgood.edit.merge import merge
from lastgood.edit.writer import rewrite
from lastgood.files import shown_path
from lastgood.formatting import iso
from lastgood.model.base import UserError
from lastgood.model.checkpoint import Checkpoint
from lastgood.model.instructions import Step
from lastgood.model.memory import Memory
from lastgood.model.revision import Author
from lastgood.model.task import LoadedFile, Status
from lastgood.project.catalog import Project
from lastgood.project.inspector import Inspector
from lastgood.project.recording import record
from lastgood.repo.git import Git
from lastgood.rules.instructions import done_like, fate_of


class Saved(NamedTuple):
    path: Path
    before: bytes
    after: bytes
    step: Step | None  # the developer's step before


class Editor:
    def __init__(self, project: Project, clock: Callable[[], float] = time.time) -> None:
        self.project, self.store, self.clock = project, project.store, clock

    def _write(
        self,
        path: Path,
        transform: Callable[[bytes | None], bytes],
        author: Author,
        sets_step: Intent | None = None,
    ) -> Saved:
        inspector = Inspector(self.project, self.clock)
        found = self.project.load(path)
        record(inspector, found)  # first, so that our write time is not taken for that of the other entries
        step = self.store.memory(path).step

        def keep(data: bytes) -> bool:
            return (
                self.store.add_revision(
                    path, data, time.time(), inspector.code(found).head or None, "other", aside=True
                )
                is not None
            )

        before, after = rewrite(path, transform, keep)
        if before and (found.checkpoint is None or before != found.checkpoint.data):
            keep(before)
        now = self.project.load(path)
        try:
            if author == "developer":
                self._follow_step(
                    path, self.project.parse(before, path), self.project.parse(after, path), sets_step
                )
        except UserError:
            pass  # a restore over an unreadable file
        is_ours = now.checkpoint is not None and now.checkpoint.data == after
        if not is_ours:
            self.store.add_revision(path, after, time.time(), None, author, aside=True)
        record(Inspector(self.project, self.clock), now, author if is_ours else "other")
        return Saved(path, before, after, step)

    def _follow_step(self, path: Path, old: Checkpoint, new: Checkpoint, intent: Intent | None) -> None:
        """Remember a step that the developer has set, and forget one that they have dropped."""
        was, now = old.next_step, new.next_step
        branch = Git(self.project.root_of(path)).branch()

        def follow(memory: Memory) -> Memory:
            held = memory.step
            changed = now is not None and body(old, old.step) != body(new, new.step)
            targets_step = intent is not None and (
                intent.op in ("set_next", "push_next", "promote")
                or (intent.op in ("change", "up", "down") and changed)
            )
            if now and targets_step and not new.finished:
                previous = was.text if was and was.text != now.text else ""
                kept = any(entry.text == previous for entry in new.entries if entry.role == "next")
                if held and was and was.text == held.text and not kept:
                    previous = held.previous  # what the agent would put back
                step = Step(
                    now.text,
                    previous,
                    self.clock(),
                    branch,
                    kept,
                    tuple(done_like(now.text, new)),
                    whole=body(new, new.step),
                )
                return replace(memory, step=step)
            alive = ("pending", "delivered")
            if held and (targets_step or (fate_of(held, old) in alive and fate_of(held, new) not in alive)):
                return replace(memory, step=None)
            return memory

        self.store.remember(path, follow)

    def apply(self, path: Path, intent: Intent, author: Author = "developer") -> Saved:
        def transform(data: bytes | None) -> bytes:
            if data is None:
                raise UserError("the file is gone")
            return Splicer(data, path, self.project.words).apply(intent)

        return self._write(path, transform, author, intent)

    def reverse(self, saved: Saved) -> Saved:
        """Take back one edit, and nothing that was written since. Reversing the result redoes it."""

        def transform(data: bytes | None) -> bytes:
            merged, clean = merge(saved.after, saved.before, data or b"")
            if not clean or data is None:
                raise UserError("the agent has changed the same lines since; history has the earlier text")
            self.project.parse(merged, saved.path)
            return merged

        undone = self._write(saved.path, transform, "developer")
        found = self.project.load(saved.path)
        if (
            saved.step
            and found.checkpoint
            and fate_of(saved.step, found.checkpoint) in ("pending", "delivered")
        ):
            self.store.remember(saved.path, lambda memory: replace(memory, step=saved.step))
        return undone

    def restore(self, path: Path, data: bytes) -> Saved:
        return self._write(path, lambda _: data, "developer")

    def create(self, path: Path, data: bytes) -> Saved:
        def transform(existing: bytes | None) -> bytes:
            if existing is not None:
                raise UserError(f"{shown_path(path)} exists already")
            return data

        if os.path.lexists(path):
            transform(b"")
        return self._write(path, transform, "other")

    def restore_step(self, found: LoadedFile) -> Saved:
        """Put the developer's step back. It replaces the step it once replaced, and goes before any other."""
        step, first = self.store.memory(found.path).step, found.require().next_step
        if step is None:
            raise UserError("you have no step to restore")
        text = step.whole or step.text
        checkpoint = found.require()
        again = next(
            (
                checkpoint.entries[at]
                for at in checkpoint.having("next")
                if checkpoint.entries[at].text == step.text
            ),
            None,
        )
        if again and again.syntax == "text":
            return self.apply(found.path, Intent("promote", key=again.key))
        replaces = first is not None and first.text == step.previous and not step.kept_previous
        return self.apply(found.path, Intent("set_next" if replaces else "push_next", text))

    def release_step(self, path: Path) -> None:
        self.store.remember(path, lambda memory: replace(memory, step=None))

    def dismiss(self, path: Path, rule: str, key: str) -> None:
        """For one entry until it changes, or with no key for the whole file."""
        self.store.remember(path, lambda memory: replace(memory, dismissed=memory.dismissed | {(rule, key)}))

    def undismiss(self, path: Path) -> None:
        self.store.remember(path, lambda memory: replace(memory, dismissed=frozenset()))

    def set_status(self, path: Path, status: Status | None) -> None:
        self.store.remember(path, lambda memory: replace(memory, status=status))

    def checked_now(self, found: LoadedFile) -> str:
        """The stamp that says when, and on which commit, something was checked."""
        head = Inspector(self.project).code(found).head
        return f"(checked {iso(self.clock())}{f' at {head[:7]}' if head else ''})"
