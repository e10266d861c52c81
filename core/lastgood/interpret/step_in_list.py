"""Which entries of one section could be its step: not the lead-in, not the background, and not what is done."""

from collections.abc import Callable

from msgspec import Struct

from lastgood.interpret.reading import Reading
from lastgood.model.checkpoint import CLOSED, Role, Shape, Syntax, Tag, TaskState
from lastgood.patterns import contains, pattern
from lastgood.vocabulary.openings import Opening, opening
from lastgood.vocabulary.states import word_state

_READS_ITSELF = pattern(
    r"(?i)\W*(?:first,? |(?:start|begin) by )?(?:re-?)?(?:read|review|open|load)(?:ing)?\W+(?:through )?"
    r"(?:(?:this|the present) (?:entire |whole |full )?(?:file|doc\w*|hand-?(?:off|over)|checkpoint|note|page|summary)"
    r"|(?:\S*/)?(?P<name>[\w.-]+\.\w+))(?P<rest>.*)"
)
_GOES_ON = pattern(r"(?i)(?:\band\b|\bthen\b|[,;.] )\W*(?:then )?(.*)")
_ABOUT_THE_LIST = pattern(
    r"(?i)(?:these|the following) |(?=[^\n]{,80}$).*(?:\b(?:these|the following|below(?! \S*\d)|ordered by"
    r"|in (?:this )?order(?! to )|(?:things|items|steps|tasks) (?:are |is )?(?:left|remain|to do)|priority order"
    r"|by priority|here (?:is|are)|este orden|reihenfolge|порядке)\b|以下|顺序|순서)"
)
_ASIDE = pattern(
    r"(?i)\W*(?:goal|objective|problem|context|background|why|theme|branch|status|estimated?[ \w]*|effort"
    r"|important|note|warning)\**:"
    r"|\(.*\)\.?$"
)
_LATER = pattern(
    r"(?i)\W*(?:later|long.term|nice.to.have|someday|backlog|(?:the )?problem|context|background)\W*(?:$|\()"
)
_DETAIL = pattern(r"(?i)\W*(?:files?|why|where|owner|priority|effort|estimate|location|goal|status)\W*:")
_FIGURE = pattern(r": v?[\d.]+$")
_LIST_SHAPES = (Shape.ITEM, Shape.HEADER, Shape.HEADING)
_LONGEST_LEAD_IN = 6  # words, of one that gives an order: a longer one is the step, and its list the details
_MOST = 6  # entries of one section that are weighed


class Picks(Struct, frozen=True, kw_only=True):
    indexes: list[int]  # the likeliest first
    plain: bool  # a reader would take the same one


def _says_to_read_this_file(reading: Reading, index: int) -> bool:
    text = reading.entries[index].text
    found = _READS_ITSELF.match(text) if contains(text, ("read", "review", "open", "load")) else None
    if found is None or (found["name"] or reading.name).lower() != reading.name.lower():
        return False
    more = _GOES_ON.search(found["rest"])
    return not (more and opening(more[1]) == Opening.ORDER)


def _is_labelled_as_over(reading: Reading, index: int) -> bool:
    """As "Done: the parser" is. "Complete: the parser" may be an order."""
    label, colon, _ = reading.entries[index].text.partition(":")
    label = label.strip("*_ ")
    return bool(colon) and label.lower() != "complete" and word_state(label) in CLOSED


def _has_only_closed_parts(reading: Reading, index: int) -> bool:
    """A topic such as "Project setup" is over once its sub-items are. An order or an open box still stands."""
    entry, parts = reading.entries[index], [reading.entries[below] for below in reading.children(index)]
    is_topic = len(parts) > 1 and entry.state is None and opening(entry.text) != Opening.ORDER
    return is_topic and all(one.is_closed for one in parts)


def _is_a_figure(reading: Reading, index: int) -> bool:
    """As "Remaining errors: 474" is, and the heading "Current version: 1.4.0". In JSON it may be a task's id."""
    entry = reading.entries[index]
    if entry.shape == Shape.HEADING and opening(entry.text) != Opening.ORDER:
        return bool(_FIGURE.search(entry.text))
    return entry.syntax == Syntax.TEXT and entry.text.isdigit()


def _is_callout_mark(reading: Reading, index: int) -> bool:
    text = reading.entries[index].text
    return text.startswith("[!") and text.endswith("]")


def _heads_a_group(reading: Reading, index: int) -> bool:
    """A sub-heading above a list of steps, rather than a task above its details."""
    entry, after = reading.entries[index], reading.after(index)
    if entry.shape != Shape.HEADING or entry.label or after is None or after.shape not in _LIST_SHAPES:
        return False
    is_inside = entry.section in reading.enclosing(after.section)
    is_topic = after.role == Role.NEXT and not after.depth and opening(entry.text) != Opening.ORDER
    return (is_inside or is_topic) and not _DETAIL.match(after.text)


def _introduces_the_list(reading: Reading, index: int) -> bool:
    entry, after = reading.entries[index], reading.after(index)
    if entry.shape != Shape.TEXT or after is None or after.role != Role.NEXT:
        return False
    if after.depth or after.shape not in _LIST_SHAPES:
        return False
    if not entry.leads_in:
        return bool(_ABOUT_THE_LIST.match(entry.text))
    is_long_order = opening(entry.text) == Opening.ORDER and len(entry.text.split()) > _LONGEST_LEAD_IN
    return not is_long_order or opening(after.text) == Opening.ORDER


_NO_STEP: tuple[Callable[[Reading, int], bool], ...] = (
    _says_to_read_this_file,
    _is_labelled_as_over,
    _has_only_closed_parts,
    _is_a_figure,
    _is_callout_mark,
    _heads_a_group,
    _introduces_the_list,
)


def may_be_step(reading: Reading, index: int) -> bool:
    entry = reading.entries[index]
    if entry.is_closed or entry.is_blank or entry.optional or entry.shape in (Shape.HEADER, Shape.COMMENT):
        return False
    return not any(test(reading, index) for test in _NO_STEP)


def _steps_within(reading: Reading, index: int) -> list[int]:
    """An entry itself, unless it only labels its sub-items: "High priority:", or a bold line above checkboxes."""
    entry, children = reading.entries[index], list(reading.children(index))
    boxes = [below for below in children if reading.entries[below].boxed]
    is_label = entry.leads_in and entry.text.count(" ") < 2 and opening(entry.text) != Opening.ORDER
    if children and not entry.state and (is_label or (boxes and entry.text.endswith(("**", ":")))):
        return [below for below in boxes or children if may_be_step(reading, below)]
    return [index]


def _turn(reading: Reading, index: int) -> int:
    """What is under way goes first. In a pool of tasks, one that is blocked waits."""
    entry = reading.entries[index]
    section = reading.sections[entry.section]
    if entry.boxed and entry.state == TaskState.DOING:
        return -1
    is_blocked = section.tag == Tag.TASKS and entry.state == TaskState.BLOCKED
    return 1 if is_blocked or _LATER.match(section.label) else 0


def _is_remark(reading: Reading, index: int) -> bool:
    """Prose that gives no order. Above more entries, it may be the step or only describe them."""
    entry = reading.entries[index]
    return entry.shape == Shape.TEXT and opening(entry.text) not in (Opening.ORDER, Opening.POINTER)


def picks_in(reading: Reading, listed: list[int]) -> Picks:
    """The entries of a section that ask for something, then those that only give background."""
    steps: list[int] = []
    background: list[int] = []
    for index in sorted(listed, key=lambda index: _turn(reading, index)):
        if may_be_step(reading, index):
            entry = reading.entries[index]
            is_aside = entry.shape == Shape.TEXT and _ASIDE.match(entry.text)
            (background if is_aside else steps).extend(_steps_within(reading, index))
        if len(steps) >= _MOST:
            break
    if len(steps) < 2 or not _is_remark(reading, steps[0]):
        return Picks(indexes=steps + background, plain=bool(steps))
    if asking := next((index for index in steps if not _is_remark(reading, index)), None):
        steps.remove(asking)
        steps.insert(0 if opening(reading.entries[asking].text) == Opening.POINTER else 1, asking)
    return Picks(indexes=steps + background, plain=False)
