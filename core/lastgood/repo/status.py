"""How a worktree differs from HEAD, and the content of the files that differ."""

import os
import re
import stat
from collections.abc import Collection

from msgspec import Struct

from lastgood.concurrency import in_background, once, together
from lastgood.git import Git

_SUBMODULE_MODE = "160000"
_MAX_HASHED = 20_000_000  # bytes; a larger file is known by its size and write time
_MAX_FILTERED = 300  # files under a content filter whose content is recorded
_INDEXED_SIZE = r"(?s)([^\0]*)\0.*?\n  size: (\d+)\t[^\n]*\n"


class Status(Struct, frozen=True, kw_only=True):
    head: str  # empty before the first commit
    branch: str  # empty on a detached HEAD
    is_pushed: bool  # its upstream has every commit
    tracked: dict[str, str]  # by changed path: its blob at HEAD, or "" if it has none
    untracked: tuple[str, ...]
    moved_submodules: dict[str, str]  # by path: its commit at HEAD


class Worktree:
    """The files of one checkout. No content filter is run, so a filtered file is known by its own bytes."""

    def __init__(self, git: Git) -> None:
        self.git, self._is_started = git, False

    def start(self) -> None:
        """Begin to ask for the status, for a caller that has other work to do first."""
        if self.git.is_repository and not self._is_started:
            self._is_started = True
            in_background(lambda: self.status)

    @once
    def _tracked_report(self) -> str | None:
        # To look inside a submodule, git would run that repository's filters. We look there ourselves.
        flags = ("--porcelain=v2", "--branch", "-z", "-uno", "--no-renames", "--ignore-submodules=dirty")
        return self.git.run_on_files("status", *flags)

    @once
    def _untracked_report(self) -> str | None:
        return self.git.run("ls-files", "-z", "--others", "--exclude-standard")

    @once
    def status(self) -> Status | None:
        if not self.git.is_repository:
            return None
        together(lambda: self._tracked_report, lambda: self._untracked_report)
        if self._tracked_report is None or self._untracked_report is None:
            return None
        headers, tracked, submodules, unstaged = {}, {}, {}, []
        for record in self._tracked_report.split("\0"):
            match record.split(" ", 10 if record.startswith("u") else 8):
                case ["#", name, *value]:
                    headers[name] = " ".join(value)
                case ["1", change, _, mode_at_head, _, _, blob, _, path]:
                    tracked[path] = blob if blob.strip("0") else ""
                    if mode_at_head == _SUBMODULE_MODE:
                        submodules[path] = blob
                    elif change == ".M":
                        unstaged.append(path)
                case ["u", *_, path]:
                    tracked[path] = "unmerged"
        for path in self._only_unfiltered(unstaged):
            del tracked[path]
        return Status(
            head=headers["branch.oid"].replace("(initial)", ""),
            branch=headers["branch.head"].replace("(detached)", ""),
            is_pushed=headers.get("branch.ab", "").startswith("+0 "),
            tracked=tracked,
            untracked=tuple(path.removesuffix("/") for path in self._untracked_report.split("\0")[:-1]),
            moved_submodules=submodules,
        )

    @once
    def _indexed_sizes(self) -> dict[str, int]:
        """The files that git passes through a filter, each with its size when it was last added or checked out."""
        names = [name for name in self.git.filters if re.fullmatch(r"[\w-]+", name)]
        if not names:
            return {}
        wanted = [f":(attr:filter={name})" for name in names]
        listed = self.git.run("ls-files", "-z", "--debug", "--", *wanted, pathspec_magic=True)
        return {path: int(size) for path, size in re.findall(_INDEXED_SIZE, listed or "")}

    def _only_unfiltered(self, modified: list[str]) -> list[str]:
        """Files that seem modified because their filter was not run: they still have the size that git recorded."""
        sizes = self._indexed_sizes if modified else {}
        return [path for path in modified if path in sizes and sizes[path] == self._size(path)]

    def _size(self, path: str) -> int | None:
        try:
            return (self.git.root / path).lstat().st_size
        except OSError:
            return None

    def filtered_contents(self) -> dict[str, str]:
        """An id for each filtered file, which tells a later edit from a mere `touch`.

        Where they are too many or too large to read, only those that may have been edited have one.
        """
        sizes = self._indexed_sizes
        if len(sizes) <= _MAX_FILTERED and sum(sizes.values()) <= _MAX_HASHED:
            return self.contents(sizes) or {}
        flagged = {record.split(" ", 8)[-1] for record in (self._tracked_report or "").split("\0")}
        return self.contents(flagged & sizes.keys()) or {}

    def contents(self, paths: Collection[str]) -> dict[str, str] | None:
        """An id for each file's content: its blob id where it can be had, and "" if the file is not there."""
        ids, hashed = {}, []
        for path in paths:
            try:
                info = (self.git.root / path).lstat()
            except OSError:
                ids[path] = ""
                continue
            is_small_file = stat.S_ISREG(info.st_mode) and info.st_size < _MAX_HASHED
            is_plain_name = path.isprintable() and not path.startswith('"')
            if is_small_file and is_plain_name and os.access(self.git.root / path, os.R_OK):
                hashed.append(path)
            else:
                ids[path] = f"{info.st_size}:{info.st_mtime_ns}"
        if not hashed:
            return ids
        # It fails if a file is removed meanwhile. Then the state is unknown, and git is not at fault.
        output = self.git.run_on_files("hash-object", "--stdin-paths", stdin="\n".join(hashed), may_fail=True)
        return None if output is None else ids | dict(zip(hashed, output.split(), strict=True))

    @once
    def submodule_paths(self) -> list[str]:
        """Every declared submodule, checked out or not."""
        if not (self.git.root / ".gitmodules").is_file():
            return []
        query = ("--file", ".gitmodules", "--no-includes", "--get-regexp", r"^submodule\..*\.path$")
        listed = self.git.run("config", "-z", *query, may_fail=True) or ""
        return [record.partition("\n")[2].rstrip("/") for record in listed.split("\0")[:-1]]
