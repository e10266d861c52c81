"""Which checkpoint a command is about."""

import sys
from pathlib import Path

from lastgood.files import absolute, shown_path
from lastgood.model.base import UserError
from lastgood.model.task import LoadedFile
from lastgood.project.catalog import Project
from lastgood.project.inspector import Inspector
from lastgood_tui.cli.output import ask, note


class NoneFound(UserError):
    def __init__(self, project: Project) -> None:
        super().__init__(f'no checkpoint in {project.places_looked()[0]}; `lastgood new "TITLE"` starts one')


def open_project(*paths: str | None, with_settings: bool = True) -> Project:
    project = Project(Path.cwd(), [path for path in paths if path])
    for problem in project.settings.problems if with_settings else ():
        note(f"lastgood: {problem}")
    return project


def choose(file: str | None, writing: bool = False) -> tuple[Inspector, LoadedFile]:
    """The named file, else the newest. A command that writes or launches asks, where several are in use."""
    project = open_project(file)
    inspector = Inspector(project)
    if file and not project.folders:
        return inspector, project.load(absolute(file))
    founds = project.survey()
    if not founds:
        raise NoneFound(project)
    if len(founds) == 1:
        return inspector, founds[0]
    places = inspector.places(founds)
    founds.sort(key=lambda found: places[found.path].order())
    in_use = [found for found in founds if places[found.path].order()[:2] == (False, False)]
    if not writing or len(in_use) < 2:
        return inspector, founds[0]
    listed = "\n".join(f"  {number}  {shown_path(found.path)}" for number, found in enumerate(in_use[:20], 1))
    if not sys.stdin.isatty():
        raise UserError(f"{len(in_use)} checkpoints are in use; name one:\n{listed}")
    answer = ask(f"{listed}\nWhich checkpoint?")
    if not (answer.isdecimal() and 0 < int(answer) <= len(in_use)):
        raise UserError("nothing was done")
    return inspector, in_use[int(answer) - 1]


def report_store(project: Project) -> None:
    if project.store.problem:
        note(f"lastgood: {project.store.problem}")
