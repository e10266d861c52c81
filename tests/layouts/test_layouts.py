"""One example of each known layout. A new layout needs a row in EXAMPLES."""

import json
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from lastgood.edit.intents import Intent, Op
from lastgood.layouts.known import LAYOUTS, memberships
from lastgood.paths import may_be_checkpoint
from lastgood.project.catalog import Project
from lastgood.project.edits import Editor
from support.listing import listed, places
from support.samples import inspect, of_rule


class Example(NamedTuple):
    layout: str
    files: dict[str, str]  # the task's row comes first
    step: str
    progress: tuple[int, int] | None = None
    title: str = ""


def story(title, status, tasks):
    return (
        f"# {title}\n\nStatus: {status}\n\n## Acceptance Criteria\n\n- [ ] It never rings at night\n\n"
        f"## Tasks / Subtasks\n\n{tasks}"
    )


def stories(*rows):
    keys = ("id", "title", "priority", "passes")
    listed = [dict(zip(keys, row, strict=True)) for row in rows]
    return json.dumps(
        {"project": "Greenhouse", "description": "Frost alerts", "userStories": listed}, indent=2
    )


GSD_STATE = """# Project State

**Core value:** No plant dies.
**Current focus:** Phase 2, the frost alarm

## Current Position

Phase: 2 of 5 (Frost alarm)
Status: Ready to execute

### Pending Todos

- Think about a logo

## Session Continuity

Last session: 2026-03-09 10:00
"""
SPRINT = """project: greenhouse
development_status:
  epic-1: in-progress
  1-1-read-sensors: done
  1-2-ring-the-bell: {}
  1-3-mail-a-report: backlog
  epic-1-retrospective: optional
"""
BMAD = "_bmad-output/implementation-artifacts"

EXAMPLES = [
    Example(
        "spec-kit",
        {
            "specs/004-frost-alarm/tasks.md": "# Tasks\n\n## Format: `[ID] Text`\n\n- [ ] T000 What to do\n\n"
            "## Phase 1: Setup\n\n- [X] T001 Wire the probe\n- [ ] T002 Ring the bell\n\n"
            "## Implementation Strategy\n\n1. Finish phase 1\n",
            "specs/004-frost-alarm/plan.md": "# Plan\n\n## Gates\n\n- [x] Small\n- [ ] Simple\n",
        },
        step="Ring the bell",
        progress=(1, 2),
        title="frost alarm",
    ),
    Example(
        "Kiro",
        {
            ".kiro/specs/frost-alarm/tasks.md": "# Implementation Plan\n\n- [ ] 1. Alarm\n  - [x] 1.1 Wire the probe\n"
            "  - [ ]* 1.2 Fuzz the probe\n  - [ ] 1.3 Paint the box\n  - [-] 1.4 Ring the bell\n"
        },
        step="Ring the bell",
        progress=(1, 3),
        title="frost alarm",
    ),
    Example(
        "OpenSpec",
        {
            "openspec/changes/add-frost-alarm/tasks.md": "## 1. Build\n- [x] 1.1 Wire the probe\n- [ ] 1.2 Ring the bell\n",
            "openspec/changes/add-frost-alarm/proposal.md": "## Why\nPlants freeze.\n",
        },
        step="Ring the bell",
        progress=(1, 2),
        title="frost alarm",
    ),
    Example(
        "BMAD",
        {
            f"{BMAD}/1-2-ring-the-bell.md": story("Story 1.2: Bell", "in-progress", "- [ ] Ring the bell\n"),
            f"{BMAD}/1-1-read-sensors.md": story("Story 1.1: Sensors", "done", "- [x] Wire the probe\n"),
            f"{BMAD}/sprint-status.yaml": SPRINT.format("in-progress"),
        },
        step="Ring the bell",
        progress=(1, 3),
        title="Bell",
    ),
    Example(
        "BMAD",
        {f"{BMAD}/sprint-status.yaml": SPRINT.format("backlog")},
        step="ring-the-bell",
        progress=(1, 3),
        title="greenhouse",
    ),
    Example(
        "BMAD",
        {"docs/stories/1.2.story.md": story("Story 1.2: Bell", "Approved", "- [ ] Ring the bell\n")},
        step="Ring the bell",
        progress=(0, 1),
    ),
    Example(
        "Codex ExecPlan",
        {
            ".agent/frost.md": "# Warn of frost\n\n## Concrete Steps\n\n1. Buy a probe\n\n## Validation\n\n"
            "- [ ] It rings\n\n"
            "## Progress\n\n- [x] Wired the probe\n- [ ] Ring the bell\n\n## Decision log\n\n- Use a bell\n",
            ".agent/PLANS.md": "# Plans\n\n## Progress\n\n- [ ] Some step\n\n## Decision Log\n\n- Some choice\n",
        },
        step="Ring the bell",
        progress=(1, 2),
    ),
    Example(
        "dated plan",
        {
            "docs/team/plans/2026-03-09-frost.md": "# Frost\n\n### Task 1: Probe\n\n- [x] Wire the probe\n\n"
            "### Task 2: Bell\n\n- [ ] Ring the bell\n",
            "docs/team/plans/2026-03-09-frost-design.md": "# Frost design\n\n## Parts\n\n- A probe\n- A bell\n",
        },
        step="Ring the bell",
        progress=(1, 2),
    ),
    Example(
        "dated plan",
        {
            "docs/plans/2026-03-09-frost.md": "# Frost\n\n### Task 1: Ring the bell\n\nLoudly.\n\n"
            "### Task 2: Mail\n\nDaily.\n"
        },
        step="Ring the bell",
        progress=(0, 2),
    ),
    Example(
        "plan mode",
        {
            ".claude/plans/calm-blue-heron.md": "# Frost\n\n## Context\nIt is cold.\n\n## Steps\n"
            "1. Ring the bell\n2. Mail\n"
        },
        step="Ring the bell",
        progress=(0, 2),
    ),
    Example(
        "Ralph",
        {
            "tools/loop/prd.json": stories(
                ("S1", "Wire the probe", 1, True),
                ("S2", "Mail a report", 3, False),
                ("S3", "Ring the bell", 2, False),
            ),
            "tools/loop/progress.txt": "## Codebase Patterns\n- Pins count from 1\n\n## 2026-03-09 - S1\n"
            "- Wired the probe\n",
        },
        step="Ring the bell",
        progress=(1, 3),
        title="Frost alerts",
    ),
    Example(
        "feature list",
        {
            "claude-progress.txt": "## Done\n- Wired the probe\n\n## Next step\n- Ring the bell\n",
            "feature_list.json": '[{"description": "It reads", "passes": true}, '
            '{"description": "It rings", "passes": false}]',
        },
        step="Ring the bell",
        progress=(1, 2),
    ),
    Example(
        "feature list",
        {
            "feature_list.json": '[{"description": "It reads", "passes": true}, '
            '{"description": "It rings", "passes": false}]',
            "claude-progress.txt": "## Done\n- Wired the probe\n",
        },
        step="It rings",
        progress=(1, 2),
    ),
    Example("GSD", {".planning/STATE.md": GSD_STATE}, step="rost alarm", title="frost alarm"),
    Example(
        "GSD",
        {
            ".planning/HANDOFF.json": '{"phase_name": "frost alarm", "status": "paused", "next_action": "Ring the bell"}',
            ".planning/phases/02-frost/.continue-here.md": "<next_action>\nRing it\n</next_action>\n",
            ".planning/phases/02-frost/02-01-PLAN.md": "# Plan\n\n- [x] Wire the probe\n- [ ] It rings\n",
            ".planning/STATE.md": GSD_STATE,
        },
        step="Ring the bell",
        title="frost alarm",
    ),
    Example(
        "planning-with-files",
        {
            "task_plan.md": "# Task Plan: frost\n\n## Phases\n\n### Phase 1: Probe\n"
            "- [x] Wire the probe\n- **Status:** complete\n\n"
            "### Phase 2: Bell\n- [ ] Ring the bell\n- **Status:** in_progress\n",
            "progress.md": "# Progress\n\n## Session: 2026-03-09\n- Wired the probe\n",
        },
        step="Ring the bell",
        progress=(1, 2),
    ),
    Example(
        "Cline memory bank",
        {
            "memory-bank/activeContext.md": "# Active Context\n\n## Next Steps\n1. Ring the bell\n",
            "memory-bank/progress.md": "## What works\n- The probe\n\n## What's left to build\n- Mail a report\n",
        },
        step="Ring the bell",
    ),
]


def write(box, files):
    box.write(".lastgood.toml", "")
    for name, text in files.items():
        box.write(name, text)
    return next(iter(files))


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.layout)
def test_a_task_is_one_row_with_its_step_and_progress(box, example):
    lead = write(box, example.files)
    assert listed(box.root) == {lead: "active"}
    file = Project(box.root).load(box.root / lead)
    assert example.layout in [part.layout.name for part in file.parts]
    assert example.step in file.checkpoint.next_step.text
    assert example.title.lower() in file.checkpoint.title.lower()
    if example.progress:
        progress = places(box.root)[lead].progress
        assert (progress.done, progress.total) == example.progress


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.layout)
def test_the_hook_and_the_quick_search_notice_the_file(box, example):
    lead = write(box, example.files)
    assert may_be_checkpoint(lead) and may_be_checkpoint(str(box.root / lead))
    if not lead.startswith("tools/"):  # Ralph's folder can be anywhere
        assert box.root / lead in Project(box.root).candidates(deep=False)[0]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.layout)
def test_a_step_that_is_set_becomes_the_tasks_step_and_nothing_is_lost(box, example):
    lead = write(box, example.files)
    saved = Editor(Project(box.root)).apply(box.root / lead, Intent(op=Op.PUSH_NEXT, text="Check the heater"))
    (row,) = listed(box.root)
    assert box.root / row == saved.path
    assert Project(box.root).load(saved.path).checkpoint.next_step.text == "Check the heater"
    assert example.step in "".join(map(box.read, example.files))


def test_every_layout_has_an_example_and_a_row_in_the_docs():
    names = {layout.name for layout in LAYOUTS}
    assert names == {example.layout for example in EXAMPLES}
    table = (Path(__file__).parents[2] / "docs/formats.md").read_text().lower()
    assert [name for name in names if f"| {name.lower()}" not in table] == []


def test_matching_a_path_imports_nothing_slow():
    script = (
        "import sys; from lastgood.paths import may_be_checkpoint; assert may_be_checkpoint('ralph/prd.json');"
        "print([name for name in ('msgspec', 'pathlib', 'typing', 'dataclasses') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("apps/web/Specs/001-a/TASKS.md", [("spec-kit", 0)]),
        ("myspecs/001-a/tasks.md", []),
        ("specs/001-a/more/tasks.md", []),
        (".planning/phases/01-a/.continue-here.md", [("GSD", 2)]),
        ("src/prd.json.md", []),
    ],
)
def test_patterns_match_whole_names_at_the_end_of_a_path(path, expected):
    assert [(part.layout.name, part.depth) for part in memberships(path)] == expected


def test_a_tasks_documents_are_offered_to_the_brief_but_not_checked(box):
    lead = write(box, EXAMPLES[0].files)
    assert list(places(box.root)) == [lead]
    assert places(box.root)[lead].others == (box.root / "specs/004-frost-alarm/plan.md",)


def test_a_step_lands_in_the_file_that_the_tool_resumes_from(box):
    write(box, next(example.files for example in EXAMPLES if ".planning/HANDOFF.json" in example.files))
    project = Project(box.root)
    for name in ("STATE.md", "phases/02-frost/.continue-here.md"):
        assert project.step_file(project.load(box.root / ".planning" / name)).path.name == "HANDOFF.json"


def test_a_pause_note_that_the_state_has_moved_past_does_not_lead(box):
    note = '{"timestamp": "2026-01-05T09:00:00Z", "next_action": "Buy a probe"}'
    write(box, {".planning/HANDOFF.json": note, ".planning/STATE.md": GSD_STATE})
    assert listed(box.root) == {".planning/STATE.md": "active"}
    assert places(box.root)[".planning/HANDOFF.json"].status == "archived"


def test_a_task_whose_list_is_done_is_finished_whatever_its_log_guesses(box):
    log = "## 2026-03-09 - S1\n- Wired the probe\n\n### Remaining\n- Perhaps a logo\n"
    write(box, {"prd.json": stories(("S1", "Wire the probe", 1, True)), "progress.txt": log})
    assert listed(box.root) == {"prd.json": "finished"}


@pytest.mark.parametrize(
    "name", ["PLAN.md", "TODO.md", "tasks/todo.md", "FIX_PLAN.md", "plans/frost.md", "todo.txt"]
)
def test_any_checklist_is_read_by_its_first_open_task(box, name):
    write(
        box,
        {name: "# Frost\n\n## Hardware\n- [x] Wire the probe\n- [ ] Ring the bell\n- [ ] Paint the box\n"},
    )
    (file,) = Project(box.root).survey()
    assert (file.checkpoint.next_step.text, file.checkpoint.sure) == ("Ring the bell", True)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("ROADMAP.md", "# Roadmap\n- [x] Probes\n- [ ] Drones\n"),
        ("PLAN.md", "# Product roadmap\n- [x] Probes\n- [ ] Drones\n"),
        ("TODO.md", "# Ideas to try\n- Drones\n"),
        ("docs/seating-plan.md", "# Seating\n\n## Later\n- More chairs\n"),
        ("docs/test-plan.md", "# Before a release\n- [ ] It rings\n- [ ] It mails\n"),
        ("docs/launch-checklist.md", "# Launch\n- [x] Domain\n- [ ] Logo\n"),
        ("specs/001-a/tasks.md", "# Tasks: [FEATURE NAME]\n\n- [ ] T001 [What to do first]\n"),
        (
            "task_plan.md",
            "# Plan: [Short title]\n\n## Goal\n[One line on it]\n\n## Phases\n- [ ] Look around\n",
        ),
        ("specs/001-a/checklists/todo.md", "- [x] No jargon\n- [ ] Testable\n"),
        ("openspec/changes/a/tasks.md", "## 1. Group\n- [ ] 1.1 <!-- what to do -->\n"),
        ("docs/plans/2026-03-09-frost-design.md", "# Frost\n\n## Phases\n\n1. Probes\n2. Bells\n"),
        ("locales/prd.json", '{"header": "Requirements", "next": "Go on"}'),
        ("docs/planets.md", "- [x] Mars\n- [ ] Venus\n"),
    ],
)
def test_roadmaps_templates_and_other_lists_are_not_checkpoints(box, name, text):
    write(box, {name: text})
    assert listed(box.root) == {}


@pytest.mark.parametrize(
    ("status", "box_mark", "is_flagged"),
    [("review", "x", True), ("in-progress", " ", True), ("done", "x", False)],
)
def test_a_story_is_held_against_the_sprint_file(box, status, box_mark, is_flagged):
    files = next(example.files for example in EXAMPLES if example.layout == "BMAD")
    sensors = story("Story 1.1: Sensors", status, f"- [{box_mark}] Wire the probe\n")
    lead = write(box, files | {f"{BMAD}/1-1-read-sensors.md": sensors})
    messages = [finding.message for finding in of_rule(inspect(box, lead), "contradicted")]
    expected = f'sprint-status.yaml:4 lists 1-1-read-sensors as "done", but its own status is "{status}"'
    assert [expected in message for message in messages] == ([True] if is_flagged else [])


@pytest.mark.parametrize(
    ("line", "is_flagged"),
    [
        ("Features passing: 2/2", True),
        ("2/2 tests passing", True),
        ("9/9 tests passing", False),
        ("1 of 2 features pass", False),
        ("Unit tests: 2/2 passed", False),
    ],
)
def test_a_logs_count_is_held_against_the_feature_list(box, line, is_flagged):
    log = f"## Status\n{line}\n\n## Next step\n- Ring the bell\n"
    files = next(example.files for example in EXAMPLES if example.layout == "feature list")
    lead = write(box, files | {"claude-progress.txt": log})
    messages = [finding.message for finding in of_rule(inspect(box, lead), "contradicted")]
    assert ["but feature_list.json has 1" in message for message in messages] == (
        [True] if is_flagged else []
    )
