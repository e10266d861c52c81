"""What deserves a developer who is looking at the other pane. Nothing is announced twice."""

from pathlib import Path

from lastgood.vocabulary.cues import cues
from lastgood.watch.live import View


def needs(view: View) -> dict[tuple[str, str], str]:
    """The errors, questions and approvals that wait in a checkpoint, each with what to say of it."""
    report = view.report
    if report is None or report.facts.status != "active":
        return {}
    entries, sightings = report.checkpoint.entries, report.facts.memory.sightings
    step = report.facts.memory.step

    def identity(index: int) -> str:
        seen = sightings.get(entries[index].key)
        return seen.identity if seen else entries[index].key

    found: dict[tuple[str, str], str] = {}
    for finding in report.findings[: report.count("error")]:
        names = (
            [str(step.time)]
            if step and finding.rule == "edit-overwritten"
            else map(identity, finding.marks)
            if finding.marks
            else [""]
        )
        found |= {(finding.rule, name): finding.message for name in names}
    for index in report.checkpoint.having("open", "next"):
        entry = entries[index]
        if entry.role == "open" and entry.text.rstrip("*_ ").endswith(("?", "？")):
            found["question", identity(index)] = f"a question waits: {entry.text}"
        elif (
            (entry.role == "open" or index == report.checkpoint.step)
            and not entry.ticked
            and "waits" in cues(entry.text)
        ):
            found["approval", identity(index)] = f"an approval waits: {entry.text}"
    return found


class Attention:
    def __init__(self, started: float) -> None:
        self._started = started
        self._said: dict[Path, set[tuple[str, str]]] = {}
        self._judged: dict[Path, int] = {}

    def news(self, views: dict[Path, View]) -> list[str]:
        """What has come up since the last call. What was there when the app started is no news."""
        news = []
        for path, view in views.items():
            if not view.settled or self._judged.get(path) == id(view.report):
                continue
            self._judged[path] = id(view.report)
            waiting, known = needs(view), path in self._said or view.file.written > self._started
            said = self._said.setdefault(path, set())
            news += [text for name, text in waiting.items() if known and name not in said]
            said.update(waiting)
        return news
