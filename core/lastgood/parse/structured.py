"""A JSON, YAML or TOML tree to blocks: keys are labels, list members are items."""

import re
from bisect import bisect_right
from copy import replace

from lastgood.model.checkpoint import Syntax, Tag
from lastgood.parse.blocks import BANNER_LEVEL, Block, Kind
from lastgood.parse.markdown import scan
from lastgood.parse.page import Page
from lastgood.parse.strings import escaped_items, plain_span
from lastgood.parse.tree import Node, NodeKind
from lastgood.vocabulary.labels import Vocabulary, is_stronger

# A record with one of these keys is one entry, and its other keys are that entry's sub-items.
TEXT_KEYS = """title text task action step decision question name description desc summary what item content
    subject todo story instruction choice approach issue claim check prompt command path file note""".split()
_DETAIL_INDENT = 2
_COUNTER_DIGITS = 3
_STATUS_KEYS = ("status", "state", "done", "passes")
_FLAG_KEYS = ("completed", "complete", "iscompleted", "is_completed", "isdone", "is_done", "checked")
# Documents with one of these each are several tasks. Without, and undated, they are a log with its newest last.
_IDENTIFYING = frozenset((Tag.NONE, Tag.GOAL, Tag.SUBJECT, Tag.SESSION, Tag.DATE, Tag.UPDATED, Tag.CREATED))


def text_of(record: Node) -> Node | None:
    filled = (child for child in record.children if child.kind == NodeKind.SCALAR and child.text)
    scalars = {one.key.lower(): one for one in filled if not one.text.isdigit()}  # "step": 1 only numbers it
    return next((scalars[key] for key in TEXT_KEYS if key in scalars), None)


def flatten(data: bytes, documents: list[Node], syntax: Syntax, words: Vocabulary) -> list[Block]:
    return _Flattener(data, syntax, words).flatten(documents)


class _Flattener:
    def __init__(self, data: bytes, syntax: Syntax, words: Vocabulary) -> None:
        self.newlines = [match.end() for match in re.finditer(b"\n", data)]
        self.data, self.syntax, self.words = data, syntax, words
        self.blocks: list[Block] = []

    def flatten(self, documents: list[Node]) -> list[Block]:
        tags = (self.words.meaning(child.key).tag for document in documents for child in document.children)
        is_counted = len(documents) > 1 and _IDENTIFYING.isdisjoint(tags)
        for number, document in enumerate(documents, 1):
            if len(documents) > 1 and self._holds_checkpoint(document):
                label = f"checkpoint {number}" if is_counted else self._number_of(document)
                self._key(document, label, BANNER_LEVEL)
            if document.kind == NodeKind.SCALAR:
                self._scalar(document, 0)
            self._container(document, 1)
        return self.blocks

    def _block(self, kind: Kind, text: str, outer: Node, inner: Node, indent: int) -> Block:
        start = outer.outer_start
        block = Block(
            kind=kind,
            text=text.strip().replace("\r\n", "\n").replace("\xa0", " "),
            line=bisect_right(self.newlines, start) + 1,
            end_line=bisect_right(self.newlines, max(start, outer.end - 1)) + 1,
            start=start,
            text_start=inner.start,
            text_end=inner.end,
            end=outer.end,
            indent=indent,
            syntax=self.syntax,
        )
        self.blocks.append(block)
        return block

    def _key(self, node: Node, label: str, level: float) -> None:
        label = label.replace(".20", " 20")  # [sessions.2026-03-09]
        self._block(Kind.KEY, label, node, node, 0).level = level

    def _scalar(self, node: Node, indent: int) -> None:
        if node.text.strip():
            block = self._block(Kind.FIELD if node.key else Kind.ITEM, node.text, node, node, indent)
            block.label, block.value, block.value_start = node.key, block.text, node.start

    def _holds_checkpoint(self, record: Node) -> bool:
        """Whether a record is a whole checkpoint, with keys for what is done and what is next."""
        meanings = [self.words.meaning(child.key) for child in record.children]
        tags = {meaning.tag for meaning in meanings if meaning.exact}
        if not tags.isdisjoint((Tag.NEXT, Tag.STEP)):
            return True
        is_dated = not tags.isdisjoint((Tag.DATE, Tag.UPDATED, Tag.SESSION))
        has_state = any(is_stronger(tag, Tag.EVIDENCE) for tag in tags - {Tag.GOAL})
        return is_dated and has_state and not text_of(record)

    def _as_meant(self, node: Node) -> Node:
        """To YAML, `- Fix parser: handle empty input` is a map. To its writer it is one sentence.

        An alias stays a name, so that a change to what it names changes one entry, unless it is the step.
        """
        if node.alias_of and self.words.meaning(node.key).tag in (Tag.STEP, Tag.NEXT):
            return replace(node, text=node.alias_of)
        is_item = self.syntax == Syntax.YAML and node.kind == NodeKind.MAP and not (node.key or node.flow)
        if not is_item or len(node.children) != 1:
            return node
        key, text = node.children[0].key, node.children[0].text
        if text and (" " in key or key[:1].isupper()) and not self.words.meaning(key).exact:
            return Node(kind=NodeKind.SCALAR, start=node.start, end=node.end, text=f"{key}: {text}")
        return node

    def _listed(self, node: Node, level: int) -> bool:
        """Take a value that holds a list as text, if it is one."""
        span = plain_span(self.data, node)
        line = bisect_right(self.newlines, span[0]) + 1 if span else 0
        blocks = scan(Page(self.data, span[0], self.words, span[1], line)) if span else []
        items = list(escaped_items(self.data, node))
        if not (items or (blocks and all(block.kind in (Kind.ITEM, Kind.TEXT) for block in blocks))):
            return False
        if node.key:
            self._key(node, node.key, level)
        else:
            self._close(level)
        self.blocks += blocks
        for item, box in items:
            self._block(Kind.ITEM, item.text, item, item, 0).box = box
        return True

    def _number_of(self, record: Node) -> str:
        """A name for a record of a log that is counted rather than dated: "session 2"."""
        for one in record.children:
            is_counter = one.text.isdigit() and len(one.text) <= _COUNTER_DIGITS
            if is_counter and self.words.meaning(one.key).names(Tag.SESSION):
                return f"{one.key} {one.text}"
        return ""

    def _container(self, node: Node, level: int) -> None:
        for child in map(self._as_meant, node.children):
            if child.kind == NodeKind.SCALAR and self._listed(child, level):
                continue
            text = text_of(child) if child.kind == NodeKind.MAP else None
            if child.kind == NodeKind.SCALAR and (child.text.strip() or not child.key):
                self._close(level)
                self._scalar(child, 0)
            elif text and not self._holds_checkpoint(child):
                if self.words.meaning(child.key).tag:
                    self._key(child, child.key, level)
                else:
                    self._close(level)
                self._record(child, text)
            else:
                self._key(child, child.key or self._number_of(child), level)
                self._container(child, level + 1)

    def _close(self, level: int) -> None:
        """End the sections of deeper keys."""
        self.blocks.append(Block(kind=Kind.RULE, level=level, syntax=self.syntax))

    def _record(self, record: Node, text: Node) -> None:
        block = self._block(Kind.ITEM, text.text, record, text, 0)
        for child in record.children:
            key = child.key.lower()
            if key in _STATUS_KEYS or (key in _FLAG_KEYS and child.text.lower() in ("true", "false")):
                block.box = child.text or block.box
            if child is not text:
                self._detail(child, child.key, _DETAIL_INDENT)

    def _detail(self, node: Node, key: str, indent: int) -> None:
        if node.kind == NodeKind.SCALAR and node.text.strip():
            self._scalar(node, indent)
            self.blocks[-1].kind, self.blocks[-1].label = Kind.FIELD, key
        for child in node.children:
            self._detail(child, child.key or key, indent)
