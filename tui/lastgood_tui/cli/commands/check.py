"""`lastgood check`"""

import sys
from argparse import Namespace
from pathlib import Path

from lastgood.files import shown_path
from lastgood.formatting import clip, count, some
from lastgood.model.report import SEVERITIES, Finding, Report, Severity
from lastgood.model.task import LoadedFile, Status
from lastgood.project.catalog import Project
from lastgood.project.inspector import Inspector, by_text_alone
from lastgood.rules.judge import ALWAYS_SERIOUS
from lastgood_tui.cli.arguments import JSON, PATHS, Command, flag
from lastgood_tui.cli.choosing import NoneFound, open_project, report_store
from lastgood_tui.cli.output import note, paint, print_json
lazy from lastgood_tui.cli.json_fields import finding_json

_QUOTED_ENTRIES = 3  # under a finding, on a terminal


def run(options: Namespace) -> int:
    project = open_project(*options.paths)
    inspector = Inspector(project)
    if not options.file_only:
        inspector.repositories.start(project.root)
    files = sorted(project.survey(), key=lambda file: file.path)
    reports, statuses = _judge(inspector, files, options.file_only)
    covered = {
        file.path for file in files if file.path in project.named or statuses[file.path] == Status.ACTIVE
    }
    results = [
        (report, finding)
        for report in reports
        for finding in report.findings
        if report.path in covered or finding.rule == ALWAYS_SERIOUS
    ]
    results.sort(key=lambda result: SEVERITIES.index(result[1].severity))
    if options.json:
        print_json([finding_json(*result) for result in results])
    else:
        for result in results:
            _print_finding(*result)
        _print_summary(project, [report for report in reports if report.path in covered], statuses)
    unreadable = [file for file in files if file.problem and file.path in covered]
    for file in unreadable:
        note(f"lastgood: {shown_path(file.path)}: {file.problem}")
    report_store(project)
    return 2 if unreadable else int(any(finding.severity != Severity.HINT for _, finding in results))


def _judge(
    inspector: Inspector, files: list[LoadedFile], file_only: bool
) -> tuple[list[Report], dict[Path, Status]]:
    """The reports on the readable files, and the status of every file."""
    project = inspector.project
    around = inspector.with_neighbours(files) if project.named else files
    readable = [file for file in files if file.checkpoint]
    if file_only:
        alone = by_text_alone(project, around)
        statuses = {
            file.path: alone[file.path].facts.status if file.checkpoint else Status.ACTIVE for file in files
        }
        return [alone[file.path] for file in readable], statuses
    places = inspector.places(around)
    statuses = {file.path: inspector.status(file, places[file.path]) for file in files}
    inspector.expect(files, places)
    reports = []
    for file in readable:
        inspect = inspector.full if file.path in project.named else inspector.listed
        reports.append(inspect(file, places[file.path]))
    return reports, statuses


def _print_finding(report: Report, finding: Finding) -> None:
    where = f"{shown_path(report.path)}:{finding.line}:".replace("\n", " ")
    lines = f"; lines {some(map(str, finding.lines), 6)}" if len(finding.lines) > 1 else ""
    severity = paint(f"[{finding.severity}{lines}]", "muted")
    print(paint(where, "bold"), paint(finding.rule, finding.severity), paint(finding.message), severity)
    if sys.stdout.isatty() and finding.severity != Severity.HINT:
        for index in sorted(finding.marks)[:_QUOTED_ENTRIES]:
            entry = report.checkpoint.entries[index]
            print(
                paint(f"{entry.line:>6} │ {clip(report.checkpoint.redactor.mask(entry.full), 70)}", "muted")
            )


def _print_summary(project: Project, reports: list[Report], statuses: dict[Path, Status]) -> None:
    if not statuses:
        note(str(NoneFound(project)))
    elif sys.stdout.isatty():
        numbers = {severity: sum(report.count(severity) for report in reports) for severity in SEVERITIES}
        flags = ", ".join(count(number, severity) for severity, number in numbers.items() if number)
        summary = f"\n{flags}" if flags else "Nothing found"
        skipped = sum(
            status != Status.ACTIVE and path not in project.named for path, status in statuses.items()
        )
        others = f" ({skipped} finished or archived)" if skipped else ""
        note(f"{summary} in {count(len(reports), 'checkpoint')}{others}.")
    for path in project.named:
        if (status := statuses.get(path, Status.ACTIVE)) != Status.ACTIVE:
            note(f"lastgood: {shown_path(path)} is {status}, so only a secret counts against it")


COMMAND = Command(
    summary="print findings; exit 1 on an error or a warning",
    arguments=[PATHS, JSON, flag("--file-only", "use no clock, git or store")],
    run=run,
)
