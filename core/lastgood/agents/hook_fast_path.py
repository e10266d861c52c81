"""The hook's front door. It runs after every tool call, and nearly always has nothing to say or record.

That case is decided here, from a few file signatures that the last full run left in the store, without
importing the rest of lastgood.
"""

import json
import os
import sys
import zlib

from lastgood.checks import is_check, simple_commands
from lastgood.paths import STEPS_MARK, SUFFIXES, may_be_checkpoint, signature, store_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SHELLS = ("Bash", "run_shell_command")
TOOL_EVENTS = ("PostToolUse", "PostToolUseFailure", "AfterTool")
_DEADLINE = 8  # seconds, before the client would give up and complain
PROMPT_EVENTS = ("UserPromptSubmit", "BeforeAgent")


def listing(folder: str) -> int:
    """Changes when a folder gains or loses something that could be, or hold, a checkpoint."""
    try:
        names = sorted(
            name for name in os.listdir(folder) if name.lower().endswith(SUFFIXES) or "." not in name[1:]
        )
    except OSError:
        names = []
    return zlib.crc32(os.fsencode("/".join(names)))


def tool_text(payload: dict[str, Any], *keys: str) -> str:
    given = payload.get("tool_input")
    return " ".join(str(given[key]) for key in keys if key in given) if isinstance(given, dict) else ""


def shell_command(payload: dict[str, Any]) -> str:
    return tool_text(payload, "command").strip() if payload.get("tool_name") in _SHELLS else ""


def mentioned(payload: dict[str, Any]) -> list[str]:
    """The files, possibly checkpoints, that a tool call names."""
    command = tool_text(payload, "command")[:100_000]
    patched = [line.partition(" File: ")[2] for line in command.splitlines() if line.startswith("*** ")]
    words = patched or command.replace(">", " ").replace(";", " ").split()
    names = [tool_text(payload, "file_path"), *(word.strip("'\"()") for word in words)]
    return [
        os.path.realpath(os.path.join(payload["cwd"], name))
        for name in names
        if name.lower().endswith(SUFFIXES) and may_be_checkpoint(name)
    ]


def _has_nothing_to_do(payload: dict[str, Any]) -> bool:
    event = payload["hook_event_name"]
    if event not in TOOL_EVENTS + PROMPT_EVENTS:
        return event != "SessionStart" and (event, payload.get("trigger")) != ("PreCompress", "manual")
    if any(map(is_check, simple_commands(shell_command(payload)[:2000]))) or not os.path.exists(store_path()):
        return False
    import _sqlite3  # the wrapper package costs a fifth of the budget, for dates that are not used here

    try:
        store = _sqlite3.connect(store_path(), timeout=0.5)
        row = store.execute(
            f"SELECT state, ({STEPS_MARK}) FROM sessions WHERE id = ?", (payload["session_id"],)
        ).fetchone()
    except _sqlite3.Error:
        return False
    if row is None:
        return False
    state = json.loads(row[0])
    if not payload.get("agent_id") and (row[1] != state["steps"] or not state["briefed"]):
        return False
    return (
        all(signature(path) == known for path, known in state["files"].items())
        and all(listing(folder) == known for folder, known in state["folders"].items())
        and all(path in state["files"] or not os.path.exists(path) for path in mentioned(payload))
    )


def main() -> int:
    """Always 0: any other status can swallow the user's prompt."""
    try:
        payload = json.loads(sys.stdin.buffer.read())
        if not _has_nothing_to_do(payload):
            import threading

            from lastgood.agents.hook import respond

            deadline = threading.Timer(_DEADLINE, os._exit, [0])
            deadline.daemon = True
            deadline.start()
            if text := respond(payload):
                reply = {"hookEventName": payload["hook_event_name"], "additionalContext": text}
                os.write(1, json.dumps({"hookSpecificOutput": reply}).encode())
    except BaseException:
        if os.environ.get("LASTGOOD_DEBUG"):
            raise
    return 0
