"""Whether two entries speak of the same check, and whether one denies the other."""

from lastgood.analysis.references import commands
from lastgood.analysis.results import (
    CODE_SPAN,
    FAILURE,
    CheckKind,
    check_kinds,
    is_excused,
    particulars,
    says_passed,
)
from lastgood.checks import plain_command
from lastgood.model.checkpoint import Entry
from lastgood.patterns import pattern
from lastgood.vocabulary.cues import clauses, cues, gist

_ALL_PASS = pattern(r"(?i)\W*all (?:the )?(?:\d+ )?tests (?:are )?pass\w*")
_FAILED_TESTS = pattern(
    r"(?:(?<![\w.=#-])[1-9]\d* (?:\w+ )?tests? (?:in \S+ )?(?:are )?(?:still )?|[:(,] ?[1-9]\d* )"
    r"fail(?:ed|ing|s)?\b(?!:? 0\b)"
)
_SHARE_PASSED = pattern(r"(?:^|[:(—] ?)\**(\d{1,6}) ?(?:/|of|out of) ?(\d{1,6})\** (?:tests? )?(?:are )?pass")
_LEFT_OUT = pattern(r"(?i)skip|ignor|pending|todo|disabled|xfail|deselect|→|->")
_TOTAL = pattern(r"\b\d+/(\d+)\b")
_NUMBER_PASSED = pattern(r"(?i)\b(\d+) (?:\w+ ){0,2}pass|\bpass(?:ing|ed)[*:]+ \**\d")
_WHOLE = pattern(r"(?i)\ball\b|/")
_END_TO_END = pattern("playwright|cypress")
_ENGLISH_VERDICT = pattern(
    r"(?i)\b(?:pass(?:e[sd]|ing)?|green|clean|ok|succe\w+|compiles|exit|errors|failures|failing)\b"
)
_VERDICT_WORDS = """failed passed 失败 失敗 个個件项 개 실패 fallaron fallidos pasados pasaron falharam passaram
    fehlgeschlagen échec échecs réussis упал упали прошли"""
_OTHER_CODE = pattern(  # than the code as it stands
    r"(?i)origin/|\bon (?:main|master|v\d)|stash|\bpre-|\brepro|revert|mutat|sanity check|\bbroke |on purpose|old code"
    r"|session start|\bdropped"
)
_PLACE = pattern(
    r"(?i)\b(?:on|in|under) (?!this\b)([^\W\d][\w./-]*(?: \d[\d.]*)?)|\b(CI(?=:)|local(?=ly\b|:))"
)
_CLOCK = pattern(r"\W*(\d\d:\d\d)\b")


def denies_itself(text: str) -> bool:
    """As "All tests pass (39 passed, 3 failed)" does."""
    if "fail" not in cues(text) or is_excused(text):
        return False
    claim = _ALL_PASS.match(text)
    return claim is not None and bool(FAILURE.search(clauses(text[claim.end() :])[0]))


def says_all_pass(text: str) -> bool:
    return bool(_ALL_PASS.match(text)) and says_passed(text) and not particulars(text)


def counts_failed_tests(text: str) -> bool:
    """As "3 tests are failing" does, and "38/40 passed" where nothing says that the rest were skipped."""
    if CheckKind.TESTS not in check_kinds(text) or is_excused(text) or _OTHER_CODE.search(text):
        return False
    shares = _SHARE_PASSED.findall(text)
    falls_short = bool(shares) and int(shares[-1][0]) < int(shares[-1][1]) and not _LEFT_OUT.search(text)
    return falls_short or bool(_FAILED_TESTS.search(text))


def same_check(claim: Entry, result: Entry, *, nested: bool = False) -> bool:
    """Whether a claim that a check passes covers the check of a result, which may be `nested` under it."""
    named = _commands_in(claim.full)
    if named:
        return _names_its_command(claim.full, named, result.full) or (nested and not commands(result.full))
    if _counts_other_tests(claim, result, nested):
        return False
    return any(_covers_in_words(clause, result.full, nested) for clause in clauses(claim.full))


def _names_its_command(claim: str, named: frozenset[str], result: str) -> bool:
    """A program's bare name speaks for a plain run of it on any files: "mypy is clean", for `mypy src`."""
    ran = {plain_command(command) for command in commands(result)}
    if particulars(claim) <= gist(" ".join(named)):
        ran |= {
            command.partition(" ")[0] for command in ran if " -" not in command and " format" not in command
        }
    return not named.isdisjoint(ran)


def _counts_other_tests(claim: Entry, result: Entry, nested: bool) -> bool:
    ours, theirs = set(_TOTAL.findall(claim.full)), set(_TOTAL.findall(result.full))
    is_of_a_part = claim.depth > 0 and not nested
    if ours and (theirs or is_of_a_part) and ours.isdisjoint(theirs):
        return True  # 24/24 and 65/74 are two suites
    claimed, found = _NUMBER_PASSED.search(claim.full), _NUMBER_PASSED.search(result.full)
    if claimed is None or _WHOLE.search(claim.full):
        return False
    # "18 tests pass" does not deny that 20 others fail, but "42 tests pass" denies "3 failed, 39 passed".
    return not (found and claimed[1] and found[1] != claimed[1])


def _covers_in_words(clause: str, result: str, nested: bool) -> bool:
    """ "The tests pass" covers every test, and "the auth tests pass" only a result that mentions auth."""
    kinds = check_kinds(clause) if says_passed(clause) else frozenset()
    if not kinds or (not nested and kinds.isdisjoint(check_kinds(result))):
        return False
    return particulars(clause) <= gist(f"{result} e2e" if _END_TO_END.search(result) else result)


def ran_elsewhere(claim: str, failure: str) -> bool:
    """Whether a failure is of other code, another place or another time than a claim speaks of."""
    if not _ENGLISH_VERDICT.search(claim):  # excuses are known only in English, so any other word may be one
        others = particulars(CODE_SPAN.sub(" ", failure)) - gist(_VERDICT_WORDS) - gist(claim)
        return any(not word[0].isdigit() for word in others)
    found = FAILURE.search(failure)
    before = failure[: found.start()] if found else failure
    setting = CODE_SPAN.sub(" ", before.rpartition("\n")[2])
    if (other := _OTHER_CODE.search(setting)) and other[0] not in claim:
        return True
    here, there = set(_PLACE.findall(CODE_SPAN.sub(" ", claim))), set(_PLACE.findall(setting))
    return bool(here and there) and here.isdisjoint(there)


def is_later(one: Entry, other: Entry) -> bool:
    """Whether their dates, or the times that they open with, put one entry after another."""
    if one.stamp and other.stamp and one.stamp.iso != other.stamp.iso:
        return one.stamp.iso > other.stamp.iso
    first, second = _CLOCK.match(one.text), _CLOCK.match(other.text)
    return bool(first and second and first[1] > second[1])


def checks_in(text: str) -> frozenset[str]:
    """The commands of a result or, where it names none, the kinds of check that it speaks for."""
    return _commands_in(text) or check_kinds(text)


def _commands_in(text: str) -> frozenset[str]:
    return frozenset(plain_command(one) for one in commands(text) if " " in one or check_kinds(one))
