"""How each task stands. This is the only place that decides it; the words are in vocabulary/states.txt."""

from collections.abc import Iterator

from lastgood.interpret.labelling import NUMBERED, TASK_ID, label_matches
from lastgood.model.checkpoint import CLOSED, ReadingHints, Syntax, Tag, TaskState
from lastgood.parse.blocks import Block, Kind
from lastgood.patterns import pattern
from lastgood.vocabulary.labels import Vocabulary
from lastgood.vocabulary.states import MARKS, box_state, marked_state, status_state, word_state

_DATED_BOX = pattern(r"20\d\d-[-\d:TZ]+ \[([ xX])\] ")
_STATUS_LABELS = ("status", "state")
_UNFINISHED = frozenset((TaskState.OPEN, TaskState.DOING))
_STATUS_REACH = 6  # blocks below a heading, apart from list items


def _row_state(text: str) -> TaskState | None:
    cells = [cell for part in text.split(" | ") if (cell := part.strip(" *"))]
    if sum(cell[0] in MARKS for cell in cells) > 1:
        return None  # it compares things
    for cell in cells:
        if cell[0] in MARKS and not word_state(cell) and status_state(cell, of_task=True) == TaskState.OPEN:
            is_in_use = MARKS[cell[0]] == TaskState.DONE  # "✅ Ready" may mean to start, or to use
            return None if is_in_use else TaskState.OPEN
        is_marked = cell[0] in MARKS or cell.startswith(("[x]", "[ ]")) or cell[:2] == cell[-2:] == "~~"
        if state := marked_state(cell) if is_marked else word_state(cell):
            return state
    return None


def _field_state(block: Block, words: Vocabulary) -> TaskState | None:
    """Of "Parser: done" and "Parser: ✅". In "Status: done" the state is another's, and "When done: push" has none."""
    if block.value.startswith("✅"):
        return TaskState.DONE
    is_named = block.label.count(" ") < 2 and block.syntax == Syntax.TEXT
    if is_named and (state := word_state(block.value)) in CLOSED and not words.meaning(block.label).exact:
        return state
    return None


def _own_state(block: Block, words: Vocabulary) -> TaskState | None:
    if block.box and block.box != " ":
        boxed = box_state(block.box)  # some use `[-]` for a task that they have struck out
        is_called_off = block.text.startswith("~~") or marked_state(block.text) == TaskState.CANCELLED
        return TaskState.CANCELLED if is_called_off and boxed not in CLOSED else boxed
    if block.kind == Kind.ROW:
        return _row_state(block.text)
    if block.escaped or not block.text or block.kind in (Kind.CODE, Kind.COMMENT, Kind.HEADER):
        return TaskState.OPEN if block.box else None
    state = marked_state(block.text)
    if block.box:  # an empty box, which only words that say more can change
        return TaskState.OPEN if state is None or block.text[0] in MARKS else state
    if state is None and block.text.startswith("20") and (box := _DATED_BOX.match(block.text)):
        return box_state(box[1])
    return _field_state(block, words) if state is None and block.value else state


def _status_owner(blocks: list[Block], at: int) -> int | None:
    """The item that a "Status: …" is indented under, else the heading that it stands near."""
    status, others = blocks[at], 0
    for before in reversed(range(at)):
        block = blocks[before]
        if block.kind == Kind.HEADING or (block.kind == Kind.ITEM and block.indent < status.indent):
            return before
        if block.kind != Kind.ITEM:
            others += 1
        if others > _STATUS_REACH or block.kind == Kind.KEY or block.label.lower() in _STATUS_LABELS:
            break
    return None


def _task_headings(blocks: list[Block], words: Vocabulary, hints: ReadingHints) -> Iterator[int]:
    """The tasks of a plan that has no boxes: "Task 1: …" anywhere, and "1. …" or "U1. …" under the likes of "Steps"."""
    list_level = 0.0  # of the heading that holds the tasks
    for at, block in enumerate(blocks):
        if block.kind != Kind.HEADING:
            continue
        if block.level <= list_level:
            list_level = 0
        is_worded = NUMBERED.match(block.text) and block.text.lstrip("*")[:1].isalpha()
        if is_worded or (list_level and TASK_ID.match(block.text)):
            yield at
        elif not list_level and heads_tasks(block.text, words, hints, is_title=block.level == 1):
            list_level = block.level


def heads_tasks(label: str, words: Vocabulary, hints: ReadingHints, is_title: bool) -> bool:
    """Whether a heading stands above the tasks of a plan. A title such as "Implementation plan" stands above more."""
    if is_title:
        return words.meaning(label).names(Tag.TASKS)
    is_named = words.meaning(label).tag in (Tag.TASKS, Tag.PLAN, Tag.STAGES)
    return is_named or label_matches(label, *hints.task_labels)


def _key_as_task(block: Block) -> TaskState | None:
    """In a plan, `2-1-list-orders: done` is a task, and becomes an item so that its text names it."""
    state = None if block.indent or block.label in _STATUS_LABELS else status_state(block.value, of_task=True)
    if state:
        block.kind, block.text = Kind.ITEM, f"{block.label}: {block.text}"
        block.label, block.value, block.text_start = "", "", block.start
    return state


def _is_added_row(block: Block, below: Block) -> bool:
    """A row with only its text filled in is a task like the one below it. "Phase 2" or a bold one heads a group."""
    if block.kind != Kind.ROW or below.kind != Kind.ROW:
        return False
    return not (" | " in block.text or block.text.startswith("*") or NUMBERED.match(block.text))


def task_states(blocks: list[Block], words: Vocabulary, hints: ReadingHints) -> list[TaskState | None]:
    """The state of each block: by its checkbox, a mark or word at one end of it, or a status below it."""
    states = [_own_state(block, words) for block in blocks]
    for at, block in enumerate(blocks):
        if block.label.lower() in _STATUS_LABELS and block.syntax == Syntax.TEXT:
            owner = _status_owner(blocks, at)
            if owner is not None and states[owner] not in CLOSED:
                states[owner] = status_state(block.value, of_task=True) or states[owner]
        elif hints.is_plan and block.kind == Kind.FIELD:
            states[at] = _key_as_task(block)
    for at in reversed(range(len(blocks) - 1)):
        if states[at + 1] in _UNFINISHED and _is_added_row(blocks[at], blocks[at + 1]):
            states[at] = states[at] or states[at + 1]
    if hints.is_plan and not any(block.box for block in blocks):
        for at in _task_headings(blocks, words, hints):
            states[at] = states[at] or TaskState.OPEN
    return states
