"""Claims that nothing backs."""

from collections.abc import Iterator

from lastgood.analysis.claims import reports_check
from lastgood.analysis.results import says_passed
from lastgood.model.checkpoint import Entry
from lastgood.patterns import pattern
from lastgood.rules.rule import Case, Flag, rule
from lastgood.vocabulary.cues import cues

_QUALIFIER = pattern(  # "functional requirements" and "a fixed seed" report no outcome
    r"(?i)\b(?:functional|operational) (?!(?:and|with|in|on|at|for|again|now|after|since|as|but)\b)(?=[a-z])"
    r"|\b(?:an?|the) (?:fixed|verified|validated|approved|resolved|confirmed) (?=[a-z])|^\W*verified facts\W*:"
)
# A reviewer's grade, the name of a test, or a design.
_NO_HOPE = pattern(r'[Ss]hould-\w+|SHOULD \w+|"[^"\n]*"|“[^”\n]*”|\bhow [\w ]{1,30} should \w+')
_POLICY = pattern(r"(?i)\W*(?:after|before|once|when|if) (?:merg|releas|deploy|you |each |every )")


def _is_attempt(entry: Entry) -> bool:
    if cues(entry.full).isdisjoint(("attempt", "tried")):
        return False
    found = cues(_NO_HOPE.sub("", entry.full))
    opens_with_try = "tried" in found and "tried" in cues(entry.text.partition(" ")[0])
    is_hope = "attempt" in found and not _POLICY.match(entry.text)
    return is_hope or (opens_with_try and not found & {"fail", "outcome", "never", "because", "did"})


def _is_outcome(text: str) -> bool:
    found = cues(text)
    if reports_check(text) and "pass" in found:
        return True
    return "outcome" in found and "outcome" in cues(_QUALIFIER.sub(" ", text))


@rule(
    "warning, hint",
    bad="## Done\n- Login bug fixed",
    good="## Done\n- Login bug fixed in src/auth.py:42; `pytest tests/auth` 12 passed",
)
def no_evidence(case: Case) -> Iterator[Flag]:
    """A claim gives nothing to follow up: no file, commit, command or counted result, in itself, the
    entries around it or an evidence section. It is a warning for an outcome (passes, works, fixed,
    deployed, migrated, approved), since the next run will build on it. "Not tested" is never flagged."""
    for index, entry, standing in case.claims:
        if standing.support != "bare" or _is_attempt(entry) or standing.gap:
            continue
        if _is_outcome(entry.full) or standing.perishable == "service":
            yield Flag(
                "warning",
                index,
                "no evidence",
                "give the command, file or commit",
                "{n} outcomes have no evidence",
            )
        else:
            yield Flag(
                "hint",
                index,
                "nothing to follow up",
                "name the file or commit",
                "{n} claims give nothing to follow up",
            )


@rule(
    "warning",
    bad="## Done\n- Raised the timeout, should work now",
    good="## Done\n- Raised the timeout in src/client.py; not tested",
)
def only_attempted(case: Case) -> Iterator[Flag]:
    """An entry among the finished work records a hope or an attempt. The next run will read it as done."""
    for index, entry, standing in case.current:
        if (
            entry.role == "done"
            and entry.shape != "code"
            and not standing.gap
            and standing.support != "confirmed"
        ):
            if _is_attempt(entry) and not says_passed(entry.full):
                yield Flag(
                    "warning",
                    index,
                    "an attempt, not a result",
                    "check it, or mark it unverified",
                    "{n} done entries are only attempts",
                )
