"""Wake up when something happens in some folders. What happened is for the caller to find out by looking."""

import threading
from collections.abc import Callable, Iterator
from pathlib import Path

lazy import watchfiles

from lastgood.error_log import log_error
from lastgood.watch import inotify

PULSE = 1.0  # seconds between wake-ups when nothing is heard: events can be lost, or never come
_STEP = 80 if inotify.AVAILABLE else 10  # milliseconds between polls: a change is heard within two
_MAX_FOLDERS = 1000
_POLLS_BEFORE_RETRY = 20


class Watcher:
    """Folders are watched, not files, which a rename replaces.

    They are watched one by one, since a recursive watch of a large tree holds up every thread.
    """

    def __init__(
        self, folders: Callable[[], set[Path]], focus: Callable[[], Path], stopped: threading.Event
    ) -> None:
        self._folders, self._focus, self._stopped = folders, focus, stopped

    def on_events(self, hear: Callable[[set[Path]], object]) -> threading.Thread:
        """Start a thread that reports the paths heard of, and an empty set at the start and at each pulse."""
        return _start(lambda: _each(self._events(), hear))

    def on_save(self, hear: Callable[[], object]) -> None:
        """Start a thread that reports at once when the file in focus may have been saved, where the system can."""
        if inotify.AVAILABLE:
            _start(lambda: _each(inotify.saves(self._focus, self._stopped), lambda _: hear()))

    def _events(self) -> Iterator[set[Path]]:
        while not self._stopped.is_set():
            yield set()
            try:
                yield from self._until_folders_change()
            except (OSError, RuntimeError, UnicodeError) as error:
                if not isinstance(error, FileNotFoundError):  # a folder that has just gone is no fault
                    log_error("watching by events, so polling instead", error)
                yield from self._poll()

    def _until_folders_change(self) -> Iterator[set[Path]]:
        """A watch on a deleted folder goes deaf, so any event on a folder ends the watch."""
        asked = self._folders()
        folders = _existing(asked)
        for events in watchfiles.watch(
            *folders,
            watch_filter=None,
            debounce=40,
            step=_STEP,
            stop_event=self._stopped,
            rust_timeout=int(PULSE * 1000),
            yield_on_timeout=True,
            recursive=False,
            force_polling=False,
            raise_interrupt=False,
        ):
            paths = {Path(path) for _, path in events}
            yield paths
            if self._folders() != asked or any(path in folders or path.is_dir() for path in paths):
                return

    def _poll(self) -> Iterator[set[Path]]:
        for _ in range(_POLLS_BEFORE_RETRY):
            if self._stopped.wait(PULSE / 4):
                return
            yield set()


def _start(work: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread


def _each[T](events: Iterator[T], hear: Callable[[T], object]) -> None:
    for event in events:
        hear(event)


def _existing(folders: set[Path]) -> set[Path]:
    """Each folder, or the nearest one above it that exists."""
    nearest_first = sorted(folders, key=lambda folder: len(folder.parts))[:_MAX_FOLDERS]
    return {next(filter(Path.is_dir, (folder, *folder.parents))) for folder in nearest_first}
