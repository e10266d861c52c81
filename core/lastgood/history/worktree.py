"""Make a new worktree that holds a snapshot. This is the only place where lastgood writes to a repository.

No hook runs, and no filter unless the caller says so.
"""

import contextlib
import os
import stat
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path
lazy import shutil

from lastgood.base import HOUR, UserError
from lastgood.files import inside, shown_path
from lastgood.git import Git
from lastgood.model.revision import CodeFile, Snapshot

_EMPTY_COMMIT = "tree {}\nauthor lastgood <> 0 +0000\ncommitter lastgood <> 0 +0000\n\nNo commit yet\n"
_ATTRIBUTE_FIELDS = 3  # path, attribute and value


def filters_in_use(git: Git) -> list[str]:
    """The filters, such as Git LFS, that a checkout would pass some of this worktree's files through."""
    if not git.filters:
        return []
    attributes = git.run("check-attr", "-z", "--stdin", "filter", stdin=git.run("ls-files", "-z") or "") or ""
    used = set(attributes.split("\0")[_ATTRIBUTE_FIELDS - 1 :: _ATTRIBUTE_FIELDS])
    return [name for name in git.filters if name in used]


def check_destination(root: Path, folder: Path) -> None:
    """Refuse a folder that is in use, or that would show up in the present worktree."""
    if folder.exists(follow_symlinks=False) and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError(f"{shown_path(folder)} exists already: name a new or empty folder")
    if inside(folder, root):
        name = f"./{folder.relative_to(root).as_posix()}/"
        is_ignored = Git(root).run("check-ignore", "--", name, fine=(0, 1), pathspec_magic=True)
        if ".git" in folder.relative_to(root).parts or not is_ignored:
            raise UserError(
                f"{shown_path(folder)} is inside this worktree: name a folder beside it, or an ignored one"
            )


def free_branch(git: Git, wanted: str) -> str:
    taken = _git(git, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads").split()
    tops = {name.partition("/")[0] for name in taken}
    return next(name for name in (f"{wanted}-{n}" if n > 1 else wanted for n in count(1)) if name not in tops)


@contextlib.contextmanager
def new_worktree(
    root: Path, folder: Path, branch: str, snapshot: Snapshot, run_filters: bool
) -> Iterator[None]:
    """Make it, for the block to finish. If either fails, the folder, the worktree and the branch are removed."""
    git = _patient_git(root)
    with contextlib.ExitStack() as undo:
        for missing in reversed([path for path in (folder, *folder.parents) if not path.exists()]):
            missing.mkdir()
            undo.callback(_remove_empty, missing)
        # Git removes the folder with the worktree, also one that the developer had made.
        undo.callback(folder.mkdir, exist_ok=True)
        start = snapshot.commit or _empty_commit(git)
        _git(git, "worktree", "add", "--no-checkout", "--detach", str(folder), start)
        undo.callback(git.run, "worktree", "remove", "--force", str(folder))
        inner = _patient_git(folder)
        if snapshot.commit:
            _git(git, "branch", "--no-track", branch, snapshot.commit)
            undo.callback(git.run, "update-ref", "-d", f"refs/heads/{branch}")
        _git(inner, "symbolic-ref", "HEAD", f"refs/heads/{branch}")
        if snapshot.commit:
            check_out = inner.run if run_filters else inner.run_on_files
            if check_out("read-tree", "--reset", "-u", "--no-recurse-submodules", snapshot.commit) is None:
                raise UserError(inner.problem)
        _apply(folder, snapshot)
        yield
        undo.pop_all()


def _patient_git(root: Path) -> Git:
    return Git(root, deadline=time.monotonic() + HOUR)


def _git(git: Git, *arguments: str, stdin: str = "") -> str:
    output = git.run(*arguments, stdin=stdin)
    if output is None:
        raise UserError(git.problem or f"{shown_path(git.root)} is not a git repository")
    return output.strip()


def _empty_commit(git: Git) -> str:
    """Something to add a worktree at, for code from before the first commit. No branch keeps it."""
    text = _EMPTY_COMMIT.format(_git(git, "mktree"))
    return _git(git, "hash-object", "-t", "commit", "-w", "--stdin", stdin=text)


def _remove_empty(folder: Path) -> None:
    with contextlib.suppress(OSError):
        folder.rmdir()


def _apply(top: Path, snapshot: Snapshot) -> None:
    kept = {name: file for name, file in snapshot.files.items() if not file.skipped}
    for name in (name for name, file in kept.items() if not file.mode):
        _delete(top, name)
    for name in (name for name, file in kept.items() if file.mode):
        write_file(top, name, kept[name])


def _parts(name: str) -> list[str]:
    parts = name.split("/")
    if "\0" in name or any(part.lower() in ("", ".", "..", ".git") for part in parts):
        raise UserError(f"the stored path {name!r} would leave the worktree, so nothing was restored")
    return parts


def _is_real_folder(path: Path) -> bool:
    return path.is_dir(follow_symlinks=False)


def _remove(path: Path) -> None:
    if _is_real_folder(path):
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _delete(top: Path, name: str) -> None:
    parts = _parts(name)
    folders = [top.joinpath(*parts[:depth]) for depth in range(1, len(parts))]
    if all(map(_is_real_folder, folders)):
        _remove(top.joinpath(*parts))
        for folder in reversed(folders):
            _remove_empty(folder)


def write_file(top: Path, name: str, file: CodeFile) -> None:
    """Put a file under `top`. A link in its place, or in place of a folder above it, is replaced, not followed."""
    *folders, last = _parts(name)
    path = top
    for part in folders:
        path /= part
        if not _is_real_folder(path):
            path.unlink(missing_ok=True)
            path.mkdir()
    path /= last
    _remove(path)
    if stat.S_ISLNK(file.mode):
        path.symlink_to(os.fsdecode(file.content))
    else:
        path.touch(mode=stat.S_IRUSR | stat.S_IWUSR, exist_ok=False)
        path.write_bytes(file.content)
        path.chmod(stat.S_IMODE(file.mode))
