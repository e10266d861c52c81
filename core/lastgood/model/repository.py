"""What the repository says about a checkpoint."""

from typing import Literal

from msgspec import Struct

from lastgood.model.checks import CheckRun
from lastgood.model.code_state import CodeState


class Reference(Struct, frozen=True, gc=False, cache_hash=True):
    """A path or a commit that an entry mentions."""

    kind: Literal["path", "commit"]
    name: str
    line: int = 0
    end_line: int = 0
    firm: bool = True  # false where the text may mean something else, or says it is gone or to come


class Target(Struct, frozen=True):
    """What a reference led to."""

    state: Literal["found", "missing", "short", "gone", "unsure", "elsewhere"]
    path: str = ""
    detail: str = ""


class Baseline(Struct, frozen=True):
    """The code as it was when an entry was written, set against the code now."""

    changed: frozenset[str]
    commits: int
    here: bool  # written in this clone
    then: CodeState | None = None
    commit: str = ""
    time: float = 0.0


class Repository(Struct, frozen=True):
    """The second step of a report. Keyed by content, so it still fits a file that has just changed."""

    state: CodeState | None = None
    targets: dict[Reference, Target] = {}
    baselines: dict[str, Baseline] = {}  # by entry key
    disproved: frozenset[tuple[str, Reference]] = frozenset()  # false already when that entry was written
    runs: dict[
        str, tuple[CheckRun, frozenset[str] | None]
    ] = {}  # by command: the last run, and changes since
    overtaken: dict[str, str] = {}  # by entry key: how
    moved: float = 0.0  # when the code last changed
    package: str = ""  # the sub-project that the checkpoint lies in, with a final slash
