"""Markdown and plain text to blocks, line by line.

A CommonMark parser joins `Next: …` to the bullet above it, knows neither `•` nor banners, and hides what
follows a tag. Those shapes are what agents write, so blocks are scanned here; inline markup is left as it is.
"""

import re
from itertools import accumulate

from lastgood.interpret.marks import BOXES, OPEN_MARKS, TICKING_ENDS
from lastgood.parse.blocks import BANNER, LABEL, Block, Kind
from lastgood.parse.tables import barless_rows, key_and_value, plain_cell, row_text, row_ticked
from lastgood.patterns import pattern
from lastgood.vocabulary.labels import Vocabulary

BOX = "[ xX~/>!-]|(?i:done|completed?|todo|pending|in.progress|wip)"  # what a checkbox may hold
MARKER = r"[-*+•·▪◦‣●○–—]|\d{1,3}[.)]|\(\d\d?\)|[a-h][.)]"
CLOSE_MARKER = r"[・•①-⑳]|\d{1,2}[、．]|（\d\d?）"  # with no need of a space after it
_ITEM = pattern(rf"((?:{MARKER})(?= |$)|{CLOSE_MARKER}|(?=\[[ xX]\] )) *(?:\[({BOX})\](?: +|$))?")
_FIELD = pattern(
    r"[*_]{0,2}([^\s*_`:：|\[][^*`:：|]{0,48}?) ?"
    r"(?:[*_]{0,2}(?:(?<=\*\*) :(?= |$)|:(?=[\s*_]|$)|：|(?<=[^\x00-\u2e80]):|(?<=[^\x00-\u2e80]\)):)"
    r"|\.(?=\*\*)|\*\* [—–](?= ))[*_]{0,2} *"
)
_BOLD_LEAD = pattern(r"\.\*\* |\*\* [—–] ")
_INLINE = pattern("[(a-h]")
_BRACKETED = pattern(r"【([^】]{1,24})】[:： ]*(?=\S)")
_HEADING = pattern(r"(#{1,6})(?: +|$)|(#{2,6})(?=[^\W\d])")
_BANNER = pattern(r"[-=#*~─━═]{3,} *([^-=#*~─━═ ].{0,200}?) *[-=#*~─━═]{3,}$")
_TAG = pattern(r"<(/?)([A-Za-z][\w -]{0,40}?)(?: \w+=[^<>]*)?>(?:(.*)</\2>)?$")
_LOGGED = pattern(r"\[20\d\d-\d\d-\d\d|20\d\d-\d\d-\d\d[ T:]+[\d\[A-Z—-]")
_DATED_BOX = pattern(r"20\d\d-[-\d:TZ]+ \[([ xX])\] ")
_THEN_NEXT = pattern(r"(?<=[.;!])( +)(?:\**Next(?: steps?| up| action)?\**:\**|The next step is) +\S")
_BOLD_NEXT = pattern(r"(?:[-*+] )?\*\*Next[\w ]{0,8}(?::\*\*|\*\*:) +\S")
_THEN_FIELD = pattern(r"(?<=[^ |·])( {1,9}(?:[|·] )?)\*\*(\w[\w ]{1,30})(?::\*\*|\*\*:) +\S")
_CONFLICT = ("<<<<<<< ", ">>>>>>> ", "||||||| ")
_PROSE_FENCES = ("", "text", "txt", "md", "markdown")
_STATES_MORE = pattern(r"[:：]|^[\W_]*\d+[+ ]")  # than a label would: "14 files changed"
_RULE = frozenset("-=*_─━═~ ")
_FRAME = pattern(r"[╔╚╠┌└├╭╰][═─]{3,}[╗╝╣┐┘┤╮╯]|#{7,}")
_LONGEST_LABEL = 90
_WRAPPED = 50  # a line this long may have been wrapped


def _unescaped(text: str) -> str:
    """A backslash that opens a line keeps a mark or a number from being read as structure."""
    return text[1:] if text[:1] == "\\" and len(text) > 1 and not text[1].isalpha() else text


def _is_list(lines: list[str]) -> bool:
    """Whether a fence holds numbered steps, as a prompt to paste does. Each is an entry, to be edited alone."""
    filled = [line.lstrip() for line in lines if line]
    items = [item[1] for line in filled if (item := _ITEM.match(line))]
    is_plain = not any(line.startswith(("#", "```", "~~~", "<", "$")) for line in filled)
    return is_plain and len(items) * 2 >= len(filled) and any(marker[:1].isdigit() for marker in items)


def _is_document(lines: list[str]) -> bool:
    """Whether a fence holds sections. Where it is most of the file, it is the checkpoint, to be pasted."""
    headings = sum(line.startswith("## ") for line in lines)
    return headings > 1 and not any(line.startswith(("```", "~~~")) for line in lines)


def kept_whole(line: str) -> str:
    """A line, wrapped at the place where it would be read as two entries."""
    then = _THEN_NEXT.search(line)
    return f"{line[: then.start(1)]}\n{line[then.end(1) :]}" if then else line


class Scanner:
    def __init__(
        self, data: bytes, start: int, words: Vocabulary, end: int | None = None, line: int = 0
    ) -> None:
        """Whoever knows the number of the line at `start` saves it being counted."""
        body = data[start:end]
        self.raw = body.decode().split("\n")
        # Same length as the raw lines, so that a column in one is a column in the other.
        plain = body.decode().replace("\xa0", " ").replace("\u3000", " ").replace("\t", " ")
        self.lines = [line.rstrip() for line in plain.split("\n")]
        self.offsets = list(accumulate([len(line) + 1 for line in body.split(b"\n")], initial=start))
        self.first = line or data.count(b"\n", 0, start) + 1
        self.words = words
        self.barless = barless_rows(self.lines) if b"\n--" in body or b"\n:-" in body else set()
        self.blocks: list[Block] = []
        self.unclosed: set[str] = set()
        self.unfenced = False  # a fence was read as prose, or a change outside it could make it so

    def at(self, row: int, column: int) -> int:
        line = self.raw[row]
        return self.offsets[row] + (column if line.isascii() else len(line[:column].encode()))

    def add(self, kind: Kind, row: int, column: int, text: str, indent: int = 0, last: int = 0) -> Block:
        """A block whose text starts at this column, on one row or from this row to `last`."""
        raw, offset, line = self.raw[row], self.offsets[row], row + self.first
        if raw.isascii():
            start, stop, end = offset + column, offset + column + len(text), offset + len(self.lines[row])
        else:
            start, stop, end = (self.at(row, at) for at in (column, column + len(text), len(self.lines[row])))
        block = Block(kind, text, line, line, offset, start, stop, end, indent)
        if last > row:
            block.end_line = last + self.first
            block.text_end = block.end = self.at(last, len(self.lines[last]))
        self.blocks.append(block)
        return block

    def scan(self) -> list[Block]:
        lines = self.lines
        filled = [row for row, line in enumerate(lines) if line]
        if len(filled) > 2 and re.fullmatch(r"(```+|~~~+) ?(markdown|md|text|txt)?", lines[filled[0]]):
            inner = [lines[row] for row in filled[1:-1] if lines[row].startswith(("```", "~~~"))]
            if lines[filled[-1]] == lines[filled[0]].rstrip("markdowntex ") and not len(inner) % 2:
                lines[filled[0]] = lines[filled[-1]] = ""  # the whole file stands in a fence
                self.unfenced = True
        skip_to = 0
        growing: Block | None = None
        more: list[str] = []
        for row in filled:
            line = lines[row]
            if row < skip_to or not line:
                continue
            text = line.lstrip(" >") if line[0] == ">" and not line.startswith(_CONFLICT) else line.lstrip()
            column = len(line) - len(text)
            indent = column + 3 * self.raw[row].count("\t", 0, column) if column else 0
            if line[0] == ">":
                indent = max(0, indent - 2)
            is_row = row in self.barless
            follows = growing is not None and growing.end_line == row + self.first - 1 and not is_row
            if (
                growing
                and follows
                and text
                and not text.startswith("- ")
                and self._continues(growing, row, text, indent)
            ):
                more.append(_unescaped(text))
                growing.end_line += 1
                growing.text_end = growing.end = self.at(row, len(line))
                continue
            if growing and more:
                self._grow(growing, more)
            above, growing = growing if follows else None, None
            if not text:
                continue
            is_bullet = text[1:2] == " " and text[2:3].isalpha() and text[0] in "-*"
            if is_row:
                self._row(row, column, text, indent)
            elif (
                not is_bullet
                and text[0] in "`~<>#|-=*_─━═╔╚╠┌└├╭╰║"
                and (end := self._structure(row, column, text, indent, above))
            ):
                skip_to = end
            elif "Next" in text or "he next step" in text:
                growing = self._around_step(row, column, text, indent)
            else:
                growing = self._prose(row, column, text, indent)
        if growing and more:
            self._grow(growing, more)
        return self.blocks

    def _around_step(self, row: int, column: int, text: str, indent: int) -> Block:
        """A step is an entry of its own in "All done. Next: deploy. **Blocker:** none". Returns the last."""
        gaps = []
        if (then := _THEN_NEXT.search(text)) and not _ITEM.fullmatch(text[: then.start()]):
            gaps.append(then.span(1))
        step = gaps[0][1] if gaps else 0
        if (opened := _BOLD_NEXT.match(text, step)) and (field := _THEN_FIELD.search(text, opened.end())):
            gaps += [field.span(1)] if self.words.meaning(field[2]).exact else []
        start = 0
        for end, resume in (*gaps, (len(text), 0)):
            block = self._prose(row, column + start, text[start:end], indent)
            block.start, block.end = (
                block.text_start if start else block.start,
                block.text_end if resume else block.end,
            )
            start = resume
        return block

    @staticmethod
    def _grow(block: Block, more: list[str]) -> None:
        tail = "\n" + "\n".join(more)
        block.text += tail
        block.value_tail = block.level = 0  # a label stands on one line
        block.value = (block.value + tail).lstrip("\n")
        more.clear()

    def _continues(self, block: Block, row: int, text: str, indent: int) -> bool:
        """Whether a line carries on the entry above it."""
        if block.kind == "label" or text.startswith(("```", "~~~", "|", "<!--")):
            return False
        if item := _ITEM.match(text):  # "(2)" and "b)" also turn up inside a wrapped sentence
            is_inline = _INLINE.match(item[1]) and not _INLINE.match(block.marker)
            return (
                bool(is_inline)
                and len(self.lines[row - 1]) >= _WRAPPED
                and self.lines[row - 1][-1] not in ":."
            )
        if indent > block.indent:
            return True
        if _LOGGED.match(text):
            return False
        if text[0] in "#<>" or set(text) <= _RULE or text[0] in BOXES or _BANNER.match(text):
            return False
        if (field := _FIELD.match(text)) and (
            text[0] == "*" or self.words.meaning(field[1]).exact or (block.label and text[0].isupper())
        ):
            return False
        if self._is_label(text) and (text[0] == "*" or self.words.meaning(text.rstrip(":：")).exact):
            return False
        above = self.lines[row - 1]
        width = (len(above) + len(above.encode())) // 2  # about its columns, with CJK as two
        return width >= _WRAPPED or above.endswith(",")

    def _is_label(self, text: str) -> bool:
        if len(text) > _LONGEST_LABEL or text[-1] in ".。":
            return False
        if text.rstrip("*_").endswith((":", "：")):
            return True
        if text.startswith(("**", "__", "[", "【")) and text.endswith(("**", "__", "]", "】")):
            is_known = text.isupper() or (
                text[0] == "[" and text.count(" ") < 2 and self.words.is_label(text[1:-1])
            )
            is_bracketed = is_known and ":" not in text and text.count("]") == 1
            return text.count("**") == 2 or text[0] in "_【" or is_bracketed
        return len(text) < 40 and not _STATES_MORE.search(text) and self.words.is_label(text)

    def _structure(self, row: int, column: int, text: str, indent: int, above: Block | None) -> int:
        """Take a fence, comment, heading, rule, tag or table row. Returns the row after it, or 0."""
        is_underline = above is not None and text.startswith("~~~~~") and not text.strip("~")
        if text.startswith(("```", "~~~")) and not is_underline:
            fence = text[: len(text) - len(text.lstrip(text[0]))]
            if "`" not in text[len(fence) :] and (last := self._closer(row + 1, fence)):
                inside = [
                    line[column:] if not line[:column].strip(" >") else line
                    for line in self.lines[row + 1 : last]
                ]
                is_prose = not column and text[len(fence) :].strip() in _PROSE_FENCES
                is_document = is_prose and _is_document(inside)
                self.unfenced |= is_document
                is_most = len(inside) > 2 * max(row, len(self.lines) - last)
                if (is_prose and _is_list(inside)) or (is_document and is_most):
                    self.lines[last], self.unfenced = "", True
                    return row + 1
                block = self.add("code", row, column, "\n".join(inside), indent, last)
                if inside:
                    block.line += 1
                    block.text_start, block.text_end = (
                        self.offsets[row + 1],
                        self.at(last - 1, len(self.lines[last - 1])),
                    )
                return last + 1
        elif text.startswith(_CONFLICT):
            self.add("comment", row, column, text, indent)
            return row + 1
        elif text.startswith("<!--"):
            if (last := self._closer(row, "-->")) is not None and self.lines[last].endswith("-->"):
                inside = [text, *(line.strip() for line in self.lines[row + 1 : last + 1])]
                self.add("comment", row, column, "\n".join(inside)[4:-3].strip(), indent, last)
                return last + 1
        elif text[0] == "|":
            self._row(row, column, text, indent)
            return row + 1
        elif (len(text) >= 3 and set(text) <= _RULE) or (" " not in text and _FRAME.fullmatch(text)):
            titled = above and above.kind in ("text", "label") and above.line == above.end_line
            if (
                above
                and titled
                and (text[0] in "=-" or (text[0] in "─━═~" and above.kind == "label"))
                and not above.value
                and len(above.text) < 70
                and above.text[-1] not in ".。"
            ):
                above.kind, above.level = "heading", 1 if text[0] == "=" else 2
                above.end = self.at(row, len(self.lines[row]))
            else:
                self.add("rule", row, column, "")
            return row + 1
        elif (
            banner := _BANNER.match(text)
            if not text.startswith(("***", "### ")) or text[3] == " " != text[0] == "*"
            else None
        ):
            self.add("banner", row, column + banner.start(1), banner[1]).level = BANNER
            return row + 1
        elif (
            text[0] == text[-1] == "║"
            and ":" not in text
            and self.words.meaning(framed := text.strip("║ ")).exact
        ):
            self.add("banner", row, column + text.index(framed), framed).level = BANNER
            return row + 1
        elif indent < 4 and (heading := _HEADING.match(text)):
            title = text[heading.end() :]
            if title.rstrip("#").endswith(" "):
                title = title.rstrip("#").rstrip()
            self.add("heading", row, column + heading.end(), title).level = len(heading[1] or heading[2])
            return row + 1
        elif (tag := _TAG.match(text)) and (tag[2].count(" ") < 3 or self.words.is_label(tag[2])):
            self._tag(row, column, tag)
            return row + 1
        return 0

    def _row(self, row: int, column: int, text: str, indent: int) -> None:
        if not text.strip("|-: "):
            if "-" in text and self.blocks and self.blocks[-1].kind == "row":
                self.blocks[-1].kind, self.blocks[-1].ticked, self.blocks[-1].label = "header", None, ""
                self.blocks[-1].end = self.at(row, len(self.lines[row]))
        else:
            block = self.add("row", row, column, text, indent)
            block.ticked, block.text = row_ticked(text), row_text(text)
            if pair := key_and_value(text, self.words):
                block.label, block.value = pair[1], plain_cell(pair[2])
                block.value_start = self.at(row, column + pair.start(2))
                block.value_tail = block.text_end - self.at(row, column + pair.end(2))

    def _closer(self, row: int, mark: str) -> int | None:
        if mark[:3] not in self.unclosed:
            for last in range(row, len(self.lines)):
                line = self.lines[last].lstrip(" >")
                if mark in line if mark == "-->" else line.startswith(mark) and not line.strip(mark[0]):
                    return last
            self.unclosed.add(mark[:3])  # it is text, then; and no later one is searched for again
        return None

    def _tag(self, row: int, column: int, tag: re.Match[str]) -> None:
        if tag[3] is None:
            self.add("close" if tag[1] else "open", row, column + tag.start(2), tag[2])
        elif tag[2] == "summary" and self.blocks and self.blocks[-1].text == "details":
            self.blocks[-1].text = re.sub(r"</?\w+>", "", tag[3])
            self.blocks[-1].marker = "details"
        else:
            block = self.add("field", row, column + tag.start(3), tag[3])
            block.label, block.value, block.value_start = tag[2], tag[3], block.text_start

    def _prose(self, row: int, column: int, text: str, indent: int) -> Block:
        item = _ITEM.match(text)
        if item:
            column, text = column + item.end(), text[item.end() :]
        escaped = text.startswith("\\") and _unescaped(text) != text
        block = self.add("item" if item else "text", row, column, text, indent)
        if item:
            block.marker = item[1]
            block.ticked = None if item[2] is None else item[2][0] in "xXdDcC"
        if escaped:
            block.text = text[1:]
        if escaped or not text:
            return block
        if block.ticked is None and text[0] >= "~" and (text[0] in BOXES or text.startswith("~~")):
            block.ticked = text[0] not in OPEN_MARKS
        elif block.ticked is None and text[0] == "2" and (box := _DATED_BOX.match(text)):
            block.ticked = box[1] != " "
        elif block.ticked is None and item and text.endswith(TICKING_ENDS) and ":" not in text:
            block.ticked = True
        may_be_field = (
            ":" in text or "：" in text or text[0] == "【" or (text[0] == "*" and _BOLD_LEAD.search(text))
        )
        if may_be_field and (field := (_BRACKETED if text[0] == "【" else _FIELD).match(text)):
            block.label, block.value = field[1], text[field.end() :]
            block.value_start = self.at(row, column + field.end())
            opening = text[: field.start(1)]
            if opening and field[0].count(opening[0]) == len(opening) and block.value.endswith(opening):
                block.value = block.value.removesuffix(opening)  # *Label: text*
                block.value_tail = len(opening)
            if block.ticked is None and block.value.startswith("✅"):
                block.ticked = True
        if not block.value and len(text) <= _LONGEST_LABEL and self._is_label(text):
            block.level = LABEL
            if not item:
                block.kind = "label"
        return block
