"""What the commands that edit share."""

import os
import sys

from lastgood.base import UserError
from lastgood.clients.environment import inside_agent
from lastgood.files import shown_path
from lastgood.model.revision import Author
from lastgood.model.task import LoadedFile
from lastgood.project.catalog import Project
from lastgood.secrets.redact import DOTS
from lastgood_tui.cli.choosing import report_store
from lastgood_tui.cli.output import warn
lazy from lastgood.edit.intents import Intent
lazy from lastgood.project.edits import Editor, Saved


def given_text(given: str) -> str:
    """An argument, or standard input for `-`. Our own output may come back through a pipe, masks and all."""
    data = sys.stdin.buffer.read() if given == "-" else os.fsencode(given)
    text = data.decode("utf-8-sig", errors="surrogateescape")
    if DOTS in text:
        raise UserError(
            f"the text has {DOTS}, which stands for a secret; give the value, or edit the entry in the app"
        )
    return text


def author() -> Author:
    """A command that an agent runs does not speak for the developer."""
    return Author.OTHER if inside_agent() else Author.DEVELOPER


def apply_intent(project: Project, file: LoadedFile, intent: Intent) -> Saved:
    file.require()
    try:
        saved = Editor(project).apply_to_file(file.path, intent, author())
    except UserError as error:
        raise UserError(f"{shown_path(file.path)}: {error}") from None
    report_store(project)
    warn(*saved.notices)
    return saved
