"""Lines of styled text, and how they are wrapped. Nothing here knows a colour or a widget."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len, chop_cells, set_cell_size
lazy import pyromark

from lastgood.secrets.redact import Redactor, printable, redact

Run = tuple[str, str]  # text, and the names of its styles
Line = list[Run]

MAX_SHOWN = 20_000  # characters of one entry
_NARROWEST = 8  # cells that a margin leaves for the text
_CLOSERS = frozenset(",.;:)")
_MARKUP = re.compile(r"[`*\[~_]")
_WORD = re.compile(r"[^ \u2e80-\uabff\uff00-\uffef]+ *|[^ ][。、，：；）」！？]? *| +")
_INLINE = {"Strong": "bold", "Emphasis": "italic", "Strikethrough": "strike", "Link": "underline"}


def tidy(text: str) -> str:
    """Text for one line. Terminals disagree on the width of joined emoji, so joiners are left out."""
    text = printable(text).replace("\n", " ").replace("\t", "    ")
    return text if text.isascii() else re.sub("[\ufe0f\u200d\u20e3\U0001f3fb-\U0001f3ff]", "", text)


def safe(text: str) -> str:
    """Untrusted text for one line: masked, with no control character, and of bounded length."""
    shown = tidy(redact(text[: MAX_SHOWN * 2])[:MAX_SHOWN])
    return f"{shown}…" if len(text) > MAX_SHOWN else shown


@lru_cache(maxsize=1024)
def inline(text: str, redactor: Redactor, style: str = "", label: str = "") -> tuple[Run, ...]:
    """A checkpoint's text, masked, with its inline Markdown styled. `label` is that of its field."""
    text = safe(redactor.mask(text[: MAX_SHOWN * 2], label))
    if not _MARKUP.search(text):
        return ((text, style),)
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
            return [*cut, (f"{set_cell_size(text, room)}…", style)] if width > 0 else []
        cut.append((text, style))
        room -= cell_len(text)
    return cut


def spread(left: Sequence[Run], right: Sequence[Run], width: int) -> Line:
    """One part at each end. The left gives way."""
    room = width - width_of(right)
    return [*fit(left, room - 1), (" ", ""), *right] if room > 1 and right else fit(right or left, width)


def columns(cells: Sequence[Sequence[Run]], sizes: Sequence[int], width: int) -> Line:
    """One row of a table. A negative size is that many shares of the room that the others leave."""
    share = (width - 1 - sum(size for size in sizes if size > 0)) // -sum(size for size in sizes if size < 0)
    widths = (size if size > 0 else -size * share for size in sizes)
    return [
        run for cell, size in zip(cells, widths, strict=True) for run in ((" ", ""), *fit(cell, size - 1))
    ]


def joined(parts: Iterable[Sequence[Run]], separator: str = " · ") -> Line:
    """The parts that are not empty, with a muted separator between them."""
    return [run for part in parts if part for run in ((separator, "muted"), *part)][1:]


def _words(text: str, room: int) -> Iterator[str]:
    """A word that is too long for a line breaks after a slash if it can."""
    for match in _WORD.finditer(text):
        if cell_len(match[0].rstrip()) <= room:
            yield match[0]
        else:
            for part in re.findall(r"[^/]*/|[^/]+", match[0]):
                yield from chop_cells(part, room)


@lru_cache(maxsize=1024)
def wrap(
    runs: tuple[Run, ...], width: int, margin: tuple[Run, ...] = (), most: int = MAX_SHOWN
) -> list[Line]:
    """Break at spaces and between CJK characters, into `most` lines. Later lines hang under the first's text.

    A comma may stand one cell over, in the space that callers leave. The result is shared: do not change it.
    """
    used = width_of(margin)
    indent = min(used, max(0, width - _NARROWEST))
    lines: list[Line] = [list(margin)]
    for text, style in runs:
        for word in [text] if used + cell_len(text) <= width else _words(text, max(2, width - indent)):
            limit = width + 1 if word.rstrip() in _CLOSERS else width
            if used + cell_len(word.rstrip()) > limit and used > indent:
                if len(lines) == most:
                    return [*lines[:-1], fit([*lines[-1], (word, style), ("…", style)], width)]
                lines.append([(" " * indent, "")])
                used, word = indent, word.lstrip()
            used += cell_len(word)
            word = word if used <= width else word.rstrip()
            if lines[-1] and lines[-1][-1][1] == style:
                word = lines[-1].pop()[0] + word
            lines[-1].append((word, style))
    return lines


class Paragraph(NamedTuple):
    """Text for a pager, which wraps it when it comes into view."""

    runs: Sequence[Run] = ()
    margin: Sequence[Run] = ()

    def lines(self, width: int) -> list[Line]:
        runs = tuple((tidy(text[:MAX_SHOWN]), style) for text, style in self.runs)
        return wrap(runs, width - 1, ((" ", ""), *self.margin))


BLANK = Paragraph()


def prose(text: str, style: str = "", margin: str = "") -> list[Paragraph]:
    return [Paragraph([(line, style)], [(margin, style)]) for line in redact(text).split("\n")]


def heading(text: str) -> list[Paragraph]:
    return [BLANK, Paragraph([(safe(text), "accent bold")])]


def diff(text: str) -> list[Paragraph]:
    """A unified diff, coloured."""
    styles = {"+": "ok", "-": "error", "@": "muted"}
    parts = []
    for line in redact(text).splitlines():
        if line.startswith("diff --git "):
            parts += heading(line.rpartition(" b/")[2])
        elif not line.startswith(("index ", "--- a/", "+++ b/", "--- /dev/null", "+++ /dev/null")):
            parts.append(Paragraph([(line, styles.get(line[:1], ""))]))
    return parts
