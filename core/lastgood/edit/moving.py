"""Move an entry, or remove it. Its sub-items go with it."""

import contextlib
from copy import replace

from lastgood.base import UserError
from lastgood.edit import adding, changing, prose, readback, records
from lastgood.edit.document import Document, Unwritable
from lastgood.edit.editable import body
from lastgood.model.checkpoint import Checkpoint, Role, Shape, Syntax


def delete(document: Document, index: int) -> Document:
    old, entry = document.checkpoint, document.checkpoint.entries[index]
    if entry.syntax != Syntax.TEXT and entry.shape != Shape.ITEM:
        raise UserError(
            f"in {entry.syntax.upper()}, only a member of a list can be removed; open the file in your editor"
        )
    rest = readback.meanings(old, old.family(index))
    ways = prose.without(old, entry) if entry.syntax == Syntax.TEXT else records.without(old, entry)
    done = document.take(ways, lambda new: index if readback.meanings(new) == rest else None)
    return replace(done, written=None)


def swap(document: Document, index: int, is_up: bool) -> Document:
    old, entry = document.checkpoint, document.checkpoint.entries[index]
    if entry.syntax != Syntax.TEXT:
        raise UserError(
            f"in {entry.syntax.upper()}, entries cannot be reordered; open the file in your editor"
        )
    same = sorted(readback.meanings(old))

    def is_swapped(new: Checkpoint) -> int | None:
        return new.find(entry.key) if sorted(readback.meanings(new)) == same else None

    return document.take(prose.swapped(old, index, is_up), is_swapped)


def _can_be_lifted(checkpoint: Checkpoint, index: int) -> bool:
    """Whether an entry's text is all there is to it. A record has other keys, and code has its fence."""
    entry = checkpoint.entries[index]
    if entry.syntax == Syntax.TEXT:
        return entry.shape not in (Shape.CODE, Shape.HEADER)
    return entry.shape == Shape.ITEM and entry.start == entry.text_start


def _text_to_move(checkpoint: Checkpoint, index: int, reason: str = "") -> str:
    """With its sub-items and its label, unless that only says "Next" or "Open"."""
    entry = checkpoint.entries[index]
    only_names_role = (
        entry.role in (Role.NEXT, Role.OPEN) and checkpoint.sections[entry.section].line == entry.line
    )
    own = entry.text if only_names_role else entry.full
    below = body(checkpoint, index).removeprefix(entry.text)
    return " — ".join(filter(None, (own.lstrip("⬜☐🔲 "), reason))) + below


def move(document: Document, index: int, role: Role, reason: str) -> Document:
    if not _can_be_lifted(document.checkpoint, index):
        raise UserError("this entry cannot be moved without losing part of it; open the file in your editor")
    return adding.add(delete(document, index), role, _text_to_move(document.checkpoint, index, reason))


def answer(document: Document, index: int, text: str) -> Document:
    """An answered question is a decision. One that cannot be moved gets its answer where it stands."""
    if _can_be_lifted(document.checkpoint, index):
        with contextlib.suppress(Unwritable):
            return move(document, index, Role.DECISIONS, text)
    return changing.append(document, index, f" — {text}")


def promote(document: Document, index: int) -> Document:
    """Move its lines above the step's, or its text. A task that would lose by a move is named as the step instead."""
    old, entry = document.checkpoint, document.checkpoint.entries[index]
    same = sorted(one.full for one in old.entries)

    def is_step(new: Checkpoint) -> int | None:
        if not (new.sure and new.next_step and new.next_step.text == entry.text):
            return None
        return new.step if sorted(one.full for one in new.entries) == same else None

    if old.step is not None:
        with contextlib.suppress(Unwritable):
            return document.take(prose.moved_before(old, index, old.step), is_step)
    if _can_be_lifted(old, index) and entry.shape != Shape.ROW and index not in old.tasks:
        with contextlib.suppress(Unwritable):
            return adding.push_step(delete(document, index), _text_to_move(old, index))
    return choose(document, index)


def choose(document: Document, index: int) -> Document:
    """State that an entry is the step. The entry stays where it is."""
    return adding.state_step(document, " ".join(document.checkpoint.entries[index].text.split()))
