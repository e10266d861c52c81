"""What a file says."""

from collections.abc import Callable
from enum import StrEnum, auto

from msgspec import Struct

from lastgood.secrets.redact import Redactor


class Role(StrEnum):
    """The pane in which a reader looks for an entry."""

    GOAL = auto()
    DONE = auto()
    EVIDENCE = auto()
    NEXT = auto()
    DECISIONS = auto()
    DEAD_ENDS = auto()
    WATCH_OUT = auto()
    OPEN = auto()
    ARTIFACTS = auto()
    NOTES = auto()


ROLE_TITLES: frozendict[Role, str] = frozendict(
    {
        Role.NEXT: "Next step",
        Role.WATCH_OUT: "Watch out",
        Role.DONE: "Done",
        Role.EVIDENCE: "Evidence",
        Role.GOAL: "Goal",
        Role.DECISIONS: "Decisions",
        Role.DEAD_ENDS: "Ruled out",
        Role.OPEN: "Open",
        Role.ARTIFACTS: "Files",
        Role.NOTES: "Notes",
    }
)


class Tag(StrEnum):
    """What a label means, more finely than its role. The words are in vocabulary/labels.txt."""

    NONE = ""
    STEP = auto()  # "Next step"
    NEXT = auto()  # "Next steps"
    TODO = auto()  # "Remaining work"
    RESUME = auto()  # "How to resume"
    PLAN = auto()  # "Implementation order", which may be done by now
    TASKS = auto()
    STAGES = auto()  # "Phases"
    LATER = auto()  # "Backlog"
    GOAL = auto()
    SUBJECT = auto()  # "Task", "Ticket"
    LIMITS = auto()  # "Constraints"
    DONE = auto()
    DOING = auto()  # "In progress"
    STATE = auto()  # "Where things stand"
    STATUS = auto()
    LOG = auto()
    EVIDENCE = auto()
    GAP = auto()  # "Not verified"
    OPEN = auto()  # "Blockers"
    ISSUES = auto()
    DECISIONS = auto()
    WHY = auto()
    DEAD_ENDS = auto()
    WATCH_OUT = auto()
    LORE = auto()  # "Key context", a mixed bag
    ARTIFACTS = auto()
    GIT = auto()
    NOTES = auto()
    TOPIC = auto()  # "Architecture"
    HOWTO = auto()
    UPDATED = auto()
    DATE = auto()
    CREATED = auto()
    SESSION = auto()
    CV = auto()  # "Education": the file is a résumé
    FILLER = auto()  # a word that may stand in a label without changing it


class Shape(StrEnum):
    """How an entry is written."""

    ITEM = auto()
    TEXT = auto()
    FIELD = auto()
    ROW = auto()
    HEADER = auto()  # of a table
    CODE = auto()
    HEADING = auto()
    COMMENT = auto()


class Style(StrEnum):
    """How a section's label is written."""

    TOP = auto()  # the part above the first label
    HEADING = auto()
    BANNER = auto()
    TAG = auto()
    LABEL = auto()  # a line of its own, such as "Done:"
    FIELD = auto()  # "Done: the parser"
    KEY = auto()


class Syntax(StrEnum):
    TEXT = auto()
    JSON = auto()
    YAML = auto()
    TOML = auto()


class TaskState(StrEnum):
    """How a task stands, by its checkbox, mark or status. The words are in vocabulary/states.txt."""

    OPEN = auto()
    DOING = auto()
    BLOCKED = auto()  # or deferred
    DONE = auto()
    CANCELLED = auto()


CLOSED = frozenset((TaskState.DONE, TaskState.CANCELLED))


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


class Section(Struct, frozen=True, gc=False, kw_only=True):
    """A label and what stands under it. Offsets are bytes; `start` to `end` is the label's own line."""

    label: str
    role: Role
    guessed: bool  # its entries gave the role, since its label says little
    tag: Tag  # its label's, or inherited
    named: bool  # its own label gave the tag
    says_more: bool  # than the name of a role, so that it is worth showing
    forbids: bool  # as "Do not" does, so that its entries say the opposite without it
    style: Style
    parent: int
    current: bool
    episode: int  # the section that opens this checkpoint of a log, or -1
    state: TaskState | None  # by a mark in its label, or a status under it
    stamp: Stamp | None
    line: int
    start: int
    text_start: int
    text_end: int
    end: int


class Entry(Struct, frozen=True, gc=False, kw_only=True):
    """One statement. `start` to `end` and `end_line` take in its sub-items; the text span does not."""

    key: str  # the same wherever the entry stands, until it is reworded
    role: Role
    label: str
    text: str
    full: str  # the text with its field label
    shape: Shape
    syntax: Syntax
    state: TaskState | None  # None where nothing marks it as a task
    boxed: bool  # a checkbox or a status key gave its state, so that its text does not show it
    optional: bool  # a task that may be left out
    leads_in: bool  # it only introduces what follows, as "In this order:" does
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
    def ticked(self) -> bool | None:
        """Whether the task was done; None for an entry that is no task."""
        return None if self.state is None else self.state == TaskState.DONE

    @property
    def is_closed(self) -> bool:
        """Whether the task is over, by being done or cancelled."""
        return self.state in CLOSED

    @property
    def box(self) -> str:
        """The checkbox to show before its text, unless its text or its pane says as much."""
        if self.state is None or not self.boxed or (self.ticked and self.role == Role.DONE):
            return ""
        return _BOXES.get(self.state, "[ ] ")

    @property
    def is_blank(self) -> bool:
        """Whether it only holds the place of a step: the work is not over, and nothing is asked for."""
        return self.text.lower().strip("*_(). ") in _BLANKS


_BOXES = frozendict({TaskState.DONE: "[x] ", TaskState.DOING: "[-] ", TaskState.CANCELLED: "[cancelled] "})
_FOR_NOW = ("yet", "so far", "for now", "right now", "at the moment", "planned yet", "defined yet")
_UNDECIDED = ("tbd", "to be decided", "to be determined")
_BLANKS = frozenset(f"{word} {when}" for word in ("none", "nothing") for when in _FOR_NOW).union(_UNDECIDED)


class Candidate(Struct, frozen=True, kw_only=True):
    """An entry that could be the next step."""

    index: int
    reason: str  # completes "It could be the step because ..."


class Progress(Struct, frozen=True, kw_only=True):
    """Counts leaf tasks. Cancelled tasks and open optional ones are left out."""

    done: int
    total: int


class Phase(Struct, frozen=True, kw_only=True):
    section: int
    done: int
    total: int


class SyntaxProblem(Struct, frozen=True, kw_only=True):
    line: int
    message: str  # such as "not valid YAML: a quote is not closed"


class ReadingHints(Struct, frozen=True, kw_only=True):
    """What the layout of a known tool settles about its files.

    A label here matches the start of a heading, a field name or a key, whatever its case, markup, `_` and `-`.
    """

    is_plan: bool = False
    step_labels: tuple[str, ...] = ()  # where the step is, best first
    position_labels: tuple[str, ...] = ()  # whole names of fields that say where the work stands
    task_labels: tuple[str, ...] = ()  # where the tasks are; with none, anywhere
    skipped_labels: tuple[str, ...] = ()  # where no step and no task is
    skipped_tasks: str = ""  # a regular expression for entries that are no tasks
    order_key: str = ""  # records are taken by the lowest value of this key
    roles: tuple[tuple[str, Role], ...] = ()
    title_labels: tuple[str, ...] = ()  # fields that name the task
    default_title: str = ""  # for a file that gives no better one
    # Whether the first of two lines was written after the second; None if unknown.
    # It is asked only where nothing in a log tells which of its ends is the newest.
    written_later: Callable[[int, int], bool | None] | None = None


NO_HINTS = ReadingHints()


class Checkpoint(Struct, frozen=True, kw_only=True):
    data: bytes
    syntax: Syntax  # TEXT where `syntax_error` is set
    title: str
    sections: tuple[Section, ...]
    entries: tuple[Entry, ...]
    step: int | None  # the index of the next step
    sure: bool = False  # the file states the step and it has no rival, or the layout settles it
    why: str = ""  # completes "It is the step because ..."
    candidates: tuple[Candidate, ...] = ()  # up to three, the step first; there may be some without a step
    stamp: Stamp | None
    unclear_date: tuple[int, str] | None  # the line and text of a date that reads two ways
    finished: bool
    cancelled: bool = False  # implies finished
    is_plan: bool = False  # a list of tasks, rather than a handoff
    tasks: tuple[int, ...] = ()  # the leaf tasks that `progress` counts
    progress: Progress | None = None
    phases: tuple[Phase, ...] = ()
    syntax_error: SyntaxProblem | None = None  # the file was read as text, and must not be edited
    redactor: Redactor = Redactor()  # all text of this file goes through it before it is shown

    @property
    def next_step(self) -> Entry | None:
        return None if self.step is None else self.entries[self.step]

    @property
    def asks(self) -> bool:
        """Whether it has a next step."""
        return self.step is not None

    def family(self, index: int) -> range:
        """An entry and its sub-items."""
        end, depth = index + 1, self.entries[index].depth
        while end < len(self.entries) and self.entries[end].depth > depth:
            end += 1
        return range(index, end)

    def section_shown(self, entry: Entry) -> int:
        """The section whose label stands above an entry. A field such as "Next: …" carries its own label with it."""
        section = self.sections[entry.section]
        return section.parent if section.style == Style.FIELD else entry.section

    def find(self, key: str) -> int | None:
        return next((index for index, entry in enumerate(self.entries) if entry.key == key), None)

    def having(self, *roles: Role) -> list[int]:
        """The current entries of these roles."""
        return [index for index, entry in enumerate(self.entries) if entry.current and entry.role in roles]
