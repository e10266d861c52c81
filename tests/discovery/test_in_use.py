"""Which task comes first, and which are archived."""

import time

from lastgood.base import DAY, HOUR
from lastgood.project.catalog import Project
from support.listing import in_use, listed, places
from support.samples import PLAIN

STARTED = "# {}\n\n- [x] Wire the probe\n- [ ] Ring the bell\n"
BLANK = "# {}\n\n- [ ] Wire the probe\n- [ ] Ring the bell\n"


def ago(seconds):
    return time.time() - seconds


def commit(box, days_ago, files):
    date = f"{int(ago(days_ago * DAY))} +0000"
    box.commit("Work", files, GIT_COMMITTER_DATE=date, GIT_AUTHOR_DATE=date)


def test_forty_old_plans_do_not_bury_the_one_in_use(box):
    for number in range(40):
        box.write(
            f"specs/{number:03}-old/tasks.md", STARTED.format(f"Old {number}"), ago((60 - number) * DAY)
        )
    box.write("specs/040-new/tasks.md", STARTED.format("New"))
    assert [path for path, status in listed(box.root).items() if status == "active"] == [
        "specs/040-new/tasks.md"
    ]


def test_of_plans_committed_together_the_highest_started_one_is_in_use(box):
    files = {f"specs/{number:03}-old/tasks.md": STARTED.format(f"Old {number}") for number in range(12)}
    box.commit("Import", files | {"specs/012-draft/tasks.md": BLANK.format("Draft")})
    assert in_use(box.root) == ["specs/011-old/tasks.md"]


def test_two_plans_that_are_both_being_ticked_off_are_both_in_use(box):
    box.write(".kiro/specs/bell/tasks.md", STARTED.format("Bell"), ago(HOUR))
    box.write(".kiro/specs/mail/tasks.md", STARTED.format("Mail"))
    assert in_use(box.root) == [".kiro/specs/mail/tasks.md", ".kiro/specs/bell/tasks.md"]
    assert "2 checkpoints are in use" in box.run("next", "--set", "Go").stderr


def test_a_pointer_or_the_branch_names_the_plan_in_use(box):
    commit(box, 2, {"specs/001-bell/tasks.md": STARTED.format("Bell")})
    commit(box, 1, {"specs/002-mail/tasks.md": STARTED.format("Mail")})
    box.git("switch", "-qc", "001-bell")
    assert in_use(box.root) == ["specs/001-bell/tasks.md"]
    box.write(".specify/feature.json", '{"feature_directory":"specs/002-mail"}')
    assert in_use(box.root) == ["specs/002-mail/tasks.md"]


def test_an_active_plan_file_spares_an_old_plan_and_is_ignored_once_that_is_finished(box):
    box.write(".planning/bell/task_plan.md", STARTED.format("Bell"), ago(30 * DAY))
    box.write(".planning/mail/task_plan.md", STARTED.format("Mail"))
    box.write(".planning/.active_plan", "\ufeffbell\r\n")
    assert in_use(box.root) == [".planning/bell/task_plan.md"]
    box.write(".planning/bell/task_plan.md", "# Bell\n\n- [x] Ring the bell\n")
    assert in_use(box.root) == [".planning/mail/task_plan.md"]


def test_a_handoff_comes_before_a_list_that_was_not_ticked_since(box):
    box.write("HANDOFF.md", PLAIN, ago(60))
    box.write("TODO.md", STARTED.format("Chores"))
    assert in_use(box.root) == ["HANDOFF.md"]
    assert listed(box.root) == {"HANDOFF.md": "active", "TODO.md": "active"}
    box.write("HANDOFF.md", PLAIN, ago(DAY))
    assert in_use(box.root) == ["TODO.md", "HANDOFF.md"]
    box.write("HANDOFF.md", PLAIN, ago(5 * DAY))
    assert in_use(box.root) == ["TODO.md"]


def test_a_checkpoint_that_the_code_has_long_passed_is_archived_only_beside_a_newer_one(box):
    commit(box, 40, {"HANDOFF.md": PLAIN})
    for number in range(6):
        commit(box, 30 - number, {f"src/m{number}.py": "x = 1\n"})
    assert listed(box.root) == {"HANDOFF.md": "active"}
    box.write("api/HANDOFF.md", PLAIN)
    assert listed(box.root) == {"api/HANDOFF.md": "active", "HANDOFF.md": "archived"}


def test_an_old_checkpoint_in_a_quiet_project_stays_active(box):
    commit(box, 40, {"HANDOFF.md": PLAIN, "src/a.py": ""})
    box.write("api/HANDOFF.md", PLAIN)
    assert listed(box.root)["HANDOFF.md"] == "active"


def test_a_plan_that_was_carried_out_without_a_tick_is_archived(box):
    commit(box, 40, {"docs/plans/2025-03-09-frost.md": BLANK.format("Frost")})
    for number in range(6):
        commit(box, 30 - number, {f"src/m{number}.py": "x = 1\n"})
    assert list(listed(box.root).values()) == ["archived"]


def test_a_cancelled_task_and_a_tools_archive_are_not_active(box):
    box.write("HANDOFF.md", "# Drones\n\nStatus: cancelled\n\n## Next steps\n- Order a drone\n")
    box.write("openspec/changes/archive/2026-03-09-bell/tasks.md", STARTED.format("Bell"))
    assert sorted(listed(box.root).values()) == ["archived", "finished"]


def test_an_inherited_checkpoint_is_one_row_until_a_worktree_changes_it(box):
    box.commit("Start", {"HANDOFF.md": PLAIN})
    first, second = box.home / "first", box.home / "second"
    for folder in (first, second):
        box.git("worktree", "add", "-q", str(folder))
    assert list(listed(box.root, worktrees=True)) == ["HANDOFF.md"]
    assert list(listed(first, worktrees=True)) == ["HANDOFF.md"]
    assert places(first)["HANDOFF.md"].inherited and not places(box.root)["HANDOFF.md"].inherited
    (first / "HANDOFF.md").write_text(PLAIN + "- Tag it\n")
    assert sorted(listed(box.root, worktrees=True)) == [str(first / "HANDOFF.md"), "HANDOFF.md"]


def test_git_tells_which_end_of_a_one_day_log_is_newer(box):
    for name, grows_at_top in (("progress.md", True), ("worklog.md", False)):
        entries = []
        for subject in ("probe", "bell", "mail"):
            entries.append(
                f"## 2026-03-09 The {subject}\n\n- Added the {subject}\n- Next: test the {subject}\n\n"
            )
            box.commit(subject, {name: "# Log\n\n" + "".join(entries[::-1] if grows_at_top else entries)})
        assert Project(box.root).load(box.root / name).checkpoint.next_step.text == "test the mail"
