"""The order in which entries are shown, and the words that must stand above them, in the app and in `show`."""

from collections.abc import Iterable, Iterator

from lastgood.model.checkpoint import ROLE_TITLES, Checkpoint, Entry, Role, Section, Shape, Tag

_LONGEST_LIST = 100
_PLAIN_TAGS = frozenset((*ROLE_TITLES, Tag.STEP, Tag.TODO, Tag.STATE, Tag.STATUS, Tag.SUBJECT))


def _only_names_its_role(section: Section) -> bool:
    is_short = section.label.count(" ") < 4 and not section.label.endswith((")", "）"))
    return section.tag in _PLAIN_TAGS and is_short and not (section.says_more or section.forbids)


def labelled(checkpoint: Checkpoint, indexes: Iterable[int]) -> Iterator[tuple[str, int]]:
    """Entries of one pane, each with the label that must stand above it, if any.

    The first needs none where it would only repeat the pane's name. "Out of scope" does not, under "Goal".
    """
    sections, last = checkpoint.sections, -1
    for index in indexes:
        entry = checkpoint.entries[index]
        home = checkpoint.section_shown(entry)
        label = sections[home].label
        is_said = home == last or entry.shape == Shape.HEADING or label == checkpoint.title
        if is_said or (last < 0 and _only_names_its_role(sections[home])):
            label = ""
        yield label if " " in label else label.replace("_", " "), index
        last = home


def _heads_list(entry: Entry) -> bool:
    """Whether it is a paragraph that leads in to the items after it. An item's own list is its sub-items."""
    return entry.leads_in and entry.shape == Shape.TEXT


def depth_of(checkpoint: Checkpoint, index: int) -> int:
    """How far to indent an entry: under its parents, and under a lead-in such as "It must not add:"."""
    entries, depth = checkpoint.entries, checkpoint.entries[index].depth
    while entries[index].parent >= 0:
        index = entries[index].parent
    if entries[index].shape != Shape.ITEM:
        return depth
    for above in reversed(entries[max(0, index - _LONGEST_LIST) : index]):
        if above.section != entries[index].section:
            break
        if not (above.depth or above.shape == Shape.ITEM):
            return depth + 1 if _heads_list(above) else depth
    return depth


def introduction(checkpoint: Checkpoint) -> list[int]:
    """The sub-heading, lead-in and table header that the step stands under, such as "Only if Ana approves:"."""
    entries, step = checkpoint.entries, checkpoint.next_step
    found: list[int] = []
    for index in reversed(range(checkpoint.step or 0)):
        entry = entries[index]
        if step is None or entry.section != step.section or step.shape == Shape.HEADING:
            break
        is_nearest_lead_in = _heads_list(entry) and not any(entries[at].shape == Shape.TEXT for at in found)
        is_above_list = not entry.depth and (
            is_nearest_lead_in or entry.shape in (Shape.HEADING, Shape.HEADER)
        )
        if entry.role == Role.NEXT and (entry.end >= step.end or is_above_list):
            found.insert(0, index)
    return found


def step_first(checkpoint: Checkpoint, indexes: list[int]) -> list[int]:
    """Entries of role next: the step under its introduction, what follows it, then what stands before it."""
    above, step = introduction(checkpoint), checkpoint.step or 0
    return sorted(indexes, key=lambda index: index < step and index not in above)
