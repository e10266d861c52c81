"""Scan a large file again by scanning only the lines around what changed."""

from bisect import bisect_left
from collections.abc import Callable
from operator import attrgetter

from msgspec import Struct

from lastgood.parse.blocks import Block, Kind
from lastgood.parse.markdown import scan
from lastgood.parse.page import Page
from lastgood.vocabulary.labels import Vocabulary

_WORTH_KEEPING = 20_000  # bytes
# A line with one of these can change how distant lines read.
_FAR_REACHING = (b"```", b"~~~", b"<!--", b"-->")
_copy: Callable[[Block], Block] = Block.__copy__  # type: ignore[attr-defined]


class Scan(Struct, frozen=True, kw_only=True):
    data: bytes
    start: int
    words: Vocabulary
    blocks: list[Block]


class ScanCache:
    """Holds the last large text that was scanned. Whoever reads a file again and again keeps one."""

    def __init__(self) -> None:
        self._last: Scan | None = None

    def scan(self, data: bytes, start: int, words: Vocabulary) -> list[Block]:
        """The blocks of the text from `start` on, for the caller to change as it likes."""
        if len(data) < _WORTH_KEEPING:
            return scan(Page(data, start, words))
        last = self._last
        blocks = rescan(last, data) if last and (last.start, last.words) == (start, words) else None
        if blocks is None:
            page = Page(data, start, words)
            blocks = scan(page)
            if page.unfenced:
                return blocks
        self._last = Scan(data=data, start=start, words=words, blocks=blocks)
        return list(map(_copy, blocks))


def _longest(most: int, is_same: Callable[[int], bool]) -> int:
    return bisect_left(range(most + 1), True, key=lambda size: not is_same(size)) - 1


def _stands_alone(block: Block, data: bytes) -> bool:
    """Whether a block reads the same whatever comes before it, and leaves what comes before it as it was."""
    return block.kind == Kind.ITEM or (block.kind == Kind.HEADING and data[block.start] == ord("#"))


def rescan(last: Scan, data: bytes) -> list[Block] | None:
    """None where only a whole scan can tell."""
    old, blocks = last.data, last.blocks
    shorter, grown = min(len(old), len(data)), len(data) - len(old)
    head = _longest(shorter, lambda size: data.startswith(old[:size]))
    tail = _longest(shorter - head, lambda size: data.endswith(old[len(old) - size :]))
    if head < last.start:
        return None
    first = bisect_left(blocks, old.rfind(b"\n", 0, head) + 1, key=attrgetter("start"))
    first = next((at for at in reversed(range(first)) if _stands_alone(blocks[at], old)), 0)
    after = bisect_left(blocks, len(old) - tail + 1, key=attrgetter("start"))
    after = next((at for at in range(after, len(blocks)) if _stands_alone(blocks[at], old)), len(blocks))
    start = blocks[first].start if first else last.start
    end = blocks[after].start if after < len(blocks) else len(old)
    was, now = old[start:end], data[start : end + grown]
    if any(mark in was or mark in now for mark in _FAR_REACHING):
        return None
    lines = now.count(b"\n") - was.count(b"\n")
    middle = scan(Page(data, start, last.words, end + grown))
    return blocks[:first] + middle + [_moved(block, grown, lines) for block in blocks[after:]]


def _moved(block: Block, size: int, lines: int) -> Block:
    moved = _copy(block)
    moved.line += lines
    moved.end_line += lines
    moved.start += size
    moved.text_start += size
    moved.text_end += size
    moved.end += size
    if moved.value_start:
        moved.value_start += size
    return moved
