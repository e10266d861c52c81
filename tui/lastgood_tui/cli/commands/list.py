"""`lastgood list`"""

import time
from argparse import Namespace

from lastgood.files import shown_path
from lastgood.formatting import clip, span
from lastgood.model.report import Report
from lastgood.model.task import LoadedFile, Place, Status
from lastgood.project.inspector import Inspector
from lastgood_tui.cli.arguments import JSON, PATHS, Command
from lastgood_tui.cli.choosing import NoneFound, open_project, report_store
from lastgood_tui.cli.json_fields import summary_json
from lastgood_tui.cli.output import Cell, note, print_json, print_table


def run(options: Namespace) -> None:
    project = open_project(*options.paths)
    inspector = Inspector(project)
    inspector.repositories.start(project.root)
    files = project.survey(worktrees=True)
    places = inspector.places(files)
    tasks = [file for file in files if not places[file.path].follows or file.path in project.named]
    tasks.sort(key=lambda file: places[file.path].order())
    inspector.expect(tasks, places)
    rows = []
    for file in tasks:
        place = places[file.path]
        # The table gives no verdict on a finished or archived checkpoint.
        is_judged = file.checkpoint and (options.json or inspector.status(file, place) == Status.ACTIVE)
        rows.append((file, place, inspector.listed(file, place, hints=True) if is_judged else None))
    if options.json:
        print_json([summary_json(*row) for row in rows])
    elif rows:
        print_table(_cells(*row, inspector.committed.get(row[0].path, row[0].written)) for row in rows)
    else:
        note(str(NoneFound(project)))
    report_store(project)


def _cells(file: LoadedFile, place: Place, report: Report | None, written: float) -> list[Cell]:
    if file.checkpoint is None:
        state, title = ("unreadable", "error"), (file.problem, "error")
    else:
        state = (report.verdict, report.verdict) if report else (place.status, "muted")
        title = (clip(file.checkpoint.redactor.mask(file.checkpoint.title), 60), "")
    return [
        state,
        (span(time.time() - written).rjust(4) if written else "", "muted"),
        (f"{place.progress.done}/{place.progress.total}" if place.progress else "", ""),
        (shown_path(file.path), "accent"),
        title,
    ]


COMMAND = Command(summary="list the tasks, with progress and verdicts", arguments=[PATHS, JSON], run=run)
