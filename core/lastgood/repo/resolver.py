"""Where the paths and commits that a checkpoint mentions lead."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property
from pathlib import Path
from threading import Lock

from lastgood.discovery.search import DEPENDENCIES
from lastgood.files import inside, relative
from lastgood.formatting import count
from lastgood.model.code_state import SOURCE_ENDINGS
from lastgood.model.repository import Presence, Reference, ReferenceKind, Target
from lastgood.repo.code import Code
from lastgood.repo.symbol_search import SymbolSearch

_GENERATED = DEPENDENCIES | set("out tmp output outputs artifacts generated logs reports runs".split())
_MAX_ASKED = 3000  # paths in one question to git
_MAX_NAMESAKES = 20
_RANGE_SLACK = 20  # lines; the end of a range is often a rough guess, so only one far out counts
_MIN_SUBJECT = 9  # characters; a shorter subject may be any commit's
_ELSEWHERE = Target(Presence.ELSEWHERE)


class Resolver:
    """Puts each question to git once, for all references together, and keeps the answers."""

    def __init__(self, code: Code) -> None:
        self.code, self.search = code, SymbolSearch(code)
        self._lock = Lock()  # a second thread waits for the answers that the first has asked for
        self._commits: dict[str, Target] = {}
        self._paths: dict[Path, dict[Reference, Target]] = defaultdict(dict)  # by the checkpoint's folder

    def resolve(self, folder: Path, references: Collection[Reference]) -> dict[Reference, Target]:
        """`folder` holds the checkpoint."""
        with self._lock:
            paths, commits = self._paths[folder], self._commits
            if new := [one for one in references if one.kind == ReferenceKind.PATH and one not in paths]:
                paths |= self._find_paths(folder, new)
            if names := {one.name for one in references if one.kind == ReferenceKind.COMMIT} - commits.keys():
                commits |= dict.fromkeys(names, _ELSEWHERE) | _find_commits(self.code, list(names))
        return {
            one: paths[one] if one.kind == ReferenceKind.PATH else commits[one.name] for one in references
        }

    def _find_paths(self, folder: Path, references: list[Reference]) -> dict[Reference, Target]:
        matches = self._direct_matches(folder, {reference.name for reference in references})
        lost = {
            name for name, found in matches.items() if not found and "." in name and not name.startswith("..")
        }
        for name in lost | {one.name for one in references if one.line and "/" not in one.name}:
            matches[name] += [path for path in self._namesakes(name) if path not in matches[name]]
        missing = self._why_missing(
            {one.name for one in references if one.firm and one.name in lost and not matches[one.name]}
        )
        return {
            one: self._with_line(one, found)
            if (found := matches[one.name])
            else missing.get(one.name, _ELSEWHERE)
            for one in references
        }

    def _direct_matches(self, folder: Path, names: set[str]) -> dict[str, list[str]]:
        """What each name means from the root, from the checkpoint's folder, and from the one above that."""
        root = self.code.root
        starts = ["", *(relative(start, root) for start in (folder, folder.parent) if inside(start, root))]
        matches = {}
        for name in names:
            tries = dict.fromkeys(posixpath.normpath(posixpath.join(start, name)) for start in starts)
            matches[name] = [path for path in tries if not path.startswith("..") and self._exists(path)]
        return matches

    def _exists(self, path: str) -> bool:
        return os.path.lexists(f"{self.code.root}/{path}")  # thousands of Path objects would take far longer

    def _with_line(self, reference: Reference, found: list[str]) -> Target:
        """Whether a line is within any of the files that a name matches."""
        if reference.line and len(found) <= _MAX_NAMESAKES:
            lengths = [self._length(path) or max(reference.line, reference.end_line) for path in found]
            longest = max(lengths)
            if reference.line > longest or reference.end_line > 2 * longest + _RANGE_SLACK:
                return Target(Presence.SHORT, found[lengths.index(longest)], count(longest, "line"))
        return Target(Presence.FOUND, found[0] if len(found) == 1 or "/" in reference.name else "")

    def _length(self, path: str) -> int:
        """The number of lines, or 0 for what is no text file."""
        text = self.search.text(path)
        return text.removesuffix("\n").count("\n") + 1 if text else 0

    @cached_property
    def _lower(self) -> str:
        """The listing in lower case, unless that would move its offsets."""
        lower = self.code.listing.lower()
        return lower if len(lower) == len(self.code.listing) else self.code.listing

    def _namesakes(self, name: str) -> Iterator[str]:
        """A bare name, or a path from a subfolder, is good if it matches somewhere, in any case."""
        listing, lower = self.code.listing, self._lower
        parts = (name if lower is listing else name.lower()).split("/")
        ending, at = f"{parts[-1]}\n", 0
        while (at := lower.find(ending, at + 1)) > 0:
            start, end = lower.rfind("\n", 0, at) + 1, at + len(ending) - 1
            folders = iter(lower[start:end].split("/"))  # it may skip folders, but not add any
            if all(part in folders for part in parts) and self._exists(listing[start:end]):
                yield listing[start:end]

    def _has_folder(self, folder: str) -> bool:
        """Whether a folder holds anything but checkpoints."""
        held = re.finditer(rf"\n({re.escape(folder)}/.*)", self.code.listing)
        return any(match[1] not in self.code.checkpoints for match in held)

    def _why_missing(self, names: set[str]) -> dict[str, Target]:
        """Why each of these files is not there. Generated and ignored ones are left out."""
        code = self.code
        names = {name for name in names if not self._is_generated(name)}
        former: set[str] = set()
        if names and code.git.is_repository:
            # Git refuses to answer for a path in a submodule or behind a link.
            question = ("check-ignore", "--no-index", "-z", "--stdin")
            ignored = code.git.run(
                *question, stdin="\0".join(names), fine=(0, 1), may_fail=True, pathspec_magic=True
            )
            names -= set((ignored or "").split("\0"))
            former = code.log.ever_had(sorted(names)[:_MAX_ASKED]) if names else former
        is_proven = bool(names) and len(names) <= _MAX_ASKED and not (code.is_shallow or code.problem)
        removed = [path for path, blob in code.state.changed.items() if not blob] if code.state else []
        missing = {}
        for name in names:
            uncommitted = next((path for path in removed if path.endswith(f"/{name}")), "")
            was = name if name in former else uncommitted
            missing[name] = Target(Presence.GONE, was) if was else self._never_there(name, is_proven)
        return missing

    def _is_generated(self, name: str) -> bool:
        if _GENERATED.isdisjoint(name.split("/")[:-1]):
            return False
        return not (self.code.git.is_repository and self._has_folder(name.rpartition("/")[0]))

    def _never_there(self, name: str, is_proven: bool) -> Target:
        top, slash, _ = name.partition("/")
        if slash:
            is_ours = not top.startswith(".") and self._has_folder(top)
            return Target(Presence.MISSING if is_proven and is_ours else Presence.UNSURE, name)
        is_library = re.fullmatch(r"[A-Z]\w*\.js", name)
        is_our_language = (
            name.endswith(SOURCE_ENDINGS) and f".{name.rpartition('.')[2]}\n" in self.code.listing
        )
        return Target(Presence.UNSURE, name) if is_our_language and not is_library else _ELSEWHERE


def _find_commits(code: Code, names: list[str]) -> dict[str, Target]:
    """`names` are hexadecimal. One that a submodule has is found."""
    answers = (code.git.run("cat-file", "--batch-check", stdin="\n".join(names)) or "").splitlines()
    kinds = {name: answer.split()[:2] for name, answer in zip(names, answers, strict=False)}
    ids = {name: id for name, (id, kind) in kinds.items() if kind == "commit"}
    unreached = ("rev-list", "--stdin", "--format=%s", "--not", "--all")
    listed = code.git.run(*unreached, stdin="\n".join(ids.values()), may_fail=True) if ids else ""
    orphans = dict(re.findall(r"(?m)^commit (\w+)\n(.*)", listed or ""))
    targets = {name: Target(Presence.FOUND) for name, id in ids.items() if id not in orphans}
    missing = [name for name, (_, kind) in kinds.items() if kind == "missing"]
    for folder, submodule in code.submodules.items() if missing else ():
        inner = _find_commits(submodule, missing)
        targets |= {
            name: Target(Presence.FOUND, folder) for name in inner if inner[name].state != Presence.MISSING
        }
    for name in (*missing, *ids):
        if name not in targets:
            targets[name] = _lost_commit(code, name, orphans.get(ids.get(name, "")))
    return targets


def _lost_commit(code: Code, name: str, subject: str | None) -> Target:
    """A commit that no branch has. `subject` is known if the clone still holds it."""
    clues = (name[:7], subject) if subject and len(subject) >= _MIN_SUBJECT else (name[:7],)
    messages = code.log.after("", code.head)
    if merged := next((one.commit for one in messages if any(clue in one.text for clue in clues)), None):
        return Target(Presence.GONE, detail=f"was merged as {merged.short_id}")
    if subject is not None:
        return Target(Presence.GONE, detail="is on no branch any more")
    lacks_submodules = len(code.submodules) < len(code.worktree.submodule_paths)
    return Target(Presence.UNSURE if code.is_shallow or lacks_submodules else Presence.MISSING)
