"""Ways to write an edit into JSON, YAML or TOML. Comments, order and layout stay as they are."""

import json
import re
from collections.abc import Iterator

from lastgood.edit.prose import line_end, splice
from lastgood.interpret.reader import body_start, front_matter
from lastgood.model.checkpoint import Checkpoint, Entry, Role, Syntax
from lastgood.parse.strings import OPENING
from lastgood.parse.structured import text_of
from lastgood.parse.tree import Node, parse
from lastgood.patterns import pattern
from lastgood.vocabulary.labels import TAGS, Vocabulary

_PLAIN_YAML = pattern(r"(?!(?:true|false|yes|no|on|off|null|y|n)$)[A-Za-z][^:#,\[\]{}\n]*", re.IGNORECASE)


def _quoted(text: str, syntax: Syntax, like: bytes = b'"') -> str:
    """A string literal, in the style of its neighbour where that is safe. JSON's is valid in all three."""
    if text.isprintable():
        if syntax == "yaml" and like not in b"\"'" and _PLAIN_YAML.fullmatch(text):
            return text
        if like == b"'" and syntax != "json" and "'" not in text:
            return f"'{text}'"
    literal = json.dumps(text, ensure_ascii=False)
    return re.sub(
        "[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]", lambda match: f"\\u{ord(match[0]):04x}", literal
    )


def _pair(key: str, value: str, syntax: Syntax) -> str:
    return {"json": f'"{key}": {value}', "toml": f"{key} = {value}"}.get(syntax, f"{key}: {value}")


def _nodes(checkpoint: Checkpoint, syntax: Syntax) -> Iterator[tuple[Node, Node | None]]:
    """Every node with its parent, outermost first."""
    data = checkpoint.data
    front = front_matter(data) if checkpoint.syntax == "text" else None
    documents = parse(data, *(front.span(2) if front else (body_start(data), len(data))), syntax)
    queue: list[tuple[Node, Node | None]] = [(document, None) for document in reversed(documents)]
    for node, parent in queue:
        yield node, parent
        queue += [(child, node) for child in node.children]


def _beside(data: bytes, node: Node, parent: Node, member: str, before: bool) -> bytes:
    """Add a member to a list or a map, next to one that it has."""
    start = node.outer_start
    line_start = max(data.rfind(b"\n", 0, start) + 1, body_start(data))
    margin = data[line_start:start].decode()
    if parent.flow:
        gap, end = ", " if margin.strip() else f",\n{margin}", line_end(data, node.end)
        if before:
            return splice(data, start, start, member + gap)
        if not margin.strip() and (noted := re.match(rb"[ \t]*(,?)[ \t]*#", data[node.end : end])):
            data = splice(
                data, end, end, f"\n{margin}{member}{noted[1].decode()}"
            )  # the comment keeps its line
            return data if noted[1] else splice(data, node.end, node.end, ",")
        return splice(data, node.end, node.end, gap + member)
    margin = margin if parent.kind == "list" else " " * len(margin)
    at = line_start if before else line_end(data, node.end)
    return splice(data, at, at, f"{margin}{member}\n" if before else f"\n{margin}{member}")


def is_inside_string(data: bytes, entry: Entry) -> bool:
    before = data[entry.start : entry.text_start].decode()
    return entry.shape == "item" and bool(before and re.fullmatch(OPENING, before))


def replaced(checkpoint: Checkpoint, entry: Entry, text: str) -> Iterator[bytes]:
    data, source = checkpoint.data, checkpoint.data[entry.text_start : entry.text_end]
    if is_inside_string(data, entry):
        literal = _quoted(text, "json")[1:-1]
        yield splice(data, entry.text_start, entry.text_end, literal)
        yield splice(data, entry.start, entry.text_end, literal)
        return
    if (
        "\n" in text
        and text.replace("\n", "").isprintable()
        and (block := re.match(rb"\|[-+]?(?: [^\n]*)?\r?\n( +)", source))
    ):
        lines = "\n".join(line and block[1].decode() + line for line in text.split("\n"))
        yield splice(data, entry.text_start + block.start(1), entry.text_end, lines)
    header = re.match(rb"[|>][-+\d]*([ \t]+#[^\r\n]*)", source)
    comment = header[1].decode() if header else ""  # of a YAML block
    for like in (data[entry.text_start : entry.text_start + 1], b'"'):
        yield splice(data, entry.text_start, entry.text_end, _quoted(text, entry.syntax, like) + comment)


def inserted(checkpoint: Checkpoint, index: int, text: str, before: bool) -> Iterator[bytes]:
    data, entry = checkpoint.data, checkpoint.entries[index]
    value = _quoted(text, entry.syntax, data[entry.text_start : entry.text_start + 1])
    inside = is_inside_string(data, entry)
    marker = data[entry.start : entry.text_start].decode() if inside else ""
    marker = re.sub(r"\[.\]", "[x]" if entry.role in ("done", "evidence") else "[ ]", marker)
    if inside and not marker.startswith("["):
        marker = marker if before else re.sub(r"\d+", lambda number: str(int(number[0]) + 1), marker)
        item, at = marker + _quoted(text, "json")[1:-1], entry.start if before else entry.end
        gap = "\n" if data[entry.start - 1] == 10 else "\\n"
        yield splice(data, at, at, item + gap if before else gap + item)
    for node, parent in _nodes(checkpoint, entry.syntax):
        if inside and parent and parent.kind == "list" and node.end == entry.end + 1:
            yield _beside(data, node, parent, _quoted(marker + text, "json"), before)
        if parent is None or node.outer_start != entry.start or node.end != entry.end:
            continue
        inner = text_of(node)
        pair = _pair(inner.key, value, entry.syntax) if inner else value
        if inner and entry.syntax == "toml" and not node.flow:  # a [[table]]
            block = f"{data[node.start : line_end(data, node.start)].decode()}\n{pair}"
            at = node.start if before else line_end(data, node.end)
            yield splice(data, at, at, f"{block}\n\n" if before else f"\n\n{block}")
        if parent.kind == "map" and checkpoint.sections[entry.section].label == node.key:
            continue  # a record alone under its key is in no list
        member = f"{{{pair}}}" if inner and (node.flow or parent.kind == "map") else pair
        if parent.kind == "map":
            member = _pair(f"{node.key}-{len(parent.children)}", member, entry.syntax)
        yield _beside(data, node, parent, member, before)


def with_section(
    checkpoint: Checkpoint, role: Role, text: str, words: Vocabulary, as_step: bool
) -> Iterator[bytes]:
    """Fill the role's empty key or add to its list, or add a key to the map that holds the current checkpoint."""
    steps = ("next_step",) if as_step else ("remaining", "later")
    for key in steps if role == "next" else (role,):
        yield from _with_key(checkpoint, role, key, text, words)


def _with_key(checkpoint: Checkpoint, role: Role, key: str, text: str, words: Vocabulary) -> Iterator[bytes]:
    data, syntax = checkpoint.data, checkpoint.syntax
    value = _quoted(text, syntax)
    pair = _pair(key, value if key.startswith(("next", "goal")) else f"[{value}]", syntax)
    nodes = list(_nodes(checkpoint, syntax)) if data[body_start(data) :].strip() else []
    for node, _ in nodes:
        meaning = words.meaning(node.key)
        if TAGS[meaning.tag].role == role and meaning.exact and not node.children and not node.text.strip():
            gap = " " if data[node.start - 1 : node.start] == b":" and syntax == "yaml" else ""
            yield splice(data, node.start, node.end, gap + (f"[{value}]" if node.kind == "list" else value))
    current = {e.start for e in checkpoint.entries if e.current} | {
        s.start for s in checkpoint.sections if s.current
    }
    for node, _ in nodes:
        if node.key == key and node.kind == "list" and node.children and node.outer_start in current:
            yield _beside(data, node.children[-1], node, value, before=False)
    for node, _ in nodes:
        members = [child for child in node.children if child.flow or syntax != "toml"]
        if (
            node.kind == "map"
            and any(child.outer_start in current for child in members)
            and all(child.key != key for child in members)
        ):
            yield _beside(data, members[-1], node, pair, before=False)
        elif node.kind == "map" and any(
            child.key == key and child.outer_start in current for child in members
        ):
            break  # a map inside this one is no place for it
    if syntax == "json" and nodes and not nodes[0][0].children:
        yield splice(data, nodes[0][0].start + 1, nodes[0][0].start + 1, pair)
    if nodes and any(child.key == key for child in nodes[0][0].children):
        return  # a second such key would hide the first from programs
    at = body_start(data) if syntax == "toml" else len(data)
    yield splice(data, at, at, f"{{{pair}}}\n" if syntax == "json" else f"{pair}\n")
