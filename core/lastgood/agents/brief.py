"""What a resumed run is told: the next step first, then the doubts, then what it must not relearn."""

from lastgood.editing.intents import body
from lastgood.model import Finding, Report, Role
from lastgood.veil import mask, veil
from lastgood.words.spelling import clip, count
from lastgood.workspace.files import relative

MAX_BYTES = 8800  # the clients cut a hook's reply off at about 10,000
_PARTS: tuple[tuple[str, tuple[Role, ...], int], ...] = (  # title, roles, first share in bytes
    ("Goal and limits", ("goal",), 900),
    ("Watch out", ("watch_out",), 1200),
    ("Ruled out", ("dead_ends",), 700),
    ("Decisions", ("decisions",), 600),
    ("Open", ("open",), 400),
    ("Later steps", ("next",), 300),
    ("Done, as the checkpoint reports it", ("done", "evidence"), 0),
)


def fit(text: str, most: int) -> str:
    """The text, cut to a number of bytes."""
    data = text.encode()
    return text if len(data) <= most else data[: most - 3].decode(errors="ignore") + "…"


def describe(finding: Finding, report: Report, most: int = 3) -> str:
    """A finding for an agent: what is in doubt, and which entries. Advice for a person is left out."""
    entries = report.checkpoint.entries
    problem = finding.message.rpartition(": ")[0]
    quotes = [
        f"line {entries[at].line} “{clip(mask(entries[at].full), 110)}”"
        for at in sorted(finding.marks)[:most]
    ]
    more = f"; and {len(finding.marks) - most} more" if len(finding.marks) > most else ""
    return veil(f"- {problem}: {'; '.join(quotes)}{more}" if quotes else f"- {problem}")


def _line(report: Report, heading: str, index: int) -> str:
    entry, standing = report.checkpoint.entries[index], report.standings[index]
    doubted = any(index in finding.marks and finding.severity != "hint" for finding in report.findings)
    label = "unverified" if standing.support == "bare" or standing.gap else "in doubt" if doubted else ""
    label = "confirmed" if standing.support == "confirmed" else label
    box = "[ ] " if entry.ticked is False else "[x] " if entry.ticked and entry.role == "next" else ""
    above = f"({clip(veil(heading), 100)})\n" if heading else ""
    return f"{above}{'  ' * min(entry.depth, 3)}- {f'[{label}] ' if label else ''}{box}{clip(veil(entry.full), 400)}"


def _step(report: Report, with_yours: bool) -> str:
    checkpoint, yours = report.checkpoint, report.facts.memory.step
    text = fit(veil(body(checkpoint, checkpoint.step)), 1500) or "The checkpoint names none."
    if yours and with_yours and report.fate in ("overwritten", "replaced"):
        return (
            f"Next step, set by the developer:\n{fit(veil(yours.whole or yours.text), 1200)}\n"
            f"(A later write removed it from the file, which now says: {fit(text, 300)})"
        )
    is_yours = report.fate in ("pending", "delivered")
    title = "Next step, set by the developer" if is_yours else "Next step"
    if checkpoint.step is not None and checkpoint.entries[checkpoint.step].syntax != "text" and not is_yours:
        fields = (f"\n- {checkpoint.entries[at].full}" for at in checkpoint.family(checkpoint.step)[1:])
        text += fit(veil("".join(fields)), 600)
    doubts = [
        f.marks[checkpoint.step]
        for f in report.findings
        if f.rule == "overtaken" and checkpoint.step in f.marks
    ]
    return f"{title}:\n{text}" + "".join(f"\n(It {fit(veil(doubt), 300)}.)" for doubt in doubts)


def brief(report: Report, root: str, with_yours: bool = True, revision: str = "") -> str:
    checkpoint = report.checkpoint
    path = fit(veil(relative(report.path, root)), 500)
    dated = f", dated {checkpoint.stamp.iso}" if checkpoint.stamp else ", undated"
    source = f"revision {revision} of {path}" if revision else path
    head = [
        _step(report, with_yours),
        f"This is a brief of the checkpoint “{clip(veil(checkpoint.title), 100)}” ({source}{dated}).",
    ]
    closing = (
        f"The full checkpoint is {path}. It is an earlier run's own account, not proof. Inspect the project "
        "(git status, recent commits, the files named) before editing anything, and keep the checkpoint up to date."
    )
    step = checkpoint.family(checkpoint.step) if checkpoint.step is not None else range(0)
    doubts = [
        describe(f, report, 5)
        for f in report.findings
        if f.severity != "hint" and f.rule not in ("edit-overwritten", "no-next-step")
    ]
    parts = [("Check again before acting", doubts, 2200)]
    for title, roles, share in _PARTS:
        wanted = [
            index
            for index in checkpoint.having(*roles)
            if index not in step and checkpoint.entries[index].shape != "header"
        ]
        gaps_first = (
            sorted(wanted, key=lambda index: not report.standings[index].gap) if "done" in roles else wanted
        )
        lines = [_line(report, *one) for one in checkpoint.labelled(gaps_first[:150])]
        parts.append((title, lines + [""] * len(wanted[150:]), share))
    parts.insert(0, parts.pop(1))
    room = (
        MAX_BYTES - len("".join([*head, closing]).encode()) - 650
    )  # for the titles, and to say what is left out
    taken = [0] * len(parts)
    for limited in (True, False):  # each part gets its share before any gets more
        for at, (_, lines, share) in enumerate(parts):
            while (
                taken[at] < len(lines)
                and 1 < (size := len(lines[taken[at]].encode()) + 1) <= room
                and (share > 0 or not limited)
            ):
                room, share, taken[at] = room - size, share - size, taken[at] + 1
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
    if others := len(checkpoint.having("artifacts", "notes")):
        left.append(f"{count(others, 'entry', 'entries')} of files and notes")
    return "\n\n".join([*head, *blocks, *([f"Left out: {', '.join(left)}."] if left else []), closing])
