"""Bring the developer's edits to the main run, each once."""

from collections.abc import Iterator
from pathlib import Path

from lastgood.agents.developer_edits import DeveloperEdit, word_edit
from lastgood.agents.quoting import MAX_BYTES, first_that_fit, path_name, quote_lines, size
from lastgood.agents.run import Run
from lastgood.analysis.fate import all_of
from lastgood.model.instructions import Fate
from lastgood.model.task import LoadedFile
from lastgood.patterns import pattern
from lastgood.project.instructions import mark_delivered, standing, withdraw
from lastgood.secrets.redact import Redactor

_LONGEST_EDIT = MAX_BYTES * 3 // 4
_SOME_UNTOLD = -1.0  # differs from any `Store.steps`, so that the next event gets a full pass
_QUOTED = 120  # bytes of an edit that the run knows already
_OWN_EDIT = pattern(r"lastgood'? (?:next .*--set|add )")
_NO_QUOTES = frozendict(dict.fromkeys(map(ord, "'\"\\")))
_REREAD = "Read the checkpoint again before you write to it, and keep what was written there for you."


def mark_told(run: Run, edits: list[DeveloperEdit]) -> None:
    for edit in edits:
        run.session.delivered += {edit.key(False), edit.key(edit.fate.is_lost)}
        mark_delivered(run.project, edit.path, edit.instruction)


def disown_own_edits(run: Run) -> None:
    """What a run wrote through lastgood is not the developer's, even if its client left no sign in the environment."""
    if not _OWN_EDIT.search(run.event.command):
        return
    command = run.event.command.translate(_NO_QUOTES)
    for file in run.files:
        own = [
            one
            for one in all_of(run.store.memory(file.path))
            if one.text.translate(_NO_QUOTES) in command and run.ran_command_at(one.time)
        ]
        if own:
            withdraw(run.project, file.path, own)


def only_task(run: Run) -> LoadedFile | None:
    """The task that a run is taken to be about, where nothing else says. What a worktree inherits is only offered."""
    own = [file for file in run.tasks if not run.place(file).inherited]
    return own[0] if len(own) == 1 else None


def _files(run: Run, task: LoadedFile | None) -> list[LoadedFile]:
    """The files of its task, and the checkpoints that it has also kept. Any of them may be gone."""
    kept = (Path(name) for name in (run.session.bound, *run.session.earlier) if name)
    paths = (task.path, *run.place(task).others, *kept) if task else kept
    return [run.project.load(path) for path in dict.fromkeys(paths)]


def _taken_back(run: Run, file: LoadedFile) -> Iterator[str]:
    """The edits that this run has heard, and that the developer has since withdrawn."""
    for one in run.store.memory(file.path).taken_back:
        heard = DeveloperEdit(path=file.path, instruction=one, fate=Fate.RELEASED).key(is_lost=False)
        if file.checkpoint and heard in run.session.delivered and run.tell_once(f"{heard} taken back"):
            text = quote_lines([one.as_entry], file.checkpoint.redactor | one.redactor, _QUOTED)
            yield f"The developer has withdrawn this edit of {path_name(file.path, run.root)}:\n{text}"


def _untold(run: Run, file: LoadedFile) -> Iterator[DeveloperEdit]:
    for instruction, fate in standing(run.project, file, run.inspector.repositories.git(file.root)):
        edit = DeveloperEdit(path=file.path, instruction=instruction, fate=fate)
        if edit.key(fate.is_lost) not in run.session.delivered:
            yield edit
        elif fate.is_kept and instruction.delivered is None:  # it was told while it was out of the file
            mark_delivered(run.project, file.path, instruction)


def new_edits(run: Run, said: list[str]) -> list[str]:
    """The edits that the run has not heard, as far as they fit beside `said`. The rest wait for its next event."""
    run.session.steps = run.store.steps()
    if not run.session.steps:
        return []
    task = run.bound or only_task(run)
    files = _files(run, task)
    redactors = {file.path: file.checkpoint.redactor if file.checkpoint else Redactor() for file in files}
    edits = [edit for file in files for edit in _untold(run, file)]
    edits.sort(key=lambda edit: edit.instruction.time)
    worded = [word_edit(edit, redactors[edit.path], run.root, _LONGEST_EDIT, is_news=True) for edit in edits]
    notices = [notice for file in files for notice in _taken_back(run, file)]
    blocks = first_that_fit(worded, MAX_BYTES - size("\n\n".join([*said, *notices, _REREAD])))
    mark_told(run, edits[: len(blocks)])
    if len(blocks) < len(edits):
        run.session.steps = _SOME_UNTOLD
    if not (notices or blocks):
        return []
    if task:
        run.bind(task)
    return [*notices, *blocks, _REREAD]
