"""Whether a whole task is over."""

import pytest

from support.samples import parse


@pytest.mark.parametrize(
    ("text", "finished"),
    [
        ("## Next\nNothing pending.\n", True),
        ("## Next\nSession completed. No pending work.\n", True),
        ("Status: complete\n## Done\n- one\n", True),
        ("## Next\n- [x] all of it\n", True),
        ("## Next\nPort the lanes. Nothing else.\n", False),
        ("## Next\nNothing until the user replies\n", False),
        ("## Status\nCompleted the parser\n", False),
        ("### Pending Todos\nNone yet.\n", False),
        ("Status: planning phase 3\n### Pending Todos\nNone.\n", False),
        ("Status: complete\n### Pending Todos\nNone.\n", True),
        ("### Pending Todos\nNone.\n", True),
        ("Status: ALL PHASES COMPLETE\n", True),
        ("Estado: COMPLETO\n", True),
        ("**Status:** ✅ Complete\n", True),
        ("Status: Complete and merged\n", True),
        ("Status: 100% complete\n", True),
        ("Status: superseded by a later one\n", True),
        ("# H\nAll work is done.\n", True),
        ("Status: 80% complete\n", False),
        ("Status: 3/5 done\n", False),
        ("Status: Task 3 complete\n", False),
        ("Status: Complete - 3 of 5 phases\n", False),
        ("Status: Done - tests still to write\n", False),
        ("# H\n## Parser\nStatus: Done\n## Lexer\nWorking on it\n", False),
        ("Status: resolved\n## In progress\n- Porting the cart\n", False),
        ("## Next\nNo further changes; deploy to prod\n", False),
        ("## Next\nNone\n## In progress\n- Splitting a.py\n", False),
        ("## Next\nNone\n## Blockers\n- The API key\n", False),
        ("## Next\nNone\n## Blockers\n- None\n## Known issues\n- Slow start\n", True),
        ("## Next\n- None. Blocked on the API keys.\n", False),
        ("## Next\n- Nothing else, but the migration still has to be run\n", False),
        ("## Next\n- Nothing pending\n- Run the migration\n", False),
        ("Status: **Complete** - proxy and audit log\n", True),
        ("Status: complete - review pending\n", False),
        ("# H\n## Phase 1\n- **Status:** complete\n## Phase 2\n- **Status:** in_progress\n", False),
        ("Status: complete\nNext: start phase two\n", False),
    ],
)
def test_finished(text, finished):
    assert parse(text).finished is finished


def test_a_cell_that_says_none_finishes_nothing():
    assert not parse(
        "## 次のステップ\n| ID | 内容 | 依存 |\n|-|-|-|\n| 04 | CSV出力を追加 | なし |\n"
    ).finished


@pytest.mark.parametrize(
    "head",
    [
        "# Search\nStatus: cancelled",
        "# Search\n**Status:** CANCELLED by the owner, do not implement",
        "# Search\n## Status\nShelved until spring",
        "# Search (abandoned)",
        "# Search\n> **ABANDONED** — we keep the old index",
        "> **ARCHIVED (2026-07-30).** This file is superseded by another.\n# Search",
        "# Search\nThis task was cancelled.",
        "# Search\n## Notes\nWe met on Monday. This task has been cancelled by the owner.",
        "# Search\n## Current state\n- The owner has shelved this work.",
        "# Search\nNote: we abandoned this project, so do not go on.",
        "---\nstatus: won't do\n---",
        "# Search\nEstado: cancelado",
    ],
)
def test_a_task_that_was_called_off_is_over_whatever_its_steps(head):
    checkpoint = parse(f"{head}\n\n## Next steps\n1. Drop the table\n")
    assert checkpoint.cancelled and checkpoint.finished


@pytest.mark.parametrize(
    "head",
    [
        "# Show cancelled orders",
        "# Search\nStatus: Cancelled the old job, starting the new",
        "# Search\n## Plan B\nStatus: abandoned",
        "# Search\nStatus: blocked",
        "# Search\n## Notes\nIf this task is cancelled, drop the table.",
        "# Search\n## Notes\nThis task was not cancelled.",
        "# Search\n## Notes\nNobody has cancelled this task.",
        "# Search\n## Notes\nWe dropped this plan for a new one.",
        "# Search\n## Notes\n### Redis\nThis work was abandoned.",
        "# Search\n## Dead ends\nThis plan was abandoned.",
        "# Search\n## 2026-03-08\nStatus: shelved\n## 2026-03-09\nStatus: active",
    ],
)
def test_the_word_alone_calls_nothing_off(head):
    assert not parse(f"{head}\n\n## Next steps\n1. Drop the table\n").finished


@pytest.mark.parametrize(
    ("name", "text", "cancelled"),
    [
        ("a.md", "# H\n| Field | Value |\n|-|-|\n| **Status** | Won't do |\n## Next\n- Port it\n", True),
        ("a.toml", '[task]\nstatus = "abandoned"\nnext = "Port it"\n', True),
        ("a.yaml", "task:\n  title: Search\n  status: shelved\nnext: Port it\n", True),
        ("a.yaml", "tasks:\n- title: Search\n  status: shelved\nnext: Port it\n", False),
        (
            "a.md",
            "# H\n## Redis\n| Field | Value |\n|-|-|\n| Status | dropped |\n## Next\n- Port it\n",
            False,
        ),
    ],
)
def test_a_status_in_a_table_of_fields_or_under_a_key_for_the_task(name, text, cancelled):
    assert parse(text, name).cancelled is cancelled


def test_what_ends_one_task_need_not_end_the_file():
    assert not parse("# H\nStatus: deployed\n## Done\n- Added it\n").finished
