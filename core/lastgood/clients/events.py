"""A hook's payload, in terms that are the same for every client.

The hook's fast path imports this module, so it imports nothing slow.
"""

import os
from enum import StrEnum, auto
lazy from typing import Any


class EventKind(StrEnum):
    START = auto()  # also after a clear or a compaction
    PROMPT = auto()
    TOOL = auto()  # a tool call has ended
    SUBAGENT = auto()  # a subagent starts, whose events will not say that they are a subagent's
    PERMISSION = auto()  # the client asks the developer
    APPROVAL = auto()
    COMPACTION = auto()  # the context is about to be lost, and no start will follow
    STOP = auto()
    PAUSE = auto()  # the run is idle, and cannot be sent back
    END = auto()
    OTHER = auto()


_KINDS = frozendict(
    SessionStart=EventKind.START,
    UserPromptSubmit=EventKind.PROMPT,
    BeforeAgent=EventKind.PROMPT,
    PostToolUse=EventKind.TOOL,
    PostToolUseFailure=EventKind.TOOL,
    AfterTool=EventKind.TOOL,
    PermissionRequest=EventKind.PERMISSION,
    PermissionReplied=EventKind.APPROVAL,
    Stop=EventKind.STOP,
    AfterAgent=EventKind.STOP,
    StopFailure=EventKind.PAUSE,
    Interrupt=EventKind.PAUSE,
    SessionEnd=EventKind.END,
)
_NOTIFICATIONS = frozendict(
    permission_prompt=EventKind.PERMISSION, ToolPermission=EventKind.PERMISSION, idle_prompt=EventKind.PAUSE
)
UNMARKED_SUBAGENT_TOOL = "invoke_agent"
_SHELL_TOOLS = ("bash", "powershell", "run_shell_command")
_WRITE_TOOLS = (
    "write",
    "edit",
    "multiedit",
    "notebookedit",
    "create",
    "write_file",
    "replace",
    "apply_patch",
)
_PATH_KEYS = ("file_path", "filePath", "notebook_path", "path")
_PATCH_MARKS = ("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ")


def _kind(name: str, payload: dict[str, Any]) -> EventKind:
    match name:
        case "Notification":
            return _NOTIFICATIONS.get(str(payload.get("notification_type")), EventKind.OTHER)
        case "BeforeTool" if payload.get("tool_name") == UNMARKED_SUBAGENT_TOOL:
            return EventKind.SUBAGENT
        case "PreCompress" if payload.get("trigger") == "manual":  # "auto" comes before every request
            return EventKind.COMPACTION
        case "PreCompact" if "timestamp" in payload:  # only Copilot CLI has no start after it
            return EventKind.COMPACTION
    return _KINDS.get(name, EventKind.OTHER)


class Event:
    def __init__(self, payload: dict[str, Any]) -> None:
        self.payload = payload
        self.name = str(payload.get("hook_event_name"))
        self.kind = _kind(self.name, payload)
        self.session = str(payload.get("session_id") or payload["sessionId"])
        self.subagent = str(payload.get("agent_id") or "")
        if self.subagent == self.session:  # Copilot CLI gives a subagent a session of its own
            self.session = str(payload.get("parent_agent_id") or self.session)
        self.folder = str(payload["cwd"])
        self.tool = str(payload.get("tool_name", "")) if self.kind == EventKind.TOOL else ""
        self.command = str(self.argument("command") or "") if self.tool.lower() in _SHELL_TOOLS else ""

    def argument(self, name: str) -> object:
        """One of the arguments of the tool call, or None."""
        arguments = self.payload.get("tool_input")
        return arguments.get(name) if isinstance(arguments, dict) else None

    def written_paths(self) -> list[str]:
        """The files that a tool for writing files was given."""
        if self.tool.lower() not in _WRITE_TOOLS or self.name == "PostToolUseFailure":
            return []
        patch = self.argument("command") or self.argument("patchText") or self.payload.get("tool_input")
        lines = patch.splitlines() if isinstance(patch, str) else []
        names = [line.partition(": ")[2] for line in lines if line.startswith(_PATCH_MARKS)]
        names += [name for key in _PATH_KEYS if isinstance(name := self.argument(key), str)]
        return [self.locate(name) for name in names]

    def locate(self, name: str) -> str:
        """A path that the run gave, as lastgood names it: a link to a file keeps its own name."""
        folder, last = os.path.split(os.path.join(self.folder, os.path.expanduser(name.replace("\0", ""))))
        return os.path.join(os.path.realpath(folder), last)
