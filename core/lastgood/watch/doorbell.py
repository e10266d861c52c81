"""Hear at once that a file has been saved.

watchfiles polls, so its delay and its idle cost trade against each other. On Linux it polls slowly, and the one
folder where delay shows is also waited on here, which costs nothing until something happens.
"""

import os
import select
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

AVAILABLE = sys.platform == "linux"
_SAVED = 0x08 | 0x80  # IN_CLOSE_WRITE, IN_MOVED_TO
_REST = 0.03  # seconds after each ring, in which a burst of writes gathers


def rings(path: Callable[[], Path | None], stop: threading.Event) -> Iterator[None]:
    """Yields when something was saved beside `path`. It is only a shortcut, so it fails in silence."""
    import ctypes

    libc = ctypes.CDLL(None)
    if (bell := libc.inotify_init1(os.O_CLOEXEC)) < 0:
        stop.wait()
        return
    waiting, watch = select.poll(), -1
    waiting.register(bell, select.POLLIN)
    try:
        while not stop.is_set():
            folder = file.resolve().parent if (file := path()) else ""
            before, watch = watch, libc.inotify_add_watch(bell, os.fsencode(folder), _SAVED)
            if before != watch and before >= 0:
                libc.inotify_rm_watch(bell, before)
            if waiting.poll(2000):
                os.read(bell, 1 << 16)
                yield
                stop.wait(_REST)
    finally:
        os.close(bell)
