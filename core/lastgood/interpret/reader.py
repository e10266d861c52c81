"""Bytes to a Checkpoint."""

import os
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from lastgood.interpret.finished import is_finished
from lastgood.interpret.outline import Outline, Part
from lastgood.interpret.roles import guess_roles, role_of
from lastgood.interpret.step import find_step
from lastgood.interpret.timeline import Timeline
from lastgood.interpret.title import title_of
from lastgood.model.base import MAX_BYTES, MAX_PARTS, UserError
from lastgood.model.checkpoint import (
    Candidate,
    Checkpoint,
    Entry,
    Progress,
    ReadingHints,
    Role,
    Section,
    Shape,
    Stamp,
    Style,
    Syntax,
    SyntaxProblem,
    Tag,
    TaskState,
)
from lastgood.parse.blocks import Block
from lastgood.parse.dates import ANOTHER_DAY, YEAR, date_in_name, only_a_date, own_date
from lastgood.parse.rescan import scan_text
from lastgood.secrets.redact import redactor_for
from lastgood.vocabulary.cues import cues, key_of
from lastgood.vocabulary.labels import TAGS, Vocabulary, vocabulary
from lastgood.vocabulary.openings import opening

_SAYS_WHEN = (("date", True), ("updated", True))
_SYNTAXES: dict[str, Syntax] = {".json": "json", ".yaml": "yaml", ".yml": "yaml", ".toml": "toml"}
_FRONT_MATTER = rb"(---|\+\+\+)[ \t]*\r?\n(?=[\w\"#][^\n]*[:=])(.{0,20000}?\n)\1[ \t]*\r?(?:\n|\Z)"


def read(
    data: bytes, path: Path, words: Vocabulary | None = None, hints: ReadingHints = ReadingHints()
) -> Checkpoint:
    """Any bytes either give a Checkpoint or raise a Refusal that names the place and the cause."""
    words = words or vocabulary()
    name = path.name
    syntax = _SYNTAXES.get(os.path.splitext(name)[1].lower(), "text")
    _require_text(data)
    problem = None
    try:
        blocks = _scan(data, syntax, words)
    except UserError as error:
        if not (found := re.match(r"line (\d+): (not valid .*)", str(error))):
            raise
        problem, syntax = SyntaxProblem(line=int(found[1]), message=found[2]), Syntax.TEXT
        blocks = _scan(data, syntax, words)
    outline = Outline(blocks, words)
    named = next(filter(None, map(date_in_name, reversed(path.parts[-3:]))), None)
    timeline = Timeline(outline, named)
    _keep_standing_goal(outline.parts)
    guess_roles(outline)
    sections = tuple(_section(part) for part in outline.parts)
    entries, newest = _entries(outline, sections)
    step = find_step(entries, sections)
    if step is not None and entries[step].role != "next":  # only its wording says so
        end = entries[step].end
        entries = tuple(
            replace(entry, role=Role.NEXT) if at >= step and entry.start < end else entry
            for at, entry in enumerate(entries)
        )
    stamp = _stamp(timeline, sections, named, newest)
    title, finished = title_of(outline, entries, sections) or name, is_finished(entries, sections, step)
    tasks = tuple(at for at, entry in enumerate(entries) if entry.state and entry.shape == "item")
    sure = step is not None and sections[entries[step].section].tag in ("step", "next")
    why = "it is the first open entry of its section"
    return Checkpoint(
        data=data,
        syntax=Syntax(syntax),
        title=title,
        sections=sections,
        entries=entries,
        step=step,
        stamp=stamp,
        unclear_date=timeline.unclear,
        finished=finished,
        redactor=redactor_for(data),
        sure=sure,
        why=why,
        candidates=() if step is None else (Candidate(index=step, reason=why),),
        syntax_error=problem,
        tasks=tasks,
        is_plan=hints.is_plan,
        progress=Progress(done=sum(1 for at in tasks if entries[at].ticked), total=len(tasks))
        if tasks
        else None,
    )


def _stamp(
    timeline: Timeline, sections: tuple[Section, ...], named: Stamp | None, newest: Stamp | None
) -> Stamp | None:
    """The file's date: its header's or its log's, else that of its state, its name or its newest entry."""
    if stated := timeline.stamp:
        return newest if timeline.is_loose and newest and newest.iso > stated.iso else stated
    for section in sections:
        if section.named and section.current and section.tag in ("state", "status", "done"):
            if section.stamp and section.stamp is not named:
                return section.stamp
    return named if named and not (newest and newest.iso[:10] > named.iso) else newest


def _require_text(data: bytes) -> None:
    if len(data) > MAX_BYTES:
        raise UserError(f"larger than {MAX_BYTES // 1_000_000} MB, which is the limit")
    if data.count(b"\n") > MAX_PARTS:
        raise UserError(f"longer than {MAX_PARTS:,} lines, which is the limit")
    if b"\n" not in data and b"\r" in data.rstrip():
        raise UserError("line 1: its lines end in CR alone; save it with LF or CRLF")
    try:
        data.decode()
        at, cause = data.find(b"\0"), "it holds a NUL byte, as binary and UTF-16 files do"
    except UnicodeDecodeError as error:
        at, cause = error.start, f"byte 0x{data[error.start]:02x} is not valid there"
    if at >= 0:
        line = data.count(b"\n", 0, at) + 1
        raise UserError(f"line {line}: not UTF-8 text: {cause}; save it as UTF-8")


def body_start(data: bytes) -> int:
    return len(BOM_UTF8) if data.startswith(BOM_UTF8) else 0


def front_matter(data: bytes) -> re.Match[bytes] | None:
    start = body_start(data)
    return (
        re.compile(_FRONT_MATTER, re.DOTALL).match(data, start)
        if data.startswith((b"---", b"+++"), start)
        else None
    )


def _scan(data: bytes, syntax: Syntax, words: Vocabulary) -> list[Block]:
    start = body_start(data)
    if syntax != "text":
        return _structured(data, start, len(data), syntax, words) if data[start:].strip() else []
    blocks: list[Block] = []
    if front := front_matter(data):
        try:
            blocks = _structured(data, *front.span(2), "yaml" if front[1] == b"---" else "toml", words)
            blocks.append(Block("rule", "", 0, 0, 0, 0, 0, 0, level=0.1))
            start = front.end()
        except UserError:
            pass  # then it is no front matter, but text between two rules
    return blocks + scan_text(data, start, words)


def _structured(data: bytes, start: int, end: int, syntax: Syntax, words: Vocabulary) -> list[Block]:
    from lastgood.parse.structured import Flattener
    from lastgood.parse.tree import parse

    return Flattener(data[:end], syntax, words).flatten(parse(data, start, end, syntax))


def _keep_standing_goal(parts: list[Part]) -> None:
    """A log often states its goal once, in an early checkpoint. It stands until another replaces it."""
    goals = [part for part in parts if part.tag == "goal"]
    if goals and not any(part.current for part in goals):
        max(reversed(goals), key=lambda part: part.stamp.iso if part.stamp else "").current = True


def _section(part: Part) -> Section:
    block = part.block
    return Section(
        label=part.label,
        role=Role(part.guess or TAGS[part.tag].role),
        guessed=part.guess is not None,
        tag=Tag(part.tag),
        named=part.named,
        says_more=bool(part.label) and not part.own.exact and part.style != "field",
        forbids=part.named
        and part.tag in ("watch_out", "goal")
        and "never" in cues(part.label.replace("_", " ")),
        style=Style(part.style),
        parent=part.parent,
        current=part.current,
        episode=part.episode,
        stamp=part.stamp,
        line=block.line,
        start=block.start,
        text_start=block.text_start,
        text_end=block.text_end,
        end=block.end,
    )


def _is_ahead(stamp: Stamp, text: str, section: Section) -> bool:
    """Whether the date that opens an entry is that of something to come: "2027-01-15: the freeze starts"."""
    is_deadline = len(text) < 80 and "deadline" in cues(text) and opening(text) != "past"
    return "T" not in stamp.iso and (section.tag == "stages" or is_deadline)


def _dated_from_below(outline: Outline) -> Iterator[tuple[int, Stamp]]:
    """The entries that a sub-item such as "checked 2026-03-09" dates, or a record's own `date`."""
    for one in outline.placed:
        block = one.block
        if one.parent >= 0 and "20" in block.text:
            is_field = block.syntax != "text" and outline.words.meaning(block.label)[:2] in _SAYS_WHEN
            if stamp := only_a_date("as of " * is_field + block.text, block.line):
                yield one.parent, stamp


def _entries(outline: Outline, sections: tuple[Section, ...]) -> tuple[tuple[Entry, ...], Stamp | None]:
    """The entries, and the newest date that one gives for itself."""
    placed = outline.placed
    for child in reversed(placed):
        if child.parent >= 0 and child.block.end > (block := placed[child.parent].block).end:
            block.end, block.end_line = child.block.end, child.block.end_line
    checked = dict(_dated_from_below(outline))
    entries: list[Entry] = []
    repeats: dict[str, int] = {}
    newest: Stamp | None = None
    for one in placed:
        block, section = one.block, sections[one.section]
        parent = entries[one.parent] if one.parent >= 0 else None
        label, text, text_start = (
            (block.label, block.value, block.value_start)
            if one.labelled
            else ("", block.text, block.text_start)
        )
        role = (
            parent.role
            if parent and parent.section == one.section
            else role_of(block, outline.parts[one.section])
        )
        stamp = parent.stamp if parent else section.stamp
        if checked and role not in ("next", "goal"):
            stamp = checked.get(len(entries), stamp)
        if "20" in text and block.kind != "code" and YEAR.search(text):
            own, leads = own_date(text, block.line)
            if own and (leads or role not in ("next", "goal")) and not (label and ANOTHER_DAY.search(label)):
                stamp = own
                if section.current and (
                    role == "evidence"
                    or (role == "done" and (leads or block.kind != "row"))
                    or (leads and role in ("notes", "watch_out") and not _is_ahead(own, text, section))
                ):
                    newest = max(newest or own, own, key=lambda stamp: stamp.iso)
        full = f"{label}: {text}" if label else text
        key = key_of(full) if section.current else f"{key_of(full)}-"
        repeats[key] = count = repeats.get(key, 0) + 1
        shape = "field" if one.labelled and block.kind in ("text", "row") else block.kind
        entries.append(
            Entry(
                key=key if count == 1 else f"{key}.{count}", role=Role(role), label=label, text=text, full=full,
                shape=Shape(shape), syntax=Syntax(block.syntax), optional=False,
                state={True: TaskState.DONE, False: TaskState.OPEN, None: None}[block.ticked],
                leads_in=shape == "text" and (text.rstrip("*_").endswith((":", "：")) or (text[:2] == text[-2:] == "**" and text.count("**") == 2)),
                depth=one.depth, parent=one.parent, section=one.section, current=section.current, stamp=stamp,
                line=block.line, end_line=block.end_line, start=block.start, text_start=text_start,
                text_end=block.text_end - block.value_tail * one.labelled, end=block.end,
            )
        )  # fmt: skip
    for index in reversed(range(len(entries) - 1)):  # a table's header stays with its rows
        entry, below = entries[index], entries[index + 1]
        heads = entry.shape == "header" or (entry.shape == "heading" and below.shape == "header")
        if heads and below.section == entry.section and below.role != entry.role:
            entries[index] = replace(entry, role=below.role)
    return tuple(entries), newest
