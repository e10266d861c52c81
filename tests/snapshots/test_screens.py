"""A picture of every screen and state, narrow and wide, beside a word on what it must show."""

import os

import pytest

from lastgood.edit.intents import Intent
from lastgood.project.edits import Editor
from support.driving import agent_writes, shop, still_app, type_in
from support.samples import CAREFUL, DOUBTFUL, NOW, PLAIN

LATER = DOUBTFUL.replace("Two admin", "Three admin").replace(
    "- Logout is not tested\n", "- Added expiry to `read()`\n"
)


async def rewritten(app, box, pilot):
    await agent_writes(app, box, LATER, when=NOW - 30)


async def editing(app, box, pilot):
    await type_in(pilot, "e, behind a flag")


async def conflict(app, box, pilot):
    await editing(app, box, pilot)
    await agent_writes(app, box, DOUBTFUL.replace("the write path", "the logout path"), when=NOW - 30)
    await pilot.press("enter")


async def overwritten(app, box, pilot):
    Editor(app.project, app.clock).apply(app.board.path, Intent("set_next", "Add a test for logout"))
    await agent_writes(app, box, DOUBTFUL, when=NOW - 30)


async def history(app, box, pilot):
    await rewritten(app, box, pilot)
    await pilot.press("H")


async def broken(app, box, pilot):
    await agent_writes(app, box, b"# caf\xe9\n", when=NOW - 30)


def keys(*names):
    return lambda app, box, pilot: pilot.press(*names)


SCENES = {  # the checkpoint, what happens, and what the screen must show
    "empty": (None, keys(), "No checkpoint here yet"),
    "unreadable": (b"\xff\xfe#\0", keys(), "not UTF-8"),
    "clean": (CAREFUL, keys(), "READY"),
    "flagged": (DOUBTFUL, keys(), "no commit 9be01d2"),
    "changed": (DOUBTFUL, rewritten, "+1 -1 ~1"),
    "last-good-view": (DOUBTFUL, broken, "this is how it last read"),
    "editing": (DOUBTFUL, editing, "enter save"),
    "conflict": (DOUBTFUL, conflict, "keep theirs"),
    "overwritten": (DOUBTFUL, overwritten, "R restores it"),
    "details": (DOUBTFUL, keys("n", "enter"), "shelf life"),
    "findings": (DOUBTFUL, keys("!"), "unknown-commit"),
    "confirm-run": (DOUBTFUL, keys("3", "g", "C"), "$ pytest tests/auth"),
    "history": (DOUBTFUL, history, "What this one changed"),
    "brief": (DOUBTFUL, keys("r"), "Check again before acting"),
    "overview": (DOUBTFUL, keys("o"), "Redo the invoice export"),
    "search": (DOUBTFUL, keys("/", *"legacy"), "2 found"),
    "raw": (DOUBTFUL, keys("v"), "## Next steps"),
    "palette": (DOUBTFUL, keys("ctrl+p", *"flag"), "Next flag"),
    "help": (DOUBTFUL, keys("?"), "Edit the next step"),
}


def picture(box, snap_compare, monkeypatch, scene, size):
    text, act, shown = SCENES[scene]
    if text:
        shop(box, text)
    if scene == "overview":
        box.write(
            ".claude/handoffs/invoices.md", PLAIN.replace("Task", "Redo the invoice export"), when=NOW - 4000
        )
        box.write(
            ".claude/handoffs/search.md", "# Speed up search\nNext: nothing pending\n", when=NOW - 90_000
        )
    monkeypatch.setattr(
        "lastgood.project.catalog.claude_memory",
        lambda _: os.path.expanduser("~/.claude/projects/-shop/memory"),
    )
    monkeypatch.setattr("lastgood_tui.screens.brief.shutil.which", lambda name: name)
    app = still_app(box)

    async def before(pilot):
        await pilot.pause()
        await act(app, box, pilot)
        assert shown in " ".join(app.canvas.text.split()), app.canvas.text

    return snap_compare(app, terminal_size=size, run_before=before)


@pytest.mark.parametrize("size", [(60, 24), (150, 32)], ids=["narrow", "wide"])
@pytest.mark.parametrize("scene", SCENES)
def test_screen(box, snap_compare, monkeypatch, scene, size):
    assert picture(box, snap_compare, monkeypatch, scene, size)


def test_smallest(box, snap_compare, monkeypatch):
    assert picture(box, snap_compare, monkeypatch, "clean", (40, 12))


@pytest.mark.parametrize("theme", ["light", "high-contrast", "colour-blind", "terminal"])
def test_theme(box, snap_compare, monkeypatch, theme):
    box.write("../.config/lastgood/config.toml", f'theme = "{theme}"\n')
    assert picture(box, snap_compare, monkeypatch, "changed", (60, 24))
