"""An entry that an undo or a restore brings back is as old as it was before. Otherwise a stale result would look new."""

from copy import replace
from pathlib import Path

from lastgood.history import snapshots
from lastgood.history.changes import current_entries
from lastgood.history.pruning import MAX_REVISIONS
from lastgood.history.store import Store
from lastgood.model.checkpoint import Checkpoint
from lastgood.model.memory import Memory
from lastgood.model.revision import Revision


def backdate(store: Store, path: Path, before: bytes, after: Checkpoint, written: float | None) -> None:
    """Call it once `after` is recorded. `written` dates the entries that no stored revision has."""
    lines, kept = after.data.split(b"\n"), set(before.split(b"\n"))
    first_lines = {key: lines[entry.line - 1] for key, entry in current_entries(after).items()}
    returned = {key: line for key, line in first_lines.items() if line not in kept}
    sources = _first_written(store, path, set(returned.values()))
    code = {source: snapshots.code_state(store, int(source.id)) for source in set(sources.values())}

    def change(memory: Memory) -> Memory:
        sightings, states = dict(memory.sightings), list(memory.states)
        for key in returned.keys() & sightings.keys():
            source = sources.get(returned[key])
            time, state = (source.time, code[source]) if source else (written, None)
            if state and state not in states:
                states.append(state)
            if time:
                seen, index = sightings[key], states.index(state) if state else -1
                sightings[key] = replace(seen, born=min(seen.born, time), worded=time, state=index)
        return replace(memory, sightings=sightings, states=tuple(states))

    store.remember(path, change)


def _first_written(store: Store, path: Path, lines: set[bytes]) -> dict[bytes, Revision]:
    """For each line: the first of the last unbroken run of revisions that had it, apart from the newest revision."""
    sources: dict[bytes, Revision] = {}
    for revision in store.revisions(path, latest=MAX_REVISIONS)[1:]:
        if not lines:
            break
        present = lines.intersection((store.content(revision.id) or b"").split(b"\n"))
        lines = lines - (sources.keys() - present)
        sources |= dict.fromkeys(present, revision)
    return sources
