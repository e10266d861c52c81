"""Carry each entry's age, and the code state that it was written in, from one revision to the next."""

import copy

from lastgood.analysis.references import commands
from lastgood.analysis.results import gives_verdict, says_passed
from lastgood.checks import is_check, plain_command
from lastgood.history.changes import current_entries
from lastgood.model.checkpoint import Checkpoint, Entry, Role
from lastgood.model.code_state import CodeState
from lastgood.model.memory import Change, Memory, Sighting
from lastgood.patterns import pattern

_NUMBER = pattern(r"\d+")


def sight(
    memory: Memory, changed: tuple[Change, ...], new: Checkpoint, time: float, state: CodeState | None
) -> tuple[dict[str, Sighting], tuple[CodeState, ...]]:
    """The sightings of a new revision, and the states that they use. `state` is given if lastgood saw the write."""
    origins = {change.new.key: change.old for change in changed if change.new and change.old}
    states, present = (*memory.states, state), len(memory.states) if state else -1
    renumbered: dict[int, int] = {}  # the states that are still in use
    sightings = {}
    for key, entry in current_entries(new).items():
        origin = origins.get(key)
        seen = memory.sightings.get(origin.key if origin else key)
        if seen is None or (origin and says_something_new(origin, entry)):
            identity, born = (seen.identity, seen.born) if seen else (key, time)
            date = entry.stamp.iso[:10] if entry.stamp else ""
            seen = Sighting(identity=identity, born=born, worded=time, date=date, state=present)
        if seen.state >= 0 and renumbered.setdefault(seen.state, len(renumbered)) != seen.state:
            seen = copy.replace(seen, state=renumbered[seen.state])
        sightings[key] = seen
    return sightings, tuple(filter(None, (states[index] for index in renumbered)))


def says_something_new(old: Entry, new: Entry) -> bool:
    """Rewording a result does not make it fresh. A new count, date, outcome or command does."""
    if bool(old.ticked) != bool(new.ticked) or old.role == Role.NEXT != new.role:
        return old.key != new.key or new.role in (Role.DONE, Role.EVIDENCE) or bool(new.ticked)
    if old.key == new.key:
        return False
    if not gives_verdict(old.full) or says_passed(old.full) != says_passed(new.full):
        return True
    before, after = _checks(old), _checks(new)
    if before and after and before.isdisjoint(after):
        return True
    return not set(_NUMBER.findall(new.full)) <= set(_NUMBER.findall(old.full))


def _checks(entry: Entry) -> set[str]:
    return {plain_command(command) for command in commands(entry.full) if is_check(command)}
