"""Checks that lastgood saw run. Stored as JSON: add fields with defaults, and rename none."""

from msgspec import Struct

from lastgood.model.code_state import CodeState


class CheckRun(Struct, frozen=True):
    """The last run of one command. Its output is never kept."""

    command: str
    passed: bool | None  # None where the outcome could not be seen, as behind a pipe
    time: float
    state: CodeState | None
    counts: tuple[int, ...] = ()  # of passed tests: in all, then in each part of the run if it had several
    repeated: float = 0.0  # when it last ran again on the same code, with an outcome that could not be seen
