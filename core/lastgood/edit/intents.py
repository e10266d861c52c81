"""An edit is an intent: which entry, the text it was seen to have, and the new text. It applies to whatever is on disk."""

import re
from copy import replace
from enum import Enum, StrEnum, auto
from typing import Self

from msgspec import Struct

from lastgood.base import UserError
from lastgood.edit.editable import editable_text
from lastgood.model.checkpoint import Checkpoint, Role


class Op(StrEnum):
    SET_NEXT = auto()  # replace a plain step, or go in front of any other
    PUSH_NEXT = auto()  # go in front of the step
    CHOOSE = auto()  # state that this candidate is the step
    PROMOTE = auto()  # make this entry the step
    CHANGE = auto()  # write what was typed into this entry, and touch no other byte
    ADD = auto()
    DELETE = auto()
    UP = auto()
    DOWN = auto()
    TICK = auto()
    MOVE = auto()  # to another role, with the reason
    STAMP = auto()  # "(checked …)" or "(unverified)", in place of any earlier stamp
    EVIDENCE = auto()
    ANSWER = auto()  # an open question becomes a decision


STEP_OPS = frozenset((Op.SET_NEXT, Op.PUSH_NEXT, Op.CHOOSE, Op.PROMOTE))
TEXT_OPS = frozenset((Op.SET_NEXT, Op.PUSH_NEXT, Op.CHANGE, Op.ADD, Op.STAMP, Op.EVIDENCE, Op.ANSWER))


class Outcome(Enum):
    """What an edit did to the entry that stood in its place."""

    REPLACED = auto()
    PUT_IN_FRONT = auto()
    ADDED = auto()
    CHANGED = auto()


class Edit(Struct, frozen=True, kw_only=True):
    before: Checkpoint
    after: Checkpoint
    outcome: Outcome
    index: int | None = None  # the entry that was written, in `after`

    @property
    def key(self) -> str:
        return "" if self.index is None else self.after.entries[self.index].key


class Conflict(UserError):
    """The entry is no longer as the developer saw it. `key` is empty if it is gone."""

    def __init__(self, theirs: str, key: str) -> None:
        super().__init__(
            "the agent changed this entry in the meantime" if key else "the agent removed this entry"
        )
        self.theirs, self.key = theirs, key


class Intent(Struct, frozen=True):
    op: Op
    text: str = ""
    key: str = ""  # the entry; for ADD, the one to follow
    expected: str | None = None  # its editable text as the developer saw it; None takes whatever is there
    role: Role = Role.NEXT
    date: str = ""  # for ADD: written after the text, and no part of the developer's words

    @classmethod
    def on(cls, checkpoint: Checkpoint, index: int, op: Op, text: str = "", role: Role | None = None) -> Self:
        """An intent for an entry as it stands in this version of the file."""
        entry = checkpoint.entries[index]
        expected = editable_text(checkpoint, index)
        return cls(op=op, text=text, key=entry.key, expected=expected, role=role or entry.role)

    @property
    def cleaned_text(self) -> str:
        """With LF line ends, and no spaces at the ends of lines."""
        return "\n".join(line.rstrip() for line in re.split(r"\r\n?|\n", self.text.strip()))

    def beside(self, conflict: Conflict, is_step: bool) -> Intent:
        """The way out of a conflict that keeps both texts."""
        if is_step:
            return Intent(op=Op.PUSH_NEXT, text=self.text)
        return Intent(op=Op.ADD, text=self.text, key=conflict.key, role=self.role)

    def over(self, conflict: Conflict) -> Intent:
        """The way out of a conflict that puts our text in place of theirs."""
        if conflict.key:
            return replace(self, key=conflict.key, expected=conflict.theirs)
        return self.beside(conflict, is_step=self.role == Role.NEXT)
