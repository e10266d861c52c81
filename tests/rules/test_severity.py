"""What is worth a warning, and what is only a hint."""

import pytest

from lastgood.base import DAY, HOUR
from lastgood.model.report import Facts
from lastgood.rules.judge import judge
from lastgood.settings import Settings
from support.samples import NOW, handoff, inspect, judged, of_rule, parse, serious

STEP = "## Next\n- Tag `v2`\n"


def severities(report, rule):
    return [finding.severity for finding in of_rule(report, rule)]


@pytest.mark.parametrize(
    ("entry", "severity"),
    [
        ("Orders migrated and verified", "warning"),
        ("Fixed the upload bug", "warning"),
        ("Fixed failing uploads", "warning"),
        ("The release is approved", "warning"),
        ("Confirmed that checkout works", "warning"),
        ("Deployed and working", "warning"),
        ("[x] All tests pass", "warning"),
        ("Rewrote the page with approved copy", "hint"),
        ("Added a list of confirmed bookings", "hint"),
        ("Added verified sender addresses", "hint"),
        ("Built a schema-validated loader", "hint"),
        ("Ana approved the plan", "hint"),
        ("Design approved", "hint"),
        ("Approved by the owner", "hint"),
        ("Confirmed with Bo that we keep SQLite", "hint"),
        ("Backfill completed successfully", "warning"),
        ("Confirmed the bug is gone", "warning"),
        ("Bugs fixed: 5 (syntax, types)", "hint"),
        ("Resolved 8 conflicts", "hint"),
        ('Renamed the tab to "It works"', "hint"),
        ("[x] Verify that login works", "hint"),
    ],
)
def test_only_an_outcome_with_no_evidence_is_a_warning(entry, severity):
    assert severities(judged(f"## Done\n- {entry}\n{STEP}"), "no-evidence") == [severity]


@pytest.mark.parametrize(
    ("entry", "severity"), [("Tests pass", "warning"), ("Webhook smoke test passed", "hint")]
)
def test_evidence_that_names_its_check_is_only_a_hint(entry, severity):
    assert severities(judged(f"## Evidence\n- {entry}\n{STEP}"), "no-evidence") == [severity]


def test_a_commit_that_covers_a_claim_is_shown_in_a_hint(box):
    box.commit("Start", {"src/cart.py": "x = 1\n"})
    commit = box.commit("Fix rounding of cart totals", {"src/cart.py": "x = 2\n"})
    box.write("HANDOFF.md", handoff("Fixed rounding of cart totals", "Fixed the search index"))
    warning, hint = of_rule(inspect(box), "no-evidence")
    assert (warning.severity, hint.severity) == ("warning", "hint")
    assert commit[:7] in hint.message and hint.line == warning.line - 1


@pytest.mark.parametrize(
    ("entry", "fires"),
    [
        ("Sent the config change, should be applied by now", True),
        ("Restarted the worker; the fix should be live", True),
        ("Sent the request, it should go through", True),
        ("Kicked off the job, will probably succeed", True),
        ("Added a check that names should be unique", False),
        ("Found 4 issues (should be fixed soon)", False),
        ("The guide should be updated to match", False),
    ],
)
def test_an_intention_recorded_as_done_is_a_warning(entry, fires):
    assert severities(judged(f"## Done\n- {entry}\n"), "only-attempted") == ["warning"] * fires


@pytest.mark.parametrize(
    ("written", "severity"), [(NOW - HOUR, "hint"), (NOW - 2 * DAY, "warning"), (None, "warning")]
)
def test_no_date_is_a_hint_while_the_write_time_is_known_and_recent(written, severity):
    report = judged(f"## State\n- Staging is running `b412`\n{STEP}", written=written)
    (finding,) = of_rule(report, "no-date")
    assert finding.severity == severity and list(finding.marks) == [0]


@pytest.mark.parametrize(
    "entry",
    [
        "Haven't pushed.",
        "Committed, but not pushed yet",
        "Nothing has been pushed",
        "Two files are uncommitted",
    ],
)
def test_an_admission_that_work_is_not_pushed_is_never_a_warning(entry):
    report = judged(f"## Done\n- {entry}\n{STEP}", written=NOW - 9 * DAY)
    assert serious(report) == [] and severities(report, "expired") == ["hint"]


def test_a_claim_that_work_is_pushed_expires():
    assert ("expired", "warning") in serious(judged(f"## State\n- All pushed\n{STEP}", written=NOW - 9 * DAY))


@pytest.mark.parametrize(("hours", "severity"), [(0.5, None), (9, "hint"), (14, "hint"), (20, "warning")])
def test_a_slip_of_the_time_zone_is_a_hint(hours, severity):
    report = judged(f"Updated: 2026-03-09 15:00 UTC\n{STEP}", written=NOW - hours * HOUR)
    assert severities(report, "wrong-date") == ([severity] if severity else [])


@pytest.mark.parametrize(("later", "severity"), [("pytest -q", "hint"), ("ruff check .", "warning")])
def test_an_old_result_is_a_hint_once_its_check_has_a_later_one(later, severity):
    report = judged(f"## Receipts\n- 2026-03-01 `pytest` passes\n- 2026-03-09 `{later}` passes\n{STEP}")
    assert severities(report, "expired") == [severity]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("- [x] Add the cart\n  - [x] Model\n  - [ ] View\n- [ ] Ship", 2),
        ("- [x] Add the cart\n  - [-] Model\n  - [ ] View", 2),
        ("## Phase 1: Cart (complete)\n- [x] Model\n- [ ] View\n## Phase 2: Tax\n- [ ] Rates", 2),
        ("- [x] Add the cart\n  - [x] Model\n  - [ ]* Property tests\n- [ ] Ship", None),
        ("- [x] Add the cart\n  - [ ] ~~View~~\n- [ ] Ship", None),
        ("- [ ] Add the cart\n  - [x] Model\n  - [ ] View", None),
        ("## ✅ Checklist\n- [ ] Model\n- [ ] View", None),
    ],
)
def test_a_task_and_its_sub_tasks_disagree(text, line):
    findings = of_rule(judged(f"# Tasks\n{text}\n"), "contradicted")
    assert [(one.severity, one.line) for one in findings] == ([("warning", line)] if line else [])


def test_pasted_output_is_not_denied_by_another_run():
    runs = "```\n$ go test -run 'A'\nPASS\n```\n### Sync\n```\n$ go test -run 'B'\nFAIL\n```\n"
    assert not of_rule(judged(f"## Evidence\n### Cart\n{runs}"), "contradicted")


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("a.yaml", "done:\n  - Added a.py\n  - Note: see this: twice\nnext:\n  - Tag it\n", 3),
        ("a.json", '{\n "done": ["Added a.py"]\n "next": "Tag it"\n}\n', 3),
        ("a.toml", 'done = ["Added a.py"]\nnext = Tag it\n', 2),
    ],
)
def test_a_syntax_error_names_its_line_and_format(name, text, line):
    (finding,) = of_rule(judge(name, parse(text, name), Facts(), Settings()), "syntax-error")
    assert (finding.severity, finding.line) == ("warning", line)
    assert name.removeprefix("a.").upper() in finding.message


def test_a_plan_is_not_faulted_for_what_a_handoff_should_have():
    tasks = "".join(f"- [ ] T{number} Change src/part{number}.py\n" for number in range(300))
    for text in (tasks, tasks.replace("[ ]", "[x]")):
        plan = parse(f"# Tasks\n{text}", "tasks.md")
        assert plan.is_plan and judge("tasks.md", plan, Facts(), Settings()).findings == ()


@pytest.mark.parametrize(("label", "severity"), [("Next step", "warning"), ("Remaining work", "hint")])
def test_a_fault_in_a_guessed_step_is_a_hint(label, severity):
    report = judged(f"# H\n## Done\n- Added a.py\n## {label}\n- Continue implementing\n")
    assert report.checkpoint.sure is (severity == "warning")
    assert severities(report, "vague-next-step") == [severity]


@pytest.mark.parametrize(
    ("entry", "others", "run", "severity"),
    [
        ("Fixed the upload bug", 8, "pytest", "hint"),
        ("Fixed the upload bug", 0, "pytest", "warning"),
        ("Fixed the upload bug", 8, "pytest tests/test_tax.py", "warning"),
        ("Orders migrated and verified", 8, "pytest", "warning"),
        ("Deployed and working", 8, "pytest", "warning"),
    ],
)
def test_a_run_of_all_tests_stands_behind_a_long_list_of_code_changes(entry, others, run, severity):
    done = "".join(f"- Added src/part{number}.py\n" for number in range(others))
    report = judged(f"## Done\n- {entry}\n{done}## Evidence\n- `{run}`: 42 passed\n{STEP}")
    assert severities(report, "no-evidence") == [severity]


@pytest.mark.parametrize(
    "entry",
    ["Migrated from Gulp to Vite", "The app is production-ready", "Layout verified with a screen reader"],
)
def test_a_change_of_tools_a_grade_and_a_named_method_are_no_bare_outcomes(entry):
    assert "warning" not in severities(judged(f"## Done\n- {entry}\n{STEP}"), "no-evidence")


@pytest.mark.parametrize(
    ("rest", "severity"),
    [
        ("", "warning"),
        ("- `pytest`: 9 passed\n", "hint"),
        ("- `pytest tests/test_a.py`: 9 passed\n", "warning"),
    ],
)
def test_work_closed_by_a_run_of_all_tests_needs_no_next_step(rest, severity):
    assert severities(judged(f"# Handoff\n## Done\n- Added a.py\n{rest}"), "no-next-step") == [severity]


def test_a_state_told_in_passing_expires_as_a_hint():
    story = "Staging is running `b412`. " + "The team chose this layout for its speed. " * 5
    assert severities(judged(f"## State\n- {story}\n{STEP}", written=NOW - 9 * DAY), "expired") == ["hint"]
