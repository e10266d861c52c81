"""Git as it is found in the wild: broken, slow, or set up in unusual ways."""

import os
import shutil
import subprocess
import time

import pytest

from lastgood.git import Git, main_worktree, worktrees
from lastgood.project.catalog import Project
from lastgood.repo import receipts
from lastgood.repo.repositories import Repositories
from support.samples import handoff, inspect, of_rule, serious, tick

RESULT = "`pytest` 42 passed"
LOCAL_URLS = ("-c", "protocol.file.allow=always")


def fake_git(box, monkeypatch, script):
    """Put a script in front of git. It logs each call, and may go on to the real one."""
    folder = box.home / "bin"
    folder.mkdir()
    text = f'#!/bin/sh\necho "$*" >> {box.home}/calls\n{script}\nexec {shutil.which("git")} "$@"\n'
    (folder / "git").write_text(text)
    (folder / "git").chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}:{os.environ['PATH']}")
    return box.home / "calls"


def code_of(box):
    return Repositories().code_at(box.root)


def git_or_skip(box, *arguments):
    try:
        box.git(*arguments)
    except subprocess.CalledProcessError:
        pytest.skip("the git on PATH is too old")


def test_a_missing_git_is_said(repo, monkeypatch):
    repo.write("HANDOFF.md", handoff("Added `gone()` to src/auth.py in 9be01d2"))
    monkeypatch.setenv("PATH", "/nonexistent")
    report = inspect(repo)
    assert serious(report) == [("git-unavailable", "warning")]
    assert "not installed" in report.findings[0].message


@pytest.mark.parametrize("refused", ["*", '*" status "*', '*" grep "*'])
def test_a_refusal_is_quoted_and_proves_nothing(repo, monkeypatch, refused):
    repo.write("HANDOFF.md", handoff("Added `gone()` to src/auth.py"))
    fake_git(
        repo, monkeypatch, f'case "$*" in {refused}) echo "fatal: dubious ownership" >&2; exit 128;; esac'
    )
    report = inspect(repo)
    assert serious(report) == [("git-unavailable", "warning")]
    assert "dubious ownership" in report.findings[0].message


def test_after_the_deadline_git_is_not_asked_again(repo, monkeypatch):
    calls = fake_git(repo, monkeypatch, "exec sleep 5")
    code = Repositories(deadline=time.monotonic() + 0.2).code_at(repo.root)
    assert code.state is None and "too long" in code.problem
    asked = calls.read_text()
    assert code.git.is_on_branch("main") and code.log.moves == []
    assert calls.read_text() == asked


def test_a_folder_without_a_repository_has_no_problem(box, monkeypatch):
    calls = fake_git(box, monkeypatch, "")
    box.write("HANDOFF.md", handoff(RESULT))
    assert inspect(box).facts.repository.problem == ""
    assert not calls.exists()


def test_a_repository_without_commits(box):
    box.git("init", "-q", "-b", "main")
    box.write("app.py", "def mean(): ...\n")
    tick(box)
    box.write("HANDOFF.md", handoff("Added `mean()` to app.py", "Tidied the login form", RESULT))
    report = inspect(box)
    assert report.facts.repository.problem == "" and report.facts.repository.since.commits == ()
    assert not of_rule(report, "missing-symbol")


def test_reftable_has_branches_and_a_reflog(box):
    git_or_skip(box, "init", "-q", "-b", "trunk", "--ref-format=reftable")
    box.commit("Start", {"src/auth.py": "a = 1\n", "HANDOFF.md": handoff("Shim removed in 9be01d2")})
    report = inspect(box)
    assert report.facts.repository.state.branch == Git(box.root).branch() == "trunk"
    assert serious(report) == [("unknown-commit", "error")]  # only the reflog shows that it was written here
    assert box.root / ".git/reftable/tables.list" in Git(box.root).watched_paths()


@pytest.mark.parametrize("flags", [(), ("--relative-paths",)])
def test_linked_worktrees_are_found(repo, flags):
    other = repo.home / "other one"
    git_or_skip(repo, "worktree", "add", "-q", *flags, "-b", "side", str(other))
    assert worktrees(repo.root) == worktrees(other) == [repo.root, other]
    assert main_worktree(other) == repo.root and Git(other).branch() == "side"


def test_a_worktree_inherits_the_checkpoints_that_it_has_not_touched(repo):
    repo.commit("Notes", {"HANDOFF.md": handoff(), "docs/HANDOFF.md": handoff()})
    other = repo.home / "other"
    repo.git("worktree", "add", "-q", "-b", "side", str(other))
    (other / "HANDOFF.md").write_text(handoff(RESULT))
    repo.git("commit", "-qam", "Own notes", cwd=other)
    project = Project(repo.root)
    files = [
        project.load(top / name) for top in (repo.root, other) for name in ("HANDOFF.md", "docs/HANDOFF.md")
    ]
    assert Repositories().inherited(files) == {other / "docs/HANDOFF.md"}


@pytest.fixture
def library(repo):
    """The folder of a submodule."""
    source = repo.home / "library"
    source.mkdir()
    (source / "lib.py").write_text("def parse_rates(): ...\n")
    for arguments in (("init", "-q"), ("add", "."), ("commit", "-qm", "Start")):
        repo.git(*arguments, cwd=source)
    repo.git(*LOCAL_URLS, "submodule", "add", "-q", str(source), "libs")
    repo.commit("Add the library")
    return repo.root / "libs"


def test_a_submodule_is_compared_by_content(repo, library):
    clean = code_of(repo).state
    (library / "lib.py").write_text("broken\n")
    edited = code_of(repo).state
    assert code_of(repo).changed_since(clean) == {"libs/lib.py"}
    for folder in (library, repo.root):
        repo.git("commit", "-qam", "Break it", cwd=folder)
        assert code_of(repo).changed_since(clean) == {"libs/lib.py"}
        assert code_of(repo).changed_since(edited) == set()
    (library / "new.py").write_text("")
    assert code_of(repo).changed_since(edited) == {"libs/new.py"}


def test_a_submodules_commits_and_names_are_real(repo, library):
    commit = repo.git("rev-parse", "HEAD", cwd=library)
    repo.write("HANDOFF.md", handoff(f"Added `parse_rates()` in commit {commit}"))
    report = inspect(repo)
    assert serious(report) == []
    assert [one.found for one in report.lookups(-1)] == [True, True]


def test_a_clean_filter_gives_no_false_drift_and_hides_no_edit(repo):
    repo.git("config", "filter.upper.clean", "tr a-z A-Z")
    repo.commit("Filter", {".gitattributes": "*.cfg filter=upper\n", "app.cfg": "port\n"})
    before = code_of(repo).state
    os.utime(repo.root / "app.cfg", (1e9, 1e9))
    assert code_of(repo).state.changed == {} and code_of(repo).changed_since(before) == set()
    repo.write("app.cfg", "host\n")
    edited = code_of(repo).state
    assert code_of(repo).changed_since(before) == {"app.cfg"}
    repo.commit("Host")
    assert code_of(repo).changed_since(edited) == set()


def test_no_program_of_the_repository_runs(repo, library):
    steps = {"step": "Implement `load_rates()`"}
    repo.write(".gitattributes", "* filter=spy diff=spy\n")
    repo.commit(
        "Hand off", {"HANDOFF.md": handoff("Added `gone()`", "Tidied the login form", RESULT, **steps)}
    )
    repo.commit(
        "More", {"HANDOFF.md": repo.read() + "- Version: 1.0.0\n", "src/auth.py": "def tidy(): ...\n"}
    )
    spy = f"touch {repo.home}/ran; cat"
    (library / ".gitattributes").write_text("* filter=inner\n")
    repo.git("config", "filter.inner.clean", spy, cwd=library)
    for name in "filter.spy.clean filter.spy.smudge diff.spy.textconv diff.spy.command diff.external".split():
        repo.git("config", name, spy)
    repo.git("config", "core.fsmonitor", spy)
    repo.write(".git/hooks/post-index-change", f"#!/bin/sh\n{spy}\n").chmod(0o755)
    index = (repo.root / ".git/index").read_bytes()
    repo.write("src/old.py", "d = 5\n")
    (library / "lib.py").write_text("def parse_rated(): ...\n")
    report = inspect(repo, seen=True)
    assert of_rule(report, "missing-symbol") and "+d = 5" in receipts.diff_since(Git(repo.root), repo.first)
    assert not (repo.home / "ran").exists() and (repo.root / ".git/index").read_bytes() == index


def test_settings_for_people_do_not_reach_the_answers(repo):
    settings = {"color.grep": "always", "color.diff": "always", "color.ui": "always", "grep.column": "true"}
    settings |= {
        "grep.patternType": "fixed",
        "diff.noprefix": "true",
        "log.decorate": "full",
        "log.date": "human",
    }
    for name, value in settings.items():
        repo.git("config", name, value)
    repo.commit("Hand off", {"HANDOFF.md": handoff(step="Implement `load_rates()`")})
    repo.commit("Rates", {"src/auth.py": "def load_rates(): ...\n"})
    repo.write("HANDOFF.md", repo.read() + "- Added `load_rates()`\n")
    report = inspect(repo)
    assert serious(report) == [("overtaken", "warning")]
    assert "\x1b" not in repr(report.findings) + receipts.commit_summary(Git(repo.root), repo.first)


def test_a_git_without_perl_expressions_still_finds_names(repo, monkeypatch):
    repo.commit("Rates", {"src/auth.py": "def load_rates(): ...\n"})
    repo.write("HANDOFF.md", handoff("Added `load_rates()` and `save_rates()`"))
    fake_git(repo, monkeypatch, 'case "$*" in *" -P") exit 128;; esac')
    (finding,) = of_rule(inspect(repo), "missing-symbol")
    assert finding.message.startswith("save_rates is not")


def test_odd_file_names(repo):
    names = ["with space.py", 'quo"te.py', "new\nline.py", "ü.py", os.fsdecode(b"\xff.py")]
    before = code_of(repo).state
    for name in names:
        repo.write(name, "x = 1\n")
    assert set(code_of(repo).dirty_paths) == set(names)
    assert len(code_of(repo).changed_since(before)) == len(names)


def test_receipts_stay_inside_the_project(repo):
    (repo.home / "secret.txt").write_text("mine\n")
    (repo.root / "link.py").symlink_to(repo.home / "secret.txt")
    git = Git(repo.root)
    assert receipts.file_lines(git, "src/auth.py") == ["a = 1", "b = 2"]
    assert receipts.file_lines(git, "link.py") is None
    assert receipts.commit_summary(git, "--all") == "" and "src/old.py" in receipts.commit_summary(
        git, repo.first
    )
