"""Claims that the file itself, the task's other files, the code or a check that was seen to run denies."""

from collections.abc import Iterator

from lastgood.analysis.comparing import (
    counts_failed_tests,
    denies_itself,
    is_later,
    ran_elsewhere,
    same_check,
    says_all_pass,
)
from lastgood.analysis.records import record_sentences
from lastgood.analysis.results import gives_verdict, says_passed, shows_failure, witnessed
from lastgood.model.checkpoint import Entry, Role, Shape, TaskState
from lastgood.model.standing import Support
from lastgood.patterns import pattern
from lastgood.rules.companions import files_disagree
from lastgood.rules.names import denied_but_present
from lastgood.rules.results import seen_contradictions
from lastgood.rules.rule import ERROR, WARNING, Case, Flag, rule

_BEFORE = pattern(r"(?i)\b(?:before|antes|vorher|avant|до)\b|前|이전")  # a column of how things were
_CONFLICT = "<<<<<<< "
_LAST_FAILURES = 20  # that are compared with each claim, to keep the time linear


@rule(
    ERROR,
    WARNING,
    bad="## Done\n- All tests pass\n\n## Evidence\n- `pytest`: 3 failed, 39 passed",
    good="## Done\n- 39 tests pass; 3 in tests/test_sync.py still fail\n\n## Evidence\n- `pytest`: 3 failed, 39 passed",
)
def contradicted(case: Case) -> Iterator[Flag]:
    """A claim says that a check passes, but the last word on that check is that it failed, or counted otherwise:
    in the file's own evidence, or in a run that lastgood saw. A failure on another branch or platform, or one
    brought about on purpose, denies nothing. A merge conflict left in the file counts too. It is a warning where
    the claim is general and what failed may be another check; where a task or a phase is done and a sub-task is open; where
    the task's files disagree about what is done; and where something said not to exist is in the code."""
    yield from _merge_conflicts(case)
    yield from seen_contradictions(case)
    yield from _denied_in_the_file(case)
    yield from _unfinished_sub_tasks(case)
    yield from files_disagree(case)
    yield from denied_but_present(case)


def _merge_conflicts(case: Case) -> Iterator[Flag]:
    if _CONFLICT.encode() not in case.checkpoint.data:
        return
    for entry in case.checkpoint.entries:
        if entry.shape == Shape.COMMENT and entry.text.startswith(_CONFLICT):
            problem = "the file has an unresolved merge conflict"
            yield Flag(ERROR, None, problem=problem, advice="keep one version", line=entry.line)


def _unfinished_sub_tasks(case: Case) -> Iterator[Flag]:
    """Tasks and phases marked as done, with an open box under them. An optional or deferred one was left on purpose."""
    checkpoint, advice = case.checkpoint, "finish it, or mark this as not done"
    for _, entry, _ in case.current:
        is_open = entry.boxed and not entry.optional and entry.state in (TaskState.OPEN, TaskState.DOING)
        if is_open and entry.parent >= 0 and checkpoint.entries[entry.parent].ticked:
            problem = f"marked as done, but its sub-task on line {entry.line} is open"
            yield Flag(WARNING, entry.parent, problem=problem, advice=advice)
    for phase in checkpoint.phases:
        section = checkpoint.sections[phase.section]
        # Over boxes that are all empty, a ✅ in the heading is only an ornament.
        if section.state == TaskState.DONE and 0 < phase.done < phase.total:
            problem = f"this phase is marked as done, but only {phase.done} of its {phase.total} tasks are"
            yield Flag(WARNING, None, problem=problem, advice=advice, line=section.line)


def _denied_in_the_file(case: Case) -> Iterator[Flag]:
    passes = []
    for index, entry, standing in case.claims:
        if entry.shape == Shape.CODE:
            continue  # pasted output speaks only for its own run
        if denies_itself(entry.full):
            problem = "says that all tests pass, but counts failures"
            yield Flag(ERROR, index, problem=problem, advice="run them again, and correct the entry")
        elif (
            says_passed(entry.full)
            and standing.support != Support.CONFIRMED
            and not _seen_to_fail(case, entry)
        ):
            passes.append((index, entry))
    if not passes:
        return
    failures, last_count = _standing_failures(case), _last_count(case)
    for index, claim in passes:
        if failure := _failure_of(index, claim, failures):
            problem = f"line {failure.line} says that this check failed"
            yield Flag(ERROR, index, problem=problem, advice="run it again, and correct one of them")
        elif count := _count_short_of_all(claim, last_count):
            problem = f"line {count.line} counts tests that do not pass"
            yield Flag(WARNING, index, problem=problem, advice="say which tests pass")


def _seen_to_fail(case: Case, claim: Entry) -> bool:
    """Then the run that was seen decides, and not the file."""
    seen = witnessed(claim, case.repository)
    return seen is not None and not seen[0].passed and seen[1] == frozenset()


def _failure_of(index: int, claim: Entry, failures: list[tuple[int, Entry]]) -> Entry | None:
    for at, failure in failures:
        is_next_result = claim.role == Role.EVIDENCE and index >= at and claim.section == failure.section
        if is_next_result or not same_check(claim, failure, nested=failure.parent == index):
            continue
        if not (is_later(claim, failure) or ran_elsewhere(claim.full, failure.full)):
            return failure
    return None


def _count_short_of_all(claim: Entry, last: Entry | None) -> Entry | None:
    """The count that "all tests pass" goes against: its own, or the last one."""
    if claim.depth or not says_all_pass(claim.full):
        return None
    if counts_failed_tests(claim.full):
        return claim
    if last is None or is_later(claim, last) or ran_elsewhere(claim.full, last.full):
        return None
    return last


def _last_count(case: Case) -> Entry | None:
    """The last verdict in the evidence or the open issues, if it is a count of tests that falls short of all."""
    for _, entry, _ in reversed(case.current):
        if entry.role in (Role.EVIDENCE, Role.OPEN) and not entry.ticked and gives_verdict(entry.full):
            is_short = counts_failed_tests(entry.full) and entry.section not in _comparisons(case)
            return entry if is_short else None
    return None


def _comparisons(case: Case) -> set[int]:
    """The sections with a table of before and after."""
    headers = (entry for _, entry, _ in case.current if entry.shape == Shape.HEADER)
    return {header.section for header in headers if _BEFORE.search(header.text)}


def _results(case: Case) -> list[tuple[int, Entry]]:
    """The verdicts among the evidence, and those under a done entry."""
    sentences, results = record_sentences(case.checkpoint), []
    for index, own, _ in case.current:
        entry = sentences.get(index, own)
        is_result = entry.role == Role.EVIDENCE or (entry.role == Role.DONE and entry.depth)
        if is_result and gives_verdict(entry.full):
            results.append((index, entry))
    return results


def _standing_failures(case: Case) -> list[tuple[int, Entry]]:
    """The last results in the file that show a failure, and that no later pass has replaced."""
    results, comparisons, failures = _results(case), _comparisons(case), []
    for index, entry in results:
        is_compared = entry.shape == Shape.ROW and entry.section in comparisons
        if shows_failure(entry.full.rpartition("|")[2] if is_compared else entry.full):
            failures.append((index, entry))
    passes = [(index, entry) for index, entry in results if says_passed(entry.full)]
    return [
        (at, failure)
        for at, failure in failures[-_LAST_FAILURES:]
        if not any(
            (index > at or is_later(one, failure)) and same_check(one, failure) for index, one in passes
        )
    ]
