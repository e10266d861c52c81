"""Gather the facts about checkpoints and have them judged."""

import copy
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from lastgood.base import DAY
from lastgood.files import mtime, relative
from lastgood.model.agent_run import AgentRun
from lastgood.model.checks import CheckRun
from lastgood.model.memory import Memory
from lastgood.model.report import Facts, Report
from lastgood.model.standing import Standing
from lastgood.model.task import LoadedFile, Place, Status
from lastgood.project.catalog import Project
from lastgood.repo.repositories import Repositories
lazy from lastgood.analysis.fate import all_of, fate_of, on_branch
lazy from lastgood.analysis.standing import assess
lazy from lastgood.clients.loading import Loading
lazy from lastgood.discovery.tasks import place
lazy from lastgood.history.sessions import agent_runs
lazy from lastgood.project.last_write import last_write
lazy from lastgood.rules.judge import ALWAYS_SERIOUS, RULES, judge

_NEIGHBOURS = 20


class _Worktree:
    """What is known of a worktree apart from its code."""

    def __init__(self, project: Project, root: Path, now: float) -> None:
        self.loading = Loading(root)
        self.checks: dict[str, CheckRun] = project.store.runs(root)
        self.runs: list[AgentRun] = agent_runs(project.store, [root], now)


class Inspector:
    """One look at a project. It asks git each question once, so make a new one when the code may have moved."""

    def __init__(
        self, project: Project, clock: Callable[[], float] = time.time, watching: bool = False
    ) -> None:
        """`watching` is for the app."""
        self.project, self.clock, self.watching = project, clock, watching
        self.repositories = Repositories(project.deadline)
        self.code, self.code_at = self.repositories.code, self.repositories.code_at
        self.committed: dict[Path, float] = {}  # of unmodified files, as far as git was asked
        self._worktrees: dict[Path, _Worktree] = {}

    def places(self, files: Sequence[LoadedFile]) -> dict[Path, Place]:
        """Which of these checkpoints are active, and which belong together."""
        repositories = self.repositories
        self.committed |= repositories.commit_times(files)
        return place(
            files,
            self.clock(),
            self.committed,
            self.project.store.overrides(),
            commits_after=repositories.commits_after,
            branch_of=lambda root: repositories.git(root).branch(),
            inherited=repositories.inherited(files),
            here=self.project.root,
        )

    def with_neighbours(self, files: Sequence[LoadedFile]) -> list[LoadedFile]:
        """These files, and the newest of those that may continue or accompany them."""
        one_per_folder = {file.path.parent: file.path for file in files}.values()
        paths = {near for path in one_per_folder for near in self.project.neighbours(path)}
        relatives = {path for file in files for path in self.project.relatives(file.path)}
        known = {file.path for file in files}
        paths, relatives = paths - known, relatives - known
        by_time, by_name = sorted(paths, key=mtime), sorted(paths, key=lambda path: path.name)
        near = {*by_time[-_NEIGHBOURS:], *by_name[-_NEIGHBOURS:], *relatives}
        return [*files, *self.project.recognised(sorted(near))]

    def place_of(self, file: LoadedFile) -> Place:
        return self.places(self.with_neighbours([file]))[file.path]

    def memory(self, file: LoadedFile) -> Memory:
        """What is remembered of a file, without the developer's edits to other branches' versions of it."""
        memory = self.project.store.memory(file.path)
        return on_branch(memory, self.repositories.git(file.root).is_on_branch) if all_of(memory) else memory

    def status(self, file: LoadedFile, where: Place) -> Status:
        return where.status if where.status == Status.ACTIVE else _status(file, where, self.memory(file))

    def expect(self, files: Sequence[LoadedFile], places: Mapping[Path, Place]) -> None:
        """Ask git about many checkpoints together, before they are judged one by one."""
        active = [file for file in files if file.checkpoint and places[file.path].status == Status.ACTIVE]
        self.repositories.prefetch(active)

    def quick(self, file: LoadedFile, where: Place, earlier: Report | None = None) -> Report:
        """What the file itself shows, without asking git. What was known of an earlier revision stands in."""
        state = earlier.facts.repository.state if earlier and earlier.facts.repository else None
        stored = self.project.store.memory(file.path)
        memory = on_branch(stored, lambda branch: branch == state.branch) if state else self.memory(file)
        facts = copy.replace(self._facts(file, where, memory), written=file.written)
        if earlier:
            known = earlier.facts
            facts = copy.replace(
                facts, repository=known.repository, loaded=known.loaded, checks=known.checks, runs=known.runs
            )
        return judge(file.path, file.require(), facts, self.project.settings)

    def full(self, file: LoadedFile, where: Place | None = None, current_only: bool = True) -> Report:
        """The whole report, with git and history."""
        checkpoint, worktree = file.require(), self._worktree(file.root)
        self.committed |= self.repositories.commit_times([file])
        where = where or self.place_of(file)
        runs = tuple(run for run in worktree.runs if run.checkpoint in (None, file.path, *where.others))
        is_loaded_by_its_tool = bool(file.parts) or file.path.parent == self.project.memory_folder
        write = last_write(self.project, self.code(file), file, worktree.runs)
        facts = copy.replace(
            self._facts(file, where, self.memory(file)),
            loaded=is_loaded_by_its_tool or worktree.loading.reaches(file.path),
            last_write=write,
            checks=tuple(sorted(worktree.checks.values(), key=lambda check: -check.time)),
            runs=runs,
        )
        standings = assess(checkpoint, current_only=current_only)
        seen = {name: check for name, check in worktree.checks.items() if check.passed is not None}
        facts = copy.replace(facts, repository=self.repositories.examine(file, standings, facts, seen))
        return judge(file.path, checkpoint, facts, self.project.settings, standings)

    def listed(self, file: LoadedFile, where: Place, hints: bool = False) -> Report:
        """The report on one checkpoint of many. Git is asked only about an active one.

        In any other, all but a secret is a mere hint, and is looked for only with `hints`.
        """
        if self.status(file, where) == Status.ACTIVE:
            return self.full(file, where)
        self.committed |= self.repositories.commit_times([file])
        checkpoint, settings = file.require(), self.project.settings
        facts = self._facts(file, where, self.memory(file))
        if hints:
            return judge(file.path, checkpoint, facts, settings)
        others = RULES.keys() - {ALWAYS_SERIOUS}
        only_secrets = copy.replace(settings, rules_off=(*settings.rules_off, *others))
        return judge(file.path, checkpoint, facts, only_secrets, (Standing(),) * len(checkpoint.entries))

    def _worktree(self, root: Path) -> _Worktree:
        if root not in self._worktrees:
            self._worktrees[root] = _Worktree(self.project, root, self.clock())
        return self._worktrees[root]

    def _facts(self, file: LoadedFile, where: Place, memory: Memory) -> Facts:
        since = memory.last_instruction
        return copy.replace(
            _facts_of_place(self.project, file, where),
            now=self.clock(),
            written=self.committed.get(file.path, file.written),
            status=_status(file, where, memory),
            hooked=since is not None and self.project.store.hooked_since(file.root, since - DAY),
            watching=self.watching,
            memory=memory,
        )


def _status(file: LoadedFile, where: Place, memory: Memory) -> Status:
    """The developer's step keeps a file from being archived, and from being finished by a write that drops it."""
    if memory.step is None or memory.status or file.checkpoint is None:
        return where.status
    is_dropped = fate_of(memory.step, file.checkpoint).is_lost
    return Status.ACTIVE if where.status == Status.ARCHIVED or is_dropped else where.status


def _facts_of_place(project: Project, file: LoadedFile, where: Place) -> Facts:
    others = ((path, project.load(path).checkpoint) for path in where.others)
    return Facts(
        status=where.status,
        companions=where.companions,
        others=frozendict((relative(path, file.root), other) for path, other in others if other),
        follows=where.follows,
        twin=where.twin,
    )


def by_text_alone(project: Project, files: Sequence[LoadedFile]) -> dict[Path, Report]:
    """Reports that use no clock, git or store, and so are the same on every machine."""
    places = place(files, None, dict.fromkeys((file.path for file in files), 1e10), {})
    return {
        file.path: judge(
            file.path, file.checkpoint, _facts_of_place(project, file, places[file.path]), project.settings
        )
        for file in files
        if file.checkpoint
    }
