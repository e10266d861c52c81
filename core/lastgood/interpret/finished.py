"""Whether a task says that it is over, by being finished or called off."""

from collections.abc import Iterator

from lastgood.interpret.checklist import Checklist
from lastgood.interpret.labelling import NUMBERED
from lastgood.interpret.reading import Reading
from lastgood.model.checkpoint import CLOSED, Entry, Role, Shape, Syntax, Tag, TaskState
from lastgood.patterns import pattern
from lastgood.vocabulary.cues import clauses, cues
from lastgood.vocabulary.openings import Opening, opening
from lastgood.vocabulary.states import marked_state, says_none, says_nothing_pending, status_state

_GOES_ON = pattern(r"(?i)\b(?:still|next|moving|left|but|only|to be)\b")
_A_SHARE = pattern(r"(?<![\d.])(?!100)[\d.]+ ?%|\b(\d+) ?(?:/|of) ?(?!\1\b)\d")  # of the work: 80%, 3/5
_UNDER_WAY = pattern(r"(?i)in.progress|\bblock(?:ers?|ed)\b")
_FLAG = pattern(r"(?i)(?:is_?)?(?:completed?|done|finished): true")
_BANNER = pattern(r"(?i:\W*(?:this|the|all) (?:task|work|plan) (?:is|was|has been) )|\W*[A-Z]{4}|\W*\*\*")
_LEFT_CUES = frozenset(("undone", "gap", "fail", "waits"))
_NESTED_STATUS = pattern(r"(?i)\W*status\W*(?: \||:) ([^|]*)")  # a row of fields, or a key of `task`
_THIS_TASK = "this (?:whole |entire )?(?:task|work|plan|project|effort)"
_STATUS_IN_PROSE = pattern(  # "This task was cancelled", "The owner has shelved this work"
    rf"(?i)\W*(?:\w+\W*: \W*)?(?:{_THIS_TASK} (?:is|was|has been) (.*)"
    rf"|(?:we|I|the \w+) (?:has |have )?(cancell?ed|abandoned|shelved|called off) {_THIS_TASK}\b(?! [a-z]))"
)
_OPENING_ENTRIES = 3
_HEADER_ENTRIES = 10


def _statuses(reading: Reading) -> list[Entry]:
    """The entries under labels such as "Status"."""
    named = {index for index, one in enumerate(reading.sections) if one.tag == Tag.STATUS and one.named}
    tops = (entry for entry in reading.entries if entry.section in named and not entry.depth)
    return [entry for entry in tops if entry.current and entry.shape != Shape.ROW]


def _is_about_the_task(reading: Reading, index: int) -> bool:
    section = reading.sections[index]
    is_general = section.tag in (Tag.STATUS, Tag.STATE, Tag.NOTES) or section.label.lower() == "task"
    return is_general or reading.is_file_wide(index)


def _own_statuses(reading: Reading, statuses: list[Entry]) -> Iterator[str]:
    """What the file says of the whole task, and not of one part: in a line that opens it, or its first status."""
    for entry in reading.entries[:_OPENING_ENTRIES]:
        if entry.current and entry.shape == Shape.TEXT and reading.is_file_wide(entry.section):
            if _BANNER.match(entry.text):
                yield entry.text
    for entry in statuses[:1]:
        if _is_about_the_task(reading, reading.sections[entry.section].parent):
            yield entry.text
    for entry in reading.entries[:_HEADER_ENTRIES]:
        is_nested = entry.shape == Shape.ROW or (entry.depth == 1 and entry.syntax != Syntax.TEXT)
        if is_nested and entry.current and (status := _NESTED_STATUS.fullmatch(entry.full)):
            if entry.depth and reading.sections[entry.section].label.lower() != "task":
                continue  # one record of a list
            if _is_about_the_task(reading, entry.section):
                yield status[1]


def _statuses_in_prose(reading: Reading) -> Iterator[str]:
    """What sentences say of "this task", at the top of the file or in its status, notes or steps."""
    for entry in reading.entries:
        if "his " in entry.text and entry.current and not (entry.depth or entry.state):
            section = reading.sections[entry.section]
            is_general = _is_about_the_task(reading, entry.section) or section.tag in (Tag.STEP, Tag.NEXT)
            is_top = reading.is_file_wide(entry.section) or reading.is_file_wide(section.parent)
            if is_general and is_top and entry.shape in (Shape.TEXT, Shape.ITEM, Shape.FIELD):
                matches = filter(None, map(_STATUS_IN_PROSE.match, clauses(entry.text)))
                yield from (found[1] or found[2] or "" for found in matches)


def _says_done(status: str) -> bool:
    """Whether a status is "Complete" or "All tasks done", and goes on to name nothing that is left."""
    if status_state(status) != TaskState.DONE or _A_SHARE.search(status):
        return False
    rest = clauses(status.replace(" - ", " — ").replace(", ", "; ").replace("(", "; "))[1:]
    return all(says_nothing_pending(one) for one in rest if cues(one) & _LEFT_CUES or _GOES_ON.search(one))


def _lists_work(reading: Reading, *tags: Tag) -> bool:
    """Whether anything is listed as in progress, or as a blocker."""
    sections = enumerate(reading.sections)
    under = {index for index, one in sections if one.tag in tags and _UNDER_WAY.search(one.label)}
    listed = (one for one in reading.entries if one.section in under and one.current and not one.is_closed)
    return any(not says_none(one.text) for one in listed)


def _step_ends_it(reading: Reading, step: int) -> bool | None:
    """A step that says "nothing pending" does. A bare "None" may leave it to the status."""
    entry = reading.entries[step]
    if not says_nothing_pending(entry.text):
        return False
    later = (one for one in reading.entries[step + 1 :] if one.section == entry.section and not one.is_closed)
    if entry.shape == Shape.ITEM and any(opening(one.text) == Opening.ORDER for one in later):
        return False
    is_in_doubt = reading.sections[entry.section].tag == Tag.TODO or _lists_work(reading, Tag.DOING, Tag.OPEN)
    return None if is_in_doubt and len(entry.text.split()) <= 2 else True


def _has_later_phase(reading: Reading, last_task: int) -> bool:
    """Whether a phase such as "Phase 3" follows the last task, with no tasks of its own yet."""
    later = reading.sections[reading.entries[last_task].section + 1 :]
    phases = (one for one in later if one.label[:1].isalpha() and NUMBERED.match(one.label))
    return any(one.state not in CLOSED for one in phases)


def _has_done_flag(reading: Reading) -> bool:
    flags = (entry for entry in reading.entries if entry.label and _FLAG.fullmatch(entry.full))
    return any(reading.sections[entry.section].parent <= 0 for entry in flags)


def _all_steps_closed(reading: Reading) -> bool:
    steps = [one for one in reading.entries if one.role == Role.NEXT and one.current and not one.depth]
    return bool(steps) and all(one.is_closed for one in steps)


def _is_finished(reading: Reading, checklist: Checklist, step: int | None, statuses: list[Entry]) -> bool:
    if step is not None and (ends := _step_ends_it(reading, step)) is not None:
        return ends
    if checklist.is_plan and checklist.tasks:
        return not (checklist.open or _has_later_phase(reading, max(checklist.tasks)))
    if any(map(_says_done, _own_statuses(reading, statuses))):
        parts = (status_state(entry.text) for entry in statuses[1:] if entry.label)
        return CLOSED.issuperset(filter(None, parts)) and not _lists_work(reading, Tag.DOING)
    if statuses:
        return False
    if step is not None:
        return not _lists_work(reading, Tag.DOING, Tag.OPEN)
    return _has_done_flag(reading) or _all_steps_closed(reading)


def ending(reading: Reading, checklist: Checklist, step: int | None) -> TaskState | None:
    """DONE or CANCELLED for a task that is over; else None."""
    statuses = _statuses(reading)
    title = reading.sections[reading.title]
    said = list(map(status_state, (*_own_statuses(reading, statuses), *_statuses_in_prose(reading))))
    said += [status_state(one.label) for one in reading.entries[:1] if one.current]  # "ABANDONED: see …"
    if TaskState.CANCELLED in said or (title.current and marked_state(title.label) == TaskState.CANCELLED):
        return TaskState.CANCELLED
    return TaskState.DONE if _is_finished(reading, checklist, step, statuses) else None
