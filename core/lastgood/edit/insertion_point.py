"""Where an added entry goes: to a place where no label, sub-heading or lead-in gives it another meaning."""

from collections.abc import Iterator

from lastgood.interpret.ordering import session_number
from lastgood.model.checkpoint import Checkpoint, Entry, Role, Section, Shape, Style, Syntax, Tag
from lastgood.vocabulary.cues import cues
from lastgood.vocabulary.labels import Vocabulary

# The sections that suit any entry of a role, where not all of the role's do: "In progress" is no place for what is done.
_TAGS = frozendict(
    {
        Role.NEXT: (Tag.STEP, Tag.NEXT, Tag.TODO),
        Role.DONE: (Tag.DONE,),
        Role.GOAL: (Tag.GOAL,),
        Role.OPEN: (Tag.OPEN, Tag.ISSUES),
    }
)


def is_usual(label: str, words: Vocabulary) -> bool:
    """Whether a field's label suits any entry of its role, as "Done" does and "Uncommitted changes" does not."""
    meaning = words.meaning(label)
    usual = words.title(meaning.tag, meaning.language) if meaning.exact else ""
    return bool(usual) and label.lower().removesuffix("s") == usual.lower().removesuffix("s")


def labelled_sections(checkpoint: Checkpoint) -> dict[int, Section]:
    """By index: the current sections whose own label gives their meaning, apart from those of front matter."""
    keyed = {entry.section for entry in checkpoint.entries if entry.syntax != Syntax.TEXT}
    return {
        index: section
        for index, section in enumerate(checkpoint.sections)
        if section.named and section.current and section.style != Style.KEY and index not in keyed
    }


def _suits(section: Section, role: Role) -> bool:
    return section.role == role and not section.forbids and section.tag in _TAGS.get(role, (section.tag,))


def _is_home(checkpoint: Checkpoint, section: Section, role: Role, words: Vocabulary) -> bool:
    outer = checkpoint.sections[section.parent]
    if section.guessed or not _suits(section, role):
        return False
    is_other_session = section.episode < 0 and session_number(section.label)
    if is_other_session or "past" in cues(f"{section.label} {outer.label}"):
        return False
    if section.style == Style.FIELD:
        return role != Role.NEXT and is_usual(section.label, words)
    is_on_top = outer.label in ("", checkpoint.title) or outer.episode == section.parent or outer.parent == 0
    if section.says_more:
        return is_on_top and section.style == Style.HEADING and not any(map(str.isdigit, section.label))
    return is_on_top or outer.named


def _end_of_list(entries: tuple[Entry, ...], index: int) -> int:
    """The last item of the list that an item is in."""
    first = last = entries[index]
    for at in range(index + 1, len(entries)):
        entry = entries[at]
        if entry.depth <= first.depth:
            is_beside = entry.section == first.section or (entry.label and entry.line <= last.end_line + 1)
            if (entry.shape, entry.parent) != (Shape.ITEM, first.parent) or not is_beside:
                break
            index, last = at, entry
    return index


def _plain_list(checkpoint: Checkpoint, home: int) -> int | None:
    """The last item of a section's first list, unless a lead-in introduces that."""
    entries = checkpoint.entries
    for index, entry in enumerate(entries):
        if entry.section == home and not entry.depth:
            if entry.shape == Shape.ITEM:
                return _end_of_list(entries, index)
            if entry.leads_in:
                break
    return None


def _homes(checkpoint: Checkpoint, role: Role, words: Vocabulary) -> list[int]:
    """The sections for a role, best first."""
    sections = labelled_sections(checkpoint)
    homes = [index for index, section in sections.items() if _is_home(checkpoint, section, role, words)]

    def rank(index: int) -> tuple[bool, bool, bool, int]:
        section = sections[index]
        is_field = section.style == Style.FIELD
        return is_field, section.says_more, section.episode < 0, -index if is_field else index

    return sorted(homes, key=rank)


def in_text(checkpoint: Checkpoint, role: Role, words: Vocabulary) -> Iterator[int | Section]:
    """Best first: an entry to follow, or a section to open."""
    entries, sections = checkpoint.entries, checkpoint.sections
    step = checkpoint.step if role == Role.NEXT else None
    if step is not None and entries[step].shape == Shape.ITEM:
        yield _end_of_list(entries, step)
    for home in _homes(checkpoint, role, words):
        own = [index for index, entry in enumerate(entries) if entry.section == home and not entry.depth]
        if sections[home].style == Style.FIELD:
            yield from own[-1:]
        elif (last := _plain_list(checkpoint, home)) is not None:
            yield last
        elif role != Role.NEXT or not own:
            yield sections[home]
    if step is not None and entries[step].shape != Shape.ITEM and not entries[step].leads_in:
        yield step


def in_records(checkpoint: Checkpoint, role: Role) -> Iterator[int]:
    """The entry to follow, if there is one. Nothing is appended to a step, a counter or a flag."""
    entries, step = checkpoint.entries, checkpoint.next_step
    if role == Role.NEXT and step and step.shape == Shape.ITEM:
        yield max(
            at for at, one in enumerate(entries) if (one.section, one.depth) == (step.section, step.depth)
        )
        return

    def can_be_followed(entry: Entry) -> bool:
        section = checkpoint.sections[entry.section]
        is_prose = any(map(str.isalpha, entry.text)) and entry.text not in ("true", "false", "null")
        takes_more = entry.shape != Shape.FIELD or (role != Role.NEXT and is_prose)
        return takes_more and not entry.depth and bool(section.tag) and _suits(section, role)

    yield from [index for index in checkpoint.having(role) if can_be_followed(entries[index])][-1:]
