"""An entry as text to read or to edit, and the way from a typed change back to the file's bytes."""

import re
from collections.abc import Callable, Iterator
from itertools import accumulate
lazy import json
lazy from difflib import SequenceMatcher

from msgspec import Struct

from lastgood.edit.lines import Ways, hanging, line_end, newline, opening
from lastgood.model.checkpoint import Checkpoint, Entry, Shape, Syntax
from lastgood.patterns import pattern
lazy from lastgood.edit.merge import differing_parts
lazy from lastgood.edit.records import is_inside_string, quoted
lazy from lastgood.edit.tables import cell, is_in_table

_MARGIN = " \t\xa0>"
_NEW_BLOCK = pattern(r"[-*+•#|<]|```|~~~|\d+[.)] ")
_ESCAPE = pattern(r"(?s)\\u[dD][89abAB]..\\u....|\\u....|\\.|\r\n|.")
_TOKEN = pattern(r"(?s)\w+|.")


class Source(Struct, frozen=True, kw_only=True):
    """A span of a file, and how an editor shows it."""

    start: int
    end: int
    shown: str
    written: list[str]  # for each shown character, what stands in the file
    spellings: list[Callable[[str], str]]  # the ways to write typed text here, plainest first


def _sub_item_lines(checkpoint: Checkpoint, entry: Entry) -> tuple[list[str], str]:
    """The lines below an entry's own text, and the margin that they share."""
    if entry.syntax != Syntax.TEXT or entry.shape not in (Shape.ITEM, Shape.TEXT, Shape.FIELD, Shape.HEADING):
        return [], ""
    lines = checkpoint.data[entry.text_end : entry.end].decode().split("\n")[1:]
    margins = [line.removesuffix(line.lstrip(_MARGIN)) for line in lines if line.strip(" >\r")]
    margin = min(margins, key=len, default="")
    is_quoted = ">" in opening(checkpoint, entry)[0]
    return lines, margin if is_quoted else margin.partition(">")[0]


def body(checkpoint: Checkpoint, index: int | None) -> str:
    """An entry's text, then its sub-items."""
    if index is None:
        return ""
    entry = checkpoint.entries[index]
    lines, margin = _sub_item_lines(checkpoint, entry)
    return "\n".join([entry.text, *(line[len(margin) :].rstrip() for line in lines)])


def editable_text(checkpoint: Checkpoint, index: int) -> str:
    """An entry and its sub-items as the file spells them, with its hard-wrapped lines joined."""
    source = source_of(checkpoint, index)
    return source.shown if source else body(checkpoint, index)


def source_of(checkpoint: Checkpoint, index: int, with_sub_items: bool = True) -> Source | None:
    """None where what an entry says cannot be matched with its bytes."""
    entry = checkpoint.entries[index]
    if entry.syntax != Syntax.TEXT:
        return _literal(checkpoint.data, entry)
    if is_in_table(checkpoint.data, entry):
        return _cells(checkpoint.data, entry)
    return _prose(checkpoint, entry, with_sub_items)


def _source(start: int, pieces: list[tuple[str, str]], spellings: list[Callable[[str], str]]) -> Source:
    """From pairs of what is shown and what is written. Where they differ, the first character stands for it all."""
    written: list[str] = []
    for shown, text in pieces:
        written += list(text) if shown == text else [text, *[""] * (len(shown) - 1)]
    end = start + len("".join(written).encode())
    shown = "".join(shown for shown, _ in pieces)
    return Source(start=start, end=end, shown=shown, written=written, spellings=spellings)


def _lines(text: str, margin: str, flows: bool) -> Iterator[tuple[str, str]]:
    """Lines without their margin. Where they flow, a break inside a paragraph is shown as a space."""
    parts = re.split(rf"([ \t]*\r?\n{margin})", text)
    yield parts[0], parts[0]
    for above, gap, line in zip(parts[0::2], parts[1::2], parts[2::2], strict=False):
        is_hard_break = gap.startswith("  ") or above.endswith("\\")
        is_wrap = flows and above and line and not is_hard_break and not _NEW_BLOCK.match(line)
        yield " " if is_wrap else "\n", gap
        yield line, line


def _prose(checkpoint: Checkpoint, entry: Entry, with_sub_items: bool) -> Source:
    data, (indent, marker, _) = checkpoint.data, opening(checkpoint, entry)
    is_code = entry.shape == Shape.CODE
    start, end = entry.text_start, entry.text_end
    if entry.shape == Shape.COMMENT:
        inner = re.match(rb"(?s)\s*(?:<!--)?\s*(.*?)\s*(?:-->\s*)?$", data[start : entry.end])
        start, end = (start + at for at in inner.span(1)) if inner else (start, end)
    margin = indent if is_code else hanging(indent, marker)
    own_margin = f"(?:{indent})?" if is_code else f"[{_MARGIN}]*"
    pieces = list(_lines(data[start:end].decode(), own_margin, flows=not is_code))
    lines, shared = _sub_item_lines(checkpoint, entry)
    if with_sub_items and lines and not data[end : line_end(data, end)].strip():
        margin = shared
        pieces += _lines(data[end : entry.end].decode(), f"(?:{shared})?", flows=False)
    line_break = newline(data, start) + margin

    def as_typed(text: str) -> str:
        return text.replace("\n", line_break)

    def escaped(text: str) -> str:
        """So that no line, not even the first, opens a heading or the like."""
        return as_typed(re.sub(r"(^|\n *)(?=[^\w\s])", r"\1\\", re.sub(r"\n\s*\n", "\n", text)))

    return _source(start, pieces, [as_typed] if is_code else [as_typed, escaped])


def _cells(data: bytes, entry: Entry) -> Source:
    """A row from its first filled cell to its last."""
    row = data[entry.text_start : entry.text_end].decode()
    inner = re.sub(r"(?:\s|(?<!\\)\|)+$", "", row.lstrip("| \t"))
    start = entry.text_start + len(row) - len(row.lstrip("| \t"))
    pieces = [("\n" if part == "<br>" else part, part) for part in re.split("(<br>)", inner)]
    return _source(start, pieces, [cell])


def _literal(data: bytes, entry: Entry) -> Source | None:
    """A string of JSON, YAML or TOML."""
    literal = data[entry.text_start : entry.text_end].decode()
    found = re.match(r"""(?s)(\"{3}\s*|'{3}\s*|["']|[|>][^\n]*\n\s*|)(.*)""", literal)
    assert found  # both parts may be empty
    is_inside = is_inside_string(data, entry)
    quote = "" if is_inside else found[1]
    inner = literal.removeprefix(quote).removesuffix(quote.strip()).rstrip()
    start = entry.text_start + len(quote.encode())
    if is_inside or quote.startswith('"'):
        pieces = [(_unescaped(part), part) for part in _ESCAPE.findall(inner)]
        if "".join(shown for shown, _ in pieces) == entry.text:
            return _source(start, pieces, [lambda text: quoted(text, Syntax.JSON)[1:-1]])
    shown_parts, parts = re.split(r"(\s+)", entry.text), re.split(r"(\s+)", inner)
    if shown_parts[::2] != parts[::2]:
        return None
    line_break = newline(data, start) + quote.partition("\n")[2]
    return _source(
        start, list(zip(shown_parts, parts, strict=True)), [lambda text: text.replace("\n", line_break)]
    )


def _unescaped(part: str) -> str:
    try:
        return str(json.loads(f'"{part}"', strict=False)).replace("\r\n", "\n")
    except ValueError:  # a quote in a long string, or an escape that only YAML or TOML has
        return part


def _changes(old: str, new: str) -> Iterator[tuple[int, int, str]]:
    """Each span of the old text that was typed over, with what was typed. Words are compared whole."""
    head, old, new = differing_parts(old, new)
    old_words, new_words = _TOKEN.findall(old), _TOKEN.findall(new)
    offsets = list(accumulate(map(len, old_words), initial=head))
    for tag, start, end, first, last in SequenceMatcher(None, old_words, new_words).get_opcodes():
        if tag != "equal":
            yield offsets[start], offsets[end], "".join(new_words[first:last])


def retyped(data: bytes, source: Source, typed: str) -> Ways:
    """The file with a span changed so as to show `typed`. What was not typed over keeps its bytes."""
    changes = list(_changes(source.shown, typed))
    for spell in source.spellings:
        parts, at = [], 0
        for start, end, text in changes:
            parts += [*source.written[at:start], spell(text)]
            at = end
        yield data[: source.start] + "".join([*parts, *source.written[at:]]).encode() + data[source.end :]
