"""`lastgood restore`"""

import os
import shlex
import sys
from argparse import Namespace
from pathlib import Path

from lastgood.files import shown_path
from lastgood.formatting import moment
from lastgood.history.changes import changes
from lastgood.model.base import UserError
from lastgood.model.revision import Revision
from lastgood.project.timeline import History
from lastgood.secrets.redact import redact
from lastgood_tui.cli.arguments import FILE, YES, Command, flag, value
from lastgood_tui.cli.choosing import report_store
from lastgood_tui.cli.editing import author, given_text
from lastgood_tui.cli.output import ask, confirm, note, paint
from lastgood_tui.cli.revisions import REVISION_HELP, choose_history, print_changes
lazy from lastgood.agents.launch import installed_clients
lazy from lastgood.project import going_back
lazy from lastgood_tui.cli.commands.resume import COMMAND as RESUME

_MOST_NOTICES = 20


def _may_ask(options: Namespace) -> bool:
    return not options.yes and sys.stdin.isatty()


def _restore_checkpoint(history: History, revision: Revision, options: Namespace) -> None:
    name, present = shown_path(history.path), history.project.load(history.path).checkpoint
    if present and not options.yes:
        earlier = history.checkpoint(revision)
        print_changes(changes(present, earlier), present, earlier)
    confirm(f"Restore {name} to revision {revision.id} of {moment(revision.time)}?", options.yes)
    saved = going_back.restore(history, revision, author())
    print(
        paint(
            f"Restored {name}." if saved.notices else f"Restored {name}; what it held is kept in its history."
        )
    )
    for notice in saved.notices:
        note(f"lastgood: {notice}")
    if history.code_status(revision).can_restore:
        command = f"lastgood restore {shlex.quote(name)} {revision.id} --code DIR"
        print(paint(f"The code is untouched. `{command}` brings it back in a new worktree."))
    else:
        print(paint("The code is untouched."))


def _restore_code(history: History, revision: Revision, options: Namespace) -> going_back.Restored:
    folder = going_back.check_restore(history, revision, Path(options.code))
    what = f"the code and checkpoint of revision {revision.id} ({moment(revision.time)})"
    confirm(f"Make a new worktree at {shown_path(folder)} with {what}?", options.yes)
    run_filters = options.run_filters
    if not run_filters and _may_ask(options) and (filters := going_back.filters_in_use(history)):
        run_filters = ask(f"Run this repository's git filter {', '.join(filters)} on its files? [y/N]") in (
            "y",
            "yes",
        )
    restored = going_back.restore_code(history, revision, folder, run_filters, author())
    print(
        paint(f"Made {shown_path(folder)}, on the new branch {restored.branch}. This worktree is unchanged.")
    )
    for notice in restored.notices[:_MOST_NOTICES]:
        note(f"lastgood: {notice}")
    if more := len(restored.notices[_MOST_NOTICES:]):
        note(f"lastgood: and {more} more; `lastgood diff {revision.id} --code` names them")
    return restored


def _rule_out(history: History, path: Path, abandoned: str, options: Namespace) -> None:
    reason = options.reason
    if not reason and abandoned and _may_ask(options):
        note(f"You are leaving: {abandoned}")
        print("Why? It is recorded under Ruled out (Enter skips):", end=" ", file=sys.stderr, flush=True)
        reason = sys.stdin.readline()
    if reason.strip():
        going_back.rule_out(history.project, path, abandoned, reason, author())
        print(paint(f"Recorded under Ruled out in {shown_path(path)}."))
    elif abandoned and not _may_ask(options):
        print(paint("--reason TEXT would also record the abandoned path under Ruled out.", "muted"))


def _offer_resume(restored: going_back.Restored, options: Namespace) -> None:
    clients = installed_clients().names
    client = ask(f"Resume an agent there? [{'/'.join(clients)}/N]") if clients and _may_ask(options) else ""
    if client in ("y", "yes") and len(clients) == 1:
        client = clients[0]
    if client in clients:
        os.chdir(restored.folder)
        RESUME.run(Namespace(client=client, file=str(restored.checkpoint), revision=None, yes=False))
    else:
        command = (
            f"lastgood resume {clients[0] if clients else 'CLIENT'} {shlex.quote(str(restored.checkpoint))}"
        )
        print(redact(f"To resume an agent there: {command}"))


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
        value(
            "--code",
            "DIR",
            "make a new worktree at DIR with its code and checkpoint, and change nothing here",
        ),
        value("--reason", "TEXT", "record the abandoned path under Ruled out, with this reason"),
        flag("--run-filters", "with --code: let git run the repository's filters, such as LFS"),
        YES,
    ],
    run=run,
)
