"""An agent's run, as its hooks show it."""

from enum import StrEnum
from pathlib import Path

from msgspec import Struct


class RunState(StrEnum):
    WORKING = "working"
    WAITING = "waiting"  # for the developer's permission
    IDLE = "idle"
    ENDED = "ended"
    UNKNOWN = "unknown"  # its last state is too old to rely on


class AgentRun(Struct, frozen=True, kw_only=True):
    session: str
    client: str  # a name in `clients.known.CLIENTS`, or "" if it is not known
    worktree: Path
    checkpoint: Path | None
    state: RunState
    time: float  # of its last activity
    started: float
    sees_checks: bool = False  # hooks have seen every check that it ran, from its start

    @property
    def is_live(self) -> bool:
        return self.state in (RunState.WORKING, RunState.WAITING, RunState.IDLE)
