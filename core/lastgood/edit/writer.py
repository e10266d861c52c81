"""The one function that writes a checkpoint.

The new content is exchanged with the file in one step, so a crash leaves the old or the new. What comes out
of the exchange is then inspected: if another program wrote in between, the edit is applied to that too.
"""

import contextlib
import os
import stat
import time
from collections.abc import Callable
from pathlib import Path

from lastgood.edit.merge import merge
from lastgood.edit.swap import exchange, read_settled, turn
from lastgood.model.base import MAX_BYTES, UserError

_ROUNDS = 50
_LATE_WRITER = 0.002  # seconds for a writer that has found the old file, but not yet opened it

Keep = Callable[[bytes], bool]


def rewrite(target: Path, transform: Callable[[bytes | None], bytes], keep: Keep) -> tuple[bytes, bytes]:
    """Apply `transform` to the file's content (None if there is no file). Returns that content and the new.

    `keep` is given whatever was displaced, and says whether it is safe. If not, it stays beside the file.
    """
    path = os.path.realpath(target)
    folder, name = os.path.split(path)
    prefix = f".{name[:60]}.lastgood-"
    spare = os.path.join(folder, f"{prefix}{os.getpid()}-{time.monotonic_ns()}.tmp")
    try:
        if not os.path.lexists(path):
            return b"", _create(path, spare, transform(None))
        with turn(folder):
            for left in os.listdir(folder):  # by a crash
                if left.startswith(prefix) and keep(read_settled(os.path.join(folder, left), MAX_BYTES)[0]):
                    os.unlink(os.path.join(folder, left))
            return _swap(path, spare, transform, keep)
    except OSError as error:
        raise UserError(f"cannot write {name}: {(error.strerror or str(error)).lower()}") from None


def _fill(spare: str, data: bytes, like: os.stat_result | None) -> None:
    descriptor = os.open(
        spare, os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0), 0o600 if like else 0o666
    )
    try:
        with open(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(descriptor)
        if like:
            with contextlib.suppress(OSError, AttributeError):
                os.chown(spare, like.st_uid, like.st_gid)
            os.chmod(spare, stat.S_IMODE(like.st_mode))
    except OSError:
        os.unlink(spare)
        raise


def _create(path: str, spare: str, data: bytes) -> bytes:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    _fill(spare, data, None)
    try:
        os.link(spare, path)  # fails if the name was taken meanwhile
    finally:
        os.unlink(spare)
    return data


def _swap(
    path: str, spare: str, transform: Callable[[bytes | None], bytes], keep: Keep
) -> tuple[bytes, bytes]:
    like, name = os.stat(path), os.path.basename(path)
    if not stat.S_ISREG(like.st_mode):
        raise UserError(f"cannot write {name}: it is not a regular file")
    if not (like.st_mode & 0o222 and os.access(path, os.W_OK)):
        raise UserError(f"cannot write {name}: it is read-only")
    before, settled = read_settled(path, MAX_BYTES + 1)
    if not settled:  # it would go on writing to a file that no longer has the name
        raise UserError(f"cannot write {name}: another program has it open for writing")
    expected, new = before, transform(before)
    refusal = None
    for attempt in range(_ROUNDS if new != before else 0):
        _fill(spare, new, like)
        try:
            exchange(spare, path)
        except OSError:
            os.unlink(spare)
            raise
        time.sleep(_LATE_WRITER)
        displaced = read_settled(spare, -1)[0]
        if displaced == expected or keep(displaced):
            os.unlink(spare)
        else:
            spare += "~"
        if displaced == expected:
            break
        if attempt == 0:
            try:
                before, merged = displaced, transform(displaced)
            except UserError as error:
                refusal, merged = error, displaced  # theirs goes back
        else:
            merged = merge(expected, new, displaced)[0]
        expected, new = new, merged
    if refusal:
        raise refusal
    return before, new
