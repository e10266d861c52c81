"""The ways of saying that a task is done, short of a checkbox."""

from lastgood.patterns import pattern

TICKS, OPEN_MARKS = "✅✓✔☑", "⬜☐🔲⏳🚧🔄📋❌"
BOXES = TICKS + OPEN_MARKS
_DONE_WORDS = "done completed complete 已完成 完了 완료 hecho feito erledigt fait готово".split()
_DONE = "|".join(_DONE_WORDS)
_SIGNS = (*_DONE_WORDS, *TICKS, "~~", "[x]")
_DONE_CELLS = frozenset((*_DONE_WORDS, "merged", "fixed", "[x]"))
_OPEN_CELLS = frozenset(("todo", "pending", "planned", "not started", "[ ]"))
_BEFORE = pattern(
    rf"(?i)[*_]*(?:\[[x{TICKS}]\]|[{TICKS}]|~~|(?:step \d+ )?[(\[（【](?:{_DONE})[)\]）】]|done [-—–] )"
    r"|(?-i:\W*(?:(?:DONE|COMPLETED)(?: [-\d]+)?|已完成|完了|완료)\**[:：])"
)
_AFTER = pattern(
    rf"(?i)(?:(?:^[^ :]+(?: [^ :.]+)?:| [-—–]) [*{TICKS} ]*(?:{_DONE})"
    rf"|[(\[（【](?:{_DONE})(?:[ ,]+(?:see |in )?[-\da-f]{{7,40}})?[)\]）】]"
    rf"|(?<! to) [{TICKS}](?: \(?[-\da-f]{{7,40}}\)?)?)[*_.]*$"
)


def says_done(text: str) -> bool:
    """Whether a step is marked at its start or its end: "[✓] Port it", "Port it — **DONE**"."""
    ends = f"{text[:40]} {text[-70:]}".lower()
    if not any(map(ends.__contains__, _SIGNS)):  # which spares most commands two slow patterns
        return False
    return bool(_BEFORE.match(text) or (";" not in text and _AFTER.search(text, max(0, len(text) - 70))))


def row_ticked(text: str) -> bool | None:
    """A row with several marks compares things, and is no task."""
    cells = [cell for part in text.lower().split("|") if (cell := part.strip(" *"))]
    if sum(cell[0] in BOXES for cell in cells) > 1:
        return None
    for cell in cells:
        if cell.lstrip(TICKS + "\ufe0f ") in ("ready", "ready to start", "next", "unblocked"):
            return None  # to be started, or to be used: its section says which
        if cell in _DONE_CELLS or cell[0] in TICKS or cell[:2] == cell[-2:] == "~~":
            return True
        if cell in _OPEN_CELLS or cell[0] in OPEN_MARKS:
            return False
    return None
