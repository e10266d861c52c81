"""The installed command in a real pseudo-terminal."""

import re
import shutil
import signal
import sys

import pytest

from lastgood.history.store import Store
from support.samples import PLAIN
from support.sandbox import LASTGOOD
from support.terminal import Terminal

STEP = "Wire the exporter"


def start(box, *arguments, **env):
    return Terminal([LASTGOOD, *arguments], box.root, box.env | env)


def test_the_main_job_from_an_empty_project(box):
    with start(box) as terminal:
        terminal.until("No checkpoint here yet")
        box.write("HANDOFF.md", PLAIN + "- Login works\n")
        terminal.until("no evidence")
        terminal.send("e and dump it\r")  # in one burst: none of these letters may act as a key
        terminal.until("Saved")
        assert box.read() == PLAIN.replace(STEP, f"{STEP} and dump it") + "- Login works\n"
        assert b"\x1b]2;CHECK ! 1 \xc2\xb7 Task\x07" in terminal.output
        terminal.resize(120, 30)
        terminal.until(lambda: any(line.count("╭") == 2 for line in terminal.text.splitlines()))
        terminal.send("q")
        assert terminal.ended() == 0 and terminal.is_restored()


def test_two_apps_agree_and_an_overwrite_rings_once(box):
    def bells(terminal):
        return re.sub(rb"\x1b\][^\a]*\a", b"", terminal.output).count(b"\a")

    box.write("HANDOFF.md", PLAIN)
    with start(box) as one, start(box) as two:
        one.until(STEP)
        two.until(STEP)
        one.send("e\x15Go fishing\r")
        two.until(lambda: (one.pump(), "Go fishing" in two.text and "yours" in two.text)[1])
        for more in ("", "- Tuned `cache`\n"):
            box.write("HANDOFF.md", PLAIN + more)
            for terminal in (one, two):
                terminal.until("Tuned" if more else "R restores")
                terminal.until(lambda terminal=terminal: bells(terminal))
        two.send("R")
        one.until(lambda: (two.pump(), "yours" in one.text and "overwritten" not in one.text)[1])
        assert bells(one) == bells(two) == 1


def test_a_signal_keeps_the_draft_and_leaves_the_terminal_usable(box):
    """Each run goes on with the draft of the run before."""
    path, typed = box.write("HANDOFF.md", PLAIN), STEP
    for number in (signal.SIGKILL, signal.SIGTERM, signal.SIGHUP):
        with start(box) as terminal:
            terminal.until(STEP)
            terminal.send("e soon")
            typed += " soon"
            terminal.until(lambda typed=typed: typed in Store().drafts(path).get("next", ""))
            if number != signal.SIGKILL:
                terminal.until("your draft")
            terminal.process.send_signal(number)
            assert terminal.ended() in (128 + number, -signal.SIGKILL)
            assert number == signal.SIGKILL or terminal.is_restored()
        assert typed in Store().drafts(path)["next"]


def test_suspend_and_resume(box):
    box.write("HANDOFF.md", PLAIN)
    with Terminal(["bash", "--norc", "-i"], box.root, box.env | {"PS1": "ready> "}) as terminal:
        terminal.send(f"{LASTGOOD}\r")
        terminal.until(STEP)
        terminal.send("\x1a")
        terminal.until_bytes(b"Stopped")
        box.write("HANDOFF.md", PLAIN + "- Meanwhile\n")
        terminal.send("fg\r")
        terminal.until("Meanwhile")
        terminal.send("q")
        terminal.until(lambda: terminal.output.count(b"ready> ") >= 3)


def test_branch_switches_and_a_removed_project(box):
    box.commit("Start", {"HANDOFF.md": PLAIN})
    box.git("checkout", "-qb", "side")
    box.commit("Side", {"HANDOFF.md": PLAIN.replace(STEP, "Side step")})
    with start(box) as terminal:
        terminal.until("Side step")
        box.git("checkout", "-q", "main")
        terminal.until(lambda: STEP in terminal.text and "main" in terminal.text)
        shutil.rmtree(box.root)
        terminal.until("the file is gone")
        box.write("HANDOFF.md", PLAIN.replace(STEP, "Back again"))
        terminal.until("Back again")
        terminal.send("q")
        assert terminal.ended() == 0 and terminal.is_restored()


def test_the_editor_opens_at_the_entrys_line_and_an_agent_starts_with_the_brief(box):
    box.write("HANDOFF.md", PLAIN)
    box.write("../bin/edit", '#!/bin/sh\necho "- Opened at $2" >> "$3"\n').chmod(0o755)
    box.write("../bin/claude", '#!/bin/sh\nprintf %s "$1" > ../brief\n').chmod(0o755)
    with start(box, VISUAL="edit --wait", PATH=f"{box.home / 'bin'}:{box.env['PATH']}") as terminal:
        terminal.until(STEP)
        terminal.send("jO")
        terminal.until("Opened at +5")
        terminal.send("r")
        terminal.until("1 claude")
        terminal.send("1")
        terminal.until(lambda: (box.home / "brief").exists() and STEP in box.read("../brief"))


def test_the_mouse(box):
    def at(button, x, y):
        return f"\x1b[<{button};{x + 1};{y + 1}M" + f"\x1b[<0;{x + 1};{y + 1}m" * (button == 0)

    parts = "".join(f"- Added `p{number}`\n" for number in range(99))
    box.write("HANDOFF.md", "## Next\n- go\n## Done\n" + parts + "## Goal\n- Ship it\n")
    with start(box) as terminal:
        terminal.until("p2")
        terminal.send(at(0, 10, 8))
        terminal.until("┃› Added p2")
        terminal.send(at(65, 10, 8) * 15)
        terminal.until("p40")
        terminal.send(at(0, 12, 8) * 2)
        terminal.until(lambda: "line 36" in terminal.text and "esc close" in terminal.text)
        terminal.send(at(0, terminal.text.splitlines()[-1].index("esc"), 23))
        terminal.until("edit next")
        terminal.send(at(0, 4, 22))  # a tab
        terminal.until("┃· Ship it")


def test_a_users_theme_reloads_live(box):
    box.write("HANDOFF.md", PLAIN)
    box.write("../.config/lastgood/config.toml", 'theme = "mine"\n')
    box.write("../.config/lastgood/themes/mine.toml", 'accent = "#010203"\n')
    with start(box) as terminal:
        terminal.until_bytes(b"38;2;1;2;3")
        terminal.until(box.store.exists)
        terminal.settle(0.3, most=1)
        box.write("../.config/lastgood/themes/mine.toml", 'accent = "#040506"\n')
        terminal.until_bytes(b"38;2;4;5;6")


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_short_endurance_run(box):
    from bench.endurance import endure

    result = endure(box, rewrites=200)
    assert result["descriptors"][1] <= result["descriptors"][0] + 8 and result["restored"]
