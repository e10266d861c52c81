"""Where the paths and commits that a checkpoint mentions lead."""

import os
import re
from collections import defaultdict
from collections.abc import Collection

from lastgood.model import Reference, Refusal, Target
from lastgood.words.spelling import count
from lastgood.workspace.code import Code
from lastgood.workspace.discovery import DEPENDENCIES
from lastgood.workspace.files import inside, read_file, relative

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
_ELSEWHERE = Target("elsewhere")


def resolve(code: Code, folder: str, references: Collection[Reference]) -> dict[Reference, Target]:
    """`folder` holds the checkpoint. Each question is put to git once, for all references together."""
    paths = [reference for reference in references if reference.kind == "path"]
    commits = [reference for reference in references if reference.kind == "commit"]
    return _paths(code, folder, paths) | _commits(code, commits)


def lines_of(code: Code, path: str) -> list[bytes] | None:
    """A cited file's lines, if it is a regular file inside the project."""
    real = os.path.realpath(code.at(path))
    try:
        return read_file(real)[0].removesuffix(b"\n").split(b"\n") if inside(real, code.root) else None
    except Refusal:
        return None


def _paths(code: Code, folder: str, references: list[Reference]) -> dict[Reference, Target]:
    homes = [""] + [
        relative(home, code.root) for home in (folder, os.path.dirname(folder)) if inside(home, code.root)
    ]
    matches: dict[str, list[str]] = {}
    for name in {reference.name for reference in references}:
        tries = (os.path.normpath(os.path.join(home, name)).replace(os.sep, "/") for home in homes)
        matches[name] = [
            path
            for path in dict.fromkeys(tries)
            if not path.startswith("..") and os.path.lexists(code.at(path))
        ]
    lost = {
        reference.name
        for reference in references
        if not matches[reference.name] and "." in reference.name and not reference.name.startswith("..")
    }
    _match_endings(code, lost | {r.name for r in references if r.line and "/" not in r.name}, matches)
    fates = _fates(code, {r.name for r in references if r.firm and r.name in lost and not matches[r.name]})
    lengths: dict[str, int] = {}
    targets = {}
    for reference in references:
        found = matches[reference.name]
        if not found:
            targets[reference] = fates.get(reference.name, _ELSEWHERE)
            continue
        targets[reference] = Target("found", found[0] if len(found) == 1 or "/" in reference.name else "")
        if reference.line:
            for path in set(found[:20]) - lengths.keys():
                lines = lines_of(code, path)
                lengths[path] = reference.line if lines is None else len(lines)
            longest = max(found[:20], key=lengths.__getitem__)
            if reference.line > lengths[longest] and len(found) <= 20:
                targets[reference] = Target("short", longest, count(lengths[longest], "line"))
    return targets


def _match_endings(code: Code, names: set[str], matches: dict[str, list[str]]) -> None:
    """A bare name, or a path from a subfolder, is good if it matches somewhere."""
    wanted: dict[str, list[str]] = defaultdict(list)
    for name in names:
        wanted[name.rpartition("/")[2].lower()].append(name)
    untracked = code.state.untracked if names and code.state else ()
    for path in (*code.files, *untracked) if names else ():
        for name in wanted.get(path[path.rfind("/") + 1 :].lower(), ()):
            # Its folders may skip some of the real ones, but not add any.
            folders = iter(path.lower().split("/"))
            if (
                all(part in folders for part in name.lower().split("/"))
                and path not in matches[name]
                and os.path.lexists(code.at(path))
            ):
                matches[name].append(path)


def _fates(code: Code, names: set[str]) -> dict[str, Target]:
    """Why each of these files is not there."""
    folders = {path.rpartition("/")[0] for path in code.files} if names else set()
    names = {
        name
        for name in names
        if _GENERATED.isdisjoint(name.split("/")[:-1])
        or (code.tracked and name.rpartition("/")[0] in folders)
    }
    if not names:
        return {}
    ignored: str | None = ""
    former: list[str] = []
    if code.tracked:
        ignored = code.git.run(
            "check-ignore", "--no-index", "-z", "--stdin", stdin="\0".join(names), fine=(0, 1)
        )
        names -= set((ignored or "").split("\0"))
        former = code.former_files
    gone = {path.rpartition("/")[2]: path for path in former}
    tops = {
        path[: path.find("/")]
        for path in code.files
        if "/" in path and path[0] != "." and path not in code.checkpoints
    }
    suffixes = {os.path.splitext(path)[1] for path in code.files[:: len(code.files) // 5000 + 1]}
    fates = {}
    for name in names:
        top, slash, _ = name.partition("/")
        base = name.rpartition("/")[2]
        if base in gone and (gone[base].endswith(name) or name in former or not slash):
            fates[name] = Target("gone", name if name in former else gone[base])
        elif slash:
            fates[name] = Target(
                "missing" if top in tops and ignored is not None and not code.shallow else "unsure", name
            )
        elif (
            name.endswith(_SOURCE)
            and os.path.splitext(name)[1] in suffixes
            and not re.fullmatch(r"[A-Z]\w*\.js", name)
        ):
            fates[name] = Target("unsure", name)
    return fates


def _commits(code: Code, references: list[Reference]) -> dict[Reference, Target]:
    names = list(dict.fromkeys(reference.name for reference in references))
    answers = (
        code.git.run("cat-file", "--batch-check", stdin="\n".join(names)) if names and code.tracked else None
    )
    if answers is None:
        return {}
    kinds = {name: answer.split() for name, answer in zip(names, answers.splitlines(), strict=False)}
    present = {name: answer[0] for name, answer in kinds.items() if answer[1] == "commit"}
    listed = (
        code.git.run(
            "rev-list", "--stdin", "--format=%s", "--not", "--all", stdin="\n".join(present.values())
        )
        if present
        else ""
    )
    orphans = dict(re.findall(r"(?m)^commit (\w+)\n(.*)", listed or ""))
    targets = {}
    for name, answer in kinds.items():
        subject = orphans.get(present.get(name, ""))
        if answer[1] != "missing" and subject is None:
            targets[name] = Target("found" if name in present else "elsewhere")
        elif heir := _merged_as(code, name, subject):
            targets[name] = Target("gone", detail=f"was merged as {heir[:7]}")
        elif subject is not None:
            targets[name] = Target("gone", detail="is on no branch any more")
        else:
            targets[name] = Target("unsure" if code.shallow else "missing")
    return {reference: targets[reference.name] for reference in references if reference.name in targets}


def _merged_as(code: Code, name: str, subject: str | None) -> str | None:
    return next(
        (
            commit
            for commit, _, text in code.log
            if name[:7] in text or (subject and len(subject) > 8 and subject in text)
        ),
        None,
    )
