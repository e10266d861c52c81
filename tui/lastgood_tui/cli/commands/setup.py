"""`lastgood setup`"""

from argparse import Namespace
from difflib import unified_diff

from lastgood.agents.setup import AGENTS_MD, FileChange, carry_out, plan
from lastgood.clients.known import CLIENTS
from lastgood.files import shown_path
from lastgood_tui.cli.arguments import YES, Command, flag, value
from lastgood_tui.cli.choosing import open_project
from lastgood_tui.cli.output import confirm, say

_WHAT_HOOKS_DO = """\
The hooks give each agent run a brief of its checkpoint, and pass your edits on to it.
They send a stopping run back once, to update its checkpoint, if that is out of date, has an
error, or holds an edit of yours that the run has not seen. They also remind a long run once.
`send_back = false` in the settings turns both off. They never answer a permission request."""


def _show(change: FileChange) -> None:
    if change.after is None:
        say(f"delete {change.name}", "bold")
        return
    say(f"{'create' if change.before is None else 'change'} {change.name}", "bold")
    lines = unified_diff((change.before or "").splitlines(), change.after.splitlines(), n=0, lineterm="")
    for line in list(lines)[2:]:
        if not line.startswith("@@"):
            say(f"  {line[0]} {line[1:]}".rstrip(), "added" if line[0] == "+" else "removed")


def run(options: Namespace) -> None:
    planned = plan(open_project().root, options.client, options.remove, options.user)
    client = None if options.remove else CLIENTS.get(options.client)
    for change in planned.changes:
        _show(change)
    for folder in planned.folders:
        say(f"{'delete' if options.remove else 'create'} the empty folder {shown_path(folder)}", "bold")
    for text in planned.notes:
        say(text)
    if not (planned.changes or planned.folders):
        print("Nothing to remove." if options.remove else "Already set up.")
        return
    if client:
        print(f"\n{_WHAT_HOOKS_DO}")
    confirm("\nMake these changes?", options.yes)
    carry_out(planned, options.remove)
    if client:
        print(f"Done. {client.approval}")
    else:
        print("Removed." if options.remove else "Done.")


COMMAND = Command(
    summary="connect a client in this project, or in all",
    arguments=[
        value("client", "CLIENT", ", ".join([*CLIENTS, AGENTS_MD]), choices=[*CLIENTS, AGENTS_MD]),
        flag("--user", "change your own settings, for every project"),
        flag("--remove", "remove what setup wrote"),
        YES,
    ],
    run=run,
)
