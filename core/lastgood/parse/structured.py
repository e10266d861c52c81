"""A JSON, YAML or TOML tree to blocks: keys are labels, list members are items."""

import re
from bisect import bisect_right

from msgspec.structs import replace

from lastgood.interpret.marks import DONE_WORDS, TICKS
from lastgood.model.checkpoint import Syntax
from lastgood.parse.blocks import Block, Kind
from lastgood.parse.markdown import Scanner
from lastgood.parse.strings import escaped_items, plain_span
from lastgood.parse.tree import Node
from lastgood.vocabulary.labels import TAGS, Vocabulary

# A record with one of these keys is one entry, and its other keys are that entry's sub-items.
TEXT_KEYS = """title text task action step decision question name description desc summary what item content
    instruction choice approach issue claim check prompt command path file note""".split()
# With keys for nothing else, undated documents are a log. With a name or a goal each, they may be several tasks.
_OF_A_LOG = frozenset("done doing next step todo evidence decisions watch_out open artifacts notes".split())
_STATUS_KEYS = ("status", "state", "done", "passes")
_DONE_KEYS = ("completed", "complete", "iscompleted", "is_completed", "isdone", "is_done", "checked")
_FINISHED = frozenset(DONE_WORDS).union(
    """closed pass passed ok deployed true merged verified success succeeded implemented finished resolved fixed
    shipped""".split()
)


def text_of(record: Node) -> Node | None:
    scalars = {
        child.key.lower(): child
        for child in record.children
        if child.kind == "scalar" and child.text and not child.text.isdigit()  # "step": 1 only numbers it
    }
    return next((scalars[key] for key in TEXT_KEYS if key in scalars), None)


class Flattener:
    def __init__(self, data: bytes, syntax: Syntax, words: Vocabulary) -> None:
        self.newlines = [match.end() for match in re.finditer(b"\n", data)]
        self.data, self.syntax, self.words = data, syntax, words
        self.blocks: list[Block] = []

    def flatten(self, documents: list[Node]) -> list[Block]:
        tags = (self.words.meaning(child.key).tag for document in documents for child in document.children)
        is_counted = len(documents) > 1 and set(tags) <= _OF_A_LOG  # so that the last is the newest
        for number, document in enumerate(documents, 1):
            if len(documents) > 1 and self._holds_checkpoint(document):
                self._key(document, f"checkpoint {number}" if is_counted else self._number_of(document), 0.5)
            if document.kind == "scalar":
                self._scalar(document, 0)
            self._container(document, 1)
        return self.blocks

    def _block(self, kind: Kind, text: str, outer: Node, inner: Node, indent: int) -> Block:
        start = outer.outer_start
        lines = (
            bisect_right(self.newlines, start) + 1,
            bisect_right(self.newlines, max(start, outer.end - 1)) + 1,
        )
        block = Block(
            kind,
            text.strip().replace("\r\n", "\n").replace("\xa0", " "),
            *lines,
            start,
            inner.start,
            inner.end,
            outer.end,
        )
        block.indent, block.syntax = indent, self.syntax
        self.blocks.append(block)
        return block

    def _key(self, node: Node, label: str, level: float) -> None:
        label = label.replace(".20", " 20")  # [sessions.2026-03-09]
        self._block("key", label, node, node, 0).level = level

    def _scalar(self, node: Node, indent: int) -> None:
        if node.text.strip():
            block = self._block("field" if node.key else "item", node.text, node, node, indent)
            block.label, block.value, block.value_start = node.key, block.text, node.start

    def _holds_checkpoint(self, record: Node) -> bool:
        """Whether a record is a whole checkpoint, with keys for what is done and what is next."""
        meanings = [self.words.meaning(child.key) for child in record.children]
        tags = {meaning.tag for meaning in meanings if meaning.exact}
        dated = bool(tags & {"date", "updated", "session"})
        return bool(tags & {"next", "step"}) or (
            dated and any(TAGS[tag].weight > 2.5 for tag in tags - {"goal"}) and not text_of(record)
        )

    def _as_meant(self, node: Node) -> Node:
        """To YAML, `- Fix parser: handle empty input` is a map. To its writer it is one sentence.

        An alias stays a name, so that a change to what it names changes one entry, unless it is the step.
        """
        if node.alias_of and self.words.meaning(node.key).tag in ("step", "next"):
            return replace(node, text=node.alias_of)
        if (
            self.syntax == "yaml"
            and node.kind == "map"
            and not (node.key or node.flow)
            and len(node.children) == 1
        ):
            (pair,) = node.children
            is_prose = " " in pair.key or pair.key[:1].isupper()
            if pair.kind == "scalar" and pair.text and is_prose and not self.words.meaning(pair.key).exact:
                return Node("scalar", node.start, node.end, f"{pair.key}: {pair.text}")
        return node

    def _listed(self, node: Node, level: int) -> bool:
        """Take a value that holds a list as text, if it is one."""
        span = plain_span(self.data, node)
        line = bisect_right(self.newlines, span[0]) + 1 if span else 0
        blocks = Scanner(self.data, span[0], self.words, span[1], line).scan() if span else []
        items = list(escaped_items(self.data, node))
        if not (items or (blocks and all(block.kind in ("item", "text") for block in blocks))):
            return False
        self._key(node, node.key, level) if node.key else self._close(level)
        self.blocks += blocks
        for item, ticked in items:
            self._block("item", item.text, item, item, 0).ticked = ticked
        return True

    def _number_of(self, record: Node) -> str:
        """A name for a record of a log that is counted rather than dated: "session 2"."""
        counters = (child for child in record.children if child.text.isdigit() and len(child.text) < 4)
        return next(
            (
                f"{one.key} {one.text}"
                for one in counters
                if self.words.meaning(one.key)[:2] == ("session", True)
            ),
            "",
        )

    def _container(self, node: Node, level: int) -> None:
        for child in map(self._as_meant, node.children):
            if child.kind == "scalar" and self._listed(child, level):
                continue
            if child.kind == "scalar" and (child.text.strip() or not child.key):
                self._close(level)
                self._scalar(child, 0)
            elif child.kind == "map" and (text := text_of(child)) and not self._holds_checkpoint(child):
                if self.words.meaning(child.key).tag:
                    self._key(child, child.key, level)
                else:
                    self._close(level)
                self._record(child, text, 0)
            else:
                self._key(child, child.key or self._number_of(child), level)
                self._container(child, level + 1)

    def _close(self, level: int) -> None:
        """End the sections of deeper keys."""
        self.blocks.append(Block("rule", "", 0, 0, 0, 0, 0, 0, level=level, syntax=self.syntax))

    def _record(self, record: Node, text: Node, indent: int) -> None:
        block = self._block("item", text.text, record, text, indent)
        for child in record.children:
            key, value = child.key.lower(), child.text.lower()
            if key in _STATUS_KEYS and child.kind == "scalar":
                block.ticked = value.strip(f"{TICKS}\ufe0f ") in _FINISHED or value.startswith(tuple(TICKS))
            elif key in _DONE_KEYS and value in ("true", "false"):
                block.ticked = value == "true"
            if child is not text:
                self._detail(child, child.key, indent + 2)

    def _detail(self, node: Node, key: str, indent: int) -> None:
        if node.kind == "scalar" and node.text.strip():
            self._scalar(node, indent)
            self.blocks[-1].kind, self.blocks[-1].label = "field", key
        for child in node.children:
            self._detail(child, child.key or key, indent)
