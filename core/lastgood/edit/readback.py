"""Whether a file reads as meant after an edit. Each test gives the entry that was written, or None."""

from lastgood.analysis.fate import is_written_at
from lastgood.edit.editable import body
from lastgood.edit.lines import has_own_lines, line_end, line_start
from lastgood.edit.merge import common_start
from lastgood.model.checkpoint import Checkpoint, Role, Shape, Syntax, Tag
from lastgood.parse.strings import is_list


def meanings(checkpoint: Checkpoint, skipped: range = range(0)) -> list[tuple[str, ...]]:
    """The entries, with what their labels say. Roles are left out, since a guessed one may change with any entry."""
    return [
        (entry.text,)
        if checkpoint.syntax != Syntax.TEXT
        else (checkpoint.sections[entry.section].tag, entry.full)
        for index, entry in enumerate(checkpoint.entries)
        if index not in skipped and entry.shape != Shape.HEADING
    ]


def _within(checkpoint: Checkpoint, start: int, end: int) -> range:
    """The entries whose own text begins in a span."""
    inside = [index for index, entry in enumerate(checkpoint.entries) if start <= entry.text_start <= end]
    return range(inside[0], inside[-1] + 1) if inside else range(0)


def changed_entry(old: Checkpoint, new: Checkpoint, index: int) -> int | None:
    """The entry that was written in place of this one, if all before and after it read as they did.

    Where a line has several sentences, their wording decides which of them are entries of their own.
    """
    entry = old.entries[index]
    start, end = entry.start, entry.end
    if entry.syntax == Syntax.TEXT and not has_own_lines(old.data, entry):
        start, end = line_start(old.data, start), line_end(old.data, end)
    was, now = _within(old, start, end), _within(new, start, end + len(new.data) - len(old.data))
    if not now or not _tags(new, now) <= _tags(old, was) or meanings(new, now) != meanings(old, was):
        return None
    begun = [at for at in now if new.entries[at].start <= entry.start]
    return max(begun, key=lambda at: new.entries[at].start, default=now[0])


def _tags(checkpoint: Checkpoint, indexes: range) -> set[Tag]:
    return {checkpoint.sections[checkpoint.entries[index].section].tag for index in indexes}


def is_added(old: Checkpoint, new: Checkpoint, index: int, text: str) -> bool:
    """Whether an entry is this text, and all that the file has gained."""
    is_entry = new.entries[index].shape != Shape.CODE and is_exactly(text, new, index)
    return is_entry and meanings(new, new.family(index)) == meanings(old)


def added_entry(old: Checkpoint, new: Checkpoint, text: str) -> int | None:
    first_change = common_start(old.data, new.data)
    later = (index for index, entry in enumerate(new.entries) if entry.end >= first_change)
    return next((index for index in later if is_added(old, new, index, text)), None)


def is_value(text: str, checkpoint: Checkpoint, index: int) -> bool:
    """Whether a string of JSON, YAML or TOML is this text. One that holds a list reads as its items."""
    return checkpoint.entries[index].text == text or (
        is_list(text) and is_written_at(text, checkpoint, index)
    )


def _letters(text: str) -> str:
    return "".join(text.replace("\\", "").split())


def is_exactly(text: str, checkpoint: Checkpoint, index: int) -> bool:
    """Whether an entry is this text. The other keys of a record are no part of its text."""
    entry = checkpoint.entries[index]
    if entry.syntax != Syntax.TEXT:
        return entry.text.split() == text.split() or is_value(text, checkpoint, index)
    return entry.text.split()[:1] == text.split()[:1] and _letters(body(checkpoint, index)) == _letters(text)


def has_role(old: Checkpoint, new: Checkpoint, index: int, role: Role) -> bool:
    """Whether an added entry reads as of its role, or its section's role is only a guess from its entries."""
    section = new.sections[new.entries[index].section]
    was_guessed = section.role == Role.NOTES and any(one.guessed for one in old.sections)
    return new.entries[index].role == role or section.guessed or was_guessed


def keeps_step(old: Checkpoint, new: Checkpoint) -> bool:
    if old.next_step is None or old.finished:
        return True
    return new.next_step is not None and new.next_step.text == old.next_step.text
