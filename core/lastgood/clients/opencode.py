"""OpenCode. It has no hooks, so a plugin of ours calls `lastgood hook` with payloads like Claude Code's."""

import re
from pathlib import Path
lazy import json

from lastgood.clients.client import Client, ShellResult, folder_from
from lastgood.files import read_text
lazy from lastgood.base import UserError
lazy from lastgood.clients.events import Event
lazy from lastgood.clients.json_text import setting

_PROGRAM = r'(?m)^const PROGRAM = (".*");'


def _plugin(program: str) -> str:
    template = Path(__file__).with_name("opencode_plugin.js").read_text(encoding="utf-8")
    return re.sub(_PROGRAM, lambda _: f"const PROGRAM = {json.dumps(program)};", template)


def _program_in(text: str) -> str:
    named = re.search(_PROGRAM, text)
    return str(json.loads(named[1])) if named else ""


def _is_unchanged(text: str) -> bool:
    return text.replace("\r\n", "\n") == _plugin(_program_in(text))


class OpenCode(Client):
    name = "opencode"
    title = "OpenCode"
    launch = ("opencode", "--prompt")
    approval = "OpenCode loads the plugin when it next starts."
    settings = ".opencode/plugins/lastgood.js"
    events = ("SessionStart", "UserPromptSubmit", "PostToolUse", "PermissionRequest", "Stop", "SessionEnd")

    def sent(self, event: Event) -> bool:
        return event.payload.get("client") == self.name

    def hears(self, event: Event) -> bool:
        return not event.payload.get("is_last_turn")

    def shell_result(self, event: Event, earlier_folder: str) -> ShellResult:
        code = setting(event.payload, "tool_response", "exit")
        return ShellResult(
            status=code if isinstance(code, int) else None,
            output=str(setting(event.payload, "tool_response", "output")),
            folder=Path(event.folder, str(event.argument("workdir") or "")),
        )

    def user_settings(self) -> Path:
        return folder_from("XDG_CONFIG_HOME", "~/.config") / "opencode/plugins/lastgood.js"

    def connected(self, text: str | None, program: str) -> str:
        if text and not _is_unchanged(text):
            raise UserError("it is not the plugin that lastgood wrote; move it away to get a new one")
        return _plugin(program)

    def disconnected(self, text: str) -> str | None:
        return None if _is_unchanged(text) else text

    def hooks_in(self, text: str) -> dict[str, str]:
        return {event: _program_in(text) for event in self.events if f'"{event}"' in text}

    def instructions(self, root: Path) -> dict[str, str]:
        return super().instructions(root) or {"CLAUDE.md": read_text(root / "CLAUDE.md")}
