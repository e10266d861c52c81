"""`lastgood check`"""

import sys
from argparse import Namespace

from lastgood.files import shown_path
from lastgood.formatting import clip, count, some
from lastgood.model.report import SEVERITIES, Finding, Report
from lastgood.model.task import LoadedFile, Place
from lastgood.project.inspector import Inspector, by_text_alone, only_secrets
from lastgood.secrets.redact import mask
from lastgood_tui.cli.arguments import JSON, PATHS, Command, flag
from lastgood_tui.cli.choosing import NoneFound, open_project, report_store
from lastgood_tui.cli.json_fields import finding_json
from lastgood_tui.cli.output import note, paint, print_json


def run(options: Namespace) -> int:
    project = open_project(*options.paths)
    inspector, founds = Inspector(project), project.survey()
    around = inspector.with_neighbours(founds) if project.named else founds
    if options.file_only:
        reports = by_text_alone(project, around)
        statuses = {path: report.facts.status for path, report in reports.items()}
    else:
        places = inspector.places(around)
        statuses = {path: place.status for path, place in places.items()}

        def judged(found: LoadedFile, where: Place) -> Report:
            is_covered = found.path in project.named or where.status == "active"
            return inspector.full(found, where) if is_covered else only_secrets(project, found)

        reports = inspector.findings(founds, places, judged)
    covered = [
        found
        for found in founds
        if found.path in project.named or statuses.get(found.path, "active") == "active"
    ]
    paths = {found.path for found in covered}
    results = [
        (reports[found.path], finding)
        for found in sorted(founds, key=lambda found: found.path)
        if found.checkpoint
        for finding in reports[found.path].findings
        if found.path in paths or finding.rule == "secret"
    ]
    results.sort(key=lambda result: SEVERITIES.index(result[1].severity))
    if options.json:
        print_json([finding_json(shown_path(report.path), finding) for report, finding in results])
    else:
        for report, finding in results:
            _print_one(report, finding)
        counts = [
            count(number, name)
            for name in SEVERITIES
            if (number := sum(f.severity == name for _, f in results))
        ]
        passed_over = (
            f" ({len(founds) - len(covered)} finished or archived)" if len(founds) > len(covered) else ""
        )
        if not founds:
            note(str(NoneFound(project)))
        elif sys.stdout.isatty():
            summary = f"{', '.join(counts) or 'Nothing found'} in {count(len(covered), 'checkpoint')}"
            note("\n" * bool(results) + f"{summary}{passed_over}.")
    for path in () if options.json else project.named:
        if (status := statuses.get(path, "active")) != "active":
            note(f"lastgood: {shown_path(path)} is {status}, so it does not expire or drift")
    unreadable = [found for found in covered if found.problem]
    for found in unreadable:
        note(f"lastgood: {shown_path(found.path)}: {found.problem}")
    report_store(project)
    return 2 if unreadable else int(any(finding.severity != "hint" for _, finding in results))


def _print_one(report: Report, finding: Finding) -> None:
    where = paint(f"{shown_path(report.path)}:{finding.line}:".replace("\n", " "), "bold")
    lines = f"; lines {some(map(str, finding.lines), 6)}" if len(finding.lines) > 1 else ""
    print(
        where,
        paint(finding.rule, finding.severity),
        paint(finding.message),
        paint(f"[{finding.severity}{lines}]", "muted"),
    )
    if sys.stdout.isatty() and finding.severity != "hint":
        for index in sorted(finding.marks)[:3]:
            entry = report.checkpoint.entries[index]
            print(paint(f"{entry.line:>6} │ {clip(mask(entry.full), 70)}", "muted"))


COMMAND = Command(
    summary="print findings; exit 1 on an error or a warning",
    arguments=[PATHS, JSON, flag("--file-only", "use no clock, git or store")],
    run=run,
)
