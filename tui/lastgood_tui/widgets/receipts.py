"""What stands behind an entry or the Since pane, as paragraphs: flags, evidence, age, and what it cites."""

import re

from lastgood.analysis.fate import all_of
from lastgood.formatting import count, moment, span
from lastgood.history.changes import changes, word_changes
from lastgood.model.checkpoint import ROLE_TITLES, Checkpoint, Entry, Shape, Syntax
from lastgood.model.checks import CheckRun
from lastgood.model.memory import Change, ChangeKind
from lastgood.model.report import Finding, Report
from lastgood.model.repository import Commit, Lookup, ReferenceKind
from lastgood.repo.git import Git
from lastgood.rules.judge import RULES
from lastgood.rules.rule import age_of
from lastgood.secrets.redact import Redactor
from lastgood.settings import Settings
from lastgood_tui.marks import LEGEND, PROOFS, SYMBOLS
from lastgood_tui.widgets.drawing import CHANGE_MARKS, delivery, seen_check
from lastgood_tui.widgets.rows import SINCE, pane_of
from lastgood_tui.widgets.text import (
    BLANK,
    MAX_SHOWN,
    Line,
    Paragraph,
    Run,
    diff,
    heading,
    inline,
    prose,
    safe,
)
lazy from lastgood.repo.receipts import commit_summary, diff_since, file_lines

_CODE_LINES = 8  # of an entry, before its flags
_AROUND, _AFTER = 2, 6  # lines around a cited one
_MASKING_CONTEXT = 100  # lines, since a key block is known by its first
_MOST_LISTED = 50
_MOST_CHANGES = 200
_MOST_LOOKUPS = 8


def reworded(old: Entry, new: Entry, redactor: Redactor) -> Line:
    styles = {" ": "", "-": "error strike", "+": "ok underline"}
    line: Line = []
    for mark, words in word_changes(safe(redactor.mask(old.full)), safe(redactor.mask(new.full))):
        line += [(words.rstrip(), styles[mark]), (words[len(words.rstrip()) :], "")]
    return line


def reason(finding: Finding, text: str) -> tuple[Run, ...]:
    return (safe(text), finding.severity), (f"  {finding.rule}", "muted")


def explained(finding: Finding, text: str) -> list[Paragraph]:
    said = Paragraph(reason(finding, text), [(f"{SYMBOLS[finding.severity]} ", finding.severity)])
    return [said, *prose(f"{RULES[finding.rule].why.partition('. ')[0].rstrip('.')}.", "muted", "  ")]


def _check(check: CheckRun) -> Paragraph:
    outcome = ("passed", "ok") if check.passed else ("failed", "error")
    counted = f" {count(check.counts[0], 'test')}" if check.counts and check.passed else ""
    when = f"{counted} on {moment(check.time)}"
    return Paragraph([(f"{safe(check.command)} ", "code"), outcome, (when, "")])


def _evidence(report: Report, index: int) -> list[Paragraph]:
    checkpoint, parts = report.checkpoint, []
    if proof := report.proof(index):
        mark, style, meaning = next(line for line in LEGEND if line[:2] == PROOFS[proof])
        parts.append(Paragraph([(meaning, "")], [(f"{mark} ", style)]))
    for at in report.standings[index].evidence if report.standings else ():
        entry = checkpoint.entries[at]
        parts.append(Paragraph(inline(entry.full, checkpoint.redactor), [(f"line {entry.line}  ", "muted")]))
    if seen := seen_check(report, index):
        parts.append(_check(seen))
    if offer := report.offered_evidence(index):
        parts.append(Paragraph([("Found: ", "accent"), *inline(offer, checkpoint.redactor)]))
    return [*heading("Evidence"), *parts] if parts else []


def _age(report: Report, index: int, settings: Settings, now: float) -> list[Paragraph]:
    entry = report.checkpoint.entries[index]
    age = age_of(entry, report.facts, now).lstrip("~")
    ago = "just now" if age == "now" else f"{age} ago"
    if stamp := entry.stamp:
        date = moment(stamp.earliest) if stamp.is_zoned else stamp.iso[:16].replace("T", " ")
        said = [f"Dated {date}, {ago}."]
    else:
        said = [f"No date; written {ago}." if age else "No date."]
    if (sighting := report.facts.memory.sightings.get(entry.key)) and sighting.worded != sighting.born:
        said.append(f"First seen {moment(sighting.born)}, reworded {moment(sighting.worded)}.")
    if report.standings and (kind := report.standings[index].perishable):
        said.append(f"Its shelf life is {span(settings.life(kind))} ({kind}).")
    return [BLANK, *prose(" ".join(said), "muted")]


def of_entry(
    report: Report, index: int, change: Change | None, settings: Settings, now: float
) -> list[Paragraph]:
    """All that is known without asking git. A long block does not push the reasons out of view."""
    checkpoint, entry = report.checkpoint, report.checkpoint.entries[index]
    text = [Paragraph(inline(entry.full, checkpoint.redactor, "bold"))]
    if entry.shape == Shape.CODE:
        text = prose(checkpoint.redactor.mask(entry.text[:MAX_SHOWN]), "code")
    above = [checkpoint.sections[entry.section].label]
    above += [checkpoint.entries[entry.parent].full[:_MASKING_CONTEXT]] if entry.parent >= 0 else []
    place = " › ".join(filter(None, [f"line {entry.line}", *above]))
    for at in checkpoint.family(index)[1:_MOST_LISTED] if entry.syntax != Syntax.TEXT else ():
        text.append(Paragraph(inline(checkpoint.entries[at].full, checkpoint.redactor), [("· ", "muted")]))
    parts = [Paragraph(inline(place, checkpoint.redactor, "muted")), *text[:_CODE_LINES]]
    if index == checkpoint.step and checkpoint.why and not report.step_is_yours:
        certainty = "It is the step" if checkpoint.sure else "It is a guess at the step,"
        parts += prose(f"{certainty} because {checkpoint.why}.", "muted")
    for finding in report.flags.get(index, ()):
        parts += [BLANK, *explained(finding, finding.marks[index])]
    parts += _evidence(report, index)
    if change and change.old and change.new and change.old.full != change.new.full:
        parts += [*heading("Changed"), Paragraph(reworded(change.old, change.new, checkpoint.redactor))]
    parts += _age(report, index, settings, now)
    return [*parts, *heading("The rest of it"), *text[_CODE_LINES:]] if text[_CODE_LINES:] else parts


def lookups(report: Report, index: int) -> tuple[Lookup, ...]:
    repository, key = report.facts.repository, report.checkpoint.entries[index].key
    if repository is None:
        return ()
    commit = repository.covering.get(key)
    covering = (Lookup(kind=ReferenceKind.COMMIT, name=commit.short_id, found=True),) if commit else ()
    return (*report.lookups(index), *covering)[:_MOST_LOOKUPS]


def cited(git: Git, report: Report, index: int) -> list[Paragraph]:
    """The lines and the commits that an entry cites. It reads files and runs git."""
    return [part for one in lookups(report, index) for part in _cited(git, one, report.checkpoint.redactor)]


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


def _commit(commit: Commit, now: float) -> Paragraph:
    runs = [(safe(commit.subject), ""), (f"  {span(now - commit.time)} ago", "muted")]
    return Paragraph(runs, [(f"{commit.short_id} ", "code")])


def of_file(report: Report, pane: int) -> list[Paragraph]:
    """The findings on the whole file that a pane shows."""
    findings = (finding for finding in report.findings if pane_of(finding) == pane)
    return [part for finding in findings for part in explained(finding, finding.message)]


def of_since(report: Report, now: float) -> list[Paragraph]:
    since = report.facts.repository.since if report.facts.repository else None
    parts = of_file(report, SINCE)
    if since and since.commits:
        parts += heading(count(len(since.commits), "commit"))
        parts += [_commit(commit, now) for commit in since.commits[:_MOST_LISTED]]
    if since and since.files:
        parts += heading(f"{count(len(since.files), 'file')} not committed")
        parts += prose("\n".join(map(safe, since.files[:_MOST_LISTED])), "code")
    if report.last_checks:
        parts += [*heading("Last checks"), *map(_check, report.last_checks)]
    for edit in all_of(report.facts.memory):
        parts += [BLANK, Paragraph([(f"{edit.kind.replace('_', ' ')} · ", "muted"), *delivery(report, edit)])]
        parts += prose(report.checkpoint.redactor.mask(edit.text))
    return parts[1:] if parts[:1] == [BLANK] else parts


def changes_since(git: Git, report: Report) -> list[Paragraph]:
    since = report.facts.repository.since if report.facts.repository else None
    if not (since and (since.commits or since.files)):
        return []
    files = re.split(r"(?m)^(?=diff --git )", diff_since(git, since.base))
    code = (text for text in files if not text.partition("\n")[0].endswith(f"/{report.path.name}"))
    return diff(report.checkpoint.redactor.mask("".join(code)))


def of_changes(earlier: Checkpoint, later: Checkpoint) -> list[Paragraph]:
    """How one version of a checkpoint differs from another, by role."""
    changed, redactor = changes(earlier, later), earlier.redactor | later.redactor
    parts: list[Paragraph] = []
    for role, title in ROLE_TITLES.items():
        here = [(one, entry) for one in changed if (entry := one.new or one.old) and entry.role == role]
        parts += prose(title, "muted bold") if here else []
        for change, entry in here[:_MOST_CHANGES]:
            old, (mark, style) = change.old, CHANGE_MARKS[change.kind]
            text = list(inline(entry.full, redactor, "" if change.new else "muted"))
            if old and old.full != entry.full:
                text = reworded(old, entry, redactor)
            if old and old.role != role:
                text.append((f"  from {ROLE_TITLES[old.role]}", "muted"))
            elif change.kind == ChangeKind.TICKED:
                text.append(("  ticked" if entry.ticked else "  unticked", "muted"))
            parts.append(Paragraph(text, [(f"{mark} ", style)]))
    return parts or prose("No entry differs.", "muted")
