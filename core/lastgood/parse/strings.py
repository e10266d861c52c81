"""A list that is written as text, inside one value of JSON, YAML or TOML. Each item is an entry, to be edited alone."""

import json
import re
from collections.abc import Iterator

from lastgood.parse.tree import Node, NodeKind
from lastgood.patterns import pattern

_LIST = pattern(r"(?s)\s*(?:[-*]|1[.)]) .*\n *(?:[-*]|\d+[.)]) ")
_BOXED = pattern(r"(?:- )?\[[ xX]\] \S")
_MARKER, _BREAKS = r"(?:[-*]|\d+[.)]) ", r"(?:\\[nr]|[\r\n])"
OPENING = rf"((?:{_MARKER})?(?:\[([ xX])\] )?) *+"
_ESCAPED_ITEM = pattern(rf"(?s){_BREAKS}*+{OPENING}((?:[^\\\r\n]++|{_BREAKS}++(?!{_MARKER}|\Z)|\\[^nr])++)")


def is_list(text: str) -> bool:
    return bool(_LIST.match(text) or _BOXED.match(text))


def plain_span(data: bytes, node: Node) -> tuple[int, int] | None:
    """Where the lines of such a list stand, if they stand as they are read: in a YAML block or a literal TOML string."""
    source = data[node.start : node.end]
    first = source.find(b"\n") + 1
    if source.startswith((b"|", b">")):
        span = first, len(source)
    elif source[:first].rstrip() == b"'''":
        span = first, len(source) - 3
    else:
        return None
    is_listed = node.key and first and _LIST.match(source[span[0] : span[1]].decode())
    return (node.start + span[0], node.start + span[1]) if is_listed else None


def _unescaped(source: str) -> str:
    quoted = re.sub(r'\\.|"', lambda found: '\\"' if found[0] == '"' else found[0], source)
    text: str = json.loads(f'"{quoted}"', strict=False)
    return text.encode(errors="replace").decode()


def escaped_items(data: bytes, node: Node) -> Iterator[tuple[Node, str]]:
    """The items in a string with escapes, such as "1. Port it\\n2. Tag it" or "[x] Port it", each with its checkbox."""
    if not (data.startswith(b'"', node.start) and is_list(node.text)):
        return
    quotes = 3 if data.startswith(b'"""', node.start) else 1
    source = data[node.start + quotes : node.end - quotes].decode()
    items, at, offset = [], 0, node.start + quotes
    while (found := _ESCAPED_ITEM.match(source, at)) and found[1]:
        try:
            text = _unescaped(found[3])
        except ValueError:  # an escape that only YAML or TOML has
            return
        marker, start, end = (offset + len(source[at:to].encode()) for to in (found.start(1), *found.span(3)))
        items.append(
            (Node(kind=NodeKind.SCALAR, start=start, end=end, text=text, key_start=marker), found[2] or "")
        )
        at, offset = found.end(), end
    if re.fullmatch(f"{_BREAKS}*+", source[at:]):
        yield from items
