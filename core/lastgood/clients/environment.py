"""What the environment says of who started this process."""

import os

RESUMED_AT = "LASTGOOD_RESUMED_AT"  # when `resume` started the client, with the brief as its first prompt
# Each is set by a client for the commands that its tools run.
_TOOL_VARIABLES = (
    "CLAUDE_CODE_CHILD_SESSION",
    "CODEX_THREAD_ID",
    "CODEX_SANDBOX",
    "GEMINI_CLI",
    "COPILOT_CLI",
    "OPENCODE",
    "CURSOR_AGENT",
    "QWEN_CODE",
)


def inside_agent() -> bool:
    """Whether an agent's tool call started this process, which then does not speak for the developer."""
    if any(os.environ.get(name) for name in _TOOL_VARIABLES):
        return True
    # An editor's terminal may have this one too. Claude Code gives its own commands no terminal.
    return bool(os.environ.get("CLAUDECODE")) and not any(map(os.isatty, (0, 1, 2)))
