"""`lastgood history`"""

from argparse import Namespace

from lastgood.files import shown_path
from lastgood.formatting import iso, moment
from lastgood_tui.cli.arguments import FILE, JSON, Command, value
from lastgood_tui.cli.choosing import report_store
from lastgood_tui.cli.output import note, paint, print_json, print_table
from lastgood_tui.cli.revisions import choose_history


def run(options: Namespace) -> None:
    history = choose_history(options.file, writing=bool(options.mark))
    if options.mark:
        history.mark_last_good(history.find(options.mark))
        print(paint(f"Revision {options.mark} of {shown_path(history.path)} is now the last good one"))
    elif options.json:
        print_json(
            [
                {
                    "id": r.id,
                    "time": iso(r.time, "seconds"),
                    "commit": r.commit,
                    "author": r.author,
                    "last_good": r.last_good,
                }
                for r in history.revisions
            ]
        )
    elif not history.revisions:
        note(f"{shown_path(history.path)} has no revisions yet: the app, edits and hooks keep them")
    else:
        print_table(
            [
                (r.id, "accent"),
                (moment(r.time, "%Y-%m-%d %H:%M:%S"), ""),
                (f"code at {r.commit[:7]}" if r.commit else "", "muted"),
                ("committed" if r.is_commit else r.author, ""),
                ("last good" if r.last_good else "", "ok"),
            ]
            for r in history.revisions
        )
    report_store(history.project)


COMMAND = Command(
    summary="list a checkpoint's revisions",
    arguments=[FILE, JSON, value("--mark", "REV", "mark a revision as last good")],
    run=run,
)
