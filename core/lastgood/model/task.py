"""A file on disk, and its place among the project's other checkpoints."""

from pathlib import Path
from typing import Literal, NamedTuple

from msgspec import Struct

from lastgood.files import shown_path
from lastgood.model.base import UserError
from lastgood.model.checkpoint import Checkpoint, Role

Status = Literal["active", "finished", "archived"]


class LoadedFile(Struct, frozen=True):
    """A file as it was when last looked at. It has a checkpoint or a problem."""

    path: Path
    root: Path  # the worktree that it is judged in
    signature: str
    written: float
    checkpoint: Checkpoint | None
    problem: str = ""
    recognised: bool = True

    def require(self) -> Checkpoint:
        if self.checkpoint is None:
            raise UserError(f"{shown_path(self.path)}: {self.problem}")
        return self.checkpoint


class Place(NamedTuple):
    status: Status = "active"
    companions: frozenset[Role] = frozenset()
    follows: bool = False
    twin: str = ""
    time: float = 0.0  # for putting the newest first

    def order(self) -> tuple[bool, bool, float]:
        return self.status != "active", self.follows, -self.time
