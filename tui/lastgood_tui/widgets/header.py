"""What stands above the panes, and the parts that the overview shares with it."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from textual.geometry import Size

from lastgood.files import shown_path
from lastgood.formatting import span
from lastgood.model.agent_run import AgentRun, RunState
from lastgood.model.memory import ChangeKind
from lastgood.model.report import Report, Severity
from lastgood.model.task import Status
from lastgood.secrets.redact import Redactor
from lastgood.watch.state import Snapshot, View
from lastgood_tui.actions import Keymap
from lastgood_tui.attention import questions
from lastgood_tui.marks import SYMBOLS, tally
from lastgood_tui.widgets.drawing import CHANGE_MARKS
from lastgood_tui.widgets.lines import LinesView
from lastgood_tui.widgets.rows import bar, pane_of
from lastgood_tui.widgets.text import Line, Run, inline, joined, safe, spread, width_of, wrap

_RUN_STYLES = {RunState.WORKING: "ok", RunState.WAITING: "warning bold", RunState.IDLE: "accent"}
_JUST_NOW = 60  # seconds
_NOTICE_LINES = 2
type Notice = tuple[Run, tuple[Run, ...], Line]  # its mark, its text, and the keys that answer it


def verdict(view: View) -> Line:
    report = view.report
    if view.problem:
        return [("UNREADABLE", "error bold")]
    if report is None or (report.checkpoint.entries and not report.standings):
        return [("…", "muted")]
    counts = [(f"  {text}", style) for text, style in tally(report)]
    if report.facts.status != Status.ACTIVE:
        return [(report.facts.status.upper(), "muted bold"), *counts]
    return [(report.verdict.upper(), f"{report.verdict} bold"), *counts]


def written(view: View) -> float:
    return (view.report and view.report.facts.written) or view.file.written


def unread(view: View) -> Line:
    kinds = (ChangeKind.REWORDED if one.old and one.new else one.kind for one in view.unread)
    counts = sorted(Counter(CHANGE_MARKS[kind] for kind in kinds).items())
    return joined(([(f"{mark}{number}", style)] for (mark, style), number in counts), " ")


def title_of(view: View, root: Path, style: str = "") -> Line:
    if checkpoint := view.report.checkpoint if view.report else view.file.checkpoint:
        return list(inline(checkpoint.title, checkpoint.redactor, style))
    return [(safe(shown_path(view.file.path, root)), style)]


def branch(view: View) -> Line:
    repository = view.report.facts.repository if view.report else None
    name = repository.state.branch if repository and repository.state else ""
    return [(safe(name), "muted")] if name else []


def progress(view: View) -> Line:
    """A handoff's few open boxes are no measure of its progress."""
    checkpoint = view.file.checkpoint
    tasks = view.place.progress or (checkpoint and checkpoint.progress)
    return bar(tasks.done, tasks.total) if tasks and checkpoint and (tasks.done or checkpoint.is_plan) else []


def runs_of(view: View | None, snapshot: Snapshot, or_unbound: bool = False) -> list[AgentRun]:
    """A task's runs, one that waits first. `or_unbound` adds live ones in its worktree that have no checkpoint."""
    paths = (view.file.path, *view.place.others) if view else ()

    def belongs(run: AgentRun) -> bool:
        if run.checkpoint in snapshot.views or not or_unbound:
            return run.checkpoint in paths
        return run.is_live and (view is None or run.worktree == view.file.root)

    runs = filter(belongs, snapshot.runs)
    return sorted(runs, key=lambda run: (run.state != RunState.WAITING, not run.is_live))


def run_state(runs: list[AgentRun], now: float) -> Line:
    if not runs:
        return []
    run, others = runs[0], sum(one.is_live for one in runs[1:])
    line = [(f"{safe(run.client) or 'agent'} · ", "muted"), (run.state, _RUN_STYLES.get(run.state, "muted"))]
    if now - run.time >= _JUST_NOW:
        line.append((f" {span(now - run.time)}", "muted"))
    return [*line, (f" +{others}", "muted")] if others else line


def notices(report: Report, keys: Keymap) -> Iterator[Notice]:
    """What concerns the whole file, and the question that waits for the developer."""
    checkpoint = report.checkpoint
    for finding in report.findings:
        mark = (SYMBOLS[finding.severity], finding.severity)
        if finding.rule == "edit-overwritten":
            answers = [(keys["restore_step"], "accent bold"), (" restores ", "muted")]
            answers += [(keys["release_step"], "accent bold"), (" lets go", "muted")]
            text = "Your step is gone" if finding.marks else finding.message  # the step's own flag says more
            yield mark, ((safe(text), finding.severity),), answers
        elif not finding.marks and pane_of(finding) is None and finding.severity != Severity.HINT:
            yield mark, ((safe(finding.message), finding.severity),), []
    if asked := questions(report):
        more = f" (1 of {len(asked)})" if len(asked) > 1 else ""
        runs = inline(checkpoint.entries[asked[0]].text, checkpoint.redactor)
        yield ("?", "accent bold"), runs, [(keys["answer"], "accent bold"), (f" answer{more}", "muted")]


class Header(LinesView):
    view: View | None = None

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self.draw(Size(width, 0)))

    def draw(self, size: Size) -> list[Line]:
        app, view, width = self.app, self.view, size.width - 1
        title = title_of(view, app.project.root, "bold") if view else [("lastgood", "bold")]
        state = run_state(runs_of(view, self.app.snapshot, or_unbound=True), app.clock())
        lines = [spread([(" ", ""), *title], joined([unread(view) if view else [], state], "  "), width)]
        if view:
            lines.append(spread(self._about(view, width - width_of(verdict(view)) - 2), verdict(view), width))
        said = [line for notice in self._notices() for line in _notice_lines(notice, width)]
        most = max(_NOTICE_LINES, app.size.height // 6)
        if len(said) > most:
            more = [(f"{app.keymap['findings']} lists all", "muted")]
            said[most - 1 :] = [spread(said[most - 1], more, width)]
        caption = wrap(((safe(app.caption), "accent"),), width, ((" » ", "accent"),)) if app.caption else []
        return [*lines, *caption, *said]

    def _about(self, view: View, room: int) -> Line:
        """Its path, age and progress; and as there is room, its branch and the number of other tasks."""
        path, age = safe(shown_path(view.file.path, self.app.project.root)), self.app.clock() - written(view)
        tasks = (one for one in self.app.snapshot.views.values() if one.place.in_use)
        others = [one for one in tasks if one.file.path not in (view.file.path, view.place.lead)]
        when = [("just now", "ok")] if age < _JUST_NOW else [(f"{span(age)} ago", "muted")]
        parts = [when if written(view) else [], progress(view)]
        more = [(f"{len(others)} more", "accent" if any(one.unread for one in others) else "muted")]
        for extra in (more if others else [], branch(view)):
            if width_of(extra) and width_of(joined([[(path, "")], *parts, extra])) <= room:
                parts.append(extra)
        over = width_of(joined([[(path, "")], *parts])) - room
        return [(" ", ""), *joined([[(f"…{path[over + 1 :]}" if over > 0 else path, "muted")], *parts])]

    def _notices(self) -> Iterator[Notice]:
        view = self.view
        if view and view.problem and view.report:
            yield ("✗", "error"), ((safe(view.problem), "error"),), []
        for problem in (*self.app.snapshot.problems, *self.app.problems):
            yield ("!", "warning"), ((safe(problem), "warning"),), []
        if view and view.report:
            yield from notices(view.report, self.app.keymap)
        for other in self.app.snapshot.views.values():
            if other.problem and not other.report and other is not view:
                name = shown_path(other.file.path, self.app.project.root)
                yield ("✗", "error"), inline(f"{name}: {other.problem}", Redactor(), "error"), []


def _notice_lines(notice: Notice, width: int) -> list[Line]:
    mark, text, answers = notice
    *lines, last = wrap(text, width, ((" ", ""), mark, (" ", "")), _NOTICE_LINES)
    if not lines and width_of(last) + width_of(answers) >= width + 1 and mark[0] != "?":
        lines, last = [last], []
    return [*lines, spread(last, answers, width) if answers else last]
