"""When a checkpoint was written, and which checkpoint of a log is the current one."""

import re
from collections import defaultdict

from lastgood.interpret.labelling import DATE_TAGS
from lastgood.interpret.ordering import newest_of, tells_when
from lastgood.interpret.outline import Outline, Part
from lastgood.model.checkpoint import Stamp
from lastgood.parse.blocks import Block
from lastgood.parse.dates import ANOTHER_DAY, YEAR, epoch_date, find_dates
from lastgood.vocabulary.cues import cues
from lastgood.vocabulary.labels import TAGS, Meaning

_LOOSE = 7  # the rank of a date that only its place marks as the file's


def _heads_file(before: str, said: Meaning, block: Block) -> bool:
    """Whether a date above the first section opens its line, ends a plain title or follows "Snapshot taken"."""
    if block.kind == "text" and not re.search(r"[\w#\"“~]", before.replace("_", "")):
        return True
    if block.line > 5 or block.marker:
        return False
    if (
        block.line == 1
        and block.kind == "text"
        and before.rstrip().endswith(("—", "–", " -", " /", "(", "|"))
    ):
        return True
    names_moment = said.tag in ("session", "state", "status", *DATE_TAGS) or (
        said.tag == "done" and said.exact
    )
    return names_moment and len(before) < 45 and said.unknown < 2 and ":" not in before.rstrip("*: ")


class Timeline:
    """Gives each part of an outline its stamp, its episode and whether it is current."""

    def __init__(self, outline: Outline, named: Stamp | None) -> None:
        self.outline, self.parts = outline, outline.parts
        self.unclear: tuple[int, str] | None = None
        self._stated: list[tuple[int, int, Stamp]] = []  # rank, part, date
        self._with_news: set[int] = set()  # lines that say more than their date
        for part in self.parts:
            if part.style != "field" and YEAR.search(part.label):
                part.stamp = self._first_date(part.label, part.block.line)
        self._read_fields()
        newest = self._divide()
        rank, _, header = min(
            (stated for stated in self._stated if self.parts[stated[1]].episode < 0),
            key=lambda stated: stated[0],
            default=(0, 0, None),
        )
        # It may be no more than the first line of a log.
        self.is_loose = (
            rank == _LOOSE and not newest and header is not None and header.line in self._with_news
        )
        titled = next(
            (part.stamp for part in self.parts[1:] if part.label == outline.title and part.episode < 0), None
        )
        header = header or titled
        self.stamp = max(filter(None, (header, newest)), key=lambda stamp: stamp.iso[:10], default=None)
        self.parts[0].stamp = header or (None if newest else named)
        for part in self.parts[1:]:
            if part.episode < 0 and part.label == outline.title:
                part.stamp = None
            part.stamp = part.stamp or self.parts[part.parent].stamp

    def _first_date(self, text: str, line: int) -> Stamp | None:
        for start, end, stamp in find_dates(text, line):
            if "deadline" in cues(" ".join(text[:start].split()[-2:])):
                continue
            if stamp is None:
                self.unclear = self.unclear or (line, text[start:end])
            return stamp
        return None

    def _read_fields(self) -> None:
        """Collect the entries that say when the file, or their part of it, was written."""
        meaning = self.outline.words.meaning
        in_preamble = True
        for placed in self.outline.placed:
            block = placed.block
            if not (in_preamble or block.kind == "field" or "20" in block.text):
                continue
            part = self.parts[placed.section]
            home = part.parent if part.style == "field" else placed.section
            in_preamble = in_preamble and self.parts[home].label in ("", self.outline.title)
            if (
                block.kind == "field"
                and (tag := meaning(block.label).tag) in DATE_TAGS
                and (stamp := epoch_date(block.text, block.line))
            ):
                self._stated.append((DATE_TAGS.index(tag), home, stamp))
            reach = (
                600 if len(block.text) <= 600 else 40
            )  # a long paragraph counts only if it opens with the date
            if placed.depth or block.kind == "code" or not YEAR.search(block.text, 0, reach):
                continue
            for number, (start, end, _) in enumerate(find_dates(block.text, block.line)):
                if start < 2 and len(block.text) - end > 10:
                    self._with_news.add(block.line)
                before = block.label if block.kind == "field" else block.text[:start]
                rank = self._rank(before, block, part, in_preamble)
                # Of a line's later dates, only the likes of "Created …. Last updated …" count.
                if rank is not None and (not number or (rank in (0, 3) and block.kind == "text")):
                    if stamp := self._first_date(block.text[start:], block.line):
                        self._stated.append((rank, home, stamp))

    def _rank(self, before: str, block: Block, part: Part, in_preamble: bool) -> int | None:
        """How plainly the words before a date say that it dates the writing. Lower is plainer."""
        last_words = re.split(r"[|·•,.;(] ", before.rstrip("|*_:： "))[-1]
        said = self.outline.words.meaning(last_words.strip("*_:：|> "))
        is_loose = in_preamble and not part.named and not block.marker and len(last_words) < 30
        if not (said.exact and said.tag in DATE_TAGS and last_words.isascii()) and ANOTHER_DAY.search(
            last_words
        ):
            return None
        if said.tag in DATE_TAGS and (said.exact or is_loose):
            return DATE_TAGS.index(said.tag) + (0 if in_preamble else 3)
        if part.own.tag in DATE_TAGS and part.own.exact:
            return 3
        if said.tag in ("session", "state") and said.exact and block.kind != "row":
            return 6
        return _LOOSE if in_preamble and len(block.text) < 140 and _heads_file(before, said, block) else None

    def _is_episode(self, part: Part, repeated: bool, is_timed: bool) -> bool:
        if part.style in ("field", "top") or (
            part.named
            and part.own.exact
            and not (part.stamp and repeated and part.own.tag in ("state", "status", "log"))
        ):
            return False
        if repeated and (part.style, part.parent, part.label) == ("heading", 0, self.outline.title):
            return True  # a whole checkpoint, appended to the last
        numbered = self.outline.words.meaning(re.split(r"[\d(:#]", part.label)[0])
        if numbered.tag == "session" and numbered.exact and (part.stamp or re.search(r"\d", part.label)):
            return True
        return (part.stamp is not None or is_timed) and (not part.named or repeated)

    def _divide(self) -> Stamp | None:
        """Mark the episodes of each log in the file. Returns the date of the newest."""
        parts = self.parts
        fields: dict[int, Stamp] = {}
        for _, home, date in sorted(self._stated, key=lambda stated: stated[0]):
            fields.setdefault(home, date)
        siblings: dict[tuple[int, float], list[int]] = defaultdict(list)
        for index, part in enumerate(parts[1:], 1):
            if part.style != "field":
                siblings[part.parent, round(part.level)].append(index)
        whole = {part.parent for part in parts if part.named}
        newest: list[Stamp] = []
        for group in siblings.values():
            shapes = [re.sub(r"[\d\W]+", "", parts[index].label) for index in group]
            counts = dict.fromkeys(shapes, 0)
            for shape in shapes:
                counts[shape] += 1
            own = {index: parts[index].stamp for index in group}
            for index in group:
                parts[index].stamp = own[index] or fields.get(index)
            mostly_dated = sum(map(bool, own.values())) >= max(3, len(group) / 2)
            among_dates = any(own.values())
            # With no sections of its own, "Jan 5" heads a schedule rather than a checkpoint.
            timed = {
                index for index in group if index in whole and tells_when(parts[index].label, among_dates)
            }
            log = [
                index
                for index, shape in zip(group, shapes, strict=True)
                if self._is_episode(parts[index], counts[shape] > 1 or mostly_dated, index in timed)
            ]
            if len(log) < 2 or TAGS[parts[parts[log[0]].parent].tag].role not in ("notes", "done"):
                # One dated checkpoint under a heading of its own still dates the file.
                newest += [stamp for index in log if (stamp := own[index]) and self._heads_checkpoint(index)]
                continue
            current = log[newest_of([parts[at].label for at in log], [parts[at].stamp for at in log])]
            for index in log:
                parts[index].episode, parts[index].current = index, index == current
            if stamp := parts[current].stamp:
                newest.append(stamp)
        for part in parts[1:]:
            outer = parts[part.parent]
            if outer.episode >= 0:
                part.episode = outer.episode if part.episode < 0 or not outer.current else part.episode
                part.current = part.current and outer.current
        return max(newest, key=lambda stamp: stamp.iso, default=None)

    def _heads_checkpoint(self, index: int) -> bool:
        part = self.parts[index]
        return part.label != self.outline.title and (
            part.own.tag == "session" or bool(YEAR.search(part.label[:14]))
        )
