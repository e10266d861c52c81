"""A three-way merge of lines, in which changes to neighbouring lines do not collide."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import compress, count
from operator import ne

type Hunk = tuple[int, int, list[bytes]]  # the lines of the base that go, and the lines that come


def common_start(one: Sequence[object], other: Sequence[object]) -> int:
    """How many items two sequences begin with alike."""
    return next(compress(count(), map(ne, one, other, strict=False)), min(len(one), len(other)))


def differing_parts[T: (str, list[bytes])](one: T, other: T) -> tuple[int, T, T]:
    """Where two sequences begin to differ, and each without the start and the end that they share."""
    head = common_start(one, other)
    tail = common_start(one[head:][::-1], other[head:][::-1])
    return head, one[head : len(one) - tail], other[head : len(other) - tail]


def only_inserts(before: bytes, after: bytes) -> bool:
    """Whether `after` is `before` with one run of bytes put in."""
    rest = before[common_start(before, after) :]
    return len(after) >= len(before) and after.endswith(rest)


def has_additions(data: bytes, base: bytes, changed: bytes) -> bool:
    """Whether `data` has every line that `changed` added to `base`."""
    added = Counter(changed.splitlines()) - Counter(base.splitlines())
    return added <= Counter(data.splitlines())


def _hunks(base: list[bytes], other: list[bytes]) -> Iterator[Hunk]:
    head, old, new = differing_parts(base, other)
    for tag, start, end, first, last in SequenceMatcher(None, old, new).get_opcodes():
        lines = other[head + first : head + last]
        if tag == "replace" and len(lines) >= end - start:
            # Line for line, so that an edit and an append beside it stay two changes.
            yield from ((head + at, head + at + 1, [lines[at - start]]) for at in range(start, end))
            if appended := lines[end - start :]:
                yield head + end, head + end, appended
        elif tag != "equal":
            yield head + start, head + end, lines


def merge(base: bytes, ours: bytes, theirs: bytes) -> tuple[bytes, bool]:
    """Both sides' changes, and whether they were clear of each other. Where not, both sides' lines stay."""
    if theirs in (base, ours) or ours == base:
        return theirs if ours == base else ours, True
    # Each side gets a final line end for the merge, so that appending does not change the last line.
    end = b"\r\n" if b"\r\n" in theirs else b"\n"
    lines, mine, other = (
        (side if side.endswith(b"\n") or not side else side + end).splitlines(keepends=True)
        for side in (base, ours, theirs)
    )
    merged: list[bytes] = []
    is_clean, at = True, 0
    last: Hunk = (-1, -1, [])
    for hunk in sorted([*_hunks(lines, mine), *_hunks(lines, other)], key=lambda hunk: hunk[:2]):
        start, stop, new = hunk
        if start < at or hunk[:2] == last[:2]:
            is_clean = is_clean and (start == stop == last[0] or hunk == last)
            new = [line for line in new if line not in last[2]]
        merged += lines[at:start] + new
        at, last = max(at, stop), hunk
    result = b"".join(merged + lines[at:])
    return result if theirs.endswith(b"\n") else result.removesuffix(end), is_clean
