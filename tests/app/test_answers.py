"""The footer offers, for a flag that comes from the repository or a run, only keys that clear it."""

import os
import time

import pytest

from lastgood.agents.hook_fast_path import answer
from lastgood.project.catalog import Project
from lastgood.project.check_runs import record_check
from support.driving import using
from support.samples import handoff, inspect, tick

RESULT = "`make test` 3 passed"
KEYS = {"C": "C y", "c": "c backspace backspace backspace 3 . 0 enter"}


def drifted(box, claim=RESULT):
    box.write("HANDOFF.md", handoff(claim))
    inspect(box, seen=True)
    tick(box)
    box.write("app.py", "a = 2\n")


def cited_file_changed(box):
    drifted(box, "Added the counter to `app.py`")


def outdated_version(box):
    box.commit("Release", {"package.json": '{\n  "version": "1.2.0"\n}\n'})
    box.commit("Hand off", {"HANDOFF.md": handoff("Current version: 1.2.0")})
    box.commit("Release", {"package.json": '{\n  "version": "1.3.0"\n}\n'})


def stale_approval(box):
    drifted(box, "Ana approved app.py")


def carried_over(box):
    box.write("HANDOFF.md", handoff(RESULT).replace(time.strftime("%Y-%m-%d"), "2026-01-05"))
    inspect(box, seen=True)
    box.write("app.py", "a = 2\n")
    tick(box)
    box.write("HANDOFF.md", handoff(RESULT))
    inspect(box, seen=True)


def not_run(box):
    run = {"session_id": "one", "cwd": str(box.root)}
    answer({"hook_event_name": "SessionStart", "source": "startup", **run})
    tick(box)
    written = {"file_path": str(box.write("HANDOFF.md", handoff(RESULT)))}
    answer({"hook_event_name": "PostToolUse", "tool_name": "Write", "tool_input": written, **run})


def undated(box):
    box.write("HANDOFF.md", f"# Task\n\n## Next\n- Ship app.py\n\n## Done\n- {RESULT}\n")


def expired(box):
    box.write("HANDOFF.md", handoff("Staging is running build 412: `make test` (checked 2026-01-05)"))


OFFERS = (
    (drifted, "drifted", "t C i"),
    (cited_file_changed, "drifted", "t i"),
    (outdated_version, "drifted", "c i"),
    (stale_approval, "stale-approval", "t i"),
    (carried_over, "carried-over", "t C i"),
    (not_run, "not-run", "w C i"),
    (undated, "no-date", "t C i"),
    (expired, "expired", "t i"),
)


@pytest.mark.parametrize(
    ("arrange", "rule", "offered", "key"),
    [(*offer, key) for offer in OFFERS for key in offer[2].split()[:-1]],  # dismissing has its own test
)
async def test_an_offered_key_clears_the_flag(box, monkeypatch, arrange, rule, offered, key):
    box.commit("Start", {"app.py": "a = 1\n", "Makefile": "test:\n"})
    (make := box.write("../bin/make", "#!/bin/sh\necho 3 passed\n")).chmod(0o755)
    monkeypatch.setenv("PATH", str(make.parent), prepend=os.pathsep)
    arrange(box)
    async with using(box, size=(100, 24), clock=time.time) as user:
        board = user.app.board
        await user.press("3 g")
        assert board.report.flags[board.index][0].rule == rule
        assert " ".join(board.hints()).startswith(f"{offered} enter") and f" {key} " in user.footer
        await user.press(KEYS.get(key, key))
        if key == "C":
            await user.until("passed; recorded")
        assert rule not in [finding.rule for finding in board.report.findings]


async def test_the_next_flag_is_a_warning_in_since_before_any_hint(box):
    box.commit("Start", {"app.py": "a = 1\n", "Makefile": "test:\n"})
    undated(box)
    tick(box)
    record_check(Project(box.root), box.root, "pytest", passed=False)
    async with using(box, clock=time.time) as user:
        assert user.app.board.report.flags
        await user.press("n")
        assert "pytest failed" in user.selected
