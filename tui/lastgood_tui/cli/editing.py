"""What the commands that edit share."""

import os
import sys

from lastgood.edit.intents import Intent
from lastgood.files import shown_path
from lastgood.model.base import UserError
from lastgood.model.revision import Author
from lastgood.model.task import LoadedFile
from lastgood.project.catalog import Project
from lastgood.project.edits import Editor
from lastgood_tui.cli.choosing import report_store


def given_text(given: str) -> str:
    return (sys.stdin.buffer.read() if given == "-" else os.fsencode(given)).decode(errors="surrogateescape")


def apply_intent(project: Project, found: LoadedFile, intent: Intent, author: Author) -> None:
    found.require()
    try:
        Editor(project).apply(found.path, intent, author)
    except UserError as refusal:
        raise UserError(f"{shown_path(found.path)}: {refusal}") from None
    report_store(project)
