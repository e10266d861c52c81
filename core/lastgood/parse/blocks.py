"""What every scanner yields: a flat run of blocks, before any of them has a role."""

from typing import Literal

from msgspec import Struct

from lastgood.model.checkpoint import Shape, Syntax

Kind = Shape | Literal["banner", "label", "open", "close", "rule", "key"]

# Markdown headings use levels 1 to 6.
BANNER, DATE_LINE, LABEL, FIELD = 0.5, 6.5, 7.0, 9.0


class Block(Struct, gc=False):
    """Offsets are bytes. A `label` is a line that may open a section or may only lead in to a list."""

    kind: Kind
    text: str
    line: int
    end_line: int
    start: int
    text_start: int
    text_end: int
    end: int
    indent: int = 0
    level: float = 0
    marker: str = ""
    ticked: bool | None = None
    label: str = ""  # of `label: text`, whether or not it means anything
    value: str = ""
    value_start: int = 0
    value_tail: int = 0  # bytes of closing emphasis, between the value and `text_end`
    syntax: Syntax = "text"
