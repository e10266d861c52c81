"""What the developer told the agent. Stored as JSON: add fields with defaults, and rename none."""

from enum import StrEnum, auto

from msgspec import Struct
from msgspec.structs import force_setattr

from lastgood.model.checkpoint import Role
from lastgood.secrets.redact import Redactor


class Kind(StrEnum):
    STEP = auto()  # the next step
    ENTRY = auto()  # a watch-out, a decision, a ruling-out, or any other entry
    ANSWER = auto()  # to an open question
    WENT_BACK = auto()  # the developer restored an earlier checkpoint; this is not in the file


class Fate(StrEnum):
    PENDING = auto()  # in the file, and no run has been told
    DELIVERED = auto()  # in the file, and a run has been told
    RELEASED = auto()  # carried out
    OVERWRITTEN = auto()  # removed or reversed by a later write
    REPLACED = auto()  # another step took its place, which may be because it was carried out

    @property
    def is_kept(self) -> bool:
        return self in (Fate.PENDING, Fate.DELIVERED)

    @property
    def is_lost(self) -> bool:
        return self in (Fate.OVERWRITTEN, Fate.REPLACED)


class Instruction(Struct, frozen=True, kw_only=True):
    """An edit of the developer's. No two of one file have the same `time`."""

    kind: Kind = Kind.STEP
    role: Role = Role.NEXT
    text: str  # their exact words, with any sub-items
    about: str = ""  # the file's own text, that they answered or ruled out
    time: float
    delivered: float | None = None
    branch: str = ""
    previous: str = ""  # the text that it took the place of, which a stale write would bring back
    kept_previous: bool = False  # that step stayed in the file, behind this one
    done_before: tuple[str, ...] = ()  # keys of done entries that resembled it already
    passwords: tuple[str, ...] = ()  # in its text, that only the rest of the file gave away
    whole: str = ""  # only in schema 1 stores, where `text` lacks the sub-items

    def __post_init__(self) -> None:
        if self.whole:
            force_setattr(self, "text", self.whole)

    @property
    def redactor(self) -> Redactor:
        """Join this with the file's, which may no longer know these passwords."""
        return Redactor(remembered=self.passwords)

    @property
    def as_entry(self) -> str:
        """As it is written in the file."""
        return f"{self.about} — {self.text}" if self.about else self.text
