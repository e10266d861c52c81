"""A JSON, YAML or TOML tree to blocks: keys are labels, list members are items."""

import re
from bisect import bisect_right

from lastgood.model import Syntax
from lastgood.patterns import pattern
from lastgood.reading.blocks import Block, Kind
from lastgood.reading.markdown import Scanner
from lastgood.reading.tree import Node
from lastgood.words.labels import TAGS, Vocabulary

# A record with one of these keys is one entry, and its other keys are that entry's sub-items.
TEXT_KEYS = """title text task action step decision question name description summary what item content approach
    issue claim check command path file note""".split()
_LIST = pattern(r"(?s)(?:[-*]|1[.)]) .*\n(?:[-*]|\d+[.)]) ")
_FINISHED = ("done", "complete", "completed", "closed", "passed", "true")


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
        for document in documents:
            if len(documents) > 1 and self._holds_checkpoint(document):
                self._key(document, "", 0.5)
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
        """To YAML, `- Fix parser: handle empty input` is a map. To its writer it is one sentence."""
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

    def _listed(self, node: Node) -> list[Block]:
        """The items of a list that is written as text, in a YAML block. Each is an entry, to be edited alone."""
        if not (node.key and self.data[node.start : node.start + 1] == b"|" and _LIST.match(node.text)):
            return []
        start = self.data.index(b"\n", node.start) + 1
        blocks = Scanner(
            self.data, start, self.words, node.end, bisect_right(self.newlines, start) + 1
        ).scan()
        return blocks if all(block.kind in ("item", "text") for block in blocks) else []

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
            if listed := self._listed(child):
                self._key(child, child.key, level)
                self.blocks += listed
            elif child.kind == "scalar" and (child.text.strip() or not child.key):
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
            if key in ("status", "state", "done", "passes") and child.kind == "scalar":
                block.ticked = value in _FINISHED
            elif key == "completed" and value in ("true", "false"):
                block.ticked = value == "true"
            if child is not text:
                self._detail(child, child.key, indent + 2)

    def _detail(self, node: Node, key: str, indent: int) -> None:
        if node.kind == "scalar" and node.text.strip():
            self._scalar(node, indent)
            self.blocks[-1].kind, self.blocks[-1].label = "field", key
        for child in node.children:
            self._detail(child, child.key or key, indent)
