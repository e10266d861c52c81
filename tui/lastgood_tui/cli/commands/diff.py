"""`lastgood diff`"""

import os
import re
from argparse import Namespace

from lastgood.files import shown_path
from lastgood.history.changes import changes
from lastgood.model.base import UserError
from lastgood.model.checkpoint import Entry
from lastgood.project.recording import LAST_GOOD
from lastgood.secrets.redact import mask
from lastgood_tui.cli.arguments import FILE, JSON, Command, value
from lastgood_tui.cli.choosing import report_store
from lastgood_tui.cli.output import note, print_json
from lastgood_tui.cli.revisions import choose_history, print_changes


def _side(entry: Entry | None) -> dict[str, object] | None:
    return {"role": entry.role, "text": mask(entry.text, entry.label), "line": entry.line} if entry else None


def run(options: Namespace) -> None:
    file, names = options.file, options.revisions
    if file and not os.path.lexists(file) and re.fullmatch(f"[0-9a-f]+|{LAST_GOOD}", file):
        file, names = None, [file, *names]
    if len(names) > 2:
        raise UserError("give at most two revisions")
    history = choose_history(file)
    new = (
        history.checkpoint(history.find(names[1]))
        if len(names) == 2
        else history.project.load(history.path).require()
    )
    old = history.find(names[0]) if names else history.before(new.data)
    changed = changes(history.checkpoint(old), new) if old else ()
    if options.json:
        print_json(
            [{"kind": change.kind, "old": _side(change.old), "new": _side(change.new)} for change in changed]
        )
    elif changed:
        print_changes(changed)
    else:
        note(
            f"No entry differs from revision {old.id}"
            if old
            else f"{shown_path(history.path)} has no earlier revision"
        )
    report_store(history.project)


COMMAND = Command(
    summary="compare revisions by meaning",
    arguments=[FILE, value("revisions", "REV", "from, and to (default: the last change)", nargs="*"), JSON],
    run=run,
)
