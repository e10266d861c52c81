"""A project: its settings, its store, and the checkpoints in it."""

import os
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
lazy import glob

from msgspec.structs import replace

from lastgood.clients.claude import claude_memory
from lastgood.discovery import search
from lastgood.discovery.hints import hints_for, parts_of, written_later
from lastgood.discovery.recognition import (
    Recognition,
    may_be_plan,
    needs_a_look,
    recognise,
    recognise_unreadable,
)
from lastgood.discovery.traits import Traits
from lastgood.files import absolute, from_home, inside, read_file, relative
from lastgood.history.store import Store
from lastgood.interpret.reader import read
from lastgood.model.base import MAX_CHECKPOINTS, UserError
from lastgood.model.checkpoint import Checkpoint
from lastgood.model.task import LoadedFile
from lastgood.parse.rescan import ScanCache
from lastgood.paths import SUFFIXES, may_be_checkpoint, signature
from lastgood.repo.git import Git, worktree_of
from lastgood.repo.git import worktrees as all_worktrees
from lastgood.settings import load_settings
from lastgood.vocabulary.labels import vocabulary
lazy from lastgood.discovery.groups import group
lazy from lastgood.rules.judge import RULES

_CHOSEN = Recognition(is_checkpoint=True, reason="you named it")


class Project:
    def __init__(
        self,
        start: Path,
        paths: Sequence[str | Path] = (),
        store: Store | None = None,
        deadline: float | None = None,
    ) -> None:
        """`paths` are the files and folders to use instead of the project around `start`.

        `deadline` is the `time.monotonic()` by which git must have answered.
        """
        self.store, self.deadline = store or Store(), deadline
        self._loaded: dict[Path, LoadedFile] = {}
        self._replaced: LoadedFile | None = None  # the revision before is asked for right after a write
        self._scans = ScanCache()
        self._placed: set[Path] = set()
        self._roots: dict[Path, Path] = {}
        self._links: dict[
            Path, Path | None
        ] = {}  # each link out that was seen, and its target if it is followed
        self._open(search.project_root(absolute(start)))
        named = [self.own_name(absolute(path)) for path in paths]
        if named and not any(inside(path, self.root) or self._is_kept_outside(path) for path in named):
            self._open(search.project_root(named[0] if named[0].is_dir() else named[0].parent))
        self.folders = [path for path in named if os.path.isdir(path)]
        self.named = [path for path in named if path not in self.folders]
        self.whole = not named
        self.words = vocabulary()
        self.read_settings()

    def _open(self, root: Path) -> None:
        self.root, self.memory_folder = root, claude_memory(root)
        self.store.open_project(root, self.memory_folder)

    def read_settings(self) -> None:
        self.settings = load_settings(self.root, lambda name: name in RULES)
        words = vocabulary(tuple(self.settings.labels.items()))
        if words is not self.words:
            self._loaded.clear()
            self._replaced = None
        self.words = words

    # Which project a file belongs to

    def own_name(self, path: Path) -> Path:
        """A path as this project knows it: a file behind a followed link is named through the link."""
        if not inside(path, self.root):
            self._search(self.root, self.root, deep=False)
            for link, target in self._links.items():
                if target and inside(path, target):
                    return link / path.relative_to(target)
        return path

    def _is_kept_outside(self, path: Path) -> bool:
        if inside(path, self.root):
            return False
        return inside(path, self.memory_folder) or path in self.store.adopted(self.root)

    def root_of(self, path: Path) -> Path:
        """The worktree that a file is judged in."""
        if path not in self._roots:
            self._roots[path] = (
                self.root if self._is_kept_outside(path) else self._root_of_folder(path.parent)
            )
        return self._roots[path]

    def _root_of_folder(self, folder: Path) -> Path:
        if folder not in self._roots:
            links = (link for link, target in self._links.items() if target and inside(folder, link))
            root = worktree_of(next((link.parent for link in links), folder))
            if root is None:
                root = self.root if inside(folder, self.root) else search.project_root(folder)
            if root != self.root and root not in self._roots.values():
                self.store.open_project(root)
            self._roots[folder] = root
        return self._roots[folder]

    def adopt(self, path: Path) -> Path | None:
        """Keep a plan or a handoff that a run wrote outside the project. Returns its name here, if it is one."""
        path = self.own_name(absolute(path))
        if not (inside(path, self.root) or self._is_kept_outside(path)):
            repository = worktree_of(path.parent)
            holds_settings = repository is not None and (
                repository == Path.home() or repository.name[:1] == "."
            )
            if repository and not holds_settings:
                return None  # it is another project's
            if not (may_be_checkpoint(str(path)) and self.load(path).recognised):
                return None
            self.store.adopt(self.root, path)
            del self._loaded[path], self._roots[path]  # it was judged in its own folder
        return path if may_be_checkpoint(str(path)) and self.load(path).recognised else None

    # Reading

    def _name_in_project(self, path: Path) -> str:
        """From the name of its repository, since the folders above that say nothing about the file."""
        root = self.root_of(path)
        return (
            relative(path, root.parent) if root == self.root or (root / ".git").exists() else path.as_posix()
        )

    def parse(self, data: bytes, path: Path) -> Checkpoint:
        """Read any version of a file, as its layout says."""
        for known in (self._loaded.get(path), self._replaced):
            if known and known.path == path and known.checkpoint and known.checkpoint.data == data:
                return known.checkpoint
        name, root = self._name_in_project(path), self.root_of(path)
        ask_git = partial(written_later, Git(root, self.deadline), relative(path, root), data)
        hints = replace(hints_for(name, data), written_later=ask_git if inside(path, root) else None)
        return read(data, path, self.words, hints, self._scans)

    def load(self, path: Path) -> LoadedFile:
        """Read a file, unless it is unchanged since the last time."""
        now, known = signature(path), self._loaded.get(path)
        if known and known.signature == now:
            return known
        data, written, checkpoint, problem = b"", 0.0, None, ""
        try:
            data, written = read_file(path)
            checkpoint = self.parse(data, path)
        except UserError as error:
            problem = str(error)
        name = self._name_in_project(path)
        parts = parts_of(name, data)
        if path in self.named or path in self._placed:
            recognition = _CHOSEN
        elif checkpoint is None or checkpoint.syntax_error:
            recognition = recognise_unreadable(name, data) if now else Recognition(False, "it does not exist")
        else:
            recognition = recognise(Traits(name, checkpoint, parts))
        file = LoadedFile(
            path=path,
            root=self.root_of(path),
            signature=now,
            written=written,
            checkpoint=checkpoint,
            problem=problem,
            recognised=recognition.is_checkpoint,
            reason=recognition.reason,
            parts=parts,
        )
        self._loaded[path], self._replaced = file, known or self._replaced
        return file

    # Searching

    def tops(self, worktrees: bool) -> list[Path]:
        """The folders in which checkpoints are looked for."""
        if not self.whole:
            return self.folders
        return list(dict.fromkeys([self.root, *(all_worktrees(self.root) if worktrees else ())]))

    def _search(self, top: Path, root: Path, deep: bool) -> search.Search:
        """Search a folder, and what lies behind the links out of it that git does not track."""
        result = search.search(top, root, deep)
        unasked = [link for link in result.links_out if deep or link not in self._links]
        followed = search.untracked(unasked, Git(root, self.deadline))
        self._links |= {link: link.resolve() if link in followed else None for link in unasked}
        for link in filter(self._links.get, result.links_out):
            if link.is_dir():
                behind = search.search(link, root, deep)
                result.files.extend(behind.files)
                result.folders.extend(behind.folders)
            elif may_be_checkpoint(str(link)):
                result.files.append(link)
        return result

    def _in_places(self) -> list[Path]:
        """The files that the settings' `places` name. A place in the project does not lead out of it."""
        files = []
        for place in self.settings.places:
            pattern = Path(glob.escape(str(self.root)), Path(place).expanduser())
            is_outside = not inside(self.root / Path(place).expanduser(), self.root)
            for name in glob.iglob(str(pattern / "*" if pattern.is_dir() else pattern), include_hidden=True):
                path = Path(name)
                is_allowed = is_outside or inside(self.own_name(path.resolve()), self.root)
                if is_allowed and name.lower().endswith(SUFFIXES) and path.is_file():
                    files.append(self.own_name(absolute(path)))
        return files

    def candidates(self, deep: bool = True, worktrees: bool = False) -> tuple[list[Path], list[Path]]:
        """The files that may be checkpoints, and the folders that were looked in."""
        files, folders = list(self.named), []
        for top in self.tops(worktrees):
            is_part = not self.whole and inside(top, self.root)
            result = self._search(top, self.root if is_part else top, deep)
            files += result.files
            folders += result.folders
        if self.whole:
            self._placed = set(self._in_places())
            files += sorted(self._placed)
            files += self.memory_folder.glob("checkpoint*.[mM][dD]") if self.memory_folder.is_dir() else ()
            files += filter(Path.exists, self.store.adopted(self.root))
            folders.append(self.memory_folder)
        unique = dict.fromkeys(files)
        files = [
            path
            for path in unique
            if path in self.named or not (path.is_symlink() and path.resolve() in unique)
        ]
        if len(files) > MAX_CHECKPOINTS:
            raise UserError(
                f"more than {MAX_CHECKPOINTS:,} checkpoints, which is the limit: name a file or a folder"
            )
        return files, folders

    def recognised(self, paths: Iterable[Path]) -> list[LoadedFile]:
        return [
            file for path in paths if self._is_worth_loading(path) and (file := self.load(path)).recognised
        ]

    def _is_worth_loading(self, path: Path) -> bool:
        if path in self._loaded or path in self.named or path in self._placed:
            return True
        name = self._name_in_project(path)
        try:
            return needs_a_look(name) or may_be_plan(name, read_file(path)[0])
        except UserError:
            return False

    def survey(self, worktrees: bool = False) -> list[LoadedFile]:
        return self.recognised(self.candidates(deep=True, worktrees=worktrees)[0])

    def neighbours(self, path: Path) -> list[Path]:
        """The files that can bear on this one's status, without a search of the whole project."""
        root = self.root_of(path)
        return [*self._search(root, root, deep=False).files, *self.relatives(path)]

    def relatives(self, path: Path) -> list[Path]:
        """The files that may belong to the same task as this one."""
        root = self.root_of(path)
        folder = path.parents[max((part.depth for part in self.load(path).parts), default=0)]
        return search.search(folder, root, deep=False).files if inside(folder, root) else []

    def step_file(self, file: LoadedFile) -> LoadedFile:
        """The file of this one's task that its tool resumes from, where a new step has to go."""
        files = self.recognised(dict.fromkeys([*self.relatives(file.path), file.path]))
        files.sort(key=lambda one: one.written, reverse=True)
        tasks = (task for task in group(files) if file.path in [one.path for one in task.files])
        return next((task.step_file for task in tasks if task.layout), file)

    def places_looked(self) -> list[str]:
        places = [*self.named, *self.tops(worktrees=False), *([self.memory_folder] if self.whole else ())]
        return [from_home(path) for path in places]
