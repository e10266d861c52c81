"""The lines of a text, and the blocks made from them so far."""

from itertools import accumulate

from msgspec import Struct

from lastgood.parse.blocks import Block, Kind
from lastgood.vocabulary.labels import Vocabulary


class Line(Struct, frozen=True, kw_only=True):
    row: int
    column: int  # where its text starts
    indent: int  # the same, with tabs expanded and without a quotation mark
    text: str


class Page:
    def __init__(
        self, data: bytes, start: int, words: Vocabulary, end: int | None = None, line: int = 0
    ) -> None:
        """Whoever knows the number of the line at `start` saves it being counted."""
        body = data[start:end]
        text = body.decode()
        self.raw = text.split("\n")
        # A column in one of these is the same column in the raw line.
        plain = text.replace("\xa0", " ").replace("\u3000", " ").replace("\t", " ")
        self.lines = list(map(str.rstrip, plain.split("\n")))
        self.offsets = list(accumulate([len(line) + 1 for line in body.split(b"\n")], initial=start))
        self.first_line = line or data.count(b"\n", 0, start) + 1
        self.words = words
        self.blocks: list[Block] = []
        self.resume_at = 0  # the row after a block of several lines
        self.unfenced = False  # a fence was read as prose, or a change outside it could make it so
        self._unclosed: set[str] = set()

    def offset(self, row: int, column: int) -> int:
        line = self.raw[row]
        return self.offsets[row] + (column if line.isascii() else len(line[:column].encode()))

    def end_of(self, row: int) -> int:
        return self.offset(row, len(self.lines[row]))

    def add(self, kind: Kind, row: int, column: int, text: str, indent: int = 0) -> Block:
        """A block on one row, whose text starts at this column."""
        start, number = self.offsets[row], row + self.first_line
        if self.raw[row].isascii():
            text_start, end = start + column, start + len(self.lines[row])
            text_end = text_start + len(text)
        else:
            text_start, end = self.offset(row, column), self.end_of(row)
            text_end = self.offset(row, column + len(text))
        block = Block(
            kind=kind,
            text=text,
            line=number,
            end_line=number,
            start=start,
            text_start=text_start,
            text_end=text_end,
            end=end,
            indent=indent,
        )
        self.blocks.append(block)
        return block

    def extend(self, block: Block, last_row: int) -> None:
        block.end_line = last_row + self.first_line
        block.text_end = block.end = self.end_of(last_row)
        self.resume_at = last_row + 1

    def above(self, row: int) -> Block | None:
        """The block that ends on the row before this one."""
        last = self.blocks[-1] if self.blocks else None
        return last if last and last.end_line == row + self.first_line - 1 else None

    def closing_row(self, first_row: int, mark: str) -> int | None:
        """The row that closes a fence or a comment. A mark that is never closed is not searched for again."""
        if mark[:3] in self._unclosed:
            return None
        for row in range(first_row, len(self.lines)):
            line = self.lines[row].lstrip(" >")
            is_fence = line.startswith(mark) and not line.strip(mark[0])
            if is_fence or (mark == "-->" and mark in self.lines[row]):
                return row
        self._unclosed.add(mark[:3])
        return None
