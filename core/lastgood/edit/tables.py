"""Text in the rows of a Markdown table."""

import re

from lastgood.model.checkpoint import Checkpoint, Entry, Shape
from lastgood.parse.tables import cells
from lastgood.patterns import pattern

_TASK_COLUMN = pattern(
    r"(?i)\b(?:task|step|action|todo|item|what|work|title|description|decision|question|issue|risk|approach"
    r"|tarea|tarefa|tâche|aufgabe|задача)s?\b(?! *(?:#|id\b|no\b))|任务|任務|タスク|内容|작업"
)
_ID = pattern(r"\W*\w{0,4}-?[\d.]+\W*")  # such as T-12


def is_in_table(data: bytes, entry: Entry) -> bool:
    """Whether an entry is a row, or a field written as one: `| Next step | Tag it |`."""
    if entry.shape == Shape.FIELD:
        return data[entry.start : entry.text_start].lstrip(b" >").startswith(b"|")
    return entry.shape in (Shape.ROW, Shape.HEADER)


def cell(text: str) -> str:
    return re.sub(r"(?<!\\)\|", r"\\|", text).replace("\n", "<br>")


def _cells_of(checkpoint: Checkpoint, entry: Entry) -> list[str]:
    return cells(checkpoint.data[entry.text_start : entry.text_end].decode())


def _task_column(checkpoint: Checkpoint, index: int) -> int:
    """The column that says what a row is: by its header, else the first with several words, else the widest."""
    row = _cells_of(checkpoint, checkpoint.entries[index])
    above = reversed(checkpoint.entries[: index + 1])
    header = next((entry for entry in above if entry.shape != Shape.ROW), None)
    titles = _cells_of(checkpoint, header) if header and header.shape == Shape.HEADER else []

    def rank(column: int) -> tuple[bool, bool, int]:
        has_words = " " in row[column].strip("✅⬜🔄⏳ ")
        is_named = column < len(titles) and bool(_TASK_COLUMN.search(titles[column]))
        is_number = not any(map(str.isalpha, row[column])) or _ID.fullmatch(row[column])
        return is_named and not is_number, has_words, -column if has_words else len(row[column])

    return max(range(len(row)), key=rank)


def new_row(checkpoint: Checkpoint, index: int, text: str) -> str:
    """A row like this entry's, with the text in the task's column and the others empty."""
    entry, data = checkpoint.entries[index], checkpoint.data
    margin = data[entry.start : entry.text_start].decode()
    if entry.shape == Shape.FIELD:
        return f"{margin}{cell(text)} |"
    column = _task_column(checkpoint, index)
    row = (f" {cell(text)} |" if at == column else " |" for at in range(len(_cells_of(checkpoint, entry))))
    return f"{margin}|{''.join(row)}"
