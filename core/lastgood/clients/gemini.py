"""Gemini CLI."""

import os
import re
import sys
from pathlib import Path
lazy from typing import Any

from lastgood.clients.client import Client, Obstacle, ShellResult, folder_from, turned_off
from lastgood.files import inside, read_text
lazy from lastgood.clients.events import Event
lazy from lastgood.clients.hook_settings import powershell_command, shell_command
lazy from lastgood.clients.json_text import read_settings, setting

_ENDING = 300  # characters that hold the lines which it adds to a command's output


def _home() -> Path:
    return folder_from("GEMINI_CLI_HOME", "~") / ".gemini"


def _is_trusted(root: Path) -> bool:
    if os.environ.get("GEMINI_CLI_TRUST_WORKSPACE") == "true":
        return True
    if setting(read_settings(_home() / "settings.json"), "security", "folderTrust", "enabled") is False:
        return True
    rules = read_settings(_home() / "trustedFolders.json")
    for folder in sorted(rules, key=len, reverse=True):
        if inside(root, Path(folder).parent if rules[folder] == "TRUST_PARENT" else Path(folder)):
            return bool(rules[folder] != "DO_NOT_TRUST")
    return False


class Gemini(Client):
    name = "gemini"
    title = "Gemini CLI"
    launch = ("gemini", "-i")
    approval = (
        "Gemini CLI runs hooks in a trusted folder. It loads a project's hooks only when started from its root, "
        "and warns about them once."
    )
    settings = ".gemini/settings.json"
    events = (
        "SessionStart",
        "BeforeAgent",
        "BeforeTool",
        "AfterTool",
        "PreCompress",
        "Notification",
        "AfterAgent",
        "SessionEnd",
    )
    matchers = frozendict(BeforeTool="invoke_agent")
    allows_comments = True
    instruction_files = ("GEMINI.md",)
    pointer_file = "GEMINI.md"  # it gives no sign when it compresses by itself

    def sent(self, event: Event) -> bool:
        return "timestamp" in event.payload or event.name.startswith(("Before", "After"))

    def hears(self, event: Event) -> bool:
        return event.payload.get("source") != "clear"

    def shell_result(self, event: Event, earlier_folder: str) -> ShellResult:
        """It ends the output with lines of its own, which give a status only if that is not 0."""
        response = event.payload.get("tool_response")
        output = str(setting(response, "llmContent"))
        ending, status = output[-_ENDING:], None
        is_cut_short = setting(response, "error") or re.search(r"(?m)^(Signal|Background PIDs):", ending)
        if "Process Group PGID:" in ending and not is_cut_short:
            code = re.search(r"(?m)^Exit Code: (\d+)\nProcess Group PGID:", ending)
            status = int(code[1]) if code else 0
        folder = Path(event.folder, str(event.argument("dir_path") or ""))
        return ShellResult(status=status, output=output.replace("\nOutput: ", "\n", 1), folder=folder)

    def user_settings(self) -> Path:
        return _home() / "settings.json"

    def handler(self, program: str) -> dict[str, Any]:
        command = powershell_command(program) if sys.platform == "win32" else shell_command(program)
        return {"type": "command", "command": command, "timeout": 10_000}  # it counts milliseconds

    def obstacle(self, path: Path, root: Path, here: Path) -> Obstacle | None:
        if off := turned_off(self.settings_files(root), "hooksConfig.enabled", off=False):
            return off
        if not _is_trusted(root):
            return Obstacle("it does not trust this folder", "start gemini here, and trust the folder")
        if here != root and path != self.user_settings():
            fix = "start gemini from the project's root, or lastgood setup gemini --user"
            return Obstacle("it loads no project hooks when started in a subfolder", fix)
        return None

    def instructions(self, root: Path) -> dict[str, str]:
        texts = super().instructions(root)
        if any("AGENTS.md" in read_text(path) for path in self.settings_files(root)):
            texts["AGENTS.md"] = read_text(root / "AGENTS.md")
        return texts
