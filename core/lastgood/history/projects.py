"""Which project the stored paths belong to: follow one that moved, and disown a stranger at its old path.

Everything is stored by absolute path. When another project takes a path, what was stored under it is *parked*: its
keys get a prefix that no real path has, until the project turns up somewhere else or is purged.
"""

import os
import time
import zlib
from collections.abc import Iterator
from pathlib import Path
lazy import json

from msgspec import Struct

from lastgood.base import DAY, UserError
from lastgood.history.database import Database
from lastgood.history.identity import Identity, identify
from lastgood.paths import store_key
lazy from lastgood.files import read_file
lazy from lastgood.git import Git

_PARKED = b"parked-"
_PATH_COLUMNS = (
    ("projects", "root"),
    ("files", "path"),
    ("revisions", "path"),
    ("drafts", "path"),
    ("runs", "root"),
    ("sessions", "root"),
    ("snapshots", "root"),
    ("adopted", "root"),
    ("adopted", "path"),
)
_COMMITS_ASKED = 200


class StoredProject(Struct, frozen=True, kw_only=True):
    key: bytes
    identity: Identity
    former: str  # the identity of the folder that stood at its path before
    replaced: float

    def has_folder(self, folder: str) -> bool:
        """Where a clone or a copy took the original's path, the original can claim the history for a day."""
        return folder == self.identity.folder or (folder == self.former and time.time() - self.replaced < DAY)

    @property
    def is_parked(self) -> bool:
        return self.key.startswith(_PARKED)

    @property
    def is_gone(self) -> bool:
        return self.is_parked or not self.root.exists()

    @property
    def root(self) -> Path:
        """Where it was last seen."""
        return Path(os.fsdecode(self.key.partition(b":")[2] if self.is_parked else self.key))


def stored_projects(db: Database, root: Path | None = None) -> list[StoredProject]:
    """All of them, or the one at this path."""
    sql = "SELECT root, folder, git, former, replaced FROM projects"
    rows = db.rows(f"{sql} WHERE root = ?", store_key(root)) if root else db.rows(f"{sql} ORDER BY root")
    return [
        StoredProject(key=key, identity=Identity(folder=folder, git=git), former=former, replaced=replaced)
        for key, folder, git, former, replaced in rows
    ]


def register(db: Database, root: Path) -> None:
    identity = identify(root)
    sql = "INSERT OR IGNORE INTO projects (root, folder, git) VALUES (?, ?, ?)"
    db.write(sql, store_key(root), identity.folder, identity.git)


def settle(db: Database, root: Path) -> bool:
    """Make what is stored under `root` that of the project which is there now. True if a stranger was."""
    identity, here = identify(root), next(iter(stored_projects(db, root)), None)
    if not identity.folder or (here and here.identity == identity):
        return False
    own = _stored_as(db, root, identity, here)
    if own is None and here is None:
        return False

    def work() -> None:
        if stored_projects(db, root) != ([here] if here else []):
            return  # it has been settled meanwhile
        if here and here != own:
            _move(db, here.key, b"%s%d:%s" % (_PARKED, time.time_ns(), here.key))
        if own and own != here:
            _move(db, own.key, store_key(root))
        if own == here and here and here.identity.folder != identity.folder:
            sql = "UPDATE projects SET former = folder, replaced = ? WHERE root = ?"
            db.write(sql, time.time(), store_key(root))
        sql = "UPDATE projects SET folder = ?, git = ? WHERE root = ?"
        db.write(sql, identity.folder, identity.git, store_key(root))

    db.atomically(work)
    return here is not None and here != own


def _stored_as(
    db: Database, root: Path, identity: Identity, here: StoredProject | None
) -> StoredProject | None:
    """The stored project that is now at `root`, by the strongest evidence first."""
    projects = stored_projects(db)
    for project in projects:
        if not project.has_folder(identity.folder) or (
            project != here and _is_second_path(project, identity)
        ):
            continue
        is_same_git = project.identity.git in ("", identity.git)
        if (is_same_git and (identity.is_unique or project == here)) or _is_related(db, project, root):
            return project
    for project in projects:
        if project.root == root:  # cloned afresh, or brought back from a backup
            if _is_related(db, project, root):
                return project
        elif project.is_gone and _has_files(db, project, root, untouched=True):
            return project  # moved to another disk, which keeps write times, as a clone does not
    return None


def _is_second_path(project: StoredProject, identity: Identity) -> bool:
    """Whether the folder is still at its stored path as well, as with a bind mount."""
    return not project.is_parked and identify(project.root).folder == identity.folder


def _is_related(db: Database, project: StoredProject, root: Path) -> bool:
    """Whether `root` holds a checkpoint or a commit that was seen in the stored project."""
    if _has_files(db, project, root, untouched=False):
        return True
    sql = f"SELECT head FROM revisions WHERE {_under('path')} AND head != '' GROUP BY head ORDER BY max(id) DESC"
    commits = [commit for [commit] in db.rows(f"{sql} LIMIT {_COMMITS_ASKED}", *_range(project.key))]
    if not commits and not project.identity.folder:
        return True  # from schema 1, and with no commit to tell by: most likely it has stayed where it was
    if not commits or not (root / ".git").exists():
        return False
    return " commit " in (Git(root).run("cat-file", "--batch-check", stdin="\n".join(commits)) or "")


def _has_files(db: Database, project: StoredProject, root: Path, untouched: bool) -> bool:
    """Whether a checkpoint under `root` is exactly as it was last seen; if `untouched`, by its write time too."""
    for path, revision, written in _latest_revisions(db, project, root):
        try:
            if untouched and (not path.exists() or path.stat().st_mtime != written):
                continue
            stored = db.value("SELECT content FROM revisions WHERE id = ?", revision)
            if stored and read_file(path)[0] == zlib.decompress(stored):
                return True
        except UserError, OSError, zlib.error:
            continue
    return False


def _latest_revisions(db: Database, project: StoredProject, root: Path) -> Iterator[tuple[Path, int, float]]:
    sql = f"SELECT path, max(id), time FROM revisions WHERE {_under('path')} AND NOT aside GROUP BY path"
    for key, revision, written in db.rows(sql, *_range(project.key)):
        yield root / os.fsdecode(key[len(project.key) :]).lstrip(os.sep), revision, written


def _under(column: str) -> str:
    return f"({column} = ? OR ({column} >= ? AND {column} < ?))"


def _range(folder: bytes) -> tuple[bytes, bytes, bytes]:
    """The values for `_under`: the folder, and the bounds of the keys that lie in it."""
    stem = folder.rstrip(os.sep.encode())
    return folder, stem + os.sep.encode(), stem + bytes([ord(os.sep) + 1])


def _move(db: Database, old: bytes, new: bytes) -> None:
    for table, column in _PATH_COLUMNS:
        for [key] in db.rows(f"SELECT DISTINCT {column} FROM {table} WHERE {_under(column)}", *_range(old)):
            db.write(
                f"UPDATE OR REPLACE {table} SET {column} = ? WHERE {column} = ?", new + key[len(old) :], key
            )
    before, after = (json.dumps(os.fsdecode(key)).removesuffix('"') for key in (old, new))
    for session, stored in db.rows(f"SELECT id, state FROM sessions WHERE {_under('root')}", *_range(new)):
        state = json.dumps(json.loads(stored))  # so that its paths are escaped as `before` is
        for ending in (os.sep, '"'):
            state = state.replace(before + ending, after + ending)
        db.write("UPDATE sessions SET state = ? WHERE id = ?", state, session)


def gone_projects(db: Database) -> list[StoredProject]:
    """The stored projects that are no longer where they were last seen."""
    for project in stored_projects(db):
        settle(db, project.root)
    return [project for project in stored_projects(db) if project.is_gone]


def adopted_only_by(db: Database, folder: bytes) -> list[Path]:
    """The files outside a project that belong to it and to no other."""
    sql = f"SELECT path FROM adopted GROUP BY path HAVING min({_under('root')})"
    return [Path(os.fsdecode(path)) for [path] in db.rows(sql, *_range(folder))]


def purge(db: Database, folder: bytes) -> None:
    """Delete everything that is stored under a folder's key."""
    for table, column in _PATH_COLUMNS:
        db.write(f"DELETE FROM {table} WHERE {_under(column)}", *_range(folder))


def count_revisions(db: Database, folder: bytes) -> int:
    return db.value(f"SELECT count(*) FROM revisions WHERE {_under('path')}", *_range(folder)) or 0
