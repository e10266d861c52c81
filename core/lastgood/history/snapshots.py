"""The code that is kept with a revision: read from the worktree, and stored once for each distinct content."""

import os
import stat
import zlib
from collections.abc import Iterable
from pathlib import Path
lazy from _blake2 import blake2b  # hashlib would load OpenSSL, which a hook has no time for

import msgspec

from lastgood.history.database import Database
from lastgood.model.code_state import CodeState
from lastgood.model.revision import CodeFile, Snapshot
from lastgood.paths import store_key
lazy from lastgood.discovery.search import DEPENDENCIES

MAX_FILE_BYTES = 5_000_000
MAX_SNAPSHOT_BYTES = 20_000_000
MAX_FILES = 5_000  # with content, in one snapshot

DELETED = CodeFile()
THE_REST = "…"  # the name that stands for all the files beyond MAX_FILES

_ROW_BYTES = 30  # what a row of snapshot_files takes besides its name, which is in the table and its index
_FAST_COMPRESSION = 1  # a hook waits for it
_PERMISSIONS = 0o777
_DIGEST_BYTES = 32


def capture(root: Path, commit: str, names: Iterable[str]) -> Snapshot:
    """Read the paths that differ from the commit. Over a limit, dependencies and then large files are skipped."""
    real_folders: dict[Path, bool] = {}
    statuses = {name.rstrip("/"): _status(root / name, real_folders) for name in names}
    files = {name: DELETED for name, status in statuses.items() if status is None}
    present = sorted(
        ((name, status) for name, status in statuses.items() if status),
        key=lambda item: (not DEPENDENCIES.isdisjoint(item[0].split("/")), item[1].st_size),
    )
    room = MAX_SNAPSHOT_BYTES
    for name, status in present[:MAX_FILES]:
        files[name] = _read(root / name, status, room)
        room -= len(files[name].content)
    if len(present) > MAX_FILES:
        files[THE_REST] = CodeFile(skipped=f"{len(present) - MAX_FILES:,} more files, beyond {MAX_FILES:,}")
    return Snapshot(commit=commit, files=files)


def _status(path: Path, real_folders: dict[Path, bool]) -> os.stat_result | None:
    """None if git takes the file for deleted, as it does where a link has replaced a folder above it."""
    folder = path.parent
    if folder not in real_folders:
        real_folders[folder] = Path(os.path.realpath(folder)) == folder
    try:
        return path.lstat() if real_folders[folder] else None
    except FileNotFoundError, NotADirectoryError:
        return None
    except OSError:
        return os.stat_result((0,) * 10)  # of no type, so it is reported as unreadable


def _read(path: Path, status: os.stat_result, room: int) -> CodeFile:
    try:
        if stat.S_ISLNK(status.st_mode):
            return CodeFile(mode=stat.S_IFLNK, content=os.readlink(bytes(path)))
        if stat.S_ISDIR(status.st_mode):
            return CodeFile(skipped="a repository of its own") if (path / ".git").exists() else DELETED
        if not stat.S_ISREG(status.st_mode):
            return CodeFile(skipped="not a readable file")
        if status.st_size > MAX_FILE_BYTES:
            return CodeFile(skipped=f"larger than {MAX_FILE_BYTES / 1e6:g} MB")
        if status.st_size > room:
            return CodeFile(skipped=f"beyond {MAX_SNAPSHOT_BYTES / 1e6:g} MB in all")
        return CodeFile(mode=stat.S_IFREG | status.st_mode & _PERMISSIONS, content=path.read_bytes())
    except OSError as error:
        return CodeFile(skipped=(error.strerror or "unreadable").lower())


def save(db: Database, revision: int, root: Path, snapshot: Snapshot, state: CodeState | None) -> None:
    """Call it in the transaction that adds the revision, whose `head` is the snapshot's commit."""
    packed = zlib.compress(msgspec.json.encode(state), _FAST_COMPRESSION) if state else b""
    size = len(packed) + sum(2 * len(name) + _ROW_BYTES for name in snapshot.files)
    sql = "INSERT INTO snapshots VALUES (?, ?, ?, ?, ?)"
    db.write(sql, revision, store_key(root), size, not snapshot.skipped, packed or None)
    for name, file in snapshot.files.items():
        blob = _blob(db, file.content) if file.mode else None
        sql = "INSERT INTO snapshot_files VALUES (?, ?, ?, ?, ?)"
        db.write(sql, revision, os.fsencode(name), file.mode, blob, file.skipped)


def share(db: Database, revision: int, source: int) -> None:
    """Give a revision the same code as another, without reading it again."""
    for table, columns in (
        ("snapshots", "root, size, complete, state"),
        ("snapshot_files", "name, mode, blob, skipped"),
    ):
        db.write(f"INSERT INTO {table} SELECT ?, {columns} FROM {table} WHERE revision = ?", revision, source)


def _blob(db: Database, content: bytes) -> int | None:
    digest = blake2b(content, digest_size=_DIGEST_BYTES).digest()
    if known := db.value("SELECT id FROM blobs WHERE digest = ?", digest):
        return int(known)
    packed = zlib.compress(content, _FAST_COMPRESSION)
    return db.write("INSERT INTO blobs (digest, size, content) VALUES (?, ?, ?)", digest, len(packed), packed)


def load(db: Database, revision: int) -> Snapshot | None:
    """None if the revision has no code, or the store failed."""
    sql = """SELECT head, name, mode, skipped, blobs.content
        FROM snapshots JOIN revisions ON revisions.id = snapshots.revision
        LEFT JOIN snapshot_files USING (revision) LEFT JOIN blobs ON blobs.id = blob WHERE revision = ?"""
    if rows := db.rows(sql, revision):
        with db.attempt(("snapshot", revision)):
            files = {
                os.fsdecode(name): CodeFile(
                    mode=mode, content=zlib.decompress(packed or b"") if mode else b"", skipped=skipped
                )
                for _, name, mode, skipped, packed in rows
                if name is not None
            }
            return Snapshot(commit=rows[0][0] or "", files=files)
    return None


def code_state(db: Database, revision: int) -> CodeState | None:
    if packed := db.value("SELECT state FROM snapshots WHERE revision = ?", revision):
        with db.attempt(("code state", revision)):
            return msgspec.json.decode(zlib.decompress(packed), type=CodeState)
    return None


def latest_revisions(db: Database, root: Path, most: int) -> list[int]:
    """The newest revisions that have code of this worktree."""
    sql = "SELECT revision FROM snapshots WHERE root = ? ORDER BY revision DESC LIMIT ?"
    return [revision for [revision] in db.rows(sql, store_key(root), most)]


def forget_file(db: Database, path: Path) -> None:
    """Take a file's content out of the code that is kept with other checkpoints."""
    for root in path.parents:
        sql = """SELECT revision FROM snapshots JOIN snapshot_files USING (revision)
            WHERE root = ? AND name = ? AND mode"""
        name = os.fsencode(path.relative_to(root).as_posix())
        for [revision] in db.rows(sql, store_key(root), name):
            db.write("DELETE FROM snapshot_files WHERE revision = ? AND name = ?", revision, name)
            db.write("INSERT INTO snapshot_files VALUES (?, ?, 0, NULL, 'purged by forget')", revision, name)
            db.write("UPDATE snapshots SET complete = 0 WHERE revision = ?", revision)
