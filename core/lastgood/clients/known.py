"""Where each coding client keeps its hooks, instructions and memory."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from lastgood.files import read_text, relative
from lastgood.repo.git import Git

HOOK_MARK = "lastgood hook"


class Client(NamedTuple):
    name: str
    title: str
    settings: str  # the project file that setup writes
    other_settings: tuple[str, ...]
    instructions: tuple[str, ...]
    skills: str
    events: tuple[str, ...]
    timeout: int
    launch: tuple[str, ...]  # the prompt follows
    approval: str


CLIENTS = {
    "claude": Client(
        name="claude",
        title="Claude Code",
        settings=".claude/settings.local.json",
        other_settings=(".claude/settings.json",),
        instructions=("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md"),
        skills=".claude/skills",
        events=("SessionStart", "UserPromptSubmit", "PostToolUse", "PostToolUseFailure"),
        timeout=10,
        launch=("claude",),
        approval="Claude Code runs the hooks once you have trusted this folder. Restart any open session.",
    ),
    "codex": Client(
        name="codex",
        title="Codex",
        settings=".codex/hooks.json",
        other_settings=(".codex/config.toml",),
        instructions=("AGENTS.md",),
        skills=".agents/skills",
        events=("SessionStart", "UserPromptSubmit", "PostToolUse"),
        timeout=10,
        launch=("codex",),
        approval="Start `codex` here once, trust the project and approve the hooks. "
        "Until then, `codex exec` skips them without a word.",
    ),
    "gemini": Client(
        name="gemini",
        title="Gemini CLI",
        settings=".gemini/settings.json",
        other_settings=(),
        instructions=("GEMINI.md",),
        skills=".agents/skills",
        events=("SessionStart", "BeforeAgent", "AfterTool", "PreCompress"),
        timeout=10_000,  # it counts milliseconds
        launch=("gemini", "-i"),
        approval="Gemini CLI runs the hooks in a trusted folder, when started from the project's root. "
        "It warns about them once.",
    ),
}


def is_hooked(client: Client, root: Path) -> bool:
    homes = {root, Git(root).worktrees()[0]} if client.name == "claude" else {root}
    return any(
        HOOK_MARK in read_text(home / name)
        for home in homes
        for name in (client.settings, *client.other_settings)
    )


def instructions(client: Client, root: Path) -> dict[str, str]:
    """By file name: the project instructions that the client loads."""
    texts = {name: text for name in client.instructions if (text := read_text(root / name))}
    shared = read_text(root / "AGENTS.md")
    if client.name == "claude" and (not texts or "@AGENTS.md" in "".join(texts.values())):
        texts["AGENTS.md"] = shared
    if client.name == "gemini" and "AGENTS.md" in read_text(root / client.settings):
        texts["AGENTS.md"] = shared
    if client.name == "codex" and (override := read_text(root / "AGENTS.override.md")):
        return {"AGENTS.override.md": override}
    return texts


def pointer(texts: dict[str, str], path: Path, root: Path) -> str:
    """The instructions file that sends a run to this checkpoint, if one does."""
    folder = os.path.dirname(relative(path, root))
    clues = [
        "lastgood brief",
        os.path.basename(path),
        *([f"{folder}/"] if folder not in ("", "docs", ".claude") else []),
    ]
    return next((name for name, text in texts.items() if any(clue in text for clue in clues)), "")


def claude_slug(folder: str) -> str:
    data = folder.encode("utf-16-le", "surrogatepass")
    units = [int.from_bytes(data[at : at + 2], "little") for at in range(0, len(data), 2)]
    slug = "".join(chr(unit) if unit < 128 and chr(unit).isalnum() else "-" for unit in units)
    if len(slug) <= 200:
        return slug
    total = 0
    for unit in units:
        total = (total * 31 + unit + 2**31) % 2**32 - 2**31
    total, digits = abs(total), ""
    while total:
        total, digit = divmod(total, 36)
        digits = "0123456789abcdefghijklmnopqrstuvwxyz"[digit] + digits
    return f"{slug[:200]}-{digits or 0}"


def claude_memory(root: Path) -> Path:
    """Claude Code's memory folder for a project."""
    configured = os.environ.get("CLAUDE_CONFIG_DIR")
    config = configured or os.path.expanduser("~/.claude")
    main = Git(root).worktrees()[0]
    for settings in (
        f"{main}/.claude/settings.local.json",
        f"{main}/.claude/settings.json",
        f"{config}/settings.json",
    ):
        if (text := read_text(Path(settings))) and (
            chosen := re.search(r'"autoMemoryDirectory"\s*:\s*"(~?/[^"\\]*)"', text)
        ):
            return Path(chosen[1]).expanduser()
    slug = (configured and os.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME")) or claude_slug(str(main))
    return Path(config, "projects", slug, "memory")
