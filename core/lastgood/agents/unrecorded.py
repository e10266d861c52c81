"""The work that a run has done since its checkpoint was written. What others did meanwhile does not count."""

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
    options = (
        f"--since=@{int(moment) - 1}",
        f"-n{_MOST_COMMITS}",
        "--no-merges",
        "--no-renames",
        "--name-only",
    )
    output = code.git.run("log", *options, "-z", "--format=%x01%s", may_fail=True) or ""
    records = (record.split("\0") for record in output.split("\x01")[1:])
    return [(subject, [name.lstrip("\n") for name in names if name]) for subject, *names in records]


def _written_by_others(run: Run) -> set[str]:
    others = (
        other for other in agent_runs(run.store, [run.root], run.now) if other.session != run.event.session
    )
    return {path for other in others if other.is_live for *_, path in Activity(other.session).edits()}


def unrecorded_work(run: Run) -> Work:
    bound = run.bound
    recorded = bound.written if bound and not is_anothers_write(run, bound) else 0.0
    edits = [edit for edit in run.activity.edits() if edit[1] > recorded]
    if not edits:
        return Work(files=[], commits=[], lines=0)
    code = run.inspector.code(bound) if bound else run.inspector.code_at(run.root)
    named = [
        (relative(Path(path), run.root), lines)
        for *_, lines, path in edits
        if path and inside(Path(path), run.root)
    ]
    periods = [(max(began, recorded), ended) for began, ended, _, path in edits if not path]
    commits = _commits_since(code, min(began for began, *_ in edits))
    own = {name for name, _ in named}
    if code.dirty_paths is not None:  # git knows what is ignored, or is back as it was
        changed = {*code.dirty_paths, *(name for _, names in commits for name in names)}
        others = _written_by_others(run) if periods else set()
        by_command = (name for name in changed - own if str(run.root / name) not in others)
        own = (own & changed) | {name for name in by_command if _changed_during(run.root / name, periods)}
    own = set(filter(code.is_code, own))
    return Work(
        files=sorted(own),
        commits=[subject for subject, names in commits if not own.isdisjoint(names)],
        lines=sum(lines for name, lines in named if name in own),
    )


def _changed_during(path: Path, periods: list[tuple[float, float]]) -> bool:
    moment = mtime(path) or mtime(path.parent)  # a deletion changes its folder
    return any(began <= moment <= ended for began, ended in periods)
