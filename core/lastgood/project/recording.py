"""Keep what the app, an edit or a hook sees, and read it back as a timeline."""

from collections.abc import Callable, Iterable
from pathlib import Path

from msgspec.structs import replace

from lastgood.files import relative, shown_path
from lastgood.history.changes import changes, sight
from lastgood.model.base import UserError
from lastgood.model.checkpoint import Checkpoint
from lastgood.model.memory import Change, Memory
from lastgood.model.report import Report
from lastgood.model.revision import Author, Revision
from lastgood.model.task import LoadedFile, Place
from lastgood.paths import signature
from lastgood.project.catalog import Project
from lastgood.project.inspector import Inspector
from lastgood.repo.git import Git
from lastgood.rules.instructions import fate_of
from lastgood.rules.judge import judge

_JUST_NOW = 20  # seconds within which a write counts as seen, so that the code is as its writer saw it
LAST_GOOD = "last-good"


def record(inspector: Inspector, found: LoadedFile, author: Author = "other") -> None:
    """Keep this state of a file as a revision, unless it is the latest already."""
    record_all(inspector, [found], author)


def record_all(inspector: Inspector, founds: Iterable[LoadedFile], author: Author = "other") -> None:
    """In one transaction, since each waits for the disk. Git is asked before it, to keep it short."""
    if writes := [write for found in founds if (write := _recorder(inspector, found, author))]:
        inspector.project.store.atomically(lambda: [write() for write in writes])


def _recorder(inspector: Inspector, found: LoadedFile, author: Author) -> Callable[[], None] | None:
    if found.checkpoint is None:
        return None
    checkpoint, project, store, code = (
        found.checkpoint,
        inspector.project,
        inspector.project.store,
        inspector.code(found),
    )
    latest = store.revisions(found.path, latest=1)
    if latest and store.content(latest[0].id) == checkpoint.data:
        if author == "developer":
            store.claim(latest[0].id)
        return None
    name = relative(found.path, found.root)
    committed = code.last_commits([name]).get(name)
    # A checkout has a fresh write time too, but nobody wrote it just now.
    state = code.state if inspector.clock() - found.written < _JUST_NOW and not committed else None
    head, branch = code.head or None, code.git.branch()

    def work() -> None:
        latest = store.revisions(found.path, latest=1)
        data = store.content(latest[0].id) if latest else None
        if data == checkpoint.data:
            if author == "developer":
                store.claim(latest[0].id)
            return
        if latest and latest[0].time > found.written and signature(found.path) != found.signature:
            return  # another process has recorded a later state meanwhile
        added = store.add_revision(found.path, checkpoint.data, found.written, head, author) or 0
        changed = _changes_from(project, data, found)

        def advance(memory: Memory) -> Memory:
            sightings, states = sight(memory, changed, checkpoint, committed or found.written, state)
            step = memory.step
            released = step and step.branch == branch and fate_of(step, checkpoint) == "released"
            up_to_date = not latest or (author == "developer" and str(memory.seen) == latest[0].id)
            return replace(
                memory,
                sightings=sightings,
                states=states,
                step=None if released else step,
                seen=added if up_to_date else memory.seen,
            )

        store.remember(found.path, advance)

    return work


def _changes_from(project: Project, data: bytes | None, found: LoadedFile) -> tuple[Change, ...]:
    try:
        return changes(project.parse(data, found.path), found.require()) if data is not None else ()
    except UserError:
        return ()


def acknowledge(project: Project, path: Path, data: bytes) -> None:
    """The developer has seen this content."""
    store = project.store
    for revision in store.revisions(path, latest=20):
        if store.content(revision.id) == data:
            store.remember(path, lambda memory, seen=int(revision.id): replace(memory, seen=seen))  # type: ignore[misc]
            return


class History:
    """A file's stored revisions and its commits, as one timeline."""

    def __init__(self, project: Project, path: Path) -> None:
        self.project, self.path = project, path
        root = project.root_of(path)
        self._git, self._name = Git(root), relative(path, root)
        stored = project.store.revisions(path)
        kept = {(revision.commit, revision.time) for revision in stored}
        commits = [
            Revision(id=commit[:10], time=time, commit=commit)
            for commit, time in self._git.file_history(self._name)
            if (commit, time) not in kept
        ]
        self.revisions = sorted(stored + commits, key=lambda revision: -revision.time)

    def find(self, name: str) -> Revision:
        for revision in self.revisions:
            in_git = revision.is_commit and len(name) >= 7 and (revision.commit or "").startswith(name)
            if name == revision.id or in_git or (name == LAST_GOOD and revision.last_good):
                return revision
        raise UserError(f"{shown_path(self.path)} has no revision {name}: see `lastgood history`")

    def content(self, revision: Revision) -> bytes:
        in_store = not revision.is_commit
        data = (
            self.project.store.content(revision.id)
            if in_store
            else self._git.file_at(revision.commit or "", self._name)
        )
        if data is None:
            raise UserError(self.project.store.problem or f"revision {revision.id} is no longer available")
        return data

    def checkpoint(self, revision: Revision) -> Checkpoint:
        return self.project.parse(self.content(revision), self.path)

    def report(self, inspector: Inspector, revision: Revision) -> Report:
        """A revision, judged against the code as it is now."""
        found = replace(
            self.project.load(self.path),
            checkpoint=self.checkpoint(revision),
            written=revision.time,
            problem="",
        )
        report = inspector.full(found, Place())
        facts = replace(report.facts, memory=replace(report.facts.memory, step=None), changes=())
        return judge(self.path, report.checkpoint, facts, self.project.settings)

    def before(self, data: bytes | None, start: int = 0) -> Revision | None:
        """The newest revision from `start` on that differs from this content."""
        return next((revision for revision in self.revisions[start:] if self.content(revision) != data), None)

    def mark_last_good(self, revision: Revision | None) -> None:
        """One from git is copied into the store, so that it outlives a rebase."""
        store = self.project.store
        number = None if revision is None else int(revision.id) if not revision.is_commit else None
        if revision and number is None:
            number = store.add_revision(
                self.path, self.content(revision), revision.time, revision.commit, "other", aside=True
            )
        store.mark_last_good(self.path, number)
        if store.problem:
            raise UserError(store.problem)
