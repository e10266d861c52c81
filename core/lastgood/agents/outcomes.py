"""What a client's report of a shell command shows about a check. If it shows nothing, nothing is recorded."""

import os
import re
from typing import Any

from lastgood.agents.quiet import tool_text
from lastgood.checks import is_check

_SHELLS = ("Bash", "run_shell_command")


def _passed(payload: dict[str, Any]) -> bool | None:
    response, event = payload.get("tool_response"), payload["hook_event_name"]
    if event == "PostToolUseFailure":  # Claude Code
        return (
            False
            if re.match(r"Exit code (?!12[4-9]|13\d|14\d)\d+", str(payload.get("error")))
            and not payload.get("is_interrupt")
            else None
        )
    if not isinstance(response, dict):
        return None  # Codex gives the output alone, with no exit status
    if event == "AfterTool":  # Gemini CLI closes with its own lines, and gives a status only if it is not 0
        ending = str(response.get("llmContent"))[-300:]
        if (
            response.get("error")
            or "Process Group PGID:" not in ending
            or re.search(r"(?m)^(Signal|Background PIDs):", ending)
        ):
            return None
        return not re.search(r"(?m)^Exit Code: (?!0\b)", ending)
    unfinished = response.get("interrupted") or any(
        "background" in key.lower() and value for key, value in response.items()
    )
    return (
        True
        if "stdout" in response and not unfinished and not response.get("returnCodeInterpretation")
        else None
    )


def checks_run(payload: dict[str, Any]) -> list[tuple[str, str, bool]]:
    """The folder, command and outcome of each check in a tool call."""
    command = tool_text(payload, "command").strip()
    hidden = re.search(r"[|;\n`]|\$\(|(?<![&>])&(?![&>])", command) or "True" in tool_text(
        payload, "run_in_background", "is_background"
    )
    passed = _passed(payload) if payload.get("tool_name") in _SHELLS and not hidden else None
    if passed is None:
        return []
    folder = os.path.join(payload["cwd"], tool_text(payload, "dir_path"))
    parts = [part.strip() for part in command.split("&&")]
    while parts and parts[0].startswith("cd "):
        target = os.path.join(folder, parts.pop(0)[3:].strip(" '\""))
        folder = target if os.path.isdir(target) else folder  # a client may report the folder it ended in
    checks: list[str] = []
    while parts and is_check(parts[-1]):  # anything after a check may have changed the code
        checks.append(parts.pop())
    if any(part.startswith("cd ") for part in parts) or (not passed and len(parts + checks) > 1):
        return []
    return [(os.path.realpath(folder), check, passed) for check in checks]
