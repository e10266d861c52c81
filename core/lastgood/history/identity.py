"""What tells one folder from another that took its path, and stays the same when it is renamed."""

import sys
from pathlib import Path
lazy import ctypes

from msgspec import Struct

# From Linux's statx(2). `os.statx` is missing from the usual builds of Python.
_AT_FDCWD = -100
_STATX_BTIME = 0x800
_STATX_SIZE = 256
_MASK_BYTES, _BTIME_BYTES = slice(0, 4), slice(80, 92)


class Identity(Struct, frozen=True, kw_only=True):
    folder: str  # empty if there is none
    git: str

    @property
    def is_unique(self) -> bool:
        """False on a file system that records no creation times."""
        return not self.folder.endswith(":")


def identify(root: Path) -> Identity:
    return Identity(folder=_file_identity(root), git=_file_identity(root / ".git"))


def _file_identity(path: Path) -> str:
    """The inode and when it was made: a new folder often gets the inode of one that was just deleted."""
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{status.st_ino}:{getattr(status, 'st_birthtime', None) or _linux_birth_time(path)}"


def _linux_birth_time(path: Path) -> str:
    statx = getattr(ctypes.CDLL(None), "statx", None) if sys.platform == "linux" else None
    answer = ctypes.create_string_buffer(_STATX_SIZE)
    if statx is None or statx(_AT_FDCWD, bytes(path), 0, _STATX_BTIME, answer) != 0:
        return ""
    is_known = int.from_bytes(answer.raw[_MASK_BYTES], sys.byteorder) & _STATX_BTIME
    return answer.raw[_BTIME_BYTES].hex() if is_known else ""
