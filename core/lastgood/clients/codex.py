"""Codex."""

import os
import re
from pathlib import Path
lazy import hashlib
lazy import json
lazy import tomllib
lazy from typing import Any

from lastgood.clients.client import Client, Obstacle, ShellResult, folder_from, turned_off
from lastgood.files import read_text
lazy from lastgood.clients.events import Event
lazy from lastgood.clients.hook_settings import Handler, handlers
lazy from lastgood.clients.json_text import setting

_TRANSCRIPT_TAIL = 4_000_000  # bytes; a command's record holds its output
_DEFAULT_TIMEOUT = 600


def _home() -> Path:
    return folder_from("CODEX_HOME", "~/.codex")


def _config(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except ValueError, RecursionError:
        return {}


def _execution(transcript: object, call: object) -> dict[str, Any]:
    """The transcript's record of a finished command. Its format is internal, so a surprise gives nothing."""
    if not (isinstance(transcript, str) and isinstance(call, str) and Path(transcript).is_file()):
        return {}
    try:
        with open(transcript, "rb") as file:
            file.seek(max(0, os.fstat(file.fileno()).st_size - _TRANSCRIPT_TAIL))
            lines = [line for line in file if call.encode() in line]
        items = [setting(json.loads(line), "payload", "item") for line in lines]
    except OSError, ValueError:
        return {}
    ours = (item for item in reversed(items) if setting(item, "id") == call)
    return next((item for item in ours if item.get("type") == "CommandExecution"), {})


def _approval_hash(event: str, handler: Handler) -> str:
    """What Codex stores when the user approves a handler."""
    fields = {"async": False, "timeout": _DEFAULT_TIMEOUT} | handler.fields
    identity = json.dumps(
        {"event_name": event, "hooks": [fields]}, sort_keys=True, separators=(",", ":"), ensure_ascii=False
    )
    return f"sha256:{hashlib.sha256(identity.encode()).hexdigest()}"


class Codex(Client):
    name = "codex"
    title = "Codex"
    # Its daemon would give this launch's environment, and so its checkpoint, to every later run.
    launch = ("codex", "--no-daemon")
    approval = (
        "Start `codex` here once, trust the project and approve the hooks. "
        "Until then, `codex exec` skips them silently."
    )
    settings = ".codex/hooks.json"
    other_settings = (".codex/config.toml",)
    events = (
        "SessionStart",
        "UserPromptSubmit",
        "PostToolUse",
        "PermissionRequest",
        "Stop",
        "Interrupt",
        "SessionEnd",
    )
    shares_settings = True
    worktree_folder = ".codex"
    sandboxes_commands = True

    def sent(self, event: Event) -> bool:
        payload = event.payload
        if "transcript_path" in payload and payload["transcript_path"] is None:  # under --ephemeral
            return True
        return "turn_id" in payload or Path(str(payload.get("transcript_path"))).name.startswith("rollout-")

    def shell_result(self, event: Event, earlier_folder: str) -> ShellResult:
        record = _execution(event.payload.get("transcript_path"), event.payload.get("tool_use_id"))
        code, address = record.get("exit_code"), str(record.get("cwd"))
        folder = Path.from_uri(address) if address.startswith("file:///") else Path(event.folder)
        return ShellResult(
            status=code if isinstance(code, int) and code >= 0 else None,
            output=str(event.payload.get("tool_response")),
            folder=None if event.payload.get("tool_target_is_remote") else folder,
        )

    def user_settings(self) -> Path:
        return _home() / "hooks.json"

    def settings_files(self, root: Path) -> list[Path]:
        """A linked worktree's own hooks are ignored."""
        home = self.settings_home(root)
        names = (self.settings, *self.other_settings) if (root / self.worktree_folder).is_dir() else ()
        return [*(home / name for name in names), self.user_settings()]

    def hooks_in(self, text: str) -> dict[str, str]:
        if text.lstrip().startswith("{"):
            return super().hooks_in(text)
        return {event: "" for event in self.events if f"hooks.{event}" in text}  # the user's own TOML

    def obstacle(self, path: Path, root: Path, here: Path) -> Obstacle | None:
        config = _home() / "config.toml"
        if off := turned_off(
            (root / ".codex/config.toml", config), "features.hooks", off=False, read=_config
        ):
            return off
        if not self._is_approved(path, setting(_config(config), "hooks", "state") or {}):
            return Obstacle(
                "its hooks are new or changed, and not approved", "start codex here, and approve them"
            )
        return None

    def _is_approved(self, path: Path, approvals: dict[str, Any]) -> bool:
        if path.suffix == ".toml":
            return any(key.startswith(f"{path}:session_start:") for key in approvals)
        for handler in handlers(read_text(path)):
            event = re.sub(r"(?<=.)(?=[A-Z])", "_", handler.event).lower()
            approval = approvals.get(f"{path}:{event}:{handler.route[2]}:{handler.route[-1]}")
            is_current = setting(approval, "trusted_hash") == _approval_hash(event, handler)
            if event == "session_start" and is_current and setting(approval, "enabled") is not False:
                return True
        return False

    def instructions(self, root: Path) -> dict[str, str]:
        override = read_text(root / "AGENTS.override.md")
        return {"AGENTS.override.md": override} if override else super().instructions(root)
