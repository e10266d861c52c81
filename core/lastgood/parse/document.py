"""A whole file to blocks, whatever its syntax."""

import re
from codecs import BOM_UTF8
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from lastgood.base import MAX_BYTES, MAX_PARTS, UserError
from lastgood.model.checkpoint import Syntax, SyntaxProblem
from lastgood.parse.blocks import FRONT_MATTER_LEVEL, Block, Kind
from lastgood.parse.markdown import scan
from lastgood.parse.page import Page
from lastgood.vocabulary.labels import Vocabulary
lazy from lastgood.parse.loose import loose_tree
lazy from lastgood.parse.rescan import ScanCache
lazy from lastgood.parse.structured import flatten
lazy from lastgood.parse.syntax_errors import BrokenSyntax
lazy from lastgood.parse.tree import parse

_SYNTAXES = frozendict(
    {".json": Syntax.JSON, ".yaml": Syntax.YAML, ".yml": Syntax.YAML, ".toml": Syntax.TOML}
)
_FRONT_MATTER = rb"(?s)(---|\+\+\+)[ \t]*\r?\n(?=[\w\"#][^\n]*[:=])(.{0,20000}?\n)\1[ \t]*\r?(?:\n|\Z)"


class Document(Struct, frozen=True, kw_only=True):
    blocks: list[Block]
    syntax: Syntax
    problem: SyntaxProblem | None = None


def body_start(data: bytes) -> int:
    return len(BOM_UTF8) if data.startswith(BOM_UTF8) else 0


def front_matter(data: bytes) -> re.Match[bytes] | None:
    start = body_start(data)
    if not data.startswith((b"---", b"+++"), start):
        return None
    return re.compile(_FRONT_MATTER).match(data, start)


def _require_text(data: bytes) -> None:
    if len(data) > MAX_BYTES:
        raise UserError(f"larger than {MAX_BYTES // 1_000_000} MB, which is the limit")
    if data.count(b"\n") > MAX_PARTS:
        raise UserError(f"longer than {MAX_PARTS:,} lines, which is the limit")
    if b"\n" not in data and b"\r" in data.rstrip():
        raise UserError("line 1: its lines end in CR alone; save it with LF or CRLF")
    try:
        data.decode()
        at, cause = data.find(b"\0"), "it holds a NUL byte, as binary and UTF-16 files do"
    except UnicodeDecodeError as error:
        at, cause = error.start, f"byte 0x{data[error.start]:02x} is not valid there"
    if at >= 0:
        line = data.count(b"\n", 0, at) + 1
        raise UserError(f"line {line}: not UTF-8 text: {cause}; save it as UTF-8")


def _text_blocks(data: bytes, words: Vocabulary, scans: ScanCache | None) -> list[Block]:
    fields: list[Block] = []
    start = body_start(data)
    if front := front_matter(data):
        with suppress(UserError):  # then it is no front matter, but text between two rules
            syntax = Syntax.YAML if front[1] == b"---" else Syntax.TOML
            fields = flatten(data[: front.end()], parse(data, *front.span(2), syntax), syntax, words)
            fields.append(Block(kind=Kind.RULE, level=FRONT_MATTER_LEVEL))
            start = front.end()
    return fields + (scans.scan(data, start, words) if scans else scan(Page(data, start, words)))


def parse_document(data: bytes, path: Path, words: Vocabulary, scans: ScanCache | None) -> Document:
    """JSON, YAML or TOML that does not parse is read as text. What is not text raises a UserError."""
    _require_text(data)
    syntax, start = _SYNTAXES.get(path.suffix.lower(), Syntax.TEXT), body_start(data)
    if syntax == Syntax.TEXT:
        return Document(blocks=_text_blocks(data, words, scans), syntax=syntax)
    if not data[start:].strip():
        return Document(blocks=[], syntax=syntax)
    try:
        documents = parse(data, start, len(data), syntax)
    except BrokenSyntax as error:
        blocks = flatten(data, [loose_tree(Page(data, start, words))], syntax, words)
        return Document(blocks=blocks, syntax=Syntax.TEXT, problem=error.problem)
    return Document(blocks=flatten(data, documents, syntax, words), syntax=syntax)
