"""The work that a run has done since its checkpoint was written. What others did meanwhile does not count."""

import math
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from lastgood.agents.run import Run
from lastgood.agents.tool_calls import is_anothers_write
from lastgood.files import inside, mtime, relative
from lastgood.history.activity import Activity
from lastgood.history.sessions import agent_runs
from lastgood.repo.code import Code

_MOST_COMMITS = 200


class Size(NamedTuple):
    files: int
    commits: int
    lines: int


REAL_WORK = Size(files=3, commits=3, lines=200)  # any one of these is enough
FAR_BEHIND = Size(files=8, commits=8, lines=600)


class Work(NamedTuple):
    files: list[str]
    commits: list[str]  # their subjects, newest first
    lines: int  # that its tools for writing files were given

    def reaches(self, size: Size) -> bool:
        return len(self.files) >= size.files or len(self.commits) >= size.commits or self.lines >= size.lines


def _commits_since(code: Code, moment: float) -> list[tuple[str, list[str]]]:
    """Each commit's subject and files."""
    messages = code.log.messages(f"--since=@{int(moment) - 1}", "--no-merges", "HEAD", limit=_MOST_COMMITS)
    commits = [message.commit for message in messages]
    files = code.log.files_of([commit.id for commit in commits])
    return [(commit.subject, files[commit.id]) for commit in commits]


def _changed_by_commands(run: Run, changed: set[str], periods: list[tuple[float, float]]) -> set[str]:
    """The files that changed while a command of this run's ran, and that no other run is known to have written."""
    if not periods:
        return set()
    others = (one for one in agent_runs(run.store, [run.root], run.now) if one.session != run.event.session)
    theirs = {path for other in others if other.is_live for *_, path in Activity(other.session).edits()}

    def is_own(path: Path) -> bool:
        moment = mtime(path) or mtime(path.parent)  # a deletion changes its folder
        return str(path) not in theirs and any(began <= moment <= ended for began, ended in periods)

    return {name for name in changed if is_own(run.root / name)}


def unrecorded_work(run: Run) -> Work:
    bound = run.bound
    recorded = bound.written if bound and not is_anothers_write(run, bound) else 0.0
    lines, periods, first = Counter[str](), [], math.inf
    for began, ended, written, path in run.activity.edits():
        if ended <= recorded:
            continue
        first = min(first, began)
        if not path:
            periods.append((max(began, recorded), ended))
        elif inside(Path(path), run.root):
            lines[relative(Path(path), run.root)] += written
    if not (lines or periods):
        return Work(files=[], commits=[], lines=0)
    code = run.inspector.code(bound) if bound else run.inspector.code_at(run.root)
    commits, own = _commits_since(code, first), set(lines)
    if code.dirty_paths is not None:  # git knows what is ignored, or is back as it was
        changed = set(code.dirty_paths).union(*(names for _, names in commits))
        own = (own & changed) | _changed_by_commands(run, changed, periods)
    files = sorted(filter(code.is_code, own))
    return Work(
        files=files,
        commits=[subject for subject, names in commits if not set(names).isdisjoint(files)],
        lines=sum(lines[name] for name in files),
    )
