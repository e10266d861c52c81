"""Ways to write an edit into Markdown or plain text, in the file's own style. Plainest first."""

import re
from collections.abc import Iterator

from lastgood.edit.insertion_point import is_usual
from lastgood.model.base import UserError
from lastgood.model.checkpoint import Checkpoint, Entry, Section
from lastgood.parse.markdown import BOX, CLOSE_MARKER, MARKER, kept_whole
from lastgood.parse.tables import cells
from lastgood.patterns import pattern
from lastgood.vocabulary.labels import Vocabulary

_PREFIX = pattern(rf"([ \t\xa0>]*)((?:{MARKER}|{CLOSE_MARKER})[ \t\xa0]*)?(\[(?:{BOX})\] *)?")
LISTED = pattern(r"\s*(?:[-*+•]|\d{1,3}[.)]) +\S")
_STRUCTURE = pattern(r"#{1,6}(?:\s|$)|[-=*_~─━═ ]{2,}$|[-=]$|```|~~~|[|<>\\]")


def newline(data: bytes, at: int) -> str:
    """The line end in use at this place."""
    end = data.find(b"\n", at)
    end = data.rfind(b"\n") if end < 0 else end
    return "\r\n" if end > 0 and data[end - 1] == 13 else "\n"


def splice(data: bytes, start: int, end: int, text: str) -> bytes:
    return data[:start] + text.replace("\n", newline(data, start)).encode() + data[end:]


def line_end(data: bytes, at: int) -> int:
    end = data.find(b"\n", at)
    return len(data) if end < 0 else end - (end > at and data[end - 1] == 13)


def _prefix(checkpoint: Checkpoint, entry: Entry) -> tuple[str, str, str]:
    """The indentation, list marker and checkbox that an entry's line opens with."""
    line = checkpoint.data[entry.start : line_end(checkpoint.data, entry.start)].decode()
    parts = _PREFIX.match(line) or [""] * 4
    return (parts[1], parts[2] or "", parts[3] or "") if entry.shape == "item" else (parts[1], "", "")


def _pad(indent: str, marker: str) -> str:
    return indent + " " * max(2, len(marker))


def sub_items(checkpoint: Checkpoint, entry: Entry) -> str:
    if (
        entry.shape not in ("item", "text", "field", "heading")
        or b"\n" not in checkpoint.data[entry.text_end : entry.end]
    ):
        return ""
    lines = [line.rstrip() for line in checkpoint.data[entry.text_end : entry.end].decode().split("\n")[1:]]
    width = min((len(line) - len(line.lstrip(" \t\xa0>")) for line in lines if line.strip(" >")), default=0)
    return "".join(f"\n{line[width:]}" for line in lines)


def spellings(text: str, pad: str, labelled: bool = False) -> Iterator[str]:
    """The text with its later lines indented: first with its lists and code as such, then as mere text."""
    first, *rest = text.split("\n")
    fences = sum(line.lstrip().startswith("```") for line in rest)
    for strict in (False, True):
        lines, in_code = [], False
        for line in rest:
            bare = line.lstrip()
            is_fence = not strict and not fences % 2 and bare.startswith("```")
            if strict and bare and not bare[0].isalpha():
                line = f"\\{bare}"
            elif (
                not (in_code or is_fence)
                and _STRUCTURE.match(bare)
                and not (bare[0] in "|>" and len(bare) > 2 and bare[-1] == "|")
            ):
                line = line.removesuffix(bare) + f"\\{bare}"
            in_code ^= is_fence
            if bare or not strict:
                lines.append(f"\n{pad}{line}" if bare else f"\n{pad.rstrip()}")
        if labelled or not (_STRUCTURE.match(first) and first[0] != "\\" and first[0] in "#`~-=*_"):
            yield first + "".join(lines)
        if not first[0].isalpha():
            yield f"\\{first}" + "".join(lines)
        yield first + "".join(lines)
    if (wrapped := kept_whole(first)) != first:
        yield from spellings("\n".join((wrapped, *rest)), pad, labelled)


def _is_in_table(data: bytes, entry: Entry) -> bool:
    """Whether an entry is a field written as a row: `| Next step | Tag it |`."""
    return entry.shape == "field" and data[entry.start : entry.text_start].lstrip(b" >").startswith(b"|")


def _cell(text: str) -> str:
    return text.replace("|", "\\|").replace("\n", "<br>")


def _row(source: str, shown: str, text: str) -> Iterator[str]:
    """A table row. Typed bars divide cells only where their number is unchanged."""
    old, text = cells(source), text.replace("\n", "<br>")
    filled = [at for at, cell in enumerate(old) if cell] or [0]
    typed = [cell.strip() for cell in text.split("|")]
    if len(typed) == shown.count("|") + 1 == filled[-1] - filled[0] + 1:
        row = [*old[: filled[0]], *typed, *old[filled[-1] + 1 :]]
        if not source.startswith("|") and row[0] and row[-1]:
            yield " | ".join(row)
        yield f"| {' | '.join(row)} |"
    widest = max(range(len(old)), key=lambda at: len(old[at]))
    yield "|" + "".join(f" {_cell(text)} |" if at == widest else " |" for at in range(len(old)))


def _bullet(checkpoint: Checkpoint) -> str:
    markers = (
        _prefix(checkpoint, entry)[1]
        for entry in checkpoint.entries
        if entry.shape == "item" and entry.syntax == "text"
    )
    return next((marker for marker in markers if marker[:1] in tuple("-*+•")), "- ")


def as_bullet(checkpoint: Checkpoint, indent: str, text: str) -> Iterator[str]:
    bullet = _bullet(checkpoint)
    ways = list(spellings(text, _pad(indent, bullet)))
    return (indent + bullet + box + spelling for box in ("", "[ ] ") for spelling in ways)


def _below_label(checkpoint: Checkpoint, heading: Entry, text: str) -> Iterator[str]:
    """For `## Next task: …`, where the text in the heading would read as its subject and not as a step."""
    label = checkpoint.data[heading.start : heading.text_start].decode().rstrip(": ")
    return (f"{label}\n\n{bullet}" for bullet in as_bullet(checkpoint, "", text))


def replaced(checkpoint: Checkpoint, entry: Entry, text: str) -> Iterator[bytes]:
    data = checkpoint.data
    indent, marker, _ = _prefix(checkpoint, entry)
    if _is_in_table(data, entry):
        yield splice(data, entry.text_start, entry.text_end, _cell(text))
    elif entry.shape in ("row", "header"):
        for row in _row(data[entry.text_start : entry.text_end].decode(), entry.text, text):
            yield splice(data, entry.text_start, entry.text_end, row)
    elif entry.shape == "code":
        yield splice(
            data, entry.text_start, entry.text_end, "\n".join(indent + line for line in text.split("\n"))
        )
    elif entry.shape == "comment":
        yield splice(data, entry.text_start, entry.end, f"<!-- {text} -->")
    elif entry.shape == "heading":
        for spelling in spellings(text, "", True):
            yield splice(data, entry.text_start, entry.end, spelling)
        for apart in ("", "\n\n"):  # another entry may follow on its last line
            yield splice(data, entry.text_start, entry.end, text.replace("\n", " ") + apart)
        for section in _below_label(checkpoint, entry, text) if entry.label else ():
            yield splice(data, entry.start, entry.end, section)
    elif data[entry.text_end : entry.text_end + 2] == b"</":
        yield splice(data, entry.text_start, entry.text_end, text.replace("\n", " "))
    else:
        below = sub_items(checkpoint, entry)
        if below and text.endswith(below) and (own := text.removesuffix(below)):
            for spelling in spellings(own, _pad(indent, marker), bool(entry.label)):
                yield splice(data, entry.text_start, entry.text_end, spelling)
        gap = " " if data[entry.text_start - 1 : entry.text_start] in (b":", b"*") and entry.label else ""
        for spelling in spellings(text, _pad(indent, marker), bool(entry.label)):
            for apart in ("", "\n"):  # a long line would take in a plain one below it
                yield splice(
                    data, entry.text_start, entry.end if below else entry.text_end, gap + spelling + apart
                )
    if not entry.label:
        for bullet in as_bullet(checkpoint, indent, text):
            yield splice(data, entry.start, entry.end, bullet)
        if entry.shape == "heading":  # it stays, for the sake of its sub-headings
            for bullet in as_bullet(checkpoint, indent, text):
                yield splice(data, line_end(data, entry.text_end), entry.end, f"\n\n{bullet}")


def rewritten(checkpoint: Checkpoint, entry: Entry, text: str) -> Iterator[bytes]:
    """The text in place of the whole entry, with its label or the marks of a heading."""
    indent, marker, _ = _prefix(checkpoint, entry)
    for spelling in spellings(text, _pad(indent, marker), True):
        yield splice(checkpoint.data, entry.start, entry.end, indent + marker + spelling)
        yield splice(checkpoint.data, entry.start, entry.end, f"\n{spelling}\n")  # apart from its neighbours


def inserted(
    checkpoint: Checkpoint, index: int, text: str, before: bool, words: Vocabulary
) -> Iterator[bytes]:
    data, entry = checkpoint.data, checkpoint.entries[index]
    indent, marker, box = _prefix(checkpoint, entry)
    at = entry.start if before else line_end(data, entry.end)
    repeats = (before or (entry.role != "next" and is_usual(entry.label, words))) and bool(
        entry.label
    )  # its label

    def put(line: str, gap: str = "\n") -> bytes:
        return splice(data, at, at, line + gap if before else gap + line)

    if _is_in_table(data, entry):
        yield put(f"{data[entry.start : entry.text_start].decode()}{_cell(text)} |")
    elif entry.shape == "row":
        yield from map(put, _row(data[entry.text_start : entry.text_end].decode(), "|" * 999, text))
    elif entry.shape == "item" or (entry.shape == "field" and repeats):
        if not before:
            marker = re.sub(r"\d+", lambda number: str(int(number[0]) + 1), marker)
        opening = indent + marker + (box and ("[x] " if entry.role in ("done", "evidence") else "[ ] "))
        label = (
            data[entry.start : entry.text_start].decode()[len(indent + marker + box) :] if entry.label else ""
        )
        names_role = repeats and checkpoint.sections[entry.section].line == entry.line
        closing = data[entry.text_end : entry.end].decode() if label.startswith("<") else ""
        for spelling in spellings(text, _pad(indent, marker), bool(entry.label)):
            yield put(opening + (label if names_role else "") + spelling + closing)
    elif entry.shape == "heading" and entry.label and before:
        yield put(data[entry.start : entry.text_start].decode() + text.replace("\n", " "), "\n\n")
        yield from (put(section, "\n\n") for section in _below_label(checkpoint, entry, text))
    for bullet in as_bullet(checkpoint, indent, text):
        yield put(bullet, "\n\n")
    home = checkpoint.sections[entry.section]
    while before and not home.named and home.parent > 0:
        home = checkpoint.sections[home.parent]
    if before or home.style != "field":
        yield from under(checkpoint, home, text)


def under(checkpoint: Checkpoint, section: Section, text: str) -> Iterator[bytes]:
    """As the first entry of a section."""
    data = checkpoint.data
    at = line_end(data, section.end)
    nests = section.style == "label" and LISTED.match(data[section.start : section.end].decode())
    below = data[at : at + 80].decode(errors="ignore").replace("\r", "")
    gap = "\n" * (below.startswith("\n\n") and below[2:3] not in ("", "#"))
    runs_on = not (
        gap or nests or LISTED.match(below) or below[1:2] in ("", "\n", "#", "<")
    )  # a paragraph would join it
    for bullet in as_bullet(checkpoint, "  " if nests else "", text):
        yield splice(data, at, at, f"\n{gap}{bullet}" + "\n" * runs_on)
        yield splice(data, at, at, f"\n{bullet}\n")


def without(checkpoint: Checkpoint, index: int) -> Iterator[bytes]:
    data, entry = checkpoint.data, checkpoint.entries[index]
    end = data.find(b"\n", entry.end) + 1
    if end:
        blank = re.match(rb"[ \r]*\n", data[end : end + 20])
        apart = blank and data[: entry.start].endswith((b"\n\n", b"\n\r\n"))
        yield data[: entry.start] + data[end + (blank.end() if blank and apart else 0) :]
        yield splice(data, entry.start, end, "\n")
    else:
        yield data[: entry.start].removesuffix(b"\n").removesuffix(b"\r")


def ticked(checkpoint: Checkpoint, entry: Entry) -> Iterator[bytes]:
    data = checkpoint.data
    indent, marker, box = _prefix(checkpoint, entry)
    at = entry.start + len((indent + marker).encode())
    own = data[entry.text_start : entry.text_end].decode()
    mark = re.search("[✅✓✔☑]" if entry.ticked else "[⬜☐🔲⏳🚧🔄📋❌]", own)
    if box:
        words = ("DONE", "TODO") if len(box) > 5 else ("x", " ")
        yield splice(data, at + 1, at + box.index("]"), words[bool(entry.ticked)])
    elif mark and entry.ticked is not None:
        at = entry.text_start + len(own[: mark.start()].encode())
        yield splice(data, at, at + len(mark[0].encode()), "⬜" if entry.ticked else "✅")
    elif marker:
        yield splice(data, at, at, "[ ] " if entry.ticked else "[x] ")
    else:
        has_bar = entry.shape == "row" and own.startswith("|")
        at = entry.text_start + has_bar
        yield splice(data, at, at, " ✅" if has_bar else "✅ ")


def swapped(checkpoint: Checkpoint, index: int, up: bool) -> Iterator[bytes]:
    """Exchange an entry with its neighbour. List numbers stay where they are."""
    data, entries, entry = checkpoint.data, checkpoint.entries, checkpoint.entries[index]
    around = reversed(entries[:index]) if up else entries[index + 1 :]
    other = next((other for other in around if other.depth <= entry.depth), None)
    if (
        other is None
        or (other.parent, other.role) != (entry.parent, entry.role)
        or other.shape in ("header", "heading")
    ):
        raise UserError(f"it is the {'first' if up else 'last'} of its list already")
    one, two = (other, entry) if up else (entry, other)
    both_listed = one.shape == two.shape == "item"
    first, second = (
        e.start + len("".join(_prefix(checkpoint, e)[:2]).encode()) * both_listed for e in (one, two)
    )
    yield (
        data[:first]
        + data[second : two.end]
        + data[one.end : second]
        + data[first : one.end]
        + data[two.end :]
    )
