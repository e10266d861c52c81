"""Which of the checks that lastgood saw run speak for or against a claim."""

from lastgood.analysis.handles import has_firm_handle
from lastgood.analysis.references import commands
from lastgood.analysis.results import CheckKind, check_kinds, particulars, says_passed
from lastgood.checks import targets
from lastgood.formatting import clip, iso
from lastgood.model.checkpoint import Entry
from lastgood.model.checks import CheckRun
from lastgood.model.repository import Repository
from lastgood.patterns import pattern
from lastgood.secrets.redact import mask

_PASS_COUNT = pattern(r"(?i)(?<![\w.#+-])(\d{1,6})(?:/\d+)?\**(?: tests?| specs?)?(?: are)? (?:pass|green)")
_TOTAL = pattern(
    r"(?i)\bpass(?:es|ed|ing)? \((\d{1,6}) tests\)|(?<![\w.#+-])(\d{1,6}) (?:tests|examples), (?:OK\b|all pass|0 failures)"
)
_MOST_SKIPPED = 0.2  # of a total, which counts the skipped tests too


def stated_counts(text: str) -> set[int]:
    """The numbers of passed tests that a text gives."""
    return set(map(int, _PASS_COUNT.findall(text)))


def is_passed_suite(text: str) -> bool:
    """Whether a text says that the tests passed, with a command or a count, and narrows them to no file."""
    if not says_passed(text) or any(targets(command) for command in commands(text)):
        return False
    return has_firm_handle(text) and (bool(stated_counts(text)) or CheckKind.TESTS in check_kinds(text))


def count_differs(entry: Entry, check: CheckRun) -> bool:
    """Whether an entry gives a number of tests, and none that the run bears out."""
    if not check.counts:
        return False
    if stated := stated_counts(entry.full):
        return stated.isdisjoint(check.counts)
    totals = [int(first or second) for first, second in _TOTAL.findall(entry.full)]
    fitting = (total * (1 - _MOST_SKIPPED) <= passed <= total for total in totals for passed in check.counts)
    return bool(totals) and not any(fitting)


def on_present_code(repository: Repository | None) -> list[CheckRun]:
    """The checks that ran on the code as it is now, newest first."""
    runs = repository.runs.values() if repository else ()
    return sorted((run for run, changed in runs if changed == frozenset()), key=lambda run: -run.time)


def last_of_its_kind(entry: Entry, repository: Repository | None) -> CheckRun | None:
    """For a claim as general as "all tests pass": the last such check on the present code."""
    checks = on_present_code(repository)
    if not checks or entry.depth or not says_passed(entry.full) or particulars(entry.full):
        return None
    kinds = check_kinds(entry.full)
    return next((check for check in checks if not kinds.isdisjoint(check_kinds(check.command))), None)


def check_behind(entry: Entry, repository: Repository | None) -> CheckRun | None:
    """The passed check that a general claim sums up. A run of a few tests does not speak for them all."""
    check = last_of_its_kind(entry, repository)
    if check and check.passed and not targets(check.command) and not count_differs(entry, check):
        return check
    return None


def quoted_command(command: str) -> str:
    return f"``{command}``" if "`" in command else f"`{command}`"


def offered_evidence(entry: Entry, repository: Repository) -> str:
    """What backs a bare claim, as text that can be attached to it. Empty if nothing was found."""
    if check := check_behind(entry, repository):
        return f"{quoted_command(check.command)} passed (checked {iso(check.time)})"
    if commit := repository.covering.get(entry.key):
        return f"commit {commit.short_id} “{clip(mask(commit.subject), 70)}”"
    return ""
