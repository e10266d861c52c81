"""Wake up when something happens in some folders. What happened is for the caller to find out by looking."""

import os
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

from lastgood.watch import doorbell

PULSE = 1.0  # seconds between wake-ups when nothing is heard: events can be lost, or never come
_STEP = 30 if doorbell.AVAILABLE else 10  # milliseconds between polls: a change is heard within two
_MAX_FOLDERS = 1000


def _existing(folders: set[Path]) -> list[Path]:
    """Each folder, or the nearest one above it that exists."""
    found = set()
    for folder in sorted(folders, key=lambda folder: len(folder.parts))[:_MAX_FOLDERS]:
        while not os.path.isdir(folder) and folder != folder.parent:
            folder = folder.parent
        found.add(folder)
    return sorted(found)


def wakings(wanted: Callable[[], set[Path]], stop: threading.Event) -> Iterator[set[Path]]:
    """The paths heard of; nothing, at each pulse.

    Folders are watched, not files, which a rename replaces. They are watched one by one, since a recursive
    watch of a large tree holds up every thread. A watch on a deleted folder goes deaf, so it is set up again.
    """
    import watchfiles

    while not stop.is_set():
        asked = wanted()
        folders = _existing(asked)
        try:
            for events in watchfiles.watch(
                *folders,
                watch_filter=None,
                debounce=40,
                step=_STEP,
                stop_event=stop,
                rust_timeout=int(PULSE * 1000),
                yield_on_timeout=True,
                recursive=False,
                force_polling=False,
                raise_interrupt=False,
            ):
                paths = {Path(path) for _, path in events}
                yield paths
                if wanted() != asked or any(path in folders or os.path.isdir(path) for path in paths):
                    break
        except OSError, RuntimeError, UnicodeError:  # no watches left, or a folder has just gone
            for _ in range(20):
                if stop.wait(PULSE / 4):
                    return
                yield set()
        yield set()
