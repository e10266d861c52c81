"""The hook's entry point. It runs after every tool call of an agent, and nearly always has nothing to say.

That case is decided here, from a few file signatures that the last full pass left in the store, without
importing the rest of lastgood or writing to the store.
"""

import _sqlite3  # the wrapper package costs a fifth of the time allowed, for dates that are not used here
import json
import os
import sys
import time
lazy from typing import Any

from lastgood.agents import commands
from lastgood.agents.touched import listing, may_hide_checks, may_write, mentioned
from lastgood.clients.events import UNMARKED_SUBAGENT_TOOL, Event, EventKind
from lastgood.history.activity import Activity
from lastgood.paths import STEPS_MARK, signature, store_path
lazy from lastgood.agents.hook import respond_in_time
lazy from lastgood.error_log import log_error

# The values of `model.agent_run.RunState`, which is slow to import.
_STATES = frozendict(
    {
        EventKind.PERMISSION: "waiting",
        EventKind.STOP: "idle",
        EventKind.PAUSE: "idle",
        EventKind.END: "ended",
    }
)
_CHANGES_ONLY_STATE = (EventKind.PERMISSION, EventKind.APPROVAL, EventKind.PAUSE, EventKind.END)
_USUAL_CALL = 5.0  # seconds that a tool call is taken to have lasted, where no event came before it


def _next_state(event: Event, state: str) -> str:
    if event.kind in (EventKind.START, EventKind.COMPACTION):
        is_mid_turn = event.kind == EventKind.COMPACTION or event.payload.get("source") in ("compact", "new")
        return state if is_mid_turn and state else "idle"
    is_in_background = state == "idle" and event.kind != EventKind.PERMISSION
    if event.subagent and (is_in_background or event.kind == EventKind.STOP):
        return state
    return _STATES.get(event.kind, "working")


def note_activity(event: Event) -> str:
    """Note the run's state and its edits. Returns the folder of its previous event."""
    activity, now = Activity(event.session), time.time()
    state, folder, earlier = activity.last()
    activity.set_state(_next_state(event, state), folder if event.subagent else event.folder)
    if paths := event.written_paths():
        lines = json.dumps(event.payload.get("tool_input")).count("\\n")
        for path in paths:
            activity.add_edit(now, now, lines // len(paths), path)
    elif commands.may_write(event.command):
        began = now - float(event.payload.get("duration_ms") or 0) / 1000
        activity.add_edit(min(began, earlier or now - _USUAL_CALL), now)
    return folder


def _stored_session(name: str) -> tuple[dict[str, Any], float]:
    """The fields of a `history.sessions.Session`, or none, and the present `Store.steps`."""
    if not os.path.exists(store_path()):
        return {}, 0.0
    try:
        store = _sqlite3.connect(store_path(), timeout=0.5)
        try:
            row = store.execute(
                f"SELECT state, ({STEPS_MARK}) FROM sessions WHERE id = ?", (name,)
            ).fetchone()
        finally:
            store.close()
    except _sqlite3.Error:
        return {}, 0.0
    return (json.loads(row[0]), row[1]) if row else ({}, 0.0)


def _worktree_of(folder: str) -> str:
    while not os.path.exists(os.path.join(folder, ".git")) and folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
    return folder


def _needs_full_pass(event: Event, session: dict[str, Any]) -> bool:
    """Whether the event itself calls for it, though no file has changed."""
    if event.kind == EventKind.STOP:
        return bool(session["sent_back"] or session["has_errors"] or Activity(event.session).edit_count())
    if event.kind == EventKind.PROMPT:
        return bool(session["subagents"])
    return (
        event.tool == UNMARKED_SUBAGENT_TOOL
        or any(f"lastgood {name}" in event.command for name in ("brief", "run"))
        or commands.mentions_check(event.command)
        or (session["sees_checks"] and may_hide_checks(event))
        or 0 < session["review_at"] <= Activity(event.session).edit_count()
    )


def _has_nothing_to_do(event: Event, earlier_folder: str, session: dict[str, Any], steps: float) -> bool:
    if event.kind not in (EventKind.PROMPT, EventKind.TOOL, EventKind.STOP):
        return False
    if "worktree" not in session or _needs_full_pass(event, session):
        return False
    if not (event.subagent or session["subagents"]):
        has_moved = event.folder != earlier_folder and _worktree_of(event.folder) != _worktree_of(
            earlier_folder
        )
        if has_moved or steps != session["steps"] or not session["briefed"]:
            return False
    named = mentioned(event, session["worktree"])
    if named and may_write(event):
        return False  # the pass for a call that ran beside this one may have seen the file already
    return (
        all(signature(path) == known for path, known in session["files"].items())
        and all(listing(folder) == known for folder, known in session["folders"].items())
        and all(path in session["files"] for path in named)
    )


def answer(payload: dict[str, Any]) -> dict[str, Any]:
    """The reply to a hook's payload. It is empty where there is nothing to say."""
    event = Event(payload)
    if event.kind == EventKind.OTHER:
        return {}
    try:
        earlier_folder = note_activity(event)
    except OSError as error:  # with a full disk, the run is still briefed
        log_error("hook", error)
        earlier_folder = ""
    if event.kind in _CHANGES_ONLY_STATE or (event.subagent and event.kind != EventKind.TOOL):
        return {}
    session, steps = _stored_session(event.session)
    if _has_nothing_to_do(event, earlier_folder, session, steps):
        return {}
    return respond_in_time(event, earlier_folder, session)


def main() -> int:
    """Always 0: any other status can swallow the user's prompt."""
    try:
        if reply := answer(json.loads(sys.stdin.buffer.read())):
            os.write(1, json.dumps(reply).encode())
    except BaseException as error:
        if os.environ.get("LASTGOOD_DEBUG"):
            raise
        log_error("hook", error)
    return 0
