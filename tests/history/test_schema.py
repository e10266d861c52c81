"""A store of schema 1, row by row as its release wrote it, opens whole."""

import json
import shutil
import sqlite3
import time
import zlib

import pytest

from lastgood.history.schema import MIGRATIONS
from lastgood.model.revision import CodeStatus
from lastgood.project.catalog import Project
from support.history import history, note, written

SCHEMA_1 = """
CREATE TABLE files (path TEXT PRIMARY KEY, memory BLOB NOT NULL, seen INTEGER NOT NULL, step REAL);
CREATE TABLE revisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL, time REAL NOT NULL, head TEXT,
    author TEXT NOT NULL, last_good INTEGER NOT NULL DEFAULT 0, aside INTEGER NOT NULL, content BLOB NOT NULL);
CREATE INDEX revisions_by_path ON revisions (path, id, last_good);
CREATE TABLE drafts (path TEXT, target TEXT, text TEXT NOT NULL, PRIMARY KEY (path, target));
CREATE TABLE runs (root TEXT, command TEXT, time REAL NOT NULL, run BLOB NOT NULL, PRIMARY KEY (root, command));
CREATE TABLE sessions (id TEXT PRIMARY KEY, root TEXT NOT NULL, time REAL NOT NULL, state TEXT NOT NULL);
CREATE TABLE choices (name TEXT PRIMARY KEY, value TEXT NOT NULL);
PRAGMA user_version = 1;
"""
FIRST, SECOND = note("Fix the parser"), note("Ship the importer")


@pytest.fixture
def old_store(box, monkeypatch):
    monkeypatch.chdir(box.home)
    box.commit("Start", {"app.py": "x = 1\n"})
    now, head = time.time(), box.git("rev-parse", "HEAD")
    path = box.write("HANDOFF.md", SECOND, when=int(now) - 60)
    state = {"head": head, "changed": {}, "branch": "main", "untracked": [], "unpushed": None}
    step = {"text": "Ship the importer", "previous": "Fix the parser", "time": now - 60, "branch": "main"}
    step |= {"kept_previous": False, "done_before": [], "delivered": None, "whole": "Ship the importer"}
    memory = {"sightings": {"ab12": ["ab12", 1.0, 2.0, "", 0]}, "states": [state], "step": step}
    memory |= {"dismissed": [["undated", ""]], "status": "active", "seen": 2}
    run = {"command": "pytest -q", "passed": True, "time": now - 90, "state": state}
    session = {
        "bound": str(path),
        "briefed": True,
        "heard": 0.0,
        "steps": 0.0,
        "files": {},
        "folders": {},
        "told": [],
    }
    rows = [
        ("files", bytes(path), json.dumps(memory, separators=(",", ":")).encode(), 2, step["time"]),
        ("revisions", 1, bytes(path), now - 120, head, "other", 1, 0, zlib.compress(FIRST.encode())),
        ("revisions", 2, bytes(path), int(now) - 60, head, "developer", 0, 0, zlib.compress(SECOND.encode())),
        ("drafts", bytes(path), "next", "half a thought"),
        ("runs", bytes(box.root), "pytest", run["time"], json.dumps(run).encode()),
        ("sessions", "one", bytes(box.root), now - 100, json.dumps(session)),
        ("choices", "theme", "dark/light"),
    ]
    box.store.parent.mkdir(parents=True)
    with sqlite3.connect(box.store) as db:
        db.executescript(SCHEMA_1)
        for table, *values in rows:
            db.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(values))})", values)
    db.close()


@pytest.mark.parametrize("moved", [False, True])
def test_everything_in_it_is_still_there(box, old_store, moved):
    root = box.root.rename(box.home / "moved") if moved else box.root
    store, path = Project(root).store, root / "HANDOFF.md"
    memory = store.memory(path)
    assert (memory.step.text, memory.seen, memory.dismissed) == ("Ship the importer", 2, {("undated", "")})
    assert memory.sightings["ab12"].worded == 2.0 and store.overrides() == {path: "active"}
    assert [(one.author, one.last_good, store.content(one.id).decode()) for one in store.revisions(path)] == [
        ("developer", False, SECOND),
        ("other", True, FIRST),
    ]
    assert store.drafts(path) == {"next": "half a thought"} and store.choice("theme") == "dark/light"
    assert store.runs(root)["pytest"].passed
    assert store.rows("SELECT id, root FROM sessions") == [("one", bytes(root))]
    assert (store.value("PRAGMA user_version"), store.problem) == (len(MIGRATIONS), "")


def test_its_session_hears_its_step(box, old_store):
    assert "Ship the importer" in box.hook("UserPromptSubmit", prompt="go on")


def test_its_revisions_say_that_they_have_no_code(box, old_store):
    written(box.root, note("Write the guide"))
    assert [(row.step, row.entries_changed > 0, row.code) for row in history(box.root).rows] == [
        ("Write the guide", True, CodeStatus.WHOLE),
        ("Ship the importer", True, CodeStatus.NONE),
        ("Fix the parser", False, CodeStatus.NONE),
    ]
    refused = box.run("restore", "last-good", "--code", "../back", "--yes")
    assert refused.returncode == 2 and "has no code" in refused.stderr and not (box.home / "back").exists()


def test_it_lends_nothing_to_a_stranger_that_came_before_the_upgrade(box, old_store):
    shutil.rmtree(box.root)
    box.write("HANDOFF.md", note("Draw the logo"))
    box.commit("Another project")
    assert Project(box.root).store.memory(box.root / "HANDOFF.md").step is None
