"""GitHub Copilot CLI."""

import os
import re
from pathlib import Path
lazy from typing import Any

from lastgood.clients.client import Client, Obstacle, ShellResult, folder_from, turned_off
from lastgood.files import inside
lazy from lastgood.clients import hook_settings
lazy from lastgood.clients.events import Event
lazy from lastgood.clients.json_text import read_settings, setting


def _home() -> Path:
    return folder_from("COPILOT_HOME", "~/.copilot")


class Copilot(Client):
    name = "copilot"
    title = "Copilot CLI"
    launch = ("copilot", "-i")
    approval = (
        "Copilot CLI runs a project's hooks once you have trusted the folder. Restart any open session."
    )
    settings = ".github/hooks/lastgood.json"
    other_settings = (".claude/settings.local.json", ".claude/settings.json")  # it runs Claude Code's hooks
    # Not PermissionRequest: that comes before every tool call, whether or not the developer is asked.
    events = (
        "SessionStart",
        "UserPromptSubmit",
        "PostToolUse",
        "PreCompact",
        "Notification",
        "Stop",
        "SessionEnd",
    )
    empty_settings = '{\n  "version": 1\n}\n'
    instruction_files = ("AGENTS.md", "CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md")

    def sent(self, event: Event) -> bool:
        """Only it and Gemini CLI send a timestamp, and the two share few names of events."""
        payload = event.payload
        if "timestamp" not in payload:
            return False
        if event.name in ("SessionStart", "SessionEnd", "Notification"):
            is_its_hook = "COPILOT_PROJECT_DIR" in os.environ and "transcript_path" not in payload
            return is_its_hook or payload.get("source") == "new" or "initial_prompt" in payload
        return event.name in (*self.events, "PostToolUseFailure", "PermissionRequest")

    def shell_result(self, event: Event, earlier_folder: str) -> ShellResult:
        output = str(setting(event.payload, "tool_result", "text_result_for_llm"))
        code = re.search(r"<shellId: \S+ completed with exit code (\d+)>\s*\Z", output)
        return ShellResult(status=int(code[1]) if code else None, output=output, folder=Path(event.folder))

    def context_reply(self, event: Event, text: str) -> dict[str, Any]:
        return {"additionalContext": text} | super().context_reply(event, text)

    def user_settings(self) -> Path:
        return _home() / "hooks/lastgood.json"

    def handler(self, program: str) -> dict[str, Any]:
        return {"type": "command", "command": hook_settings.shell_command(program), "timeoutSec": 10}

    def hook_item(self, event: str, handler: dict[str, Any]) -> dict[str, Any]:
        return handler

    def obstacle(self, path: Path, root: Path, here: Path) -> Obstacle | None:
        project, user = root / ".github/copilot/settings.json", _home() / "settings.json"
        for source in (path, project, user, _home() / "config.json"):  # any one of them is enough
            if off := turned_off([source], "disableAllHooks", off=True):
                return off
        trusted = read_settings(_home() / "config.json").get("trustedFolders") or []
        is_trusted = any(inside(root, Path(str(folder))) for folder in trusted)
        if is_trusted or path == self.user_settings() or os.environ.get("COPILOT_ALLOW_ALL") == "true":
            return None
        return Obstacle("it does not trust this folder", "start copilot here, and trust the folder")
