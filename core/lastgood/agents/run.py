"""One agent run, during one full pass of the hook."""

import os
import time
from functools import cached_property
from pathlib import Path

from lastgood.agents.touched import listing, mentioned
from lastgood.base import DAY
from lastgood.clients.events import UNMARKED_SUBAGENT_TOOL, Event, EventKind
from lastgood.clients.known import sender
from lastgood.files import absolute, mtime
from lastgood.git import main_worktree, worktree_of
from lastgood.history.activity import Activity
from lastgood.history.sessions import Session, load_session, prune_sessions, save_session
from lastgood.history.store import Store
from lastgood.model.task import LoadedFile, Place
from lastgood.paths import signature
from lastgood.project.catalog import Project
from lastgood.project.inspector import Inspector
from lastgood.repo.status import Worktree

BOUND = "LASTGOOD_CHECKPOINT"  # `resume` passes the checkpoint to the client's hooks in this variable
RECENT = 14 * DAY
FIRST_REVIEW = 8  # edits, after which the hook first looks how far behind the checkpoint is
_SLOW_GIT_FOR = 120.0  # seconds for which a git that was too slow is given less time
_MOST_TOLD = 2000
_MOST_EARLIER = 3


def in_play(files: list[LoadedFile], places: dict[Path, Place], now: float) -> list[LoadedFile]:
    """The tasks that a new run may be about, the most likely first."""
    tasks = [
        file
        for file in files
        if file.checkpoint and places[file.path].in_use and now - places[file.path].time < RECENT
    ]
    return sorted(tasks, key=lambda file: places[file.path].order())


class Run:
    def __init__(self, event: Event, deadline: float, worktree: Worktree | None) -> None:
        """`deadline` is for git. `worktree` is one that git is already being asked about."""
        self.event, self.client, self.now = event, sender(event), time.time()
        self.store, self.activity = Store(patience=1.0), Activity(event.session)
        stored = load_session(self.store, event.session)
        self.is_new = stored is None
        self.session = session = stored or Session(started=self.now, review_at=FIRST_REVIEW)
        session.sees_checks |= self._is_at_its_start()
        session.client = self.client.name
        self._count_subagents()
        self.is_main = not (event.subagent or session.subagents)
        self.project = Project(self._folder(), store=self.store, deadline=deadline)
        self.root, self.inspector = self.project.root, Inspector(self.project)
        if worktree:
            self.inspector.repositories.take_over(worktree)
        self.has_moved = session.worktree not in ("", str(self.root))
        if self.has_moved:
            self._move()
        session.worktree = str(self.root)
        self.named = self._named()
        self.signatures, self._folders = self._look()

    def _is_at_its_start(self) -> bool:
        """Copilot CLI's first prompt may come just before its start."""
        source = self.event.payload.get("source")
        is_first = self.is_new or (source == "new" and not self.activity.edit_count())
        return is_first and self.event.kind == EventKind.START and source not in ("resume", "compact", "fork")

    def _count_subagents(self) -> None:
        session = self.session
        if self.event.kind == EventKind.SUBAGENT:
            session.subagents += 1
        elif self.event.tool == UNMARKED_SUBAGENT_TOOL:
            session.subagents = max(0, session.subagents - 1)
        elif self.event.kind != EventKind.TOOL:
            session.subagents = 0

    def _folder(self) -> Path:
        """Where the run works. It follows its shell only to another worktree of the same repository."""
        here, known = Path(self.event.folder), Path(self.session.worktree)
        if not (self.session.worktree and known.is_dir()):
            return here
        if self.event.kind == EventKind.START and self.event.payload.get("source") != "compact":
            return here
        follows = self.is_main and (self.client.follows_shell or self.event.kind != EventKind.TOOL)
        worktree = worktree_of(here.resolve()) if follows else None
        if worktree and worktree != known and main_worktree(worktree) == main_worktree(known):
            return worktree
        return known

    def _move(self) -> None:
        """The run stays with its task if the new worktree has that file, and is briefed afresh."""
        session, bound = self.session, Path(self.session.bound)
        is_shared = bound.is_relative_to(session.worktree)
        twin = self.root / bound.relative_to(session.worktree) if is_shared else bound
        session.bound = str(twin) if twin.is_file() and self.project.root_of(twin) == self.root else ""
        session.briefed, session.files, session.earlier = False, {}, []

    def _named(self) -> list[Path]:
        """The files that the tool call names. One outside the project is adopted if the run has just written it."""
        named, written = [], self.event.written_paths()
        for name in mentioned(self.event, str(self.root)):
            path = self.project.own_name(Path(name))
            if self.project.root_of(path) == self.root:
                named.append(path)
            elif (name in written or self.ran_command_at(mtime(path))) and (kept := self.project.adopt(path)):
                named.append(kept)
        return named

    def _look(self) -> tuple[dict[Path, str], dict[str, int]]:
        """The signatures of all that may be a checkpoint. Only a run's start pays for a deep search."""
        files, folders = self.project.candidates(deep=False)
        listings = {str(folder): listing(str(folder)) for folder in folders}
        if self.is_new or self.has_moved or self.event.kind == EventKind.START:
            further = self.project.candidates()[0]
        else:
            further = [
                path for path in map(Path, self.session.files) if self.project.root_of(path) == self.root
            ]
        bound = [Path(name) for name in (self.session.bound, self.passed_by_resume) if name]
        return {path: signature(path) for path in (*files, *self.named, *further, *bound)}, listings

    @cached_property
    def passed_by_resume(self) -> str:
        """The checkpoint that the client was started with. A run elsewhere may merely inherit the variable."""
        name = os.environ.get(BOUND, "")
        return str(absolute(name)) if name and self.project.root_of(absolute(name)) == self.root else ""

    @cached_property
    def files(self) -> list[LoadedFile]:
        """The project's checkpoints, readable or not."""
        return self.project.current(path for path, mark in self.signatures.items() if mark)

    @cached_property
    def places(self) -> dict[Path, Place]:
        own = [self.bound] if self.bound and not self.bound.recognised else []
        return self.inspector.places([*self.files, *own])

    @cached_property
    def tasks(self) -> list[LoadedFile]:
        return in_play(self.files, self.places, self.now)

    @property
    def bound(self) -> LoadedFile | None:
        """The checkpoint of the run's task."""
        file = self.project.load(Path(self.session.bound)) if self.session.bound else None
        return file if file and file.checkpoint else None

    def place(self, file: LoadedFile) -> Place:
        return self.places.get(file.path) or self.inspector.place_of(file)

    def bind(self, file: LoadedFile) -> None:
        session = self.session
        if session.bound not in ("", str(file.path), *session.earlier):
            session.earlier = [*session.earlier[1 - _MOST_EARLIER :], session.bound]
        session.bound = str(file.path)

    def ran_command_at(self, moment: float, slack: float = 0.0) -> bool:
        """Whether a command of this run's that may write files was running then."""
        return any(
            began - slack <= moment <= ended for began, ended, _, path in self.activity.edits() if not path
        )

    def is_news(self, key: str) -> bool:
        return f"{self.event.subagent}{key}" not in self.session.told

    def tell_once(self, key: str) -> bool:
        """Whether this is new to the agent. From now on it is not."""
        is_news = self.is_news(key)
        if is_news:
            self.session.told = [*self.session.told[-_MOST_TOLD:], f"{self.event.subagent}{key}"]
        return is_news

    def save(self) -> None:
        session, deadline = self.session, self.project.deadline or 0
        session.files = {
            str(path): mark for path, mark in self.signatures.items() if mark or path == Path(session.bound)
        }
        session.files |= {
            name: signature(name)
            for name in mentioned(self.event, str(self.root))
            if name not in session.files
        }
        session.folders = self._folders
        if time.monotonic() > deadline and self.inspector.repositories.git(self.root).problem:
            session.git_slow_until = self.now + _SLOW_GIT_FOR

        def write() -> None:
            if self.is_new:
                prune_sessions(self.store, self.now)
            save_session(self.store, self.event.session, self.root, self.now, session)

        self.store.atomically(write)
