"""Diffs by meaning: which entry of one revision is which of the next."""

import re
from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from lastgood.model.checkpoint import Checkpoint, Entry
from lastgood.model.code_state import CodeState
from lastgood.model.memory import Change, Memory, Sighting
from lastgood.vocabulary.cues import gist, likeness

_ALIKE = 0.5


def _listed(checkpoint: Checkpoint) -> dict[str, Entry]:
    return {entry.key: entry for entry in checkpoint.entries if entry.current and entry.shape != "header"}


def _reworded(gone: list[Entry], come: list[Entry], old: Checkpoint, new: Checkpoint) -> dict[str, Entry]:
    """By the key of a new entry: the old one that it rewords."""
    holders: dict[str, list[int]] = defaultdict(list)
    for at, entry in enumerate(gone if come else ()):
        for word in gist(entry.full):
            holders[word].append(at)
        if entry.label:
            holders[f"{entry.label}:"].append(at)
    scored = []
    for to, entry in enumerate(come if gone else ()):
        words = (*sorted(gist(entry.full)), f"{entry.label}:")
        rarest = sorted(filter(None, map(holders.get, words)), key=len)[:6]
        for at in {at for group in rarest for at in group[:8]}:
            other = gone[at]
            score = likeness(other.text, entry.text)
            if entry.label and entry.label == other.label and entry.role not in ("next", "goal"):
                score = max(score, _ALIKE)  # the same field, with a new value
            if score >= (_ALIKE if entry.role == other.role else 0.6):
                same_place = old.sections[other.section].label == new.sections[entry.section].label
                scored.append((-score - 0.1 * same_place, at, to))
    pairs: dict[str, Entry] = {}
    taken = set()
    for _, at, to in sorted(scored):
        if at not in taken and come[to].key not in pairs:
            taken.add(at)
            pairs[come[to].key] = gone[at]
    return pairs


def changes(old: Checkpoint, new: Checkpoint) -> tuple[Change, ...]:
    """What was added, reworded, moved or ticked, in the new order; then what was removed. Order is no change."""
    if old.data == new.data:
        return ()
    before, after = _listed(old), _listed(new)
    gone = [entry for key, entry in before.items() if key not in after]
    pairs = _reworded(gone, [entry for key, entry in after.items() if key not in before], old, new)
    found = []
    for key, entry in after.items():
        was = before.get(key) or pairs.get(key)
        if was is None:
            found.append(Change("added", None, entry))
        elif was.role != entry.role:
            found.append(Change("moved", was, entry))
        elif bool(was.ticked) != bool(entry.ticked):
            found.append(Change("ticked", was, entry))
        elif was.key != key:
            found.append(Change("reworded", was, entry))
    # What a log has merely left behind in an older checkpoint is still there.
    kept = {entry.key for entry in pairs.values()} | {
        entry.key[:16] for entry in new.entries if not entry.current
    }
    return (*found, *(Change("removed", entry, None) for entry in gone if entry.key not in kept))


def as_of(log: Checkpoint, episode: int) -> Checkpoint:
    """One earlier checkpoint of a log, as if it stood alone."""
    own = (entry for entry in log.entries if log.sections[entry.section].episode == episode)
    return replace(
        log,
        data=b"%d" % episode,
        entries=tuple(replace(entry, current=True, key=entry.key[:16]) for entry in own),
    )


def word_changes(old: str, new: str) -> Iterator[tuple[str, str]]:
    """Runs of words, each marked " " (kept), "-" or "+"."""
    from difflib import SequenceMatcher

    a, b = (re.findall(r"[\x21-\u2e7f]+ ?|\S ?", " ".join(text.split()) + " ") for text in (old, new))
    for tag, start, end, first, last in SequenceMatcher(None, a, b).get_opcodes():
        if end > start:
            yield " " if tag == "equal" else "-", "".join(a[start:end])
        if tag != "equal" and last > first:
            yield "+", "".join(b[first:last])


def sight(
    memory: Memory, changed: tuple[Change, ...], new: Checkpoint, time: float, state: CodeState | None
) -> tuple[dict[str, Sighting], tuple[CodeState, ...]]:
    """Carry each entry's age into a new revision. `state` is the code's, if lastgood saw the write."""
    origins = {change.new.key: change.old for change in changed if change.new and change.old}
    known = (*memory.states, state)
    states: dict[int, int] = {}
    sightings = {}
    for key, entry in _listed(new).items():
        origin = origins.get(key)
        seen = memory.sightings.get(origin.key if origin else key)
        if seen is None or (origin and (origin.key != key or entry.role in ("done", "evidence"))):
            date = entry.stamp.iso[:10] if entry.stamp else ""
            seen = Sighting(
                *((seen.identity, seen.born) if seen else (key, time)),
                time,
                date,
                len(memory.states) if state else -1,
            )
        if seen.state >= 0 and states.setdefault(seen.state, len(states)) != seen.state:
            seen = replace(seen, state=states[seen.state])
        sightings[key] = seen
    return sightings, tuple(state for state in (known[index] for index in states) if state)
