"""What the commands on history share."""

import os
from pathlib import Path

from lastgood.files import inside
from lastgood.model.checkpoint import Checkpoint
from lastgood.project.catalog import Project
from lastgood.project.revision_text import change_lines
from lastgood.project.timeline import LAST_GOOD, SUGGESTED, History
from lastgood_tui.cli.choosing import NoneFound, choose, open_project
from lastgood_tui.cli.output import paint

REVISION_HELP = f"an id from `history`, {LAST_GOOD} or {SUGGESTED}"

_WORD_FORMS = frozendict({"word-removed": ("[-{}-]", "removed"), "word-added": ("{{+{}+}}", "added")})


def stored_paths(project: Project) -> list[Path]:
    """The project's checkpoints of which something is stored."""
    adopted = project.store.adopted(project.root)
    return [
        path
        for path in project.store.paths()
        if inside(path, project.root) or inside(path, project.memory_folder) or path in adopted
    ]


def choose_history(file: str | None, writing: bool = False) -> History:
    """The file need not exist any more."""
    try:
        inspector, chosen = choose(file, writing)
    except NoneFound:
        project = open_project(with_settings=False)
        if len(paths := stored_paths(project)) != 1:
            raise
        return History(project, paths[0])
    return History(inspector.project, chosen.path)


def is_revision(word: str) -> bool:
    """Whether an argument that may be a file or a revision is a revision."""
    return not os.path.lexists(word) and (
        word in (LAST_GOOD, SUGGESTED) or not word.strip("0123456789abcdef")
    )


def _painted(text: str, style: str) -> str:
    """Changed words get brackets too, for output without colour."""
    form, style = _WORD_FORMS.get(style, ("{}", style))
    return paint(form.format(text), style)


def print_changes(old: Checkpoint, new: Checkpoint) -> None:
    for margin, cells in change_lines(old, new):
        indent = "  " if margin[0] else ""
        print(indent + "".join(_painted(*cell) for cell in (margin, *cells)))
