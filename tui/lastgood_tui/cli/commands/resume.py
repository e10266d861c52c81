"""`lastgood resume`"""

import os
from argparse import Namespace

from lastgood.agents.launch import launch
from lastgood.clients.known import CLIENTS
from lastgood.model.report import Severity, Verdict
from lastgood_tui.cli.arguments import FILE, REVISION, YES, Command, value
from lastgood_tui.cli.briefing import chosen_report
from lastgood_tui.cli.output import confirm, note


def run(options: Namespace) -> None:
    report, root, revision = chosen_report(options, launching=True)
    start = launch(options.client, report, root, revision)
    if report.verdict == Verdict.BLOCKED:
        for finding in report.findings:
            if finding.severity == Severity.ERROR:
                note(f"line {finding.line}: {finding.rule} {finding.message}")
        confirm("The checkpoint is blocked. Start anyway?", options.yes)
    os.chdir(start.folder)
    os.execve(
        start.arguments[0],
        [argument.encode(errors="surrogateescape") for argument in start.arguments],
        start.environment,
    )


COMMAND = Command(
    summary="start an agent with the brief",
    arguments=[value("client", "CLIENT", ", ".join(CLIENTS), choices=CLIENTS), FILE, REVISION, YES],
    run=run,
)
