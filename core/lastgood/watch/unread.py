"""What has changed in each checkpoint since the developer last acknowledged it."""

import copy
from pathlib import Path

from lastgood.base import UserError
from lastgood.history.changes import changes
from lastgood.model.checkpoint import Checkpoint
from lastgood.model.memory import Change
from lastgood.model.report import Report
from lastgood.project.catalog import Project


class Unread:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._seen: dict[Path, tuple[int, Checkpoint]] = {}  # the revision's number, and its content

    def mark_seen(self, path: Path, checkpoint: Checkpoint) -> None:
        self._seen[path] = (self._project.store.memory(path).seen, checkpoint)

    def changes(self, report: Report) -> tuple[Change, ...]:
        number, known = report.facts.memory.seen, self._seen.get(report.path)
        if known is None or (number and known[0] != number):
            known = self._seen[report.path] = (number, self._stored(number, report.path) or report.checkpoint)
        return tuple(_masked(change, known[1]) for change in changes(known[1], report.checkpoint))

    def _stored(self, number: int, path: Path) -> Checkpoint | None:
        data = self._project.store.content(number) if number else None
        try:
            return None if data is None else self._project.parse(data, path)
        except UserError:
            return None


def _masked(change: Change, before: Checkpoint) -> Change:
    """The old entry is shown beside the new version, which may no longer give its password away."""
    if (old := change.old) is None:
        return change
    mask = before.redactor.mask
    return copy.replace(change, old=copy.replace(old, text=mask(old.text, old.label), full=mask(old.full)))
