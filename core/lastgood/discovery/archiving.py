"""Which checkpoints the project has left behind."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from lastgood.base import DAY
from lastgood.discovery.traits import is_started
from lastgood.files import relative
from lastgood.model.checkpoint import Role
from lastgood.model.task import LoadedFile
from lastgood.parse.dates import date_in_name
from lastgood.patterns import pattern
from lastgood.vocabulary.cues import gist

PARALLEL = 3 * DAY  # files written this close together may be tasks that run side by side
FORGOTTEN = 14 * DAY
# A checkpoint is long passed after this many commits, if a newer one is this far ahead of it.
_PASSED = ((5, FORGOTTEN), (20, PARALLEL))

_ARCHIVES = ("old", "milestones", "complete", "completed", "done", "history", "backup", "backups")
_BACKUP_ENDS = (".archive", ".archived", ".old", ".bak")
_SERIES_FOLDER = pattern(r"(?i)(?:.*/)?\.?(?:handoffs?|handovers?|checkpoints|sessions|ledgers)/")
_CONTINUES = rb"(?:continue[sd][ _-]from|supersedes|previous (?:handoff|checkpoint))[^\n]{0,200}"
_FILE_NAME = pattern(r"[\w.-]+\.(?:md|txt|ya?ml|json|toml)")
_HEAD_BYTES = 3000
_ANY_TASK = """session handoff handover checkpoint progress log md state resume point continue here notes active context
    status current next steps project summary continuity ledger implementation plan tasks todo list"""


class Age(Struct, frozen=True, order=True):
    """Orders the files of a series, which may all have been written by one checkout."""

    day: float  # as stated in the name or the file, else of the write
    stated: str
    numbers: list[int]  # in the names of the file and its folder
    written: float


class Series(Struct, frozen=True):
    name: str
    is_sequence: bool  # each file replaces the one before, as dated handoffs do


def age_of(file: LoadedFile, written: float) -> Age:
    stated = file.checkpoint.stamp if file.checkpoint else None
    stamp = date_in_name(file.path.name) or stated
    day = written
    if stamp and not is_started_plan(file):  # a plan is dated when it is drafted, and ticked off later
        day = min((stamp.earliest + stamp.latest) / 2, written + DAY)
    numbers = [int(number) for number in re.findall(r"\d{1,9}", f"{file.path.parent.name} {file.path.name}")]
    return Age(day=day // DAY * DAY, stated=stated.iso if stated else "", numbers=numbers, written=written)


def is_started_plan(file: LoadedFile) -> bool:
    return file.checkpoint is not None and file.checkpoint.is_plan and is_started(file.checkpoint)


def subject(file: LoadedFile) -> frozenset[str]:
    """The words of a checkpoint's goal, or else of a title that says more than "Handoff"."""
    checkpoint = file.checkpoint
    if checkpoint is None or checkpoint.title == file.path.name:
        return frozenset()
    goals = (entry.text for entry in checkpoint.entries if entry.role == Role.GOAL and entry.current)
    words = gist(next(goals, "") or checkpoint.title) - gist(_ANY_TASK)
    return words if len(words) > 1 else frozenset()


def is_in_archive(path: str) -> bool:
    """Whether a path in a project lies in an archive, or is named as a backup."""
    *folders, name = path.lower().split("/")[-5:]
    in_archive = any(folder in _ARCHIVES or "archive" in folder for folder in folders)
    return in_archive or name.rpartition(".")[0].replace("_", ".").replace("-", ".").endswith(_BACKUP_ENDS)


def _series(file: LoadedFile) -> Series | None:
    path = relative(file.path, file.root)
    folder, _, name = path.rpartition("/")
    is_dated = date_in_name(name) is not None
    if file.checkpoint and file.checkpoint.is_plan and (file.parts or is_dated):
        return Series(name="plans", is_sequence=False)
    if home := _SERIES_FOLDER.match(path):
        return Series(name=home[0], is_sequence=is_dated)
    if path.startswith(".") and folder.count("/") >= 2 and "worktrees/" not in path and not file.parts:
        runs = folder.rpartition("/")[0]  # as in .agent/runs/ID/status.md
        return Series(name=f"{runs}/*/{name}", is_sequence=True)
    return Series(name=folder, is_sequence=True) if is_dated else None


def _continued(file: LoadedFile) -> set[str]:
    """The names of the files that this one says it continues."""
    head = file.checkpoint.data[:_HEAD_BYTES] if file.checkpoint else b""
    spans = (said.span() for said in re.finditer(_CONTINUES, head.lower()))  # far quicker than ignoring case
    names = {
        name for start, end in spans for name in _FILE_NAME.findall(head[start:end].decode(errors="ignore"))
    }
    return names - {file.path.name}


def succeeded(newest_first: Sequence[LoadedFile], ages: Mapping[Path, Age], now: float | None) -> set[Path]:
    """The files of one worktree that a newer file has taken over from.

    Files from the last days may be parallel tasks, so only the same task succeeds one. Older ones give way.
    """
    archived: set[Path] = set()
    seen: set[object] = set()
    continued: set[str] = set()
    for file in newest_first:
        day, series, words = ages[file.path].day, _series(file), subject(file)
        numbered = (file.path.parent, re.sub(r"[\d._ -]+", "", file.path.name.lower()))
        same_task = (file.path.parent, words)
        if now is not None and now - day < PARALLEL:
            is_succeeded = same_task in seen and (numbered in seen or bool(words and series))
        elif series:
            is_forgotten = ages[newest_first[0].path].day - day > FORGOTTEN
            is_succeeded = numbered in seen or is_forgotten or (series.is_sequence and series in seen)
        else:
            is_succeeded = numbered in seen
        if is_succeeded or file.path.name in continued:
            archived.add(file.path)
        seen |= {numbered, same_task, series}
        continued |= _continued(file)
    return archived


def is_passed(file: LoadedFile, lag: float, age: float, commits_after: Callable[[LoadedFile], int]) -> bool:
    """Whether the code has long moved on from a checkpoint. `lag` is how much later the newest was written.

    A plan that was never ticked needs no newer one beside it: agents often carry one out and leave it blank.
    """
    if file.parts and file.parts[0].layout.one_file and not is_started_plan(file):
        lag = max(lag, age)
    return any(lag > least_lag and commits_after(file) >= commits for commits, least_lag in _PASSED)
