"""Work that is newly reported as done, in files that have not changed."""

from collections.abc import Iterator

from lastgood.base import HOUR
from lastgood.model.checkpoint import Entry, Role
from lastgood.model.memory import Change
from lastgood.model.repository import Presence, ReferenceKind
from lastgood.patterns import pattern
from lastgood.repo.baselines import Baselines
from lastgood.repo.lookups import Lookups
from lastgood.vocabulary.cues import cues

_RECENT = 12 * HOUR  # a file that changed this long before a report may hold the reported work
_MAX_DOUBTED = 20
_EDITS = pattern(
    r"(?i)^(?:\[\w+\]|T?\d+\w?|\W)*+(?:(?:In )?`?[\w./-]+\.\w+`?(?:[:,]| [—–-]) )?"
    r"(?:add|chang|creat|edit|extend|fix|implement|modif|patch|refactor|remov|replac|rewr[io]t|switch|updat|wir|wr[io]t"
    r"|ma[kd]|mov|renam|delet|handl|support|convert|migrat|port|defin|introduc|register|cach|split|extract|rework"
    r"|improv|simplif|correct|expos|drop|dropp|reject|return|hook|integrat|increas|rais|lower)(?:e|y|ed|ied|es)?\b"
)
_ONLY_ABOUT = pattern(
    r"(?i)\b(?:for|of|from|like|see|per|against|about|using|uses?|with|on"
    r"|cover\w*|match\w*|follow\w*|call\w*)(?: the)? [`*(]*$"
)
_NO_CHANGE = pattern(
    r"(?i)\b(?:already|no (?:code )?changes?|not needed|unchanged|if needed|if necessary|n/a)\b"
)


def untouched_files(baselines: Baselines, lookups: Lookups, changes: tuple[Change, ...]) -> dict[str, str]:
    """By entry key: a file that it says was changed, where none of its files has changed since the task was set."""
    code, doubted = baselines.code, {}
    if code.state is None:
        return {}
    for entry, set_at in _newly_done(baselines, changes):
        paths = _edited_files(lookups, entry)
        if paths and not any(code.is_modified(path) or path in code.state.changed for path in paths):
            doubted[entry.key] = (paths, set_at)
    doubted = dict(list(doubted.items())[-_MAX_DOUBTED:])
    writes = code.log.last_commits({path for paths, _ in doubted.values() for path in paths})
    return {
        key: paths[0]
        for key, (paths, set_at) in doubted.items()
        if all(
            path in writes and _is_before(baselines, writes[path].commit, writes[path].time, set_at)
            for path in paths
        )
    }


def _is_before(baselines: Baselines, commit: str, time: float, moment: float) -> bool:
    """Whether a commit was made by a moment. Within one second, only the order of commits can tell."""
    if time != int(moment):
        return time < moment
    last = baselines.last_commit
    base = last.commit if last and last.time == moment else baselines.code.log.head_at(moment)
    return all(message.commit.id != commit for message in baselines.code.log.after(base, baselines.code.head))


def _newly_done(baselines: Baselines, changes: tuple[Change, ...]) -> Iterator[tuple[Entry, float]]:
    """Entries that were seen to become done, each with the time at which its task was set."""
    sightings, last = baselines.memory.sightings, baselines.last_commit
    first_seen = min((seen.born for seen in sightings.values()), default=last.time if last else None)
    if first_seen is None:
        return
    changed = {change.new.key: change.old for change in changes if change.new}
    for entry in baselines.checkpoint.entries:
        if not (entry.current and _is_done(entry)):
            continue
        old, seen = changed.get(entry.key), sightings.get(entry.key)
        if old and not _is_done(old):
            before = sightings.get(old.key)
            yield entry, before.born if before else first_seen
        elif entry.key in changed and not old:
            yield entry, min(first_seen, baselines.file.written - _RECENT)
        elif seen and seen.identity == entry.key and seen.born < seen.worded:
            yield entry, seen.born  # in an earlier write it became done, and kept its words


def _is_done(entry: Entry) -> bool:
    return entry.ticked or (entry.role == Role.DONE and entry.ticked is None)


def _edited_files(lookups: Lookups, entry: Entry) -> list[str]:
    """The files that an entry says were edited. One that cites a commit has other evidence."""
    text = entry.text
    if not _EDITS.match(text) or _NO_CHANGE.search(text) or "undone" in cues(text):
        return []
    cited = lookups.cited(entry)
    if any(reference.kind == ReferenceKind.COMMIT for reference, _ in cited):
        return []
    return [
        target.path
        for reference, target in cited
        if target.state == Presence.FOUND and "." in reference.name and lookups.code.is_code(target.path)
        if target.path and not _ONLY_ABOUT.search(text.partition(reference.name)[0])
    ]
