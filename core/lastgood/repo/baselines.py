"""The second step of a report: what the repository says about each entry."""

import os
import re
from codecs import BOM_UTF8
from functools import cached_property
from pathlib import Path

from lastgood.analysis.references import references
from lastgood.files import mtime, relative
from lastgood.model.checkpoint import Checkpoint, Entry
from lastgood.model.checks import CheckRun
from lastgood.model.code_state import CodeState
from lastgood.model.memory import Memory
from lastgood.model.repository import Baseline, Reference, Repository, Target
from lastgood.model.standing import Standing
from lastgood.repo.already_done import overtaken, steps_of
from lastgood.repo.resolver import Resolver

_MAX_COMMITS = 200  # distinct baselines compared for one file
_MANIFESTS = """package.json pyproject.toml Cargo.toml go.mod CMakeLists.txt pom.xml build.gradle build.gradle.kts
    Package.swift pubspec.yaml mix.exs composer.json Gemfile""".split()
_MADE = r"(?i)\b(?:added|created|wrote|implemented in|fixed in|new file)\W{1,3}"


def mentioned(checkpoint: Checkpoint) -> set[Reference]:
    return {one for entry in checkpoint.entries if entry.current for one in references(entry.full)}


class Examiner:
    def __init__(
        self, resolver: Resolver, path: Path, checkpoint: Checkpoint, written: float, memory: Memory
    ) -> None:
        self.resolver, self.code = resolver, resolver.code
        self.path, self.checkpoint, self.written, self.memory = path, checkpoint, written, memory
        self._name = relative(path, self.code.root)
        self._origins: dict[bytes, tuple[str, float]] | None = None

    def examine(self, standings: tuple[Standing, ...], runs: dict[str, CheckRun], active: bool) -> Repository:
        code, checkpoint = self.code, self.checkpoint
        steps = steps_of(checkpoint) if active else []
        mentions = {
            entry.key: (entry, found)
            for entry, standing in zip(checkpoint.entries, standings, strict=True)
            if entry.current and entry.shape != "comment"
            if (found := () if entry.shape == "code" else references(entry.full)) or standing.perishable
        }
        targets = self.resolver.resolve(
            self.path.parent, {one for _, found in mentions.values() for one in found}
        )
        mentions |= {entry.key: (entry, ()) for entry in steps if entry.key not in mentions}
        origins = {key: self._origin(entry) for key, (entry, _) in mentions.items()}
        commits = (origin.head if isinstance(origin, CodeState) else origin[0] for origin in origins.values())
        code.prepare(list(dict.fromkeys(commits))[:_MAX_COMMITS])
        known: dict[object, Baseline | None] = {}
        baselines, disproved = {}, set()
        for key, origin in origins.items():
            entry, found = mentions[key]
            name = id(origin) if isinstance(origin, CodeState) else origin
            if name not in known:
                known[name] = self._baseline(origin) if len(known) < _MAX_COMMITS else None
            if baseline := known[name]:
                baselines[entry.key] = baseline
            for reference in found:
                target = targets.get(reference)
                if target and target.state not in ("found", "elsewhere", "gone"):
                    if isinstance(origin, CodeState) and origin.changed.get(reference.name):
                        targets[reference] = (
                            Target("gone", reference.name) if target.state != "short" else target
                        )
                    if self._disproved(entry, reference, targets[reference], origin, baseline):
                        disproved.add((entry.key, reference))
        witnessed = {
            name: (run, code.changed_since(run.state) if run.state else None)
            for name, run in runs.items()
            if name.split()[0].encode() in checkpoint.data
            or name.split()[-1].encode() in checkpoint.data
            or (
                run.state
                and code.state
                and (run.state.head, run.state.changed) == (code.state.head, code.state.changed)
            )
        }
        how = overtaken(code, steps, baselines)
        return Repository(
            code.state, targets, baselines, frozenset(disproved), witnessed, how, code.moved, self._package()
        )

    def _package(self) -> str:
        """The nearest folder above the checkpoint, short of the root, that is built on its own.

        Documents and an agent's settings may have a manifest too, but what lies in them is about their parent.
        """
        folder = re.split(r"(?:^|/)(?:docs?|website|\.[^/]+)(?:/|$)", self._name.rpartition("/")[0])[0]
        while folder and not any(os.path.isfile(self.code.at(f"{folder}/{name}")) for name in _MANIFESTS):
            folder = folder.rpartition("/")[0]
        return folder and f"{folder}/"

    def _origin(self, entry: Entry) -> CodeState | tuple[str, float]:
        """The state stored when the entry was seen written; else its commit and time; else only a time."""
        sighting = self.memory.sightings.get(entry.key)
        if (
            sighting
            and sighting.state >= 0
            and self.code.diff(self.memory.states[sighting.state].head) is not None
        ):
            return self.memory.states[sighting.state]
        if only := self.code.only_commits.get(self._name):
            return only
        blame = self._blame()
        if not blame:
            return "", sighting.worded if sighting else self.written
        first = entry.line - 1
        lines = self._lines[
            first : first + 1 + self.checkpoint.data.count(b"\n", entry.text_start, entry.text_end)
        ]
        commits = [commit for line in lines if (commit := blame.get(line.strip()))]
        if len(commits) == len(lines):
            return max(commits, key=lambda commit: commit[1])
        return "", sighting.worded if sighting else self.written

    @cached_property
    def _lines(self) -> list[bytes]:
        return self.checkpoint.data.removeprefix(BOM_UTF8).split(b"\n")

    def _blame(self) -> dict[bytes, tuple[str, float]]:
        """By the text of each line of the committed file: the commit that introduced it."""
        if self._origins is None:
            self._origins = {}
            path = self._name
            flags = ("--porcelain", "--no-textconv", "--ignore-revs-file=", "HEAD", "--", path)
            output = (
                self.code.git.raw("blame", *flags)
                if self.code.head and not self.code.is_untracked(path)
                else None
            )
            times: dict[bytes, tuple[str, float]] = {}
            commit = b""
            for line in (output or b"").split(b"\n"):
                if line.startswith(b"\t"):
                    text = line[1:].removeprefix(BOM_UTF8).strip()
                    self._origins[text] = max(
                        times[commit], self._origins.get(text, ("", 0)), key=lambda origin: origin[1]
                    )
                elif line.startswith(b"committer-time "):
                    times[commit] = (commit.decode(), float(line[15:]))
                elif line.find(b" ") in (40, 64):
                    commit = line[: line.find(b" ")]
        return self._origins

    def _baseline(self, origin: CodeState | tuple[str, float]) -> Baseline | None:
        code = self.code
        if isinstance(origin, CodeState):
            changed = code.changed_since(origin)
            return (
                None
                if changed is None
                else Baseline(changed, code.commits_since(origin.head), True, origin, origin.head)
            )
        commit, time = origin
        head = commit or code.head_at(time)
        changed = None if head is None else code.changed_since(CodeState(head, {}))
        if head is None or changed is None or code.state is None:
            return None
        if commit:
            here = any(made == commit and why.startswith("commit") for made, _, why in code.reflog)
            if here:  # what was uncommitted already then is no change since
                changed = frozenset(
                    path for path in changed if path not in code.state.changed or self._touched(path) > time
                )
            return Baseline(changed, code.commits_since(commit), here, None, commit, time)
        later = frozenset(path for path in changed if self._touched(path) > time)
        then = None
        if code.still_since(time):
            dirty = {path: blob for path, blob in code.state.changed.items() if path not in later}
            then = CodeState(head, dirty, code.state.branch, code.state.untracked, code.state.unpushed)
        return Baseline(later, code.commits_since(head), True, then, head, time)

    def _touched(self, path: str) -> float:
        """When a file last changed or, if it is not there, the latest that it can have been removed."""
        at = self.code.at(path)
        while not (time := mtime(at)) and at != at.parent:
            at = at.parent
        return time

    def _disproved(
        self,
        entry: Entry,
        reference: Reference,
        target: Target,
        origin: CodeState | tuple[str, float],
        baseline: Baseline | None,
    ) -> bool:
        """Whether a reference was false already when it was written, and in this clone."""
        if not reference.firm or (self.code.tracked and not (baseline and baseline.here)):
            return False
        if reference.kind == "commit":
            return target.state == "missing"
        said_made = "/" not in reference.name and re.search(_MADE + re.escape(reference.name), entry.text)
        if target.state == "gone" or (target.state == "unsure" and not (said_made and self.code.tracked)):
            return False
        if target.state == "short" and baseline:
            return target.path not in baseline.changed
        if baseline and any(f"/{path}".endswith(f"/{reference.name}") for path in baseline.changed):
            return False  # it was there, and has gone since
        if isinstance(origin, CodeState):
            return True
        # Saving the checkpoint touches its folder a moment after its own write time.
        slack = 1 if origin[0] else 0.05 if self.code.at(target.path).parent == self.path.parent else 0
        return self._touched(target.path) <= origin[1] + slack
