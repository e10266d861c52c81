"""Which files make up one task, and which of them it is resumed from."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from lastgood.base import DAY
from lastgood.layouts.layout import Layout, Membership
from lastgood.model.checkpoint import Progress
from lastgood.model.task import LoadedFile
from lastgood.paths import squeeze

# Outside the known layouts, these names side by side are one task, and so is everything in this folder.
_SIDE_BY_SIDE = ("sessionhandoff", "taskplan", "progress", "status", "state")
_SHARED_FOLDER = "/.ai/handoff/"


class Task(Struct, frozen=True):
    files: tuple[LoadedFile, ...]  # in the order in which its tool resumes from them
    layout: Layout | None = None
    folder: Path | None = None
    outdated: tuple[LoadedFile, ...] = ()  # pause notes that the task has moved on from

    @property
    def lead(self) -> LoadedFile:
        """The first file that says what comes next, or that nothing does. A guess gives way to a task list."""
        has_list = any(file.checkpoint and file.checkpoint.is_plan for file in self.files)
        for file in self.files:
            checkpoint = file.checkpoint
            if checkpoint is None:
                return file  # no other file may stand in for it unnoticed
            if checkpoint.asks and (checkpoint.sure or checkpoint.is_plan or not has_list):
                return file
            if checkpoint.finished and self.layout and (checkpoint.is_plan or not has_list):
                return file
        return self.files[0]

    @property
    def step_file(self) -> LoadedFile:
        """Where a new step has to go for the next run to find it."""
        return self.files[0] if self.layout else self.lead

    @property
    def progress(self) -> Progress | None:
        """That of its first task list, else its lead's. An index counts the whole, where its members count parts."""
        lists = [file for file in self.files if file.checkpoint and file.checkpoint.is_plan]
        if self.layout and self.layout.has_index:
            lists.sort(key=lambda file: _rank(file, self.layout))
        checkpoint = (lists[0] if lists else self.lead).checkpoint
        return checkpoint.progress if checkpoint else None

    def documents(self) -> list[Path]:
        if self.layout is None or self.folder is None:
            return []
        return [path for name in self.layout.documents if (path := self.folder / name).is_file()]


def group(newest_first: Sequence[LoadedFile]) -> list[Task]:
    """Every file is in exactly one task."""
    anchored = {
        _key(file, part) for file in newest_first for part in file.parts if not part.member.is_optional
    }
    by_layout: dict[tuple[Layout, Path], list[LoadedFile]] = defaultdict(list)
    by_name: dict[str, list[LoadedFile]] = defaultdict(list)
    for file in newest_first:
        keys = [key for part in file.parts if (key := _key(file, part)) in anchored]
        if keys:
            by_layout[keys[0]].append(file)
        else:
            by_name[_loose_key(file)].append(file)
    return [
        *(_layout_task(layout, folder, files) for (layout, folder), files in by_layout.items()),
        *(Task(files=tuple(sorted(files, key=_loose_rank))) for files in by_name.values()),
    ]


def _key(file: LoadedFile, part: Membership) -> tuple[Layout, Path]:
    return part.layout, file.path if part.layout.one_file else file.path.parents[part.depth]


def _loose_key(file: LoadedFile) -> str:
    path = file.path.as_posix()
    if file.checkpoint and _SHARED_FOLDER in path:
        return path.partition(_SHARED_FOLDER)[0] + _SHARED_FOLDER
    if file.checkpoint and squeeze(file.path.name).startswith(_SIDE_BY_SIDE):
        return path.rpartition("/")[0]
    return path


def _loose_rank(file: LoadedFile) -> tuple[bool, bool]:
    name = squeeze(file.path.name)
    return name != "nextactionsmd", not name.endswith("handoffmd")


def _part(file: LoadedFile, layout: Layout | None) -> Membership:
    return next(part for part in file.parts if part.layout is layout)


def _rank(file: LoadedFile, layout: Layout | None) -> int:
    part = _part(file, layout)
    return part.layout.members.index(part.member)


def _layout_task(layout: Layout, folder: Path, files: list[LoadedFile]) -> Task:
    outdated = _outdated_pause_notes(layout, files)
    current = [file for file in files if all(file is not note for note in outdated)]
    current.sort(key=lambda file: _rank(file, layout))
    if layout.has_index:
        current = _indexed_first(layout, current)
    return Task(files=tuple(current), layout=layout, folder=folder, outdated=tuple(outdated))


def _outdated_pause_notes(layout: Layout, files: list[LoadedFile]) -> list[LoadedFile]:
    """Those whose stated date lies more than a day before that of the task's state."""
    notes, latest_state = [], 0.0
    for file in files:
        if file.checkpoint and (stamp := file.checkpoint.stamp):
            if _part(file, layout).member.is_pause_note:
                notes.append((file, stamp.latest))
            else:
                latest_state = max(latest_state, stamp.earliest)
    return [file for file, paused in notes if latest_state - paused > DAY]


def _indexed_first(layout: Layout, files: list[LoadedFile]) -> list[LoadedFile]:
    """Put first the file that the index's step names. With no index, open files go in the order of their names."""
    index, members = files[0], files[1:]
    if _rank(index, layout) > 0:
        return sorted(
            files, key=lambda file: (not (file.checkpoint and file.checkpoint.asks), file.path.name)
        )
    step = index.checkpoint.next_step if index.checkpoint else None
    named = [file for file in members if step and step.full.startswith(f"{file.path.stem}:")]
    return [*named, index, *(file for file in members if all(file is not one for one in named))]
