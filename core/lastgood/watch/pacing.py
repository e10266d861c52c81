"""When to look again: holding back a half-written file, and spacing out work on a timer."""

import time
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from lastgood.model.task import LoadedFile

SETTLE = 0.18  # seconds that a file which looks half-written must stay unchanged
_LONGEST_HOLD = 2.0
_IDLE_SHARE = 600  # work on a timer waits this many times as long as it took
_ENDING = 40  # bytes: a file that still ends as it did is whole


class Pace:
    """Keeps recurring work to a small share of the time, and at least `interval` seconds apart."""

    def __init__(self, interval: float, wait_first: bool = False) -> None:
        self._interval = interval
        self._next = time.monotonic() + interval if wait_first else 0.0

    def run(self, work: Callable[[], object], force: bool = False) -> None:
        if force or time.monotonic() >= self._next:
            start = time.monotonic()
            work()
            self.rest(time.monotonic() - start)

    def rest(self, took: float) -> None:
        """The work has just been done, in this many seconds."""
        self._next = time.monotonic() + max(self._interval, took * _IDLE_SHARE)


def _looks_partial(old: LoadedFile, new: LoadedFile) -> bool:
    if old.checkpoint is None or new.checkpoint is None:
        return old.checkpoint is not None
    if new.checkpoint.syntax_error and not old.checkpoint.syntax_error:
        return True
    before, after = old.checkpoint.data, new.checkpoint.data
    if len(before) > _ENDING and after.endswith(before[-_ENDING:]):
        return False
    was_renamed = old.signature.partition(":")[0] != new.signature.partition(":")[0]
    if not after.endswith(b"\n"):
        return len(after) < len(before) or before.endswith(b"\n")
    return len(after) < len(before) and not was_renamed


class _Hold(Struct, frozen=True, kw_only=True):
    signature: str
    unchanged_since: float
    began: float


class Holds:
    def __init__(self) -> None:
        self.held: dict[Path, _Hold] = {}

    def admits(self, old: LoadedFile | None, new: LoadedFile) -> bool:
        """Whether a file's new state may be shown: it looks whole, has settled, or has been held long enough."""
        hold, now = self.held.pop(new.path, None), time.monotonic()
        if old is None or not _looks_partial(old, new):
            return True
        if hold is None or hold.signature != new.signature:
            hold = _Hold(signature=new.signature, unchanged_since=now, began=hold.began if hold else now)
        if now - hold.unchanged_since >= SETTLE or now - hold.began >= _LONGEST_HOLD:
            return True
        self.held[new.path] = hold
        return False
