"""The commands and the hook, beside the start of bare Python."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from datetime import date, timedelta
from functools import partial
from pathlib import Path

from bench.measuring import CHECKPOINTS, LARGE, command, middle, paired, run_script
from support import inputs
from support.sandbox import LASTGOOD

CHECK_TARGETS = {"4 KB": 5, "300 KB citing 200 files": 13, "300 KB log": 13}
ON_A_CHECKPOINT = (
    *("next --set Ship", "add done Shipped", "run -- true", "restore 1 --yes", "list", "show", "next --why"),
    *("brief", "history", "diff", "diff 1 --code", "runs", "doctor", "check --file-only"),
)
OTHERS = (
    "--version",
    "rule",
    "new Task --file .claude/new.md",
    "setup claude --yes",
    "forget HANDOFF.md --yes",
)
FILL_STORE = """
import time
from pathlib import Path
from lastgood.history.store import Store
from support.inputs import checkpoint
store = Store()
def fill():
    for number in range(10_000):
        name = "HANDOFF.md" if number % 10 == 9 else f"other-{number % 10}.md"
        store.add_revision(Path.cwd() / name, checkpoint(4000, number).encode(), time.time(), None, "other")
store.atomically(fill)
"""
SETTLE = """
import gc, os, threading, time
from pathlib import Path
from lastgood.project.catalog import Project
from lastgood.watch.live import LiveProject
gc.freeze()
start, settled, live = time.perf_counter(), threading.Event(), LiveProject(Project(Path.cwd()))
live.selected = next(iter(live.first().views))
live.start(lambda now: sum(view.settled for view in now.views.values()) >= 1100 and settled.set())
assert settled.wait(120)
print(time.perf_counter() - start, flush=True)
os._exit(0)
"""


def commands(bench):
    for kind in CHECKPOINTS:
        box = bench.box()
        bench.fill(box, kind)
        bench.against_python(f"check, {kind}", box, command(box, LASTGOOD, "check"), CHECK_TARGETS.get(kind))
    for kind in ("4 KB", "300 KB citing 200 files"):
        box = bench.box()
        for words in ON_A_CHECKPOINT:
            measure = command(box, LASTGOOD, *words.split(), before=partial(bench.fill, box, kind))
            bench.against_python(f"{words}, {kind}", box, measure, runs=3)
    names = (f"back-{number}" for number in range(10))
    restore = lambda: command(box, LASTGOOD, "restore", "1", "--code", box.home / next(names), "--yes")()  # noqa: E731
    bench.against_python("restore 1 --code DIR", box, restore, runs=3)
    for worktree in box.home.glob("back-*"):
        box.git("worktree", "remove", "--force", worktree)
    bench.fill(box)
    clear = partial(shutil.rmtree, box.root / ".claude", ignore_errors=True)
    for words in OTHERS:
        bench.against_python(words, box, command(box, LASTGOOD, *words.split(), before=clear), runs=3)


def hooks(bench):
    for files in (200, LARGE):
        _hooks_in(bench, bench.box(files), files)


def _hooks_in(bench, box, files):
    text = bench.fill(box)

    def timed(name, event, limit=None, before=lambda: None, runs=5, **fields):
        payload = json.dumps({"hook_event_name": event, "session_id": "s", "cwd": str(box.root), **fields})
        measure = command(box, LASTGOOD, "hook", stdin=payload, before=before)
        bench.against_python(f"hook: {name}, {files:,} files", box, measure, limit, runs)

    def write(changed=0):
        for number in range(changed):
            box.write(inputs.source_path(number), f"value = {time.time()}\n" * 300)
        box.write("HANDOFF.md", f"{text}- {time.time()}\n")

    timed("start", "SessionStart", source="startup")
    timed("quiet prompt", "UserPromptSubmit", 2.5, runs=21)
    timed("quiet tool call", "PostToolUse", 2.5, runs=21, tool_name="Bash", tool_input={"command": "ls src"})
    timed("permission", "PermissionRequest", 2.5, runs=21, tool_name="Bash", tool_input={"command": "make"})
    wrote = {"tool_name": "Write", "tool_input": {"file_path": str(box.root / "HANDOFF.md")}}
    timed("after a write", "PostToolUse", 12, write, **wrote)
    timed("after a write and 50 changes", "PostToolUse", 12, partial(write, 50), **wrote)
    checked = {"tool_name": "Bash", "tool_input": {"command": "pytest"}, "tool_response": {"stdout": ""}}
    timed("after a check", "PostToolUse", **checked)
    timed("stop", "Stop")
    timed("end", "SessionEnd")
    bench.against_python(
        "  git status alone", box, command(box, "git", "--no-optional-locks", "status", "-uall")
    )


def scale(bench):
    box = bench.box()
    for number in range(100):
        text = inputs.checkpoint(4000, bench.seed + number, commits=box.commits)
        box.write(f".claude/handoffs/task-{number}.md", text)
    for number in range(1000):
        day, text = date(2024, 1, 1) + timedelta(number), inputs.checkpoint(4000, number, commits=box.commits)
        box.write(f".claude/handoffs/archive/{day}.md", re.sub("Updated: .*", f"Updated: {day}", text))
    in_app = lambda: float(run_script(box, SETTLE, one_core=True))  # noqa: E731
    bench.against_python("100 active, 1,000 archived: all judged in the app", box, in_app, 75, runs=3)
    for words in ("list", "check", "list --json"):
        bench.against_python(f"  {words}", box, command(box, LASTGOOD, *words.split()), runs=3)
    box = bench.box()
    bench.fill(box)
    run_script(box, FILL_STORE)
    for words in ("history", "diff", "check", "next --set Ship"):
        bench.against_python(
            f"10,000 revisions: {words}", box, command(box, LASTGOOD, *words.split()), runs=3
        )


def growth(bench):
    """Ten times the input."""
    box = bench.box()
    _grow(
        bench, "check", box, lambda times: inputs.checkpoint(500_000 * times, bench.seed, commits=box.commits)
    )
    _grow(bench, "show", box, lambda times: inputs.plan(500 * times, bench.seed))

    def table(times):
        box.write("HANDOFF.md", inputs.passwords(1000 * times, 1))
        box.run("next", "--set", "Rotate them all")
        return inputs.passwords(1000 * times, 2)

    _grow(bench, "diff", box, table)


def _grow(bench, name, box, content):
    costs = []
    for times in (1, 10):
        size = box.write("HANDOFF.md", content(times)).stat().st_size
        start = time.perf_counter()
        process = subprocess.Popen([LASTGOOD, name], cwd=box.root, env=box.env, stdout=subprocess.DEVNULL)
        peak = os.wait4(process.pid, 0)[2].ru_maxrss
        costs.append((time.perf_counter() - start, peak))
    (time_1, peak_1), (time_10, peak_10) = costs
    bench.row(f"ten times the input: {name} ({size // 1000} KB: {time_10:.1f} s)", time_10 / time_1, "×", 12)
    bench.row(f"  its memory ({peak_10 // 1000} MB)", peak_10 / peak_1, "×", 12)


def real_repositories(bench, folder):
    """`check` in each checkout in a folder."""
    box = bench.box()
    bare = command(box, sys.executable, "-c", "pass")
    checkouts = sorted(path.parent for path in Path(folder).glob("*/.git"))
    times = {one.name: paired(command(box, LASTGOOD, "check", cwd=one), bare, runs=3) for one in checkouts}
    slowest = max(times, key=lambda name: times[name][0] / times[name][1])
    bench.ratio(f"check in {len(times)} repositories: median", *middle(times.values()), "Python", 7)
    bench.ratio(f"  slowest ({slowest})", *times[slowest], "Python", 20)
