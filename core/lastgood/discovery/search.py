"""Find the files that may be checkpoints."""

import os
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path

from msgspec import Struct

from lastgood.files import inside, relative
from lastgood.git import worktree_of
from lastgood.layouts.known import LAYOUTS
from lastgood.paths import (
    SERIES_FOLDERS,
    SUFFIXES,
    has_telling_name,
    may_be_checkpoint,
    may_hold_checkpoint,
    squeeze,
)
from lastgood.patterns import pattern

DEPENDENCIES = frozenset(
    """node_modules bower_components vendor third_party site-packages __pycache__ venv .venv .tox .nox .git
    .hg .svn target dist build .next .cache .gradle Pods .ipynb_checkpoints .mypy_cache .pytest_cache
    .ruff_cache coverage""".split()
)
# What lies in these describes checkpoints, imitates them, or is a tool's copy of them.
_SKIPPED = DEPENDENCIES | frozenset(
    """template templates skills command commands prompts agents rules examples example fixtures testdata samples
    adr rfcs design _templates __fixtures__ _posts changelog.d .changeset searchable _bmad .bmad-core""".split()
)
# So does what lies in these, among documents or a tool's settings. Elsewhere they are parts of a project.
_PUBLISHED = pattern(
    r"/(?:(?:docs?|\.\w+)/(?:.*/)?(?:blog|workflows|runbooks|tutorials|getting-started)"
    r"|docs?/(?:cli|concepts|designs|reference|rfc))$"
)
_PUBLISHED_NAMES = (
    "blog workflows runbooks tutorials getting-started cli concepts designs reference rfc".split()
)
_OTHER_PROJECT = frozenset(("pyvenv.cfg", "CACHEDIR.TAG", ".git"))
_ROOT_MARKS = (".lastgood.toml", "memory-bank", ".planning", ".claude", ".kiro", ".specify", "openspec")

_LAYOUT_FOLDERS = [folder.split("/") for layout in LAYOUTS for folder in layout.folders if folder]
# A quick search enters only the usual folders, and whatever lies directly in a folder of tasks.
_USUAL = (
    SERIES_FOLDERS
    | frozenset("doc notes thoughts shared memory agent tasks execplans ralph bmadoutput".split())
    | {squeeze(name) for names in _LAYOUT_FOLDERS for name in names if "*" not in name}
)
_FOLDERS_OF_TASKS = frozenset(("execplans", "plans", "phases")) | {
    squeeze(name) for names in _LAYOUT_FOLDERS for name, below in pairwise(names) if "*" in below
}
# Limits in names looked at, so that a home folder or a disk is no trap.
_MAX_NAMES, _MAX_NAMES_QUICKLY = 300_000, 15_000


class Search(Struct, frozen=True):
    files: list[Path]  # worth opening
    folders: list[Path]  # that were looked in
    links_out: list[Path]  # to files or folders outside, named as if they could hold checkpoints


def project_root(start: Path) -> Path:
    """The git worktree; else the nearest folder above that holds a checkpoint or a tool's settings."""
    if worktree := worktree_of(start):
        return worktree
    bounds = (Path.home(), Path("/tmp"), Path(os.environ.get("TMPDIR", "/tmp")), Path(start.anchor))
    for folder in (start, *start.parents):
        if folder in bounds:
            break
        is_part = squeeze(folder.name) in _USUAL or folder.name.startswith(".")
        if not is_part and any(_marks_a_root(entry.name) for entry in _listing(str(folder))):
            return folder
    return start


def _marks_a_root(name: str) -> bool:
    return name in _ROOT_MARKS or has_telling_name(name) or name.lower() == "checkpoint.md"


def _listing(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return list(entries)
    except OSError:
        return []


def _walk(
    top: Path, enters: Callable[[str], bool], limit: int
) -> Iterator[tuple[str, list[os.DirEntry[str]]]]:
    """Each folder, breadth first, with what it holds apart from folders. Links and other projects are not entered.

    Paths are strings here: making a Path of each would take longer than the walk.
    """
    queue, looked = [str(top)], 0
    for folder in queue:
        entries = _listing(folder)
        looked += len(entries)
        if folder != queue[0] and not _OTHER_PROJECT.isdisjoint([entry.name for entry in entries]):
            continue
        files = []
        for entry in entries:
            if not entry.is_dir(follow_symlinks=False):
                files.append(entry)
            elif enters(entry.path):
                queue.append(entry.path)
        yield folder, files
        if looked > limit:
            return


def walk_files(root: Path) -> list[str]:
    """Every file outside dependency folders, from the root."""
    walk = _walk(root, lambda folder: os.path.basename(folder) not in DEPENDENCIES, _MAX_NAMES)
    return [relative(Path(entry), root) for _, entries in walk for entry in entries]


def _is_skipped(folder: str) -> bool:
    name = folder.rpartition("/")[2]
    return name in _SKIPPED or (name in _PUBLISHED_NAMES and bool(_PUBLISHED.search(folder)))


def _is_usual(folder: str) -> bool:
    """`folder` starts with the name of the project's root."""
    names = folder.split("/")
    return (
        squeeze(names[-1]) in _USUAL
        or squeeze(names[-2]) in _FOLDERS_OF_TASKS
        or (len(names) == 2 and names[-1].startswith("."))
        or any(squeeze(name) in SERIES_FOLDERS for name in names[1:])
    )


def search(top: Path, root: Path, deep: bool) -> Search:
    """Look under `top`, which lies in the project at `root`. Unless `deep`, only in the usual folders."""
    start = len(str(root.parent).rstrip(os.sep)) + 1

    def named(path: str) -> str:
        return path[start:].replace(os.sep, "/")

    def enters(path: str) -> bool:
        folder = named(path)
        return not _is_skipped(folder) and (deep or _is_usual(folder))

    result = Search(files=[], folders=[], links_out=[])
    for folder, entries in _walk(top, enters, _MAX_NAMES if deep else _MAX_NAMES_QUICKLY):
        result.folders.append(Path(folder))
        readable = [entry.name for entry in entries if entry.name.lower().endswith(SUFFIXES)]
        wanted = set()
        if readable and may_hold_checkpoint(named(folder), readable):
            wanted = {name for name in readable if may_be_checkpoint(f"{named(folder)}/{name}")}
        for entry in entries:
            if entry.is_symlink():
                if entry.name in wanted or (_is_usual(named(entry.path)) and not _is_skipped(entry.name)):
                    _add_link(result, Path(entry), root)
            elif entry.name in wanted:
                result.files.append(Path(entry))
    return result


def _add_link(result: Search, link: Path, root: Path) -> None:
    if not link.exists():
        if may_be_checkpoint(str(link)):
            result.files.append(link)  # so that it is named as unreadable
    elif not inside(link.resolve(), root):
        result.links_out.append(link)
    elif link.is_file():
        result.files.append(link)
