"""The store's tables. To change them, append a migration; never edit one that has been released."""

import os
from pathlib import Path
lazy import sqlite3

from lastgood.paths import store_key
lazy from lastgood.discovery.search import project_root

_SCHEMA_1 = (
    "CREATE TABLE files (path TEXT PRIMARY KEY, memory BLOB NOT NULL, seen INTEGER NOT NULL, step REAL)",
    """CREATE TABLE revisions (
        id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL, time REAL NOT NULL, head TEXT,
        author TEXT NOT NULL, last_good INTEGER NOT NULL DEFAULT 0,
        aside INTEGER NOT NULL,  -- kept for safety, and never the file's state as lastgood followed it
        content BLOB NOT NULL)""",
    "CREATE INDEX revisions_by_path ON revisions (path, id, last_good)",
    "CREATE TABLE drafts (path TEXT, target TEXT, text TEXT NOT NULL, PRIMARY KEY (path, target))",
    """CREATE TABLE runs (
        root TEXT, command TEXT, time REAL NOT NULL, run BLOB NOT NULL, PRIMARY KEY (root, command))""",
    "CREATE TABLE sessions (id TEXT PRIMARY KEY, root TEXT NOT NULL, time REAL NOT NULL, state TEXT NOT NULL)",
    "CREATE TABLE choices (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
)

_SCHEMA_2 = (
    """CREATE TABLE projects (
        root BLOB PRIMARY KEY,
        folder TEXT NOT NULL DEFAULT '',  -- the identity of the folder; empty until it is first opened
        git TEXT NOT NULL DEFAULT '',  -- the identity of its .git
        former TEXT NOT NULL DEFAULT '',  -- the identity of the folder that stood at this path before
        replaced REAL NOT NULL DEFAULT 0  -- when the present one was first seen in its place
    )""",
    "CREATE TABLE adopted (root BLOB, path BLOB, PRIMARY KEY (root, path))",
    """CREATE TABLE summaries (
        revision INTEGER PRIMARY KEY REFERENCES revisions ON DELETE CASCADE, summary BLOB NOT NULL,
        verdict TEXT, code_pruned INTEGER NOT NULL DEFAULT 0)""",
    """CREATE TABLE revision_checks (
        revision INTEGER REFERENCES revisions ON DELETE CASCADE, plain_command TEXT, command TEXT NOT NULL,
        passed INTEGER NOT NULL, time REAL NOT NULL, on_its_code INTEGER NOT NULL,
        PRIMARY KEY (revision, plain_command)) WITHOUT ROWID""",
    """CREATE TABLE snapshots (
        revision INTEGER PRIMARY KEY REFERENCES revisions ON DELETE CASCADE, root BLOB NOT NULL,
        size INTEGER NOT NULL,  -- of its rows, without the blobs
        complete INTEGER NOT NULL,
        state BLOB  -- a CodeState, to tell whether a later check ran on this code
    )""",
    "CREATE INDEX snapshots_by_root ON snapshots (root)",
    """CREATE TABLE snapshot_files (
        revision INTEGER REFERENCES snapshots ON DELETE CASCADE, name BLOB, mode INTEGER NOT NULL,
        blob INTEGER, skipped TEXT NOT NULL, PRIMARY KEY (revision, name)) WITHOUT ROWID""",
    "CREATE INDEX snapshot_files_by_blob ON snapshot_files (blob)",
    """CREATE TABLE blobs (
        id INTEGER PRIMARY KEY, digest BLOB NOT NULL, size INTEGER NOT NULL, content BLOB NOT NULL,
        UNIQUE (digest, size)  -- with the size, so that adding up the sizes reads only this index
    )""",
    """CREATE TRIGGER drop_unused_blob AFTER DELETE ON snapshot_files BEGIN
        DELETE FROM blobs WHERE id = old.blob AND NOT EXISTS (SELECT 1 FROM snapshot_files WHERE blob = old.blob);
    END""",
)

MIGRATIONS = (_SCHEMA_1, _SCHEMA_2)


def migrate(db: sqlite3.Connection) -> None:
    """Bring a store up to date, in one transaction."""
    with db:
        db.execute("BEGIN IMMEDIATE")
        [version] = db.execute("PRAGMA user_version").fetchone()
        for migration in MIGRATIONS[version:]:
            for statement in migration:
                db.execute(statement)
        if version == 1:
            _list_projects(db)
        db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _list_projects(db: sqlite3.Connection) -> None:
    """Schema 1 knew only paths, so find the projects that they lie in."""
    paths = db.execute(
        "SELECT path FROM files UNION SELECT path FROM revisions UNION SELECT path FROM drafts"
    )
    for folder in {Path(os.fsdecode(path)).parent for [path] in paths}:
        db.execute("INSERT OR IGNORE INTO projects (root) VALUES (?)", [store_key(project_root(folder))])
    db.execute("INSERT OR IGNORE INTO projects (root) SELECT root FROM runs UNION SELECT root FROM sessions")
