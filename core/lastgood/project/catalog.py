"""A project: its settings, its store, and the checkpoints in it."""

import os
from collections.abc import Iterable, Sequence
from glob import escape, iglob
from pathlib import Path

from lastgood.clients.known import claude_memory
from lastgood.discovery import search
from lastgood.discovery.recognition import is_checkpoint, is_telling, names_a_step
from lastgood.files import absolute, from_home, inside, read_file
from lastgood.history.store import Store
from lastgood.interpret.reader import read
from lastgood.model.base import MAX_CHECKPOINTS, UserError
from lastgood.model.checkpoint import Checkpoint
from lastgood.model.task import LoadedFile
from lastgood.paths import SUFFIXES, signature
from lastgood.repo.git import Git, worktree_of
from lastgood.settings import load_settings
from lastgood.vocabulary.labels import vocabulary


def _is_rule(name: str) -> bool:
    from lastgood.rules.judge import RULES

    return name in RULES


class Project:
    def __init__(self, start: Path, paths: Sequence[str | Path] = (), store: Store | None = None) -> None:
        """`paths` are the files and folders to use instead of the project around `start`."""
        named = [absolute(path) for path in paths]
        self.folders = [path for path in named if os.path.isdir(path)]
        self.named = [path for path in named if path not in self.folders]
        self.whole = not named
        self.root = search.project_root(absolute(start))
        if named and not any(inside(path, self.root) for path in named):
            home = self.folders[0] if self.folders else named[0].parent
            self.root = self.root if home == claude_memory(self.root) else search.project_root(home)
        self.store = store or Store()
        self.memory_folder = claude_memory(self.root)
        self._found: dict[Path, LoadedFile] = {}
        self._replaced: LoadedFile | None = None  # the revision before is asked for right after a write
        self._chosen: set[Path] = set()
        self._roots: dict[Path, Path] = {}
        self.read_settings()

    def read_settings(self) -> None:
        self.settings = load_settings(self.root, _is_rule)
        words = vocabulary(tuple(self.settings.labels.items()))
        if words is not getattr(self, "words", words):
            self._found.clear()
            self._replaced = None
        self.words = words

    def root_of(self, path: Path) -> Path:
        folder = path.parent
        if folder not in self._roots:
            at_home = inside(folder, self.root) or folder == self.memory_folder
            worktree = None if folder == self.memory_folder else worktree_of(folder)
            self._roots[folder] = worktree or (self.root if at_home else search.project_root(folder))
        return self._roots[folder]

    def parse(self, data: bytes, path: Path) -> Checkpoint:
        for known in (self._found.get(path), self._replaced):
            if known and known.path == path and known.checkpoint and known.checkpoint.data == data:
                return known.checkpoint
        return read(data, path, self.words)

    def load(self, path: Path) -> LoadedFile:
        """Read a file, unless it is unchanged since the last time."""
        now, known = signature(path), self._found.get(path)
        if known and known.signature == now:
            return known
        data, written, trusted = b"", 0.0, path in self.named or path in self._chosen
        try:
            data, written = read_file(path)
            checkpoint = self.parse(data, path)
            found = LoadedFile(
                path,
                self.root_of(path),
                now,
                written,
                checkpoint,
                "",
                trusted or is_checkpoint(path, checkpoint, self.words),
            )
        except UserError as refusal:
            found = LoadedFile(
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

    def _placed(self) -> list[Path]:
        """The files that the settings' `places` name."""
        files = []
        for place in self.settings.places:
            pattern = os.path.join(escape(str(self.root)), os.path.expanduser(place))
            for path in iglob(
                os.path.join(pattern, "*") if os.path.isdir(pattern) else pattern, include_hidden=True
            ):
                confined = inside(Path(path).resolve(), self.root) or not inside(
                    self.root / Path(place).expanduser(), self.root
                )
                if confined and path.lower().endswith(SUFFIXES) and os.path.isfile(path):
                    files.append(absolute(path))
        return files

    def tops(self, worktrees: bool) -> list[Path]:
        """The folders in which checkpoints are looked for."""
        if not self.whole:
            return self.folders
        return list(dict.fromkeys([self.root, *(Git(self.root).worktrees() if worktrees else ())]))

    def candidates(self, deep: bool = True, worktrees: bool = False) -> tuple[list[Path], list[Path]]:
        """The files that may be checkpoints, and the folders that were looked in."""
        files, folders = list(self.named), []
        for top in self.tops(worktrees):
            more, looked = search.candidates(top, deep)
            files += more
            folders += looked
        if self.whole:
            self._chosen = set(self._placed())
            files += sorted(self._chosen)
            files += self.memory_folder.glob("checkpoint*.[mM][dD]")
            folders.append(self.memory_folder)
        unique = dict.fromkeys(files)
        files = [
            path
            for path in unique
            if path in self.named or not (os.path.islink(path) and path.resolve() in unique)
        ]
        if len(files) > MAX_CHECKPOINTS:
            raise UserError(
                f"more than {MAX_CHECKPOINTS:,} checkpoints, which is the limit: name a file or a folder"
            )
        return files, folders

    def recognised(self, paths: Iterable[Path]) -> list[LoadedFile]:
        return [found for path in paths if (found := self.load(path)).recognised]

    def survey(self, worktrees: bool = False) -> list[LoadedFile]:
        return self.recognised(self.candidates(True, worktrees)[0])

    def neighbours(self, path: Path) -> list[Path]:
        """The files that can bear on this one's status, without a search of the whole project."""
        root = self.root_of(path)
        return [*search.candidates(root, False)[0], *search.candidates(path.parent, False)[0]]

    def places_looked(self) -> list[str]:
        places = [*self.named, *self.tops(False), *([self.memory_folder] if self.whole else ())]
        return [from_home(path) for path in places]
