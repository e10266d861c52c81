"""What the store remembers of a file. Stored as JSON: add fields with defaults, and rename none."""

from enum import StrEnum, auto

from msgspec import Struct

from lastgood.model.checkpoint import Entry
from lastgood.model.code_state import CodeState
from lastgood.model.instructions import Instruction
from lastgood.model.task import Status
from lastgood.secrets.redact import Redactor


class Sighting(Struct, frozen=True, array_like=True, gc=False):
    """When an entry was first seen, and in what state of the code."""

    identity: str  # the key of its first wording
    born: float  # when the entry first appeared, in any wording
    worded: float  # when it took its present wording
    date: str = ""  # the date that it stood under then
    state: int = -1  # index into Memory.states, if lastgood saw it written


class Memory(Struct, frozen=True):
    sightings: dict[str, Sighting] = {}
    states: tuple[CodeState, ...] = ()
    step: Instruction | None = None
    dismissed: frozenset[tuple[str, str]] = frozenset()  # rule and entry key; key "" is the whole file
    status: Status | None = None
    seen: int = 0  # the revision that the developer last acknowledged
    instructions: tuple[Instruction, ...] = ()
    taken_back: tuple[Instruction, ...] = ()  # the latest ones withdrawn, for the runs that heard them
    taken_back_at: float = 0.0

    @property
    def last_instruction(self) -> float | None:
        """When the developer last gave an instruction that still stands."""
        return max((one.time for one in (self.step, *self.instructions) if one), default=None)


class ChangeKind(StrEnum):
    ADDED = auto()
    REMOVED = auto()
    REWORDED = auto()
    MOVED = auto()
    TICKED = auto()  # or unticked


class Change(Struct, frozen=True):
    """What became of one entry between two revisions."""

    kind: ChangeKind
    old: Entry | None
    new: Entry | None


class LastWrite(Struct, frozen=True, kw_only=True):
    """How a checkpoint differs from its version before. This is not stored."""

    changes: tuple[Change, ...] = ()
    lost: tuple[Entry, ...] = ()  # finished work that it undid, as that stood before
    restated: dict[str, bytes] = {}  # by the key of a result that was only reworded: its line before
    redactor: Redactor = Redactor()  # of the version before
