"""What stands above the panes, and the parts that the overview and the terminal's title share with it."""

from collections import Counter
from collections.abc import Iterator

from textual.geometry import Size

from lastgood.formatting import span
from lastgood.model.agent_run import AgentRun, RunState
from lastgood.model.memory import ChangeKind
from lastgood.model.report import Report, Severity
from lastgood.model.task import Status
from lastgood.watch.state import Snapshot, View
from lastgood_tui.attention import questions
from lastgood_tui.content.drawing import bar
from lastgood_tui.content.paragraphs import Paragraph, lines_of
from lastgood_tui.content.rows import findings_in
from lastgood_tui.content.text import SPACE, Line, inline, joined, safe, spaced, spread, width_of
from lastgood_tui.marks import CHANGES, DOUBTS, SYMBOLS, tally
from lastgood_tui.widgets.lines import LinesView

_RUN_STYLES = {RunState.WORKING: "ok", RunState.WAITING: "warning bold", RunState.IDLE: "accent"}
_JUST_NOW = 60  # seconds
_NOTICE_LINES = 2


def verdict(view: View) -> Line:
    report = view.report
    if view.problem:
        return [("UNREADABLE", "error bold")]
    if report is None or (report.checkpoint.entries and not report.standings):
        return [("…", "muted")]
    is_active = report.facts.status == Status.ACTIVE
    word, style = (report.verdict, report.verdict) if is_active else (report.facts.status, "muted")
    return spaced([(word.upper(), f"{style} bold"), *tally(report)])


def written(view: View) -> float:
    return (view.report and view.report.facts.written) or view.file.written


def unread(view: View) -> Line:
    counts = Counter(CHANGES[ChangeKind.REWORDED if one.old and one.new else one.kind] for one in view.unread)
    return spaced(((f"{mark}{number}", style) for (mark, style), number in sorted(counts.items())), " ")


def title_of(view: View | None, style: str = "bold") -> Line:
    if checkpoint := view and (view.report.checkpoint if view.report else view.file.checkpoint):
        return list(inline(checkpoint.title, checkpoint.redactor, style))
    return [(safe(view.file.path.name) if view else "lastgood", style)]


def branch(view: View) -> Line:
    state = view.report and view.report.facts.repository and view.report.facts.repository.state
    return [(safe(state.branch), "muted")] if state and state.branch else []


def progress(view: View) -> Line:
    """A handoff's few open boxes are no measure of its progress."""
    checkpoint = view.file.checkpoint
    tasks = view.place.progress or (checkpoint and checkpoint.progress)
    return bar(tasks) if tasks and checkpoint and (tasks.done or checkpoint.is_plan) else []


def runs_of(view: View, snapshot: Snapshot) -> list[AgentRun]:
    return [run for run in snapshot.runs if run.checkpoint in (view.file.path, *view.place.others)]


def unbound_runs(snapshot: Snapshot) -> list[AgentRun]:
    """The live runs that have no checkpoint."""
    return [run for run in snapshot.runs if run.is_live and run.checkpoint not in snapshot.views]


def run_state(runs: list[AgentRun], now: float) -> Line:
    """That of a run that waits, or else of the last one active, and how many others are live."""
    if not runs:
        return []
    run = min(runs, key=lambda run: (run.state != RunState.WAITING, not run.is_live))
    others = sum(1 for one in runs if one.is_live and one is not run)
    line = [(f"{safe(run.client) or 'agent'} · ", "muted"), (run.state, _RUN_STYLES.get(run.state, "muted"))]
    if now - run.time >= _JUST_NOW:
        line.append((f" {span(now - run.time)}", "muted"))
    return [*line, (f" +{others}", "muted")] if others else line


def _notice(text: str, severity: Severity) -> Paragraph:
    return Paragraph([(safe(text), severity)], [(f"{SYMBOLS[severity]} ", severity)], most=_NOTICE_LINES)


class Header(LinesView):
    view: View | None = None

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self.draw(Size(width, 0)))

    def _run_state(self) -> Line:
        view, snapshot = self.view, self.app.snapshot
        nearby = [run for run in unbound_runs(snapshot) if view is None or run.worktree == view.file.root]
        return run_state([*runs_of(view, snapshot), *nearby] if view else nearby, self.app.clock())

    def summary(self) -> str:
        """For the terminal's title."""
        line = joined([self._run_state()[:2], verdict(self.view) if self.view else [], title_of(self.view)])
        return "".join(text for text, _ in line)

    def draw(self, size: Size) -> list[Line]:
        app, view, width = self.app, self.view, size.width - 1
        state = joined([unread(view) if view else [], self._run_state()], "  ")
        lines = [spread([SPACE, *title_of(self.view)], state, width)]
        if view:
            lines.append(spread(self._about(view, width - width_of(verdict(view)) - 3), verdict(view), width))
        if app.caption:
            lines += Paragraph([(app.caption, "accent")], [("» ", "accent")]).lines(size.width)
        said, most = lines_of(self._notices(), size.width), max(_NOTICE_LINES, app.size.height // 6)
        if len(said) > most:
            more = [(f"{app.keymap['findings']} lists all", "muted")]
            said[most - 1 :] = [spread(said[most - 1], more, width)]
        return lines + said

    def _about(self, view: View, room: int) -> Line:
        """Its path, age and progress; and as there is room, the number of other tasks and its branch."""
        path, age = self.app.shown(view.file.path), self.app.clock() - written(view)
        tasks = (one for one in self.app.snapshot.views.values() if one.place.in_use)
        others = [one for one in tasks if one.file.path not in (view.file.path, view.place.lead)]
        when = [("just now", "ok")] if age < _JUST_NOW else [(f"{span(age)} ago", "muted")]
        parts = [[(path, "muted")], when if written(view) else [], progress(view)]
        more = [(f"{len(others)} more", "accent" if any(one.unread for one in others) else "muted")]
        for extra in (more if others else [], branch(view)):
            if width_of(joined([*parts, extra])) <= room:
                parts.append(extra)
        if (over := width_of(joined(parts)) - room) > 0:
            parts[0] = [(f"…{path[over + 1 :]}", "muted")]
        return [SPACE, *joined(parts)]

    def _notices(self) -> Iterator[Paragraph]:
        app, view = self.app, self.view
        if view and view.problem and view.report:
            yield _notice(view.problem, Severity.ERROR)
        yield from (_notice(problem, Severity.WARNING) for problem in (*app.snapshot.problems, *app.problems))
        if view and view.report:
            yield from self._about_file(view.report)
        for other in app.snapshot.views.values():
            if other.problem and not other.report and other is not view:
                yield _notice(f"{app.shown(other.file.path)}: {other.problem}", Severity.ERROR)

    def _about_file(self, report: Report) -> Iterator[Paragraph]:
        """What concerns the whole file, and the question that waits for the developer."""
        keys, unplaced = self.app.keymap, findings_in(report, None)
        for finding in report.findings:
            if finding.rule == "edit-overwritten":
                answers = [(keys["restore_step"], "accent bold"), (" restores ", "muted")]
                answers += [(keys["release_step"], "accent bold"), (" lets go", "muted")]
                text = "Your step is gone" if finding.marks else finding.message  # its flag says more
                yield _notice(text, finding.severity)._replace(tag=answers)
            elif finding in unplaced and finding.severity in DOUBTS:
                yield _notice(finding.message, finding.severity)
        if asked := questions(report):
            more = f" (1 of {len(asked)})" if len(asked) > 1 else ""
            runs = inline(report.checkpoint.entries[asked[0]].text, report.checkpoint.redactor)
            answer = [(keys["answer"], "accent bold"), (f" answer{more}", "muted")]
            yield Paragraph(runs, [("? ", "accent bold")], answer, _NOTICE_LINES)
