"""Which checkpoints are still in play, and which belong together."""

import os
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from lastgood.files import relative
from lastgood.model.base import DAY
from lastgood.model.task import LoadedFile, Place, Status
from lastgood.parse.dates import date_in_name
from lastgood.paths import squeeze
from lastgood.patterns import pattern
from lastgood.vocabulary.cues import gist

_ARCHIVES = ("old", "milestones", "complete", "completed", "done", "history", "backup", "backups")
_TOGETHER = pattern(r"(?:^|/)(?:memory[-_]bank|\.planning|\.ai/handoff)/")
_LEADERS = ("handoffjson", "continueheremd", "activecontextmd", "nextactionsmd")
_CONTINUES = re.compile(rb"(?:continue[sd][ _-]from|supersedes|previous (?:handoff|checkpoint))[^\n]{0,200}")
_FILE = pattern(r"[\w.-]+\.(?:md|txt|ya?ml|json|toml)")
_ANY_TASK = """session handoff handover checkpoint progress log md state resume point continue here notes active context
    status current next steps project summary continuity ledger"""
_PARALLEL, _FORGOTTEN = 3 * DAY, 14 * DAY

Age = tuple[float, str, list[int], float]


def _task(found: LoadedFile) -> frozenset[str]:
    """The words of a checkpoint's goal, or else of a title that says more than "Handoff"."""
    checkpoint = found.checkpoint
    if checkpoint is None:
        return frozenset()
    goal = next((entry.text for entry in checkpoint.entries if entry.role == "goal" and entry.current), "")
    words = gist(goal or checkpoint.title) - gist(_ANY_TASK)
    return words if len(words) > 1 and checkpoint.title != os.path.basename(found.path) else frozenset()


def place(
    founds: Sequence[LoadedFile],
    now: float | None,
    written: Mapping[Path, float],
    chosen: Mapping[Path, Status],
) -> dict[Path, Place]:
    """`written` corrects write times, and `chosen` is what the developer has said."""
    times = {found.path: written.get(found.path, found.written) for found in founds}
    ages = {found.path: _age(found, times[found.path]) for found in founds}
    newest_first = sorted(founds, key=lambda found: ages[found.path], reverse=True)
    archived = _archived(newest_first, ages, now)
    places = {}
    for rank, found in enumerate(newest_first):
        finished = found.checkpoint is not None and found.checkpoint.finished
        status: Status = "archived" if found.path in archived else "finished" if finished else "active"
        # Files committed or checked out together are ordered by what they say.
        time = times[found.path] - rank * 1e-6
        places[found.path] = Place(chosen.get(found.path, status), time=time)
    _join_companions(
        [found for found in newest_first if places[found.path].status != "archived"], places, chosen
    )
    holders: dict[tuple[Path, frozenset[str]], LoadedFile] = {}
    for found in newest_first:
        if (
            places[found.path].status == "active"
            and not places[found.path].follows
            and (task := _task(found))
        ):
            if (first := holders.setdefault((found.root, task), found)) is not found:
                places[found.path] = places[found.path]._replace(twin=relative(first.path, first.root))
                places[first.path] = places[first.path]._replace(twin=relative(found.path, found.root))
    return places


def _age(found: LoadedFile, written: float) -> Age:
    """Orders a series: by the day stated, then the time stated, the numbers in the name, and the write time."""
    name = os.path.basename(found.path)
    stamp = date_in_name(name) or (found.checkpoint.stamp if found.checkpoint else None)
    day = min((stamp.earliest + stamp.latest) / 2, written + DAY) if stamp else written
    stated = found.checkpoint.stamp.iso if found.checkpoint and found.checkpoint.stamp else ""
    return day // DAY * DAY, stated, [int(number) for number in re.findall(r"\d{1,9}", name)], written


def _is_put_away(path: str) -> bool:
    *folders, name = path.lower().split("/")[-5:]
    in_archive = any(folder in _ARCHIVES or "archive" in folder for folder in folders)
    return in_archive or bool(re.search(r"[._-](archived?|old|bak)\.", name))


def _series(path: str) -> str | None:
    """What a file shares with the others of its series, if it can be in one."""
    folder, _, name = path.rpartition("/")
    if _TOGETHER.search(path):
        return None
    if home := re.match(r"(?i)(?:.*/)?\.?(?:handoffs?|handovers?|checkpoints|sessions|ledgers)/", path):
        return home[0] if date_in_name(name) else f"{home[0]} undated"
    if path.startswith(".") and folder.count("/") >= 2 and "worktrees/" not in path:
        return f"{folder.rpartition('/')[0]}/*/{name}"  # .agent/runs/NAME/status.md
    return folder if date_in_name(name) else None


def _archived(newest_first: Sequence[LoadedFile], ages: Mapping[Path, Age], now: float | None) -> set[Path]:
    """Files from the last days may be parallel tasks, so only the same task succeeds one. Older ones give way."""
    archived: set[Path] = set()
    seen: set[tuple[object, ...]] = set()
    continued: set[str] = set()
    newest: dict[Path, float] = {}
    for found in newest_first:
        folder, name = os.path.split(found.path)
        path, day, task = relative(found.path, found.root), ages[found.path][0], _task(found)
        if _is_put_away(path):
            archived.add(found.path)
            continue
        series, numbered = _series(path), (folder, re.sub(r"[\d._ -]+", "", name.lower()))
        if now is not None and now - day < _PARALLEL:
            succeeded = (folder, task) in seen and (numbered in seen or (bool(task) and series is not None))
        else:
            forgotten = newest.get(found.root, day) - day > _FORGOTTEN
            follows_on = (found.root, series) in seen and not str(series).endswith("undated")
            succeeded = numbered in seen or (series is not None and (forgotten or follows_on))
        if succeeded or name in continued:
            archived.add(found.path)
        seen |= {numbered, (folder, task), (found.root, series)}
        newest.setdefault(found.root, day)
        head = found.checkpoint.data[:3000] if found.checkpoint else b""
        for said in _CONTINUES.finditer(head.lower()):  # far quicker than ignoring case
            continued |= set(_FILE.findall(head[said.start() : said.end()].decode(errors="ignore"))) - {name}
    return archived


def _join_companions(
    newest_first: Sequence[LoadedFile], places: dict[Path, Place], chosen: Mapping[Path, Status]
) -> None:
    groups: dict[str, list[LoadedFile]] = defaultdict(list)
    for found in newest_first:
        together = _TOGETHER.search(found.path.as_posix())
        name = squeeze(os.path.basename(found.path))
        if found.checkpoint and together:
            groups[str(found.path)[: together.end()]].append(found)
        elif found.checkpoint and (
            name.startswith(("progress", "taskplan", "status", "state", "sessionhandoff"))
        ):
            groups[os.path.dirname(found.path)].append(found)
    for group in groups.values():
        lead = min(
            group,
            key=lambda found: (
                not found.require().asks,
                (*_LEADERS, name := squeeze(os.path.basename(found.path))).index(name),
                not name.endswith("handoffmd"),
            ),
        )
        roles = (
            frozenset(section.role for found in group for section in found.require().sections)
            if len(group) > 1
            else frozenset()
        )
        time = max(places[found.path].time for found in group)
        for found in group:
            status = chosen.get(found.path, places[lead.path].status)
            places[found.path] = Place(
                status, roles, found is not lead, "", time if found is lead else places[found.path].time
            )


def preferred_to(found: LoadedFile) -> Path | None:
    """The file that a workflow reads instead of this one: GSD resumes from .planning/HANDOFF.json if it exists."""
    folder, marker, _ = str(found.path).rpartition(f"{os.sep}.planning{os.sep}")
    preferred = Path(f"{folder}{marker}HANDOFF.json")
    return (
        preferred
        if marker and os.path.basename(found.path) == ".continue-here.md" and os.path.isfile(preferred)
        else None
    )
