"""When a checkpoint, each of its sections and each of its entries was written."""

import re
from enum import IntEnum, auto

from msgspec import Struct

from lastgood.interpret.logs import mark_episodes
from lastgood.interpret.outline import Outline, Part, Placed
from lastgood.model.checkpoint import Stamp, Style, Syntax, Tag
from lastgood.parse.blocks import Block, Kind
from lastgood.parse.dates import YEAR, epoch_date, find_dates
from lastgood.patterns import pattern
from lastgood.vocabulary.cues import cues
from lastgood.vocabulary.labels import DATE_TAGS, Meaning, Vocabulary

# Words before a date which say that it is not the day of writing.
_ANOTHER_DAY = pattern(
    r"(?i)\b(?:due|deadline|expir|target|planned|scheduled|eta\b|release date|until|previous|prior\b"
    r"|l[ií]mite|entrega|livraison|prév|previst|échéance|vencim|frist|fällig|geplant|релиз|срок|планов)"
    r"|截止|计划|計[劃畫]|到期|预计|預計|次回|予定|期限|예정|마감"
)
_CHECKED = pattern(
    r"(?i)\W*(?:last )?(?:as of|(?:re-?)?(?:check|verifi|confirm|test|observ|fetch|measur)ed)(?: on| at)?\W*$"
)
_OPENS_ENTRY = pattern(r"(?:\W*[\w ]{1,12}[(\[]|[\W\d]*)$")
_LONGEST_PARAGRAPH = 600  # a longer one counts only if it opens with its date
_NEAR = 40  # characters


class _Standing(IntEnum):
    """How plainly a date is that of the writing, the plainest first."""

    IN_HEADER = auto()  # "Updated: …" above the first section
    LABELLED = auto()  # the same, further down
    OF_SESSION = auto()  # "Last session: …"
    BY_PLACE = auto()  # a date alone at the top


class _Stated(Struct, frozen=True, kw_only=True):
    rank: tuple[_Standing, int]
    part: int
    stamp: Stamp
    is_firm: bool = True  # words say what it is, or its line says nothing else


def _heads_file(before: str, said: Meaning, block: Block) -> bool:
    """Whether a date above the first section opens its line, ends a plain title or follows "Snapshot taken"."""
    if block.marker:
        return False
    if not re.search(r"[^\W_]|[#\"“~]", before):
        return block.kind == Kind.TEXT
    if block.line == 1 and before.rstrip().endswith(("—", "–", " -", " /", "(", "|")):
        return True
    names_moment = said.tag in (Tag.SESSION, Tag.STATE, Tag.STATUS, *DATE_TAGS) or said.names(Tag.DONE)
    return names_moment and said.unknown < 2 and ":" not in before.rstrip("*: ")


def _rank(
    before: str, block: Block, part: Part, in_header: bool, words: Vocabulary
) -> tuple[_Standing, int] | None:
    """Going by the words before a date. None where they do not say that it dates the writing."""
    last_words = re.split(r"[|·•,.;(] ", before.rstrip("|*_:： "))[-1]
    said = words.meaning(last_words.strip("*_:：|> "))
    if _ANOTHER_DAY.search(last_words):
        return None
    if said.tag in DATE_TAGS and (said.exact or (in_header and not (part.named or block.marker))):
        return _Standing.IN_HEADER if in_header else _Standing.LABELLED, DATE_TAGS.index(said.tag)
    if part.own.names(*DATE_TAGS):
        return _Standing.LABELLED, 0
    if said.names(Tag.SESSION, Tag.STATE) and block.kind != Kind.ROW:
        return _Standing.OF_SESSION, 0
    return (_Standing.BY_PLACE, 0) if in_header and _heads_file(before, said, block) else None


def _is_deadline(text: str, start: int) -> bool:
    return "deadline" in cues(" ".join(text[max(0, start - _NEAR) : start].split()[-2:]))


class Timeline:
    """Gives each part of an outline its stamp, its episode and whether it is current."""

    def __init__(self, outline: Outline, named: Stamp | None) -> None:
        self._outline, self._named = outline, named
        self.unclear: tuple[int, str] | None = None
        parts = outline.parts
        for part in parts:
            if part.style != Style.FIELD and "20" in part.label:
                part.stamp = self._first_date(part.label, part.block.line)
        titled = parts[outline.title].stamp
        stated = sorted(self._stated_dates(), key=lambda one: one.rank)
        for one in stated:
            parts[one.part].stamp = parts[one.part].stamp or one.stamp
        of_logs = max(mark_episodes(outline), key=lambda stamp: stamp.iso, default=None)
        best = next((one for one in stated if parts[one.part].episode < 0), None)
        header = best.stamp if best else None
        if parts[outline.title].episode < 0:
            header, parts[outline.title].stamp = header or titled, None
        # A dated line that goes on to say more may be no more than the first line of a log.
        self._is_firm = bool(of_logs or not best or best.is_firm)
        self._stamp = max(filter(None, (header, of_logs)), key=lambda stamp: stamp.iso[:10], default=None)
        parts[0].stamp = header or (None if of_logs else named)
        for part in parts[1:]:
            part.stamp = part.stamp or parts[part.parent].stamp

    def file_stamp(self, newest_entry: Stamp | None) -> Stamp | None:
        """The file's date: its header's or its log's, else that of its state, its name or its newest entry."""
        if self._stamp and (self._is_firm or not newest_entry or newest_entry.iso <= self._stamp.iso):
            return self._stamp
        for part in self._outline.parts:
            if part.named and part.current and part.tag in (Tag.STATE, Tag.STATUS, Tag.DONE):
                if part.stamp and part.stamp is not self._outline.parts[0].stamp:
                    return part.stamp
        return max(filter(None, (self._named, newest_entry)), key=lambda stamp: stamp.iso[:10], default=None)

    def _first_date(self, text: str, line: int) -> Stamp | None:
        for start, end, stamp in find_dates(text, line):
            if not _is_deadline(text, start):
                if stamp is None:
                    self.unclear = self.unclear or (line, text[start:end])
                return stamp
        return None

    def _stated_dates(self) -> list[_Stated]:
        """The entries that say when the file, or their part of it, was written."""
        outline, stated, in_header = self._outline, [], True
        for one in outline.placed:
            block = one.block
            if one.depth or not (in_header or block.kind == Kind.FIELD or "20" in block.text):
                continue
            part = outline.parts[one.section]
            home = part.parent if part.style == Style.FIELD else one.section
            in_header = in_header and (home == outline.title or not outline.parts[home].label)
            if block.kind == Kind.FIELD and (tag := outline.words.meaning(block.label).tag) in DATE_TAGS:
                if stamp := epoch_date(block.text, block.line):
                    rank = _Standing.IN_HEADER, DATE_TAGS.index(tag)
                    stated.append(_Stated(rank=rank, part=home, stamp=stamp))
            reach = _LONGEST_PARAGRAPH if len(block.text) <= _LONGEST_PARAGRAPH else _NEAR
            if block.kind != Kind.CODE and YEAR.search(block.text, 0, reach):
                stated += self._dates_in(block, part, home, in_header)
        return stated

    def _dates_in(self, block: Block, part: Part, home: int, in_header: bool) -> list[_Stated]:
        stated = []
        for number, (start, end, _) in enumerate(find_dates(block.text, block.line)):
            before = block.label if block.kind == Kind.FIELD else block.text[:start]
            rank = _rank(before, block, part, in_header, self._outline.words)
            # Of a line's later dates, only the likes of "Created …. Last updated …" count.
            if rank and (not number or rank in ((_Standing.IN_HEADER, 0), (_Standing.LABELLED, 0))):
                if stamp := self._first_date(block.text[start:], block.line):
                    is_firm = any(map(str.isalpha, before)) or len(block.text[end:].split()) < 2
                    stated.append(_Stated(rank=rank, part=home, stamp=stamp, is_firm=is_firm))
        return stated


def own_date(text: str, label: str, line: int) -> tuple[Stamp | None, bool]:
    """The date an entry gives for itself, as opposed to one it mentions; and whether it opens the entry."""
    best, opens_entry = None, False
    for start, end, stamp in find_dates(text, line):
        before, after = text[max(0, start - _NEAR) : start], text[end:].lstrip()
        if stamp is None or _is_deadline(text, start) or after.lower().startswith(("expir", "deadline")):
            continue
        opens = start < _NEAR and bool(_OPENS_ENTRY.match(before))
        # A later cell of a table may hold a date of expiry, so there the first counts.
        is_better = best is None or (stamp.iso > best.iso and not before.endswith("| "))
        if is_better and (opens or _is_set_off(before, after)):
            best, opens_entry = stamp, opens
    return (None, False) if label and _ANOTHER_DAY.search(label) else (best, opens_entry)


def _is_set_off(before: str, after: str) -> bool:
    """Whether a date stands in brackets or a cell, ends its entry, or follows a word such as "checked"."""
    if before.rstrip("*_` ").endswith(("(", "[", "|", "（", "【", "@")) or before.endswith(" on "):
        return True
    if not after.strip(" .)]*_`") and before.rstrip().endswith((",", "—", "–", "-", "·", ";")):
        return True
    return "dated" in cues(" ".join(before.split()[-2:])) or "dated" in cues(after[:2])


def date_for_parent(one: Placed, words: Vocabulary) -> Stamp | None:
    """The date of a sub-item such as "checked 2026-03-09", which says nothing else, or of a record's `date`."""
    block = one.block
    is_key = block.syntax != Syntax.TEXT and words.meaning(block.label).names(Tag.DATE, Tag.UPDATED)
    for start, end, stamp in find_dates(block.text, block.line):
        is_introduced = (is_key and not start) or _CHECKED.match(block.text[:start])
        if is_introduced and not block.text[end:].strip(" .)*_"):
            return stamp
    return None
