"""Where the files of one task disagree about what is done. These flags belong to the rule `contradicted`."""

from collections.abc import Iterator

from lastgood.model.checkpoint import Checkpoint, Entry, Role, Shape, TaskState
from lastgood.patterns import pattern
from lastgood.rules.rule import WARNING, Case, Flag
from lastgood.vocabulary.cues import cues, gist

_TASK_ID = pattern(r"\W*((?:[A-Z]{1,6}-?\d+)(?:[.-]\d+)*)\b")  # T012, US-3
_LEAST_WORDS = 3  # that tell one task from another where it has no id

type _Name = str | frozenset[str]


def files_disagree(case: Case) -> Iterator[Flag]:
    """Tasks that are open in the file that leads a task and done in another of its files, or the reverse."""
    if case.facts.follows or not case.facts.others:
        return
    ours = _tasks(case.checkpoint)
    for file, other in case.facts.others.items():
        theirs = _tasks(other)
        for name in ours.keys() & theirs.keys():
            (index, is_done), (at, is_done_there) = ours[name], theirs[name]
            if is_done != is_done_there:
                yield Flag(
                    WARNING,
                    index,
                    problem=f"{file}:{other.entries[at].line} has this as {'open' if is_done else 'done'}",
                    advice="check which is right, and correct the other",
                    many="{names} disagrees about whether {n} tasks are done",
                    name=file,
                )


def _tasks(checkpoint: Checkpoint) -> dict[_Name, tuple[int, bool]]:
    """By id or wording: each task's index, and whether it is done. A name that is both open and done is left out."""
    tasks: dict[_Name, tuple[int, bool]] = {}
    unclear = set()
    for index, entry in enumerate(checkpoint.entries):
        is_done = _is_done(entry, is_step=index == checkpoint.step)
        if is_done is not None and (name := _name(checkpoint, index)):
            if tasks.setdefault(name, (index, is_done))[1] != is_done:
                unclear.add(name)
    return {name: task for name, task in tasks.items() if name not in unclear}


def _is_done(entry: Entry, is_step: bool) -> bool | None:
    """None for an entry that is no task, or that does not plainly say."""
    if not entry.current or entry.shape in (Shape.CODE, Shape.HEADER, Shape.COMMENT):
        return None
    if entry.state in (TaskState.DONE, TaskState.OPEN):
        return entry.state == TaskState.DONE
    if entry.state is None and is_step:
        return False
    is_report = entry.state is None and entry.role == Role.DONE and not entry.depth
    found = cues(entry.full) if is_report else frozenset()
    return True if found & {"did", "outcome"} and not found & {"undone", "gap"} else None


def _name(checkpoint: Checkpoint, index: int) -> _Name | None:
    entry, *fields = (checkpoint.entries[at] for at in checkpoint.family(index))
    ids = [field.text for field in fields if field.label.lower() == "id"]
    if found := _TASK_ID.match(next(iter(ids), entry.text)):
        return found[1]
    words = gist(entry.text)
    return words if len(words) >= _LEAST_WORDS else None
