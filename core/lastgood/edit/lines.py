"""Lines of a file, by byte offsets."""

import re
from collections.abc import Iterator

from lastgood.model.checkpoint import Checkpoint, Entry, Shape
from lastgood.parse.prose import BOX, CLOSE_MARKER, MARKER
from lastgood.patterns import pattern

type Ways = Iterator[bytes]  # versions of a file that may have an edit in them, plainest first

_OPENING = pattern(rf"([ \t\xa0>]*)((?:{MARKER}|{CLOSE_MARKER})[ \t\xa0]*)?(\[(?:{BOX})\]\*? *)?")
_NUMBER = rb"[ \t>]*([1-9]\d{0,2})[.)] "


def newline(data: bytes, at: int) -> str:
    """The line end in use at this place."""
    end = data.find(b"\n", at)
    if end < 0:
        end = data.rfind(b"\n")
    return "\r\n" if end > 0 and data.startswith(b"\r", end - 1) else "\n"


def splice(data: bytes, start: int, end: int, text: str) -> bytes:
    return data[:start] + text.replace("\n", newline(data, start)).encode() + data[end:]


def line_start(data: bytes, at: int) -> int:
    """Where the line begins, after any byte order mark."""
    start = data.rfind(b"\n", 0, at) + 1
    return start or len(data) - len(data.removeprefix("\ufeff".encode()))


def line_end(data: bytes, at: int) -> int:
    end = data.find(b"\n", at)
    if end < 0:
        return len(data)
    return end - 1 if end > at and data.startswith(b"\r", end - 1) else end


def has_own_lines(data: bytes, entry: Entry) -> bool:
    """Whether no other text stands on an entry's first and last lines."""
    before = data[line_start(data, entry.start) : entry.start]
    return not (before + data[entry.end : line_end(data, entry.end)]).strip()


def opening(checkpoint: Checkpoint, entry: Entry) -> tuple[str, str, str]:
    """The indentation, list marker and checkbox that an entry's line begins with."""
    line = checkpoint.data[entry.start : line_end(checkpoint.data, entry.start)].decode()
    parts = _OPENING.match(line)
    assert parts  # every part is optional
    return (parts[1], parts[2] or "", parts[3] or "") if entry.shape == Shape.ITEM else (parts[1], "", "")


def making_room(checkpoint: Checkpoint, index: int, is_before: bool) -> bytes:
    """The file with the numbers of a list raised by one, from where a new item goes, as far as they count up."""
    data, entry = checkpoint.data, checkpoint.entries[index]
    numbers: list[re.Match[bytes]] = []
    for other in (one for one in checkpoint.entries[index:] if one.depth <= entry.depth):
        number = re.compile(_NUMBER).match(data, other.start) if other.parent == entry.parent else None
        if not number or (numbers and int(number[1]) != int(numbers[-1][1]) + 1):
            is_all_alike = number and len(numbers) == 1 and number[1] == numbers[0][1]  # "1." before each
            numbers = [] if is_all_alike else numbers
            break
        numbers.append(number)
    for number in reversed(numbers if is_before else numbers[1:]):
        data = splice(data, number.start(1), number.end(1), str(int(number[1]) + 1))
    return data


def next_marker(marker: str) -> str:
    """The list marker of the following item."""
    return re.sub(r"\d+", lambda number: str(int(number[0]) + 1), marker)


def hanging(indent: str, marker: str) -> str:
    """The indentation of an entry's later lines."""
    return indent + " " * max(2, len(marker))
