"""Bring the developer's edits to the main run, each once."""

from pathlib import Path

from lastgood.agents.developer_edits import Edit, word_edit
from lastgood.agents.quoting import MAX_BYTES, first_that_fit, size
from lastgood.agents.run import Run
from lastgood.model.task import LoadedFile
from lastgood.project.instructions import mark_delivered, standing

_LONGEST_EDIT = MAX_BYTES * 3 // 4
_REREAD = "Read the checkpoint again before you write to it, and keep what was written there for you."


def mark_told(run: Run, edits: list[Edit]) -> None:
    for edit in edits:
        run.session.delivered += {edit.key(False), edit.key(edit.fate.is_lost)}
        mark_delivered(run.project, edit.path, edit.instruction)


def _untold(run: Run, task: LoadedFile) -> list[Edit]:
    """The edits in any file of its task, and in the checkpoints that it has also kept."""
    untold = []
    paths = dict.fromkeys((task.path, *run.place(task).others, *map(Path, run.session.earlier)))
    for file in map(run.project.load, paths):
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
    blocks = first_that_fit(worded, room - size(_REREAD))
    mark_told(run, edits[: len(blocks)])
    return [*blocks, _REREAD] if blocks else [], len(blocks) == len(edits)
