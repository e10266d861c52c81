"""Place the checkpoints after every write without waiting for git, by keeping what it last said."""

from collections.abc import Callable, Sequence
from pathlib import Path

from lastgood.discovery.tasks import place
from lastgood.model.task import LoadedFile, Place
from lastgood.project.catalog import Project
from lastgood.repo.repositories import Repositories


class Placer:
    def __init__(self, project: Project, clock: Callable[[], float]) -> None:
        self._project, self._clock = project, clock
        self._commit_times: dict[Path, float] = {}
        self._commits_after: dict[Path, int] = {}
        self._branches: dict[Path, str] = {}
        self._inherited: set[Path] = set()

    def forget(self, path: Path) -> None:
        """A file has been written, so what git said of it no longer holds."""
        self._commit_times.pop(path, None)
        self._commits_after.pop(path, None)
        self._inherited.discard(path)

    def ask_git(
        self, repositories: Repositories, due: Sequence[LoadedFile], files: Sequence[LoadedFile]
    ) -> None:
        """Ask again about the `due` ones among all the files."""
        times, inherited = repositories.commit_times(due), repositories.inherited(due)
        for file in due:
            self.forget(file.path)
        self._commit_times |= times
        self._inherited |= inherited

        def commits_after(file: LoadedFile) -> int:
            if file.path not in self._commits_after:
                self._commits_after[file.path] = repositories.commits_after(file)
            return self._commits_after.get(file.path, 0)

        def branch_of(root: Path) -> str:
            self._branches[root] = repositories.git(root).branch()
            return self._branches[root]

        self._place(files, commits_after, branch_of)  # which shows what else is worth asking

    def place(self, files: Sequence[LoadedFile]) -> dict[Path, Place]:
        return self._place(
            files,
            lambda file: self._commits_after.get(file.path, 0),
            lambda root: self._branches.get(root, ""),
        )

    def _place(
        self,
        files: Sequence[LoadedFile],
        commits_after: Callable[[LoadedFile], int],
        branch_of: Callable[[Path], str],
    ) -> dict[Path, Place]:
        return place(
            files,
            self._clock(),
            self._commit_times.copy(),
            self._project.store.overrides(),
            commits_after=commits_after,
            branch_of=branch_of,
            inherited=frozenset(self._inherited),
            here=self._project.root,
        )
