"""Give each checkpoint its place: its status, the task it belongs to, and its turn in a list."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence, Set
from copy import replace
from pathlib import Path

from lastgood.discovery import archiving, in_use
from lastgood.discovery.groups import Task, group
from lastgood.files import relative
from lastgood.model.task import LoadedFile, Place, Status

_TIE_BREAK = 1e-6  # seconds: files that were committed together are ordered by what they say


def place(
    files: Sequence[LoadedFile],
    now: float | None,
    written: Mapping[Path, float],
    chosen: Mapping[Path, Status],
    *,
    commits_after: Callable[[LoadedFile], int] = lambda file: 0,
    branch_of: Callable[[Path], str] = lambda root: "",
    inherited: Set[Path] = frozenset(),
    here: Path | None = None,
) -> dict[Path, Place]:
    """`written` corrects write times, `chosen` is what the developer has said, and `here` is the current worktree."""
    by_root: dict[Path, list[LoadedFile]] = defaultdict(list)
    for file in files:
        by_root[file.root].append(file)
    places: dict[Path, Place] = {}
    for in_root in by_root.values():
        worktree = _Worktree(in_root, now, written, chosen)
        places |= worktree.places(commits_after, branch_of)
    _join_inherited(files, places, inherited, here)
    return places


class _Worktree:
    """The checkpoints of one worktree."""

    def __init__(
        self,
        files: Sequence[LoadedFile],
        now: float | None,
        written: Mapping[Path, float],
        chosen: Mapping[Path, Status],
    ) -> None:
        self.now, self.chosen = now, chosen
        self.ages = {
            file.path: archiving.age_of(file, written.get(file.path, file.written)) for file in files
        }
        newest_first = sorted(files, key=lambda file: self.ages[file.path], reverse=True)
        self.times = {
            file.path: self.ages[file.path].written - rank * _TIE_BREAK
            for rank, file in enumerate(newest_first)
        }
        self.in_archive = {
            file.path for file in files if archiving.is_in_archive(relative(file.path, file.root))
        }
        self.tasks = group([file for file in newest_first if file.path not in self.in_archive])
        self.archived_tasks = group([file for file in newest_first if file.path in self.in_archive])
        for task in (*self.tasks, *self.archived_tasks):  # a task is as new as its newest file
            self.times[task.lead.path] = max(self.times[file.path] for file in task.files)
            self.ages[task.lead.path] = max(self.ages[file.path] for file in task.files)
        self.tasks.sort(key=lambda task: self.ages[task.lead.path], reverse=True)

    def places(
        self, commits_after: Callable[[LoadedFile], int], branch_of: Callable[[Path], str]
    ) -> dict[Path, Place]:
        pointed = in_use.pointed_at(self.tasks, branch_of)
        statuses = self._statuses(commits_after, spared={task.lead.path for task in pointed})
        active = [
            task for task in (*self.tasks, *self.archived_tasks) if statuses[task.lead.path] == Status.ACTIVE
        ]
        pointed = [task for task in pointed if statuses[task.lead.path] == Status.ACTIVE]
        idle, twins = in_use.idle(active, pointed, self.times), _twins(active)
        places: dict[Path, Place] = {}
        for task in (*self.tasks, *self.archived_tasks):
            lead = task.lead.path
            row = Place(status=statuses[lead], lead=lead, progress=task.progress, idle=lead in idle)
            places |= self._places_in(task, row)
            places[lead] = replace(places[lead], twin=twins.get(lead, ""))
        return places

    def _statuses(self, commits_after: Callable[[LoadedFile], int], spared: set[Path]) -> dict[Path, Status]:
        leads = [task.lead for task in self.tasks]
        archived = self.in_archive | (archiving.succeeded(leads, self.ages, self.now) - spared)
        newest = max((self.times[lead.path] for lead in leads), default=0.0)
        statuses = {}
        for lead in (*leads, *(task.lead for task in self.archived_tasks)):
            written = self.times[lead.path]
            age = 0.0 if self.now is None else self.now - written
            if lead.path in self.chosen:
                status = Status(self.chosen[lead.path])
            elif lead.path in archived:
                status = Status.ARCHIVED
            elif lead.checkpoint and lead.checkpoint.finished:
                status = Status.FINISHED
            elif archiving.is_passed(lead, newest - written, age, commits_after):
                status = Status.ARCHIVED
            else:
                status = Status.ACTIVE
            statuses[lead.path] = status
        return statuses

    def _places_in(self, task: Task, row: Place) -> dict[Path, Place]:
        checkpoints = [file.checkpoint for file in task.files if file.checkpoint]
        if len(checkpoints) > 1:
            row = replace(
                row, companions=frozenset(one.role for each in checkpoints for one in each.sections)
            )
        paths = [file.path for file in task.files]
        if row.status == Status.ACTIVE:
            paths += task.documents()
        places = {}
        for file in task.files:
            is_lead = file.path == row.lead
            is_row = is_lead or file.checkpoint is None  # a file that cannot be read is always named
            is_done = bool(file.checkpoint and file.checkpoint.is_plan and file.checkpoint.finished)
            status = (
                Status.FINISHED if is_done and not is_lead and row.status == Status.ACTIVE else row.status
            )
            places[file.path] = replace(
                row,
                status=Status(self.chosen.get(file.path, status)),
                follows=not is_row,
                time=self.times[file.path],
                others=tuple(path for path in paths if path != file.path),
            )
        for file in task.outdated:
            status = Status(self.chosen.get(file.path, Status.ARCHIVED))
            places[file.path] = Place(status=status, follows=True, time=self.times[file.path], lead=row.lead)
        return places


def _twins(newest_first: Sequence[Task]) -> dict[Path, str]:
    """For each lead, another that holds the same task."""
    holders: dict[frozenset[str], LoadedFile] = {}
    twins = {}
    for lead in (task.lead for task in newest_first):
        if (words := archiving.subject(lead)) and (first := holders.setdefault(words, lead)) is not lead:
            twins[lead.path] = relative(first.path, first.root)
            twins[first.path] = relative(lead.path, lead.root)
    return twins


def _join_inherited(
    files: Sequence[LoadedFile], places: dict[Path, Place], inherited: Set[Path], here: Path | None
) -> None:
    """Copies that worktrees inherited share one row: the current worktree's, else the original's."""
    copies: dict[str, list[LoadedFile]] = defaultdict(list)
    for file in files if inherited else ():
        copies[relative(file.path, file.root)].append(file)
    for same_name in copies.values():
        row = min(same_name, key=lambda file: (file.root != here, file.path in inherited))
        for file in same_name:
            is_inherited = file.path in inherited
            is_original = row.path in inherited and _content(file) == _content(row)
            place = replace(places[file.path], inherited=is_inherited)
            if file is not row and (is_inherited or is_original):
                place = replace(place, follows=True, lead=places[row.path].lead)
            places[file.path] = place


def _content(file: LoadedFile) -> bytes | None:
    return file.checkpoint.data if file.checkpoint else None
