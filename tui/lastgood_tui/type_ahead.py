"""Make a burst of keys land where it was meant.

Textual passes a key from widget to screen to app through a queue at each, so a later key can overtake an
earlier one, and `e and dump it` would reach the board as commands before the editor had opened. This app
holds each event back until the one before it has had all of its effects. Textual still routes every one.
"""

import asyncio

from textual import events
from textual.app import App
from textual.command import CommandPalette
from textual.message_pump import MessagePump

from lastgood.secrets.redact import printable

_MOST_PASSES = 8  # a screen that streams output is never quiet


async def _drained(node: MessagePump) -> None:
    """Wait until a node has handled what is in its queue, or has closed."""
    done = asyncio.get_running_loop().create_future()
    if node.call_later(done.set_result, None):
        endings = (done,) if isinstance(node, App) else (done, node.task)
        await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)


async def _settle(app: App[None]) -> None:
    """Follow an event up from the focus to the app, and again while that leaves more to handle."""
    for _ in range(_MOST_PASSES):
        target = app.focused or app.screen
        for node in target.ancestors_with_self:
            await _drained(node)
        await asyncio.sleep(0)
        is_busy = any(node.message_queue_size for node in app.screen.walk_children(with_self=True))
        if target is (app.focused or app.screen) and not is_busy:
            return


async def deliver_in_order(app: App[None], waiting: asyncio.Queue[events.Event]) -> None:
    while event := await waiting.get():
        if isinstance(event, events.Paste):
            event.text = printable(event.text.replace("\r\n", "\n").replace("\r", "\n"))
        elif isinstance(event, events.Key) and not event.is_printable:
            while any(isinstance(worker.node, CommandPalette) for worker in app.workers):
                await asyncio.sleep(0.01)  # for its search, whose results this key is meant for
        if isinstance(event, events.Key | events.MouseDown):
            app.clear_notifications()
        await App.on_event(app, event)
        if not isinstance(event, events.MouseMove):
            await _settle(app)
        waiting.task_done()
