"""Lines of styled text. Nothing here knows a colour or a widget."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby

from rich.cells import cell_len, set_cell_size
lazy import pyromark

from lastgood.secrets.redact import Redactor, printable, redact

Run = tuple[str, str]  # text, and the names of its styles
Line = list[Run]

MAX_SHOWN = 20_000  # characters of one entry
SPACE = (" ", "")
_MARKUP = re.compile(r"[`*\[~_]")
_INLINE = {"Strong": "bold", "Emphasis": "italic", "Strikethrough": "strike", "Link": "underline"}


def tidy(text: str) -> str:
    """Text for one line. Terminals disagree on the width of joined emoji, so joiners are left out."""
    text = printable(text).replace("\n", " ").replace("\t", "    ")
    return text if text.isascii() else re.sub("[\ufe0f\u200d\u20e3\U0001f3fb-\U0001f3ff]", "", text)


def safe(text: str) -> str:
    """Untrusted text for one line: masked, with no control character, and of bounded length."""
    shown = tidy(redact(text[: MAX_SHOWN * 2])[:MAX_SHOWN])
    return f"{shown}…" if len(text) > MAX_SHOWN else shown


def inline(text: str, redactor: Redactor, style: str = "", label: str = "") -> tuple[Run, ...]:
    """A checkpoint's text, masked, with its inline Markdown styled. `label` is that of its field."""
    return _styled(redactor.mask(text[: MAX_SHOWN * 2], label), style)


@lru_cache(maxsize=1024)
def _styled(text: str, style: str) -> tuple[Run, ...]:
    text = safe(text)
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
    runs[0] = (runs[0][0].removeprefix(". "), style)
    alike = groupby(runs, key=lambda run: run[1])  # the parser splits text at each bracket
    return tuple(("".join(text for text, _ in same), names) for names, same in alike)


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
    if not (taken := width_of(right)):
        return fit(left, width)
    return [*fit(left, width - taken - 1), SPACE, *right] if taken < width else fit(right, width)


def columns(cells: Sequence[Sequence[Run]], sizes: Sequence[int], width: int) -> Line:
    """One row of a table. A negative size is that many shares of the room that the others leave."""
    share = (width - 1 - sum(size for size in sizes if size > 0)) // -sum(size for size in sizes if size < 0)
    widths = (size if size > 0 else -size * share for size in sizes)
    return [run for cell, size in zip(cells, widths, strict=True) for run in (SPACE, *fit(cell, size - 1))]


def joined(parts: Iterable[Sequence[Run]], separator: str = " · ") -> Line:
    """The parts that are not empty, with a muted separator between them."""
    return [run for part in parts if width_of(part) for run in ((separator, "muted"), *part)][1:]


def spaced(runs: Iterable[Run], separator: str = "  ") -> Line:
    return joined(([run] for run in runs), separator)
