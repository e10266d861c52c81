"""What the last write did to a checkpoint: its changes, and the finished work that it lost."""

import copy
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from msgspec import Struct

from lastgood.base import UserError
from lastgood.files import relative
from lastgood.model.agent_run import AgentRun
from lastgood.model.checkpoint import Checkpoint, Entry, Role, Syntax, TaskState
from lastgood.model.memory import Change, ChangeKind, LastWrite
from lastgood.model.revision import Author
from lastgood.model.task import LoadedFile
from lastgood.project.catalog import Project
from lastgood.repo.code import Code
lazy from lastgood.history.changes import changes
lazy from lastgood.history.sightings import says_something_new

_VERSIONS = 6  # that are searched for the one that a stale copy was made from
_SHARE_KEPT = 0.8  # of a version's entries, in a copy that was made from it


class _Version(Struct, frozen=True, kw_only=True):
    checkpoint: Checkpoint
    time: float = 0.0
    by_developer: bool = False


def last_write(project: Project, code: Code, file: LoadedFile, runs: Sequence[AgentRun]) -> LastWrite:
    """Compare a file with its version before. A write of the developer's changes nothing that they need to hear of."""
    versions = _earlier_versions(project, code, file)
    previous = next(versions, None)
    if previous is None:
        return LastWrite()
    changed = changes(previous.checkpoint, file.require())
    write = LastWrite(
        changes=changed,
        restated=_restated(changed, previous.checkpoint),
        redactor=previous.checkpoint.redactor,
    )
    undone = [change for change in changed if _undoes_work(change)]
    if not undone:
        return write
    history = [previous, *islice(versions, _VERSIONS - 1)]
    source = _copied_from(file.require(), history)
    lost = (
        change.old
        for change in undone
        if change.old and (change.new or (source and _mark(change.old) not in _marks(source)))
        if not _is_writers_own(change.old, history, runs)
    )
    return copy.replace(write, lost=tuple(lost))


def _restated(changed: tuple[Change, ...], before: Checkpoint) -> dict[str, bytes]:
    pairs = [(one.old, one.new) for one in changed if one.kind == ChangeKind.REWORDED and one.old and one.new]
    lines = before.data.split(b"\n") if pairs else []
    return {new.key: lines[old.line - 1].strip() for old, new in pairs if not says_something_new(old, new)}


def _earlier_versions(project: Project, code: Code, file: LoadedFile) -> Iterator[_Version]:
    """Newest first: from the store or, where it has none, from git."""
    try:
        for data, time, by_developer in _earlier_contents(project, code, file):
            yield _Version(checkpoint=project.parse(data, file.path), time=time, by_developer=by_developer)
    except UserError:
        return  # an unreadable version ends the line


def _earlier_contents(project: Project, code: Code, file: LoadedFile) -> Iterator[tuple[bytes, float, bool]]:
    present, is_stored = file.require().data, False
    for revision in project.store.revisions(file.path, latest=_VERSIONS + 1):
        data, by_developer = project.store.content(revision.id), revision.author == Author.DEVELOPER
        if data == present and not is_stored:
            if by_developer:
                return
        elif data is not None:
            is_stored = True
            yield data, revision.time, by_developer
    name = relative(file.path, file.root)
    if is_stored or not code.head or code.is_untracked(name) or not code.is_modified(name):
        return
    if (committed := code.git.file_at(code.head, name)) is not None:
        yield committed, 0.0, False
        for commit, _ in code.git.file_history(name)[1:]:
            yield code.git.file_at(commit, name) or b"", 0.0, False


def _is_finished(entry: Entry) -> bool:
    return entry.state == TaskState.DONE or (entry.state is None and entry.role == Role.DONE)


def _undoes_work(change: Change) -> bool:
    """Whether finished work was removed, or opened again word for word. New wording may give a reason."""
    if change.old is None or not _is_finished(change.old):
        return False
    if change.new is None:
        is_field = bool(change.old.label)  # whose value is always changing
        return change.kind == ChangeKind.REMOVED and not is_field
    return change.old.ticked is True and change.new.state == TaskState.OPEN and _same_words(change)


def _same_words(change: Change) -> bool:
    old, new = change.old, change.new
    return bool(old and new and (old.key == new.key or old.syntax != Syntax.TEXT))


def _mark(entry: Entry) -> tuple[str, bool]:
    return entry.key, _is_finished(entry)


def _marks(version: _Version) -> set[tuple[str, bool]]:
    return {_mark(entry) for entry in version.checkpoint.entries}


def _copied_from(present: Checkpoint, history: list[_Version]) -> _Version | None:
    """The older version that a stale copy was made from: the new content is closer to it than to the one before.

    Pruning old entries, or writing the checkpoint afresh, is closer to none.
    """
    marks = _marks(_Version(checkpoint=present))
    closest = min(history, key=lambda version: len(marks ^ _marks(version)))
    kept, size = len(marks & _marks(closest)), len(_marks(closest))
    is_kept = kept > 0 and kept >= min(_SHARE_KEPT * size, size - 1)  # a short copy may have a new step
    return closest if is_kept and closest is not history[0] else None


def _is_writers_own(entry: Entry, history: list[_Version], runs: Sequence[AgentRun]) -> bool:
    """Whether one run alone both recorded an entry and took it back."""
    *_, first = takewhile(lambda version: _mark(entry) in _marks(version), history)
    at_work = [run for run in runs if run.is_live or run.time >= first.time]
    return not first.by_developer and len(at_work) == 1 and at_work[0].started <= first.time
