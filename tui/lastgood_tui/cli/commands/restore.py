"""`lastgood restore`"""

import os
import shlex
import sys
from argparse import Namespace
from pathlib import Path

from lastgood.base import UserError
from lastgood.files import shown_path
from lastgood.formatting import moment
from lastgood.model.revision import Revision
from lastgood.project.timeline import History
from lastgood_tui.cli.arguments import FILE, YES, Command, flag, value
from lastgood_tui.cli.choosing import report_store
from lastgood_tui.cli.editing import author, given_text
from lastgood_tui.cli.output import agrees, ask, confirm, note, say, warn
from lastgood_tui.cli.revisions import REVISION_HELP, choose_history, print_changes
lazy from lastgood.agents.launch import installed_clients
lazy from lastgood.project import going_back
lazy from lastgood_tui.cli.commands.resume import resume

_MOST_NOTICES = 20


def _may_ask(options: Namespace) -> bool:
    return not options.yes and sys.stdin.isatty()


def _restore_checkpoint(history: History, revision: Revision, options: Namespace) -> None:
    name, present = shown_path(history.path), history.project.load(history.path).checkpoint
    if present and not options.yes:
        print_changes(present, history.checkpoint(revision))
    confirm(f"Restore {name} to revision {revision.id} of {moment(revision.time)}?", options.yes)
    saved = going_back.restore(history, revision, author())
    say(f"Restored {name}." if saved.notices else f"Restored {name}; what it held is kept in its history.")
    warn(*saved.notices)
    command = f"lastgood restore {shlex.quote(name)} {revision.id} --code DIR"
    offer = (
        f" `{command}` brings it back in a new worktree." if history.code_status(revision).can_restore else ""
    )
    say(f"The code is untouched.{offer}")


def _restore_code(history: History, revision: Revision, options: Namespace) -> going_back.Restored:
    folder = going_back.check_restore(history, revision, Path(options.code))
    what = f"the code and checkpoint of revision {revision.id} ({moment(revision.time)})"
    confirm(f"Make a new worktree at {shown_path(folder)} with {what}?", options.yes)
    run_filters = options.run_filters
    if not run_filters and _may_ask(options) and (filters := going_back.filters_in_use(history)):
        run_filters = agrees(f"Run this repository's git filter {', '.join(filters)} on its files?")
    restored = going_back.restore_code(history, revision, folder, run_filters, author())
    say(f"Made {shown_path(folder)}, on the new branch {restored.branch}. This worktree is unchanged.")
    warn(*restored.notices[:_MOST_NOTICES])
    if more := len(restored.notices[_MOST_NOTICES:]):
        warn(f"and {more} more; `lastgood diff {revision.id} --code` names them")
    return restored


def _rule_out(history: History, path: Path, abandoned: str, options: Namespace) -> None:
    reason = options.reason
    if not reason and abandoned and _may_ask(options):
        note(f"Going back gives up: {abandoned}")
        reason = ask("Why? Your reason is recorded under Ruled out (Enter skips):")
    if reason.strip():
        going_back.rule_out(history.project, path, abandoned, reason, author())
        say(f"Recorded under Ruled out in {shown_path(path)}.")
    elif abandoned and not _may_ask(options):
        say("--reason TEXT would also record the abandoned path under Ruled out.", "muted")


def _offer_resume(restored: going_back.Restored, options: Namespace) -> None:
    clients = installed_clients().names
    client = ""
    if clients and _may_ask(options):
        client = ask(f"Resume an agent there? [{'/'.join(clients)}/N]").lower()
    if client in ("y", "yes") and len(clients) == 1:
        client = clients[0]
    if client in clients:
        os.chdir(restored.folder)
        resume(client, str(restored.checkpoint))
    else:
        client = clients[0] if clients else "CLIENT"
        say(f"To resume an agent there: lastgood resume {client} {shlex.quote(str(restored.checkpoint))}")


def run(options: Namespace) -> None:
    if options.run_filters and options.code is None:
        raise UserError("--run-filters needs --code DIR")
    options.reason = given_text(options.reason or "")
    history = choose_history(options.file, writing=True)
    revision = history.find(options.revision)
    abandoned = going_back.abandoned_path(history, revision)
    if options.code is None:
        _restore_checkpoint(history, revision, options)
        _rule_out(history, history.path, abandoned, options)
        report_store(history.project)
    else:
        restored = _restore_code(history, revision, options)
        _rule_out(history, restored.checkpoint, abandoned, options)
        report_store(history.project)
        _offer_resume(restored, options)


COMMAND = Command(
    summary="go back to a revision: its checkpoint, or its code too",
    arguments=[
        FILE,
        value("revision", "REV", REVISION_HELP),
        value("--code", "DIR", "restore the code too, in a new worktree at DIR, and change nothing here"),
        value("--reason", "TEXT", "record the abandoned path under Ruled out, with this reason"),
        flag("--run-filters", "with --code: let git run the repository's filters, such as LFS"),
        YES,
    ],
    run=run,
)
