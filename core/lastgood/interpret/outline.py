"""Blocks to a tree of sections, with every entry placed in the one whose label speaks for it."""

from copy import replace
from itertools import zip_longest

from msgspec import Struct

from lastgood.base import MAX_DEPTH, UserError
from lastgood.interpret import labelling
from lastgood.interpret.dividers import HEADINGS, find_title, mark_footers, promote_dates
from lastgood.interpret.labelling import DECORATION, FIRM, LOOSE, NUMBERED, TASK_ID, label_matches, overrides
from lastgood.interpret.task_state import task_states
from lastgood.model.checkpoint import ReadingHints, Role, Stamp, Style, Tag, TaskState
from lastgood.parse.blocks import FIELD_LEVEL, LABEL_LEVEL, Block, Kind
from lastgood.parse.dates import YEAR
from lastgood.patterns import pattern
from lastgood.vocabulary.labels import DATE_TAGS, STEP_TAGS, TAGS, Meaning, Vocabulary

_HEADING_WITH_VALUE = pattern(r"((?:[^:()]|\([^()]*\))+?)(?::(?!\d)| — (?!.*:)) *(\S+ .*)")
_SECTION_ENDS = HEADINGS | {Kind.LABEL, Kind.RULE, Kind.CLOSE}
_LISTS_STEPS = frozenset(STEP_TAGS) - {Tag.TASKS}
_HOLDS_STEPS = frozenset((*STEP_TAGS, Tag.LATER))
_NESTS = frozenset((Kind.ITEM, Kind.TEXT))
_INNERMOST = float("inf")  # a level inside every section
_DATE_REACH = 14  # characters at the start of a heading
_LONGEST_PEER = 5  # words
_TOO_DEEP = f"nested more than {MAX_DEPTH} deep, which is the limit"


def is_dated_heading(label: str) -> bool:
    return bool(YEAR.search(label, 0, _DATE_REACH))


class Part(Struct, kw_only=True):
    """A section while it is being built."""

    block: Block
    label: str
    tag: Tag
    own: Meaning  # of its label, whether or not that gave the tag
    style: Style
    level: float
    parent: int
    named: bool = False
    state: TaskState | None = None
    stamp: Stamp | None = None
    episode: int = -1
    current: bool = True
    guess: Role | None = None


class Placed(Struct, gc=False, kw_only=True):
    """An entry while it is being built."""

    block: Block
    section: int
    state: TaskState | None
    parent: int = -1
    depth: int = 0
    labelled: bool = False  # its label is a field's name, and no part of its text


class Outline:
    def __init__(self, blocks: list[Block], words: Vocabulary, hints: ReadingHints) -> None:
        self.words, self.hints = words, hints
        top = Block(kind=Kind.RULE, line=1)
        self.parts = [
            Part(block=top, label="", tag=Tag.NONE, own=Meaning(), style=Style.TOP, level=-1, parent=-1)
        ]
        self.placed: list[Placed] = []
        self.title = 0  # the part that the file's title opens, if it has one
        self._open = [0]  # the parts around the block in hand
        self._items: list[int] = []  # the entries that a deeper one would belong to
        promote_dates(blocks, words)
        mark_footers(blocks)
        self._title_block = find_title(blocks, words)
        # Under a title such as "Next actions", a heading that names no role names a task.
        lists_tasks = self._title_block and labelling.lists_tasks(self._title_block.text, words)
        self._under_title = Tag.PLAN if lists_tasks else Tag.NONE
        for block, after, state in zip_longest(blocks, blocks[1:], task_states(blocks, words, hints)):
            self._state = state
            self._take(block, after)

    @property
    def first_heading(self) -> int:
        headings = (index for index, part in enumerate(self.parts) if part.block.kind in HEADINGS)
        return next((index for index in headings if index != self.title), len(self.parts))

    def _take(self, block: Block, after: Block | None) -> None:
        match block.kind:
            case Kind.ITEM:
                if not (block.level and self._label(block, after)):
                    self._entry(block)
            case Kind.TEXT | Kind.LABEL:
                self._line(block, after)
            case Kind.HEADING | Kind.BANNER | Kind.KEY | Kind.TAG:
                self._heading(block, after)
            case Kind.RULE:
                self._close(block.level or LABEL_LEVEL)
            case Kind.CLOSE:
                self._close_tag(block.text)
            case _:
                self._entry(block)

    # The open sections.

    @property
    def _inner(self) -> Part:
        return self.parts[self._open[-1]]

    def _inner_is_empty(self) -> bool:
        return not self.placed or self.placed[-1].section != self._open[-1]

    def _outer_tag(self, level: float) -> Tag:
        """The tag of the section that one of this level would stand in."""
        parts = (self.parts[index] for index in reversed(self._open))
        outer = next(part for part in parts if part.level < level or part.style == Style.TAG)
        return Tag.NONE if outer.block is self._title_block else outer.tag

    def _close(self, level: float) -> None:
        while self._inner.level >= level and self._inner.style != Style.TAG:
            self._open.pop()
        self._items.clear()

    def _close_tag(self, name: str) -> None:
        for depth, index in reversed(list(enumerate(self._open))):
            if self.parts[index].style == Style.TAG and self.parts[index].block.marker == name:
                del self._open[depth:]
                break
        self._items.clear()

    def _inherited_tag(self, label: str, style: Style) -> Tag:
        tag = self._inner.tag
        is_under_title = self._inner.block is self._title_block and style in (Style.HEADING, Style.TAG)
        if is_under_title and not YEAR.search(label):
            tag = self._under_title
        return Tag.LOG if not tag and style != Style.FIELD and YEAR.match(label.lstrip("[ ")) else tag

    def _begin(self, block: Block, label: str, style: Style, level: float, named: bool) -> Part:
        own = self.words.meaning(label)
        if role := next((role for wanted, role in self.hints.roles if label_matches(label, wanted)), None):
            own, named = replace(own, tag=Tag(role)), True
        tag = own.tag if named else self._inherited_tag(label, style)
        part = Part(
            block=block,
            label=label,
            tag=tag,
            own=own,
            style=style,
            level=level,
            parent=self._open[-1],
            named=named,
        )
        self._open.append(len(self.parts))
        self.parts.append(part)
        if len(self._open) > MAX_DEPTH + 2:  # with the top and the title
            raise UserError(f"line {block.line}: {_TOO_DEEP}")
        return part

    # Headings.

    def _heading(self, block: Block, after: Block | None) -> None:
        style, meaning = Style(block.kind), self.words.meaning(block.text)
        if style != Style.TAG:
            self._close(block.level)
        elif meaning.tag or block.marker != "details":  # a fold with no known label stays inside its section
            self._close(1)
            if self._inner.style == Style.TAG and self._inner.tag in FIRM and meaning.exact:
                self._open.pop()  # its closing tag was left out
        if block is self._title_block:
            self.title, named = len(self.parts), meaning.names(*FIRM)
        else:
            named = self._heading_counts(block.text, meaning)
        # The banner of a role stands inside that of a session.
        level = block.level + 0.1 if style == Style.BANNER and named and meaning.exact else block.level
        part = self._begin(block, block.text, style, level, named)
        part.state = self._state
        if block is self._title_block:
            part.tag = part.tag if named else Tag.NONE
        elif style == Style.HEADING and block.text:
            self._heading_as_entry(part, after)

    def _heading_counts(self, label: str, meaning: Meaning) -> bool:
        is_of_log = is_dated_heading(label) or self.words.meaning(label.split(":")[0]).tag == Tag.SESSION
        if is_of_log and not meaning.exact:
            return False  # the rest of such a heading is only its subject
        outer = self._outer_tag(_INNERMOST)
        around = self._under_title if self._inner.block is self._title_block else outer
        return overrides(outer, meaning) and labelling.stands_apart(around, label, meaning)

    def _heading_as_entry(self, part: Part, after: Block | None) -> None:
        """A heading is an entry too where it names a task, holds a value, or has nothing under it."""
        block, section = part.block, self._open[-1]
        is_alone = after is None or (after.kind in HEADINGS and after.level <= part.level)
        has_parts = after is not None and after.kind == Kind.HEADING and not is_alone
        split = _HEADING_WITH_VALUE.fullmatch(block.text) if is_alone or ":" in block.text else None
        takes_value = part.own.names(Tag.STEP) or (part.own.names(Tag.NEXT, Tag.GOAL) and not has_parts)
        if split and part.named and takes_value and not self.words.meaning(split[2]).exact:
            block.label, block.value = split.groups()  # "Next task: port the lanes"
            block.value_start = block.text_end - len(block.value.encode())
            self.placed.append(Placed(block=block, section=section, state=self._state, labelled=True))
        elif self._names_task(part, after) or (is_alone and not part.own.exact):
            self.placed.append(Placed(block=block, section=section, state=self._state))

    def _names_task(self, part: Part, after: Block | None) -> bool:
        if self.hints.is_plan and part.state and (NUMBERED.match(part.label) or TASK_ID.match(part.label)):
            return not (after and after.box)
        if part.named:
            return part.tag == Tag.PLAN and bool(NUMBERED.match(part.label))
        return part.tag in _LISTS_STEPS and (not part.own.exact or bool(NUMBERED.match(part.label)))

    # Labels on a line of their own.

    def _line(self, block: Block, after: Block | None) -> None:
        if self._is_peer(block, after):
            self._close(LABEL_LEVEL)
            label = block.text.strip(DECORATION)
            named = overrides(Tag.NONE, self.words.meaning(label))
            self._begin(block, label, Style.LABEL, LABEL_LEVEL, named)
        elif block.kind == Kind.TEXT:
            self._entry(block)
        elif not self._label(block, after):
            if self._inner.level == LABEL_LEVEL and not self._inner.own.exact:
                self._close(LABEL_LEVEL)  # a loose label reaches only as far as the next one
            block.kind = Kind.TEXT
            self._entry(block)

    def _is_peer(self, block: Block, after: Block | None) -> bool:
        """Where lines label the lists of a file, another line like them does too, whatever its words."""
        inner = self._inner
        if inner.level != LABEL_LEVEL or after is None or after.kind != Kind.ITEM or self._inner_is_empty():
            return False
        label = block.text.strip(DECORATION)
        is_alike = block.text.replace(label, "") == inner.block.text.replace(inner.label, "")
        is_apart = block.line > self.placed[-1].block.end_line + 1 and not self._outer_tag(LABEL_LEVEL)
        is_short = len(label.split()) <= _LONGEST_PEER and not block.value and not label.endswith((".", "。"))
        return is_alike and is_apart and is_short

    def _label(self, block: Block, after: Block | None) -> bool:
        """Open a section for a line such as `Done:`, if its words and its place bear that out."""
        label = block.text.strip(DECORATION)
        meaning, outer = self.words.meaning(label), self._outer_tag(LABEL_LEVEL)
        if not labelling.may_label(block, after, self.words) or labelling.is_part_of_work(outer, meaning):
            return False
        if self._inner_is_empty() and label == block.text and (after is None or after.kind in _SECTION_ENDS):
            return False  # a one-word answer, such as "Done" under "Status"
        is_in_list = after and (after.indent > block.indent or after.marker == block.marker)
        if block.kind == Kind.ITEM and is_in_list:
            return self._item_label(block, label, meaning)
        if not self._label_counts(meaning, outer, after):
            return False
        self._close(LABEL_LEVEL)
        self._begin(block, label, Style.LABEL, LABEL_LEVEL, overrides(outer, meaning))
        return True

    def _label_counts(self, meaning: Meaning, outer: Tag, after: Block | None) -> bool:
        if meaning.exact:
            return overrides(outer, meaning) or outer in LOOSE or meaning.tag in (*DATE_TAGS, outer)
        heads_list = after is not None and after.kind == Kind.ITEM and self._outer_tag(FIELD_LEVEL) in LOOSE
        return overrides(outer, meaning) and (heads_list or (meaning.tag in FIRM and outer in LOOSE))

    def _item_label(self, block: Block, label: str, meaning: Meaning) -> bool:
        """Such as "- Next:" above its sub-items."""
        self._leave_fields(block)
        outer = self._outer_tag(FIELD_LEVEL + block.indent)
        is_topic = meaning.role == Role.NOTES or (outer not in LOOSE and ":" not in block.text)
        if self._items or not overrides(outer, meaning, is_item=is_topic):
            return False
        self._begin(block, label, Style.LABEL, FIELD_LEVEL + block.indent, True)
        return True

    # Entries.

    def _leave_fields(self, block: Block) -> None:
        """End the entries, and the sections opened by fields and items, that this block is not inside."""
        items, placed = self._items, self.placed
        while items and placed[items[-1]].block.indent >= block.indent:
            items.pop()
        while (part := self.parts[self._open[-1]]).level >= FIELD_LEVEL and part.style != Style.KEY:
            lists_under_field = block.kind == Kind.ITEM and part.block.kind == Kind.TEXT and part.tag in FIRM
            if block.indent > part.block.indent or (lists_under_field and block.indent == part.block.indent):
                break
            self._open.pop()

    def _field(self, block: Block) -> bool:
        """Open a section for `Next: tag it`, if its label names a role. Returns whether the label is a field's name."""
        is_key = block.kind == Kind.FIELD
        if not (is_key or self.words.is_label(block.label)):
            return False
        meaning = self.words.meaning(block.label)
        may_nest = not is_key and meaning.tag in (Tag.STEP, Tag.NEXT)
        if self._items and not may_nest:
            return is_key
        is_item = block.kind == Kind.ITEM
        ends_label = not (is_item or self._items) and self._inner.level == LABEL_LEVEL
        ends_label = ends_label and block.indent <= self._inner.block.indent
        outer = self._outer_tag(LABEL_LEVEL if ends_label else _INNERMOST)
        counts = overrides(outer, meaning, is_item=is_item) and not labelling.is_part_of_work(outer, meaning)
        if counts and labelling.names_role(block, meaning):
            if ends_label:
                self._close(LABEL_LEVEL)
            self._begin(block, block.label, Style.FIELD, FIELD_LEVEL + block.indent, True)
            return True
        return is_key or (meaning.tag in DATE_TAGS and (TAGS[outer].role != Role.NEXT or "20" in block.value))

    def _owner(self, block: Block) -> int:
        """The step that a block belongs to without being indented: a heading's text, or commands after a colon."""
        if self._inner.tag not in _HOLDS_STEPS or self._inner_is_empty():
            return -1
        index = len(self.placed) - 1
        last = self.placed[index]
        while self.placed[index].parent >= 0:
            index = self.placed[index].parent
        first = self.placed[index]
        if first.block.kind == Kind.HEADING:  # a list right under a heading holds the steps itself
            return index if first is not last or block.kind in (Kind.TEXT, Kind.CODE) else -1
        leads_in = first is last and last.block.kind == Kind.TEXT and last.block.text.endswith((":", "："))
        return index if leads_in and block.kind == Kind.CODE else -1

    def _entry(self, block: Block) -> None:
        self._leave_fields(block)
        items, placed = self._items, self.placed
        labelled = self._field(block) if block.label and block.value else block.kind == Kind.FIELD
        if not (block.text or labelled):
            return
        parent = items[-1] if items else self._owner(block)
        depth = placed[parent].depth + 1 if parent >= 0 else 0
        if block.kind in _NESTS:
            items.append(len(placed))
        placed.append(
            Placed(
                block=block,
                section=self._open[-1],
                state=self._state,
                parent=parent,
                depth=depth,
                labelled=labelled,
            )
        )
        if len(items) > MAX_DEPTH:
            raise UserError(f"line {block.line}: {_TOO_DEEP}")
