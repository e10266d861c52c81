"""One look at a worktree: its code state, and how that differs from earlier ones. Answers are cached."""

import os
import re
import stat
from collections.abc import Collection, Iterable
from functools import cached_property
from pathlib import Path

from lastgood.discovery.recognition import is_telling
from lastgood.discovery.search import DEPENDENCIES, walk_files
from lastgood.files import mtime, read_text
from lastgood.model.code_state import CodeState
from lastgood.paths import may_be_checkpoint
from lastgood.repo.git import Git

MAX_CHANGED = 5000  # with more changed files than this, the code state counts as unknown
_MAX_HASHED = 20_000_000
_LOG = 3000
_AGENT_FOLDERS = (".claude/", ".codex/", ".gemini/", ".agents/", ".lastgood.toml")

Diff = dict[str, tuple[str, str]]  # by path: the blob then and at HEAD


class Code:
    def __init__(self, root: Path, checkpoints: Collection[str] = (), deadline: float | None = None) -> None:
        self.root, self.checkpoints = root, checkpoints
        self.git = Git(root, deadline)
        self.tracked = os.path.exists(os.path.join(root, ".git"))
        self.only_commits: dict[str, tuple[str, float]] = {}  # for files that one commit wrote whole
        self._diffs: dict[str, Diff | None] = {}

    def is_code(self, path: str) -> bool:
        if path in self.checkpoints or path.startswith(_AGENT_FOLDERS) or ".lastgood-" in path:
            return False
        if not may_be_checkpoint(path):
            return True
        is_note = path.lower().endswith((".md", ".txt")) or is_telling(self.at(path))
        return not is_note

    def at(self, path: str) -> Path:
        return self.root / os.fsdecode(path.encode(errors="surrogateescape"))

    @cached_property
    def _status(self) -> tuple[dict[str, str], dict[str, str | None]] | None:
        """The branch headers, and by changed path its blob at HEAD (None if untracked)."""
        flags = ("--porcelain=v2", "--branch", "-z", "-uall", "--no-renames", "--ignore-submodules=all")
        output = self.git.run_on_files("status", *flags) if self.tracked else None
        if output is None:
            return None
        headers: dict[str, str] = {}
        paths: dict[str, str | None] = {}
        for record in output.split("\0"):
            fields = record.split(" ", {"#": 2, "1": 8, "u": 10}.get(record[:1], 1))
            if fields[0] == "#":
                headers[fields[1]] = fields[-1]
            elif fields[0] == "?":
                paths.setdefault(fields[1], None)
            elif record:
                paths[fields[-1]] = fields[6] if fields[0] == "1" else "?"
        return headers, paths

    @property
    def head(self) -> str:
        return self._status[0].get("branch.oid", "").replace("(initial)", "") if self._status else ""

    @property
    def dirty_paths(self) -> tuple[str, ...] | None:
        """Every path that differs from HEAD or is untracked, code or not. None where git cannot say."""
        return None if self._status is None else tuple(self._status[1])

    def is_modified(self, path: str) -> bool:
        return not self._status or path in self._status[1]

    def is_untracked(self, path: str) -> bool:
        return os.path.isabs(path) or (self._status is not None and self._status[1].get(path, "") is None)

    @cached_property
    def state(self) -> CodeState | None:
        if self._status is None:
            return None
        headers, at_head = self._status
        paths = [
            path
            for path, blob in at_head.items()
            if self.is_code(path) and (blob or DEPENDENCIES.isdisjoint(path.split("/")))
        ]
        blobs = self._blobs(paths) if len(paths) <= MAX_CHANGED else None
        if blobs is None:
            return None
        changed = {_storable(path): blob for path, blob in blobs.items() if blob != at_head[path]}
        untracked = tuple(_storable(path) for path in paths if at_head[path] is None)
        return CodeState(self.head, changed, self.git.branch(), untracked, self._unpushed(headers))

    def _blobs(self, paths: list[str]) -> dict[str, str] | None:
        blobs, hashed = {}, []
        for path in paths:
            try:
                found = os.lstat(self.at(path))
            except OSError:
                blobs[path] = ""
                continue
            if (
                stat.S_ISREG(found.st_mode)
                and found.st_size < _MAX_HASHED
                and path.isprintable()
                and path[0] != '"'
            ):
                hashed.append(path)
            else:
                blobs[path] = f"{found.st_size}:{found.st_mtime_ns}"
        output = (
            self.git.run_on_files("hash-object", "--stdin-paths", stdin="\n".join(hashed)) if hashed else ""
        )
        return None if output is None else blobs | dict(zip(hashed, output.split(), strict=False))

    def _unpushed(self, headers: dict[str, str]) -> bool | None:
        """Whether commits that change code are on no remote. None where there is no remote to ask about."""
        if headers.get("branch.ab", "").startswith("+0 "):
            return False
        if not self.head or "[remote " not in read_text(self.git.common / "config"):
            return None
        output = self.git.run(
            "log", "--format=", "--name-only", "-z", "--no-renames", "-n", "50", "HEAD", "--not", "--remotes"
        )
        return (
            None if output is None else any(self.is_code(path) for path in output.split("\0") if path.strip())
        )

    @cached_property
    def moved(self) -> float:
        """When the code was last worked on here. A clone, a pull or a switch of branch is where work resumes."""
        changed = self.state.changed if self.state else ()
        committed = (when for _, when, action in self.reflog if action.startswith("commit"))
        return max([0.0, *committed, *(mtime(self.at(path)) for path in changed)])

    @cached_property
    def files(self) -> list[str]:
        listed = self.git.run("ls-files", "-z") if self.tracked else None
        return walk_files(self.root) if listed is None else listed.split("\0")[:-1]

    def ever_had(self, paths: Collection[str]) -> set[str] | None:
        """Which of these paths some commit on some branch has."""
        flags = ("--all", "--full-history", "--format=", "--name-only", "-z", "--no-renames")
        output = self.git.run("log", *flags, "--", *paths) if self.head and paths else ""
        return None if output is None else set(output.split("\0"))

    @cached_property
    def shallow(self) -> bool:
        return os.path.exists(os.path.join(self.git.common, "shallow"))

    @cached_property
    def log(self) -> list[tuple[str, float, str]]:
        """Recent commits, newest first: id, time and message."""
        output = (
            self.git.run("log", "-z", "-n", str(_LOG), "--format=%H %ct %B") if self.tracked else ""
        ) or ""
        return [
            (commit, float(time), text)
            for commit, time, text in (row.split(" ", 2) for row in output.split("\0") if row)
        ]

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {commit[0]: position for position, commit in enumerate(self.log)}

    def commits_since(self, commit: str) -> int:
        return 0 if commit == self.head else self._positions.get(commit, 0)

    @cached_property
    def reflog(self) -> list[tuple[str, float, str]]:
        """Where HEAD has been in this clone, oldest first: id, time and why."""
        text = read_text(self.git.folder / "logs/HEAD")[-500_000:]
        return [
            (commit, float(time), why)
            for commit, time, why in re.findall(r"(?m)^\w+ (\w+) .*> (\d+) \S+\t?(.*)", text)
        ]

    def still_since(self, time: float) -> bool:
        """Whether HEAD has not moved since."""
        return 0 < mtime(self.git.folder / "logs/HEAD") <= time

    def head_at(self, time: float) -> str | None:
        if self.still_since(time) or not self.head:
            return self.head
        for commit, moved, _ in reversed(self.reflog):
            # Git counts whole seconds. The commit's own file tells on which side of the moment it fell.
            made = mtime(self.git.common / "objects" / commit[:2] / commit[2:])
            if moved + 1 <= time or (moved <= time and made <= time):
                return commit
        return next((commit for commit, made, _ in self.log if made + 1 <= time), None)

    def prepare(self, commits: Iterable[str]) -> None:
        """Ask for the differences between HEAD and several commits in one call."""
        wanted = [
            commit
            for commit in dict.fromkeys(commits)
            if commit and commit != self.head and commit not in self._diffs
        ]
        if not (wanted and self.head):
            return
        self._diffs |= dict.fromkeys(wanted)
        flags = ("--stdin", "-r", "-z", "--always", "--no-renames", "--no-ext-diff", "--no-textconv")
        fields = iter(
            (
                self.git.run(
                    "diff-tree", *flags, stdin="".join(f"{commit} {self.head}\n" for commit in wanted)
                )
                or ""
            ).split("\0")
        )
        diff: Diff = {}
        for field in fields:
            if field.startswith(":"):
                now, then = (blob if blob.strip("0") else "" for blob in field.split()[2:4])
                diff[_storable(next(fields))] = (then, now)
            elif field:
                diff = self._diffs[field] = {}

    def diff(self, commit: str) -> Diff | None:
        if commit == self.head:
            return {}
        self.prepare([commit])
        return self._diffs.get(commit)

    def changed_since(self, then: CodeState) -> frozenset[str] | None:
        """The files whose content differs from an earlier state. None if that cannot be known."""
        diff, now = self.diff(then.head), self.state
        if diff is None or now is None:
            return None
        changed = set()
        for path in diff.keys() | then.changed.keys() | now.changed.keys():
            old, new = diff.get(path, ("same", "same"))
            if then.changed.get(path, old) != now.changed.get(path, new) and self.is_code(path):
                changed.add(path)
        return frozenset(changed)

    def last_commits(self, paths: Collection[str]) -> dict[str, float]:
        """When each tracked, unmodified file was last committed. A checkout's write times say nothing."""
        wanted = {path for path in paths if not os.path.isabs(path) and not self.is_modified(path)}
        if not wanted or not self.head:
            return {}
        scope = wanted if len(wanted) < 100 else {os.path.dirname(path) or path for path in wanted}
        if len(wanted) == 1 and not self.git.run("ls-files", "--", *wanted):
            return {}  # an ignored file would cost a walk through the whole history
        flags = (
            "--format=%x01%H %ct",
            "--name-status",
            "--no-renames",
            "-z",
            "-n",
            "1" if len(wanted) == 1 else str(_LOG),
        )
        times: dict[str, float] = {}
        for record in (self.git.run("log", *flags, "--", *scope) or "").split("\x01")[1:]:
            header, *fields = record.split("\0")
            commit, time = header.split()
            for how, name in zip(fields[::2], fields[1::2], strict=False):
                if name in wanted and name not in times:
                    times[name] = float(time)
                    self.only_commits |= {name: (commit, float(time))} if how.strip() == "A" else {}
        return times


def _storable(path: str) -> str:
    return path if path.isascii() else path.encode(errors="replace").decode()
