"""What a tool call may have touched. The hook's fast path uses this, so it imports nothing slow."""

import os
import zlib

from lastgood.agents import commands
from lastgood.clients.events import Event
from lastgood.paths import SUFFIXES, may_be_checkpoint


def listing(folder: str) -> int:
    """Changes when a folder gains or loses something that could be, or hold, a checkpoint."""
    try:
        names = [
            name for name in os.listdir(folder) if name.lower().endswith(SUFFIXES) or "." not in name[1:]
        ]
    except OSError:
        names = []
    return zlib.crc32(os.fsencode("/".join(sorted(names))))


def mentioned(event: Event, worktree: str) -> list[str]:
    """The files, possibly checkpoints, that a tool call names. One written outside the project may have any name."""
    named = [event.locate(name) for name in commands.named_files(event.command, SUFFIXES)]
    written = [path for path in event.written_paths() if path.lower().endswith(SUFFIXES)]
    outside = [path for path in written if not path.startswith(worktree + os.sep)]
    paths = (path for path in (*written, *named) if path in outside or may_be_checkpoint(path))
    return [path for path in dict.fromkeys(paths) if os.path.isfile(path)]


def may_write(event: Event) -> bool:
    return bool(event.written_paths()) or commands.may_write(event.command)


def may_hide_checks(event: Event) -> bool:
    """Whether a tool call may have run a check that the hook cannot see."""
    is_foreign = event.tool.startswith("mcp") and any(word in event.tool for word in ("run", "exec", "test"))
    return is_foreign or commands.may_hide_checks(event.command)
