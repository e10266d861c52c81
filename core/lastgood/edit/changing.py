"""Change one entry where it stands."""

import re
from collections.abc import Iterable
from copy import replace
from itertools import chain

from lastgood.base import UserError
from lastgood.edit import prose, readback, records, tables
from lastgood.edit.document import Document
from lastgood.edit.editable import Source, retyped, source_of
from lastgood.edit.lines import Ways, splice
from lastgood.edit.plain import is_lone
from lastgood.model.checkpoint import Checkpoint, Entry, Shape, Style, Syntax
from lastgood.vocabulary.states import says_nothing_pending


def _respelled(checkpoint: Checkpoint, entry: Entry, text: str) -> Ways:
    if entry.syntax == Syntax.TEXT:
        return prose.replaced(checkpoint, entry, text)
    return records.replaced(checkpoint, entry, text)


def put_in_place(document: Document, index: int, text: str, as_step: bool = False) -> Document:
    """Replace an entry that has no sub-items."""
    old = document.checkpoint

    def is_replaced(new: Checkpoint) -> int | None:
        at = readback.changed_entry(old, new, index)
        is_step = (new.sure and new.step == at) or (new.finished and says_nothing_pending(text))
        if at is None or (as_step and not is_step):
            return None
        return at if readback.is_exactly(text, new, at) else None

    return document.take(_respelled(old, old.entries[index], text), is_replaced)


def _ways_to_type(checkpoint: Checkpoint, index: int, source: Source | None, text: str) -> Iterable[bytes]:
    """A whole new spelling is the last resort, and only where the entry has nothing but its own text."""
    data, entry = checkpoint.data, checkpoint.entries[index]
    if source is None:
        return _respelled(checkpoint, entry, text)
    if entry.shape == Shape.ROW and "|" in source.shown and "|" not in text:  # every cell was typed over
        return [splice(data, entry.start, entry.end, tables.new_row(checkpoint, index, text))]
    if is_lone(checkpoint, index) or entry.syntax != Syntax.TEXT:
        return chain(retyped(data, source, text), _respelled(checkpoint, entry, text))
    return retyped(data, source, text)


def _outline(checkpoint: Checkpoint, index: int) -> tuple[Shape, str, int]:
    entry = checkpoint.entries[index]
    return entry.shape, entry.label, sum(one.style != Style.FIELD for one in checkpoint.sections)


def change(document: Document, index: int, text: str, with_sub_items: bool = True) -> Document:
    """Write what was typed over an entry's editable text, and leave its other bytes alone."""
    old, source = document.checkpoint, source_of(document.checkpoint, index, with_sub_items)
    shown = source.shown if source else old.entries[index].text
    if text.strip() == shown.strip():
        return replace(document, written=index)
    text = shown.removesuffix(shown.lstrip()) + text.strip() + shown.removeprefix(shown.rstrip())

    def is_changed(new: Checkpoint) -> int | None:
        at = readback.changed_entry(old, new, index)
        if at is None or old.entries[index].syntax == Syntax.TEXT:
            return at
        return at if readback.is_value(text, new, at) else None

    def is_same_kind(new: Checkpoint) -> int | None:
        at = is_changed(new)
        return at if at is not None and _outline(new, at) == _outline(old, index) else None

    return document.take(_ways_to_type(old, index, source, text), is_same_kind, failing_that=is_changed)


def append(document: Document, index: int, suffix: str, replacing: str = "") -> Document:
    """Add to the end of an entry's own text. `replacing` is a pattern for what the suffix makes obsolete."""
    entry = document.checkpoint.entries[index]
    if entry.shape == Shape.CODE:
        raise UserError("a code block cannot take a note; put it on the line that introduces the block")
    source = source_of(document.checkpoint, index, with_sub_items=False)
    own = source.shown if source else entry.text
    return change(document, index, re.sub(replacing, "", own) + suffix, with_sub_items=False)


def tick(document: Document, index: int) -> Document:
    old, entry = document.checkpoint, document.checkpoint.entries[index]

    def is_flipped(new: Checkpoint) -> int | None:
        if len(new.entries) != len(old.entries):
            return None
        return index if bool(new.entries[index].ticked) != bool(entry.ticked) else None

    if entry.syntax != Syntax.TEXT:
        raise UserError(f"in {entry.syntax.upper()}, change the entry's status instead of ticking it")
    return document.take(prose.ticked(old, entry), is_flipped)
