"""A table's rows: in columns where those fit, else as cells that each carry their column's name."""

from collections.abc import Sequence
from itertools import zip_longest

from rich.cells import cell_len

from lastgood.model.checkpoint import Entry
from lastgood.secrets.redact import redact
from lastgood_tui.widgets.text import MAX_SHOWN, Run, fit, inline, safe

_LONGEST = 60  # rows that are worth measuring


def _plain_cells(entry: Entry) -> list[str]:
    return safe(entry.text[:1000]).replace("`", "").replace("**", "").split(" | ")


class Tables:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = entries
        self._known: dict[int, tuple[list[str], list[int]]] = {}

    def runs(self, index: int, width: int, style: str) -> list[Run]:
        entry = self._entries[index]
        cells = [inline(cell, style) for cell in redact(entry.text[:MAX_SHOWN]).split(" | ")]
        names, widths = self._columns(index)
        if len(cells) <= len(widths) and sum(widths) + 2 * (len(widths) - 1) <= width:
            sized = zip(cells, widths, strict=False)
            return [run for cell, size in sized for run in fit(cell, size + 2 * (cell is not cells[-1]))]
        is_named = entry.shape == "row" and len(names) == len(cells) > 2
        runs: list[Run] = []
        for cell, name in zip_longest(cells, names if is_named else (), fillvalue=None):
            if cell and (cell[0][0] or len(cell) > 1):
                runs += (
                    [(" │ ", "border")] * bool(runs)
                    + [(f"{name}: ", "muted")] * bool(runs and name)
                    + [*cell]
                )
        return runs

    def _columns(self, index: int) -> tuple[list[str], list[int]]:
        """The names and the widths, for the table that an entry is a row of."""
        if index not in self._known:
            entries, first, last = self._entries, index, index
            while entries[first].shape == "row" and first and index - first < _LONGEST:
                if entries[first - 1].shape not in ("row", "header"):
                    break
                first -= 1
            while last + 1 < len(entries) and entries[last + 1].shape == "row" and last - first < _LONGEST:
                last += 1
            table = [_plain_cells(entry) for entry in entries[first : last + 1]]
            widths = [max(map(cell_len, column)) for column in zip_longest(*table, fillvalue="")]
            names = table[0] if entries[first].shape == "header" else []
            self._known |= dict.fromkeys(
                range(first, last + 1), (names, widths if last - first < _LONGEST else [])
            )
        return self._known[index]
