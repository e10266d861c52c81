"""Run the rules. Marks are per entry; findings are per cause."""

lazy from pathlib import Path

from msgspec.structs import replace

from lastgood.analysis.results import says_passed, witnessed
from lastgood.analysis.standing import assess
from lastgood.formatting import some
from lastgood.model.checkpoint import Checkpoint
from lastgood.model.report import SEVERITIES, Facts, Finding, Report
from lastgood.model.standing import Standing
from lastgood.rules import (
    behind,
    citations,
    contradiction,
    drift,
    evidence,
    freshness,
    hygiene,
    instructions,
    names,
    results,
    revisions,
    steps,
)
from lastgood.rules.rule import Case, Flag, Rule
from lastgood.secrets.redact import mask
from lastgood.settings import Settings

FAMILIES = (
    evidence,
    contradiction,
    results,
    freshness,
    citations,
    names,
    drift,
    behind,
    steps,
    instructions,
    hygiene,
    revisions,
)
RULES = frozendict(
    (value.name, value) for family in FAMILIES for value in vars(family).values() if isinstance(value, Rule)
)


def judge(
    path: Path,
    checkpoint: Checkpoint,
    facts: Facts,
    settings: Settings,
    standings: tuple[Standing, ...] | None = None,
) -> Report:
    standings = _confirm(checkpoint, assess(checkpoint) if standings is None else standings, facts)
    case = Case(checkpoint, facts, standings, settings)
    dismissed, findings = facts.memory.dismissed, []
    for rule in RULES.values():
        name = rule.name
        if name in settings.rules_off or (name, "") in dismissed:
            continue
        causes: dict[tuple[str, str, str], list[Flag]] = {}
        for flag in rule.check(case):
            if flag.at is None or (name, checkpoint.entries[flag.at].key) not in dismissed:
                causes.setdefault((flag.severity, flag.many or flag.problem, flag.advice), []).append(flag)
        findings += [_finding(name, flags, checkpoint) for flags in causes.values()]
    findings.sort(key=lambda finding: (SEVERITIES.index(finding.severity), finding.line))
    return Report(
        path,
        checkpoint,
        facts,
        standings,
        tuple(findings),
        instructions.fate_of(facts.memory.step, checkpoint),
    )


def _confirm(checkpoint: Checkpoint, standings: tuple[Standing, ...], facts: Facts) -> tuple[Standing, ...]:
    """A claim is confirmed when lastgood saw its check pass on the code as it is now."""
    if not (facts.repository and facts.repository.runs):
        return standings
    confirmed = list(standings)
    for index, (entry, standing) in enumerate(zip(checkpoint.entries, standings, strict=True)):
        seen = witnessed(entry, facts.repository) if standing.support and entry.current else None
        if seen and seen[0].passed and seen[1] == frozenset() and says_passed(entry.full):
            confirmed[index] = replace(standing, support="confirmed")
    return tuple(confirmed)


def _finding(name: str, flags: list[Flag], checkpoint: Checkpoint) -> Finding:
    first = flags[0]
    lines = sorted({flag.line if flag.at is None else checkpoint.entries[flag.at].line for flag in flags})
    problem = first.problem
    if len(flags) > 1 and first.many:
        number = (
            len({flag.at for flag in flags}) if all(flag.at is not None for flag in flags) else len(flags)
        )
        several = first.many.format(n=number, names=some(flag.name for flag in flags))
        problem = several if number > 1 else "; ".join(dict.fromkeys(flag.problem for flag in flags[:3]))
    said = {
        flag.problem: mask(f"{flag.problem}: {flag.advice}")
        for flag in {flag.problem: flag for flag in flags}.values()
    }
    marks = {flag.at: said[flag.problem] for flag in reversed(flags) if flag.at is not None}
    return Finding(name, first.severity, mask(f"{problem}: {first.advice}"), tuple(lines), marks)
