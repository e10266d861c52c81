"""Where an added entry goes: to a place where no label, sub-heading or lead-in gives it another meaning."""

from collections.abc import Iterator

from lastgood.arranging import leads_in
from lastgood.interpret.finished import says_nothing_pending
from lastgood.interpret.ordering import session_number
from lastgood.model.checkpoint import Checkpoint, Entry, Role, Section
from lastgood.vocabulary.cues import cues
from lastgood.vocabulary.labels import Vocabulary

_TAGS: dict[Role, tuple[str, ...]] = {
    "next": ("step", "next", "todo"),
    "done": ("done",),
    "goal": ("goal",),
    "open": ("open", "issues"),
}


def is_usual(label: str, words: Vocabulary) -> bool:
    """Whether a field's label suits any entry of its role, as "Done" does and "Uncommitted changes" does not."""
    meaning = words.meaning(label)
    usual = words.title(meaning.tag, meaning.language) if meaning.exact else ""
    return bool(usual) and label.lower().removesuffix("s") == usual.lower().removesuffix("s")


def _is_home(checkpoint: Checkpoint, section: Section, role: Role, words: Vocabulary) -> bool:
    if not (section.named and section.current and section.role == role) or section.forbids or section.guessed:
        return False
    outer = checkpoint.sections[section.parent]
    is_on_top = outer.label in ("", checkpoint.title) or outer.episode == section.parent or outer.parent == 0
    if section.tag not in _TAGS.get(role, (section.tag,)) or "past" in cues(f"{section.label} {outer.label}"):
        return False
    if section.episode < 0 and session_number(section.label):
        return False
    if section.style == "field":
        return role != "next" and is_usual(section.label, words)
    if section.says_more:
        return is_on_top and section.style == "heading" and not any(map(str.isdigit, section.label))
    return is_on_top or outer.named


def _end_of_list(entries: tuple[Entry, ...], index: int) -> int:
    """The last item of the list that an item is in."""
    first = last = entries[index]
    for at in range(index + 1, len(entries)):
        entry = entries[at]
        if entry.depth <= first.depth:
            is_beside = entry.section == first.section or (entry.label and entry.line <= last.end_line + 1)
            if (entry.shape, entry.parent) != ("item", first.parent) or not is_beside:
                break
            index, last = at, entry
    return index


def _plain_list(checkpoint: Checkpoint, home: int) -> int | None:
    """The last item of a section's first list, unless a lead-in introduces that."""
    entries = checkpoint.entries
    for index, entry in enumerate(entries):
        if entry.section == home and not entry.depth:
            if entry.shape == "item":
                return _end_of_list(entries, index)
            if leads_in(entry):
                break
    return None


def in_text(checkpoint: Checkpoint, role: Role, words: Vocabulary) -> Iterator[int | Section]:
    """Best first: an entry to follow, or a section to open."""
    entries, sections, step = checkpoint.entries, checkpoint.sections, checkpoint.next_step
    if role == "next" and step and checkpoint.step is not None and step.shape == "item":
        yield _end_of_list(entries, checkpoint.step)
    keyed = {entry.section for entry in entries if entry.syntax != "text"}
    homes = [
        index
        for index, section in enumerate(sections)
        if section.style != "key" and index not in keyed and _is_home(checkpoint, section, role, words)
    ]

    def rank(index: int) -> tuple[bool, bool, bool, int]:
        section = sections[index]
        is_field = section.style == "field"
        return is_field, section.says_more, section.episode < 0, -index if is_field else index

    for home in sorted(homes, key=rank):
        own = [index for index, entry in enumerate(entries) if entry.section == home and not entry.depth]
        if sections[home].style == "field":
            yield from own[-1:]
        elif (last := _plain_list(checkpoint, home)) is not None:
            yield last
        elif role != "next" or not own:
            yield sections[home]
    if role == "next" and step and checkpoint.step is not None and step.shape in ("text", "code", "field"):
        if not leads_in(step):  # then its list follows
            yield checkpoint.step


def in_records(checkpoint: Checkpoint, role: Role, as_step: bool) -> Iterator[int]:
    """The entry to follow, if there is one. Neither a step nor text is appended to a counter."""
    entries, step = checkpoint.entries, checkpoint.next_step
    if role == "next" and step and step.shape == "item":
        yield max(
            at for at, one in enumerate(entries) if (one.section, one.depth) == (step.section, step.depth)
        )
        return
    homes = [
        index
        for index in checkpoint.having(role)
        if not (entry := entries[index]).depth
        and (section := checkpoint.sections[entry.section]).role == role
        if section.tag and section.tag in _TAGS.get(role, (section.tag,)) and not section.forbids
        if entry.shape != "field" or (role != "next" and not as_step and any(map(str.isalpha, entry.text)))
    ]
    yield from homes[-1:]


def only_says_none(checkpoint: Checkpoint, place: int | Section) -> int | None:
    """The entry that an added one replaces: "None.", alone in its section."""
    entries = checkpoint.entries
    home = entries[place].section if isinstance(place, int) else checkpoint.sections.index(place)
    own = [index for index, entry in enumerate(entries) if entry.section == home]
    return own[0] if len(own) == 1 and holds_a_place(checkpoint, own[0]) else None


def holds_a_place(checkpoint: Checkpoint, index: int) -> bool:
    """Whether an entry says that there is nothing, and no more than that."""
    entry = checkpoint.entries[index]
    is_bare = len(entry.text) < 60 and len(checkpoint.family(index)) == 1
    return entry.is_blank or (is_bare and says_nothing_pending(entry.text))
