"""`lastgood brief`"""

from argparse import Namespace
from pathlib import Path

from lastgood.agents.brief import brief
from lastgood.model.report import Report
from lastgood.model.task import Status
from lastgood_tui.cli.arguments import FILE, REVISION, Command
from lastgood_tui.cli.choosing import choose, report_store
from lastgood_tui.cli.output import warn
lazy from lastgood.project.timeline import History


def chosen_report(name: str | None, revision: str | None, launching: bool) -> tuple[Report, Path, str]:
    """With the checkpoint's worktree, and the id of the revision if one is named."""
    inspector, file = choose(name, writing=launching)
    if revision:
        history = History(inspector.project, file.path)
        found = history.find(revision)
        return history.report(inspector, found), file.root, found.id
    report = inspector.full(file)
    report_store(inspector.project)
    return report, file.root, ""


def run(options: Namespace) -> None:
    report, root, revision = chosen_report(options.file, options.revision, launching=False)
    if report.facts.status != Status.ACTIVE:
        warn(f"this checkpoint is {report.facts.status}")
    print(brief(report, root, revision))


COMMAND = Command(summary="print the brief for the next run", arguments=[FILE, REVISION], run=run)
