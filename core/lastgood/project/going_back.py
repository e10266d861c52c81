"""Go back to a revision: its checkpoint in place, or its checkpoint and code in a new worktree."""

import os
import stat
import time
from copy import replace
from pathlib import Path

from msgspec import Struct

from lastgood.base import UserError
from lastgood.edit.intents import Intent, Op
from lastgood.files import from_home, inside, shown_path
from lastgood.formatting import clip, moment
from lastgood.git import Git
from lastgood.history import worktree
from lastgood.history.changes import changes
from lastgood.model.checkpoint import Role
from lastgood.model.instructions import Instruction, Kind
from lastgood.model.revision import Author, CodeFile, Revision
from lastgood.project.catalog import Project
from lastgood.project.edits import Editor, Saved
from lastgood.project.inspector import Inspector
from lastgood.project.instructions import note_went_back
from lastgood.project.recording import record, step_line
from lastgood.project.timeline import History
from lastgood.secrets.redact import one_line

_MOST_ABANDONED = 3  # entries that name an abandoned path
_ABANDONED_LENGTH = 100
_PLAIN_FILE = stat.S_IFREG | 0o644


class Restored(Struct, frozen=True, kw_only=True):
    """A new worktree."""

    folder: Path
    branch: str
    checkpoint: Path
    notices: tuple[str, ...]  # where it is not exactly as the code was


def restore(history: History, revision: Revision, author: Author = Author.DEVELOPER) -> Saved:
    """Bring the checkpoint back in place, and have a running agent told. The code is not touched."""
    saved = Editor(history.project).restore(history.path, history.content(revision), author, revision.time)
    if author != Author.DEVELOPER:
        return saved
    _tell(history, revision, history.path, "The code was not changed: it may still hold the abandoned work.")
    stored = history.project.store.memory(history.path).instructions
    notes = [one for one in stored if one.kind == Kind.WENT_BACK]
    return replace(saved, given=(*saved.given, *notes))  # so that an undo takes the note back too


def filters_in_use(history: History) -> list[str]:
    """The git filters, such as LFS, that `restore_code` skips unless the developer agrees to run them."""
    return worktree.filters_in_use(history.git)


def default_folder(history: History, revision: Revision) -> Path:
    """A free name beside the project, to offer."""
    folder, number = history.root.with_name(f"{history.root.name}-back-{revision.id}"), 1
    while folder.exists(follow_symlinks=False):
        number += 1
        folder = history.root.with_name(f"{history.root.name}-back-{revision.id}-{number}")
    return folder


def check_restore(history: History, revision: Revision, folder: Path) -> Path:
    """Raise what `restore_code` would refuse, before the developer is asked anything. Returns the real folder."""
    history.snapshot(revision)
    folder = Path(os.path.realpath(folder.expanduser()))
    worktree.check_destination(history.root, folder)
    return folder


def restore_code(
    history: History,
    revision: Revision,
    folder: Path,
    run_filters: bool = False,
    author: Author = Author.DEVELOPER,
) -> Restored:
    """Make a worktree on a new branch, with a revision's code and checkpoint. A failure leaves nothing."""
    snapshot, data = history.snapshot(revision), history.content(revision)
    folder = check_restore(history, revision, folder)
    branch = worktree.free_branch(history.git, f"lastgood-back-{revision.id}")
    try:
        with worktree.new_worktree(history.root, folder, branch, snapshot, run_filters):
            path = _put_checkpoint(history, revision, folder, data)
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
        raise UserError(f"the worktree could not be made, and nothing was changed: {cause}") from None
    notices = [f"{one_line(name)} was not kept ({why})" for name, why in snapshot.skipped.items()]
    if not run_filters and (skipped := worktree.filters_in_use(Git(folder))):
        notices.append(
            f"the git filter {', '.join(skipped)} was not run, so its files are as git stores them"
        )
    if (folder / ".gitmodules").exists():
        notices.append("submodules are not checked out: run `git submodule update --init` there")

    project = Project(folder, store=history.project.store)
    record(Inspector(project), project.load(path), author)
    if author == Author.DEVELOPER:
        elsewhere = f"Its code is in a new worktree, {one_line(from_home(folder))}; this one is unchanged."
        _tell(history, revision, history.path, elsewhere)
        _tell(history, revision, path, "This worktree holds its code.")
    return Restored(folder=folder, branch=branch, checkpoint=path, notices=tuple(notices))


def _put_checkpoint(history: History, revision: Revision, folder: Path, data: bytes) -> Path:
    """One that lies outside the project, as in a client's memory, goes at the top of the worktree."""
    name = history.name
    if not inside(history.path, history.root):
        name = history.path.name
        if (folder / name).exists(follow_symlinks=False):
            name = f"{history.path.stem}-{revision.id}{history.path.suffix}"
    path = folder / name
    is_own = inside(Path(os.path.realpath(path)), folder) and path.is_file()
    if not (is_own and path.read_bytes() == data):
        mode = path.stat().st_mode if is_own else _PLAIN_FILE
        worktree.write_file(folder, name, CodeFile(mode=mode, content=data))
    return path


def _tell(history: History, revision: Revision, path: Path, about_code: str) -> None:
    try:
        step = step_line(history.checkpoint(revision))
    except UserError:
        step = ""
    text = f"The developer went back to the checkpoint of {moment(revision.time)} (revision {revision.id})."
    note_went_back(history.project, path, f"{text} {about_code}", step)


def abandoned_path(history: History, revision: Revision) -> str:
    """What going back to a revision gives up, in the checkpoint's words. Ask before restoring; it may be empty."""
    present = history.project.load(history.path).checkpoint
    if present is None:
        return ""
    try:
        changed = changes(history.checkpoint(revision), present)
    except UserError:
        return ""
    # An entry with a secret is left out: neither the secret nor its mask belongs in a new line.
    entries = (change.new for change in changed if change.new)
    new = [entry for entry in entries if present.redactor.redact(entry.full) == entry.full]
    done = [entry for entry in new if entry.role == Role.DONE or entry.ticked]
    named = done or [entry for entry in new if entry.role in (Role.DECISIONS, Role.NEXT)]
    return "; ".join(clip(entry.text, _ABANDONED_LENGTH).rstrip(".") for entry in named[:_MOST_ABANDONED])


def rule_out(
    project: Project, path: Path, abandoned: str, reason: str, author: Author = Author.DEVELOPER
) -> Saved:
    """Record an abandoned path under Ruled out, in the restored checkpoint at `path`.

    Only the reason is stored as the developer's words. The rest of the entry is the file's.
    """
    ruling = Instruction(
        kind=Kind.ENTRY,
        role=Role.DEAD_ENDS,
        text=" ".join(reason.split()),
        about=abandoned or "The work that was given up by going back",
        time=time.time(),
    )
    intent = Intent(op=Op.ADD, role=Role.DEAD_ENDS, text=ruling.as_entry)
    try:
        return Editor(project).apply_to_file(path, intent, author, given=[ruling])
    except UserError as error:
        raise UserError(
            f"{shown_path(path)} is restored, but this was not added ({error}): {intent.text}"
        ) from None
