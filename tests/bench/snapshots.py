"""What keeping the code costs: the hook's time in a large repository, and the store's size over many revisions.

Run with `PYTHONPATH=tests python tests/bench/snapshots.py [hook|size]`.
"""

import json
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time

from lastgood.history.store import Store
from support.history import history, note, written
from support.sandbox import LASTGOOD, Sandbox

FILES, CHANGED, ROUNDS, REVISIONS = 50_000, 50, 15, 1000
WORDS = [f"name_{number}" for number in range(2000)]


def source(chance, size):
    return " ".join(chance.choices(WORDS, k=size // 10)).replace("0 ", "0\n")


def timed(command, box, stdin=""):
    """Wall and CPU milliseconds, child processes included."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run(
        command, cwd=box.root, env=box.env, input=stdin, text=True, capture_output=True, check=True
    )
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1000 * wall, 1000 * (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def hook(box):
    chance = random.Random(1)
    names = [f"src/p{number // 100}/m{number}.py" for number in range(FILES)]
    box.git("init", "-q")
    box.git("config", "gc.auto", "0")  # it would run beside the measurements
    box.commit("Start", {name: f"# {name}\n" for name in names})
    time.sleep(2)
    box.git("status")  # so that the index is not newer than its files
    box.hook("SessionStart", source="startup")
    call = {"tool_name": "Write", "tool_input": {"file_path": str(box.root / "HANDOFF.md")}}
    payload = json.dumps(
        {"hook_event_name": "PostToolUse", "session_id": "one", "cwd": str(box.root), **call}
    )
    times = {"bare Python": [], "git status": [], "hook after a write": []}
    for number in range(ROUNDS):
        for name in names[:: FILES // CHANGED]:
            box.write(name, source(chance, 8000))
        box.write("HANDOFF.md", note(f"Go on with round {number}"))
        times["hook after a write"].append(timed([LASTGOOD, "hook"], box, payload))
        times["bare Python"].append(timed([sys.executable, "-c", "pass"], box))
        times["git status"].append(timed(["git", "--no-optional-locks", "status", "-uall"], box))
    kept = history(box.root)
    assert len(kept.revisions) == ROUNDS and len(kept.snapshot(kept.revisions[0]).files) == CHANGED
    medians = {
        name: [statistics.median(column) for column in zip(*rows, strict=True)]
        for name, rows in times.items()
    }
    bare_wall, bare_cpu = medians["bare Python"]
    for name, (wall, cpu) in medians.items():
        print(f"{name}: {wall:.0f} ms ({wall / bare_wall:.1f}x), CPU {cpu:.0f} ms ({cpu / bare_cpu:.1f}x)")


def size(box):
    chance = random.Random(2)
    for rewritten in (2, CHANGED):
        box.commit("Start")
        for number in range(REVISIONS):
            for file in range(CHANGED) if number == 0 else chance.sample(range(CHANGED), rewritten):
                box.write(f"src/m{file}.py", source(chance, 8000))
            written(box.root, note(f"Go on with round {number}"))
        rows = [row for row in history(box.root).rows if not row.revision.is_commit]
        with_code = sum(row.code.can_restore for row in rows)
        megabytes = box.store.stat().st_size / 1e6
        print(
            f"{rewritten} files new each time: {megabytes:.1f} MB, {len(rows)} revisions, {with_code} with code"
        )
        Store().forget([box.root / "HANDOFF.md"])


for name, measure in {"hook": hook, "size": size}.items():
    if name in sys.argv or len(sys.argv) == 1:
        with tempfile.TemporaryDirectory() as folder:
            sandbox = Sandbox(folder)
            os.environ.clear()
            os.environ.update(sandbox.env)
            measure(sandbox)
