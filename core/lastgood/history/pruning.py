"""Keep the store within its limits. The oldest goes first, and a last good revision never does."""

from lastgood.history.database import Database

MAX_REVISIONS = 1000  # of one file
MAX_BYTES = 100_000_000  # of the whole store
MAX_CODE_BYTES = 60_000_000  # of those, so that large code cannot push out the checkpoints themselves

_SIZE = """SELECT (page_count - freelist_count) * page_size
    FROM pragma_page_count, pragma_freelist_count, pragma_page_size"""
_CODE_SIZE = "SELECT (SELECT total(size) FROM blobs) + (SELECT total(size) FROM snapshots)"
# The revision that the developer last acknowledged is what "changed since you looked" is measured from.
_PRUNABLE = "NOT last_good AND id NOT IN (SELECT seen FROM files) AND id != ?"


def prune(db: Database, path: bytes, newest: int) -> None:
    """Make room after the revision `newest` of this path, or its code, was added."""
    surplus = "SELECT id FROM revisions WHERE path = ? ORDER BY id DESC LIMIT -1 OFFSET ?"
    db.write(f"DELETE FROM revisions WHERE id IN ({surplus}) AND {_PRUNABLE}", path, MAX_REVISIONS, newest)
    size = db.value(_SIZE)
    if size > MAX_CODE_BYTES and (excess := db.value(_CODE_SIZE) - MAX_CODE_BYTES) > 0:
        _prune_code(db, newest, down_to=size - excess)
    while db.value(_SIZE) > MAX_BYTES:
        oldest = db.value(
            f"SELECT id FROM revisions NOT INDEXED WHERE {_PRUNABLE} ORDER BY id LIMIT 1", newest
        )
        if oldest is None:
            break
        db.write("DELETE FROM revisions WHERE id = ?", oldest)


def _prune_code(db: Database, newest: int, down_to: float) -> None:
    unmarked = """SELECT revision FROM snapshots JOIN revisions ON id = revision
        WHERE NOT last_good AND id != ? ORDER BY revision LIMIT 1"""
    while db.value(_SIZE) > down_to and (oldest := db.value(unmarked, newest)):
        db.write("DELETE FROM snapshots WHERE revision = ?", oldest)
        db.write("UPDATE summaries SET code_pruned = 1 WHERE revision = ?", oldest)
