"""Plain output: coloured on a terminal, plain in a pipe, and always safe to show."""

import os
import sys
from collections.abc import Iterable, Sequence
from typing import Any
lazy from unicodedata import combining, east_asian_width

import msgspec

from lastgood.base import UserError
from lastgood.secrets.redact import redact

type Cell = tuple[str, str]  # a text and its style

_CODES = frozendict(
    dict.fromkeys(("error", "blocked"), "1;31")
    | dict.fromkeys(("warning", "check"), "33")
    | dict.fromkeys(("hint", "muted"), "2")
    | dict.fromkeys(("ok", "ready", "added"), "32")
    | {"removed": "31", "bold": "1", "accent": "36"}
)


def _has_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def paint(text: str, style: str = "") -> str:
    text = redact(text)
    return f"\x1b[{_CODES[style]}m{text}\x1b[0m" if text and style and _has_colour() else text


def say(text: str, style: str = "") -> None:
    print(paint(text, style))


def note(text: str) -> None:
    sys.stdout.flush()
    print(redact(text), file=sys.stderr)


def warn(*texts: str) -> None:
    for text in texts:
        note(f"lastgood: {text}")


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
    return sum(2 if east_asian_width(one) in "WF" else 1 for one in text if not combining(one))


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
    sys.stdout.flush()
    print(redact(question), end=" ", file=sys.stderr, flush=True)
    answer = sys.stdin.readline()
    if not (sys.stdin.isatty() and answer):
        print(file=sys.stderr)  # no Enter was echoed
    return answer.strip()


def agrees(question: str) -> bool:
    return ask(f"{question} [y/N]").lower() in ("y", "yes")


def confirm(question: str, yes: bool) -> None:
    if not (yes or agrees(question)):
        advice = "" if sys.stdin.isatty() else "; pass --yes to go ahead without being asked"
        raise UserError(f"nothing was done{advice}")
