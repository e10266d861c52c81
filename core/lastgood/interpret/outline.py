"""Blocks to a tree of sections, with every entry placed in the one whose label speaks for it."""

from itertools import takewhile, zip_longest

from msgspec import Struct

from lastgood.interpret.labelling import (
    DATE_TAGS,
    DECORATION,
    FIRM,
    LOOSE,
    NUMBERED,
    is_part_of_work,
    lists_tasks,
    may_label,
    names_role,
    overrides,
    stands_apart,
)
from lastgood.model.base import MAX_DEPTH, UserError
from lastgood.model.checkpoint import Role, Stamp, Style
from lastgood.parse.blocks import BANNER, DATE_LINE, FIELD, LABEL, Block
from lastgood.parse.dates import YEAR, find_dates
from lastgood.vocabulary.labels import TAGS, Meaning, Vocabulary

_OF_STEPS = frozenset(name for name, tag in TAGS.items() if tag.role == "next")


class Part(Struct):
    """A section while it is being built."""

    block: Block
    label: str
    tag: str
    own: Meaning
    style: Style
    level: float
    parent: int
    named: bool = False
    stamp: Stamp | None = None
    episode: int = -1
    current: bool = True
    guess: Role | None = None


class Placed(Struct, gc=False):
    block: Block
    section: int
    parent: int
    depth: int
    labelled: bool  # its label is a field's name, and no part of its text


def _mark_footers(blocks: list[Block]) -> None:
    """A few lines that a rule sets off from the section above, such as a signature, belong to none."""
    in_section = False
    for at, block in enumerate(blocks):
        if block.kind == "heading":
            in_section = block.level > 1
        elif (
            block.kind == "rule"
            and in_section
            and block.syntax == "text"
            and blocks[at - 1].kind != "heading"
        ):
            lines = list(takewhile(lambda one: one.kind == "text", blocks[at + 1 : at + 9]))
            after = blocks[at + 1 + len(lines) : at + 2 + len(lines)]
            if lines and all(one.kind == "heading" and one.level <= 2 for one in after):
                block.level = 1.5


class Outline:
    def __init__(self, blocks: list[Block], words: Vocabulary) -> None:
        self.words = words
        self.title = ""
        self.parts = [Part(Block("rule", "", 1, 1, 0, 0, 0, 0), "", "", Meaning(), "top", -1, -1)]
        self.placed: list[Placed] = []
        self._open = [0]
        self._items: list[int] = []  # the entries that a deeper one would belong to
        self._promote_dates(blocks)
        titles = [block for block in blocks if block.kind == "heading" and block.level == 1]
        first = next((block for block in blocks if block.kind in ("heading", "open", "banner")), None)
        self._title_block = (
            first if first and first.kind == "heading" and (titles or [first])[0] is first else None
        )
        if self._title_block and (len(titles) != 1 and self._names_role(self._title_block.text)):
            self._title_block = None
        # Under a title such as "Next actions", a heading that names no role names a task.
        self._under_title = "plan" if self._title_block and lists_tasks(self._title_block.text, words) else ""
        _mark_footers(blocks)
        for block, after in zip_longest(blocks, blocks[1:]):
            self._take(block, after)

    def _names_role(self, label: str) -> bool:
        return TAGS[self.words.meaning(label).tag].role != "notes"

    def _promote_dates(self, blocks: list[Block]) -> None:
        """Lines that give only a date, several under one heading, divide a log as headings would."""
        runs: list[list[Block]] = [[]]
        for at, block in enumerate(blocks):
            if block.kind in ("heading", "banner"):
                runs.append([])
                after = blocks[at + 1] if at + 1 < len(blocks) else block
                is_above = after.kind == "heading" and after.level == block.level and YEAR.search(block.text)
                if is_above and not block.text.startswith("~~"):
                    block.level -= 0.25  # it heads the sections that follow at its own level
            elif (
                block.kind in ("text", "label")
                and not block.indent
                and len(block.text) < 70
                and YEAR.search(block.text)
            ):
                for start, end, _ in find_dates(block.text, block.line):
                    before, after_date = block.text[:start].strip("*[ :#"), block.text[end:].strip("*] :")
                    meaning = self.words.meaning(before)
                    if (meaning.exact and meaning.tag in ("date", "session")) or not (before or after_date):
                        runs[-1].append(block)
                    break
        for run in runs:
            for block in run if len(run) > 1 else ():
                block.kind, block.level = "heading", DATE_LINE

    def _take(self, block: Block, after: Block | None) -> None:
        kind = block.kind
        if kind == "item" and not block.level:
            self._entry(block)
        elif kind in ("text", "label") and self._is_peer(block, after):
            label = block.text.strip(DECORATION)
            self._close(LABEL)
            meaning = self.words.meaning(label)
            self._begin(
                block, label, meaning, "label", LABEL, overrides(self._outer_tag(LABEL), meaning, False)
            )
        elif kind in ("item", "text", "field", "row", "header", "code", "comment"):
            if not (block.level == LABEL and self._label(block, after)):
                self._entry(block)
        elif kind == "label":
            if not self._label(block, after):
                block.kind = "text"
                around = self.parts[self._open[-1]]
                if around.level == LABEL and not around.own.exact:
                    self._close(LABEL)  # a loose label reaches only as far as the next one
                self._entry(block)
        elif kind == "rule":
            self._close(block.level or LABEL)
        elif kind == "close":
            for depth in range(len(self._open) - 1, 0, -1):
                part = self.parts[self._open[depth]]
                if part.style == "tag" and block.text in (part.block.text, part.block.marker):
                    del self._open[depth:]
                    break
            self._items.clear()
        else:
            self._heading(block, after)

    def _is_peer(self, block: Block, after: Block | None) -> bool:
        """Where lines label the lists of a file, another line like them does too, whatever its words."""
        around = self.parts[self._open[-1]]
        if (
            around.level != LABEL
            or after is None
            or after.kind != "item"
            or self._outer_tag(LABEL)
            or not self.placed
        ):
            return False
        label, last = block.text.strip(DECORATION), self.placed[-1]
        alike = (
            block.text.replace(label, "") == around.block.text.replace(around.label, "")
            and block.indent == around.block.indent
        )
        apart = block.line > last.block.end_line + 1 and last.section == self._open[-1]
        return (
            alike
            and apart
            and not block.value
            and len(label.split()) <= 5
            and len(label) < 50
            and label[-1:] not in ".。"
        )

    def _close(self, level: float) -> None:
        while (part := self.parts[self._open[-1]]).level >= level and part.style != "tag":
            self._open.pop()
        self._items.clear()

    def _begin(
        self, block: Block, label: str, meaning: Meaning, style: Style, level: float, named: bool
    ) -> None:
        outer = self.parts[self._open[-1]]
        is_apart = outer.block is self._title_block and style in ("heading", "tag")
        inherited = self._under_title if is_apart and not YEAR.search(label) else outer.tag
        opens_with_date = (
            not inherited
            and style != "field"
            and block is not self._title_block
            and YEAR.match(label.lstrip("[ "))
        )
        tag = meaning.tag if named else "log" if opens_with_date else inherited
        self.parts.append(Part(block, label, tag, meaning, style, level, self._open[-1], named))
        self._open.append(len(self.parts) - 1)
        if len(self._open) > MAX_DEPTH + 2:
            raise UserError(f"line {block.line}: nested more than {MAX_DEPTH} deep, which is the limit")

    def _outer_tag(self, level: float) -> str:
        for index in reversed(self._open):
            part = self.parts[index]
            if part.level < level or part.style == "tag":
                return "" if part.block is self._title_block else part.tag
        return ""

    def _heading(self, block: Block, after: Block | None) -> None:
        style: Style = "tag" if block.kind == "open" else block.kind  # type: ignore[assignment]
        meaning = self.words.meaning(block.text)
        is_fold = "details" in (block.marker, block.text) and not meaning.tag  # it stays inside its section
        if style == "tag" and not is_fold:
            self._close(1)
            if (
                (top := self.parts[self._open[-1]]).style == "tag"
                and top.named
                and meaning.exact
                and top.tag not in LOOSE
            ):
                self._open.pop()  # its closing tag was left out
        level = block.level
        if style == "banner" and meaning.exact and meaning.tag != "session":
            level = BANNER + 0.1  # a role's banner stands inside a session's
        if style != "tag":
            self._close(level)
        outer = self._outer_tag(level if style != "tag" else 99)
        if block is self._title_block:
            self.title = block.text
            named = meaning.exact and meaning.tag in FIRM
        else:
            is_top = self.parts[self._open[-1]].block is self._title_block
            around = self._under_title if is_top else outer
            named = overrides(outer, meaning, False) and stands_apart(around, block.text, meaning)
            if YEAR.search(block.text[:14]) or self.words.meaning(block.text.split(":")[0]).tag == "session":
                named = named and meaning.exact  # the rest of a log entry's heading is its subject
        self._begin(block, block.text, meaning, style, level, named)
        if style == "heading" and block is not self._title_block and block.text:
            alone = after is None or (after.kind in ("heading", "banner") and after.level <= level)
            part = self.parts[-1]
            is_task = TAGS[part.tag].rank > 1 and (
                not (named or meaning.exact)
                or (NUMBERED.match(block.text) and (not named or part.tag == "plan"))
            )
            name, colon, rest = block.text.partition(" — " if alone and ":" not in block.text else ":")
            if (
                named
                and colon
                and name.count("(") == name.count(")")
                and not (name[-1:] + rest[:1]).isdigit()
                and len(rest.split()) > 1
                and not self.words.meaning(rest).exact
                and meaning.tag in ("step", "next", "goal")
                and meaning.exact
                and (meaning.tag == "step" or not (after and after.kind == "heading" and after.level > level))
            ):
                block.label, block.value = name, rest.strip()
                block.value_start = block.text_end - len(block.value.encode())
                self.placed.append(Placed(block, len(self.parts) - 1, -1, 0, True))
            elif is_task or (alone and not meaning.exact):
                self.placed.append(Placed(block, len(self.parts) - 1, -1, 0, False))

    def _label(self, block: Block, after: Block | None) -> bool:
        """Open a section for a line such as `Done:`, if its words and its place bear that out."""
        label = block.text.strip(DECORATION)
        meaning = self.words.meaning(label)
        is_item = block.kind == "item"
        marked = label != block.text
        if not may_label(block, after, self.words) or is_part_of_work(self._outer_tag(LABEL), meaning):
            return False
        if not marked and (after is None or after.kind in ("heading", "label", "rule", "close")):
            around = self.parts[self._open[-1]]
            if around.style != "label" or not self.placed or self.placed[-1].section != self._open[-1]:
                return False  # a one-word answer, such as "Done" under "Status"
        nests = (
            is_item and after is not None and (after.indent > block.indent or after.marker == block.marker)
        )
        if nests:
            self._leave_fields(block)
            outer = self._outer_tag(FIELD + block.indent)
            is_topic = TAGS[meaning.tag].role == "notes" or (
                outer not in LOOSE and (":" not in block.text or block.marker[:1].isdigit())
            )
            if self._items or not overrides(outer, meaning, is_topic):
                return False
            self._begin(block, label, meaning, "label", FIELD + block.indent, True)
            return True
        outer = self._outer_tag(LABEL)
        opens_section = not self.placed or self.placed[-1].section != self._open[-1]
        if outer in ("step", "next") and opens_section and meaning.tag == "done" and len(label.split()) > 2:
            return False  # "All phases complete:" is the answer to "What is next?"
        if not meaning.exact:
            lists = after is not None and after.kind == "item" and self._outer_tag(FIELD) in LOOSE
            if not (lists or (meaning.tag in FIRM and outer in LOOSE)):
                return False
        named = overrides(outer, meaning, False)
        if not named and not (
            meaning.exact and (meaning.tag in DATE_TAGS or outer == meaning.tag or outer in LOOSE)
        ):
            return False
        self._close(LABEL)
        self._begin(block, label, meaning, "label", LABEL, named)
        return True

    def _leave_fields(self, block: Block) -> None:
        """End the entries, and the sections opened by fields and items, that this block is not inside."""
        items, placed = self._items, self.placed
        while items and placed[items[-1]].block.indent >= block.indent:
            items.pop()
        while (part := self.parts[self._open[-1]]).level >= FIELD and part.style != "key":
            opener = part.block
            lists_under_field = (
                block.kind == "item" and opener.kind == "text" and block.indent == opener.indent
            )
            if block.indent > opener.indent or (lists_under_field and part.tag in FIRM):
                break
            self._open.pop()

    def _owner(self, block: Block) -> int:
        """The step that a block belongs to without being indented: a heading's text, or commands after a colon."""
        index = len(self.placed) - 1
        if index < 0 or self.placed[index].section != self._open[-1]:
            return -1
        last = self.placed[index]
        while self.placed[index].parent >= 0:
            index = self.placed[index].parent
        first = self.placed[index]
        if first.block.kind == "heading":  # a list right under a heading holds the steps itself
            return index if first is not last or block.kind in ("text", "code") else -1
        leads_in = first is last and last.block.kind == "text" and last.block.text.endswith((":", "："))
        return index if leads_in and block.kind == "code" else -1

    def _entry(self, block: Block) -> None:
        self._leave_fields(block)
        items, placed = self._items, self.placed
        labelled = block.kind == "field"
        if block.label and block.value:
            meaning = self.words.meaning(block.label)
            is_item = block.kind == "item"
            if (meaning.exact or labelled) and not (
                items and (labelled or meaning.tag not in ("step", "next"))
            ):
                beside = not is_item and not items and self.parts[self._open[-1]].level == LABEL
                beside = beside and block.indent <= self.parts[self._open[-1]].block.indent
                outer = self._outer_tag(LABEL if beside else 999)
                if (
                    overrides(outer, meaning, is_item)
                    and names_role(block, meaning)
                    and not is_part_of_work(outer, meaning)
                ):
                    if beside:
                        self._close(LABEL)
                    self._begin(block, block.label, meaning, "field", FIELD + block.indent, True)
                    labelled = True
                elif meaning.tag in DATE_TAGS and (
                    TAGS[outer].role != "next" or YEAR.search(block.value, 0, 20)
                ):
                    labelled = True
        if not (block.text or labelled):
            return
        parent = (
            items[-1] if items else self._owner(block) if self.parts[self._open[-1]].tag in _OF_STEPS else -1
        )
        placed.append(
            Placed(block, self._open[-1], parent, placed[parent].depth + 1 if parent >= 0 else 0, labelled)
        )
        if block.kind in ("item", "text"):
            items.append(len(placed) - 1)
            if len(items) > MAX_DEPTH:
                raise UserError(f"line {block.line}: nested more than {MAX_DEPTH} deep, which is the limit")
