"""The demo: an invented claim caught, a wrong turn, and the way back, in the real app on a scratch repository.

It presses the keys itself until the viewer presses one. From then on it says what to press, and waits.
"""

import os
import shutil
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import override

from msgspec import Struct
from textual import events

from lastgood.base import UserError
from lastgood.project.catalog import Project
from lastgood_tui.app import Changed, LastGood
from lastgood_tui.demo_agent import ScriptedAgent
from lastgood_tui.screens.history import HistoryScreen

_POLL_SECONDS = 0.05
_PAUSE, _KEYSTROKE = 0.5, 0.015  # shares of the pace: before the keys, and between them
_SECONDS_TO_END = 10


class Cue(Struct, frozen=True, kw_only=True):
    caption: str
    keys: Sequence[str] = ()
    until: Callable[[], object] | None = None  # what the keys bring about, whoever presses them


class DemoApp(LastGood):
    has_viewer_taken_over = False

    @property
    def is_in_history(self) -> bool:
        return any(isinstance(screen, HistoryScreen) for screen in self.screen_stack)

    @override
    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.MouseDown) and not event.is_forwarded:
            self.has_viewer_taken_over = True
        await super().on_event(event)

    def press(self, key: str) -> None:
        """As if typed. Any thread may call this."""
        self.call_later(self.type_ahead.put_nowait, events.Key(key, key if len(key) == 1 else None))


def _story(app: DemoApp, agent: ScriptedAgent) -> Iterator[Cue]:
    key = {action: next(iter(keys), "") for action, keys in app.keymap.keys.items()}
    store = app.project.store

    yield Cue(caption="A scripted agent is at work. Watch, or press any key to take over.")
    agent.do_good_work()
    yield Cue(caption="The tick means that lastgood saw that check pass on this code.")
    agent.invent_a_claim()
    yield Cue(caption="BLOCKED: the agent names a function and a commit that do not exist.")
    yield Cue(
        caption=f"{key['next_flag']} goes to the flag, and {key['details']} shows what was looked up.",
        keys=[key["next_flag"], key["details"]],
    )
    agent.withdraw_the_claim()
    yield Cue(caption="Its hook told it so, and it took the claim back.", keys=[key["back"]])
    yield Cue(
        caption=f"Your turn: press {key['edit_next']}, change the next step, and press enter.",
        keys=[key["edit_next"], *", and leave reads alone", "enter"],
        until=lambda: store.memory(agent.path).step,
    )
    agent.take_prompt()
    agent.take_a_wrong_turn()
    yield Cue(caption="A wrong turn: it cached every read, and now the tests fail.")

    yield Cue(
        caption=f"The good code was never committed. Press {key['history']} for the history.",
        keys=[key["history"]],
        until=lambda: app.is_in_history or _has_gone_back(agent),
    )
    yield Cue(caption="It opens on the suggested revision: the last whose tests passed.")
    yield Cue(
        caption="W brings its code and checkpoint back in a new worktree.",
        keys=["W"],
        until=lambda: _has_gone_back(agent) and not app.is_in_history,
    )
    yield Cue(
        caption="X records the wrong turn there, with your reason.",
        keys=["X", *"a revoked session stayed valid", "enter"],
    )
    yield Cue(caption="The good code is back, and an agent can resume there.", keys=[key["back"]])
    yield Cue(caption=f"That is all. Look around; {key['quit']} ends the demo.")


def _has_gone_back(agent: ScriptedAgent) -> bool:
    return any(agent.root.parent.glob(f"{agent.root.name}-back-*/{agent.path.name}"))


class _Player(threading.Thread):
    def __init__(self, app: DemoApp, agent: ScriptedAgent, pace: float) -> None:
        super().__init__(daemon=True)
        self._app, self._agent, self._pace = app, agent, pace
        self.stopping = threading.Event()

    @override
    def run(self) -> None:
        self._wait_for(self._app.ready.is_set)
        for cue in _story(self._app, self._agent):
            self._play(cue)
            if self.stopping.is_set():
                return

    def _play(self, cue: Cue) -> None:
        app = self._app
        app.caption = cue.caption
        app.post_message(Changed())
        if app.is_in_history:  # which covers the caption
            app.call_later(app.say, cue.caption)
        if cue.keys:
            self.stopping.wait(self._pace * _PAUSE)
        for key in cue.keys:
            if self.stopping.wait(self._pace * _KEYSTROKE) or app.has_viewer_taken_over:
                break
            app.press(key)
        self._wait_for(lambda: not app.message_queue_size and app.type_ahead.empty())
        if cue.until:
            self._wait_for(cue.until)
        self.stopping.wait(self._pace * _PAUSE if cue.keys else self._pace)

    def _wait_for(self, condition: Callable[[], object]) -> None:
        while not self.stopping.is_set() and not condition():
            self.stopping.wait(_POLL_SECONDS)


def run_demo(pace: float) -> int:
    if not shutil.which("git"):
        raise UserError("the demo needs git")
    with tempfile.TemporaryDirectory(prefix="lastgood-demo-", ignore_cleanup_errors=True) as folder:
        root = Path(folder).resolve() / "shop"
        root.mkdir()
        os.environ["XDG_STATE_HOME"] = str(root.with_name("state"))  # its history goes with it
        agent = ScriptedAgent(root)
        app = DemoApp(Project(root))
        player = _Player(app, agent, pace)
        player.start()
        try:
            app.run()
        finally:
            player.stopping.set()
            player.join(_SECONDS_TO_END)
    return app.return_code or 0
