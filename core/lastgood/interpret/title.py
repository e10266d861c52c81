"""What a checkpoint is called."""

from collections.abc import Iterator

from lastgood.interpret.labelling import label_matches
from lastgood.interpret.reading import Reading, field_name
from lastgood.model.checkpoint import Entry, Role, Shape, Syntax, Tag
from lastgood.patterns import pattern

_SUBTITLE = pattern(r"(?:[:：—–]\s*| - )[^\W\d]")
_STAMPED = pattern(r"^\[?20\d\d-\d\d-\d\d[\dT:Z]*\]? (?:\[[A-Z]+\] )?")
# Goals that read as results out of place, or that are the whole project's slogan.
_NOT_THE_TASK = pattern(
    r"(?i)criteria|targets|definition of done|acceptance|core value|vision|north star|thesis"
)
_FIRST_ENTRIES = 40  # among which a key may name the task
_LONGEST_PLAIN_TITLE = 60
_LONGEST = 2000
_SHORTEST_NAME = 12  # a shorter `phase` is a stage, such as "review"


def _by_layout(reading: Reading) -> Iterator[str]:
    for label in reading.hints.title_labels:
        under = reading.sections_under(label)
        for entry in reading.entries:
            if label_matches(field_name(entry), label):
                yield entry.full.partition(":")[2].strip("*_ ")
            elif entry.section in under:
                yield entry.text


def _by_heading(reading: Reading) -> Iterator[str]:
    """The title, unless it says no more than "Handoff", or heads only one part of the file."""
    title = reading.sections[reading.title]
    if not title.current:
        yield from (one.label for one in reading.sections if one.current and one.episode >= 0)
    meaning = reading.words.meaning(title.label.removesuffix(".md"))
    is_first_part = reading.hints.default_title and title.label.startswith("1. ")
    is_generic = meaning.exact and (meaning.tag == Tag.LIMITS or not _SUBTITLE.search(title.label))
    if not (is_generic or is_first_part or title.label.lower() == reading.name.lower()):
        yield title.label.strip("*_ ")


def _keyed(reading: Reading, *endings: str) -> Iterator[Entry]:
    for entry in reading.entries[:_FIRST_ENTRIES]:
        if entry.syntax != Syntax.TEXT and entry.current and not entry.depth:
            if entry.label.lower().endswith(endings):
                yield entry


def _by_goal(reading: Reading) -> Iterator[str]:
    yield from (entry.text for entry in _keyed(reading, "title") if entry.label.lower() == "title")
    yield reading.hints.default_title
    for entry in reading.entries:
        if entry.role == Role.GOAL and entry.current and entry.shape != Shape.CODE and not entry.leads_in:
            section = reading.sections[entry.section]
            if section.tag != Tag.LIMITS and not _NOT_THE_TASK.search(section.label):
                yield entry.text


def _by_name(reading: Reading) -> Iterator[str]:
    yield from (entry.text for entry in _keyed(reading, "name", "description", "project"))
    yield from (one.text for one in _keyed(reading, "phase", "feature") if len(one.text) > _SHORTEST_NAME)
    for entry in reading.entries[:1]:  # a title with no mark
        if (entry.end_line, entry.shape, entry.section) == (1, Shape.TEXT, 0) and len(reading.sections) > 1:
            if len(entry.text) < _LONGEST_PLAIN_TITLE and not entry.text.endswith((".", "。")):
                yield entry.text


def title_of(reading: Reading, step: int | None) -> str:
    """The first of these that has words: what its layout names, its heading, its goal, its name, a plan's step."""
    for source in (_by_layout, _by_heading, _by_goal, _by_name):
        for text in source(reading):
            if any(map(str.isalpha, text)):
                plain = text if source is _by_heading else _STAMPED.sub("", text[:_LONGEST]).replace("**", "")
                return " ".join(plain.split())
    heading = reading.sections[reading.title].label.strip("*_ ")
    if step is not None and heading.lower() in ("", reading.name.lower()):
        return " ".join(reading.entries[step].text[:_LONGEST].replace("**", "").split())
    return heading or reading.name
