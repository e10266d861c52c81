"""Gather the facts about checkpoints and have them judged."""

import os
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from lastgood.analysis.standing import assess
from lastgood.clients.loading import Loading
from lastgood.discovery.tasks import place
from lastgood.files import mtime
from lastgood.history.changes import changes
from lastgood.model.base import DAY, UserError
from lastgood.model.checks import CheckRun
from lastgood.model.memory import Change, Memory
from lastgood.model.report import Facts, Report
from lastgood.model.standing import Standing
from lastgood.model.task import LoadedFile, Place, Status
from lastgood.project.catalog import Project
from lastgood.repo.git import Git
from lastgood.repo.repositories import Repositories
from lastgood.rules.judge import RULES, judge

_NEIGHBOURS = 20


def _status(where: Place, memory: Memory) -> Status:
    """A file that the developer has given a step is in play, whatever its surroundings say."""
    return "active" if memory.step and not memory.status and where.status == "archived" else where.status


class Inspector:
    """One look at a project. It asks git each question once, so take a new one when the code may have moved."""

    def __init__(
        self, project: Project, clock: Callable[[], float] = time.time, watching: bool = False
    ) -> None:
        self.project, self.clock, self.watching = project, clock, watching
        self.repositories = Repositories()
        self.code, self.code_at = self.repositories.code, self.repositories.code_at
        self.committed: dict[Path, float] = {}
        self._loading: dict[Path, Loading] = {}
        self._runs: dict[Path, dict[str, CheckRun]] = {}

    def expect(self, founds: Sequence[LoadedFile], places: Mapping[Path, Place]) -> None:
        """Ask git about many checkpoints together, before they are judged one by one."""
        self.repositories.prefetch([f for f in founds if f.checkpoint and places[f.path].status == "active"])

    def _date_by_commit(self, founds: Sequence[LoadedFile]) -> None:
        self.committed |= self.repositories.commit_times(founds)

    def places(self, founds: Sequence[LoadedFile], git: bool = True) -> dict[Path, Place]:
        if git:
            self._date_by_commit(founds)
        return place(founds, self.clock(), self.committed, self.project.store.overrides())

    def with_neighbours(self, founds: Sequence[LoadedFile]) -> list[LoadedFile]:
        """Named files, and the newest of the files that may continue or accompany them."""
        paths = {
            path
            for folder in {os.path.dirname(f.path): f for f in founds}.values()
            for path in self.project.neighbours(folder.path)
        }
        paths -= {found.path for found in founds}
        newest = {
            *sorted(paths, key=mtime)[-_NEIGHBOURS:],
            *sorted(paths, key=os.path.basename)[-_NEIGHBOURS:],
        }
        return [*founds, *self.project.recognised(newest)]

    def place_of(self, found: LoadedFile) -> Place:
        return self.places(self.with_neighbours([found]))[found.path]

    def memory(self, found: LoadedFile) -> Memory:
        memory = self.project.store.memory(found.path)
        if memory.step and memory.step.branch != Git(found.root).branch():
            return replace(memory, step=None)  # it belongs to another branch's version of the file
        return memory

    def status(self, found: LoadedFile, where: Place) -> Status:
        return _status(where, self.memory(found))

    def _facts(self, found: LoadedFile, where: Place) -> Facts:
        memory, now = self.memory(found), self.clock()
        hooked = memory.step is not None and self.project.store.hooked_since(
            found.root, memory.step.time - DAY
        )
        written = self.committed.get(found.path, found.written)
        return Facts(
            now=now,
            written=written,
            status=_status(where, memory),
            companions=where.companions,
            follows=where.follows,
            twin=where.twin,
            hooked=hooked,
            watching=self.watching,
            memory=memory,
        )

    def quick(self, found: LoadedFile, where: Place, earlier: Report | None = None) -> Report:
        """The first step: what the file shows. What git said of an earlier revision stands in, where it fits."""
        facts = replace(self._facts(found, where), written=found.written)
        if earlier:
            facts = replace(facts, repository=earlier.facts.repository, loaded=earlier.facts.loaded)
        return judge(found.path, found.require(), facts, self.project.settings)

    def full(self, found: LoadedFile, where: Place | None = None, current_only: bool = True) -> Report:
        """The second step: with git and history."""
        checkpoint = found.require()
        self._date_by_commit([found])
        facts = self._facts(found, where or self.place_of(found))
        standings = assess(checkpoint, current_only=current_only)
        if found.root not in self._runs:
            self._runs[found.root] = {
                name: run
                for name, run in self.project.store.runs(found.root).items()
                if run.passed is not None
            }
        facts = replace(facts, changes=self._last_changes(found), loaded=self._is_loaded(found))
        repository = self.repositories.examine(found, standings, facts, self._runs[found.root])
        facts = replace(facts, repository=repository)
        return judge(found.path, checkpoint, facts, self.project.settings, standings)

    def brisk(self, found: LoadedFile, where: Place) -> Report:
        """For lists: git is asked only about checkpoints that are in play."""
        if where.status == "active":
            return self.full(found, where)
        return judge(found.path, found.require(), self._facts(found, where), self.project.settings)

    def findings(
        self,
        founds: Sequence[LoadedFile],
        places: Mapping[Path, Place],
        how: Callable[[LoadedFile, Place], Report],
    ) -> dict[Path, Report]:
        """Many checkpoints, each judged `how`."""
        self.expect(founds, places)
        return {found.path: how(found, places[found.path]) for found in founds if found.checkpoint}

    def _last_changes(self, found: LoadedFile) -> tuple[Change, ...]:
        checkpoint, store = found.require(), self.project.store
        for revision in store.revisions(found.path, latest=2):
            data = store.content(revision.id)
            if data == checkpoint.data and revision.author == "developer":
                break  # the developer knows what they changed
            if data is not None and data != checkpoint.data:
                try:
                    return changes(self.project.parse(data, found.path), checkpoint)
                except UserError:
                    break
        return ()

    def _is_loaded(self, found: LoadedFile) -> bool:
        if found.root not in self._loading:
            self._loading[found.root] = Loading(found.root)
        return (
            self._loading[found.root].reaches(found.path) or found.path.parent == self.project.memory_folder
        )


def by_text_alone(project: Project, founds: Sequence[LoadedFile]) -> dict[Path, Report]:
    """Reports that use no clock, git or store, and so are the same on every machine."""
    places = place(founds, None, dict.fromkeys((found.path for found in founds), 1e10), {})
    return {
        found.path: judge(
            found.path,
            found.checkpoint,
            Facts(
                status=(where := places[found.path]).status,
                companions=where.companions,
                follows=where.follows,
                twin=where.twin,
            ),
            project.settings,
        )
        for found in founds
        if found.checkpoint
    }


def only_secrets(project: Project, found: LoadedFile) -> Report:
    """The one rule that matters in a checkpoint that is no longer in play."""
    checkpoint = found.require()
    off = (*project.settings.rules_off, *(rule.name for rule in RULES.values() if rule.name != "secret"))
    facts, plain = Facts(memory=project.store.memory(found.path)), (Standing(),) * len(checkpoint.entries)
    return judge(found.path, checkpoint, facts, replace(project.settings, rules_off=off), plain)
