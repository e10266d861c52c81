"""`lastgood diff`"""

from argparse import Namespace

from lastgood.base import UserError
from lastgood.files import shown_path
from lastgood.history.changes import changes
from lastgood.model.checkpoint import Entry
from lastgood.model.revision import CodeStatus, Revision
from lastgood.project.timeline import History
from lastgood.secrets.redact import Redactor
from lastgood_tui.cli.arguments import FILE, JSON, Command, flag, value
from lastgood_tui.cli.choosing import report_store
from lastgood_tui.cli.output import note, print_json, say, warn
from lastgood_tui.cli.revisions import choose_history, is_revision, print_changes

_LINE_STYLES = frozendict({"+": "added", "-": "removed", "@": "accent", " ": ""})


def _side(entry: Entry | None, redactor: Redactor) -> dict[str, object] | None:
    if entry is None:
        return None
    return {"role": entry.role, "text": redactor.mask(entry.text, entry.label), "line": entry.line}


def _diff_checkpoint(history: History, revisions: list[Revision], as_json: bool) -> None:
    new = history.checkpoint(revisions[1]) if revisions[1:] else history.project.load(history.path).require()
    base = revisions[0] if revisions else history.before(new.data)
    old = history.checkpoint(base) if base else new
    changed, redactor = changes(old, new), old.redactor | new.redactor
    if as_json:
        sides = ((one.kind, _side(one.old, redactor), _side(one.new, redactor)) for one in changed)
        print_json([{"kind": kind, "old": was, "new": now} for kind, was, now in sides])
    elif changed:
        print_changes(old, new)
    elif base:
        note(f"No entry differs from revision {base.id}")
    else:
        note(f"{shown_path(history.path)} has no earlier revision")


def _diff_code(history: History, revisions: list[Revision], as_json: bool) -> None:
    if not revisions:
        raise UserError("name the revision to compare the code with: see `lastgood history`")
    diffs = history.code_diffs(*revisions)
    if as_json:
        print_json([{"path": name, "diff": diff} for name, diff in diffs.items()])
    elif diffs:
        for line in "".join(diffs.values()).split("\n")[:-1]:
            say(line, _LINE_STYLES.get(line[0], "bold"))
    else:
        note(f"No code differs from revision {revisions[0].id}")
    for revision in revisions:
        if history.code_status(revision) == CodeStatus.INCOMPLETE:
            warn(f"the code of revision {revision.id} is incomplete: see the files that are not compared")


def run(options: Namespace) -> None:
    file, names = options.file, options.revisions
    if file and is_revision(file):
        file, names = None, [file, *names]
    if names[2:]:
        raise UserError("give at most two revisions")
    history = choose_history(file)
    compare = _diff_code if options.code else _diff_checkpoint
    compare(history, [history.find(name) for name in names], options.json)
    report_store(history.project)


COMMAND = Command(
    summary="show which entries, or which code, changed since a revision",
    arguments=[
        FILE,
        value("revisions", "REV", "the older and the newer revision (default: the last change)", nargs="*"),
        flag("--code", "show the changes to the code since REV, as a unified diff"),
        JSON,
    ],
    run=run,
)
