"""What a file says."""

from typing import Literal

from msgspec import Struct

from lastgood.secrets.redact import Redactor

Role = Literal[
    "goal", "done", "evidence", "next", "decisions", "dead_ends", "watch_out", "open", "artifacts", "notes"
]

Shape = Literal["item", "text", "field", "row", "header", "code", "heading", "comment"]

Style = Literal["top", "heading", "banner", "tag", "label", "field", "key"]

Syntax = Literal["text", "json", "yaml", "toml"]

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
    redactor: Redactor = Redactor()  # all text of this file goes through it before it is shown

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
