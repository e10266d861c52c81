"""Add an entry, or a new next step. Nothing is removed but a plain step, or an entry that only says "None"."""

import contextlib
from collections.abc import Iterable
from copy import replace
from itertools import chain

from lastgood.base import UserError
from lastgood.edit import changing, insertion_point, prose, readback, records, sections
from lastgood.edit.document import Document, Unwritable
from lastgood.edit.editable import body
from lastgood.edit.intents import Outcome
from lastgood.edit.lines import Ways
from lastgood.edit.plain import is_placeholder, is_plain
from lastgood.model.checkpoint import CLOSED, Checkpoint, Role, Section, Shape, Syntax
from lastgood.vocabulary.states import marked_state

type Place = int | Section  # an entry to stand beside, or a section to open


def _places(document: Document, role: Role) -> list[Place]:
    if document.is_text:
        return list(insertion_point.in_text(document.checkpoint, role, document.words))
    return list(insertion_point.in_records(document.checkpoint, role))


def _at(document: Document, places: Iterable[Place], role: Role, text: str, is_before: bool = False) -> Ways:
    checkpoint = document.checkpoint
    for place in places:
        if isinstance(place, Section):
            yield from prose.under(checkpoint, place, text)
        elif checkpoint.entries[place].syntax == Syntax.TEXT:
            yield from prose.beside(checkpoint, place, role, text, is_before, document.words)
        else:
            yield from records.beside(checkpoint, place, role, text, is_before)


def _in_own_section(document: Document, role: Role, text: str, is_step: bool) -> Ways:
    with_section = sections.with_section if document.is_text else records.with_section
    return with_section(document.checkpoint, role, text, document.words, is_step)


def _lone_placeholder(checkpoint: Checkpoint, place: Place) -> int | None:
    home = checkpoint.entries[place].section if isinstance(place, int) else checkpoint.sections.index(place)
    own = [index for index, entry in enumerate(checkpoint.entries) if entry.section == home]
    return own[0] if len(own) == 1 and is_placeholder(checkpoint, own[0]) else None


def _is_one_value(checkpoint: Checkpoint, index: int) -> bool:
    """Whether a role's entries are one string of JSON, YAML or TOML, rather than a list."""
    entry = checkpoint.entries[index]
    return entry.syntax != Syntax.TEXT and entry.shape == Shape.FIELD and entry.role != Role.NEXT


def add(document: Document, role: Role, text: str, after: int | None = None) -> Document:
    """After the given entry, or with the others of its role. It does not take over from the next step."""
    old, document = document.checkpoint, replace(document, outcome=Outcome.ADDED)
    role = role if after is None else old.entries[after].role
    places = _places(document, role) if after is None else [after]
    for place in places[:1]:
        if (placeholder := _lone_placeholder(old, place)) is not None:
            return changing.put_in_place(document, placeholder, text)
        if isinstance(place, int) and _is_one_value(old, place):
            gap = "\n" if "\n" in old.entries[place].text else "; "
            return changing.append(document, place, gap + text)

    if role == Role.NEXT and after is None and old.finished:
        return push_step(document, text)  # there is no step to wait behind

    def is_added(new: Checkpoint) -> int | None:
        index = readback.added_entry(old, new, text) if readback.keeps_step(old, new) else None
        return index if index is not None and readback.has_role(old, new, index, role) else None

    apart = _in_own_section(document, role, text, is_step=old.step is None)
    return document.take(chain(_at(document, places, role, text), apart), is_added)


def set_step(document: Document, text: str, is_theirs: bool) -> Document:
    """Replace a step that is sure and plain. Go in front of any other."""
    old, step = document.checkpoint, document.checkpoint.step
    if step is not None and old.sure:
        if body(old, step).split() == text.split():
            return replace(document, written=step)
        if is_plain(old, step, is_theirs):
            with contextlib.suppress(Unwritable):
                replaced = changing.put_in_place(document, step, text, as_step=True)
                return replace(replaced, outcome=Outcome.REPLACED)
    return push_step(document, text)


def push_step(document: Document, text: str) -> Document:
    """A new step in front of the old, and written like it where that makes it the step beyond doubt."""
    old, step = document.checkpoint, document.checkpoint.step
    if step is None:  # before "None yet", or after the last task of a plan that is all done
        last_task = old.tasks[-1:] if old.is_plan else ()
        places = [*last_task, *_places(document, Role.NEXT)]
        blanks = [place for place in places if isinstance(place, int) and old.entries[place].is_blank]
        above = _at(document, blanks, Role.NEXT, text, is_before=True)
        return state_step(document, text, chain(above, _at(document, places, Role.NEXT, text)))
    ways: Iterable[bytes] = _at(document, [step], Role.NEXT, text, is_before=True)
    if old.sure and old.entries[step].shape == Shape.FIELD:  # the file's tool may know only this key
        ways = chain(ways, records.under_its_key(old, old.entries[step], text))
    return state_step(document, text, ways)


def state_step(document: Document, text: str, preferred: Iterable[bytes] = ()) -> Document:
    """Add a step under a label that says what it is, unless one of the preferred ways will do."""
    old = document.checkpoint
    ways = chain(preferred, _in_own_section(document, Role.NEXT, text, is_step=True))
    if document.is_text:
        ways = chain(ways, sections.with_step_line(old, text, document.words))
    if old.next_step:
        ways = chain(ways, records.under_its_key(old, old.next_step, text))

    def is_step(new: Checkpoint) -> int | None:
        return new.step if new.step is not None and readback.is_added(old, new, new.step, text) else None

    try:
        stated = document.take(ways, lambda new: is_step(new) if new.sure else None, failing_that=is_step)
    except Unwritable:
        is_done = marked_state(text) in CLOSED
        problem = "would read as done already" if is_done else "would not read as the step here"
        raise UserError(f"this text {problem}; reword it, or open the file in your editor") from None
    return replace(stated, outcome=Outcome.ADDED if old.step is None else Outcome.PUT_IN_FRONT)
