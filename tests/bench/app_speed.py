"""The app, in a pseudo-terminal, beside an empty Textual app and glow."""

import shutil
import statistics
import sys
import time
from functools import partial

from bench.measuring import CHECKPOINTS, LARGE, RUNS, SIZE, launch, paired, response, retried
from support.sandbox import LASTGOOD
from support.terminal import Terminal

EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self):
        yield Static("STEPMARK")
Empty().run()
"""
GLOW = ("glow", "-t", "-s", "dark", "HANDOFF.md")
WRITE_EVERY = 0.3
WRITE_TARGETS = {"4 KB": 1.25, "300 KB citing 200 files": 0.2}  # times glow's
SCREENS = (
    ("help", "?", "Help"),
    ("details", "\r", "Details"),
    ("editor", "e", "new line"),
    ("history", "H", "History"),
    ("brief", "r", "Brief for"),
    ("overview", "o", "Tasks"),
    ("palette", "\x10", "Add an entry"),
    ("raw view", "v", "close"),
)


def launching(bench):
    for kind in CHECKPOINTS:
        box = bench.box(LARGE)
        bench.fill(box, kind)
        times = paired(launch(box, LASTGOOD), launch(box, sys.executable, "-c", EMPTY_APP), 15)
        bench.ratio(f"launch, {kind}, 50,000 files", *times, "an empty app", 1.5)
        if shutil.which("glow"):
            glow = retried(launch(box, *GLOW, marker=b"ework", timeout=5))
            bench.row("  glow", statistics.median(glow() for _ in range(3)) * 1000)


def live(bench):
    for kind in CHECKPOINTS:
        box = bench.box()
        text = bench.fill(box, kind)
        with Terminal([LASTGOOD], box.root, box.env, SIZE) as terminal:
            terminal.until_bytes(b"STEPMARK")
            ours = _write_to_screen(terminal, box, text, "STEPMARK")
            terminal.settle(1)
            if kind == "4 KB":
                _git_flags(bench, terminal, box, text)
            terminal.send("3g")
            keys = [_after_a_pause(terminal, "j", b"\x1b[") for _ in range(RUNS)]
            bench.row(f"key to screen, {kind}", statistics.median(keys), limit=16)
            if kind == "4 KB":
                _screens(bench, terminal)
                _idle(bench, terminal)
            else:
                bench.row(f"memory, {kind}", terminal.usage()[1], "MB", 70)
        name = f"write to screen, {kind}"
        if shutil.which("glow"):
            bench.ratio(name, ours, retried(partial(_glow, box, text))(), "glow", WRITE_TARGETS.get(kind))
        else:
            bench.row(name, ours)


def _write_to_screen(terminal, box, text, word):
    """The median over writes that come at a steady pace, whether or not the work on the last one has ended."""
    terminal.settle(1.5)
    times = []
    for number in range(2 * RUNS + 1):
        mark, due = f"MARK{number}x", time.monotonic() + WRITE_EVERY
        write = partial(box.write, "HANDOFF.md", text.replace(word, mark, 1))
        times.append(response(terminal, write, mark.encode()))
        while (left := due - time.monotonic()) > 0:
            terminal.pump(left)
    return statistics.median(times) * 1000


def _glow(box, text):
    box.write("HANDOFF.md", text)
    with Terminal(GLOW, box.root, box.env, SIZE) as terminal:
        terminal.until_bytes(b"ework", timeout=5)
        return _write_to_screen(terminal, box, text, "ework")


def _after_a_pause(terminal, keys, marker):
    terminal.settle(0.35)
    return response(terminal, lambda: terminal.send(keys), marker) * 1000


def _git_flags(bench, terminal, box, text):
    times = []
    for number in range(RUNS):
        terminal.settle(0.35)
        planted = text.replace("## Done\n", f"## Done\n- Landed in abc{number}def1\n")
        times.append(
            response(terminal, partial(box.write, "HANDOFF.md", planted), b"no commit abc%d" % number)
        )
    bench.row("write to git's flags", statistics.median(times) * 1000)


def _screens(bench, terminal):
    for name, key, marker in SCREENS:
        times = []
        for _ in range(3):
            times.append(_after_a_pause(terminal, key, marker.encode()))
            terminal.settle(0.2)
            terminal.send("\x1b")
        bench.row(f"open {name} (the first time: {times[0]:.0f})", statistics.median(times))
    terminal.settle()
    terminal.send("e")
    typed = [_after_a_pause(terminal, letter, letter.encode()) for letter in "ÀÈÌÒÙÁÉÍÓ"]
    bench.row("key to screen, typing", statistics.median(typed), limit=16)
    bench.row("save an edit", _after_a_pause(terminal, "\r", b"undo"))


def _idle(bench, terminal):
    terminal.settle(2, most=62)  # past the minute in which the age counts seconds
    before, start = terminal.usage()[0], time.monotonic()
    while (left := start + 20 - time.monotonic()) > 0:
        terminal.pump(left)
    bench.row("idle", (terminal.usage()[0] - before) / (time.monotonic() - start) * 100, "%", 1)
    bench.row("memory", terminal.usage()[1], "MB", 70)
    start = time.perf_counter()
    terminal.send("q")
    while terminal.process.poll() is None:
        terminal.pump(0.002)
    bench.row("quit", (time.perf_counter() - start) * 1000)
