"""`lastgood list`"""

import time
from argparse import Namespace

from lastgood.formatting import clip, span
from lastgood.project.inspector import Inspector
from lastgood.secrets.redact import mask
from lastgood_tui.cli.arguments import JSON, PATHS, Command
from lastgood_tui.cli.choosing import NoneFound, open_project, report_store
from lastgood_tui.cli.json_fields import summary_json
from lastgood_tui.cli.output import note, print_json, print_table


def run(options: Namespace) -> None:
    project = open_project(*options.paths)
    inspector, founds = Inspector(project), project.survey(worktrees=True)
    places = inspector.places(founds)
    founds.sort(key=lambda found: places[found.path].order())
    # The table gives a verdict only for a checkpoint that is in play.
    judged = [f for f in founds if options.json or inspector.status(f, places[f.path]) == "active"]
    reports = inspector.findings(judged, places, inspector.brisk)
    rows = [
        summary_json(found, reports.get(found.path))
        | ({} if found.path in reports else {"status": places[found.path].status})
        | ({"problem": found.problem} if found.problem else {})
        for found in founds
    ]
    if options.json:
        print_json(rows)
    elif not rows:
        note(str(NoneFound(project)))
    else:
        print_table(
            [
                (row["verdict"], row["verdict"]) if row["status"] == "active" else (row["status"], "muted"),
                (
                    span(time.time() - inspector.committed.get(found.path, found.written)).rjust(4)
                    if found.written
                    else "",
                    "muted",
                ),
                (row["path"], "accent"),
                (found.problem, "error") if found.problem else (clip(mask(row["title"]), 60), ""),
            ]
            for row, found in zip(rows, founds, strict=True)
        )
    report_store(project)


COMMAND = Command(
    summary="list the checkpoints, newest first, with verdicts", arguments=[PATHS, JSON], run=run
)
