"""The JSON that several commands print."""

from typing import Any

from lastgood.files import shown_path
from lastgood.model.report import Finding, Report
from lastgood.model.task import LoadedFile


def finding_json(path: str, finding: Finding) -> dict[str, Any]:
    return {
        "path": path,
        "rule": finding.rule,
        "severity": finding.severity,
        "line": finding.line,
        "lines": finding.lines,
        "message": finding.message,
    }


def summary_json(found: LoadedFile, report: Report | None) -> dict[str, Any]:
    checkpoint, path = found.checkpoint, shown_path(found.path)
    return {
        "path": path,
        "title": checkpoint.title if checkpoint else path,
        "date": checkpoint.stamp.iso if checkpoint and checkpoint.stamp else None,
        "status": report.facts.status if report else "active",
        "verdict": report.verdict if report else "blocked",
    }
