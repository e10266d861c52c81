"""One row of a Markdown table."""

import re
from itertools import takewhile

from lastgood.model.checkpoint import Tag
from lastgood.patterns import pattern
from lastgood.vocabulary.labels import Vocabulary

_LONGEST_FIELD = 2000
_FIELD_TAGS = (Tag.STEP, Tag.NEXT, Tag.GOAL, Tag.OPEN)
_PAIR = pattern(r"\| *\**([^|*]{2,24}?):?\** *\| *((?:\\\||[^|])*[^| ]) *\|")
_BAR = pattern(r"(?<!\\)\|")
_ROW = pattern(r"(?!(?:[-*+•>]|#+|\w{1,3}[.)]) +[^ |]|```|~~~|<!--)[^|]*\|")
_FIGURE = pattern(r"[`^~v]*\d[\d.x]*`?(?:$| \()")  # a count, or the version of Next.js


def cells(row: str) -> list[str]:
    inside = row.strip().removeprefix("|")
    inside = inside if inside.endswith("\\|") else inside.removesuffix("|")
    return [cell.strip() for cell in (_BAR.split(inside) if "\\" in inside else inside.split("|"))]


def barless_rows(lines: list[str]) -> set[int]:
    """The rows of the tables that leave out their outer bars."""
    rows: set[int] = set()
    for at, line in enumerate(lines):
        if "|" in line and at and line.startswith(("--", ":-")) and not line.strip("|-: ") and at not in rows:
            if _ROW.match(lines[at - 1]) and len(cells(lines[at - 1])) == len(cells(line)):
                below = takewhile(lambda row: _ROW.match(lines[row]), range(at + 1, len(lines)))
                rows.update((at - 1, at), below)
    return rows


def plain_cell(text: str) -> str:
    return text.replace("\\|", "|").replace("<br>", "\n")


def row_text(row: str) -> str:
    """Its cells between bars, without the empty ones at its ends."""
    parts = cells(row)
    filled = [at for at, cell in enumerate(parts) if cell] or [0]
    return plain_cell(" | ".join(parts[filled[0] : filled[-1] + 1]))


def key_and_value(row: str, words: Vocabulary) -> re.Match[str] | None:
    """The label and the value of a row that is a field, such as `| Next step | Tag it |`."""
    pair = _PAIR.fullmatch(row) if len(row) < _LONGEST_FIELD else None
    if pair is None or pair[1] == "next" or _FIGURE.match(pair[2]):
        return None
    return pair if words.is_label(pair[1]) and words.meaning(pair[1]).tag in _FIELD_TAGS else None
