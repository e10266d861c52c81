"""What a run is told when it starts, or has lost its context: the brief of its task, or the tasks to choose from."""

from lastgood.agents.brief import compose
from lastgood.agents.delivery import mark_told
from lastgood.agents.doubts import note_told
from lastgood.agents.quoting import MAX_BYTES, command, path_name, quote_lines, size
from lastgood.agents.run import Run
from lastgood.files import relative
from lastgood.history.sessions import agent_runs
from lastgood.model.agent_run import RunState
from lastgood.model.task import LoadedFile, Status
from lastgood.project.instructions import standing
from lastgood.project.recording import record

_MOST_LISTED = 5
_JUST_ENDED = 10.0  # seconds between the two halves of a clear


def _task_before_clear(run: Run) -> LoadedFile | None:
    """A clear ends one session and starts another. Its task is known where only one run can be the earlier."""
    others = [
        other
        for other in agent_runs(run.store, [run.root], run.now)
        if other.session != run.event.session and other.client == run.client.name
    ]
    ended = [
        other for other in others if other.state == RunState.ENDED and run.now - other.time < _JUST_ENDED
    ]
    paths = {other.checkpoint for other in ended or [other for other in others if other.is_live]}
    path = paths.pop() if len(paths) == 1 else None
    file = run.project.load(path) if path else None
    return file if file and file.checkpoint and run.place(file).status == Status.ACTIVE else None


def only_task(run: Run) -> LoadedFile | None:
    """The task that a run is taken to be about, where nothing else says. What a worktree inherits is only offered."""
    own = [file for file in run.tasks if not run.place(file).inherited]
    return own[0] if len(own) == 1 else None


def _task(run: Run) -> LoadedFile | None:
    if not run.session.bound:
        run.session.bound = run.passed_by_resume
    if run.bound:
        return run.bound
    earlier = _task_before_clear(run) if run.event.payload.get("source") == "clear" else None
    return earlier or only_task(run)


def _listed(run: Run, file: LoadedFile) -> str:
    checkpoint = file.require()
    is_waiting = any(
        instruction.delivered is None
        for instruction, _ in standing(run.project, file, run.inspector.repositories.git(file.root))
    )
    note = " (an edit by the user waits in it)" if is_waiting else ""
    title = quote_lines([checkpoint.title], checkpoint.redactor, 80)
    return f"- {path_name(file.path, run.root)}{note}\n{title}"


def _offer(run: Run) -> list[str]:
    tasks = run.tasks
    if not tasks:
        return []
    if all(run.place(file).inherited for file in tasks):
        opening = "This worktree has only inherited these checkpoints from its starting commit. They may be another run's:"
    else:
        opening = f"This project has {len(tasks)} active checkpoints, newest first:"
    more = [f"{command('list')} shows them all."] if len(tasks) > _MOST_LISTED else []
    closing = f"{command('brief FILE')} prints the one that this run is about, if any."
    return ["\n".join([opening, *(_listed(run, file) for file in tasks[:_MOST_LISTED]), *more, closing])]


def _unreadable(run: Run) -> list[str]:
    files = [file for file in run.files if file.checkpoint is None][:_MOST_LISTED]
    lines = quote_lines(f"{relative(file.path, run.root)}: {file.problem}" for file in files)
    return (
        [f"These files are named like checkpoints, but lastgood cannot read them:\n{lines}"] if files else []
    )


def at_start(run: Run) -> list[str]:
    notes, file = _unreadable(run), _task(run)
    if file is None:
        return [*_offer(run), *notes]
    report = record(run.inspector, file) or run.inspector.full(file, run.place(file))
    is_asked_for = str(file.path) == run.passed_by_resume and not report.checkpoint.cancelled
    if report.facts.status != Status.ACTIVE and not is_asked_for:
        return notes
    run.bind(file)
    text, edits = compose(report, run.root, room=MAX_BYTES - sum(size(note) + 2 for note in notes))
    mark_told(run, edits)
    note_told(run, report)
    return [text, *notes]
