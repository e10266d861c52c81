"""Claude Code."""

import os
import re
from pathlib import Path

from lastgood.clients.client import Client, Obstacle, ShellResult, folder_from, turned_off
from lastgood.files import read_text
lazy from lastgood.clients.events import Event
lazy from lastgood.git import main_worktree

_LONGEST_SLUG = 200


def _config_folder() -> Path:
    return folder_from("CLAUDE_CONFIG_DIR", "~/.claude")


class Claude(Client):
    name = "claude"
    title = "Claude Code"
    launch = ("claude",)
    approval = "Claude Code runs the hooks once you have trusted the folder. Restart any open session."
    settings = ".claude/settings.local.json"
    other_settings = (".claude/settings.json",)
    events = (
        "SessionStart",
        "UserPromptSubmit",
        "PostToolUse",
        "PostToolUseFailure",
        "PermissionRequest",
        "Notification",
        "Stop",
        "SessionEnd",
    )
    shares_settings = True
    skills = ".claude/skills"
    instruction_files = ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md")
    follows_shell = True

    def sent(self, event: Event) -> bool:
        return True

    def shell_result(self, event: Event, earlier_folder: str) -> ShellResult:
        """Its shell keeps the folder that a command ended in, unless it failed or left the project."""
        payload, folder = event.payload, Path(event.folder)
        if event.name == "PostToolUseFailure":
            error = str(payload.get("error"))
            code = None if payload.get("is_interrupt") else re.match(r"Exit code (\d+)", error)
            return ShellResult(status=int(code[1]) if code else None, output=error, folder=folder)
        response = payload.get("tool_response")
        if not isinstance(response, dict) or "stdout" not in response:
            return ShellResult(status=None, folder=folder)
        is_unfinished = response.get("interrupted") or any(
            value for key, value in response.items() if "background" in key.lower()
        )
        # It reports some other statuses as a success, with their meaning, such as "no matches".
        status = None if is_unfinished or response.get("returnCodeInterpretation") else 0
        output = f"{response['stdout']}\n{response.get('stderr', '')}"
        if "Shell cwd was reset" in output:
            return ShellResult(status=status, output=output, folder=Path(earlier_folder or folder))
        return ShellResult(status=status, output=output, folder=folder, ended_there=True)

    def user_settings(self) -> Path:
        return _config_folder() / "settings.json"

    def user_skills(self) -> Path:
        return _config_folder() / "skills"

    def obstacle(self, path: Path, root: Path, here: Path) -> Obstacle | None:
        if off := turned_off(self.settings_files(root), "disableAllHooks", off=True):
            return off
        if here != root and path == root / self.other_settings[0]:
            return Obstacle(
                f"it does not load {self.other_settings[0]} in a subfolder", "lastgood setup claude"
            )
        return None

    def instructions(self, root: Path) -> dict[str, str]:
        texts = super().instructions(root)
        if not texts or any("@AGENTS.md" in text for text in texts.values()):
            texts["AGENTS.md"] = read_text(root / "AGENTS.md")
        return texts


def claude_slug(folder: str) -> str:
    """The name under which Claude Code keeps a project. It counts and hashes in UTF-16, as JavaScript does."""
    data = folder.encode("utf-16-le", "surrogatepass")
    units = [int.from_bytes(data[at : at + 2], "little") for at in range(0, len(data), 2)]
    slug = "".join(letter if letter.isascii() and letter.isalnum() else "-" for letter in map(chr, units))
    if len(slug) <= _LONGEST_SLUG:
        return slug
    total = 0
    for unit in units:
        total = (total * 31 + unit + 2**31) % 2**32 - 2**31  # a signed 32-bit integer
    total, digits = abs(total), ""
    while total:
        total, digit = divmod(total, 36)
        digits = "0123456789abcdefghijklmnopqrstuvwxyz"[digit] + digits
    return f"{slug[:_LONGEST_SLUG]}-{digits or 0}"


def claude_memory(root: Path) -> Path:
    """Claude Code's memory folder for a project."""
    config, main = _config_folder(), main_worktree(root)
    for settings in (main / Claude.settings, main / Claude.other_settings[0], config / "settings.json"):
        text = read_text(settings)
        if text and (chosen := re.search(r'"autoMemoryDirectory"\s*:\s*"(~?/[^"\\]*)"', text)):
            return Path(chosen[1]).expanduser()
    named = os.environ.get("CLAUDE_CONFIG_DIR") and os.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME")
    return config / "projects" / (named or claude_slug(str(main))) / "memory"
