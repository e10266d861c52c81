"""Claims that the file itself, or a run that lastgood saw, denies."""

from collections.abc import Iterator

from lastgood.analysis.claims import check_kinds
from lastgood.analysis.records import told
from lastgood.analysis.results import (
    counts_failed_tests,
    denies_itself,
    gives_verdict,
    particulars,
    ran_elsewhere,
    same_check,
    says_all_pass,
    says_passed,
    shows_failure,
    witnessed,
)
from lastgood.formatting import clip, moment
from lastgood.model.checkpoint import Entry
from lastgood.model.checks import CheckRun
from lastgood.model.repository import Repository
from lastgood.patterns import pattern
from lastgood.rules.rule import Case, Flag, rule, written_at

_BEFORE = pattern(r"(?i)\b(?:before|antes|vorher|avant|до)\b|前|이전")  # a column of how things were
_CLOCK = pattern(r"\W*(\d\d:\d\d)\b")


@rule(
    "error, warning",
    bad="## Done\n- All tests pass\n\n## Evidence\n- `pytest`: 3 failed, 39 passed",
    good="## Done\n- 39 tests pass; 3 in tests/test_sync.py still fail\n\n## Evidence\n- `pytest`: 3 failed, 39 passed",
)
def contradicted(case: Case) -> Iterator[Flag]:
    """A claim says that a check passes, but the last word on that check is that it failed: in the file's own
    evidence, or in a run that lastgood saw. It is a warning where the claim is general, such as "all tests pass", and
    what failed may be another check, or a count such as 38/40 may leave out skipped tests. A failure on another
    branch or platform, or one brought about on purpose, denies nothing. A merge conflict left in the file counts
    too."""
    entries = case.checkpoint.entries
    for entry in entries if b"<<<<<<< " in case.checkpoint.data else ():
        if entry.shape == "comment" and entry.text.startswith("<<<<<<< "):
            yield Flag("error", None, "a merge conflict gives two versions", "resolve it", line=entry.line)
    failures, last_count = _standing_failures(case), _last_count(case)
    for index, entry, _ in case.claims:
        if not says_passed(entry.full):
            if denies_itself(entry.full):
                yield Flag(
                    "error",
                    index,
                    "it says that all pass, and counts failures",
                    "run it again, and correct it",
                )
            continue
        seen = witnessed(entry, case.facts.repository)
        if run := None if seen else _failed_of_its_kind(entry, case.facts.repository):
            problem = f"`{clip(run.command, 40)}` failed on this code ({moment(run.time)})"
            yield Flag("warning", index, problem, "run it again, or say which check passes")
        elif seen and not seen[0].passed:
            if seen[1] == frozenset() or seen[0].time > _worded(entry, case):
                problem = f"`{clip(seen[0].command, 40)}` failed when last run ({moment(seen[0].time)})"
                yield Flag("error", index, problem, "run it again, or correct the claim")
        elif not (seen and seen[1] == frozenset()):
            for at, failure in failures:
                superseded = entry.role == "evidence" and index >= at and entry.section == failure.section
                if superseded or not same_check(entry, failure, failure.parent == index):
                    continue
                if not (_is_later(entry, failure) or ran_elsewhere(entry.full, failure.full)):
                    problem = f"line {failure.line} says that this check failed"
                    yield Flag("error", index, problem, "run it again, and correct one of them")
                    break
            else:
                if other := _short_of_all(entry, last_count):
                    problem = f"line {other.line} counts tests that do not pass"
                    yield Flag("warning", index, problem, "say which tests pass")


def _last_count(case: Case) -> Entry | None:
    """The last verdict in the evidence or the open issues, if it is a count of tests that falls short of all."""
    said = (
        entry
        for _, entry, _ in reversed(case.current)
        if entry.role in ("evidence", "open") and not entry.ticked
    )
    last = next((entry for entry in said if gives_verdict(entry.full)), None)
    return last if last and counts_failed_tests(last.full) and last.section not in _comparing(case) else None


def _short_of_all(claim: Entry, last: Entry | None) -> Entry | None:
    """The count that "all tests pass" goes against: its own, or the last one."""
    if claim.depth or not says_all_pass(claim.full):
        return None
    if counts_failed_tests(claim.full):
        return claim
    return last if last and not (_is_later(claim, last) or ran_elsewhere(claim.full, last.full)) else None


def _comparing(case: Case) -> set[int]:
    """The sections with a table of before and after."""
    return {
        entry.section
        for _, entry, _ in case.current
        if entry.shape == "header" and _BEFORE.search(entry.text)
    }


def _standing_failures(case: Case) -> list[tuple[int, Entry]]:
    """The last results in the file that show a failure, and that no later pass has replaced."""
    sentences = told(case.checkpoint)
    results = [
        (index, entry)
        for index, entry in ((index, sentences.get(index, entry)) for index, entry, _ in case.current)
        if (entry.role == "evidence" or (entry.depth and entry.role == "done")) and gives_verdict(entry.full)
    ]
    compared = _comparing(case)
    failures = [
        (at, entry)
        for at, entry in results
        if shows_failure(
            entry.full.rpartition("|")[2]
            if entry.shape == "row" and entry.section in compared
            else entry.full
        )
    ]
    return [
        (at, failure)
        for at, failure in failures[-20:]
        if not any(
            says_passed(other.full)
            and (later > at or _is_later(other, failure))
            and same_check(other, failure, False)
            for later, other in results
        )
    ]


def _failed_of_its_kind(entry: Entry, repository: Repository | None) -> CheckRun | None:
    """For a claim as general as "all tests pass": the last such run on the code as it is, if that failed."""
    if not (repository and repository.runs) or entry.depth or particulars(entry.full):
        return None
    kinds = set(check_kinds(entry.full))
    runs = (
        run
        for run, since in repository.runs.values()
        if since == frozenset() and kinds & set(check_kinds(run.command))
    )
    last = max(runs, key=lambda run: run.time, default=None)
    return None if last is None or last.passed else last


def _worded(entry: Entry, case: Case) -> float:
    sighting = case.facts.memory.sightings.get(entry.key)
    return sighting.worded if sighting else written_at(entry, case.facts)[0] or 0


def _is_later(one: Entry, other: Entry) -> bool:
    if one.stamp and other.stamp and one.stamp.iso != other.stamp.iso:
        return one.stamp.iso > other.stamp.iso
    first, second = _CLOCK.match(one.text), _CLOCK.match(other.text)
    return bool(first and second and first[1] > second[1])
