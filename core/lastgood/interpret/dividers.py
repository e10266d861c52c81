"""Blocks that divide a file more than their shape says: the title, dates between checkpoints, and a footer's rule."""

from itertools import pairwise, takewhile

from lastgood.model.checkpoint import Role, Syntax, Tag
from lastgood.parse.blocks import DATE_LINE_LEVEL, FOOTER_LEVEL, Block, Kind
from lastgood.parse.dates import YEAR, find_dates
from lastgood.vocabulary.labels import Vocabulary

HEADINGS = frozenset((Kind.HEADING, Kind.BANNER))
_LONGEST_DATE_LINE = 70
_LONGEST_FOOTER = 8  # paragraphs
_HALF_STEP = 0.25  # enough to enclose the headings of a level, and still to round to it


def find_title(blocks: list[Block], words: Vocabulary) -> Block | None:
    """The first heading, unless it is one of several sections."""
    first = next((block for block in blocks if block.kind in HEADINGS or block.kind == Kind.TAG), None)
    if first is None or first.kind != Kind.HEADING:
        return None
    tops = [block for block in blocks if block.level == 1 and block.kind == Kind.HEADING]
    if tops and tops[0] is not first:
        return None
    return first if len(tops) == 1 or words.meaning(first.text).role == Role.NOTES else None


def _is_date_line(block: Block, words: Vocabulary) -> bool:
    if block.kind not in (Kind.TEXT, Kind.LABEL) or len(block.text) >= _LONGEST_DATE_LINE:
        return False
    for start, end, _ in find_dates(block.text, block.line):
        before, after = block.text[:start].strip("*[ :#"), block.text[end:].strip("*] :")
        return words.meaning(before).names(Tag.DATE, Tag.SESSION) or not (before or after)
    return False


def promote_dates(blocks: list[Block], words: Vocabulary) -> None:
    """Several date lines under one heading divide a log, and a dated heading encloses the headings right below it."""
    runs: list[list[Block]] = [[]]
    for block, after in pairwise([*blocks, Block(kind=Kind.RULE)]):
        if block.kind in HEADINGS:
            runs.append([])
            is_above = after.kind == Kind.HEADING and after.level == block.level
            if is_above and YEAR.search(block.text) and not block.text.startswith("~~"):
                block.level -= _HALF_STEP
        elif "20" in block.text and not block.indent and _is_date_line(block, words):
            runs[-1].append(block)
    for run in runs:
        if len(run) > 1:
            for block in run:
                block.kind, block.level = Kind.HEADING, DATE_LINE_LEVEL


def mark_footers(blocks: list[Block]) -> None:
    """A few lines that a rule sets off from the section above, such as a signature, belong to none."""
    in_section = False
    for at, block in enumerate(blocks, 1):
        if block.kind == Kind.HEADING:
            in_section = block.level > 1
        elif block.kind == Kind.RULE and in_section and block.syntax == Syntax.TEXT:
            lines = list(takewhile(lambda one: one.kind == Kind.TEXT, blocks[at : at + _LONGEST_FOOTER]))
            after = blocks[at + len(lines) : at + len(lines) + 1]
            if lines and all(one.kind == Kind.HEADING and one.level <= 2 for one in after):
                block.level = FOOTER_LEVEL
