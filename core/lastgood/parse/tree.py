"""JSON, YAML and TOML as one kind of tree, with the byte span of every value.

The standard parsers decide what is valid and what a value is; the code here only finds where it stands.
"""

import json
import re
from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate
from typing import Literal

from msgspec import Struct, field

from lastgood.model.base import MAX_DEPTH, MAX_PARTS, UserError
from lastgood.model.checkpoint import Syntax
from lastgood.parse.syntax_errors import broken
from lastgood.patterns import pattern

_TOO_DEEP = f"nested more than {MAX_DEPTH} deep, which is the limit"
_TOO_MANY = f"it has more than {MAX_PARTS:,} values, which is the limit"
# To YAML, "Review PR #42 and merge it" ends in a comment. To its writer it does not.
_NUMBER_SIGN = pattern(r" #\d(?:(?!  ?# )[^\r\n])*(?<=\S)")


class Node(Struct):
    kind: Literal["map", "list", "scalar"]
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
        documents = {"json": _json, "yaml": _yaml, "toml": _toml}[syntax](text)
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


def _attach(stack: list[Node], node: Node, keys: list[tuple[str, int]]) -> None:
    if keys:
        node.key, node.key_start = keys.pop()
    stack[-1].children.append(node)
    if len(stack[-1].children) > MAX_PARTS:
        raise UserError(_TOO_MANY)
    if node.kind != "scalar":
        stack.append(node)
        if len(stack) > MAX_DEPTH + 1:
            raise UserError(_TOO_DEEP)


def _json(text: str) -> list[Node]:
    try:
        json.loads(text, parse_int=str)
    except json.JSONDecodeError as error:
        raise broken("JSON", text, error.pos, error.msg.lower().removesuffix(" at")) from None
    stack = [Node("list", 0, 0)]
    keys: list[tuple[str, int]] = []
    for token in re.finditer(r'"(?:[^"\\]++|\\.)*+"|[\[\]{}]|[^\s,:\[\]{}]+', text):
        word = token[0]
        if word in "]}":
            stack.pop().end = token.end()
        elif word in "[{":
            _attach(stack, Node("list" if word == "[" else "map", *token.span()), keys)
        else:
            value = json.loads(word) if word[0] == '"' else "" if word == "null" else word
            value = value.encode(errors="replace").decode()  # an escape can spell half a character
            if stack[-1].kind == "map" and not keys:
                keys.append((value, token.start()))
            else:
                _attach(stack, Node("scalar", *token.span(), value), keys)
    return stack[0].children


def _yaml(text: str) -> list[Node]:
    import yaml

    text = re.sub("(?<=[:-])\xa0", " ", text)  # as pasted from a page
    anchors: dict[str | None, str] = {}
    stack = [Node("list", 0, 0)]
    keys: list[tuple[str, int]] = []
    try:
        # Events, not objects: an alias stays a name, and so cannot be made to expand.
        for event in yaml.parse(text, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            start, end = (mark.index if mark else 0 for mark in (event.start_mark, event.end_mark))
            if isinstance(event, yaml.AliasEvent) and event.anchor not in anchors:
                raise broken("YAML", text, start, f"*{event.anchor} names no anchor; put the text in quotes")
            if not isinstance(event, yaml.AliasEvent):
                anchors[getattr(event, "anchor", None)] = getattr(event, "value", "")
            if isinstance(event, yaml.CollectionStartEvent):
                kind: Literal["map", "list"] = "map" if isinstance(event, yaml.MappingStartEvent) else "list"
                _attach(stack, Node(kind, start, end, flow=bool(event.flow_style)), keys)
            elif isinstance(event, yaml.CollectionEndEvent):
                node = stack.pop()
                node.end = end if node.flow or not node.children else node.children[-1].end
            elif isinstance(event, yaml.ScalarEvent | yaml.AliasEvent):
                value = event.value if isinstance(event, yaml.ScalarEvent) else f"*{event.anchor}"
                source = text[start:end]
                if stack[-1].kind == "map" and not keys:
                    keys.append((value, start))
                    continue
                end = start + len(source.rstrip())
                if source[:1] == "&" and (anchor := re.match(r"&\S+\s*", source)):
                    start = min(end, start + anchor.end())
                if (
                    " " in value
                    and value == source
                    and not stack[-1].flow
                    and (more := _NUMBER_SIGN.match(text, end))
                ):
                    value, end = value + more[0], more.end()
                node = Node("scalar", start, end, "" if source in ("null", "~") else value)
                node.alias_of = anchors[event.anchor][:2000] if isinstance(event, yaml.AliasEvent) else ""
                _attach(stack, node, keys)
    except yaml.MarkedYAMLError as error:
        if "nesting depth" in str(error.problem):
            raise UserError(_TOO_DEEP) from None
        mark = error.context_mark if "end of stream" in str(error.problem) else error.problem_mark
        raise broken("YAML", text, mark.index if mark else 0, str(error.problem)) from None
    except yaml.YAMLError as error:
        raise broken("YAML", text, 0, str(error).splitlines()[0]) from None
    return stack[0].children


_TOML_STRING = r'''"""(?:[^"\\]++|\\.|""?(?!"))*+"{3,5}|\'\'\'.*?\'{3,5}|"(?:[^"\\]++|\\.)*+"|\'[^\']*+\''''
_TOML_KEY = r"""(?:[\w-]++|"(?:[^"\\\n]++|\\.)*+"|'[^'\n]*+'|[ \t.])++"""


def _toml(text: str) -> list[Node]:
    import tomllib

    try:
        tomllib.loads(text)
    except ValueError as error:
        cause, _, place = str(error).partition(" (at ")
        line, column = map(int, re.findall(r"\d+", place)) if "line" in place else (len(text), 1)
        at = sum(len(one) + 1 for one in text.split("\n")[: line - 1]) + column - 1
        raise broken("TOML", text, at, cause.lower()) from None
    gap = re.compile(r"(?:[\s,]++|#[^\n]*+)*+")
    header = re.compile(rf"\[\[?({_TOML_KEY})\]\]?")
    pair = re.compile(rf"({_TOML_KEY})=[ \t]*")
    scalar = re.compile(rf"{_TOML_STRING}|[^,\]}}#\r\n]*[^\s,\]}}#]", re.DOTALL)
    root = Node("map", 0, 0, flow=False)
    stack, at = [root], 0
    keys: list[tuple[str, int]] = []
    while (at := (gap.match(text, at) or scalar).end()) < len(text):  # type: ignore[union-attr]
        inside = stack[-1]
        if inside.kind == "map" and not inside.flow and not keys and (found := header.match(text, at)):
            table = Node("map", *found.span(), key=found[1].strip(" \"'"), key_start=at, flow=False)
            root.children.append(table)
            stack, at = [table], found.end()
        elif text[at] in "]}":
            stack.pop().end = at = at + 1
        elif inside.kind == "map" and not keys and (found := pair.match(text, at)):
            keys.append((found[1].strip(" \t\"'"), at))
            at = found.end()
        elif text[at] in "[{":
            _attach(stack, Node("list" if text[at] == "[" else "map", at, at := at + 1), keys)
        elif found := scalar.match(text, at):
            value = tomllib.loads(f"v={found[0]}")["v"] if text[at] in "\"'" else found[0]
            _attach(stack, Node("scalar", at, at := found.end(), value), keys)
        stack[0].end = at
    return [root]
