"""The way in to git: everything that the rest of lastgood asks of the worktrees that hold its checkpoints."""

import time
from collections.abc import Sequence
from pathlib import Path

from lastgood.files import relative
from lastgood.model.checks import CheckRun
from lastgood.model.report import Facts
from lastgood.model.repository import Reference, Repository
from lastgood.model.standing import Standing
from lastgood.model.task import LoadedFile
from lastgood.repo.baselines import Examiner, mentioned
from lastgood.repo.code import Code
from lastgood.repo.git import Git
from lastgood.repo.resolver import Resolver


class Repositories:
    """Asks git each question once, so make a new one when the code may have moved."""

    def __init__(self, deadline_seconds: float | None = None) -> None:
        """With `deadline_seconds`, all git calls together end within that time from now."""
        self._deadline = None if deadline_seconds is None else time.monotonic() + deadline_seconds
        self._codes: dict[Path, Code] = {}
        self._resolvers: dict[Path, Resolver] = {}
        self._checkpoints: dict[Path, set[str]] = {}
        self._commit_times: dict[Path, float | None] = {}

    def code(self, file: LoadedFile) -> Code:
        """The code of a checkpoint's worktree. The checkpoint itself does not count as code."""
        self._checkpoints.setdefault(file.root, set()).add(relative(file.path, file.root))
        return self.code_at(file.root)

    def code_at(self, root: Path) -> Code:
        if root not in self._codes:
            self._codes[root] = Code(root, self._checkpoints.setdefault(root, set()), self._deadline)
        return self._codes[root]

    def git(self, root: Path) -> Git:
        return self.code_at(root).git

    def commits_after(self, file: LoadedFile) -> int:
        """How many commits HEAD has gained since a checkpoint was last written."""
        written = self.commit_times([file]).get(file.path, file.written)
        return sum(made > written for _, made, _ in self.code(file).log)

    def commit_times(self, files: Sequence[LoadedFile]) -> dict[Path, float]:
        """When each unmodified file was last committed. A checkout's write times say nothing."""
        new = [file for file in files if file.path not in self._commit_times]
        for code in {self.code(file) for file in new}:
            paths = {relative(file.path, code.root): file.path for file in new if file.root == code.root}
            times = code.last_commits(paths)
            self._commit_times |= {path: times.get(name) for name, path in paths.items()}
        return {file.path: time for file in files if (time := self._commit_times[file.path])}

    def prefetch(self, files: Sequence[LoadedFile]) -> None:
        """Look up the references of many checkpoints together, before they are examined one by one."""
        wanted: dict[Path, tuple[LoadedFile, set[Reference]]] = {}
        for file in files:
            wanted.setdefault(file.path.parent, (file, set()))[1].update(mentioned(file.require()))
        for folder, (file, references) in wanted.items():
            self._resolver(file).resolve(folder, references)

    def examine(
        self, file: LoadedFile, standings: tuple[Standing, ...], facts: Facts, runs: dict[str, CheckRun]
    ) -> Repository:
        """What the repository says about each entry. `facts` holds everything else that is known."""
        examiner = Examiner(self._resolver(file), file.path, file.require(), file.written, facts.memory)
        return examiner.examine(standings, runs, facts.status != "finished")

    def _resolver(self, file: LoadedFile) -> Resolver:
        if file.root not in self._resolvers:
            self._resolvers[file.root] = Resolver(self.code(file))
        return self._resolvers[file.root]
