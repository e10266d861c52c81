"""What stands behind an entry or the Since pane, as paragraphs: flags, evidence, age, and what it cites."""

import re

from lastgood.analysis.fate import all_of
from lastgood.formatting import count, moment, some, span
from lastgood.git import Git
from lastgood.model.checkpoint import Checkpoint, Shape, Syntax
from lastgood.model.report import Finding, Report
from lastgood.model.repository import Lookup, ReferenceKind
from lastgood.project.revision_text import change_lines, reworded
from lastgood.repo.receipts import commit_summary, diff_since, file_lines
from lastgood.rules.judge import RULES
from lastgood.rules.rule import age_of
from lastgood.secrets.redact import Redactor
from lastgood.settings import Settings
from lastgood_tui.content.drawing import delivery, seen_check
from lastgood_tui.content.paragraphs import BLANK, Paragraph, diff, heading, prose
from lastgood_tui.content.rows import SINCE, Rows, check_line, findings_in
from lastgood_tui.content.text import MAX_SHOWN, SPACE, inline, safe
from lastgood_tui.marks import LEGEND, PROOFS, SYMBOLS

_CODE_LINES = 8  # of an entry, before its flags
_AROUND, _AFTER = 2, 6  # lines around a cited one
_MASKING_CONTEXT = 100  # lines, since a key block is known by its first
_MOST_LISTED = 50
_MOST_LOOKUPS = 8


def reason(finding: Finding, text: str) -> Paragraph:
    runs = [(safe(text), finding.severity), (f"  {finding.rule}", "muted")]
    return Paragraph(runs, [(f"{SYMBOLS[finding.severity]} ", finding.severity)])


def explained(finding: Finding, text: str) -> list[Paragraph]:
    why = RULES[finding.rule].why.partition(". ")[0].rstrip(".")
    return [reason(finding, text), *prose(f"{why}.", "muted", "  ")]


def _evidence(report: Report, index: int, now: float) -> list[Paragraph]:
    checkpoint, parts = report.checkpoint, []
    if proof := report.proof(index):
        missing = some(one.name for one in report.lookups(index) if not one.found)
        meaning = f"cited, but not found in the repository: {missing}" if missing else LEGEND[PROOFS[proof]]
        parts.append(Paragraph([(safe(meaning), "")], [PROOFS[proof], SPACE]))
    for at in report.standings[index].evidence if report.standings else ():
        entry = checkpoint.entries[at]
        parts.append(Paragraph(inline(entry.full, checkpoint.redactor), [(f"line {entry.line}  ", "muted")]))
    if seen := seen_check(report, index):
        parts.append(Paragraph(check_line(seen, now)))
    if offer := report.offered_evidence(index):
        parts.append(Paragraph([("Found: ", "accent"), *inline(offer, checkpoint.redactor)]))
    return [*heading("Evidence"), *parts] if parts else []


def _reading(report: Report, index: int, settings: Settings, now: float) -> str:
    """How old an entry is, and why it is read as a claim or as something that goes out of date."""
    entry = report.checkpoint.entries[index]
    age = age_of(entry, report.facts, now).lstrip("~")
    ago = "just now" if age == "now" else f"{age} ago"
    said = [f"No date; written {ago}." if age else "No date."]
    if stamp := entry.stamp:
        date = moment(stamp.earliest) if stamp.is_zoned else stamp.iso[:16].replace("T", " ")
        said = [f"Dated {date}, {ago}."]
    if (sighting := report.facts.memory.sightings.get(entry.key)) and sighting.worded != sighting.born:
        said.append(f"First seen {moment(sighting.born)}, reworded {moment(sighting.worded)}.")
    standing = report.standings[index] if report.standings else None
    if standing and standing.why_claim:
        said.append(f"It is read as a claim because {standing.why_claim}.")
    if standing and (kind := standing.perishable):
        life = span(settings.life(kind))
        said.append(f"Its shelf life is {life} ({kind}), because {standing.why_perishable}.")
    return " ".join(said)


def of_entry(rows: Rows, index: int, settings: Settings) -> list[Paragraph]:
    """All that is known without asking git. A long block does not push the reasons out of view."""
    report, checkpoint = rows.report, rows.checkpoint
    entry, redactor = checkpoint.entries[index], checkpoint.redactor
    text = [Paragraph(inline(entry.full, redactor, "bold"))]
    if entry.shape == Shape.CODE:
        text = prose(redactor.mask(entry.text[:MAX_SHOWN]), "code")
    for at in checkpoint.family(index)[1:_MOST_LISTED] if entry.syntax != Syntax.TEXT else ():
        text.append(Paragraph(inline(checkpoint.entries[at].full, redactor), [("· ", "muted")]))
    parent = checkpoint.entries[entry.parent].full if entry.parent >= 0 else ""
    place = " › ".join(filter(None, [f"line {entry.line}", checkpoint.sections[entry.section].label, parent]))
    parts = [Paragraph(inline(place, redactor, "muted"), most=2), *text[:_CODE_LINES]]
    if index == checkpoint.step and checkpoint.why and not report.step_is_yours:
        certainty = "It is the step" if checkpoint.sure else "It is a guess at the step,"
        parts += prose(f"{certainty} because {checkpoint.why}.", "muted")
    for finding in report.flags.get(index, ()):
        parts += [BLANK, *explained(finding, finding.marks[index])]
    parts += _evidence(report, index, rows.now)
    if (change := rows.changes.get(entry.key)) and change.old and change.old.full != entry.full:
        parts += [*heading("Changed"), Paragraph(reworded(change.old, entry, redactor))]
    parts += [BLANK, *prose(_reading(report, index, settings, rows.now), "muted")]
    return [*parts, *heading("The rest of it"), *text[_CODE_LINES:]] if text[_CODE_LINES:] else parts


def cited(git: Git, report: Report, index: int) -> list[Paragraph]:
    """The lines and the commits that an entry cites. It reads files and runs git."""
    lookups, repository = list(report.lookups(index)[:_MOST_LOOKUPS]), report.facts.repository
    if commit := repository and repository.covering.get(report.checkpoint.entries[index].key):
        lookups.append(Lookup(kind=ReferenceKind.COMMIT, name=commit.short_id, found=True))
    return [part for one in lookups for part in _cited(git, one, report.checkpoint.redactor)]


def _cited(git: Git, lookup: Lookup, redactor: Redactor) -> list[Paragraph]:
    if not lookup.found:
        return [*heading(lookup.name), *prose("not found in this repository", "muted")]
    if lookup.kind == ReferenceKind.COMMIT:
        summary = [line for line in commit_summary(git, lookup.name).expandtabs(2).splitlines() if line]
        return [*heading(f"Commit {lookup.name}"), *prose("\n".join(summary[:_MOST_LISTED]))]
    lines = file_lines(git, lookup.path) if lookup.path else None
    if not lines:
        return [*heading(lookup.path or lookup.name), *prose("is there", "muted")]
    first = max(0, lookup.line - 1 - _AROUND)
    start, last = max(0, first - _MASKING_CONTEXT), lookup.line + _AFTER
    around = "\n".join(line[:MAX_SHOWN] for line in lines[start : last + _MASKING_CONTEXT])
    masked = redactor.redact(around).split("\n")
    parts = heading(f"{lookup.path}:{lookup.line}" if lookup.line else lookup.path)
    for number, text in enumerate(masked[first - start : last - start], first + 1):
        style = "accent bold" if number == lookup.line else "muted"
        parts.append(Paragraph([(text[: _MASKING_CONTEXT * 2], "code")], [(f"{number:>4} ", style)]))
    return parts


def of_pane(report: Report, pane: int, now: float) -> list[Paragraph]:
    """The findings on the whole file that a pane shows, and for the Since pane all that it sums up."""
    parts = [part for finding in findings_in(report, pane) for part in explained(finding, finding.message)]
    if pane != SINCE:
        return parts
    since = report.facts.repository and report.facts.repository.since
    if since and since.commits:
        parts += heading(count(len(since.commits), "commit"))
        for commit in since.commits[:_MOST_LISTED]:
            runs = [(safe(commit.subject), ""), (f"  {span(now - commit.time)} ago", "muted")]
            parts.append(Paragraph(runs, [(f"{commit.short_id} ", "code")]))
    if since and since.files:
        parts += heading(f"{count(len(since.files), 'file')} not committed")
        parts += prose("\n".join(map(safe, since.files[:_MOST_LISTED])), "code")
    if report.last_checks:
        parts += [*heading("Last checks"), *(Paragraph(check_line(one, now)) for one in report.last_checks)]
    for edit in all_of(report.facts.memory):
        parts += [BLANK, Paragraph([(f"{edit.kind.replace('_', ' ')} · ", "muted"), *delivery(report, edit)])]
        parts += prose(report.checkpoint.redactor.mask(edit.text))
    return parts[1:] if parts[:1] == [BLANK] else parts


def changes_since(git: Git, report: Report) -> list[Paragraph]:
    since = report.facts.repository and report.facts.repository.since
    if not (since and (since.commits or since.files)):
        return []
    files = re.split(r"(?m)^(?=diff --git )", diff_since(git, since.base))
    code = (text for text in files if not text.partition("\n")[0].endswith(f"/{report.path.name}"))
    return diff(report.checkpoint.redactor.mask("".join(code)))


def of_changes(earlier: Checkpoint, later: Checkpoint) -> list[Paragraph]:
    """How one version of a checkpoint differs from another, by role."""
    lines = change_lines(earlier, later)
    return [Paragraph(text, [margin]) for margin, text in lines] or prose("No entry differs.", "muted")
