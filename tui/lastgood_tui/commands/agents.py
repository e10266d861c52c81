"""brief, resume, setup and doctor."""

import os
from argparse import Namespace

from lastgood.agents.brief import brief
from lastgood.model import Report
from lastgood.project.recording import History
from lastgood.workspace.clients import CLIENTS
from lastgood_tui.commands.choosing import choose, open_project, report_store
from lastgood_tui.commands.output import confirm, note, paint, print_json, print_table


def _report(options: Namespace, launching: bool) -> tuple[Report, str, str]:
    look, found = choose(options.file, writing=launching)
    if options.revision:
        history = History(look.project, found.path)
        revision = history.find(options.revision)
        return history.report(look, revision), found.root, revision.id
    report = look.full(found)
    report_store(look.project)
    return report, found.root, ""


def brief_command(options: Namespace) -> None:
    report, root, revision = _report(options, launching=False)
    if report.facts.status != "active":
        note(f"lastgood: this checkpoint is {report.facts.status}")
    print(brief(report, root, revision=revision))


def resume_command(options: Namespace) -> None:
    from lastgood.agents.launch import launch

    report, root, revision = _report(options, launching=True)
    start = launch(options.client, report, root, revision)
    if report.verdict == "blocked":
        for finding in report.findings[: report.count("error")]:
            note(f"line {finding.line}: {finding.rule} {finding.message}")
        confirm("The checkpoint is blocked. Start anyway?", options.yes)
    os.chdir(start.folder)
    os.execve(
        start.arguments[0],
        [argument.encode(errors="surrogateescape") for argument in start.arguments],
        start.environment,
    )


def setup_command(options: Namespace) -> None:
    from difflib import unified_diff

    from lastgood.agents.setup import carry_out, plan

    root = open_project().root
    planned = plan(root, options.client, options.remove)
    if not planned:
        print("Nothing to remove." if options.remove else "Already set up.")
        return
    for change in planned:
        print(
            paint(
                f"{'create' if change.before is None else 'delete' if change.after is None else 'change'} {change.name}",
                "bold",
            )
        )
        lines = unified_diff(
            (change.before or "").splitlines(), (change.after or "").splitlines(), n=0, lineterm=""
        )
        for line in list(lines)[2:] if change.after is not None else ():
            if not line.startswith("@@"):
                print(paint(f"  {line[0]} {line[1:]}".rstrip(), "added" if line[0] == "+" else "removed"))
    confirm("\nMake these changes?", options.yes)
    for change in planned:
        carry_out(root, change)
    client = CLIENTS.get(options.client)
    print("Removed." if options.remove else f"Done. {client.approval}" if client else "Done.")


def doctor_command(options: Namespace) -> None:
    from lastgood.agents.doctor import diagnose

    project = open_project()
    results = diagnose(project, os.path.realpath(os.getcwd()))
    if options.json:
        print_json([result._asdict() for result in results])
    else:
        rows = []
        for result in results:
            rows.append(
                [
                    (CLIENTS[result.client].title, "bold"),
                    ("yes", "ok") if result.loads else ("no", "warning"),
                    (result.detail, ""),
                ]
            )
            rows += [[("", ""), ("", ""), (f"→ {result.fix}", "accent")]] if result.fix else []
        print("Would a fresh run here get the checkpoint?\n")
        print_table(rows)
    report_store(project)
