"""Text of any length, and how it is wrapped into lines."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len, chop_cells

from lastgood.secrets.redact import redact
from lastgood_tui.content.text import MAX_SHOWN, SPACE, Line, Run, fit, safe, spread, tidy, width_of

BREAK = ("\n", "")
_NARROWEST = 8  # cells that a margin leaves for the text
_CLOSERS = frozenset(",.;:)")
_WORD = re.compile(r"[^ \u2e80-\uabff\uff00-\uffef]+ *|[^ ][。、，：；）」！？]? *| +")


def _words(text: str, room: int) -> Iterator[str]:
    """A word that is too long for a line breaks after a slash if it can."""
    for match in _WORD.finditer(text):
        if cell_len(match[0].rstrip()) <= room:
            yield match[0]
        else:
            for part in re.findall(r"[^/]*/|[^/]+", match[0]):
                yield from chop_cells(part, room)


@lru_cache(maxsize=1024)
def _wrap(runs: tuple[Run, ...], width: int, margin: tuple[Run, ...], most: int) -> list[Line]:
    """Break at spaces and between CJK characters, into `most` lines. Later lines hang under the first's text.

    A comma may stand one cell over, in the space that callers leave. The result is shared: do not change it.
    """
    used = width_of(margin)
    indent = min(used, max(0, width - _NARROWEST))
    lines: list[Line] = [list(margin)]
    for text, style in runs:
        for word in [text] if used + cell_len(text) <= width else _words(text, max(2, width - indent)):
            limit = width + 1 if word.rstrip() in _CLOSERS else width
            if word == "\n" or (used + cell_len(word.rstrip()) > limit and used > indent):
                if len(lines) == most:
                    return [*lines[:-1], fit([*lines[-1], (f"{tidy(word)}…", style)], width)]
                lines.append([(" " * indent, "")])
                used, word = indent, word.lstrip()
            used += cell_len(word)
            word = word if used <= width else word.rstrip()
            if lines[-1] and lines[-1][-1][1] == style:
                word = lines[-1].pop()[0] + word
            lines[-1].append((word, style))
    return lines


class Paragraph(NamedTuple):
    """Text that is wrapped when it comes into view."""

    runs: Sequence[Run] = ()
    margin: Sequence[Run] = ()
    tag: Sequence[Run] = ()  # at the right end of the last line
    most: int = MAX_SHOWN  # lines
    edge: Run = SPACE  # the first cell, which a list's cursor covers

    def lines(self, width: int) -> list[Line]:
        runs = tuple(run if run is BREAK else (tidy(run[0][:MAX_SHOWN]), run[1]) for run in self.runs)
        lines = _wrap(runs, width - 1, (self.edge, *self.margin), self.most)
        if not self.tag:
            return lines
        if self.most > len(lines) + 1 and width_of([*lines[-1], *self.tag]) >= width - 1:
            lines = [*lines, [SPACE]]  # a folded paragraph is cut short for its tag instead
        return [*lines[:-1], spread(lines[-1], self.tag, width - 1)]


def lines_of(paragraphs: Iterable[Paragraph], width: int) -> list[Line]:
    return [line for paragraph in paragraphs for line in paragraph.lines(width)]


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
