"""The JSON that `list`, `show` and `check` print."""

from typing import Any

from lastgood.files import shown_path
from lastgood.formatting import iso
from lastgood.model.checkpoint import Checkpoint, Progress
from lastgood.model.report import Finding, Report, Verdict
from lastgood.model.task import LoadedFile, Place

type Json = dict[str, Any]


def finding_json(report: Report, finding: Finding) -> Json:
    return {
        "path": shown_path(report.path),
        "rule": finding.rule,
        "severity": finding.severity,
        "line": finding.line,
        "lines": finding.lines,
        "message": finding.message,
    }


def summary_json(file: LoadedFile, place: Place, report: Report | None) -> Json:
    """What is said of a checkpoint in a list. A file that cannot be read has no report."""
    checkpoint, path = file.checkpoint, shown_path(file.path)
    summary = {
        "path": path,
        "title": checkpoint.redactor.mask(checkpoint.title) if checkpoint else path,
        "date": checkpoint.stamp.iso if checkpoint and checkpoint.stamp else None,
        "status": report.facts.status if report else place.status,
        "verdict": report.verdict if report else Verdict.BLOCKED,
        "progress": _progress(place.progress),
        "other_files": [shown_path(other) for other in place.others],
    }
    return summary | {"problem": file.problem} if file.problem else summary


def checkpoint_json(file: LoadedFile, place: Place, report: Report) -> Json:
    checkpoint = report.checkpoint
    mask, entries = checkpoint.redactor.mask, checkpoint.entries
    candidates = [(entries[one.index], one.reason) for one in checkpoint.candidates]
    return summary_json(file, place, report) | {
        "next_step": _step(report),
        "candidates": [
            {"text": mask(entry.text, entry.label), "line": entry.line, "why": mask(reason)}
            for entry, reason in candidates
        ],
        "since": _since(report),
        "phases": [
            {
                "label": mask(checkpoint.sections[phase.section].label),
                "done": phase.done,
                "total": phase.total,
            }
            for phase in checkpoint.phases
        ],
        "sections": _sections(checkpoint),
        "entries": [_entry(report, index) for index in range(len(entries))],
        "findings": [finding_json(report, finding) for finding in report.findings],
    }


def _progress(progress: Progress | None) -> Json | None:
    return {"done": progress.done, "total": progress.total} if progress else None


def _sections(checkpoint: Checkpoint) -> list[Json]:
    return [
        {"label": checkpoint.redactor.mask(section.label), "role": section.role, "line": section.line}
        for section in checkpoint.sections
        if section.label
    ]


def _step(report: Report) -> Json | None:
    checkpoint, step = report.checkpoint, report.checkpoint.next_step
    if step is None:
        return None
    return {
        "text": checkpoint.redactor.mask(step.text, step.label),
        "line": step.line,
        "end_line": step.end_line,
        "sure": checkpoint.sure,
        "yours": report.step_is_yours,
    }


def _since(report: Report) -> Json | None:
    since = report.facts.repository.since if report.facts.repository else None
    if since is None:
        return None
    return {
        "commits": [{"id": commit.id, "subject": commit.subject} for commit in since.commits],
        "files": since.files,
        "checks": [
            {"command": check.command, "passed": check.passed, "time": iso(check.time, "seconds")}
            for check in report.last_checks
        ],
    }


def _entry(report: Report, index: int) -> Json:
    checkpoint, standing = report.checkpoint, report.standings[index]
    entry, mask = checkpoint.entries[index], checkpoint.redactor.mask
    return {
        "role": entry.role,
        "text": mask(entry.text, entry.label),
        "line": entry.line,
        "end_line": entry.end_line,
        "current": entry.current,
        "support": standing.support,
        "proof": report.proof(index),
        "checked": [
            {"kind": one.kind, "name": mask(one.name), "found": one.found} for one in report.lookups(index)
        ],
        "offered": report.offered_evidence(index) or None,
        "perishable": standing.perishable is not None,
        "kind": standing.perishable,
        "label": mask(entry.label) or None,
        "section": mask(checkpoint.sections[entry.section].label) or None,
        "depth": entry.depth,
        "ticked": entry.ticked,
        "state": entry.state,
        "date": entry.stamp.iso if entry.stamp else None,
        "unverified": standing.gap,
        "evidence": [checkpoint.entries[at].line for at in standing.evidence],
    }
