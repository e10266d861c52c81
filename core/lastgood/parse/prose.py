"""List items, paragraphs, fields and label lines."""

from lastgood.parse.blocks import LABEL_LEVEL, Block, Kind
from lastgood.parse.page import Line, Page
from lastgood.patterns import pattern
from lastgood.vocabulary.labels import Vocabulary
from lastgood.vocabulary.states import MARKS

BOX = "[ xX~/>!-]|(?i:done|completed?|todo|pending|in.progress|wip)"  # what a checkbox may hold
MARKER = r"[-*+•·▪◦‣●○–—]|\d{1,3}[.)]|\(\d\d?\)|[a-h][.)]"
CLOSE_MARKER = r"[・•①-⑳]|\d{1,2}[、．]|（\d\d?）"  # with no need of a space after it
ITEM = pattern(rf"((?:{MARKER})(?= |$)|{CLOSE_MARKER}|(?=\[[ xX]\] )) *(?:\[({BOX})\](\\?\*)?(?: +|$))?")
RULE_STARTS = "-=*_~─━═╔╚╠┌└├╭╰"
RULE_CHARACTERS = frozenset(f"{RULE_STARTS}╗╝╣┐┘┤╮╯ ")

_FIELD = pattern(
    r"[*_]{0,2}([^\s*_`:：|\[][^*`:：|]{0,48}?) ?"
    r"(?:[*_]{0,2}(?:(?<=\*\*) :(?= |$)|:(?=[\s*_]|$)|：|(?<=[^\x00-\xff]):|(?<=[^\x00-\xff]\)):)"
    r"|\.(?=\*\*)|\*\* [—–](?= ))[*_]{0,2} *"
)
_BRACKETED_FIELD = pattern(r"【([^】]{1,24})】[:： ]*(?=\S)")
_INLINE_MARKERS = tuple("(abcdefgh")  # "(2)" and "b)" also turn up inside a wrapped sentence
_LOG_LINE = pattern(r"\[20\d\d-\d\d-\d\d|20\d\d-\d\d-\d\d[ T:]+[\d\[A-Z—-]")
_THEN_NEXT = pattern(r"(?<=[.;!])( +)(?:\**Next(?: steps?| up| action)?\**:\**|The next step is) +\S")
_BOLD_NEXT = pattern(r"(?:[-*+] )?\*\*Next[\w ]{0,8}(?::\*\*|\*\*:) +\S")
_THEN_FIELD = pattern(r"(?<=[^ |·])( {1,9}(?:[|·] )?)\*\*(\w[\w ]{1,30})(?::\*\*|\*\*:) +\S")
_STATES_MORE = pattern(r"[:：]|^[\W_]*\d+[+ ]")  # than a label would: "14 files changed"
_LONGEST_LABEL = 90
_LONGEST_BARE_LABEL = 40
_WRAPPED = 50  # a line this wide may have been wrapped


def unescaped(text: str) -> str:
    """A backslash that opens a line keeps a mark or a number from being read as structure."""
    return text[1:] if text[:1] == "\\" and len(text) > 1 and not text[1].isalpha() else text


def kept_whole(line: str) -> str:
    """A line, wrapped at the place where it would be read as two entries."""
    then = _THEN_NEXT.search(line)
    return f"{line[: then.start(1)]}\n{line[then.end(1) :]}" if then else line


def ends_in_colon(text: str) -> bool:
    return text.rstrip("*_").endswith((":", "："))


def _looks_like_label(text: str, words: Vocabulary) -> bool:
    if len(text) > _LONGEST_LABEL or text[-1] in ".。":
        return False
    if ends_in_colon(text):
        return True
    if text.startswith(("**", "__", "【")) and text.endswith(("**", "__", "】")):
        return text[0] != "*" or text.count("**") == 2
    if text[0] == "[" and text[-1] == "]":
        return text.isupper() or (text.count(" ") < 2 and words.is_label(text[1:-1]))
    return len(text) < _LONGEST_BARE_LABEL and words.is_label(text) and not _STATES_MORE.search(text)


def _starts_entry(text: str, above: Block, words: Vocabulary) -> bool:
    """Whether a line that is not indented starts something of its own, even below a long line."""
    if text[0] in "#<>" or text[0] in MARKS or RULE_CHARACTERS.issuperset(text[:3] + text[-3:]):
        return True
    if text.startswith(("20", "[20")) and _LOG_LINE.match(text):
        return True
    if field := _FIELD.match(text):
        if text[0] == "*" or words.meaning(field[1]).exact or (above.label and text[0].isupper()):
            return True
    return _looks_like_label(text, words) and (text[0] == "*" or words.meaning(text.rstrip(":：")).exact)


def continues(page: Page, block: Block, line: Line) -> bool:
    """Whether a line carries on the entry that ends just above it."""
    text, above = line.text, page.lines[line.row - 1]
    if block.kind == Kind.LABEL or text.startswith(("- ", "```", "~~~", "|", "<!--")):
        return False
    if item := ITEM.match(text):
        is_inline = item[1].startswith(_INLINE_MARKERS) and not block.marker.startswith(_INLINE_MARKERS)
        return is_inline and len(above) >= _WRAPPED and above[-1] not in ":."
    if line.indent > block.indent:
        return True
    width = (len(above) + len(above.encode())) // 2  # about its columns, with CJK as two
    return (width >= _WRAPPED or above.endswith(",")) and not _starts_entry(text, block, page.words)


def _split_field(page: Page, block: Block, row: int, column: int) -> None:
    text = block.text
    if field := (_BRACKETED_FIELD if text[0] == "【" else _FIELD).match(text):
        block.label, block.value = field[1], text[field.end() :]
        block.value_start = page.offset(row, column + field.end())
        emphasis = text[: field.start(1)]
        if emphasis and field[0].count(emphasis[0]) == len(emphasis) and block.value.endswith(emphasis):
            block.value, block.value_tail = block.value.removesuffix(emphasis), len(emphasis)  # *Label: text*


def _add_entry(page: Page, row: int, column: int, indent: int, text: str) -> Block:
    if item := ITEM.match(text):
        column, text = column + item.end(), text[item.end() :]
        block = page.add(Kind.ITEM, row, column, text, indent)
        block.marker, block.box, block.starred = item[1], item[2] or "", bool(item[3])
    else:
        block = page.add(Kind.TEXT, row, column, text, indent)
    if not text or (text[0] == "\\" and unescaped(text) != text):
        block.text, block.escaped = text[1:], True
        return block
    if ":" in text or "：" in text or text[0] in "*【":
        _split_field(page, block, row, column)
    if not block.value and _looks_like_label(text, page.words):
        block.level = LABEL_LEVEL
        if not item:
            block.kind = Kind.LABEL
    return block


def _gaps_around_step(text: str, words: Vocabulary) -> list[tuple[int, int]]:
    """Where "All done. **Next:** deploy. **Blocker:** none" divides, so that the step is an entry of its own."""
    gaps = []
    if (then := _THEN_NEXT.search(text)) and not ITEM.fullmatch(text[: then.start()]):
        gaps.append(then.span(1))
    if step := _BOLD_NEXT.match(text, gaps[0][1] if gaps else 0):
        if (field := _THEN_FIELD.search(text, step.end())) and words.meaning(field[2]).exact:
            gaps.append(field.span(1))
    return gaps


def add_prose(page: Page, line: Line) -> Block:
    """Add a line's entries, which is nearly always one. Returns the last."""
    row, column, indent, text = line.row, line.column, line.indent, line.text
    if "Next" not in text and "he next step" not in text:
        return _add_entry(page, row, column, indent, text)
    start = 0
    for end, resume in (*_gaps_around_step(text, page.words), (len(text), 0)):
        block = _add_entry(page, row, column + start, indent, text[start:end])
        if start:
            block.start = block.text_start
        if resume:
            block.end = block.text_end
        start = resume
    return block
