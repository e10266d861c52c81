"""What is kept beside a revision for its row in the timeline: its step, the verdict then, and its checks."""

from collections.abc import Iterable
from itertools import product
from pathlib import Path

import msgspec
from msgspec import Struct

from lastgood.checks import plain_command
from lastgood.history.database import Database
from lastgood.model.report import Verdict
from lastgood.model.revision import CodeStatus, SeenCheck, Summary
from lastgood.paths import store_key


class Details(Struct, frozen=True, kw_only=True):
    summary: Summary | None = None
    verdict: Verdict | None = None
    checks: tuple[SeenCheck, ...] = ()  # oldest first
    code: CodeStatus = CodeStatus.NONE  # as far as the store knows; the commit may be gone


def save(db: Database, revision: int, summary: Summary) -> None:
    db.write(
        "INSERT INTO summaries (revision, summary) VALUES (?, ?)", revision, msgspec.json.encode(summary)
    )


def save_missing(db: Database, by_revision: dict[str, Summary]) -> None:
    """For revisions that were stored without one, so that each is read only once."""
    sql = "INSERT OR IGNORE INTO summaries (revision, summary) SELECT id, ? FROM revisions WHERE id = ?"
    if by_revision:
        db.atomically(
            lambda: [db.write(sql, msgspec.json.encode(one), int(at)) for at, one in by_revision.items()]
        )


def lacks_verdict(db: Database, revision: int) -> bool:
    return bool(db.rows("SELECT 1 FROM summaries WHERE revision = ? AND verdict IS NULL", revision))


def save_verdict(db: Database, revision: int, verdict: Verdict) -> None:
    db.write("UPDATE summaries SET verdict = ? WHERE revision = ? AND verdict IS NULL", verdict, revision)


def save_checks(db: Database, revisions: Iterable[int], checks: Iterable[SeenCheck]) -> None:
    """Each replaces an earlier result of the same command."""
    sql = "INSERT OR REPLACE INTO revision_checks SELECT id, ?, ?, ?, ?, ? FROM revisions WHERE id = ?"

    def work() -> None:
        for revision, check in product(revisions, checks):
            result = (check.command, check.passed, check.time, check.on_its_code)
            db.write(sql, plain_command(check.command), *result, revision)

    db.atomically(work)


def load(db: Database, path: Path) -> dict[str, Details]:
    """By the id of each stored revision of a file."""
    checks: dict[int, list[SeenCheck]] = {}
    sql = """SELECT id, command, passed, revision_checks.time, on_its_code
        FROM revisions JOIN revision_checks ON revision = id WHERE path = ? ORDER BY revision_checks.time"""
    for revision, command, passed, time, on_its_code in db.rows(sql, store_key(path)):
        check = SeenCheck(command=command, passed=bool(passed), time=time, on_its_code=bool(on_its_code))
        checks.setdefault(revision, []).append(check)
    sql = """SELECT id, summary, verdict, code_pruned, complete FROM revisions
        LEFT JOIN summaries ON summaries.revision = id LEFT JOIN snapshots ON snapshots.revision = id WHERE path = ?"""
    with db.attempt(("summaries", path)):
        return {
            str(revision): Details(
                summary=msgspec.json.decode(summary, type=Summary) if summary else None,
                verdict=msgspec.convert(verdict, Verdict | None),
                checks=tuple(checks.get(revision, ())),
                code=_code_status(pruned, complete),
            )
            for revision, summary, verdict, pruned, complete in db.rows(sql, store_key(path))
        }
    return {}


def _code_status(pruned: int | None, complete: int | None) -> CodeStatus:
    if complete is None:
        return CodeStatus.PRUNED if pruned else CodeStatus.NONE
    return CodeStatus.WHOLE if complete else CodeStatus.INCOMPLETE
