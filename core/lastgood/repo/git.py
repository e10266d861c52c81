"""Read-only git that takes no lock, and runs no program named in a repository's settings."""

import os
import re
from functools import cached_property
from pathlib import Path

from lastgood.files import read_text

_SAFE = f"""git --no-pager --no-optional-locks -c core.fsmonitor=false -c core.hooksPath={os.devnull}
    -c log.showSignature=false -c log.follow=false -c core.quotePath=false -c color.ui=false""".split()
_INHERITED = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
)
_TIMEOUT = 20


def worktree_of(path: Path) -> Path | None:
    return next((folder for folder in (path, *path.parents) if (folder / ".git").exists()), None)


class Git:
    def __init__(self, root: Path) -> None:
        self.root = root

    @cached_property
    def folder(self) -> Path:
        """This worktree's own git folder."""
        folder = self.root / ".git"
        link = read_text(folder).removeprefix("gitdir:").strip()
        return (self.root / link).resolve() if link else folder

    @cached_property
    def common(self) -> Path:
        """The git folder that all worktrees share."""
        return (self.folder / read_text(self.folder / "commondir").strip()).resolve()

    def worktrees(self) -> list[Path]:
        """The main checkout, then the linked ones."""
        linked = self.common / "worktrees"
        names = sorted(os.listdir(linked)) if os.path.isdir(linked) else []
        links = [read_text(linked / name / "gitdir").strip() for name in names]
        main = self.common.parent if self.common.name == ".git" else self.root
        return [
            main,
            *(Path(link).parent for link in links if os.path.isabs(link) and os.path.isfile(link)),
        ]

    def branch(self) -> str:
        return read_text(self.folder / "HEAD").strip().partition("ref: refs/heads/")[2]

    def raw(self, *arguments: str, stdin: str = "", fine: tuple[int, ...] = (0,)) -> bytes | None:
        """The output, or None if git is missing, fails or takes too long."""
        import subprocess

        environment = {name: value for name, value in os.environ.items() if name not in _INHERITED}
        environment |= {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_TERMINAL_PROMPT": "0"}
        environment["GIT_LITERAL_PATHSPECS"] = "0" if arguments[0] == "check-ignore" else "1"
        try:
            done = subprocess.run(
                (*_SAFE, *arguments),
                cwd=self.root,
                env=environment,
                input=os.fsencode(stdin),
                capture_output=True,
                timeout=_TIMEOUT,
            )
        except OSError, ValueError, subprocess.TimeoutExpired:
            return None
        return done.stdout if done.returncode in fine else None

    def run(self, *arguments: str, stdin: str = "", fine: tuple[int, ...] = (0,)) -> str | None:
        output = self.raw(*arguments, stdin=stdin, fine=fine)
        return None if output is None else output.decode(errors="surrogateescape")

    @cached_property
    def _no_filters(self) -> list[str] | None:
        keys = self.run("config", "-z", "--name-only", "--get-regexp", r"^filter\.", fine=(0, 1))
        if keys is None or "=" in keys:  # such a name cannot be overridden
            return None
        names = {key.rpartition(".")[0] for key in keys.split("\0") if key}
        return [
            part
            for name in names
            for setting in ("clean=", "process=", "required=false")
            for part in ("-c", f"{name}.{setting}")
        ]

    def run_on_files(self, *arguments: str, stdin: str = "") -> str | None:
        """For commands that read the working tree, which would pass it through the repository's filters."""
        return None if self._no_filters is None else self.run(*self._no_filters, *arguments, stdin=stdin)

    def file_history(self, path: str) -> list[tuple[str, float]]:
        """The commits that wrote a file, newest first, with their times."""
        output = (
            self.run("log", "--format=%H %ct", "--diff-filter=AM", "--no-patch", "-n", "2000", "--", path)
            or ""
        )
        return [(commit, float(time)) for commit, time in re.findall(r"(\w{40,}) (\d+)", output)]

    def file_at(self, commit: str, path: str) -> bytes | None:
        return (
            self.raw("cat-file", "blob", f"{commit}:{path}")
            if re.fullmatch("[0-9a-f]{4,64}", commit)
            else None
        )

    def describe(self, commit: str) -> str:
        """A commit's subject, date and files. `commit` is hexadecimal."""
        shown = ("--format=%h %s%n%an, %ad", "--date=iso", "--name-status", "--no-ext-diff", "--no-textconv")
        return self.run("log", "-1", *shown, f"{commit}^{{commit}}", "--") or ""
