"""The second step after a write: keep the revision, ask git, and judge again."""

import time
from collections.abc import Callable, Iterator
from itertools import batched
from pathlib import Path

from lastgood.model.code_state import CodeState
from lastgood.model.report import Report
from lastgood.model.task import LoadedFile, Status
from lastgood.paths import signature
from lastgood.project.catalog import Project
from lastgood.project.inspector import Inspector
from lastgood.project.recording import keep_verdict, record_all
from lastgood.watch.reading import Reader
from lastgood.watch.state import LiveState
from lastgood.watch.unread import Unread

_RECORDED_TOGETHER = 50  # files stored in one transaction, for which a hook may have to wait
_SHOW_EVERY = 0.3  # seconds, while many checkpoints are judged


class Judge:
    def __init__(
        self, project: Project, state: LiveState, reader: Reader, unread: Unread, clock: Callable[[], float]
    ) -> None:
        self._project, self._state, self._reader = project, state, reader
        self._unread, self._clock = unread, clock
        self._code_states: dict[Path, CodeState | None] = {}  # by worktree, as last seen

    def judge(self, paths: list[Path], selected: Path) -> Iterator[None]:
        """Judge these checkpoints, the selected one first. Yields whenever there is something to show.

        A reading that a newer write has overtaken is dropped, unless it is of the file on screen.
        """
        views = [view for path in paths if (view := self._state.view(path)) and view.file.checkpoint]
        if not views:
            return
        views.sort(key=lambda view: (view.file.path != selected, view.place.order()))
        files = [view.file for view in views]
        inspector, shown = Inspector(self._project, self._clock, watching=True), time.monotonic()
        self._reader.place_with_git(inspector.repositories, files)
        inspector.expect(files, {view.file.path: view.place for view in self._state.views()})
        for batch in (files[:1], *batched(files[1:], _RECORDED_TOGETHER, strict=False)):
            record_all(inspector, [file for file in batch if self._is_followed(file, selected)])
            for file in batch:
                if file.path != selected and not self._state.is_current(file):
                    continue
                self._judge_one(inspector, file, paths, is_selected=file.path == selected)
                if file.path == selected or time.monotonic() - shown > _SHOW_EVERY:
                    shown = time.monotonic()
                    yield
        yield

    def _is_followed(self, file: LoadedFile, selected: Path) -> bool:
        """Whether revisions are kept of a file: it is on screen, or active."""
        view = self._state.view(file.path)
        if view is None or view.problem:
            return False
        return file.path == selected or view.place.status == Status.ACTIVE

    def _judge_one(
        self, inspector: Inspector, file: LoadedFile, batch: list[Path], is_selected: bool
    ) -> None:
        view = self._state.view(file.path)
        if view is None:
            return
        report = inspector.full(file, view.place) if is_selected else inspector.listed(file, view.place)
        # An edit reaches the file before the store, so it can seem lost to an outdated reading.
        seems_lost = any(finding.rule == "edit-overwritten" for finding in report.findings)
        if seems_lost and signature(file.path) != file.signature:
            return
        if self._state.is_current(file):
            keep_verdict(self._project, report)
            self._state.settle(file, report, self._unread.changes(report))
        else:
            self._reader.take_overtaken(report)
        if is_selected and self._has_code_moved(file.root, report):
            active = (view.file.path for view in self._state.views() if view.place.status == Status.ACTIVE)
            self._state.make_due(set(active).difference(batch))

    def _has_code_moved(self, root: Path, report: Report) -> bool:
        state = report.facts.repository.state if report.facts.repository else None
        before, self._code_states[root] = self._code_states.get(root, state), state
        return before != state
