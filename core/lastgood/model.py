"""The values that flow one way: bytes → Checkpoint → (+ Facts) → Report."""

from typing import Literal

from msgspec import Struct

Role = Literal[
    "goal", "done", "evidence", "next", "decisions", "dead_ends", "watch_out", "open", "artifacts", "notes"
]
Shape = Literal["item", "text", "field", "row", "header", "code", "heading", "comment"]
Style = Literal["top", "heading", "banner", "tag", "label", "field", "key"]
Syntax = Literal["text", "json", "yaml", "toml"]
Support = Literal["bare", "cited", "confirmed"]
Perishable = Literal["test", "branch", "ci", "service", "approval", "value", "status"]
Severity = Literal["error", "warning", "hint"]
Status = Literal["active", "finished", "archived"]
Verdict = Literal["blocked", "check", "ready"]
Author = Literal["developer", "other"]
Fate = Literal["pending", "delivered", "released", "overwritten", "replaced"]

ROLE_TITLES: dict[Role, str] = {
    "next": "Next step",
    "watch_out": "Watch out",
    "done": "Done",
    "evidence": "Evidence",
    "goal": "Goal",
    "decisions": "Decisions",
    "dead_ends": "Ruled out",
    "open": "Open",
    "artifacts": "Files",
    "notes": "Notes",
}
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "hint")

MAX_BYTES = 10_000_000
MAX_PARTS = 200_000  # lines, or values
MAX_DEPTH = 100
MAX_CHECKPOINTS = 10_000
HOUR, DAY = 3600.0, 86400.0


class Refusal(Exception):
    """Something could not be done. The message is for the user, and names the cause."""


# What a file says.


class Stamp(Struct, frozen=True, gc=False):
    """A stated date, with the range of moments it can mean when it lacks a time or a zone."""

    iso: str
    earliest: float
    latest: float
    line: int = 0

    @property
    def is_zoned(self) -> bool:
        """Whether it has a time and a zone, and so means one moment everywhere."""
        return self.latest - self.earliest <= 60


class Section(Struct, frozen=True, gc=False):
    """A label and what stands under it. Offsets are bytes; `start` to `end` is the label's own line."""

    label: str
    role: Role
    guessed: bool  # its entries gave the role, since its label says little
    tag: str  # the finer kind that the label names or inherits: see words.labels
    named: bool  # its own label gave the tag
    says_more: bool  # than the name of a role, so that it is worth showing
    forbids: bool  # as "Do not" does, so that its entries say the opposite without it
    style: Style
    parent: int
    current: bool
    episode: int  # the section that opens this checkpoint of a log, or -1
    stamp: Stamp | None
    line: int
    start: int
    text_start: int
    text_end: int
    end: int


class Entry(Struct, frozen=True, gc=False):
    """One statement. `start` to `end` and `end_line` take in its sub-items; the text span does not."""

    key: str  # the same wherever the entry stands, until it is reworded
    role: Role
    label: str
    text: str
    full: str  # the text with its field label
    shape: Shape
    syntax: Syntax
    ticked: bool | None
    depth: int
    parent: int
    section: int
    current: bool
    stamp: Stamp | None  # its own or inherited
    line: int
    end_line: int
    start: int
    text_start: int
    text_end: int
    end: int

    @property
    def box(self) -> str:
        """The checkbox to show before its text, unless a mark of its own or its pane says as much."""
        is_marked = self.shape == "row" or "\u2190" <= self.text[:1] < "\u2e80" or self.text[:1] > "\uffff"
        if self.ticked is None or is_marked or (self.ticked and self.role == "done"):
            return ""
        return "[x] " if self.ticked else "[ ] "

    @property
    def ends_in_colon(self) -> bool:
        """As a lead-in to a list does, in bold or not."""
        return self.text.rstrip("*_").endswith((":", "："))

    @property
    def is_blank(self) -> bool:
        """Whether it only holds the place of a step: the work is not over, and nothing is asked for."""
        return self.text.lower().strip("*_(). ") == "none yet"


class Checkpoint(Struct, frozen=True):
    data: bytes
    syntax: Syntax
    title: str
    sections: tuple[Section, ...]
    entries: tuple[Entry, ...]
    step: int | None  # the index of the next step
    stamp: Stamp | None
    unclear_date: tuple[int, str] | None  # the line and text of a date that reads two ways
    finished: bool

    @property
    def next_step(self) -> Entry | None:
        return None if self.step is None else self.entries[self.step]

    @property
    def asks(self) -> bool:
        """Whether it has a next step that is more than a blank."""
        return self.step is not None and not self.entries[self.step].is_blank

    def family(self, index: int) -> range:
        """An entry and its sub-items."""
        end, depth = index + 1, self.entries[index].depth
        while end < len(self.entries) and self.entries[end].depth > depth:
            end += 1
        return range(index, end)

    def find(self, key: str) -> int | None:
        return next((index for index, entry in enumerate(self.entries) if entry.key == key), None)

    def having(self, *roles: Role) -> list[int]:
        """The current entries of these roles."""
        return [index for index, entry in enumerate(self.entries) if entry.current and entry.role in roles]


# What the store remembers. These are stored as JSON: add fields with defaults, and rename none.


class CodeState(Struct, frozen=True):
    """HEAD plus the content of changed files: a blob id each, or "" for one that was deleted."""

    head: str
    changed: dict[str, str]
    branch: str = ""
    untracked: tuple[str, ...] = ()
    unpushed: bool | None = None


class Sighting(Struct, frozen=True, array_like=True, gc=False):
    identity: str  # the key of its first wording
    born: float  # when the entry first appeared, in any wording
    worded: float  # when it took its present wording
    date: str = ""  # the date that it stood under then
    state: int = -1  # index into Memory.states, if lastgood saw it written


class Step(Struct, frozen=True):
    """The next step that the developer set."""

    text: str
    previous: str
    time: float
    branch: str = ""
    kept_previous: bool = False
    done_before: tuple[str, ...] = ()  # keys of done entries that resembled it already
    delivered: float | None = None
    whole: str = ""  # with its sub-items


class Memory(Struct, frozen=True):
    sightings: dict[str, Sighting] = {}
    states: tuple[CodeState, ...] = ()
    step: Step | None = None
    dismissed: frozenset[tuple[str, str]] = frozenset()  # rule and entry key; key "" is the whole file
    status: Status | None = None
    seen: int = 0  # the revision that the developer last acknowledged


class Run(Struct, frozen=True):
    """A check that lastgood saw run."""

    command: str
    passed: bool
    time: float
    state: CodeState | None


class Revision(Struct, frozen=True):
    id: str  # a number for one in the store, a commit for one in git
    time: float
    commit: str | None
    author: Author
    last_good: bool = False

    @property
    def is_commit(self) -> bool:
        return self.id == (self.commit or "")[:10]


class Change(Struct, frozen=True):
    kind: Literal["added", "removed", "reworded", "moved", "ticked"]
    old: Entry | None
    new: Entry | None


# What is known beyond the file.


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
    runs: dict[str, tuple[Run, frozenset[str] | None]] = {}  # by command: the last run, and changes since
    overtaken: dict[str, str] = {}  # by entry key: how
    moved: float = 0.0  # when the code last changed
    package: str = ""  # the sub-project that the checkpoint lies in, with a final slash


class Facts(Struct, frozen=True):
    """With no fields given, a checkpoint is judged by its text alone."""

    now: float | None = None
    written: float | None = None
    status: Status = "active"
    companions: frozenset[Role] = frozenset()  # roles that the task's other files hold
    follows: bool = False  # another file leads this task
    twin: str = ""
    loaded: bool | None = None
    hooked: bool = False
    watching: bool = False
    memory: Memory = Memory()
    changes: tuple[Change, ...] = ()  # since the revision before
    repository: Repository | None = None


# What lastgood makes of it.


class Standing(Struct, frozen=True, gc=False):
    """How far one entry can be relied on."""

    support: Support | None = None
    perishable: Perishable | None = None
    gap: bool = False  # it says that something was not checked
    evidence: tuple[int, ...] = ()  # the other entries that back it


class Finding(Struct, frozen=True):
    rule: str
    severity: Severity
    message: str
    lines: tuple[int, ...]
    marks: dict[int, str] = {}  # by entry index: the reason to show beside it

    @property
    def line(self) -> int:
        return self.lines[0]


class Report(Struct, frozen=True):
    path: str
    checkpoint: Checkpoint
    facts: Facts
    standings: tuple[Standing, ...]
    findings: tuple[Finding, ...]
    fate: Fate | None = None  # of the developer's step

    def count(self, severity: Severity) -> int:
        return sum(finding.severity == severity for finding in self.findings)

    @property
    def verdict(self) -> Verdict:
        return "blocked" if self.count("error") else "check" if self.count("warning") else "ready"

    @property
    def title(self) -> str:
        return self.checkpoint.title
