"""The hook's full pass: what each event of a run calls for."""

import contextlib
import json
import os
import sqlite3
import threading
import time
import zlib
from collections.abc import Iterator
from pathlib import Path
lazy from typing import Any

from lastgood.agents.commands import mentions_check
from lastgood.agents.touched import may_write, mentioned
from lastgood.clients.events import Event, EventKind
from lastgood.git import Git
from lastgood.history.activity import Activity
from lastgood.repo.status import Worktree
lazy from lastgood.agents.delivery import disown_own_edits, new_edits
lazy from lastgood.agents.quoting import MAX_BYTES, first_that_fit
lazy from lastgood.agents.run import Run
lazy from lastgood.agents.starting import at_start
lazy from lastgood.agents.stopping import reasons_to_go_back, reminder
lazy from lastgood.agents.tool_calls import after_tool
lazy from lastgood.error_log import log_error
lazy from lastgood.model.agent_run import RunState

_DEADLINE = 8.0  # seconds, before the client would give up and complain
_GIT_SECONDS = 4.0  # for all of git's answers together
_SLOW_GIT_SECONDS = 1.0  # the same, for a while after git was too slow
_TURN_SECONDS = 5.0
_COPY_SECONDS = 5.0  # within which a second copy of the hook is given the same event
_CARRY_ON = "Before you stop, act on this change to the checkpoint, which you have not seen yet."


@contextlib.contextmanager
def _turn(session: str) -> Iterator[None]:
    """One pass at a time for each run: tool calls run side by side, and a client may have two copies of the hook.

    SQLite's lock is one that every system has, and it has a time limit.
    """
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(sqlite3.Error):
            lock = sqlite3.connect(Path(Activity(session).folder, "lock"), timeout=_TURN_SECONDS)
            stack.callback(lock.close)
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        yield


def _is_repeat(run: Run, content: object) -> bool:
    """Whether the same thing was dealt with just now, as it is where a client has two copies of the hook."""
    session, mark = run.session, zlib.crc32(json.dumps(content, sort_keys=True).encode())
    is_repeat = mark == session.last_mark and run.now - session.last_mark_time < _COPY_SECONDS
    session.last_mark, session.last_mark_time = mark, run.now
    return is_repeat


def _brief(run: Run) -> list[str]:
    """Copilot CLI's first prompt may come before its start, so all that opens a session counts as one occasion."""
    run.session.briefed, source = True, run.event.payload.get("source")
    occasion = source if source in ("clear", "compact") else "start"
    said = at_start(run)
    said += new_edits(run, said)
    return [] if _is_repeat(run, [occasion, said]) and run.event.kind == EventKind.START else said


def _context(run: Run, earlier_folder: str) -> list[str]:
    """What to add to the run's context."""
    event, session = run.event, run.session
    disown_own_edits(run)
    said = first_that_fit(after_tool(run, earlier_folder), MAX_BYTES) if event.kind == EventKind.TOOL else []
    if event.kind in (EventKind.START, EventKind.COMPACTION):
        session.briefed, session.delivered = False, []
    if not (run.is_main and run.client.hears(event)) or event.kind == EventKind.COMPACTION:
        return said
    if run.store.problem and event.kind != EventKind.START:
        return []  # without a store, every call would look like the first
    if not (session.briefed or said):
        return _brief(run)
    if event.kind == EventKind.TOOL and session.review_at:
        said += reminder(run)
    return [*new_edits(run, said), *said]


def _at_stop(run: Run) -> list[str]:
    """Why the run is sent back, if it is.

    It cannot loop. Only a new edit by the developer sends a run back twice in a row, and what is not known
    to be stored is not said. The clients' own flag is not enough: Gemini CLI drops it after a tool call.
    """
    session, payload = run.session, run.event.payload
    if ("timestamp" in payload or "turn_id" in payload) and _is_repeat(run, [payload, run.store.steps()]):
        return []
    was_sent_back = session.sent_back or payload.get("stop_hook_active")
    session.sent_back = False
    if not (run.project.settings.send_back and run.client.hears(run.event)) or run.store.problem:
        return []
    reasons = [] if was_sent_back else reasons_to_go_back(run)
    if edits := new_edits(run, [_CARRY_ON, *reasons]):
        reasons = [_CARRY_ON, *edits, *reasons]
    session.sent_back = bool(reasons)
    return reasons


def _ask_git_early(event: Event, root: str, deadline: float) -> Worktree | None:
    """In a large repository `git status` takes as long as importing the rest of lastgood, so they run together."""
    if not (root and (mentions_check(event.command) or (may_write(event) and mentioned(event, root)))):
        return None
    worktree = Worktree(Git(Path(root), deadline))
    worktree.start()
    return worktree


def _respond(event: Event, earlier_folder: str, stored: dict[str, Any]) -> dict[str, Any]:
    seconds = _SLOW_GIT_SECONDS if time.time() < stored.get("git_slow_until", 0) else _GIT_SECONDS
    deadline = time.monotonic() + seconds
    worktree = _ask_git_early(event, stored.get("worktree", ""), deadline)
    with _turn(event.session):
        run = Run(event, deadline, worktree)
        with contextlib.closing(run.store):
            said = _at_stop(run) if event.kind == EventKind.STOP else _context(run, earlier_folder)
            run.save()
            if run.store.problem:
                log_error("hook", run.store.problem)
                run.activity.set_missed()
        if event.kind == EventKind.STOP and run.session.sent_back and not run.store.problem:
            run.activity.set_state(RunState.WORKING, event.folder)
    if not said or (run.store.problem and event.kind != EventKind.START):
        return {}
    if event.kind == EventKind.STOP:
        return {"decision": "block", "reason": "\n\n".join(said)}
    return run.client.context_reply(event, "\n\n".join(said))


def _give_up(event: Event) -> None:
    log_error("hook", f"gave up on {event.name} after {_DEADLINE:.0f} seconds")
    Activity(event.session).set_missed()
    os._exit(0)


def respond_in_time(event: Event, earlier_folder: str, stored: dict[str, Any]) -> dict[str, Any]:
    """`stored` is the session as the fast path read it. The process is ended if the pass takes too long."""
    deadline = threading.Timer(_DEADLINE, _give_up, [event])
    deadline.daemon = True
    deadline.start()
    try:
        return _respond(event, earlier_folder, stored)
    except Exception:
        Activity(event.session).set_missed()
        raise
    finally:
        deadline.cancel()
