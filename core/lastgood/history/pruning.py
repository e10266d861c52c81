"""Keep the store within its limits. The oldest goes first, and a last good revision never does."""

from lastgood.history.database import Database

MAX_REVISIONS = 1000  # of one file
MAX_BYTES = 100_000_000  # of the whole store
CODE_SHARE = 0.4  # of that. Beyond it, old code gives way before any checkpoint does.

_SIZE = """SELECT (page_count - freelist_count) * page_size
    FROM pragma_page_count, pragma_freelist_count, pragma_page_size"""
_CODE_SIZE = "SELECT (SELECT total(size) FROM blobs) + (SELECT total(size) FROM snapshots)"
# The revision that the developer last acknowledged is what "changed since you looked" is measured from.
_PRUNABLE = "NOT last_good AND id NOT IN (SELECT seen FROM files) AND id != ?"
_OLDEST_REVISION = f"SELECT id FROM revisions NOT INDEXED WHERE {_PRUNABLE} ORDER BY id LIMIT 1"
_OLDEST_CODE = """SELECT revision FROM snapshots JOIN revisions ON id = revision
    WHERE NOT last_good AND id != ? ORDER BY revision LIMIT 1"""


def prune(db: Database, path: bytes, newest: int) -> None:
    """Make room after the revision `newest` of this path, or its code, was added."""
    surplus = "SELECT id FROM revisions WHERE path = ? ORDER BY id DESC LIMIT -1 OFFSET ?"
    db.write(f"DELETE FROM revisions WHERE id IN ({surplus}) AND {_PRUNABLE}", path, MAX_REVISIONS, newest)
    while db.value(_SIZE) > MAX_BYTES:
        if db.value(_CODE_SIZE) > CODE_SHARE * MAX_BYTES and (oldest := db.value(_OLDEST_CODE, newest)):
            db.write("DELETE FROM snapshots WHERE revision = ?", oldest)
            db.write("UPDATE summaries SET code_pruned = 1 WHERE revision = ?", oldest)
        elif oldest := db.value(_OLDEST_REVISION, newest):
            db.write("DELETE FROM revisions WHERE id = ?", oldest)
        else:
            break
