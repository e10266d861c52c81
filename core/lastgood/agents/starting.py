"""What a run is told when it starts, or has lost its context: the brief of its task, or the tasks to choose from."""

import os

from lastgood.agents.brief import compose
from lastgood.agents.delivery import mark_told, only_task
from lastgood.agents.doubts import note_told
from lastgood.agents.quoting import MAX_BYTES, command, path_name, quote_lines, size
from lastgood.agents.run import Run
from lastgood.clients.environment import RESUMED_AT
from lastgood.files import relative
from lastgood.history.sessions import agent_runs
from lastgood.model.agent_run import RunState
from lastgood.model.task import LoadedFile, Status
from lastgood.project.instructions import standing
from lastgood.project.recording import record

_MOST_LISTED = 5
_OPENING = 10.0  # seconds within which all the events that open a session have come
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


def _resumed_at(run: Run) -> float | None:
    """When `resume` started this run, if the brief that it passed is still in the run's context.

    The client keeps its environment, so each later session has the variable too.
    """
    launched, source = os.environ.get(RESUMED_AT, ""), run.event.payload.get("source")
    is_opening = run.now - run.session.started < _OPENING and source not in ("clear", "compact")
    if not (is_opening and run.passed_by_resume and launched.replace(".", "", 1).isdecimal()):
        return None
    others = (one for one in agent_runs(run.store, [run.root], run.now) if one.session != run.event.session)
    return None if any(other.started >= float(launched) for other in others) else float(launched)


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
    note = " (the user has made an edit that no run has seen)" if is_waiting else ""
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
    note_told(run, report)
    if (launched := _resumed_at(run)) and file.written <= launched:
        mark_told(run, [edit for edit in edits if edit.instruction.time <= launched])
        return notes
    mark_told(run, edits)
    return [text, *notes]
