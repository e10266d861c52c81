"""A project: its settings, its store, and the checkpoints in it."""

import os
from collections.abc import Iterable, Sequence
from glob import escape, iglob

from msgspec import Struct

from lastgood.cores import shared
from lastgood.history.store import Store
from lastgood.model import MAX_CHECKPOINTS, Checkpoint, Refusal
from lastgood.places import SUFFIXES, signature
from lastgood.reading.reader import read
from lastgood.settings import load_settings
from lastgood.veil import conceal
from lastgood.words.labels import vocabulary
from lastgood.workspace import discovery
from lastgood.workspace.clients import claude_memory
from lastgood.workspace.files import inside, read_file, relative
from lastgood.workspace.git import Git, worktree_of
from lastgood.workspace.recognising import is_checkpoint, is_telling, names_a_step


class Found(Struct, frozen=True):
    """A file as it was when last looked at. It has a checkpoint or a problem."""

    path: str
    root: str  # the worktree that it is judged in
    signature: str
    written: float
    checkpoint: Checkpoint | None
    problem: str = ""
    recognised: bool = True

    def require(self) -> Checkpoint:
        if self.checkpoint is None:
            raise Refusal(f"{shown_path(self.path)}: {self.problem}")
        return self.checkpoint


def absolute(path: str) -> str:
    """One name for each file. A link keeps its own name, since that says what it is."""
    path = os.path.abspath(path)
    folder, name = (path, "") if os.path.isdir(path) else os.path.split(path)
    return os.path.normpath(os.path.join(os.path.realpath(folder), name))


def shown_path(path: str, start: str | None = None) -> str:
    """A path for people: from the current folder if it is near, else from home."""
    try:
        near = os.path.relpath(path, start)
    except (OSError, ValueError):
        near = path
    return _from_home(path if near.count(f"..{os.sep}") > 2 else near)


def _from_home(path: str) -> str:
    home = os.path.expanduser("~").rstrip(os.sep)
    path = f"~/{relative(path, home)}" if home and path.startswith(home + os.sep) else path
    return os.fsencode(path).decode(errors="replace")


def _is_rule(name: str) -> bool:
    from lastgood.rules.judge import all_rules

    return any(rule.name == name for rule in all_rules())


class Project:
    def __init__(self, start: str, paths: Sequence[str] = (), store: Store | None = None) -> None:
        """`paths` are the files and folders to use instead of the project around `start`."""
        named = [absolute(path) for path in paths]
        self.folders = [path for path in named if os.path.isdir(path)]
        self.named = [path for path in named if path not in self.folders]
        self.whole = not named
        self.root = discovery.project_root(absolute(start))
        if named and not any(inside(path, self.root) for path in named):
            home = self.folders[0] if self.folders else os.path.dirname(named[0])
            self.root = self.root if home == claude_memory(self.root) else discovery.project_root(home)
        self.store = store or Store()
        self.memory_folder = claude_memory(self.root)
        self._found: dict[str, Found] = {}
        self._replaced: Found | None = None  # the revision before is asked for right after a write
        self._chosen: set[str] = set()
        self._roots: dict[str, str] = {}
        self.read_settings()

    def read_settings(self) -> None:
        self.settings = load_settings(self.root, _is_rule)
        words = vocabulary(tuple(self.settings.labels.items()))
        if words is not getattr(self, "words", words):
            self._found.clear()
            self._replaced = None
        self.words = words

    def root_of(self, path: str) -> str:
        folder = os.path.dirname(path)
        if folder not in self._roots:
            at_home = inside(folder, self.root) or folder == self.memory_folder
            worktree = None if folder == self.memory_folder else worktree_of(folder)
            self._roots[folder] = worktree or (self.root if at_home else discovery.project_root(folder))
        return self._roots[folder]

    def parse(self, data: bytes, path: str) -> Checkpoint:
        for known in (self._found.get(path), self._replaced):
            if known and known.path == path and known.checkpoint and known.checkpoint.data == data:
                return known.checkpoint
        checkpoint = read(data, path, self.words)
        conceal(data)
        return checkpoint

    def load(self, path: str) -> Found:
        """Read a file, unless it is unchanged since the last time."""
        now, known = signature(path), self._found.get(path)
        if known and known.signature == now:
            return known
        data, written, trusted = b"", 0.0, path in self.named or path in self._chosen
        try:
            data, written = read_file(path)
            checkpoint = self.parse(data, path)
            found = Found(
                path,
                self.root_of(path),
                now,
                written,
                checkpoint,
                "",
                trusted or is_checkpoint(path, checkpoint, self.words),
            )
        except Refusal as refusal:
            found = Found(
                path,
                self.root_of(path),
                now,
                written,
                None,
                str(refusal),
                trusted or (bool(now) and (is_telling(path) or names_a_step(data))),
            )
        self._found[path], self._replaced = found, known or self._replaced
        return found

    def _placed(self) -> list[str]:
        """The files that the settings' `places` name."""
        files = []
        for place in self.settings.places:
            pattern = os.path.join(escape(self.root), os.path.expanduser(place))
            for path in iglob(
                os.path.join(pattern, "*") if os.path.isdir(pattern) else pattern, include_hidden=True
            ):
                confined = inside(os.path.realpath(path), self.root) or not inside(pattern, escape(self.root))
                if confined and path.lower().endswith(SUFFIXES) and os.path.isfile(path):
                    files.append(absolute(path))
        return files

    def tops(self, worktrees: bool) -> list[str]:
        """The folders in which checkpoints are looked for."""
        if not self.whole:
            return self.folders
        return list(dict.fromkeys([self.root, *(Git(self.root).worktrees() if worktrees else ())]))

    def candidates(self, deep: bool = True, worktrees: bool = False) -> tuple[list[str], list[str]]:
        """The files that may be checkpoints, and the folders that were looked in."""
        files, folders = list(self.named), []
        for top in self.tops(worktrees):
            more, looked = discovery.candidates(top, deep)
            files += more
            folders += looked
        if self.whole:
            self._chosen = set(self._placed())
            files += sorted(self._chosen)
            files += iglob(os.path.join(escape(self.memory_folder), "checkpoint*.[mM][dD]"))
            folders.append(self.memory_folder)
        unique = dict.fromkeys(files)
        files = [
            path
            for path in unique
            if path in self.named or not (os.path.islink(path) and os.path.realpath(path) in unique)
        ]
        if len(files) > MAX_CHECKPOINTS:
            raise Refusal(
                f"more than {MAX_CHECKPOINTS:,} checkpoints, which is the limit: name a file or a folder"
            )
        return files, folders

    def recognised(self, paths: Iterable[str]) -> list[Found]:
        return [found for path in paths if (found := self.load(path)).recognised]

    def survey(self, worktrees: bool = False) -> list[Found]:
        founds = shared(lambda paths: list(map(self.load, paths)), self.candidates(True, worktrees)[0])
        for found in founds:
            if found.checkpoint and found is not self._found.get(found.path):  # another process read it
                conceal(found.checkpoint.data)
        self._found |= {found.path: found for found in founds}
        return [found for found in founds if found.recognised]

    def neighbours(self, path: str) -> list[str]:
        """The files that can bear on this one's status, without a search of the whole project."""
        root = self.root_of(path)
        return [*discovery.candidates(root, False)[0], *discovery.candidates(os.path.dirname(path), False)[0]]

    def places_looked(self) -> list[str]:
        places = [*self.named, *self.tops(False), *([self.memory_folder] if self.whole else ())]
        return [_from_home(path) for path in places]
