"""Results, set against the checks that lastgood saw run."""

from collections.abc import Iterator

from lastgood.analysis.references import commands
from lastgood.analysis.results import CheckKind, check_kinds, particulars, says_passed, witnessed
from lastgood.analysis.seen_checks import (
    count_differs,
    last_of_its_kind,
    on_present_code,
    quoted_command,
    stated_counts,
)
from lastgood.checks import is_check, plain_command, program_of, targets
from lastgood.formatting import clip, count, moment
from lastgood.model.checkpoint import Entry, Role
from lastgood.model.checks import CheckRun
from lastgood.model.report import Severity
from lastgood.patterns import pattern
from lastgood.rules.rule import ERROR, WARNING, Case, Flag, rule, written_at
from lastgood.vocabulary.cues import cues

_COMMAND_WIDTH = 40
_NOT_BY_THIS_RUN = pattern(
    r"(?i)\b(?:CI|pipeline|earlier|previous(?:ly)?|last (?:run|session)|before|baseline|yesterday|according to"
    r"|user|developer|reported|not (?:re-?)?run|unverified)\b"
)


def _shown(command: str) -> str:
    return quoted_command(clip(command, _COMMAND_WIDTH))


def _failed(check: CheckRun) -> str:
    return f"{_shown(check.command)} failed on this code ({moment(check.time)})"


def seen_contradictions(case: Case) -> Iterator[Flag]:
    """The claims that a check seen to run denies. These flags belong to the rule `contradicted`."""
    if not case.repository.runs:
        return
    for index, entry, _ in case.claims:
        if says_passed(entry.full) and (flag := _denied(case, index, entry)):
            yield flag


def _denied(case: Case, index: int, entry: Entry) -> Flag | None:
    """It is an error where the claim names the command. A general claim may be about another check."""
    if seen := witnessed(entry, case.repository):
        check, changed = seen
        if not check.passed and (changed == frozenset() or check.time > _worded(entry, case)):
            problem = f"{_shown(check.command)} failed when last run ({moment(check.time)})"
            return Flag(ERROR, index, problem=problem, advice="run it again, or correct the claim")
        return _miscounted(ERROR, index, entry, check) if changed == frozenset() else None
    last = last_of_its_kind(entry, case.repository)
    if last and not last.passed:
        return Flag(WARNING, index, problem=_failed(last), advice="run it again, or say which check passes")
    if last is None or targets(last.command):
        return None
    counted = [check.counts[0] for check in on_present_code(case.repository) if check.counts]
    adds_up = not stated_counts(entry.full).isdisjoint((*counted, sum(counted)))
    return None if adds_up else _miscounted(WARNING, index, entry, last)


def _miscounted(severity: Severity, index: int, entry: Entry, check: CheckRun) -> Flag | None:
    if not count_differs(entry, check):
        return None
    problem = f"{_shown(check.command)} passed {count(check.counts[0], 'test')} on this code"
    return Flag(severity, index, problem=problem, advice="correct the count")


def _worded(entry: Entry, case: Case) -> float:
    sighting = case.facts.memory.sightings.get(entry.key)
    return sighting.worded if sighting else written_at(entry, case.facts)[0] or 0


@rule(
    WARNING,
    bad='A run writes "`pytest`: 42 passed", and its hooks saw no test run.',
    good='The run really runs `pytest`, or writes "not tested".',
)
def not_run(case: Case) -> Iterator[Flag]:
    """A run that hooks have watched from its start reports a fresh result of a check that it was not seen to run.
    Nothing is said where hooks could have missed the check."""
    if not (case.active and case.facts.runs):
        return
    for index, entry, standing in case.claims:
        if standing.gap or not says_passed(entry.full):
            continue
        started = _start_of_writer(entry, case)
        if started is None or _NOT_BY_THIS_RUN.search(entry.full):
            continue
        ran = [check.command for check in case.facts.checks if _still_counts(check, started, case)]
        if what := _never_ran(entry, ran):
            problem = f"the agent that wrote this was not seen to run {what}"
            yield Flag(WARNING, index, problem=problem, advice="run it, or mark this unverified")


def _start_of_writer(entry: Entry, case: Case) -> float | None:
    """When the run that wrote an entry started, if the entry is fresh and every possible writer was watched."""
    sighting = case.facts.memory.sightings.get(entry.key)
    is_developers = any(told.text in entry.text for told in case.facts.memory.instructions)
    if sighting is None or sighting.state < 0 or is_developers:
        return None
    writers = [run for run in case.facts.runs if run.started < sighting.worded <= run.time + 1]
    if not writers or not all(run.sees_checks for run in writers):
        return None
    started = min(run.started for run in writers)
    return None if entry.stamp and entry.stamp.latest < started else started


def _still_counts(check: CheckRun, started: float, case: Case) -> bool:
    """A check from before the run started still speaks for code that has not changed since."""
    return max(check.time, check.repeated) >= started or check in on_present_code(case.repository)


def _never_ran(entry: Entry, ran: list[str]) -> str:
    """The check that an entry reports and none of these commands covers, as it is named in a message."""
    named = [command for command in commands(entry.full) if is_check(command)]
    missing = [command for command in named if not any(_covers(other, command) for other in ran)]
    if named:
        return _shown(missing[0]) if missing else ""
    is_about_tests = CheckKind.TESTS in check_kinds(entry.full) and not commands(entry.full)
    is_general = bool(stated_counts(entry.full)) or not particulars(entry.full)
    ran_tests = any(_covers(one, "test") for one in ran)
    return "any tests" if is_about_tests and is_general and not ran_tests else ""


def _covers(ran: str, claimed: str) -> bool:
    """Whether running one command may have run another check. In doubt, it may have."""
    if plain_command(ran) == plain_command(claimed):
        return True
    ours, theirs = program_of(ran.rpartition(" && ")[2]), program_of(claimed)
    if ours == theirs and targets(ran) and targets(claimed):
        return any(one in other or other in one for one in targets(ran) for other in targets(claimed))
    kinds, wanted = check_kinds(ran.replace("_", " ")), check_kinds(claimed.replace("_", " "))
    return not (kinds and wanted) or not kinds.isdisjoint(wanted)


@rule(
    WARNING,
    bad="`pytest` failed on the code as it is now, and the checkpoint says nothing of it.",
    good='"`pytest` fails: 2 tests in tests/test_sync.py".',
)
def failing_check(case: Case) -> Iterator[Flag]:
    """The last check of its kind that lastgood saw on this code failed, and the checkpoint does not say so.
    The next run would start from a broken state without knowing."""
    if not case.active or case.facts.follows:
        return
    superseded: set[str] = set()  # kinds of check, and programs, that have run again since
    for check in on_present_code(case.repository):
        kinds = check_kinds(check.command) or {program_of(check.command)}
        if not check.passed and superseded.isdisjoint(kinds) and not _is_mentioned(check, case):
            yield Flag(WARNING, None, problem=_failed(check), advice="fix it, or record the failure")
        if not (check.passed and targets(check.command)):
            superseded |= kinds


def _is_mentioned(check: CheckRun, case: Case) -> bool:
    """Whether some file of the task reports the failure, or claims the opposite, which `contradicted` takes up."""
    kinds, program = check_kinds(check.command), program_of(check.command.rpartition(" && ")[2])
    for checkpoint in (case.checkpoint, *case.facts.others.values()):
        for entry in checkpoint.entries:
            if entry.current and entry.role != Role.GOAL and "fail" in cues(entry.full):
                if program in entry.full or not kinds.isdisjoint(check_kinds(entry.full)):
                    return True
    return any(_shown(check.command) in flag.problem for flag in seen_contradictions(case))
