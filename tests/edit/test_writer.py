import itertools
import os
import resource
import subprocess
import sys
import threading

import pytest

from lastgood.base import UserError
from lastgood.edit import swap, writer
from lastgood.edit.intents import Intent, Op
from lastgood.edit.writer import rewrite
from lastgood.project.catalog import Project
from lastgood.project.edits import Editor
from support.racing import BASE, STYLES, against_appender, kills, race, save, write_as
from support.sandbox import LASTGOOD

linux = pytest.mark.skipif(sys.platform != "linux", reason="leases and the exchange call are Linux's")


@linux
@pytest.mark.parametrize("style", STYLES)
def test_forced_races_lose_nothing(box, style):
    assert race(box.root, style, rounds=30)[:2] == (0, 0)


@pytest.mark.parametrize("platform", [sys.platform, "sunos5"])
@pytest.mark.parametrize("style", STYLES)
def test_a_write_between_reading_and_saving_is_merged_and_kept(box, style, platform, monkeypatch):
    monkeypatch.setattr(swap.sys, "platform", platform)
    path, kept = box.write("HANDOFF.md", BASE), []

    def transform(data):
        if data == BASE:
            os.replace(box.write("copy", BASE), path)  # our lease-free read is over; the agent writes now
            write_as(style, path, b"- theirs\n")
        return data.replace(b"old step", b"mine")

    rewrite(path, transform, lambda data: not kept.append(data))
    assert path.read_bytes() == BASE.replace(b"old step", b"mine") + b"- theirs\n"
    assert kept == [BASE + b"- theirs\n"] and os.listdir(box.root) == ["HANDOFF.md"]


@linux
@pytest.mark.parametrize("style", ["in place", "rename"])
def test_a_writer_that_keeps_adding_lines_loses_none(box, style):
    def saves(path):
        for number in range(25):
            assert save(path, f"step {number}").is_repaired

    lost, doubled, written = against_appender(box.root, style, saves)
    assert (lost, doubled) == (0, 0) and written


def slip_in(monkeypatch, before_exchange, after_exchange):
    """Let another program act in the microseconds between the comparison and the exchange, and just after it."""
    exchange, calls = swap.system_exchange(sys.platform), itertools.count()

    def raced(one, other):
        number = next(calls)
        before_exchange(number)
        is_done = exchange(one, other)
        after_exchange(number)
        return is_done

    monkeypatch.setattr(swap, "system_exchange", lambda _: raced)


@linux
def test_a_line_is_put_back_again_when_the_stale_version_is_written_back(box, monkeypatch):
    path, stale = box.write("HANDOFF.md", BASE), []

    def before(number):
        if number == 0:
            write_as("rename", path, b"- one\n")

    def after(number):
        if number == 0:
            stale.append(path.read_bytes())
        elif number == 1:
            path.write_bytes(stale[0] + b"- two\n")

    slip_in(monkeypatch, before, after)
    assert save(path, "mine").is_repaired
    assert path.read_bytes() == BASE.replace(b"old step", b"mine") + b"- one\n- two\n"


@linux
def test_a_line_that_cannot_be_put_back_is_reported_and_in_history(box, monkeypatch):
    path = box.write("HANDOFF.md", BASE)
    monkeypatch.setattr(writer, "_WRITE_BACK", 0)
    slip_in(
        monkeypatch,
        lambda number: number or write_as("rename", path, b"- one\n"),
        lambda number: path.write_bytes(BASE),
    )
    project = Project(box.root)
    (notice,) = Editor(project).apply(path, Intent(op=Op.SET_NEXT, text="mine")).notices
    assert "only in `lastgood history`" in notice
    assert BASE + b"- one\n" in [project.store.content(one.id) for one in project.store.revisions(path)]


@linux
def test_a_displaced_file_that_is_still_being_written_is_not_deleted(box, monkeypatch):
    path, opened = box.write("HANDOFF.md", BASE), []
    monkeypatch.setattr(swap, "_WRITER_TIMEOUT", 0.05)
    slip_in(monkeypatch, lambda _: opened.append(open(path, "ab")), lambda _: None)  # noqa: SIM115
    (copy,) = save(path, "mine").side_copies
    with opened[0] as file:
        file.write(b"- late\n")
    assert copy.read_bytes() == BASE + b"- late\n"


def test_with_a_damaged_store_displaced_text_stays_beside_the_file_until_history_works(box):
    box.write("HANDOFF.md", "## Next\n- Port it\n").chmod(0o600)
    box.write(box.store, "damaged\n" * 500)
    box.run("add", "done", "Wrote a.py")
    assert os.listdir(box.root) == ["HANDOFF.md"]  # nothing was displaced
    before, done = box.read(), box.run("next", "--set", "Tag it")
    (copy,) = box.root.glob(".*.bak")
    assert copy.name in done.stderr and copy.read_text() == before and copy.stat().st_mode & 0o777 == 0o600
    box.store.unlink()
    box.run("add", "done", "Wrote b.py")
    store = Project(box.root).store
    assert not copy.exists()
    assert before.encode() in [store.content(one.id) for one in store.revisions(box.root / "HANDOFF.md")]


def test_if_the_edit_no_longer_applies_theirs_goes_back(box, monkeypatch):
    path = box.write("HANDOFF.md", "old")

    def transform(data):
        if data != b"old":
            raise UserError("conflict")
        return b"mine"

    slip_in(monkeypatch, lambda number: number or path.write_text("theirs"), lambda _: None)
    with pytest.raises(UserError, match="conflict"):
        rewrite(path, transform, lambda _: True)
    assert path.read_text() == "theirs"


@pytest.mark.parametrize("platform", [sys.platform, "sunos5"])
def test_a_writer_that_pauses_halfway_is_waited_for(box, platform, monkeypatch):
    monkeypatch.setattr(swap.sys, "platform", platform)
    path = box.root / "HANDOFF.md"
    with open(path, "wb", buffering=0) as file:
        file.write(BASE[:20])
        saver = threading.Thread(target=save, args=(path, "mine"))
        saver.start()
        saver.join(0.05)
        file.write(BASE[20:])
    saver.join()
    assert path.read_bytes() == BASE.replace(b"old step", b"mine")


def test_kills_leave_the_old_file_or_the_new(box):
    assert kills(box.root, rounds=8) == 0
    save(box.root / "HANDOFF.md", "after")
    assert os.listdir(box.root) == ["HANDOFF.md"]  # what the kills left was taken into the store


def test_mode_and_symlink_stay(box):
    real = box.write("notes/real.md", "Next: old\n")
    real.chmod(0o640)
    (box.root / "HANDOFF.md").symlink_to("notes/real.md")
    assert box.run("next", "--set", "new").returncode == 0
    assert (
        (box.root / "HANDOFF.md").is_symlink()
        and real.read_text() == "Next: new\n"
        and real.stat().st_mode & 0o777 == 0o640
    )


def test_a_read_only_file_is_refused(box):
    box.write("HANDOFF.md", "Next: old\n").chmod(0o444)
    done = box.run("next", "--set", "new")
    assert (done.returncode, box.read()) == (2, "Next: old\n") and "read-only" in done.stderr


def test_when_there_is_no_room_the_file_stays_whole(box):
    box.write("HANDOFF.md", BASE)
    done = subprocess.run(
        [LASTGOOD, "next", "--set", "new"],
        cwd=box.root,
        env=box.env,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
    )
    assert done.returncode == 2 and "cannot write HANDOFF.md: file too large" in done.stderr
    assert box.read().encode() == BASE and os.listdir(box.root) == ["HANDOFF.md"]


def test_many_processes_add_at_once(box):
    box.write("HANDOFF.md", "## Done\n- first\n")
    adders = [
        subprocess.Popen(
            [LASTGOOD, "add", "done", f"entry {n}"], cwd=box.root, env=box.env, stdout=subprocess.DEVNULL
        )
        for n in range(5)
    ]
    assert [adder.wait() for adder in adders] == [0] * 5
    assert sorted(line[:9] for line in box.read().splitlines()[2:]) == [f"- entry {n}" for n in range(5)]
