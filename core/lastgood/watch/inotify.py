"""Hear at once that a file has been saved.

watchfiles polls for its events. Fast enough to match a pager, it uses over 1% of a core while idle. So on Linux it
polls slowly, and the one folder where a delay shows is also waited on here, which costs nothing until a save.
"""

import os
import select
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
lazy import ctypes

AVAILABLE = sys.platform == "linux"
_SAVED = 0x08 | 0x80  # IN_CLOSE_WRITE, IN_MOVED_TO
_REST = 0.03  # seconds after each save, in which a burst of writes gathers
_LOOK_AGAIN = 2000  # milliseconds after which the watch moves to another file's folder


def saves(path: Callable[[], Path], stop: threading.Event) -> Iterator[None]:
    """Yields when something was saved beside `path`. It is only a shortcut, so it fails in silence."""
    libc = ctypes.CDLL(None)
    if (events := libc.inotify_init1(os.O_CLOEXEC)) < 0:
        return
    waiting, watch = select.poll(), -1
    waiting.register(events, select.POLLIN)
    try:
        while not stop.is_set():
            before, watch = watch, libc.inotify_add_watch(events, bytes(path().resolve().parent), _SAVED)
            if before != watch and before >= 0:
                libc.inotify_rm_watch(events, before)
            if waiting.poll(_LOOK_AGAIN):
                os.read(events, 1 << 16)
                yield
                stop.wait(_REST)
    finally:
        os.close(events)
