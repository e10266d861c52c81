"""Run the rules. Marks are per entry; findings are per cause."""

import copy
lazy from pathlib import Path

from lastgood.analysis.fate import all_of, fate_of, is_their_step
from lastgood.analysis.results import says_passed, witnessed
from lastgood.analysis.seen_checks import count_differs
from lastgood.analysis.standing import assess
from lastgood.model.checkpoint import Checkpoint
from lastgood.model.report import SEVERITIES, Facts, Finding, Report, Severity
from lastgood.model.standing import Standing, Support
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
from lastgood.rules.rule import HINT, Case, Flag, Rule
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
ALWAYS_SERIOUS = "secret"  # the one rule that is more than a hint in a finished or archived file
_MOST_PROBLEMS = 3  # that one finding spells out


def judge(
    path: Path,
    checkpoint: Checkpoint,
    facts: Facts,
    settings: Settings,
    standings: tuple[Standing, ...] | None = None,
) -> Report:
    for instruction in all_of(facts.memory):
        if instruction.passwords:
            checkpoint = copy.replace(checkpoint, redactor=checkpoint.redactor | instruction.redactor)
    standings = _confirm(checkpoint, assess(checkpoint) if standings is None else standings, facts)
    case = Case(checkpoint, facts, standings, settings)
    findings = [finding for rule in RULES.values() for finding in _apply(rule, case)]
    findings.sort(key=lambda finding: (SEVERITIES.index(finding.severity), finding.line))
    step = facts.memory.step
    return Report(
        path=path,
        checkpoint=checkpoint,
        facts=facts,
        standings=standings,
        findings=tuple(findings),
        fate=fate_of(step, checkpoint) if step else None,
        step_is_yours=is_their_step(step, checkpoint),
        offers=case.offers,
    )


def _confirm(checkpoint: Checkpoint, standings: tuple[Standing, ...], facts: Facts) -> tuple[Standing, ...]:
    """A claim is confirmed when lastgood saw its check pass on the code as it is now."""
    if not (facts.repository and facts.repository.runs):
        return standings
    confirmed = list(standings)
    for index, (entry, standing) in enumerate(zip(checkpoint.entries, standings, strict=True)):
        seen = witnessed(entry, facts.repository) if standing.support and entry.current else None
        if seen is None or not says_passed(entry.full):
            continue
        check, changed = seen
        if check.passed and changed == frozenset() and not count_differs(entry, check):
            confirmed[index] = copy.replace(standing, support=Support.CONFIRMED)
    return tuple(confirmed)


def _apply(rule: Rule, case: Case) -> list[Finding]:
    """A rule's findings, without those that the developer has dismissed."""
    dismissed, entries = case.facts.memory.dismissed, case.checkpoint.entries
    if rule.name in case.settings.rules_off or (rule.name, "") in dismissed:
        return []
    is_minor = not case.active and rule.name != ALWAYS_SERIOUS
    causes: dict[tuple[Severity, str, str], list[Flag]] = {}
    for flag in rule.check(case):
        if flag.at is None or (rule.name, entries[flag.at].key) not in dismissed:
            severity = HINT if is_minor else flag.severity
            cause = severity, flag.advice, flag.problem if flag.at is None else ""
            causes.setdefault(cause, []).append(flag)
    return [_finding(rule.name, cause[0], flags, case.checkpoint) for cause, flags in causes.items()]


def _finding(name: str, severity: Severity, flags: list[Flag], checkpoint: Checkpoint) -> Finding:
    mask, advice = checkpoint.redactor.mask, flags[0].advice
    lines = {flag.line if flag.at is None else checkpoint.entries[flag.at].line for flag in flags}
    reasons = {problem: mask(f"{problem}: {advice}") for problem in {flag.problem for flag in flags}}
    return Finding(
        rule=name,
        severity=severity,
        message=mask(f"{_summary(flags)}: {advice}"),
        lines=tuple(sorted(lines)),
        marks={flag.at: reasons[flag.problem] for flag in reversed(flags) if flag.at is not None},
    )


def _summary(flags: list[Flag]) -> str:
    """The problems of flags that have one cause, and their number unless each is spelled out."""
    problems = list(dict.fromkeys(flag.problem for flag in flags))
    shown = problems if len(problems) <= _MOST_PROBLEMS else [*problems[: _MOST_PROBLEMS - 1], "…"]
    places = len({(flag.at, flag.line) for flag in flags})
    if places == 1 or (places == len(problems) and shown == problems):
        return "; ".join(shown)
    return f"{'; '.join(shown)} ({places} {'places' if flags[0].at is None else 'entries'})"
