"""Force collisions between lastgood's save and another program's write, and kill saves halfway."""

import multiprocessing
import os
import random
import signal
import time
from collections import Counter
from pathlib import Path

from lastgood.edit.intents import Intent, Op
from lastgood.edit.splicer import Splicer
from lastgood.edit.writer import rewrite
from lastgood.vocabulary.labels import vocabulary

BASE = b"# Task\n\n## Next\n- old step\n\n## Notes\n" + b"".join(
    b"- note %d about the state of the work\n" % n for n in range(115)
)
BASE += b"\n## Done\n- first\n"
STYLES = ("in place", "append", "rename")


def save(path, text, keep=lambda _: True):
    return rewrite(
        path, lambda data: Splicer(data, path, vocabulary()).apply(Intent(Op.SET_NEXT, text)), keep
    )


def _spin(seconds):
    end = time.perf_counter() + seconds
    while time.perf_counter() < end:
        pass


def write_as(style, path, line):
    if style == "append":
        with open(path, "ab") as file:
            file.write(line)
        return
    data = path.read_bytes() + line
    if style == "in place":
        path.write_bytes(data)
    else:
        path.with_suffix(".tmp").write_bytes(data)
        os.replace(path.with_suffix(".tmp"), path)


def _agent(style, path, barrier, rounds, window, seed):
    rng = random.Random(seed)
    for number in range(rounds):
        barrier.wait()
        _spin(rng.uniform(0, window))
        write_as(style, path, b"- agent %d\n" % number)
        barrier.wait()


def race(folder, style, rounds, seed=1):
    """Counts of races: the other writer's update lost, the file damaged, and a write met in mid-save."""
    path = Path(folder) / "HANDOFF.md"
    times = []
    for number in range(9):
        path.write_bytes(BASE)
        start = time.perf_counter()
        save(path, f"step {number}")
        times.append(time.perf_counter() - start)
    context = multiprocessing.get_context("spawn")
    barrier = context.Barrier(2, timeout=60)
    # The other writer strikes anywhere within the time that a save takes.
    agent = context.Process(target=_agent, args=(style, path, barrier, rounds, sorted(times)[4], seed))
    agent.start()
    lost = damaged = 0
    displaced = []
    for number in range(rounds):
        path.write_bytes(BASE)
        barrier.wait()
        save(path, f"step {number}", lambda data: data == BASE or not displaced.append(data))
        barrier.wait()
        theirs, data = b"- agent %d\n" % number, path.read_bytes()
        lost += theirs not in data
        damaged += data.replace(b"- step %d\n" % number, b"- old step\n").replace(theirs, b"") != BASE
    agent.join()
    return lost, damaged, len(displaced)


def _appender(style, path, ready, stop, written, seed):
    """Reads the file, adds a line and writes it back, every 4 to 12 ms."""
    rng = random.Random(seed)
    ready.set()
    while not stop.is_set():
        write_as(style, path, b"- agent %d\n" % written.value)
        written.value += 1
        time.sleep(rng.uniform(0.004, 0.012))


def against_appender(folder, style, saves, seed=1):
    """Call `saves(path)` while another process keeps adding lines. Counts of its lines: lost, doubled, written."""
    path, context = Path(folder) / "HANDOFF.md", multiprocessing.get_context("spawn")
    path.write_bytes(BASE)
    ready, stop, written = context.Event(), context.Event(), context.Value("i", 0)
    appender = context.Process(target=_appender, args=(style, path, ready, stop, written, seed))
    appender.start()
    try:
        assert ready.wait(60)
        saves(path)
    finally:
        stop.set()
        appender.join()
    lines = Counter(path.read_bytes().splitlines())
    counts = [lines[b"- agent %d" % number] for number in range(written.value)]
    return counts.count(0), sum(count > 1 for count in counts), written.value


def _saver(path, ready):
    save(path, "step")
    ready.set()
    while True:
        save(path, "old step")
        save(path, "step")


def kills(folder, rounds, seed=1):
    """How many kills in mid-save left anything but the old file or the new."""
    path, rng, torn = Path(folder) / "HANDOFF.md", random.Random(seed), 0
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__])
    for _ in range(rounds):
        path.write_bytes(BASE)
        ready = context.Event()
        saver = context.Process(target=_saver, args=(path, ready))
        saver.start()
        assert ready.wait(60)
        time.sleep(rng.uniform(0, 0.02))
        os.kill(saver.pid, signal.SIGKILL)
        saver.join()
        torn += path.read_bytes() not in (BASE, BASE.replace(b"- old step", b"- step"))
    return torn
