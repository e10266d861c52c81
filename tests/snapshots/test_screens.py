"""A picture of every screen and state, narrow and wide, beside a word on what it must show."""

import asyncio

import pytest
from textual.app import App

from lastgood.edit.intents import Intent, Op
from lastgood.model.agent_run import AgentRun, RunState
from lastgood.project.edits import Editor
from support.driving import PLAN, shop, using
from support.samples import CAREFUL, DOUBTFUL, NOW, PLAIN

LATER = DOUBTFUL.replace("Two admin", "Three admin").replace(
    "- Logout is not tested\n", "- Added expiry to `read()`\n"
)
GUESSED = CAREFUL.replace("Next steps", "Remaining work")
_COMMITTED = {"GIT_AUTHOR_DATE": "2026-03-09T14:58:00Z", "GIT_COMMITTER_DATE": "2026-03-09T14:58:00Z"}


async def rewritten(user):
    await user.agent_writes(LATER, when=NOW - 30)


async def editing(user):
    await user.type("e, behind a flag")


async def conflict(user):
    await editing(user)
    await user.agent_writes(DOUBTFUL.replace("the write path", "the logout path"), when=NOW - 30)


async def overwritten(user):
    intent = Intent(op=Op.SET_NEXT, text="Add a test for logout")
    Editor(user.app.project, user.app.clock).apply(user.app.board.path, intent)
    await user.agent_writes(DOUBTFUL, when=NOW - 30)


async def broken(user):
    await user.agent_writes(b"# caf\xe9\n", when=NOW - 30)


async def code_moves(user):
    user.box.write("src/store.py", "def read(session_id):\n    return None\n", when=NOW - 130)
    user.box.git("add", "src")
    user.box.git("commit", "-qm", "Drop the cookie table", **_COMMITTED)
    await user.agent_writes("", "../other.txt")


async def planned(user):
    await user.agent_writes(PLAN, "specs/001-cart/tasks.md", when=NOW - 2000)


async def committed(user):
    user.box.commit("Hand off", **_COMMITTED)


async def other_tasks(user):
    box = user.box
    box.write("specs/001-cart/tasks.md", PLAN, when=NOW - 2000)
    box.write(".claude/handoffs/search.md", "# Speed up search\nNext: nothing pending\n", when=NOW - 90_000)
    invoices = PLAIN.replace("Task", "Redo the invoice export")
    await user.agent_writes(invoices, ".claude/handoffs/invoices.md", when=NOW - 4000)


SCENES = {  # the checkpoint, what happens, the keys that follow, and what the screen must show
    "empty": (None, None, "", "No checkpoint here yet"),
    "unreadable": (b"\xff\xfe#\0", None, "", "not UTF-8"),
    "clean": (CAREFUL, None, "", "READY"),
    "flagged": (DOUBTFUL, code_moves, "", "no commit 9be01d2"),
    "changed": (DOUBTFUL, rewritten, "", "+1 -1 ~1"),
    "last-good-view": (DOUBTFUL, broken, "", "this is how it last read"),
    "plan": (None, planned, "", "▸ Phase 1: Setup"),
    "guess": (GUESSED, None, "e", "Write a new step"),
    "editing": (DOUBTFUL, editing, "", "keep as draft"),
    "conflict": (DOUBTFUL, conflict, "enter", "keep theirs"),
    "overwritten": (DOUBTFUL, overwritten, "", "R restores"),
    "details": (CAREFUL, None, "3 j enter", "return SESSIONS.get"),
    "since": (DOUBTFUL, code_moves, "0 enter", "+ return None"),
    "findings": (DOUBTFUL, None, "!", "unknown-commit"),
    "confirm-run": (CAREFUL, None, "3 C", "$ pytest tests/auth"),
    "running": ("## Done\n- `echo all good; exit 127` passes\n", None, "3 C y", "nothing was recorded"),
    "status": (CAREFUL, None, "s", "It is active"),
    "history": (DOUBTFUL, rewritten, "H", "The code since:"),
    "going-back": (DOUBTFUL, rewritten, "H j R", "Only the checkpoint changes"),
    "worktree": (DOUBTFUL, committed, "H W", "The worktree is ready"),
    "brief": (DOUBTFUL, None, "r", "Brief for the next run"),
    "overview": (DOUBTFUL, other_tasks, "o", "Redo the invoice export"),
    "search": (DOUBTFUL, None, "/ l e g a c y", "keep these 2"),
    "raw": (DOUBTFUL, None, "v", "## Next steps"),
    "palette": (DOUBTFUL, None, "ctrl+p f l a g down", "Previous flag"),
    "themes": (CAREFUL, None, "T", "high-contrast"),
    "help": (DOUBTFUL, None, "?", "Edit the next step"),
}


NARROW, WIDE = (60, 24), (150, 32)
_taken = {}  # by scene and size


class Picture(App):
    """Stands in for an app whose picture is already taken."""

    def __init__(self, svg):
        super().__init__()
        self.svg = svg

    def run(self, **_):
        return self.svg


async def pictures(box, monkeypatch, scene, *sizes):
    """The scene is set up once, and the terminal is then resized."""
    text, event, keys, shown = SCENES[scene]
    if text:
        shop(box, text)
    state = RunState.WAITING if scene == "overview" else RunState.WORKING
    run = AgentRun(
        session="one",
        client="claude",
        worktree=box.root,
        checkpoint=box.root / "HANDOFF.md",
        state=state,
        time=NOW,
        started=NOW - 900,
    )
    monkeypatch.setattr("lastgood.watch.live.agent_runs", lambda *_: [run] if event else [])
    monkeypatch.setattr("lastgood.project.catalog.Project.places_looked", lambda _: ["~/shop"])
    monkeypatch.setattr("lastgood.agents.launch.shutil.which", lambda name: name == "claude" and name)
    monkeypatch.setattr("textual.widgets.Input._restart_blink", lambda _: None)

    async with using(box, size=sizes[0]) as user:
        if event:
            await event(user)
        await user.press(keys)
        await user.until(lambda: shown in user.words)
        taken = {}
        for size in sizes:
            await user.resize(size)
            await user.rest()
            assert shown in user.words
            taken[size] = Picture(await user.picture())
        return taken


@pytest.mark.parametrize("size", [NARROW, WIDE], ids=["narrow", "wide"])
@pytest.mark.parametrize("scene", SCENES)
def test_screen(box, snap_compare, monkeypatch, scene, size):
    if scene not in _taken:
        _taken[scene] = asyncio.run(pictures(box, monkeypatch, scene, NARROW, WIDE))
    assert snap_compare(_taken[scene][size])


def test_smallest(box, snap_compare, monkeypatch):
    [picture] = asyncio.run(pictures(box, monkeypatch, "clean", (40, 12))).values()
    assert snap_compare(picture)


@pytest.mark.parametrize("theme", ["light", "high-contrast", "colour-blind", "terminal"])
def test_theme(box, snap_compare, monkeypatch, theme):
    box.write("../.config/lastgood/config.toml", f'theme = "{theme}"\n')
    assert snap_compare(asyncio.run(pictures(box, monkeypatch, "changed", NARROW))[NARROW])
