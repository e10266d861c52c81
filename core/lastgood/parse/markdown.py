"""Markdown and plain text to blocks, line by line.

A CommonMark parser joins `Next: …` to the bullet above it, knows neither `•` nor banners, and hides what
follows a tag. Those shapes are what agents write, so blocks are scanned here; inline markup is left as it is.
"""

from lastgood.parse.blocks import Block
from lastgood.parse.page import Line, Page
from lastgood.parse.prose import RULE_CHARACTERS, add_prose, continues, unescaped
from lastgood.parse.shapes import CONFLICT_MARKS, FENCES, PROSE_FENCES, SHAPES, table_row
from lastgood.parse.tables import barless_rows

_TAB_WIDTH = 4
_SHAPES_BY_START = frozendict(
    {first: [take for starts, take in SHAPES if first in starts] for row in SHAPES for first in row[0]}
)


def _unwrap(page: Page, rows: list[int]) -> None:
    """Drop a fence that stands around the whole file."""
    first, last = page.lines[rows[0]], page.lines[rows[-1]]
    is_closed = last.startswith(FENCES) and first.startswith(last)
    if is_closed and first.removeprefix(last).strip() in PROSE_FENCES:
        if sum(page.lines[row].startswith(FENCES) for row in rows) % 2 == 0:
            page.lines[rows[0]] = page.lines[rows[-1]] = ""
            page.unfenced = True


def _line(page: Page, row: int) -> Line:
    whole = page.lines[row]
    if whole[0] not in " >":
        return Line(row=row, column=0, indent=0, text=whole)
    is_quoted = whole[0] == ">" and not whole.startswith(CONFLICT_MARKS)
    text = whole.lstrip(" >") if is_quoted else whole.lstrip()
    column = indent = len(whole) - len(text)
    indent += (_TAB_WIDTH - 1) * page.raw[row].count("\t", 0, column)
    if is_quoted:
        indent = max(0, indent - len("> "))
    return Line(row=row, column=column, indent=indent, text=text)


def _take_shape(page: Page, line: Line) -> bool:
    text = line.text
    if text[0] not in _SHAPES_BY_START or (text[:2] in ("- ", "* ") and not RULE_CHARACTERS.issuperset(text)):
        return False
    return any(take(page, line) for take in _SHAPES_BY_START[text[0]])


def _join(block: Block | None, more: list[str]) -> None:
    if block and more:
        tail = "\n" + "\n".join(more)
        block.text += tail
        block.value = (block.value + tail).lstrip("\n")
        block.value_tail = block.level = 0  # a label stands on one line
        more.clear()


def scan(page: Page) -> list[Block]:
    rows = [row for row, line in enumerate(page.lines) if line]
    if len(rows) > 2:
        _unwrap(page, rows)
    table_rows = barless_rows(page.lines)
    growing: Block | None = None  # the entry that the next line may carry on
    more: list[str] = []
    for row in rows:
        if row < page.resume_at or not page.lines[row]:
            continue
        line = _line(page, row)
        if not line.text:
            continue
        is_row = row in table_rows
        if growing and growing is page.above(row) and not is_row and continues(page, growing, line):
            more.append(unescaped(line.text))
            page.extend(growing, row)
            continue
        if more:
            _join(growing, more)
        is_taken = table_row(page, line) if is_row else _take_shape(page, line)
        growing = None if is_taken else add_prose(page, line)
    _join(growing, more)
    return page.blocks
