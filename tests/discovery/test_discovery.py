import time

import pytest

from lastgood.base import DAY
from lastgood.clients.claude import claude_slug
from lastgood.project.catalog import Project
from support.listing import listed
from support.samples import CAREFUL, PLAIN, handoff, inspect, of_rule


def listed_by_command(box, **options):
    return [row["path"] for row in box.json("list", **options)]


@pytest.mark.parametrize(
    "name",
    [
        *(
            "HANDOFF.md",
            "CHECKPOINT.MD",
            "whats-next.md",
            "claude-progress.txt",
            "memory-bank/activeContext.md",
        ),
        *(
            ".planning/phases/02-x/.continue-here.md",
            ".claude/handoffs/auth.md",
            "odd [name] é/deep/er/progress.md",
        ),
        *(
            "HANDOFF-template-redesign.md",
            "handoff-model-audit.md",
            "SHARED_TASK_NOTES.md",
            "ESTADO.md",
            "NOTES.md",
            "debug-session.md",
            ".claude/sessions/session-auth.md",
            ".claude/handoffs/cli/2026-03-09.md",
            "docs/passation/2026-04-07.md",
            "session-state/a.md",
            "apps/blog/HANDOFF.md",
            "lib/workflows/HANDOFF.md",
        ),
    ],
)
def test_usual_names_are_found_even_when_ignored(box, name):
    box.commit("Start", {".gitignore": "*.md\n*.MD\n*.txt\n", "src/a.py": ""})
    box.write(name, PLAIN)
    assert list(listed(box.root / "src")) == [name]


def test_an_odd_name_is_found_in_any_locale(box):
    box.write("odd [name] é/progress.md", PLAIN)
    ascii_only = {"LANG": "C", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert listed_by_command(box, **ascii_only) == ["odd [name] é/progress.md"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("progress.md", "- 2026-03-09: the templates live in `res/`\n"),
        ("progress.txt", "# Progress log\n- 2026-03-09: Added the store.\n  - Next: add the cache\n"),
        (".planning/STATE.md", "# State\n## Current position\nPhase 2 of 4\n"),
        ("specs/lower-the-oldest-system-that-we-run-on-progress.txt", "Completed:\n- Lowered it\n"),
        (
            "QUERY_SURFACE_AND_CATALOG_SYNC_HANDOFF.md",
            "# Sync handoff\n## Scope\n- a\n## Status\n- Added b\n",
        ),
    ],
)
def test_a_report_with_no_step_is_found_where_its_name_bears_it_out(box, name, text):
    box.write(name, text)
    assert list(listed(box.root)) == [name]


def test_a_subfolder_finds_the_project_without_git(box):
    box.write("HANDOFF.md", PLAIN)
    assert listed_by_command(box, cwd=box.write("src/deep/a.py", "").parent) == ["../../HANDOFF.md"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("templates/handoff.md", CAREFUL),
        ("node_modules/tool/HANDOFF.md", CAREFUL),
        (".ipynb_checkpoints/HANDOFF-checkpoint.md", CAREFUL),
        (".claude/skills/handoff/handoff.md", CAREFUL),
        ("HANDOFF.md", "# Handoff: [TASK TITLE]\n## Goal\n[What we want]\n## Next\n- [The next step]\n"),
        (".claude/checkpoint.md", "<!-- Written by the agent. -->\n"),
        (
            "RESUME.md",
            "# Ada\n## Summary\nEngineer\n## Objective\nA job\n## Experience\n- Shipped things\n## Education\n- BSc\n",
        ),
        (
            "docs/checkpoints.md",
            "# Checkpoints\n## Resume\nLoad model.pt each epoch with the optimizer state_dict.\n",
        ),
        (
            "CONTEXT.md",
            "# Terms\n**Continuation Coverage**:\nProof of each duty.\n\n**Verified Copy**:\nOne that passed.\n",
        ),
        ("actions/disable_handoff.yaml", "name: Disable\ndescription: Stops hints\nrisk: high\n"),
        ("data/A16_remember.json", '{"task": "Recall the degree", "date": "2026-03-09"}'),
        ("docs/handoff-policy.md", "# Policy\n## Rules\n- Be brief\n## Risks\n- Drift\n"),
        ("docs/cli/remember.md", "---\ntitle: remember\nsidebar_position: 9\n---\nStores a note.\n"),
        ("docs/blog/whats-next.md", PLAIN),
        (".agent/workflows/handoff.md", CAREFUL),
        ("handoffs/create-handoff.md", "# Creating one\n## Purpose\n- Keep context\n"),
        ("PROGRESS.md", "# Entry template\nDate: 2026-03-09\n## Contents\n- One\n"),
        ("docs/reference/session_api.md", CAREFUL),
        (
            "lib/workflows/progress.md",
            "<objective>\nRoute\n</objective>\n<process>\n## Next\n- Go\n## Done\n- a\n</process>\n",
        ),
        ("docs/handoff.md", "# Task handoff template\n## Done\n- What was done\n"),
        (
            "plugins/gain/NOTES.md",
            "# Gain\nUpdated: 2026-03-09\n## Status\n- Installed\n## Known issues\n- None\n",
        ),
        ("src/session.json", '{"timeout": 30, "next_id": 4}'),
        ("checkpoint.json", '{"updated": "2026-03-09", "completed_steps": ["extract"], "next_step": "load"}'),
        ("docs/session-design.md", "# Sessions\n## Goal\nBe safe\n## Architecture\nCookies\n"),
    ],
)
def test_lookalikes_are_skipped_unless_named(box, name, text):
    box.write(name, text)
    assert listed(box.root) == {}
    assert [file.path for file in Project(box.root, [name]).survey()] == [box.root / name]


def test_one_unfilled_field_does_not_hide_a_checkpoint(box):
    box.write("HANDOFF.json", '{"goal": "<describe the goal>", "done": ["Added a.py"], "next": "Tag a.py"}')
    assert "placeholder" in [finding["rule"] for finding in box.json("check")]


def test_a_broken_file_with_a_key_for_next_steps_is_reported(box):
    box.write("state.json", '{"done": ["Added a.py"] "next_steps": ["Tag it"]}')
    box.write("session.json", '{"type": "user"}\n{"type": "assistant"}\n')
    done = box.run("check")
    assert done.returncode == 1 and "state.json:1: " in done.stdout and "not valid JSON" in done.stdout
    assert "session.json" not in done.stdout + done.stderr


def test_claude_codes_memory_folder(box):
    box.commit()
    folder = box.home / ".claude/projects" / claude_slug(str(box.root)) / "memory"
    folder.mkdir(parents=True)
    (folder / "checkpoint-auth.md").write_text(f"---\nname: auth\nmetadata:\n  type: project\n---\n{PLAIN}")
    (folder / "MEMORY.md").write_text(PLAIN)
    (found,) = listed(box.root)
    assert found.endswith("memory/checkpoint-auth.md")
    assert box.run("next").stdout == "Wire the exporter\n"


def test_the_slug_rule():
    assert claude_slug("/srv/My_app.v2") == "-srv-My-app-v2"
    assert claude_slug("/a🚀") == "-a--"
    assert claude_slug("/" + "a" * 200) == "-" + "a" * 199 + "-b6ymvl"


def test_eighty_old_handoffs_neither_fail_check_nor_count_as_active(box):
    for day in range(80):
        date = time.strftime("%Y-%m-%d", time.gmtime(time.time() - (day + 30) * DAY))
        box.write(
            f"docs/handoffs/{date}-topic{'abcdefgh'[day % 8]}.md",
            f"# Topic {day}\n## Done\n- Deployed and working\n## Next\n- Continue\n",
        )
    box.write("HANDOFF.md", handoff("Added `parse()`"))
    box.write("a.py", "def parse(): ...\n")
    assert [path for path, status in listed(box.root).items() if status == "active"] == ["HANDOFF.md"]
    assert box.run("check").returncode == 0
    box.write("docs/handoffs/2020-01-01.md", "Next: use ghp_" + "a1B2c3D4" * 5)
    assert [finding["rule"] for finding in box.json("check") if finding["severity"] == "error"] == ["secret"]


def test_statuses(box):
    today = time.strftime("%Y-%m-%d")
    box.write(f"handoffs/{today}-0900-auth.md", PLAIN.replace("Task", "Migrate auth"))
    box.write(f"handoffs/{today}-1100-auth.md", PLAIN.replace("Task", "Migrate auth"))
    box.write(f"handoffs/{today}-1000-billing.md", PLAIN.replace("Task", "Redo billing"))
    box.write("handoffs/archive/old.md", PLAIN)
    box.write("HANDOFF.md", "## Next\nNothing pending.\n")
    assert listed(box.root) == {
        f"handoffs/{today}-1100-auth.md": "active",
        f"handoffs/{today}-1000-billing.md": "active",
        f"handoffs/{today}-0900-auth.md": "archived",
        "handoffs/archive/old.md": "archived",
        "HANDOFF.md": "finished",
    }


def test_companions_are_one_task_led_by_the_one_with_the_step(box):
    box.write("a.py", "def parse(): ...\n")
    box.write("memory-bank/activeContext.md", handoff("Added `parse()`"))
    box.write("memory-bank/progress.md", "## What works\n- `parse()` reads it\n")
    assert box.run("check").returncode == 0
    assert box.json("show")["path"] == "memory-bank/activeContext.md"
    assert box.run("next", "--set", "Go on to `emit()`").returncode == 0


def test_two_files_for_one_task(box):
    box.write("HANDOFF.md", CAREFUL)
    box.write(".claude/handoff.md", CAREFUL)
    assert ".claude/handoff.md" in of_rule(inspect(box), "duplicate")[0].message


def test_the_newest_of_unmodified_tracked_files_is_the_last_committed(box):
    box.commit("One", {"handoff-b.md": PLAIN}, GIT_COMMITTER_DATE="2026-01-01T00:00:00Z")
    box.commit("Two", {"handoff-a.md": PLAIN}, GIT_COMMITTER_DATE="2026-02-01T00:00:00Z")
    (box.root / "handoff-b.md").touch()
    assert box.json("show")["path"] == "handoff-a.md"


def test_a_project_adds_places_and_labels_but_reaches_nothing_outside(box):
    box.write("notes/today.md", "## Ensuite encore\n- x\n## Hot potatoes\n- the cache\n")
    box.write(".lastgood.toml", 'places = ["notes"]\n[labels]\nwatch_out = ["Hot potatoes"]\n')
    assert box.json("show")["entries"][-1]["role"] == "watch_out"
    (box.home / "private.md").write_text(PLAIN)
    (box.root / "notes/link.md").symlink_to(box.home / "private.md")
    assert list(listed(box.root)) == ["notes/today.md"]
    box.write(".lastgood.toml", 'places = ["../"]\nalert = "off"\n')
    done = box.run("list", "--json")
    assert done.stdout.strip() == "[]"
    assert (
        '.lastgood.toml: places: "../" is outside the project' in done.stderr
        and "alert: not a setting here" in done.stderr
    )


def test_a_manual_on_handoffs_is_skipped_and_a_summary_with_no_step_is_found(box):
    manual = (
        "# Handoffs\n## Overview\nA tool.\n## Why\n- speed\n## Sending a handoff\nRun it.\n## Usage\n- a\n"
    )
    box.write("docs/HANDOFF.md", manual + "## Reading a handoff\nOpen it.\n")
    box.write("ADR-020-resume.md", PLAIN)
    box.write("handoff-system.md", "# The system\n## Purpose\n- Keep context\n")
    box.write("SESSION_SUMMARY.md", "# S\nDate: 2026-03-09\n## Goal\n- Tax\n## Changes made\n- Added tax\n")
    assert list(listed(box.root)) == ["SESSION_SUMMARY.md"]


def test_a_title_that_any_task_could_have_makes_no_duplicate(box):
    for name in ("gain", "reverb"):
        box.write(f"{name}/.continue-here.md", f"# Resume Point\n## Next\n- Build the {name}\n")
    assert not of_rule(inspect(box, "gain/.continue-here.md"), "duplicate")


def test_files_of_one_commit_are_ordered_by_their_numbers(box):
    box.commit("All", {f"handoffs/phase-{name}.md": PLAIN for name in ("1-api", "9-audit", "4-ui")})
    assert list(listed(box.root)) == [f"handoffs/phase-{name}.md" for name in ("9-audit", "4-ui", "1-api")]


def test_with_nothing_found_the_skipped_files_are_named_with_the_reason(box):
    box.write("HANDOFF.md", "# Handoff: [TASK TITLE]\n## Next\n- [Say it in one line]\n")
    assert "HANDOFF.md was skipped, because it is an unfilled template" in box.run("next").stderr


def test_archives_are_left_unread_unless_nothing_else_is_there(box):
    old = box.write("handoffs/archive/a.md", PLAIN)
    assert Project(box.root).current([old]) == []
    assert box.run("next").stdout == "Wire the exporter\n"


def test_a_broken_link_with_a_checkpoints_name_is_named(box):
    (box.root / "HANDOFF.md").symlink_to("gone.md")
    assert "its link cannot be followed" in box.json("list")[0]["problem"]


@pytest.mark.parametrize(
    ("name", "text", "title", "step"),
    [
        ("PLAN.md", "# Export\n## Step 1: Read (done)\nx\n## Step 2: Write\ny\n", "Export", "Step 2: Write"),
        (
            "TASKS.md",
            "# Export\n| Task | Status |\n|-|-|\n| Read | done |\n| Write | todo |\n",
            "Export",
            "Write | todo",
        ),
        ("openspec/changes/add-export/tasks.md", "## 1. Build\n- [ ] Write\n", "Add export", "Write"),
        ("todo.txt", "[x] Read\n[ ] Write\n", "Write", "Write"),
    ],
)
def test_a_checklist_has_a_title_and_a_sure_step(box, name, text, title, step):
    file = Project(box.root).load(box.write(name, text))
    checkpoint = file.checkpoint
    assert (
        file.recognised and checkpoint.sure and (checkpoint.title, checkpoint.next_step.text) == (title, step)
    )
