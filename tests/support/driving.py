"""The app on a scratch project, at a fixed moment."""

import os

from lastgood.project.catalog import Project
from lastgood_tui.app import LastGood
from support.samples import NOW, tick

_WHEN = {"GIT_AUTHOR_DATE": "2026-03-09T12:00:00Z", "GIT_COMMITTER_DATE": "2026-03-09T12:00:00Z"}
STORE = "def read(session_id):\n    return SESSIONS.get(session_id)\n"


def shop(box, text):
    """A repository with the same commit every time, and a checkpoint written five minutes ago."""
    box.write("src/store.py", STORE, when=NOW - 9000)
    box.commit("Start", **_WHEN)
    for path in (box.root / "src", box.root / ".git/logs/HEAD"):
        os.utime(path, (NOW - 9000, NOW - 9000))
    box.write("HANDOFF.md", text, when=NOW - 300)


def still_app(box, *paths):
    """It reads the files when told to, so that a test knows what it has seen."""
    return LastGood(Project(box.root, paths), clock=lambda: NOW, watch=False)


async def agent_writes(app, box, text, name="HANDOFF.md", when=None):
    tick(box)
    await app.reread(box.write(name, text, when))


async def type_in(pilot, text):
    await pilot.press(*("space" if character == " " else character for character in text))
