"""What `brief` and `resume` share."""

from argparse import Namespace
from pathlib import Path

from lastgood.model.report import Report
from lastgood.project.recording import History
from lastgood_tui.cli.choosing import choose, report_store


def chosen_report(options: Namespace, launching: bool) -> tuple[Report, Path, str]:
    inspector, found = choose(options.file, writing=launching)
    if options.revision:
        history = History(inspector.project, found.path)
        revision = history.find(options.revision)
        return history.report(inspector, revision), found.root, revision.id
    report = inspector.full(found)
    report_store(inspector.project)
    return report, found.root, ""
