"""Checks that lastgood saw run. Stored as JSON: add fields with defaults, and rename none."""

from msgspec import Struct

from lastgood.model.code_state import CodeState


class CheckRun(Struct, frozen=True):
    """A check that lastgood saw run."""

    command: str
    passed: bool
    time: float
    state: CodeState | None
