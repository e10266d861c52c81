"""What the speed benchmarks share: timing, reporting, and scratch projects."""

import contextlib
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from support import inputs
from support.sandbox import Sandbox
from support.terminal import Terminal

RUNS = 9
SIZE = (120, 40)
LARGE = 50_000  # files
CHECKPOINTS = {
    "4 KB": lambda seed, box: inputs.checkpoint(4000, seed, commits=box.commits),
    "300 KB citing 200 files": lambda seed, box: inputs.checkpoint(300_000, seed, commits=box.commits),
    "300 KB log": lambda seed, box: inputs.checkpoint(300_000, seed, commits=box.commits, log=True),
    "500-task plan": lambda seed, box: inputs.plan(500, seed),
}


class Bench:
    def __init__(self, folder, seed):
        self.folder, self.seed, self.missed, self._boxes = Path(folder), seed, [], {}

    def box(self, files=200):
        """A repository with a history of 5,000 commits, no checkpoint and no store."""
        if files not in self._boxes:
            box = self._boxes[files] = Sandbox(self.folder / str(files))
            box.commits = inputs.repository(box, files, 5000)
            for number in range(files // 2 if files == LARGE else 0):
                box.write(f"node_modules/package{number // 25}/file{number}.js", "")
            time.sleep(1)
            box.git("status")  # so that the index is newer than its files
        box = self._boxes[files]
        shutil.rmtree(box.store.parent, ignore_errors=True)
        box.git("checkout", "-q", ".")
        box.git("clean", "-qfd")
        return box

    def fill(self, box, kind="4 KB"):
        text = CHECKPOINTS[kind](self.seed, box)
        box.write("HANDOFF.md", text)
        return text

    def row(self, name, value, unit="ms", limit=None):
        self._print(name, f"{value:8.1f} {unit}", value, limit, unit)

    def ratio(self, name, value, base, of, limit=None):
        """A time beside another that was measured in the same run."""
        self._print(name, f"{value:8.1f} ms {value / base:6.2f}× {of} ({base:.1f})", value / base, limit, "×")

    def _print(self, name, figures, value, limit, unit):
        is_missed = limit is not None and value > limit
        verdict = "" if limit is None else f"  target {limit:g}{unit}: {'MISSED' if is_missed else 'met'}"
        print(f"{name:56}{figures}{verdict}", flush=True)
        self.missed += [name] * is_missed

    def against_python(self, name, box, measure, limit=None, runs=RUNS):
        self.ratio(name, *paired(measure, command(box, sys.executable, "-c", "pass"), runs), "Python", limit)


def paired(measure, baseline, runs=RUNS):
    """The milliseconds of both, in the round whose ratio is the median. A machine's speed drifts between rounds."""
    rounds = [(measure() * 1000, baseline() * 1000) for _ in range(runs + 1)][1:]
    return middle(rounds)


def middle(pairs):
    return sorted(pairs, key=lambda pair: pair[0] / pair[1])[len(pairs) // 2]


def command(box, *arguments, stdin="", before=lambda: None, cwd=None):
    def measure():
        before()
        start = time.perf_counter()
        done = subprocess.run(
            arguments, cwd=cwd or box.root, env=box.env, input=stdin.encode(), capture_output=True
        )
        assert done.returncode in (0, 1) and b"Traceback" not in done.stderr, (arguments, done.stderr)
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
    seen, start = len(terminal.output), time.perf_counter()
    act()
    return terminal.until_bytes(marker, seen) - start


def run_script(box, script, one_core=False):
    pin = (lambda: os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})) if one_core else None
    environment = box.env | {"PYTHONPATH": str(Path(__file__).parents[1])}
    done = subprocess.run(
        [sys.executable, "-c", script],
        cwd=box.root,
        env=environment,
        capture_output=True,
        text=True,
        preexec_fn=pin,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout
