"""Seeded checkpoints and repositories that look like real ones."""

import random
import subprocess
from datetime import UTC, datetime, timedelta

_VERBS = "Added Moved Fixed Rewrote Removed Extracted Documented Wired Renamed Hardened".split()
_THINGS = "retry parser cache index session webhook invoice exporter scheduler migration limiter cursor tax log".split()
_TAILS = (
    "so that a cold start no longer waits for it",
    "and kept the old behaviour behind a flag",
    "after the review asked for smaller functions",
    "because the upstream API pages at 100 rows",
    "which halves the number of round trips",
)


def source_path(number):
    return f"src/{_THINGS[number % 14]}/part{number // 14 % 100}/module_{number}.py"


def _entry(rng, files, commits):
    thing, other = rng.sample(_THINGS, 2)
    said = f"{rng.choice(_VERBS)} the {thing} {other} path"
    number = rng.randrange(files)
    path = source_path(number)
    return rng.choice(
        (
            f"{said} in `{path}:{rng.randint(1, 9)}` {rng.choice(_TAILS)}",
            f"Added `handle_part_{number}()` to `{path}`, {rng.choice(_TAILS)}",
            f"{said} {rng.choice(_TAILS)} (item {rng.randrange(9999)})",
            f"**{thing.title()}**: {said.lower()}; `pytest tests/{thing}` {rng.randint(2, 400)} passed",
            f"{said} in {rng.choice(commits)}\n  - see {path}, {rng.choice(_TAILS)}",
        )
    )


def _body(rng, level, entries, step, files, commits):
    def listed(number):
        return "".join(f"- {_entry(rng, files, commits)}\n" for _ in range(number))

    share = max(1, entries // 8)
    return (
        f"{level} Next steps\n1. {step}\n2. Ask about the {rng.choice(_THINGS)} budget\n\n"
        f"{level} Done\n{listed(entries - 3 * share)}\n{level} Watch out\n{listed(share)}\n"
        f"{level} Decisions\n{listed(share)}\n{level} Notes\n{listed(share)}\n"
    )


def checkpoint(size, seed=1, step="Switch the STEPMARK path", files=200, commits=("3f2a91c",), log=False):
    """About `size` bytes: one checkpoint, or a log of them with the newest last."""
    rng, now = random.Random(seed), datetime.now(UTC)
    head = f"# Rework the {rng.choice(_THINGS)} {rng.choice(_THINGS)} service {seed}\n\n"
    if not log:
        goal = f"Updated: {now:%Y-%m-%d}\n\n## Goal\n- Make task {seed} of the {rng.choice(_THINGS)} service safe\n\n"
        return head + goal + _body(rng, "##", size // 108, step, files, commits)
    days = max(2, size // 2600)
    return head + "".join(
        f"## Session {day + 1}: {now - timedelta(hours=days - 1 - day):%Y-%m-%d %H:%M} UTC\n\n"
        + _body(rng, "###", 23, step if day == days - 1 else f"Carry on with part {day}", files, commits)
        for day in range(days)
    )


def plan(tasks, seed=1, files=200):
    """A task list in phases of 25, of which the first half is done."""
    rng, lines = random.Random(seed), [f"# Tasks: rework the billing service {seed}\n"]
    for number in range(tasks):
        if number % 25 == 0:
            lines.append(f"\n## Phase {number // 25 + 1}: the {rng.choice(_THINGS)}\n\n")
        what = "STEPMARK" if number == tasks // 2 else rng.choice(_THINGS)
        box = "x" if number < tasks // 2 else " "
        lines.append(
            f"- [{box}] T{number:03} Change the {what} path in {source_path(rng.randrange(files))}\n"
        )
    return "".join(lines)


def passwords(rows, seed=1):
    """A checkpoint with a table in which only the column's name gives the secrets away."""
    table = "".join(f"| user{row} | Kq7vXm2w{seed}{row:06} |\n" for row in range(rows))
    return f"## Next\n- Rotate them\n\n## Accounts\n| User | Password |\n|---|---|\n{table}"


def repository(box, files, commits=50):
    """Fill a sandbox with a history. Returns its commits."""
    box.git("init", "-q", "-b", "main")
    stream = []
    for number in range(commits):
        stream.append(
            f"commit refs/heads/main\ncommitter D <d@example.invalid> {1700000000 + number * 600} +0000\ndata 7\nWork on\n"
        )
        for file in range(files) if number == 0 else (number * 7 % files,):
            text = f"def handle_part_{file}():\n" + f"    value = {file + number}\n" * 9
            stream.append(f"M 644 inline {source_path(file)}\ndata {len(text)}\n{text}\n")
        if number == 0:
            stream.append("M 644 inline .gitignore\ndata 14\nnode_modules/\n\n")
    subprocess.run(
        ["git", "fast-import", "--quiet"],
        cwd=box.root,
        env=box.env,
        input="".join(stream).encode(),
        check=True,
    )
    box.git("reset", "-q", "--hard")
    return box.git("log", "-50", "--format=%h").split()
