"""python -m bench.speed [GROUP ...] [--files FOLDER], from tests/: every speed target beside its baseline.

Figures are medians of interleaved runs. frogmouth and glow are measured where they are on PATH.
"""

import argparse
import compileall
import contextlib
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta
from functools import partial
from pathlib import Path

import lastgood
import lastgood_tui
from support import inputs
from support.sandbox import LASTGOOD, Sandbox
from support.terminal import Terminal

RUNS = 9
EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self):
        yield Static("STEPMARK")
Empty().run()
"""
SIZE = (120, 40)
missed = []


def row(name, value, unit="ms", limit=None, against=""):
    verdict = "" if limit is None else f"target {limit:.4g}{against}: {'met' if value <= limit else 'MISSED'}"
    print(f"{name:58}{value:8.1f} {unit:3} {verdict}", flush=True)
    if limit is not None and value > limit:
        missed.append(name)


def medians(*measures, runs=RUNS):
    rounds = [[measure() for measure in measures] for _ in range(runs + 1)][1:]
    return [statistics.median(times) * 1000 for times in zip(*rounds, strict=True)]


def command(box, *arguments, stdin="", before=lambda: None):
    def measure():
        before()
        start = time.perf_counter()
        done = subprocess.run(arguments, cwd=box.root, env=box.env, input=stdin.encode(), capture_output=True)
        assert done.returncode in (0, 1) and b"Traceback" not in done.stderr, done.stderr
        return time.perf_counter() - start

    return measure


def launch(box, *arguments, marker=b"STEPMARK", timeout=120):
    def measure():
        with Terminal(arguments, box.root, box.env, SIZE) as terminal:
            return terminal.until_bytes(marker, timeout=timeout) - terminal.started

    return measure


def retried(measure):
    """Now and then glow starts with an empty page, and stays so."""

    def again():
        for _ in range(5):
            with contextlib.suppress(TimeoutError):
                return measure()
        return measure()

    return again


def response(terminal, act, marker):
    """Seconds from an action to its bytes."""
    terminal.settle(0.35)
    seen, start = len(terminal.output), time.perf_counter()
    act()
    return terminal.until_bytes(marker, seen) - start


def median_response(terminal, make):
    return statistics.median(response(terminal, *make(number)) for number in range(RUNS)) * 1000


class Bench:
    def __init__(self, folder, seed):
        self.folder, self.seed, self._boxes = Path(folder), seed, {}

    def box(self, files):
        if files not in self._boxes:
            box = self._boxes[files] = Sandbox(self.folder / str(files))
            box.commits, box.files = inputs.repository(box, files, 5000 if files > 1000 else 50), files
            for number in range(files // 2 if files > 1000 else 0):
                box.write(f"node_modules/package{number // 25}/file{number}.js", "")
            time.sleep(1)
            box.git("status")
        box = self._boxes[files]
        shutil.rmtree(box.store.parent, ignore_errors=True)
        shutil.rmtree(box.root / ".claude", ignore_errors=True)
        return box

    def fill(self, box, size, log=False):
        text = inputs.checkpoint(size, self.seed, files=box.files, commits=box.commits, log=log)
        box.write("HANDOFF.md", text)
        return text

    def launch(self):
        box = self.box(50_000)
        empty = launch(box, sys.executable, "-c", EMPTY_APP)
        for name, size, log in (
            ("4 KB", 4000, False),
            ("300 KB log", 300_000, True),
            ("300 KB, one checkpoint", 300_000, False),
            ("5 MB log", 5_000_000, True),
        ):
            self.fill(box, size, log)
            ours, floor = medians(launch(box, LASTGOOD), empty, runs=RUNS if size < 1e6 else 3)
            row(
                f"launch, {name}, 50,000 files",
                ours,
                limit=1.5 * floor if size < 1e6 else None,
                against=f" (1.5 × empty app, {floor:.0f})",
            )
            if shutil.which("frogmouth") and (size < 1e4 or (log and size < 1e6)):
                measure = launch(box, "frogmouth", "HANDOFF.md", marker=b"Rework")
                row("  frogmouth", medians(measure, runs=3)[0] if size < 1e4 else measure() * 1000)
            if shutil.which("glow") and size < 1e6:
                measure = launch(box, "glow", "-t", "HANDOFF.md", marker=b"Rework", timeout=5)
                row("  glow", *medians(retried(measure)))

    def live(self):
        box = self.box(200)
        for name, size, log, limit in (
            ("4 KB", 4000, False, 40),
            ("300 KB log", 300_000, True, 100),
            ("300 KB, one checkpoint", 300_000, False, 100),
        ):
            text = self.fill(self.box(200), size, log)  # with an empty store
            with Terminal([LASTGOOD], box.root, box.env, SIZE) as terminal:
                terminal.until_bytes(b"STEPMARK")
                terminal.settle(1.5)

                def write(content):
                    return lambda: box.write("HANDOFF.md", content)

                def changed(number, text=text):
                    return write(text.replace("STEPMARK", f"STEPMARK{number}x")), b"STEPMARK%dx" % number

                row(f"write to screen, {name}", median_response(terminal, changed), limit=limit)
                terminal.settle(1)
                terminal.send("3g")
                row(
                    f"key to screen, {name}",
                    median_response(terminal, lambda _: (lambda: terminal.send("j"), "┃".encode())),
                    limit=16,
                )
                if size == 4000:

                    def planted(number, text=text):
                        content = text.replace("## Done\n", f"## Done\n- Landed in abc{number}def1\n")
                        return write(content), b"no commit abc%ddef1" % number

                    def shrunk(number, text=text):
                        return write(
                            text.replace("STEPMARK", f"SHORT{number}x")[: 3500 - number * 100]
                        ), b"SHORT%dx" % number

                    terminal.send("g")
                    row("write to git's flags", median_response(terminal, planted), limit=250)
                    row("a file that shrank, to screen", median_response(terminal, shrunk), limit=250)
                    self._screens(terminal)
                    self._idle(terminal)
            if shutil.which("glow"):
                retried(partial(self._glow_reloads, box, text))()

    def _glow_reloads(self, box, text):
        box.write("HANDOFF.md", text)
        with Terminal(["glow", "-t", "HANDOFF.md"], box.root, box.env, SIZE) as terminal:
            terminal.until_bytes(b"Rework", timeout=5)
            terminal.settle(1.5)

            def changed(number):
                return lambda: box.write(
                    "HANDOFF.md", text.replace("Rework", f"MARK{number}x")
                ), b"MARK%dx" % number

            row("  glow, write to screen", median_response(terminal, changed))

    def _screens(self, terminal):
        for name, key, marker in (
            ("help", "?", "Help"),
            ("details", "\r", "Age"),
            ("editor", "e", "new line"),
            ("history", "H", "History"),
            ("brief", "r", "Brief for"),
            ("overview", "o", "Checkpoints"),
            ("palette", "\x10", "Palette"),
            ("raw view", "v", "close"),
        ):
            times = []
            for _ in range(3):
                times.append(response(terminal, lambda key=key: terminal.send(key), marker.encode()))
                terminal.send("\x1b")
            row(f"open {name} (the first time: {times[0] * 1000:.0f})", statistics.median(times) * 1000)
        terminal.settle()
        terminal.send("e")
        row(
            "key to screen, typing",
            median_response(
                terminal,
                lambda number: (lambda: terminal.send("ÀÈÌÒÙÁÉÍÓ"[number]), "ÀÈÌÒÙÁÉÍÓ"[number].encode()),
            ),
            limit=16,
        )
        row("save an edit", response(terminal, lambda: terminal.send("\r"), b"Saved") * 1000)

    def _idle(self, terminal):
        terminal.settle(2, most=62)  # past the minute in which the age counts seconds
        before, start = terminal.usage()[0], time.monotonic()
        terminal.pump(20)
        terminal.settle(0)
        time.sleep(max(0, start + 20 - time.monotonic()))
        row("idle", (terminal.usage()[0] - before) / (time.monotonic() - start) * 100, "%", 1)
        row("memory", terminal.usage()[1], "MB", 70)
        start = time.perf_counter()
        terminal.send("q")
        while terminal.process.poll() is None:
            terminal.pump(0.002)
        row("quit", (time.perf_counter() - start) * 1000, limit=500)

    def commands(self):
        box = self.box(200)
        bare = command(box, sys.executable, "-c", "pass")
        for name, size, log, times in (
            ("4 KB", 4000, False, 10),
            ("300 KB log", 300_000, True, 30),
            ("300 KB, one checkpoint", 300_000, False, 30),
        ):
            self.fill(box, size, log)
            ours, floor = medians(command(box, LASTGOOD, "check"), bare)
            row(f"check, {name}", ours, limit=times * floor, against=f" ({times} × bare Python, {floor:.1f})")
        for name, size in (("4 KB", 4000), ("300 KB log", 300_000)):

            def fill(size=size):
                self.fill(box, size, size > 4000)

            for words in (
                "next --set Ship",
                "add done Shipped",
                "run -- true",
                "restore 1 --yes",
                "list",
                "show",
                "next",
                "brief",
                "history",
                "diff",
                "doctor",
                "check --file-only",
            ):
                row(f"{words}, {name}", *medians(command(box, LASTGOOD, *words.split(), before=fill), runs=3))
        for words in (
            "--version",
            "rule",
            "new Task --file .claude/new.md",
            "setup claude --yes",
            "forget HANDOFF.md --yes",
        ):
            clear = lambda: shutil.rmtree(box.root / ".claude", ignore_errors=True)  # noqa: E731
            row(words, *medians(command(box, LASTGOOD, *words.split(), before=clear), runs=3))

    def hooks(self):
        for files in (200, 50_000):
            box = self.box(files)
            text = self.fill(box, 4000)

            def hook(event, box=box, before=lambda: None, **fields):
                payload = {"hook_event_name": event, "session_id": "s", "cwd": str(box.root), **fields}
                return command(box, LASTGOOD, "hook", stdin=json.dumps(payload), before=before)

            row(f"hook: start, {files:,} files", *medians(hook("SessionStart", source="startup"), runs=3))
            tool, prompt, floor = medians(
                hook("PostToolUse", tool_name="Bash", tool_input={"command": "ls src"}),
                hook("UserPromptSubmit"),
                command(box, sys.executable, "-c", "pass"),
                runs=21,
            )
            for name, value in (("tool call", tool), ("prompt", prompt)):
                row(
                    f"hook: quiet {name}",
                    value,
                    limit=3.5 * floor,
                    against=f" (3.5 × bare Python, {floor:.1f})",
                )
            write = lambda box=box, text=text: box.write("HANDOFF.md", f"{text}- {time.time()}\n")  # noqa: E731
            row(
                "hook: after a write",
                *medians(
                    hook(
                        "PostToolUse", before=write, tool_name="Write", tool_input={"file_path": "HANDOFF.md"}
                    ),
                    runs=3,
                ),
            )
            row(
                "hook: after a check",
                *medians(
                    hook(
                        "PostToolUse",
                        tool_name="Bash",
                        tool_input={"command": "pytest"},
                        tool_response={"stdout": ""},
                    ),
                    runs=3,
                ),
            )

    def scale(self):
        box = self.box(200)
        for number in range(1000):
            box.write(
                f".claude/handoffs/task-{number}.md",
                inputs.checkpoint(4000, self.seed + number, commits=box.commits),
            )
        self.fill(box, 4000)
        ours, floor = medians(launch(box, LASTGOOD), launch(box, sys.executable, "-c", EMPTY_APP))
        row(
            "1,000 checkpoints: first screen",
            ours,
            limit=1.5 * floor,
            against=f" (1.5 × empty app, {floor:.0f})",
        )
        row(
            "1,000 active checkpoints: all judged (list)",
            *medians(command(box, LASTGOOD, "list"), runs=3),
            limit=2000,
        )
        for name in ("the first time", "later"):
            row(f"  in the app, {name}", float(self._inside(box, SETTLE)), limit=2000)
        with Terminal([LASTGOOD], box.root, box.env, SIZE) as terminal:
            terminal.until("1000 more")
            terminal.settle(2, most=20)
            row(
                "1,000 checkpoints: open overview",
                response(terminal, lambda: terminal.send("o"), b"Checkpoints") * 1000,
            )
            row(
                "1,000 checkpoints: key to screen",
                median_response(terminal, lambda _: (lambda: terminal.send("j"), "┃".encode())),
                limit=16,
            )
        box = self.box(200)
        for number in range(1000):
            day = date(2024, 1, 1) + timedelta(number)
            text = inputs.checkpoint(4000, self.seed + number, commits=box.commits)
            box.write(f".claude/handoffs/{day}.md", re.sub("Updated: .*", f"Updated: {day}", text))
        for words in ("list", "check", "list --json"):
            measure = command(box, LASTGOOD, *words.split())
            row(f"a series of 1,000 daily checkpoints: {words}", *medians(measure, runs=3), limit=2000)
        box = self.box(200)
        costs = []
        for size in (500_000, 5_000_000):
            self.fill(box, size)
            start = time.perf_counter()
            process = subprocess.Popen(
                [LASTGOOD, "check"], cwd=box.root, env=box.env, stdout=subprocess.DEVNULL
            )
            peak = os.wait4(process.pid, 0)[2].ru_maxrss
            costs.append((time.perf_counter() - start, peak))
        row(f"ten times the input, time (5 MB: {costs[1][0]:.1f} s)", costs[1][0] / costs[0][0], "×", 12)
        row(
            f"ten times the input, memory (5 MB: {costs[1][1] // 1000} MB)",
            costs[1][1] / costs[0][1],
            "×",
            12,
        )

    def store(self):
        box = self.box(200)
        self.fill(box, 4000)
        self._inside(box, FILL_STORE)
        for words in ("history", "diff", "check", "next --set Ship"):
            row(f"10,000 revisions: {words}", *medians(command(box, LASTGOOD, *words.split()), runs=3))

    def references(self):
        box = self.box(50_000)
        resolving, everything = map(float, self._inside(box, RESOLVE, *box.commits).split())
        row("200 references in 50,000 files", resolving, limit=150)
        row("  with the sweep for uncommitted changes", everything)

    def _inside(self, box, script, *arguments):
        tests = str(Path(__file__).parents[1])
        return subprocess.run(
            [sys.executable, "-c", script, *arguments],
            cwd=box.root,
            env=box.env | {"PYTHONPATH": tests},
            capture_output=True,
            text=True,
            check=True,
        ).stdout

    def real(self, folder):
        box, times = self.box(200), []
        (box.root / "HANDOFF.md").unlink(missing_ok=True)
        for path in sorted(Path(folder).glob("*.md")):
            box.write("HANDOFF.md", path.read_bytes())
            times += medians(command(box, LASTGOOD, "check", "HANDOFF.md"), runs=1)
        row(f"check, {len(times)} given files: median", statistics.median(times))
        row("  slowest", max(times))


FILL_STORE = """
import os, time
from lastgood.history.store import Store
from support.inputs import checkpoint
store = Store()
def fill():
    for number in range(10_000):
        name = "HANDOFF.md" if number % 10 == 9 else f"other-{number % 10}.md"
        store.add_revision(os.path.abspath(name), checkpoint(4000, number).encode(), time.time(), None, "other")
store.atomically(fill)
"""
SETTLE = """
import gc, os, threading, time
from lastgood.project.catalog import Project
from lastgood.watch.live import LiveProject
gc.set_threshold(20_000, 20, 100)
start, settled, monitor = time.perf_counter(), threading.Event(), LiveProject(Project(Path.cwd()))
monitor.selected = next(iter(monitor.first().views))
monitor.start(lambda now: sum(view.settled for view in now.views.values()) > 1000 and settled.set())
settled.wait()
print((time.perf_counter() - start) * 1000, flush=True)
os._exit(0)
"""
RESOLVE = """
import os, statistics, sys, time
from lastgood.model.repository import Reference
from lastgood.repo.code import Code
from lastgood.repo.resolver import Resolver
from support.inputs import source_path
paths = [source_path(number * 311) for number in range(130)]
paths += [source_path(number * 97).rpartition("/")[2] for number in range(10)]  # bare names
paths += [f"src/cache/absent_{number}.py" for number in range(10)]
wanted = [Reference("path", path, 3) for path in paths] + [Reference("commit", name) for name in sys.argv[1:]]
def measure(sweep):
    code, start = Code(Path.cwd()), time.perf_counter()
    code.state
    start = start if sweep else time.perf_counter()
    targets = Resolver(code).resolve(os.getcwd(), wanted)
    assert sum(target.state == "found" for target in targets.values()) == 190
    return (time.perf_counter() - start) * 1000
print(*(statistics.median(measure(sweep) for _ in range(7)) for sweep in (False, True)))
"""


def main():
    groups = ("launch", "live", "commands", "hooks", "scale", "store", "references")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join(groups))
    parser.add_argument("--files", metavar="FOLDER", help="also time `check` on each .md file in a folder")
    parser.add_argument(
        "--seed", type=int, default=int(time.time()), help="of the inputs (default: new each run)"
    )
    options = parser.parse_args()
    for package in (lastgood, lastgood_tui):
        compileall.compile_dir(Path(package.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(folder, options.seed)
        for group in options.groups or groups:
            getattr(bench, group)()
        if options.files:
            bench.real(options.files)
    print(f"seed {options.seed}; " + (f"missed: {'; '.join(missed)}" if missed else "all targets met"))
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
