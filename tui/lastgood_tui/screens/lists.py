"""Small screens that list something: the findings, the candidates for the step, and the keys."""

from collections import Counter
from collections.abc import Awaitable, Callable, Iterable

from lastgood.model.checkpoint import Candidate, Checkpoint
from lastgood.model.report import SEVERITIES, Finding, Report
from lastgood_tui.actions import GROUPS, Keymap
from lastgood_tui.marks import LEGEND, SYMBOLS
from lastgood_tui.screens.dialog import Dialog, Picker
from lastgood_tui.widgets.drawing import OTHER_MARKS
from lastgood_tui.widgets.pane import tally
from lastgood_tui.widgets.receipts import reason
from lastgood_tui.widgets.text import Line, Paragraph, fit, heading, inline, safe, wrap

type Flag = tuple[Finding, int | None]  # and the entry that it is on
_INDENT = (("   ", ""),)
_KEYS_WIDTH = 11
_CANDIDATE_LINES = 3


def findings_picker(report: Report, choose: Callable[[Finding, int | None], object]) -> Picker[Flag]:
    """One row for each flag that the header counts: an entry by its worst finding, or the whole file."""
    checkpoint = report.checkpoint

    def draw(flag: Flag, width: int) -> list[Line]:
        finding, index = flag
        mark = (f" {SYMBOLS[finding.severity]} ", finding.severity)
        if index is None:
            return wrap(reason(finding, finding.message), width - 1, (mark,))
        lines = [fit([mark, *inline(checkpoint.entries[index].full, checkpoint.redactor)], width - 1)]
        for one in report.flags[index]:
            lines += wrap(reason(one, one.marks[index]), width - 1, _INDENT)
        return lines

    flags: list[Flag] = [(findings[0], index) for index, findings in sorted(report.flags.items())]
    flags += [(finding, None) for finding in report.findings if not finding.marks]
    flags.sort(key=lambda flag: SEVERITIES.index(flag[0].severity))
    picker = Picker("Findings", flags, draw, lambda flag: choose(*flag))
    picker.options.note = tally(Counter(finding.severity for finding, _ in flags), SEVERITIES)
    return picker


class StepPicker(Picker[Candidate | str]):
    """`choose` gets the index of an entry, or None for a new step."""

    def __init__(self, checkpoint: Checkpoint, choose: Callable[[int | None], Awaitable[None]]) -> None:
        def draw(row: Candidate | str, width: int) -> list[Line]:
            if isinstance(row, str):
                return [[(" + ", "accent"), (row, "accent")]]
            entry = checkpoint.entries[row.index]
            text = inline(entry.full, checkpoint.redactor)
            why = wrap(((f"line {entry.line}: {safe(row.reason)}", "muted"),), width - 1, _INDENT)
            return wrap(text, width - 1, ((" → ", "accent"),), _CANDIDATE_LINES) + why

        rows: list[Candidate | str] = [*checkpoint.candidates, "Write a new step"]
        title = "The file states no single step. Which is it?"
        super().__init__(title, rows, draw, lambda row: choose(None if isinstance(row, str) else row.index))

    def hints(self) -> dict[str, str]:
        return self.app.keymap.hints(details="state it in the file", edit_next="new step", back="close")

    async def action_edit_next(self) -> None:
        self.action_jump(1)
        await self.action_choose()


def help_dialog(keymap: Keymap) -> Dialog:
    text: list[Paragraph] = []
    for title, actions in GROUPS.items():
        text += heading(title)
        for action in actions:
            keys = " ".join(keymap.keys[action.name]) or "(palette)"
            keys = keys if len(keys) < _KEYS_WIDTH else keymap[action.name]
            text.append(Paragraph([(action.title, "")], [(f"{safe(keys):<{_KEYS_WIDTH}}", "accent")]))
        if title == "Look":
            text += heading("Marks")
            for mark, style, meaning in (*LEGEND, *OTHER_MARKS):
                text.append(Paragraph([(meaning, "")], [(f"{mark:<8}", style)]))
    return Dialog("Help", text[1:])


def name_picker(title: str, names: Iterable[str], choose: Callable[[str], object]) -> Picker[str]:
    return Picker(title, list(names), lambda name, _: [[(f" {safe(name)}", "")]], choose)
