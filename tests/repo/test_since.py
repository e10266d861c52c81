"""What happened after a checkpoint was written."""

import os
import time

import pytest

from lastgood.base import DAY
from lastgood.edit.intents import Intent, Op
from lastgood.project.catalog import Project
from lastgood.project.edits import Editor
from lastgood.repo.repositories import Repositories
from support.samples import handoff, inspect, of_rule, serious, tick

NOTE = "# Task\n\n## Next\n- Write the guide in docs/guide.md\n\n## Done\n- Added src/auth.py\n"


def commit_at(box, days_ago, message, files):
    when = time.time() - days_ago * DAY
    for name, content in files.items():
        box.write(name, content, when)
    date = f"@{int(when)} +0000"
    return box.commit(message, GIT_AUTHOR_DATE=date, GIT_COMMITTER_DATE=date)


def work(box, number, days_ago=0, name="src/part{}.py"):
    for part in range(number):
        commit_at(box, days_ago, f"Rework part {part}", {name.format(part): f"x = {part}\n"})


def dated(days_ago):
    return NOTE.replace(
        "\n\n", f"\n\nUpdated: {time.strftime('%F', time.gmtime(time.time() - days_ago * DAY))}\n\n", 1
    )


@pytest.fixture
def old(box):
    commit_at(box, 12, "Start", {"src/auth.py": "a = 1\n"})
    return box


def behind(box, **options):
    return [finding.severity for finding in of_rule(inspect(box, **options), "behind")]


@pytest.mark.parametrize("committed", [False, True])
def test_three_commits_of_code_leave_it_behind(old, committed):
    old.write(".git/info/exclude", "" if committed else "HANDOFF.md\n")
    commit_at(old, 5, "Notes", {"HANDOFF.md": NOTE})
    work(old, 2, days_ago=3)
    work(old, 3, days_ago=2, name="docs/page{}.md")
    assert behind(old) == []
    commit_at(old, 1, "Drop the cookie table", {"src/auth.py": "a = 2\n"})
    old.write("src/draft.py", "")
    report = inspect(old)
    since, (finding,) = report.facts.repository.since, of_rule(report, "behind")
    assert since.commits[0].subject == "Drop the cookie table" and since.files == ("src/draft.py",)
    assert finding.message.startswith(
        f"{len(since.commits)} commits and 1 uncommitted file since it was written"
    )


def test_as_much_uncommitted_work(repo):
    repo.write("src/early.py", "")
    tick(repo)
    repo.write("HANDOFF.md", NOTE)
    tick(repo)
    for name in ("src/auth.py", "src/one.py", "src/two.py", "NOTES.md"):
        repo.write(name, "x = 1\n")
    assert behind(repo) == []  # it names src/auth.py
    repo.write("src/three.py", "")
    assert behind(repo) == ["warning"]


@pytest.mark.parametrize(
    ("name", "expected"), [("src/old.py", ["warning"]), ("src/new.py", ["warning"]), ("data.json", [])]
)
def test_many_uncommitted_lines_in_one_file(repo, name, expected):
    repo.commit("Notes", {"HANDOFF.md": NOTE})
    repo.write(name, "x = 1\n" * 300, time.time() + 5)
    assert behind(repo) == expected


@pytest.mark.parametrize("seen", [False, True])
def test_committing_the_work_that_it_describes_is_not_new_work(repo, seen):
    names = [f"src/part{part}.py" for part in range(4)]
    for name in names:
        repo.write(name, "x = 1\n")
    tick(repo)
    repo.write("HANDOFF.md", NOTE)
    inspect(repo, seen=seen)
    tick(repo)
    for name in names:
        repo.git("add", name)
        repo.git("commit", "-qm", f"Save {name}")
    assert behind(repo) == []


def test_commits_that_it_reports_do_not_count(old):
    commit_at(old, 5, "Notes", {"HANDOFF.md": NOTE + "- Reworked every part: 0, 1 and 2\n"})
    work(old, 3, days_ago=3)
    assert behind(old) == []


def test_a_note_committed_late_is_measured_from_its_date(old):
    work(old, 3, days_ago=4)
    commit_at(old, 0, "Save notes", {"HANDOFF.md": dated(8)})
    (finding,) = of_rule(inspect(old), "behind")
    assert finding.message.startswith("3 commits since its date")


def test_a_note_committed_late_is_measured_from_its_write_time(old):
    work(old, 3, days_ago=4)
    old.write("HANDOFF.md", NOTE, time.time() - 8 * DAY)
    old.commit("Save notes")
    assert behind(old) == ["warning"]


@pytest.mark.parametrize(("addition", "expected"), [("- Rebuilt the exporter\n", []), ("\n", ["warning"])])
def test_a_date_that_later_work_was_added_under_was_only_forgotten(old, addition, expected):
    commit_at(old, 8, "Notes", {"HANDOFF.md": dated(8)})
    work(old, 3, days_ago=4)
    commit_at(old, 0, "Notes", {"HANDOFF.md": dated(8) + addition})
    assert behind(old) == expected


def test_the_developers_step_does_not_bring_it_up_to_date(old):
    commit_at(old, 5, "Notes", {"HANDOFF.md": NOTE})
    work(old, 3, days_ago=3)
    Editor(Project(old.root)).apply(old.root / "HANDOFF.md", Intent(op=Op.SET_NEXT, text="Ship src/auth.py"))
    assert behind(old) == ["warning"]
    old.write("HANDOFF.md", old.read() + "- Rebuilt the exporter in src/part1.py\n", time.time() + 10)
    assert behind(old, seen=True) == []


def test_rebased_commits_are_not_new(old):
    old.git("checkout", "-qb", "work")
    work(old, 3, days_ago=3)
    old.write("HANDOFF.md", NOTE)
    inspect(old, seen=True)
    old.git("branch", "-f", "main", old.git("commit-tree", "-p", "main", "-m", "Empty", "main^{tree}"))
    old.git("rebase", "-q", "main")
    assert [commit.subject for commit in inspect(old).facts.repository.since.commits] == ["Empty"]


def test_work_outside_its_own_project_does_not_count(old):
    commit_at(old, 5, "Notes", {"web/HANDOFF.md": NOTE, "web/package.json": "{}"})
    work(old, 3, days_ago=3)
    assert behind(old, name="web/HANDOFF.md") == []
    work(old, 3, days_ago=2, name="web/part{}.js")
    assert behind(old, name="web/HANDOFF.md") == ["warning"]


def test_it_is_a_hint_while_its_run_is_working(old):
    commit_at(old, 5, "Notes", {"HANDOFF.md": NOTE})
    work(old, 3, days_ago=3)
    old.hook("SessionStart", source="startup")
    old.hook("UserPromptSubmit", prompt="go on")
    assert behind(old) == ["hint"]


def test_commits_after_counts_from_the_last_commit_of_the_file(old):
    commit_at(old, 5, "Notes", {"HANDOFF.md": NOTE})
    work(old, 4, days_ago=3)
    os.utime(old.root / "HANDOFF.md")
    assert Repositories().commits_after(Project(old.root).load(old.root / "HANDOFF.md")) == 4


@pytest.mark.parametrize(
    ("later", "severity"),
    [
        ("`pytest -q` passes after the refund change", "hint"),
        ("`ruff check` passes", "warning"),
        ("`pytest tests/billing` 3 passed", "warning"),
    ],
)
def test_an_old_receipt_with_a_later_one_for_the_same_check(old, later, severity):
    first = "`pytest tests/auth` 42 passed"
    commit_at(old, 1, "One", {"HANDOFF.md": handoff(first)})
    commit_at(old, 0, "Two", {"src/auth.py": "a = 9\n", "HANDOFF.md": handoff(first, later)})
    assert [finding.severity for finding in of_rule(inspect(old), "drifted")] == [severity]


@pytest.mark.parametrize(
    ("claim", "is_stale"),
    [
        ("Current version: 1.2.0", True),
        ("Released v1.2.0 with the importer in src/auth.py", True),
        ("Current version: 1.10.0", False),
        ("Released v1.1.7 of the sister tool in src/auth.py", False),
        ("Upgraded pytest to version 1.2.0 in src/auth.py", False),
    ],
)
@pytest.mark.parametrize(
    ("manifest", "text"),
    [("package.json", '{{\n  "version": "{}"\n}}\n'), ("Cargo.toml", '[package]\nversion = "{}"\n')],
)
def test_a_version_that_the_manifest_has_moved_past(old, manifest, text, claim, is_stale):
    commit_at(old, 3, "Release", {manifest: text.format("1.2.0")})
    commit_at(old, 0, "Release", {manifest: text.format("1.10.0"), "HANDOFF.md": handoff(claim)})
    messages = [finding.message for finding in of_rule(inspect(old), "drifted")]
    assert any("from 1.2.0 to 1.10.0" in message for message in messages) is is_stale


@pytest.mark.parametrize(
    ("step", "fires"), [("Release 1.9.0", True), ("Bump to 1.10.0", True), ("Release 1.10.0", False)]
)
def test_a_step_to_release_what_the_manifest_has_passed(old, step, fires):
    old.commit("Release", {"package.json": '{"version": "1.10.0"}', "HANDOFF.md": handoff(step=step)})
    assert (("overtaken", "warning") in serious(inspect(old))) is fires
