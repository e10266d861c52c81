"""Connect a client to lastgood, in one project or for all of the user's, and disconnect it."""

import contextlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from lastgood.agents import guidance
from lastgood.agents.quoting import program
from lastgood.base import MAX_BYTES, UserError
from lastgood.clients.client import Client, calls_lastgood
from lastgood.clients.hook_settings import HOOK_MARK
from lastgood.clients.known import CLIENTS
from lastgood.edit.writer import rewrite
from lastgood.files import from_home, inside, read_file, read_text, relative
from lastgood.git import worktrees

AGENTS_MD = "agents-md"
_BOM = "\ufeff"

type _Transform = Callable[[str | None], str | None]  # of a file's text; None stands for no file


class FileChange(NamedTuple):
    path: Path
    name: str  # as it is shown
    top: Path  # empty folders are removed up to this one
    before: str | None
    after: str | None


class Plan(NamedTuple):
    changes: list[FileChange]
    folders: list[Path]  # empty ones to create, or on removal to delete
    notes: list[str]  # on what is left alone


class _Planner:
    def __init__(self, root: Path | None, remove: bool) -> None:
        """Without a `root`, the user's own settings are changed."""
        self.root, self.remove = root, remove
        self.plan = Plan(changes=[], folders=[], notes=[])

    def change(self, path: Path, top: Path, transform: _Transform) -> str:
        """Plan a change of a file. Returns the text that it will have."""
        name = relative(path, top) if top == self.root else from_home(path)
        if self.root and not inside(path.resolve(), top):
            raise UserError(f"{name} is a link that leaves the project: replace the link, or use --user")
        try:
            before = self._content(path)
            after = transform(before and before.removeprefix(_BOM))
        except (UserError, UnicodeDecodeError) as error:
            raise UserError(
                f"{name}: {error}; nothing was changed: fix the file, and run setup again"
            ) from None
        if after is not None and before and before.startswith(_BOM):
            after = _BOM + after
        if after != before:
            self.plan.changes.append(FileChange(path=path, name=name, top=top, before=before, after=after))
        return after or ""

    def _content(self, path: Path) -> str | None:
        if not os.path.lexists(path):
            return None
        data = read_file(path)[0]
        if len(data) > MAX_BYTES:
            raise UserError(f"larger than {MAX_BYTES // 1_000_000} MB, which is the limit")
        return data.decode()

    def keep_note(self, path: Path, why: str) -> None:
        self.plan.notes.append(f"Kept {from_home(path)}: {why}.")

    def hooks(self, client: Client, path: Path, top: Path) -> None:
        if not self.remove:
            self.change(path, top, lambda text: client.connected(text, program()))
        elif HOOK_MARK in self.change(path, top, lambda text: text and client.disconnected(text)):
            self.keep_note(path, f"it calls `{HOOK_MARK}` in a command of your own")

    def skill(self, folder: Path, top: Path) -> None:
        path = folder / guidance.SKILL_FILE
        if not guidance.is_our_skill(read_text(path)) and path.exists():
            self.keep_note(path, "it has been edited, or is not lastgood's")
        else:
            self.change(path, top, lambda _: None if self.remove else guidance.skill(program()))

    def pointer(self, path: Path, top: Path) -> None:
        self.change(path, top, guidance.without_block if self.remove else guidance.with_block)

    def client(self, client: Client, checkout: Path | None) -> None:
        """In a checkout, or with none in the user's own settings. A skill stays while another client uses it."""

        def places(one: Client) -> tuple[Path, Path]:
            if checkout:
                return checkout / one.settings, checkout / one.skills
            return one.user_settings(), one.user_skills()

        top, (settings, skills) = checkout or Path.home(), places(client)
        self.hooks(client, settings, top)
        others = (places(other) for other in CLIENTS.values() if other is not client)
        if not (self.remove and any(folder == skills and calls_lastgood(path) for path, folder in others)):
            self.skill(skills, top)
        if client.pointer_file:
            self.pointer((checkout or settings.parent) / client.pointer_file, top)

    def for_worktrees(self, client: Client, linked: list[Path]) -> None:
        for folder in (worktree / client.worktree_folder for worktree in linked):
            is_empty = folder.is_dir() and not folder.is_symlink() and not any(folder.iterdir())
            if is_empty if self.remove else not os.path.lexists(folder):
                self.plan.folders.append(folder)


def plan(root: Path, name: str, remove: bool = False, for_user: bool = False) -> Plan:
    """What setup would change. Where worktrees share a client's settings, those of the main checkout change."""
    planner, client = _Planner(None if for_user else root, remove), CLIENTS.get(name)
    if client is None and for_user:
        raise UserError(f"{AGENTS_MD} is for one project; with --user, name a client")
    if client is None:
        planner.pointer(root / "AGENTS.md", root)
    elif for_user:
        planner.client(client, checkout=None)
    else:
        home = client.settings_home(root)
        planner.client(client, home)
        if home != root and (remove or calls_lastgood(root / client.settings)):
            planner.client(client, root)
        if client.worktree_folder:
            planner.for_worktrees(client, worktrees(root)[1:])
    return planner.plan


def carry_out(planned: Plan, remove: bool = False) -> None:
    for change in planned.changes:
        _apply(change)
    for folder in planned.folders:
        if remove:
            folder.rmdir()
        else:
            folder.mkdir(exist_ok=True)


def _apply(change: FileChange) -> None:
    expected = None if change.before is None else change.before.encode()

    def transform(data: bytes | None) -> bytes:
        if data != expected:
            raise UserError(f"{change.name} changed in the meantime: run setup again")
        return (change.after or "").encode()

    is_link = change.path.is_symlink()  # the user made it, so it stays, with a file that is still valid
    if change.after is None and is_link:
        change = change._replace(after="{}\n" if change.path.suffix == ".json" else "")
    rewrite(change.path, transform, lambda data: data == expected)
    if change.after is None:
        change.path.unlink()
        with contextlib.suppress(OSError):
            for folder in change.path.parents:
                if folder == change.top or not inside(folder, change.top):
                    break
                folder.rmdir()
