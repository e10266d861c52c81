"""A three-way merge of lines, in which changes to neighbouring lines do not collide."""

from difflib import SequenceMatcher

Hunk = tuple[int, int, list[bytes]]  # the lines of the base that go, and the lines that come


def _hunks(base: list[bytes], other: list[bytes]) -> list[Hunk]:
    head = next(
        (at for at, (a, b) in enumerate(zip(base, other, strict=False)) if a != b), min(len(base), len(other))
    )
    hunks: list[Hunk] = []
    for tag, start, end, first, last in SequenceMatcher(None, base[head:], other[head:]).get_opcodes():
        lines = other[head + first : head + last]
        if tag == "replace" and len(lines) >= end - start:
            # Line for line, so that an edit and an append beside it stay two changes.
            hunks += [(head + at, head + at + 1, [lines[at - start]]) for at in range(start, end)]
            hunks += [(head + end, head + end, lines[end - start :])] if len(lines) > end - start else []
        elif tag != "equal":
            hunks.append((head + start, head + end, lines))
    return hunks


def merge(base: bytes, ours: bytes, theirs: bytes) -> tuple[bytes, bool]:
    """Both sides' changes, and whether they were clear of each other. Where not, both sides' lines stay."""
    if theirs in (base, ours) or ours == base:
        return theirs if ours == base else ours, True
    # Each side gets a final line end for the merge, so that appending does not change the last line.
    end = b"\r\n" if b"\r\n" in theirs else b"\n"
    lines, mine, other = (
        (side if side.endswith(b"\n") or not side else side + end).splitlines(True)
        for side in (base, ours, theirs)
    )
    merged: list[bytes] = []
    clean, at = True, 0
    last: Hunk = (-1, -1, [])
    for hunk in sorted(_hunks(lines, mine) + _hunks(lines, other), key=lambda hunk: hunk[:2]):
        start, stop, new = hunk
        if start < at or hunk[:2] == last[:2]:
            clean = clean and (start == stop == last[0] or hunk == last)
            new = [line for line in new if line not in last[2]]
        merged += lines[at:start] + new
        at, last = max(at, stop), hunk
    result = b"".join(merged + lines[at:])
    return result if theirs.endswith(b"\n") else result.removesuffix(end), clean
