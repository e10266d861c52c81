"""What the commands on history share."""

import os
from pathlib import Path

from lastgood.files import inside
from lastgood.history.changes import word_changes
from lastgood.model.checkpoint import ROLE_TITLES, Checkpoint, Entry
from lastgood.model.memory import Change
from lastgood.project.catalog import Project
from lastgood.project.timeline import LAST_GOOD, SUGGESTED, History
from lastgood.secrets.redact import Redactor
from lastgood_tui.cli.choosing import NoneFound, choose, open_project
from lastgood_tui.cli.output import paint

REVISION_HELP = f"an id from `history`, {LAST_GOOD} or {SUGGESTED}"

_WORD_FORMS = frozendict({" ": ("{}", ""), "-": ("[-{}-]", "removed"), "+": ("{{+{}+}}", "added")})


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


def print_changes(changed: tuple[Change, ...], old: Checkpoint, new: Checkpoint) -> None:
    redactor = old.redactor | new.redactor
    for role, title in ROLE_TITLES.items():
        here = [change for change in changed if (entry := change.new or change.old) and entry.role == role]
        if here:
            print(paint(title, "bold"))
        for change in here:
            print(f"  {_describe(change, redactor)}")


def _text(entry: Entry | None, redactor: Redactor) -> str:
    return " ".join(redactor.mask(entry.full).split()) if entry else ""


def _describe(change: Change, redactor: Redactor) -> str:
    old, new = _text(change.old, redactor), _text(change.new, redactor)
    if change.old is None:
        return paint(f"+ {new}", "added")
    if change.new is None:
        return paint(f"- {old}", "removed")
    runs = ((*_WORD_FORMS[mark], words.strip()) for mark, words in word_changes(old, new))
    text = " ".join(paint(form.format(words), style) for form, style, words in runs)
    if change.kind == "moved":
        return f"> {text}" + paint(f" (from {ROLE_TITLES[change.old.role]})", "muted")
    if change.kind == "ticked":
        return f"~ {text}" + paint(" (ticked)" if change.new.ticked else " (unticked)", "muted")
    return f"~ {text}"
