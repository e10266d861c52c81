"""The store's tables. To change them, append a migration; never edit one that has been released."""

MIGRATIONS = (
    (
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
    ),
)
