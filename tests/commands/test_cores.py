"""Many checkpoints are judged on every core, with the result that one core gives."""

import subprocess
import sys

import pytest

from support import inputs

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="work is shared on Linux only")


def on_cores(box, cores, script):
    prelude = f"import os, sys\nos.sched_getaffinity = lambda _: range({cores})\n"
    return subprocess.run(
        [sys.executable, "-c", prelude + script], env=box.env, capture_output=True, text=True, timeout=120
    )


@pytest.mark.parametrize("command", ["list", "check"])
def test_the_output_is_the_same_on_one_core_and_on_three(box, command):
    commits = inputs.repository(box, 50, 5)
    for number in range(125):
        box.write(f".claude/handoffs/task-{number}.md", inputs.checkpoint(1200, number, commits=commits))
    box.write(".claude/handoffs/broken.json", "{")
    assert box.run("next", ".claude/handoffs/task-7.md", "--set", "Ship it").returncode == 0
    script = f"from lastgood_tui.main import main\nsys.argv[1:] = [{command!r}, '--json']\nsys.exit(main())"
    one, three = (on_cores(box, cores, script) for cores in (1, 3))
    assert "task-124.md" in one.stdout and "broken.json" in one.stdout + one.stderr
    assert (three.returncode, three.stdout, three.stderr) == (one.returncode, one.stdout, one.stderr)


@pytest.mark.parametrize(
    ("before", "trouble", "processes"),
    [
        ("", "pass", 3),
        ("", "os.kill(os.getpid(), 9)", 1),
        ("", "raise MemoryError", 1),
        ("def refuse(): raise BlockingIOError\nos.fork = refuse", "pass", 1),
        (
            "import threading, time\nthreading.Thread(target=time.sleep, args=(60,), daemon=True).start()",
            "pass",
            1,
        ),
    ],
)
def test_every_item_is_done_in_order_whatever_becomes_of_a_child(box, before, trouble, processes):
    script = f"""{before}
from lastgood.cores import shared
parent = os.getpid()
def work(items):
    if os.getpid() != parent:
        {trouble}
    return [(item, os.getpid()) for item in items]
results = shared(work, range(200))
print([item for item, _ in results] == list(range(200)), len({{pid for _, pid in results}}))
"""
    done = on_cores(box, 3, script)
    assert (done.stdout, done.stderr) == (f"True {processes}\n", "")
