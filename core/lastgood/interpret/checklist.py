"""The tasks of a checklist: which entries count, how far the work has got, and which task comes next."""

import re
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

from msgspec import Struct

from lastgood.interpret.reading import Reading
from lastgood.interpret.task_state import heads_tasks
from lastgood.model.checkpoint import Entry, Phase, Progress, Role, Shape, Style, Syntax, Tag, TaskState
from lastgood.patterns import pattern

_EXAMPLES = pattern(r"(?i)[\W\d]*(?:\w+ ){0,2}(?:format|legend|notation|template|example)s?\W*(?:$|[:(])")
_EXAMPLE_TASK = pattern(r"(?i)\W*(?:\[?(?:task ?)?id\]|TXXX\b|example\W*:)")
_OPTIONAL = pattern(r"(?i)[\W\d]*optional\b|.*\(optional\)\W*$")
_NUMBER = pattern(r"\W*(\d+(?:\.\d+)*)\.? ")
_PLAN_TAGS = (Tag.TASKS, Tag.TODO, Tag.PLAN, Tag.STAGES)
_UNSTARTED = frozenset((TaskState.OPEN, TaskState.DOING))
_FEWEST_TASKS = 3  # for a file to be a plan by its content alone
_PLAN_SHARE = 2 / 3  # of its entries


class Checklist(Struct, frozen=True, kw_only=True):
    tasks: tuple[int, ...] = ()  # the leaves, in the order to be done
    is_plan: bool = False
    progress: Progress | None = None
    phases: tuple[Phase, ...] = ()
    under_way: tuple[int, ...] = ()  # the open leaves that are marked so, or whose parent or phase is
    open: tuple[int, ...] = ()  # the open leaves: those that can start, then the blocked, then the deferred


def _plain_steps(reading: Reading) -> list[int]:
    """The tasks of a plan that has neither boxes nor task headings: the list under the likes of "Steps"."""
    lists: set[int] = set()
    for index, section in enumerate(reading.sections):
        is_title = index == reading.title
        if section.parent in lists or heads_tasks(section.label, reading.words, reading.hints, is_title):
            lists.add(index)
    items = [index for index, one in enumerate(reading.entries) if one.shape == Shape.ITEM and not one.depth]
    return [index for index in items if reading.entries[index].section in lists]


def _marked(reading: Reading) -> list[int]:
    """The entries that have a state, or else a plan's plain steps."""
    entries = reading.entries
    marked = [index for index, entry in enumerate(entries) if entry.state and entry.current]
    has_tasks = any(entries[index].boxed or entries[index].shape == Shape.HEADING for index in marked)
    return (_plain_steps(reading) or marked) if reading.hints.is_plan and not has_tasks else marked


def _in_scope(reading: Reading, marked: list[int]) -> list[int]:
    """Those that stand where tasks may."""
    hints, entries = reading.hints, reading.entries
    homes = {entries[index].section for index in marked}
    homes = homes & reading.sections_under(*hints.task_labels) or homes
    homes -= reading.sections_under(*hints.skipped_labels)
    homes = {home for home in homes if not any(_EXAMPLES.match(one.label) for one in reading.around(home))}
    if hints.skipped_tasks:
        marked = [index for index in marked if not re.search(hints.skipped_tasks, entries[index].full)]
    at_home = (index for index in marked if entries[index].section in homes)
    return [index for index in at_home if not _EXAMPLE_TASK.match(entries[index].text)]


def _tracked(reading: Reading, marked: list[int]) -> list[int]:
    """Checkboxes are tasks. Marks and words are too, where there are no boxes and they track open work."""
    entries = reading.entries
    boxed = [index for index in marked if entries[index].boxed and entries[index].role != Role.DECISIONS]
    if boxed and (reading.hints.is_plan or any(entries[index].syntax == Syntax.TEXT for index in boxed)):
        return boxed
    listed = [index for index in marked if entries[index].shape != Shape.TEXT]
    if reading.hints.is_plan:
        return listed
    lists = {entries[index].section for index in listed if entries[index].state in _UNSTARTED}
    of_boxes = {entries[index].section for index in boxed}
    lists |= {section for section in of_boxes if reading.sections[section].tag in _PLAN_TAGS}
    return [index for index in listed if entries[index].section in lists]


def _lineage(reading: Reading, index: int) -> list[Entry]:
    """An entry and its parents."""
    lineage = [reading.entries[index]]
    while lineage[-1].parent >= 0:
        lineage.append(reading.entries[lineage[-1].parent])
    return lineage


def _counts(reading: Reading, index: int) -> bool:
    """Cancelled work does not, nor does optional work until it is done."""
    lineage = _lineage(reading, index)
    if lineage[0].ticked:
        return True
    sections = reading.around(lineage[0].section)
    if TaskState.CANCELLED in [one.state for one in lineage] + [one.state for one in sections]:
        return False
    return not (any(one.optional for one in lineage) or any(_OPTIONAL.match(one.label) for one in sections))


def _numbers_parent(task: Entry, after: Entry) -> bool:
    """Whether only their numbers say that a task holds the next one: "2." above "2.1"."""
    number = _NUMBER.match(task.text)
    return bool(number and re.match(rf"\W*{re.escape(number[1])}\.\d", after.text))


def _leaves(reading: Reading, tasks: list[int]) -> list[int]:
    entries = reading.entries
    counted = [index for index in tasks if _counts(reading, index)]
    parents = {one.parent for index in counted for one in _lineage(reading, index)}
    parents |= {
        index for index, after in pairwise(counted) if _numbers_parent(entries[index], entries[after])
    }
    headings = {entries[index].section: index for index in counted if entries[index].shape == Shape.HEADING}
    for index in counted if headings else ():
        above = {headings.get(section, index) for section in reading.enclosing(entries[index].section)}
        parents |= above - {index}
    return [index for index in counted if index not in parents]


def _order(reading: Reading, index: int) -> float:
    values = (reading.entries[below] for below in reading.children(index))
    number = next((one.text for one in values if one.label == reading.hints.order_key), "")
    return float(number) if re.fullmatch(r"-?\d+(\.\d+)?", number) else float("inf")


def _is_under_way(reading: Reading, index: int) -> bool:
    sections = reading.around(reading.entries[index].section)
    if any(one.state == TaskState.DOING or (one.named and one.tag == Tag.DOING) for one in sections):
        return True
    return any(one.state == TaskState.DOING for one in _lineage(reading, index))


def _delay(reading: Reading, index: int) -> tuple[bool, bool]:
    """Sorts last a backlog and the criteria of success, and before them the tasks that are blocked."""
    entry = reading.entries[index]
    section = reading.sections[entry.section]
    is_last = section.tag in (Tag.LATER, Tag.GOAL) and section.named and not section.says_more
    return is_last, TaskState.BLOCKED in (entry.state, section.state)


def _phases(reading: Reading, tasks: list[int]) -> tuple[Phase, ...]:
    """By the outermost headings that divide the tasks."""
    headings = {index for index, one in enumerate(reading.sections) if one.style != Style.FIELD}
    homes = {reading.entries[index].section for index in tasks}
    paths = {home: [one for one in reading.enclosing(home) if one in headings] for home in homes}
    for depth in range(1, max(map(len, paths.values())) + 1):
        groups: dict[int, list[Entry]] = defaultdict(list)
        for entry in map(reading.entries.__getitem__, sorted(tasks)):
            if path := paths[entry.section][-depth:]:
                groups[path[0]].append(entry)
        if len(groups) > 1:
            return tuple(
                Phase(section=section, done=sum(1 for one in group if one.ticked), total=len(group))
                for section, group in groups.items()
            )
    return ()


def _is_plan(reading: Reading, tasks: list[int]) -> bool:
    """By its layout, by a name or title such as "TODO", or by holding little but tasks."""
    names = (Path(reading.name).stem, reading.sections[reading.title].label)
    tags = [reading.words.meaning(name).tag for name in names]
    if reading.hints.is_plan or tags[0] in _PLAN_TAGS:
        return True
    if tags[0] in (Tag.SESSION, Tag.STATE, Tag.STATUS):  # a handoff
        return False
    others = sum(1 for one in reading.entries if one.current and not (one.depth or one.state))
    return tags[1] in _PLAN_TAGS or len(tasks) >= max(_FEWEST_TASKS, _PLAN_SHARE * (len(tasks) + others))


def read_checklist(reading: Reading) -> Checklist:
    entries = reading.entries
    tasks = _leaves(reading, _tracked(reading, _in_scope(reading, _marked(reading))))
    if not tasks:
        return Checklist(is_plan=reading.hints.is_plan)
    if reading.hints.order_key:
        tasks.sort(key=lambda index: _order(reading, index))
    open_tasks = [index for index in tasks if not entries[index].ticked]
    open_tasks.sort(key=lambda index: _delay(reading, index))
    unblocked = (index for index in open_tasks if entries[index].state != TaskState.BLOCKED)
    under_way = [index for index in unblocked if _is_under_way(reading, index)]
    return Checklist(
        tasks=tuple(tasks),
        is_plan=_is_plan(reading, tasks),
        progress=Progress(done=len(tasks) - len(open_tasks), total=len(tasks)),
        phases=_phases(reading, tasks),
        under_way=tuple(sorted(under_way, key=lambda index: entries[index].state != TaskState.DOING)),
        open=tuple(open_tasks),
    )
