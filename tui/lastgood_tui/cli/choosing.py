"""Which checkpoint a command is about."""

import sys
from pathlib import Path

from lastgood.base import UserError
from lastgood.files import shown_path
from lastgood.model.task import LoadedFile
from lastgood.project.catalog import Project
from lastgood.project.inspector import Inspector
from lastgood_tui.cli.output import ask, note

_LISTED, _EXPLAINED = 20, 3


class NoneFound(UserError):
    def __init__(self, project: Project) -> None:
        message = f'no checkpoint in {project.places_looked()[0]}; `lastgood new "TITLE"` starts one'
        for path in project.candidates(deep=False)[0][:_EXPLAINED]:
            message += (
                f"\n  {shown_path(path)} was skipped, because {project.load(path).reason}; name it to use it"
            )
        super().__init__(message)


def open_project(*paths: str | None, with_settings: bool = True) -> Project:
    project = Project(Path.cwd(), [path for path in paths if path])
    for problem in project.settings.problems if with_settings else ():
        note(f"lastgood: {problem}")
    return project


def choose(name: str | None, writing: bool = False) -> tuple[Inspector, LoadedFile]:
    """The named file, else the task in use. A command that writes or launches asks, where several are."""
    project = open_project(name)
    inspector = Inspector(project)
    if project.named:
        return inspector, project.load(project.named[0])
    paths = project.candidates()[0]
    files = project.current(paths) or project.recognised(paths)
    if not files:
        raise NoneFound(project)
    if len(files) == 1:
        return inspector, files[0]
    places = inspector.places(files)
    files.sort(key=lambda file: places[file.path].order())
    in_use = [file for file in files if places[file.path].in_use]
    return inspector, _ask_which(in_use) if writing and len(in_use) > 1 else files[0]


def _ask_which(files: list[LoadedFile]) -> LoadedFile:
    names = [shown_path(file.path) for file in files[:_LISTED]]
    if not sys.stdin.isatty():
        raise UserError("\n  ".join([f"{len(files)} checkpoints are in use; name one:", *names]))
    listed = "\n".join(f"  {number}  {name}" for number, name in enumerate(names, 1))
    answer = ask(f"{listed}\nWhich checkpoint?")
    if not (answer.isdecimal() and 0 < int(answer) <= len(files)):
        raise UserError("nothing was done")
    return files[int(answer) - 1]


def report_store(project: Project) -> None:
    if project.store.problem:
        note(f"lastgood: {project.store.problem}")
