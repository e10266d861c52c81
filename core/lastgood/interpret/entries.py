"""Freeze an outline into the sections and entries of a Checkpoint."""

from copy import replace
from itertools import zip_longest

from lastgood.interpret.outline import Outline, Part, Placed
from lastgood.interpret.roles import role_of
from lastgood.interpret.timeline import date_for_parent, own_date
from lastgood.model.checkpoint import Entry, Role, Section, Shape, Stamp, Style, Tag
from lastgood.parse.blocks import Kind
from lastgood.parse.dates import YEAR
from lastgood.parse.prose import ends_in_colon
from lastgood.patterns import pattern
from lastgood.vocabulary.cues import cues, key_of
from lastgood.vocabulary.labels import TAGS

_SHAPES = frozendict({Kind(shape): shape for shape in Shape})
_PLANNED = frozenset((Role.NEXT, Role.GOAL))  # a date in these is mostly still to come
_OPTIONAL = pattern(r"(?i)^[\W\d]*(?:T\d+ )?\W*optional\W*[:\])]|[(\[]optional[)\]]")


def build_section(part: Part) -> Section:
    block = part.block
    may_forbid = part.named and part.tag in (Tag.WATCH_OUT, Tag.GOAL)
    return Section(
        label=part.label,
        role=part.guess or TAGS[part.tag].role,
        guessed=part.guess is not None,
        tag=part.tag,
        named=part.named,
        says_more=bool(part.label) and not part.own.exact and part.style != Style.FIELD,
        forbids=may_forbid and "never" in cues(part.label.replace("_", " ")),
        style=part.style,
        parent=part.parent,
        current=part.current,
        episode=part.episode,
        state=part.state,
        stamp=part.stamp,
        line=block.line,
        start=block.start,
        text_start=block.text_start,
        text_end=block.text_end,
        end=block.end,
    )


def _leads_in(one: Placed, after: Placed | None) -> bool:
    """Whether an entry only introduces what follows: it ends in a colon, or is a bold line above more."""
    text = one.block.text
    if one.block.kind not in (Kind.TEXT, Kind.ITEM) or one.block.box or one.labelled:
        return False
    if ends_in_colon(text):
        return True
    is_bold = one.block.kind == Kind.TEXT and text[:2] == text[-2:] == "**" and text.count("**") == 2
    return is_bold and after is not None and after.section == one.section and after.block.kind != Kind.TEXT


def _dates_the_file(entry: Entry, tag: Tag, opens: bool) -> bool:
    """Whether an entry's own date is one of writing. A milestone or a deadline is still to come."""
    if entry.role == Role.EVIDENCE or (entry.role == Role.DONE and entry.shape != Shape.ROW):
        return True
    is_to_come = tag == Tag.STAGES or "deadline" in cues(entry.text)
    return opens and entry.role in (Role.DONE, Role.NOTES) and not is_to_come


def _with_own_dates(entries: list[Entry], outline: Outline) -> Stamp | None:
    """Give entries the dates that they or their sub-items state. Returns the newest that dates the file."""
    stamps: dict[int, Stamp] = {}
    of_writing: list[Stamp] = []
    for index, entry in enumerate(entries):
        if "20" not in entry.text or entry.shape == Shape.CODE or not YEAR.search(entry.text):
            continue
        stamp, opens = own_date(entry.text, entry.label, entry.line)
        if stamp and (opens or entry.role not in _PLANNED):
            stamps[index] = stamp
            if entry.current and _dates_the_file(entry, outline.parts[entry.section].tag, opens):
                of_writing.append(stamp)
        if entry.parent >= 0 and entry.role not in _PLANNED:
            if stamp := date_for_parent(outline.placed[index], outline.words):
                stamps.setdefault(entry.parent, stamp)
    for index in range(min(stamps, default=len(entries)), len(entries)):
        if stamp := stamps.get(index) or stamps.get(entries[index].parent):
            stamps[index], entries[index] = stamp, replace(entries[index], stamp=stamp)
    return max(of_writing, key=lambda stamp: stamp.iso, default=None)


def _take_in_sub_items(placed: list[Placed]) -> None:
    for child in reversed(placed):
        if child.parent >= 0 and child.block.end > (block := placed[child.parent].block).end:
            block.end, block.end_line = child.block.end, child.block.end_line


def build_entries(outline: Outline, sections: tuple[Section, ...]) -> tuple[tuple[Entry, ...], Stamp | None]:
    """The entries, and the newest date of writing that one gives for itself."""
    _take_in_sub_items(outline.placed)
    entries: list[Entry] = []
    repeats: dict[str, int] = {}
    for one, after in zip_longest(outline.placed, outline.placed[1:]):
        block, section = one.block, sections[one.section]
        label, text, full, shape = "", block.text, block.text, _SHAPES[block.kind]
        text_start, text_end = block.text_start, block.text_end
        if one.labelled:
            label, text = block.label, block.value
            full = f"{label}: {text}" if label else text
            text_start, text_end = block.value_start, text_end - block.value_tail
            shape = Shape.FIELD if shape in (Shape.TEXT, Shape.ROW) else shape
        key = key_of(full) if section.current else f"{key_of(full)}-"
        repeats[key] = count = repeats.get(key, 0) + 1
        if one.parent >= 0 and entries[one.parent].section == one.section:
            role = entries[one.parent].role
        elif shape == Shape.HEADER and after and after.section == one.section:  # it goes with its rows
            role = role_of(after, outline)
        else:
            role = role_of(one, outline)
        entries.append(
            Entry(
                key=key if count == 1 else f"{key}.{count}",
                role=role,
                label=label,
                text=text,
                full=full,
                shape=shape,
                syntax=block.syntax,
                state=one.state,
                boxed=bool(block.box),
                optional=block.starred or bool(one.state and _OPTIONAL.search(text)),
                leads_in=text[-1:] in ":：*_" and _leads_in(one, after),
                depth=one.depth,
                parent=one.parent,
                section=one.section,
                current=section.current,
                stamp=section.stamp,
                line=block.line,
                end_line=block.end_line,
                start=block.start,
                text_start=text_start,
                text_end=text_end,
                end=block.end,
            )
        )
    newest = _with_own_dates(entries, outline)
    return tuple(entries), newest
