"""`lastgood history`"""

import sys
from argparse import Namespace

from lastgood.files import shown_path
from lastgood.formatting import clip, iso, moment
from lastgood.model.revision import CodeStatus, SeenCheck
from lastgood.project.timeline import History, TimelineRow
from lastgood_tui.cli.arguments import FILE, JSON, Command, value
from lastgood_tui.cli.choosing import report_store
from lastgood_tui.cli.output import note, paint, print_json, print_table
from lastgood_tui.cli.revisions import choose_history

_COMMAND_WIDTH, _STEP_WIDTH = 24, 60
_COLUMNS = ("rev", "time", "by", "verdict", "last check", "change", "code", "", "step")


def _check_json(check: SeenCheck) -> dict[str, object]:
    time = iso(check.time, "seconds")
    return {"command": check.command, "passed": check.passed, "time": time, "on_its_code": check.on_its_code}


def _row_json(row: TimelineRow, is_suggested: bool) -> dict[str, object]:
    revision = row.revision
    return {
        "id": revision.id,
        "time": iso(revision.time, "seconds"),
        "commit": revision.commit,
        "author": revision.author,
        "last_good": revision.last_good,
        "suggested": is_suggested,
        "step": row.step or None,
        "verdict": row.verdict,
        "last_check": _check_json(row.last_check) if row.last_check else None,
        "change": {"entries": row.entries_changed, "files": row.files_changed},
        "code": row.code,
    }


def _check_cell(check: SeenCheck | None) -> tuple[str, str]:
    if check is None:
        return "", ""
    text = f"{clip(check.command, _COMMAND_WIDTH)} {'passed' if check.passed else 'failed'}"
    if not check.on_its_code:
        return f"{text} on earlier code", "muted"
    return text, "ok" if check.passed else "error"


def _cells(row: TimelineRow, is_suggested: bool) -> list[tuple[str, str]]:
    revision = row.revision
    marks = ["last good"] if revision.last_good else []
    if is_suggested and not revision.last_good:
        marks.append("suggested")
    return [
        (revision.id, "accent"),
        (moment(revision.time, "%Y-%m-%d %H:%M:%S"), ""),
        ("committed" if revision.is_commit else revision.author, "muted"),
        (row.verdict or "", row.verdict or ""),
        _check_cell(row.last_check),
        (row.change, "muted"),
        (row.code.label, "muted" if row.code in (CodeStatus.WHOLE, CodeStatus.NONE) else "warning"),
        ("".join(marks), "ok"),
        (clip(row.step, _STEP_WIDTH), ""),
    ]


def _print_timeline(history: History) -> None:
    suggested = history.suggested
    header = [[(title, "muted") for title in _COLUMNS]] if sys.stdout.isatty() else []
    print_table([*header, *(_cells(row, row.revision == suggested) for row in history.rows)])
    if suggested and not suggested.last_good:
        note(
            f"Suggested last good: {suggested.id}, the newest whose checks passed on its code, with no error. "
            f"`lastgood history --mark {suggested.id}` keeps it."
        )


def run(options: Namespace) -> None:
    history = choose_history(options.file, writing=bool(options.mark))
    if options.mark:
        revision = history.find(options.mark)
        history.mark_last_good(revision)
        print(paint(f"Revision {revision.id} of {shown_path(history.path)} is now the last good one"))
    elif options.json:
        suggested = history.suggested
        print_json([_row_json(row, row.revision == suggested) for row in history.rows])
    elif history.revisions:
        _print_timeline(history)
    else:
        note(f"{shown_path(history.path)} has no revisions yet: the app, edits and hooks keep them")
    report_store(history.project)


COMMAND = Command(
    summary="list a checkpoint's revisions, and suggest the last good one",
    arguments=[FILE, JSON, value("--mark", "REV", "mark a revision as last good")],
    run=run,
)
