"""The SQLite store. Trouble with it is noted in `problem`, and never stops watching or checking."""

import contextlib
import os
import threading
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from lastgood.history.schema import MIGRATIONS
from lastgood.model.base import DAY
from lastgood.model.checks import CheckRun
from lastgood.model.memory import Memory
from lastgood.model.revision import Author, Revision
from lastgood.paths import STEPS_MARK, store_key, store_path

if TYPE_CHECKING:
    import sqlite3

MAX_REVISIONS = 1000  # of one file
MAX_BYTES = 100_000_000
MAX_RUNS = 200  # of one project
_PRUNABLE = "NOT last_good AND id NOT IN (SELECT seen FROM files) AND id != ?"
_SIZE = "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
T = TypeVar("T")


class Store:
    def __init__(self, patience: float = 5.0) -> None:
        self.path, self.problem = store_path(), ""
        self._patience = patience
        self._locked_until = 0.0  # having waited once in vain, it does not wait again for a while
        self._local = threading.local()

    def _connect(self, create: bool) -> sqlite3.Connection | None:
        if monotonic() < self._locked_until:
            return None
        if not os.path.exists(self.path):
            self._local.db = None
            if not create:
                return None
            os.makedirs(os.path.dirname(self.path), mode=0o700, exist_ok=True)
            os.close(os.open(self.path, os.O_CREAT | os.O_WRONLY, 0o600))
        import sqlite3

        db: sqlite3.Connection | None = getattr(self._local, "db", None)
        if db is None:
            db = sqlite3.connect(self.path, timeout=self._patience, isolation_level=None)
            db.execute("PRAGMA secure_delete = ON")
            version = db.execute("PRAGMA user_version").fetchone()[0]
            if version > len(MIGRATIONS):
                raise ValueError("a newer lastgood wrote it")
            if version == 0 and not create:
                return None
            if version < len(MIGRATIONS):
                with db:
                    db.execute("BEGIN IMMEDIATE")
                    for migration in MIGRATIONS[db.execute("PRAGMA user_version").fetchone()[0] :]:
                        for statement in migration:
                            db.execute(statement)
                    db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
            self._local.db = db
        return db

    def close(self) -> None:
        """The next use opens it again."""
        if db := vars(self._local).pop("db", None):
            db.close()

    @contextlib.contextmanager
    def _guard(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            import sqlite3

            if not isinstance(error, sqlite3.Error | OSError | ValueError | zlib.error):
                raise
            if "locked" in str(error):
                self._locked_until = monotonic() + 5
            self.problem = f"history is unavailable: {self.path}: {getattr(error, 'strerror', None) or error}"

    def _rows(self, sql: str, *values: object) -> list[Any]:
        with self._guard():
            if db := self._connect(create=False):
                return db.execute(sql, values).fetchall()
        return []

    def atomically(self, work: Callable[[], T]) -> T | None:
        """Run `work` in one transaction, alone among all processes. None if the store failed."""
        if (db := getattr(self._local, "db", None)) and db.in_transaction:
            return work()
        with self._guard():
            if db := self._connect(create=True):
                with db:
                    db.execute("BEGIN IMMEDIATE")
                    self.problem = ""
                    return work()
        return None

    def _write(self, sql: str, *values: object) -> int | None:
        return self.atomically(lambda: int(self._local.db.execute(sql, values).lastrowid))

    # What is remembered about a file.

    def memory(self, path: Path) -> Memory:
        for (stored,) in self._rows("SELECT memory FROM files WHERE path = ?", store_key(path)):
            with self._guard():
                return msgspec.json.decode(stored, type=Memory)
        return Memory()

    def remember(self, path: Path, change: Callable[[Memory], Memory]) -> None:
        def work() -> None:
            old = self.memory(path)
            if (new := change(old)) != old and not self.problem:
                row = (store_key(path), msgspec.json.encode(new), new.seen, new.last_instruction)
                self._write("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?)", *row)

        self.atomically(work)

    def paths(self) -> list[Path]:
        return [Path(os.fsdecode(path)) for (path,) in self._rows("SELECT DISTINCT path FROM revisions")]

    def overrides(self) -> dict[Path, Any]:
        """By path: the status that the developer chose."""
        status = "json_extract(CAST(memory AS TEXT), '$.status')"
        may_have_one = """instr(memory, CAST('"status":"' AS BLOB))"""  # far quicker than parsing every row
        rows = self._rows(f"SELECT path, {status} FROM files WHERE {may_have_one}")
        return {Path(os.fsdecode(path)): value for path, value in rows if value}

    # Revisions.

    def revisions(self, path: Path, latest: int = 0) -> list[Revision]:
        """Newest first: all of them, or the last few states of the file."""
        sql = "SELECT id, time, head, author, last_good FROM revisions"
        sql += " WHERE path = ? AND aside <= ? ORDER BY id DESC LIMIT ?"
        rows = self._rows(sql, store_key(path), not latest, latest or -1)
        return [Revision(str(row[0]), row[1], row[2], row[3], bool(row[4])) for row in rows]

    def content(self, revision: int | str) -> bytes | None:
        for (packed,) in self._rows("SELECT content FROM revisions WHERE id = ?", int(revision)):
            with self._guard():
                return zlib.decompress(packed)
        return None

    def add_revision(
        self, path: Path, data: bytes, time: float, head: str | None, author: Author, aside: bool = False
    ) -> int | None:
        def work() -> int | None:
            key = store_key(path)
            sql = "INSERT INTO revisions (path, time, head, author, aside, content) VALUES (?, ?, ?, ?, ?, ?)"
            added = self._write(sql, key, time, head, author, aside, zlib.compress(data, 3))
            older = "SELECT id FROM revisions WHERE path = ? ORDER BY id DESC LIMIT -1 OFFSET ?"
            self._write(
                f"DELETE FROM revisions WHERE id IN ({older}) AND {_PRUNABLE}", key, MAX_REVISIONS, added
            )

            while self._rows(_SIZE)[0][0] > MAX_BYTES and (
                oldest := self._rows(f"SELECT id FROM revisions WHERE {_PRUNABLE} LIMIT 1", added)
            ):
                self._write("DELETE FROM revisions WHERE id = ?", oldest[0][0])
            return added

        return self.atomically(work)

    def claim(self, revision: str) -> None:
        self._write("UPDATE revisions SET author = 'developer' WHERE id = ?", int(revision))

    def mark_last_good(self, path: Path, revision: int | None) -> None:
        self._write(
            "UPDATE revisions SET last_good = id IS ? WHERE path = ? AND (last_good OR id IS ?)",
            revision,
            store_key(path),
            revision,
        )

    def forget(self, path: Path) -> None:
        """Purge all that is kept of a file. Freed pages are overwritten, and the journal is deleted."""

        def work() -> None:
            for table in ("revisions", "files", "drafts"):
                self._write(f"DELETE FROM {table} WHERE path = ?", store_key(path))

        if os.path.exists(self.path):
            self.atomically(work)
            self._rows("VACUUM")

    # Drafts, runs, agent sessions and choices.

    def drafts(self, path: Path) -> dict[str, str]:
        return dict(self._rows("SELECT target, text FROM drafts WHERE path = ?", store_key(path)))

    def set_draft(self, path: Path, target: str, text: str | None) -> None:
        if text is not None:
            self._write("INSERT OR REPLACE INTO drafts VALUES (?, ?, ?)", store_key(path), target, text)
        elif target in self.drafts(path):
            self._write("DELETE FROM drafts WHERE path = ? AND target = ?", store_key(path), target)

    def runs(self, root: Path) -> dict[str, CheckRun]:
        with self._guard():
            rows = self._rows("SELECT command, run FROM runs WHERE root = ?", store_key(root))
            return {command: msgspec.json.decode(run, type=CheckRun) for command, run in rows}
        return {}

    def add_run(self, root: Path, command: str, run: CheckRun) -> None:
        def work() -> None:
            key = store_key(root)
            self._write(
                "INSERT OR REPLACE INTO runs VALUES (?, ?, ?, ?)",
                key,
                command,
                run.time,
                msgspec.json.encode(run),
            )
            older = "SELECT rowid FROM runs WHERE root = ? ORDER BY time DESC LIMIT -1 OFFSET ?"
            self._write(f"DELETE FROM runs WHERE rowid IN ({older})", key, MAX_RUNS)

        self.atomically(work)

    def drop_run(self, root: Path, command: str) -> None:
        self._write("DELETE FROM runs WHERE root = ? AND command = ?", store_key(root), command)

    def session(self, name: str) -> str | None:
        return next((state for (state,) in self._rows("SELECT state FROM sessions WHERE id = ?", name)), None)

    def set_session(self, name: str, root: Path, time: float, state: str) -> None:
        self._write("DELETE FROM sessions WHERE time < ?", time - 30 * DAY)
        self._write("INSERT OR REPLACE INTO sessions VALUES (?, ?, ?, ?)", name, store_key(root), time, state)

    def is_bound(self, path: Path, since: float) -> bool:
        """Whether a recent agent run has this checkpoint for its own."""
        return bool(
            self._rows(
                "SELECT 1 FROM sessions WHERE time > ? AND json_extract(state, '$.bound') = ?",
                since,
                str(path),
            )
        )

    def steps(self) -> float:
        return next((float(total) for (total,) in self._rows(STEPS_MARK)), 0.0)

    def hooked_since(self, root: Path, time: float) -> bool:
        return bool(
            self._rows("SELECT 1 FROM sessions WHERE root = ? AND time > ? LIMIT 1", store_key(root), time)
        )

    def choice(self, name: str) -> str | None:
        return next(
            (value for (value,) in self._rows("SELECT value FROM choices WHERE name = ?", name)), None
        )

    def choose(self, name: str, value: str) -> None:
        self._write("INSERT OR REPLACE INTO choices VALUES (?, ?)", name, value)
