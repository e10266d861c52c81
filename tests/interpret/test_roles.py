"""Which pane an entry lands in, where no plain label settles it."""

import pytest

from lastgood.vocabulary.labels import vocabulary
from support.samples import parse, roles


def role_of_mark(text):
    return next(entry.role for entry in parse(text).entries if "MARK" in entry.full)


@pytest.mark.parametrize(
    ("headings", "role"),
    [
        ("## Context for next session\n### Current state", "done"),
        ("## Warnings for next session", "watch_out"),
        ("## Next session recommendations", "next"),
        ("## Quick reference\n### Files to review", "artifacts"),
        ("## Architecture\n### Test status", "evidence"),
        ("## Architecture\n### GitLab CI support", "notes"),
        ("## Task 2: expand the schema — DONE", "done"),
        ("## Tests needing new mocks (not yet fixed)", "next"),
        ("## Success metrics achieved", "done"),
        ("## Next steps\n### 2. Documentation updates", "next"),
        ("## Next steps\n### Fixes", "next"),
        ("## Next steps\n### Completed", "done"),
        ("## Blockers\n### 3. Test failures", "open"),
        ("## Key files\n### Tests", "artifacts"),
        ("## Why we went with SQLite", "decisions"),
        ("## Decisions made during this cycle", "decisions"),
        ("## Implementation steps completed", "done"),
        ("## Phase 2: endpoints - [x] DONE", "done"),
        ("## Goal\nThe work is complete when:", "goal"),
        ("## Done\n**Files:**", "done"),
        ("## v1.4.2 — faster recall", "done"),
        ("## Blockers\n### Login loop — RESOLVED", "done"),
        ("## Done\n### Files changed", "artifacts"),
        ("## 已完成的任务", "done"),
        ("## 任务", "goal"),
        ("## Meta", "notes"),
        ("## Not solved", "open"),
        ("## Not your job", "goal"),
        ("## Before calling it finished", "next"),
        ("## After the allocator is fixed", "next"),
        ("## Findings to fix", "next"),
        ("## Evolution of project decisions", "decisions"),
        ("## What I didn't get to", "next"),
        ("## Phases\n### Phase 4: Testing & Verification", "notes"),
        ("## Phase 3: Verification", "evidence"),
        ("## Failed attempts to fix", "dead_ends"),
        ("## Open questions (for next session)", "open"),
        ("## 試したがダメだったこと", "dead_ends"),
        ("## 다음 세션 우선순위\n### 1. 수집 확인 + DB 검증", "next"),
    ],
)
def test_a_label_means_what_its_head_says(headings, role):
    assert role_of_mark(f"# Handoff\n{headings}\n- the MARK one\n") == role


@pytest.mark.parametrize(
    ("entries", "role"),
    [
        ("- Added the MARK parser\n- Wrote its docs\n- lots more", "done"),
        ("- [12:00:00] Build: configured MARK\n- [12:45:00] Build: added scripts", "done"),
        ("- Add the MARK parser\n- Write its docs", "next"),
        ("- `src/MARK.py` — the parser\n- docs/parser.md", "artifacts"),
        ("- Never rebase MARK\n- Don't run it twice", "watch_out"),
        ("- 2026/03/09 - MARK\n- 2026/03/10", "notes"),
        ("- MARK has two lanes\n- Each has a queue\n- Add is slow", "notes"),
        ("| MARK | ✅ | ❌ |\n| Hooks | ❌ | ✅ |", "notes"),
    ],
)
def test_entries_decide_where_the_label_says_nothing(entries, role):
    assert role_of_mark(f"# Handoff\n## Billing\n{entries}\n") == role


@pytest.mark.parametrize(
    ("text", "role"),
    [
        ("## Verification of the lanes rollout\n- Ran the MARK suite\n- Checked the logs\n", "evidence"),
        ("## v1.5.0\n- [ ] MARK export\n- faster recall\n- more\n", "next"),
        (
            "## Iteration 1 - 2026-03-09\n- a.py\n## Iteration 2 - 2026-03-10\n- MARK\n- a.py\n- b.py\n",
            "done",
        ),
    ],
)
def test_entries_do_not_outvote_what_explains_them(text, role):
    assert role_of_mark(f"# Handoff\n{text}") == role


def test_a_signature_belongs_to_no_section():
    text = "# Handoff\n## Lessons\n- one\n\n---\n\nGood luck, MARK.\n"
    assert role_of_mark(text) == role_of_mark(f"{text}\n## Next\n- go\n") == "notes"


def test_a_count_is_a_statement_and_no_label():
    assert [entry.text for entry in parse("## Notes\n- **75+ documents** (1 MB)\n- 9 tests\n").entries] == [
        "**75+ documents** (1 MB)",
        "9 tests",
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", '{"next": "go", "history": [{"a": "one"}, {"a": "two"}]}'),
        ("a.md", "# Auth\n## Auth\n- one\n## Auth\n- two\n"),
    ],
)
def test_only_a_repeated_title_makes_a_log_of_undated_parts(name, text):
    entries = parse(text, name).entries
    assert len(entries) > 1 and [entry.full for entry in entries if not entry.current] == []


def test_the_counts_of_a_test_run_stay_together():
    checkpoint = parse('{"testStatus": {"passed": 212, "failed": 4, "skipped": 1}}', "state.json")
    assert [entry.role for entry in checkpoint.entries] == ["evidence"] * 3


def test_a_negation_inside_a_label_turns_it():
    assert roles("# H\n## What's NOT built yet\n- Reports\n") == [("open", "Reports")]


def test_two_sentences_are_no_label():
    text = "# H\n## Status\nAll code files are complete. Just need to:\n1. Install\n"
    assert [role for role, _ in roles(text)] == ["done", "done"]


def test_a_label_of_the_users_may_end_in_a_star():
    words = vocabulary((("next", ("to chew*",)),))
    assert words.meaning("Chewing").role == "notes" and words.meaning("To chew*").role == "next"
