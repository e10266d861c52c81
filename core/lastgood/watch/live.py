"""Follow a project as it changes.

The listening threads hear of writes and report at once what each file shows. Another records revisions and asks git.
All hand over whole, frozen snapshots.
"""

import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from lastgood.files import mtime
from lastgood.history.changes import changes
from lastgood.memo import trim
from lastgood.model.base import UserError
from lastgood.model.checkpoint import Checkpoint
from lastgood.model.memory import Change
from lastgood.model.report import Facts, Report
from lastgood.model.task import LoadedFile, Place
from lastgood.paths import config_folder, may_be_checkpoint, signature
from lastgood.project.catalog import Project
from lastgood.project.inspector import Inspector
from lastgood.project.recording import acknowledge, record, record_all
from lastgood.repo.git import Git
from lastgood.settings import PROJECT_FILE
from lastgood.watch import doorbell
from lastgood.watch.pacing import Holds, Pace
from lastgood.watch.watcher import wakings

_AT_ONCE = 30_000  # bytes up to which the first screen waits for flags
_BATCH = 250  # new files taken in together
_RECORDED = 50  # files stored in one transaction, for which a hook may have to wait
_AGEING = 600  # seconds between fresh judgements of the checkpoints that are not on screen


class View(Struct, frozen=True):
    """A checkpoint as last read well, and what is wrong with its file now, if anything."""

    file: LoadedFile
    place: Place
    report: Report | None
    problem: str = ""
    unread: tuple[Change, ...] = ()
    settled: bool = False  # git has had its say on this revision


class Snapshot(Struct, frozen=True):
    views: dict[Path, View]  # in play first, then newest first
    problems: tuple[str, ...] = ()
    searching: bool = False
    settings: int = 0  # counts changes to settings and themes


class LiveProject:
    def __init__(self, project: Project, clock: Callable[[], float] = time.time) -> None:
        self.project, self.clock = project, clock
        self.emit: Callable[[Snapshot], object] = lambda _: None
        self.selected = Path()
        self._lock, self._looking = threading.RLock(), threading.Lock()
        self._stop, self._wake = threading.Event(), threading.Event()
        self._views: dict[Path, View] = {}
        self._signatures: dict[Path, str] = {}  # of every candidate, as last taken in
        self._holds = Holds()
        self._seen: dict[Path, tuple[int, Checkpoint]] = {}
        self._threads: list[threading.Thread] = []
        self._folders: set[Path] = set()
        self._marks: dict[str | Path, object] = {}
        self._due: dict[Path, None] = {}
        self._committed: dict[Path, float] = {}
        self._trouble, self._searching, self._settings = "", True, 0

    def snapshot(self) -> Snapshot:
        with self._lock:
            views = dict(sorted(self._views.items(), key=lambda item: item[1].place.order()))
        problems = (self._trouble, self.project.store.problem, *self.project.settings.problems)
        return Snapshot(views, tuple(filter(None, problems)), self._searching, self._settings)

    def first(self) -> Snapshot:
        """Enough for the first screen: the newest checkpoint in the usual places."""
        for path in sorted(self._candidates(deep=False), key=mtime, reverse=True)[:20]:
            found = self.project.load(path)
            if found.recognised and found.checkpoint and len(found.checkpoint.data) > _AT_ONCE:
                self._views[path] = View(found, Place(), Report(path, found.checkpoint, Facts(), (), ()))
            elif found.recognised:
                self._take([found])
            if path in self._views and self._views[path].place.status == "active":
                break
        return self.snapshot()

    def start(self, emit: Callable[[Snapshot], object]) -> None:
        self.emit = emit
        self._threads = [
            threading.Thread(target=self._guarded, args=(work,), daemon=True)
            for work in (self._listen, self._judge)
        ]
        for thread in self._threads:
            thread.start()
        if doorbell.AVAILABLE:  # nothing waits for this one to end
            threading.Thread(target=self._guarded, args=(self._answer,), daemon=True).start()

    def stop(self) -> None:
        self._stop.set()
        self._wake.set()
        for thread in self._threads:
            thread.join(0.15)

    def settle(self) -> Snapshot:
        """Do at once all that the threads would."""
        self._search()
        self.reread(*self._views)
        self._second_step(list(self._views))
        return self.snapshot()

    def reread(self, *paths: Path) -> None:
        """Take in files now: after an edit of ours, or a change to what is remembered of them."""
        self._take([self.project.load(path) for path in paths])

    def recheck(self, *paths: Path) -> None:
        """Ask git again."""
        with self._lock:
            self._due |= dict.fromkeys(paths)
        self._wake.set()

    def acknowledge(self, found: LoadedFile) -> None:
        """The developer has seen this state of a file."""
        if found is self.project.load(found.path):
            record(Inspector(self.project, self.clock), found)
        acknowledge(self.project, found.path, found.require().data)
        self._seen[found.path] = (self.project.store.memory(found.path).seen, found.require())

    def _guarded(self, work: Callable[[], None]) -> None:
        while not self._stop.is_set():
            try:
                work()
            except Exception as error:  # one bad file or folder must not leave the screen deaf
                self._trouble = f"something went wrong while watching: {error!r}"
                self.emit(self.snapshot())
                self._stop.wait(1)

    # The first step.

    def _candidates(self, deep: bool) -> list[Path]:
        try:
            files, folders = self.project.candidates(deep, worktrees=True)
        except UserError as refusal:
            self._trouble = str(refusal)
            return []
        if not deep:
            self._folders = set(folders)
        return files

    def _search(self, deep: bool = True) -> None:
        files = self._candidates(deep=False) + (self._candidates(deep=True) if deep else [])
        new = sorted({path for path in files if path not in self._signatures}, key=mtime, reverse=True)
        for start in range(0, len(new), _BATCH):
            batch = new[start : start + _BATCH]
            for path in takewhile(lambda _: not self._stop.is_set(), batch):
                self.project.load(path)  # first, so that a write to the file on screen need not wait for this
            self._look_at(batch)
        if self._searching and deep:
            self._searching = False
            self.emit(self.snapshot())

    def _look_at(self, paths: Iterable[Path]) -> None:
        with self._looking:  # else one thread's older reading could replace another's newer one
            ready = []
            for path in paths:
                if self._stop.is_set() or signature(path) == self._signatures.get(path):
                    self._holds.held.pop(path, None)
                    continue
                found, view = self.project.load(path), self._views.get(path)
                if self._holds.admits(view.file if view else None, found):
                    ready.append(found)
            if ready:
                self._take(ready)

    def _answer(self) -> None:
        for _ in doorbell.rings(lambda: self.selected, self._stop):
            self._look_at([self.selected] if self.selected.name else [])

    def _take(self, founds: list[LoadedFile]) -> None:
        inspector = Inspector(self.project, self.clock, watching=True)
        with self._lock:
            views, fresh = self._views, []
            for found in founds:
                self._signatures[found.path] = found.signature
                old = views.get(found.path)
                if old and old.report and found.checkpoint is None:
                    problem = found.problem if found.signature else "the file is gone"
                    views[found.path] = replace(old, problem=f"{problem}; this is how it last read")
                elif not (found.signature or found.path in self.project.named):
                    views.pop(found.path, None)
                elif old or found.recognised:
                    views[found.path] = View(
                        found, old.place if old else Place(), old.report if old else None, found.problem
                    )
                    fresh += [found.path] if found.checkpoint else []
                    if old and old.file.signature != found.signature:
                        self._committed.pop(found.path, None)
            inspector.committed = self._committed
            self._replace(inspector, git=False)
            for path in fresh:
                view = views[path]
                if len(fresh) < 50 or path == self.selected:  # a crowd waits for the second step
                    report = inspector.quick(view.file, view.place, view.report)
                    views[path] = replace(view, report=report, unread=self._unread(report))
            self._due |= dict.fromkeys(fresh)
            trim(sum(len(view.report.checkpoint.entries) for view in views.values() if view.report))
        self.emit(self.snapshot())
        self._wake.set()

    def _replace(self, inspector: Inspector, git: bool) -> None:
        """Work out statuses again. A checkpoint whose status changed is judged again."""
        places = inspector.places([view.file for view in self._views.values()], git)
        for path, where in places.items():
            view = self._views[path]
            if view.problem and not os.path.lexists(path):
                where = where._replace(follows=True)  # it no longer leads anything
            if where != view.place:
                self._views[path] = replace(view, place=where)
                self._due |= {path: None} if where[:4] != view.place[:4] else {}

    def _unread(self, report: Report) -> tuple[Change, ...]:
        number, known = report.facts.memory.seen, self._seen.get(report.path)
        if known is None or (number and known[0] != number):
            data = self.project.store.content(number) if number else None
            try:
                known = (number, report.checkpoint if data is None else self.project.parse(data, report.path))
            except UserError:
                known = (number, report.checkpoint)
            self._seen[report.path] = known
        return changes(known[1], report.checkpoint)

    def _code_paths(self) -> list[Path]:
        """What is watched of the code: git's own files, and those that the checkpoint on screen cites."""
        view = self._views.get(self.selected)
        if view is None:
            return []
        git, repository = Git(view.file.root), view.report.facts.repository if view.report else None
        cited = (
            [Path(git.root, target.path) for target in repository.targets.values() if target.path]
            if repository
            else []
        )
        return [
            *(Path(git.folder, name) for name in ("HEAD", "index", "logs/HEAD") if os.path.isdir(git.folder)),
            *cited[:300],
        ]

    def _settings_paths(self) -> list[Path]:
        themes = Path(config_folder(), "themes")
        names = os.listdir(themes) if os.path.isdir(themes) else []
        return [
            Path(config_folder(), "config.toml"),
            Path(self.project.root, PROJECT_FILE),
            *(Path(themes, name) for name in names),
        ]

    def _wanted(self) -> set[Path]:
        with self._lock:
            paths = [
                *self._views,
                *self._code_paths(),
                *([self.selected.resolve()] if self.selected.name else []),
            ]
        return self._folders | {path.parent for path in paths}

    def _has_changed(self, name: str, paths: list[Path]) -> bool:
        marks = [signature(path) for path in paths]
        before, self._marks[name] = self._marks.get(name, marks), marks
        return before != marks

    def _listen(self) -> None:
        sweep, nearby = Pace(0), Pace(2)
        self._has_changed("settings", self._settings_paths())
        self._search(deep=False)
        for heard in wakings(self._wanted, self._stop):
            self._look_at(path for path in heard if path in self._signatures)
            while self._holds.held and not self._stop.wait(0.02):
                self._look_at(list(self._holds.held))
            appeared = any(
                path not in self._signatures
                and (may_be_checkpoint(str(path)) or os.path.isdir(path))
                and ".git" not in path.parts
                for path in heard
            )
            nearby.run(lambda: self._search(deep=False), force=appeared)
            if not heard:
                self._look_at([self.selected] if self.selected.name else [])
                sweep.run(lambda: self._look_at(list(self._signatures)))
            if self._has_changed("settings", self._settings_paths()):
                self.project.read_settings()
                self._settings += 1
                self.reread(*self._views)
            if self._has_changed("code", [*self._code_paths(), Path(self.project.store.path)]):
                self.recheck(self.selected)

    # The second step.

    def _judge(self) -> None:
        search, sweep, ageing = Pace(3), Pace(4), Pace(_AGEING)
        sweep.next, ageing.next = time.monotonic() + sweep.least, time.monotonic() + ageing.least
        while not self._stop.is_set():
            self._wake.clear()
            with self._lock:
                due, self._due = list(self._due), {}
            self._second_step(due)
            search.run(self._search)
            sweep.run(lambda: self._second_step([self.selected]))
            ageing.run(lambda: self.recheck(*self._views))
            self._wake.wait(2)
            self._stop.wait(0.04)  # lets the screen paint first, and a burst of writes gather

    def _second_step(self, paths: list[Path]) -> None:
        inspector, shown = Inspector(self.project, self.clock, watching=True), time.monotonic()
        views = [view for path in paths if (view := self._views.get(path))]
        if not views:
            return
        inspector.places([view.file for view in views])
        with self._lock:
            self._committed = {
                path: when for path, when in self._committed.items() if path not in paths
            } | inspector.committed
            inspector.committed = self._committed
            self._replace(inspector, git=False)
        inspector.expect([view.file for view in views], {view.file.path: view.place for view in views})
        views.sort(key=lambda view: (view.file.path != self.selected, view.place.order()))
        for found in self._recorded(inspector, [view.file for view in views]):
            if (view := self._view_of(found)) is None:
                continue
            on_screen = found.path == self.selected
            report = inspector.full(found, view.place) if on_screen else inspector.brisk(found, view.place)
            # An edit reaches the file before the store, so a step can seem lost only to an outdated reading.
            outdated = report.fate in ("overwritten", "replaced") and signature(found.path) != found.signature
            with self._lock:
                view = self._views.get(found.path)
                if view and view.file is found and not outdated:
                    self._views[found.path] = replace(
                        view, report=report, unread=self._unread(report), settled=True
                    )
            if (
                on_screen
                and report.facts.repository
                and self._has_moved(found.root, report.facts.repository.state)
            ):
                self.recheck(
                    *(
                        path
                        for path, other in list(self._views.items())
                        if other.place.status == "active" and path not in paths
                    )
                )
            if on_screen or time.monotonic() - shown > 0.3:
                self.emit(self.snapshot())
                shown = time.monotonic()
        self.emit(self.snapshot())

    def _view_of(self, found: LoadedFile) -> View | None:
        """The view that waits for a judgement of this reading, unless a later one has taken its place."""
        view = self._views.get(found.path)
        return view if view and view.file is found and found.checkpoint and not self._stop.is_set() else None

    def _recorded(self, inspector: Inspector, founds: list[LoadedFile]) -> Iterator[LoadedFile]:
        """Each, once a revision is kept of it if it is in play. The first does not wait for the others."""
        for batch in (founds[:1], *(founds[at : at + _RECORDED] for at in range(1, len(founds), _RECORDED))):
            in_play = (
                view.file
                for view in map(self._view_of, batch)
                if view and not view.problem
                if view.file.path == self.selected or view.place.status == "active"
            )
            record_all(inspector, in_play)
            yield from batch

    def _has_moved(self, root: Path, state: object) -> bool:
        before, self._marks[root] = self._marks.get(root, state), state
        return before != state
