import copy
import os
import sqlite3

import pytest

from lastgood.history import database
from lastgood.history.store import Store
from support.history import checked
from support.samples import PLAIN, inspect


def test_it_is_made_on_first_need_and_for_its_owner_only(box):
    box.write("HANDOFF.md", PLAIN)
    for command in ("list", "show", "check", "next", "history", "diff", "brief", "doctor"):
        assert box.run(command).returncode in (0, 1)
    assert os.listdir(box.home) == ["shop"]
    box.run("next", "--set", "Ship it")
    assert (box.store.stat().st_mode & 0o777, box.store.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    before = box.store.read_bytes()
    box.run("check")
    assert box.store.read_bytes() == before


def test_one_timeline_of_commits_and_revisions_outlives_the_file(box):
    commit = box.commit("Start", {"HANDOFF.md": PLAIN}, GIT_COMMITTER_DATE="2026-01-01T00:00:00Z")
    box.run("next", "--set", "Ship it")
    (box.root / "HANDOFF.md").unlink()
    history = box.json("history", "HANDOFF.md")
    assert [row["author"] for row in history] == ["developer", "other", "other"]
    assert (
        all(row["commit"].startswith(commit) for row in history)
        and history[2]["time"] == "2026-01-01T00:00:00+00:00"
    )
    assert box.run("restore", history[0]["id"], "--yes").returncode == 0 and "Ship it" in box.read()
    assert box.run("restore", "HANDOFF.md", history[2]["id"], "--yes").returncode == 0 and box.read() == PLAIN


def test_diff_restore_and_last_good(box):
    box.write("HANDOFF.md", PLAIN)
    box.run("next", "--set", "Wire the CSV exporter")
    assert box.run("diff").stdout == "Next step\n  ~ Wire the {+CSV+} exporter\n"
    assert [change["kind"] for change in box.json("diff", "2", "1")] == ["reworded"]
    box.run("history", "--mark", "1")
    refused = box.run("restore", "last-good")
    assert refused.returncode == 2 and "--yes" in refused.stderr and "CSV" in box.read()
    assert box.run("restore", "last-good", stdin="y\n").returncode == 0 and box.read() == PLAIN
    assert box.run("restore", "2", "--yes").returncode == 0 and "CSV" in box.read()
    assert "no revision 99" in box.run("diff", "99").stderr


def test_a_commit_can_be_the_last_good_one(box):
    commit = box.commit("Start", {"HANDOFF.md": PLAIN})
    box.run("history", "--mark", commit)
    assert [row["last_good"] for row in box.json("history")] == [True]


def test_forget_leaves_no_byte_behind(box):
    box.write("HANDOFF.md", PLAIN)
    box.run("next", "--set", "Ask about WALRUS")
    Store().set_draft(box.root / "HANDOFF.md", "next", "WALRUS too")
    packed = sqlite3.connect(box.store).execute("SELECT content FROM revisions").fetchall()
    assert box.run("forget", "--yes").returncode == 0 and box.json("history") == []
    left = b"".join(path.read_bytes() for path in box.store.parent.iterdir())
    assert b"WALRUS" not in left and not any(content in left for (content,) in packed)


def test_forget_all_purges_checks_and_runs_too(box):
    box.commit("Start", {"HANDOFF.md": PLAIN})
    box.hook("SessionStart", source="startup")
    checked(box.root, True)
    assert box.run("forget", "--all", "--yes").returncode == 0
    assert bytes(box.root) not in b"".join(
        path.read_bytes() for path in box.store.parent.rglob("*") if path.is_file()
    )


@pytest.mark.parametrize("trouble", ["damaged", "newer", "unwritable"])
def test_trouble_is_reported_and_stops_nothing(box, trouble):
    box.write("HANDOFF.md", PLAIN)
    box.store.parent.mkdir(parents=True)
    if trouble == "damaged":
        box.store.write_bytes(b"not a database" * 100)
    elif trouble == "newer":
        sqlite3.connect(box.store).execute("PRAGMA user_version = 99")
    else:
        box.store.mkdir()
    before = box.store.is_file() and box.store.read_bytes()
    for arguments in (("check",), ("next", "--set", "Ship it")):
        done = box.run(*arguments)
        assert done.returncode == 0 and "history is unavailable" in done.stderr
    assert "Ship it" in box.read() and inspect(box, seen=True).verdict == "ready"
    assert before == (box.store.is_file() and box.store.read_bytes())


def test_the_problem_clears_when_a_damaged_store_is_moved_aside(box):
    box.store.parent.mkdir(parents=True)
    box.store.write_bytes(b"not a database" * 100)
    store = Store()
    assert store.paths() == [] and "not a database" in store.problem
    box.store.rename(box.store.with_suffix(".bad"))
    assert store.paths() == [] and store.problem == ""


def test_a_failed_write_stays_a_problem_until_the_store_can_be_written(box, monkeypatch):
    store = Store(patience=0.01)
    store.choose("theme", "dark")
    other = sqlite3.connect(box.store, isolation_level=None)
    other.execute("BEGIN IMMEDIATE")
    monkeypatch.setattr(database, "RETRY_SECONDS", 0)
    store.choose("theme", "light")
    assert store.choice("theme") == "dark" and "locked" in store.problem
    other.execute("ROLLBACK")
    assert store.choice("theme") == "dark" and store.problem == ""


def test_a_store_that_was_replaced_is_opened_again(box):
    store = Store()
    store.choose("theme", "dark")
    box.store.rename(box.store.with_suffix(".old"))
    Store().choose("theme", "light")
    assert store.choice("theme") == "light"


def test_a_memory_that_cannot_be_read_is_not_overwritten(box):
    store, path = Store(), box.root / "HANDOFF.md"
    store.write("INSERT INTO files VALUES (?, ?, 0, NULL)", bytes(path), b"{damaged")
    store.remember(path, lambda memory: copy.replace(memory, seen=3))
    assert store.problem and store.value("SELECT memory FROM files") == b"{damaged"
