"""The shapes that a line can have, other than prose. To add one, write its function and list it in SHAPES."""

import re
from collections.abc import Callable

from lastgood.parse.blocks import BANNER_LEVEL, Kind
from lastgood.parse.page import Line, Page
from lastgood.parse.prose import ITEM, RULE_CHARACTERS, RULE_STARTS
from lastgood.parse.tables import key_and_value, plain_cell, row_text
from lastgood.patterns import pattern

CONFLICT_MARKS = ("<<<<<<< ", ">>>>>>> ", "||||||| ")
FENCES = ("```", "~~~")
PROSE_FENCES = ("", "text", "txt", "md", "markdown")

_HEADING = pattern(r"(#{1,6})(?: +|$)|(#{2,6})(?=[^\W\d])")
_BANNER_MARKS = "-=#*~─━═"
_BANNER = pattern(
    rf"(?!\*\*\*[^ ]|### )[{_BANNER_MARKS}]{{3,}} *([^{_BANNER_MARKS} ].{{0,200}}?) *[{_BANNER_MARKS}]{{3,}}$"
)
_TAG = pattern(r"<(/?)([A-Za-z][\w -]{0,40}?)(?: \w+=[^<>]*)?>(?:(.*)</\2>)?$")
_LONGEST_UNDERLINED = 70
_CODE_INDENT = 4


def _is_list(lines: list[str]) -> bool:
    """Whether a fence holds numbered steps, as a prompt to paste does. Each is an entry, to be edited alone."""
    filled = [line.lstrip() for line in lines if line]
    markers = [item[1] for line in filled if (item := ITEM.match(line))]
    is_plain = not any(line.startswith(("#", *FENCES, "<", "$")) for line in filled)
    return is_plain and len(markers) * 2 >= len(filled) and any(marker[:1].isdigit() for marker in markers)


def _holds_prose(page: Page, row: int, inside: list[str]) -> bool:
    """Whether a fence is a list of steps, or holds sections and most of the file, and so is the checkpoint."""
    is_document = sum(line.startswith("## ") for line in inside) > 1
    page.unfenced |= is_document
    lines_outside = max(row, len(page.lines) - row - len(inside))
    return _is_list(inside) or (is_document and len(inside) > 2 * lines_outside)


def _fence(page: Page, line: Line) -> bool:
    row, column, indent, text = line.row, line.column, line.indent, line.text
    language = text.lstrip(text[0])
    if not text.startswith(FENCES) or "`" in language:
        return False
    last = page.closing_row(row + 1, text.removesuffix(language))
    if last is None:
        return False
    inside = [one if one[:column].strip(" >") else one[column:] for one in page.lines[row + 1 : last]]
    if not column and language.strip() in PROSE_FENCES and _holds_prose(page, row, inside):
        page.lines[last], page.unfenced = "", True
        return True
    block = page.add(Kind.CODE, row, column, "\n".join(inside), indent)
    page.extend(block, last)
    if inside:
        block.line += 1
        block.text_start, block.text_end = page.offsets[row + 1], page.end_of(last - 1)
    return True


def _conflict_mark(page: Page, line: Line) -> bool:
    if not line.text.startswith(CONFLICT_MARKS):
        return False
    page.add(Kind.COMMENT, line.row, line.column, line.text, line.indent)
    return True


def _comment(page: Page, line: Line) -> bool:
    last = page.closing_row(line.row, "-->") if line.text.startswith("<!--") else None
    if last is None or not page.lines[last].endswith("-->"):
        return False
    whole = "\n".join((line.text, *(one.strip() for one in page.lines[line.row + 1 : last + 1])))
    text = whole.removeprefix("<!--").removesuffix("-->").strip()
    block = page.add(Kind.COMMENT, line.row, line.column, text, line.indent)
    if last > line.row:
        page.extend(block, last)
    return True


def table_row(page: Page, line: Line) -> bool:
    row, column, indent, text = line.row, line.column, line.indent, line.text
    if not text.strip("|-: "):
        above = page.blocks[-1] if page.blocks else None
        if above and above.kind == Kind.ROW and "-" in text:
            above.kind, above.label, above.end = Kind.HEADER, "", page.end_of(row)
        return True
    block = page.add(Kind.ROW, row, column, text, indent)
    block.text = row_text(text)
    if pair := key_and_value(text, page.words):
        block.label, block.value = pair[1], plain_cell(pair[2])
        block.value_start = page.offset(row, column + pair.start(2))
        block.value_tail = block.text_end - page.offset(row, column + pair.end(2))
    return True


def _is_rule(text: str) -> bool:
    return len(text) >= 3 and RULE_CHARACTERS.issuperset(text)


def _underline(page: Page, line: Line) -> bool:
    """It makes a heading of the short line above. Only a label takes an underline that Markdown does not know."""
    above = page.above(line.row)
    if above is None or not _is_rule(line.text) or line.text in ("~~~", "~~~~"):
        return False
    kinds = (Kind.TEXT, Kind.LABEL) if line.text[0] in "=-" else (Kind.LABEL,)
    if above.kind not in kinds or above.value or above.line != above.end_line:
        return False
    if len(above.text) >= _LONGEST_UNDERLINED or above.text.endswith((".", "。")):
        return False
    above.kind, above.end = Kind.HEADING, page.end_of(line.row)
    above.level = 1 if line.text[0] == "=" else 2
    return True


def _rule(page: Page, line: Line) -> bool:
    if not (_is_rule(line.text) or not line.text.strip("#")):
        return False
    page.add(Kind.RULE, line.row, line.column, "")
    return True


def _banner(page: Page, line: Line) -> bool:
    """Such as "=== DONE ===", or a label inside a frame."""
    text = line.text
    if text[0] == text[-1] == "║" and page.words.is_label(text):
        label = text.strip("║ ")
    elif text[-1] in _BANNER_MARKS and (found := _BANNER.match(text)):
        label = found[1]
    else:
        return False
    page.add(Kind.BANNER, line.row, line.column + text.index(label), label).level = BANNER_LEVEL
    return True


def _heading(page: Page, line: Line) -> bool:
    found = _HEADING.match(line.text)
    if found is None or line.indent >= _CODE_INDENT:
        return False
    title = line.text[found.end() :]
    if title.rstrip("#").endswith(" "):
        title = title.rstrip("#").rstrip()
    page.add(Kind.HEADING, line.row, line.column + found.end(), title).level = len(found[1] or found[2])
    return True


def _tag(page: Page, line: Line) -> bool:
    """Such as <next_action>, alone or around its text. The summary of a <details> fold is its label."""
    found = _TAG.match(line.text)
    if found is None or found[2].count(" ") > 2:
        return False
    closes, name, text = found.groups()
    if text is None:
        kind = Kind.CLOSE if closes else Kind.TAG
        page.add(kind, line.row, line.column + found.start(2), name).marker = name
    elif name == "summary" and page.blocks and page.blocks[-1].text == "details":
        page.blocks[-1].text = re.sub(r"</?\w+>", "", text)
    else:
        block = page.add(Kind.FIELD, line.row, line.column + found.start(3), text)
        block.label, block.value, block.value_start = name, text, block.text_start
    return True


# The characters that each shape can start with, and its function, which says whether it took the line.
SHAPES: tuple[tuple[str, Callable[[Page, Line], bool]], ...] = (
    ("-=~─━═", _underline),
    ("`~", _fence),
    ("<>|", _conflict_mark),
    ("<", _comment),
    ("|", table_row),
    (f"{RULE_STARTS}#", _rule),
    (f"{_BANNER_MARKS}║", _banner),
    ("#", _heading),
    ("<", _tag),
)
