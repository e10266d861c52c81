import os
import resource
import subprocess
import sys
import threading

import pytest

from lastgood.edit import swap
from lastgood.edit.writer import rewrite
from lastgood.model.base import UserError
from support.racing import BASE, STYLES, kills, race, save, write_as
from support.sandbox import LASTGOOD

linux = pytest.mark.skipif(sys.platform != "linux", reason="leases and the exchange call are Linux's")


@linux
@pytest.mark.parametrize("style", STYLES)
def test_forced_races_lose_nothing(box, style):
    assert race(box.root, style, rounds=100)[:2] == (0, 0)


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


def test_if_the_edit_no_longer_applies_theirs_goes_back(box):
    path = box.write("HANDOFF.md", "old")

    def transform(data):
        if data != b"old":
            raise UserError("conflict")
        path.write_text("theirs")
        return b"mine"

    with pytest.raises(UserError, match="conflict"):
        rewrite(path, transform, lambda _: True)
    assert path.read_text() == "theirs"


@linux
def test_a_writer_that_pauses_halfway_is_waited_for(box):
    path = box.root / "HANDOFF.md"
    with open(path, "wb", buffering=0) as file:
        file.write(BASE[:20])
        saver = threading.Thread(target=save, args=(path, "mine"))
        saver.start()
        saver.join(0.1)
        file.write(BASE[20:])
    saver.join()
    assert path.read_bytes() == BASE.replace(b"old step", b"mine")


def test_kills_leave_the_old_file_or_the_new(box):
    assert kills(box.root, rounds=15) == 0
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
        for n in range(10)
    ]
    assert [adder.wait() for adder in adders] == [0] * 10
    assert sorted(line[:9] for line in box.read().splitlines()[2:]) == [f"- entry {n}" for n in range(10)]
