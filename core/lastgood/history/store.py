"""What lastgood keeps between runs: revisions, what it remembers of each file, drafts, checks and choices."""

import os
import zlib
from collections.abc import Callable, Iterable
from copy import replace
from pathlib import Path
from typing import override
lazy import shutil

import msgspec

from lastgood.files import inside
from lastgood.history.database import Database
from lastgood.model.checks import CheckRun
from lastgood.model.memory import Memory
from lastgood.model.revision import Author, Revision
from lastgood.model.task import Status
from lastgood.paths import STEPS_MARK, store_key
lazy from lastgood.history import projects, snapshots
lazy from lastgood.history.activity import Activity
lazy from lastgood.history.pruning import prune

MAX_RUNS = 200  # of one project
_COMPRESSION = 3
_NO_LIMIT = -1


class Store(Database):
    def __init__(self, patience: float = 5.0) -> None:
        super().__init__(patience)
        self._opened: set[Path] = set()

    # Projects.

    def open_project(self, root: Path, memory_folder: Path | None = None) -> None:
        """Follow this project if it has moved here, and set aside what another one left at its path.

        `memory_folder` holds checkpoints outside the project, under a name that is made from its path.
        """
        self._opened.add(root)
        if self.exists() and projects.settle(self, root) and memory_folder and not (root / ".git").is_file():
            for path in self.paths():
                if inside(path, memory_folder):
                    self.remember(path, lambda memory: replace(memory, step=None, instructions=()))

    @override
    def _before_writing(self) -> None:
        """A project is registered with the first thing stored, so that looking at one writes nothing."""
        for root in self._opened.copy():
            if not projects.stored_projects(self, root) and root.is_dir():
                projects.settle(self, root)  # in case that failed when it was opened
                projects.register(self, root)

    def adopted(self, root: Path) -> list[Path]:
        """The files outside a project that belong to it."""
        return self._paths("SELECT path FROM adopted WHERE root = ? ORDER BY rowid", store_key(root))

    def adopt(self, root: Path, path: Path) -> None:
        self.write("INSERT OR IGNORE INTO adopted VALUES (?, ?)", store_key(root), store_key(path))

    def forget(self, paths: Iterable[Path] = (), folders: Iterable[bytes] = ()) -> None:
        """Purge files, and all under the folders' keys. Freed pages are overwritten, and the file shrinks."""

        def work() -> None:
            for path in paths:
                for table in ("revisions", "files", "drafts", "adopted"):
                    self.write(f"DELETE FROM {table} WHERE path = ?", store_key(path))
                snapshots.forget_file(self, path)
            for folder in folders:
                projects.purge(self, folder)

        if not self.exists():
            return
        sessions = self.rows("SELECT id FROM sessions")
        self.atomically(work)
        for [session] in set(sessions) - set(self.rows("SELECT id FROM sessions")):
            shutil.rmtree(Activity(session).folder, ignore_errors=True)
        self.rows("VACUUM")

    def _paths(self, sql: str, *values: object) -> list[Path]:
        return [Path(os.fsdecode(path)) for [path] in self.rows(sql, *values)]

    # What is remembered about a file.

    def memory(self, path: Path) -> Memory:
        return self._readable_memory(path) or Memory()

    def _readable_memory(self, path: Path) -> Memory | None:
        stored = self.value("SELECT memory FROM files WHERE path = ?", store_key(path))
        with self.attempt(("memory", path)):
            return msgspec.json.decode(stored, type=Memory) if stored else Memory()
        return None

    def remember(self, path: Path, change: Callable[[Memory], Memory]) -> None:
        def work() -> None:
            old = self._readable_memory(path)
            if old is not None and (new := change(old)) != old:
                mark = max(new.last_instruction or 0, new.taken_back_at)
                row = (store_key(path), msgspec.json.encode(new), new.seen, mark or None)
                self.write("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?)", *row)

        self.atomically(work)

    def paths(self) -> list[Path]:
        """Every file of which something is stored."""
        return self._paths(
            "SELECT path FROM revisions UNION SELECT path FROM files UNION SELECT path FROM drafts"
        )

    def overrides(self) -> dict[Path, Status]:
        """By path: the status that the developer chose."""
        may_have_one = """instr(memory, CAST('"status":"' AS BLOB))"""  # far quicker than parsing every row
        paths = self._paths(f"SELECT path FROM files WHERE {may_have_one}")
        return {path: status for path in paths if (status := self.memory(path).status)}

    def steps(self) -> float:
        """A number that changes whenever the developer gives or withdraws an instruction."""
        return self.value(STEPS_MARK) or 0.0

    # Revisions.

    def revisions(self, path: Path, latest: int = 0) -> list[Revision]:
        """Newest first: all of them, or the last few states of the file."""
        followed = "AND NOT aside" if latest else ""
        sql = f"""SELECT id, time, head, author, last_good FROM revisions
            WHERE path = ? {followed} ORDER BY id DESC LIMIT ?"""
        return [
            Revision(id=str(number), time=time, commit=head, author=Author(author), last_good=bool(last_good))
            for number, time, head, author, last_good in self.rows(sql, store_key(path), latest or _NO_LIMIT)
        ]

    def content(self, revision: int | str) -> bytes | None:
        if packed := self.value("SELECT content FROM revisions WHERE id = ?", int(revision)):
            with self.attempt(("content", int(revision))):
                return zlib.decompress(packed)
        return None

    def add_revision(
        self, path: Path, data: bytes, time: float, head: str | None, author: Author, aside: bool = False
    ) -> int | None:
        """Its number, or None if the store failed. One kept `aside` was never the file's state as followed."""

        def work() -> int | None:
            sql = "INSERT INTO revisions (path, time, head, author, aside, content) VALUES (?, ?, ?, ?, ?, ?)"
            added = self.write(
                sql, store_key(path), time, head, author, aside, zlib.compress(data, _COMPRESSION)
            )
            prune(self, store_key(path), added or 0)
            return added

        return self.atomically(work)

    def claim(self, revision: str) -> None:
        """The developer wrote this one."""
        self.write("UPDATE revisions SET author = ? WHERE id = ?", Author.DEVELOPER, int(revision))

    def mark_last_good(self, path: Path, revision: int | None) -> None:
        sql = "UPDATE revisions SET last_good = id IS ? WHERE path = ? AND (last_good OR id IS ?)"
        self.write(sql, revision, store_key(path), revision)

    # Drafts, checks and choices.

    def drafts(self, path: Path) -> dict[str, str]:
        return dict(self.rows("SELECT target, text FROM drafts WHERE path = ?", store_key(path)))

    def set_draft(self, path: Path, target: str, text: str | None) -> None:
        if text is not None:
            self.write("INSERT OR REPLACE INTO drafts VALUES (?, ?, ?)", store_key(path), target, text)
        elif target in self.drafts(path):
            self.write("DELETE FROM drafts WHERE path = ? AND target = ?", store_key(path), target)

    def runs(self, root: Path) -> dict[str, CheckRun]:
        """The last run of each check, by its plain command."""
        rows = self.rows("SELECT command, run FROM runs WHERE root = ?", store_key(root))
        with self.attempt(("runs", root)):
            return {command: msgspec.json.decode(run, type=CheckRun) for command, run in rows}
        return {}

    def add_run(self, root: Path, command: str, run: CheckRun) -> None:
        def work() -> None:
            row = (store_key(root), command, run.time, msgspec.json.encode(run))
            self.write("INSERT OR REPLACE INTO runs VALUES (?, ?, ?, ?)", *row)
            surplus = "SELECT rowid FROM runs WHERE root = ? ORDER BY time DESC LIMIT -1 OFFSET ?"
            self.write(f"DELETE FROM runs WHERE rowid IN ({surplus})", store_key(root), MAX_RUNS)

        self.atomically(work)

    def hooked_since(self, root: Path, time: float) -> bool:
        return bool(
            self.rows("SELECT 1 FROM sessions WHERE root = ? AND time > ? LIMIT 1", store_key(root), time)
        )

    def choice(self, name: str) -> str | None:
        return next((value for [value] in self.rows("SELECT value FROM choices WHERE name = ?", name)), None)

    def choose(self, name: str, value: str) -> None:
        self.write("INSERT OR REPLACE INTO choices VALUES (?, ?)", name, value)
