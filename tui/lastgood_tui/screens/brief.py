"""The brief for the next run: preview it, copy it, or start an agent with it."""

import shutil
from functools import partial

from lastgood.agents.brief import brief
from lastgood.agents.launch import launch
from lastgood.clients.known import CLIENTS
from lastgood.model.report import Report
from lastgood_tui.screens.board import Board
from lastgood_tui.screens.sheet import Keys, Paragraph, Sheet, confirm, prose
from lastgood_tui.widgets.text import safe


def open_brief(board: Board, report: Report, revision: str = "") -> None:
    app, root = board.app, board.view.file.root
    text = brief(report, root, revision=revision)

    def start(client: str) -> None:
        run = partial(app.hand_over, *launch(client, report, root, revision))
        if report.verdict != "blocked":
            run()
            return
        errors = [
            part
            for finding in report.findings[: report.count("error")]
            for part in prose(finding.message, "error", "✗ ")
        ]
        confirm(app, "The checkpoint is blocked. Start anyway?", errors, f"start {client}", run)

    keys: Keys = {"y": ("copy", lambda: app.copy(text, "the brief"))}
    for number, client in enumerate(CLIENTS, 1):
        keys[str(number)] = (client if shutil.which(client) else "", partial(start, client))
    parts: list[Paragraph] = []
    for line in text.split("\n"):
        margin, dash, rest = line.partition("- ")
        listed = dash and not margin.strip()
        parts.append(
            ([(margin + dash, "muted")], [(safe(rest), "")])
            if listed
            else ((), [(safe(line), "accent bold" if line.endswith(":") else "")])
        )
    app.open(Sheet(app, "Brief for the next run", parts, keys))
