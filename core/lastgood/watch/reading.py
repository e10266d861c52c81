"""The first step after a write: read the file, and report at once what its own text shows."""

import copy
import threading
from collections.abc import Callable, Iterable
from pathlib import Path

from lastgood.model.report import Facts, Report
from lastgood.model.task import LoadedFile, Place
from lastgood.paths import signature
from lastgood.project.catalog import Project
from lastgood.project.inspector import Inspector
from lastgood.repo.repositories import Repositories
from lastgood.watch.carrying import carried_over
from lastgood.watch.pacing import Holds
from lastgood.watch.placing import Placer
from lastgood.watch.state import LiveState, View
from lastgood.watch.unread import Unread

_FLAGS_AT_ONCE = 30_000  # bytes up to which the screen waits for a file's flags
_TRIED_FIRST = 20  # of the newest files, for the first screen
_CROWD = 50  # with this many files at once, only the one on screen is judged here


class Reader:
    def __init__(
        self, project: Project, state: LiveState, unread: Unread, clock: Callable[[], float]
    ) -> None:
        self._project, self._state, self._unread, self._clock = project, state, unread, clock
        self._lock = threading.RLock()  # else one thread's older reading could replace another's newer one
        self._holds, self._placer = Holds(), Placer(project, clock)
        self.signatures: dict[Path, str] = {}  # of every candidate, as last taken in
        self.folders: frozenset[Path] = frozenset()  # that hold a checkpoint, or have held one

    @property
    def held(self) -> list[Path]:
        """The files that looked half-written, and wait to be read again."""
        return list(self._holds.held)

    def read_newest(self, paths: Iterable[Path]) -> None:
        """Enough for the first screen: the newest files, up to the first that leads an active task."""
        for path in self._project.likeliest_first(paths)[:_TRIED_FIRST]:
            file = self._project.load(path)
            if file.recognised and file.checkpoint and len(file.checkpoint.data) > _FLAGS_AT_ONCE:
                self._state.put(View(file=file, report=Report(path, file.checkpoint, Facts(), (), ())))
            elif file.recognised:
                self.take([file], path)
            if (view := self._state.view(path)) and view.place.in_use:
                return

    def read_changed(self, paths: Iterable[Path], selected: Path) -> bool:
        """Take in those of the files that have changed and look whole. Returns whether there were any."""
        with self._lock:
            ready = []
            for path in paths:
                if signature(path) == self.signatures.get(path):
                    self._holds.held.pop(path, None)
                    continue
                file, view = self._project.load(path), self._state.view(path)
                if self._holds.admits(view.file if view else None, file):
                    ready.append(file)
            if ready:
                self.take(ready, selected)
            return bool(ready)

    def take(self, files: list[LoadedFile], selected: Path) -> None:
        with self._lock:
            views = {file.path: view for file in files if (view := self._view_of(file))}
            inspector = Inspector(self._project, self._clock, watching=True)
            places = self._places(views)
            for path, view in views.items():
                view = copy.replace(view, place=places[path])
                if not view.problem and (len(views) < _CROWD or path == selected):
                    report = _first_report(inspector, view)
                    view = copy.replace(view, report=report, unread=self._unread.changes(report))
                self._state.put(view)
            self.folders |= {path.parent for path in views}
            self._state.move(places)
            self._state.make_due(path for path, view in views.items() if not view.problem)

    def take_overtaken(self, report: Report) -> None:
        """Use a full report on a version that has been replaced, so that flags keep up under constant writes."""
        with self._lock:
            view = self._state.view(report.path)
            checkpoint = view.file.checkpoint if view and not view.settled else None
            if view and checkpoint and len(checkpoint.data) > _FLAGS_AT_ONCE:
                self._state.put(copy.replace(view, report=carried_over(report, checkpoint)))

    def place_with_git(self, repositories: Repositories, due: list[LoadedFile]) -> None:
        """Place all checkpoints again, once git has been asked about the `due` ones."""
        self._placer.ask_git(repositories, due, [view.file for view in self._state.views()])
        with self._lock:
            for file in due:
                if not self._state.is_current(file):
                    self._placer.forget(file.path)
            self._state.move(self._places({}))

    def _view_of(self, file: LoadedFile) -> View | None:
        """The view that follows from a new reading. None for a file that is no checkpoint, or no longer there."""
        old = self._state.view(file.path)
        if self.signatures.get(file.path) != file.signature:
            self._placer.forget(file.path)
        self.signatures[file.path] = file.signature
        if old and old.report and file.checkpoint is None:
            problem = file.problem if file.signature else "the file is gone"
            return copy.replace(old, problem=f"{problem}; this is how it last read")
        if not (file.signature or file.path in self._project.named):
            self._state.remove(file.path)
            return None
        if old or file.recognised:
            return View(file=file, report=old.report if old else None, problem=file.problem)
        return None

    def _places(self, new: dict[Path, View]) -> dict[Path, Place]:
        views = {view.file.path: view for view in self._state.views()} | new
        places = self._placer.place([view.file for view in views.values()])
        for path, view in views.items():
            if view.problem and not path.exists(follow_symlinks=False):
                places[path] = copy.replace(places[path], follows=True)  # it no longer leads a task
        return places


def _first_report(inspector: Inspector, view: View) -> Report:
    checkpoint, earlier = view.file.require(), view.report
    if earlier and earlier.checkpoint.data is not checkpoint.data and len(checkpoint.data) > _FLAGS_AT_ONCE:
        return carried_over(earlier, checkpoint)
    return inspector.quick(view.file, view.place, earlier)
