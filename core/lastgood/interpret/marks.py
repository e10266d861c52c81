"""The ways of saying that a task is done, short of a checkbox."""

from lastgood.patterns import pattern

TICKS, OPEN_MARKS = "✅✓✔☑", "⬜☐🔲⏳🚧🔄📋❌"
BOXES = TICKS + OPEN_MARKS
# These tick an item in any section. The looser marks of `says_done` only keep one from being the step.
TICKING_ENDS = (
    " ✅",
    "- DONE",
    "— DONE",
    "- COMPLETED",
    "— COMPLETED",
    "(done)",
    "(DONE)",
    "(completed)",
    "[DONE]",
    "[done]",
    "[completed]",
)
DONE_WORDS = """done completed complete 已完成 已做 已处理 已處理 完了 済 済み 対応済み 実装済み 완료 완료됨 hecho hecha
    completado completada terminado feito feita concluído concluída erledigt fertig fait
    faite terminé terminée готово сделано выполнено""".split()
_DONE = "|".join(DONE_WORDS)
_SIGNS = (*DONE_WORDS, *TICKS, "~~", "[x]")
_BEFORE = pattern(
    rf"(?i)[*_]*(?:\[[x{TICKS}]\]|[{TICKS}]|~~|(?:step \d+ )?[(\[（【](?:{_DONE})[)\]）】]|done [-—–] )"
    r"|(?-i:\W*(?:(?:DONE|COMPLETED)(?: [-\d]+)?|已完成|完了|완료)\**[:：])"
)
_AFTER = pattern(
    rf"(?i)(?:(?:^[^ :]+(?: [^ :.]+)?:| [-—–]|——) [*{TICKS} ]*(?:{_DONE})"
    rf"|[(\[（【](?:already |ya |já |déjà |уже )?(?:{_DONE})(?:[ ,]+(?:see |in )?[-\da-f]{{7,40}})?[)\]）】]"
    rf"|(?<! to) [{TICKS}](?: \(?[-\da-f]{{7,40}}\)?)?)[*_.]*$"
)


def says_done(text: str) -> bool:
    """Whether a step is marked at its start or its end: "[✓] Port it", "Port it — **DONE**"."""
    ends = f"{text[:40]} {text[-70:]}".lower()
    if not any(map(ends.__contains__, _SIGNS)):  # which spares most commands two slow patterns
        return False
    return bool(_BEFORE.match(text) or (";" not in text and _AFTER.search(text, max(0, len(text) - 70))))
