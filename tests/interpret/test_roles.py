"""Which pane an entry lands in, and which one is the step, where no plain label settles it."""

import pytest

from support.samples import parse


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


STEPS = {
    "a title that lists tasks": "# shop: Next Actions\nUpdated: 2026-03-09\n## 1. MARK the release\nSoon.\n## 2. CI\n",
    "a preamble under such a title": "# TODO\nPhase: upkeep\n## Ready\n- MARK it\n",
    "a section over a remark": "# H\n## Impact\nNext: other\n## Remaining work\n- MARK it\n",
    "a step over an empty list": "# H\n## Pending todos\nNone.\n## Session\nNext action: MARK it\n",
    "start here": "# H\n## Progress\n### Next milestones\n- other\n## Next session: start here\n- MARK it\n",
    "a heading with a subtitle": "# H\n## Next steps: phase 3 testing\n### 1. Add tests\n- MARK them\n",
    "the last finished stage": "# H\n## Phase 1 — DONE\n### Next task\nother\n## Phase 2 — DONE\n### Next task\nMARK\n",
    "numbered steps": "# H\n## Step 1 — MARK the account\nBy hand.\n## Step 2 — run it\nTwice.\n",
    "a plan to start with": "# H\n## Remaining\n- other\n## Execution order (start here)\n1. MARK it\n",
    "a field of a log": "# H\n## 2026-03-09\n- Commits: other\n- Next best action: MARK it\n",
    "a heading above sub-headings": "# H\n## Next task: MARK it\nSoon.\n### Models\n- other\n",
    "a date in words above it": "# Next steps\nDate: 14 May 2026\n\nMARK it\n",
    "a label that says more": "# H\n## Notes\n**Next (per Ana):** MARK it\n",
    "an open box in a report": "# H\n## Task status\n- [x] other\n- [ ] MARK it\n",
    "a qualified label": "# H\n## State\n- other\n- Likeliest next step: MARK it\n",
    "an order to go on": "# H\n## Release stop\nContinue from MARK after the merge.\n",
    "open tasks": "# H\n## Open phase 1 follow-up tasks\n1. MARK it\n",
    "fields on one line": "# H\n**Status:** other. **Next:** MARK it. **Blocker:** other\n",
    "fields between bars": "# H\n**Next:** MARK it | **Blocker:** other\n",
    "a later sentence": "# H\n## State\nThe other is done. The next step is to MARK it.\n",
    "a later sentence of its section": "# H\n## Next\nThe other is done. The next step is to MARK it.\n",
    "an appended update": "# H\n## Next step\n- other\n\n## Update 2027-01-02\nDone.\n### Next steps\n- MARK it\n",
    "an appended checkpoint": "# Handoff\n## Next\n- other\n\n# Handoff\n## Next\n- MARK it\n",
    "a log of lines": "[2027-01-02 08:00] NEXT: other\n[2027-01-02 09:00] DONE: other\n[2027-01-02 09:05] NEXT: MARK\n",
    "a merge conflict": "# H\n## Next\n<<<<<<< other\n- MARK it\n=======\n- other\n>>>>>>> other\n",
    "the end of each line of a log": "[2027-01-02 08:00] Lexer. Next: other\n[2027-01-02 09:00] Parser. Next: MARK\n",
    "a tagged log": "## [PLANS]\n- 2027-01-02 [USER] Move the other\n- 2027-01-03 [CODE] Next: MARK it\n",
    "a ledger": "# H\n## State\n- Now: other\n- Next: MARK it\n- Remaining:\n  - [ ] other\n",
    "an update of what remains": "# H\n## Next steps\n- other\n## Update 2027-01-02\nFixed.\n\nRemaining: MARK it\n",
    "groups of steps": "# H\n## Next\n### Already handled\n- other\n### Must do\n- MARK\n### Nice to have\n- other\n",
    "a step that was done": "# H\n## Next\n- DONE: other\n- MARK it\n",
    "a plan with one plain order": "# H\n## Plan\n1. MARK, as agreed\n2. Run the other\n",
    "advice in prose": "# H\nThe other is fixed.\n\nI'd start by reading MARK.\n",
    "a bold label with a full stop": "# H\n## 2026-03-09\n**Got working.** The other\n\n**Do next.** MARK it\n",
    "a French colon": "# H\n**Fait** : other\n\n**Prochaine étape** : MARK\n",
    "boxes without bullets": "Still to do:\n[x] other\n[ ] MARK it\n[ ] other\n",
    "numbers in brackets": "NEXT STEPS\n  (1) MARK it\n  (2) other\n",
    "dated boxes": "## Follow-ups\n- 2026-03-08T15:35Z [x] other\n- 2026-03-09T15:00Z [ ] MARK it\n",
    "numbered labels": "# H\n1. Done\n   - other\n2. Remaining work\n   - MARK it\n",
    "labels in brackets": "[Done]\n- other\n\n[Next steps]\n- MARK it\n",
    "a log in capitals": "2027-01-02 08:00 NEXT other\n2027-01-02 09:00 DONE other\n2027-01-02 09:05 NEXT MARK\n",
    "what comes before then": "# H\n## Still to address\n- MARK it\n## Then, to merge\n- other\n",
    "what comes before after": "# H\n## Pending tasks\n- MARK it\n## Next steps after testing\n- other\n",
    "a task after a struck one": "# H\n## Next\n### ~~other~~ (done 2026-04-07)\n### MARK it\nSoon.\n",
    "a task that ends in a field": "# TODO\n## 1. MARK it\n**Progress:** half. **Next:** other\n",
    "lines of one day": "[2027-01-02] Lexer. Next: other\n\n[2027-01-02] Parser. Next: MARK\n",
    "a field over a backlog": "# H\n## Context\n### Pending todos\n- other\n## Session continuity\nNext: MARK it\n",
    "a table of fields": "| Field | Value |\n|-|-|\n| Goal | other |\n| **Next step** | MARK it |\n| Branch | other |\n",
    "a bold label and a dash": "**Done** — The other\n\n**Next steps** — MARK it\n",
    "a heading and a dash": "# H\n## Next step — MARK it\n## Done\n- other\n",
    "lenticular brackets": "【完了】other\n【次のステップ】MARK\n",
    "an underline of tildes": "Next steps\n~~~~~~~~~~\n- MARK it\n\nBlockers\n~~~~~~~~~~\n- other\n",
    "a frame": "╔════════════╗\n║ NEXT STEPS ║\n╚════════════╝\n- MARK it\n",
    "a numbered label above bullets": "1. **Done**\n- other\n2. **Next steps**\n- MARK it\n",
    "a fold": "# H\n## Next steps\n<details>\n<summary>Show</summary>\n\n- MARK it\n</details>\n",
    "letters": "## Next\na. MARK it\nb. other\n",
    "circled numbers": "## Next\n①MARK\n②other\n",
    "a remark above the list": "## Next\nSeveral other things are left.\n\n1. MARK it\n",
    "a short step above its details": "## Next step\nBackfill MARK.\n\n- The script is other.py\n",
    "a package named next": "## Deps\n| Package | Version |\n|-|-|\n| next | 14.2.3 other |\n## Checklist\n- [ ] MARK it\n",
    "a schedule": "# H\n## Jan 5 - staging\n- [ ] MARK it\n## Jan 8 - prod\n- [ ] other\n",
    "a divider below it": "NEXT STEP\nRun MARK on staging\n──────────\n",
    "a callout": "## Next\n> [!IMPORTANT]\n> MARK it\n",
    "an urgent group": "## Next\n- High priority:\n  - MARK it\n  - other\n",
    "a heading with details": "# H\n## Next\n### Add MARK\n- File: other.py\n### Add the other\n",
    "headings alone": "# H\n## Next\n### Add MARK\n### Add the other\n",
    "later comes later": "# H\n## Next\n### Later\n- other\n### Immediate\n- MARK it\n",
    "a superseded section": "# H\n## Next steps (superseded)\n- other\n## Next steps\n- MARK it\n",
    "two dated sections": "# H\n## Next steps (2026-03-08)\n- other\n## Next steps (2026-03-09)\n- MARK it\n",
    "dated bullets": "- 2026-03-08\n  - Next: other\n- 2026-03-09\n  - Next: MARK it\n",
    "a step in the history": "# H\n## History\n### Next step\n- other\n## Next steps\n- MARK it\n",
    "a plan": "# H\n## Implementation order\n1. MARK it\n2. other\n",
    "wording alone": "# H\n## Risks\n- slow\n- The next step is to MARK it\n- big\n",
    "Chinese wording alone": "# H\n## 风险\n- 下一步可继续 MARK\n",
    "a prompt in a fence": "# H\n## To resume\n```\n1. MARK it\n2. other\n```\n",
    "an order that leads a list": "# H\n## Your task\nAdd the MARK command, which has to let any user:\n1. A list\n",
}


@pytest.mark.parametrize("text", STEPS.values(), ids=STEPS)
def test_the_step_is_found(text):
    step = parse(text).next_step
    assert "MARK" in step.text and step.role == "next"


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


def test_a_limit_or_a_lead_in_is_no_title():
    text = "# Handoff\n## Out of scope\n- Billing\n## Goal\nThis session focused on:\n- Faster sync\n"
    assert parse(text).title == "Faster sync"


@pytest.mark.parametrize(
    "done",
    ["{} — **DONE**", "{}: done", "{} *(completed)*", "{} (done 2026-03-09)", "{} ✅ (abc1234)", "[✓] {}", "(done) {}",
     "**~~{}~~**", "{}（已完成）", "{} (erledigt)", "{}\n  - Status: done"],
)  # fmt: skip
def test_a_step_that_is_marked_done_is_passed_over(done):
    assert parse(f"## Next\n- {done.format('Port it')}\n- MARK it\n").next_step.text == "MARK it"


@pytest.mark.parametrize(
    "step",
    [
        "When done: push",
        "Move it from In Review → Done",
        "Set the job status: complete",
        "Get the check to ✓",
        "Tell Ana that it is done",
        "Show a ✓ on each saved row",
    ],
)
def test_a_step_may_speak_of_being_done(step):
    assert parse(f"## Next\n- {step}\n- other\n").next_step.text == step
