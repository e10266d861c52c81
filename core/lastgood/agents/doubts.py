"""The findings that a run is told of. Each is told once, and rewording an entry does not make it new."""

import re
from copy import replace

from lastgood.agents.quoting import command, describe, first_that_fit, path_name
from lastgood.agents.run import Run
from lastgood.model.report import Finding, Report, Severity

_ROOM = 4000  # bytes
_SENT_BACK = "stop "  # before the key of an error that the run has been sent back for
_ADVICE = (
    "Check each of these again now and write down what you saw, or correct it, or mark it unverified. "
    "A date or a path added without a check does not settle it."
)


def _keys(finding: Finding, report: Report) -> dict[int | None, str]:
    """By the entries that it marks, or None for the whole file: what stands for the same flag later on."""
    name = f"{report.path} {finding.rule}"
    if not finding.marks:
        return {None: f"{name} {re.sub(r'[0-9]', '', finding.message)}"}
    keys: dict[int | None, str] = {}
    for index in finding.marks:
        key = report.checkpoint.entries[index].key
        sighting = report.facts.memory.sightings.get(key)
        keys[index] = f"{name} {sighting.identity if sighting else key}"
    return keys


def _new_part(run: Run, finding: Finding, report: Report, prefix: str) -> Finding | None:
    new = {index for index, key in _keys(finding, report).items() if run.is_news(prefix + key)}
    marks = {index: reason for index, reason in finding.marks.items() if index in new}
    if new and len(marks) < len(finding.marks):
        return replace(finding, marks=marks, message=next(iter(marks.values())))
    return finding if new else None


def _note(run: Run, findings: list[Finding], report: Report, prefix: str) -> None:
    for finding in findings:
        for key in _keys(finding, report).values():
            run.tell_once(prefix + key)


def _tell(run: Run, findings: list[Finding], report: Report, prefix: str = "") -> list[str]:
    new = [part for finding in findings if (part := _new_part(run, finding, report, prefix))]
    shown = first_that_fit([describe(finding, report) for finding in new], _ROOM)
    _note(run, new[: len(shown)], report, prefix)
    if any(finding.rule == "secret" for finding in new):
        shown.append("Remove the secret, and tell the user that it was written down.")
    if len(shown) < len(new):
        shown.append(f"{command('check')} lists more.")
    return shown


def _serious(report: Report) -> list[Finding]:
    """An overwritten edit is left out: the run is told that in the developer's own words."""
    return [
        one for one in report.findings if one.severity != Severity.HINT and one.rule != "edit-overwritten"
    ]


def _errors(report: Report) -> list[Finding]:
    return [finding for finding in report.findings if finding.severity == Severity.ERROR]


def note_told(run: Run, report: Report) -> None:
    """The brief has given these findings."""
    _note(run, _serious(report) + _errors(report), report, "")


def new_doubts(run: Run, report: Report, rules: tuple[str, ...] = ()) -> list[str]:
    """What the writer of a checkpoint has not been told about it. With `rules`, only their findings."""
    run.session.has_errors |= any(_new_part(run, error, report, _SENT_BACK) for error in _errors(report))
    lines = _tell(run, [one for one in _serious(report) if not rules or one.rule in rules], report)
    opening = f"lastgood has doubts about the checkpoint {path_name(report.path, run.root)}:"
    return ["\n".join([opening, *lines, f"{_ADVICE} This is said once."])] if lines else []


def unanswered_errors(run: Run, report: Report) -> list[str]:
    """The errors to send a run back for. Those that it found there are its own once it has written the file."""
    errors = _errors(report)
    if not run.session.wrote:
        errors = [part for error in errors if (part := _new_part(run, error, report, ""))]
    lines = _tell(run, errors, report, _SENT_BACK)
    if lines and any(error.rule == "edit-overwritten" for error in errors):
        lines.append("What was overwritten is the user's, not yours. Put it back in their words.")
    opening = f"The checkpoint {path_name(report.path, run.root)} still has errors:"
    return ["\n".join([opening, *lines, _ADVICE])] if lines else []
