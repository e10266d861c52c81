"""Where the files of one task disagree about what is done. These flags belong to the rule `contradicted`."""

from collections.abc import Iterator, Mapping
from itertools import chain

from lastgood.formatting import clip
from lastgood.model.checkpoint import Checkpoint, Entry, Role, Shape, Tag, TaskState
from lastgood.patterns import pattern
from lastgood.rules.rule import WARNING, Case, Flag
from lastgood.vocabulary.cues import cues, gist
from lastgood.vocabulary.states import status_state

_TASK_ID = pattern(r"\W*((?:[A-Z]{1,6}-?\d+)(?:[.-]\d+)*)\b")  # T012, US-3
_TALLY = pattern(r"(?<![\w/.-])(\d{1,5}) ?(?:/|of|out of) ?(\d{1,5})(?![\w/])")
_COUNTS_TASKS = pattern(r"(?i)\b(?:features|stories|tasks|passing)\b|^\W*progress\b")
_LEAD = "this file"
_ADVICE = "check which is right, and correct the other"
_LONGEST_STATUS = 40
_LEAST_WORDS = 3  # that tell one task from another where it has no id

type _Name = str | frozenset[str]


def files_disagree(case: Case) -> Iterator[Flag]:
    """The file that leads a task carries these flags, whichever two files disagree."""
    if case.facts.follows or not case.facts.others:
        return
    yield from _tasks_disagree(case)
    files = {_LEAD: case.checkpoint, **case.facts.others}
    for name, checkpoint in files.items():
        for index, problem in chain(_wrong_statuses(checkpoint, files), _wrong_tally(checkpoint, files)):
            where = "" if name == _LEAD else f"{name}:{checkpoint.entries[index].line} "
            yield Flag(WARNING, index if name == _LEAD else None, problem=where + problem, advice=_ADVICE)


def _wrong_statuses(index: Checkpoint, files: Mapping[str, Checkpoint]) -> Iterator[tuple[int, str]]:
    """Tasks of an index, such as `2-1-orders: done`, that are named for a file whose own status differs."""
    by_stem = {name.rpartition("/")[2].rpartition(".")[0]: file for name, file in files.items()}
    for at in index.tasks:
        entry = index.entries[at]
        stem, _, listed = entry.full.partition(": ")
        if file := by_stem.get(stem):
            statuses = (one.text for one in file.entries if file.sections[one.section].tag == Tag.STATUS)
            status = next(statuses, "")
            state = status_state(status, of_task=True)
            if state and entry.ticked != (state == TaskState.DONE):
                said = clip(file.redactor.redact(status), _LONGEST_STATUS)
                yield at, f'lists {stem} as "{index.redactor.redact(listed)}", but its own status is "{said}"'


def _wrong_tally(log: Checkpoint, files: Mapping[str, Checkpoint]) -> Iterator[tuple[int, str]]:
    """A log's count of what is done, such as "Features passing: 3/5", against a list of that many tasks."""
    for name, file in files.items():
        if log.is_plan or not (file.is_plan and file.progress):
            continue
        counts = [
            (at, int(done))
            for at in log.having(Role.DONE, Role.EVIDENCE, Role.NOTES)
            if _COUNTS_TASKS.search(text := log.entries[at].full)
            for done, total in _TALLY.findall(text)
            if int(total) == file.progress.total
        ]
        if counts and file.progress.done not in [done for _, done in counts]:
            at, done = counts[-1]
            yield at, f"counts {done}/{file.progress.total} done, but {name} has {file.progress.done}"


def _tasks_disagree(case: Case) -> Iterator[Flag]:
    """Tasks that are open in this file and done in another, or the reverse."""
    ours = _tasks(case.checkpoint)
    for file, other in case.facts.others.items():
        theirs = _tasks(other)
        for name in ours.keys() & theirs.keys():
            (index, is_done), (at, is_done_there) = ours[name], theirs[name]
            if is_done != is_done_there:
                problem = f"{file}:{other.entries[at].line} has this as {'open' if is_done else 'done'}"
                yield Flag(WARNING, index, problem=problem, advice=_ADVICE)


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
