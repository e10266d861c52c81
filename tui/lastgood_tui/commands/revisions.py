"""history, diff, restore and forget."""

import os
import re
from argparse import Namespace

from lastgood.history.changes import changes, word_changes
from lastgood.model import ROLE_TITLES, Change, Entry, Refusal
from lastgood.project.catalog import Project, shown_path
from lastgood.project.edits import Editor
from lastgood.project.recording import LAST_GOOD, History
from lastgood.veil import mask
from lastgood.words.spelling import count, iso, moment
from lastgood.workspace.files import inside
from lastgood_tui.commands.choosing import NoneFound, choose, open_project, report_store
from lastgood_tui.commands.output import confirm, note, paint, print_json, print_table


def _stored(project: Project) -> list[str]:
    return [
        path
        for path in project.store.paths()
        if inside(path, project.root) or inside(path, project.memory_folder)
    ]


def _history(file: str | None, writing: bool = False) -> History:
    """The file need not exist any more."""
    try:
        look, found = choose(file, writing)
    except NoneFound:
        project = open_project(with_settings=False)
        if len(paths := _stored(project)) != 1:
            raise
        return History(project, paths[0])
    return History(look.project, found.path)


def history_command(options: Namespace) -> None:
    history = _history(options.file, writing=bool(options.mark))
    if options.mark:
        history.mark_last_good(history.find(options.mark))
        print(paint(f"Revision {options.mark} of {shown_path(history.path)} is now the last good one"))
    elif options.json:
        print_json(
            [
                {
                    "id": r.id,
                    "time": iso(r.time, "seconds"),
                    "commit": r.commit,
                    "author": r.author,
                    "last_good": r.last_good,
                }
                for r in history.revisions
            ]
        )
    elif not history.revisions:
        note(f"{shown_path(history.path)} has no revisions yet: the app, edits and hooks keep them")
    else:
        print_table(
            [
                (r.id, "accent"),
                (moment(r.time, "%Y-%m-%d %H:%M:%S"), ""),
                (f"code at {r.commit[:7]}" if r.commit else "", "muted"),
                ("committed" if r.is_commit else r.author, ""),
                ("last good" if r.last_good else "", "ok"),
            ]
            for r in history.revisions
        )
    report_store(history.project)


def _side(entry: Entry | None) -> dict[str, object] | None:
    return {"role": entry.role, "text": mask(entry.text, entry.label), "line": entry.line} if entry else None


def print_changes(changed: tuple[Change, ...]) -> None:
    for role, title in ROLE_TITLES.items():
        here = [change for change in changed if (entry := change.new or change.old) and entry.role == role]
        if here:
            print(paint(title, "bold"))
        for change in here:
            old, new = (
                " ".join(mask(entry.full).split()) if entry else "" for entry in (change.old, change.new)
            )
            if change.old and change.new:
                forms = {" ": ("{}", ""), "-": ("[-{}-]", "removed"), "+": ("{{+{}+}}", "added")}
                text = " ".join(
                    paint(forms[mark][0].format(words.strip()), forms[mark][1])
                    for mark, words in word_changes(old, new)
                )
                how = {
                    "moved": f" (from {ROLE_TITLES[change.old.role]})",
                    "ticked": " (ticked)" if change.new.ticked else " (unticked)",
                }
                print(
                    f"  {'>' if change.kind == 'moved' else '~'} {text}"
                    + paint(how.get(change.kind, ""), "muted")
                )
            else:
                print(paint(f"  + {new}", "added") if change.new else paint(f"  - {old}", "removed"))


def diff_command(options: Namespace) -> None:
    file, names = options.file, options.revisions
    if file and not os.path.lexists(file) and re.fullmatch(f"[0-9a-f]+|{LAST_GOOD}", file):
        file, names = None, [file, *names]
    if len(names) > 2:
        raise Refusal("give at most two revisions")
    history = _history(file)
    new = (
        history.checkpoint(history.find(names[1]))
        if len(names) == 2
        else history.project.load(history.path).require()
    )
    old = history.find(names[0]) if names else history.before(new.data)
    changed = changes(history.checkpoint(old), new) if old else ()
    if options.json:
        print_json(
            [{"kind": change.kind, "old": _side(change.old), "new": _side(change.new)} for change in changed]
        )
    elif changed:
        print_changes(changed)
    else:
        note(
            f"No entry differs from revision {old.id}"
            if old
            else f"{shown_path(history.path)} has no earlier revision"
        )
    report_store(history.project)


def restore_command(options: Namespace) -> None:
    history = _history(options.file, writing=True)
    revision, name = history.find(options.revision), shown_path(history.path)
    data, present = history.content(revision), history.project.load(history.path).checkpoint
    if present and not options.yes:
        print_changes(changes(present, history.checkpoint(revision)))
    confirm(f"Restore {name} to revision {revision.id} of {moment(revision.time)}?", options.yes)
    Editor(history.project).restore(history.path, data)
    code = f" The code was at {revision.commit[:7]} then, and is untouched." if revision.commit else ""
    print(paint(f"Restored {name}; what it held is kept in its history.{code}"))
    report_store(history.project)


def forget_command(options: Namespace) -> None:
    if options.all:
        project = open_project()
        paths = _stored(project)
    else:
        history = _history(options.file, writing=True)
        project, paths = history.project, [history.path]
    number = count(sum(len(project.store.revisions(path)) for path in paths), "stored revision")
    what = f"{number} of {shown_path(paths[0]) if len(paths) == 1 else count(len(paths), 'checkpoint')}"
    confirm(f"Purge {what}, with drafts and marks? This cannot be undone.", options.yes)
    for path in paths:
        project.store.forget(path)
    if project.store.problem:
        raise Refusal(project.store.problem)
    print(paint(f"Purged {what}. Git's history is untouched."))
