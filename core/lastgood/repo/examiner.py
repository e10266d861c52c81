"""The second step of a report: put together what the repository says about one checkpoint."""

import re
from functools import cached_property

from lastgood.analysis.symbols import Mention, mentions
from lastgood.concurrency import in_background, once, together
from lastgood.model.checkpoint import Entry, Role, Syntax
from lastgood.model.checks import CheckRun
from lastgood.model.report import Facts
from lastgood.model.repository import (
    Baseline,
    Commit,
    Lookup,
    Presence,
    Reference,
    ReferenceKind,
    Repository,
    Since,
    Target,
)
from lastgood.model.standing import Standing, Support
from lastgood.model.task import LoadedFile, Status
from lastgood.repo.already_done import how_done, steps_of
from lastgood.repo.baselines import Baselines
from lastgood.repo.covering import covering_commits
from lastgood.repo.lookups import NOT_PROSE, Lookups, references_of
from lastgood.repo.resolver import Resolver
from lastgood.repo.since import LaterWork
from lastgood.repo.symbol_search import Hit
from lastgood.repo.untouched import untouched_files
from lastgood.repo.versions import MANIFESTS

_SAID_MADE = r"(?i)\b(?:added|created|wrote|implemented in|fixed in|new file)\W{1,3}"
_NOT_A_PACKAGE = r"(?:^|/)(?:docs?|website|\.[^/]+)(?:/|$)"
_COMMIT_SLACK = 1  # seconds, since git counts whole ones
_SAVE_SLACK = 0.05  # seconds; saving a checkpoint touches its folder a moment after its own write time
_NOT_THERE = (Presence.MISSING, Presence.SHORT, Presence.UNSURE)


class Examiner:
    def __init__(
        self, resolver: Resolver, file: LoadedFile, standings: tuple[Standing, ...], facts: Facts
    ) -> None:
        self.resolver, self.code, self.file, self.facts = resolver, resolver.code, file, facts
        self.checkpoint, self.standings = file.require(), standings
        pairs = zip(self.checkpoint.entries, standings, strict=True)
        self.current = [(entry, standing) for entry, standing in pairs if entry.current]
        self.entries = [entry for entry, _ in self.current]
        self.baselines = Baselines(self.code, file, facts)
        self.is_finished = facts.status == Status.FINISHED

    def examine(self, runs: dict[str, CheckRun]) -> Repository:
        code = self.code
        if code.git.is_repository:
            self.baselines.start()
            together(lambda: code.state, lambda: code.log.moves)
            in_background(lambda: self._since)
            in_background(lambda: self._covering)
        cited = {reference for entry in self.entries for reference in references_of(entry)}
        targets = self.resolver.resolve(self.file.path.parent, cited)
        lookups = Lookups(self.resolver, self.checkpoint, targets, self.package)
        steps = [] if self.is_finished else steps_of(self.checkpoint)
        open_entries = [] if self.is_finished else self.entries
        denials = lookups.denials(open_entries)
        symbols, unfound = self._find_symbols(lookups, steps, denials)
        dated = [entry for entry, standing in self.current if standing.perishable or references_of(entry)]
        baselines = self.baselines.of_entries([*dated, *steps, *(entry for entry, _ in unfound)])
        disproved = self._disprove(lookups, baselines)
        return Repository(
            state=code.state,
            package=self.package,
            moved=code.last_worked_on() if self.facts.watching else 0.0,
            since=self._since,
            runs=self._runs(runs),
            targets=targets,
            baselines=baselines,
            disproved=disproved,
            checked=self._checked(lookups, symbols, lookups.invented(unfound, baselines)),
            covering=self._covering,
            overtaken={
                step.key: how for step in steps if (how := how_done(lookups, step, baselines.get(step.key)))
            },
            present={entry.key: found for entry, one in denials if (found := lookups.existing(entry, one))},
            untouched=untouched_files(self.baselines, lookups, self.facts.changes),
            outdated=lookups.versions.outdated(open_entries, self.checkpoint.data),
            problem=code.problem,  # last, since any question above may have failed
        )

    def _find_symbols(
        self, lookups: Lookups, steps: list[Entry], denials: list[tuple[Entry, Mention]]
    ) -> tuple[dict[str, dict[Mention, Hit | None]], list[tuple[Entry, Mention]]]:
        """The names that claims cite, and those of them that were not found. One search serves the steps too."""
        claims = [entry for entry, standing in self.current if self._reports_work(entry, standing)]
        asked = [(step, one) for step in steps for one in mentions(step.full)]
        symbols = lookups.find_symbols(claims, [*asked, *denials])
        return symbols, [
            (entry, one) for entry in claims for one, hit in symbols[entry.key].items() if not hit
        ]

    @once
    def _since(self) -> Since | None:
        companions = self.facts.others if self.facts.follows else ()
        return LaterWork(self.baselines, self.package, companions).summary()

    @once
    def _covering(self) -> dict[str, Commit]:
        """No commit can back a result or another statement that goes out of date."""
        bare = (entry for entry, one in self.current if one.support == Support.BARE and not one.perishable)
        return covering_commits(self.code, list(bare))

    def _reports_work(self, entry: Entry, standing: Standing) -> bool:
        """Whether an entry is done work, or a part of some."""
        if entry.shape in NOT_PROSE:
            return False
        if entry.ticked is not None:
            return entry.ticked
        parent = self.checkpoint.entries[entry.parent] if entry.parent >= 0 else None
        if parent and (parent.ticked is not None or entry.syntax != Syntax.TEXT):
            return self._reports_work(parent, self.standings[entry.parent])
        return entry.role in (Role.DONE, Role.EVIDENCE) and bool(standing.support) and not standing.gap

    @cached_property
    def package(self) -> str:
        """The nearest folder above the checkpoint, short of the root, that is built on its own.

        Documents and an agent's settings may have a manifest too, but what lies in them is about their parent.
        """
        folder = re.split(_NOT_A_PACKAGE, self.baselines.name.rpartition("/")[0])[0]
        folder = "" if folder.startswith("/") else folder
        while folder and not any((self.code.root / folder / name).is_file() for name in MANIFESTS):
            folder = folder.rpartition("/")[0]
        return folder and f"{folder}/"

    def _runs(self, runs: dict[str, CheckRun]) -> dict[str, tuple[CheckRun, frozenset[str] | None]]:
        """The checks that the checkpoint may name or that ran on this code, each with the files changed since."""
        self.code.prepare(run.state.head for run in runs.values() if run.state)
        relevant = {}
        for command, run in runs.items():
            changed = self.code.changed_since(run.state) if run.state else None
            words = command.split()
            if changed == frozenset() or any(
                word.encode() in self.checkpoint.data for word in (words[0], words[-1])
            ):
                relevant[command] = (run, changed)
        return relevant

    def _checked(
        self, lookups: Lookups, symbols: dict[str, dict[Mention, Hit | None]], invented: set[tuple[str, str]]
    ) -> dict[str, tuple[Lookup, ...]]:
        """What was found, and what should have been. A name that is excused for not being there is left out."""
        checked = {}
        for entry in self.entries:
            found = [
                Lookup(one.kind, one.name, target.state == Presence.FOUND, target.path, one.line)
                for one, target in lookups.cited(entry)
                if target.state == Presence.FOUND or (one.firm and target.state != Presence.ELSEWHERE)
            ]
            for mention, hit in symbols.get(entry.key, {}).items():
                if hit:
                    found.append(Lookup(ReferenceKind.SYMBOL, mention.name, True, hit.path, hit.line))
                elif (entry.key, mention.name) in invented:
                    found.append(Lookup(ReferenceKind.SYMBOL, mention.name, False))
            if found:
                checked[entry.key] = tuple(found)
        return checked

    def _disprove(self, lookups: Lookups, baselines: dict[str, Baseline]) -> frozenset[tuple[str, Reference]]:
        """The references that were false already when written. Targets are corrected by what the entries add."""
        disproved: set[tuple[str, Reference]] = set()
        broken = {one for one, target in lookups.targets.items() if target.state in _NOT_THERE}
        for entry in self.entries if broken else ():
            baseline = baselines.get(entry.key)
            for reference in broken.intersection(references_of(entry)):
                target = lookups.targets[reference]
                was_uncommitted = baseline and baseline.then and baseline.then.changed.get(reference.name)
                if was_uncommitted and target.state != Presence.SHORT:
                    lookups.targets[reference] = Target(Presence.GONE, reference.name)
                elif lookups.is_elsewhere(entry):
                    lookups.targets[reference] = Target(Presence.ELSEWHERE)
                elif reference.firm and self._was_false(entry, reference, target, baseline):
                    disproved.add((entry.key, reference))
        return frozenset(disproved)

    def _was_false(
        self, entry: Entry, reference: Reference, target: Target, baseline: Baseline | None
    ) -> bool:
        """Only the clone in which an entry was written can prove it false."""
        is_repository = self.code.git.is_repository
        if is_repository and not (baseline and baseline.here):
            return False
        if reference.kind == ReferenceKind.COMMIT:
            return target.state == Presence.MISSING and not self._came_squashed(entry)
        if target.state == Presence.UNSURE:
            is_said_made = "/" not in reference.name and re.search(
                _SAID_MADE + re.escape(reference.name), entry.text
            )
            if not (is_said_made and is_repository):
                return False
        if baseline and target.state == Presence.SHORT:
            return target.path not in baseline.changed
        if baseline and any(f"/{path}".endswith(f"/{reference.name}") for path in baseline.changed):
            return False  # it was there, and has gone since
        return target.state in _NOT_THERE and self._is_untouched_since_written(entry, target.path)

    def _came_squashed(self, entry: Entry) -> bool:
        """Whether an entry came with a squashed pull request, whose own commits are lost."""
        commit = self.baselines.origin(entry).commit
        found = self.code.log.messages(commit, limit=1) if commit else []
        return any(re.search(r"\(#\d+\)$", message.commit.subject) for message in found)

    def _is_untouched_since_written(self, entry: Entry, path: str) -> bool:
        """A file may have come and gone unseen, unless its folder has not changed since."""
        origin = self.baselines.origin(entry)
        if origin.state >= 0:
            return True
        slack = _SAVE_SLACK if (self.code.root / path).parent == self.file.path.parent else 0
        return self.code.touched(path) <= origin.time + (_COMMIT_SLACK if origin.commit else slack)
