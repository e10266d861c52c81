"""Where things live, and which names may be checkpoints.

The hook runs after every tool call of an agent and needs this before anything else, so it imports
nothing that is slow to load.
"""

import os
from functools import cache

lazy from lastgood.layouts.known import LITERALS, is_document, memberships

PROSE_SUFFIXES = (".md", ".markdown", ".txt")
SUFFIXES = (*PROSE_SUFFIXES, ".json", ".yaml", ".yml", ".toml")

# Names are compared in lower case with their separators removed.
# A telling name is nearly always a checkpoint. A common one needs convincing content.
TELLING_NAMES = """handoff handover continuity continuehere whatsnext nextsession nextaction sessionstate
    sessioncheckpoint sessioncontext activecontext claudeprogress taskplan remember resumehere
    übergabe uebergabe traspaso passation 交接 引き継ぎ 引継 인수인계""".split()
COMMON_NAMES = """checkpoint progress resume nextstep session scratchpad worklog continuation currentstate
    currenttask currentwork projectstate projectstatus workingmemory tasknotes statesnapshot progreso fortschritt
    进度 進度 進捗 下一步 진행상황""".split()
COMMON_STEMS = frozenset(
    "state status notes next continue context current wip estado état etat stand 状态 状態".split()
)
_NAME_WORDS = (*TELLING_NAMES, *COMMON_NAMES)

# A file with one of these names is a checkpoint if it holds tasks with states.
CHECKLIST_NAMES = frozenset("plan plans todo todos todolist tasks task tasklist checklist 计划 任务".split())
# So is one whose name starts or ends with one of these words, if it has checkboxes.
_CHECKLIST_WORDS = frozenset("plan execplan todo todos tasks tasklist".split())

# Folders in which a file of any name may be a checkpoint.
SERIES_FOLDERS = frozenset(
    (
        "handoff",
        "handoffs",
        "handover",
        "handovers",
        "checkpoints",
        "ledgers",
        "sessions",
        "sessionlogs",
        "sessionstate",
        "remember",
        *"交接 引き継ぎ 인수인계 übergabe passation sesiones".split(),
    )
)

# A query of the store whose answer changes whenever the developer sets or loses a step.
STEPS_MARK = "SELECT total(step) FROM files"


def _xdg(variable: str, default: str) -> str:
    folder = os.environ.get(variable, "")
    return os.path.join(folder if os.path.isabs(folder) else os.path.expanduser(default), "lastgood")


def config_folder() -> str:
    return _xdg("XDG_CONFIG_HOME", "~/.config")


def store_path() -> str:
    return os.path.join(_xdg("XDG_STATE_HOME", "~/.local/state"), "store.sqlite")


def squeeze(name: str) -> str:
    """A name in lower case, without separators."""
    return name.lower().replace("-", "").replace("_", "").replace(" ", "").replace(".", "").replace("'", "")


def has_telling_name(name: str) -> bool:
    """Whether a file's name makes it very likely to be a checkpoint."""
    stem = _stem(name)
    return any(word in stem for word in TELLING_NAMES)


def has_checkpoint_name(name: str) -> bool:
    """Whether a file's name is one that checkpoints have, though other files may have it too."""
    stem = _stem(name)
    return bool(stem) and (stem in COMMON_STEMS or any(word in stem for word in _NAME_WORDS))


def has_checklist_name(path: str) -> bool:
    """Whether a file is named as a list of tasks is, or lies in a folder of plans. A tool's documents are not."""
    *folders, name = path.lower().split("/")
    if not name.endswith(PROSE_SUFFIXES):
        return False
    words = name.rpartition(".")[0].replace("_", "-").replace(" ", "-").split("-")
    is_named = _stem(name) in CHECKLIST_NAMES or not _CHECKLIST_WORDS.isdisjoint((words[0], words[-1]))
    in_plans = any(folder.endswith("plans") for folder in folders[-2:])
    return (is_named or in_plans) and not is_document(path)


def _stem(name: str) -> str:
    """A name without its suffix and separators; empty for a kind of file that is not read."""
    return squeeze(name.rpartition(".")[0]) if name.lower().endswith(SUFFIXES) else ""


def in_series_folder(path: str) -> bool:
    """Whether one of the three folders above a file is a folder of checkpoints."""
    return any(squeeze(part) in SERIES_FOLDERS for part in path.split("/")[-4:-1])


def may_be_checkpoint(path: str) -> bool:
    """Whether a file is worth opening to find out. The path may be whole, or start at the project's root."""
    if not path.lower().endswith(SUFFIXES):
        return False
    path = path.replace(os.sep, "/")
    return (
        has_checkpoint_name(path.rpartition("/")[2])
        or in_series_folder(path)
        or has_checklist_name(path)
        or bool(memberships(path))
    )


def may_hold_checkpoint(folder: str, names: list[str]) -> bool:
    """False only where `may_be_checkpoint` is false for all these files of a folder, and far quicker."""
    text = squeeze("/".join((folder, *names)))
    return any(word in text for word in _all_words())


@cache
def _all_words() -> tuple[str, ...]:
    return tuple({*_NAME_WORDS, *COMMON_STEMS, *CHECKLIST_NAMES, *SERIES_FOLDERS, *map(squeeze, LITERALS)})


def signature(path: str | os.PathLike[str]) -> str:
    """Something that changes whenever a file or a folder's listing does; empty if there is none."""
    try:
        stat = os.stat(path)
    except OSError:
        return "broken link" if os.path.islink(path) else ""
    return f"{stat.st_ino}:{stat.st_size}:{stat.st_mtime_ns}:{stat.st_ctime_ns}"


def store_key(path: str | os.PathLike[str]) -> bytes:
    """A path as the store keeps it: the same bytes in any locale."""
    return os.fsencode(path)
