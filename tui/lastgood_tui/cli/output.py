"""Plain output: coloured on a terminal, plain in a pipe, and always safe to show."""

import os
import sys
from collections.abc import Iterable, Sequence
from typing import Any
lazy from unicodedata import combining, east_asian_width

import msgspec

from lastgood.model.base import UserError
from lastgood.secrets.redact import redact

type Cell = tuple[str, str]  # a text and its style

_CODES = {
    "error": "1;31",
    "warning": "33",
    "hint": "2",
    "muted": "2",
    "ok": "32",
    "bold": "1",
    "accent": "36",
}
_CODES |= {"blocked": "1;31", "check": "33", "ready": "32", "added": "32", "removed": "31"}


def paint(text: str, style: str = "") -> str:
    text = redact(text)
    coloured = (
        style and sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    )
    return f"\x1b[{_CODES[style]}m{text}\x1b[0m" if coloured and text else text


def note(text: str) -> None:
    sys.stdout.flush()
    print(redact(text), file=sys.stderr)


def _redacted(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _redacted(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_redacted(item) for item in value]
    return redact(value) if isinstance(value, str) else value


def print_json(value: Any) -> None:
    print(msgspec.json.format(msgspec.json.encode(_redacted(value)), indent=2).decode())


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(2 if east_asian_width(character) in "WF" else not combining(character) for character in text)


def print_table(rows: Iterable[Sequence[Cell]]) -> None:
    """Rows of cells, each a text and a style, in aligned columns."""
    table = [[(redact(text).replace("\n", " "), style) for text, style in row] for row in rows]
    widths = [max(_width(text) for text, _ in column) for column in zip(*table, strict=True)]
    for row in table:
        cells = (
            paint(text, style) + " " * (width - _width(text))
            for (text, style), width in zip(row, widths, strict=True)
            if width
        )
        print("  ".join(cells).rstrip())


def ask(question: str) -> str:
    print(redact(question), end=" ", file=sys.stderr, flush=True)
    answer = sys.stdin.readline()
    if not (sys.stdin.isatty() and answer):
        print(file=sys.stderr)  # no Enter was echoed
    return answer.strip().lower()


def confirm(question: str, yes: bool) -> None:
    if yes:
        return
    sys.stdout.flush()
    answer = ask(f"{question} [y/N]")
    if answer not in ("y", "yes"):
        raise UserError(
            "nothing was done"
            + ("" if answer or sys.stdin.isatty() else "; pass --yes to go ahead without being asked")
        )
