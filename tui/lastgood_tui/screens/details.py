"""Why an entry is flagged, what to do, what backs it, how old it is, and what it cites."""

from pathlib import Path

from lastgood.analysis.handles import first_handle
from lastgood.analysis.results import witnessed
from lastgood.formatting import clip, moment, span
from lastgood.history.changes import word_changes
from lastgood.model.checkpoint import Entry
from lastgood.model.memory import Change
from lastgood.model.report import Report
from lastgood.model.repository import Reference, Target
from lastgood.model.standing import Standing
from lastgood.repo.code import Code
from lastgood.repo.resolver import lines_of
from lastgood.rules.citations import cited
from lastgood.rules.freshness import KINDS
from lastgood.rules.judge import RULES
from lastgood.rules.rule import age_of
from lastgood.secrets.redact import mask, redact
from lastgood.settings import Settings
from lastgood_tui.marks import SYMBOLS, flags_by_entry
from lastgood_tui.screens.sheet import BLANK, Paragraph, heading, prose
from lastgood_tui.widgets.text import Line, inline, safe

_CODE_LINES = 8
_SUPPORT = {
    "bare": "It gives nothing to follow up.",
    "cited": "{}; lastgood has not seen it checked on this code.",
    "confirmed": "lastgood saw its check pass, and the code is the same now.",
}
_STATES = {
    "missing": "not found",
    "unsure": "not found here",
    "gone": "no longer there",
    "short": "past the end of the file",
}


def reworded(old: Entry, new: Entry) -> Line:
    styles = {" ": "", "-": "removed strike", "+": "added underline"}
    runs = [(words, styles[mark]) for mark, words in word_changes(safe(old.full), safe(new.full))]
    return [
        run for words, style in runs for run in ((words.rstrip(), style), (" " * words.endswith(" "), ""))
    ]


def _backer(entry: Entry, standing: Standing) -> str:
    if standing.evidence:
        return "The entry below backs it"
    handle = first_handle(mask(entry.full))
    return (
        f"It can be followed up by {clip(handle, 60)}"
        if handle
        else "It gives a result, or its heading gives a place"
    )


def details(
    report: Report, index: int, change: Change | None, root: Path, settings: Settings, now: float
) -> list[Paragraph]:
    entries, entry = report.checkpoint.entries, report.checkpoint.entries[index]
    parts: list[Paragraph] = (
        prose(entry.text[:20_000], "code") if entry.shape == "code" else [((), inline(entry.full, "bold"))]
    )
    parts, rest = (
        parts[:_CODE_LINES],
        parts[_CODE_LINES:],
    )  # a long block must not push the reasons out of view
    parts += prose("…", "muted") * bool(rest)
    for finding in flags_by_entry(report).get(index, ()):
        mark = [(f"{SYMBOLS[finding.severity]} ", finding.severity)]
        parts += [
            BLANK,
            (mark, [(safe(finding.marks[index]), finding.severity), (f"  {finding.rule}", "muted")]),
        ]
        parts += prose(RULES[finding.rule].why.partition(". ")[0].rstrip(".") + ".", "muted", "  ")
    standing, repository = report.standings[index] if report.standings else None, report.facts.repository
    if standing and (standing.support or standing.gap):
        parts += heading("Evidence")
        parts += prose(
            "It says itself that it is not verified."
            if standing.gap or not standing.support
            else _SUPPORT[standing.support].format(_backer(entry, standing))
        )
        parts += [
            ([(f"line {entries[at].line}  ", "muted")], inline(entries[at].full[:600]))
            for at in standing.evidence
        ]
        if seen := witnessed(entry, repository):
            parts += prose(
                f"{seen[0].command} {'passed' if seen[0].passed else 'failed'} on {moment(seen[0].time)}."
            )
    sighting = report.facts.memory.sightings.get(entry.key)
    age = age_of(entry, report.facts, now).lstrip("~")
    ago = "just now" if age == "now" else f"{age} ago"
    if stamp := entry.stamp:
        said = [
            f"Dated {moment(stamp.earliest) if stamp.is_zoned else stamp.iso[:16].replace('T', ' ')}, {ago}."
        ]
    else:
        said = [f"No date; written {'about ' * (age != 'now')}{ago}." if age else "No date."]
    if sighting:
        said.append(f"First seen {moment(sighting.born)}.")
    if sighting and sighting.worded != sighting.born:
        said.append(f"Reworded {moment(sighting.worded)}.")
    if standing and standing.perishable:
        said.append(
            f"Its shelf life is {span(settings.life(standing.perishable))} ({KINDS[standing.perishable]})."
        )
    parts += [*heading("Age"), *prose(" ".join(said))]
    if change and change.old and change.new and change.old.full != change.new.full:
        parts += [*heading("Changed"), ((), reworded(change.old, change.new))]
    for reference, target in list(cited(entry, repository))[:8] if repository else ():
        if target.state == "found" or (reference.firm and target.state != "elsewhere"):
            parts += _cited(Code(root), reference, target)
    return parts + (heading("The rest of it") + rest if rest else [])


def _cited(code: Code, reference: Reference, target: Target) -> list[Paragraph]:
    name = (target.path or reference.name) + (f":{reference.line}" if reference.line else "")
    if target.state != "found":
        return [
            *heading(name),
            *prose(f"{_STATES[target.state]}{f' ({target.detail})' if target.detail else ''}", "muted"),
        ]
    if reference.kind == "commit":
        return [
            *heading(f"Commit {name}"),
            *prose("\n".join(filter(None, code.git.describe(reference.name).split("\n")[:14]))),
        ]
    lines = lines_of(code, target.path) if reference.line and target.path else None
    if lines is None:
        return [*heading(name), *prose("is there", "muted")]
    first, last = (
        max(1, reference.line - 2),
        min(max(reference.end_line, reference.line) + 2, reference.line + 30),
    )
    shown = redact(b"\n".join(lines[: last + 100][max(0, first - 101) :]).decode(errors="replace")).split(
        "\n"
    )[min(first - 1, 100) :][: last - first + 1]
    cited_lines = range(reference.line, max(reference.end_line, reference.line) + 1)
    return heading(name) + [
        (
            [(f"{number:>4} ", "accent" if number in cited_lines else "muted")],
            [(safe(text.rstrip("␍")[:300]), "code")],
        )
        for number, text in enumerate(shown, first)
    ]
