import time

import pytest

from lastgood.base import UserError
from lastgood.history import snapshots
from lastgood.history.store import Store
from lastgood.model.revision import CodeStatus
from lastgood.project.catalog import Project
from lastgood.project.inspector import Inspector
from lastgood.project.recording import record_all
from support.history import checked, history, note, written

TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"


def code_diff(box, *revisions):
    return "".join(history(box.root).code_diffs(*revisions).values())


@pytest.fixture(autouse=True)
def started(box):
    box.commit("Start", {"app.py": "x = 1\n", "rates.py": "one\ntwo\nthree\n"})


def test_a_row_has_the_step_verdict_check_and_size(box):
    checked(box.root, True)
    written(box.root, note("Add the flag"))
    box.write("app.py", "x = 2\n")
    box.write("flag.py", "on = True\n")
    written(box.root, note("Add the flag", "Flag parsing in 9be01d2"))
    checked(box.root, False)
    new, old = box.json("history")
    assert (new["step"], new["verdict"], new["change"]) == (
        "Add the flag",
        "blocked",
        {"entries": 1, "files": 2},
    )
    assert (new["last_check"]["passed"], new["code"], new["suggested"]) == (False, "whole", False)
    assert (old["last_check"]["command"], old["last_check"]["passed"], old["suggested"]) == (
        "pytest",
        True,
        True,
    )
    table = box.run("history").stdout.splitlines()
    assert all(
        words in table[0] for words in ("blocked", "pytest failed", "1 entry, 2 files", "Add the flag")
    )
    assert "suggested" in table[1]


def test_a_check_counts_for_the_code_it_ran_on_before_or_after_the_write_and_across_a_commit(box):
    box.write("app.py", "x = 2\n")
    first = written(box.root, note("Round one"))
    assert history(box.root).suggested is None
    box.commit("The same code")
    checked(box.root, True)
    assert history(box.root).suggested == first

    box.write("app.py", "x = 3\n")
    written(box.root, note("Round two"))
    assert not history(box.root).rows[0].last_check.on_its_code
    checked(box.root, False)  # replaces the passing run in the table of runs
    assert history(box.root).suggested == first

    box.write("app.py", "x = 4\n")
    checked(box.root, True)
    assert history(box.root).suggested == first
    third = written(box.root, note("Round three"))
    assert history(box.root).find("suggested") == third


def test_a_fix_that_is_written_down_before_its_check_runs_is_suggested(box):
    checked(box.root, False)
    box.write("app.py", "x = 2\n")
    revision = written(box.root, note("Go on", "Fixed `app.py`: `pytest` passed"))
    checked(box.root, True)
    assert history(box.root).suggested == revision


def test_one_failing_check_or_an_error_rules_a_revision_out(box):
    checked(box.root, True)
    written(box.root, note("Round one", "Shim removed in 9be01d2"))
    assert history(box.root).suggested is None
    second = written(box.root, note("Round two"))
    assert history(box.root).suggested == second
    checked(box.root, False, "ruff check")
    checked(box.root, True)
    assert history(box.root).suggested is None


def test_a_write_that_was_not_seen_has_no_code(box):
    box.write("HANDOFF.md", note("From an hour ago"), when=time.time() - 3600)
    box.hook("SessionStart", source="startup")
    assert history(box.root).rows[0].code == CodeStatus.NONE


def test_content_is_kept_once_and_never_what_git_ignores(box):
    box.commit("Ignore", {".gitignore": ".env\n"})
    for name, content in (("a.py", "same\n"), ("b.py", "same\n"), (".env", "private\n")):
        box.write(name, content)
    first, _ = (written(box.root, note(f"Round {number}")) for number in range(2))
    assert set(history(box.root).snapshot(first).files) == {"a.py", "b.py"}
    assert Store().value("SELECT count(*) FROM blobs") == 1


def test_checkpoints_that_are_seen_together_each_get_the_code(box):
    box.write("draft.py", "good\n")
    project = Project(box.root)
    paths = [box.write(name, note(f"Work on {name}")) for name in ("HANDOFF.md", "PROGRESS.md")]
    record_all(Inspector(project), map(project.load, paths))
    for kept in (history(box.root, path.name) for path in paths):
        files = kept.snapshot(kept.revisions[0]).files
        assert (
            set(files) == {"draft.py", "HANDOFF.md", "PROGRESS.md"} and files["draft.py"].content == b"good\n"
        )


def test_a_file_that_git_has_come_to_ignore_is_not_called_deleted(box):
    box.write("local.cfg", "mine\n")
    revision = written(box.root, note("Go on"))
    box.write(".git/info/exclude", "local.cfg\n")
    assert code_diff(box, revision) == ""


def test_limits_make_a_snapshot_incomplete_and_spare_small_files(box, monkeypatch):
    monkeypatch.setattr(snapshots, "MAX_FILE_BYTES", 1000)
    monkeypatch.setattr(snapshots, "MAX_SNAPSHOT_BYTES", 1200)
    for name, size in (("huge.bin", 2000), ("big.bin", 900), ("code.py", 500), ("node_modules/dep.js", 800)):
        box.write(name, b"x" * size)
    box.git("init", "-q", "nested")
    revision = written(box.root, note("Go on"))
    assert history(box.root).rows[0].code == CodeStatus.INCOMPLETE
    assert set(history(box.root).snapshot(revision).skipped) == {
        "huge.bin",
        "big.bin",
        "node_modules/dep.js",
        "nested",
    }
    assert "Not compared: larger than" in code_diff(box, revision)


def test_a_commit_that_is_gone_is_said(box):
    box.commit("Doomed", {"app.py": "x = 2\n"})
    revision = written(box.root, note("Go on"))
    box.git("reset", "-q", "--hard", "HEAD~1")
    box.git("reflog", "expire", "--expire=now", "--all")
    box.git("prune")
    assert history(box.root).rows[0].code == CodeStatus.COMMIT_GONE
    with pytest.raises(UserError, match="no longer has"):
        code_diff(box, revision)


def test_the_code_diff_is_a_patch_from_then_to_now(box):
    box.write("draft.py", "good\n")
    revision = written(box.root, note("Go on"))
    (box.root / "draft.py").unlink()
    box.commit("Wrong turn", {"rates.py": "one\n2\nthree", "new/db.py": "import sqlite3\n"})
    box.write("app.py", "x = 1\ny = 2\n").chmod(0o755)
    written(box.root, note("Open a PR"))
    patch = box.run("diff", revision.id, "--code").stdout
    assert "HANDOFF" not in patch
    assert patch == code_diff(box, revision, history(box.root).revisions[0])
    (box.home / "patch").write_text(patch)
    box.git("apply", "--reverse", str(box.home / "patch"))
    assert code_diff(box, revision) == ""


def test_the_code_diff_masks_secrets_and_control_characters(box):
    key = (
        "-----BEGIN RSA PRIVATE KEY-----\n"
        + "MIIEowIBAAKCAQEA7bq98x\n" * 9
        + "{}\n"
        + "MIIEowIBAAKCAQEA7bq98x\n" * 9
    )
    box.write("key.pem", key.format("b2xkIGxpbmUgb2YgYSBrZXk") + "-----END RSA PRIVATE KEY-----\n")
    revision = written(box.root, note("Go on"))
    box.write("key.pem", key.format("bmV3IGxpbmUgb2YgYSBrZXk") + "-----END RSA PRIVATE KEY-----\n")
    box.write("app.py", f"token = '{TOKEN}'\nprint('\x1b[2J')\n")
    box.write("odd\x1b[2J\nname", "x\n")
    box.write("logo.png", b"\x89PNG\0\x1b")
    diff = code_diff(box, revision)
    assert "key.pem" in diff and "Binary files /dev/null and b/logo.png differ" in diff
    assert not any(leak in diff for leak in (TOKEN, "\x1b", "\nname", "MIIE", "IGxpbmUg"))


def test_line_ends_that_git_converts_are_no_change(box):
    box.commit("Windows", {".gitattributes": "*.py text eol=crlf\n"})
    revision = written(box.root, note("Go on"))
    box.write("rates.py", "one\r\n2\r\nthree\r\n")
    assert code_diff(box, revision).endswith(" one\n-two\n+2\n three\n")


def test_forget_purges_the_code_even_of_the_last_good_one(box):
    box.write("draft.py", "walrus\n")
    history(box.root).mark_last_good(written(box.root, note("Go on")))
    assert box.run("forget", "--yes").returncode == 0
    for table in ("blobs", "snapshots", "snapshot_files", "summaries", "revisions"):
        assert Store().value(f"SELECT count(*) FROM {table}") == 0


def test_a_forgotten_checkpoint_does_not_live_on_as_the_code_of_another(box):
    written(box.root, note("Keep this private"), "NOTES.md")
    revision = written(box.root, note("Go on"))
    Store().forget([box.root / "NOTES.md"])
    assert history(box.root).snapshot(revision).skipped == {"NOTES.md": "purged by forget"}
    assert Store().value("SELECT count(*) FROM blobs") == 0
