"""Keep what the app, an edit or a hook sees: each revision, with its code, its verdict and its checks."""

from collections.abc import Iterable
from copy import replace
from pathlib import Path

from msgspec import Struct

from lastgood.analysis.fate import pruned
from lastgood.base import UserError
from lastgood.files import relative
from lastgood.formatting import clip
from lastgood.history.changes import changes
from lastgood.history.sightings import sight
from lastgood.history.store import Store
from lastgood.model.checkpoint import Checkpoint
from lastgood.model.checks import CheckRun
from lastgood.model.code_state import CodeState
from lastgood.model.memory import Change, Memory
from lastgood.model.report import Report
from lastgood.model.revision import Author, SeenCheck, Snapshot, Summary
from lastgood.model.task import LoadedFile
from lastgood.paths import signature, store_key
from lastgood.project.catalog import Project
from lastgood.project.inspector import Inspector
from lastgood.repo.code import Code
lazy from lastgood.history import snapshots, summaries
lazy from lastgood.history.pruning import prune

_JUST_NOW = 20  # seconds within which a write counts as seen, so that the code is as its writer saw it
_STEP_LENGTH = 200
_RECENT = 20  # revisions that are searched for one that was acknowledged, or that a check bears on
_PLAIN_FILE = 0o100644


class _Write(Struct, frozen=True, kw_only=True):
    """A new state of a file, and all that git has to say about it."""

    file: LoadedFile
    author: Author
    now: float
    head: str | None
    branch: str
    committed: float | None
    code: Code | None = None  # if the write was seen, so that this is the code that it is about
    state: CodeState | None = None
    files_changed: int | None = None
    checks: tuple[SeenCheck, ...] = ()


def record(
    inspector: Inspector, file: LoadedFile, author: Author = Author.OTHER, seen_written: bool = False
) -> Report | None:
    """Keep this state of a file, unless it is the latest already. A new one is judged, and its report returned.

    `seen_written` says that the caller knows the file was written just now, whatever its write time.
    """
    project, write = inspector.project, _prepare(inspector, file, author, seen_written)
    if write is None or not _keep_all(project, [write]):
        return None
    report = inspector.full(file)
    keep_verdict(project, report)
    return report


def record_all(inspector: Inspector, files: Iterable[LoadedFile], author: Author = Author.OTHER) -> None:
    """In one transaction, since each waits for the disk. The caller judges them, and calls `keep_verdict`."""
    if writes := [write for file in files if (write := _prepare(inspector, file, author, False))]:
        _keep_all(inspector.project, writes)


def keep_verdict(project: Project, report: Report) -> None:
    """Keep the first full verdict on a file's latest revision."""
    store = project.store
    for latest in store.revisions(report.path, latest=1):
        if (
            summaries.lacks_verdict(store, int(latest.id))
            and store.content(latest.id) == report.checkpoint.data
        ):
            summaries.save_verdict(store, int(latest.id), report.verdict)


def keep_check(project: Project, code: Code, run: CheckRun) -> None:
    """Note a check on the revisions whose code it ran on. It often runs just after the checkpoint is written."""
    store = project.store
    if run.passed is None or run.state is None or code.changed_since(run.state) != frozenset():
        return
    check = SeenCheck(command=run.command, passed=run.passed, time=run.time, on_its_code=True)
    states = {
        revision: state
        for revision in snapshots.latest_revisions(store, code.root, _RECENT)
        if (state := snapshots.code_state(store, revision))
    }
    code.prepare(state.head for state in states.values())
    if same := [revision for revision, state in states.items() if code.changed_since(state) == frozenset()]:
        summaries.save_checks(store, same, [check])


def acknowledge(project: Project, path: Path, data: bytes) -> None:
    """The developer has seen this content."""
    store = project.store
    recent = store.revisions(path, latest=_RECENT)
    if seen := next((revision for revision in recent if store.content(revision.id) == data), None):
        store.remember(path, lambda memory: replace(memory, seen=int(seen.id)))


def step_line(checkpoint: Checkpoint) -> str:
    """The next step, masked and on one line."""
    step = checkpoint.next_step
    return clip(checkpoint.redactor.redact(step.text, step.label), _STEP_LENGTH) if step else ""


def _is_latest(store: Store, file: LoadedFile, author: Author) -> bool:
    """If so, and the developer wrote it, it is noted as theirs."""
    latest = store.revisions(file.path, latest=1)
    if not latest or store.content(latest[0].id) != file.require().data:
        return False
    if author == Author.DEVELOPER:
        store.claim(latest[0].id)
    return True


def _prepare(inspector: Inspector, file: LoadedFile, author: Author, seen_written: bool) -> _Write | None:
    """Ask git before the transaction, to keep that short."""
    store, now = inspector.project.store, inspector.clock()
    if file.checkpoint is None:
        return None
    store.open_project(file.root)
    if _is_latest(store, file, author):
        return None
    code = inspector.repositories.code(file)
    committed = inspector.repositories.commit_times([file]).get(file.path)
    write = _Write(
        file=file,
        author=author,
        now=now,
        head=code.head or None,
        branch=code.branch,
        committed=committed,
    )
    if code.dirty_paths is None or not (seen_written or now - file.written < _JUST_NOW):
        return write
    latest = store.revisions(file.path, latest=1)
    before = snapshots.code_state(store, int(latest[0].id)) if latest else None
    changed = code.changed_since(before) if before else None
    return replace(
        write,
        code=code,
        state=code.state,
        files_changed=None if changed is None else len(changed),
        checks=_checks_so_far(store, code),
    )


def _capture(code: Code, writes: list[_Write]) -> Snapshot:
    snapshot = snapshots.capture(code.root, code.head, code.dirty_paths or ())
    name = relative(writes[0].file.path, code.root)
    if len(writes) == 1 and name in snapshot.files and snapshot.files[name].mode == _PLAIN_FILE:
        del snapshot.files[name]  # the revision holds all that there is to it
    return snapshot


def _checks_so_far(store: Store, code: Code) -> tuple[SeenCheck, ...]:
    """The checks that ran on this code; with none, the last one that ran at all."""
    runs = sorted(
        (run for run in store.runs(code.root).values() if run.passed is not None), key=lambda run: run.time
    )
    code.prepare(run.state.head for run in runs if run.state)
    checks = [
        SeenCheck(
            command=run.command,
            passed=bool(run.passed),
            time=run.time,
            on_its_code=run.state is not None and code.changed_since(run.state) == frozenset(),
        )
        for run in runs
    ]
    return tuple([check for check in checks if check.on_its_code] or checks[-1:])


def _keep_all(project: Project, writes: list[_Write]) -> bool:
    """Whether any revision was added. Each worktree's code is read once, before the transaction."""
    store = project.store
    captured = {code: _capture(code, writes) for code in {write.code for write in writes if write.code}}

    def work() -> bool:
        added = [(write, revision) for write in writes if (revision := _keep(project, write))]
        first_with: dict[Code, int] = {}
        for write, revision in added:
            if write.code in first_with:
                snapshots.share(store, revision, first_with[write.code])
            elif write.code:
                snapshots.save(store, revision, write.code.root, captured[write.code], write.state)
                first_with[write.code] = revision
        for write, revision in added[-1:]:
            prune(store, store_key(write.file.path), revision)
        return bool(added)

    return bool(store.atomically(work))


def _keep(project: Project, write: _Write) -> int | None:
    """Add the revision, within a transaction. None if another process has recorded it, or a later one."""
    store, file, checkpoint = project.store, write.file, write.file.require()
    latest = next(iter(store.revisions(file.path, latest=1)), None)
    if _is_latest(store, file, write.author):
        return None
    if latest and latest.time > file.written and signature(file.path) != file.signature:
        return None
    changed = _changes_from(project, store.content(latest.id), file) if latest else ()
    added = store.add_revision(file.path, checkpoint.data, file.written, write.head, write.author) or 0
    summary = Summary(
        step=step_line(checkpoint), entries_changed=len(changed), files_changed=write.files_changed
    )
    summaries.save(store, added, summary)
    summaries.save_checks(store, [added], write.checks)

    def advance(memory: Memory) -> Memory:
        # A checkout has a fresh write time too, but nobody wrote its entries on this code.
        state = None if write.committed else write.state
        sightings, states = sight(memory, changed, checkpoint, write.committed or file.written, state)
        is_seen = latest is None or (write.author == Author.DEVELOPER and str(memory.seen) == latest.id)
        memory = pruned(memory, checkpoint, write.branch, write.now)
        return replace(memory, sightings=sightings, states=states, seen=added if is_seen else memory.seen)

    store.remember(file.path, advance)
    return added


def _changes_from(project: Project, data: bytes | None, file: LoadedFile) -> tuple[Change, ...]:
    try:
        return changes(project.parse(data, file.path), file.require()) if data is not None else ()
    except UserError:
        return ()
