"""One look at a worktree: its code state, and how that differs from earlier ones. Answers are cached."""

import os
from collections.abc import Collection, Iterable, Iterator
from functools import cache, cached_property, partial
from pathlib import Path
from threading import Lock

from lastgood.concurrency import once
from lastgood.discovery.recognition import is_telling
from lastgood.discovery.search import DEPENDENCIES, walk_files
from lastgood.files import inside, mtime
from lastgood.git import Git
from lastgood.model.code_state import CodeState
from lastgood.paths import PROSE_SUFFIXES, may_be_checkpoint
from lastgood.repo.log import NAMES_ONLY, Log
from lastgood.repo.status import Status, Worktree

_MAX_CHANGED = 5000  # with more changed files than this, the code state counts as unknown
_MAX_UNPUSHED = 50  # commits that are searched for code
_AGENT_FILES = (".claude/", ".codex/", ".gemini/", ".agents/", ".opencode/", ".lastgood.toml")

type Diff = dict[str, tuple[str, str]]  # by path: the blob then and at HEAD, or "" for none


class Code:
    def __init__(self, worktree: Worktree, checkpoints: Collection[str] = ()) -> None:
        self.worktree, self.checkpoints = worktree, checkpoints
        self.git, self.root, self.log = worktree.git, worktree.git.root, Log(worktree.git)
        self._is_named_as_checkpoint = cache(partial(_is_named_as_checkpoint, self.root))
        self._diffs: dict[str, Diff | None] = {}
        self._diffs_lock = Lock()

    def is_checkpoint(self, path: str) -> bool:
        return path in self.checkpoints or self._is_named_as_checkpoint(path)

    def is_code(self, path: str) -> bool:
        """Anything but a checkpoint or an agent's settings."""
        return not (path.startswith(_AGENT_FILES) or self.is_checkpoint(path))

    @property
    def problem(self) -> str:
        """Why git could not answer, here or in a submodule. Empty if it always could."""
        inner = (f"{code.problem} in {path}" for path, code in self.submodules.items() if code.problem)
        return self.git.problem or next(inner, "")

    @property
    def head(self) -> str:
        return self.worktree.status.head if self.worktree.status else ""

    @property
    def branch(self) -> str:
        """As `Git.branch`, without a question of its own."""
        return self.worktree.status.branch if self.worktree.status else self.git.branch()

    @property
    def dirty_paths(self) -> tuple[str, ...] | None:
        """Every path that differs from HEAD or is untracked, code or not. None where git cannot say."""
        status = self.worktree.status
        return None if status is None else tuple(dict.fromkeys((*status.tracked, *status.untracked)))

    def is_untracked(self, path: str) -> bool:
        return self.worktree.status is not None and path in self.worktree.status.untracked

    def is_modified(self, path: str) -> bool:
        """Whether a file differs from HEAD or is untracked. It may be, where git cannot say."""
        status = self.worktree.status
        return status is None or path in status.tracked or path in status.untracked

    @cached_property
    def submodules(self) -> dict[str, Code]:
        """The submodules that are checked out, by path."""
        folders = {path: (self.root / path).resolve() for path in self.worktree.submodule_paths}
        return {
            path: Code(Worktree(Git(folder, self.git.deadline)))
            for path, folder in folders.items()
            if folder != self.root and inside(folder, self.root) and (folder / ".git").exists()
        }

    @once
    def state(self) -> CodeState | None:
        status = self.worktree.status
        if status is None:
            return None
        new = [path for path in status.untracked if DEPENDENCIES.isdisjoint(path.split("/"))]
        untracked = [path for path in new if self.is_code(path) and path not in status.tracked]
        paths = [*filter(self.is_code, status.tracked), *untracked]
        if len(paths) > _MAX_CHANGED:
            self.git.problem = f"git lists more than {_MAX_CHANGED:,} changed files, too many to compare"
            return None
        contents = self.worktree.contents(paths)
        filtered = self.worktree.filtered_contents()
        for folder, submodule in self.submodules.items():
            if contents is None or (inner := submodule.state) is None:
                return None
            if folder in contents:
                contents[folder] = inner.head
            contents |= {f"{folder}/{path}": content for path, content in inner.changed.items()}
            filtered |= {f"{folder}/{path}": content for path, content in inner.filtered.items()}
            untracked += [f"{folder}/{path}" for path in inner.untracked]
        if contents is None:
            return None
        return CodeState(
            head=status.head,
            changed={
                _storable(path): blob for path, blob in contents.items() if blob != status.tracked.get(path)
            },
            branch=_storable(status.branch),
            untracked=tuple(map(_storable, untracked)),
            unpushed=self._is_unpushed(status),
            filtered={_storable(path): content for path, content in filtered.items()},
        )

    def _is_unpushed(self, status: Status) -> bool | None:
        """Whether commits that change code are on no remote. None where there is no remote to ask about."""
        if status.is_pushed:
            return False
        if not (status.head and self.git.has_remote):
            return None
        flags = ("--format=", "--name-only", "-z", "--no-renames", "-n", str(_MAX_UNPUSHED))
        output = self.git.run("log", *flags, "HEAD", "--not", "--remotes", "--", may_fail=True)
        return (
            None if output is None else any(self.is_code(path) for path in output.split("\0") if path.strip())
        )

    def last_worked_on(self) -> float:
        """When the code was last edited or committed here. A clone, a pull or a checkout does not count."""
        edits = [mtime(self.root / path) for path in (self.state.changed if self.state else ())]
        return max([0.0, *edits, *(move.time for move in self.log.moves if move.is_commit)])

    def touched(self, path: str) -> float:
        """When a file last changed or, if it is not there, the latest that it can have been removed."""
        at = self.root / path
        return next(filter(None, map(mtime, (at, *at.parents))), 0.0)

    @once
    def listing(self) -> str:
        """Every file's path, between newlines. Searching one string is far quicker than a loop over paths."""
        listed = self.git.run("ls-files", "-z", *(["--recurse-submodules"] if self.submodules else []))
        tracked = "\n".join(walk_files(self.root)) if listed is None else listed[:-1].replace("\0", "\n")
        return "\n".join(["", tracked, *(self.state.untracked if self.state else ()), ""])

    @cached_property
    def is_shallow(self) -> bool:
        return self.git.run("rev-parse", "--is-shallow-repository") == "true\n"

    def commit_times(self, paths: Collection[str]) -> dict[str, float]:
        """When each tracked, unmodified file was last committed. A checkout's write times say nothing."""
        self.worktree.start()
        commits = self.log.last_commits([path for path in paths if not os.path.isabs(path)])
        return {path: commit.time for path, commit in commits.items() if not self.is_modified(path)}

    def prepare(self, commits: Iterable[str]) -> None:
        """Ask for the differences between HEAD and several commits in one call."""
        with self._diffs_lock:
            wanted = [
                one for one in dict.fromkeys(commits) if one and one != self.head and one not in self._diffs
            ]
            if wanted and self.head:
                self._diffs |= dict.fromkeys(wanted) | self._ask_for_diffs(wanted)

    def _ask_for_diffs(self, commits: list[str]) -> dict[str, Diff]:
        flags = ("--stdin", "--always", "--ignore-submodules=none", *NAMES_ONLY)
        pairs = "".join(f"{commit} {self.head}\n" for commit in commits)
        fields = iter((self.git.run("diff-tree", *flags, stdin=pairs, may_fail=True) or "").split("\0"))
        diffs: dict[str, Diff] = {}
        diff: Diff = {}
        for field in fields:
            if field.startswith(":"):
                now, then = (blob if blob.strip("0") else "" for blob in field.split()[2:4])
                diff[_storable(next(fields))] = (then, now)
            elif field:
                diff = diffs[field] = {}
        return diffs

    def diff(self, commit: str) -> Diff | None:
        """How HEAD differs from a commit. None if that is not in this clone."""
        if commit == self.head:
            return {}
        self.prepare([commit])
        return self._diffs.get(commit)

    def changed_since(self, then: CodeState) -> frozenset[str] | None:
        """The files whose content differs from an earlier state. None if that cannot be known."""
        return self._compare(then, self.state.filtered) if self.state else None

    def changed_since_commit(self, commit: str) -> frozenset[str] | None:
        return self._compare(CodeState(head=commit, changed={}), {})

    def _compare(self, then: CodeState, filtered: dict[str, str]) -> frozenset[str] | None:
        diff, now = self.diff(then.head), self.state
        if diff is None or now is None:
            return None
        before, after = then.changed | then.filtered, now.changed | filtered
        changed = set()
        for path in diff.keys() | then.changed.keys() | after.keys():
            blob_then, blob_at_head = diff.get(path, (None, None))
            if before.get(path, blob_then) != after.get(path, blob_at_head) and self.is_code(path):
                changed.add(path)
        for folder in changed & self.submodules.keys():
            inner = set(self._changed_in_submodule(folder, then, diff))
            changed = {path for path in changed if not f"{path}/".startswith(f"{folder}/")} | inner
        return frozenset(changed)

    def _changed_in_submodule(self, folder: str, then: CodeState, diff: Diff) -> Iterator[str]:
        """A submodule is at another commit. Compare its content, since committing the work there is no change."""
        submodule, status = self.submodules[folder], self.worktree.status
        recorded = diff[folder][0] if folder in diff else status and status.moved_submodules.get(folder)
        head = then.changed.get(folder) or recorded
        prefix = f"{folder}/"
        changed, filtered = (
            {path.removeprefix(prefix): content for path, content in files.items() if path.startswith(prefix)}
            for files in (then.changed, then.filtered)
        )
        inner = (
            submodule.changed_since(CodeState(head=head, changed=changed, filtered=filtered))
            if head
            else None
        )
        return iter([folder] if inner is None else [prefix + path for path in inner])


def _is_named_as_checkpoint(root: Path, path: str) -> bool:
    """Or as the temporary file of a save. A data file counts only if its name leaves little doubt."""
    if may_be_checkpoint(path) and (path.lower().endswith(PROSE_SUFFIXES) or is_telling(root / path)):
        return True
    return ".lastgood-" in path


def _storable(name: str) -> str:
    """The store keeps JSON, which cannot hold the bytes of a name that is not UTF-8."""
    return name if name.isascii() else name.encode(errors="replace").decode()
