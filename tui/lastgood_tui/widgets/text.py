"""Lines of styled text, and how they are wrapped and framed. Nothing here knows a colour or a widget."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from rich.cells import cell_len, chop_cells, set_cell_size

from lastgood.secrets.redact import printable, redact

Run = tuple[str, str]  # text, and the names of its styles
Line = list[Run]

MAX_SHOWN = 20_000  # characters of one entry
_MARKUP = re.compile(r"[`*\[~_]")
_WORD = re.compile(r"[^ \u2e80-\uabff\uff00-\uffef]+ *|[^ ][。、，：；）」！？]? *| +")
_INLINE = {"Strong": "bold", "Emphasis": "italic", "Strikethrough": "strike", "Link": "underline"}


def tidy(text: str) -> str:
    """Text for one line. Terminals disagree on the width of joined emoji, so joiners are left out."""
    text = printable(text).replace("\n", " ").replace("\t", "    ")
    return text if text.isascii() else re.sub("[\ufe0f\u200d\u20e3\U0001f3fb-\U0001f3ff]", "", text)


def safe(text: str) -> str:
    return tidy(redact(text[: MAX_SHOWN * 2])[:MAX_SHOWN]) + "…" * (len(text) > MAX_SHOWN)


@lru_cache(maxsize=512)
def inline(text: str, style: str = "") -> tuple[Run, ...]:
    """Untrusted text, with its inline Markdown styled."""
    text = safe(text)
    if not _MARKUP.search(text):
        return ((text, style),)
    import pyromark

    source = f". {text}"  # so that nothing at the start is taken for a block
    data, runs, styles = source.encode(), [], [style]
    for event, span in pyromark.events_with_range(source, options=pyromark.Options.ENABLE_STRIKETHROUGH):
        kind, value = next(iter(event.items())) if isinstance(event, dict) else (event, " ")
        name = value if isinstance(value, str) else next(iter(value))  # type: ignore[call-overload]
        if kind not in ("Start", "End"):
            runs.append((tidy(name), " ".join([*styles, "code"] if kind == "Code" else styles)))
        elif data[span["start"] : span["start"] + 2] == b"__" and name == "Strong":
            runs.append(("__", " ".join(styles)))  # __init__.py
        elif kind == "Start":
            styles.append(_INLINE.get(name, ""))
        else:
            styles.pop()
    return ((runs[0][0][2:], runs[0][1]), *runs[1:])


def width_of(line: Iterable[Run]) -> int:
    return sum(cell_len(text) for text, _ in line)


def fit(line: Sequence[Run], width: int) -> Line:
    """Exactly this wide: padded, or cut with an ellipsis."""
    room = width - width_of(line)
    if room >= 0:
        return [*line, (" " * room, "")]
    cut: Line = []
    room = width - 1
    for text, style in line:
        if cell_len(text) >= room:
            return [*cut, (set_cell_size(text, max(0, room)) + "…" * (width > 0), style)]
        cut.append((text, style))
        room -= cell_len(text)
    return cut


def spread(left: Sequence[Run], right: Sequence[Run], width: int) -> Line:
    """One part at each end. The left gives way."""
    room = width - width_of(right)
    return [*fit(left, room - 1), (" ", ""), *right] if room > 1 and right else fit(right or left, width)


def wrap(
    runs: Iterable[Run], width: int, first: Sequence[Run] = (), hanging: int | None = None
) -> list[Line]:
    """Break at spaces and between CJK characters; a word too long for a line breaks after a slash if it can.

    A comma may hang one cell over, into the margin that callers leave.
    """
    used = width_of(first)
    indent = min(used if hanging is None else hanging, max(0, width - 8))
    lines: list[Line] = [list(first)]
    empty, room = True, max(2, width - indent)
    for text, style in runs:
        if used + (size := cell_len(text)) <= width:
            lines[-1].append((text, style))
            used, empty = used + size, empty and not text
            continue
        for word in _WORD.findall(text):
            parts = (
                [word]
                if cell_len(word.rstrip()) <= room
                else [piece for part in re.findall(r"[^/]*/|[^/]+", word) for piece in chop_cells(part, room)]
            )
            for part in parts:
                if used + cell_len(part.rstrip()) > width + (part.rstrip() in tuple(",.;:)")) and not empty:
                    lines.append([(" " * indent, "")])
                    used, part = indent, part.lstrip()
                part = part if used + cell_len(part) <= width else part.rstrip()
                line = lines[-1]
                if line and line[-1][1] == style:
                    line[-1] = (line[-1][0] + part, style)
                else:
                    line.append((part, style))
                used, empty = used + cell_len(part), False
                if not part.endswith(" ") and word.endswith(" ") and word.rstrip().endswith(part):
                    used += 1  # the space that did not fit still ends the word
    return lines


def edge(corners: str, left: Sequence[Run], right: Sequence[Run], width: int, style: str) -> Line:
    """The top or the bottom of a box, with text let into it."""
    left = [(" ", ""), *left, (" ", "")] if left else []
    right = (
        [(" ", ""), *right, (" ", "")]
        if right and width_of(right) + min(14, width_of(left)) + 5 <= width
        else []
    )
    rule = width - 2 - width_of(left) - width_of(right)
    middle = (
        [*left, ("─" * rule, style)] if rule > 0 else [*fit(left, width - 4 - width_of(right)), (" ─", style)]
    )
    return [(corners[0], style), *middle, *right, (corners[1], style)]


def hints(pairs: Iterable[tuple[str, str]], width: int) -> tuple[Line, list[tuple[int, int, str]]]:
    """A line of keys and what they do, as many as fit, always with the last; and where each stands."""
    *others, last = [*pairs]
    line: Line = [(" ", "")]
    spots = []
    for key, meaning in [*others, last]:
        start = width_of(line)
        end = start + cell_len(key + meaning) + 1
        if (key, meaning) == last or end + cell_len("".join(last)) + 3 <= width:
            line += [(key, "accent bold"), (f" {meaning}  ", "muted")]
            spots.append((start, end, key))
    line[-1] = (line[-1][0].rstrip(), "muted")
    return fit(line, width), spots
