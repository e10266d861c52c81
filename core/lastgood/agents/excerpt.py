"""A checkpoint quoted in its own words and order. Where it does not fit, whole sections are left out."""

from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from lastgood.agents.quoting import MAX_BYTES, quote, size
from lastgood.model.checkpoint import Checkpoint, Entry, Role, Tag

# What a fresh run can least do without comes first.
_NEED = (
    Role.WATCH_OUT,
    Role.GOAL,
    Role.DEAD_ENDS,
    Role.DECISIONS,
    Role.OPEN,
    Role.NEXT,
    Role.DONE,
    Role.EVIDENCE,
    Role.ARTIFACTS,
    Role.NOTES,
)
_WARNINGS = (Role.WATCH_OUT, Role.DEAD_ENDS, Role.OPEN)
_VITAL = _NEED.index(Role.GOAL)  # up to this rank, the start of a section is better than none of it
_SMALLEST_OPENING = 300  # bytes
_MOST_SHARES = 3
_WITH_BLANKS = 2  # a stretch of more than this many times the room is too long even without its blank lines


class _Piece(NamedTuple):
    """A stretch of the file that belongs to one section: its label, or a run of its entries."""

    start: int
    end: int
    section: int
    entries: list[Entry]


class Excerpt(NamedTuple):
    text: str
    left_out: list[str]  # the labels of sections, as the file has them
    has_history: bool  # earlier checkpoints of a log were left out


def _with_indent(data: bytes, offset: int) -> int:
    while offset and data[offset - 1] in b" \t":
        offset -= 1
    return offset


def _pieces(checkpoint: Checkpoint) -> list[_Piece]:
    """The whole file, in order."""
    data = checkpoint.data
    starts: dict[int, tuple[int, list[Entry]]] = {
        _with_indent(data, section.start): (index, []) for index, section in enumerate(checkpoint.sections)
    }
    for (section, _), run in groupby(checkpoint.entries, key=lambda entry: (entry.section, entry.current)):
        entries = list(run)
        offset = _with_indent(data, entries[0].start)
        starts[offset] = (section, [*starts.get(offset, (section, []))[1], *entries])
    offsets = sorted(starts)
    return [
        _Piece(start, end, *starts[offset])
        for offset, (start, end) in zip(offsets, pairwise([0, *offsets[1:], len(data)]), strict=False)
    ]


def _quoted(checkpoint: Checkpoint, start: int, end: int, most: int) -> str:
    """A stretch of the file, without its blank lines."""
    text = checkpoint.data[start:end].decode(errors="replace").removeprefix("\ufeff")
    lines = [line for line in text.replace("\r\n", "\n").split("\n") if line.strip()]
    return quote("\n".join(lines), checkpoint.redactor, most) if lines else ""


class _Selection:
    """The pieces that there is room for."""

    def __init__(self, checkpoint: Checkpoint, pieces: list[_Piece], room: int) -> None:
        self.checkpoint, self.room = checkpoint, room
        self._labels = {piece.section: piece for piece in pieces if not piece.entries}
        self._spans: dict[int, int] = {}  # the end, by the start
        self._openings: dict[int, str] = {}  # of sections that are cut short, by the start

    def _labels_above(self, section: int) -> Iterator[_Piece]:
        """A label such as "Out of scope" changes the meaning of all that stands under it."""
        while section >= 0:
            if section in self._labels:
                yield self._labels[section]
            section = self.checkpoint.sections[section].parent

    def _take(self, pieces: Iterable[_Piece]) -> bool:
        spans = {piece.start: piece.end for piece in pieces if piece.start not in self._spans}
        if sum(end - start for start, end in spans.items()) > _WITH_BLANKS * self.room:
            return False
        needed = sum(size(_quoted(self.checkpoint, *span, 2 * MAX_BYTES)) + 1 for span in spans.items())
        if needed > self.room:
            return False
        self._spans |= spans
        self.room -= needed
        return True

    def take_whole(self, pieces: list[_Piece]) -> bool:
        return self._take([*self._labels_above(pieces[0].section), *pieces])

    def take_opening(self, pieces: list[_Piece], most: int) -> bool:
        """Take a section from its start, or from the step if that is in it."""
        step, piece = self.checkpoint.next_step, pieces[0]
        if step and (holding := [one for one in pieces if one.start <= step.start < one.end]):
            piece = holding[0]._replace(start=_with_indent(self.checkpoint.data, step.start))
        if min(most, self.room) < _SMALLEST_OPENING or not self._take(self._labels_above(piece.section)):
            return False
        opening = _quoted(
            self.checkpoint, piece.start, piece.end, max(min(most, self.room), _SMALLEST_OPENING)
        )
        self._openings[piece.start] = opening
        self.room -= size(opening) + 1
        return True

    def text(self) -> str:
        joined: list[tuple[int, int]] = []
        for start, end in sorted(self._spans.items()):
            joined.append((joined.pop()[0] if joined and joined[-1][1] == start else start, end))
        texts = {start: _quoted(self.checkpoint, start, end, MAX_BYTES) for start, end in joined}
        return "\n".join(text for _, text in sorted((texts | self._openings).items()) if text)


def _current_sections(checkpoint: Checkpoint, pieces: list[_Piece]) -> dict[int, list[_Piece]]:
    """A section with no entries counts only if it has no sections under it: its label is all that it says."""
    sections: dict[int, list[_Piece]] = {}
    with_content = {section.parent for section in checkpoint.sections} | {
        one.section for one in checkpoint.entries
    }
    for piece in pieces:
        is_bare_label = piece.section not in with_content and checkpoint.sections[piece.section].current
        if is_bare_label or (piece.entries and piece.entries[0].current):
            sections.setdefault(piece.section, []).append(piece)
    return sections


def _roles(checkpoint: Checkpoint, pieces: list[_Piece]) -> set[Role]:
    entries = [entry for piece in pieces for entry in piece.entries]
    roles = {Role.DONE if entry.is_closed else entry.role for entry in entries}
    return roles or {checkpoint.sections[pieces[0].section].role}


def _select(checkpoint: Checkpoint, room: int, wanted: tuple[Role, ...]) -> Excerpt:
    pieces = _pieces(checkpoint)
    selection, sections = _Selection(checkpoint, pieces, room), _current_sections(checkpoint, pieces)
    ranks = {
        section: min(map(_NEED.index, roles))
        for section, own in sections.items()
        if (roles := _roles(checkpoint, own).intersection(wanted))
    }
    if (step := checkpoint.next_step) and step.section in ranks and Role.NEXT in wanted:
        ranks[step.section] = min(ranks[step.section], _VITAL)
    share = room // (1 + min(sum(rank <= _VITAL for rank in ranks.values()), _MOST_SHARES))
    left_out = []
    for section in sorted(ranks, key=ranks.__getitem__):
        if not selection.take_whole(sections[section]):
            label = checkpoint.sections[section].label
            may_be_cut = ranks[section] <= _VITAL or not label or len(ranks) == 1
            label = label or "the top of the file"
            is_begun = may_be_cut and selection.take_opening(sections[section], share)
            left_out.append(f"{label} (in part)" if is_begun else label)
    has_history = not all(entry.current for entry in checkpoint.entries)
    return Excerpt(text=selection.text(), left_out=left_out, has_history=has_history)


def excerpt(checkpoint: Checkpoint, room: int) -> Excerpt:
    """As much of the current checkpoint as fits in `room` bytes."""
    if len(checkpoint.data) < _WITH_BLANKS * room and all(entry.current for entry in checkpoint.entries):
        whole = _quoted(checkpoint, 0, len(checkpoint.data), 2 * MAX_BYTES)
        if size(whole) <= room:
            return Excerpt(text=whole, left_out=[], has_history=False)
    return _select(checkpoint, room, _NEED)


def warnings_of(checkpoint: Checkpoint, room: int) -> Excerpt:
    """The sections that hold constraints, known issues and dead ends."""
    has_limits = any(
        section.tag == Tag.LIMITS and section.role == Role.GOAL for section in checkpoint.sections
    )
    return _select(checkpoint, room, (*_WARNINGS, Role.GOAL) if has_limits else _WARNINGS)
