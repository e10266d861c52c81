"""The state of a worktree's code. Stored as JSON: add fields with defaults, and rename none."""

from msgspec import Struct


class CodeState(Struct, frozen=True):
    """HEAD plus the content of changed files: a blob id each, or "" for one that was deleted."""

    head: str
    changed: dict[str, str]
    branch: str = ""
    untracked: tuple[str, ...] = ()
    unpushed: bool | None = None
