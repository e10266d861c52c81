"""Gather the facts about checkpoints and have them judged."""

import os
import time
from collections.abc import Callable, Mapping, Sequence

from msgspec.structs import replace

from lastgood.cores import shared
from lastgood.history.changes import changes
from lastgood.model import (
    DAY,
    Change,
    Facts,
    Finding,
    Memory,
    Reference,
    Refusal,
    Report,
    Run,
    Standing,
    Status,
)
from lastgood.project.catalog import Found, Project
from lastgood.project.tasks import Place, place
from lastgood.rules.judge import all_rules, judge
from lastgood.rules.standing import assess
from lastgood.workspace import clients
from lastgood.workspace.baselines import Examiner, mentioned
from lastgood.workspace.code import Code
from lastgood.workspace.files import mtime, relative
from lastgood.workspace.git import Git
from lastgood.workspace.resolving import Resolver

_NEIGHBOURS = 20


def _status(where: Place, memory: Memory) -> Status:
    """A file that the developer has given a step is in play, whatever its surroundings say."""
    return "active" if memory.step and not memory.status and where.status == "archived" else where.status


class Look:
    """One look at a project. It asks git each question once, so take a new one when the code may have moved."""

    def __init__(
        self, project: Project, clock: Callable[[], float] = time.time, watching: bool = False
    ) -> None:
        self.project, self.clock, self.watching = project, clock, watching
        self._codes: dict[str, Code] = {}
        self._loading: dict[str, tuple[bool, dict[str, str]]] = {}
        self._resolvers: dict[str, Resolver] = {}
        self._runs: dict[str, dict[str, Run]] = {}
        self._checkpoints: dict[str, set[str]] = {}
        self.committed: dict[str, float] = {}
        self._asked: set[str] = set()

    def code(self, found: Found) -> Code:
        self._checkpoints.setdefault(found.root, set()).add(relative(found.path, found.root))
        return self.code_at(found.root)

    def code_at(self, root: str) -> Code:
        if root not in self._codes:
            self._codes[root] = Code(root, self._checkpoints.setdefault(root, set()))
        return self._codes[root]

    def _resolver(self, found: Found) -> Resolver:
        if found.root not in self._resolvers:
            self._resolvers[found.root] = Resolver(self.code(found))
        return self._resolvers[found.root]

    def expect(self, founds: Sequence[Found], places: Mapping[str, Place]) -> None:
        """Resolve the references of many checkpoints together, before they are judged one by one."""
        wanted: dict[str, tuple[Found, set[Reference]]] = {}
        for found in founds:
            if found.checkpoint and places[found.path].status == "active":
                wanted.setdefault(os.path.dirname(found.path), (found, set()))[1].update(
                    mentioned(found.checkpoint)
                )
        for folder, (found, references) in wanted.items():
            self._resolver(found).resolve(folder, references)

    def _date_by_commit(self, founds: Sequence[Found]) -> None:
        new = [found for found in founds if found.path not in self._asked]
        self._asked |= {found.path for found in new}
        for code in {self.code(found) for found in new}:
            paths = {relative(found.path, code.root): found.path for found in new if found.root == code.root}
            self.committed |= {paths[name]: when for name, when in code.last_commits(paths).items()}

    def places(self, founds: Sequence[Found], git: bool = True) -> dict[str, Place]:
        if git:
            self._date_by_commit(founds)
        return place(founds, self.clock(), self.committed, self.project.store.overrides())

    def with_neighbours(self, founds: Sequence[Found]) -> list[Found]:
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

    def place_of(self, found: Found) -> Place:
        return self.places(self.with_neighbours([found]))[found.path]

    def memory(self, found: Found) -> Memory:
        memory = self.project.store.memory(found.path)
        if memory.step and memory.step.branch != Git(found.root).branch():
            return replace(memory, step=None)  # it belongs to another branch's version of the file
        return memory

    def status(self, found: Found, where: Place) -> Status:
        return _status(where, self.memory(found))

    def _facts(self, found: Found, where: Place) -> Facts:
        memory, now = self.memory(found), self.clock()
        hooked = memory.step is not None and self.project.store.hooked_since(
            found.root, memory.step.time - DAY
        )
        written = self.committed.get(found.path, found.written)
        return Facts(
            now,
            written,
            _status(where, memory),
            where.companions,
            where.follows,
            where.twin,
            None,
            hooked,
            self.watching,
            memory,
        )

    def quick(self, found: Found, where: Place, earlier: Report | None = None) -> Report:
        """The first step: what the file shows. What git said of an earlier revision stands in, where it fits."""
        facts = replace(self._facts(found, where), written=found.written)
        if earlier:
            facts = replace(facts, repository=earlier.facts.repository, loaded=earlier.facts.loaded)
        return judge(found.path, found.require(), facts, self.project.settings)

    def full(self, found: Found, where: Place | None = None, current_only: bool = True) -> Report:
        """The second step: with git and history."""
        checkpoint = found.require()
        self._date_by_commit([found])
        facts = self._facts(found, where or self.place_of(found))
        standings = assess(checkpoint, current_only=current_only)
        if found.root not in self._runs:
            self._runs[found.root] = self.project.store.runs(found.root)
        examiner = Examiner(self._resolver(found), found.path, checkpoint, found.written, facts.memory)
        repository = examiner.examine(standings, self._runs[found.root], facts.status != "finished")
        facts = replace(
            facts, repository=repository, changes=self._last_changes(found), loaded=self._is_loaded(found)
        )
        return judge(found.path, checkpoint, facts, self.project.settings, standings)

    def brisk(self, found: Found, where: Place) -> Report:
        """For lists: git is asked only about checkpoints that are in play."""
        if where.status == "active":
            return self.full(found, where)
        return judge(found.path, found.require(), self._facts(found, where), self.project.settings)

    def findings(
        self, founds: Sequence[Found], places: Mapping[str, Place], how: Callable[[Found, Place], Report]
    ) -> dict[str, Report]:
        """Many checkpoints judged `how`, on every core. Of each report, only the status and findings are kept."""
        store, readable = self.project.store, [found for found in founds if found.checkpoint]

        def work(share: Sequence[Found]) -> list[tuple[Status, tuple[Finding, ...], str]]:
            self.expect(share, places)
            reports = (how(found, places[found.path]) for found in share)
            return [(report.facts.status, report.findings, store.problem) for report in reports]

        store.close()  # a connection must not cross a fork
        reports = {}
        for found, (status, findings, problem) in zip(readable, shared(work, readable), strict=True):
            reports[found.path] = Report(found.path, found.require(), Facts(status=status), (), findings)
            store.problem = store.problem or problem
        return reports

    def _last_changes(self, found: Found) -> tuple[Change, ...]:
        checkpoint, store = found.require(), self.project.store
        for revision in store.revisions(found.path, latest=2):
            data = store.content(revision.id)
            if data == checkpoint.data and revision.author == "developer":
                break  # the developer knows what they changed
            if data is not None and data != checkpoint.data:
                try:
                    return changes(self.project.parse(data, found.path), checkpoint)
                except Refusal:
                    break
        return ()

    def _is_loaded(self, found: Found) -> bool:
        root = found.root
        if root not in self._loading:
            every = clients.CLIENTS.values()
            texts = {
                name: text for client in every for name, text in clients.instructions(client, root).items()
            }
            self._loading[root] = any(clients.is_hooked(client, root) for client in every), texts
        hooked, texts = self._loading[root]
        return (
            hooked
            or bool(clients.pointer(texts, found.path, root))
            or os.path.dirname(found.path) == self.project.memory_folder
        )


def by_text_alone(project: Project, founds: Sequence[Found]) -> dict[str, Report]:
    """Reports that use no clock, git or store, and so are the same on every machine."""
    places = place(founds, None, dict.fromkeys((found.path for found in founds), 1e10), {})
    return {
        found.path: judge(
            found.path, found.checkpoint, Facts(None, None, *places[found.path][:4]), project.settings
        )
        for found in founds
        if found.checkpoint
    }


def only_secrets(project: Project, found: Found) -> Report:
    """The one rule that matters in a checkpoint that is no longer in play."""
    checkpoint = found.require()
    off = (*project.settings.rules_off, *(rule.name for rule in all_rules() if rule.name != "secret"))
    facts, plain = Facts(memory=project.store.memory(found.path)), (Standing(),) * len(checkpoint.entries)
    return judge(found.path, checkpoint, facts, replace(project.settings, rules_off=off), plain)
