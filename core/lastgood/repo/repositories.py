"""The way in to git: everything that the rest of lastgood asks of the worktrees that hold its checkpoints."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from lastgood.concurrency import in_background
from lastgood.files import relative
from lastgood.git import Git, main_worktree
from lastgood.model.checks import CheckRun
from lastgood.model.report import Facts
from lastgood.model.repository import Reference, Repository
from lastgood.model.standing import Standing
from lastgood.model.task import LoadedFile
from lastgood.repo.code import Code
from lastgood.repo.status import Worktree
lazy from lastgood.repo.examiner import Examiner
lazy from lastgood.repo.lookups import references_of
lazy from lastgood.repo.resolver import Resolver


class Repositories:
    """Asks git each question once, so make a new one when the code may have moved."""

    def __init__(self, deadline: float | None = None) -> None:
        """`deadline` is the `time.monotonic()` by which every call to git must have ended."""
        self._deadline = deadline
        self._codes: dict[Path, Code] = {}
        self._resolvers: dict[Path, Resolver] = {}
        self._checkpoints: dict[Path, set[str]] = {}

    def code(self, file: LoadedFile) -> Code:
        """The code of a checkpoint's worktree. The checkpoint itself does not count as code."""
        self._checkpoints.setdefault(file.root, set()).add(relative(file.path, file.root))
        return self.code_at(file.root)

    def code_at(self, root: Path) -> Code:
        if root not in self._codes:
            self.take_over(Worktree(Git(root, self._deadline)))
        return self._codes[root]

    def take_over(self, worktree: Worktree) -> None:
        """Use a worktree that git is already being asked about, unless its folder has been looked at."""
        root = worktree.git.root
        self._codes.setdefault(root, Code(worktree, self._checkpoints.setdefault(root, set())))

    def git(self, root: Path) -> Git:
        return self.code_at(root).git

    def start(self, root: Path) -> None:
        """Put the slowest questions to git now, for a caller that has other work to do before it judges."""
        code = self.code_at(root)
        code.worktree.start()
        if code.git.is_repository:
            in_background(lambda: code.log.moves)

    def _by_worktree(self, files: Sequence[LoadedFile]) -> dict[Code, dict[str, Path]]:
        """The files of each worktree, by the names that git has for them."""
        grouped: dict[Code, dict[str, Path]] = {}
        for file in files:
            grouped.setdefault(self.code(file), {})[relative(file.path, file.root)] = file.path
        return grouped

    def commit_times(self, files: Sequence[LoadedFile]) -> dict[Path, float]:
        """When each unmodified file was last committed. A checkout's write times say nothing."""
        times: dict[Path, float] = {}
        for code, paths in self._by_worktree(files).items():
            times |= {paths[name]: time for name, time in code.commit_times(paths).items()}
        return times

    def commits_after(self, file: LoadedFile) -> int:
        """How many commits HEAD has gained since a checkpoint was last written, counted up to a hundred."""
        written = self.commit_times([file]).get(file.path, file.written)
        return sum(message.commit.time > written for message in self.code(file).log.recent)

    def inherited(self, files: Sequence[LoadedFile]) -> set[Path]:
        """The files that a linked worktree only got from the main checkout: none of its own work has touched them."""
        found = set()
        linked = {root for root in {file.root for file in files} if (root / ".git").is_file()}
        for code, paths in self._by_worktree([file for file in files if file.root in linked]).items():
            committed = code.commit_times(paths)
            flags = ("--format=", "--name-only", "-z", "--no-renames", "main-worktree/HEAD..HEAD")
            touched = code.git.run("log", *flags, "--", *committed, may_fail=True) if committed else None
            if touched is not None and main_worktree(code.root) != code.root:
                found |= {paths[name] for name in committed.keys() - set(touched.split("\0"))}
        return found

    def prefetch(self, files: Sequence[LoadedFile]) -> None:
        """Begin to look up the references of many checkpoints together, before they are examined one by one."""
        wanted: dict[Path, tuple[LoadedFile, set[Reference]]] = {}
        for file in files:
            cited = (one for entry in file.require().entries if entry.current for one in references_of(entry))
            wanted.setdefault(file.path.parent, (file, set()))[1].update(cited)
        for folder, (file, references) in wanted.items():
            in_background(partial(self._resolver(file).resolve, folder, references))

    def examine(
        self, file: LoadedFile, standings: tuple[Standing, ...], facts: Facts, runs: dict[str, CheckRun]
    ) -> Repository:
        """What the repository says about each entry. `facts` holds everything else that is known."""
        return Examiner(self._resolver(file), file, standings, facts).examine(runs)

    def _resolver(self, file: LoadedFile) -> Resolver:
        code = self.code(file)
        if file.root not in self._resolvers:
            self._resolvers[file.root] = Resolver(code)
        return self._resolvers[file.root]
