"""What the store remembers of a file. Stored as JSON: add fields with defaults, and rename none."""

from typing import Literal

from msgspec import Struct

from lastgood.model.checkpoint import Entry
from lastgood.model.code_state import CodeState
from lastgood.model.instructions import Instruction, Step
from lastgood.model.task import Status


class Sighting(Struct, frozen=True, array_like=True, gc=False):
    identity: str  # the key of its first wording
    born: float  # when the entry first appeared, in any wording
    worded: float  # when it took its present wording
    date: str = ""  # the date that it stood under then
    state: int = -1  # index into Memory.states, if lastgood saw it written


class Memory(Struct, frozen=True):
    sightings: dict[str, Sighting] = {}
    states: tuple[CodeState, ...] = ()
    step: Step | None = None
    dismissed: frozenset[tuple[str, str]] = frozenset()  # rule and entry key; key "" is the whole file
    status: Status | None = None
    seen: int = 0  # the revision that the developer last acknowledged
    instructions: tuple[Instruction, ...] = ()

    @property
    def last_instruction(self) -> float | None:
        """When the developer last gave an instruction that still stands."""
        return max((one.time for one in (self.step, *self.instructions) if one), default=None)


class Change(Struct, frozen=True):
    kind: Literal["added", "removed", "reworded", "moved", "ticked"]
    old: Entry | None
    new: Entry | None
