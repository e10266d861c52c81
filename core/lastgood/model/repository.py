"""What the repository says about a checkpoint."""

from enum import StrEnum, auto

from msgspec import Struct

from lastgood.model.checks import CheckRun
from lastgood.model.code_state import CodeState

ENOUGH_WORK = 3  # commits, or uncommitted files, that leave a checkpoint behind


class ReferenceKind(StrEnum):
    PATH = auto()
    COMMIT = auto()
    SYMBOL = auto()


class Presence(StrEnum):
    FOUND = auto()
    MISSING = auto()
    SHORT = auto()  # the file is there, but ends before the cited line
    GONE = auto()  # it was there once
    UNSURE = auto()  # not found, but this clone cannot prove that it is missing
    ELSEWHERE = auto()  # it is not part of this repository


class Reference(Struct, frozen=True, gc=False, cache_hash=True):
    """A path, a commit or a name in the code that an entry mentions."""

    kind: ReferenceKind
    name: str
    line: int = 0
    end_line: int = 0
    firm: bool = True  # false where the text may mean something else, or says it is gone or to come


class Target(Struct, frozen=True, gc=False):
    """What a reference led to."""

    state: Presence
    path: str = ""
    detail: str = ""


class Lookup(Struct, frozen=True, gc=False):
    """One path, commit or symbol of an entry that was looked up, and where it is."""

    kind: ReferenceKind
    name: str
    found: bool
    path: str = ""
    line: int = 0


class Commit(Struct, frozen=True, gc=False):
    id: str  # in full
    subject: str
    time: float

    @property
    def short_id(self) -> str:
        return self.id[:7]


class Since(Struct, frozen=True, kw_only=True):
    """What happened after a checkpoint was written. `len(commits)` is the number to show everywhere."""

    commits: tuple[Commit, ...] = ()  # newest first, without merges and commits of checkpoints alone
    files: tuple[str, ...] = ()  # changed since, and not committed
    base: str = ""  # the commit that the checkpoint describes
    stated_date: str = ""  # set where it is measured from that date, and not from the last write
    unmentioned_commits: tuple[Commit, ...] = ()  # the first few code commits that it does not account for
    unmentioned_files: tuple[str, ...] = ()
    unmentioned_lines: int = 0  # changed in those files, where they are too few to count by themselves


class Baseline(Struct, frozen=True, kw_only=True):
    """The code as it was when an entry was written, set against the code now."""

    changed: frozenset[str]
    here: bool = True  # written in this clone
    then: CodeState | None = None
    commit: str = ""
    time: float = 0.0


class Repository(Struct, frozen=True, kw_only=True):
    """The second step of a report. Keyed by content, so it still fits a file that has just changed."""

    state: CodeState | None = None
    problem: str = ""  # why git could not be asked
    package: str = ""  # the sub-project that the checkpoint lies in, with a final slash
    moved: float = 0.0  # when the code was last worked on; only the app asks
    since: Since | None = None  # None outside a repository, or where git could not say
    runs: dict[
        str, tuple[CheckRun, frozenset[str] | None]
    ] = {}  # by command: its last run, and changes since
    targets: dict[Reference, Target] = {}
    disproved: frozenset[tuple[str, Reference]] = frozenset()  # false already when that entry was written

    # By entry key:
    baselines: dict[str, Baseline] = {}
    checked: dict[str, tuple[Lookup, ...]] = {}
    covering: dict[str, Commit] = {}  # a commit that plainly covers a bare claim
    overtaken: dict[str, str] = {}  # how a step is done already
    present: dict[str, Lookup] = {}  # what it says does not exist, and does
    untouched: dict[str, str] = {}  # a file that it says was changed, and was not
    outdated: dict[str, str] = {}  # how the manifest has passed the version that it states
