"""The developer's instructions in the store: which still stand, and which a run has been told."""

import time
from collections.abc import Sequence
from copy import replace
from pathlib import Path

from lastgood.analysis.fate import all_of, fate_of, holding, on_branch, standing_in
from lastgood.base import DAY
from lastgood.git import Git
from lastgood.model.checkpoint import Role
from lastgood.model.instructions import Fate, Instruction, Kind
from lastgood.model.memory import Memory
from lastgood.model.task import LoadedFile
from lastgood.project.catalog import Project

_TICK = 0.001  # seconds between two instructions that are given at once
_MOST_TAKEN_BACK = 5


def fates(project: Project, file: LoadedFile) -> list[tuple[Instruction, Fate]]:
    """Every instruction for this branch's version of a file: the step, then the others, oldest first."""
    memory = on_branch(project.store.memory(file.path), Git(file.root, project.deadline).is_on_branch)
    return [(one, fate_of(one, file.checkpoint)) for one in all_of(memory)] if file.checkpoint else []


def standing(project: Project, file: LoadedFile, git: Git) -> list[tuple[Instruction, Fate]]:
    """Those that a run is to be told. Of a file that has been deleted, they are those that no run has heard."""
    memory = on_branch(project.store.memory(file.path), git.is_on_branch)
    if file.checkpoint:
        return standing_in(memory, file.checkpoint, time.time())
    unheard = (one for one in all_of(memory) if not one.delivered and time.time() - one.time < DAY)
    return [] if file.signature else [(one, Fate.OVERWRITTEN) for one in unheard]


def mark_delivered(project: Project, path: Path, instruction: Instruction) -> None:
    """The main run has been told. What is out of the file stays undelivered, so that its loss stays flagged."""
    checkpoint = project.load(path).checkpoint
    if checkpoint is None or not fate_of(instruction, checkpoint).is_kept:
        return

    def marked(one: Instruction) -> Instruction:
        is_it = one.time == instruction.time and not one.delivered
        return replace(one, delivered=time.time()) if is_it else one

    project.store.remember(path, lambda memory: holding(memory, map(marked, all_of(memory))))


def changed(
    memory: Memory, given: Sequence[Instruction] = (), withdrawn: Sequence[Instruction] = ()
) -> Memory:
    """Each given instruction is dated later than all before it, whatever the clock says."""
    withdrawn_times = {one.time for one in withdrawn}
    standing = [one for one in all_of(memory) if one.time not in withdrawn_times]
    latest = max(memory.last_instruction or 0.0, memory.taken_back_at)
    for one in given:
        latest = max(one.time, latest + _TICK)
        standing.append(replace(one, time=latest))
    if withdrawn and not given:
        taken_back = (*memory.taken_back, *withdrawn)[-_MOST_TAKEN_BACK:]
        memory = replace(memory, taken_back=taken_back, taken_back_at=max(time.time(), latest + _TICK))
    return holding(memory, standing)


def withdraw(project: Project, path: Path, withdrawn: Sequence[Instruction]) -> None:
    project.store.remember(path, lambda memory: changed(memory, withdrawn=withdrawn))


def note_went_back(project: Project, path: Path, text: str, about: str = "") -> None:
    """Tell the next run that the developer went back to an earlier checkpoint. It replaces any such note."""
    branch = Git(project.root_of(path), project.deadline).branch()
    note = Instruction(
        kind=Kind.WENT_BACK, role=Role.NOTES, text=text, about=about, time=time.time(), branch=branch
    )

    def change(memory: Memory) -> Memory:
        earlier = [one for one in memory.instructions if one.kind == Kind.WENT_BACK]
        return changed(memory, given=[note], withdrawn=earlier)

    project.store.remember(path, change)
