"""What every scanner yields: a flat run of blocks, before any of them has a role."""

from enum import StrEnum, auto

from msgspec import Struct

from lastgood.model.checkpoint import Syntax


class Kind(StrEnum):
    """The shapes of an entry, then the shapes that only open or close a section."""

    ITEM = auto()
    TEXT = auto()
    FIELD = auto()
    ROW = auto()
    HEADER = auto()
    CODE = auto()
    HEADING = auto()
    COMMENT = auto()
    BANNER = auto()
    LABEL = auto()  # a line that may open a section, or may only lead in to a list
    TAG = auto()
    CLOSE = auto()  # a closing tag
    RULE = auto()
    KEY = auto()


# A section ends at the next of its own level or a lower one. Markdown headings use the levels 1 to 6.
FRONT_MATTER_LEVEL = 0.1
BANNER_LEVEL = 0.5
FOOTER_LEVEL = 1.5
DATE_LINE_LEVEL = 6.5
LABEL_LEVEL = 7.0
FIELD_LEVEL = 9.0  # plus the field's indent


class Block(Struct, gc=False, kw_only=True):
    """Offsets are bytes."""

    kind: Kind
    text: str = ""
    line: int = 0
    end_line: int = 0
    start: int = 0
    text_start: int = 0
    text_end: int = 0
    end: int = 0
    indent: int = 0
    level: float = 0
    marker: str = ""  # of a list item
    box: str = ""  # what its checkbox holds, or the status of a record
    starred: bool = False  # "[ ]*"
    escaped: bool = False  # a backslash keeps its first character from being a mark
    label: str = ""  # of `label: text`, whether or not it means anything
    value: str = ""
    value_start: int = 0
    value_tail: int = 0  # bytes of closing emphasis, between the value and `text_end`
    syntax: Syntax = Syntax.TEXT
