"""Bytes to a Checkpoint."""

from copy import replace
from pathlib import Path

from lastgood.interpret.checklist import read_checklist
from lastgood.interpret.entries import build_entries, build_section
from lastgood.interpret.finished import ending
from lastgood.interpret.outline import Outline
from lastgood.interpret.reading import Reading
from lastgood.interpret.roles import guess_roles
from lastgood.interpret.step import choose_step
from lastgood.interpret.timeline import Timeline
from lastgood.interpret.title import title_of
from lastgood.model.checkpoint import NO_HINTS, Checkpoint, Entry, ReadingHints, Role, TaskState
from lastgood.parse.dates import date_in_name
from lastgood.parse.document import parse_document
from lastgood.secrets.redact import Redactor
from lastgood.vocabulary.labels import Vocabulary, vocabulary
lazy from lastgood.parse.rescan import ScanCache

_DATING_NAMES = 3  # the file's own, and those of two folders


def _with_step_role(entries: tuple[Entry, ...], step: int | None) -> tuple[Entry, ...]:
    """The step and its sub-items have the role `next`, whatever section they stand in."""
    if step is None or entries[step].role == Role.NEXT:
        return entries
    family = range(entries[step].start, entries[step].end)
    return tuple(
        replace(entry, role=Role.NEXT) if index >= step and entry.start in family else entry
        for index, entry in enumerate(entries)
    )


def read(
    data: bytes,
    path: Path,
    words: Vocabulary | None = None,
    hints: ReadingHints = NO_HINTS,
    scans: ScanCache | None = None,
) -> Checkpoint:
    """Any bytes either give a Checkpoint or raise a UserError that names the place and the cause.

    With `scans`, a large file that was read before is scanned only where it has changed.
    """
    words = words or vocabulary()
    document = parse_document(data, path, words, scans)
    outline = Outline(document.blocks, words, hints)
    named = next(filter(None, map(date_in_name, reversed(path.parts[-_DATING_NAMES:]))), None)
    timeline = Timeline(outline, named)
    guess_roles(outline)
    sections = tuple(map(build_section, outline.parts))
    entries, newest_entry = build_entries(outline, sections)
    reading = Reading(
        name=path.name,
        sections=sections,
        entries=entries,
        title=outline.title,
        first_heading=outline.first_heading,
        words=words,
        hints=hints,
    )
    checklist = read_checklist(reading)
    choice = choose_step(reading, checklist)
    end = ending(reading, checklist, choice.step)
    return Checkpoint(
        data=data,
        syntax=document.syntax,
        title=title_of(reading, choice.step if checklist.is_plan else None),
        sections=sections,
        entries=_with_step_role(entries, choice.step),
        step=choice.step,
        sure=choice.sure,
        why=choice.why,
        candidates=choice.candidates,
        stamp=timeline.file_stamp(newest_entry),
        unclear_date=timeline.unclear,
        finished=end is not None,
        cancelled=end == TaskState.CANCELLED,
        is_plan=checklist.is_plan,
        tasks=checklist.tasks,
        progress=checklist.progress,
        phases=checklist.phases,
        syntax_error=document.problem,
        redactor=Redactor((data,)),
    )
