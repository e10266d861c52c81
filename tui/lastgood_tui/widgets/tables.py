"""A table's rows: in columns where those fit, else as cells of which the short ones carry their column's name."""

from itertools import zip_longest

from lastgood.model.checkpoint import Checkpoint, Shape
from lastgood_tui.widgets.text import MAX_SHOWN, Run, fit, inline, joined, width_of

_LONGEST = 60  # rows that are worth measuring
_GAP = 2
_TERSE = 12  # cells up to which a value, such as "yes", means nothing without its column's name


class Tables:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self._entries, self._redactor = checkpoint.entries, checkpoint.redactor
        self._widths: dict[range, list[int]] = {}

    def _cells(self, index: int, style: str = "") -> list[tuple[Run, ...]]:
        cells = self._redactor.mask(self._entries[index].text[:MAX_SHOWN]).split(" | ")
        return [inline(cell, self._redactor, style) for cell in cells]

    def _table_of(self, index: int) -> range:
        entries, first, last = self._entries, index, index
        while first and entries[first].shape == Shape.ROW and index - first < _LONGEST:
            if entries[first - 1].shape not in (Shape.ROW, Shape.HEADER):
                break
            first -= 1
        while last + 1 < len(entries) and entries[last + 1].shape == Shape.ROW and last - first < _LONGEST:
            last += 1
        return range(first, last + 1)

    def runs(self, index: int, width: int, style: str) -> list[Run]:
        cells, table = self._cells(index, style), self._table_of(index)
        if table not in self._widths:
            columns = zip_longest(*map(self._cells, table), fillvalue=())
            self._widths[table] = [max(map(width_of, column)) + _GAP for column in columns]
        widths = self._widths[table]
        if len(table) <= _LONGEST and sum(widths) - _GAP <= width:
            padded = (fit(cell, size) for cell, size in zip(cells[:-1], widths, strict=False))
            return [*(run for cell in padded for run in cell), *cells[-1]]
        names = self._cells(table[0], "muted") if self._entries[table[0]].shape == Shape.HEADER else []
        if index != table[0] and len(names) == len(cells) > 2:
            named = zip(names[1:], cells[1:], strict=True)
            cells[1:] = [
                (*name, (": ", "muted"), *cell) if 0 < width_of(cell) <= _TERSE else cell
                for name, cell in named
            ]
        return joined(filter(width_of, cells), " │ ")
