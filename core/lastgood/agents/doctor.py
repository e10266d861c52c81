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
    """Those in one settings file."""

    events: set[str]
    obstacle: Obstacle | None


def _examine(client: Client, path: Path, root: Path, here: Path, setup: str) -> _Hooks:
    try:
        programs = client.hooks_in(read_text(path))
    except UserError as error:
        return _Hooks(set(), Obstacle(f"it cannot load {from_home(path)}: {error}", "correct that file"))
    if not all(shutil.which(program) for program in programs.values() if program):
        return _Hooks(set(programs), Obstacle("its hook cannot find lastgood", setup))
    return _Hooks(set(programs), client.obstacle(path, root, here))


def _with_hooks(client: Client, tasks: list[LoadedFile], places: dict[Path, Place], root: Path) -> Diagnosis:
    names = [relative(task.path, root) for task in tasks]
    own = [relative(task.path, root) for task in tasks if not places[task.path].inherited]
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
    paths = client.hook_files(root)
    setup = f"lastgood setup {client.name}{' --user' if paths == [client.user_settings()] else ''}"
    each = [_examine(client, path, root, here, setup) for path in paths]
    is_hooked = any("SessionStart" in hooks.events and not hooks.obstacle for hooks in each)
    obstacles = [hooks.obstacle for hooks in each if hooks.obstacle]
    if obstacles and not is_hooked:
        result = Diagnosis(client.name, False, None, obstacles[0].cause, obstacles[0].fix)
    elif not tasks:
        fix = 'lastgood new "TITLE"' if is_hooked else f'lastgood new "TITLE", and {setup}'
        result = Diagnosis(
            client.name, False, None, "there is no active checkpoint from the last 14 days", fix
        )
    elif is_hooked:
        result = _with_hooks(client, tasks, places, root)
    else:
        result = _without_hooks(client, tasks, root, setup)
    return _noting_old_setup(result, client, each, root, setup)


def _noting_old_setup(
    result: Diagnosis, client: Client, each: list[_Hooks], root: Path, setup: str
) -> Diagnosis:
    installed = {event for hooks in each for event in hooks.events}
    missing = [event for event in client.events if event not in installed]
    if not (installed and missing):
        return result
    cause = "its set-up is out of date"
    if client.name != "claude" and all(".claude" in path.parts[-2:] for path in client.hook_files(root)):
        cause = "it runs only the hooks of Claude Code"
    detail = f"{result.detail}; {cause}, with no hook for {some(missing)}"
    return result._replace(
        detail=detail, fix=setup if result.loads or setup in result.fix else f"{setup}; then {result.fix}"
    )


def diagnose(project: Project, here: Path) -> list[Diagnosis]:
    inspector, files = Inspector(project), project.survey()
    places = inspector.places(files)
    tasks = in_play(files, places, inspector.clock())
    return [_diagnose(client, project.root, tasks, places, here.resolve()) for client in CLIENTS.values()]
