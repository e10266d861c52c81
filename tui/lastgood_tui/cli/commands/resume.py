"""`lastgood resume`"""

import os

from lastgood.agents.launch import launch
from lastgood.clients.known import CLIENTS
from lastgood.model.report import Severity, Verdict
from lastgood_tui.cli.arguments import FILE, REVISION, YES, Command, value
from lastgood_tui.cli.commands.brief import chosen_report
from lastgood_tui.cli.output import confirm, note


def resume(client: str, file: str | None, revision: str | None = None, yes: bool = False) -> None:
    """Replace this process with the client."""
    report, root, revision = chosen_report(file, revision, launching=True)
    start = launch(client, report, root, revision)
    if report.verdict == Verdict.BLOCKED:
        for finding in report.findings:
            if finding.severity == Severity.ERROR:
                note(f"line {finding.line}: {finding.rule} {finding.message}")
        confirm("The checkpoint is blocked by these errors. Start anyway?", yes)
    os.chdir(start.folder)
    arguments = [argument.encode(errors="surrogateescape") for argument in start.arguments]
    os.execve(arguments[0], arguments, start.environment)


COMMAND = Command(
    summary="start an agent with the brief",
    arguments=[value("client", "CLIENT", ", ".join(CLIENTS), choices=CLIENTS), FILE, REVISION, YES],
    run=lambda options: resume(options.client, options.file, options.revision, options.yes),
)
