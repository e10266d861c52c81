"""A file on disk, and its place among the project's other checkpoints."""

from enum import StrEnum, auto
from pathlib import Path

from msgspec import Struct

from lastgood.base import UserError
from lastgood.files import shown_path
from lastgood.layouts.layout import Membership
from lastgood.model.checkpoint import Checkpoint, Progress, Role


class Status(StrEnum):
    ACTIVE = auto()
    FINISHED = auto()
    ARCHIVED = auto()


class LoadedFile(Struct, frozen=True):
    """A file as it was when last looked at. It has a checkpoint or a problem."""

    path: Path
    root: Path  # the worktree that it is judged in
    signature: str
    written: float
    checkpoint: Checkpoint | None
    problem: str = ""
    recognised: bool = True
    reason: str = ""  # why it is taken for a checkpoint, or is not
    parts: tuple[Membership, ...] = ()  # in the known layouts

    def require(self) -> Checkpoint:
        if self.checkpoint is None:
            raise UserError(f"{shown_path(self.path)}: {self.problem}")
        return self.checkpoint


class Place(Struct, frozen=True, kw_only=True):
    status: Status = Status.ACTIVE
    companions: frozenset[Role] = frozenset()  # the roles that the task's files cover together
    follows: bool = False  # another file is this task's row
    twin: str = ""  # a separate file that holds the same task
    time: float = 0.0  # for putting the newest first
    lead: Path | None = None  # the task's row, which may be this file
    others: tuple[Path, ...] = ()  # the task's other files: those with state, then its documents
    progress: Progress | None = None  # of the whole task
    inherited: bool = False  # its worktree has it only from the commit that it branched from
    idle: bool = False  # active, but another task is the one being worked on

    @property
    def in_use(self) -> bool:
        """Whether it is the row of a task that a new run may be about."""
        return self.status == Status.ACTIVE and not (self.follows or self.idle)

    def order(self) -> tuple[bool, bool, bool, bool, float]:
        return self.status != Status.ACTIVE, self.follows, self.idle, self.inherited, -self.time
