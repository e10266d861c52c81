"""The SQLite file. Trouble with it is noted in `problem`, and never stops watching or checking."""

import contextlib
import threading
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from time import monotonic
from typing import Any
lazy import sqlite3

from lastgood.paths import store_path
lazy from lastgood.history.schema import MIGRATIONS, migrate

RETRY_SECONDS = 5.0  # after waiting for a lock in vain, or a write that failed

_OPENING, _WRITING = "opening", "writing"


class _Connection(threading.local):
    db: sqlite3.Connection | None = None
    inode = 0


class Database:
    def __init__(self, patience: float = 5.0) -> None:
        """`patience` is how many seconds to wait for another process's lock."""
        self.path = Path(store_path())
        self._patience = patience
        self._connection = _Connection()
        self._problems: dict[object, str] = {}  # by what failed; each goes when the same thing works
        self._locked_until = self._retry_write_at = 0.0

    @property
    def problem(self) -> str:
        return next(iter(self._problems.copy().values()), "")

    def exists(self) -> bool:
        return self.path.exists()

    def close(self) -> None:
        """The next use opens it again."""
        if self._connection.db:
            self._connection.db.close()
            self._connection.db = None

    def rows(self, sql: str, *values: object) -> list[Any]:
        """The answer to a query: no rows if there is no store, or it failed."""
        if db := self._transaction():
            return db.execute(sql, values).fetchall()
        if _WRITING in self._problems and monotonic() > self._retry_write_at and self.exists():
            # This changes nothing, but has to reach the disk.
            self.write(f"PRAGMA user_version = {len(MIGRATIONS)}")
        if db := self._connect(create=False):
            with self.attempt((sql, values)):
                return db.execute(sql, values).fetchall()
        return []

    def value(self, sql: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        return next((row[0] for row in self.rows(sql, *values)), None)

    def write(self, sql: str, *values: object) -> int | None:
        """Run one statement, making the store if need be. The id of the row it added, or None if it failed."""
        if db := self._transaction():
            return db.execute(sql, values).lastrowid or 0
        return self.atomically(lambda: self.write(sql, *values))

    def atomically[T](self, work: Callable[[], T]) -> T | None:
        """Run `work` in one transaction, alone among all processes. None if the store failed."""
        if self._transaction():
            return work()
        try:
            if db := self._connect(create=True):
                with self.attempt(_WRITING), db:
                    db.execute("BEGIN IMMEDIATE")
                    self._before_writing()
                    return work()
            return None
        finally:
            self._retry_write_at = monotonic() + RETRY_SECONDS

    @contextlib.contextmanager
    def attempt(self, what: object) -> Iterator[None]:
        """Turn a failure of the store into a `problem`, which lasts until the same `what` succeeds."""
        try:
            yield
        except (sqlite3.Error, OSError, ValueError, zlib.error) as error:
            if "locked" in str(error):
                self._locked_until = monotonic() + RETRY_SECONDS
            cause = getattr(error, "strerror", None) or error
            self._problems[what] = f"history is unavailable: {self.path}: {cause}"
        else:
            self._problems.pop(what, None)

    def _before_writing(self) -> None:
        """Called at the start of each transaction."""

    def _transaction(self) -> sqlite3.Connection | None:
        db = self._connection.db
        return db if db and db.in_transaction else None

    def _connect(self, create: bool) -> sqlite3.Connection | None:
        if monotonic() < self._locked_until:
            return None
        with self.attempt(_OPENING):
            connection, inode = self._connection, self._inode()
            if connection.db and inode != connection.inode:  # it was deleted, or moved aside
                self.close()
                self._problems.clear()
            if inode is None and create:
                self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                self.path.touch(mode=0o600)
                inode = self._inode()
            if inode is not None and connection.db is None:
                connection.db, connection.inode = self._open(create), inode
            return connection.db
        return None

    def _inode(self) -> int | None:
        try:
            return self.path.stat().st_ino
        except OSError:
            return None

    def _open(self, create: bool) -> sqlite3.Connection | None:
        with contextlib.ExitStack() as on_failure:
            db = sqlite3.connect(self.path, timeout=self._patience, isolation_level=None)
            on_failure.callback(db.close)
            db.execute("PRAGMA secure_delete = ON")
            db.execute("PRAGMA foreign_keys = ON")
            [version] = db.execute("PRAGMA user_version").fetchone()
            if version > len(MIGRATIONS):
                raise ValueError("a newer lastgood wrote it")
            if version == 0 and not create:
                return None
            if version < len(MIGRATIONS):
                migrate(db)
            on_failure.pop_all()
            return db
