"""Claims that nothing backs."""

from collections.abc import Iterator

from lastgood.analysis.outcomes import is_attempt, is_beyond_tests, is_outcome
from lastgood.analysis.results import particulars, says_passed
from lastgood.analysis.statement import STORY
from lastgood.model.checkpoint import Entry, Role, Shape
from lastgood.model.standing import Perishable, Standing, Support
from lastgood.rules.rule import HINT, WARNING, Case, Flag, rule
from lastgood.vocabulary.cues import cues
from lastgood.vocabulary.openings import Opening, opening

_MANY_CLAIMS = 8  # a writer who lists so many gives one test run for them all


@rule(
    WARNING,
    HINT,
    bad="## Done\n- Login bug fixed",
    good="## Done\n- Login bug fixed in src/auth.py:42; `pytest tests/auth` 12 passed",
)
def no_evidence(case: Case) -> Iterator[Flag]:
    """A claim gives nothing to follow up: no file, commit, command or counted result, in itself, the entries
    around it or the file's results. It is a warning for an outcome (passes, works, fixed, deployed, migrated),
    since the next run will build on it. It is a hint for other work, and where a commit, a check that was seen
    to run or the file's own test run stands behind the claim: the hint names it. "Not tested" is never flagged."""
    for index, entry, standing in case.claims:
        if standing.support != Support.BARE or standing.gap or _is_hope(entry, standing):
            continue
        if offered := case.offers.get(index):
            yield Flag(HINT, index, problem=f"cites nothing, but {offered} covers it", advice="cite that")
        elif not _will_be_built_on(entry, standing):
            yield Flag(HINT, index, problem="cites nothing", advice="name the file or commit")
        elif case.test_run and _rests_on_the_tests(case, entry, standing):
            problem = f"backed only by the test run on line {case.test_run.line}"
            yield Flag(HINT, index, problem=problem, advice="name the file, test or commit")
        else:
            yield Flag(WARNING, index, problem="no evidence", advice="give the command, file or commit")


def _will_be_built_on(entry: Entry, standing: Standing) -> bool:
    """Whether a claim is an outcome that says too little to be checked again."""
    if entry.role == Role.OPEN or (entry.boxed and opening(entry.text) == Opening.ORDER):
        return False  # an issue marked as resolved, or the wording of a task: "[x] Verify that login works"
    if len(entry.full) > STORY or (entry.depth and entry.text.startswith("Fixed ")):
        return False  # an account of what happened, or a detail of the change above it
    found = cues(entry.full)
    if standing.perishable and "pass" in found and not found.isdisjoint(("check", "ci")):
        # "Webhook smoke test passed", among the evidence, names its check.
        return not (entry.role == Role.EVIDENCE and particulars(entry.full))
    return standing.perishable == Perishable.SERVICE or is_outcome(entry.full)


def _rests_on_the_tests(case: Case, entry: Entry, standing: Standing) -> bool:
    """Whether a run of all the tests speaks for an outcome: for a verdict on the whole, or for one of many changes
    to the code. No test shows what is deployed, migrated or approved."""
    if standing.perishable not in (None, Perishable.TEST, Perishable.STATUS) or is_beyond_tests(entry.full):
        return False
    return len(case.claims) >= _MANY_CLAIMS or not particulars(entry.full)


def _is_hope(entry: Entry, standing: Standing) -> bool:
    if entry.role != Role.DONE or entry.shape == Shape.CODE or standing.gap:
        return False
    return is_attempt(entry.text) and standing.support != Support.CONFIRMED and not says_passed(entry.full)


@rule(
    WARNING,
    bad="## Done\n- Raised the timeout, should work now",
    good="## Done\n- Raised the timeout in src/client.py; not tested",
)
def only_attempted(case: Case) -> Iterator[Flag]:
    """An entry among the finished work records a hope or an attempt. The next run will read it as done."""
    for index, entry, standing in case.current:
        if _is_hope(entry, standing):
            advice = "check it, or mark it unverified"
            yield Flag(WARNING, index, problem="an attempt, not a result", advice=advice)
