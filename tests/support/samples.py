"""Checkpoints written for the tests, and short ways to judge one."""

import os
import time
from datetime import UTC, datetime
from pathlib import Path

from lastgood.interpret.reader import read
from lastgood.model.report import Facts
from lastgood.project.catalog import Project
from lastgood.project.inspector import Inspector
from lastgood.project.recording import record
from lastgood.rules.judge import judge
from lastgood.settings import Settings

NOW = datetime(2026, 3, 9, 15, 0, tzinfo=UTC).timestamp()

CAREFUL = """\
# Migrate auth to the session store

Updated: 2026-03-09 14:00 UTC

## Goal
- Keep sessions on the server, without logging anyone out

## Next steps
1. Switch the write path in `src/store.py`
2. Delete the legacy cookie handler

## Done
- Read path switched: `pytest tests/auth` 42 passed
- Added the session table in `src/store.py:2`
- Logout is not tested

## Watch out
- Two admin routes still use the legacy handler

## Decisions
- SQLite for the store, because there is one server

## Ruled out
- Signed cookies: they cannot be revoked

## Open questions
- How long should a session last?
"""
DOUBTFUL = CAREFUL.replace(
    "- Logout is", "- Session table migrated\n- Cookie shim removed in 9be01d2\n- Logout is"
).replace("legacy handler\n", "legacy handler\n- Staging is running the old build (checked 2026-03-06)\n")
PLAIN = "# Task\n\n## Next\n- Wire the exporter\n- Write the guide\n\n## Done\n- Added the parser in `parser.py`\n"


def parse(text, name="HANDOFF.md"):
    return read(text if isinstance(text, bytes) else text.encode(), Path(name))


def roles(text, name="HANDOFF.md"):
    return [(entry.role, entry.text) for entry in parse(text, name).entries]


def judged(text, settings=None, **facts):
    return judge(
        "HANDOFF.md", parse(text), Facts(**{"now": NOW, "written": NOW} | facts), settings or Settings()
    )


def inspect(box, name="HANDOFF.md", seen=False):
    """The full report on a file. If `seen`, the app or a hook has just seen it written."""
    project = Project(box.root)
    found = project.load(box.root / name)
    if seen:
        record(Inspector(project), found)
    return Inspector(project).full(found)


def serious(report):
    return [(finding.rule, finding.severity) for finding in report.findings if finding.severity != "hint"]


def of_rule(report, rule):
    return [finding for finding in report.findings if finding.rule == rule]


def handoff(*done, step="Write the guide in docs/guide.md", more=""):
    """A checkpoint dated today."""
    listed = "".join(f"- {line}\n" for line in done)
    return f"# Task\n\nUpdated: {datetime.now(UTC):%Y-%m-%d}\n\n## Next\n- {step}\n\n## Done\n{listed}{more}"


def tick(box):
    """Wait until the file system's clock has moved on."""
    probe = box.home / "clock"
    probe.touch()
    start = os.stat(probe).st_mtime_ns
    while os.stat(probe).st_mtime_ns == start:
        time.sleep(0.002)
        probe.touch()
