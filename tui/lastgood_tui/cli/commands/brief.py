"""`lastgood brief`"""

from argparse import Namespace

from lastgood.agents.brief import brief
from lastgood.model.task import Status
from lastgood_tui.cli.arguments import FILE, REVISION, Command
from lastgood_tui.cli.briefing import chosen_report
from lastgood_tui.cli.output import note


def run(options: Namespace) -> None:
    report, root, revision = chosen_report(options, launching=False)
    if report.facts.status != Status.ACTIVE:
        note(f"lastgood: this checkpoint is {report.facts.status}")
    print(brief(report, root, revision=revision))


COMMAND = Command(summary="print the brief for the next run", arguments=[FILE, REVISION], run=run)
