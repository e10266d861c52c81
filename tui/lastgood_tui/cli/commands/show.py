"""`lastgood show`"""

import time
from argparse import Namespace

from lastgood.arranging import depth_of, labelled, step_first
from lastgood.files import shown_path
from lastgood.formatting import clip, count, some, span
from lastgood.model.checkpoint import ROLE_TITLES, Role
from lastgood.model.report import Report, Severity
from lastgood.model.task import Place, Status
from lastgood_tui.cli.arguments import FILE, JSON, Command
from lastgood_tui.cli.choosing import choose, report_store
from lastgood_tui.cli.json_fields import checkpoint_json
from lastgood_tui.cli.output import paint, print_json, say
from lastgood_tui.marks import symbol, tally

_MOST_COMMITS = 10


def run(options: Namespace) -> None:
    inspector, file = choose(options.file)
    file.require()
    place = inspector.place_of(file)
    report = inspector.full(file, place, current_only=not options.json)
    if options.json:
        print_json(checkpoint_json(file, place, report))
    else:
        _print_header(report, place)
        for role in ROLE_TITLES:
            _print_role(report, role)
            if role == Role.NEXT:
                _print_phases(report)
        _print_since(report)
        if earlier := sum(not entry.current for entry in report.checkpoint.entries):
            number = count(earlier, "entry", "entries")
            say(f"\n{number} in earlier checkpoints of this log (see --json)", "muted")
    report_store(inspector.project)


def _print_header(report: Report, place: Place) -> None:
    checkpoint, status = report.checkpoint, report.facts.status
    about = [shown_path(report.path), checkpoint.stamp.iso if checkpoint.stamp else "undated"]
    if place.progress:
        about.append(f"{place.progress.done}/{place.progress.total} done")
    state = (report.verdict, report.verdict) if status == Status.ACTIVE else (status, "muted")
    say(clip(checkpoint.redactor.mask(checkpoint.title), 200), "bold")
    counts = (paint(*part) for part in tally(report))
    print(paint(" · ".join(about), "muted"), "", paint(state[0].upper(), state[1]), *counts)
    if place.others:
        say(f"with {some(map(shown_path, place.others), 4)}", "muted")
    for finding in report.findings:
        if not finding.marks:
            say(f"{finding.message} ({finding.rule})", finding.severity)


def _print_role(report: Report, role: Role) -> None:
    checkpoint = report.checkpoint
    indexes = checkpoint.having(role)
    if not indexes:
        return
    is_guess = role == Role.NEXT and checkpoint.next_step and not checkpoint.sure
    guess = paint(" (a guess: `lastgood next --why` lists the others)", "warning") if is_guess else ""
    print(f"\n{paint(ROLE_TITLES[role], 'bold')}{guess}")
    ordered = step_first(checkpoint, indexes) if role == Role.NEXT else indexes
    for heading, index in labelled(checkpoint, ordered):
        if heading:
            say(f"  {checkpoint.redactor.mask(heading)}", "muted")
        _print_entry(report, index)


def _print_entry(report: Report, index: int) -> None:
    """An entry with its reasons. A hint is given only where it is the entry's worst flag."""
    checkpoint, findings = report.checkpoint, report.flags.get(index, [])
    entry, indent = checkpoint.entries[index], "  " * (depth_of(checkpoint, index) + 1)
    mark, style = ("→", "accent") if index == checkpoint.step else symbol(report, index)
    text = paint(checkpoint.redactor.mask(entry.full)).replace("\n", f"\n{indent}  ")
    print(f"{indent}{paint(mark, style) if style else '-'} {entry.box}{text}")
    for finding in findings:
        if finding.severity != Severity.HINT or finding is findings[0]:
            print(indent, "", paint(f"{finding.marks[index]} ({finding.rule})", finding.severity))


def _print_phases(report: Report) -> None:
    checkpoint = report.checkpoint
    if len(checkpoint.phases) < 2:
        return
    print(f"\n{paint('Progress', 'bold')}")
    for phase in checkpoint.phases:
        label = clip(checkpoint.redactor.mask(checkpoint.sections[phase.section].label), 70)
        share = f"{phase.done}/{phase.total}".rjust(7)
        print(paint(share, "ok" if phase.done == phase.total else ""), "", paint(label))


def _print_since(report: Report) -> None:
    since = report.facts.repository.since if report.facts.repository else None
    if since is None or not (since.commits or since.files or report.last_checks):
        return
    print(f"\n{paint(f'Since {since.stated_date or "this was written"}', 'bold')}")
    for commit in since.commits[:_MOST_COMMITS]:
        print(" ", paint(commit.short_id, "accent"), paint(commit.subject))
    if more := since.commits[_MOST_COMMITS:]:
        say(f"  and {count(len(more), 'earlier commit')}", "muted")
    if since.files:
        say(f"  not committed: {some(since.files, 5)}")
    for check in report.last_checks:
        outcome = paint("passed", "ok") if check.passed else paint("failed", "error")
        age = paint(f"{span(time.time() - check.time)} ago", "muted")
        print(" ", paint(clip(check.command, 60)), outcome, age)


COMMAND = Command(summary="print one checkpoint with its flags", arguments=[FILE, JSON], run=run)
