"""`lastgood new`"""

import time
from argparse import Namespace
from pathlib import Path

from lastgood.base import UserError
from lastgood.files import absolute, shown_path
from lastgood.project.catalog import Project
from lastgood.project.edits import Editor
from lastgood.project.templates import new_content, new_path
from lastgood.settings import PROJECT_FILE
from lastgood_tui.cli.arguments import Command, flag, value
from lastgood_tui.cli.choosing import open_project
from lastgood_tui.cli.editing import given_text
from lastgood_tui.cli.output import note, say


def _unused_path(project: Project, title: str, suffix: str) -> Path:
    path = new_path(project.root, title, suffix)
    for file in project.recognised(project.candidates(deep=False)[0]):
        is_beside = file.path.parent == project.root and file.path != path
        if is_beside and file.checkpoint and file.checkpoint.title == title:
            raise UserError("a checkpoint with this title exists already; see `lastgood list`")
    return path


def run(options: Namespace) -> None:
    project, title, suffix = open_project(), given_text(options.title), ".toml" if options.toml else ".md"
    path = absolute(options.named) if options.named else _unused_path(project, title, suffix)
    Editor(project).create(path, new_content(title, path, time.time()))
    say(shown_path(path))
    if options.named and not (path in project.candidates()[0] and project.recognised([path])):
        note(
            f"lastgood will not find this file by itself: name it in commands, or add it to `places` in {PROJECT_FILE}"
        )


COMMAND = Command(
    summary="start a checkpoint",
    arguments=[
        value("title", "TITLE", "what the task is"),
        flag("--toml", "write TOML, not Markdown"),
        value("--file", "FILE", "where to write it", dest="named"),
    ],
    run=run,
)
