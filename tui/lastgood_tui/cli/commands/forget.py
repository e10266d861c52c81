"""`lastgood forget`"""

from argparse import Namespace
from pathlib import Path

from lastgood.base import UserError
from lastgood.clients.claude import claude_memory
from lastgood.files import from_home, inside, shown_path
from lastgood.formatting import count
from lastgood.history.projects import adopted_only_by, count_revisions, gone_projects
from lastgood.history.store import Store
from lastgood.paths import store_key
from lastgood_tui.cli.arguments import FILE, YES, Command, flag
from lastgood_tui.cli.choosing import open_project
from lastgood_tui.cli.output import confirm, print_table, say
from lastgood_tui.cli.revisions import choose_history, stored_paths


def _purge(store: Store, what: str, paths: list[Path], folders: list[bytes], yes: bool) -> None:
    confirm(f"Delete {what}, with the kept code, drafts and marks? This cannot be undone.", yes)
    store.forget(paths, folders)
    if store.problem:
        raise UserError(store.problem)
    say(f"Deleted {what}. Git's history is untouched.")


def _forget_gone(yes: bool) -> None:
    store = Store()
    gone = gone_projects(store)
    if store.problem:
        raise UserError(store.problem)
    if not gone:
        print("Every project in the store is still there.")
        return
    print_table(
        [(from_home(project.root), ""), (count(count_revisions(store, project.key), "revision"), "muted")]
        for project in gone
    )
    if not yes:
        print("To keep one that was only moved, run `lastgood list` in its new place first.")
    memories = [claude_memory(project.root) for project in gone if not project.root.exists()]
    outside = [path for path in store.paths() if any(inside(path, folder) for folder in memories)]
    outside += [path for project in gone for path in adopted_only_by(store, project.key)]
    _purge(
        store,
        f"the history of {count(len(gone), 'project')}",
        outside,
        [project.key for project in gone],
        yes,
    )


def run(options: Namespace) -> None:
    if options.gone and (options.all or options.file):
        raise UserError("--gone is about other projects: give it no file, and no --all")
    if options.gone:
        _forget_gone(options.yes)
        return
    if options.all:
        project = open_project(options.file)
        paths, folders = stored_paths(project), [store_key(project.root)]
    else:
        history = choose_history(options.file, writing=True)
        project, paths, folders = history.project, [history.path], []
    revisions = count(sum(len(project.store.revisions(path)) for path in paths), "stored revision")
    files = shown_path(paths[0]) if len(paths) == 1 else count(len(paths), "checkpoint")
    _purge(project.store, f"{revisions} of {files}", paths, folders, options.yes)


COMMAND = Command(
    summary="delete what is stored for a checkpoint or a project",
    arguments=[
        FILE,
        flag("--all", "forget this whole project, with its checks and runs"),
        flag("--gone", "forget every project whose folder is gone"),
        YES,
    ],
    run=run,
)
