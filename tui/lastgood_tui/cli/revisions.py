"""What the commands on history share."""

from pathlib import Path

from lastgood.files import inside
from lastgood.history.changes import word_changes
from lastgood.model.checkpoint import ROLE_TITLES
from lastgood.model.memory import Change
from lastgood.project.catalog import Project
from lastgood.project.recording import History
from lastgood.secrets.redact import mask
from lastgood_tui.cli.choosing import NoneFound, choose, open_project
from lastgood_tui.cli.output import paint


def stored_paths(project: Project) -> list[Path]:
    return [
        path
        for path in project.store.paths()
        if inside(path, project.root) or inside(path, project.memory_folder)
    ]


def choose_history(file: str | None, writing: bool = False) -> History:
    """The file need not exist any more."""
    try:
        inspector, found = choose(file, writing)
    except NoneFound:
        project = open_project(with_settings=False)
        if len(paths := stored_paths(project)) != 1:
            raise
        return History(project, paths[0])
    return History(inspector.project, found.path)


def print_changes(changed: tuple[Change, ...]) -> None:
    for role, title in ROLE_TITLES.items():
        here = [change for change in changed if (entry := change.new or change.old) and entry.role == role]
        if here:
            print(paint(title, "bold"))
        for change in here:
            old, new = (
                " ".join(mask(entry.full).split()) if entry else "" for entry in (change.old, change.new)
            )
            if change.old and change.new:
                forms = {" ": ("{}", ""), "-": ("[-{}-]", "removed"), "+": ("{{+{}+}}", "added")}
                text = " ".join(
                    paint(forms[mark][0].format(words.strip()), forms[mark][1])
                    for mark, words in word_changes(old, new)
                )
                how = {
                    "moved": f" (from {ROLE_TITLES[change.old.role]})",
                    "ticked": " (ticked)" if change.new.ticked else " (unticked)",
                }
                print(
                    f"  {'>' if change.kind == 'moved' else '~'} {text}"
                    + paint(how.get(change.kind, ""), "muted")
                )
            else:
                print(paint(f"  + {new}", "added") if change.new else paint(f"  - {old}", "removed"))
