"""Whether a task says that it is over, by being finished or called off."""

from collections.abc import Iterator

from lastgood.interpret.checklist import Checklist
from lastgood.interpret.labelling import NUMBERED
from lastgood.interpret.reading import Reading
from lastgood.model.checkpoint import CLOSED, Entry, Role, Shape, Syntax, Tag, TaskState
from lastgood.patterns import pattern
from lastgood.vocabulary.cues import clauses, cues
from lastgood.vocabulary.openings import Opening, opening
from lastgood.vocabulary.states import marked_state, says_nothing_pending, status_state

_GOES_ON = pattern(r"(?i)\b(?:still|next|moving|left|but|only|to be)\b")
_A_SHARE = pattern(r"(?<![\d.])(?!100)[\d.]+ ?%|\b(\d+) ?(?:/|of) ?(?!\1\b)\d")  # of the work: 80%, 3/5
_UNDER_WAY = pattern(r"(?i)in.progress|\bblock(?:ers?|ed)\b")
_FLAG = pattern(r"(?i)(?:is_?)?(?:completed?|done|finished): true")
_BANNER = pattern(r"(?i:\W*(?:this|the|all) (?:task|work|plan) (?:is|was|has been) )|\W*[A-Z]{4}|\W*\*\*")
_LEFT_CUES = frozenset(("undone", "gap", "fail", "waits"))
_NESTED_STATUS = pattern(
    r"(?i)\W*status\W*(?: \||:) ([^|]*)"
)  # a row of a table of fields, or a key of `task`
_OPENING_ENTRIES = 3
_HEADER_ENTRIES = 10


def _statuses(reading: Reading) -> list[Entry]:
    """The entries under labels such as "Status"."""
    tags = {
        index for index, section in enumerate(reading.sections) if section.tag == Tag.STATUS and section.named
    }
    return [
        entry
        for entry in reading.entries
        if entry.section in tags and entry.current and not entry.depth and entry.shape != Shape.ROW
    ]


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


def _says_done(status: str) -> bool:
    """Whether a status is "Complete" or "All tasks done", and goes on to name nothing that is left."""
    if status_state(status) != TaskState.DONE or _A_SHARE.search(status):
        return False
    rest = clauses(status.replace(" - ", " — ").replace(", ", "; ").replace("(", "; "))[1:]
    return all(
        says_nothing_pending(one) or not (cues(one) & _LEFT_CUES or _GOES_ON.search(one)) for one in rest
    )


def _lists_work(reading: Reading, *tags: Tag) -> bool:
    """Whether anything is listed as in progress, or as a blocker."""
    under = {
        index
        for index, one in enumerate(reading.sections)
        if one.tag in tags and _UNDER_WAY.search(one.label)
    }
    return any(
        entry.current and not (entry.is_closed or entry.is_blank or entry.text.startswith(("No ", "None")))
        for entry in reading.entries
        if entry.section in under and not says_nothing_pending(entry.text)
    )


def _step_ends_it(reading: Reading, step: int) -> bool | None:
    """A step that says "nothing pending" does. A bare "None" may leave it to the status."""
    entry = reading.entries[step]
    others = (
        one for one in reading.entries[step + 1 :] if one.section == entry.section and one.shape == Shape.ITEM
    )
    if not says_nothing_pending(entry.text):
        return False
    if entry.shape == Shape.ITEM and any(
        not (one.is_closed or one.depth) and opening(one.text) == Opening.ORDER for one in others
    ):
        return False
    is_bare = len(entry.text.split()) <= 2
    if is_bare and (
        reading.sections[entry.section].tag == Tag.TODO or _lists_work(reading, Tag.DOING, Tag.OPEN)
    ):
        return None
    return True


def _has_later_phase(reading: Reading, last_task: int) -> bool:
    """Whether a phase such as "Phase 3" follows the last task, with no tasks of its own yet."""
    later = reading.sections[reading.entries[last_task].section + 1 :]
    return any(
        NUMBERED.match(one.label) and one.label[0].isalpha() and one.state not in CLOSED for one in later
    )


def _has_done_flag(reading: Reading) -> bool:
    flags = (entry for entry in reading.entries if entry.label and _FLAG.fullmatch(entry.full))
    return any(reading.sections[entry.section].parent <= 0 for entry in flags)


def _all_steps_closed(reading: Reading) -> bool:
    steps = [
        entry for entry in reading.entries if entry.role == Role.NEXT and entry.current and not entry.depth
    ]
    return bool(steps) and all(entry.is_closed for entry in steps)


def _is_finished(reading: Reading, checklist: Checklist, step: int | None, statuses: list[Entry]) -> bool:
    if step is not None and (ends := _step_ends_it(reading, step)) is not None:
        return ends
    if checklist.is_plan and checklist.tasks:
        return not (checklist.open or _has_later_phase(reading, max(checklist.tasks)))
    if any(map(_says_done, _own_statuses(reading, statuses))):
        parts = (status_state(entry.text) for entry in statuses[1:] if entry.label)
        return all(state is None or state in CLOSED for state in parts) and not _lists_work(
            reading, Tag.DOING
        )
    if statuses:
        return False
    if step is not None:
        return not _lists_work(reading, Tag.DOING, Tag.OPEN)
    return _has_done_flag(reading) or _all_steps_closed(reading)


def ending(reading: Reading, checklist: Checklist, step: int | None) -> TaskState | None:
    """DONE or CANCELLED for a task that is over; else None."""
    statuses = _statuses(reading)
    title = reading.sections[reading.title]
    said = [status_state(status) for status in _own_statuses(reading, statuses)]
    said += [status_state(one.label) for one in reading.entries[:1] if one.current]  # "ABANDONED: see …"
    if TaskState.CANCELLED in said or (title.current and marked_state(title.label) == TaskState.CANCELLED):
        return TaskState.CANCELLED
    return TaskState.DONE if _is_finished(reading, checklist, step, statuses) else None
