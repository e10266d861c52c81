"""Claims against real git repositories."""

import os
import time

import pytest

from support.samples import handoff, inspect, of_rule, serious, tick

RESULT = "`pytest` 42 passed"


def written(box, *done, seen=False, **more):
    tick(box)
    box.write("HANDOFF.md", handoff(*done, **more))
    report = inspect(box, seen=seen)
    tick(box)
    return report


@pytest.mark.parametrize("seen", [False, True])
@pytest.mark.parametrize(
    ("claim", "rule"),
    [
        ("Added src/tokens.py", "missing-file"),
        ("Created `tokens.py`", "missing-file"),
        ("Removed the flag from `src/tokens.py`", "missing-file"),
        ("Added src/tokens.py with no new dependencies", "missing-file"),
        ("Edited src/auth.py:1-400", "bad-line"),
        ("Fixed at src/auth.py:9000", "bad-line"),
        ("Fixed in `auth.py` lines 70-80", "bad-line"),
        ("Shim removed in 9be01d2", "unknown-commit"),
        ("9be01d2 feat: add retries", "unknown-commit"),
    ],
)
def test_what_was_false_when_written_here_is_an_error(repo, claim, rule, seen):
    assert serious(written(repo, claim, seen=seen)) == [(rule, "error")]


@pytest.mark.parametrize(
    "claim",
    [
        "Changed store.py and deep/store.py:1",
        "Changed src/auth.py:1-2",
        "Deleted src/legacy.py",
        "Created src/probe.py, then deleted it",
        "Renamed src/login.py → src/auth.py",
        "Planned src/later.py, to be created",
        "Wrote src/api.gen.py and dist/app.js",
        "Covered src/*.py, src/{a,b}.py and/or GET /api/users.json",
        "Read https://example.com/src/x.py on branch feature/login with @scope/pkg and Node.js",
        "Patched /srv/app/src/x.py and C:\\app\\src\\x.py",
        "Patched src/upstream_only.py in the upstream repo",
        "Checked sha256 9be01d2a, run id 9be01d2b and 550e8400-e29b-41d4-a716-446655440000",
    ],
)
def test_what_only_looks_false_is_no_error(repo, claim):
    assert serious(written(repo, claim)) == []


def test_a_path_from_the_checkpoints_folder(repo):
    repo.write("src/notes/HANDOFF.md", handoff("Changed ../auth.py:2"))
    assert not of_rule(inspect(repo, "src/notes/HANDOFF.md"), "missing-file")


@pytest.mark.parametrize("seen", [False, True])
@pytest.mark.parametrize("name", ["src/old.py", "src/new.py"])
def test_a_file_deleted_since_is_a_hint(repo, name, seen):
    repo.write("src/new.py", "")
    written(repo, f"Wrote {name}", seen=seen)
    (repo.root / name).unlink()
    assert [finding.severity for finding in of_rule(inspect(repo), "missing-file")] == ["hint"]


def test_a_file_shortened_since_is_a_hint(repo):
    written(repo, "Changed src/auth.py:2")
    repo.write("src/auth.py", "a = 1\n")
    assert [finding.severity for finding in of_rule(inspect(repo), "bad-line")] == ["hint"]


@pytest.mark.parametrize("depth", [(), ("--depth", "1")])
def test_in_another_clone_nothing_is_proven_and_nothing_has_drifted(repo, depth):
    repo.commit(
        "Hand off",
        {"HANDOFF.md": handoff("Added src/tokens.py in 9be01d2", f"Began in {repo.first}", RESULT)},
    )
    assert inspect(repo).verdict == "blocked"
    repo.git("clone", "-q", *depth, repo.root.as_uri(), str(repo.home / "clone"))
    repo.root = repo.home / "clone"
    assert inspect(repo).verdict == "ready"


def test_a_squashed_commit_says_what_it_became(repo):
    repo.git("checkout", "-qb", "work")
    lost = repo.commit("Add the retry budget", {"src/retry.py": ""})
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "--squash", "work")
    heir = repo.commit("Add the retry budget (#7)")
    repo.git("branch", "-qD", "work")
    (finding,) = of_rule(written(repo, f"Retries added in {lost}"), "unknown-commit")
    assert finding.severity == "hint" and f"was merged as {heir[:7]}" in finding.message


def test_without_a_repository_the_file_system_answers(box):
    box.write("src/auth.py", "a = 1\n")
    report = written(box, "Added src/tokens.py", "Fixed src/auth.py:50", "Landed in 9be01d2")
    assert serious(report) == [("missing-file", "error"), ("bad-line", "error")]


CHANGES = {
    "an uncommitted edit": (lambda repo: repo.write("src/auth.py", "a = 9\n"), True),
    "a committed edit": (
        lambda repo: (repo.write("src/auth.py", "a = 9\n"), repo.git("commit", "-qam", "Edit")),
        True,
    ),
    "a new file": (lambda repo: repo.write("src/new.py", "e = 5\n"), True),
    "a deletion": (lambda repo: (repo.root / "src/auth.py").unlink(), True),
    "an empty commit": (lambda repo: repo.git("commit", "-q", "--allow-empty", "-m", "Nothing"), False),
    "committing the work with its checkpoint": (lambda repo: repo.commit(), False),
    "a commit to the README": (lambda repo: repo.commit("Docs", {"README.md": "More\n"}), False),
    "a touch": (lambda repo: os.utime(repo.root / "src/auth.py"), False),
    "another checkpoint": (lambda repo: repo.write("docs/checkpoint.json", "Next: bill\n"), False),
}


@pytest.mark.parametrize("seen", [False, True])
@pytest.mark.parametrize("change", CHANGES)
def test_drift_is_a_difference_in_content(repo, change, seen):
    repo.write("src/old.py", "d = 'work in progress'\n")
    written(repo, RESULT, seen=seen)
    act, drifts = CHANGES[change]
    act(repo)
    assert serious(inspect(repo)) == [("drifted", "warning")] * drifts


def test_pasted_results_drift_with_the_code_and_do_not_age(repo):
    pasted = "Updated: 2020-01-06\n## Next\n- Ship src/auth.py\n## Evidence\n```\n$ pytest\n42 passed\n```\n"
    repo.commit("Hand off", {"HANDOFF.md": pasted})
    assert serious(inspect(repo)) == []
    repo.write("src/auth.py", "a = 9\n")
    assert serious(inspect(repo)) == [("drifted", "warning")]


def test_a_change_that_is_taken_back_is_no_drift(repo):
    written(repo, RESULT, seen=True)
    repo.commit("Try", {"src/auth.py": "a = 9\n"})
    repo.write("src/auth.py", "a = 1\nb = 2\n")
    assert serious(inspect(repo)) == []


def test_each_entry_has_the_commit_that_introduced_it_as_its_baseline(repo):
    repo.commit("One", {"HANDOFF.md": handoff(RESULT)})
    repo.commit("Two", {"src/auth.py": "a = 9\n", "HANDOFF.md": handoff(RESULT, "`mypy` passes")})
    (finding,) = of_rule(inspect(repo), "drifted")
    assert finding.lines == (9,)


def test_a_change_to_a_cited_file_is_a_hint_and_to_another_nothing(repo):
    written(repo, "Rewrote src/auth.py", "Rewrote src/old.py; 4 tests pass")
    repo.write("src/auth.py", "a = 9\n")
    assert [(finding.severity, finding.lines) for finding in of_rule(inspect(repo), "drifted")] == [
        ("hint", (9,))
    ]


def test_an_approved_file_that_changed(repo):
    assert serious(written(repo, "Ana approved src/auth.py", seen=True)) == []
    repo.write("src/auth.py", "a = 9\n")
    assert serious(inspect(repo)) == [("stale-approval", "error")]


@pytest.mark.parametrize(
    "claim", ["Working tree clean", "On branch `release`", "Committed src/auth.py", "Pushed to origin"]
)
def test_a_statement_about_git_that_was_not_so(repo, claim):
    repo.git("init", "-q", "--bare", str(repo.home / "remote"))
    repo.git("remote", "add", "origin", str(repo.home / "remote"))
    repo.git("push", "-qu", "origin", "main")
    repo.commit("Unpushed", {"src/old.py": "d = 5\n"})
    repo.write("src/auth.py", "a = 9\n")
    assert of_rule(written(repo, claim), "git-mismatch")


def test_checkpoints_count_against_neither_clean_nor_pushed(repo):
    repo.git("init", "-q", "--bare", str(repo.home / "remote"))
    repo.git("remote", "add", "origin", str(repo.home / "remote"))
    repo.git("push", "-qu", "origin", "main")
    repo.commit("Notes", {"HANDOFF.md": "Next: x\n"})
    assert not of_rule(written(repo, "On branch `main`. Working tree clean. Pushed."), "git-mismatch")
    repo.write("src/auth.py", "a = 9\n")
    assert not of_rule(inspect(repo), "git-mismatch")  # it was so when written


@pytest.mark.parametrize(
    ("step", "message", "files", "fires"),
    [
        ("Create src/report.py", "Reports", {"src/report.py": "r = 1\n"}, True),
        ("Add a `RetryBudget` class", "Budget", {"src/auth.py": "class RetryBudget: ...\n"}, True),
        ("Merge PR #7 once it is approved", "Retries (#7)", {"src/auth.py": "a = 9\n"}, True),
        (
            "Switch the session write path",
            "Switch session write path to the store",
            {"src/auth.py": "a = 9\n"},
            True,
        ),
        ("Fix the race in src/auth.py", "Tidy up", {"src/auth.py": "a = 9\n"}, False),
        ("Merge PR #7", "Retries (#70)", {"src/auth.py": "a = 9\n"}, False),
    ],
)
def test_a_step_that_later_commits_have_done(repo, step, message, files, fires):
    repo.commit("Hand off", {"HANDOFF.md": handoff(step=step)})
    assert not of_rule(inspect(repo), "overtaken")
    repo.commit(message, files)
    assert bool(of_rule(inspect(repo), "overtaken")) is fires


def test_a_destructive_step_is_risky_only_over_uncommitted_work(repo):
    assert not of_rule(written(repo, step="Run `git reset --hard origin/main`"), "risky-next-step")
    repo.write("src/auth.py", "a = 9\n")
    assert of_rule(inspect(repo), "risky-next-step")
    for step in ("Do not git reset --hard", "Add drag and drop table rows", "rm -rf node_modules"):
        assert not of_rule(written(repo, step=step), "risky-next-step")


def test_a_result_copied_forward_under_a_newer_date(repo):
    today = handoff(RESULT)
    repo.write("HANDOFF.md", today.replace(time.strftime("%Y-%m-%d"), "2026-01-05"))
    inspect(repo, seen=True)
    repo.write("src/auth.py", "a = 9\n")
    assert serious(written(repo, RESULT, seen=True)) == [("carried-over", "warning")]


def test_a_checkpoint_is_judged_in_its_own_worktree(repo):
    other = repo.home / "other"
    repo.git("worktree", "add", "-q", "-b", "side", str(other))
    (other / "src/side.py").write_text("")
    tick(repo)
    (other / "HANDOFF.md").write_text(handoff("Added src/side.py on branch `side`"))
    assert [(row["path"], row["verdict"]) for row in repo.json("list")] == [("../other/HANDOFF.md", "ready")]


@pytest.mark.parametrize(
    ("name", "changed", "severity"),
    [
        ("apps/web/HANDOFF.md", "src/auth.py", "hint"),
        ("apps/web/.planning/STATE.md", "src/auth.py", "hint"),
        ("apps/web/HANDOFF.md", "apps/web/index.js", "warning"),
        ("docs/HANDOFF.md", "src/auth.py", "warning"),
        ("src/deep/HANDOFF.md", "src/auth.py", "warning"),
    ],
)
def test_a_change_outside_its_own_project_is_only_a_hint(repo, name, changed, severity):
    repo.commit("Hand off", {name: handoff(RESULT), "apps/web/package.json": "{}", "docs/package.json": "{}"})
    repo.commit("Change", {changed: "a = 9\n"})
    assert [finding.severity for finding in of_rule(inspect(repo, name), "drifted")] == [severity]


def test_the_fields_of_a_record_are_checked_as_a_sentence_is(repo):
    repo.write("src/auth.py", "a = 9\n")
    tick(repo)
    done = '"done": [{"task": "Added the parser", "commit": "9be01d2"}]'
    repo.write("HANDOFF.json", f'{{{done}, "git": {{"dirty": false}}, "next": "Tag src/auth.py"}}')
    found = serious(inspect(repo, "HANDOFF.json"))
    assert ("unknown-commit", "error") in found and ("git-mismatch", "warning") in found
