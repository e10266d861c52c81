"""A list that is written as text, inside one value of JSON, YAML or TOML. Each item is an entry, to be edited alone."""

import json
from collections.abc import Iterator

from lastgood.patterns import pattern
from lastgood.reading.tree import Node

_LIST = pattern(r"(?s)\s*(?:[-*]|1[.)]) .*\n *(?:[-*]|\d+[.)]) ")
_BOXED = pattern(r"(?:- )?\[[ xX]\] \S")
_MARKER = r"(?:[-*]|\d+[.)]) "
_ESCAPED_ITEM = pattern(
    rf'(?:\\[nr])*+((?:{_MARKER})?(?:\[([ xX])\] )?) *+((?:[^\\"]++|(?!(?:\\[nr])++(?:{_MARKER}|"))\\.)++)'
)


def plain_span(data: bytes, node: Node) -> tuple[int, int] | None:
    """Where the lines of such a list stand, if they stand as they are read: in a YAML block or a long TOML string."""
    source = data[node.start : node.end]
    first = source.find(b"\n") + 1
    if source.startswith((b"|", b">")):
        span = first, len(source)
    elif source.startswith((b"'''", b'"""')) and not (source[:first].strip(b"\"'\r\n") or b"\\" in source):
        span = first, len(source) - 3
    else:
        return None
    is_list = node.key and first and _LIST.match(source[span[0] : span[1]].decode())
    return (node.start + span[0], node.start + span[1]) if is_list else None


def escaped_items(data: bytes, node: Node) -> Iterator[tuple[Node, bool | None]]:
    """The items in a string with escapes, such as "1. Port it\\n2. Tag it" or "[x] Port it", and whether each is ticked."""
    if not data.startswith((b'"-', b'"*', b'"1', b'"[', b'"\\n'), node.start) or not (
        _LIST.match(node.text) or _BOXED.match(node.text)
    ):
        return
    source = data[node.start : node.end].decode()
    items, at, offset = [], 1, node.start + 1
    while found := _ESCAPED_ITEM.match(source, at):
        try:
            text = json.loads(f'"{found[3]}"').encode(errors="replace").decode()
        except ValueError:  # an escape that only YAML or TOML has
            return
        marker, start, end = (offset + len(source[at:to].encode()) for to in (found.start(1), *found.span(3)))
        items.append(
            (Node("scalar", start, end, text, key_start=marker), found[2] != " " if found[2] else None)
        )
        at, offset = found.end(), end
    if not source[at:-1].replace("\\n", "").replace("\\r", ""):
        yield from items
