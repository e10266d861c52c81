"""The commits of a worktree, and where its HEAD has been. Every walk through the history is bounded."""

import re
from codecs import BOM_UTF8
from collections.abc import Collection, Sequence
from functools import partial
from pathlib import Path
from threading import Lock

from msgspec import Struct

from lastgood.base import DAY
from lastgood.concurrency import once, together
from lastgood.files import mtime
from lastgood.git import Git
from lastgood.model.repository import Commit

MAX_COMMITS = 1000
_RECENT = 100
_MAX_MOVES = 500
_MAX_DATED = 3000  # commits that wrote checkpoints
_MAX_SINGLE = 4  # up to this many files, a walk for each ends sooner than one walk for them all
_MAX_NAMED = 100  # files; above that their folders are named
_BLAME_DEPTH = 90 * DAY  # a line that is older counts as written at that time
NAMES_ONLY = ("-r", "-z", "--root", "--no-renames", "--no-ext-diff", "--no-textconv")


class Message(Struct, frozen=True, gc=False):
    commit: Commit
    text: str  # the subject and the body
    is_merge: bool


class LastCommit(Struct, frozen=True, kw_only=True):
    """The newest commit of a file."""

    commit: str
    time: float
    added_it: bool  # so it wrote every line


class Move(Struct, frozen=True, gc=False):
    """A line of the reflog."""

    commit: str
    time: float
    is_commit: bool  # and not a clone, a pull or a checkout


class Log:
    def __init__(self, git: Git) -> None:
        self.git = git
        self._messages: dict[tuple[str, ...], list[Message]] = {}
        self._files: dict[str, list[str]] = {}
        self._last_commits: dict[str, LastCommit | None] = {}
        self._last_commits_lock = Lock()

    def messages(self, *selection: str, limit: int = MAX_COMMITS) -> list[Message]:
        """The commits that these arguments of `git log` select, newest first."""
        arguments = ("-z", "--format=%H%x01%ct%x01%P%x01%B", "-n", str(limit), *selection, "--")
        if arguments not in self._messages:
            output = self.git.raw("log", "--ignore-missing", *arguments) or b""
            records = output.decode(errors="replace").split("\0")[:-1]
            self._messages[arguments] = [_message(record) for record in records]
        return self._messages[arguments]

    def after(self, base: str, head: str) -> list[Message]:
        """The commits that HEAD has gained since `base`. One that was only rebased is not new."""
        if base == head or not head:
            return []
        selection = ("--cherry-pick", "--right-only", f"{base}...{head}") if base else (head,)
        return self.messages(*selection)

    @once
    def recent(self) -> list[Message]:
        """The last hundred commits other than merges, newest first."""
        return self.messages("--no-merges", "HEAD", limit=_RECENT)

    def files_of(self, commits: Sequence[str]) -> dict[str, list[str]]:
        """The files that each commit changed. A merge has none."""
        if new := [commit for commit in commits if commit not in self._files]:
            self._files |= self._changed_by(new)
        return {commit: self._files.get(commit, []) for commit in commits}

    def _changed_by(self, commits: Sequence[str], *paths: str) -> dict[str, list[str]]:
        stdin = "".join(f"{commit}\n" for commit in commits)
        output = self.git.run("diff-tree", "--stdin", *NAMES_ONLY, "--", *paths, stdin=stdin, may_fail=True)
        files: dict[str, list[str]] = {commit: [] for commit in commits}
        fields, commit = iter((output or "").split("\0")), ""
        for field in fields:
            if field.startswith(":"):
                files[commit].append(next(fields))
            else:
                commit = field
        return files

    def ever_had(self, paths: Collection[str]) -> set[str]:
        """Which of these paths a recent commit on any branch changed."""
        changed = self._changed_by(self._on_any_branch, *paths) if paths and self._on_any_branch else {}
        return {path for files in changed.values() for path in files}

    @once
    def _on_any_branch(self) -> list[str]:
        return (self.git.run("rev-list", "--all", "-n", str(MAX_COMMITS), may_fail=True) or "").split()

    def last_commits(self, paths: Collection[str]) -> dict[str, LastCommit]:
        """The newest commit of each file that git tracks."""
        with self._last_commits_lock:
            if new := [path for path in paths if path not in self._last_commits]:
                self._last_commits |= dict.fromkeys(new)
                self._ask_for_last_commits(new)
        return {path: last for path in paths if (last := self._last_commits[path])}

    def _ask_for_last_commits(self, paths: list[str]) -> None:
        folders = list({path.rpartition("/")[0] or path for path in paths})
        scope = paths if len(paths) < _MAX_NAMED else folders
        # An untracked file would cost a walk through the whole history.
        listed = self.git.run("ls-tree", "-r", "-z", "--name-only", "HEAD", "--", *scope, may_fail=True)
        tracked = set((listed or "").split("\0")).intersection(paths)
        if len(tracked) > _MAX_SINGLE:
            self._find_last_commits(tracked, scope, _MAX_DATED)
        elif tracked:
            together(*(partial(self._find_last_commits, {path}, [path], 1) for path in tracked))

    def _find_last_commits(self, wanted: set[str], scope: list[str], limit: int) -> None:
        flags = ("--format=%x01%H %ct", "--name-status", "--no-renames", "-z", "-n", str(limit))
        for record in (self.git.run("log", *flags, "--", *scope, may_fail=True) or "").split("\x01")[1:]:
            header, *fields = record.split("\0")
            commit, time = header.split()
            for change, path in zip(fields[::2], fields[1::2], strict=False):
                if path in wanted and not self._last_commits[path]:
                    added_it = change.strip() == "A"
                    self._last_commits[path] = LastCommit(commit=commit, time=float(time), added_it=added_it)

    def blame(self, path: str, last: LastCommit) -> dict[bytes, tuple[float, str]]:
        """By the stripped text of each line of a committed file: the time and id of the commit that wrote it."""
        since = _date(last.time - _BLAME_DEPTH)
        flags = ("--porcelain", "--no-textconv", "--ignore-revs-file=", f"--since={since}")
        output = self.git.raw("blame", *flags, last.commit, "--", path, may_fail=True) or b""
        origins: dict[bytes, tuple[float, str]] = {}
        times: dict[str, float] = {}
        commit = ""
        for line in output.split(b"\n"):
            if line.startswith(b"\t"):
                text = line[1:].removeprefix(BOM_UTF8).strip()
                origin = (times[commit], commit)
                origins[text] = max(origin, origins.get(text, origin))
            elif line.startswith(b"committer-time "):
                times[commit] = float(line.split()[1])
            elif line.find(b" ") == len(last.commit):
                commit = line.partition(b" ")[0].decode()
        return origins

    @once
    def moves(self) -> list[Move]:
        """Where HEAD has been in this clone, newest first."""
        flags = ("--walk-reflogs", "--date=unix", "--format=%H %gd %gs", "-n", str(_MAX_MOVES))
        output = self.git.run("log", *flags, "HEAD", "--", may_fail=True) or ""
        rows = re.findall(r"(?m)^(\w+) HEAD@\{(\d+)\} (commit)?", output)
        return [Move(commit, float(time), bool(action)) for commit, time, action in rows]

    def was_committed_here(self, commit: str) -> bool:
        return any(move.is_commit and move.commit == commit for move in self.moves)

    def _happened_by(self, move: Move, time: float) -> bool:
        if not move.time <= time < move.time + 1:
            return move.time < time
        # Git counts whole seconds. The time of the commit's own file tells on which side of the moment it fell.
        return all(mtime(folder / move.commit[:2] / move.commit[2:]) <= time for folder in self._objects)

    @once
    def _objects(self) -> list[Path]:
        return self.git.paths_of("objects")

    def is_still_since(self, time: float) -> bool:
        """Whether HEAD is known not to have moved since."""
        return bool(self.moves) and self._happened_by(self.moves[0], time)

    def head_at(self, time: float) -> str:
        """The commit that was checked out at a moment, or else the newest of that time. Empty if there was none."""
        moved = next((move.commit for move in self.moves if self._happened_by(move, time)), "")
        return moved or self.newest_before(time)

    def newest_before(self, time: float) -> str:
        found = self.messages("--first-parent", f"--before={_date(time - 1)}", "HEAD", limit=1)
        return found[0].commit.id if found else ""


def _date(time: float) -> str:
    return f"@{max(0, int(time))} +0000"


def _message(record: str) -> Message:
    commit, time, parents, text = record.split("\x01", 3)
    return Message(Commit(commit, text.partition("\n")[0], float(time)), text, " " in parents)
