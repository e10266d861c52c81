"""`lastgood history`"""

import sys
from argparse import Namespace

from lastgood.files import shown_path
from lastgood.formatting import iso
from lastgood.model.revision import SeenCheck
from lastgood.project.revision_text import timeline_cells
from lastgood.project.timeline import History, TimelineRow
from lastgood_tui.cli.arguments import FILE, JSON, Command, value
from lastgood_tui.cli.choosing import report_store
from lastgood_tui.cli.output import note, print_json, print_table, say
from lastgood_tui.cli.revisions import choose_history

_COLUMNS = ("rev", "time", "by", "verdict", "last check", "change", "code", "", "step")


def _check_json(check: SeenCheck) -> dict[str, object]:
    time = iso(check.time, "seconds")
    return {"command": check.command, "passed": check.passed, "time": time, "on_its_code": check.on_its_code}


def _row_json(row: TimelineRow, is_suggested: bool) -> dict[str, object]:
    revision = row.revision
    return {
        "id": revision.id,
        "time": iso(revision.time, "seconds"),
        "commit": revision.commit,
        "author": revision.author,
        "last_good": revision.last_good,
        "suggested": is_suggested,
        "step": row.step or None,
        "verdict": row.verdict,
        "last_check": _check_json(row.last_check) if row.last_check else None,
        "change": {"entries": row.entries_changed, "files": row.files_changed},
        "code": row.code,
    }


def _print_timeline(history: History) -> None:
    suggested = history.suggested
    header = [[(title, "muted") for title in _COLUMNS]] if sys.stdout.isatty() else []
    print_table([*header, *(timeline_cells(row, row.revision == suggested) for row in history.rows)])
    if suggested and not suggested.last_good:
        note(
            f"Suggested last good: {suggested.id}, the newest whose checks passed on its code, with no error. "
            f"`lastgood history --mark {suggested.id}` keeps it."
        )


def run(options: Namespace) -> None:
    history = choose_history(options.file, writing=bool(options.mark))
    if options.mark:
        revision = history.find(options.mark)
        history.mark_last_good(revision)
        say(f"Revision {revision.id} of {shown_path(history.path)} is now the last good one")
    elif options.json:
        suggested = history.suggested
        print_json([_row_json(row, row.revision == suggested) for row in history.rows])
    elif history.revisions:
        _print_timeline(history)
    else:
        note(f"{shown_path(history.path)} has no revisions yet: the app, edits and hooks keep them")
    report_store(history.project)


COMMAND = Command(
    summary="list a checkpoint's revisions, and suggest the last good one",
    arguments=[FILE, JSON, value("--mark", "REV", "mark a revision as last good")],
    run=run,
)
