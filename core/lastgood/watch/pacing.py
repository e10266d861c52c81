"""When to look again: holding back a half-written file, and spacing out work on a timer."""

import time
from collections.abc import Callable
from pathlib import Path

from lastgood.model.task import LoadedFile

SETTLE = 0.18  # seconds that a file which looks half-written must stay unchanged
_LONGEST_HOLD = 2.0
_IDLE_SHARE = 600  # work on a timer waits this many times as long as it took


class Pace:
    """Keeps recurring work to a small share of the time."""

    def __init__(self, least: float) -> None:
        self.least, self.next = least, 0.0

    def run(self, work: Callable[[], object], force: bool = False) -> None:
        if force or time.monotonic() >= self.next:
            start = time.monotonic()
            work()
            self.next = time.monotonic() + max(self.least, (time.monotonic() - start) * _IDLE_SHARE)


def _looks_partial(old: LoadedFile, new: LoadedFile) -> bool:
    if old.checkpoint is None or new.checkpoint is None:
        return old.checkpoint is not None
    before, after = old.checkpoint.data, new.checkpoint.data
    renamed = old.signature.partition(":")[0] != new.signature.partition(":")[0]
    if after.endswith(before[-40:]) and len(before) > 40:
        return False
    return (len(after) < len(before) and not (renamed and after.endswith(b"\n"))) or (
        before.endswith(b"\n") and not after.endswith(b"\n")
    )


class Holds:
    def __init__(self) -> None:
        self.held: dict[
            Path, tuple[str, float, float]
        ] = {}  # by path: its signature, since when, and the hold's start

    def admits(self, old: LoadedFile | None, new: LoadedFile) -> bool:
        """Whether a file's new state may be shown: it looks whole, has settled, or has been held long enough."""
        if old and _looks_partial(old, new):
            now = time.monotonic()
            signature, since, began = self.held.get(new.path, ("?", now, now))
            since = since if signature == new.signature else now
            if now - since < SETTLE and now - began < _LONGEST_HOLD:
                self.held[new.path] = (new.signature, since, began)
                return False
        self.held.pop(new.path, None)
        return True
