"""What stands above the panes, and a checkpoint as one line of a list."""

from collections import Counter
from pathlib import Path

from lastgood.files import shown_path
from lastgood.formatting import count, span
from lastgood.model.report import Report
from lastgood.repo.git import Git
from lastgood.watch.live import View
from lastgood_tui.marks import SYMBOLS, tally
from lastgood_tui.widgets.rows import CHANGE_MARKS
from lastgood_tui.widgets.text import Line, inline, safe, spread, width_of

_FAR_COMMITS, _FAR_FILES = 5, 15


def verdict(view: View) -> Line:
    report = view.report
    if view.problem or report is None:
        return [("UNREADABLE", "error bold")] if view.problem else [("…", "muted")]
    if not report.standings and report.checkpoint.entries:
        return [("…", "muted")]
    if report.facts.status != "active" and not report.count("error"):
        return [(report.facts.status.upper(), "muted bold")]
    return [
        (report.verdict.upper(), f"{report.verdict} bold"),
        *((f"  {text}", style) for text, style in tally(report)),
    ]


def ago(view: View, now: float) -> str:
    written = view.report.facts.written if view.report and view.report.facts.written else view.file.written
    return span(now - written) if written else ""


def unread(view: View) -> Line:
    kinds = Counter(
        CHANGE_MARKS["reworded" if change.old and change.new else change.kind] for change in view.unread
    )
    return [(f"{mark}{number} ", style) for (mark, style), number in sorted(kinds.items())]


def title_of(view: View, root: Path) -> str:
    return view.file.checkpoint.title if view.file.checkpoint else shown_path(view.file.path, root)


def branch_of(view: View) -> str:
    repository = view.report.facts.repository if view.report else None
    return repository.state.branch if repository and repository.state else Git(view.file.root).branch()


def header(view: View, root: Path, others: int, now: float, width: int) -> list[Line]:
    report, age = view.report, ago(view, now)
    fresh = bool(view.file.written) and now - view.file.written < 60
    right: Line = [*unread(view), (" ● " if fresh else " ", "ok"), (f"{age} ago " if age else "", "muted")]
    state = report.facts.repository.state if report and report.facts.repository else None
    judged = [*verdict(view), (" ", "")]
    git = f"{state.branch or 'detached'} {state.head[:7]}".strip() if state else ""
    path, room = shown_path(view.file.path, root), width - width_of(judged) - 2
    more = f"{others} more" if others else ""
    about = next(
        (
            text
            for parts in ((path, git, more), (path, more), (path,))
            if len(text := " · ".join(filter(None, parts))) <= room
        ),
        "…" + path[1 - room :],
    )
    return [
        spread([(" ", ""), *inline(title_of(view, root)[:400], "bold")], right, width),
        spread([(f" {safe(about)}", "muted")], judged, width),
    ]


def notices(view: View, keys: dict[str, str]) -> list[tuple[str, str, str]]:
    """What concerns the whole file: a symbol, a text and a style each."""
    report = view.report
    found = [("✗", view.problem, "error")] if view.problem and report else []
    for finding in report.findings if report else ():
        if finding.rule == "edit-overwritten":
            found.insert(
                0,
                (
                    SYMBOLS[finding.severity],
                    f"Your step was overwritten: {keys['restore_step']} restores it, {keys['release_step']} lets it go",
                    "error" if finding.severity == "error" else "accent",
                ),
            )
        elif not finding.marks and finding.severity != "hint" and finding.rule != "no-next-step":
            found.append(
                (
                    SYMBOLS[finding.severity],
                    f"{f'line {finding.line}: ' if finding.line > 1 else ''}{finding.message}",
                    finding.severity,
                )
            )
    if report and (moved := _moved_far(report)):
        found.append(("·", moved, "muted"))
    return found


def _moved_far(report: Report) -> str:
    repository = report.facts.repository
    if not (repository and repository.baselines and report.facts.status == "active"):
        return ""
    commits, files = min(
        (baseline.commits, len(baseline.changed)) for baseline in repository.baselines.values()
    )
    if files and (commits >= _FAR_COMMITS or files >= _FAR_FILES):
        return f"the code has moved on since: {count(commits, 'commit') + ', ' if commits else ''}{count(files, 'file')}"
    return ""
