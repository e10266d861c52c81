"""Look closer. Screens are imported when first opened, to keep the launch short."""

from functools import partial

from lastgood.files import shown_path
from lastgood.model.base import UserError
from lastgood.model.report import Finding
from lastgood.project.inspector import Inspector
from lastgood.project.recording import History, record
from lastgood.rules.judge import RULES
from lastgood.secrets.redact import redact
from lastgood_tui.marks import SYMBOLS
from lastgood_tui.screens.board import Board
from lastgood_tui.screens.sheet import BLANK, Keys, Paragraph, Picker, Sheet, prose
from lastgood_tui.widgets.text import Line, fit, inline, safe, wrap


def _flag(board: Board, step: int) -> None:
    if not board.panes.next_flag(step):
        others = (
            f"; {board.app.keymap.first['findings']} lists what concerns the whole file"
            if board.report.findings
            else ""
        )
        raise UserError(f"No entry is flagged{others}")


def next_flag(board: Board) -> None:
    _flag(board, 1)


def previous_flag(board: Board) -> None:
    _flag(board, -1)


def details(board: Board) -> None:
    from lastgood_tui.screens.details import details as explain

    app, index, entry = board.app, board.index, board.entry
    parts = explain(
        board.report,
        index,
        board.panes.rows.changes.get(entry.key),
        board.view.file.root,
        app.project.settings,
        app.clock(),
    )
    answers = {
        "attach_evidence": "evidence",
        "checked_now": "checked",
        "unverified": "unverified",
        "dismiss": "dismiss",
        "rerun": "run again",
    }
    offered = (
        answers
        if index in board.panes.rows.flags and entry.role != "next"
        else {"dismiss": "dismiss"}
        if index in board.panes.rows.flags
        else {}
    ) | {"change": "change", "copy": "copy"}

    async def answer(name: str) -> None:
        if board.report.checkpoint.find(entry.key) is None:
            raise UserError("The agent has changed this entry in the meantime")
        board.panes.go_to(entry)
        await board.act(name)

    keys: Keys = {
        app.keymap.first[name]: (offered.get(name, ""), partial(answer, name))
        for name in (*answers, "dismiss_rule", "change", "copy")
    }
    app.open(Sheet(app, f"Line {entry.line}", parts, keys))


def findings(board: Board) -> None:
    report = board.report
    if not report.findings:
        raise UserError("Nothing was found against this checkpoint")

    def row(finding: Finding, width: int) -> list[Line]:
        said = [(safe(finding.message), ""), (f"  {finding.rule}", "muted")]
        entries = [report.checkpoint.entries[at] for at in sorted(finding.marks)[:3]]
        quotes = [[(f"{one.line:>6}  ", "muted"), *inline(one.full, "muted")] for one in entries]
        more = [[(f"        and {len(finding.marks) - 3} more", "muted")]] * (len(finding.marks) > 3)
        lines = wrap(said, width - 1, [(f" {SYMBOLS[finding.severity]} ", finding.severity)])
        return lines + [fit(line, width - 1) for line in quotes + more]

    def choose(finding: Finding) -> None:
        from lastgood_tui.handlers.answering import dismiss_for_file

        if finding.marks:
            board.panes.go_to(report.checkpoint.entries[min(finding.marks)])
        else:
            keys: Keys = {
                board.app.keymap.first["dismiss_rule"]: (
                    "dismiss for this file",
                    lambda: dismiss_for_file(board, finding.rule),
                )
            }
            board.app.open(
                Sheet(
                    board.app,
                    finding.rule,
                    [*prose(finding.message, finding.severity), BLANK, *prose(RULES[finding.rule].why)],
                    keys,
                )
            )

    board.app.open(
        Picker(
            board.app,
            "Findings",
            lambda: report.findings,
            row,
            lambda finding: f"{finding.rule} {finding.message}",
            choose,
        )
    )


def flagged_only(board: Board) -> None:
    if not (board.panes.flagged_only or board.panes.rows.flags):
        raise UserError("No entry is flagged")
    board.panes.flagged_only = not board.panes.flagged_only
    board.panes.refilter()


def search(board: Board) -> None:
    board.panes.search = ""
    board.typing = board.pinned = True
    board.panes.refilter()


async def mark_seen(board: Board) -> None:
    if not board.view.unread:
        raise UserError("Nothing has changed since you last looked")
    await board.app.in_thread(partial(board.app.monitor.acknowledge, board.view.file))
    await board.app.reread(board.path)


def zoom(board: Board) -> None:
    board.panes.zoomed = not board.panes.zoomed


def raw(board: Board) -> None:
    lines = redact(board.report.checkpoint.data.decode("utf-8-sig")).removesuffix("\n").split("\n")
    digits = len(str(len(lines)))
    parts: list[Paragraph] = [
        ([(f"{number:>{digits}} ", "muted")], [(line, "")]) for number, line in enumerate(lines, 1)
    ]
    sheet = Sheet(board.app, shown_path(board.path, board.app.project.root), parts)
    sheet.scroller.top = max(0, board.entry.line - 3) if board.panes.index is not None else 0
    board.app.open(sheet)


async def history(board: Board) -> None:
    from lastgood_tui.screens.history import HistoryScreen

    app, found = board.app, board.view.file

    def gather() -> History:
        record(Inspector(app.project, app.clock), app.project.load(found.path))
        return History(app.project, found.path)

    app.open(HistoryScreen(board, await app.in_thread(gather)))


def overview(board: Board) -> None:
    from lastgood_tui.screens.overview import Overview

    if not board.snapshot.views:
        raise UserError("There is no checkpoint yet")
    board.app.open(Overview(board))


async def brief(board: Board) -> None:
    from lastgood_tui.screens.brief import open_brief

    app, view = board.app, board.view
    open_brief(
        board, await app.in_thread(lambda: Inspector(app.project, app.clock).full(view.file, view.place))
    )
