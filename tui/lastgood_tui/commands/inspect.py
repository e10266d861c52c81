"""list, show and check."""

import sys
import time
from argparse import Namespace
from typing import Any

from lastgood.arranging import depth_of, labelled, step_first
from lastgood.model import ROLE_TITLES, SEVERITIES, Finding, Report
from lastgood.project.catalog import Found, shown_path
from lastgood.project.inspecting import Look, by_text_alone, only_secrets
from lastgood.project.tasks import Place
from lastgood.veil import mask
from lastgood.words.spelling import clip, count, some, span
from lastgood_tui.commands.choosing import NoneFound, choose, open_project, report_store
from lastgood_tui.commands.output import note, paint, print_json, print_table
from lastgood_tui.marks import flags_by_entry, symbol, tally


def _finding(path: str, finding: Finding) -> dict[str, Any]:
    return {
        "path": path,
        "rule": finding.rule,
        "severity": finding.severity,
        "line": finding.line,
        "lines": finding.lines,
        "message": finding.message,
    }


def _summary(found: Found, report: Report | None) -> dict[str, Any]:
    checkpoint, path = found.checkpoint, shown_path(found.path)
    return {
        "path": path,
        "title": checkpoint.title if checkpoint else path,
        "date": checkpoint.stamp.iso if checkpoint and checkpoint.stamp else None,
        "status": report.facts.status if report else "active",
        "verdict": report.verdict if report else "blocked",
    }


def list_command(options: Namespace) -> None:
    project = open_project(*options.paths)
    look, founds = Look(project), project.survey(worktrees=True)
    places = look.places(founds)
    founds.sort(key=lambda found: places[found.path].order())
    # The table gives a verdict only for a checkpoint that is in play.
    judged = [f for f in founds if options.json or look.status(f, places[f.path]) == "active"]
    reports = look.findings(judged, places, look.brisk)
    rows = [
        _summary(found, reports.get(found.path))
        | ({} if found.path in reports else {"status": places[found.path].status})
        | ({"problem": found.problem} if found.problem else {})
        for found in founds
    ]
    if options.json:
        print_json(rows)
    elif not rows:
        note(str(NoneFound(project)))
    else:
        print_table(
            [
                (row["verdict"], row["verdict"]) if row["status"] == "active" else (row["status"], "muted"),
                (
                    span(time.time() - look.committed.get(found.path, found.written)).rjust(4)
                    if found.written
                    else "",
                    "muted",
                ),
                (row["path"], "accent"),
                (found.problem, "error") if found.problem else (clip(mask(row["title"]), 60), ""),
            ]
            for row, found in zip(rows, founds, strict=True)
        )
    report_store(project)


def show_command(options: Namespace) -> None:
    look, found = choose(options.file)
    report = look.full(found, current_only=not options.json)
    if options.json:
        print_json(_shown(found, report))
    else:
        _print(report)
    report_store(look.project)


def _shown(found: Found, report: Report) -> dict[str, Any]:
    checkpoint, step, summary = report.checkpoint, report.checkpoint.next_step, _summary(found, report)
    entries = [
        {
            "role": entry.role,
            "text": mask(entry.text, entry.label),
            "line": entry.line,
            "end_line": entry.end_line,
            "current": entry.current,
            "support": standing.support,
            "perishable": standing.perishable is not None,
            "kind": standing.perishable,
            "label": entry.label or None,
            "section": checkpoint.sections[entry.section].label or None,
            "depth": entry.depth,
            "ticked": entry.ticked,
            "date": entry.stamp.iso if entry.stamp else None,
            "unverified": standing.gap,
            "evidence": [checkpoint.entries[index].line for index in standing.evidence],
        }
        for entry, standing in zip(checkpoint.entries, report.standings, strict=True)
    ]
    return summary | {
        "next_step": step
        and {
            "text": step.text,
            "line": step.line,
            "end_line": step.end_line,
            "yours": report.fate in ("pending", "delivered"),
        },
        "sections": [
            {"label": s.label, "role": s.role, "line": s.line} for s in checkpoint.sections if s.label
        ],
        "entries": entries,
        "findings": [_finding(summary["path"], finding) for finding in report.findings],
    }


def _print(report: Report) -> None:
    checkpoint, flags = report.checkpoint, flags_by_entry(report)
    about = [
        shown_path(report.path),
        checkpoint.stamp.iso if checkpoint.stamp else "undated",
        report.facts.status,
    ]
    print(paint(clip(mask(checkpoint.title), 200), "bold"))
    print(
        paint(" · ".join(about), "muted"),
        "",
        paint(report.verdict.upper(), report.verdict),
        *(paint(*part) for part in tally(report)),
    )
    for finding in report.findings:
        if not finding.marks:
            print(paint(f"{finding.message} ({finding.rule})", finding.severity))
    for role, title in ROLE_TITLES.items():
        indexes = checkpoint.having(role)
        if indexes:
            print(f"\n{paint(title, 'bold')}")
        for heading, index in labelled(
            checkpoint, step_first(checkpoint, indexes) if role == "next" else indexes
        ):
            entry = checkpoint.entries[index]
            indent = "  " * (depth_of(checkpoint, index) + 1)
            if heading:
                print(paint(f"  {heading}", "muted"))
            mark = (
                ("→", "accent")
                if index == checkpoint.step and index not in flags
                else symbol(report, index, flags.get(index, []))
            )
            print(
                f"{indent}{paint(*mark) if mark[1] else '-'} {entry.box}{paint(entry.full)}".replace(
                    "\n", f"\n{indent}  "
                )
            )
            for finding in flags.get(index, ()):
                if finding.severity != "hint":
                    print(indent, "", paint(f"{finding.marks[index]} ({finding.rule})", finding.severity))
    if earlier := sum(not entry.current for entry in checkpoint.entries):
        print(
            paint(
                f"\n{count(earlier, 'entry', 'entries')} in earlier checkpoints of this log (see --json)",
                "muted",
            )
        )


def check_command(options: Namespace) -> int:
    project = open_project(*options.paths)
    look, founds = Look(project), project.survey()
    around = look.with_neighbours(founds) if project.named else founds
    if options.file_only:
        reports = by_text_alone(project, around)
        statuses = {path: report.facts.status for path, report in reports.items()}
    else:
        places = look.places(around)
        statuses = {path: place.status for path, place in places.items()}

        def judged(found: Found, where: Place) -> Report:
            is_covered = found.path in project.named or where.status == "active"
            return look.full(found, where) if is_covered else only_secrets(project, found)

        reports = look.findings(founds, places, judged)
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
        print_json([_finding(shown_path(report.path), finding) for report, finding in results])
    else:
        for report, finding in results:
            _print_finding(report, finding)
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


def _print_finding(report: Report, finding: Finding) -> None:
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
