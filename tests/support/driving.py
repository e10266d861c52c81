"""The app on a scratch project, at a fixed moment."""

import asyncio
import inspect
import os
from contextlib import asynccontextmanager
from pathlib import Path

from textual import events
from textual.keys import _character_to_key

from lastgood.project.catalog import Project
from lastgood_tui.app import LastGood
from lastgood_tui.screens.prompts import TextEditor
from support.samples import NOW, tick

_WHEN = {"GIT_AUTHOR_DATE": "2026-03-09T12:00:00Z", "GIT_COMMITTER_DATE": "2026-03-09T12:00:00Z"}
STORE = "def read(session_id):\n    return SESSIONS.get(session_id)\n"
PLAN = """\
# Tasks: Cart

## Phase 1: Setup
- [x] T001 Create the package
- [x] T002 Add the linter

## Phase 2: Core
- [x] T003 Add the cart model
- [ ] T004 Add the totals
"""


def shop(box, text):
    """A repository with the same commit every time, and a checkpoint written five minutes ago."""
    box.write("src/store.py", STORE, when=NOW - 9000)
    box.commit("Start", **_WHEN)
    for path in (box.root / "src", box.root / ".git/logs/HEAD"):
        os.utime(path, (NOW - 9000, NOW - 9000))
    box.write("HANDOFF.md", text, when=NOW - 300)


class StillApp(LastGood):
    """It judges everything before it starts, and reads the files again only when told to."""

    TITLE = "lastgood"
    CSS_PATH = Path(inspect.getfile(LastGood)).with_name(LastGood.CSS_PATH)

    def __init__(self, project, clock):
        super().__init__(project, clock)
        self.live.selected = next(iter(self.snapshot.views), Path())
        self.snapshot = self.live.settle()

    def start_watching(self):
        pass

    async def reread(self, path):
        self.live.reread(path)
        self.live.settle()
        self.take_snapshot()


def still_app(box, *paths, clock=lambda: NOW):
    return StillApp(Project(box.root, paths), clock)


async def _idle():
    """Let the event loop do all that is ready. Returns whether there was anything."""
    ready = asyncio.get_running_loop()._ready
    was_busy = bool(ready)
    while ready:
        await asyncio.sleep(0)
    return was_busy


class User:
    """Someone at the keyboard, who types each group of keys as one burst."""

    def __init__(self, pilot, box):
        self.pilot, self.app, self.box = pilot, pilot.app, box

    async def press(self, keys=""):
        """Keys are separated by spaces."""
        await self._send(keys.split())

    async def type(self, text):
        await self._send(text)

    async def _send(self, keys):
        for key in keys:
            character = {"space": " "}.get(key, key if len(key) == 1 else None)
            self.app.post_message(events.Key(_character_to_key(key) if len(key) == 1 else key, character))
        await self.wait()

    async def wait(self):
        """Until the keys are handled and the screen is drawn. `Pilot.pause` would cost more than most tests."""
        async with asyncio.timeout(20):
            await _idle()
            await self.app.type_ahead.join()
            while True:
                await _idle()
                for screen in self.app.screen_stack:
                    if screen.is_active or screen._dirty_widgets or screen._layout_required:
                        screen._on_timer_update()  # rather than wait for the next frame
                if not (await _idle() or self.app.screen._callbacks):
                    return

    async def rest(self):
        """Until the receipts have come too."""
        await self.wait()
        while len(self.app.workers) > 1:
            await self.until(lambda: len(self.app.workers) == 1)
            await self.wait()

    async def picture(self):
        """The screen as SVG, once it has stopped changing. Drawing a pane can change its border, a frame later."""
        before, picture = None, self.app.export_screenshot()
        while picture != before:
            await self.rest()
            before, picture = picture, self.app.export_screenshot()
        return picture

    async def until(self, wanted):
        """Wait for text on the screen, or for a function to be true."""
        for _ in range(500):
            if wanted() if callable(wanted) else wanted in self.text:
                return
            await asyncio.sleep(0.02)
        raise AssertionError(f"{wanted!r} never came:\n{self.text}")

    async def resize(self, size):
        if size != self.app.size:
            await self.pilot.resize_terminal(*size)
            await self.wait()

    async def agent_writes(self, text, name="HANDOFF.md", when=None):
        tick(self.box)
        await self.app.reread(self.box.write(name, text, when))
        await self.wait()

    @property
    def text(self):
        return "\n".join(strip.text.rstrip() for strip in self.app.screen._compositor.render_strips())

    @property
    def words(self):
        """The text on the screen, as if no line were wrapped."""
        return " ".join(self.text.replace("│", " ").replace("┃", " ").split())

    @property
    def selected(self):
        lines = (line.partition("┃")[2].partition("│")[0] for line in self.text.splitlines())
        return " ".join(" ".join(lines).split())

    @property
    def is_editing(self):
        return isinstance(self.app.screen, TextEditor)

    @property
    def footer(self):
        return self.text.splitlines()[-1]


@asynccontextmanager
async def using(box, *paths, size=(60, 24), **options):
    async with still_app(box, *paths, **options).run_test(size=size, notifications=True) as pilot:
        user = User(pilot, box)
        await user.wait()
        yield user
