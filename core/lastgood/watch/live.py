"""Follow a project as it changes: the watcher hears of writes, the reader and the judge update the state."""

import threading
import time
from collections.abc import Callable
from functools import partial
from itertools import batched
from pathlib import Path

from lastgood.base import UserError
from lastgood.error_log import log_error
from lastgood.history.sessions import agent_runs
from lastgood.model.task import LoadedFile
from lastgood.paths import config_folder, may_be_checkpoint, signature
from lastgood.project.catalog import Project
from lastgood.project.inspector import Inspector
from lastgood.project.recording import acknowledge, record
from lastgood.settings import PROJECT_FILE
from lastgood.watch.code_files import CodeFiles
from lastgood.watch.judging import Judge
from lastgood.watch.pacing import Pace
from lastgood.watch.reading import Reader
from lastgood.watch.state import LiveState, Snapshot, View
from lastgood.watch.unread import Unread
from lastgood.watch.watcher import Watcher

__all__ = ["LiveProject", "Snapshot", "View"]

_NEW_FILES_TOGETHER = 250
_HOLD_POLL = 0.02  # seconds between looks at a file that seems half-written
_PAINT_FIRST = 0.04  # seconds before git is asked, in which the screen paints and a burst of writes gathers
# Under constant writes, judging rests this many times as long as it ran, so that it does not slow the reading.
_REST_FACTOR, _LONGEST_REST = 3, 1.0


class LiveProject:
    def __init__(self, project: Project, clock: Callable[[], float] = time.time) -> None:
        self.project, self.clock = project, clock
        self.selected = Path()  # the checkpoint on screen, which is read and judged first
        self._emit: Callable[[Snapshot], object] = lambda _: None
        self._state, self._unread = LiveState(), Unread(project)
        self._reader = Reader(project, self._state, self._unread, clock)
        self._judge = Judge(project, self._state, self._reader, self._unread, clock)
        self._stopped, self._work_waits = threading.Event(), threading.Event()
        self._threads: list[threading.Thread] = []
        self._usual_folders: set[Path] = set()
        self._worktrees = [project.root]
        self._signatures: dict[str, list[str]] = {}  # of the settings and of the code, as last seen
        self._code = CodeFiles()
        self._sweep, self._cited_sweep, self._search_nearby = Pace(0), Pace(0), Pace(2)

    def snapshot(self) -> Snapshot:
        return self._state.snapshot((self.project.store.problem, *self.project.settings.problems))

    def first(self) -> Snapshot:
        """Enough for the first screen: the newest checkpoint in the usual places."""
        self._attempt("searching", lambda: self._reader.read_newest(self._candidates(deep=False)))
        return self.snapshot()

    def start(self, emit: Callable[[Snapshot], object]) -> None:
        """Follow the project in the background. `emit` is called from those threads."""
        self._emit = emit
        watcher = Watcher(self._watched_folders, lambda: self.selected, self._stopped)
        self._threads = [
            watcher.on_events(lambda heard: self._attempt("watching", partial(self._hear, heard))),
            threading.Thread(target=self._keep_judging, daemon=True),
        ]
        self._threads[-1].start()
        watcher.on_save(lambda: self._attempt("reading", lambda: self._read([self.selected])))

    def stop(self) -> None:
        self._stopped.set()
        self._work_waits.set()
        for thread in self._threads:
            thread.join(0.15)

    def settle(self) -> Snapshot:
        """Do at once all that the threads would."""
        self._attempt("searching", self._search_everywhere)
        self._look_at_runs()
        self.reread(*self._paths())
        self._judge_now(self._paths())
        return self.snapshot()

    def reread(self, *paths: Path) -> None:
        """Take in files now: after an edit of ours, or a change to what is remembered of them."""
        self._reader.take([self.project.load(path) for path in paths], self.selected)
        self._show()
        self._work_waits.set()

    def recheck(self, *paths: Path) -> None:
        """Ask git again."""
        self._state.make_due(paths)
        self._work_waits.set()

    def acknowledge(self, file: LoadedFile) -> None:
        """The developer has seen this state of a file."""
        if file is self.project.load(file.path):
            record(Inspector(self.project, self.clock), file)
        acknowledge(self.project, file.path, file.require().data)
        self._unread.mark_seen(file.path, file.require())

    def _paths(self) -> list[Path]:
        return [view.file.path for view in self._state.views()]

    def _show(self) -> None:
        self._emit(self.snapshot())

    def _attempt(self, name: str, work: Callable[[], object]) -> None:
        """One bad file or folder must not stop the watching. Its warning stays until the same work goes well."""
        problem = ""
        try:
            work()
        except UserError as error:
            problem = str(error)
        except Exception as error:
            log_error(name, error)
            problem = f"{name} failed ({type(error).__name__}); `lastgood doctor` shows why"
        if self._state.set_problem(name, problem):
            self._show()

    def _read(self, paths: list[Path]) -> None:
        if self._reader.read_changed([path for path in paths if path.name], self.selected):
            self._show()
            self._work_waits.set()

    def _candidates(self, deep: bool) -> list[Path]:
        files, folders = self.project.candidates(deep, worktrees=True)
        if not deep:
            self._usual_folders = set(folders)
        return files

    def _search(self, deep: bool) -> None:
        new = self.project.likeliest_first(set(self._candidates(deep)) - self._reader.signatures.keys())
        for batch in batched(new, _NEW_FILES_TOGETHER, strict=False):
            for path in batch:
                if self._stopped.is_set():
                    return
                self.project.recognised([path])  # outside the reader's lock, so that no write has to wait
            self._read(list(batch))

    def _search_everywhere(self) -> None:
        try:
            self._worktrees = self.project.tops(worktrees=True) or [self.project.root]
            self._search(deep=False)
            self._search(deep=True)
        finally:
            if self._state.end_search():
                self._show()

    def _hear(self, heard: set[Path]) -> None:
        """Deal with the paths that the watcher heard of. Events can be lost, so a quiet moment is for a sweep."""
        known = self._reader.signatures
        self._read([path for path in heard if path in known])
        while self._reader.held and not self._stopped.wait(_HOLD_POLL):
            self._read(self._reader.held)
        unknown = (path for path in heard if path not in known and ".git" not in path.parts)
        appeared = any(may_be_checkpoint(str(path)) or path.is_dir() for path in unknown)
        if appeared or not self._state.is_searching:  # the first search is under way in the other thread
            self._search_nearby.run(lambda: self._search(deep=False), force=appeared)
        if not heard:
            self._read([self.selected])
            self._sweep.run(lambda: self._read(list(known)))
        if self._has_changed("settings", self._settings_files()):
            self.project.read_settings()
            self._state.count_settings_change()
            self.reread(*self._paths())
        self._code.follow(self._state.view(self.selected))
        self._recheck_on_change("git and the store", [*self._code.of_git, self.project.store.path])
        self._cited_sweep.run(lambda: self._recheck_on_change("cited", self._code.cited), force=bool(heard))
        self._look_at_runs()

    def _recheck_on_change(self, name: str, paths: list[Path]) -> None:
        if self._has_changed(name, paths):
            self.recheck(self.selected)

    def _look_at_runs(self) -> None:
        runs = tuple(agent_runs(self.project.store, self._worktrees, self.clock()))
        before = self._state.set_runs(runs)
        if before != runs:
            self._show()
        if [run.state for run in before] != [run.state for run in runs]:
            self.recheck(self.selected)  # some rules are calmer while a run is working

    def _has_changed(self, name: str, paths: list[Path]) -> bool:
        now = [signature(path) for path in paths]
        before, self._signatures[name] = self._signatures.get(name, now), now
        return before != now

    def _settings_files(self) -> list[Path]:
        folder = Path(config_folder())
        return [folder / "config.toml", self.project.root / PROJECT_FILE, *folder.glob("themes/*")]

    def _watched_folders(self) -> set[Path]:
        selected = {self.selected.resolve().parent} if self.selected.name else set()
        return self._usual_folders | self._reader.folders | self._code.folders | selected

    def _keep_judging(self) -> None:
        search, sweep, ageing = Pace(3), Pace(4, wait_first=True), Pace(600, wait_first=True)
        while not self._stopped.is_set():
            self._work_waits.clear()
            sweep.run(lambda: self._state.make_due([self.selected]))
            ageing.run(lambda: self._state.make_due(self._paths()))
            rested = 0.0
            if due := self._state.take_due():
                started = time.monotonic()
                self._attempt("judging", partial(self._judge_now, due))
                if due == [self.selected]:
                    took = time.monotonic() - started
                    sweep.rest(took)
                    rested = time.monotonic() + min(_REST_FACTOR * took, _LONGEST_REST)
            search.run(lambda: self._attempt("searching", self._search_everywhere))
            self._work_waits.wait(2)
            self._stopped.wait(max(_PAINT_FIRST, rested - time.monotonic()))

    def _judge_now(self, paths: list[Path]) -> None:
        for _ in self._judge.judge(paths, self.selected):
            if self._stopped.is_set():
                return
            self._show()
