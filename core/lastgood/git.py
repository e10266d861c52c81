"""Read-only git that takes no lock, and runs no program named in a repository's settings."""

import os
import time
from functools import cached_property
from pathlib import Path
lazy import subprocess

from lastgood.concurrency import once

UNKNOWN_BRANCH = "?"  # no branch can have this name
_CALL_SECONDS = 20
_QUICK_SECONDS = 2
SAFE_COMMAND = f"""git --no-pager --no-optional-locks -c core.fsmonitor=false -c core.hooksPath={os.devnull}
    -c log.showSignature=false -c log.follow=false -c log.showRoot=true -c core.quotePath=false
    -c color.ui=false -c color.grep=false -c color.diff=false -c i18n.logOutputEncoding=UTF-8""".split()
# These would point git at another repository, or change how it reads paths.
_DROPPED = frozenset(
    """GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_COMMON_DIR GIT_OBJECT_DIRECTORY GIT_PREFIX GIT_CONFIG
    GIT_GLOB_PATHSPECS GIT_NOGLOB_PATHSPECS GIT_ICASE_PATHSPECS GIT_DIFF_OPTS""".split()
)
_OFFLINE = frozendict(GIT_NO_LAZY_FETCH="1", GIT_ALLOW_PROTOCOL="", GIT_TERMINAL_PROMPT="0")


def safe_environment() -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if name not in _DROPPED}
    return {**kept, **_OFFLINE, "GIT_LITERAL_PATHSPECS": "1"}


def worktree_of(path: Path) -> Path | None:
    return next((folder for folder in (path, *path.parents) if (folder / ".git").exists()), None)


def main_worktree(root: Path) -> Path:
    """The checkout that a linked worktree belongs to. Any other folder is its own."""
    return worktrees(root)[0] if (root / ".git").is_file() else root


def worktrees(root: Path) -> list[Path]:
    """The main checkout, then the linked ones."""
    if not ((root / ".git").is_file() or (root / ".git/worktrees").is_dir()):
        return [root]
    git = Git(root, deadline=time.monotonic() + _QUICK_SECONDS)
    lines = (git.run("worktree", "list", "--porcelain") or "").split("\n")
    listed = [Path(line.removeprefix("worktree ")) for line in lines if line.startswith("worktree ")]
    # Git names its own folder as the main checkout of a submodule or a bare repository.
    checkouts = [path.resolve() for path in listed if (path / ".git").exists()]
    is_main_listed = bool(listed) and (listed[0] / ".git").exists()
    return list(dict.fromkeys(checkouts if is_main_listed else [root, *checkouts]))


class Git:
    """Git in one worktree. After a call fails or runs out of time, `problem` says why."""

    def __init__(self, root: Path, deadline: float | None = None) -> None:
        """`deadline` is the `time.monotonic()` by which every call must have ended."""
        self.root, self.deadline = root, deadline
        self.is_repository = (root / ".git").exists()
        self.problem = ""
        self._has_given_up = False

    def raw(
        self,
        *arguments: str,
        stdin: str = "",
        fine: tuple[int, ...] = (0,),
        may_fail: bool = False,
        pathspec_magic: bool = False,
    ) -> bytes | None:
        """The output, or None. `may_fail` is for questions about objects that this clone may not have."""
        if self._has_given_up or not self.is_repository:
            return None
        seconds = _CALL_SECONDS if self.deadline is None else self.deadline - time.monotonic()
        if seconds <= 0:
            return self._give_up("git took too long to answer")
        environment = safe_environment() | ({"GIT_LITERAL_PATHSPECS": "0"} if pathspec_magic else {})
        try:
            done = subprocess.run(
                (*SAFE_COMMAND, *arguments),
                cwd=self.root,
                env=environment,
                input=os.fsencode(stdin),
                capture_output=True,
                timeout=seconds,
            )
        except subprocess.TimeoutExpired:
            return self._give_up("git took too long to answer")
        except FileNotFoundError:
            return self._give_up("git is not installed, or not on PATH")
        except (OSError, ValueError) as error:
            return self._give_up(f"git could not be started ({error})")
        if done.returncode in fine:
            return done.stdout
        if not may_fail:
            self.problem = self.problem or f"git failed ({_reason(done.stderr, done.returncode)})"
        return None

    def _give_up(self, problem: str) -> bytes | None:
        self._has_given_up, self.problem = True, self.problem or problem
        return None

    def run(
        self,
        *arguments: str,
        stdin: str = "",
        fine: tuple[int, ...] = (0,),
        may_fail: bool = False,
        pathspec_magic: bool = False,
    ) -> str | None:
        output = self.raw(
            *arguments, stdin=stdin, fine=fine, may_fail=may_fail, pathspec_magic=pathspec_magic
        )
        return None if output is None else output.decode(errors="surrogateescape")

    @once
    def _setting_names(self) -> list[str] | None:
        wanted = r"^(filter\..*\.(clean|smudge|process|required)|remote\..*\.url)$"
        names = self.run("config", "-z", "--name-only", "--get-regexp", wanted, fine=(0, 1))
        return None if names is None else names.split("\0")[:-1]

    @property
    def has_remote(self) -> bool:
        return any(name.startswith("remote.") for name in self._setting_names or ())

    @property
    def filters(self) -> list[str]:
        """The names of the content filters that are set up here."""
        settings = (name for name in self._setting_names or () if name.startswith("filter."))
        return sorted({name.removeprefix("filter.").rpartition(".")[0] for name in settings})

    def run_on_files(self, *arguments: str, stdin: str = "", may_fail: bool = False) -> str | None:
        """For commands that read or write the working tree, which would pass it through the filters."""
        if self._setting_names is None:
            return None
        if any("=" in name for name in self.filters):
            self.problem = "git has a filter with `=` in its name, which cannot be turned off"
            return None
        settings = ("clean=", "smudge=", "process=", "required=false")
        off = [part for name in self.filters for one in settings for part in ("-c", f"filter.{name}.{one}")]
        return self.run(*off, *arguments, stdin=stdin, may_fail=may_fail)

    @cached_property
    def _branch(self) -> str:
        name = self.run("symbolic-ref", "-q", "HEAD", fine=(0, 1)) if self.is_repository else ""
        return UNKNOWN_BRANCH if name is None else name.strip().removeprefix("refs/heads/")

    def branch(self) -> str:
        """Empty on a detached HEAD and outside a repository. UNKNOWN_BRANCH where git cannot say."""
        return self._branch

    def is_on_branch(self, name: str) -> bool:
        """Whether a stored `branch()` may be the one that is checked out. What is not known counts as a match."""
        unknown = (UNKNOWN_BRANCH, ".invalid")  # schema 1 stores have the second for reftable repositories
        return name in unknown or self.branch() in (name, UNKNOWN_BRANCH)

    def paths_of(self, *names: str) -> list[Path]:
        """Where git keeps these files of its own."""
        output = self.run("rev-parse", *(part for name in names for part in ("--git-path", name)))
        return [self.root / line for line in (output or "").splitlines()]

    def watched_paths(self) -> list[Path]:
        """Git's files that change on a commit, a checkout or `git add`. Some of them may not exist."""
        return self.paths_of("HEAD", "index", "logs/HEAD", "reftable/tables.list")

    def file_history(self, path: str) -> list[tuple[str, float]]:
        """The commits that wrote a file, newest first, with their times."""
        flags = ("--format=%H %ct", "--diff-filter=AM", "--no-patch", "-n", "2000")
        rows = (self.run("log", *flags, "--", path, may_fail=True) or "").splitlines()
        return [(commit, float(time)) for commit, time in map(str.split, rows)]

    def file_at(self, commit: str, path: str) -> bytes | None:
        """A file's content in a commit, which is HEAD or an id."""
        if commit != "HEAD" and not is_object_id(commit):
            return None
        return self.raw("cat-file", "blob", f"{commit}:{path}", may_fail=True)


def is_object_id(name: str) -> bool:
    """Only such a name from a file may be given to git as a revision."""
    return len(name) >= 4 and not name.strip("0123456789abcdef")


def _reason(stderr: bytes, status: int) -> str:
    lines = stderr.decode(errors="replace").splitlines()
    fatal = [line.removeprefix("fatal: ") for line in lines if line.startswith("fatal: ")]
    return next(iter(fatal or lines), f"exit status {status}")[:200]
