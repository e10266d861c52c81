"""JSON, YAML and TOML as one kind of tree, with the byte span of every value.

The standard parsers decide what is valid and what a value is; the code here only finds where it stands.
"""

import json
import re
from bisect import bisect_right
from collections.abc import Callable
from enum import StrEnum, auto
from itertools import accumulate
lazy import tomllib

from msgspec import Struct, field
lazy import yaml

from lastgood.base import MAX_DEPTH, MAX_PARTS, UserError
from lastgood.model.checkpoint import Syntax
from lastgood.parse.syntax_errors import broken
from lastgood.patterns import pattern

_LONGEST_ALIAS = 2000  # characters
_TOO_DEEP = f"nested more than {MAX_DEPTH} deep, which is the limit"
_TOO_MANY = f"it has more than {MAX_PARTS:,} values, which is the limit"
# To YAML, "Review PR #42 and merge it" ends in a comment. To its writer it does not.
_NUMBER_SIGN = pattern(r" #\d(?:(?!  ?# )[^\r\n])*(?<=\S)")


class NodeKind(StrEnum):
    MAP = auto()
    LIST = auto()
    SCALAR = auto()


class Node(Struct, kw_only=True):
    kind: NodeKind
    start: int
    end: int
    text: str = ""
    key: str = ""
    key_start: int = -1
    alias_of: str = ""  # the text that a YAML alias names
    flow: bool = True  # written in brackets, rather than a line for each part
    children: list[Node] = field(default_factory=list)

    @property
    def outer_start(self) -> int:
        return self.start if self.key_start < 0 else self.key_start


def parse(data: bytes, start: int, end: int, syntax: Syntax) -> list[Node]:
    """The documents in data[start:end]."""
    text = data[start:end].decode()
    try:
        documents = {Syntax.JSON: _json, Syntax.YAML: _yaml, Syntax.TOML: _toml}[syntax](text)
    except RecursionError:
        raise UserError(_TOO_DEEP) from None
    to_bytes = _byte_offsets(text, start)
    pending = [(node, 0) for node in documents]
    for number, (node, depth) in enumerate(pending):
        if number > MAX_PARTS:
            raise UserError(_TOO_MANY)
        if depth > MAX_DEPTH:
            raise UserError(_TOO_DEEP)
        node.start, node.end = to_bytes(node.start), to_bytes(node.end)
        node.key_start = to_bytes(node.key_start) if node.key_start >= 0 else -1
        pending += [(child, depth + 1) for child in node.children]
    return documents


def _byte_offsets(text: str, base: int) -> Callable[[int], int]:
    wide = [] if text.isascii() else [match.start() for match in re.finditer(r"[^\x00-\x7f]", text)]
    extra = list(accumulate((len(text[at].encode()) - 1 for at in wide), initial=base))
    return lambda at: at + extra[bisect_right(wide, at - 1)]


class _Builder:
    """Puts each value into the innermost open list or map."""

    def __init__(self, root: Node) -> None:
        self.root = root
        self.stack = [root]
        self.key: tuple[str, int] | None = None  # the text and place of a key that awaits its value

    @property
    def wants_key(self) -> bool:
        return self.stack[-1].kind == NodeKind.MAP and self.key is None

    def add(self, node: Node) -> None:
        if self.key:
            (node.key, node.key_start), self.key = self.key, None
        self.stack[-1].children.append(node)
        if len(self.stack[-1].children) > MAX_PARTS:
            raise UserError(_TOO_MANY)
        if node.kind != NodeKind.SCALAR:
            self.stack.append(node)
            if len(self.stack) > MAX_DEPTH + 1:
                raise UserError(_TOO_DEEP)

    def open_bracket(self, bracket: str, at: int) -> None:
        self.add(Node(kind=NodeKind.LIST if bracket == "[" else NodeKind.MAP, start=at, end=at + 1))


def _json(text: str) -> list[Node]:
    try:
        json.loads(text, parse_int=str)
    except json.JSONDecodeError as error:
        raise broken(Syntax.JSON, text, error.pos, error.msg.lower().removesuffix(" at")) from None
    tree = _Builder(Node(kind=NodeKind.LIST, start=0, end=0))
    for token in re.finditer(r'"(?:[^"\\]++|\\.)*+"|[\[\]{}]|[^\s,:\[\]{}]+', text):
        word = token[0]
        if word in "]}":
            tree.stack.pop().end = token.end()
        elif word in "[{":
            tree.open_bracket(word, token.start())
        else:
            value = json.loads(word) if word[0] == '"' else word.replace("null", "")
            value = value.encode(errors="replace").decode()  # an escape can spell half a character
            if tree.wants_key:
                tree.key = value, token.start()
            else:
                tree.add(Node(kind=NodeKind.SCALAR, start=token.start(), end=token.end(), text=value))
    return tree.root.children


def _yaml_scalar(text: str, start: int, end: int, value: str, in_brackets: bool) -> Node:
    source = text[start:end]
    end = start + len(source.rstrip())
    if source[:1] == "&" and (anchor := re.match(r"&\S+\s*", source)):
        start = min(end, start + anchor.end())
    if " " in value and value == source and not in_brackets and (more := _NUMBER_SIGN.match(text, end)):
        value, end = value + more[0], more.end()
    return Node(kind=NodeKind.SCALAR, start=start, end=end, text="" if source in ("null", "~") else value)


def _take_yaml_event(tree: _Builder, event: yaml.Event, text: str, anchors: dict[str | None, str]) -> None:
    start, end = (mark.index if mark else 0 for mark in (event.start_mark, event.end_mark))
    alias_of = ""
    match event:
        case yaml.CollectionStartEvent():
            anchors[event.anchor] = ""
            kind = NodeKind.MAP if isinstance(event, yaml.MappingStartEvent) else NodeKind.LIST
            tree.add(Node(kind=kind, start=start, end=end, flow=bool(event.flow_style)))
            return
        case yaml.CollectionEndEvent():
            node = tree.stack.pop()
            node.end = end if node.flow or not node.children else node.children[-1].end
            return
        case yaml.ScalarEvent():
            value = anchors[event.anchor] = event.value
        case yaml.AliasEvent():
            if event.anchor not in anchors:
                cause = f"*{event.anchor} names no anchor; put the text in quotes"
                raise broken(Syntax.YAML, text, start, cause)
            value, alias_of = f"*{event.anchor}", anchors[event.anchor][:_LONGEST_ALIAS]
        case _:
            return
    if tree.wants_key:
        tree.key = value, start
    else:
        node = _yaml_scalar(text, start, end, value, tree.stack[-1].flow)
        node.alias_of = alias_of
        tree.add(node)


def _yaml(text: str) -> list[Node]:
    text = re.sub("(?<=[:-])\xa0", " ", text)  # as pasted from a page
    tree = _Builder(Node(kind=NodeKind.LIST, start=0, end=0))
    anchors: dict[str | None, str] = {}
    try:
        # Events, not objects: an alias stays a name, and so cannot be made to expand.
        for event in yaml.parse(text, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            _take_yaml_event(tree, event, text, anchors)
    except yaml.MarkedYAMLError as error:
        if "nesting depth" in str(error.problem):
            raise UserError(_TOO_DEEP) from None
        mark = error.context_mark if "end of stream" in str(error.problem) else error.problem_mark
        raise broken(Syntax.YAML, text, mark.index if mark else 0, str(error.problem)) from None
    except yaml.YAMLError as error:
        raise broken(Syntax.YAML, text, 0, str(error).splitlines()[0]) from None
    return tree.root.children


_TOML_STRING = r'''"""(?:[^"\\]++|\\.|""?(?!"))*+"{3,5}|\'\'\'.*?\'{3,5}|"(?:[^"\\]++|\\.)*+"|\'[^\']*+\''''
_TOML_KEY = r"""(?:[\w-]++|"(?:[^"\\\n]++|\\.)*+"|'[^'\n]*+'|[ \t.])++"""
_TOML_GAP = pattern(r"(?:[\s,]++|#[^\n]*+)*+")
_TOML_HEADER = pattern(rf"\[\[?({_TOML_KEY})\]\]?")
_TOML_PAIR = pattern(rf"({_TOML_KEY})=[ \t]*")
_TOML_SCALAR = pattern(rf"(?s){_TOML_STRING}|[^,\]}}#\r\n]*[^\s,\]}}#]")


def _take_toml_token(tree: _Builder, text: str, at: int) -> int:
    """Returns the place after it."""
    if tree.wants_key and not tree.stack[-1].flow and (found := _TOML_HEADER.match(text, at)):
        tree.stack, tree.key = [tree.root], (found[1].strip(" \"'"), at)
        tree.add(Node(kind=NodeKind.MAP, start=at, end=found.end(), flow=False))
        del tree.stack[0]  # a table ends where the next one starts
    elif tree.wants_key and (found := _TOML_PAIR.match(text, at)):
        tree.key = found[1].strip(" \t\"'"), at
    elif text[at] in "[{":
        tree.open_bracket(text[at], at)
        return at + 1
    elif found := _TOML_SCALAR.match(text, at):
        value = tomllib.loads(f"v={found[0]}")["v"] if text[at] in "\"'" else found[0]
        tree.add(Node(kind=NodeKind.SCALAR, start=at, end=found.end(), text=value))
    else:
        tree.stack.pop().end = at + 1
        return at + 1
    return found.end()


def _toml(text: str) -> list[Node]:
    try:
        tomllib.loads(text)
    except ValueError as error:  # which a number of thousands of digits raises too
        cause = getattr(error, "msg", str(error)).lower()
        raise broken(Syntax.TOML, text.replace("\r\n", "\n"), getattr(error, "pos", 0), cause) from None
    tree = _Builder(Node(kind=NodeKind.MAP, start=0, end=0, flow=False))
    at = 0
    while (gap := _TOML_GAP.match(text, at)) and gap.end() < len(text):
        at = _take_toml_token(tree, text, gap.end())
        tree.stack[0].end = at
    return [tree.root]
