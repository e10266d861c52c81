"""Ways to write an edit into JSON, YAML or TOML. Comments, order and layout stay as they are."""

import json
import re
from collections.abc import Iterator

from lastgood.edit.lines import Ways, line_end, line_start, making_room, next_marker, splice
from lastgood.model.checkpoint import Checkpoint, Entry, Role, Shape, Syntax, Tag
from lastgood.parse.document import body_start, front_matter
from lastgood.parse.strings import OPENING
from lastgood.parse.structured import text_of
from lastgood.parse.tree import Node, NodeKind, parse
from lastgood.patterns import pattern
from lastgood.vocabulary.labels import TAGS, Vocabulary

_PLAIN_YAML = pattern(r"(?i)(?!(?:true|false|yes|no|on|off|null|y|n)$)[A-Za-z][^:#,\[\]{}\n]*")
_INVISIBLE = pattern("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
# What a new task takes over from its neighbour, so that the file's tool sees it, and in the right order.
_STATE_KEYS, _RANK_KEYS = ("status", "state", "done", "passes", "completed"), ("priority", "order")
_STEP_KEYS = ("next_step", "next_action")
_LATER_KEYS = ("remaining", "later", "backlog")


def quoted(text: str, syntax: Syntax, like: bytes = b'"') -> str:
    """A string literal, in the style of its neighbour where that is safe. JSON's is valid in all three."""
    if text.isprintable():
        if syntax == Syntax.YAML and like not in b"\"'" and _PLAIN_YAML.fullmatch(text):
            return text
        if like == b"'" and syntax != Syntax.JSON and "'" not in text:
            return f"'{text}'"
    return _INVISIBLE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(text, ensure_ascii=False))


def _pair(key: str, value: str, syntax: Syntax) -> str:
    if syntax == Syntax.JSON:
        return f"{quoted(key, syntax)}: {value}"
    return f"{key} = {value}" if syntax == Syntax.TOML else f"{key}: {value}"


def _nodes(checkpoint: Checkpoint, syntax: Syntax) -> list[tuple[Node, Node | None]]:
    """Every node with its parent, outermost first."""
    data = checkpoint.data
    front = front_matter(data) if checkpoint.syntax == Syntax.TEXT else None
    start, end = front.span(2) if front else (body_start(data), len(data))
    documents = parse(data, start, end, syntax) if data[start:end].strip() else []
    nodes: list[tuple[Node, Node | None]] = [(document, None) for document in reversed(documents)]
    for node, _ in nodes:
        nodes += [(child, node) for child in node.children]
    return nodes


def _place_of(checkpoint: Checkpoint, entry: Entry) -> Iterator[tuple[Node, Node]]:
    """An entry's node and that node's parent, if it is a whole value."""
    for node, parent in _nodes(checkpoint, entry.syntax):
        if parent and (node.outer_start, node.end) == (entry.start, entry.end):
            yield node, parent


def _margin(data: bytes, at: int) -> str:
    return data[line_start(data, at) : at].decode()


def _beside(data: bytes, node: Node, parent: Node, member: str, is_before: bool) -> bytes:
    """Add a member to a list or a map, next to one that it has."""
    start, end, margin = node.outer_start, line_end(data, node.end), _margin(data, node.outer_start)
    if not parent.flow:
        line = (margin if parent.kind == NodeKind.LIST else " " * len(margin)) + member
        at = line_start(data, start) if is_before else end
        return splice(data, at, at, f"{line}\n" if is_before else f"\n{line}")
    gap = ", " if margin.strip() else f",\n{margin}"
    if is_before:
        return splice(data, start, start, member + gap)
    comment = re.match(rb"[ \t]*(,?)[ \t]*#", data[node.end : end])
    if margin.strip() or not comment:
        return splice(data, node.end, node.end, gap + member)
    data = splice(data, end, end, f"\n{margin}{member}{comment[1].decode()}")  # the comment keeps its line
    return data if comment[1] else splice(data, node.end, node.end, ",")


def is_inside_string(data: bytes, entry: Entry) -> bool:
    """Whether an entry is an item of a list that is written inside one string."""
    before = data[entry.start : entry.text_start].decode()
    return entry.shape == Shape.ITEM and bool(before and re.fullmatch(OPENING, before))


def replaced(checkpoint: Checkpoint, entry: Entry, text: str) -> Ways:
    data, start, end = checkpoint.data, entry.text_start, entry.text_end
    if is_inside_string(data, entry):
        yield splice(data, start, end, quoted(text, Syntax.JSON)[1:-1])
        return
    block = re.match(rb"[|>][-+\d]*([ \t]+#[^\r\n]*)", data[start:end])
    comment = block[1].decode() if block else ""
    for like in (data[start : start + 1], b'"'):
        yield splice(data, start, end, quoted(text, entry.syntax, like) + comment)


def _new_id(node: Node, parent: Node, syntax: Syntax, data: bytes) -> str:
    """An id like this one, numbered after all the others."""
    taken = [child.text for record in parent.children for child in record.children if child.key == node.key]
    numbered = re.fullmatch(r"(.*?)(\d*)", node.text, re.DOTALL)
    assert numbered  # both parts may be empty
    highest = max((int(found[0]) for one in taken if (found := re.search(r"\d+$", one))), default=0)
    name = f"{numbered[1] if numbered[2] else 'step-'}{highest + 1:0{len(numbered[2])}}"
    first = data[node.start : node.start + 1]
    return name if first.isdigit() else quoted(name, syntax, first)


def _task_value(data: bytes, child: Node, parent: Node, syntax: Syntax, is_before: bool) -> str:
    """What a new task has under one of its neighbour's keys, if anything."""
    key, source = child.key.lower(), data[child.start : child.end].decode()
    if child.kind != NodeKind.SCALAR:
        return ""
    if key == "id":
        return _new_id(child, parent, syntax, data)
    if key in _STATE_KEYS and not is_before:
        return "false" if source in ("true", "false") else quoted("pending", syntax, source[:1].encode())
    return source if key in _STATE_KEYS + _RANK_KEYS else ""


def _record_like(data: bytes, node: Node, parent: Node, values: list[str], syntax: Syntax) -> str:
    """A record with these values under this one's keys."""
    pairs = [
        _pair(child.key, value, syntax) for child, value in zip(node.children, values, strict=True) if value
    ]
    inner = _margin(data, node.children[0].outer_start)
    if node.flow and not inner.strip():
        lines = ",\n".join(inner + pair for pair in pairs)
        return f"{{\n{lines}\n{_margin(data, node.end - 1)}}}"
    if node.flow or (parent.kind == NodeKind.MAP and syntax == Syntax.YAML):
        return f"{{{', '.join(pairs)}}}"
    return f"\n{' ' * len(inner)}".join(pairs)


def _beside_in_string(checkpoint: Checkpoint, index: int, role: Role, text: str, is_before: bool) -> Ways:
    data, entry = checkpoint.data, checkpoint.entries[index]
    box = "[x]" if role in (Role.DONE, Role.EVIDENCE) else "[ ]"
    marker = re.sub(r"\[.\]", box, data[entry.start : entry.text_start].decode())
    marker = marker if is_before else next_marker(marker)
    if not marker.startswith("["):
        item, at = marker + quoted(text, Syntax.JSON)[1:-1], entry.start if is_before else entry.end
        gap = "\n" if data.startswith(b"\n", entry.start - 1) else "\\n"
        yield splice(
            making_room(checkpoint, index, is_before), at, at, item + gap if is_before else gap + item
        )
    for node, parent in _nodes(checkpoint, entry.syntax):
        if parent and parent.kind == NodeKind.LIST and node.end == entry.end + 1:
            yield _beside(data, node, parent, quoted(marker + text, Syntax.JSON), is_before)


def beside(checkpoint: Checkpoint, index: int, role: Role, text: str, is_before: bool) -> Ways:
    """A new member of the list that an entry is in."""
    data, entry = checkpoint.data, checkpoint.entries[index]
    if is_inside_string(data, entry):
        yield from _beside_in_string(checkpoint, index, role, text, is_before)
        return
    value = quoted(text, entry.syntax, data[entry.text_start : entry.text_start + 1])
    for node, parent in _place_of(checkpoint, entry):
        is_table = entry.syntax == Syntax.TOML and data.startswith(b"[[", node.start) and not node.flow
        is_alone = entry.shape == Shape.FIELD or checkpoint.sections[entry.section].label == node.key
        if parent.kind == NodeKind.MAP and is_alone and not is_table:
            continue  # a value alone under its key is in no list
        member = value
        if own := text_of(node):
            values = [
                _task_value(data, child, parent, entry.syntax, is_before) if role == Role.NEXT else ""
                for child in node.children
            ]
            values[node.children.index(own)] = value
            member = _record_like(data, node, parent, values, entry.syntax)
        if is_table:
            table = f"{data[node.start : line_end(data, node.start)].decode()}\n{member}"
            at = node.start if is_before else line_end(data, node.end)
            yield splice(data, at, at, f"{table}\n\n" if is_before else f"\n\n{table}")
        else:
            key = f"{node.key}-{len(parent.children)}"
            member = _pair(key, member, entry.syntax) if parent.kind == NodeKind.MAP else member
            yield _beside(data, node, parent, member, is_before)


def _taking_key(data: bytes, node: Node, parent: Node, value: str, syntax: Syntax) -> Ways:
    """A value under a node's key. The node's own value gets a key for later steps."""
    margin, taken = _margin(data, node.outer_start), {child.key for child in parent.children}
    gap = f",\n{margin}" if parent.flow else f"\n{' ' * len(margin)}"
    if parent.flow and margin.strip():
        gap = ", "
    separator = re.match(rb"[^\n:=]*[:=]", data[node.outer_start : node.start])
    for key in (key for key in _LATER_KEYS if key not in taken):
        if separator:
            at = node.outer_start + separator.end()
            yield splice(data, at, at, f" {value}{gap}{_pair(key, '', syntax).rstrip()}")
        elif text := text_of(node):  # a TOML table, which has its key in a header
            at = line_end(data, node.start)
            yield splice(data, at, at, f"\n{_pair(text.key, value, syntax)}\n\n[{key}]")


def under_its_key(checkpoint: Checkpoint, entry: Entry, text: str) -> Ways:
    """The text takes over the key that an entry stands under."""
    label = checkpoint.sections[entry.section].label
    for node, parent in reversed(_nodes(checkpoint, entry.syntax)) if entry.syntax != Syntax.TEXT else ():
        if parent and node.key == label and node.outer_start <= entry.start < node.end:
            yield from _taking_key(checkpoint.data, node, parent, quoted(text, entry.syntax), entry.syntax)


def _in_empty_key(checkpoint: Checkpoint, role: Role, value: str, words: Vocabulary) -> Ways:
    """Under the role's key, where that holds nothing. Setting a step removes no bytes, not even a `null`."""
    data, syntax = checkpoint.data, checkpoint.syntax
    for node, parent in _nodes(checkpoint, syntax):
        meaning = words.meaning(node.key)
        is_for_role = meaning.exact and TAGS[meaning.tag].role == role and meaning.tag != Tag.RESUME
        if not (parent and is_for_role) or node.children or node.text.strip() or node.key.count("_") > 1:
            continue
        source = data[node.start : node.end]
        if node.kind == NodeKind.LIST:
            yield splice(data, node.start + 1, node.start + 1, value)
        elif role != Role.NEXT or source in (b"", b'""'):
            gap = " " if syntax == Syntax.YAML and data.startswith(b":", node.start - 1) else ""
            yield splice(data, node.start, node.end, gap + value)
        else:
            yield from _taking_key(data, node, parent, value, syntax)


def without(checkpoint: Checkpoint, entry: Entry) -> Ways:
    """Without a member of a list."""
    data = checkpoint.data
    for node, parent in _place_of(checkpoint, entry):
        if parent.kind != NodeKind.LIST:
            continue
        above, below = data[: node.start], data[node.end :]
        if parent.flow and (comma := re.match(rb"\s*,\s*", below)):
            yield above + below[comma.end() :]
        elif parent.flow:
            yield re.sub(rb",\s*\Z", b"", above) + below
        else:
            rest = b"" if not below.partition(b"\n")[0].strip() else below.partition(b"\n")[0] + b"\n"
            yield data[: line_start(data, node.start)] + rest + below.partition(b"\n")[2]


def with_section(checkpoint: Checkpoint, role: Role, text: str, words: Vocabulary, is_step: bool) -> Ways:
    """Fill the role's empty key, add to its list, or add a key to the map that holds the current checkpoint."""
    syntax, value = checkpoint.syntax, quoted(text, checkpoint.syntax)
    yield from _in_empty_key(checkpoint, role, value, words)
    nodes, keys = [node for node, _ in _nodes(checkpoint, syntax)], _STEP_KEYS if is_step else _LATER_KEYS
    top_keys = {child.key for node in nodes[:1] for child in node.children}
    for key in keys if role == Role.NEXT else (str(role),):
        pair = _pair(key, value if key in (*_STEP_KEYS, Role.GOAL) else f"[{value}]", syntax)
        yield from _in_current_map(checkpoint, nodes, key, value, pair)
        if key not in top_keys:  # a second one would hide the first
            yield _at_top(checkpoint, nodes, pair)


def _current_starts(checkpoint: Checkpoint) -> set[int]:
    """Where the entries and sections begin that are not of an earlier checkpoint of a log."""
    entries = {entry.start for entry in checkpoint.entries if entry.current}
    return entries | {section.start for section in checkpoint.sections if section.current}


def _in_current_map(checkpoint: Checkpoint, nodes: list[Node], key: str, value: str, pair: str) -> Ways:
    current = _current_starts(checkpoint)
    for node in nodes:
        if node.key == key and node.kind == NodeKind.LIST and node.children and node.outer_start in current:
            yield _beside(checkpoint.data, node.children[-1], node, value, is_before=False)
    for node in (node for node in nodes if node.kind == NodeKind.MAP):
        members = [child for child in node.children if child.flow or checkpoint.syntax != Syntax.TOML]
        current_keys = {child.key for child in members if child.outer_start in current}
        if key in current_keys or node.key == key:
            break  # a map inside this one is no place for it
        if current_keys and all(child.key != key for child in members):
            yield _beside(checkpoint.data, members[-1], node, pair, is_before=False)


def _at_top(checkpoint: Checkpoint, nodes: list[Node], pair: str) -> bytes:
    data, top, end = checkpoint.data, body_start(checkpoint.data), len(checkpoint.data)
    if checkpoint.syntax == Syntax.TOML:
        return splice(data, top, top, f"{pair}\n")
    if checkpoint.syntax == Syntax.YAML:
        return splice(data, end, end, f"{pair}\n" if data[-1:] in b"\n" else f"\n{pair}")
    if not nodes:
        return splice(data, end, end, f"{{{pair}}}\n")
    root = nodes[0]
    member = pair if root.kind == NodeKind.MAP else f"{{{pair}}}"
    if root.children:
        return _beside(data, root.children[0], root, member, is_before=True)
    return splice(data, root.start + 1, root.start + 1, member)
