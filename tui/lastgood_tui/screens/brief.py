"""The brief for the next run: preview it, copy it, or start an agent with it."""

from functools import partial
from pathlib import Path

from lastgood.agents.brief import brief
from lastgood.agents.launch import installed_clients, launch
from lastgood.clients.known import CLIENTS
from lastgood.model.report import Report, Severity, Verdict
from lastgood_tui.base_app import BaseApp
from lastgood_tui.content.paragraphs import BLANK, Paragraph, prose
from lastgood_tui.content.text import safe
from lastgood_tui.screens.dialog import Choice, Dialog, confirmation


def launchers(app: BaseApp, report: Report, root: Path, revision: str = "") -> tuple[list[Choice], str]:
    """A key for each client, and what to say if none is installed."""

    def start(client: str) -> None:
        run = partial(app.hand_over, *launch(client, report, root, revision))
        if report.verdict != Verdict.BLOCKED:
            run()
            return
        errors = (finding.message for finding in report.findings if finding.severity == Severity.ERROR)
        text = [part for message in errors for part in prose(message, "error", "✗ ")]
        app.push_screen(confirmation("It is blocked. Start anyway?", text, f"start {client}", run))

    names, problem = installed_clients()
    numbered = enumerate(CLIENTS, 1)
    choices = [Choice(str(at), name if name in names else "", partial(start, name)) for at, name in numbered]
    return choices, problem


def brief_dialog(app: BaseApp, report: Report, root: Path, revision: str = "") -> Dialog:
    text = brief(report, root, revision=revision)
    choices, problem = launchers(app, report, root, revision)
    parts = [*prose(problem, "warning", "! "), BLANK] if problem else []
    for line in text.split("\n"):
        margin = line[:2] if line.startswith(("> ", "- ")) else ""
        style = "accent bold" if line.endswith(":") and not margin else ""
        parts.append(Paragraph([(safe(line.removeprefix(margin)), style)], [(margin, "muted")]))
    copy = Choice("y", "copy", lambda: app.copy(text, "the brief"))
    return Dialog("Brief for the next run", parts, copy, *choices)
