"""Where the paths and commits that a checkpoint mentions lead."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property
from pathlib import Path

from lastgood.discovery.search import DEPENDENCIES
from lastgood.files import inside, read_file, relative
from lastgood.formatting import count
from lastgood.model.base import UserError
from lastgood.model.repository import Reference, Target
from lastgood.repo.code import Code

_GENERATED = DEPENDENCIES | {
    "out",
    "tmp",
    "output",
    "outputs",
    "artifacts",
    "generated",
    "logs",
    "reports",
    "runs",
}
_SOURCE = (
    ".py",
    ".ts",
    ".tsx",
    ".rs",
    ".go",
    ".java",
    ".kt",
    ".swift",
    ".rb",
    ".cs",
    ".cpp",
    ".php",
    ".dart",
    ".js",
    ".sh",
)
_MAX_ASKED = 3000  # paths in one question to git
_MAX_NAMESAKES = 20
_ELSEWHERE = Target("elsewhere")


def lines_of(code: Code, path: str) -> list[bytes] | None:
    """A cited file's lines, if it is a regular file inside the project."""
    real = code.at(path).resolve()
    try:
        return read_file(real)[0].removesuffix(b"\n").split(b"\n") if inside(real, code.root) else None
    except UserError:
        return None


class Resolver:
    """Puts each question to git once, for all references together, and keeps the answers."""

    def __init__(self, code: Code) -> None:
        self.code = code
        self._commits: dict[str, Target] = {}
        self._paths: dict[Path, dict[Reference, Target]] = defaultdict(dict)  # by the checkpoint's folder
        self._lengths: dict[str, int | None] = {}

    def resolve(self, folder: Path, references: Collection[Reference]) -> dict[Reference, Target]:
        """`folder` holds the checkpoint."""
        paths, commits = self._paths[folder], self._commits
        if new := [one for one in references if one.kind == "path" and one not in paths]:
            paths |= self._find_paths(folder, new)
        if names := {one.name for one in references if one.kind == "commit"} - commits.keys():
            commits |= dict.fromkeys(names, _ELSEWHERE) | self._find_commits(list(names))
        return {one: paths[one] if one.kind == "path" else commits[one.name] for one in references}

    def _find_paths(self, folder: Path, references: list[Reference]) -> dict[Reference, Target]:
        code = self.code
        homes = [
            "",
            *(relative(home, code.root) for home in (folder, folder.parent) if inside(home, code.root)),
        ]
        matches: dict[str, list[str]] = {}
        for name in {reference.name for reference in references}:
            tries = dict.fromkeys(
                os.path.normpath(os.path.join(home, name)).replace(os.sep, "/") for home in homes
            )
            matches[name] = [
                path for path in tries if not path.startswith("..") and os.path.lexists(code.at(path))
            ]
        lost = {
            name for name, found in matches.items() if not found and "." in name and not name.startswith("..")
        }
        for name in lost | {one.name for one in references if one.line and "/" not in one.name}:
            matches[name] += [path for path in self._endings(name) if path not in matches[name]]
        fates = self._fates(
            {one.name for one in references if one.firm and one.name in lost and not matches[one.name]}
        )
        return {
            one: self._reach(one, found) if (found := matches[one.name]) else fates.get(one.name, _ELSEWHERE)
            for one in references
        }

    def _reach(self, reference: Reference, found: list[str]) -> Target:
        """Whether a line is within any of the files that a name matches."""
        if reference.line and len(found) <= _MAX_NAMESAKES:
            for path in set(found) - self._lengths.keys():
                lines = lines_of(self.code, path)
                self._lengths[path] = None if lines is None else len(lines)
            lengths = [self._lengths[path] or max(reference.line, reference.end_line) for path in found]
            # A range's end is often a rough guess, so only one far out counts.
            if reference.line > max(lengths) or reference.end_line > 2 * max(lengths) + 20:
                return Target("short", found[lengths.index(max(lengths))], count(max(lengths), "line"))
        return Target("found", found[0] if len(found) == 1 or "/" in reference.name else "")

    @cached_property
    def _listing(self) -> str:
        """Every file's path, between newlines. Searching one string is far quicker than a loop over paths."""
        state = self.code.state
        return "\n".join(["", *self.code.files, *(state.untracked if state else ()), ""])

    @cached_property
    def _lower(self) -> str:
        lower = self._listing.lower()
        return lower if len(lower) == len(self._listing) else self._listing  # offsets must hold in both

    def _endings(self, name: str) -> Iterator[str]:
        """A bare name, or a path from a subfolder, is good if it matches somewhere, in any case."""
        parts = (name if self._lower is self._listing else name.lower()).split("/")
        ending, at = f"/{parts[-1]}\n", 0
        if f"\n{parts[-1]}\n" in self._lower and len(parts) == 1:
            yield name
        while (at := self._lower.find(ending, at + 1)) > 0:
            start, end = self._lower.rfind("\n", 0, at) + 1, at + len(ending) - 1
            folders = iter(self._lower[start:end].split("/"))  # it may skip folders, but not add any
            if all(part in folders for part in parts) and os.path.lexists(
                self.code.at(self._listing[start:end])
            ):
                yield self._listing[start:end]

    def _has_folder(self, folder: str) -> bool:
        """Whether a folder holds anything but checkpoints."""
        at = self._listing.find(f"\n{folder}/")
        while at >= 0 and self._listing[at + 1 : self._listing.find("\n", at + 1)] in self.code.checkpoints:
            at = self._listing.find(f"\n{folder}/", at + 1)
        return at >= 0

    def _fates(self, names: set[str]) -> dict[str, Target]:
        """Why each of these files is not there."""
        code = self.code
        names = {
            name
            for name in names
            if _GENERATED.isdisjoint(name.split("/")[:-1])
            or (code.tracked and self._has_folder(name.rpartition("/")[0]))
        }
        ignored: str | None = ""
        former: set[str] | None = set()
        if names and code.tracked:
            ignored = code.git.run(
                "check-ignore",
                "--no-index",
                "-z",
                "--stdin",
                stdin="\0".join(names),
                fine=(0, 1),
                pathspec_magic=True,
            )
            names -= set((ignored or "").split("\0"))
            former = code.ever_had(sorted(names)[:_MAX_ASKED])
        answered = (
            ignored is not None and former is not None and len(names) <= _MAX_ASKED and not code.shallow
        )
        removed = (
            [path for path, blob in code.state.changed.items() if not blob] if names and code.state else []
        )
        fates = {}
        for name in names:
            top, slash, _ = name.partition("/")
            if (
                was := [name]
                if former and name in former
                else [path for path in removed if path.endswith(f"/{name}")]
            ):
                fates[name] = Target("gone", was[0])
            elif slash:
                fates[name] = Target(
                    "missing" if answered and top[0] != "." and self._has_folder(top) else "unsure", name
                )
            elif (
                name.endswith(_SOURCE)
                and f"{os.path.splitext(name)[1]}\n" in self._listing
                and not re.fullmatch(r"[A-Z]\w*\.js", name)
            ):
                fates[name] = Target("unsure", name)
        return fates

    def _find_commits(self, names: list[str]) -> dict[str, Target]:
        code = self.code
        answers = code.git.run("cat-file", "--batch-check", stdin="\n".join(names)) if code.tracked else None
        kinds = {
            name: answer.split() for name, answer in zip(names, (answers or "").splitlines(), strict=False)
        }
        present = {name: answer[0] for name, answer in kinds.items() if answer[1] == "commit"}
        unreached = ("rev-list", "--stdin", "--format=%s", "--not", "--all")
        listed = code.git.run(*unreached, stdin="\n".join(present.values())) if present else ""
        orphans = dict(re.findall(r"(?m)^commit (\w+)\n(.*)", listed or ""))
        targets = {}
        for name, answer in kinds.items():
            subject = orphans.get(present.get(name, ""))
            if answer[1] != "missing" and subject is None:
                targets[name] = Target("found" if name in present else "elsewhere")
            elif heir := self._merged_as(name, subject):
                targets[name] = Target("gone", detail=f"was merged as {heir[:7]}")
            elif subject is not None:
                targets[name] = Target("gone", detail="is on no branch any more")
            else:
                targets[name] = Target("unsure" if code.shallow else "missing")
        return targets

    def _merged_as(self, name: str, subject: str | None) -> str | None:
        """The commit whose message names a rewritten one, or repeats its subject."""
        clues = (name[:7], subject) if subject and len(subject) > 8 else (name[:7],)
        return next((commit for commit, _, text in self.code.log for clue in clues if clue in text), None)
