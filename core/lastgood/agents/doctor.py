"""Whether a fresh run of each client would get the checkpoint."""

import os
import re
import shlex
import shutil
from pathlib import Path
from typing import NamedTuple

from lastgood.agents.hook import in_play
from lastgood.clients.known import CLIENTS, HOOK_MARK, Client, instructions, is_hooked, pointer
from lastgood.files import read_text, relative
from lastgood.model.task import LoadedFile
from lastgood.project.catalog import Project
from lastgood.project.inspector import Inspector


class Diagnosis(NamedTuple):
    client: str
    loads: bool
    checkpoint: str | None
    detail: str
    fix: str


def _obstacle(client: Client, root: Path, here: Path) -> tuple[str, str] | None:
    """What keeps installed hooks from running, and the remedy."""
    settings = read_text(root / client.settings)
    command = re.search(rf'"([^"]*){HOOK_MARK}', settings)
    if command and not shutil.which(shlex.split(f"{command[1]}lastgood")[-1]):
        return "its hook cannot find lastgood", f"lastgood setup {client.name}"
    if re.search(r'"disableAllHooks"\s*:\s*true', settings):
        return "all its hooks are switched off", f"remove disableAllHooks from {client.settings}"
    if client.name == "codex":
        config = read_text(
            Path(os.environ.get("CODEX_HOME") or os.path.expanduser("~/.codex"), "config.toml")
        )
        if f"{os.path.join(root, client.settings)}:session_start" not in config:
            return "its hooks are not approved yet", "start codex here, and approve them"
    if client.name == "gemini" and here != root:
        return "it loads no hooks when started in a subfolder", "start gemini from the project's root"
    return None


def _diagnose(client: Client, project: Project, tasks: list[LoadedFile], here: Path) -> Diagnosis:
    root, hooked = project.root, is_hooked(client, project.root)
    names = [relative(task.path, root) for task in tasks]
    if hooked and (obstacle := _obstacle(client, root, here)):
        return Diagnosis(client.name, False, None, *obstacle)
    if not tasks:
        fix = 'lastgood new "TITLE"' + ("" if hooked else f", and lastgood setup {client.name}")
        return Diagnosis(client.name, False, None, "no checkpoint has been active in the last 14 days", fix)
    if hooked and len(tasks) == 1:
        return Diagnosis(client.name, True, names[0], f"its hook gives a brief of {names[0]}", "")
    if hooked:
        return Diagnosis(
            client.name,
            True,
            None,
            f"its hook lists the {len(tasks)} active checkpoints",
            f"lastgood resume {client.name} FILE, for one of them",
        )
    texts = instructions(client, root)
    for task, name in zip(tasks, names, strict=True):
        if source := pointer(texts, task.path, root):
            return Diagnosis(
                client.name,
                True,
                name,
                f"{source} points to {name}, but no hook will bring it your edits",
                f"lastgood setup {client.name}",
            )
    return Diagnosis(
        client.name, False, None, f"nothing sends it to {names[0]}", f"lastgood setup {client.name}"
    )


def diagnose(project: Project, here: Path) -> list[Diagnosis]:
    tasks = in_play(Inspector(project), project.survey())
    return [_diagnose(client, project, tasks, here) for client in CLIENTS.values()]
