"""The one owner of what the app shows. Threads change it only through these methods, and get frozen snapshots."""

import copy
import threading
from collections.abc import Iterable, Mapping
from pathlib import Path

from msgspec import Struct

from lastgood.model.agent_run import AgentRun
from lastgood.model.memory import Change
from lastgood.model.report import Report
from lastgood.model.task import LoadedFile, Place


class View(Struct, frozen=True, kw_only=True):
    """A checkpoint as it was last read well, and what is wrong with its file now, if anything."""

    file: LoadedFile
    place: Place = Place()
    report: Report | None = None
    problem: str = ""
    unread: tuple[Change, ...] = ()
    settled: bool = False  # git has been asked about this revision


class Snapshot(Struct, frozen=True):
    views: dict[Path, View]  # active ones first, then newest first
    runs: tuple[AgentRun, ...] = ()
    problems: tuple[str, ...] = ()
    searching: bool = False
    settings: int = 0  # counts changes to settings and themes


class LiveState:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._views: dict[Path, View] = {}
        self._due: dict[Path, None] = {}  # in the order in which they came
        self._problems: dict[str, str] = {}  # by the work that failed
        self._runs: tuple[AgentRun, ...] = ()
        self.is_searching, self._settings = True, 0

    def snapshot(self, other_problems: Iterable[str]) -> Snapshot:
        with self._lock:
            return Snapshot(
                views=dict(sorted(self._views.items(), key=lambda item: item[1].place.order())),
                runs=self._runs,
                problems=tuple(filter(None, (*self._problems.values(), *other_problems))),
                searching=self.is_searching,
                settings=self._settings,
            )

    def view(self, path: Path) -> View | None:
        return self._views.get(path)

    def views(self) -> list[View]:
        with self._lock:
            return list(self._views.values())

    def is_current(self, file: LoadedFile) -> bool:
        """Whether no later reading has taken this one's place."""
        view = self._views.get(file.path)
        return view is not None and view.file is file

    def put(self, view: View) -> None:
        with self._lock:
            self._views[view.file.path] = view

    def remove(self, path: Path) -> None:
        with self._lock:
            self._views.pop(path, None)

    def settle(self, file: LoadedFile, report: Report, unread: tuple[Change, ...]) -> None:
        """Take the full report on a reading, unless a later reading has come since."""
        with self._lock:
            if self.is_current(file):
                view = self._views[file.path]
                self._views[file.path] = copy.replace(view, report=report, unread=unread, settled=True)

    def move(self, places: Mapping[Path, Place]) -> None:
        """Take new places. A checkpoint whose place changed in more than its time is due to be judged again."""
        with self._lock:
            for path, place in places.items():
                view = self._views.get(path)
                if view and place != view.place:
                    self._views[path] = copy.replace(view, place=place)
                    if copy.replace(place, time=view.place.time) != view.place:
                        self._due[path] = None

    def make_due(self, paths: Iterable[Path]) -> None:
        """Queue checkpoints for a full judgement."""
        with self._lock:
            self._due |= dict.fromkeys(paths)

    def take_due(self) -> list[Path]:
        with self._lock:
            due, self._due = list(self._due), {}
        return due

    def set_problem(self, work: str, problem: str) -> bool:
        """Note what went wrong with some work, or "" when it went well. Returns whether that is news."""
        with self._lock:
            before, self._problems[work] = self._problems.get(work, ""), problem
        return before != problem

    def set_runs(self, runs: Iterable[AgentRun]) -> tuple[AgentRun, ...]:
        """Returns the runs as they were."""
        with self._lock:
            before, self._runs = self._runs, tuple(runs)
        return before

    def end_search(self) -> bool:
        """The whole project has been searched. Returns whether this was the first time."""
        with self._lock:
            first, self.is_searching = self.is_searching, False
        return first

    def count_settings_change(self) -> None:
        with self._lock:
            self._settings += 1
