"""The files that show whether the code has moved: git's own, and those that the checkpoint on screen cites."""

from functools import cache
from pathlib import Path

from lastgood.git import Git
from lastgood.model.repository import Repository
from lastgood.watch.state import View

_MOST_CITED = 300


class CodeFiles:
    def __init__(self) -> None:
        self.of_git: list[Path] = []
        self.cited: list[Path] = []
        self.folders: set[Path] = set()  # of both
        self._repository: Repository | None = None
        self._git_files = cache(lambda root: Git(root).watched_paths())

    def follow(self, view: View | None) -> None:
        """Take them from the latest report on the checkpoint on screen."""
        repository = view.report.facts.repository if view and view.report else None
        if view is None or repository is None or repository is self._repository:
            return
        names = sorted({target.path for target in repository.targets.values() if target.path})
        self._repository, self.of_git = repository, self._git_files(view.file.root)
        self.cited = [view.file.root / name for name in names[:_MOST_CITED]]
        self.folders = {path.parent for path in (*self.of_git, *self.cited)}
