"""`lastgood doctor`"""

from argparse import Namespace
from pathlib import Path

from lastgood.clients.known import CLIENTS
from lastgood_tui.cli.arguments import JSON, Command
from lastgood_tui.cli.choosing import open_project, report_store
from lastgood_tui.cli.output import print_json, print_table


def run(options: Namespace) -> None:
    from lastgood.agents.doctor import diagnose

    project = open_project()
    results = diagnose(project, Path.cwd())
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


COMMAND = Command(summary="say whether a fresh run would get the checkpoint", arguments=[JSON], run=run)
