"""python -m bench.speed [GROUP ...] [--repositories FOLDER], from tests/: every speed target beside its baseline.

A ratio is the median over rounds that each time both. glow is measured where it is on PATH.
"""

import argparse
import compileall
import sys
import tempfile
import time
from pathlib import Path

import lastgood
import lastgood_tui
from bench import app_speed, command_speed
from bench.measuring import Bench

GROUPS = {
    "launch": app_speed.launching,
    "live": app_speed.live,
    "commands": command_speed.commands,
    "hooks": command_speed.hooks,
    "scale": command_speed.scale,
    "growth": command_speed.growth,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", choices=GROUPS, help=", ".join(GROUPS))
    parser.add_argument("--repositories", metavar="FOLDER", help="time `check` in each checkout in a folder")
    parser.add_argument(
        "--seed", type=int, default=int(time.time()), help="of the inputs (default: new each run)"
    )
    options = parser.parse_args()
    for package in (lastgood, lastgood_tui):
        compileall.compile_dir(Path(package.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(folder, options.seed)
        for group in options.groups or (() if options.repositories else GROUPS):
            GROUPS[group](bench)
        if options.repositories:
            command_speed.real_repositories(bench, options.repositories)
    print(
        f"seed {options.seed}; "
        + (f"missed: {'; '.join(bench.missed)}" if bench.missed else "all targets met")
    )
    return bool(bench.missed)


if __name__ == "__main__":
    sys.exit(main())
