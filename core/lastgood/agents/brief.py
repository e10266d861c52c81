"""What a resumed run is told: the next step first, then the doubts, then what it must not relearn."""

from pathlib import Path
from typing import NamedTuple

from lastgood.agents.quoting import describe, fit, line_of
from lastgood.arranging import introduction, labelled, step_first
from lastgood.edit.intents import body
from lastgood.files import relative
from lastgood.formatting import clip
from lastgood.model.checkpoint import Checkpoint
from lastgood.model.report import Report
from lastgood.secrets.redact import redact

MAX_BYTES = 8800  # the clients cut a hook's reply off at about 10,000
_DOUBTS, _UNDER_WAY, _DONE = (
    "Check again before acting",
    "Under way, not done",
    "Done, as the checkpoint reports it",
)
_PARTS: tuple[tuple[str, str, int], ...] = (  # title, role, first share in bytes
    ("Goal and limits", "goal", 900),
    (_DOUBTS, "", 2200),
    ("Watch out", "watch_out", 1200),
    ("Ruled out", "dead_ends", 700),
    ("Decisions", "decisions", 600),
    ("Open", "open", 400),
    (_UNDER_WAY, "doing", 300),
    ("Later steps", "next", 300),
    (_DONE, "done", 0),
    ("Files and branches", "artifacts", 150),
    ("Notes", "notes", 0),
)
_MOST_ENTRIES = 150  # of one part


class Part(NamedTuple):
    title: str
    lines: list[str]
    share: int


def _with_step(checkpoint: Checkpoint) -> list[int]:
    """What belongs to the step without being its text: a record's fields, or the list under a heading."""
    step = checkpoint.next_step
    if step is None or checkpoint.step is None:
        return []
    family = checkpoint.family(checkpoint.step)
    below = (
        range(family.stop, min(family.stop + 12, len(checkpoint.entries)))
        if step.shape == "heading"
        else family[1:]
    )
    own = [at for at in below if checkpoint.entries[at].section == step.section]
    is_short = sum(len(checkpoint.entries[at].full.encode()) + 30 for at in own) < 1500
    return own if is_short and (step.shape == "heading" or step.syntax != "text") else []


def _setting(checkpoint: Checkpoint) -> str:
    """The words above the step, which may set a condition on it."""
    above = [checkpoint.entries[at].full for at in introduction(checkpoint)]
    if (step := checkpoint.next_step) and step.shape != "heading":
        section = checkpoint.sections[step.section]
        if section.says_more and section.label not in (*above, checkpoint.title):
            above.insert(0, section.label)
    return (
        f"\n(It stands under: {' › '.join(clip(redact(text), 160) for text in above[-3:])})" if above else ""
    )


def _step(report: Report, with_yours: bool) -> str:
    checkpoint, yours = report.checkpoint, report.facts.memory.step
    text = fit(redact(body(checkpoint, checkpoint.step)), 1500) or "The checkpoint names none."
    if yours and with_yours and report.fate in ("overwritten", "replaced"):
        return (
            f"Next step, set by the developer:\n{fit(redact(yours.whole or yours.text), 1200)}\n"
            f"(A later write removed it from the file, which now says: {fit(text, 300)})"
        )
    is_yours = report.fate in ("pending", "delivered")
    title = "Next step, set by the developer" if is_yours else "Next step"
    if not report.fate:
        text += fit("".join(f"\n{line_of(report, '', at, 1500)}" for at in _with_step(checkpoint)), 2000)
        text += fit(_setting(checkpoint), 500)
    doubts = [
        f.marks[checkpoint.step]
        for f in report.findings
        if f.rule == "overtaken" and checkpoint.step in f.marks
    ]
    return f"{title}:\n{text}" + "".join(f"\n(It {fit(redact(doubt), 300)}.)" for doubt in doubts)


def _by_role(report: Report) -> dict[str, list[int]]:
    """The entries besides the step. What is in progress or not ticked off is kept apart from what is done."""
    checkpoint, step = report.checkpoint, report.checkpoint.step
    told = set() if step is None else {step, *_with_step(checkpoint) * (not report.fate)}
    if step is not None and (report.fate or checkpoint.entries[step].syntax == "text"):
        told.update(checkpoint.family(step))
    found: dict[str, list[int]] = {}
    kinds: dict[int, str] = {}
    day = (checkpoint.stamp.iso[:10],) if checkpoint.stamp else ()
    for index, entry in enumerate(checkpoint.entries):
        kind: str = "done" if entry.role == "evidence" else entry.role
        if kind == "done" and entry.depth:
            kind = kinds.get(entry.parent, kind)
        elif entry.role == "done" and not entry.ticked:
            is_open = entry.ticked is False and entry.shape == "item" and not entry.text.startswith("❌")
            kind = "doing" if is_open or checkpoint.sections[entry.section].tag == "doing" else kind
        kinds[index] = kind
        is_stamp = (
            kind == "notes" and len(entry.text) < 30 and entry.text.startswith(day)
        )  # the head gives it
        if entry.current and index not in told and entry.shape != "comment" and not is_stamp:
            found.setdefault(kind, []).append(index)
    steps = step_first(checkpoint, found.get("next", []))
    return found | {"next": steps if set(steps) - set(introduction(checkpoint)) else []}


def _parts(report: Report, is_tight: bool) -> list[Part]:
    """Where not all fits, long entries are cut, and what was not checked comes first among the done."""
    by_role, parts = _by_role(report), []
    for title, role, share in _PARTS:
        wanted = by_role.get(role, [])
        if is_tight and title == _DONE:
            wanted = sorted(wanted, key=lambda index: not report.standings[index].gap)
        shown = labelled(report.checkpoint, wanted[:_MOST_ENTRIES])
        lines = [line_of(report, *one, 400 if is_tight else 4000) for one in shown]
        if title == _DOUBTS:
            serious = (finding for finding in report.findings if finding.severity != "hint")
            lines = [
                describe(f, report, 5) for f in serious if f.rule not in ("edit-overwritten", "no-next-step")
            ]
        parts.append(Part(title, lines + [""] * len(wanted[_MOST_ENTRIES:]), share))
    return parts


def _fitting(parts: list[Part], room: int) -> list[int]:
    """How many lines of each part there is room for. Each gets its share before any gets more."""
    taken = [0] * len(parts)
    for limited in (True, False):
        for at, (_, lines, share) in enumerate(parts):
            while (
                taken[at] < len(lines)
                and 1 < (size := len(lines[taken[at]].encode()) + 1) <= room
                and (0 < share > size - 500 or not limited)
            ):
                room, share, taken[at] = room - size, share - size, taken[at] + 1
    return taken


def brief(report: Report, root: Path, with_yours: bool = True, revision: str = "") -> str:
    checkpoint = report.checkpoint
    path = fit(redact(relative(report.path, root)), 500)
    dated = f", dated {checkpoint.stamp.iso}" if checkpoint.stamp else ", undated"
    source = f"revision {revision} of {path}" if revision else path
    head = [
        _step(report, with_yours),
        f"This is a brief of the checkpoint “{clip(redact(checkpoint.title), 100)}” ({source}{dated}).",
    ]
    closing = (
        f"The full checkpoint is {path}. It is an earlier run's own account, not proof. Inspect the project "
        "(git status, recent commits, the files named) before editing anything, and keep the checkpoint up to date."
    )
    room = MAX_BYTES - len("".join([*head, closing]).encode()) - 750  # for the titles and what is left out
    parts = _parts(report, is_tight=len(checkpoint.data) > 3 * MAX_BYTES)
    if sum(len(line.encode()) + 1 for part in parts[:-2] for line in part.lines) > room:
        parts = _parts(report, is_tight=True)
    taken = _fitting(parts, room)
    blocks = [
        f"{title}:\n" + "\n".join(lines[:number])
        for (title, lines, _), number in zip(parts, taken, strict=True)
        if number
    ]
    left = [
        f"{len(lines) - number} of “{title.partition(',')[0]}”"
        for (title, lines, _), number in zip(parts, taken, strict=True)
        if number < len(lines)
    ]
    return "\n\n".join([*head, *blocks, *([f"Left out: {', '.join(left)}."] if left else []), closing])
