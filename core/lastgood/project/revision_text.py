"""Revisions and their changes as styled text, for the commands and the app."""

from collections.abc import Iterator

from lastgood.formatting import clip, moment
from lastgood.history.changes import changes, word_changes
from lastgood.model.checkpoint import ROLE_TITLES, Checkpoint, Entry
from lastgood.model.memory import Change, ChangeKind
from lastgood.model.revision import CodeStatus, SeenCheck
from lastgood.secrets.redact import Redactor
lazy from lastgood.project.timeline import TimelineRow

type Cell = tuple[str, str]  # a text and its style

_COMMAND_WIDTH, _STEP_WIDTH = 24, 60
_WORD_STYLES = frozendict({" ": "", "-": "word-removed", "+": "word-added"})


def _check_cell(check: SeenCheck | None) -> Cell:
    if check is None:
        return "", ""
    text = f"{clip(check.command, _COMMAND_WIDTH)} {'passed' if check.passed else 'failed'}"
    if not check.on_its_code:
        return f"{text} on earlier code", "muted"
    return text, "ok" if check.passed else "error"


def timeline_cells(row: TimelineRow, is_suggested: bool) -> list[Cell]:
    revision = row.revision
    mark = "suggested" if is_suggested else ""
    return [
        (revision.id, "accent"),
        (moment(revision.time, "%Y-%m-%d %H:%M:%S"), ""),
        ("committed" if revision.is_commit else revision.author, "muted"),
        (row.verdict or "", row.verdict or ""),
        _check_cell(row.last_check),
        (row.change, "muted"),
        (row.code.label, "muted" if row.code in (CodeStatus.WHOLE, CodeStatus.NONE) else "warning"),
        ("last good" if revision.last_good else mark, "ok"),
        (clip(row.step, _STEP_WIDTH), ""),
    ]


def _text(entry: Entry, redactor: Redactor) -> str:
    return " ".join(redactor.mask(entry.full).split())


def reworded(old: Entry, new: Entry, redactor: Redactor) -> list[Cell]:
    """The words that were kept, removed and added, with a plain space between two runs."""
    runs = word_changes(_text(old, redactor), _text(new, redactor))
    return [cell for mark, words in runs for cell in ((" ", ""), (words.strip(), _WORD_STYLES[mark]))][1:]


def _change_line(change: Change, redactor: Redactor) -> tuple[Cell, list[Cell]]:
    old, new = change.old, change.new
    if old is None or new is None:
        margin = ("+ ", "added") if new else ("- ", "removed")
        return margin, [(_text(entry, redactor), "") for entry in (old, new) if entry]
    words = reworded(old, new, redactor)
    if change.kind == ChangeKind.MOVED:
        return ("> ", "accent"), [*words, (f" (from {ROLE_TITLES[old.role]})", "muted")]
    if change.kind == ChangeKind.TICKED:
        words.append((" (ticked)" if new.ticked else " (unticked)", "muted"))
    return ("~ ", "accent"), words


def change_lines(old: Checkpoint, new: Checkpoint) -> Iterator[tuple[Cell, list[Cell]]]:
    """Each line's margin and its masked text. A role's title has an empty margin."""
    changed, redactor = changes(old, new), old.redactor | new.redactor
    for role, title in ROLE_TITLES.items():
        if here := [one for one in changed if (entry := one.new or one.old) and entry.role == role]:
            yield ("", ""), [(title, "bold")]
            yield from (_change_line(change, redactor) for change in here)
