"""`lastgood restore`"""

from argparse import Namespace

from lastgood.files import shown_path
from lastgood.formatting import moment
from lastgood.history.changes import changes
from lastgood.project.edits import Editor
from lastgood_tui.cli.arguments import FILE, YES, Command, value
from lastgood_tui.cli.choosing import report_store
from lastgood_tui.cli.output import confirm, paint
from lastgood_tui.cli.revisions import choose_history, print_changes


def run(options: Namespace) -> None:
    history = choose_history(options.file, writing=True)
    revision, name = history.find(options.revision), shown_path(history.path)
    data, present = history.content(revision), history.project.load(history.path).checkpoint
    if present and not options.yes:
        print_changes(changes(present, history.checkpoint(revision)))
    confirm(f"Restore {name} to revision {revision.id} of {moment(revision.time)}?", options.yes)
    Editor(history.project).restore(history.path, data)
    code = f" The code was at {revision.commit[:7]} then, and is untouched." if revision.commit else ""
    print(paint(f"Restored {name}; what it held is kept in its history.{code}"))
    report_store(history.project)


COMMAND = Command(
    summary="bring a revision back",
    arguments=[FILE, value("revision", "REV", "an id from `history`, or last-good"), YES],
    run=run,
    intermixed=False,
)
