"""Diffs by meaning: which entry of one revision is which of the next."""

import copy
import re
from collections import defaultdict
from collections.abc import Iterator
lazy from difflib import SequenceMatcher

from lastgood.model.checkpoint import Checkpoint, Entry, Role, Shape
from lastgood.model.memory import Change, ChangeKind
from lastgood.vocabulary.cues import gist, likeness

_ALIKE, _ALIKE_ACROSS_ROLES = 0.5, 0.6
_SAME_SECTION_BONUS = 0.1
# A new entry is compared with the first few holders of each of its rarest words, which keeps the work linear.
_RAREST_WORDS, _HOLDERS = 6, 8


def current_entries(checkpoint: Checkpoint) -> dict[str, Entry]:
    """By key."""
    return {entry.key: entry for entry in checkpoint.entries if entry.current and entry.shape != Shape.HEADER}


def changes(old: Checkpoint, new: Checkpoint) -> tuple[Change, ...]:
    """What was added, reworded, moved or ticked, in the new order; then what was removed. Order is no change."""
    if old.data == new.data:
        return ()
    before, after = current_entries(old), current_entries(new)
    gone = [entry for key, entry in before.items() if key not in after]
    reworded = _reworded(gone, [entry for key, entry in after.items() if key not in before], old, new)
    pairs = ((before.get(key) or reworded.get(key), entry) for key, entry in after.items())
    found = [Change(kind=kind, old=was, new=entry) for was, entry in pairs if (kind := _kind(was, entry))]
    # What a log has merely left behind in an older checkpoint is still there.
    kept = {entry.key for entry in reworded.values()}
    kept.update(entry.key[:16] for entry in new.entries if not entry.current)
    found += [Change(kind=ChangeKind.REMOVED, old=entry, new=None) for entry in gone if entry.key not in kept]
    return tuple(found)


def _kind(old: Entry | None, new: Entry) -> ChangeKind | None:
    if old is None:
        return ChangeKind.ADDED
    if old.role != new.role:
        return ChangeKind.MOVED
    if old.state != new.state and bool(old.ticked) != bool(new.ticked):
        return ChangeKind.TICKED
    return ChangeKind.REWORDED if old.key != new.key else None


def _words(entry: Entry) -> list[str]:
    return [*sorted(gist(entry.full)), *([f"{entry.label}:"] if entry.label else ())]


def _score(old: Entry, new: Entry) -> float:
    """How surely one entry rewords another, or 0 if it does not."""
    score = likeness(old.text, new.text)
    if new.label and new.label == old.label and new.role not in (Role.NEXT, Role.GOAL):
        score = max(score, _ALIKE)  # the same field, with a new value
    return score if score >= (_ALIKE if new.role == old.role else _ALIKE_ACROSS_ROLES) else 0


def _reworded(gone: list[Entry], come: list[Entry], old: Checkpoint, new: Checkpoint) -> dict[str, Entry]:
    """By the key of a new entry: the old one that it rewords."""
    if not (gone and come):
        return {}
    holders: dict[str, list[int]] = defaultdict(list)
    for at, entry in enumerate(gone):
        for word in _words(entry):
            holders[word].append(at)
    scored = []
    for to, entry in enumerate(come):
        rarest = sorted(filter(None, map(holders.get, _words(entry))), key=len)[:_RAREST_WORDS]
        for at in {at for group in rarest for at in group[:_HOLDERS]}:
            if score := _score(gone[at], entry):
                if old.sections[gone[at].section].label == new.sections[entry.section].label:
                    score += _SAME_SECTION_BONUS
                scored.append((-score, at, to))
    pairs: dict[str, Entry] = {}
    taken = set()
    for _, at, to in sorted(scored):
        if at not in taken and come[to].key not in pairs:
            taken.add(at)
            pairs[come[to].key] = gone[at]
    return pairs


def as_of(log: Checkpoint, episode: int) -> Checkpoint:
    """One earlier checkpoint of a log, as if it stood alone."""
    own = (entry for entry in log.entries if log.sections[entry.section].episode == episode)
    return copy.replace(
        log,
        data=b"%d" % episode,
        entries=tuple(copy.replace(entry, current=True, key=entry.key[:16]) for entry in own),
    )


def word_changes(old: str, new: str) -> Iterator[tuple[str, str]]:
    """Runs of words, each marked " " (kept), "-" or "+"."""
    a, b = (re.findall(r"[\x21-\u2e7f]+ ?|\S ?", " ".join(text.split()) + " ") for text in (old, new))
    for tag, start, end, first, last in SequenceMatcher(None, a, b).get_opcodes():
        if end > start:
            yield " " if tag == "equal" else "-", "".join(a[start:end])
        if tag != "equal" and last > first:
            yield "+", "".join(b[first:last])
