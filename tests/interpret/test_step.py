"""Which entry is the next step, and how sure that is."""

from pathlib import Path

import pytest

from lastgood.interpret.reader import read
from lastgood.model.checkpoint import ReadingHints
from support.samples import parse

STEPS = {
    "a title that lists tasks": "# shop: Next Actions\nUpdated: 2026-03-09\n## 1. MARK the release\nSoon.\n## 2. CI\n",
    "a preamble under such a title": "# TODO\nPhase: upkeep\n## Ready\n- MARK it\n",
    "a log of lines": "[2027-01-02 08:00] NEXT: other\n[2027-01-02 09:00] DONE: other\n[2027-01-02 09:05] NEXT: MARK\n",
    "a tagged log": "## [PLANS]\n- 2027-01-02 [USER] Move the other\n- 2027-01-03 [CODE] Next: MARK it\n",
    "dated boxes": "## Follow-ups\n- 2026-03-08T15:35Z [x] other\n- 2026-03-09T15:00Z [ ] MARK it\n",
    "a log in capitals": "2027-01-02 08:00 NEXT other\n2027-01-02 09:00 DONE other\n2027-01-02 09:05 NEXT MARK\n",
    "an empty topic above another": "# H\n## Next steps\n### Backend\n### API\n- MARK the route\n",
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
    "a merge conflict": "# H\n## Next\n<<<<<<< other\n- MARK it\n=======\n- other\n>>>>>>> other\n",
    "the end of each line of a log": "[2027-01-02 08:00] Lexer. Next: other\n[2027-01-02 09:00] Parser. Next: MARK\n",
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
    "numbered labels": "# H\n1. Done\n   - other\n2. Remaining work\n   - MARK it\n",
    "labels in brackets": "[Done]\n- other\n\n[Next steps]\n- MARK it\n",
    "what comes before then": "# H\n## Still to address\n- MARK it\n## Then, to merge\n- other\n",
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
    "what is open for next time": "# H\n## Remaining\n- other\n## Open — next session\n- MARK it\n",
    "the first of two groups": "# H\n## Next steps\n### Immediate tasks (next week)\n- MARK it\n### Hosting\n- other\n",
    "a topic whose parts are done": "# H\n## Next\n1. Setup\n   - ✅ one\n   - ✅ other\n2. MARK it\n",
    "an order whose parts are done": "# H\n## Next\n1. Deploy MARK\n   - ✅ one\n   - ✅ two\n2. other\n",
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
    ("text", "step"),
    [
        ("## Next\n- [x] old\n- [ ] new\n", "new"),
        ("## Remaining\n- later\n## Recommended next step\n- now\n", "now"),
        ("## Next\nIn this order:\n1. first\n", "first"),
        ("## Next\n| # | Task |\n|---|---|\n| 1 | first |\n", "1 | first"),
        ("## Next task: port the lanes\n- detail\n", "port the lanes"),
        ("## State\nAll merged. Next: deploy it\n", "deploy it"),
        ("## Do NOT do next\n- merge\n## Remaining\n- fix\n", "fix"),
        ("## Next\n- **Backend**\n  - [x] route\n  - [ ] auth\n", "auth"),
        ("## Plan\n1. [DONE] list\n2. [IN PROGRESS] port\n", "port"),
        ("## Next\n1. Login - COMPLETED\n2. Billing\n", "Billing"),
        ("## Next\n> **Important:** mind the cache.\n\n1. sync\n", "sync"),
        ("## Previous session\n### Next\n- old\n## Now then\n### Next\n- new\n", "new"),
        ("## Next\n- old\n## Update, later\n### Next\n- new\n", "new"),
        ("7. Pending Tasks:\n   - docs\n\n9. Optional Next Step:\n   add the header\n", "add the header"),
        ("**Next: ship it**\n", "ship it"),
        ("### Pending Todos\nNone yet.\n", None),
        ("### Pending Todos\nNone yet.\n## Progress\n- [ ] port it\n", "port it"),
        ("## Next\n| Task | Status |\n|---|---|\n| port | ✅ Ready |\n", "port | ✅ Ready"),
        ("## Next\n**Goal:** a faster sync\n\n1. Profile it\n", "Profile it"),
        ("# H\n## Next steps\n### Enhancements\n- tags\n### Manual\n- write it\n", "tags"),
        ("## Status\nNext action: tag it\n## Pending todos\n- docs\n", "tag it"),
        ("## Files\nNo changes needed to:\n- `a.py`\n", None),
        ("## Blockers / next steps\n- get the key\n", "get the key"),
        ("## Success criteria for next plan\n- it syncs\n", None),
        ("## Next step (set 05:47 JST)\n- tag it\n", "tag it"),
        ("# Phase 3 follow-ups\n## 1. Findings\n- slow\n## 2. Recommended next step\n- tag it\n", "tag it"),
        ("# H\n## Next steps\n### Sync\n- port it\n### Keys\n**Action required:** rotate\n", "port it"),
        ("Paste this:\n```\n## Done\n" + "- one\n" * 20 + "## Next\n- tag it\n```\n", "tag it"),
        ("Use this form:\n```\n## Done\n## Next\n- tag it\n```\n" + "- one\n" * 20, None),
        ("## Pending\n- the merge UI\n## Next session\n- [ ] Add a button\n", "Add a button"),
        ("## Remaining tasks, in the order agreed\n- review\n## Explicitly not next\n- shim\n", "review"),
        ("## Next\n(Ana sorted these.)\n\n1. Align the runner\n", "Align the runner"),
        ("# H\n## Remaining\n### Parser ✅\n- lexer\n### Printer\n- widths\n", "widths"),
        ("## Proximas acoes\n- configurar\n", "configurar"),
        ("## 剩余工作\n### 任务 1：发布\n这是前提。\n", "任务 1：发布"),
        ("# H\n## Done\n### Pending\n- the diff\n## What is left over\n- a TTL\n", "a TTL"),
        ("## Loose ends\n- tmux\n## Next session\n1. **T-9** comes first\n", "**T-9** comes first"),
        ("## Next\nTake these to the user.\n\n1. Pick a framework\n", "Pick a framework"),
        ("## Volgende stappen\n1. Maak een branch\n", "Maak een branch"),
        ("# H\n## Next task: stop it cleanly\n### Meanings\n- idle\n", "stop it cleanly"),
        ("## Tasks\n- Compare the two [completed]\n", None),
        ("## Remaining\n- docs\n## How to proceed\n- Tag it\n", "Tag it"),
        ("## Plan de acción\n1. Migrar\n", "Migrar"),
        ("## Next\nMigrate in order to unblock CI\n- it needs the VPN\n", "Migrate in order to unblock CI"),
        ("## Next\nKeep latency below 50 ms\n- see the graph\n", "Keep latency below 50 ms"),
        ("# H\n## Next task: 3 retries each\n- for uploads\n", "3 retries each"),
        ("# H\n## Components\n| A | S |\n|-|-|\n| API | ✅ Ready |\n| UI | ✅ Ready |\n", None),
        ("# What's next\n## Current version: 1.4.0\n## Decisions\n- Keep it small\n", None),
        (
            "# What's next\n## Bump the version: 1.4.0\n## Decisions\n- Keep it small\n",
            "Bump the version: 1.4.0",
        ),
        ("## Future ideas\n- one day\n", None),
        ("## Gotchas\n### next-intl\n- needs a locale\n", None),
    ],
)
def test_the_next_step_is_the_first_open_entry_of_the_most_specific_section(text, step):
    found = parse(text).next_step
    assert (found and found.text) == step


@pytest.mark.parametrize("numbers", [(25, 26), (26, 25)])
def test_the_steps_of_the_latest_session_count(numbers):
    text = "".join(f"## Done (session {n})\n- a\n## Next steps (session {n})\n- Go to {n}\n" for n in numbers)
    assert parse(f"# Handoff\n{text}").next_step.text == "Go to 26"


def offered(checkpoint):
    return [checkpoint.entries[candidate.index].text for candidate in checkpoint.candidates]


SURE = {
    "one section": "# H\n## Done\n- a\n## Next steps\n- MARK\n- b\n",
    "the singular over the plural": "# H\n## Next steps\n- a\n## Next step\n- MARK\n",
    "over remaining work": "# H\n## Remaining\n- a\n## Next\n- MARK\n",
    "a lone line in a status": "# H\n## Status\n- Now: a\n- Next: MARK\n",
    "the newest checkpoint of a log": "# H\n## 2026-03-08\nNext: a\n## 2026-03-09\nNext: MARK\n",
    "an order above its details": "# H\n## Next step\nRun MARK.\n\n- It takes an hour\n",
    "a label inside the step": "<next_action>\nStart with: MARK\n\nThen:\n1. a\n</next_action>\n",
}
GUESSES = {
    "remaining work": ("# H\n## Remaining work\n- a\n## Backlog\n- b\n", ["a", "b"]),
    "two equal sections": ("# H\n## Next steps\n- a\n## Next actions\n- b\n", ["a", "b"]),
    "a line against a section": ("# H\n## Status\nNext: b\n## Remaining\n- a\n", ["a", "b"]),
    "prose above a list": ("# H\n## Next\nThe parser is stable.\n\n1. b\n", ["The parser is stable.", "b"]),
    "a later stage": ("# H\n## Remaining\n- a\n### Next phase\n- b\n", ["a", "b"]),
    "steps of another subject": ("# H\n## Billing\n### Next steps\n- a\n", ["a"]),
    "an open box in a handoff": ("# Handoff\n## Progress\n- [x] z\n- [ ] a\n- [ ] b\n", ["a", "b"]),
    "at most three": (
        "# H\n## Remaining\n- a\n- x\n## Pending\n- b\n## To do\n- c\n## Later\n- d\n",
        [*"abc"],
    ),
}


@pytest.mark.parametrize("text", SURE.values(), ids=SURE)
def test_a_stated_step_with_no_rival_is_sure(text):
    checkpoint = parse(text)
    assert checkpoint.sure and "MARK" in checkpoint.next_step.text and checkpoint.why


@pytest.mark.parametrize(("text", "candidates"), GUESSES.values(), ids=GUESSES)
def test_any_other_step_is_a_guess_with_candidates(text, candidates):
    checkpoint = parse(text)
    assert (checkpoint.sure, offered(checkpoint)) == (False, candidates)
    assert checkpoint.step == checkpoint.candidates[0].index


def test_why_names_the_section_and_the_rival():
    why = parse("# H\n## Next steps\n- a\n## Next actions\n- b\n").why
    assert '"Next steps"' in why and "line 5" in why


def test_a_file_with_no_step_still_offers_what_is_unfinished():
    checkpoint = parse("# H\n## In progress\n- a\n## Ideas\n- b\n")
    assert (checkpoint.step, checkpoint.sure, sorted(offered(checkpoint))) == (None, False, ["a", "b"])


def test_an_empty_list_offers_no_candidate():
    text = "# H\n## In progress\n- None.\n## Blockers\n- No current blockers.\n## Remaining\n- a\n"
    assert offered(parse(text)) == ["a"]


@pytest.mark.parametrize("text", [*STEPS.values(), *(text for text, _ in GUESSES.values())])
def test_a_step_stated_at_the_top_is_sure_in_any_file(text):
    checkpoint = parse(f"Next step: zorp\n\n{text}")
    assert (checkpoint.next_step.text, checkpoint.sure) == ("zorp", True)


def test_a_top_level_key_states_the_step():
    checkpoint = parse('{"next_action": "a", "state": {"next_step": "b"}, "next_step": "c"}', "a.json")
    assert (checkpoint.next_step.text, checkpoint.sure) == ("c", True)


@pytest.mark.parametrize(
    "first",
    ["Read this file", "**Read this handoff** completely", "Read `docs/HANDOFF.md` first", "None yet."],
)
def test_what_asks_for_no_work_is_no_step(first):
    assert parse(f"## Next steps\n1. {first}\n2. Port it\n").next_step.text == "Port it"
    alone = parse(f"## Next steps\n1. {first}\n")
    assert (alone.step, alone.finished) == (None, False)


@pytest.mark.parametrize("first", ["Read docs/design.md", "Read this file, then run the migration"])
def test_reading_can_be_part_of_a_step(first):
    assert parse(f"## Next steps\n1. {first}\n2. Port it\n").next_step.text == first


def test_each_table_of_an_array_is_a_step_in_turn():
    assert parse('[[next]]\ntask = "a"\n[[next]]\ntask = "b"\n', "a.toml").next_step.text == "a"


def test_a_layout_says_where_the_step_is_and_is_not():
    text = "# S\n## Position\nPhase: 4 of 6\n## Parked todos\n- a\n"
    hints = ReadingHints(step_labels=("resume_at",), position_labels=("Phase",), skipped_labels=("Parked",))

    def step(more):
        checkpoint = read((text + more).encode(), Path("a.md"), hints=hints)
        return checkpoint.next_step.text, checkpoint.sure

    assert step("") == ("Phase: 4 of 6", False)
    assert step("## Resume at\n- b\n") == ("b", True)
    assert step("## Resume at\n- b\n## Next step\n- c\n") == ("c", True)


@pytest.mark.parametrize(
    "first",
    [
        "- **Done:** the parser",
        "- Start by reading this document top to bottom",
        "- [-] ~~Port it~~",
        "- Port it (deployed)",
        "### The problem\n- Two formats\n### Work",
    ],
)
def test_what_asks_for_no_work_is_skipped(first):
    assert parse(f"# H\n## Next steps\n{first}\n- Tag it\n").next_step.text == "Tag it"


@pytest.mark.parametrize(
    "text", ["## Next\nTBD", "## Next\nNothing for now.", "## Status\n- Remaining errors: 474"]
)
def test_a_blank_or_a_count_is_no_step_and_ends_nothing(text):
    checkpoint = parse(f"# H\n{text}\n")
    assert checkpoint.step is None and not checkpoint.finished


@pytest.mark.parametrize(
    "text",
    [
        "## Next steps\n### Option A\n- Port it\n### Option B\n- Drop it\n",
        "## Next steps\nPick one of:\n- Port it\n- Drop it\n",
        "## Possible next steps\n- Port it\n- Drop it\n",
        "## Pending tasks\n- Port it\n## Next steps after testing\n- Drop it\n",
    ],
)
def test_one_of_several_choices_is_a_guess(text):
    checkpoint = parse(f"# H\n{text}")
    offered = {checkpoint.entries[one.index].text for one in checkpoint.candidates}
    assert not checkpoint.sure and offered >= {"Port it", "Drop it"}


def test_an_introduction_in_italics_says_which_way_a_log_runs():
    log = "".join(f"## 2026-03-09 - {name}\n### Next\n- Ship {name}\n" for name in ("tax", "cart"))
    assert parse(f"# Log\n_Newest entries at the top._\n\n{log}").next_step.text == "Ship tax"


def test_a_record_may_call_its_text_a_subject():
    assert (
        parse('{"tasks": [{"id": "2", "subject": "Tag it", "status": "todo"}]}', "a.json").next_step.text
        == "Tag it"
    )
