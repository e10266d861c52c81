"""Claims and what backs them."""

import re
from collections.abc import Iterator

from lastgood.checks import plain_command
from lastgood.model import Entry, Repository, Run
from lastgood.patterns import pattern
from lastgood.rules.claims import check_kinds, reports_check
from lastgood.rules.references import commands
from lastgood.rules.rule import Case, Flag, rule, written_at
from lastgood.words.cues import clauses, cues, gist
from lastgood.words.spelling import clip, moment

_FAILURES = pattern(
    r"(?<![\w.])[1-9]\d* (?:tests? )?(?:failed|failing|failures?|fail)\b|\bFAIL(?:ED)?\b|❌|\bFailures: [1-9]"
    r"|\bexit(?:ed|s)?(?: with)?(?: code| status)?:? [1-9]|[:→] *(?:Found )?[1-9]\d* errors?\b|: failed\W*$"
)
_MENDED = pattern(
    r"(?i)\b(?:fix(?:es|ing)?|resolv(?:es?|ed|ing)|repair(?:s|ed)?):? (?:the |all )?\d+ (?:\w+ )?(?:fail|error)"
)
_END_TO_END = pattern("playwright|cypress")
_CODE = pattern(r"`[^`\n]+`")
_OUT_OF = pattern(r"\b\d+/(\d+)\b")
_PASSED = pattern(r"(?i)\b(\d+) (?:\w+ ){0,2}pass|\bpass(?:ing|ed)[*:]+ \**\d")
_ALL_PASS = pattern(r"(?i)\W*all (?:the )?(?:\d+ )?tests (?:are )?pass\w*")
_QUALIFIER = pattern(  # "functional requirements" and "a fixed seed" report no outcome
    r"(?i)\b(?:functional|operational) (?!(?:and|with|in|on|at|for|again|now|after|since|as|but)\b)(?=[a-z])"
    r"|\b(?:an?|the) (?:fixed|verified|validated|approved|resolved|confirmed) (?=[a-z])|^\W*verified facts\W*:"
)
_NO_HOPE = pattern(
    r'[Ss]hould-\w+|SHOULD \w+|"[^"\n]*"|“[^”\n]*”'
)  # a reviewer's grade, or the name of a test
_POLICY = pattern(r"(?i)\W*(?:after|before|once|when|if) (?:merg|releas|deploy|you |each |every )")
_GENERAL = """all test suite pass passing passes green full build lint clean ok succeeds every still status ci no failures
    failing type check"""


def witnessed(entry: Entry, repository: Repository | None) -> tuple[Run, frozenset[str] | None] | None:
    """The last run that lastgood saw of a check the entry names, and the files changed since."""
    if not (repository and repository.runs):
        return None
    named = (plain_command(command) for command in commands(entry.full))
    runs = [repository.runs[command] for command in named if command in repository.runs]
    return min(runs, key=lambda run: (run[0].passed, run[1] == frozenset()), default=None)


def _is_attempt(entry: Entry) -> bool:
    found = cues(_NO_HOPE.sub("", entry.full))
    opens_with_try = "tried" in found and "tried" in cues(entry.text.partition(" ")[0])
    is_hope = "attempt" in found and not _POLICY.match(entry.text)
    return is_hope or (opens_with_try and not found & {"fail", "outcome", "never", "because"})


def _is_outcome(text: str) -> bool:
    found = cues(text)
    if reports_check(text) and "pass" in found:
        return True
    return "outcome" in found and "outcome" in cues(_QUALIFIER.sub(" ", text))


def says_passed(text: str) -> bool:
    found = cues(text)
    return "pass" in found and not found & {"fail", "gap"}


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


@rule(
    "error, warning",
    bad="## Done\n- All tests pass\n\n## Evidence\n- `pytest`: 3 failed, 39 passed",
    good="## Done\n- 39 tests pass; 3 in tests/test_sync.py still fail\n\n## Evidence\n- `pytest`: 3 failed, 39 passed",
)
def contradicted(case: Case) -> Iterator[Flag]:
    """A claim says that a check passes, but the last word on that check is that it failed: in the file's
    own evidence, or in a run that lastgood saw. It is a warning where the claim is general, such as "all tests
    pass", and the run that failed may be another check. A merge conflict left in the file counts too."""
    entries = case.checkpoint.entries
    for entry in entries if b"<<<<<<< " in case.checkpoint.data else ():
        if entry.shape == "comment" and entry.text.startswith("<<<<<<< "):
            yield Flag("error", None, "a merge conflict gives two versions", "resolve it", line=entry.line)
    results = [
        (index, entry)
        for index, entry, _ in case.current
        if (entry.role == "evidence" or (entry.depth and entry.role == "done")) and _gives_verdict(entry.full)
    ]
    failures = [result for result in results if _shows_failure(result[1].full)][-20:]
    for index, entry, _ in case.claims:
        if not says_passed(entry.full):
            if _denies_itself(entry.full):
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
                if not superseded and _same_check(entry, failure, entries[at].parent == index):
                    retried = any(
                        later > at and says_passed(other.full) and _same_check(other, failure, False)
                        for later, other in results
                    )
                    newer = entry.stamp and failure.stamp and entry.stamp.iso > failure.stamp.iso
                    if not retried and not newer:
                        yield Flag(
                            "error",
                            index,
                            f"line {failure.line} says that this check failed",
                            "run it again, and correct one of them",
                        )
                        break


def _denies_itself(text: str) -> bool:
    found = cues(text)
    said = _ALL_PASS.match(text) if "fail" in found and "excuse" not in found else None
    return said is not None and bool(_FAILURES.search(clauses(text[said.end() :])[0]))


def _particulars(claim: str) -> set[str]:
    """The words that narrow a claim: "auth", in "the auth tests pass"."""
    return {word for word in gist(claim) - gist(_GENERAL) if not word.isdigit()}


def _failed_of_its_kind(entry: Entry, repository: Repository | None) -> Run | None:
    """For a claim as general as "all tests pass": the last such run on the code as it is, if that failed."""
    if not (repository and repository.runs) or entry.depth or _particulars(entry.full):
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


def _may_have_failed(text: str) -> bool:
    return "fail" in cues(text) or (
        ("exit" in text or "error" in text) and bool(_FAILURES.search(_CODE.sub("", text)))
    )


def _gives_verdict(text: str) -> bool:
    return "pass" in cues(text) or _may_have_failed(text)


def _shows_failure(text: str) -> bool:
    if not _may_have_failed(text) or "excuse" in cues(text) or _MENDED.search(text):
        return False
    last = [clause for clause in re.split(r"(?=→)|->|\n|\|", text) if _gives_verdict(clause)][-1:]
    return any(
        _FAILURES.search(clause) or (commands(text) and re.search(r"\bfail(ed|s)\W*$", clause))
        for clause in last
    )


def _same_check(claim: Entry, result: Entry, nested: bool) -> bool:
    named = {
        plain_command(command) for command in commands(claim.full) if check_kinds(command) or " " in command
    }
    if named:
        return bool(named & {plain_command(command) for command in commands(result.full)}) or (
            nested and not commands(result.full)
        )
    totals = [set(_OUT_OF.findall(one.full)) for one in (claim, result)]
    if totals[0] and (totals[1] or (claim.depth and not nested)) and totals[0].isdisjoint(totals[1]):
        return False  # 24/24 and 65/74 are two suites, and one part's 24/24 does not speak for the rest
    counted, found = _PASSED.search(claim.full), _PASSED.search(result.full)
    if (
        counted
        and not re.search(r"(?i)\ball\b|/", claim.full)
        and not (found and counted[1] and found[1] != counted[1])
    ):
        return False  # "18 tests pass" does not deny that 20 others fail
    for clause in clauses(claim.full):
        if (
            says_passed(clause)
            and (kinds := set(check_kinds(clause)))
            and (nested or kinds & set(check_kinds(result.full)))
        ):
            # "The tests pass" covers every test; "the auth tests pass" only a result that mentions auth.
            mentioned = gist(result.full) | (gist("e2e") if _END_TO_END.search(result.full) else frozenset())
            if _particulars(clause) <= mentioned:
                return True
    return False
