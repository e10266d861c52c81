"""Earlier states of a checkpoint, and of the code beside it."""

from enum import StrEnum

from msgspec import Struct

SHORT_COMMIT = 10  # digits in the id of a revision that is in git


class Author(StrEnum):
    DEVELOPER = "developer"
    OTHER = "other"


class Revision(Struct, frozen=True, kw_only=True):
    id: str  # a number for one in the store, a commit for one in git
    time: float
    commit: str | None
    author: Author = Author.OTHER
    last_good: bool = False

    @property
    def is_commit(self) -> bool:
        return self.id == (self.commit or "")[:SHORT_COMMIT]


class CodeStatus(StrEnum):
    """How much of a revision's code can be brought back."""

    WHOLE = "whole"
    INCOMPLETE = "incomplete"
    COMMIT_GONE = "commit-gone"
    PRUNED = "pruned"
    NONE = "none"

    @property
    def can_restore(self) -> bool:
        return self in (CodeStatus.WHOLE, CodeStatus.INCOMPLETE)

    @property
    def label(self) -> str:
        return _CODE_LABELS[self]


_CODE_LABELS = frozendict(
    {
        CodeStatus.WHOLE: "code kept",
        CodeStatus.INCOMPLETE: "code incomplete",
        CodeStatus.COMMIT_GONE: "commit gone",
        CodeStatus.PRUNED: "code pruned",
        CodeStatus.NONE: "no code kept",
    }
)


class CodeFile(Struct, frozen=True, kw_only=True):
    """One path that differs from the commit. With neither a mode nor a reason to skip it, it was deleted."""

    mode: int = 0  # as in `st_mode`: the type and the permissions
    content: bytes = b""  # of a link: its target
    skipped: str = ""  # why its content was not kept


class Snapshot(Struct, frozen=True, kw_only=True):
    """The code of a worktree: a commit, and every path that differs from it."""

    commit: str  # empty before the first commit
    files: dict[str, CodeFile] = {}

    @property
    def skipped(self) -> dict[str, str]:
        return {name: file.skipped for name, file in self.files.items() if file.skipped}


class SeenCheck(Struct, frozen=True, kw_only=True):
    """A check's result, as it bears on one revision."""

    command: str
    passed: bool
    time: float
    on_its_code: bool  # false for the last one before the write, if the code changed in between


class Summary(Struct, frozen=True, kw_only=True):
    """What a revision said and changed. Stored as JSON: add fields with defaults, and rename none."""

    step: str = ""  # masked, on one line
    entries_changed: int = 0  # since the revision before
    files_changed: int | None = None  # of code, since the revision before, where both were seen written
