"""Reading files that may be anything."""

import os
import stat

from lastgood.model import MAX_BYTES, Refusal


def read_file(path: str) -> tuple[bytes, float]:
    """A regular file's content, up to a byte past the limit, and its write time. Never waits on a pipe."""
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):
            raise Refusal("not a regular file")
        with open(
            os.open(path, os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)), "rb"
        ) as file:
            size = os.fstat(file.fileno()).st_size
            data = file.read() if size <= MAX_BYTES else file.read(MAX_BYTES + 1)
            return data, os.fstat(file.fileno()).st_mtime
    except OSError as error:
        raise Refusal((error.strerror or "unreadable").lower()) from None


def read_text(path: str) -> str:
    """A settings or instructions file, or nothing."""
    try:
        return read_file(path)[0].decode("utf-8-sig", "replace")
    except Refusal:
        return ""


def mtime(path: str) -> float:
    try:
        return os.stat(path).st_mtime
    except OSError:
        return 0.0


def inside(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def relative(path: str, folder: str) -> str:
    """A path from a folder, with forward slashes; the whole path if it lies elsewhere."""
    return (path[len(folder.rstrip(os.sep)) + 1 :] if inside(path, folder) else path).replace(os.sep, "/")
