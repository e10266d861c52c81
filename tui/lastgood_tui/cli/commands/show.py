"""`lastgood show`"""

from argparse import Namespace
from typing import Any

from lastgood.arranging import depth_of, labelled, step_first
from lastgood.files import shown_path
from lastgood.formatting import clip, count
from lastgood.model.checkpoint import ROLE_TITLES
from lastgood.model.report import Report
from lastgood.model.task import LoadedFile
from lastgood.secrets.redact import mask
from lastgood_tui.cli.arguments import FILE, JSON, Command
from lastgood_tui.cli.choosing import choose, report_store
from lastgood_tui.cli.json_fields import finding_json, summary_json
from lastgood_tui.cli.output import paint, print_json
from lastgood_tui.marks import flags_by_entry, symbol, tally


def run(options: Namespace) -> None:
    inspector, found = choose(options.file)
    report = inspector.full(found, current_only=not options.json)
    if options.json:
        print_json(_shown(found, report))
    else:
        _print(report)
    report_store(inspector.project)


def _shown(found: LoadedFile, report: Report) -> dict[str, Any]:
    checkpoint, step, summary = report.checkpoint, report.checkpoint.next_step, summary_json(found, report)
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
        "findings": [finding_json(summary["path"], finding) for finding in report.findings],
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


COMMAND = Command(summary="print one checkpoint with its flags", arguments=[FILE, JSON], run=run)
