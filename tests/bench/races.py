"""python -m bench.races [ROUNDS], from tests/: races against each kind of writer, and kills in mid-save."""

import subprocess
import sys
import tempfile
from functools import partial

from support.racing import STYLES, against_appender, kills, race
from support.sandbox import LASTGOOD, Sandbox

PROCESSES = 50
BATCH = 5  # processes for each fresh file, which would otherwise grow without end
KILLS = 200


def set_steps(box, at_once, path):
    for first in range(0, BATCH, at_once):
        commands = [[LASTGOOD, "next", path, "--set", f"step {n}"] for n in range(first, first + at_once)]
        running = [
            subprocess.Popen(one, cwd=box.root, env=box.env, stdout=subprocess.DEVNULL) for one in commands
        ]
        assert [process.wait() for process in running] == [0] * at_once


def forced(folder, rounds):
    for style in STYLES:
        lost, damaged, met = race(folder, style, rounds)
        print(
            f"{style:9} {rounds} races: {lost} updates lost, {damaged} files damaged; {met} writes came first"
        )
        yield lost + damaged


def steady(folder):
    for style in ("in place", "rename"):
        for at_once in (1, BATCH):
            box = Sandbox(tempfile.mkdtemp(dir=folder))
            saves = partial(set_steps, box, at_once)
            batches = [against_appender(box.root, style, saves, seed) for seed in range(PROCESSES // BATCH)]
            lost, doubled, written = map(sum, zip(*batches, strict=True))
            print(
                f"{style:9} a line every 4 to 12 ms, {PROCESSES} `next --set`, {at_once} at a time: "
                f"{lost} of {written} lines lost, {doubled} doubled"
            )
            yield lost + doubled


def main():
    rounds = int(sys.argv[1]) if sys.argv[1:] else 5000
    sys.stdout.reconfigure(line_buffering=True)
    with tempfile.TemporaryDirectory() as folder:
        faults = sum(forced(folder, rounds)) + sum(steady(folder))
        torn = kills(folder, KILLS)
        print(f"{KILLS} kills during a save: {torn} files torn")
    return bool(faults or torn)


if __name__ == "__main__":
    sys.exit(main())
