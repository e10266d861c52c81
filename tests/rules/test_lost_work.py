"""Finished work that a write undid, and files of one task that disagree."""

import pytest

from support.samples import handoff, inspect, judged, of_rule, parse, tick

TASKS = "# Mailer\n\n## Tasks\n- [ ] Write the query\n- [ ] Draft the text\n- [ ] Send it\n"
OLD = ("Added the reader in a.py", "Wrote the schema in b.sql")


def write(box, text, run=None):
    tick(box)
    path = box.write("HANDOFF.md", text)
    if run:
        return box.hook("PostToolUse", run, tool_name="Write", tool_input={"file_path": str(path)})
    inspect(box, seen=True)
    return ""


def lost(box):
    return " ".join(finding.message for finding in of_rule(inspect(box), "lost-work"))


@pytest.mark.parametrize(("second", "is_lost"), [("b", True), ("a", False)])
def test_a_tick_is_lost_unless_its_own_run_takes_it_back(box, second, is_lost):
    box.commit(files={"HANDOFF.md": TASKS})
    for run in {"a", second}:
        box.hook("SessionStart", run, source="startup")
    write(box, TASKS.replace("[ ] Write", "[x] Write"), "a")
    told = write(box, TASKS.replace("[ ] Draft", "[x] Draft"), second)
    assert ("unticked “Write the query”" in lost(box)) is is_lost
    assert ("Write the query" in told) is is_lost


@pytest.mark.parametrize(
    ("last", "is_lost"),
    [
        (handoff(*OLD, "Tuned the cache in d.py"), True),
        (handoff(OLD[1], "Ported the exporter in c.py"), False),
        (handoff("Moved billing to e.py", step="Draw the logo"), False),
    ],
    ids=["stale copy", "pruned", "written afresh"],
)
def test_only_a_stale_copy_loses_a_done_entry(box, last, is_lost):
    for text in (handoff(*OLD), handoff(*OLD, "Ported the exporter in c.py"), last):
        write(box, text)
    assert ("removed finished work, “Ported the exporter" in lost(box)) is is_lost


def test_with_no_store_the_committed_version_is_compared(box):
    box.commit(
        files={"HANDOFF.md": TASKS.replace("[ ] Write", "[x] Write") + "\n## Watch out\n- Never twice\n"}
    )
    box.write("HANDOFF.md", TASKS)
    assert "Write the query" in lost(box)
    assert of_rule(inspect(box), "dropped-warning")
    assert not box.store.exists()


def test_a_dropped_password_stays_masked(box):
    write(box, "## Next\n- Ship\n\n## Watch out\n- Never print Tr0ub4dor9Zq\n\n## Password\nTr0ub4dor9Zq\n")
    write(box, "## Next\n- Ship\n")
    (finding,) = of_rule(inspect(box), "dropped-warning")
    assert "Never print ••••••" in finding.message


@pytest.mark.parametrize(
    ("log", "disagrees"),
    [("- T2 implemented and merged", True), ("- T1 implemented", False), ("- T2 is not started", False)],
)
def test_the_files_of_a_task_are_checked_against_each_other(log, disagrees):
    others = frozendict({"progress.md": parse(f"## Done\n{log}\n")})
    report = judged("## Tasks\n- [x] T1 Add the table\n- [ ] T2 Mail the receipt\n", others=others)
    found = [finding.message for finding in of_rule(report, "contradicted")]
    assert (
        found == ["progress.md:2 has this as done: check which is right, and correct the other"] * disagrees
    )


def test_a_short_stale_copy_with_a_new_step_loses_work(box):
    for text in (handoff(OLD[0]), handoff(*OLD), handoff(OLD[0], step="Draw the logo")):
        write(box, text)
    assert "Wrote the schema" in lost(box)


def test_the_writer_of_a_log_is_told_that_the_plan_disagrees(box):
    log = "# Progress\n\n## Done\n- Wrote the schema\n"
    plan = "# Plan\n\n## Tasks\n- [ ] Add the download button page\n- [ ] Ship\n"
    box.commit(files={"task_plan.md": plan, "progress.md": log})
    box.hook("SessionStart", source="startup")
    tick(box)
    path = box.write("progress.md", f"{log}- Added the download button page\n")
    assert "has this as done" in box.hook(
        "PostToolUse", tool_name="Write", tool_input={"file_path": str(path)}
    )
