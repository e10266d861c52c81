"""The one function that writes a checkpoint.

The new content is exchanged with the file in one step, so a crash leaves the old or the new. What comes out of the
exchange stays on disk until it is safe. If it holds another program's write, that is merged back into the file.
"""

import contextlib
import os
import stat
import time
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from lastgood.base import UserError
from lastgood.edit.merge import has_additions, merge, only_inserts
from lastgood.edit.swap import PAUSE, exchange_if, locked, read_settled

_TRIES = 20  # to find the file unchanged, and to repair it
_WRITE_BACK = 0.1  # seconds for a program that read the file before a repair to write its copy back
_LONGEST_NAME = 60  # characters of the file's name in that of a temporary file

type Transform = Callable[[bytes | None], bytes]
type Keep = Callable[[bytes], bool]


class Written(Struct, frozen=True, kw_only=True):
    before: bytes  # what the edit was applied to
    after: bytes
    side_copies: tuple[Path, ...] = ()  # displaced content that `keep` could not take
    is_repaired: bool = True  # False if lines of another writer's were displaced and are not back


def rewrite(target: Path, transform: Transform, keep: Keep) -> Written:
    """Apply `transform` to the file's content, which is None if there is no file.

    `keep` is given whatever was displaced, and says whether it is safe. If not, it stays beside the file.
    """
    path = Path(os.path.realpath(target))
    save = _Save(path, transform, keep)
    try:
        if not path.exists(follow_symlinks=False):
            return save.create()
        with locked(path.parent) as is_alone:
            if is_alone:  # or they might be another process's, and in use
                save.collect_leftovers()
            return save.replace()
    except OSError as error:
        raise UserError(f"cannot write {path.name}: {(error.strerror or str(error)).lower()}") from None


class _Save:
    def __init__(self, path: Path, transform: Transform, keep: Keep) -> None:
        self.path, self.transform, self.keep = path, transform, keep
        self.prefix = f".{path.name[:_LONGEST_NAME]}.lastgood-"
        self.displaced: list[tuple[Path, bytes | None]] = []  # None: another program is still writing to it
        self.missed: list[tuple[bytes, bytes]] = []  # the other program's writes that we displaced: from, to

    def create(self) -> Written:
        data = self.transform(None)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        spare = self._spare(data, like=None, sync=True)
        try:
            self.path.hardlink_to(spare)  # fails if the name was taken meanwhile
        finally:
            spare.unlink()
        return Written(before=b"", after=data)

    def replace(self) -> Written:
        status = self.path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise UserError(f"cannot write {self.path.name}: it is not a regular file")
        if not (status.st_mode & 0o222 and os.access(self.path, os.W_OK)):
            raise UserError(f"cannot write {self.path.name}: it is read-only; make it writable")
        before = self._read()
        before, after = self._swap_in(before, self.transform(before), is_edit=True)
        refusal, is_repaired = None, True
        if self.missed:
            ours, before = after, self.missed[0][1]
            try:
                after = self.transform(before)
            except UserError as error:
                refusal, after = error, before  # theirs goes back
            is_repaired = self._repair(ours, after)
        side_copies = self._put_away(after)
        if refusal:
            raise refusal
        return Written(before=before, after=after, side_copies=side_copies, is_repaired=is_repaired)

    def _read(self) -> bytes:
        data, is_settled = read_settled(self.path)
        if not is_settled:  # it would go on writing to a file that no longer has the name
            raise UserError(
                f"cannot write {self.path.name}: another program has it open for writing; try again later"
            )
        return data

    def _swap_in(self, base: bytes, new: bytes, is_edit: bool = False) -> tuple[bytes, bytes]:
        """Put `new` in place of `base`. Returns both as they were in the end, since the file may move on.

        If it does, an edit is made again, once. A writer that is faster than that gets a merge of lines.
        """
        like = self.path.stat()
        for attempt in range(_TRIES):
            if new == base:
                break
            is_careful = is_edit and attempt == 0
            spare = self._spare(new, like, sync=is_careful)
            try:
                is_in = exchange_if(spare, self.path, base if attempt < _TRIES - 1 else None)
            except OSError:
                spare.unlink()
                raise
            if is_in:
                self._inspect(spare, base)
                break
            spare.unlink()
            current = self._read()
            merged, is_clean = merge(base, new, current)
            must_parse = is_careful or (is_edit and not is_clean)
            base, new = current, self.transform(current) if must_parse else merged
        return base, new

    def _inspect(self, spare: Path, expected: bytes) -> None:
        time.sleep(PAUSE)
        data, is_settled = read_settled(spare)
        self.displaced.append((spare, data if is_settled else None))
        if data != expected:
            self.missed.append((expected, data))

    def _repair(self, current: bytes, wanted: bytes) -> bool:
        """Put back what we displaced, and again if the other program then writes back a copy that lacks it."""
        for _ in range(_TRIES):
            with contextlib.suppress(UserError):  # the file is held open: what is missing is reported
                self._swap_in(current, wanted)
            time.sleep(_WRITE_BACK)
            current, is_settled = read_settled(self.path)
            wanted = current
            for base, theirs in self.missed:
                if not has_additions(wanted, base, theirs):
                    wanted = merge(base, theirs, wanted)[0]
            if wanted == current or not is_settled:
                break
        return all(has_additions(current, base, theirs) for base, theirs in self.missed)

    def _put_away(self, after: bytes) -> tuple[Path, ...]:
        """Delete each displaced file whose content is safe. Returns the others."""
        if self.displaced:
            with contextlib.suppress(OSError), self.path.open("rb") as file:
                os.fsync(file.fileno())  # a hurried try skipped this
        side_copies = []
        for spare, data in self.displaced:
            if data is not None and (self.keep(data) or only_inserts(data, after)):
                spare.unlink()
            else:
                side_copies.append(spare.rename(spare.with_suffix(".bak")))
        return tuple(side_copies)

    def collect_leftovers(self) -> None:
        """Hand over what a crash left, and earlier side copies."""
        for path in self.path.parent.iterdir():
            if path.name.startswith(self.prefix):
                data, is_settled = read_settled(path)
                if is_settled and self.keep(data):
                    path.unlink()

    def _spare(self, data: bytes, like: os.stat_result | None, sync: bool) -> Path:
        """A new file beside the target, with the owner and mode of `like`."""
        spare = self.path.with_name(f"{self.prefix}{time.time_ns()}-{os.getpid()}.tmp")
        spare.touch(0o600 if like else 0o666, exist_ok=False)
        try:
            with spare.open("wb") as file:
                file.write(data)
                file.flush()
                if sync:
                    os.fsync(file.fileno())
            if like:
                with contextlib.suppress(OSError, AttributeError):
                    os.chown(spare, like.st_uid, like.st_gid)
                spare.chmod(stat.S_IMODE(like.st_mode))
        except OSError:
            spare.unlink()
            raise
        return spare
