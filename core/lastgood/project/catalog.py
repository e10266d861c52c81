"""A project: its settings, its store, and the checkpoints in it."""

import os
from collections.abc import Iterable, Sequence
from copy import replace
from functools import partial
from pathlib import Path
lazy import glob

from lastgood.base import MAX_CHECKPOINTS, UserError
from lastgood.clients.claude import claude_memory
from lastgood.discovery import search
from lastgood.discovery.archiving import is_in_archive
from lastgood.discovery.hints import hints_for, parts_of, written_later
from lastgood.discovery.links import Links
from lastgood.discovery.recognition import is_worth_parsing, recognise
from lastgood.files import absolute, from_home, inside, mtime, read_file, read_text, relative
from lastgood.git import Git, worktree_of
from lastgood.git import worktrees as all_worktrees
from lastgood.history.store import Store
from lastgood.interpret.reader import read
from lastgood.model.checkpoint import Checkpoint
from lastgood.model.task import LoadedFile
from lastgood.parse.rescan import ScanCache
from lastgood.paths import SUFFIXES, may_be_checkpoint, signature
from lastgood.settings import load_settings
from lastgood.vocabulary.labels import vocabulary
lazy from lastgood.discovery.groups import group
lazy from lastgood.rules.judge import RULES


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
        self._links = Links(deadline)
        self._open(search.project_root(absolute(start)))
        named = [self.own_name(absolute(path)) for path in paths]
        if named and not any(inside(path, self.root) or self._is_kept_outside(path) for path in named):
            self._open(search.project_root(named[0] if named[0].is_dir() else named[0].parent))
        self.folders = [path for path in named if os.path.isdir(path)]
        self.named = [path for path in named if path not in self.folders]
        self.whole = not named
        self.words = vocabulary(())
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
        if inside(path, self.root):
            return path
        self._links.search(self.root, self.root, deep=False)
        return self._links.through(path)

    def _is_kept_outside(self, path: Path) -> bool:
        if inside(path, self.root):
            return False
        return inside(path, self.memory_folder) or path in self.store.adopted(self.root)

    def root_of(self, path: Path) -> Path:
        """The worktree that a file is judged in."""
        if self._is_kept_outside(path):
            return self.root
        folder = path.parent
        if folder not in self._roots:
            root = worktree_of(self._links.before(folder))
            if root is None:
                root = self.root if inside(folder, self.root) else search.project_root(folder)
            if root != self.root and root not in self._roots.values():
                self.store.open_project(root)
            self._roots[folder] = root
        return self._roots[folder]

    def adopt(self, path: Path) -> Path | None:
        """Keep a plan or a handoff that a run wrote outside the project. Returns its name here, if it is one."""
        path = self.own_name(absolute(path))
        if not (may_be_checkpoint(str(path)) and self.load(path).recognised):
            return None
        if self.root_of(path) != self.root:
            repository = worktree_of(path.parent)
            if repository and repository != Path.home() and not repository.name.startswith("."):
                return None  # it is another project's, whereas those two hold settings
            self.store.adopt(self.root, path)
            del self._loaded[path]  # it was judged in its own folder
        return path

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
        is_checkpoint, reason = recognise(name, data, checkpoint)
        file = LoadedFile(
            path=path,
            root=self.root_of(path),
            signature=now,
            written=written,
            checkpoint=checkpoint,
            problem=problem,
            recognised=self._is_chosen(path) or (is_checkpoint and bool(now)),
            reason=reason,
            parts=parts_of(name, data),
        )
        self._loaded[path], self._replaced = file, known or self._replaced
        return file

    # Searching

    def tops(self, worktrees: bool) -> list[Path]:
        """The folders in which checkpoints are looked for."""
        if not self.whole:
            return self.folders
        return list(dict.fromkeys([self.root, *(all_worktrees(self.root) if worktrees else ())]))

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
            result = self._links.search(top, self.root if is_part else top, deep)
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

    def _is_chosen(self, path: Path) -> bool:
        return path in self.named or path in self._placed

    def _is_worth_loading(self, path: Path) -> bool:
        if path in self._loaded or self._is_chosen(path):
            return True
        return is_worth_parsing(self._name_in_project(path), lambda: read_text(path).encode())

    def current(self, paths: Iterable[Path]) -> list[LoadedFile]:
        """As `recognised`, but without reading what lies in archives, unless the developer has revived it."""
        revived = self.store.overrides()
        return self.recognised(path for path in paths if path in revived or not self._is_in_archive(path))

    def _is_in_archive(self, path: Path) -> bool:
        return is_in_archive(relative(path, self.root_of(path)))

    def likeliest_first(self, paths: Iterable[Path]) -> list[Path]:
        """In the order in which to read them: the newest first, and those in archives last."""
        return sorted(paths, key=lambda path: (self._is_in_archive(path), -mtime(path)))

    def survey(self, worktrees: bool = False) -> list[LoadedFile]:
        return self.recognised(self.candidates(deep=True, worktrees=worktrees)[0])

    def neighbours(self, path: Path) -> list[Path]:
        """The files that can bear on this one's status, without a search of the whole project."""
        root = self.root_of(path)
        return [*self._links.search(root, root, deep=False).files, *self.relatives(path)]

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
