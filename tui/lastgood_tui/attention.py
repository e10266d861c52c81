"""What deserves a developer who is looking at the other pane. Nothing is announced twice."""

from pathlib import Path

from lastgood.model.agent_run import RunState
from lastgood.model.checkpoint import Role
from lastgood.model.report import Report, Severity
from lastgood.model.task import Status
from lastgood.vocabulary.cues import cues
from lastgood.watch.state import Snapshot


def _unsettled(report: Report, *others: int | None) -> dict[int, str]:
    """The texts of an active task's entries under Open, and of these others, unless they are closed."""
    entries = report.checkpoint.entries
    listed = [*report.checkpoint.having(Role.OPEN), *others] if report.facts.status == Status.ACTIVE else []
    return {at: entries[at].text for at in listed if at is not None and not entries[at].is_closed}


def questions(report: Report) -> list[int]:
    return [at for at, text in _unsettled(report).items() if text.rstrip("*_ ").endswith(("?", "？"))]


def approvals(report: Report) -> list[int]:
    return [at for at, text in _unsettled(report, report.checkpoint.step).items() if "waits" in cues(text)]


def identity(report: Report, index: int) -> str:
    """A name for an entry that lasts when the agent rewords it."""
    key = report.checkpoint.entries[index].key
    return seen.identity if (seen := report.facts.memory.sightings.get(key)) else key


def _needs(report: Report) -> dict[tuple[str, str], str]:
    """The errors, questions and approvals that wait in a checkpoint, each with what to say of it."""
    needs: dict[tuple[str, str], str] = {}
    for finding in (one for one in report.findings if one.severity == Severity.ERROR):
        names = [identity(report, index) for index in finding.marks] or [""]
        if finding.rule == "edit-overwritten":
            names = [str(report.facts.memory.last_instruction)]
        needs |= {(finding.rule, name): finding.message for name in names}
    for kind, indexes in (("a question", questions(report)), ("an approval", approvals(report))):
        for index in indexes:
            text = report.checkpoint.redactor.mask(report.checkpoint.entries[index].text)
            needs.setdefault(("waits", identity(report, index)), f"{kind} waits: {text}")
    return needs if report.facts.status == Status.ACTIVE else {}


class Attention:
    def __init__(self, started: float) -> None:
        self._started = started
        self._said: dict[Path, set[tuple[str, str]]] = {}
        self._judged: dict[Path, Report] = {}
        self._waiting: set[str] = set()  # sessions

    def news(self, snapshot: Snapshot) -> list[str]:
        """What has come up since the last call. What was there when the app started is no news."""
        waiting = {run.session: run for run in snapshot.runs if run.state == RunState.WAITING}
        new = (run for run in waiting.values() if run.session not in self._waiting)
        news = [f"{run.client or 'an agent'} waits for permission" for run in new if run.time > self._started]
        self._waiting = set(waiting)
        for path, view in snapshot.views.items():
            if view.report is None or not view.settled or self._judged.get(path) is view.report:
                continue
            self._judged[path] = view.report
            needs, is_known = _needs(view.report), path in self._said or view.file.written > self._started
            said = self._said.setdefault(path, set())
            news += [text for name, text in needs.items() if is_known and name not in said]
            said.update(needs)
        return news
