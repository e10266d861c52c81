"""Ways to write an edit into Markdown or plain text, in the file's own style."""

import re
from collections.abc import Iterator
from copy import replace
from operator import attrgetter

from lastgood.base import UserError
from lastgood.edit.insertion_point import is_usual
from lastgood.edit.lines import (
    Ways,
    hanging,
    has_own_lines,
    line_end,
    line_start,
    making_room,
    next_marker,
    opening,
    splice,
)
from lastgood.edit.tables import cell, is_in_table, new_row
from lastgood.model.checkpoint import Checkpoint, Entry, Role, Section, Shape, Style, Syntax, TaskState
from lastgood.parse.prose import kept_whole
from lastgood.patterns import pattern
from lastgood.vocabulary.labels import Vocabulary

LISTED = pattern(r"\s*(?:[-*+•]|\d{1,3}[.)]) +\S")
_MARKUP = r"#{1,6}(?:\s|$)|[-=*_~]+[-=*_~ ]$|[-=]$|```|~~~"
_OPENS_A_BLOCK = pattern(_MARKUP)
_BREAKS_AN_ENTRY = pattern(rf"{_MARKUP}|[─━═ ]{{2,}}$|[<\\]|[|>](?!.+\|$)")


def _with_markup(lines: list[str]) -> Iterator[str]:
    """Later lines of an entry. Lists, tables and closed code blocks stay such, and what would end it is escaped."""
    is_closed, in_code = sum(line.lstrip().startswith("```") for line in lines) % 2 == 0, False
    for line in lines:
        bare = line.lstrip()
        if is_closed and bare.startswith("```"):
            in_code = not in_code
        elif not in_code and _BREAKS_AN_ENTRY.match(bare):
            line = f"{line.removesuffix(bare)}\\{bare}"
        yield line


def _as_mere_text(lines: list[str]) -> Iterator[str]:
    return (line if line.lstrip()[0].isalpha() else f"\\{line.lstrip()}" for line in lines if line)


def spellings(text: str, margin: str, is_labelled: bool = False) -> Iterator[str]:
    """The text with its later lines indented, and with more and more of it escaped."""
    first, *rest = text.split("\n")
    openings = [first] if first[0].isalpha() else [first, f"\\{first}"]
    if _OPENS_A_BLOCK.match(first) and not is_labelled:
        openings.reverse()
    for lines in (_with_markup(rest), _as_mere_text(rest)):
        below = "".join(f"\n{margin}{line}".rstrip(" ") for line in lines)
        yield from (line + below for line in openings)
    if (wrapped := kept_whole(first)) != first:
        yield from spellings("\n".join((wrapped, *rest)), margin, is_labelled)


def as_bullet(checkpoint: Checkpoint, indent: str, text: str) -> Iterator[str]:
    """With the marker of the file's first bullet."""
    items = (one for one in checkpoint.entries if one.shape == Shape.ITEM and one.syntax == Syntax.TEXT)
    markers = (opening(checkpoint, item)[1] for item in items)
    bullet = next((marker for marker in markers if marker.startswith(tuple("-*+•"))), "- ")
    for box in ("", "[ ] "):
        yield from (indent + bullet + box + spelling for spelling in spellings(text, hanging(indent, bullet)))


def replaced(checkpoint: Checkpoint, entry: Entry, text: str) -> Ways:
    """Another text in place of an entry's own. Its marker and label stay."""
    data, (indent, marker, _) = checkpoint.data, opening(checkpoint, entry)
    start, end = entry.text_start, entry.text_end
    if is_in_table(data, entry):
        yield splice(data, start, end, cell(text))
        return
    gap = " " if entry.label and data[:start].endswith((b":", b"*")) else ""
    for spelling in spellings(text, hanging(indent, marker), bool(entry.label)):
        yield splice(data, start, end, gap + spelling)
        yield splice(data, start, end, f"{gap}{spelling}\n")  # a long line would take in a plain one below it
    if not entry.label and has_own_lines(data, entry):
        yield from (splice(data, entry.start, end, bullet) for bullet in as_bullet(checkpoint, indent, text))


def closing_markup(data: bytes, field: Entry) -> str:
    """What closes the markup that a field's label opened, as in `**Next: Tag it**` or `<next>Tag it</next>`."""
    rest = data[field.text_end : line_end(data, field.text_end)].decode().strip()
    return rest if re.fullmatch(r"</\w+>|[*_]+", rest) else ""


def _like(
    checkpoint: Checkpoint, entry: Entry, role: Role, text: str, is_before: bool, words: Vocabulary
) -> Iterator[str]:
    """An item or a field that looks like this one."""
    data, (indent, marker, box) = checkpoint.data, opening(checkpoint, entry)
    label = data[entry.start : entry.text_start].decode().removeprefix(indent + marker + box)
    repeats_label = (
        bool(entry.label)
        and (is_before or (entry.role != Role.NEXT and is_usual(entry.label, words)))
        and checkpoint.sections[entry.section].line == entry.line
    )
    if entry.shape != Shape.ITEM and not repeats_label:
        return
    closing = closing_markup(data, entry) if repeats_label else ""
    marker = marker if is_before else next_marker(marker)
    boxes = [box and ("[x] " if role in (Role.DONE, Role.EVIDENCE) else "[ ] ")]
    if is_before and entry.state is not None:
        # Only a task goes before a task, and one under way before another.
        boxes.append(box if box and entry.state == TaskState.DOING else "[ ] ")
    for new_box in boxes:
        for spelling in spellings(text, hanging(indent, marker), repeats_label):
            yield indent + marker + new_box + (label if repeats_label else "") + spelling + closing


def beside(
    checkpoint: Checkpoint, index: int, role: Role, text: str, is_before: bool, words: Vocabulary
) -> Ways:
    """A new entry of the same kind, on lines of its own."""
    data, entry = checkpoint.data, checkpoint.entries[index]
    at = line_start(data, entry.start) if is_before else line_end(data, entry.end)

    def put(line: str, gap: str = "\n", into: bytes = data) -> bytes:
        return splice(into, at, at, line + gap if is_before else gap + line)

    if is_in_table(data, entry):
        yield put(new_row(checkpoint, index, text))
        return
    for line in _like(checkpoint, entry, role, text, is_before, words):
        if entry.shape == Shape.ITEM:
            yield put(line, into=making_room(checkpoint, index, is_before))
        yield put(line, "\n\n" if entry.shape == Shape.HEADING else "\n")
    if entry.shape != Shape.ITEM:
        indent = opening(checkpoint, entry)[0]
        yield from (put(bullet, "\n\n") for bullet in as_bullet(checkpoint, indent, text))


def under(checkpoint: Checkpoint, section: Section, text: str) -> Ways:
    """As the first entry of a section."""
    data = checkpoint.data
    at = line_end(data, section.end)
    nests = section.style == Style.LABEL and LISTED.match(data[section.start : section.end].decode())
    first, second, *_ = [line.strip().decode() for line in data[at:].split(b"\n", 3)[1:3]] + ["", ""]
    gap = "\n" if not first and second and not second.startswith("#") else ""
    is_paragraph = first and not (nests or LISTED.match(first) or first.startswith(("#", "<")))
    apart = "\n" if is_paragraph else ""  # or the paragraph would join the bullet
    for bullet in as_bullet(checkpoint, "  " if nests else "", text):
        yield splice(data, at, at, f"\n{gap}{bullet}{apart}")


def without(checkpoint: Checkpoint, entry: Entry) -> Ways:
    data = checkpoint.data
    next_line = data.find(b"\n", entry.end) + 1
    if not has_own_lines(data, entry):
        yield data[: entry.start] + data[entry.end :].removeprefix(b" ")
    elif not next_line:
        yield data[: entry.start].removesuffix(b"\n").removesuffix(b"\r")
    else:
        above, below = data[: entry.start], data[next_line:]
        is_apart = above.endswith((b"\n\n", b"\n\r\n"))
        yield above + (re.sub(rb"\A[ \r]*\n", b"", below) if is_apart else below)
        yield splice(data, entry.start, next_line, "\n")


def ticked(checkpoint: Checkpoint, entry: Entry) -> Ways:
    """With its box or mark the other way round."""
    data, (indent, marker, box) = checkpoint.data, opening(checkpoint, entry)
    at = entry.start + len((indent + marker).encode())
    own = data[entry.text_start : entry.text_end].decode()
    mark = re.search("[✅✓✔☑]" if entry.ticked else "[⬜☐🔲⏳🚧🔄📋❌]", own)
    if box:
        inside = box[1 : box.index("]")]
        done, still_open = ("DONE", "TODO") if len(inside) > 1 else ("x", " ")
        yield splice(data, at + 1, at + 1 + len(inside.encode()), still_open if entry.ticked else done)
    elif mark and entry.state is not None:
        at = entry.text_start + len(own[: mark.start()].encode())
        yield splice(data, at, at + len(mark[0].encode()), "⬜" if entry.ticked else "✅")
    elif marker:
        yield splice(data, at, at, "[ ] " if entry.ticked else "[x] ")
    elif entry.shape == Shape.ROW and own.startswith("|"):
        yield splice(data, entry.text_start + 1, entry.text_start + 1, " ✅")
    elif entry.shape != Shape.CODE:
        yield splice(data, entry.text_start, entry.text_start, "✅ ")


def swapped(checkpoint: Checkpoint, index: int, is_up: bool) -> Ways:
    """Exchange an entry with its neighbour. List numbers stay where they are."""
    data, entries, entry = checkpoint.data, checkpoint.entries, checkpoint.entries[index]
    around = reversed(entries[:index]) if is_up else entries[index + 1 :]
    other = next((other for other in around if other.depth <= entry.depth), None)
    place = attrgetter("parent", "role", "syntax")
    if other is None or place(other) != place(entry) or other.shape in (Shape.HEADER, Shape.HEADING):
        raise UserError(f"this entry is the {'first' if is_up else 'last'} of its list already")
    one, two = (other, entry) if is_up else (entry, other)
    first, second = one.start, two.start
    if one.shape == two.shape == Shape.ITEM:
        first, second = (
            item.start + len("".join(opening(checkpoint, item)[:2]).encode()) for item in (one, two)
        )
    upper, between, lower = data[first : one.end], data[one.end : second], data[second : two.end]
    yield data[:first] + lower + between + upper + data[two.end :]


def moved_before(checkpoint: Checkpoint, index: int, before: int) -> Ways:
    """With an entry's lines, as they are, above those of a like one. The numbers in between go up by one."""
    data, entry, other = checkpoint.data, checkpoint.entries[index], checkpoint.entries[before]
    is_alike = (entry.shape, entry.depth) == (other.shape, other.depth) and other.syntax == Syntax.TEXT
    if is_alike and entry.shape in (Shape.ITEM, Shape.ROW) and other.end < entry.start:
        lines = data[entry.start : entry.end].decode().replace("\r\n", "\n")
        marker, new_marker = opening(checkpoint, entry)[1], opening(checkpoint, other)[1]
        wider = " " * (len(new_marker) - len(marker))  # or its sub-items would no longer hang on it
        lines = re.sub(r"\n(?= )", f"\n{wider}", lines.replace(marker, new_marker, 1))
        for rest in without(checkpoint, entry):
            above = replace(checkpoint, data=rest, entries=checkpoint.entries[:index])
            for into in (making_room(above, before, is_before=True), rest):
                yield splice(into, other.start, other.start, f"{lines}\n")
