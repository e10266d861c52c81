"""Show a new version of a large file at once, with the flags of the version before, until it has been judged."""

import copy

from lastgood.analysis.fate import fate_of, is_their_step
from lastgood.model.checkpoint import Checkpoint
from lastgood.model.report import Finding, Report
from lastgood.model.standing import Standing
from lastgood.secrets.redact import Redactor


def carried_over(report: Report, checkpoint: Checkpoint) -> Report:
    """What was known of each entry stays with it. A new or reworded entry has no flag yet."""
    places = {entry.key: index for index, entry in enumerate(checkpoint.entries)}
    old_entries = enumerate(report.checkpoint.entries)
    moved = {index: places[entry.key] for index, entry in old_entries if entry.key in places}
    standings = [Standing()] * len(checkpoint.entries)
    for old, new in moved.items() if report.standings else ():
        standing = report.standings[old]
        if standing.evidence:
            standing = copy.replace(
                standing, evidence=tuple(moved[at] for at in standing.evidence if at in moved)
            )
        standings[new] = standing
    step, redactor = report.facts.memory.step, Redactor(remembered=report.checkpoint.redactor.remembered)
    return copy.replace(
        report,
        checkpoint=copy.replace(checkpoint, redactor=checkpoint.redactor | redactor),
        standings=tuple(standings),
        findings=tuple(filter(None, (_moved(finding, moved, checkpoint) for finding in report.findings))),
        fate=fate_of(step, checkpoint) if step else None,
        step_is_yours=is_their_step(step, checkpoint),
        offers={moved[index]: offer for index, offer in report.offers.items() if index in moved},
    )


def _moved(finding: Finding, moved: dict[int, int], checkpoint: Checkpoint) -> Finding | None:
    """None where all of its entries are gone."""
    if not finding.marks:
        return finding
    marks = {moved[index]: reason for index, reason in finding.marks.items() if index in moved}
    lines = tuple(sorted({checkpoint.entries[index].line for index in marks}))
    return copy.replace(finding, marks=marks, lines=lines) if marks else None
