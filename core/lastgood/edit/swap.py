"""What each platform offers for replacing a file without losing another program's write."""

import contextlib
import os
import sys
import time
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
lazy import ctypes
lazy import fcntl
lazy import shutil
lazy import signal

PAUSE = 0.002  # seconds between two looks, and for a writer that has found a file but not yet opened it
_WRITER_TIMEOUT = 2.0  # seconds to wait for a program that keeps the file open
_STILL = 0.25  # seconds without a write after which a file counts as closed, where the system cannot say
_LOCK_TIMEOUT = 30.0  # seconds to wait for other lastgood processes
_AT_FDCWD, _EXCHANGE = -100, 2  # the flag has this value on Linux and on macOS


@cache
def system_exchange(platform: str) -> Callable[[bytes, bytes], bool]:
    """The system's call that exchanges two names in one step. It returns whether it did."""
    libc = ctypes.CDLL(None) if platform in ("linux", "darwin") else None
    if renameat2 := getattr(libc, "renameat2", None):
        return lambda one, other: renameat2(_AT_FDCWD, one, _AT_FDCWD, other, _EXCHANGE) == 0
    if renamex_np := getattr(libc, "renamex_np", None):
        return lambda one, other: renamex_np(one, other, _EXCHANGE) == 0
    return lambda one, other: False


def exchange_if(ours: Path, theirs: Path, expected: bytes | None) -> bool:
    """Give two files each other's names, unless `theirs` no longer holds what is expected (None: anything).

    The comparison comes last, so that only microseconds are left for another write.
    """
    in_one_step = system_exchange(sys.platform)
    if expected is not None and theirs.read_bytes() != expected:
        return False
    if not in_one_step(bytes(ours), bytes(theirs)):
        aside = ours.with_name(f"{ours.name}.old")
        try:
            aside.hardlink_to(theirs)
        except OSError:  # no hard links here either
            shutil.copyfile(theirs, aside)
        ours.replace(theirs)
        aside.replace(ours)
    return True


def _is_being_written(descriptor: int) -> bool:
    """Linux refuses a read lease while anyone has the file open for writing. Elsewhere, a fresh write is the sign."""
    if sys.platform == "linux":
        try:
            # Should a writer turn up while we hold the lease, tell us by a signal that is ignored by default.
            fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)
            fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        except BlockingIOError:
            return True
        except OSError:
            pass  # another user's file, or a file system without leases
        else:
            return False
    return abs(time.time() - os.fstat(descriptor).st_mtime) < _STILL


def read_settled(path: Path) -> tuple[bytes, bool]:
    """A file's content once no writer has it open, and whether that moment came."""
    with path.open("rb") as file:  # closing it ends the lease
        deadline = time.monotonic() + _WRITER_TIMEOUT
        while (is_busy := _is_being_written(file.fileno())) and time.monotonic() < deadline:
            time.sleep(PAUSE / 2)
        return file.read(), not is_busy


def _lock(descriptor: int) -> bool:
    deadline = time.monotonic() + _LOCK_TIMEOUT
    while time.monotonic() < deadline:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            time.sleep(PAUSE)
        except OSError:
            return False  # a file system without locks: the exchange is safe without one
        else:
            return True
    raise TimeoutError("another program keeps its folder locked")


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[bool]:
    """Make lastgood's own processes write in turn, without a lock file. Gives whether the system can."""
    if sys.platform == "win32":
        yield False
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        yield _lock(descriptor)
    finally:
        os.close(descriptor)
