"""What `brief` and `resume` share."""

from argparse import Namespace
from pathlib import Path

from lastgood.model.report import Report
from lastgood.project.timeline import History
from lastgood_tui.cli.choosing import choose, report_store


def chosen_report(options: Namespace, launching: bool) -> tuple[Report, Path, str]:
    inspector, file = choose(options.file, writing=launching)
    if options.revision:
        history = History(inspector.project, file.path)
        revision = history.find(options.revision)
        return history.report(inspector, revision), file.root, revision.id
    report = inspector.full(file)
    report_store(inspector.project)
    return report, file.root, ""
