"""Which checkpoint a command is about."""

import os
import sys

from lastgood.model import Refusal
from lastgood.project.catalog import Found, Project, absolute, shown_path
from lastgood.project.inspecting import Look
from lastgood_tui.commands.output import ask, note


class NoneFound(Refusal):
    def __init__(self, project: Project) -> None:
        super().__init__(f'no checkpoint in {project.places_looked()[0]}; `lastgood new "TITLE"` starts one')


def open_project(*paths: str | None, with_settings: bool = True) -> Project:
    project = Project(os.getcwd(), [path for path in paths if path])
    for problem in project.settings.problems if with_settings else ():
        note(f"lastgood: {problem}")
    return project


def choose(file: str | None, writing: bool = False) -> tuple[Look, Found]:
    """The named file, else the newest. A command that writes or launches asks, where several are in use."""
    project = open_project(file)
    look = Look(project)
    if file and not project.folders:
        return look, project.load(absolute(file))
    founds = project.survey()
    if not founds:
        raise NoneFound(project)
    if len(founds) == 1:
        return look, founds[0]
    places = look.places(founds)
    founds.sort(key=lambda found: places[found.path].order())
    in_use = [found for found in founds if places[found.path].order()[:2] == (False, False)]
    if not writing or len(in_use) < 2:
        return look, founds[0]
    listed = "\n".join(f"  {number}  {shown_path(found.path)}" for number, found in enumerate(in_use[:20], 1))
    if not sys.stdin.isatty():
        raise Refusal(f"{len(in_use)} checkpoints are in use; name one:\n{listed}")
    answer = ask(f"{listed}\nWhich checkpoint?")
    if not (answer.isdecimal() and 0 < int(answer) <= len(in_use)):
        raise Refusal("nothing was done")
    return look, in_use[int(answer) - 1]


def report_store(project: Project) -> None:
    if project.store.problem:
        note(f"lastgood: {project.store.problem}")
