"""Reading files that may be anything, and naming them."""

import os
import stat
from pathlib import Path

from lastgood.base import MAX_BYTES, UserError


def read_file(path: Path) -> tuple[bytes, float]:
    """A regular file's content, up to a byte past the limit, and its write time. Never waits on a pipe."""
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise UserError("not a regular file")
        flags = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
        with open(os.open(path, flags), "rb") as file:
            size = os.fstat(file.fileno()).st_size
            data = file.read() if size <= MAX_BYTES else file.read(MAX_BYTES + 1)
            return data, os.fstat(file.fileno()).st_mtime
    except OSError as error:
        cause = (error.strerror or "unreadable").lower()
        raise UserError(f"its link cannot be followed: {cause}" if path.is_symlink() else cause) from None


def read_text(path: Path) -> str:
    """A settings or instructions file, or nothing."""
    try:
        return read_file(path)[0].decode("utf-8-sig", "replace")
    except UserError:
        return ""


def mtime(path: Path) -> float:
    """When a file was last written, or 0 if it is not there."""
    try:
        return path.stat().st_mtime
    except OSError:
        return 0.0


def inside(path: Path, folder: Path) -> bool:
    """Whether a path is a folder or lies in it. Many times faster than `Path.is_relative_to`."""
    return f"{path}{os.sep}".startswith(str(folder).rstrip(os.sep) + os.sep)


def relative(path: Path, folder: Path) -> str:
    """A path from a folder, with forward slashes, as git names it; the whole path if it lies elsewhere."""
    start = len(str(folder).rstrip(os.sep)) + 1 if inside(path, folder) else 0
    return path.as_posix()[start:]


def absolute(path: str | Path) -> Path:
    """One name for each file. A link keeps its own name, since that says what it is."""
    path = Path(os.path.abspath(path))
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def shown_path(path: Path, start: Path | None = None) -> str:
    """A path for people: from the current folder if it is near, else from home."""
    try:
        near = Path(os.path.relpath(path, start))
    except OSError, ValueError:
        near = path
    return from_home(path if near.parts.count("..") > 2 else near)


def from_home(path: Path) -> str:
    """A path with `~` for the home folder."""
    home = Path.home()
    is_below = home != home.parent and path != home and inside(path, home)
    return os.fsencode(f"~/{relative(path, home)}" if is_below else path).decode(errors="replace")
