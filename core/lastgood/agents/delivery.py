"""Bring the developer's edits to the main run, each once."""

from pathlib import Path

from lastgood.agents.developer_edits import Edit, word_edit
from lastgood.agents.quoting import MAX_BYTES, first_that_fit, path_name, quote_lines, size
from lastgood.agents.run import Run
from lastgood.analysis.fate import all_of
from lastgood.model.instructions import Fate
from lastgood.model.task import LoadedFile
from lastgood.patterns import pattern
from lastgood.project.instructions import mark_delivered, standing, withdraw

_LONGEST_EDIT = MAX_BYTES * 3 // 4
_QUOTED = 120  # bytes of an edit that the run knows already
_OWN_EDIT = pattern(r"lastgood'? (?:next .*--set|add )")
_NO_QUOTES = frozendict(dict.fromkeys(map(ord, "'\"\\")))
_REREAD = "Read the checkpoint again before you write to it, and keep what was written there for you."


def mark_told(run: Run, edits: list[Edit]) -> None:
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


def _files(run: Run, task: LoadedFile) -> list[LoadedFile]:
    """The files of its task, and the checkpoints that it has also kept."""
    paths = dict.fromkeys((task.path, *run.place(task).others, *map(Path, run.session.earlier)))
    return [run.project.load(path) for path in paths]


def _taken_back(run: Run, task: LoadedFile) -> list[str]:
    """The edits that this run has heard, and that the developer has since withdrawn."""
    notices = []
    for file in _files(run, task):
        for one in run.store.memory(file.path).taken_back:
            heard = Edit(path=file.path, instruction=one, fate=Fate.RELEASED).key(is_lost=False)
            if file.checkpoint and heard in run.session.delivered and run.tell_once(f"{heard} taken back"):
                text = quote_lines([one.as_entry], file.checkpoint.redactor | one.redactor, _QUOTED)
                notices.append(
                    f"The developer has withdrawn this edit of {path_name(file.path, run.root)}:\n{text}"
                )
    return notices


def _untold(run: Run, task: LoadedFile) -> list[Edit]:
    untold = []
    for file in _files(run, task):
        for instruction, fate in standing(run.project, file, run.inspector.repositories.git(file.root)):
            edit = Edit(path=file.path, instruction=instruction, fate=fate)
            if edit.key(fate.is_lost) not in run.session.delivered:
                untold.append(edit)
            elif fate.is_kept and instruction.delivered is None:  # it was told while it was out of the file
                mark_delivered(run.project, file.path, instruction)
    return sorted(untold, key=lambda edit: edit.instruction.time)


def deliver(run: Run, task: LoadedFile, room: int) -> tuple[list[str], bool]:
    """The edits that fit in `room` bytes, and whether that is all. The rest wait for the run's next event."""
    edits = _untold(run, task)
    worded = [
        word_edit(edit, run.project.load(edit.path).require(), run.root, _LONGEST_EDIT, is_news=True)
        for edit in edits
    ]
    notices = _taken_back(run, task)
    blocks = first_that_fit(worded, room - size("\n\n".join([*notices, _REREAD])))
    mark_told(run, edits[: len(blocks)])
    return [*notices, *blocks, _REREAD] if notices or blocks else [], len(blocks) == len(edits)
