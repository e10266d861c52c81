"""Results, set against what hooks saw run."""

import pytest

from lastgood.analysis.runner_output import passed_counts
from lastgood.checks import is_check, targets
from lastgood.project.catalog import Project
from lastgood.project.check_runs import record_check
from support.samples import handoff, inspect, of_rule, tick


@pytest.fixture(autouse=True)
def repository(box):
    box.commit("Start", {"app.py": "a = 1\n"})


def ran(box, command, passed=True, output=""):
    record_check(Project(box.root), box.root, command, passed, output)


def written_by_a_run(box, *done):
    tick(box)
    path = box.write("HANDOFF.md", handoff(*done))
    return box.hook("PostToolUse", tool_name="Write", tool_input={"file_path": str(path)})


def messages(box, rule):
    return [f"{finding.severity}: {finding.message}" for finding in of_rule(inspect(box), rule)]


@pytest.mark.parametrize(
    ("output", "counts"),
    [
        ("\x1b[32m===== 2 failed, 40 passed, 1 skipped in 3.20s =====\x1b[0m\r\n", (40,)),
        ("....\n4 passed in 0.01s\n", (4,)),
        ("Test Suites: 2 passed, 2 total\nTests:       1 failed, 9 passed, 10 total\n", (9,)),
        (" Test Files  2 passed (2)\n      Tests  12 passed (12)\n", (12,)),
        ("test result: ok. 7 passed; 0 failed\n\ntest result: ok. 2 passed; 0 failed\n", (9, 7, 2)),
        ("Ran 6 tests in 0.002s\n\nFAILED (failures=1, skipped=1)\n", (4,)),
        ("\n  5 passing (12ms)\n", (5,)),
        ("ℹ tests 3\nℹ pass 3\n", (3,)),
        ("8 examples, 1 failure\n", (7,)),
        ("5 runs, 9 assertions, 0 failures, 0 errors, 1 skips\n", (4,)),
        ("ok | 5 passed | 0 failed (3ms)\n", (5,)),
        ("00:02 +6 ~1: All tests passed!\n", (6,)),
        ("Test Suite 'All tests' passed\n\t Executed 5 tests, with 0 failures (0 unexpected) in 0.1\n", (5,)),
        ("[INFO] Tests run: 9, Failures: 1, Errors: 0, Skipped: 2\n", (6,)),
        ("the log says that 3 passed the gate\n", ()),
    ],
)
def test_counts_come_from_a_runner_s_closing_line(output, counts):
    assert passed_counts(output) == counts


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        *((one, True) for one in ("CI=1 npm test", "timeout 60 pytest -x", "python manage.py test shop")),
        *(
            (one, True)
            for one in ("docker compose exec web pytest", "uv run --extra dev pytest", "./test.sh")
        ),
        *((one, False) for one in ("uv add pytest", "grep -r pytest .", "env", "cat tests/test_a.py")),
        *(
            (one, False)
            for one in ("docker cp web:/app/tests/test.log .", "npm install jest", "pytest --help")
        ),
    ],
)
def test_what_is_a_check(command, expected):
    assert is_check(command) is expected


def test_what_narrows_a_check():
    assert targets("pytest -q tests") == targets("go test ./...") == targets("sh test.sh") == set()
    assert targets("cd api && pytest tests/test_a.py -k login") == {"api", "tests/test_a.py", "login"}


@pytest.mark.parametrize(
    ("claim", "seen", "is_flagged"),
    [
        ("`pytest`: 3 passed", None, True),
        ("All 12 tests pass", None, True),
        ("`ruff check` passes", "pytest", True),
        ("`pytest tests/b.py`: 3 passed", "pytest tests/a.py", True),
        ("`pytest tests/b.py`: 3 passed", "pytest", False),
        ("`npm test` passes", "npx jest", False),
        ("`pytest`: 3 passed", "make check", False),
        ("`pytest` passed in CI", None, False),
        ("`pytest`: 3 passed (checked 2020-01-01)", None, False),
        ("`pytest` was not run", None, False),
    ],
)
def test_a_result_that_a_watched_run_never_ran(box, claim, seen, is_flagged):
    box.hook("SessionStart", source="startup")
    if seen:
        ran(box, seen, passed=None)
    told = written_by_a_run(box, claim)
    assert bool(messages(box, "not-run")) is is_flagged
    assert ("not seen to run" in told) is is_flagged


def test_nothing_is_said_of_a_run_that_was_not_watched_from_its_start(box):
    written_by_a_run(box, "`pytest`: 3 passed")
    assert messages(box, "not-run") == []


def test_a_result_from_before_the_run_is_not_its_own(box):
    box.write("HANDOFF.md", handoff("`pytest`: 3 passed"))
    tick(box)
    box.hook("SessionStart", source="startup")
    written_by_a_run(box, "`pytest`: 3 passed", "Added app.py")
    assert messages(box, "not-run") == []


def test_a_count_that_differs_from_the_run_s(box):
    ran(box, "pytest", output="=== 3 passed in 0.1s ===\nsecret output")
    box.write("HANDOFF.md", handoff("`pytest`: 5 passed", "All 7 tests pass", "`pytest -q`: 3 passed"))
    assert [message.partition(" on this")[0] for message in messages(box, "contradicted")] == [
        "error: `pytest` passed 3 tests",
        "warning: `pytest` passed 3 tests",
    ]
    assert [standing.support == "confirmed" for standing in inspect(box).standings[-3:]] == [
        False,
        False,
        True,
    ]
    assert b"secret output" not in box.store.read_bytes()


def test_run_passes_the_output_on_and_keeps_its_count(box):
    box.write("HANDOFF.md", handoff("Added app.py"))
    box.write("test.sh", "echo 'Ran 2 tests in 0.1s\n\nOK' >&2; echo out")
    done = box.run("run", "--", "sh", "test.sh")
    assert (done.stdout, done.stderr.startswith("Ran 2 tests")) == ("out\n", True)
    assert inspect(box).last_checks[0].counts == (2,)


def test_a_check_that_never_started_is_no_failure(box):
    box.write("HANDOFF.md", handoff("Added app.py"))
    assert box.run("run", "--", "sh", "-c", "no-such-tester").returncode == 127
    assert inspect(box).last_checks == []


def test_a_check_run_in_another_project_is_no_evidence_here(box):
    path, other = box.write("HANDOFF.md", text := handoff("`true` passes")), box.home / "other"
    other.mkdir()
    assert "outside its project" in box.run("run", "--file", str(path), "--", "true", cwd=other).stderr
    assert (box.read(), inspect(box).last_checks) == (text, [])


def test_a_failure_that_the_checkpoint_leaves_out(box):
    box.write("HANDOFF.md", handoff("Added app.py"))
    ran(box, "pytest", passed=False)
    ran(box, "ruff check")
    ran(box, "pytest tests/test_one.py")
    assert "`pytest` failed on this code" in messages(box, "failing-check")[0]
    box.write("HANDOFF.md", handoff("Added app.py", "Two tests still fail"))
    assert messages(box, "failing-check") == []


@pytest.mark.parametrize(
    "then", [lambda box: ran(box, "pytest -x"), lambda box: box.write("app.py", "a = 2\n")]
)
def test_a_failure_ends_with_a_later_pass_or_new_code(box, then):
    box.write("HANDOFF.md", handoff("Added app.py"))
    ran(box, "pytest tests/typo.py", passed=False)
    then(box)
    assert messages(box, "failing-check") == []


def test_a_whole_run_is_offered_as_evidence_and_a_partial_one_is_not(box):
    box.write("HANDOFF.md", handoff("All tests pass"))
    ran(box, "pytest tests/test_one.py")
    assert inspect(box).offers == {}
    ran(box, "pytest")
    (offer,) = inspect(box).offers.values()
    assert offer.startswith("`pytest` passed (checked 20")


@pytest.mark.parametrize(("wording", "is_stale"), [("3 tests pass, all good", True), ("4 tests pass", False)])
def test_rewording_a_result_does_not_make_it_fresh(box, wording, is_stale):
    box.write("HANDOFF.md", handoff("`pytest`: 3 tests pass"))
    inspect(box, seen=True)
    box.commit("Change", {"app.py": "a = 2\n"})
    box.write("HANDOFF.md", handoff(f"`pytest`: {wording}"))
    assert bool(of_rule(inspect(box, seen=True), "drifted")) is is_stale


@pytest.mark.parametrize(
    ("result", "differs"),
    [
        ("passes (17 tests)", True),
        ("18/18 green", True),
        ("8 examples, 0 failures", True),
        ("12 tests, OK", False),  # a total counts the skipped ones
        ("the 3 new tests pass", False),
    ],
)
def test_a_count_in_other_words(box, result, differs):
    ran(box, "pytest", output="11 passed, 1 skipped in 0.1s")
    box.write("HANDOFF.md", handoff(f"`pytest`: {result}"))
    assert bool(messages(box, "contradicted")) is differs


def test_a_result_of_another_check_is_no_rewording(box):
    box.write("HANDOFF.md", handoff("`cargo test` passes"))
    inspect(box, seen=True)
    tick(box)
    box.hook("SessionStart", source="startup")
    assert "not seen to run `go test" in written_by_a_run(box, "`go test` passes")


@pytest.mark.parametrize(
    ("result", "severity"), [("All 9 tests pass", "warning"), ("Cards look OK on a phone", "hint")]
)
def test_only_a_result_that_names_its_check_drifts_into_a_warning(box, result, severity):
    box.commit("Notes", {"HANDOFF.md": f"## Evidence\n- {result}\n## Next\n- Tag `v2`\n"})
    tick(box)
    box.commit("Change", {"app.py": "a = 2\n"})
    assert [finding.severity for finding in of_rule(inspect(box), "drifted")] == [severity]


@pytest.mark.parametrize(("wording", "is_stale"), [("3 tests pass, all good", True), ("4 tests pass", False)])
def test_nor_does_it_where_only_git_knows_the_earlier_wording(box, wording, is_stale):
    box.commit("Notes", {"HANDOFF.md": handoff("`pytest`: 3 tests pass")})
    box.commit("Change", {"app.py": "a = 2\n"})
    tick(box)
    box.write("HANDOFF.md", handoff(f"`pytest`: {wording}"))
    assert bool(of_rule(inspect(box), "drifted")) is is_stale
