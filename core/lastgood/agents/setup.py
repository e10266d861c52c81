"""Connect a client to lastgood in one project, and disconnect it."""

import contextlib
import json
import os
import re
import shlex
import shutil
import sys
from pathlib import Path
from typing import Any, NamedTuple

from lastgood.clients.known import CLIENTS, HOOK_MARK, Client, is_hooked
from lastgood.edit.writer import rewrite
from lastgood.files import inside, read_file
from lastgood.model.base import UserError

AGENTS_MD = "agents-md"
_OWN = "<!-- Installed by `lastgood setup`, and removed by its --remove. -->"
_SKILL = f"""---
name: write-checkpoint
description: Write or update the checkpoint from which a fresh run can continue this task. \
Use after taking on a task, before a risky action, when unsure, at the end of a stage, and before handing off.
---
{_OWN}

Write for a run that has no history and fifteen seconds to read.

- Update the task's checkpoint in place (`lastgood list` shows them). If there is none, run `lastgood new "TITLE"`.
- Read it again just before you write: the developer may have set the next step. Keep that step until it is done.
- Give the goal, one concrete next step, what is done, what to watch out for, decisions with their reasons, and dead ends.
- Record what you verified, not what you attempted or intend. Write "not tested" where that is so.
- Back each claim with something that can be followed: path:line, a commit, a command and its result.
  `lastgood run -- COMMAND` runs a check and records it.
- Take dates from `date`, and put one on whatever can change: test results, branch state, services, approvals.
- Leave out transcripts, credentials and personal data.

Then confirm in one line: the file, and the next step.
"""
_BLOCK = """<!-- lastgood:start -->
## Checkpoints
When starting, and after losing context, run `lastgood brief` and inspect the project before editing.
Update the checkpoint at the end of each stage and before handing off: what you verified and how, one concrete
next step, and what to watch out for. Read it again before writing, and keep a next step that the developer set.
Then run `lastgood check`, and either check again or mark as unverified whatever it doubts.
<!-- lastgood:end -->
"""


class FileChange(NamedTuple):
    name: str
    before: str | None
    after: str | None


def hook_command() -> str:
    """It must not fail even when lastgood is gone: some clients block on any status but 0."""
    own = os.path.join(os.path.dirname(sys.executable), "lastgood")
    found = shutil.which("lastgood")
    lasting = found is not None and os.path.dirname(found) != os.path.dirname(
        own
    )  # not just an activated environment
    folder = "" if lasting or not os.path.exists(own) else shlex.quote(os.path.dirname(own) + os.sep)
    return f"{folder}{HOOK_MARK} 2>/dev/null || true"


def _content(root: Path, name: str) -> str | None:
    path = root / name
    if not inside(path.resolve(), root):
        raise UserError(f"{name} is a link that leaves the project; nothing was changed")
    try:
        return read_file(path)[0].decode() if os.path.lexists(path) else None
    except (UserError, UnicodeDecodeError) as error:
        raise UserError(f"cannot read {name}: {error}; nothing was changed") from None


def _with_hooks(name: str, text: str | None, client: Client, remove: bool) -> str | None:
    def is_ours(handler: Any) -> bool:
        return HOOK_MARK in str(handler.get("command"))

    source = (text or "").lstrip("\ufeff").strip() or "{}"
    try:
        settings = json.loads(source)
        hooks = settings.setdefault("hooks", {})
        for event in [*hooks] if remove else client.events:
            groups = hooks.setdefault(event, [])
            ours = [handler for group in groups for handler in group.get("hooks", []) if is_ours(handler)]
            if remove and ours:
                kept = [
                    group | {"hooks": [h for h in group.get("hooks", []) if not is_ours(h)]}
                    for group in groups
                ]
                hooks[event] = [group for group in kept if group["hooks"]]
                if not hooks[event]:
                    del hooks[event]
            elif ours:
                ours[0]["command"] = hook_command()
            elif not remove:  # last, because Codex knows approved hooks by their position
                groups.append(
                    {"hooks": [{"type": "command", "command": hook_command(), "timeout": client.timeout}]}
                )
    except json.JSONDecodeError as error:
        raise UserError(
            f"{name}: line {error.lineno}: not valid JSON: {error.msg.lower()}; nothing was changed"
        ) from None
    except AttributeError, TypeError, RecursionError:
        raise UserError(
            f"{name}: its hooks are not laid out as {client.title} expects; nothing was changed"
        ) from None
    if not hooks and (HOOK_MARK in source or "hooks" not in json.loads(source)):
        del settings["hooks"]
    if settings == json.loads(source):
        return text
    indent = re.search(r"\n([ \t]+)\S", source)
    new = json.dumps(settings, indent=indent[1] if indent else 2, ensure_ascii=False) + "\n" * (
        text is None or text.endswith("\n")
    )
    return new.replace("\n", "\r\n" if "\r\n" in source else "\n") if settings else None


def _with_block(text: str | None, remove: bool) -> str | None:
    end = "\r\n" if "\r\n" in (text or "") else "\n"
    block = _BLOCK.replace("\n", end)
    marked = re.search(r"(?s)(\r?\n)?(<!-- lastgood:start -->.*?<!-- lastgood:end -->(?:\r?\n)?)", text or "")
    if text and marked:
        start, new = (marked.start(), "") if remove else (marked.start(2), block)
        return text[:start] + new + text[marked.end() :] or None
    return text if remove else f"{text}{end}{block}" if text else block


def plan(root: Path, name: str, remove: bool) -> list[FileChange]:
    """What setup would change."""
    changes = []
    if client := CLIENTS.get(name):
        before = _content(root, client.settings)
        changes.append(
            FileChange(client.settings, before, _with_hooks(client.settings, before, client, remove))
        )
        skill = f"{client.skills}/write-checkpoint/SKILL.md"
        before = _content(root, skill)
        shared = any(
            other is not client and other.skills == client.skills and is_hooked(other, root)
            for other in CLIENTS.values()
        )
        if (before is None or _OWN in before) and not (remove and shared):
            changes.append(FileChange(skill, before, None if remove else _SKILL))
    # Gemini CLI gives no sign when it compresses by itself, so its instructions point the way back.
    if pointer := {AGENTS_MD: "AGENTS.md", "gemini": "GEMINI.md"}.get(name):
        before = _content(root, pointer)
        changes.append(FileChange(pointer, before, _with_block(before, remove)))
    return [change for change in changes if change.before != change.after]


def carry_out(root: Path, change: FileChange) -> None:
    path = root / change.name

    def transform(data: bytes | None) -> bytes:
        if data != (None if change.before is None else change.before.encode()):
            raise UserError(f"{change.name} changed in the meantime: run setup again")
        return (change.after or "").encode()

    rewrite(path, transform, lambda _: False)
    if change.after is None:
        os.unlink(path)
        with contextlib.suppress(OSError):
            while (path := path.parent) != root:
                os.rmdir(path)
