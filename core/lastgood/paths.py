"""Where things live, and which names may be checkpoints.

The hook runs after every tool call of an agent and needs this before anything else, so it imports
nothing that is slow to load.
"""

import os

SUFFIXES = (".md", ".markdown", ".txt", ".json", ".yaml", ".yml", ".toml")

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


def name_promise(name: str) -> int:
    """How strongly a file name suggests a checkpoint: 0 not at all, 1 perhaps, 2 very likely."""
    if not name.lower().endswith(SUFFIXES):
        return 0
    stem = squeeze(name.rpartition(".")[0])
    for telling in TELLING_NAMES:
        if telling in stem:
            return 2
    for common in COMMON_NAMES:
        if common in stem:
            return 1
    return int(stem in COMMON_STEMS)


def in_series_folder(path: str) -> bool:
    """Whether one of the three folders above a file is a folder of checkpoints."""
    return any(squeeze(part) in SERIES_FOLDERS for part in path.split(os.sep)[-4:-1])


def may_be_checkpoint(relative: str) -> bool:
    """Whether a path within a project is worth opening to find out."""
    return bool(name_promise(os.path.basename(relative))) or (
        relative.lower().endswith(SUFFIXES) and in_series_folder(relative)
    )


def signature(path: str | os.PathLike[str]) -> str:
    """Something that changes whenever a file or a folder's listing does; empty if there is none."""
    try:
        stat = os.stat(path)
    except OSError:
        return ""
    return f"{stat.st_ino}:{stat.st_size}:{stat.st_mtime_ns}:{stat.st_ctime_ns}"


def store_key(path: str | os.PathLike[str]) -> bytes:
    """A path as the store keeps it: the same bytes in any locale."""
    return os.fsencode(path)
