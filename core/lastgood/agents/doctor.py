"""Whether a fresh run of each client would get the checkpoint."""

import shutil
from pathlib import Path
from typing import NamedTuple

from lastgood.agents.run import in_play
from lastgood.clients.client import Client, Obstacle
from lastgood.clients.known import CLIENTS
from lastgood.clients.loading import pointer
from lastgood.files import from_home, read_text, relative
from lastgood.formatting import some
from lastgood.model.base import UserError
from lastgood.model.task import LoadedFile, Place
from lastgood.project.catalog import Project
from lastgood.project.inspector import Inspector


class Diagnosis(NamedTuple):
    client: str
    loads: bool
    checkpoint: str | None
    detail: str
    fix: str


class _Hooks(NamedTuple):
    events: set[str]  # that reach lastgood
    obstacle: Obstacle | None  # in the way of some others
    setup: str  # the command that renews them


def _examine(client: Client, path: Path, root: Path, here: Path) -> _Hooks:
    setup = f"lastgood setup {client.name}{' --user' if path == client.user_settings() else ''}"
    try:
        programs = client.hooks_in(read_text(path))
    except UserError as error:
        return _Hooks(
            set(), Obstacle(f"it cannot load {from_home(path)}: {error}", "correct that file"), setup
        )
    if not all(shutil.which(program) for program in programs.values() if program):
        return _Hooks(set(), Obstacle("its hook cannot find lastgood", setup), setup)
    obstacle = client.obstacle(path, root, here)
    return _Hooks(set() if obstacle else set(programs), obstacle, setup)


def _hooks(client: Client, root: Path, here: Path) -> _Hooks:
    """What the hooks in all of a client's settings files come to."""
    each = [_examine(client, path, root, here) for path in client.hook_files(root)]
    return _Hooks(
        events={event for hooks in each for event in hooks.events},
        obstacle=next((hooks.obstacle for hooks in each if hooks.obstacle), None),
        setup=each[0].setup if each else f"lastgood setup {client.name}",
    )


def _with_hooks(client: Client, names: list[str], own: list[str]) -> Diagnosis:
    if len(own) == 1:
        return Diagnosis(client.name, True, own[0], f"its hook gives a brief of {own[0]}", "")
    if own:
        detail = f"its hook lists the {len(names)} active checkpoints"
    else:
        detail = f"its hook only offers {some(names)}, which this worktree inherited"
    return Diagnosis(
        client.name, True, None, detail, f"lastgood resume {client.name} FILE, to start with one"
    )


def _without_hooks(client: Client, tasks: list[LoadedFile], root: Path, setup: str) -> Diagnosis:
    instructions = client.instructions(root)
    for task in tasks:
        if source := pointer(instructions, task.path, root):
            name = relative(task.path, root)
            detail = f"{source} points to {name}, but no hook will bring it your edits"
            return Diagnosis(client.name, True, name, detail, setup)
    return Diagnosis(client.name, False, None, f"nothing sends it to {relative(tasks[0].path, root)}", setup)


def _diagnose(
    client: Client, root: Path, tasks: list[LoadedFile], places: dict[Path, Place], here: Path
) -> Diagnosis:
    hooks = _hooks(client, root, here)
    is_hooked = "SessionStart" in hooks.events
    if hooks.obstacle and not is_hooked:
        return Diagnosis(client.name, False, None, hooks.obstacle.cause, hooks.obstacle.fix)
    if not tasks:
        fix = 'lastgood new "TITLE"' if is_hooked else f'lastgood new "TITLE", and {hooks.setup}'
        result = Diagnosis(client.name, False, None, "no checkpoint has been active in the last 14 days", fix)
    elif is_hooked:
        own = [relative(task.path, root) for task in tasks if not places[task.path].inherited]
        result = _with_hooks(client, [relative(task.path, root) for task in tasks], own)
    else:
        result = _without_hooks(client, tasks, root, hooks.setup)
    if is_hooked and (missing := [event for event in client.events if event not in hooks.events]):
        detail = f"{result.detail}; its set-up is out of date, with no hook for {some(missing)}"
        return result._replace(detail=detail, fix=hooks.setup)
    return result


def diagnose(project: Project, here: Path) -> list[Diagnosis]:
    inspector, files = Inspector(project), project.survey()
    places = inspector.places(files)
    tasks = in_play(files, places, inspector.clock())
    return [_diagnose(client, project.root, tasks, places, here.resolve()) for client in CLIENTS.values()]
