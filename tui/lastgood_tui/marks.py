"""The symbol and the reasons that stand beside an entry, in the app and in `show`."""

from lastgood.analysis.results import shows_failure
from lastgood.model.report import Finding, Report, Severity

SYMBOLS: dict[Severity, str] = {"error": "✗", "warning": "!", "hint": "◦"}
LEGEND = (
    ("✗", "error", "error: there is proof against it"),
    ("!", "warning", "warning: check this before resuming"),
    ("◦", "hint", "hint: a small doubt, such as nothing to follow up"),
    ("?", "accent", "it says itself that it is not verified"),
    ("✓", "muted", "cited: it gives something to follow up"),
    ("✔", "ok", "confirmed: lastgood saw its check pass on this code"),
)


def flags_by_entry(report: Report) -> dict[int, list[Finding]]:
    """Worst first."""
    flags: dict[int, list[Finding]] = {}
    for finding in report.findings:
        for index in finding.marks:
            flags.setdefault(index, []).append(finding)
    return flags


def _is_bad_news(report: Report, index: int) -> bool:
    entry = report.checkpoint.entries[index]
    label = report.checkpoint.sections[entry.section].label.lower()
    is_count = entry.label.lower().endswith(("failed", "failing", "failures")) and entry.text != "0"
    return is_count or label.startswith(("failing", "failed")) or shows_failure(entry.full)


def symbol(report: Report, index: int, findings: list[Finding]) -> tuple[str, str]:
    """An entry's mark, and the style to show it in."""
    standing = report.standings[index] if report.standings else None
    if findings:
        return SYMBOLS[findings[0].severity], findings[0].severity
    if standing is None:
        return " ", ""
    if standing.gap:
        return "?", "accent"
    if standing.support == "cited" and _is_bad_news(report, index):
        return " ", ""  # a tick beside "3 failed" would read as a pass
    return {"confirmed": ("✔", "ok"), "cited": ("✓", "muted"), "bare": ("◦", "hint"), None: (" ", "")}[
        standing.support
    ]


def tally(report: Report) -> list[tuple[str, str]]:
    severities: tuple[Severity, ...] = ("error", "warning")
    return [(f"{SYMBOLS[name]} {number}", name) for name in severities if (number := report.count(name))]
