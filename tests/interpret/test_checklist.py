"""Plans and task lists: the step, progress and phases."""

from pathlib import Path

import pytest

from lastgood.interpret.reader import read
from lastgood.model.checkpoint import ReadingHints, Role
from support.samples import parse


def plan(text, name="tasks.md", **hints):
    return read(text.encode(), Path(name), hints=ReadingHints(**hints))


def counts(checkpoint):
    return checkpoint.progress and (checkpoint.progress.done, checkpoint.progress.total)


PLANS = {
    "the first open box": ("## Testing\n- [x] a\n- [ ] MARK\n- [ ] b\n", (1, 3)),
    "the task under way": ("- [ ] a\n- [-] MARK\n", (0, 2)),
    "a leaf": ("- [ ] a\n  - [x] b\n  - [ ] MARK\n    - a detail\n", (1, 2)),
    "a leaf of the stated step": ("## Next steps\n- [ ] a\n  - [x] b\n  - [ ] MARK\n", (1, 2)),
    "past an example of the format": (
        "- [ ] [ID] [P?] Description\n- [ ] Example: a\n- [x] b\n- [ ] MARK\n",
        (1, 2),
    ),
    "a leaf of a ticked parent": ("- [x] a\n  - [ ] MARK\n- [ ] b\n", (0, 2)),
    "a leaf of the parent under way": ("- [ ] a\n- [-] b\n  - [x] c\n  - [ ] MARK\n", (1, 3)),
    "a leaf by its number": ("- [ ] 1. a\n- [x] 1.1 b\n- [ ] 1.2 MARK\n- [ ] 2. c\n", (1, 3)),
    "the phase under way": (
        "## Phase 1\n- [ ] a\n## Phase 2\n- [ ] MARK\n- **Status:** in_progress\n",
        (0, 2),
    ),
    "a section of work in progress": ("# T\n## Next\n- [ ] a\n## In progress\n- [ ] MARK\n", (0, 2)),
    "no optional task": ("- [ ]* a\n- [ ] b (optional)\n- [x]* c\n- [ ] MARK\n", (1, 2)),
    "a parent of optional tasks": ("- [ ] MARK\n  - [ ]* a\n", (0, 1)),
    "no example": ("# T\n## Task format\n- [ ] a\n## Work\n```\n- [ ] b\n```\n- [ ] MARK\n", (0, 1)),
    "no cancelled task": ("- [ ] a — cancelled\n- [ ] MARK\n", (0, 1)),
    "not what is blocked or put off": ("# T\n## Backlog\n- [ ] a\n## Sync\n- [!] b\n- [ ] MARK\n", (0, 3)),
    "not a note on strategy": ("# T\n## Execution order\n1. Do a\n## Sync\n- [ ] MARK\n", (0, 1)),
    "a stated step first": ("# T\n## Sync\n- [-] a\n## Next step\nMARK\n", (0, 1)),
}


@pytest.mark.parametrize(("text", "progress"), PLANS.values(), ids=PLANS)
def test_the_step_and_progress_of_a_checklist(text, progress):
    checkpoint = plan(text)
    assert "MARK" in checkpoint.next_step.text and checkpoint.next_step.role == Role.NEXT
    assert (checkpoint.is_plan, checkpoint.sure, counts(checkpoint)) == (True, True, progress)


def test_progress_is_given_by_phase():
    text = "# T\n## Tasks\n### Setup\n- [x] a\n#### Tests\n- [x] b\n### Routes\n- [x] c\n- [ ] d\n"
    checkpoint = plan(text)
    phases = [(checkpoint.sections[one.section].label, one.done, one.total) for one in checkpoint.phases]
    assert phases == [("Setup", 2, 2), ("Routes", 1, 2)]


def test_all_done_is_finished_until_a_step_is_stated():
    text = "# T\n## Sync\n- [x] a\n- [ ]* b\n## Execution order\n1. Do a\n"
    assert (plan(text).finished, plan(text).step) == (True, None)
    assert not plan(f"{text}## Next step\n- Tag it\n").finished
    assert not plan(f"{text}## Remaining work\n- Tag it\n").finished


def test_a_plan_is_not_finished_while_a_phase_has_no_tasks_yet():
    assert not plan("# T\n## Phase 1\n- [x] a\n## Phase 2\nTo be planned.\n").finished


def test_a_handoff_with_a_few_boxes_is_no_plan():
    checkpoint = plan("# H\n## Done\n- [x] a\n- [x] b\n## Acceptance criteria\n- [ ] c\n", "HANDOFF.md")
    assert (checkpoint.is_plan, checkpoint.step, counts(checkpoint)) == (False, None, (2, 3))


def test_ticks_in_a_report_are_no_progress():
    assert plan("# H\n## Done\n- ✅ a\n- ✅ b\n", "HANDOFF.md").progress is None


@pytest.mark.parametrize(
    ("text", "progress"),
    [
        ("# P\n## Context\n- a\n## Steps\n1. b — done\n2. MARK\n3. c\n", (1, 3)),
        ("# P\n## Task 1: MARK\n- a\n## Task 2: b\n- c\n", (0, 2)),
        ("# P\n## 1. Context\na\n## Steps\n### U1. MARK\n- b\n### U2. c\n- d\n", (0, 2)),
        ("# P\n## Phase 1: a\nStatus: complete\n## Phase 2: MARK\nStatus: pending\n", (1, 2)),
    ],
)
def test_a_plan_without_boxes(text, progress):
    checkpoint = plan(text, "a.md", is_plan=True)
    assert "MARK" in checkpoint.next_step.text and counts(checkpoint) == progress


def test_a_list_that_only_may_be_of_tasks_gives_a_guess():
    assert not plan("# P\n## Workstreams\n### 1) Lint\n- a\n### 2) Docs\n- b\n", is_plan=True).sure


def test_a_layout_says_which_boxes_are_tasks():
    text = "# P\n## Checks\n- [ ] a\n## Progress\n- [x] b\n- [ ] c\n"
    checkpoint = plan(text, "a.md", is_plan=True, task_labels=("progress",))
    assert (checkpoint.next_step.text, counts(checkpoint)) == ("c", (1, 2))


def test_records_are_taken_in_the_order_that_a_layout_names():
    text = "stories:\n" + "".join(
        f"- title: {title}\n  rank: {rank}\n  passes: {passes}\n"
        for title, rank, passes in (("a", 10, "false"), ("b", 1, "true"), ("c", 2, "false"))
    )
    checkpoint = plan(text, "a.yaml", is_plan=True, task_labels=("stories",), order_key="rank")
    assert (checkpoint.next_step.text, counts(checkpoint)) == ("c", (1, 3))


def test_keys_with_a_status_are_tasks():
    text = "work:\n  group-1: in-progress\n  one: done\n  two: backlog\n  three: in-progress\n"
    checkpoint = plan(text, "a.yaml", is_plan=True, task_labels=("work",), skipped_tasks="^group-")
    assert (checkpoint.next_step.text, counts(checkpoint)) == ("three: in-progress", (1, 3))


def test_a_layout_gives_a_label_its_role():
    checkpoint = plan("# P\n## House style\n- a\n", roles=(("house", Role.WATCH_OUT),))
    assert checkpoint.entries[0].role == Role.WATCH_OUT


def test_the_tasks_of_a_user_story_are_work_and_not_goals():
    checkpoint = parse(
        "# Tasks\n## Phase 3: User Story 1 - Save\n- [x] T1 Add a.py\n- [ ] T2 Add b.py\n- [ ] T3 Tag\n"
    )
    assert [entry.role for entry in checkpoint.entries] == ["done", "next", "next"]


def test_the_boxes_of_a_plan_are_work_whatever_their_topic():
    text = "# Tasks\n## Implementation for search\n- [x] a\n- [ ] b\n## Tests\n- [x] c\n- [ ] d\n- [ ] e\n"
    roles = [entry.role for entry in plan(text, is_plan=True).entries]
    assert roles == ["done", "next", "evidence", "next", "next"]
