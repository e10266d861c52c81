"""`lastgood setup`"""

from argparse import Namespace

from lastgood.clients.known import CLIENTS
from lastgood_tui.cli.arguments import YES, Command, flag, value
from lastgood_tui.cli.choosing import open_project
from lastgood_tui.cli.output import confirm, paint


def run(options: Namespace) -> None:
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


COMMAND = Command(
    summary="connect a client in this project",
    arguments=[
        value("client", "CLIENT", ", ".join([*CLIENTS, "agents-md"]), choices=[*CLIENTS, "agents-md"]),
        flag("--remove", "undo it"),
        YES,
    ],
    run=run,
)
