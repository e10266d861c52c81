"""Find the files that may be checkpoints."""

import os
from collections.abc import Iterator
from pathlib import Path

from lastgood.files import inside, relative
from lastgood.paths import SERIES_FOLDERS, SUFFIXES, in_series_folder, name_promise, squeeze
from lastgood.patterns import pattern
from lastgood.repo.git import worktree_of

DEPENDENCIES = frozenset(
    """node_modules bower_components vendor third_party site-packages __pycache__ venv .venv .tox .nox .git
    .hg .svn target dist build .next .cache .gradle Pods .ipynb_checkpoints .mypy_cache .pytest_cache
    .ruff_cache coverage""".split()
)
# What lies in these describes checkpoints, or imitates them.
_ABOUT = frozenset(
    """template templates skills commands prompts agents rules examples example fixtures testdata samples
    adr rfcs design _templates __fixtures__ _posts changelog.d .changeset""".split()
)
# So does what lies in these, among documents or a tool's settings. Elsewhere they are parts of a project.
_PUBLISHED = pattern(
    r"(?:^|/)(?:(?:docs?|\.\w+)/(?:.*/)?(?:blog|workflows|runbooks|tutorials|getting-started)"
    r"|docs?/(?:cli|concepts|designs|reference|rfc))/"
)
_FOREIGN = frozenset(("pyvenv.cfg", "CACHEDIR.TAG", ".git"))
_USUAL = SERIES_FOLDERS | {
    "docs",
    "doc",
    "notes",
    "thoughts",
    "shared",
    "memorybank",
    "memory",
    "agent",
    "plans",
}
_MAX_LOOKED = 300_000  # names, so that a home folder or a disk is no trap


def project_root(start: Path) -> Path:
    """The git worktree; else the nearest folder above that holds a checkpoint or lastgood's settings."""
    if worktree := worktree_of(start):
        return worktree
    folder, bounds = start, (Path.home(), Path("/tmp"), Path(os.environ.get("TMPDIR", "/tmp")))
    while folder not in bounds and folder != folder.parent:
        names = [entry.name for entry in _listing(folder)]
        if any(
            name in (".lastgood.toml", "memory-bank", ".planning", ".claude")
            or name_promise(name) == 2
            or name.lower() == "checkpoint.md"
            for name in names
        ):
            if squeeze(folder.name) not in _USUAL and not folder.name.startswith("."):
                return folder
        folder = folder.parent
    return start


def _listing(folder: Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return list(entries)
    except OSError:
        return []


def _walk(top: Path, skipped: frozenset[str], deep: bool) -> Iterator[tuple[Path, list[os.DirEntry[str]]]]:
    """Breadth first, without following links to folders or entering other projects."""
    queue, looked = [(top, False)], 0
    for folder, is_usual in queue:
        entries = _listing(folder)
        looked += len(entries)
        if folder != top and any(entry.name in _FOREIGN for entry in entries):
            continue
        yield folder, entries
        if looked > (_MAX_LOOKED if deep else _MAX_LOOKED // 20):
            return
        for entry in entries:
            if entry.is_dir(follow_symlinks=False) and entry.name not in skipped:
                name = squeeze(entry.name)
                if deep or is_usual or name in _USUAL or (folder == top and entry.name[0] == "."):
                    queue.append((folder / entry.name, is_usual or name in SERIES_FOLDERS))


def walk_files(root: Path) -> list[str]:
    return [
        relative(folder / entry.name, root)
        for folder, entries in _walk(root, DEPENDENCIES, True)
        for entry in entries
        if not entry.is_dir(follow_symlinks=False)
    ]


def candidates(top: Path, deep: bool) -> tuple[list[Path], list[Path]]:
    """The files worth opening, and the folders that were looked in. Unless `deep`, only the usual folders."""
    files, folders = [], []
    for folder, entries in _walk(top, DEPENDENCIES | _ABOUT, deep):
        if _PUBLISHED.search(relative(folder, top).replace(os.sep, "/") + "/"):
            continue
        folders.append(folder)
        takes_any = in_series_folder(os.path.join(relative(folder, top.parent), "x"))
        for entry in entries:
            if (takes_any and entry.name.lower().endswith(SUFFIXES)) or name_promise(entry.name):
                if entry.is_file(follow_symlinks=False) or (
                    entry.is_symlink() and os.path.isfile(entry.path) and inside(Path(entry).resolve(), top)
                ):
                    files.append(folder / entry.name)
    return files, folders
