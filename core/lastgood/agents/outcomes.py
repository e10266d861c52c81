"""What a client's report of a shell command shows about a check."""

import os
import re
from pathlib import Path
from typing import Any

from lastgood.agents.hook_fast_path import shell_command, tool_text
from lastgood.checks import is_check, simple_commands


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


def checks_run(payload: dict[str, Any]) -> list[tuple[Path, str, bool | None]]:
    """The folder, command and outcome of each check in a tool call. None where the outcome cannot be told."""
    command = shell_command(payload)
    hidden = re.search(r"[|;\n`]|<<|\$\(|(?<![&>])&(?![&>])", command) or "True" in tool_text(
        payload, "run_in_background", "is_background"
    )
    passed = None if hidden or not command else _passed(payload)
    folder = os.path.join(payload["cwd"], tool_text(payload, "dir_path"))
    parts = simple_commands(command.partition("<<")[0])  # the lines of a here-document are not run
    while parts and parts[0].startswith("cd "):
        target = os.path.join(folder, parts.pop(0)[3:].strip(" '\""))
        folder = target if os.path.isdir(target) else folder  # a client may report the folder it ended in
    if any(part.startswith("cd ") for part in parts):
        return []
    if not passed and len(parts) > 1:
        passed = None  # any of them may have failed
    return [
        # Anything after a check may have changed the code.
        (Path(folder).resolve(), part, passed if all(map(is_check, parts[at:])) else None)
        for at, part in enumerate(parts[:50])
        if is_check(part)
    ]
