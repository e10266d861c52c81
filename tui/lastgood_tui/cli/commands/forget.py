"""`lastgood forget`"""

from argparse import Namespace

from lastgood.files import shown_path
from lastgood.formatting import count
from lastgood.model.base import UserError
from lastgood_tui.cli.arguments import FILE, YES, Command, flag
from lastgood_tui.cli.choosing import open_project
from lastgood_tui.cli.output import confirm, paint
from lastgood_tui.cli.revisions import choose_history, stored_paths


def run(options: Namespace) -> None:
    if options.all:
        project = open_project()
        paths = stored_paths(project)
    else:
        history = choose_history(options.file, writing=True)
        project, paths = history.project, [history.path]
    number = count(sum(len(project.store.revisions(path)) for path in paths), "stored revision")
    what = f"{number} of {shown_path(paths[0]) if len(paths) == 1 else count(len(paths), 'checkpoint')}"
    confirm(f"Purge {what}, with drafts and marks? This cannot be undone.", options.yes)
    for path in paths:
        project.store.forget(path)
    if project.store.problem:
        raise UserError(project.store.problem)
    print(paint(f"Purged {what}. Git's history is untouched."))


COMMAND = Command(
    summary="purge what is stored of a checkpoint",
    arguments=[FILE, flag("--all", "of every checkpoint in this project"), YES],
    run=run,
)
