"""python -m bench.endurance [REWRITES], from tests/: the app under a storm of writes, with keys being pressed."""

import os
import random
import statistics
import sys
import tempfile
import threading
import time

from lastgood.history.pruning import MAX_BYTES, MAX_REVISIONS
from support import inputs
from support.sandbox import LASTGOOD, Sandbox
from support.terminal import Terminal


def _storm(box, commits, rewrites, progress):
    rng, path, start = random.Random(1), box.root / "HANDOFF.md", time.monotonic()
    for number in range(rewrites):
        time.sleep(max(0, start + number / 200 - time.monotonic()))
        text = inputs.checkpoint(4000, number // 20, f"Take step {number}", commits=commits)
        style = rng.choice(("in place", "append", "rename", "recreate"))
        if style == "append":
            with open(path, "a") as file:
                file.write(f"- Note {number}\n")
        elif style == "rename":
            os.replace(box.write("HANDOFF.md.tmp", text), path)
        else:
            if style == "recreate":
                path.unlink()
            path.write_text(text)
        progress.append(number)
    path.write_text(inputs.checkpoint(4000, 0, "The very last step", commits=commits))


def endure(box, rewrites):
    """Fails unless the screen ends on the last content. Usage is taken halfway, when caches are full, and at the end."""
    commits, progress, keys, half = inputs.repository(box, 200), [], [], None
    box.write("HANDOFF.md", inputs.checkpoint(4000, commits=commits))
    with Terminal([LASTGOOD], box.root, box.env, (100, 30)) as terminal:
        terminal.until("STEPMARK")
        storm = threading.Thread(target=_storm, args=(box, commits, rewrites, progress))
        storm.start()
        while storm.is_alive():
            for key, marker in (("?", b"Help"), ("q", b"Next step")):
                seen, start = len(terminal.output), time.perf_counter()
                terminal.send(key)
                keys.append(terminal.until_bytes(marker, seen) - start)
            terminal.settle(0.1, most=0.3)
            if half is None and len(progress) >= rewrites // 2:
                half = terminal.usage()
        terminal.until_bytes(b"very last step")
        terminal.settle(1, most=3)
        assert "The very last step" in terminal.text
        end = terminal.usage()
        half = half or end
        terminal.send("q")
        return {
            "keys": (statistics.median(keys) * 1000, max(keys) * 1000),
            "memory": (half[1], end[1]),
            "descriptors": (half[2], end[2]),
            "store": (len(box.json("history")), box.store.stat().st_size),
            "restored": terminal.ended() == 0 and terminal.is_restored(),
        }


def main():
    rewrites = int(sys.argv[1]) if sys.argv[1:] else 10_000
    with tempfile.TemporaryDirectory() as folder:
        result = endure(Sandbox(folder), rewrites)
    print(f"{rewrites} rewrites at 200 a second; the screen ended on the last one")
    print("a key that redraws the whole screen: median {:.0f} ms, slowest {:.0f} ms".format(*result["keys"]))
    print("memory: {:.1f} MB halfway, {:.1f} MB at the end".format(*result["memory"]))
    print("descriptors: {} halfway, {} at the end".format(*result["descriptors"]))
    print("store: {} revisions in {:,} bytes".format(*result["store"]))
    (half, end), (revisions, size) = result["memory"], result["store"]
    return not (
        end < min(70, half * 1.05)
        and revisions <= MAX_REVISIONS + 1
        and size <= MAX_BYTES
        and result["restored"]
    )


if __name__ == "__main__":
    sys.exit(main())
