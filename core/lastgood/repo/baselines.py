"""The code as it was when a checkpoint, and each of its entries, was written."""

import copy
from codecs import BOM_UTF8
from collections.abc import Iterable
from functools import cached_property

from msgspec import Struct

from lastgood.concurrency import in_background, once
from lastgood.files import inside, relative
from lastgood.model.checkpoint import Entry, Shape
from lastgood.model.code_state import CodeState
from lastgood.model.memory import Sighting
from lastgood.model.report import Facts
from lastgood.model.repository import Baseline
from lastgood.model.task import LoadedFile
from lastgood.repo.code import Code
from lastgood.repo.log import LastCommit

_MAX_BASELINES = 200  # for one file
_SAME_ACT = 60  # seconds; a file that is committed this soon was written for that commit
_SAME_EDIT = 3  # seconds between the developer's instruction and the write that holds it


class Origin(Struct, frozen=True, gc=False):
    """When something was written. The best evidence is a stored state, then a commit, then the time alone."""

    time: float
    commit: str = ""
    state: int = -1  # index into Memory.states


class Baselines:
    def __init__(self, code: Code, file: LoadedFile, facts: Facts) -> None:
        self.code, self.file, self.checkpoint, self.memory = code, file, file.require(), facts.memory
        self._restated = facts.last_write.restated
        self.name = relative(file.path, code.root)
        self._known: dict[Origin, Baseline | None] = {}

    @cached_property
    def last_commit(self) -> LastCommit | None:
        if not inside(self.file.path, self.code.root):
            return None
        return self.code.log.last_commits([self.name]).get(self.name)

    @cached_property
    def _is_committed(self) -> bool:
        """Whether the file is as its last commit left it."""
        return self.last_commit is not None and not self.code.is_modified(self.name)

    def start(self) -> None:
        """Begin the slow question of which commit wrote each line, unless the store or one commit answers it."""
        if self.last_commit and not self.last_commit.added_it and not self.memory.states:
            in_background(lambda: self._blame)

    def of_entries(self, entries: Iterable[Entry]) -> dict[str, Baseline]:
        """By entry key."""
        self.code.prepare(state.head for state in self.memory.states[-_MAX_BASELINES:])
        origins = {entry.key: self.origin(entry) for entry in entries}
        newest = sorted(set(origins.values()), key=lambda origin: -origin.time)[:_MAX_BASELINES]
        self.code.prepare(origin.commit for origin in newest)
        baselines = {origin: self.at(origin) for origin in newest}
        return {key: baseline for key, origin in origins.items() if (baseline := baselines.get(origin))}

    def origin(self, entry: Entry) -> Origin:
        sighting = self.memory.sightings.get(entry.key)
        if stored := self._stored(sighting):
            return stored
        breaks = self.checkpoint.data.count(b"\n", entry.text_start, entry.text_end)
        committed = self.origin_of_lines(entry.line, entry.line + breaks)
        if entry.key in self._restated and (before := self._blame.get(self._restated[entry.key])):
            committed = Origin(*before)
        if sighting and (committed is None or sighting.worded < committed.time - _SAME_ACT):
            return Origin(sighting.worded)  # it was committed later, or only reworded then
        return committed or Origin(self.file.written)

    def _stored(self, sighting: Sighting | None) -> Origin | None:
        """The state of the code when lastgood saw an entry written, unless its commit is gone."""
        if (
            sighting
            and sighting.state >= 0
            and self.code.diff(self.memory.states[sighting.state].head) is not None
        ):
            return Origin(sighting.worded, state=sighting.state)
        return None

    def origin_of_lines(self, first: int, last: int) -> Origin | None:
        """The newest commit that wrote one of these lines, if all of them are committed."""
        if self.last_commit and self.last_commit.added_it and self._is_committed:
            return Origin(self.last_commit.time, self.last_commit.commit)
        if not self._blame:
            return None
        writes = [self._blame.get(line.strip()) for line in self._lines[first - 1 : last]]
        return Origin(*max(filter(None, writes))) if writes and all(writes) else None

    @cached_property
    def _lines(self) -> list[bytes]:
        return self.checkpoint.data.removeprefix(BOM_UTF8).split(b"\n")

    @once
    def _blame(self) -> dict[bytes, tuple[float, str]]:
        return self.code.log.blame(self.name, self.last_commit) if self.last_commit else {}

    def origin_of_file(self) -> Origin:
        """The last write that recorded work. Neither a later commit nor the developer's own edit is one."""
        sighting = self._newest_sighting()
        if stored := self._stored(sighting):
            return stored
        time = sighting.worded if sighting else self.file.written
        last = self.last_commit
        if last and (self._is_committed or time == last.time) and time >= last.time - _SAME_ACT:
            return Origin(last.time, last.commit)
        return Origin(time)

    def _newest_sighting(self) -> Sighting | None:
        """None unless the store has seen the file as it is now."""
        memory = self.memory
        if not memory.sightings:
            return None
        entries = [
            entry for entry in self.checkpoint.entries if entry.current and entry.shape != Shape.HEADER
        ]
        sightings = [seen for entry in entries if (seen := memory.sightings.get(entry.key))]
        if len(sightings) < len(entries):
            return None
        edits = [one.time for one in (memory.step, *memory.instructions) if one]
        by_time = {seen.worded: seen for seen in sightings}
        others = [time for time in by_time if not any(0 <= edit - time < _SAME_EDIT for edit in edits)]
        return by_time[max(others or by_time)] if by_time else None

    def at(self, origin: Origin) -> Baseline | None:
        if origin not in self._known:
            if origin.state >= 0:
                self._known[origin] = self._from_state(self.memory.states[origin.state], origin.time)
            elif origin.commit:
                self._known[origin] = self._from_commit(origin.commit, origin.time)
            else:
                self._known[origin] = self._from_time(origin.time)
        return self._known[origin]

    def _from_state(self, then: CodeState, time: float) -> Baseline | None:
        changed = self.code.changed_since(then)
        if changed is None:
            return None
        return Baseline(changed=changed, then=then, commit=then.head, time=time)

    def _from_commit(self, commit: str, time: float) -> Baseline | None:
        code = self.code
        changed = code.changed_since_commit(commit)
        if changed is None or code.state is None:
            return None
        here = code.log.was_committed_here(commit)
        if here:  # what was uncommitted already then is no change since
            changed -= {path for path in code.state.changed if code.touched(path) <= time}
        return Baseline(changed=changed, here=here, commit=commit, time=time)

    def _from_time(self, time: float) -> Baseline | None:
        code, state = self.code, self.code.state
        if state is None:
            return None
        head = code.log.head_at(time) if state.head else ""
        if state.head and not head:  # it is older than the first commit
            changed: frozenset[str] | None = frozenset(filter(code.is_code, code.listing.split("\n")[1:-1]))
        else:
            changed = code.changed_since_commit(head)
        if changed is None:
            return None
        later = frozenset(path for path in changed if code.touched(path) > time)
        then = None
        if code.log.is_still_since(time):
            dirty = {path: blob for path, blob in state.changed.items() if path not in later}
            then = copy.replace(state, changed=dirty)
        return Baseline(changed=later, then=then, commit=head, time=time)
