"""Find the files that may be checkpoints, and tell one from a lookalike by its content."""

import os
import re
from collections.abc import Iterator

from lastgood.model import Checkpoint
from lastgood.places import (
    SERIES_FOLDERS,
    SUFFIXES,
    in_series_folder,
    may_be_checkpoint,
    name_promise,
    squeeze,
)
from lastgood.rules.hygiene import is_placeholder
from lastgood.words.labels import TAGS, Vocabulary
from lastgood.workspace.files import inside, relative
from lastgood.workspace.git import worktree_of

DEPENDENCIES = frozenset(
    [
        "node_modules",
        "bower_components",
        "vendor",
        "third_party",
        "site-packages",
        "__pycache__",
        "venv",
        ".venv",
        ".tox",
        ".nox",
        ".git",
        ".hg",
        ".svn",
        "target",
        "dist",
        "build",
        ".next",
        ".cache",
        ".gradle",
        "Pods",
        ".ipynb_checkpoints",
        ".mypy_cache",
        ".pytest_cache",
        ".ruff_cache",
        "coverage",
    ]
)
# What lies in these describes checkpoints, or imitates them.
_ABOUT = frozenset(
    [
        "template",
        "templates",
        "skills",
        "commands",
        "prompts",
        "agents",
        "rules",
        "examples",
        "example",
        "fixtures",
        "testdata",
        "samples",
    ]
)
_FOREIGN = frozenset(("pyvenv.cfg", "CACHEDIR.TAG", ".git"))
_USUAL = SERIES_FOLDERS | {
    "docs",
    "doc",
    "notes",
    "thoughts",
    "shared",
    "memorybank",
    "memory",
    "agent",
    "plans",
}
_MAX_LOOKED = 300_000  # names, so that a home folder or a disk is no trap
_MODELS = r"(?i)\b(?:state_dict|safetensors|epochs?|pretrained|ckpt|\w+\.pth?|model weights|optimizer)\b"


def project_root(start: str) -> str:
    """The git worktree; else the nearest folder above that holds a checkpoint or lastgood's settings."""
    if worktree := worktree_of(start):
        return worktree
    folder, bounds = start, (os.path.expanduser("~"), "/tmp", os.environ.get("TMPDIR", "").rstrip("/"))
    while folder not in bounds and folder != os.path.dirname(folder):
        names = [entry.name for entry in _listing(folder)]
        if any(
            name in (".lastgood.toml", "memory-bank", ".planning", ".claude")
            or name_promise(name) == 2
            or name.lower() == "checkpoint.md"
            for name in names
        ):
            if squeeze(os.path.basename(folder)) not in _USUAL and not os.path.basename(folder).startswith(
                "."
            ):
                return folder
        folder = os.path.dirname(folder)
    return start


def _listing(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return list(entries)
    except OSError:
        return []


def _walk(top: str, skipped: frozenset[str], deep: bool) -> Iterator[tuple[str, list[os.DirEntry[str]]]]:
    """Breadth first, without following links to folders or entering other projects."""
    queue, looked = [(top, False)], 0
    for folder, is_usual in queue:
        entries = _listing(folder)
        looked += len(entries)
        if folder != top and any(entry.name in _FOREIGN for entry in entries):
            continue
        yield folder, entries
        if looked > (_MAX_LOOKED if deep else _MAX_LOOKED // 20):
            return
        for entry in entries:
            if entry.is_dir(follow_symlinks=False) and entry.name not in skipped:
                name = squeeze(entry.name)
                if deep or is_usual or name in _USUAL or (folder == top and entry.name[0] == "."):
                    queue.append((entry.path, is_usual or name in SERIES_FOLDERS))


def walk_files(root: str) -> list[str]:
    return [
        relative(entry.path, root)
        for _, entries in _walk(root, DEPENDENCIES, True)
        for entry in entries
        if not entry.is_dir(follow_symlinks=False)
    ]


def candidates(top: str, deep: bool) -> tuple[list[str], list[str]]:
    """The files worth opening, and the folders that were looked in. Unless `deep`, only the usual folders."""
    files, folders = [], []
    for folder, entries in _walk(top, DEPENDENCIES | _ABOUT, deep):
        folders.append(folder)
        takes_any = in_series_folder(os.path.join(relative(folder, os.path.dirname(top)), "x"))
        for entry in entries:
            if (takes_any and entry.name.lower().endswith(SUFFIXES)) or name_promise(entry.name):
                if entry.is_file(follow_symlinks=False) or (
                    entry.is_symlink()
                    and os.path.isfile(entry.path)
                    and inside(os.path.realpath(entry.path), top)
                ):
                    files.append(entry.path)
    return files, folders


def is_candidate(path: str, top: str) -> bool:
    name = relative(path, top)
    return may_be_checkpoint(name) and (DEPENDENCIES | _ABOUT).isdisjoint(name.split("/")[:-1])


def _is_plainly_named(name: str) -> bool:
    """HANDOFF-auth.md is a handoff; a long name with the word in it may be about handoffs."""
    return name_promise(name) == 2 and len(re.findall(r"[^\W\d_]{2,}", name)) <= 5


def _in_agent_folder(path: str) -> bool:
    return any(part[:1] == "." for part in path.split(os.sep)[-3:-1])


def is_telling(path: str) -> bool:
    """Whether name and place alone make a file a checkpoint, so that failing to read it is worth saying."""
    name = os.path.basename(path).lower()
    plainly = name.startswith("checkpoint") and name.endswith(".md")
    return (
        _is_plainly_named(name)
        or plainly
        or (in_series_folder(path) and _in_agent_folder(path))
        or squeeze(os.path.basename(os.path.dirname(path))) in ("handoff", "handoffs")
    )


def is_checkpoint(path: str, checkpoint: Checkpoint, words: Vocabulary) -> bool:
    name = os.path.basename(path).lower()
    entries = [entry for entry in checkpoint.entries if entry.shape not in ("comment", "header")]
    if (
        not entries
        or re.search("template|example|sample", name)
        or name.partition(".")[0] in ("readme", "index", "skill")
    ):
        return False
    labels = {entry.label.lower() for entry in entries[:10] if entry.syntax != "text"}
    if labels & {"allowed-tools", "argument-hint", "$schema"} or checkpoint.title.startswith("/"):
        return False
    told = [entry for entry in entries if entry.role != "notes"][:200]
    blanks = sum(is_placeholder(entry.text) for entry in told)
    if (is_placeholder(checkpoint.title) and blanks) or blanks * 2 > len(told) > 0:
        return False
    named = [
        section for section in checkpoint.sections if section.named and words.meaning(section.label).exact
    ]
    roles = {section.role for section in named} - {"notes"}
    if (
        any(words.meaning(section.label).tag == "cv" for section in checkpoint.sections[:60])
        and "next" not in roles
    ):
        return False
    is_manual = (
        sum("checkpoint" in section.label.lower() for section in checkpoint.sections[2:]) > 2
        and not checkpoint.stamp
    )
    has_step = checkpoint.step is not None
    if _is_plainly_named(name):
        return bool(told) or checkpoint.stamp is not None or checkpoint.syntax == "text"
    if (
        not (has_step and "done" in roles)
        and len(set(re.findall(_MODELS, checkpoint.data[:20000].decode(errors="ignore")))) > 1
    ):
        return False
    work = {entry.role for entry in told if entry.shape != "code"} - {"artifacts"}
    is_log = any(section.episode >= 0 and section.stamp for section in checkpoint.sections)
    says_done = "done" in work and (
        "done" in roles or checkpoint.stamp is not None or name.startswith("progress")
    )
    if checkpoint.syntax != "text":
        return (has_step and (len(work) >= 2 or is_telling(path))) or (
            _in_agent_folder(path) and says_done and checkpoint.stamp is not None
        )
    if is_telling(path):
        has_more = len(work) >= 2 or checkpoint.stamp is not None
        return (has_step and bool(roles & {"next", "done"}) and not is_manual) or (
            (says_done or (_in_agent_folder(path) and bool(work))) and has_more
        )
    if "next" in roles:
        return has_step and bool(work & {"done", "goal", "evidence", "watch_out", "decisions", "open"})
    is_report = len(roles) >= 3 or name.startswith("progress")
    return says_done and (
        is_log
        or is_report
        or (has_step and checkpoint.stamp is not None and name.startswith(("sta", "resume")))
    )
