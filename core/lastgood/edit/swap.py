"""What each platform offers for replacing a file without losing another program's write."""

import contextlib
import os
import sys
import time
from collections.abc import Iterator

_PATIENCE = 2.0  # seconds to wait for a writer that keeps the file open


def exchange(ours: str, theirs: str) -> None:
    """Give two files each other's names: in one step where the system can, else by a link and two renames."""
    import ctypes

    if sys.platform in ("linux", "darwin"):
        libc = ctypes.CDLL(None, use_errno=True)
        one, other, here, swap = os.fsencode(ours), os.fsencode(theirs), -100, 2
        if hasattr(libc, "renameat2") and libc.renameat2(here, one, here, other, swap) == 0:
            return
        if hasattr(libc, "renamex_np") and libc.renamex_np(one, other, swap) == 0:
            return
    aside = f"{ours}.old"
    try:
        os.link(theirs, aside)
    except FileNotFoundError:
        raise
    except OSError:  # no hard links here either
        import shutil

        shutil.copyfile(theirs, aside)
    os.replace(ours, theirs)
    os.replace(aside, ours)


def _being_written(descriptor: int) -> bool | None:
    """Linux refuses a read lease while anyone has the file open for writing. None where it cannot tell."""
    if sys.platform != "linux":
        return None
    import fcntl
    import signal

    try:
        # Should a writer turn up while we hold the lease, tell us by a signal that is ignored by default.
        fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)
        fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
    except BlockingIOError:
        return True
    except OSError:
        return None
    return False


def read_settled(path: str, most: int) -> tuple[bytes, bool]:
    """A file's content once no writer has it open, and whether that moment came."""
    with open(path, "rb") as file:  # closing it ends the lease
        deadline = time.monotonic() + _PATIENCE
        while (busy := _being_written(file.fileno())) and time.monotonic() < deadline:
            time.sleep(0.001)
        if busy is None:
            time.sleep(0.002)
        return file.read(most), not busy


@contextlib.contextmanager
def turn(folder: str) -> Iterator[None]:
    """Make lastgood's own processes write in turn, without a lock file in the project."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        deadline = time.monotonic() + 5 * _PATIENCE
        while time.monotonic() < deadline:
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                time.sleep(0.002)
                continue
            except OSError:
                pass  # a file system without locks: the swap is safe without one
            break
        yield
    finally:
        os.close(descriptor)
